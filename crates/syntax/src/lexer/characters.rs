//! Code units and character classes.

/// A code unit of either source encoding. The scanner is compiled once for each.
pub(super) trait Unit: Copy + Into<u32> {
    /// `units`, which are all ASCII, as bytes.
    fn ascii<'u>(units: &'u [Self], buffer: &'u mut Vec<u8>) -> &'u [u8];
}

impl Unit for u8 {
    #[inline]
    fn ascii<'u>(units: &'u [u8], _: &'u mut Vec<u8>) -> &'u [u8] {
        units
    }
}

impl Unit for u16 {
    #[inline]
    fn ascii<'u>(units: &'u [u16], buffer: &'u mut Vec<u8>) -> &'u [u8] {
        buffer.clear();
        buffer.extend(units.iter().map(|&unit| unit as u8));
        buffer
    }
}

/// What [`at`] gives past the end of the source.
pub(super) const END: u32 = u32::MAX;

#[inline(always)]
pub(super) fn at<U: Unit>(source: &[U], position: usize) -> u32 {
    source.get(position).map_or(END, |&unit| unit.into())
}

/// The unit at `position` for matching against ASCII: anything else reads as 0x80 or more.
#[inline(always)]
pub(super) fn byte<U: Unit>(source: &[U], position: usize) -> u8 {
    at(source, position).min(0xff) as u8
}

/// The code point at `position`, and its length.
pub(super) fn code_point<U: Unit>(source: &[U], position: usize) -> (u32, usize) {
    match (at(source, position), at(source, position + 1)) {
        (high @ 0xd800..0xdc00, low @ 0xdc00..0xe000) => {
            (0x1_0000 + ((high & 0x3ff) << 10 | low & 0x3ff), 2)
        }
        (unit, _) => (unit, 1),
    }
}

/// The first position from `start` on whose unit `stop` accepts, or the end.
#[inline(always)]
pub(super) fn skip_until<U: Unit>(source: &[U], start: usize, stop: impl Fn(u32) -> bool) -> usize {
    let rest = source.get(start..).unwrap_or_default();
    start
        + rest
            .iter()
            .position(|&unit| stop(unit.into()))
            .unwrap_or(rest.len())
}

static ASCII_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline(always)]
pub(super) fn is_ascii_word(unit: u32) -> bool {
    ASCII_WORD.get(unit as usize).is_some_and(|&word| word)
}

pub(super) fn is_identifier_start(code: u32) -> bool {
    char::from_u32(code).is_some_and(|c| c == '$' || c == '_' || unicode_id_start::is_id_start(c))
}

pub(super) fn is_identifier_part(code: u32) -> bool {
    char::from_u32(code).is_some_and(|c| {
        matches!(c, '$' | '_' | '\u{200c}' | '\u{200d}') || unicode_id_start::is_id_continue(c)
    })
}

#[inline(always)]
pub(super) fn is_line_terminator(unit: u32) -> bool {
    matches!(unit, 0x0a | 0x0d | 0x2028 | 0x2029)
}

pub(super) fn is_white_space(unit: u32) -> bool {
    matches!(
        unit,
        0x09 | 0x0b | 0x0c | 0x20 | 0xa0 | 0x1680 | 0x2000
            ..=0x200a | 0x202f | 0x205f | 0x3000 | 0xfeff
    )
}
