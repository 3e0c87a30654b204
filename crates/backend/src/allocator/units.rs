//! The registers that can be allocated, numbered as one set.

use upshift_masm::*;

use super::moves::Place;

/// A register of either kind: an index into `GENERAL`, or `FIRST_FLOAT` plus one into `FLOATS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit(pub(super) u8);

const FIRST_FLOAT: usize = GENERAL.len();
pub const UNITS: usize = FIRST_FLOAT + FLOATS.len();

impl Unit {
    pub const RESULT: Self = Self(0);
    pub const FLOAT_RESULT: Self = Self(FIRST_FLOAT as u8);

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn place(self) -> Place {
        match self.index().checked_sub(FIRST_FLOAT) {
            None => Place::General(GENERAL[self.index()]),
            Some(index) => Place::Float(FLOATS[index]),
        }
    }

    pub fn general(self) -> Register {
        GENERAL[self.index()]
    }

    pub fn float(self) -> FloatRegister {
        FLOATS[self.index() - FIRST_FLOAT]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Units(pub(super) u64);

impl Units {
    pub const GENERAL: Self = Self((1 << FIRST_FLOAT) - 1);
    pub const FLOAT: Self = Self(Self::ALL.0 & !Self::GENERAL.0);
    pub const ALL: Self = Self((1 << UNITS) - 1);
    /// What a C function may overwrite.
    pub const VOLATILE: Self = Self(Self::FLOAT.0 | ((1 << FIRST_PRESERVED) - 1));

    pub fn has(self, unit: Unit) -> bool {
        self.0 >> unit.0 & 1 != 0
    }

    pub fn set(&mut self, unit: Unit, is_member: bool) {
        self.0 = self.0 & !(1 << unit.0) | u64::from(is_member) << unit.0;
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Iterator for Units {
    type Item = Unit;

    #[inline]
    fn next(&mut self) -> Option<Unit> {
        let unit = (self.0 != 0).then(|| Unit(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(unit)
    }
}
