//! Contexts, and the variables in them and in cells.

use upshift_bytecode::ConstantIndex;

use crate::prelude::*;

const CONTEXT: Register = ARGUMENT_1;
const PARENT: Address = field(CONTEXT, layout::Context::parent);
/// The most slots of a context that baseline code allocates without a stub.
const MOST_INLINE_SLOTS: u32 = 6;
/// The most parents that baseline code follows without a loop.
const MOST_UNROLLED_PARENTS: i64 = 8;

impl<T: Tier> Emitter<T> {
    pub(super) fn load_global(&mut self, slot: Slot) {
        let slow = self.alternative(move |this| {
            this.load_slot_address(ARGUMENT_1, slot);
            this.call_stub(Stub::LdaGlobal);
        });
        let address = T::slot(self, slot, ARGUMENT_1);
        self.load(W32, ARGUMENT_1, address.offset(feedback::global::CELL));
        self.load_cell(ARGUMENT_1, slow);
    }

    pub(super) fn store_global(&mut self, slot: Slot) {
        let slow = self.alternative(move |this| {
            this.mov(W64, ARGUMENT_1, ACCUMULATOR);
            this.load_slot_address(ARGUMENT_2, slot);
            this.call_stub(Stub::StaGlobal);
        });
        let address = T::slot(self, slot, ARGUMENT_1);
        self.load(W32, ARGUMENT_1, address.offset(feedback::global::CELL));
        self.store_cell(ARGUMENT_1, slow);
    }

    pub(super) fn create_context(&mut self, slots: u32, holes: u32) {
        let call_stub = move |this: &mut Self| {
            this.load_unsigned(ARGUMENT_2, slots);
            this.load_unsigned(ARGUMENT_3, holes);
            this.call_stub(Stub::CreateContext);
        };
        self.load(W64, CONTEXT, in_frame(frame::CONTEXT));
        if T::IS_SHARED || slots > MOST_INLINE_SLOTS {
            return call_stub(self);
        }
        let full = self.alternative(call_stub);
        let slot_offset = |index| layout::Context::SIZE + 4 * index as i32;
        self.allocate(ACCUMULATOR, ARGUMENT_2, slot_offset(slots), full);
        let shape = immortal::shape(InstanceType::Context);
        self.store(W32, shape_of(ACCUMULATOR), shape.0);
        let length = field(ACCUMULATOR, layout::Context::length);
        self.store(W32, length, smi(slots as i32));
        self.store(W32, field(ACCUMULATOR, layout::Context::parent), CONTEXT);
        for index in 0..slots {
            let value = match index < holes {
                true => immortal::HOLE,
                false => immortal::UNDEFINED,
            };
            self.store(W32, field(ACCUMULATOR, slot_offset(index)), value.0);
        }
    }

    pub(super) fn clone_context(&mut self) {
        self.load(W64, CONTEXT, in_frame(frame::CONTEXT));
        self.call_stub(Stub::CloneContext);
    }

    pub(super) fn pop_context(&mut self) {
        self.load(W64, CONTEXT, in_frame(frame::CONTEXT));
        self.load_tagged(CONTEXT, PARENT);
        self.store(W64, in_frame(frame::CONTEXT), CONTEXT);
    }

    pub(super) fn load_context_slot(&mut self, depth: Option<u32>, index: u32) {
        let slot = self.context_slot(depth, index);
        self.load_tagged(ACCUMULATOR, slot);
    }

    pub(super) fn store_context_slot(&mut self, depth: Option<u32>, index: u32) {
        let slot = self.context_slot(depth, index);
        self.store_with_barrier(slot, ACCUMULATOR, ARGUMENT_0);
    }

    fn context_slot(&mut self, depth: Option<u32>, index: u32) -> Address {
        self.load(W64, CONTEXT, in_frame(frame::CONTEXT));
        match depth.map_or(0.into(), |depth| T::unsigned(self, depth, ARGUMENT_2)) {
            Operand::Immediate(depth @ ..=MOST_UNROLLED_PARENTS) => {
                (0..depth).for_each(|_| self.load_tagged(CONTEXT, PARENT));
            }
            depth => {
                let done = self.new_label();
                self.move_operand(ARGUMENT_2, depth);
                self.branch(Equal, W32, ARGUMENT_2, 0, done);
                let again = self.here();
                self.load_tagged(CONTEXT, PARENT);
                self.sub(W32, ARGUMENT_2, ARGUMENT_2, 1);
                self.branch(NotEqual, W32, ARGUMENT_2, 0, again);
                self.bind(done);
            }
        }
        self.indexed_word(field(CONTEXT, layout::Context::SIZE), index, ARGUMENT_2)
    }

    pub(super) fn throw_if_hole(&mut self, name: ConstantIndex) {
        let throw = self.slow_path(move |this| {
            T::constant(this, ARGUMENT_1, name);
            this.call_entry(Entry::ThrowIfHole);
            this.trap();
        });
        self.branch_if_is(ACCUMULATOR, immortal::HOLE, throw);
    }
}
