//! Ranges of integers, and how each operation maps those of its inputs to that of its result.

use upshift_abi::{SMI_MAX, SMI_MIN};
use upshift_ir::{
    Alias, CheckedOp, Comparison, Conversion, IntegerOp, MemoryType, Narrowing, Op, Representation,
};

/// The integers from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub const SMI: Self = Self::new(SMI_MIN as i64, SMI_MAX as i64);
    pub const LENGTH: Self = Self::new(0, SMI_MAX as i64);
    pub const INT32: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub const INDEX: Self = Self::new(0, i32::MAX as i64);
    pub const UINT32: Self = Self::new(0, u32::MAX as i64);
    /// Where doubles are exact.
    pub const SAFE: Self = Self::new(-(1 << 53), 1 << 53);

    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub fn has(self, value: i64) -> bool {
        Self::only(value).is_within(self)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Never empty, which only unreachable code would make it.
    pub fn clamped_to(self, other: Self) -> Self {
        Self::new(
            self.min.clamp(other.min, other.max),
            self.max.clamp(other.min, other.max),
        )
    }

    /// Leaves out `other`, if that is one integer at either end.
    pub fn without_end(self, other: Self) -> Self {
        let is_at = |end| i64::from(self.min < self.max && other == Self::only(end));
        Self::new(self.min + is_at(self.min), self.max - is_at(self.max))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(
            self.min.saturating_add(other.min),
            self.max.saturating_add(other.max),
        )
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(
            self.min.saturating_sub(other.max),
            self.max.saturating_sub(other.min),
        )
    }

    pub fn times(self, other: Self) -> Self {
        let corners = [self.min, self.max].map(|factor| {
            Self::only(factor.saturating_mul(other.min))
                .union(Self::only(factor.saturating_mul(other.max)))
        });
        corners[0].union(corners[1])
    }
}

pub fn exact_range(op: CheckedOp, left: Range, right: Range) -> Range {
    let magnitude = |range: Range| range.min.abs().max(range.max.abs());
    match op {
        CheckedOp::Add => left.plus(right),
        CheckedOp::Subtract => left.minus(right),
        CheckedOp::Multiply | CheckedOp::MultiplyLoosely => left.times(right),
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

/// The result for two constants.
pub fn fold(op: IntegerOp, left: i32, right: i32) -> f64 {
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
        RotateLeft => left.rotate_left(unsigned_right),
        Min => left.min(right),
        Max => left.max(right),
    })
}

/// The outcome of comparing the bits of integers in these ranges, if it is always the same.
pub fn compare(comparison: Comparison, left: Range, right: Range) -> Option<bool> {
    use Comparison::*;
    let domain = if matches!(comparison, Below | BelowOrEqual) {
        Range::UINT32
    } else {
        Range::INT32
    };
    left.union(right).is_within(domain).then_some(())?;
    let (is_true, is_false) = match comparison {
        Equal => (
            left == right && left.min == left.max,
            left.max < right.min || right.max < left.min,
        ),
        Less | Below => (left.max < right.min, left.min >= right.max),
        _ => (left.max <= right.min, left.min > right.max),
    };
    (is_true || is_false).then_some(is_true)
}

/// Whether a checked operation gives a result for all such inputs.
pub fn cannot_fail(op: CheckedOp, left: Range, right: Range) -> bool {
    exact_range(op, left, right).is_within(Range::INT32)
        && match op {
            CheckedOp::Add | CheckedOp::Subtract | CheckedOp::MultiplyLoosely => true,
            CheckedOp::Multiply => !(left.has(0) && right.min < 0 || right.has(0) && left.min < 0),
            CheckedOp::Divide => false,
            CheckedOp::Remainder => left.min >= 0 && right.min > 0,
        }
}

/// The range of an integer result, or of a tagged one in case it is a Smi. `input` gives an
/// input's, by its number.
pub fn result_range(op: Op, input: impl Fn(usize) -> Range) -> Range {
    use Conversion::*;
    let full = match op.representation() {
        Representation::Tagged => Range::SMI,
        Representation::Uint32 => Range::UINT32,
        _ => Range::INT32,
    };
    let range = match op {
        Op::Integer(op) => wrapping_range(op, input(0), input(1)),
        Op::Checked(op) => exact_range(op, input(0), input(1)).clamped_to(full),
        Op::Convert(UntagSmi | AsInt32 | AsUint32) | Op::Fetch(_) => input(0),
        Op::Convert(TagSmi) | Op::Narrow(Narrowing::Int32ToSmi) => input(0).clamped_to(full),
        Op::Convert(ClampFloat64 | LeadingZeros) => Range::new(0, 255),
        Op::Narrow(Narrowing::Uint32ToInt32) => input(0).clamped_to(Range::INDEX),
        Op::TestBit(..) => Range::new(0, 1),
        Op::CodeUnitAt => Range::new(0, 0xffff),
        // The number of arguments is the only such slot.
        Op::FrameSlot(_, Representation::Int32) => Range::LENGTH,
        Op::Load(access) => match access.memory {
            _ if matches!(access.alias, Alias::Length | Alias::FixedLength) => {
                Range::new(0, full.max)
            }
            MemoryType::Int8 => Range::new(-0x80, 0x7f),
            MemoryType::Uint8 => Range::new(0, 0xff),
            MemoryType::Int16 => Range::new(-0x8000, 0x7fff),
            MemoryType::Uint16 => Range::new(0, 0xffff),
            _ => full,
        },
        _ => full,
    };
    if range.is_within(full) { range } else { full }
}

#[cfg(test)]
mod tests;
