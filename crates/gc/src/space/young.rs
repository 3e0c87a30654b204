//! The young generation's small objects: the nursery, and the survivors of one scavenge.
//!
//! A block with pinned objects stays young, and the gaps between them go straight back to the
//! nursery. So pinning costs no more than the pinned bytes, however long it lasts, unless old objects
//! refer to them: see `collect/tenure.rs`.

use std::ops::Range;

use super::{Blocks, Span, SpanLog};
use crate::cage::{Block, Bump, Cage, block_of, block_range, flag};
use crate::layout::{MAX_SMALL_SIZE, YOUNG_TOP};

/// A smaller gap is not worth a trip through the slow path.
const MIN_GAP: usize = 256;

#[derive(Default)]
pub(crate) struct YoungSpace {
    pub log: SpanLog,
    /// Handed to the allocator since the last scavenge.
    pub allocated_bytes: usize,
    pub survivor_bytes: usize,
    blocks: Vec<Block>,
    gaps: Vec<Range<u32>>,
}

impl YoungSpace {
    /// Gives the allocator a new range, and allocates `size` bytes from it.
    pub fn refill(&mut self, blocks: &mut Blocks, size: usize) -> usize {
        debug_assert!(size <= MAX_SMALL_SIZE);
        let cage = blocks.cage;
        let gap = self.gaps.pop_if(|gap| gap.len() >= size);
        let range = gap.unwrap_or_else(|| self.take_block(blocks, flag::YOUNG));
        let bump = cage.bump(YOUNG_TOP);
        self.allocated_bytes += range.len();
        cage.set_bump(YOUNG_TOP, self.log.switch(cage, bump, range));
        cage.allocate(YOUNG_TOP, size)
            .expect("the range is large enough")
    }

    /// Replaces the scavenger's full range for survivors.
    pub fn refill_survivors(&mut self, blocks: &mut Blocks, full: Bump) -> Bump {
        let range = self.take_block(blocks, flag::YOUNG | flag::AGED);
        self.log.switch(blocks.cage, full, range)
    }

    fn take_block(&mut self, blocks: &mut Blocks, flags: u8) -> Range<u32> {
        let block = blocks.take(flags);
        self.blocks.push(block);
        block_range(block)
    }

    /// Empties the space for a scavenge, and returns the blocks to evacuate.
    pub fn condemn(&mut self, cage: Cage) -> Vec<Block> {
        cage.set_bump(YOUNG_TOP, Bump::default());
        self.log.spans.clear();
        self.gaps.clear();
        self.allocated_bytes = 0;
        for &block in &self.blocks {
            cage.set_flags(block..block + 1, cage.flags(block) | flag::CONDEMNED);
        }
        std::mem::take(&mut self.blocks)
    }

    /// Frees the evacuated blocks, apart from the `pinned` objects, which are in address order.
    pub fn sweep(&mut self, blocks: &mut Blocks, condemned: &[Block], pinned: &[Span]) {
        let cage = blocks.cage;
        for objects in pinned.chunk_by(|a, b| block_of(a.start) == block_of(b.start)) {
            let block = block_of(objects[0].start);
            cage.set_flags(block..block + 1, flag::YOUNG | flag::RETAINED);
            self.blocks.push(block);
            let Range { mut start, end } = block_range(block);
            for object in objects {
                self.add_gap(blocks, start..object.start);
                self.log.spans.push(object.clone());
                self.survivor_bytes += object.len();
                start = object.end;
            }
            self.add_gap(blocks, start..end);
        }
        for &block in condemned {
            if cage.flags(block) & flag::CONDEMNED != 0 {
                blocks.release(block..block + 1);
            }
        }
    }

    fn add_gap(&mut self, blocks: &Blocks, gap: Range<u32>) {
        if blocks.poison {
            blocks.cage.poison(gap.clone());
        }
        if gap.len() >= MIN_GAP {
            self.gaps.push(gap);
        }
    }
}
