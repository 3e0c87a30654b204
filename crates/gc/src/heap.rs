//! The heap as its embedder sees it: allocation, accounting, and the entry to a collection.

use std::cell::{Cell, RefCell};
use std::io;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cage::{Cage, flag};
use crate::collect::{Candidates, Collector};
use crate::layout::*;
use crate::policy::{MARKING_STEP, Pace};
use crate::{ObjectModel, Roots};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    Young,
    Old,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collection {
    /// A scavenge of the young generation, and a step of any marking that is under way.
    Minor,
    /// A major collection that ends that marking, and so keeps some of what died meanwhile.
    Finishing,
    /// A collection of both generations, which keeps only what is reachable.
    Major,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The most bytes that objects and external memory may take together, up to 3.5 GiB.
    pub heap_limit: usize,
    /// The nursery grows to this size at most, and to no more than an eighth of the limit.
    pub max_nursery_size: usize,
    /// Checks the whole heap before and after each collection, and panics at a fault.
    pub verify: bool,
    /// Overwrites freed memory with words that fault when they are followed.
    pub poison: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            heap_limit: usize::MAX,
            max_nursery_size: 16 << 20,
            verify: false,
            poison: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub minor_collections: u64,
    pub major_collections: u64,
    /// The minor collections that also marked.
    pub marking_steps: u64,
    /// Copied within the young generation, over all scavenges.
    pub copied_bytes: u64,
    /// Copied to the old generation, over all scavenges.
    pub promoted_bytes: u64,
    /// In use, counting whole lines, allocation ranges and the blocks of large objects.
    pub young_bytes: usize,
    pub old_bytes: usize,
    pub external_bytes: usize,
    /// Blocks that are in use, or free but not yet given back to the system.
    pub committed_bytes: usize,
    pub nursery_size: usize,
    pub heap_limit: usize,
}

/// A garbage-collected heap. Sizes are in bytes, multiples of four, and at least eight.
pub struct Heap<M: ObjectModel> {
    cage: Cage,
    collector: RefCell<Collector>,
    requested: Cell<Option<Collection>>,
    external_bytes: Cell<usize>,
    /// What `external_bytes` was after the last collection. A scavenge may free what came since.
    settled_external_bytes: Cell<usize>,
    model: PhantomData<fn() -> M>,
}

impl<M: ObjectModel> Heap<M> {
    pub fn new(options: Options) -> io::Result<Self> {
        let collector = Collector::new(&options)?;
        Ok(Self {
            cage: collector.spaces.cage,
            collector: RefCell::new(collector),
            requested: Cell::new(None),
            external_bytes: Cell::new(0),
            settled_external_bytes: Cell::new(0),
            model: PhantomData,
        })
    }

    /// The address of the cage.
    #[inline(always)]
    pub fn base(&self) -> usize {
        self.cage.address(0)
    }

    #[inline]
    pub fn limit_word(&self) -> &AtomicUsize {
        // SAFETY: the word is aligned, mapped while the heap lives, and only used atomically.
        unsafe { AtomicUsize::from_ptr(self.cage.address(LIMIT_WORD as u32) as *mut usize) }
    }

    /// Returns uninitialised young memory, for a size that does not depend on input.
    ///
    /// # Panics
    ///
    /// If requests to collect were ignored until the cage's reserve ran out.
    #[inline(always)]
    pub fn allocate_young(&self, size: usize) -> usize {
        self.allocate(size, Generation::Young)
    }

    /// As [`Self::allocate_young`], for an object that will never move.
    #[inline(always)]
    pub fn allocate_old(&self, size: usize) -> usize {
        self.allocate(size, Generation::Old)
    }

    #[inline(always)]
    fn allocate(&self, size: usize, generation: Generation) -> usize {
        self.bump(size, generation)
            .unwrap_or_else(|| self.allocate_from_reserve(size, generation))
    }

    /// Returns uninitialised memory of any size, or nothing if that would pass the heap's limit.
    /// A major collection may then make room.
    #[inline]
    pub fn try_allocate(&self, size: usize, generation: Generation) -> Option<usize> {
        self.bump(size, generation)
            .or_else(|| self.allocate_within_limit(size, generation))
    }

    #[inline(always)]
    fn bump(&self, size: usize, generation: Generation) -> Option<usize> {
        if size > MAX_SMALL_SIZE {
            return None;
        }
        debug_assert!(size >= MIN_OBJECT_SIZE && size.is_multiple_of(4));
        match generation {
            Generation::Young => self.cage.allocate(YOUNG_TOP, size),
            Generation::Old => self.cage.allocate(OLD_TOP, size),
        }
    }

