//! Borrowed code units of either width.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

use upshift_bytecode::Text;

#[derive(Clone, Copy, Debug)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl<'a> Units<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Latin1(bytes) => bytes.len(),
            Self::Utf16(units) => units.len(),
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Self::Latin1(bytes) => bytes[index].into(),
            Self::Utf16(units) => units[index],
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        (index < self.len()).then(|| self.at(index))
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Latin1(bytes) => Self::Latin1(&bytes[range]),
            Self::Utf16(units) => Self::Utf16(&units[range]),
        }
    }

    #[inline]
    pub fn iter(
        self,
    ) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + use<'a> {
        (0..self.len()).map(move |index| self.at(index))
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Utf16(units) => units
                .chunks(32)
                .all(|chunk| chunk.iter().fold(0, |bits, unit| bits | unit) <= 0xff),
        }
    }

    /// The array index that this spells, in canonical form.
    #[inline]
    pub fn as_array_index(self) -> Option<u32> {
        let first = self.get(0)?;
        if !(0x30..=0x39).contains(&first) || self.len() > 10 || first == 0x30 && self.len() > 1 {
            return None;
        }
        let value = self.iter().try_fold(0u64, |value, unit| {
            (0x30..=0x39)
                .contains(&unit)
                .then(|| value * 10 + u64::from(unit - 0x30))
        })?;
        u32::try_from(value).ok().filter(|&index| index != u32::MAX)
    }

    #[inline(always)]
    pub(super) fn copy_to_latin1(self, target: &mut [u8]) {
        match self {
            Self::Latin1(bytes) => copy_bytes(target, bytes),
            Self::Utf16(units) => target
                .iter_mut()
                .zip(units)
                .for_each(|(byte, &unit)| *byte = unit as u8),
        }
    }

    #[inline(always)]
    pub(super) fn copy_to_utf16(self, target: &mut [u16]) {
        match self {
            Self::Latin1(bytes) => target
                .iter_mut()
                .zip(bytes)
                .for_each(|(unit, &byte)| *unit = byte.into()),
            Self::Utf16(units) => target.copy_from_slice(units),
        }
    }
}

/// Most strings are so short that two moves, which may overlap, beat a call.
#[inline(always)]
pub(super) fn copy_bytes<Byte: Copy>(target: &mut [Byte], source: &[Byte]) {
    #[inline(always)]
    fn copy_ends<Byte: Copy, const WIDTH: usize>(target: &mut [Byte], source: &[Byte]) {
        let last = source.len() - WIDTH;
        target[..WIDTH].copy_from_slice(&source[..WIDTH]);
        target[last..].copy_from_slice(&source[last..]);
    }
    assert_eq!(target.len(), source.len());
    match source.len() {
        0 => {}
        1 => target[0] = source[0],
        2..4 => copy_ends::<_, 2>(target, source),
        4..8 => copy_ends::<_, 4>(target, source),
        8..=16 => copy_ends::<_, 8>(target, source),
        _ => target.copy_from_slice(source),
    }
}

/// The same goes for comparing them.
#[inline(always)]
fn are_equal(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn have_same_ends<const WIDTH: usize>(left: &[u8], right: &[u8]) -> bool {
        (left.first_chunk::<WIDTH>(), left.last_chunk::<WIDTH>())
            == (right.first_chunk(), right.last_chunk())
    }
    left.len() == right.len()
        && match left.len() {
            0..2 => left.first() == right.first(),
            2..4 => have_same_ends::<2>(left, right),
            4..8 => have_same_ends::<4>(left, right),
            8..=16 => have_same_ends::<8>(left, right),
            _ => left == right,
        }
}

impl<'a> From<&'a Text> for Units<'a> {
    fn from(text: &'a Text) -> Self {
        match text {
            Text::Latin1(bytes) => Self::Latin1(bytes),
            Text::Utf16(units) => Self::Utf16(units),
        }
    }
}

impl From<Units<'_>> for Text {
    fn from(units: Units) -> Self {
        match units {
            Units::Latin1(bytes) => Self::Latin1(bytes.into()),
            Units::Utf16(units) => Self::from_units(units),
        }
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => are_equal(left, right),
            (Self::Utf16(left), Self::Utf16(right)) => left == right,
            (left, right) => left.len() == right.len() && left.iter().eq(right.iter()),
        }
    }
}

impl Eq for Units<'_> {}

impl Ord for Units<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => left.cmp(right),
            (Self::Utf16(left), Self::Utf16(right)) => left.cmp(right),
            (left, right) => left.iter().cmp(right.iter()),
        }
    }
}

impl PartialOrd for Units<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Units<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Self::Latin1(bytes) = self
            && bytes.is_ascii()
            && let Ok(text) = str::from_utf8(bytes)
        {
            return formatter.write_str(text);
        }
        char::decode_utf16(self.iter()).try_for_each(|decoded| {
            formatter.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        })
    }
}
