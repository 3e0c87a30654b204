//! Code units of either width, and the search for those that a JSON string can't hold as they are.

use upshift_runtime::Units;

pub trait Unit: Copy + Eq + Into<u16> + From<u8> {
    fn wrap(units: &[Self]) -> Units<'_>;

    /// How many units come before the first quote, backslash or control character.
    fn plain_length(units: &[Self]) -> usize;

    /// The unit as a byte, or a byte that means nothing to the grammar.
    #[inline(always)]
    fn byte(self) -> u8 {
        self.into().try_into().unwrap_or(u8::MAX)
    }
}

#[inline(always)]
pub fn is_special(unit: u16) -> bool {
    // Most text is in lower case, which the first test settles.
    unit <= b'\\'.into() && (unit < 0x20 || unit == b'"'.into() || unit == b'\\'.into())
}

impl Unit for u8 {
    #[inline(always)]
    fn wrap(units: &[Self]) -> Units<'_> {
        Units::Latin1(units)
    }

    /// Eight at a time: a subtraction borrows from the top bit of the first byte that is too small.
    #[inline(always)]
    fn plain_length(units: &[Self]) -> usize {
        let each = |byte| u64::from_le_bytes([byte; 8]);
        let below = |word: u64, bound| word.wrapping_sub(each(bound)) & !word & each(0x80);
        let (words, rest) = units.as_chunks();
        for (index, &bytes) in words.iter().enumerate() {
            let word = u64::from_le_bytes(bytes);
            let found =
                below(word, 0x20) | below(word ^ each(b'"'), 1) | below(word ^ each(b'\\'), 1);
            if found != 0 {
                return 8 * index + found.trailing_zeros() as usize / 8;
            }
        }
        8 * words.len()
            + rest
                .iter()
                .take_while(|&&byte| !is_special(byte.into()))
                .count()
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn wrap(units: &[Self]) -> Units<'_> {
        Units::Utf16(units)
    }

    #[inline(always)]
    fn plain_length(units: &[Self]) -> usize {
        units.iter().take_while(|&&unit| !is_special(unit)).count()
    }
}