    #[cold]
    #[inline(never)]
    fn allocate_from_reserve(&self, size: usize, generation: Generation) -> usize {
        self.allocate_slow(size, generation)
            .expect("the heap's reserve is exhausted")
    }

    #[inline(never)]
    fn allocate_within_limit(&self, size: usize, generation: Generation) -> Option<usize> {
        self.has_room_for(size)
            .then(|| self.allocate_slow(size, generation))?
    }

    fn allocate_slow(&self, size: usize, generation: Generation) -> Option<usize> {
        let mut collector = self.collector.borrow_mut();
        let spaces = &mut collector.spaces;
        let blocks = &mut spaces.blocks;
        let object = match generation {
            _ if size > MAX_SMALL_SIZE => spaces.large.allocate(blocks, size, generation)?,
            Generation::Young => spaces.young.refill(blocks, size),
            Generation::Old => spaces.old.allocate_slow(blocks, size),
        };
        // A large object may have found no run among the free blocks, which are then mere weight.
        let held = blocks.committed_bytes() + self.external_bytes.get();
        if size > MAX_SMALL_SIZE && held > collector.policy.heap_limit {
            collector.spaces.blocks.discard_beyond(0);
        }
        self.check_budgets(&mut collector);
        Some(object)
    }

    fn check_budgets(
        &self,
        Collector {
            spaces,
            policy,
            pace,
            ..
        }: &mut Collector,
    ) {
        let external = self.external_bytes.get();
        let settled = self.settled_external_bytes.get().min(external);
        let size = spaces.old_bytes().saturating_add(settled);
        if pace.is_none() && policy.wants_marking(spaces.old_bytes(), size) {
            *pace = Some(Pace::new(MARKING_STEP, size));
        }
        let bulk = spaces
            .large
            .allocated_bytes
            .saturating_add(external - settled);
        // Marking in steps may overrun the budget, though not as far as the limit.
        let budget = policy.old_budget + pace.as_ref().map_or(0, |_| policy.old_budget / 2);
        if size > budget || !spaces.blocks.has_room_for(0) {
            self.request_collection(Collection::Major);
        } else if spaces.young.allocated_bytes > policy.nursery_size
            || bulk > policy.bulk_budget()
            || pace
                .as_ref()
                .is_some_and(|pace| pace.is_step_due(size, spaces.young.allocated_bytes))
        {
            self.request_collection(match pace {
                Some(Pace { is_done: true, .. }) => Collection::Finishing,
                _ => Collection::Minor,
            });
        }
    }

    /// Has each minor collection mark `step` bytes, until a major one. The heap does so by
    /// itself once it is large.
    pub fn start_marking(&self, step: usize) {
        let Collector { spaces, pace, .. } = &mut *self.collector.borrow_mut();
        let size = spaces.old_bytes() + self.settled_external_bytes.get();
        pace.get_or_insert(Pace::new(step, size));
    }

