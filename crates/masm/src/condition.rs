//! The questions that a branch can ask.

/// A comparison of integers. `Less` and `Greater` are signed; `Below` and `Above` are unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Below => Self::AboveOrEqual,
            Self::BelowOrEqual => Self::Above,
            Self::Above => Self::BelowOrEqual,
            Self::AboveOrEqual => Self::Below,
        }
    }

    /// The same question, with the operands in the other order.
    pub const fn commuted(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Below => Self::Above,
            Self::BelowOrEqual => Self::AboveOrEqual,
            Self::Above => Self::Below,
            Self::AboveOrEqual => Self::BelowOrEqual,
        }
    }
}

/// A question about the bits that a mask selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Zero,
    NonZero,
}

impl Test {
    pub const fn negated(self) -> Self {
        match self {
            Self::Zero => Self::NonZero,
            Self::NonZero => Self::Zero,
        }
    }
}

/// A comparison of floats. The `Not` forms and those named `Unordered` hold if an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatCondition {
    Equal,
    NotEqual,
    Less,
    NotLess,
    LessOrEqual,
    NotLessOrEqual,
    Greater,
    NotGreater,
    GreaterOrEqual,
    NotGreaterOrEqual,
    Ordered,
    Unordered,
    /// Against zero, this is JavaScript's truthiness.
    LessOrGreater,
    EqualOrUnordered,
}

impl FloatCondition {
    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::NotLess,
            Self::NotLess => Self::Less,
            Self::LessOrEqual => Self::NotLessOrEqual,
            Self::NotLessOrEqual => Self::LessOrEqual,
            Self::Greater => Self::NotGreater,
            Self::NotGreater => Self::Greater,
            Self::GreaterOrEqual => Self::NotGreaterOrEqual,
            Self::NotGreaterOrEqual => Self::GreaterOrEqual,
            Self::Ordered => Self::Unordered,
            Self::Unordered => Self::Ordered,
            Self::LessOrGreater => Self::EqualOrUnordered,
            Self::EqualOrUnordered => Self::LessOrGreater,
        }
    }
}

/// A way to round a float to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    TiesToEven,
    Floor,
    Ceiling,
    Truncate,
}
