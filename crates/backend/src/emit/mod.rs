//! The code for each operation, whichever allocator gives it its registers.

mod calls;
mod checks;
mod conditions;
mod constants;
mod conversions;
mod memory;
mod numbers;
mod strings;

use upshift_abi::{POINTER_TAG, Tagged};
use upshift_ir::{BlockId, Constant, Effects, Op, Value};
use upshift_masm::*;

use crate::Generator;
use crate::allocator::moves::Place;

/// A field of the object that a register points to.
fn field(object: Register, offset: i32) -> Address {
    object.at(offset - POINTER_TAG)
}

/// The same for a register that holds a zero-extended slot.
fn field_in_cage(object: Register, offset: i32) -> Address {
    CAGE.indexed(object, 1, offset - POINTER_TAG)
}

impl<'a> Generator<'a> {
    pub fn emit_prologue(&mut self) {
        if self.graph.osr_frame_size.is_none() {
            self.masm.enter_frame();
            let [_, function, new_target, count, ..] = C_ARGUMENTS;
            for register in [function, count, new_target] {
                self.masm.push(register);
            }
        }
        self.reset_stack();
    }

    pub fn start_block(&mut self, block: BlockId) {
        let enclosing = self.schedule.blocks[block.index()].innermost_loop;
        let is_innermost = enclosing.is_some_and(|index| self.schedule.loops[index].is_innermost);
        if self.graph.block(block).is_loop_header && is_innermost {
            self.masm.align(16);
        }
        self.masm.bind(self.labels[block.index()]);
    }

    pub fn operations_with_code(&self, block: BlockId) -> impl Iterator<Item = Value> + use<'a> {
        let graph = self.graph;
        graph.live_operations(block).filter(|&value| {
            let op = graph.operation(value).op;
            op.effects() != Effects::Describes && !matches!(op, Op::Phi(_))
        })
    }

    pub fn start_operation(&mut self, value: Value) {
        self.current = value;
        self.note_origin(value);
        self.allocator.position = self.schedule.defined(value);
    }

    fn reset_stack(&mut self) {
        let label = self.masm.reset_stack_pointer();
        self.stack_resets.push(label);
    }

    fn load_tagged(&mut self, to: Register, constant: Tagged) {
        self.load_constant(to, Constant::Tagged(constant));
    }

    /// For any operation but those that an allocator's walk deals with: jumps, and values that
    /// arrive somewhere.
    pub fn emit_operation(&mut self, op: Op) {
        let inputs = self.graph.inputs(self.current);
        // The state of a soft guard is that of the path it stands for, so it must not be forced.
        let is_soft = matches!(op, Op::Guard(_, _, reason) if reason.is_soft());
        if self.deopt_countdown
            && op.may_deoptimize()
            && op.effects() != Effects::Control
            && !is_soft
        {
            self.emit_countdown();
        }
        match op {
            Op::Retain => {}
            Op::Fetch(_) => {
                let (to, from) = (self.result_place(inputs), self.place_of(inputs[0]));
                if to != from {
                    self.emit_move(to, from);
                }
            }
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
            Op::Allocate(kind, is_old, spare) => self.emit_allocate(kind, is_old, spare, inputs),
            Op::AllocateFolded(kind, offset) => self.emit_allocate_folded(kind, offset, inputs),
            Op::AllocateElements(is_double) => self.emit_allocate_elements(is_double, inputs[0]),
            Op::GrowElements => self.emit_grow_elements(inputs),
            Op::TransitionElements(keeps_store) => self.emit_transition(keeps_store, inputs),
            Op::Migrate => self.emit_migrate(inputs[0]),
            Op::InheritsFrom => self.emit_inherits_from(inputs[0], inputs[1]),
            Op::CodeUnitAt => self.emit_code_unit_at(inputs[0], inputs[1]),
            Op::StringFromCodeUnit => self.emit_string_from_code_unit(inputs[0]),
            Op::Call(callee) => self.emit_call(callee, inputs),
            Op::StackCheck(is_entry) => self.emit_stack_check(is_entry),
            Op::SpendBudget(cost, header) => self.emit_spend_budget(cost, header, inputs),
            Op::Switch(first_case, table) => self.emit_switch(inputs[0], first_case, table),
            Op::Return => {
                self.emit_move(Place::General(RESULT), self.place_of(inputs[0]));
                self.masm.leave_frame();
                self.masm.ret();
            }
            Op::Deoptimize(reason) => {
                let exit = self.exit(reason);
                self.masm.jump(exit);
            }
            Op::Unreachable => self.masm.trap(),
            _ => unreachable!("{op:?} has no code of its own"),
        }
    }

    fn emit_switch(&mut self, value: Value, first_case: i32, table: u32) {
        let (value, index) = (self.register(value), self.temporary());
        let successors = &self
            .graph
            .block(self.graph.operation(self.current).block)
            .successors;
        let label = |successor: u32| self.labels[successors[successor as usize].index()];
        let targets: Vec<Label> = self.graph.cases(table).iter().copied().map(label).collect();
        let otherwise = label(0);
        self.masm.sub(W32, index, value, first_case);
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
    }
}