    /// Whether `bytes` more, in the cage or outside it, would stay within the limit.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.is_within_limit(bytes) && self.collector.borrow().spaces.blocks.has_room_for(bytes)
    }

    /// The same for bytes outside the cage.
    pub fn is_within_limit(&self, bytes: usize) -> bool {
        let Collector { spaces, policy, .. } = &*self.collector.borrow();
        let used =
            (spaces.old_bytes() + spaces.young_bytes()).saturating_add(self.external_bytes.get());
        used.saturating_add(bytes) <= policy.heap_limit
    }

    /// If this holds after a major collection, the heap is out of memory.
    pub fn is_over_limit(&self) -> bool {
        !self.has_room_for(0)
    }

    /// Notes that a collection is due, and trips the limit word.
    pub fn request_collection(&self, collection: Collection) {
        self.requested
            .set(self.requested.get().max(Some(collection)));
        self.limit_word().store(usize::MAX, Ordering::Relaxed);
    }

    #[inline]
    pub fn requested_collection(&self) -> Option<Collection> {
        self.requested.get()
    }

    /// Counts memory outside the cage towards the limit and the next collection.
    pub fn add_external_bytes(&self, bytes: usize) {
        self.external_bytes
            .set(self.external_bytes.get().saturating_add(bytes));
        // A running collection checks the budgets when it ends.
        if let Ok(mut collector) = self.collector.try_borrow_mut() {
            self.check_budgets(&mut collector);
        }
    }

    pub fn remove_external_bytes(&self, bytes: usize) {
        self.external_bytes
            .set(self.external_bytes.get().saturating_sub(bytes));
    }

    /// Drops the first `bytes` of an object, and returns its new start.
    ///
    /// # Safety
    ///
    /// `object` is an object of this heap, with at least eight bytes left, and is neither an
    /// ephemeron's key nor has weak slots. Before the next collection the caller writes a header
    /// at the new start and updates every slot that pointed at the old one. Untagged header words
    /// need [`crate::forget_slots`].
    #[inline]
    pub unsafe fn trim_left(&self, object: usize, bytes: usize) -> usize {
        let (cage, start) = (self.cage, object as u32);
        let new_start = start + bytes as u32;
        if bytes == 0 {
            return object;
        }
        cage.write_filler(start, bytes as u32);
        let flags = cage.flags_at(start);
        if flags & flag::OLD != 0 {
            cage.forget(start..new_start);
        }
        if flags & (flag::OLD | flag::RETAINED) != 0 && cage.is_marked(start) {
            cage.unmark(start);
            cage.mark(new_start);
        }
        if cage.is_marking() && cage.is_reached(start) {
            cage.unreach(start);
            cage.reach(new_start);
        }
        if flags & flag::LARGE != 0 {
            self.collector
                .borrow_mut()
                .spaces
                .large
                .owner(cage, start)
                .start = new_start;
        }
        object + bytes
    }

    /// Drops the end of an object.
    ///
    /// # Safety
    ///
    /// `object` is an object of this heap with `old_size` bytes, and the model reports `new_size`
    /// for it by the next collection.
    #[inline]
    pub unsafe fn shrink(&self, object: usize, old_size: usize, new_size: usize) {
        debug_assert!(MIN_OBJECT_SIZE <= new_size && new_size <= old_size);
        let tail = (object + new_size) as u32..(object + old_size) as u32;
        if !tail.is_empty() {
            if self.cage.is_marking() {
                // The marker may have noted weak slots there, which it will read again.
                (tail.clone().step_by(4)).for_each(|slot| self.cage.store(slot, 0));
            }
            self.cage.write_filler(tail.start, tail.len() as u32);
            if !self.cage.is_young(tail.start) {
                self.cage.forget(tail);
            }
        }
    }

    /// Has [`ObjectModel::finalize`] called when the object dies or the heap is dropped.
    ///
    /// # Safety
    ///
    /// `object` is an object of this heap, and is not registered yet.
    pub unsafe fn register_finalizer(&self, object: usize) {
        let mut collector = self.collector.borrow_mut();
        match self.cage.is_young(object as u32) {
            true => collector.young_finalizable.push(object as u32),
            false => collector.old_finalizable.push(object as u32),
        }
    }

    /// Collects garbage. With a `stack_end`, the registers and the native stack up to that address
    /// are conservative roots. A minor collection may leave a major one requested.
    ///
    /// # Safety
    ///
    /// Every allocated object is initialised, every store went through the write barrier, and all
    /// references that are used afterwards are among the roots. `stack_end` lies in this thread's
    /// stack.
    pub unsafe fn collect(
        &self,
        collection: Collection,
        stack_end: Option<usize>,
        roots: &mut impl Roots,
    ) {
        let mut collector = self.collector.borrow_mut();
        // SAFETY: the caller's promise.
        let candidates = unsafe { Candidates::gather(&collector.spaces, stack_end, roots) };
        collector.collect::<M>(collection, &candidates, roots, &self.external_bytes);
        self.settled_external_bytes.set(self.external_bytes.get());
        let unmet = self
            .requested
            .take()
            .filter(|&requested| requested > collection);
        if let Some(requested) = unmet {
            self.request_collection(requested);
        } else if collection == Collection::Minor {
            self.check_budgets(&mut collector);
        }
    }

    /// Gives every free block back to the system, as for a heap that is going idle.
    pub fn release_free_memory(&self) {
        self.collector.borrow_mut().spaces.blocks.discard_beyond(0);
    }

    pub fn statistics(&self) -> Statistics {
        let Collector {
            spaces,
            policy,
            statistics,
            ..
        } = &*self.collector.borrow();
        Statistics {
            young_bytes: spaces.young_bytes(),
            old_bytes: spaces.old_bytes(),
            external_bytes: self.external_bytes.get(),
            committed_bytes: spaces.blocks.committed_bytes(),
            nursery_size: policy.nursery_size,
            heap_limit: policy.heap_limit,
            ..*statistics
        }
    }
}

impl<M: ObjectModel> Drop for Heap<M> {
    fn drop(&mut self) {
        self.collector.get_mut().finalize_all::<M>();
    }
}
