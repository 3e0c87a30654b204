//! Raw access to a cage and its side tables. Inside the crate, memory is named by 32-bit offsets.
//!
//! No offset can reach outside the reservation, the tables are always mapped, and no Rust reference
//! points into the collectable heap. So these methods are safe: at worst a wrong offset faults.

use std::ops::Range;

use crate::layout::*;

/// The bits of a block's flag byte. A free block has none.
pub(crate) mod flag {
    pub const YOUNG: u8 = crate::layout::YOUNG_FLAG;
    /// Young, and being evacuated by the running scavenge.
    pub const CONDEMNED: u8 = 2;
    /// Young, with objects that have all survived a scavenge.
    pub const AGED: u8 = 4;
    /// Young, and kept by the last scavenge for its pinned objects, which have their mark bits set.
    pub const RETAINED: u8 = 8;
    pub const LARGE: u8 = 16;
    pub const OLD: u8 = 32;
}

/// The low bits of a first word tell a shape (`x1`), a forwarding offset (`00`) and a filler apart.
const FILLER_TAG: u32 = 2;
/// Looks like a pointer to the unmapped part of the cage, so that using it faults.
const POISON: u32 = 0x00de_adb1;
/// How many 64-bit words of a bitmap describe one block.
const WORDS_PER_BLOCK: usize = BLOCK_SIZE / 4 / 64;

/// A block's index in the cage.
pub(crate) type Block = u32;

#[inline(always)]
pub(crate) fn block_of(offset: u32) -> Block {
    offset >> BLOCK_SHIFT
}

pub(crate) fn block_range(block: Block) -> Range<u32> {
    block << BLOCK_SHIFT..(block + 1) << BLOCK_SHIFT
}

#[inline(always)]
pub(crate) fn is_pointer(value: u32) -> bool {
    value & 1 != 0
}

/// The size of the filler that starts with this word, if it is one.
#[inline]
pub(crate) fn filler_size(first_word: u32) -> Option<u32> {
    (first_word & 3 == FILLER_TAG).then(|| first_word - FILLER_TAG)
}

/// A range that is being filled from its start, in full addresses. Zero when there is none.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Bump {
    pub top: usize,
    pub limit: usize,
}

