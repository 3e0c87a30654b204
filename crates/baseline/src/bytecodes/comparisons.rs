//! Equality, order and `instanceof`.

use upshift_abi::feedback::Seen;
use upshift_bytecode::Opcode;

use crate::prelude::*;
use crate::stubs::operator_stub;
use crate::tiers::Outcome;

const LEFT: Register = ARGUMENT_1;

impl<T: Tier> Emitter<T> {
    pub(super) fn compare(&mut self, operator: Opcode, left: Local, slot: Slot, to: Outcome) {
        let condition = match operator {
            Opcode::TestLessThan => Less,
            Opcode::TestGreaterThan => Greater,
            Opcode::TestLessThanOrEqual => LessOrEqual,
            Opcode::TestGreaterThanOrEqual => GreaterOrEqual,
            _ => Equal,
        };
        let call_stub = move |this: &mut Self| {
            this.mov(W64, ARGUMENT_2, ACCUMULATOR);
            this.load_slot_address(ARGUMENT_3, slot);
            this.call_stub(operator_stub(operator));
            this.is(immortal::TRUE, to);
        };
        self.load_local(LEFT, left);

        // Objects and interned strings are equal only to themselves. The inline path takes just what
        // the slot has recorded already, so it has no feedback to write.
        let seen = self.seen(slot);
        let is_class: Option<fn(&mut Self, Register, Label)> = match condition {
            Equal if seen.contains(Seen::INTERNED_STRING) => Some(Self::branch_unless_interned),
            Equal if seen.contains(Seen::OBJECT) => Some(Self::branch_unless_object),
            _ => None,
        };
        if is_class.is_none() && !self.expects_smis(slot) {
            return call_stub(self);
        }
        let slow = self.slow_path(move |this| {
            call_stub(this);
            this.jump(if to.next { to.if_true } else { to.if_false });
        });
        if let Some(branch_unless_class) = is_class {
            branch_unless_class(self, LEFT, slow);
            branch_unless_class(self, ACCUMULATOR, slow);
        } else {
            self.branch_unless_both_smis(LEFT, slow);
            self.record_smi(slot);
        }
        self.decide(condition, W32, (LEFT, ACCUMULATOR), to);
    }

    /// Branches for UTF-16 strings too, which are rare.
    fn branch_unless_interned(&mut self, value: Register, label: Label) {
        self.branch_if_smi(value, label);
        let shape = immortal::shape(InstanceType::InternedLatin1);
        self.branch_unless_is(shape_of(value), shape, label);
    }

    pub(super) fn is_identical(&mut self, left: Local, to: Outcome) {
        let left = T::local(self, left, LEFT);
        self.decide(Equal, W32, (ACCUMULATOR, left), to);
    }

    pub(super) fn test_instance_of(&mut self, left: Local, slot: Slot) {
        self.load_local(ARGUMENT_1, left);
        self.mov(W64, ARGUMENT_2, ACCUMULATOR);
        self.load_slot_address(ARGUMENT_3, slot);
        self.call_stub(Stub::TestInstanceOf);
    }
}
