//! Tier 0: a handler for each bytecode at each width of operands, each ending in its own dispatch.
//!
//! An emitter is given an instruction whose every operand holds the number of its own field, and
//! [`Interpreter`] turns that number into a load from the bytecode stream.

use upshift_bytecode::table::{EXTRA_WIDE, SHORT_STAR, SHORT_STAR_COUNT, WIDE};
use upshift_bytecode::{ConstantIndex, LoopHeader, Opcode, Target, decode};
use upshift_masm::CpuFeatures;

use super::Outcome;
use crate::prelude::*;
use crate::stubs::Stubs;

/// The machine code of the interpreter and the stubs.
pub struct Image {
    /// Position-independent.
    pub code: Vec<u8>,
    /// In the order of their offsets, the first at zero.
    pub routines: Vec<Routine>,
    /// The offset of each `Stub`.
    pub stubs: Vec<u32>,
    /// The offsets for `cage::DISPATCH_TABLES`.
    pub handlers: Vec<u32>,
}

/// A handler or a stub.
pub struct Routine {
    pub name: String,
    pub offset: u32,
}

const ROUTINE_ALIGNMENT: usize = 32;

pub fn generate_interpreter() -> Image {
    let mut masm = MacroAssembler::new(CpuFeatures::baseline());
    let stubs = Stubs::new(&mut masm);
    let mut routines = Vec::new();

    let mut emitter = Emitter::new(masm, stubs);
    for &stub in Stub::ALL {
        emitter.align(ROUTINE_ALIGNMENT);
        let start = emitter.environment.label(stub);
        routines.push((format!("stub_{stub:?}"), start));
        emitter.bind(start);
        emitter.emit_stub(stub);
        emitter.emit_slow_paths();
    }

    let interpreter = Interpreter {
        stubs: emitter.environment,
        width: W8,
        size: 1,
    };
    let mut emitter = Emitter::new(emitter.masm, interpreter);
    let invalid = emitter.here();
    emitter.trap();
    let mut handlers = Vec::new();
    for (width, suffix) in [(W8, ""), (W16, "_wide"), (W32, "_extra_wide")] {
        for byte in 0..=u8::MAX {
            let Some(name) = handler_name(byte, width) else {
                handlers.push(invalid);
                continue;
            };
            emitter.align(ROUTINE_ALIGNMENT);
            let start = emitter.here();
            emitter.emit_handler(byte, width);
            routines.push((format!("handler_{name}{suffix}"), start));
            handlers.push(start);
        }
    }

    let assembled = emitter.masm.finish();
    let offset_of = |label| assembled.offset_of(label);
    let stubs = &emitter.environment.stubs;
    Image {
        routines: (routines.into_iter())
            .map(|(name, start)| Routine {
                name,
                offset: offset_of(start),
            })
            .collect(),
        stubs: (Stub::ALL.iter())
            .map(|&stub| offset_of(stubs.label(stub)))
            .collect(),
        handlers: handlers.into_iter().map(offset_of).collect(),
        code: assembled.bytes,
    }
}

fn short_star(byte: u8) -> Option<u8> {
    byte.checked_sub(SHORT_STAR)
        .filter(|&index| index < SHORT_STAR_COUNT)
}

/// None for a byte that never starts a bytecode of this width.
fn handler_name(byte: u8, width: Width) -> Option<String> {
    match Opcode::ALL.get(usize::from(byte)) {
        Some(opcode) => {
            (width == W8 || !opcode.operands().is_empty()).then(|| opcode.name().into())
        }
        None if width != W8 => None,
        None if byte == WIDE => Some("Wide".into()),
        None if byte == EXTRA_WIDE => Some("ExtraWide".into()),
        None => short_star(byte).map(|index| format!("Star{index}")),
    }
}

pub struct Interpreter {
    stubs: Stubs,
    width: Width,
    /// The bytes of the bytecode being emitted, without any prefix.
    size: i32,
}

impl Emitter<Interpreter> {
    fn emit_handler(&mut self, byte: u8, width: Width) {
        if let Some(index) = short_star(byte) {
            let local = in_frame(Local::local(index.into()).frame_offset());
            self.store(W64, local, ACCUMULATOR);
            return self.dispatch(1, W8);
        }
        match byte {
            WIDE => return self.dispatch(1, W16),
            EXTRA_WIDE => return self.dispatch(1, W32),
            _ => {}
        }
        let template = decode(&[byte, 0, 1, 2, 3, 4, 5, 6], 0);
        let fields = template.next_offset as i32 - 1;
        self.environment.width = width;
        self.environment.size = 1 + fields * i32::from(width.bytes());
        let end = self.new_label();
        self.position.end = end;
        self.emit_bytecode(template.instruction);
        self.bind(end);
        if template.instruction.opcode().flow().falls_through() {
            Interpreter::finish(self);
        }
        self.emit_slow_paths();
    }

    fn operand_field(&self, number: u32) -> Address {
        PROGRAM_COUNTER.at(1 + number as i32 * i32::from(self.environment.width.bytes()))
    }

    fn decode_unsigned(&mut self, number: u32, to: Register) {
        let (width, field) = (self.environment.width, self.operand_field(number));
        self.load(width, to, field);
    }

    fn decode_signed(&mut self, number: i32, to: Register) {
        let (width, field) = (self.environment.width, self.operand_field(number as u32));
        self.sign_extend(width, W64, to, field);
    }
}

impl Environment for Interpreter {
    const IS_SHARED: bool = true;

    fn stub(&self, stub: Stub) -> upshift_masm::Target {
        self.stubs.stub(stub)
    }

