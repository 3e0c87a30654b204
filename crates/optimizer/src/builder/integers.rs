//! Integer operations: folding, ranges, and truncation.
//!
//! Truncation needs no pass of its own. A use that wants only 32 bits looks at what made its input,
//! and where that was exact arithmetic on integers it emits the wrapping twin. The original then
//! dies, with its overflow check, unless something else needs it.

use upshift_abi::entry::MathEntry;
use upshift_ir::{
    Callee, CheckedOp, Conversion, FloatFunction, FloatOp, IntegerOp, Narrowing, Op,
    Representation, Value,
};

use super::Builder;
use crate::ranges::{Range, cannot_fail, exact_range, fold};

/// How far truncation looks through a sum.
const MOST_TERMS_DEEP: u32 = 12;

impl Builder<'_> {
    pub(super) fn integer(&mut self, op: IntegerOp, mut left: Value, mut right: Value) -> Value {
        use IntegerOp::*;
        if left.is_constant() && matches!(op, Add | Multiply | And | Or | Xor) {
            (left, right) = (right, left);
        }
        let is_unsigned = Op::Integer(op).representation() == Representation::Uint32;
        match (op, self.as_int32(left), self.as_int32(right)) {
            (_, Some(left), Some(right)) => {
                let result = fold(op, left, right);
                let bits = self.int32(result as i64 as i32);
                if result > i32::MAX.into() {
                    self.as_uint32(bits)
                } else {
                    bits
                }
            }
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0))
            | (Multiply, _, Some(1))
            | (And, _, Some(-1)) => self.signed(left),
            (ShiftRightUnsigned, _, Some(0)) if self.range_of(left).min >= 0 => left,
            (ShiftRightUnsigned, _, Some(0)) => self.as_uint32(left),
            (Multiply, _, Some(factor @ 2..)) if factor.count_ones() == 1 => {
                self.integer_with(ShiftLeft, left, factor.ilog2() as i32)
            }
            (Divide | DivideUnsigned | Remainder | RemainderUnsigned, _, Some(divisor @ 1..))
                if divisor.count_ones() == 1
                    && (is_unsigned || self.range_of(left).is_within(Range::INDEX)) =>
            {
                match op {
                    Divide | DivideUnsigned => {
                        self.integer_with(ShiftRightUnsigned, left, divisor.ilog2() as i32)
                    }
                    _ => self.integer_with(And, left, divisor - 1),
                }
            }
            _ => self.pure(Op::Integer(op), &[left, right]),
        }
    }

    pub(super) fn integer_with(&mut self, op: IntegerOp, left: Value, right: i32) -> Value {
        let right = self.int32(right);
        self.integer(op, left, right)
    }

    /// Exact arithmetic on two `Int32`s, which is checked unless their ranges make that needless.
    pub(super) fn checked(&mut self, op: CheckedOp, mut left: Value, mut right: Value) -> Value {
        if left.is_constant() && matches!(op, CheckedOp::Add | CheckedOp::Multiply) {
            (left, right) = (right, left);
        }
        // A sum is -0 only if both of its terms are, so one of them need not be checked for that.
        if op == CheckedOp::Add {
            match self.loose_product(right) {
                Some(product) => right = product,
                None => left = self.loose_product(left).unwrap_or(left),
            }
        }
        if cannot_fail(op, self.range_of(left), self.range_of(right)) {
            self.integer(op.wrapping(), left, right)
        } else {
            self.pure(Op::Checked(op), &[left, right])
        }
    }

    /// The same product without its check for -0, if the current block has only just made it.
    fn loose_product(&mut self, value: Value) -> Option<Value> {
        (self.graph.op(value)? == Op::Checked(CheckedOp::Multiply)).then_some(())?;
        let [left, right] = [0, 1].map(|index| self.graph.inputs(value)[index]);
        let is_worthwhile = self.graph.operation(value).state == self.state.checkpoint
            && Some(self.graph.operation(value).block) == self.block
            && left != right
            && !matches!(self.as_int32(right), Some(1..));
        is_worthwhile.then(|| self.checked(CheckedOp::MultiplyLoosely, left, right))
    }

    /// The low 32 bits of an integer, without the checks that only its exact value needs.
    pub(super) fn wrapped(&mut self, value: Value) -> Value {
        self.wrap(value, MOST_TERMS_DEEP)
            .map_or(value, |(word, _)| word)
    }

    /// ToInt32 of a double that is the exact result of arithmetic on integers.
    pub(super) fn wrapped_float(&mut self, value: Value) -> Option<Value> {
        let (signed, unsigned) = match self.graph.op(value)? {
            Op::Float(FloatOp::Divide) => (IntegerOp::Divide, IntegerOp::DivideUnsigned),
            Op::Call(Callee::Math(MathEntry::Remainder)) => {
                (IntegerOp::Remainder, IntegerOp::RemainderUnsigned)
            }
            Op::FloatFunction(FloatFunction::Trunc) => {
                return self.wrapped_float(self.graph.inputs(value)[0]);
            }
            _ => return self.wrap(value, MOST_TERMS_DEEP).map(|(word, _)| word),
        };
        let [left, right] = [0, 1].map(|index| self.graph.inputs(value)[index]);
        let (left, right) = (self.exact_word(left)?, self.exact_word(right)?);
        let both = self.range_of(left).union(self.range_of(right));
        let op = both
            .is_within(Range::INT32)
            .then_some(signed)
            .or(both.is_within(Range::UINT32).then_some(unsigned))?;
        Some(self.integer(op, left, right))
    }

    /// The integer that a number is, if it was made from one.
    pub(super) fn exact_word(&mut self, value: Value) -> Option<Value> {
        let original = self.unconverted(value);
        match self.as_int32(original) {
            Some(number) => Some(self.int32(number)),
            None => self
                .representation(original)
                .is_word32()
                .then_some(original),
        }
    }

    /// The low bits and the exact range of a value, if it is an integer that a double holds exactly.
    fn wrap(&mut self, value: Value, depth: u32) -> Option<(Value, Range)> {
        if let Some(number) = self.as_number(value) {
            let is_exact = number.fract() == 0.0 && Range::SAFE.has(number as i64);
            return is_exact
                .then(|| (self.int32(number as i64 as i32), Range::only(number as i64)));
        }
        let value = self.unconverted(value);
        let as_it_is = self
            .representation(value)
            .is_word32()
            .then(|| (value, self.range_of(value)));
        let op = match self.graph.op(value)? {
            Op::Checked(CheckedOp::MultiplyLoosely) => CheckedOp::Multiply,
            Op::Checked(op) => op,
            Op::Float(FloatOp::Add) => CheckedOp::Add,
            Op::Float(FloatOp::Subtract) => CheckedOp::Subtract,
            Op::Float(FloatOp::Multiply) => CheckedOp::Multiply,
            Op::Narrow(Narrowing::Uint32ToInt32) => {
                return self.wrap(self.graph.inputs(value)[0], depth);
            }
            Op::Convert(Conversion::AsUint32) => {
                return Some((self.graph.inputs(value)[0], self.range_of(value)));
            }
            _ => return as_it_is,
        };
        let [left, right] = [0, 1].map(|index| self.graph.inputs(value)[index]);
        if matches!(op, CheckedOp::Divide | CheckedOp::Remainder) || depth == 0 {
            return as_it_is;
        }
        let depth = if op == CheckedOp::Multiply {
            0
        } else {
            depth - 1
        };
        let (left, right) = (self.wrap(left, depth)?, self.wrap(right, depth)?);
        let range = exact_range(op, left.1, right.1);
        if !range.is_within(Range::SAFE) {
            return as_it_is;
        }
        Some((self.integer(op.wrapping(), left.0, right.0), range))
    }
}
