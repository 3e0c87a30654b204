//! Families of instructions that share an encoding. Each value is the number that tells them apart.

use crate::{Condition, Rounding, Test, Width};

/// The forms that end in `s` set the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add = 0,
    Adds = 1,
    Sub = 2,
    Subs = 3,
}

impl Arithmetic {
    pub(super) fn sets_flags(self) -> bool {
        matches!(self, Self::Adds | Self::Subs)
    }

    /// Does the same with a negated operand, flags included, unless that is zero or the least integer.
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Add => Self::Sub,
            Self::Adds => Self::Subs,
            Self::Sub => Self::Add,
            Self::Subs => Self::Adds,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And = 0,
    Orr = 1,
    Eor = 2,
    Ands = 3,
}

/// Puts 16 bits among ones and inverted, among zeros, or among the bits that were there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveWide {
    Movn = 0,
    Movz = 2,
    Movk = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Rbit = 0,
    Rev = 2,
    Clz = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Udiv = 2,
    Sdiv = 3,
    Lsl = 8,
    Lsr = 9,
    Asr = 10,
    Ror = 11,
}

/// All take a double, but for `Widen`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatUnary {
    Fmov = 0,
    Fabs = 1,
    Fneg = 2,
    Fsqrt = 3,
    Narrow = 4,
    Widen = 5,
    Frintn = 8,
    Frintp = 9,
    Frintm = 10,
    Frintz = 11,
}

impl From<Rounding> for FloatUnary {
    fn from(rounding: Rounding) -> Self {
        match rounding {
            Rounding::TiesToEven => Self::Frintn,
            Rounding::Floor => Self::Frintm,
            Rounding::Ceiling => Self::Frintp,
            Rounding::Truncate => Self::Frintz,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatBinary {
    Fmul = 0,
    Fdiv = 1,
    Fadd = 2,
    Fsub = 3,
    Fmax = 4,
    Fmin = 5,
}

/// A load or a store, with the width in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Store(Width),
    Load(Width),
    /// Sign-extends to the second width, which is the greater.
    LoadSigned(Width, Width),
    StoreFloat(Width),
    LoadFloat(Width),
    Store128,
    Load128,
}

impl Transfer {
    /// The logarithm of its size in bytes, by which offsets and indices are scaled.
    #[inline]
    pub fn shift(self) -> u32 {
        match self {
            Self::Store(width)
            | Self::Load(width)
            | Self::LoadSigned(width, _)
            | Self::StoreFloat(width)
            | Self::LoadFloat(width) => width as u32,
            Self::Store128 | Self::Load128 => 4,
        }
    }

    #[inline]
    pub(super) fn bits(self) -> u32 {
        let (is_float, operation) = match self {
            Self::Store(_) => (false, 0),
            Self::Load(_) => (false, 1),
            Self::LoadSigned(_, Width::W64) => (false, 2),
            Self::LoadSigned(..) => (false, 3),
            Self::StoreFloat(_) => (true, 0),
            Self::LoadFloat(_) => (true, 1),
            Self::Store128 => (true, 2),
            Self::Load128 => (true, 3),
        };
        (self.shift() & 3) << 30 | u32::from(is_float) << 26 | operation << 22
    }
}

/// A question about the flags. Its lowest bit negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags(pub u8);

impl Flags {
    pub const EQUAL: Self = Self(0);
    pub const BELOW: Self = Self(3);
    pub const NEGATIVE: Self = Self(4);
    /// After a comparison of floats: unordered.
    pub const OVERFLOW: Self = Self(6);
    pub const ABOVE: Self = Self(8);
    pub const LESS: Self = Self(11);
    pub const GREATER: Self = Self(12);

    pub const fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<Condition> for Flags {
    #[inline]
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Equal => Self::EQUAL,
            Condition::NotEqual => Self::EQUAL.negated(),
            Condition::Less => Self::LESS,
            Condition::GreaterOrEqual => Self::LESS.negated(),
            Condition::Greater => Self::GREATER,
            Condition::LessOrEqual => Self::GREATER.negated(),
            Condition::Below => Self::BELOW,
            Condition::AboveOrEqual => Self::BELOW.negated(),
            Condition::Above => Self::ABOVE,
            Condition::BelowOrEqual => Self::ABOVE.negated(),
        }
    }
}

impl From<Test> for Flags {
    #[inline]
    fn from(test: Test) -> Self {
        match test {
            Test::Zero => Self::EQUAL,
            Test::NonZero => Self::EQUAL.negated(),
        }
    }
}
