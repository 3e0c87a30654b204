//! Large objects. Each has a run of blocks to itself and never moves: it ages, and is promoted,
//! by a change of its blocks' flags.

use std::ops::Range;

use super::{Blocks, extent};
use crate::cage::{Block, Cage, block_of, block_range, flag};
use crate::layout::BLOCK_SIZE;
use crate::{Generation, ObjectModel};

pub(crate) struct LargeObject {
    pub start: u32,
    blocks: Range<Block>,
}

impl LargeObject {
    fn bytes(&self) -> usize {
        self.blocks.len() * BLOCK_SIZE
    }
}

#[derive(Default)]
pub(crate) struct LargeSpace {
    pub old_bytes: usize,
    pub young_bytes: usize,
    /// The part of `young_bytes` that was allocated since the last scavenge.
    pub allocated_bytes: usize,
    young: Vec<LargeObject>,
    old: Vec<LargeObject>,
    /// For each block of a large object, that object's index in `young` or `old`.
    owners: Vec<u32>,
}

impl LargeSpace {
    pub fn allocate(
        &mut self,
        blocks: &mut Blocks,
        size: usize,
        generation: Generation,
    ) -> Option<usize> {
        let flags = match generation {
            Generation::Young => flag::LARGE | flag::YOUNG,
            Generation::Old => flag::LARGE | flag::OLD,
        };
        let count = u32::try_from(size).ok()?.div_ceil(BLOCK_SIZE as u32);
        let run = blocks.take_run(count, flags)?;
        let start = block_range(run.start).start;
        let object = LargeObject { start, blocks: run };
        if generation == Generation::Young {
            self.allocated_bytes += object.bytes();
        }
        self.add(blocks.cage, object);
        Some(blocks.cage.address(start))
    }

    fn add(&mut self, cage: Cage, object: LargeObject) {
        let (list, bytes) = match cage.is_young(object.start) {
            true => (&mut self.young, &mut self.young_bytes),
            false => (&mut self.old, &mut self.old_bytes),
        };
        let blocks = object.blocks.start as usize..object.blocks.end as usize;
        self.owners.resize(self.owners.len().max(blocks.end), 0);
        self.owners[blocks].fill(list.len() as u32);
        *bytes += object.bytes();
        list.push(object);
    }

    /// The object that owns the large block around `offset`. Not for use during a scavenge.
    pub fn owner(&mut self, cage: Cage, offset: u32) -> &mut LargeObject {
        let list = if cage.is_young(offset) {
            &mut self.young
        } else {
            &mut self.old
        };
        &mut list[self.owners[block_of(offset) as usize] as usize]
    }

    pub fn starts(&self) -> impl Iterator<Item = u32> {
        self.young
            .iter()
            .chain(&self.old)
            .map(|object| object.start)
    }

    pub fn condemn_young(&self, cage: Cage) {
        for object in &self.young {
            cage.set_flags(
                object.blocks.clone(),
                cage.flags_at(object.start) | flag::CONDEMNED,
            );
        }
    }

    /// Lets a condemned object survive the running scavenge.
    pub fn keep(&self, cage: Cage, object: u32, promote_at_once: bool) {
        let flags = match promote_at_once || cage.flags_at(object) & flag::AGED != 0 {
            true => flag::LARGE | flag::OLD,
            false => flag::LARGE | flag::YOUNG | flag::AGED,
        };
        let index = self.owners[block_of(object) as usize];
        cage.set_flags(self.young[index as usize].blocks.clone(), flags);
    }

    pub fn sweep_young(&mut self, blocks: &mut Blocks) {
        (self.young_bytes, self.allocated_bytes) = (0, 0);
        for object in std::mem::take(&mut self.young) {
            match blocks.cage.flags_at(object.start) & flag::CONDEMNED {
                0 => self.add(blocks.cage, object),
                _ => blocks.release(object.blocks),
            }
        }
    }

    /// Frees unmarked objects, and the blocks that marked ones have been trimmed away from.
    pub fn sweep_old<M: ObjectModel>(&mut self, blocks: &mut Blocks) {
        let cage = blocks.cage;
        self.old_bytes = 0;
        for LargeObject { start, blocks: run } in std::mem::take(&mut self.old) {
            if !cage.is_marked(start) {
                blocks.release(run);
                continue;
            }
            let needed = block_of(start)..block_of(extent::<M>(cage, start).end - 1) + 1;
            blocks.release(run.start..needed.start);
            blocks.release(needed.end..run.end);
            self.add(
                cage,
                LargeObject {
                    start,
                    blocks: needed,
                },
            );
        }
    }
}
