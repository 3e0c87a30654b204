//! Tier 1: one pass over a function's bytecode, with its operands as constants.
//!
//! The code belongs to one closure site, so it reaches feedback slots straight from the cage base.
//! It never speculates: feedback only chooses which case is inlined, and so the code stays valid.

use upshift_bytecode::{
    Accumulator, Bytecode, ConstantIndex, Decoded, Flow, Instruction, LoopHeader, Target, decode,
};
use upshift_masm::CpuFeatures;

use super::Outcome;
use crate::emitter::Position;
use crate::prelude::*;
use crate::shared::prologue::FIXED_FRAME_SIZE;

/// What the code may take for granted about its closure site.
pub struct SiteConstants<'a> {
    pub vector: Tagged,
    /// The constant pool. All are old or immortal.
    pub constants: &'a [Tagged],
    /// Gives the 32 bits at an offset from the start of an object: the vector, or a handler in it.
    pub read: &'a dyn Fn(Tagged, i32) -> u32,
}

pub struct BaselineCode {
    /// Position-independent, with the function's entry at the start.
    pub code: Vec<u8>,
    /// Pairs of a bytecode offset and a machine offset, sorted by the latter. A return address
    /// belongs to the last pair before it, and a bytecode starts at the first pair that names it.
    pub offsets: Vec<(u32, u32)>,
}

/// About how many bytes of machine code a byte of bytecode takes.
const EXPANSION: usize = 16;
/// The most locals that are initialised without a loop.
const MOST_UNROLLED_LOCALS: i32 = 32;
/// How far ahead to look for a write to the accumulator.
const LOOKAHEAD: usize = 6;

pub fn compile(bytecode: &Bytecode, site: &SiteConstants, features: CpuFeatures) -> BaselineCode {
    let mut masm = MacroAssembler::with_capacity(features, EXPANSION * bytecode.code.len() + 128);
    let vector_end = i64::from(site.vector.0)
        + i64::from(layout::FeedbackVector::SIZE)
        + 16 * bytecode.slots.len() as i64;
    let baseline = Baseline {
        bytecode,
        site,
        is_vector_near: i32::try_from(vector_end).is_ok(),
        targets: find_targets(bytecode, &mut masm),
        next_offset: 0,
        accumulator_copy: None,
        positions: Vec::with_capacity(bytecode.code.len()),
    };
    let mut emitter = Emitter::new(masm, baseline);
    emitter.emit_prologue();
    while (emitter.environment.next_offset as usize) < bytecode.code.len() {
        emitter.emit_next(decode(&bytecode.code, emitter.environment.next_offset));
    }
    emitter.trap();
    emitter.emit_slow_paths();

    let assembled = emitter.masm.finish();
    let positions = emitter.environment.positions.into_iter();
    BaselineCode {
        offsets: positions
            .map(|(offset, label)| (offset, assembled.offset_of(label)))
            .collect(),
        code: assembled.bytes,
    }
}

#[derive(Clone, Copy)]
struct JumpTarget {
    label: Label,
    is_loop_header: bool,
}

/// For each offset, whether control can come there other than from the bytecode before.
fn find_targets(bytecode: &Bytecode, masm: &mut MacroAssembler) -> Vec<Option<JumpTarget>> {
    let mut targets = vec![None; bytecode.code.len()];
    let mut add = |offset: u32, is_loop_header| {
        let target = targets[offset as usize].get_or_insert_with(|| JumpTarget {
            label: masm.new_label(),
            is_loop_header,
        });
        target.is_loop_header |= is_loop_header;
    };
    for handler in &bytecode.handlers {
        add(handler.target, false);
    }
    for Decoded { instruction, .. } in bytecode.instructions() {
        match instruction {
            Instruction::JumpLoop { header, .. } => add(header.0, true),
            Instruction::Switch { table } => {
                for &offset in bytecode.jump_table(table).targets.iter().flatten() {
                    add(offset, false);
                }
            }
            _ => instruction.for_each_operand(|operand| {
                if let upshift_bytecode::Operand::Target(target) = operand {
                    add(target.0, false);
                }
            }),
        }
    }
    targets
}

