//! Operators on numbers and strings, specialised on what their slots have seen.

use upshift_abi::entry::{Entry, MathEntry};
use upshift_abi::feedback::{SEEN, Seen};
use upshift_abi::immortal;
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_bytecode::{Opcode, Slot};
use upshift_ir::{
    Callee, CheckedOp, Class, FloatFunction, FloatOp, IntegerOp, Op, Representation, Value,
};

use super::{Builder, Flow};
use crate::types::Type;

pub const INTEGERS: Seen = Seen::SMI.union(Seen::INT32).union(Seen::INT32_RESULT);
pub const NUMBERS: Seen = INTEGERS.union(Seen::NUMBER).union(Seen::NUMBER_RESULT);
pub const ODDBALLS: Seen = Seen::BOOLEAN.union(Seen::NULLISH);

impl Builder<'_> {
    /// What to speculate on. Without speculation, that is what the operands are known to be.
    pub(super) fn seen(&mut self, slot: Slot, operands: [Value; 2], reason: Reason) -> Flow<Seen> {
        let seen = Seen::from_bits_truncate(self.feedback(slot, SEEN).0);
        if seen.is_empty() {
            self.never_ran(reason)?;
        }
        // Each failure sets a bit, so an operator takes a few more than other bytecodes to give up.
        Ok(
            if !seen.is_empty() && self.failures() < 2 * super::MOST_FAILURES {
                seen
            } else if operands
                .iter()
                .all(|&operand| self.is(operand, Type::NUMBER))
            {
                NUMBERS
            } else {
                Seen::all()
            },
        )
    }

    /// An operand as an `Int32`, given feedback of integers and perhaps booleans.
    pub(super) fn int32_operand(&mut self, value: Value, seen: Seen) -> Flow<Value> {
        if self.is(value, Type::BOOLEAN) {
            return Ok(self.boolean_to_int32(value));
        }
        self.checked_int32(value, seen.contains(Seen::INT32))
    }

    /// The feedback without the booleans that an operand's type accounts for.
    pub(super) fn without_known_booleans(&self, seen: Seen, operands: [Value; 2]) -> Seen {
        let is_accounted = operands
            .iter()
            .any(|&operand| self.is(operand, Type::BOOLEAN))
            && self.failures() == 0;
        if is_accounted {
            seen - Seen::BOOLEAN
        } else {
            seen
        }
    }

    pub(super) fn float64_operand(&mut self, value: Value, seen: Seen) -> Flow<Value> {
        let is_integer = !seen.intersects(Seen::NUMBER | ODDBALLS)
            && self.representation(value) == Representation::Tagged;
        let value = if is_integer || self.is(value, Type::BOOLEAN) {
            self.int32_operand(value, seen)?
        } else {
            value
        };
        self.checked_float64(value, seen.intersects(ODDBALLS))
    }

    fn truncated_operand(&mut self, value: Value, seen: Seen) -> Flow<Value> {
        let expected = match seen {
            _ if seen.intersects(ODDBALLS) => Type::NUMBER | Type::ODDBALL,
            _ if seen.intersects(Seen::INT32 | Seen::NUMBER) => Type::NUMBER,
            _ => Type::SMI,
        };
        self.truncated(value, expected)
    }

    pub(super) fn binary(
        &mut self,
        opcode: Opcode,
        left: Value,
        right: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let seen = self.seen(slot, [left, right], Reason::NoBinaryFeedback)?;
        if (NUMBERS | ODDBALLS).contains(seen) {
            return self.numeric(opcode, left, right, seen);
        }
        if opcode == Opcode::Add
            && let Some(result) = self.concatenate(left, right, seen)?
        {
            return Ok(result);
        }
        let stub = match opcode {
            Opcode::Add => Stub::Add,
            Opcode::Subtract => Stub::Subtract,
            Opcode::Multiply => Stub::Multiply,
            Opcode::Divide => Stub::Divide,
            Opcode::Remainder => Stub::Remainder,
            Opcode::Exponentiate => Stub::Exponentiate,
            Opcode::BitOr => Stub::BitOr,
            Opcode::BitXor => Stub::BitXor,
            Opcode::BitAnd => Stub::BitAnd,
            Opcode::ShiftLeft => Stub::ShiftLeft,
            Opcode::ShiftRight => Stub::ShiftRight,
            _ => Stub::ShiftRightUnsigned,
        };
        let kind = match opcode {
            Opcode::Add if self.is(left, Type::STRING) || self.is(right, Type::STRING) => {
                Type::STRING
            }
            Opcode::Add => Type::NUMBER | Type::BIGINT | Type::STRING,
            _ if self.is(left, Type::NUMBER) || self.is(right, Type::NUMBER) => Type::NUMBER,
            _ => Type::NUMBER | Type::BIGINT,
        };
        Ok(self.generic_operator(stub, &[left, right], slot, kind))
    }

    pub(super) fn generic_operator(
        &mut self,
        stub: Stub,
        operands: &[Value],
        slot: Slot,
        kind: Type,
    ) -> Value {
        let mut inputs = self.tagged_all(operands);
        let may_run_script = inputs.iter().any(|&input| self.may_be(input, Type::OBJECT));
        inputs.push(self.slot_address(slot));
        let callee = Callee::Stub(stub);
        let result = if may_run_script {
            self.call(callee, &inputs)
        } else {
            self.call_quietly(callee, &inputs)
        };
        self.declare(result, kind)
    }

    fn concatenate(&mut self, left: Value, right: Value, seen: Seen) -> Flow<Option<Value>> {
        let mut operands = [left, right];
        if Seen::STRING.contains(seen) {
            self.check_class(left, Class::String)?;
            self.check_class(right, Class::String)?;
        }
        let is_plain = |value| self.is(value, Type::STRING) || self.is(value, Type::NUMBER);
        if !is_plain(left)
            || !is_plain(right)
            || !(self.is(left, Type::STRING) || self.is(right, Type::STRING))
        {
            return Ok(None);
        }
        for operand in &mut operands {
            *operand = self.tagged(*operand);
            if !self.is(*operand, Type::STRING) {
                *operand = self.call_without_state(
                    Callee::Entry(Entry::ToString),
                    &[*operand],
                    Type::STRING,
                );
            }
        }
        if let Some(empty) = operands
            .iter()
            .position(|&operand| self.as_tagged(operand) == Some(immortal::EMPTY_STRING))
        {
            return Ok(Some(operands[1 - empty]));
        }
        let result = self.call_quietly(Callee::Stub(Stub::Concatenate), &operands);
        Ok(Some(self.declare(result, Type::STRING)))
    }

    fn numeric(&mut self, opcode: Opcode, left: Value, right: Value, seen: Seen) -> Flow<Value> {
        let checked = match opcode {
            Opcode::Add => CheckedOp::Add,
            Opcode::Subtract => CheckedOp::Subtract,
            Opcode::Multiply => CheckedOp::Multiply,
            Opcode::Divide => CheckedOp::Divide,
            Opcode::Remainder => CheckedOp::Remainder,
            Opcode::Exponentiate => {
                let (left, right) = (
                    self.float64_operand(left, seen)?,
                    self.float64_operand(right, seen)?,
                );
                return Ok(self.power(left, right));
            }
            _ => return self.bitwise(opcode, left, right, seen),
        };
        let seen = self.without_known_booleans(seen, [left, right]);
        if INTEGERS.contains(seen) && !self.has_fraction(checked, left, right) {
            let (left, right) = (
                self.int32_operand(left, seen)?,
                self.int32_operand(right, seen)?,
            );
            return Ok(self.checked(checked, left, right));
        }
        let (left, right) = (
            self.float64_operand(left, seen)?,
            self.float64_operand(right, seen)?,
        );
        Ok(match checked {
            CheckedOp::Add => self.float(FloatOp::Add, left, right),
            CheckedOp::Subtract => self.float(FloatOp::Subtract, left, right),
            CheckedOp::Multiply | CheckedOp::MultiplyLoosely => {
                self.float(FloatOp::Multiply, left, right)
            }
            CheckedOp::Divide => self.float(FloatOp::Divide, left, right),
            CheckedOp::Remainder => self.float_remainder(left, right),
        })
    }

    /// Whether integer feedback is best ignored, because a double is involved anyway.
    fn has_fraction(&self, op: CheckedOp, left: Value, right: Value) -> bool {
        let is_float = |value| {
            let original = self.unconverted(value);
            let is_rounded = matches!(self.graph.op(original), Some(Op::FloatFunction(_)));
            self.representation(original) == Representation::Float64
                && !is_rounded
                && self.as_int32(original).is_none()
        };
        op != CheckedOp::Remainder && (is_float(left) || is_float(right))
    }

    fn bitwise(&mut self, opcode: Opcode, left: Value, right: Value, seen: Seen) -> Flow<Value> {
        let op = match opcode {
            Opcode::BitOr => IntegerOp::Or,
            Opcode::BitXor => IntegerOp::Xor,
            Opcode::BitAnd => IntegerOp::And,
            Opcode::ShiftLeft => IntegerOp::ShiftLeft,
            Opcode::ShiftRight => IntegerOp::ShiftRight,
            _ => IntegerOp::ShiftRightUnsigned,
        };
        let (left, right) = (
            self.truncated_operand(left, seen)?,
            self.truncated_operand(right, seen)?,
        );
        let result = self.integer(op, left, right);
        if op == IntegerOp::ShiftRightUnsigned && !seen.contains(Seen::NUMBER_RESULT) {
            return self.checked_int32(result, false);
        }
        Ok(result)
    }

    pub(super) fn float(&mut self, op: FloatOp, left: Value, right: Value) -> Value {
        let result = match (op, self.as_number(left), self.as_number(right)) {
            (FloatOp::Add, Some(left), Some(right)) => left + right,
            (FloatOp::Subtract, Some(left), Some(right)) => left - right,
            (FloatOp::Multiply, Some(left), Some(right)) => left * right,
            (FloatOp::Divide, Some(left), Some(right)) => left / right,
            (FloatOp::Multiply | FloatOp::Divide, _, Some(1.0)) => return left,
            _ => return self.pure(Op::Float(op), &[left, right]),
        };
        self.float64(if result.is_nan() { f64::NAN } else { result })
    }

    fn float_remainder(&mut self, left: Value, right: Value) -> Value {
        if let (Some(dividend), Some(divisor)) = (self.exact_word(left), self.exact_word(right))
            && self.range_of(dividend).min >= 0
            && self.range_of(divisor).min > 0
        {
            return self.integer(IntegerOp::RemainderUnsigned, dividend, divisor);
        }
        self.pure(Op::Call(Callee::Math(MathEntry::Remainder)), &[left, right])
    }

    pub(super) fn power(&mut self, base: Value, exponent: Value) -> Value {
        if self.as_number(exponent) == Some(2.0) {
            return self.float(FloatOp::Multiply, base, base);
        }
        if let (Some(base), Some(exponent)) = (self.as_number(base), self.as_number(exponent))
            && exponent.is_finite()
            && !base.powf(exponent).is_nan()
        {
            return self.float64(base.powf(exponent));
        }
        if let (Some(base), Some(exponent)) = (self.as_int32(base), self.as_int32(exponent))
            && let Some(exact) = u32::try_from(exponent)
                .ok()
                .and_then(|exponent| i64::from(base).checked_pow(exponent))
            && exact as f64 as i64 == exact
        {
            return self.number(exact as f64);
        }
        self.pure(Op::Call(Callee::Math(MathEntry::Pow)), &[base, exponent])
    }

    pub(super) fn unary(&mut self, opcode: Opcode, value: Value, slot: Slot) -> Flow<Value> {
        let converts = matches!(opcode, Opcode::ToNumber | Opcode::ToNumeric);
        if converts && self.is(value, Type::NUMBER) {
            return Ok(value);
        }
        let seen = self.seen(slot, [value; 2], Reason::NoUnaryFeedback)?;
        if !(NUMBERS | ODDBALLS).contains(seen) {
            let stub = match opcode {
                Opcode::Increment => Stub::Increment,
                Opcode::Decrement => Stub::Decrement,
                Opcode::Negate => Stub::Negate,
                Opcode::BitNot => Stub::BitNot,
                Opcode::ToNumber => Stub::ToNumber,
                _ => Stub::ToNumeric,
            };
            let kind = if opcode == Opcode::ToNumber {
                Type::NUMBER
            } else {
                Type::NUMBER | Type::BIGINT
            };
            return Ok(self.generic_operator(stub, &[value], slot, kind));
        }
        let is_integer = INTEGERS.contains(self.without_known_booleans(seen, [value; 2]));
        let (one, minus_one) = (self.int32(1), self.int32(-1));
        match opcode {
            Opcode::Increment => self.numeric(Opcode::Add, value, one, seen),
            Opcode::Decrement => self.numeric(Opcode::Subtract, value, one, seen),
            Opcode::BitNot => self.numeric(Opcode::BitXor, value, minus_one, seen),
            Opcode::Negate if is_integer => self.numeric(Opcode::Multiply, value, minus_one, seen),
            Opcode::Negate => {
                let number = self.float64_operand(value, seen)?;
                Ok(match self.as_number(number) {
                    Some(number) => self.number(-number),
                    None => self.pure(Op::FloatFunction(FloatFunction::Negate), &[number]),
                })
            }
            _ if is_integer => self.int32_operand(value, seen),
            _ => self.float64_operand(value, seen),
        }
    }
}
