//! Tagged values.
//!
//! A heap slot has 32 bits: a Smi (an integer shifted left by one) or an object's offset in the
//! cage plus one. Registers and frames hold 64 bits: a pointer there is its full address, and a
//! Smi's upper half is undefined. So adding the cage base to a zero-extended slot widens any
//! value, and equality compares 32 bits.

use crate::cage;

pub const POINTER_TAG: i32 = 1;
pub const SMI_MIN: i32 = -(1 << 30);
pub const SMI_MAX: i32 = (1 << 30) - 1;

/// Marks an absent element among doubles. A NaN is made canonical before it is stored there.
pub const HOLE_NAN: u64 = 0xfff7_ffff_fff7_ffff;
/// The most code units in a string.
pub const MAX_STRING_LENGTH: u32 = (1 << 29) - 24;
/// Concatenations shorter than this are copied, so every rope is at least this long.
pub const MIN_ROPE_LENGTH: u32 = 13;
/// The most elements in a fast backing store.
pub const MAX_FAST_ELEMENTS: u32 = 1 << 27;
/// The most bytes that generated code allocates inline.
pub const MAX_INLINE_ALLOCATION: u32 = 4096;

/// The contents of a heap slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tagged(pub u32);

impl Tagged {
    /// Also what an optional field or a cleared weak slot holds for "none".
    pub const ZERO: Self = Self(0);

    #[inline]
    pub const fn from_smi(value: i32) -> Self {
        Self((value << 1) as u32)
    }

    #[inline]
    pub const fn is_smi(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub const fn as_smi(self) -> Option<i32> {
        if self.is_smi() {
            Some(self.0 as i32 >> 1)
        } else {
            None
        }
    }

    /// Whether it is a Smi or an object that neither moves nor dies.
    #[inline]
    pub const fn is_immortal(self) -> bool {
        self.is_smi() || self.0 < cage::IMMORTAL_END
    }
}
