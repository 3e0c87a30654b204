//! The order of a collection's steps.
//!
//! A major collection begins with a scavenge that promotes all it can. What stays young is pinned,
//! and so known to be live; marking then deals with a heap in which nothing moves. In a large heap
//! most of the marking is done before that, in a step after each scavenge.

mod conservative;
mod mark;
mod prefetch;
mod samples;
mod scavenge;
mod tenure;
mod verify;

use std::cell::Cell;

pub(crate) use conservative::Candidates;

use self::mark::Marker;
use self::samples::Samples;
use crate::cage::{Cage, flag, is_pointer};
use crate::layout::{HEAP_START, YOUNG_TOP};
use crate::policy::{Pace, Policy};
use crate::space::{Spaces, Span};
use crate::{Collection, Generation, ObjectModel, Options, Roots, Statistics};

/// Tells which objects have survived the running collection.
pub struct Liveness {
    cage: Cage,
    collection: Collection,
}

impl Liveness {
    /// In a minor collection only young objects die or move. In a major one nothing moves.
    pub fn collection(&self) -> Collection {
        self.collection
    }

    /// Whether the object that was at this address before the collection has survived.
    #[inline]
    pub fn is_live(&self, object: usize) -> bool {
        self.new_address(object).is_some()
    }

    /// Where the object is now, if it has survived.
    #[inline]
    pub fn new_address(&self, object: usize) -> Option<usize> {
        self.locate(object as u32)
            .map(|offset| self.cage.address(offset))
    }

    /// The same as [`Self::new_address`], for the value of a slot. Small integers are live.
    #[inline]
    pub fn new_value(&self, value: u32) -> Option<u32> {
        match is_pointer(value) {
            true => self.locate(value - 1).map(|offset| offset + 1),
            false => Some(value),
        }
    }

    #[inline]
    fn locate(&self, object: u32) -> Option<u32> {
        let cage = self.cage;
        let stays = match self.collection {
            Collection::Finishing | Collection::Major => {
                object < HEAP_START as u32 || cage.is_marked(object)
            }
            Collection::Minor if cage.flags_at(object) & flag::CONDEMNED == 0 => true,
            Collection::Minor => match cage.load(object) {
                forwarded if forwarded & 3 == 0 => return Some(forwarded),
                _ => cage.is_marked(object),
            },
        };
        stays.then_some(object)
    }
}

/// Everything about a heap that only slow paths touch.
pub(crate) struct Collector {
    pub spaces: Spaces,
    pub policy: Policy,
    pub statistics: Statistics,
    pub young_finalizable: Vec<u32>,
    pub old_finalizable: Vec<u32>,
    /// The schedule of the marking that is under way, or that the next scavenge will start.
    pub pace: Option<Pace>,
    marker: Option<Marker>,
    /// Stays set if a panic cuts a collection short, which leaves objects half moved.
    is_collecting: bool,
    verify: bool,
    earlier_values: verify::EarlierValues,
    /// Kept between collections for its capacity.
    worklist: Vec<u32>,
}

impl Collector {
    pub fn new(options: &Options) -> std::io::Result<Self> {
        Ok(Self {
            spaces: Spaces::new(options.poison)?,
            policy: Policy::new(options),
            statistics: Statistics::default(),
            young_finalizable: Vec::new(),
            old_finalizable: Vec::new(),
            pace: None,
            marker: None,
            is_collecting: false,
            verify: options.verify,
            earlier_values: Default::default(),
            worklist: Vec::new(),
        })
    }

    pub fn collect<M: ObjectModel>(
        &mut self,
        collection: Collection,
        candidates: &Candidates,
        roots: &mut impl Roots,
        external_bytes: &Cell<usize>,
    ) {
        self.is_collecting = true;
        if collection == Collection::Major
            && let Some(marker) = self.stop_marking()
        {
            marker.abandon(&self.spaces);
        }
        let spaces = &mut self.spaces;
        spaces.young.log.flush(spaces.cage.bump(YOUNG_TOP));
        let is_major = collection != Collection::Minor;
        let young_hits = candidates.young_objects::<M>(spaces);
        let mut hits = Vec::new();
        if is_major || self.pace.is_some() || self.verify {
            hits = candidates.old_objects::<M>(spaces);
            hits.extend_from_slice(&young_hits);
        }
        let release = |bytes| external_bytes.set(external_bytes.get().saturating_sub(bytes));

        self.verify::<M>(true, &hits, roots);
        release(self.collect_young::<M>(young_hits, candidates.scanned_bytes, is_major, roots));
        if is_major {
            release(self.collect_old::<M>(&hits, roots));
            self.policy
                .after_major(self.spaces.old_bytes() + external_bytes.get());
            self.statistics.major_collections += 1;
        } else {
            self.mark_a_step::<M>(&hits, roots, external_bytes.get());
            self.statistics.minor_collections += 1;
        }
        self.verify::<M>(false, &hits, roots);
        let spare_bytes = self.policy.spare_bytes(self.spaces.old_bytes());
        self.spaces.blocks.discard_beyond(spare_bytes);
        self.is_collecting = false;
    }

    fn verify<M: ObjectModel>(
        &mut self,
        has_program_run: bool,
        hits: &[Span],
        roots: &mut impl Roots,
    ) {
        if self.verify {
            let marking = self.marker.as_ref().map(|marker| verify::Marking {
                marker,
                earlier: &mut self.earlier_values,
                has_program_run,
            });
            verify::verify::<M>(&mut self.spaces, marking, hits, roots);
        }
    }