    fn save_position(&self, masm: &mut MacroAssembler) {
        masm.store(W64, in_frame(frame::BYTECODE_ADDRESS), PROGRAM_COUNTER);
    }
}

impl Tier for Interpreter {
    fn local(this: &mut Emitter<Self>, local: Local, spare: Register) -> Address {
        this.decode_signed(local.0, spare);
        FRAME_POINTER.indexed(spare, 8, 0)
    }

    fn is_in_accumulator(&self, _: Local) -> bool {
        false
    }

    fn slot(this: &mut Emitter<Self>, slot: Slot, spare: Register) -> Address {
        this.decode_unsigned(slot.0, spare);
        VECTOR.indexed(spare, 8, layout::FeedbackVector::SIZE - POINTER_TAG)
    }

    fn unsigned(this: &mut Emitter<Self>, operand: u32, spare: Register) -> Operand {
        this.decode_unsigned(operand, spare);
        spare.into()
    }

    fn smi(this: &mut Emitter<Self>, operand: i32, spare: Register) -> Operand {
        this.decode_signed(operand, spare);
        this.add(W32, spare, spare, spare);
        spare.into()
    }

    fn constant(this: &mut Emitter<Self>, to: Register, index: ConstantIndex) {
        this.load_tagged(to, field(VECTOR, layout::FeedbackVector::constants));
        this.decode_unsigned(index.0, ARGUMENT_0);
        let first = layout::FixedArray::SIZE - POINTER_TAG;
        this.load_tagged(to, to.indexed(ARGUMENT_0, 4, first));
    }

    fn vector_field(&self, offset: i32) -> Address {
        field(VECTOR, offset)
    }

    fn feedback(&self, _: Slot, _: i32) -> Option<Tagged> {
        None
    }

    fn read(&self, _: Tagged, _: i32) -> Option<Tagged> {
        None
    }

    fn finish(this: &mut Emitter<Self>) {
        this.dispatch(this.environment.size, W8);
    }

    /// A conditional jump nearly always follows, and the answer is known here: so it runs at once.
    fn finish_test(this: &mut Emitter<Self>, answer: bool) {
        let size = this.environment.size;
        let [taken, not_taken] = match answer {
            true => [Opcode::JumpIfTrue, Opcode::JumpIfFalse],
            false => [Opcode::JumpIfFalse, Opcode::JumpIfTrue],
        };
        let [jumps, other] = this.labels();
        this.load(W8, ARGUMENT_3, PROGRAM_COUNTER.at(size));
        this.branch(Equal, W32, ARGUMENT_3, taken as u8, jumps);
        this.branch(NotEqual, W32, ARGUMENT_3, not_taken as u8, other);
        this.dispatch(size + 2, W8);
        this.bind(jumps);
        this.load(W8, ARGUMENT_0, PROGRAM_COUNTER.at(size + 1));
        this.add(W64, PROGRAM_COUNTER, PROGRAM_COUNTER, ARGUMENT_0);
        this.load(W8, ARGUMENT_3, PROGRAM_COUNTER.at(size));
        this.dispatch_loaded(size, W8);
        this.bind(other);
        this.dispatch_loaded(size, W8);
    }

    fn fuse_jump(_: &mut Emitter<Self>) -> Option<Outcome> {
        None
    }

    fn target(this: &mut Emitter<Self>, target: Target) -> Label {
        this.slow_path(move |this| Self::jump(this, target))
    }

    fn jump(this: &mut Emitter<Self>, target: Target) {
        this.decode_unsigned(target.0, ARGUMENT_0);
        this.add(W64, PROGRAM_COUNTER, PROGRAM_COUNTER, ARGUMENT_0);
        this.dispatch(0, W8);
    }

    fn loop_size(this: &mut Emitter<Self>, header: LoopHeader, spare: Register) -> Operand {
        Self::unsigned(this, header.0, spare)
    }

    fn jump_back(this: &mut Emitter<Self>, header: LoopHeader) {
        this.decode_unsigned(header.0, ARGUMENT_0);
        this.sub(W64, PROGRAM_COUNTER, PROGRAM_COUNTER, ARGUMENT_0);
        this.dispatch(0, W8);
    }

    fn offset(this: &mut Emitter<Self>, spare: Register) -> Operand {
        let start = field(VECTOR, layout::FeedbackVector::code);
        this.sub(W32, spare, PROGRAM_COUNTER, start);
        spare.into()
    }

    fn switch(this: &mut Emitter<Self>, table: ConstantIndex) {
        let (case, array, spare) = (ARGUMENT_1, ARGUMENT_2, ARGUMENT_0);
        let end = this.position.end;
        Self::constant(this, array, table);
        this.untag(spare, field(array, layout::FixedArray::SIZE));
        this.sub(W32, case, case, spare);
        this.untag(spare, field(array, layout::FixedArray::length));
        this.sub(W32, spare, spare, 1);
        this.branch(AboveOrEqual, W32, case, spare, end);
        let first_target = layout::FixedArray::SIZE + 4 - POINTER_TAG;
        this.untag(spare, array.indexed(case, 4, first_target));
        this.branch(Less, W32, spare, 0, end);
        let start = field(VECTOR, layout::FeedbackVector::code);
        this.add(W64, PROGRAM_COUNTER, spare, start);
        this.dispatch(0, W8);
    }

    fn restore_frame(this: &mut Emitter<Self>) {
        this.load(W64, PROGRAM_COUNTER, in_frame(frame::BYTECODE_ADDRESS));
        this.restore_frame_from_vector();
    }
}
