//! Loads, stores, the write barrier, and allocation.

use upshift_abi::entry::Entry;
use upshift_abi::optimized::Reason;
use upshift_abi::translation::VirtualKind;
use upshift_abi::{HOLE_NAN, InstanceType, POINTER_TAG, ShapeFlags, Tagged, immortal, layout};
use upshift_gc::layout as gc;
use upshift_ir::{
    Access, Barrier, Callee, Constant, MemoryType, Op, Representation, Value, allocation_layout,
};
use upshift_masm::Condition::*;
use upshift_masm::*;

use super::{field, field_in_cage};
use crate::Generator;
use crate::allocator::Units;
use crate::allocator::moves::Place;

impl Generator<'_> {
    /// Whether a value is a slot of the heap as it was loaded. That saves adding the cage's base
    /// for uses that can do it as part of their address.
    fn is_compressed(&self, value: Value) -> bool {
        matches!(self.graph.op(value), Some(Op::Load(access)) if access.memory == MemoryType::Tagged)
            && !self.schedule.needs_address(value)
    }

    /// A field of a value that is in this register.
    pub(super) fn field_of(&self, value: Value, register: Register, offset: i32) -> Address {
        if self.is_compressed(value) {
            field_in_cage(register, offset)
        } else {
            field(register, offset)
        }
    }

    fn address(&mut self, access: Access, base: Value, index: Value) -> Address {
        if self.is_compressed(base) {
            let constant = self.graph.as_int32(index).unwrap_or(0);
            return field_in_cage(
                self.register(base),
                access.offset + constant * i32::from(access.memory.size()),
            );
        }
        let size = access.memory.size();
        let is_tagged = self.graph.representation(base) == Representation::Tagged;
        let mut offset = access.offset - if is_tagged { POINTER_TAG } else { 0 };
        let mut add = |bytes: i64| {
            let sum = i32::try_from(i64::from(offset) + bytes);
            sum.map(|sum| offset = sum).is_ok()
        };
        let index = match self.graph.as_constant(index) {
            Some(Constant::Int32(index)) if add(i64::from(index) * i64::from(size)) => None,
            _ => index.is_some().then(|| self.register(index)),
        };
        let base = match self.graph.as_constant(base) {
            Some(Constant::Tagged(Tagged(start)) | Constant::CageAddress(start))
                if add(start.into()) =>
            {
                CAGE
            }
            Some(Constant::FrameAddress(start)) if add(start.into()) => FRAME_POINTER,
            _ => self.register(base),
        };
        index.map_or(base.at(offset), |index| base.indexed(index, size, offset))
    }

    pub fn emit_load(&mut self, access: Access, inputs: &[Value]) {
        let from = self.address(access, inputs[0], inputs[1]);
        if access.memory.representation() == Representation::Float64 {
            let to = self.float_result(&[]);
            return match access.memory {
                MemoryType::Float32 => self.masm.load_f32(to, from),
                _ => self.masm.load_f64(to, from),
            };
        }
        let to = self.result(&inputs[..2]);
        match access.memory {
            MemoryType::Int8 => self.masm.sign_extend(W8, W32, to, from),
            MemoryType::Int16 => self.masm.sign_extend(W16, W32, to, from),
            memory => self.masm.load(width_of(memory), to, from),
        }
        if access.memory == MemoryType::Tagged && !self.is_compressed(self.current) {
            self.masm.add(W64, to, to, CAGE);
        }
    }

    pub fn emit_store(&mut self, access: Access, barrier: Barrier, inputs: &[Value]) {
        let to = self.address(access, inputs[0], inputs[1]);
        let value = inputs[3];
        if access.memory.representation() == Representation::Float64 {
            let value = self.float_register(value);
            match access.memory {
                MemoryType::Float32 => self.masm.store_f32(to, value),
                _ => self.masm.store_f64(to, value),
            }
        } else if barrier == Barrier::None {
            let value = self.operand(value);
            self.masm.store(width_of(access.memory), to, value);
        } else {
            let value = match barrier {
                Barrier::Old => self.operand(value),
                _ => self.register(value).into(),
            };
            self.masm.store(W32, to, value);
            let holder = match to.index {
                _ if to.base != CAGE => Some(to.base),
                Some(holder) if self.is_compressed(inputs[0]) => Some(holder),
                _ => None,
            };
            self.write_barrier(to, value, barrier, holder);
        }
    }

    fn branch_on_block_flag(&mut self, object: Operand, flag: u8, label: Label) {
        self.masm
            .shift_right_unsigned(W32, SCRATCH, object, gc::BLOCK_SHIFT);
        let flags = CAGE.indexed(SCRATCH, 1, gc::BLOCK_FLAGS);
        self.masm.branch_test(Test::NonZero, W8, flags, flag, label);
    }

    fn branch_if_marking(&mut self, label: Label) {
        (self.masm).branch_test(Test::NonZero, W8, CAGE.at(gc::IS_MARKING), 1, label);
    }

    /// `holder` is none if it is known to be old.
    fn write_barrier(
        &mut self,
        slot: Address,
        value: Operand,
        barrier: Barrier,
        holder: Option<Register>,
    ) {
        let done = self.masm.new_label();
        let remember = self.slow_path(move |generator| {
            if let (Barrier::Old, Some(holder)) = (barrier, holder) {
                generator.branch_on_block_flag(holder.into(), gc::YOUNG_FLAG, done);
            }
            let masm = &mut generator.masm;
            masm.lea(W32, SCRATCH, slot);
            masm.shift_right_unsigned(W32, SCRATCH, SCRATCH, 2);
            masm.set_bit(CAGE.at(gc::REMEMBERED_BITMAP), SCRATCH);
            masm.shift_right_unsigned(W32, SCRATCH, SCRATCH, gc::BLOCK_SHIFT - 2);
            masm.store(W8, CAGE.indexed(SCRATCH, 1, gc::DIRTY_BLOCKS), 1);
            masm.jump(done);
        });
        if barrier == Barrier::Old {
            self.branch_if_marking(remember);
        } else {
            if barrier == Barrier::Full {
                self.masm.branch_test(Test::Zero, W8, value, 1, done);
            }
            if let Some(holder) = holder {
                self.branch_on_block_flag(holder.into(), gc::YOUNG_FLAG, done);
            }
            self.branch_on_block_flag(value, gc::WATCHED_FLAG, remember);
        }
        self.masm.bind(done);
    }

    /// Leaves a tagged pointer to uninitialised memory in `to`.
    pub fn allocate(&mut self, saved: Units, to: Register, size: Operand, is_old: bool) {
        let (top, limit, entry) = match is_old {
            false => (gc::YOUNG_TOP, gc::YOUNG_LIMIT, Entry::Allocate),
            true => (gc::OLD_TOP, gc::OLD_LIMIT, Entry::AllocateOld),
        };
        let (end, bytes) = match size {
            Operand::Register(size) => (to.indexed(size, 1, 0), Place::General(size)),
            Operand::Immediate(size) => (
                to.at(size as i32),
                Place::Constant(Constant::Int32(size as i32)),
            ),
            Operand::Memory(_) => unreachable!("a size is a register or a constant"),
        };
        let done = self.masm.new_label();
        let refill = self.slow_path(move |generator| {
            generator.call_preserving(saved, Callee::Entry(entry), &[bytes], to);
            generator.masm.jump(done);
        });
        let masm = &mut self.masm;
        masm.load(W64, to, CAGE.at(top));
        masm.lea(W64, SCRATCH, end);
        masm.branch(Above, W64, SCRATCH, CAGE.at(limit), refill);
        masm.store(W64, CAGE.at(top), SCRATCH);
        masm.add(W64, to, to, POINTER_TAG);
        masm.bind(done);
    }

    pub fn emit_allocate(
        &mut self,
        kind: VirtualKind,
        is_old: bool,
        spare: u16,
        contents: &[Value],
    ) {
        let to = self.result(&[]);
        let (header, item_size) = allocation_layout(kind);
        let size = header + contents.len() as i32 * item_size + i32::from(spare);
        self.allocate(self.registers_in_use(), to, size.into(), is_old);
        self.initialize(to, kind, is_old, contents);
    }

    pub fn emit_allocate_folded(&mut self, kind: VirtualKind, offset: u16, inputs: &[Value]) {
        let (first, to) = (self.register(inputs[0]), self.result(&[]));
        self.masm.lea(W64, to, first.at(offset.into()));
        self.initialize(to, kind, false, &inputs[1..]);
    }

    fn initialize(&mut self, to: Register, kind: VirtualKind, is_old: bool, contents: &[Value]) {
        let (count, (header, item_size)) = (contents.len() as i32, allocation_layout(kind));
        if kind == VirtualKind::Number {
            self.masm.store(
                W32,
                field(to, layout::SHAPE),
                immortal::shape(InstanceType::HeapNumber).0,
            );
        } else if kind == VirtualKind::Doubles {
            self.masm.store(
                W32,
                field(to, layout::SHAPE),
                immortal::shape(InstanceType::DoubleArray).0,
            );
            self.masm.store(
                W32,
                field(to, layout::DoubleArray::length),
                Tagged::from_smi(count).0,
            );
        }
        let width = if item_size == 8 { W64 } else { W32 };
        for (index, &value) in (0..).zip(contents) {
            let slot = field(to, header + index * item_size);
            let place = self.place_of(value);
            match place {
                Place::General(register) => self.masm.store(width, slot, register),
                Place::Float(register) => self.masm.store_f64(slot, register),
                Place::Slot(offset) => self.masm.store(width, slot, FRAME_POINTER.at(offset)),
                Place::Constant(Constant::Tagged(tagged)) => self.masm.store(width, slot, tagged.0),
                Place::Constant(constant) => {
                    self.load_constant(SCRATCH, constant);
                    self.masm.store(width, slot, SCRATCH);
                }
            }
            if is_old && item_size == 4 && !matches!(place, Place::Constant(Constant::Tagged(_))) {
                self.write_barrier(slot, slot.into(), Barrier::Full, None);
            }
        }
    }

    pub fn emit_allocate_elements(&mut self, is_double: bool, length: Value) {
        let (length, counter) = (self.register(length), self.temporary());
        let to = self.result(&[]);
        let (instance_type, width, hole) = match is_double {
            true => (InstanceType::DoubleArray, W64, HOLE_NAN),
            false => (InstanceType::FixedArray, W32, immortal::HOLE.0.into()),
        };
        self.masm
            .shift_left(W32, counter, length, width.bytes().ilog2());
        self.masm
            .add(W32, counter, counter, layout::FixedArray::SIZE);
        self.allocate(self.registers_in_use(), to, counter.into(), false);
        let masm = &mut self.masm;
        masm.store(
            W32,
            field(to, layout::SHAPE),
            immortal::shape(instance_type).0,
        );
        masm.add(W32, SCRATCH, length, length);
        masm.store(W32, field(to, layout::FixedArray::length), SCRATCH);
        masm.mov(W64, SCRATCH, hole);
        let again = masm.here();
        masm.sub(W32, counter, counter, width.bytes());
        masm.store(width, to.indexed(counter, 1, -POINTER_TAG), SCRATCH);
        masm.branch(Above, W32, counter, layout::FixedArray::SIZE, again);
    }

    pub fn emit_grow_elements(&mut self, inputs: &[Value]) {
        let [array, elements, index] = [0, 1, 2].map(|input| self.register(inputs[input]));
        let to = self.result(&[inputs[1]]);
        let failed = self.exit(Reason::CouldNotGrowElements);
        let (saved, done) = (self.registers_in_use(), self.masm.new_label());
        let grow = self.slow_path(move |generator| {
            let arguments = [Place::General(array), Place::General(index)];
            generator.call_preserving(
                saved,
                Callee::Entry(Entry::GrowElements),
                &arguments,
                SCRATCH,
            );
            generator
                .masm
                .branch_test(Test::Zero, W8, SCRATCH, 1, failed);
            generator.masm.mov(W64, to, SCRATCH);
            generator.masm.jump(done);
        });
        self.masm.add(W32, SCRATCH, index, index);
        self.masm.branch(
            AboveOrEqual,
            W32,
            SCRATCH,
            field(elements, layout::FixedArray::length),
            grow,
        );
        self.masm.mov(W64, to, elements);
        self.masm.bind(done);
    }

    pub fn emit_transition(&mut self, keeps_store: bool, inputs: &[Value]) {
        let array = self.register(inputs[0]);
        let (from, to, place) = (
            self.operand(inputs[1]),
            self.operand(inputs[2]),
            self.place_of(inputs[2]),
        );
        let (saved, done) = (self.registers_in_use(), self.masm.new_label());
        let shape = field(array, layout::SHAPE);
        let transition = self.slow_path(move |generator| {
            let masm = &mut generator.masm;
            if keeps_store {
                // An array that still has its allocation site must tell it, and any the marker.
                let tell = masm.new_label();
                masm.branch_test(
                    Test::NonZero,
                    W8,
                    field(array, layout::Object::properties),
                    1,
                    tell,
                );
                generator.branch_if_marking(tell);
                generator.masm.store(W32, shape, to);
                generator.masm.jump(done);
                generator.masm.bind(tell);
            }
            let arguments = [Place::General(array), place];
            generator.call_preserving(
                saved,
                Callee::Entry(Entry::TransitionElements),
                &arguments,
                SCRATCH,
            );
            generator.masm.jump(done);
        });
        self.masm.branch(Equal, W32, shape, from, transition);
        self.masm.bind(done);
    }

    pub fn emit_migrate(&mut self, object: Value) {
        let object = self.register(object);
        let failed = self.exit(Reason::WrongShape);
        let (saved, done) = (self.registers_in_use(), self.masm.new_label());
        let migrate = self.slow_path(move |generator| {
            generator.call_preserving(
                saved,
                Callee::Entry(Entry::Migrate),
                &[Place::General(object)],
                SCRATCH,
            );
            generator
                .masm
                .branch_test(Test::Zero, W8, SCRATCH, 1, failed);
            generator.masm.jump(done);
        });
        self.masm.load(W32, SCRATCH, field(object, layout::SHAPE));
        let flags = field_in_cage(SCRATCH, layout::Shape::flag_bits);
        self.masm.branch_test(
            Test::NonZero,
            W8,
            flags,
            ShapeFlags::DEPRECATED.bits(),
            migrate,
        );
        self.masm.bind(done);
    }
}

fn width_of(memory: MemoryType) -> Width {
    [W8, W16, W32, W64][memory.size().ilog2() as usize]
}
