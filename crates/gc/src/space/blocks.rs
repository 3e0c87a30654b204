//! The pool of blocks. It hands out the lowest free ones first, which keeps the heap compact,
//! reuses the nursery's memory while it is in the cache, and leaves the top to give back.

use std::cell::Cell;
use std::io;
use std::ops::Range;

use upshift_os::{Access, Reservation};

use crate::cage::{Block, Cage, block_range};
use crate::layout::*;

pub(crate) const FIRST_BLOCK: Block = (HEAP_START >> BLOCK_SHIFT) as Block;
/// Memory is opened a huge page at a time.
const CHUNK_BLOCKS: u32 = (2 << 20) >> BLOCK_SHIFT;
/// The last chunk stays closed, so that the end of any object fits in 32 bits.
const END_BLOCK: Block = BLOCK_COUNT as Block - CHUNK_BLOCKS;
/// Blocks from here on get huge pages. A small heap never comes so far.
const FIRST_HUGE_BLOCK: Block = FIRST_BLOCK + CHUNK_BLOCKS;
/// Blocks kept for scavenges and for the allocations that cannot fail.
const RESERVE_BLOCKS: usize = (256 << 20) >> BLOCK_SHIFT;

/// So many are writable before they are needed. If the system refuses, the heap then counts as
/// full while it can still finish a scavenge.
const MARGIN_BLOCKS: usize = (48 << 20) >> BLOCK_SHIFT;

/// One bit for each block of a chunk.
#[derive(Clone, Copy)]
struct Chunk {
    free: u64,
    committed: u64,
}

pub(crate) struct Blocks {
    pub cage: Cage,
    pub poison: bool,
    reservation: Reservation,
    /// The end of the blocks that can be read and written.
    writable_end: Cell<Block>,
    chunks: Vec<Chunk>,
    /// No chunk before this one has a free block.
    first_free_chunk: usize,
    used: usize,
    committed: usize,
}

fn reservation_range(blocks: Range<Block>) -> Range<usize> {
    let offset = |block| TABLES_BELOW + block as usize * BLOCK_SIZE;
    offset(blocks.start)..offset(blocks.end)
}

fn first_block_of(chunk: usize) -> Block {
    FIRST_BLOCK + chunk as u32 * CHUNK_BLOCKS
}

fn chunk_and_bit(block: Block) -> (usize, u64) {
    let index = block - FIRST_BLOCK;
    ((index / CHUNK_BLOCKS) as usize, 1 << (index % CHUNK_BLOCKS))
}

/// The runs of set bits in a word, from the lowest.
fn runs_of_ones(mut word: u64) -> impl Iterator<Item = Range<u32>> {
    std::iter::from_fn(move || {
        let start = word.trailing_zeros();
        let end = start + word.checked_shr(start)?.trailing_ones();
        word &= u64::MAX.checked_shl(end).unwrap_or(0);
        Some(start..end)
    })
}

impl Blocks {
    pub fn new(poison: bool) -> io::Result<Self> {
        let reservation = Reservation::aligned(TABLES_BELOW + CAGE_SIZE, TABLES_BELOW, CAGE_SIZE)?;
        reservation.protect(0..TABLES_BELOW + TABLES_END, Access::ReadWrite)?;
        // Where huge pages are the default, one touch of a sparse table would commit megabytes.
        reservation.avoid_huge_pages(0..reservation.size());
        Ok(Self {
            // SAFETY: the cage is the one just reserved, and the heap owns both.
            cage: unsafe { Cage::containing(reservation.start() as usize + TABLES_BELOW) },
            poison,
            reservation,
            writable_end: Cell::new(FIRST_BLOCK),
            chunks: Vec::new(),
            first_free_chunk: 0,
            used: 0,
            committed: 0,
        })
    }

    /// Every block that may be in use.
    pub fn opened(&self) -> Range<Block> {
        FIRST_BLOCK..first_block_of(self.chunks.len())
    }

    pub fn committed_bytes(&self) -> usize {
        self.committed * BLOCK_SIZE
    }

