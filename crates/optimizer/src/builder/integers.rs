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
use crate::types::Range;

/// How far truncation looks through a sum.
const MOST_TERMS_DEEP: u32 = 12;

pub fn exact_range(op: CheckedOp, left: Range, right: Range) -> Range {
    let magnitude = |range: Range| range.min.abs().max(range.max.abs());
    match op {
        CheckedOp::Add => left.plus(right),
        CheckedOp::Subtract => left.minus(right),
        CheckedOp::Multiply => left.times(right),
        CheckedOp::Divide if right.min >= 0 => left.union(Range::only(0)),
        CheckedOp::Divide => Range::new(-magnitude(left), magnitude(left)),
        CheckedOp::Remainder => {
            let bound = (magnitude(right) - 1).max(0);
            left.union(Range::only(0))
                .clamped_to(Range::new(-bound, bound))
        }
    }
}

/// It may be wider than 32 bits, and then says nothing.
pub fn wrapping_range(op: IntegerOp, left: Range, right: Range) -> Range {
    use IntegerOp::*;
    let is_signed = left.union(right).is_within(Range::INT32);
    let is_unsigned = left.union(right).is_within(Range::UINT32);
    let shift = (right.min == right.max).then_some(right.min & 31);
    match (op, shift) {
        (Add, _) => left.plus(right),
        (Subtract, _) => left.minus(right),
        (Multiply, _) => left.times(right),
        (Divide, _) if is_signed => exact_range(CheckedOp::Divide, left, right),
        (Remainder, _) if is_signed => exact_range(CheckedOp::Remainder, left, right),
        (DivideUnsigned, _) if is_unsigned => exact_range(CheckedOp::Divide, left, right),
        (RemainderUnsigned, _) if is_unsigned => exact_range(CheckedOp::Remainder, left, right),
        (And, _) if is_unsigned => Range::new(0, left.max.min(right.max)),
        (And, _) if left.min >= 0 || right.min >= 0 => {
            Range::new(0, if left.min >= 0 { left.max } else { right.max })
        }
        (And | Or | Xor, _) => {
            let both = left.union(right);
            let bound = (both.max.max(-both.min - 1) as u64 + 1).next_power_of_two() as i64;
            Range::new(if is_unsigned { 0 } else { -bound }, bound - 1)
        }
        (ShiftLeft, Some(shift)) => left.times(Range::only(1 << shift)),
        (ShiftRight | ShiftRightUnsigned, _) => {
            let domain = if op == ShiftRight {
                Range::INT32
            } else {
                Range::UINT32
            };
            let left = if left.is_within(domain) { left } else { domain };
            shift.map_or(left.union(Range::only(0)), |shift| {
                Range::new(left.min >> shift, left.max >> shift)
            })
        }
        (Min, _) if is_signed => Range::new(left.min.min(right.min), left.max.min(right.max)),
        (Max, _) if is_signed => Range::new(left.min.max(right.min), left.max.max(right.max)),
        _ => Range::SAFE,
    }
}

fn fold(op: IntegerOp, left: i32, right: i32) -> f64 {
    use IntegerOp::*;
    let (unsigned_left, unsigned_right) = (left as u32, right as u32);
    f64::from(match op {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide | Remainder | DivideUnsigned | RemainderUnsigned if right == 0 => 0,
        Divide => left.wrapping_div(right),
        Remainder => left.wrapping_rem(right),
        DivideUnsigned => return (unsigned_left / unsigned_right).into(),
        RemainderUnsigned => return (unsigned_left % unsigned_right).into(),
        ShiftRightUnsigned => return unsigned_left.wrapping_shr(unsigned_right).into(),
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        ShiftLeft => left.wrapping_shl(unsigned_right),
        ShiftRight => left.wrapping_shr(unsigned_right),
        Min => left.min(right),
        Max => left.max(right),
    })
}

fn wrapping_twin(op: CheckedOp) -> IntegerOp {
    match op {
        CheckedOp::Add => IntegerOp::Add,
        CheckedOp::Subtract => IntegerOp::Subtract,
        CheckedOp::Multiply => IntegerOp::Multiply,
        CheckedOp::Divide => IntegerOp::Divide,
        CheckedOp::Remainder => IntegerOp::Remainder,
    }
}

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
        let (first, second) = (self.range_of(left), self.range_of(right));
        let is_safe = exact_range(op, first, second).is_within(Range::INT32)
            && match op {
                CheckedOp::Add | CheckedOp::Subtract => true,
                CheckedOp::Multiply => {
                    !(first.has(0) && second.min < 0 || second.has(0) && first.min < 0)
                }
                CheckedOp::Divide => false,
                CheckedOp::Remainder => first.min >= 0 && second.min > 0,
            };
        if is_safe {
            self.integer(wrapping_twin(op), left, right)
        } else {
            self.pure(Op::Checked(op), &[left, right])
        }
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
        Some((self.integer(wrapping_twin(op), left.0, right.0), range))
    }
}
