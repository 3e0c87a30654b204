//! Back edges, switches, and the ways out of a function.
//!
//! Back edges and returns spend the function's budget by about how much bytecode has run, and the
//! runtime tiers up when it is gone.

use upshift_bytecode::{ConstantIndex, LoopHeader};

use crate::prelude::*;

/// What a call costs besides its bytecode.
const CALL_COST: i32 = 16;

impl<T: Tier> Emitter<T> {
    fn spend_budget(&mut self, amount: Operand, exhausted: Label) {
        let budget = self
            .environment
            .vector_field(layout::FeedbackVector::budget);
        self.sub_memory_branch_negative(W32, budget, amount, exhausted);
    }

    pub(super) fn jump_loop(&mut self, header: LoopHeader, slot: Slot) {
        let [spent, checked] = self.labels();
        let exhausted = self.slow_path(move |this| {
            this.load(W64, ARGUMENT_1, in_frame(frame::VECTOR));
            this.load_slot_address(ARGUMENT_2, slot);
            let offset = T::offset(this, ARGUMENT_3);
            let size = T::loop_size(this, header, ARGUMENT_4);
            this.move_operand(ARGUMENT_3, offset);
            this.sub(W32, ARGUMENT_3, ARGUMENT_3, size);
            this.load(W64, ARGUMENT_0, CAGE.at(Entry::BudgetAtLoop.offset()));
            this.call_stub(Stub::CallRustRaw);
            if !T::IS_SHARED {
                return this.jump(spent);
            }
            // Baseline code has the same frame, so the interpreter can simply jump there.
            this.branch(Equal, W64, ACCUMULATOR, 0, spent);
            this.jump(ACCUMULATOR);
        });
        let interrupted = self.slow_path(move |this| {
            this.mov(W32, ARGUMENT_1, 0);
            this.call_stack_check();
            this.jump(checked);
        });
        let optimized = self.slow_path(|this| {
            this.environment.save_position(&mut this.masm);
            this.jump(narrow_field(ARGUMENT_1, layout::Code::entry));
        });

        let size = T::loop_size(self, header, ARGUMENT_1);
        self.spend_budget(size, exhausted);
        self.bind(spent);
        let limit = CAGE.at(cage::LIMIT_WORD);
        self.branch(Below, W64, STACK_POINTER, limit, interrupted);
        self.bind(checked);
        let address = T::slot(self, slot, ARGUMENT_1);
        self.load(W32, ARGUMENT_1, address.offset(feedback::PAYLOAD));
        self.branch(NotEqual, W32, ARGUMENT_1, 0, optimized);
        T::jump_back(self, header);
    }

    pub(super) fn switch(&mut self, table: ConstantIndex) {
        let (has_case, end) = (self.new_label(), self.position.end);
        let boxed = self.slow_path(move |this| {
            this.branch(NotEqual, W32, shape_of(ACCUMULATOR), HEAP_NUMBER_SHAPE, end);
            this.load_f64(FLOAT_0, field(ACCUMULATOR, layout::HeapNumber::value));
            this.f64_to_i32_exact_or_minus_zero(ARGUMENT_1, FLOAT_0, end);
            this.jump(has_case);
        });
        self.branch_unless_smi(ACCUMULATOR, boxed);
        self.untag(ARGUMENT_1, ACCUMULATOR);
        self.bind(has_case);
        T::switch(self, table);
    }

    pub(super) fn return_from_function(&mut self) {
        let exhausted = self.slow_path(|this| {
            this.load(W64, ARGUMENT_1, in_frame(frame::VECTOR));
            this.mov(W64, ARGUMENT_2, ACCUMULATOR);
            this.call_entry(Entry::BudgetAtReturn);
            this.leave_frame();
            this.ret();
        });
        let cost = match T::offset(self, ARGUMENT_1) {
            Operand::Immediate(offset) => (offset as i32 + CALL_COST).into(),
            offset => {
                self.add(W32, ARGUMENT_1, offset, CALL_COST);
                ARGUMENT_1.into()
            }
        };
        self.spend_budget(cost, exhausted);
        self.leave_frame();
        self.ret();
    }

    pub(super) fn throw(&mut self, entry: Entry) {
        self.mov(W64, ARGUMENT_1, ACCUMULATOR);
        self.call_entry(entry);
        self.trap();
    }
}
