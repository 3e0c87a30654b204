//! The constants that fit in an instruction. Each type holds the bits that stand for one.

use crate::{W32, Width};

/// For addition and subtraction: twelve bits, which may be shifted left by twelve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArithmeticImmediate(pub(super) u32);

impl ArithmeticImmediate {
    pub const ZERO: Self = Self(0);

    #[inline]
    pub fn new(value: u64) -> Option<Self> {
        if value & !0xFFF == 0 {
            Some(Self(value as u32))
        } else {
            (value & !0xFF_F000 == 0).then_some(Self(1 << 12 | value as u32 >> 12))
        }
    }
}

/// For logic: a rotated run of ones, in an element of 2 to 64 bits that is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitMask(pub(super) u32);

impl BitMask {
    #[inline]
    pub fn new(width: Width, value: u64) -> Option<Self> {
        let value = match width {
            W32 => value << 32 | value & 0xFFFF_FFFF,
            _ => value,
        };
        if value == 0 || value == u64::MAX {
            return None;
        }
        // With a run's start turned to the bottom, the zeros at the top complete its element.
        let rotation = (value & (value + 1)).trailing_zeros();
        let turned = value.rotate_right(rotation);
        let ones = turned.trailing_ones();
        let size = ones + turned.leading_zeros();
        // The size is written in unary, above the run's length.
        let size_and_length = ((2 * size).wrapping_neg() | (ones - 1)) & 63;
        let right_rotation = rotation.wrapping_neg() & (size - 1);
        (value.rotate_right(size) == value).then_some(Self(
            (size / 64) << 12 | right_rotation << 6 | size_and_length,
        ))
    }
}

/// A double with a sign, three bits of exponent and four of fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatImmediate(pub(super) u32);

impl FloatImmediate {
    pub fn new(value: f64) -> Option<Self> {
        let top = (value.to_bits() >> 48) as u32;
        let fits = value.to_bits() << 16 == 0 && (0.125..32.0).contains(&value.abs());
        fits.then_some(Self(top >> 15 << 7 | top & 0x7F))
    }
}
