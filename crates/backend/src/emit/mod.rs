//! The code for each operation. This file walks the blocks and emits their ends.

mod calls;
mod conditions;
mod conversions;
mod memory;
mod numbers;
mod strings;

use upshift_abi::{POINTER_TAG, Tagged};
use upshift_ir::{BlockId, Condition as IrCondition, Constant, Effects, Op, Value};
use upshift_masm::*;

use crate::Generator;
use crate::allocator::Unit;
use crate::allocator::moves::{Move, Place};

/// A field of the object that a register points to.
fn field(object: Register, offset: i32) -> Address {
    object.at(offset - POINTER_TAG)
}

/// The same for a register that holds a zero-extended slot.
fn field_in_cage(object: Register, offset: i32) -> Address {
    CAGE.indexed(object, 1, offset - POINTER_TAG)
}

/// One way out of a branch.
struct Way {
    /// None for a deoptimisation.
    block: Option<BlockId>,
    label: Label,
    moves: Vec<Move>,
}

impl Generator<'_> {
    pub fn emit_body(&mut self) {
        let (graph, schedule) = (self.graph, self.schedule);
        if graph.osr_frame_size.is_none() {
            self.masm.enter_frame();
            let [_, function, new_target, count, ..] = C_ARGUMENTS;
            for register in [function, count, new_target] {
                self.masm.push(register);
            }
        }
        self.reset_stack();
        let is_emitted = |block: &BlockId| !schedule.blocks[block.index()].is_folded;
        let mut blocks = schedule
            .layout
            .iter()
            .copied()
            .filter(is_emitted)
            .peekable();
        while let Some(block) = blocks.next() {
            self.enter_block(block);
            let innermost = self
                .allocator
                .enclosing_loop
                .is_some_and(|index| schedule.loops[index].is_innermost);
            if graph.block(block).is_loop_header && innermost {
                self.masm.align(16);
            }
            self.masm.bind(self.labels[block.index()]);
            for value in graph.live_operations(block) {
                let op = graph.operation(value).op;
                if op.effects() == Effects::Describes || matches!(op, Op::Phi(_)) {
                    continue;
                }
                self.current = value;
                self.allocator.position = schedule.defined(value);
                if op.effects() == Effects::Control {
                    self.emit_control(op, block, blocks.peek().copied());
                } else {
                    if self.deopt_countdown && op.may_deoptimize() {
                        self.emit_countdown();
                    }
                    self.emit_operation(op, graph.inputs(value));
                }
                self.finish_operation();
            }
        }
    }

    fn reset_stack(&mut self) {
        let label = self.masm.reset_stack_pointer();
        self.stack_resets.push(label);
    }

    fn load_tagged(&mut self, to: Register, constant: Tagged) {
        self.load_constant(to, Constant::Tagged(constant));
    }

    fn emit_operation(&mut self, op: Op, inputs: &[Value]) {
        match op {
            Op::FrameSlot(offset, _) => self.result_in_frame(offset),
            Op::Exception => self.result_in(Unit::RESULT),
            Op::Integer(op) => self.emit_integer(op, inputs[0], inputs[1]),
            Op::Checked(op) => self.emit_checked(op, inputs[0], inputs[1]),
            Op::Float(op) => self.emit_float(op, inputs[0], inputs[1]),
            Op::FloatFunction(function) => self.emit_float_function(function, inputs[0]),
            Op::Convert(conversion) => self.emit_conversion(conversion, inputs[0]),
            Op::Narrow(narrowing) => self.emit_narrowing(narrowing, inputs[0]),
            Op::Unbox(to, accepts) => self.emit_unbox(to, accepts, inputs[0]),
            Op::Test(condition, outcome) => self.emit_test(condition, outcome, inputs),
            Op::TestBit(condition, outcome) => _ = self.emit_test_bit(condition, outcome, inputs),
            Op::Guard(condition, outcome, reason) => {
                let question = self.question(condition, inputs);
                let exit = self.exit(reason);
                self.jump_if(question, !outcome, exit);
            }
            Op::Load(access) => self.emit_load(access, inputs),
            Op::Store(access, barrier) => self.emit_store(access, barrier, inputs),
            Op::Allocate(kind, is_old) => self.emit_allocate(kind, is_old, inputs),
            Op::AllocateElements(is_double) => self.emit_allocate_elements(is_double, inputs[0]),
            Op::GrowElements => self.emit_grow_elements(inputs),
            Op::TransitionElements(keeps_store) => self.emit_transition(keeps_store, inputs),
            Op::Migrate => self.emit_migrate(inputs[0]),
            Op::InheritsFrom => self.emit_inherits_from(inputs[0], inputs[1]),
            Op::CodeUnitAt => self.emit_code_unit_at(inputs[0], inputs[1]),
            Op::StringFromCodeUnit => self.emit_string_from_code_unit(inputs[0]),
            Op::Call(callee) => self.emit_call(callee, inputs),
            Op::StackCheck(is_entry) => self.emit_stack_check(is_entry),
            _ => unreachable!("{op:?} has no code of its own"),
        }
    }

    fn emit_control(&mut self, op: Op, block: BlockId, next: Option<BlockId>) {
        let inputs = self.graph.inputs(self.current);
        let successors = &self.graph.block(block).successors;
        match op {
            Op::Goto => {
                let way = self.way_from(block, successors[0]);
                self.go(way, next);
            }
            Op::Branch(condition) => self.emit_branch(condition, block, next),
            Op::Switch(first_case, table) => {
                let value = self.register(inputs[0]);
                let index = self.temporary();
                let label = |successor: u32| self.labels[successors[successor as usize].index()];
                let targets: Vec<Label> =
                    self.graph.cases(table).iter().copied().map(label).collect();
                self.masm.sub(W32, index, value, first_case);
                let otherwise = self.labels[successors[0].index()];
                self.masm.branch(
                    Condition::AboveOrEqual,
                    W32,
                    index,
                    targets.len(),
                    otherwise,
                );
                let table = self.masm.new_label();
                self.masm.jump_through_table(index, table);
                self.slow_path(move |generator| generator.masm.jump_table(table, &targets));
                successors
                    .iter()
                    .for_each(|&successor| self.pass_registers_to(successor));
            }
            Op::Catch => {
                let way = self.way_from(block, successors[0]);
                self.go(way, next);
            }
            Op::Return => {
                self.emit_move(Place::General(C_RESULT), self.place_of(inputs[0]));
                self.masm.leave_frame();
                self.masm.ret();
            }
            Op::Deoptimize(reason) => {
                let exit = self.exit(reason);
                self.masm.jump(exit);
            }
            _ => self.masm.trap(),
        }
    }

    fn way_from(&mut self, from: BlockId, to: BlockId) -> Way {
        let block = self.graph.block(to);
        let mut moves = Vec::new();
        if self.schedule.blocks[to.index()].is_folded {
            let Op::Deoptimize(reason) = self.graph.operation(block.terminator()).op else {
                return self.way_from(to, block.successors[0]);
            };
            let branch = std::mem::replace(&mut self.current, block.terminator());
            let label = self.exit(reason);
            self.current = branch;
            return Way {
                block: None,
                label,
                moves,
            };
        } else if block.predecessors.len() > 1 {
            moves = self.plan_edge(from, to);
        } else {
            self.pass_registers_to(to);
        }
        Way {
            block: Some(to),
            label: self.labels[to.index()],
            moves,
        }
    }

    fn go(&mut self, way: Way, next: Option<BlockId>) {
        self.emit_moves(way.moves);
        if way.block.is_none() || way.block != next {
            self.masm.jump(way.label);
        }
    }

    fn emit_branch(&mut self, condition: IrCondition, block: BlockId, next: Option<BlockId>) {
        let question = self.question(condition, self.graph.inputs(self.current));
        let successors = &self.graph.block(block).successors;
        let yes = self.way_from(block, successors[0]);
        let no = self.way_from(block, successors[1]);
        let yes_follows = yes.block.is_some() && yes.block == next;
        let (taken, other, outcome) = if yes_follows {
            (no, yes, false)
        } else {
            (yes, no, true)
        };
        let loop_end = self
            .allocator
            .enclosing_loop
            .map(|index| self.schedule.loops[index].end);
        let start = taken
            .block
            .map(|block| self.schedule.blocks[block.index()].start);
        if taken.moves.is_empty() {
            self.jump_if(question, outcome, taken.label);
        } else if loop_end.is_some() && start > loop_end {
            let leave = self.slow_path(move |generator| generator.go(taken, None));
            self.jump_if(question, outcome, leave);
        } else {
            let stay = self.masm.new_label();
            self.jump_if(question, !outcome, stay);
            self.go(taken, None);
            self.masm.bind(stay);
        }
        self.go(other, next);
    }
}
