//! The old generation's small objects, in a mark-region space after Immix.
//!
//! Marking records which lines are in use, so sweeping only counts them and never touches an
//! object. The allocator later bumps through the holes: runs of free lines. Mark bits stay until
//! the next major collection, as the record of where the survivors start.

use std::ops::Range;

use super::{Blocks, Span, SpanLog};
use crate::cage::{Block, Bump, Cage, block_range, flag};
use crate::layout::{LINE_SIZE, LINES_PER_BLOCK, OLD_TOP};

/// A larger object that misses the current hole goes to a block for such objects, rather than
/// skipping, and so wasting, the small holes on the way to one that fits.
const MAX_HOLE_SEEKER: usize = 2 * LINE_SIZE;
/// A block with fewer free lines is not worth searching.
const MIN_FREE_LINES: usize = 8;

#[derive(Default)]
pub(crate) struct OldSpace {
    /// The lines that survived the last major collection, and the ranges handed out since.
    pub bytes: usize,
    log: SpanLog,
    overflow: Bump,
    overflow_log: SpanLog,
    /// Blocks with holes, the lowest last.
    recyclable: Vec<Block>,
    /// What is left to search of the block being recycled.
    unsearched: Range<u32>,
}

impl OldSpace {
    /// Allocates an object that did not fit between [`OLD_TOP`] and its limit.
    #[inline(never)]
    pub fn allocate_slow(&mut self, blocks: &mut Blocks, size: usize) -> usize {
        let cage = blocks.cage;
        let bump = cage.bump(OLD_TOP);
        let is_medium = size > MAX_HOLE_SEEKER;
        if is_medium && let Some(object) = self.overflow.allocate(size) {
            return object;
        }
        let range = self.next_range(blocks, size);
        self.bytes += range.len();
        if is_medium && bump.limit - bump.top >= MAX_HOLE_SEEKER {
            self.overflow = self.overflow_log.switch(cage, self.overflow, range);
            self.overflow.allocate(size)
        } else {
            cage.set_bump(OLD_TOP, self.log.switch(cage, bump, range));
            cage.allocate(OLD_TOP, size)
        }
        .expect("the range is large enough")
    }

    fn next_range(&mut self, blocks: &mut Blocks, size: usize) -> Range<u32> {
        loop {
            match blocks.cage.take_hole(&mut self.unsearched) {
                Some(hole) if hole.len() >= size => return hole,
                Some(hole) if size > MAX_HOLE_SEEKER => {
                    self.unsearched.start = hole.start;
                    break;
                }
                Some(_) => {}
                None => match self.recyclable.pop() {
                    Some(block) => self.unsearched = block_range(block),
                    None => break,
                },
            }
        }
        block_range(blocks.take(flag::OLD))
    }

    /// What was allocated or promoted since the last major collection.
    pub fn spans(&mut self, cage: Cage) -> impl Iterator<Item = &Span> {
        self.log.flush(cage.bump(OLD_TOP));
        self.overflow_log.flush(self.overflow);
        self.log.spans.iter().chain(&self.overflow_log.spans)
    }

    /// Frees the lines and blocks that marking did not reach.
    pub fn sweep(&mut self, blocks: &mut Blocks) {
        let cage = blocks.cage;
        *self = Self::default();
        cage.set_bump(OLD_TOP, Bump::default());
        for block in blocks
            .opened()
            .rev()
            .filter(|&block| cage.flags(block) == flag::OLD)
        {
            let lines = cage.count_marked_lines(block);
            self.bytes += lines * LINE_SIZE;
            if lines == 0 {
                blocks.release(block..block + 1);
                continue;
            }
            if lines + MIN_FREE_LINES <= LINES_PER_BLOCK {
                self.recyclable.push(block);
            }
            if cage.is_dirty(block) || blocks.poison {
                let mut rest = block_range(block);
                while let Some(hole) = cage.take_hole(&mut rest) {
                    cage.forget(hole.clone());
                    if blocks.poison {
                        cage.poison(hole);
                    }
                }
            }
        }
    }
}