pub struct Baseline<'a> {
    bytecode: &'a Bytecode,
    site: &'a SiteConstants<'a>,
    /// Whether a displacement from the cage base reaches the whole vector.
    is_vector_near: bool,
    targets: Vec<Option<JumpTarget>>,
    next_offset: u32,
    /// The register that the bytecode before has copied to or from the accumulator.
    accumulator_copy: Option<Local>,
    positions: Vec<(u32, Label)>,
}

impl Baseline<'_> {
    fn label_at(&self, offset: u32) -> Label {
        let target = self.targets[offset as usize];
        target.expect("every jump's target has a label").label
    }

    /// Whether the accumulator is soon overwritten unread. Looking a few bytecodes ahead finds
    /// nearly all that a liveness analysis would, at a fraction of its cost.
    fn is_accumulator_dead(&self, mut offset: u32) -> bool {
        for _ in 0..LOOKAHEAD {
            let decoded = decode(&self.bytecode.code, offset);
            let opcode = decoded.instruction.opcode();
            offset = match (decoded.instruction, opcode.accumulator()) {
                (Instruction::JumpLoop { .. }, _) | (_, Accumulator::Write) => return true,
                (Instruction::Jump { target }, _) => target.0,
                (_, Accumulator::None) if opcode.flow() == Flow::Next => decoded.next_offset,
                _ => return false,
            };
        }
        false
    }
}

impl Emitter<Baseline<'_>> {
    fn emit_prologue(&mut self) {
        let frame_size = self.environment.bytecode.frame_size() as i32;
        self.load_constant(VECTOR, self.environment.site.vector);
        self.push_fixed_frame();
        // Baseline code has no use for `frame::BYTECODE_ADDRESS`.
        self.push(VECTOR);
        self.lea(W64, TEMPORARY_1, in_frame(-frame_size));
        self.check_frame_fits(TEMPORARY_1);
        self.load_constant(ACCUMULATOR, immortal::UNDEFINED);
        match (frame_size - FIXED_FRAME_SIZE) / 8 {
            words @ ..=MOST_UNROLLED_LOCALS => (0..words).for_each(|_| self.push(ACCUMULATOR)),
            _ => self.fill_frame(TEMPORARY_1),
        }
    }

    fn emit_next(&mut self, decoded: Decoded) {
        let offset = decoded.offset;
        if let Some(target) = self.environment.targets[offset as usize] {
            if target.is_loop_header {
                // `Entry::BudgetAtLoop` promises an even address.
                self.align(2);
            }
            self.bind(target.label);
            self.environment.accumulator_copy = None;
        }
        self.environment.mark_position(&mut self.masm, offset);
        self.environment.next_offset = decoded.next_offset;
        let end = self.new_label();
        self.position = Position { offset, end };
        self.emit_bytecode(decoded.instruction);
        self.bind(end);
        self.environment.accumulator_copy = match decoded.instruction {
            Instruction::Star { destination } => Some(destination.0),
            Instruction::Ldar { source } => Some(source),
            _ => None,
        };
    }
}

impl Environment for Baseline<'_> {
    const IS_SHARED: bool = false;

    fn stub(&self, stub: Stub) -> upshift_masm::Target {
        CAGE.at(stub.offset()).into()
    }

    fn mark_position(&mut self, masm: &mut MacroAssembler, offset: u32) {
        if self.positions.last().is_none_or(|last| last.0 != offset) {
            self.positions.push((offset, masm.here()));
        }
    }
}

fn slot_offset(slot: Slot) -> i32 {
    layout::FeedbackVector::SIZE + 8 * slot.0 as i32
}

