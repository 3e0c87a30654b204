//! Arithmetic. Smis are inline, and stay tagged where the operation allows. Baseline code has
//! doubles inline instead where they leave the feedback nothing to learn. A stub has the rest.

use upshift_abi::SMI_MAX;
use upshift_abi::feedback::Seen;
use upshift_bytecode::Opcode;

use crate::prelude::*;
use crate::stubs::operator_stub;

/// The operand of a binary operator that is not the accumulator.
#[derive(Clone, Copy)]
pub(super) enum Inputs {
    /// It is on the left.
    Local(Local),
    /// It is on the right.
    Smi(i32),
}

/// Holds a result until it is certain, so that the slow path still has the operands.
const RESULT: Register = ARGUMENT_0;

type FloatOperation = fn(&mut MacroAssembler, FloatRegister, FloatRegister, FloatRegister);

fn float_operation(operator: Opcode) -> Option<FloatOperation> {
    match operator {
        Opcode::Add => Some(MacroAssembler::add_f64),
        Opcode::Subtract => Some(MacroAssembler::sub_f64),
        Opcode::Multiply => Some(MacroAssembler::mul_f64),
        Opcode::Divide => Some(MacroAssembler::div_f64),
        _ => None,
    }
}

impl<T: Tier> Emitter<T> {
    /// Whether Smis are worth inline code: they are, unless the site has met only other things.
    pub(super) fn expects_smis(&self, slot: Slot) -> bool {
        let seen = self.seen(slot);
        seen.is_empty() || seen.contains(Seen::SMI)
    }

    pub(super) fn binary(&mut self, operator: Opcode, inputs: Inputs, slot: Slot) {
        let (left, right) = match inputs {
            Inputs::Local(local) => {
                self.load_local(ARGUMENT_1, local);
                (ARGUMENT_1, ACCUMULATOR.into())
            }
            Inputs::Smi(value) => (ACCUMULATOR, T::smi(self, value, ARGUMENT_2)),
        };
        let call_stub = move |this: &mut Self| {
            this.mov(W64, ARGUMENT_1, left);
            this.move_operand(ARGUMENT_2, right);
            this.load_slot_address(ARGUMENT_3, slot);
            this.call_stub(operator_stub(operator));
        };
        let seen = self.seen(slot);
        if let Some(operation) = float_operation(operator)
            && seen.contains(Seen::NUMBER | Seen::NUMBER_RESULT)
        {
            let slow = self.alternative(call_stub);
            self.unbox_seen_number(FLOAT_0, left.into(), seen, slow);
            self.unbox_seen_number(FLOAT_1, right, seen, slow);
            operation(self, FLOAT_0, FLOAT_0, FLOAT_1);
            return self.call_stub(Stub::BoxNumber);
        }
        if matches!(operator, Opcode::Divide | Opcode::Exponentiate) || !self.expects_smis(slot) {
            return call_stub(self);
        }
        let slow = self.alternative(call_stub);
        match inputs {
            Inputs::Local(_) => self.branch_unless_both_smis(left, slow),
            Inputs::Smi(_) => self.branch_unless_smi(left, slow),
        }
        self.binary_smis(operator, left, right, slow);
        self.record_smi(slot);
    }

    /// Converts an operand that the feedback already covers, which includes `NUMBER`.
    pub(super) fn unbox_seen_number(
        &mut self,
        to: FloatRegister,
        value: Operand,
        seen: Seen,
        other: Label,
    ) {
        match value {
            Operand::Immediate(tagged) => self.constant_f64(to, (tagged >> 1) as f64),
            Operand::Register(value) if seen.contains(Seen::SMI) => {
                self.unbox_number(to, value, other)
            }
            Operand::Register(value) => {
                self.branch_if_smi(value, other);
                self.branch(NotEqual, W32, shape_of(value), HEAP_NUMBER_SHAPE, other);
                self.load_f64(to, field(value, layout::HeapNumber::value));
            }
            Operand::Memory(_) => unreachable!("operands are loaded first"),
        }
    }

    /// Tests `left` and the accumulator.
    pub(super) fn branch_unless_both_smis(&mut self, left: Register, label: Label) {
        self.or(W32, ARGUMENT_3, left, ACCUMULATOR);
        self.branch_unless_smi(ARGUMENT_3, label);
    }

