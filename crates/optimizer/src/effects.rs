//! Which memory an operation, or a stretch of code, may write.

use upshift_ir::{Alias, Callee, Op};

/// Classes of memory that may have been written, with several aliases to a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Writes(u64);

impl Writes {
    pub const EVERYTHING: Self = Self(u64::MAX);
    /// What every call overwrites.
    pub const REGISTERS: Self = Self(1 << 31);

    pub fn of(alias: Alias) -> Self {
        let spread = |key: u32, bits: u32| key.wrapping_mul(0x9e37_79b1) >> (32 - bits);
        let bit = match alias {
            Alias::Immutable | Alias::FixedLength | Alias::ConstantProperty(_) => return Self(0),
            Alias::Shape => 0,
            Alias::Properties => 1,
            Alias::Elements => 2,
            Alias::Length => 3,
            Alias::Element => 4,
            Alias::DoubleElement => 5,
            Alias::TypedElement => 6,
            Alias::Internal => 7,
            Alias::Cell(cell) => 8 + spread(cell, 3),
            Alias::Variable(index) => 16 + index % 15,
            Alias::Property(key) => 32 + spread(key, 5),
        };
        Self(1 << bit)
    }

    pub fn of_operation(op: Op) -> Self {
        let all = |aliases: &[Alias]| {
            Self(
                aliases
                    .iter()
                    .fold(0, |bits, &alias| bits | Self::of(alias).0),
            )
        };
        match op {
            Op::Store(access, _) => Self::of(access.alias),
            Op::Call(Callee::Math(_)) => Self::REGISTERS,
            Op::Call(_) => Self::EVERYTHING,
            Op::GrowElements => Self::of(Alias::Elements),
            Op::TransitionElements(_) | Op::Migrate => {
                all(&[Alias::Shape, Alias::Elements, Alias::Properties])
            }
            _ => Self::default(),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn touches(self, alias: Alias) -> bool {
        self.overlaps(Self::of(alias))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
