//! Promotion in place, for pinned objects that many old ones refer to.
//!
//! A pinned object can't be copied to the old generation, so every slot that points at it stays
//! remembered, and each scavenge visits them all again. Making its whole block old ends that. It
//! wastes the rest of the block until the next major collection, and so is done only then.

use crate::cage::{block_of, block_range, flag};
use crate::space::{Spaces, Span};
use crate::{ObjectModel, Tracer, write_barrier};

/// Visiting so many slots takes about as long as filling a block.
const MOST_SLOTS_TO_PINNED: usize = 1024;
/// A heap that is verified is under test, and too small to get there otherwise.
const MOST_SLOTS_UNDER_TEST: usize = 2;

pub(super) fn is_due(slots_to_pinned: usize, is_verified: bool) -> bool {
    match is_verified {
        true => slots_to_pinned > MOST_SLOTS_UNDER_TEST,
        false => slots_to_pinned > MOST_SLOTS_TO_PINNED,
    }
}

/// Takes from `pinned`, which is in address order and marked, the objects in the blocks that the
/// scavenge before had kept too.
pub(super) fn tenure<M: ObjectModel>(spaces: &mut Spaces, pinned: &mut Vec<Span>) {
    let cage = spaces.cage;
    let is_retained = |object: &mut Span| cage.flags_at(object.start) & flag::RETAINED != 0;
    let tenured: Vec<Span> = pinned.extract_if(.., is_retained).collect();
    for objects in tenured.chunk_by(|a, b| block_of(a.start) == block_of(b.start)) {
        let block = block_of(objects[0].start);
        cage.set_flags(block..block + 1, flag::OLD);
        spaces.old.bytes += block_range(block).len();
    }
    for object in tenured {
        // SAFETY: the object is pinned, and so live.
        unsafe { M::trace(cage.address(object.start), &mut Barrier) };
    }
}

/// Treats each slot as if it had just been written.
struct Barrier;

impl Tracer for Barrier {
    fn slot(&mut self, slot: usize) {
        // SAFETY: the model reports the slots of a live object.
        unsafe { write_barrier(slot, (slot as *const u32).read()) }
    }

    fn weak_slot(&mut self, slot: usize) {
        self.slot(slot);
    }

    fn ephemeron(&mut self, key_slot: usize, value_slot: usize) {
        self.slot(key_slot);
        self.slot(value_slot);
    }

    fn old_value(&mut self, _: u32) {}
}
