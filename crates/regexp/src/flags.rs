//! The letters after a pattern.

use std::fmt::{self, Write};
use std::ops::BitOr;

/// A set of flags. It prints in the order of `RegExp.prototype.flags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

/// Each flag's letter, in the order of their bits.
const LETTERS: &str = "dgimsuvy";

impl Flags {
    pub const NONE: Self = Self(0);
    pub const HAS_INDICES: Self = Self(1);
    pub const GLOBAL: Self = Self(1 << 1);
    pub const IGNORE_CASE: Self = Self(1 << 2);
    pub const MULTILINE: Self = Self(1 << 3);
    pub const DOT_ALL: Self = Self(1 << 4);
    pub const UNICODE: Self = Self(1 << 5);
    pub const UNICODE_SETS: Self = Self(1 << 6);
    pub const STICKY: Self = Self(1 << 7);

    /// Reads bytes, UTF-16 units or characters. Refuses an unknown or repeated letter, and `u`
    /// together with `v`.
    pub fn parse(letters: impl IntoIterator<Item = impl Into<u32>>) -> Option<Self> {
        let mut flags = Self::NONE;
        for letter in letters {
            let flag = Self::from_letter(char::from_u32(letter.into())?)?;
            if flags.contains(flag) {
                return None;
            }
            flags = flags | flag;
        }
        (!flags.contains(Self::UNICODE | Self::UNICODE_SETS)).then_some(flags)
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        LETTERS.find(letter).map(|bit| Self(1 << bit))
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }

    pub const fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    /// Whether `u` or `v` is set, so that characters are code points.
    pub const fn is_either_unicode(self) -> bool {
        self.0 & (Self::UNICODE.0 | Self::UNICODE_SETS.0) != 0
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        LETTERS
            .char_indices()
            .filter(|&(bit, _)| self.contains(Self(1 << bit)))
            .try_for_each(|(_, letter)| formatter.write_char(letter))
    }
}