impl Bump {
    #[inline(always)]
    pub fn allocate(&mut self, size: usize) -> Option<usize> {
        let object = self.top;
        (object + size <= self.limit).then(|| {
            self.top = object + size;
            object
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cage {
    base: usize,
}

impl Cage {
    /// # Safety
    ///
    /// `address` lies in the cage of a heap that outlives the result, and is used by this thread.
    #[inline(always)]
    pub unsafe fn containing(address: usize) -> Self {
        let base = address & !(CAGE_SIZE - 1);
        Self { base }
    }

    #[inline(always)]
    pub fn address(self, offset: u32) -> usize {
        self.base + offset as usize
    }

    #[inline(always)]
    fn table<T>(self, table: i32, index: usize) -> *mut T {
        (self.base.wrapping_add_signed(table as isize) as *mut T).wrapping_add(index)
    }

    #[inline(always)]
    fn get<T: Copy>(self, table: i32, index: usize) -> T {
        // SAFETY: callers derive the index from an offset, and each table covers every offset.
        unsafe { self.table::<T>(table, index).read() }
    }

    #[inline(always)]
    fn set<T: Copy>(self, table: i32, index: usize, value: T) {
        // SAFETY: as in `get`.
        unsafe { self.table::<T>(table, index).write(value) }
    }

    #[inline(always)]
    pub fn load(self, offset: u32) -> u32 {
        // SAFETY: see the module's comment.
        unsafe { (self.address(offset) as *const u32).read() }
    }

    #[inline(always)]
    pub fn store(self, offset: u32, value: u32) {
        // SAFETY: see the module's comment.
        unsafe { (self.address(offset) as *mut u32).write(value) }
    }

    /// Copies an object. Most are so small that two overlapping moves beat a call.
    #[inline(always)]
    pub fn copy(self, from: u32, to: u32, size: usize) {
        let (from, to) = (self.address(from) as *const u8, self.address(to) as *mut u8);
        let copy_ends = |width: usize| {
            // SAFETY: both objects are `size` bytes long, which is at least `width`.
            unsafe {
                to.copy_from_nonoverlapping(from, width);
                let rest = size - width;
                to.add(rest).copy_from_nonoverlapping(from.add(rest), width);
            }
        };
        match size {
            ..=16 => copy_ends(8),
            17..=32 => copy_ends(16),
            33..=64 => copy_ends(32),
            // SAFETY: both objects are `size` bytes long.
            _ => unsafe { to.copy_from_nonoverlapping(from, size) },
        }
    }

    #[inline]
    pub fn write_filler(self, offset: u32, size: u32) {
        self.store(offset, size | FILLER_TAG);
    }

    /// Where an object that once started at `offset` starts after any trimming on its left.
    #[inline]
    pub fn skip_fillers(self, mut offset: u32) -> u32 {
        while let Some(size) = filler_size(self.load(offset)) {
            offset += size;
        }
        offset
    }

    pub fn poison(self, range: Range<u32>) {
        for word in 0..range.len() as u32 / 4 {
            self.store(range.start + word * 4, POISON);
        }
    }

    /// The allocation range at [`YOUNG_TOP`] or [`OLD_TOP`].
    #[inline(always)]
    pub fn bump(self, top: i32) -> Bump {
        self.get(top, 0)
    }

    #[inline(always)]
    pub fn set_bump(self, top: i32, bump: Bump) {
        self.set(top, 0, bump);
    }

    #[inline(always)]
    pub fn allocate(self, top: i32, size: usize) -> Option<usize> {
        let object = self.bump(top).allocate(size)?;
        self.set(top, 0, object + size);
        Some(object)
    }

    /// The flags of the block that holds `offset`.
    #[inline(always)]
    pub fn flags_at(self, offset: u32) -> u8 {
        self.flags(block_of(offset))
    }

    /// All but [`WATCHED_FLAG`], which follows from them.
    #[inline(always)]
    pub fn flags(self, block: Block) -> u8 {
        self.get::<u8>(BLOCK_FLAGS, block as usize) & !WATCHED_FLAG
    }

    pub fn set_flags(self, blocks: Range<Block>, flags: u8) {
        let is_watched = flags & flag::YOUNG != 0 || (flags != 0 && self.is_marking());
        let flags = flags | if is_watched { WATCHED_FLAG } else { 0 };
        blocks.for_each(|block| self.set(BLOCK_FLAGS, block as usize, flags));
    }

    #[inline(always)]
    pub fn is_watched(self, offset: u32) -> bool {
        self.get::<u8>(BLOCK_FLAGS, block_of(offset) as usize) & WATCHED_FLAG != 0
    }

    #[inline(always)]
    pub fn is_marking(self) -> bool {
        self.get::<u8>(IS_MARKING, 0) != 0
    }

    /// Has the barrier watch the old ones among `blocks`, or no longer.
    pub fn set_marking(self, blocks: Range<Block>, is_marking: bool) {
        self.set(IS_MARKING, 0, u8::from(is_marking));
        blocks.for_each(|block| self.set_flags(block..block + 1, self.flags(block)));
    }

    #[inline(always)]
    pub fn is_young(self, offset: u32) -> bool {
        self.flags_at(offset) & flag::YOUNG != 0
    }

    #[inline(always)]
    fn bit(self, bitmap: i32, offset: u32) -> bool {
        self.get::<u64>(bitmap, offset as usize >> 8) >> (offset >> 2 & 63) & 1 != 0
    }

    #[inline(always)]
    fn set_bit(self, bitmap: i32, offset: u32) {
        let index = offset as usize >> 8;
        let word = self.get::<u64>(bitmap, index) | 1 << (offset >> 2 & 63);
        self.set(bitmap, index, word);
    }

    fn clear_bits(self, bitmap: i32, range: Range<u32>) {
        let (mut bit, end) = (range.start as usize / 4, range.end as usize / 4);
        while bit < end {
            let count = (64 - bit % 64).min(end - bit);
            let mask = u64::MAX >> (64 - count) << (bit % 64);
            let word: u64 = self.get(bitmap, bit / 64);
            // Writing only when needed keeps untouched pages of the bitmap uncommitted.
            if word & mask != 0 {
                self.set(bitmap, bit / 64, word & !mask);
            }
            bit += count;
        }
    }

    #[inline(always)]
    pub fn remember(self, slot: u32) {
        self.set_bit(REMEMBERED_BITMAP, slot);
        self.set(DIRTY_BLOCKS, block_of(slot) as usize, 1u8);
    }

    pub fn is_remembered(self, slot: u32) -> bool {
        self.bit(REMEMBERED_BITMAP, slot) && self.is_dirty(block_of(slot))
    }

    #[inline]
    pub fn forget(self, slots: Range<u32>) {
        self.clear_bits(REMEMBERED_BITMAP, slots);
    }

    #[inline]
    pub fn is_dirty(self, block: Block) -> bool {
        self.get::<u8>(DIRTY_BLOCKS, block as usize) != 0
    }

    /// Forgets and visits a block's remembered slots. The visitor may remember them again.
    #[inline]
    pub fn take_remembered(self, block: Block, mut visit: impl FnMut(u32)) {
        self.set(DIRTY_BLOCKS, block as usize, 0u8);
        let first = block as usize * WORDS_PER_BLOCK;
        for index in first..first + WORDS_PER_BLOCK {
            let mut word: u64 = self.get(REMEMBERED_BITMAP, index);
            if word != 0 {
                self.set(REMEMBERED_BITMAP, index, 0u64);
            }
            while word != 0 {
                visit((index as u32 * 64 + word.trailing_zeros()) * 4);
                word &= word - 1;
            }
        }
    }

    #[inline(always)]
    pub fn is_marked(self, object: u32) -> bool {
        self.bit(MARK_BITMAP, object)
    }

    #[inline(always)]
    pub fn mark(self, object: u32) {
        self.set_bit(MARK_BITMAP, object);
    }

    #[inline(always)]
    pub fn is_reached(self, object: u32) -> bool {
        self.bit(REACHED_BITMAP, object)
    }

    #[inline(always)]
    pub fn reach(self, object: u32) {
        self.set_bit(REACHED_BITMAP, object);
    }

    pub fn unreach(self, object: u32) {
        self.clear_bits(REACHED_BITMAP, object..object + 4);
    }

    /// Makes what the marker has reached in a block of small objects its marks.
    pub fn keep_reached(self, block: Block) {
        let index = block as usize;
        let objects: [u64; WORDS_PER_BLOCK] = self.get(REACHED_BITMAP, index);
        let lines: [u8; LINES_PER_BLOCK] = self.get(REACHED_LINES, index);
        self.set(MARK_BITMAP, index, objects);
        self.set(LINE_MARKS, index, lines);
        self.clear_reached(block);
    }

    pub fn clear_reached(self, block: Block) {
        self.set(REACHED_BITMAP, block as usize, [0u64; WORDS_PER_BLOCK]);
        self.set(REACHED_LINES, block as usize, [0u8; LINES_PER_BLOCK]);
    }

    pub fn unmark(self, object: u32) {
        self.clear_bits(MARK_BITMAP, object..object + 4);
    }

    pub fn clear_marks(self, block: Block) {
        self.set(MARK_BITMAP, block as usize, [0u64; WORDS_PER_BLOCK]);
    }

    /// The last marked object that starts at or before `offset`, in the same block.
    pub fn previous_mark(self, offset: u32) -> Option<u32> {
        let last = offset as usize >> 8;
        let mut mask = u64::MAX >> (63 - (offset >> 2 & 63));
        (last - last % WORDS_PER_BLOCK..=last)
            .rev()
            .find_map(|index| {
                let word = self.get::<u64>(MARK_BITMAP, index) & mask;
                mask = u64::MAX;
                Some((index as u32 * 64 + word.checked_ilog2()?) * 4)
            })
    }

    /// Notes the lines under a small object.
    #[inline(always)]
    pub fn reach_lines(self, object: u32, size: usize) {
        let first = object as usize / LINE_SIZE;
        let last = (object as usize + size - 1) / LINE_SIZE;
        self.set(REACHED_LINES, first, 1u8);
        self.set(REACHED_LINES, last, 1u8);
        if size > LINE_SIZE {
            (first + 1..last).for_each(|line| self.set(REACHED_LINES, line, 1u8));
        }
    }

    pub fn is_line_marked(self, offset: u32) -> bool {
        self.get::<u8>(LINE_MARKS, offset as usize / LINE_SIZE) != 0
    }

    pub fn count_marked_lines(self, block: Block) -> usize {
        let lines: [u8; LINES_PER_BLOCK] = self.get(LINE_MARKS, block as usize);
        lines
            .iter()
            .map(|&mark| u16::from(mark))
            .sum::<u16>()
            .into()
    }

    /// Removes the first run of unmarked lines, and all before it, from `range`.
    pub fn take_hole(self, range: &mut Range<u32>) -> Option<Range<u32>> {
        let mut skip_lines = |marked| {
            while range.start < range.end && self.is_line_marked(range.start) == marked {
                range.start += LINE_SIZE as u32;
            }
            range.start
        };
        let hole = skip_lines(true)..skip_lines(false);
        (!hole.is_empty()).then_some(hole)
    }
}