    fn binary_smis(&mut self, operator: Opcode, left: Register, right: Operand, slow: Label) {
        match operator {
            Opcode::BitOr => return self.or(W32, ACCUMULATOR, left, right),
            Opcode::BitXor => return self.xor(W32, ACCUMULATOR, left, right),
            Opcode::BitAnd => return self.and(W32, ACCUMULATOR, left, right),
            Opcode::Add => self.add_branch_overflow(W32, RESULT, left, right, slow),
            Opcode::Subtract => self.sub_branch_overflow(W32, RESULT, left, right, slow),
            Opcode::Multiply => self.multiply_smis(left, right, slow),
            Opcode::Remainder => self.remainder_smis(left, right, slow),
            Opcode::ShiftRight => {
                let count = self.shift_count(right);
                self.shift_right_signed(W32, ACCUMULATOR, left, count);
                return self.and(W32, ACCUMULATOR, ACCUMULATOR, !POINTER_TAG);
            }
            Opcode::ShiftLeft => {
                let count = self.shift_count(right);
                self.untag(RESULT, left);
                self.shift_left(W32, RESULT, RESULT, count);
                self.add_branch_overflow(W32, RESULT, RESULT, RESULT, slow);
            }
            Opcode::ShiftRightUnsigned => {
                let count = self.shift_count(right);
                self.untag(RESULT, left);
                self.shift_right_unsigned(W32, RESULT, RESULT, count);
                self.branch(Above, W32, RESULT, SMI_MAX, slow);
                return self.add(W32, ACCUMULATOR, RESULT, RESULT);
            }
            _ => unreachable!("{operator:?} has no path for Smis"),
        }
        self.mov(W32, ACCUMULATOR, RESULT);
    }

    fn shift_count(&mut self, count: Operand) -> Operand {
        if let Operand::Immediate(count) = count {
            return ((count >> 1) & 31).into();
        }
        self.untag(ARGUMENT_3, count);
        ARGUMENT_3.into()
    }

    fn multiply_smis(&mut self, left: Register, right: Operand, slow: Label) {
        if let Operand::Immediate(factor @ 1..) = right {
            return self.mul_branch_overflow(W32, RESULT, left, factor >> 1, slow);
        }
        self.untag(RESULT, left);
        self.mul_branch_overflow(W32, RESULT, RESULT, right, slow);
        // A product of zero is -0 if either factor is negative.
        let done = self.new_label();
        self.branch(NotEqual, W32, RESULT, 0, done);
        self.or(W32, ARGUMENT_3, left, right);
        self.branch(Less, W32, ARGUMENT_3, 0, slow);
        self.bind(done);
    }

    fn remainder_smis(&mut self, left: Register, right: Operand, slow: Label) {
        self.branch(Less, W32, left, 0, slow);
        match right {
            Operand::Immediate(divisor @ 1..) if divisor.count_ones() == 1 => {
                return self.and(W32, RESULT, left, divisor - 1);
            }
            Operand::Immediate(1..) => {}
            _ => self.branch(LessOrEqual, W32, right, 0, slow),
        }
        self.rem_unsigned(W32, RESULT, left, right);
    }

    pub(super) fn unary(&mut self, operator: Opcode, slot: Slot) {
        let slow = self.alternative(move |this| {
            this.mov(W64, ARGUMENT_1, ACCUMULATOR);
            this.load_slot_address(ARGUMENT_2, slot);
            this.call_stub(operator_stub(operator));
        });
        self.branch_unless_smi(ACCUMULATOR, slow);
        match operator {
            Opcode::Increment => self.binary_smis(Opcode::Add, ACCUMULATOR, smi(1).into(), slow),
            Opcode::Decrement => self.binary_smis(Opcode::Add, ACCUMULATOR, smi(-1).into(), slow),
            Opcode::BitNot => self.xor(W32, ACCUMULATOR, ACCUMULATOR, smi(-1)),
            Opcode::Negate => {
                self.branch(Equal, W32, ACCUMULATOR, 0, slow);
                self.neg_branch_overflow(W32, RESULT, ACCUMULATOR, slow);
                self.mov(W32, ACCUMULATOR, RESULT);
            }
            _ => {}
        }
        self.record_smi(slot);
    }
}
