//! Collects one function's instructions, labels, handlers, constants and feedback slots.
//!
//! Code that control cannot reach is dropped as it arrives. Moves go through the register
//! optimiser; what needs to see ahead is left to the peepholes in `finish`.

mod finish;
mod peephole;
mod pool;
mod registers;

use upshift_bytecode::Instruction as I;
use upshift_bytecode::*;

pub(crate) use pool::{ConstantKey, SlotKey};

/// A place in the code. Until the end, a jump's `Target` is the number of a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label(u32);

#[derive(Clone, Copy, Default)]
struct LabelState {
    /// The item that it stands before.
    item: u32,
    is_used: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Instruction(Instruction),
    Removed,
    /// Comes just before a loop's header.
    LoopStart,
}

/// What a conditional jump tests the accumulator for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Truthy,
    Undefined,
    Null,
    Nullish,
    Hole,
}

/// The start of a range of code whose exceptions are caught.
pub(crate) struct TryStart {
    item: u32,
    throwing_count: u32,
}

/// An instruction that may turn out to be needless.
#[derive(Clone, Copy)]
pub(crate) struct Tentative(Option<usize>);

#[derive(Default)]
pub(crate) struct Builder {
    items: Vec<Item>,
    labels: Vec<LabelState>,
    /// Over items, with labels for targets.
    handlers: Vec<Handler>,
    /// Over items.
    positions: Vec<SourcePosition>,
    position: u32,
    is_unreachable: bool,
    throwing_count: u32,
    pool: pool::Pool,
    registers: registers::Registers,
    accumulator_is_boolean: bool,
}

impl Builder {
    pub fn new(position: u32) -> Builder {
        Builder {
            items: Vec::with_capacity(64),
            positions: vec![SourcePosition {
                offset: 0,
                position,
            }],
            position,
            ..Builder::default()
        }
    }

    pub fn is_reachable(&self) -> bool {
        !self.is_unreachable
    }

    /// Sets the source position of the instructions that follow.
    pub fn at(&mut self, position: u32) -> &mut Builder {
        self.position = position;
        self
    }

    /// Emits any instruction but a move or a jump.
    pub fn emit(&mut self, instruction: Instruction) {
        if self.is_unreachable {
            return;
        }
        let instruction = self.registers.substitute(instruction);
        let opcode = instruction.opcode();
        if opcode.effect() != Effect::Pure {
            self.throwing_count += 1;
            if self
                .positions
                .last()
                .is_none_or(|last| last.position != self.position)
            {
                let offset = self.items.len() as u32;
                self.positions.push(SourcePosition {
                    offset,
                    position: self.position,
                });
            }
        }
        if opcode.accumulator().is_written() {
            self.registers.forget_accumulator();
            self.accumulator_is_boolean = gives_boolean(opcode);
        }
        self.push(instruction);
        self.is_unreachable = !opcode.flow().falls_through();
    }

    fn push(&mut self, instruction: Instruction) {
        if !self.is_unreachable {
            self.items.push(Item::Instruction(instruction));
        }
    }

    /// Emits an instruction that has a feedback slot of its own.
    pub fn emit_with(&mut self, kind: SlotKind, make: impl FnOnce(Slot) -> Instruction) {
        let slot = self.slot(kind);
        self.emit(make(slot));
    }

    /// Emits an instruction, outside the register optimiser's view, that `retract` can take back.
    pub fn emit_tentatively(&mut self, instruction: Instruction) -> Tentative {
        self.flush();
        let index = self.is_reachable().then_some(self.items.len());
        self.push(instruction);
        self.registers.forget_accumulator();
        Tentative(index)
    }

    /// Replaces a tentative instruction.
    pub fn revise(&mut self, tentative: Tentative, instruction: Instruction) {
        if let Some(index) = tentative.0 {
            self.items[index] = Item::Instruction(instruction);
        }
    }

    pub fn retract(&mut self, tentative: Tentative) {
        if let Some(index) = tentative.0 {
            self.items[index] = Item::Removed;
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| self.label())
    }

    pub fn is_used(&self, label: Label) -> bool {
        self.labels[label.0 as usize].is_used
    }

    /// Notes that control can reach `label`, if it can reach this point.
    pub fn use_label(&mut self, label: Label) -> Target {
        self.labels[label.0 as usize].is_used |= !self.is_unreachable;
        Target(label.0)
    }

    /// Places a label. Every jump to it must have been emitted.
    pub fn bind(&mut self, label: Label) {
        if self.is_used(label) {
            self.merge();
            self.is_unreachable = false;
        }
        self.labels[label.0 as usize].item = self.items.len() as u32;
    }

    /// Drops what is known of the registers, because control can arrive here from elsewhere.
    fn merge(&mut self) {
        self.flush();
        self.registers.forget_accumulator();
        self.accumulator_is_boolean = false;
    }