impl Tier for Baseline<'_> {
    fn local(_: &mut Emitter<Self>, local: Local, _: Register) -> Address {
        in_frame(local.frame_offset())
    }

    fn is_in_accumulator(&self, local: Local) -> bool {
        self.accumulator_copy == Some(local)
    }

    fn slot(this: &mut Emitter<Self>, slot: Slot, _: Register) -> Address {
        this.environment.vector_field(slot_offset(slot))
    }

    fn unsigned(_: &mut Emitter<Self>, operand: u32, _: Register) -> Operand {
        operand.into()
    }

    fn smi(_: &mut Emitter<Self>, operand: i32, _: Register) -> Operand {
        smi(operand).into()
    }

    fn constant(this: &mut Emitter<Self>, to: Register, index: ConstantIndex) {
        this.load_constant(to, this.environment.site.constants[index.0 as usize]);
    }

    fn vector_field(&self, offset: i32) -> Address {
        match self.is_vector_near {
            true => field(CAGE, self.site.vector.0 as i32 + offset),
            false => field(VECTOR, offset),
        }
    }

    fn feedback(&self, slot: Slot, word: i32) -> Option<Tagged> {
        self.read(self.site.vector, slot_offset(slot) + word)
    }

    fn read(&self, object: Tagged, offset: i32) -> Option<Tagged> {
        Some(Tagged((self.site.read)(object, offset)))
    }

    fn finish(this: &mut Emitter<Self>) {
        this.masm.jump(this.position.end);
    }

    fn finish_test(this: &mut Emitter<Self>, _: bool) {
        Self::finish(this);
    }

    fn fuse_jump(this: &mut Emitter<Self>) -> Option<Outcome> {
        use Instruction::*;
        let baseline = &mut this.environment;
        let jump = decode(&baseline.bytecode.code, baseline.next_offset);
        let (target, jumps_if) = match jump.instruction {
            JumpIfTrue { target } | JumpIfTruthy { target } => (target.0, true),
            JumpIfFalse { target } | JumpIfFalsy { target } => (target.0, false),
            _ => return None,
        };
        if baseline.targets[jump.offset as usize].is_some()
            || !baseline.is_accumulator_dead(target)
            || !baseline.is_accumulator_dead(jump.next_offset)
        {
            return None;
        }
        baseline.next_offset = jump.next_offset;
        let outcome = Outcome {
            if_true: baseline.label_at(target),
            if_false: this.position.end,
            next: false,
        };
        Some(if jumps_if { outcome } else { outcome.negated() })
    }

    fn target(this: &mut Emitter<Self>, target: Target) -> Label {
        this.environment.label_at(target.0)
    }

    fn jump(this: &mut Emitter<Self>, target: Target) {
        this.masm.jump(this.environment.label_at(target.0));
    }

    fn loop_size(this: &mut Emitter<Self>, header: LoopHeader, _: Register) -> Operand {
        (this.position.offset - header.0).into()
    }

    fn jump_back(this: &mut Emitter<Self>, header: LoopHeader) {
        this.masm.jump(this.environment.label_at(header.0));
    }

    fn offset(this: &mut Emitter<Self>, _: Register) -> Operand {
        this.position.offset.into()
    }

    fn switch(this: &mut Emitter<Self>, table: ConstantIndex) {
        let table = this.environment.bytecode.jump_table(table);
        let end = this.position.end;
        let labels: Vec<Label> = (table.targets.iter())
            .map(|target| target.map_or(end, |offset| this.environment.label_at(offset)))
            .collect();
        this.sub(W32, ARGUMENT_1, ARGUMENT_1, table.first_case);
        this.branch(AboveOrEqual, W32, ARGUMENT_1, labels.len(), end);
        let data = this.new_label();
        this.jump_through_table(ARGUMENT_1, data);
        this.slow_path(move |this| this.jump_table(data, &labels));
    }

    fn restore_frame(this: &mut Emitter<Self>) {
        let frame_size = this.environment.bytecode.frame_size() as i32;
        this.lea(W64, STACK_POINTER, in_frame(-frame_size));
        if !this.environment.is_vector_near {
            this.load(W64, VECTOR, in_frame(frame::VECTOR));
        }
    }
}
