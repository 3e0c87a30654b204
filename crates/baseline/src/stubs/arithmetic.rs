//! Arithmetic on any numbers, booleans, null and undefined, and `+` on strings.

use upshift_abi::entry::MathEntry;
use upshift_abi::feedback::Seen;
use upshift_bytecode::Opcode;

use super::Stubs;
use super::numbers::{Accepts, SEEN};
use crate::prelude::*;

const LEFT: Register = ARGUMENT_1;
const RIGHT: Register = ARGUMENT_2;
const SLOT: Register = ARGUMENT_3;
const INTEGER: Register = ARGUMENT_0;
const RIGHT_INTEGER: Register = TEMPORARY_0;

impl Emitter<Stubs> {
    /// A label that leaves a binary operator to its entry.
    pub(super) fn operator_fallback(&mut self, entry: Entry, operator: Opcode) -> Label {
        self.slow_path(move |this| {
            this.mov(W32, ARGUMENT_4, operator as u32);
            this.jump_to_entry(entry);
        })
    }

    pub(super) fn arithmetic(&mut self, operator: Opcode) {
        let mut other = self.operator_fallback(Entry::Binary, operator);
        if operator == Opcode::Add {
            let generic = other;
            other = self.slow_path(move |this| {
                this.note_string(LEFT, generic);
                this.note_string(RIGHT, generic);
                this.store(W32, SLOT.at(feedback::SEEN), SEEN);
                this.jump_to_stub(Stub::Concatenate);
            });
        }
        self.load(W32, SEEN, SLOT.at(feedback::SEEN));
        self.float_operand(FLOAT_0, LEFT, Accepts::Oddballs, other);
        self.float_operand(FLOAT_1, RIGHT, Accepts::Oddballs, other);
        match operator {
            Opcode::Add => self.add_f64(FLOAT_0, FLOAT_0, FLOAT_1),
            Opcode::Subtract => self.sub_f64(FLOAT_0, FLOAT_0, FLOAT_1),
            Opcode::Multiply => self.mul_f64(FLOAT_0, FLOAT_0, FLOAT_1),
            Opcode::Divide => self.div_f64(FLOAT_0, FLOAT_0, FLOAT_1),
            Opcode::Remainder => self.remainder(),
            _ => self.call_math(MathEntry::Pow),
        }
        self.return_float_result(SLOT);
    }

    fn call_math(&mut self, entry: MathEntry) {
        self.in_stub_frame(&[SLOT, SEEN], |this| this.call_c(CAGE.at(entry.offset())));
    }

    /// Integer division is far faster than `fmod`, and positive whole operands are the rule.
    fn remainder(&mut self) {
        let [general, done] = self.labels();
        for (integer, float) in [(INTEGER, FLOAT_0), (RIGHT_INTEGER, FLOAT_1)] {
            self.truncate_f64_to_i64(integer, float, general);
            self.branch(LessOrEqual, W64, integer, 0, general);
            self.i64_to_f64(FLOAT_2, integer);
            self.branch_f64(FloatCondition::NotEqual, FLOAT_2, float, general);
        }
        self.rem_unsigned(W64, INTEGER, INTEGER, RIGHT_INTEGER);
        self.i64_to_f64(FLOAT_0, INTEGER);
        self.jump(done);
        self.bind(general);
        self.call_math(MathEntry::Remainder);
        self.bind(done);
    }

    pub(super) fn bitwise(&mut self, operator: Opcode) {
        let other = self.operator_fallback(Entry::Binary, operator);
        self.load(W32, SEEN, SLOT.at(feedback::SEEN));
        self.integer_operand(INTEGER, LEFT, other);
        self.integer_operand(RIGHT_INTEGER, RIGHT, other);
        match operator {
            Opcode::BitOr => self.or(W32, INTEGER, INTEGER, RIGHT_INTEGER),
            Opcode::BitXor => self.xor(W32, INTEGER, INTEGER, RIGHT_INTEGER),
            Opcode::BitAnd => self.and(W32, INTEGER, INTEGER, RIGHT_INTEGER),
            Opcode::ShiftLeft => self.shift_left(W32, INTEGER, INTEGER, RIGHT_INTEGER),
            Opcode::ShiftRight => self.shift_right_signed(W32, INTEGER, INTEGER, RIGHT_INTEGER),
            _ => {
                let large = self.slow_path(|this| {
                    this.u32_to_f64(FLOAT_0, INTEGER);
                    this.return_boxed_result(Seen::NUMBER_RESULT, SLOT);
                });
                self.shift_right_unsigned(W32, INTEGER, INTEGER, RIGHT_INTEGER);
                self.branch(Less, W32, INTEGER, 0, large);
            }
        }
        self.return_integer_result(SLOT);
    }

    pub(super) fn unary(&mut self, operator: Opcode) {
        let (operand, slot) = (ARGUMENT_1, ARGUMENT_2);
        let other = self.slow_path(move |this| {
            this.mov(W32, ARGUMENT_3, operator as u32);
            this.jump_to_entry(Entry::Unary);
        });
        self.load(W32, SEEN, slot.at(feedback::SEEN));
        if operator == Opcode::BitNot {
            self.integer_operand(INTEGER, operand, other);
            self.not(W32, INTEGER, INTEGER);
            return self.return_integer_result(slot);
        }
        self.float_operand(FLOAT_0, operand, Accepts::Oddballs, other);
        match operator {
            Opcode::Negate => self.neg_f64(FLOAT_0, FLOAT_0),
            Opcode::Increment | Opcode::Decrement => {
                let step = if operator == Opcode::Increment { 1 } else { -1 };
                self.constant_f64(FLOAT_1, step.into());
                self.add_f64(FLOAT_0, FLOAT_0, FLOAT_1);
            }
            _ => {}
        }
        self.return_float_result(slot);
    }
}