    pub fn jump(&mut self, label: Label) {
        self.flush();
        let target = self.use_label(label);
        self.emit(I::Jump { target });
    }

    pub fn jump_if(&mut self, condition: Condition, label: Label) {
        self.jump_when(condition, true, label);
    }

    pub fn jump_unless(&mut self, condition: Condition, label: Label) {
        self.jump_when(condition, false, label);
    }

    /// Jumps if whether the condition holds is `outcome`.
    pub fn jump_when(&mut self, condition: Condition, outcome: bool, label: Label) {
        self.flush();
        let target = self.use_label(label);
        self.emit(self.conditional_jump(condition, outcome, target));
    }

    /// Jumps to where the temporaries allocated since the last `flush` are no longer needed, so
    /// that moves to them can stay deferred.
    pub fn jump_leaving_temporaries(&mut self, condition: Condition, label: Label) {
        let target = self.use_label(label);
        self.emit(self.conditional_jump(condition, true, target));
    }

    pub fn jump_if_object(&mut self, label: Label) {
        self.flush();
        let target = self.use_label(label);
        self.emit(I::JumpIfObject { target });
    }

    fn conditional_jump(&self, condition: Condition, outcome: bool, target: Target) -> Instruction {
        match (condition, outcome) {
            (Condition::Truthy, true) if self.accumulator_is_boolean => I::JumpIfTrue { target },
            (Condition::Truthy, false) if self.accumulator_is_boolean => I::JumpIfFalse { target },
            (Condition::Truthy, true) => I::JumpIfTruthy { target },
            (Condition::Truthy, false) => I::JumpIfFalsy { target },
            (Condition::Undefined, true) => I::JumpIfUndefined { target },
            (Condition::Undefined, false) => I::JumpIfNotUndefined { target },
            (Condition::Null, true) => I::JumpIfNull { target },
            (Condition::Null, false) => I::JumpIfNotNull { target },
            (Condition::Nullish, true) => I::JumpIfNullish { target },
            (Condition::Nullish, false) => I::JumpIfNotNullish { target },
            (Condition::Hole, true) => I::JumpIfHole { target },
            (Condition::Hole, false) => I::JumpIfNotHole { target },
        }
    }

    /// Skips the code that follows, up to `end_guard`, unless the condition holds. That code must
    /// throw, so it never merges back, and deferred moves can stay deferred.
    pub fn begin_guard(&mut self, condition: Condition) -> (Label, registers::Knowledge) {
        let label = self.label();
        let target = self.use_label(label);
        self.emit(self.conditional_jump(condition, false, target));
        (label, self.registers.knowledge.clone())
    }

    pub fn end_guard(&mut self, (label, knowledge): (Label, registers::Knowledge)) {
        debug_assert!(self.is_unreachable, "guarded code falls through");
        self.bind(label);
        self.registers.knowledge = knowledge;
    }

    /// Jumps to the label for the number in the accumulator, if there is one.
    pub fn switch(&mut self, first_case: i32, cases: &[Option<Label>]) {
        self.flush();
        cases
            .iter()
            .flatten()
            .for_each(|&label| _ = self.use_label(label));
        let table = self.reserve_table();
        self.fill_table(table, first_case, cases);
        self.emit(I::Switch { table });
    }

    pub fn begin_loop(&mut self) -> Label {
        self.merge();
        if self.is_reachable() {
            self.items.push(Item::LoopStart);
        }
        let header = self.label();
        self.bind(header);
        header
    }

    pub fn jump_loop(&mut self, header: Label) {
        self.flush();
        self.emit_with(SlotKind::Loop, |slot| I::JumpLoop {
            header: LoopHeader(header.0),
            slot,
        });
    }

    pub fn begin_try(&mut self) -> TryStart {
        self.flush();
        TryStart {
            item: self.items.len() as u32,
            throwing_count: self.throwing_count,
        }
    }

    /// Gives the label of the handler, which is unreachable if nothing in the range can throw.
    pub fn end_try(&mut self, start: TryStart) -> Label {
        let handler = self.label();
        if self.throwing_count > start.throwing_count {
            self.labels[handler.0 as usize].is_used = true;
            let range = start.item..self.items.len() as u32;
            self.handlers.push(Handler {
                range,
                target: handler.0,
            });
        }
        handler
    }
}

fn gives_boolean(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        LdaTrue
            | LdaFalse
            | LogicalNot
            | DeleteSloppy
            | DeleteStrict
            | TestEqual
            | TestStrictEqual
            | TestLessThan
            | TestGreaterThan
            | TestLessThanOrEqual
            | TestGreaterThanOrEqual
            | TestIdentical
            | TestInstanceOf
            | TestIn
            | TestUndefined
            | TestNull
            | TestLooselyNull
            | TestTypeOf
            | TestFastIterable
            | TestPlainIteration
            | TestInstanceType
    )
}
