//! When to collect, and how large the generations may grow.
//!
//! A collection costs in proportion to what survives it. So each generation's budget follows its
//! survivors, which keeps the cost for each allocated byte bounded.

use crate::Options;

const MIB: usize = 1 << 20;
/// Small enough to stay in the second-level cache.
const INITIAL_NURSERY: usize = MIB / 2;
/// A scavenge's pause follows its survivors, so the nursery is kept small enough for about so many.
const MOST_SURVIVORS: usize = 4 * MIB;
/// Large objects and external memory come in big pieces, so a small nursery is no measure for them.
const MIN_BULK_BUDGET: usize = 8 * MIB;
const MIN_OLD_GROWTH: usize = 8 * MIB;
/// What any scavenge costs, expressed in bytes copied.
const SCAVENGE_OVERHEAD: usize = 8 << 10;
/// The nursery halves after this many cheap scavenges in a row.
const CHEAP_SCAVENGES_TO_SHRINK: u32 = 16;
/// A smaller old generation is marked in one pause, which is then no longer than a busy scavenge.
const MIN_MARKED_IN_STEPS: usize = 24 * MIB;
/// What a step marks, which bounds its pause.
pub(crate) const MARKING_STEP: usize = 6 * MIB;
/// For each byte that is allocated meanwhile, so many are marked.
const MARKING_SPEED: usize = 4;
/// Leaves part of the cage to fragmentation, survivors and the allocations that cannot fail.
pub const MAX_HEAP_LIMIT: usize = 3584 * MIB;

pub(crate) struct Policy {
    pub heap_limit: usize,
    pub nursery_size: usize,
    /// Old and external bytes beyond this call for a major collection.
    pub old_budget: usize,
    /// Marking in steps starts here, so that it ends about there.
    marking_threshold: usize,
    /// So much survives that copying it twice would be a waste.
    pub promote_at_once: bool,
    max_nursery_size: usize,
    cheap_scavenges: u32,
}

impl Policy {
    pub fn new(options: &Options) -> Self {
        let heap_limit = options.heap_limit.min(MAX_HEAP_LIMIT);
        let max_nursery_size = options.max_nursery_size.min(heap_limit / 8);
        let mut policy = Self {
            heap_limit,
            nursery_size: INITIAL_NURSERY.min(max_nursery_size),
            old_budget: 0,
            marking_threshold: 0,
            promote_at_once: false,
            max_nursery_size,
            cheap_scavenges: 0,
        };
        policy.after_major(0);
        policy
    }

    /// How many bytes of large objects, or of external memory, call for a scavenge.
    pub fn bulk_budget(&self) -> usize {
        self.nursery_size
            .max(MIN_BULK_BUDGET.min(self.heap_limit / 8))
    }

    /// Adapts to a scavenge in which `survived` of `allocated` new bytes were live.
    pub fn after_scavenge(&mut self, allocated: usize, survived: usize, root_bytes: usize) {
        // A scavenge that came early says little about how long objects live.
        if allocated < self.nursery_size / 2 {
            return;
        }
        self.promote_at_once = survived > allocated / 2;
        let cost = survived + root_bytes + SCAVENGE_OVERHEAD;
        let is_cheap = cost < allocated / 256;
        self.cheap_scavenges = if is_cheap {
            self.cheap_scavenges + 1
        } else {
            0
        };
        if cost > allocated / 4 {
            self.nursery_size *= 4;
        } else if cost > allocated / 48 {
            self.nursery_size *= 2;
        } else if self.cheap_scavenges == CHEAP_SCAVENGES_TO_SHRINK {
            self.nursery_size /= 2;
            self.cheap_scavenges = 0;
        }
        let bounded = allocated.saturating_mul(MOST_SURVIVORS) / survived.max(1);
        self.nursery_size = self.nursery_size.min(bounded).min(self.max_nursery_size);
    }

    /// Small heaps grow generously and large ones with care, at most half the way to the limit.
    pub fn after_major(&mut self, live: usize) {
        let growth = (2 * live).min(live + 64 * MIB).min(live / 2 + 256 * MIB);
        let growth = growth.max(MIN_OLD_GROWTH + 2 * self.nursery_size);
        let room = self.heap_limit.saturating_sub(live);
        self.old_budget = live
            + growth
                .min(room / 2)
                .max(self.heap_limit.min(256 * MIB) / 64);
        // What dies during marking is kept, which a heap that is near its limit can't afford.
        self.marking_threshold = match self.old_budget < self.heap_limit / 2 {
            true => self.old_budget - live.min(self.old_budget - live) / MARKING_SPEED,
            false => usize::MAX,
        };
    }

    /// Whether marking in steps should start. `size` is `old_bytes` and the external ones.
    pub fn wants_marking(&self, old_bytes: usize, size: usize) -> bool {
        size > self.marking_threshold && old_bytes >= MIN_MARKED_IN_STEPS
    }

    /// How many free bytes are worth keeping from the system, since they will soon be used again.
    pub fn spare_bytes(&self, old_bytes: usize) -> usize {
        2 * self.nursery_size + self.bulk_budget() + self.old_budget.saturating_sub(old_bytes)
    }
}

/// Ties the marker's progress to allocation, so that it ends in time.
pub(crate) struct Pace {
    /// The bytes to mark after each scavenge.
    pub step: usize,
    /// Old and external bytes at the last step.
    pub size: usize,
    /// That step found nothing more to trace.
    pub is_done: bool,
}

impl Pace {
    pub fn new(step: usize, size: usize) -> Self {
        Self {
            step,
            size,
            is_done: false,
        }
    }

    /// Young bytes count too, since they may all be promoted.
    pub fn is_step_due(&self, size: usize, young_bytes: usize) -> bool {
        size.saturating_sub(self.size) + young_bytes > MARKING_STEP / MARKING_SPEED
    }
}
