//! The text being matched, and the operations on it that both engines share.

use crate::UNMATCHED;
use crate::tree::Direction;
use crate::unicode::{self, case::Folding};

/// A string to match against. Positions in it count units.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Latin1,
    Utf16,
}

impl Encoding {
    pub fn highest_unit(self) -> u32 {
        (1 << (8 * self.unit_size())) - 1
    }

    pub const fn unit_size(self) -> u8 {
        match self {
            Self::Latin1 => 1,
            Self::Utf16 => 2,
        }
    }
}

/// A unit of a subject.
pub trait Unit: Copy + Eq + Into<u32> {
    const ENCODING: Encoding;

    /// The index of the first unit that is one of these two, which fit in a unit.
    fn find(units: &[Self], wanted: [u16; 2]) -> Option<usize>;
}

impl Unit for u8 {
    const ENCODING: Encoding = Encoding::Latin1;

    /// Most searches end so soon that `memchr` would take longer to start, so it gets only the rest.
    #[inline(always)]
    fn find(units: &[u8], [first, second]: [u16; 2]) -> Option<usize> {
        const NEAR: usize = 32;
        let wanted = [first as u8, second as u8];
        let (near, rest) = units.split_at(units.len().min(NEAR));
        match find_in_words(near, wanted) {
            None if !rest.is_empty() => Some(NEAR + find_far(rest, wanted)?),
            found => found,
        }
    }
}

/// Eight bytes at a time: a subtraction borrows from the top bit of the first byte that is zero.
#[inline(always)]
fn find_in_words(bytes: &[u8], [first, second]: [u8; 2]) -> Option<usize> {
    let Some(last) = bytes.len().checked_sub(8) else {
        return bytes
            .iter()
            .position(|&byte| byte == first || byte == second);
    };
    let each = |byte| u64::from_le_bytes([byte; 8]);
    let zeros = |word: u64| word.wrapping_sub(each(1)) & !word & each(0x80);
    let mut start = 0;
    loop {
        let word = u64::from_le_bytes(*bytes[start..].first_chunk()?);
        let found = zeros(word ^ each(first)) | zeros(word ^ each(second));
        if found != 0 {
            return Some(start + found.trailing_zeros() as usize / 8);
        }
        if start == last {
            return None;
        }
        start = last.min(start + 8);
    }
}

#[inline(never)]
fn find_far(bytes: &[u8], [first, second]: [u8; 2]) -> Option<usize> {
    if first == second {
        memchr::memchr(first, bytes)
    } else {
        memchr::memchr2(first, second, bytes)
    }
}

impl Unit for u16 {
    const ENCODING: Encoding = Encoding::Utf16;

    #[inline]
    fn find(units: &[u16], wanted: [u16; 2]) -> Option<usize> {
        find_utf16(units, wanted)
    }
}

/// The index of the first unit that is one of these two.
///
/// Most UTF-16 text is mostly ASCII, where a unit's low byte all but identifies it. So `memchr`
/// looks for that, until it has been misled a few times.
#[inline]
pub fn find_utf16(units: &[u16], wanted: [u16; 2]) -> Option<usize> {
    let mut start = 0;
    for _ in 0..4 {
        let bytes = bytemuck::cast_slice::<u16, u8>(&units[start..]);
        start += u8::find(bytes, wanted)? / 2;
        if wanted.contains(&units[start]) {
            return Some(start);
        }
        start += 1;
    }
    Some(start + find_in_blocks(&units[start..], wanted)?)
}

#[inline(never)]
fn find_in_blocks(units: &[u16], [first, second]: [u16; 2]) -> Option<usize> {
    const BLOCK: usize = 16;
    let is_wanted = |&unit: &u16| (unit == first) | (unit == second);
    // With no early exit inside a block, this compiles to vector comparisons.
    let lacks_it = |block: &&[u16; BLOCK]| {
        !block
            .iter()
            .fold(false, |found, unit| found | is_wanted(unit))
    };
    let skipped = BLOCK * units.as_chunks().0.iter().take_while(lacks_it).count();
    Some(skipped + units[skipped..].iter().position(is_wanted)?)
}

/// The code point of the surrogate pair that `position` splits, if it splits one.
#[inline]
pub fn pair_around<U: Unit>(subject: &[U], position: usize) -> Option<u32> {
    let (&lead, &trail) = (
        subject.get(position.checked_sub(1)?)?,
        subject.get(position)?,
    );
    unicode::combine(lead.into(), trail.into())
}

/// The next code point in a direction, and the position past it.
#[inline]
pub fn code_point_at<U: Unit>(
    subject: &[U],
    position: usize,
    direction: Direction,
) -> Option<(u32, usize)> {
    let step = if direction == Direction::Forward {
        1
    } else {
        -1
    };
    let next = position.checked_add_signed(step)?;
    match pair_around(subject, next) {
        Some(code_point) => Some((code_point, next.wrapping_add_signed(step))),
        None => Some(((*subject.get(position.min(next))?).into(), next)),
    }
}

/// Matches the captured text once more, and returns the position past it. A group that has not
/// matched is empty.
pub fn match_again<U: Unit>(
    subject: &[U],
    position: usize,
    [start, end]: [u32; 2],
    direction: Direction,
    folding: Option<Folding>,
) -> Option<usize> {
    if start == UNMATCHED || end == UNMATCHED {
        return Some(position);
    }
    let captured = &subject[start as usize..end as usize];
    let next = match direction {
        Direction::Forward => position + captured.len(),
        Direction::Backward => position.checked_sub(captured.len())?,
    };
    let candidate = subject.get(position.min(next)..position.max(next))?;
    let Some(folding) = folding else {
        return (candidate == captured).then_some(next);
    };
    // No character is equivalent to one of another length, so the two texts stay in step. Pairs
    // are compared whole at their lead.
    let mut index = 0;
    while index < captured.len() {
        let read = |text: &[U]| match pair_around(text, index + 1) {
            Some(code_point) if folding == Folding::Unicode => code_point,
            _ => text[index].into(),
        };
        let character = read(captured);
        if !folding.are_equivalent(character, read(candidate)) {
            return None;
        }
        index += if character < unicode::FIRST_ASTRAL {
            1
        } else {
            2
        };
    }
    Some(next)
}
