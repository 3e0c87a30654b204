//! Families of instructions that share an encoding. Each value is the number that tells them apart.

use crate::{Condition, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Cmp = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Rol = 0,
    Ror = 1,
    Shl = 4,
    Shr = 5,
    Sar = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not = 2,
    Neg = 3,
    Div = 6,
    Idiv = 7,
}

/// The value is the mandatory prefix, if any, followed by the opcode after `0F`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitScan {
    Bsf = 0x00BC,
    Bsr = 0x00BD,
    Tzcnt = 0xF3BC,
    Lzcnt = 0xF3BD,
}

/// The value is the mandatory prefix, if any, followed by the opcode after `0F`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sse {
    Movups = 0x0010,
    MovupsStore = 0x0011,
    Movss = 0xF310,
    MovssStore = 0xF311,
    Movsd = 0xF210,
    MovsdStore = 0xF211,
    Movaps = 0x0028,
    Ucomisd = 0x662E,
    Sqrtsd = 0xF251,
    Andps = 0x0054,
    Orps = 0x0056,
    Xorps = 0x0057,
    Addsd = 0xF258,
    Mulsd = 0xF259,
    Cvtss2sd = 0xF35A,
    Cvtsd2ss = 0xF25A,
    Subsd = 0xF25C,
    Minsd = 0xF25D,
    Divsd = 0xF25E,
    Maxsd = 0xF25F,
    Pcmpeqd = 0x6676,
}

/// A condition on the flags register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags(pub(super) u8);

impl Flags {
    pub const OVERFLOW: Self = Self(0);
    pub const BELOW: Self = Self(2);
    pub const ABOVE_OR_EQUAL: Self = Self(3);
    pub const EQUAL: Self = Self(4);
    pub const NOT_EQUAL: Self = Self(5);
    pub const BELOW_OR_EQUAL: Self = Self(6);
    pub const ABOVE: Self = Self(7);
    pub const SIGN: Self = Self(8);
    pub const PARITY: Self = Self(10);
    pub const LESS: Self = Self(12);
    pub const GREATER_OR_EQUAL: Self = Self(13);
    pub const LESS_OR_EQUAL: Self = Self(14);
    pub const GREATER: Self = Self(15);

    #[inline]
    pub const fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<Condition> for Flags {
    #[inline]
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Equal => Self::EQUAL,
            Condition::NotEqual => Self::NOT_EQUAL,
            Condition::Less => Self::LESS,
            Condition::LessOrEqual => Self::LESS_OR_EQUAL,
            Condition::Greater => Self::GREATER,
            Condition::GreaterOrEqual => Self::GREATER_OR_EQUAL,
            Condition::Below => Self::BELOW,
            Condition::BelowOrEqual => Self::BELOW_OR_EQUAL,
            Condition::Above => Self::ABOVE,
            Condition::AboveOrEqual => Self::ABOVE_OR_EQUAL,
        }
    }
}

impl From<Test> for Flags {
    #[inline]
    fn from(test: Test) -> Self {
        match test {
            Test::Zero => Self::EQUAL,
            Test::NonZero => Self::NOT_EQUAL,
        }
    }
}
