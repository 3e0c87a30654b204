//! The checks at a function's entry and at each loop's header: of the limit word, and of the
//! budget until the top tier.

use upshift_abi::entry::Entry;
use upshift_abi::optimized::Reason;
use upshift_abi::{cage, immortal, layout};
use upshift_ir::{Callee, Constant, Value};
use upshift_masm::*;

use crate::Generator;
use crate::allocator::moves::Place;
use crate::exits::CallRecord;

/// So much stack is always left below the limit.
const STACK_SLACK: u32 = 512;

impl Generator<'_> {
    /// A slow path that calls an entry, which may look at the frame, and goes on at `done`. If the
    /// entry gives true, it goes to `leave` instead.
    fn interruption(
        &mut self,
        entry: Entry,
        arguments: Vec<Place>,
        done: Label,
        leave: Option<Label>,
    ) -> Label {
        let (saved, moment, operation) = (self.registers_in_use(), self.moment(), self.current);
        self.slow_path(move |generator| {
            generator.current = operation;
            generator.return_to(moment);
            let translation = generator.translate(saved);
            generator.push_registers(saved);
            generator.call_routine(Callee::Entry(entry), &arguments);
            generator.record_call(Some(CallRecord {
                translation,
                handler: None,
            }));
            generator.masm.mov(W32, SCRATCH, RESULT);
            generator.pop_registers(saved);
            if let Some(leave) = leave {
                generator
                    .masm
                    .branch(Condition::Equal, W32, SCRATCH, immortal::TRUE.0, leave);
            }
            generator.masm.jump(done);
        })
    }

    pub fn emit_stack_check(&mut self, is_entry: bool) {
        let extra = if is_entry {
            self.graph.unoptimized_frame_size
        } else {
            0
        };
        let done = self.masm.new_label();
        let arguments = vec![Place::Constant(Constant::Word(extra.into()))];
        let serve = self.interruption(Entry::StackCheck, arguments, done, None);
        let mut top = STACK_POINTER;
        if extra > STACK_SLACK {
            top = SCRATCH;
            self.masm.lea(W64, top, STACK_POINTER.at(-(extra as i32)));
        }
        self.masm
            .branch(Condition::Below, W64, top, CAGE.at(cage::LIMIT_WORD), serve);
        self.masm.bind(done);
    }

    pub fn emit_spend_budget(&mut self, cost: u32, header: u32, inputs: &[Value]) {
        let Some(Constant::Tagged(vector)) = self.graph.as_constant(inputs[0]) else {
            unreachable!("a feedback vector is old");
        };
        let slot = self.graph.as_constant(inputs[1]);
        let leave = slot.map(|_| self.exit(Reason::PrepareForOsr));
        let arguments = [
            Constant::Tagged(vector),
            slot.unwrap_or(Constant::Word(0)),
            Constant::Word(header.into()),
        ];
        let done = self.masm.new_label();
        let spent = self.interruption(
            Entry::MidBudget,
            arguments.map(Place::Constant).into(),
            done,
            leave,
        );
        let budget = self.field_of_constant(vector, layout::FeedbackVector::mid_budget);
        self.masm
            .sub_memory_branch_negative(W32, budget, cost, spent);
        self.masm.bind(done);
    }
}