    /// Whether `bytes` more would leave the reserve untouched, and the system allows them.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let count = bytes.div_ceil(BLOCK_SIZE);
        // A run of blocks may fit in no gap.
        let taken = if count > 1 {
            self.opened().len()
        } else {
            self.used
        };
        let end = (FIRST_BLOCK as usize + taken + count + MARGIN_BLOCKS).min(END_BLOCK as usize);
        self.used + count + RESERVE_BLOCKS <= (END_BLOCK - FIRST_BLOCK) as usize
            && self.make_writable(end as Block)
    }

    fn make_writable(&self, end: Block) -> bool {
        let more = self.writable_end.get()..end.next_multiple_of(CHUNK_BLOCKS);
        if more.is_empty() {
            return true;
        }
        let range = reservation_range(more.clone());
        let protected = self.reservation.protect(range, Access::ReadWrite);
        protected.map(|()| self.writable_end.set(more.end)).is_ok()
    }

    /// Takes one block, from the reserve if need be.
    pub fn take(&mut self, flags: u8) -> Block {
        self.take_run(1, flags)
            .expect("the heap's reserve is exhausted")
            .start
    }

    pub fn take_run(&mut self, count: u32, flags: u8) -> Option<Range<Block>> {
        let start = self.find_run(count);
        let run = start..start + count;
        self.open_up_to(run.end)?;
        for block in run.clone() {
            let (chunk, bit) = chunk_and_bit(block);
            let chunk = &mut self.chunks[chunk];
            self.committed += usize::from(chunk.committed & bit == 0);
            chunk.committed |= bit;
            chunk.free &= !bit;
        }
        self.used += run.len();
        self.cage.set_flags(run.clone(), flags);
        Some(run)
    }

    /// The start of the first run of `count` free blocks, which may extend past the opened ones.
    fn find_run(&mut self, count: u32) -> Block {
        let is_full = |chunk: &Chunk| chunk.free == 0;
        while self.chunks.get(self.first_free_chunk).is_some_and(is_full) {
            self.first_free_chunk += 1;
        }
        let mut run = 0..0;
        for (index, chunk) in self.chunks.iter().enumerate().skip(self.first_free_chunk) {
            let first = first_block_of(index);
            for bits in runs_of_ones(chunk.free) {
                if run.end != first + bits.start {
                    run.start = first + bits.start;
                }
                run.end = first + bits.end;
                if run.end - run.start >= count {
                    return run.start;
                }
            }
        }
        let end = self.opened().end;
        if run.end == end { run.start } else { end }
    }

    fn open_up_to(&mut self, end: Block) -> Option<()> {
        let start = self.opened().end;
        if end <= start {
            return Some(());
        }
        if end > END_BLOCK {
            return None;
        }
        let end = end.next_multiple_of(CHUNK_BLOCKS);
        if (start..end).contains(&FIRST_HUGE_BLOCK) {
            self.reservation
                .prefer_huge_pages(reservation_range(FIRST_HUGE_BLOCK..END_BLOCK));
        }
        self.make_writable(end).then_some(())?;
        let fresh = Chunk {
            free: u64::MAX,
            committed: 0,
        };
        self.chunks.resize(chunk_and_bit(end).0, fresh);
        Some(())
    }

    /// Frees blocks, which must have no mark bits.
    pub fn release(&mut self, blocks: Range<Block>) {
        self.used -= blocks.len();
        self.cage.set_flags(blocks.clone(), 0);
        for block in blocks {
            if self.cage.is_dirty(block) {
                self.cage.take_remembered(block, |_| {});
            }
            if self.poison {
                self.cage.poison(block_range(block));
            }
            let (chunk, bit) = chunk_and_bit(block);
            self.chunks[chunk].free |= bit;
            self.first_free_chunk = self.first_free_chunk.min(chunk);
        }
    }

    /// Gives the highest free blocks back to the system, until about `spare_bytes` are left.
    pub fn discard_beyond(&mut self, spare_bytes: usize) {
        let wanted = self.used + spare_bytes / BLOCK_SIZE;
        // The slack keeps a heap of steady size from discarding and faulting in turns.
        if self.committed <= wanted + spare_bytes / BLOCK_SIZE / 4 {
            return;
        }
        for (index, chunk) in self.chunks.iter_mut().enumerate().rev() {
            if self.committed <= wanted {
                break;
            }
            let first = first_block_of(index);
            for bits in runs_of_ones(chunk.free & chunk.committed) {
                // A page may be larger than a block, and must not be discarded for only a part.
                let page = upshift_os::page_size().div_ceil(BLOCK_SIZE) as u32;
                let bits = bits.start.next_multiple_of(page)..bits.end / page * page;
                let range = reservation_range(first + bits.start..first + bits.end);
                if !bits.is_empty() && self.reservation.discard(range).is_ok() {
                    self.committed -= bits.len();
                    bits.for_each(|bit| chunk.committed &= !(1 << bit));
                }
            }
        }
    }
}