    fn mark_a_step<M: ObjectModel>(
        &mut self,
        hits: &[Span],
        roots: &mut impl Roots,
        external_bytes: usize,
    ) {
        let (spaces, cage) = (&self.spaces, self.spaces.cage);
        let Some(pace) = &mut self.pace else { return };
        let marker = self.marker.get_or_insert_with(|| {
            cage.set_marking(spaces.blocks.opened(), true);
            Marker::new(cage)
        });
        marker.visit_roots::<M>(hits, roots);
        pace.is_done = marker.advance::<M>(pace.step);
        pace.size = spaces.old_bytes() + external_bytes;
        self.statistics.marking_steps += 1;
    }

    fn stop_marking(&mut self) -> Option<Marker> {
        (self.pace, self.earlier_values) = Default::default();
        let marker = self.marker.take()?;
        (self.spaces.cage).set_marking(self.spaces.blocks.opened(), false);
        Some(marker)
    }

    /// Scavenges, and returns the external bytes that finalizers freed.
    fn collect_young<M: ObjectModel>(
        &mut self,
        mut pinned: Vec<Span>,
        stack_bytes: usize,
        promote_all: bool,
        roots: &mut impl Roots,
    ) -> usize {
        let spaces = &mut self.spaces;
        let cage = spaces.cage;
        let (allocated, aged) = (spaces.young.allocated_bytes, spaces.young.survivor_bytes);
        let promote_all = promote_all || self.policy.promote_at_once;
        let samples = match self.policy.promote_at_once {
            true => Samples::take::<M>(cage, spaces.young.log.spans.iter()),
            false => Samples::default(),
        };
        let condemned = spaces.young.condemn(cage);
        spaces.large.condemn_young(cage);
        let work = scavenge::scavenge::<M>(
            spaces,
            &mut self.worklist,
            &mut pinned,
            promote_all,
            self.marker.as_mut(),
            roots,
        );

        // Mark bits told which objects the last scavenge pinned. From here on they tell of this one.
        for &block in &condemned {
            if cage.flags(block) & flag::RETAINED != 0 {
                cage.clear_marks(block);
            }
        }
        pinned.iter().for_each(|object| cage.mark(object.start));

        let liveness = Liveness {
            cage,
            collection: Collection::Minor,
        };
        samples.report(Generation::Young, &liveness, roots);
        roots.sweep(&liveness);
        let freed = finalize_dead::<M>(&mut self.young_finalizable, &liveness);
        if tenure::is_due(work.slots_to_pinned, self.verify) {
            tenure::tenure::<M>(spaces, &mut pinned);
        }
        let promoted = self
            .young_finalizable
            .extract_if(.., |object| !cage.is_young(*object));
        self.old_finalizable.extend(promoted);

        spaces.young.survivor_bytes = work.copied_bytes;
        spaces.young.sweep(&mut spaces.blocks, &condemned, &pinned);
        spaces.large.sweep_young(&mut spaces.blocks);
        let survived = work.copied_bytes + work.promoted_bytes.saturating_sub(aged);
        self.policy
            .after_scavenge(allocated, survived, stack_bytes + 4 * work.root_slots);
        self.statistics.copied_bytes += work.copied_bytes as u64;
        self.statistics.promoted_bytes += work.promoted_bytes as u64;
        freed
    }

    /// Marks and sweeps, and returns the external bytes that finalizers freed.
    fn collect_old<M: ObjectModel>(&mut self, hits: &[Span], roots: &mut impl Roots) -> usize {
        let marker = self.stop_marking();
        let spaces = &mut self.spaces;
        let marker = marker.unwrap_or_else(|| Marker::new(spaces.cage));
        let samples = Samples::take::<M>(spaces.cage, spaces.old.spans(spaces.cage));
        marker.finish::<M>(spaces, hits, roots);
        let liveness = Liveness {
            cage: spaces.cage,
            collection: Collection::Major,
        };
        samples.report(Generation::Old, &liveness, roots);
        roots.sweep(&liveness);
        let freed = finalize_dead::<M>(&mut self.old_finalizable, &liveness);
        spaces.old.sweep(&mut spaces.blocks);
        spaces.large.sweep_old::<M>(&mut spaces.blocks);
        self.worklist = Vec::new();
        freed
    }

    pub fn finalize_all<M: ObjectModel>(&mut self) {
        if self.is_collecting {
            return;
        }
        let cage = self.spaces.cage;
        for object in self
            .young_finalizable
            .drain(..)
            .chain(self.old_finalizable.drain(..))
        {
            // SAFETY: the object was registered, nothing has freed it, and the heap is going away.
            unsafe { M::finalize(cage.address(cage.skip_fillers(object))) };
        }
    }
}

/// Finalizes and removes the dead, updates the others, and returns the external bytes freed.
fn finalize_dead<M: ObjectModel>(objects: &mut Vec<u32>, liveness: &Liveness) -> usize {
    let cage = liveness.cage;
    let mut freed = 0;
    objects.retain_mut(|object| {
        let start = cage.skip_fillers(*object);
        let survivor = liveness.locate(start);
        match survivor {
            Some(moved) => *object = moved,
            // SAFETY: the object was registered and is dead, and nothing has been freed yet.
            None => freed += unsafe { M::finalize(cage.address(start)) },
        }
        survivor.is_some()
    });
    freed
}
