//! Marking: a depth-first search with an explicit stack and a side bitmap.
//!
//! Finding a reference touches only the bitmap. The object itself is first read after it has
//! waited in a short queue, which gives a prefetch the time to fetch it.
//!
//! The search can stop and go on later. Meanwhile the barrier remembers each old slot that is
//! written, and those slots and the roots are visited again: so whatever the program moves behind
//! the marker's back is found. Young objects are passed over, and are met once they are promoted.

use std::collections::HashMap;

use super::prefetch::PrefetchQueue;
use crate::cage::{Cage, filler_size, flag, is_pointer};
use crate::layout::MAX_SMALL_SIZE;
use crate::space::{Spaces, Span};
use crate::{Collection, ObjectModel, Roots, Tracer};

#[inline(always)]
fn read(slot: usize) -> u32 {
    // SAFETY: the slot was reported to the tracer. It is a root, which is still in place, or in an
    // object that neither moves nor is freed before the marker is done with it.
    unsafe { (slot as *const u32).read() }
}

fn write(slot: usize, value: u32) {
    // SAFETY: as in `read`.
    unsafe { (slot as *mut u32).write(value) }
}

pub(super) struct Marker {
    cage: Cage,
    /// Objects that are reached but not yet traced.
    stack: Vec<u32>,
    /// Weak slots and ephemerons whose targets were not reached when they were found.
    weak_slots: Vec<usize>,
    ephemerons: Vec<(usize, usize)>,
    /// How many of the ephemerons have been looked at again.
    examined: usize,
    /// For each key that is not reached, the head of its list in `waiting_values`.
    waiting: HashMap<u32, u32>,
    /// A value, and the index of the next one that waits for the same key.
    waiting_values: Vec<(u32, Option<u32>)>,
}

impl Marker {
    pub fn new(cage: Cage) -> Self {
        Self {
            cage,
            stack: Vec::new(),
            weak_slots: Vec::new(),
            ephemerons: Vec::new(),
            examined: 0,
            waiting: HashMap::new(),
            waiting_values: Vec::new(),
        }
    }

    /// Visits what can be reached without tracing, and so has no barrier.
    pub fn visit_roots<M: ObjectModel>(&mut self, hits: &[Span], roots: &mut impl Roots) {
        trace_roots::<M>(self.cage, hits, roots, &mut Strong(self));
    }

    /// Traces about so many bytes, and tells whether that was all.
    ///
    /// Each ephemeron is examined once, and then waits for its key to be traced: chains of them
    /// take linear time in whatever order they are found.
    pub fn advance<M: ObjectModel>(&mut self, mut bytes: usize) -> bool {
        loop {
            bytes = self.drain::<M>(bytes);
            if !self.stack.is_empty() || self.examined == self.ephemerons.len() {
                return self.stack.is_empty();
            }
            for index in self.examined..self.ephemerons.len() {
                let (key_slot, value_slot) = self.ephemerons[index];
                let (key, value) = (read(key_slot), read(value_slot));
                if self.is_live(key) {
                    self.visit(value);
                } else if !self.is_live(value) {
                    let next = self
                        .waiting
                        .insert(key - 1, self.waiting_values.len() as u32);
                    self.waiting_values.push((value, next));
                }
            }
            self.examined = self.ephemerons.len();
        }
    }

    /// Marks all that is left, and clears the weak references to the rest. Every young object must
    /// be among the `hits`.
    pub fn finish<M: ObjectModel>(
        mut self,
        spaces: &Spaces,
        hits: &[Span],
        roots: &mut impl Roots,
    ) {
        let cage = self.cage;
        trace_roots::<M>(cage, hits, roots, &mut self);
        self.advance::<M>(usize::MAX);

        for &slot in &self.weak_slots {
            if !self.is_live(read(slot)) {
                write(slot, 0);
            }
        }
        for &(key_slot, value_slot) in &self.ephemerons {
            if !self.is_live(read(key_slot)) {
                write(key_slot, M::TOMBSTONE);
                write(value_slot, M::TOMBSTONE);
            }
        }
        (spaces.old_blocks()).for_each(|block| cage.keep_reached(block));
        for object in spaces.large.starts() {
            match cage.is_reached(object) {
                true => cage.mark(object),
                false => cage.unmark(object),
            }
            cage.unreach(object);
        }
    }

    /// Forgets all that was reached.
    pub fn abandon(self, spaces: &Spaces) {
        (spaces.old_blocks()).for_each(|block| self.cage.clear_reached(block));
        (spaces.large.starts()).for_each(|object| self.cage.unreach(object));
    }

    /// The objects that are reached but not yet traced.
    pub fn pending(&self) -> impl Iterator<Item = u32> {
        self.stack
            .iter()
            .map(|&start| self.cage.skip_fillers(start))
    }

    #[inline(always)]
    fn is_live(&self, value: u32) -> bool {
        let cage = self.cage;
        !is_pointer(value) || cage.flags_at(value) & flag::OLD == 0 || cage.is_reached(value)
    }

    #[inline(always)]
    pub fn visit(&mut self, value: u32) {
        if !self.is_live(value) {
            self.cage.reach(value);
            self.stack.push(value - 1);
        }
    }

    /// Gives what is left of `budget`.
    #[inline(never)]
    fn drain<M: ObjectModel>(&mut self, mut budget: usize) -> usize {
        let cage = self.cage;
        let mut queue = PrefetchQueue::default();
        while budget > 0
            && let Some(mut object) = queue.next(cage, &mut self.stack, |object| object)
        {
            if filler_size(cage.load(object)).is_some() {
                object = self.follow_trimming(object);
            }
            self.visit(cage.load(object));
            // SAFETY: the object was reachable during this marking, and nothing old was freed since.
            let size = unsafe { M::trace(cage.address(object), self) };
            if size <= MAX_SMALL_SIZE {
                cage.reach_lines(object, size);
            }
            budget = budget.saturating_sub(size);
            if !self.waiting.is_empty() {
                self.release_values_of(object);
            }
        }
        self.stack.extend(queue.into_rest());
        budget
    }

    /// Where an object starts that has lost its beginning since it was found.
    #[cold]
    fn follow_trimming(&mut self, former_start: u32) -> u32 {
        let start = self.cage.skip_fillers(former_start);
        self.cage.unreach(former_start);
        self.cage.reach(start);
        start
    }

    #[inline(never)]
    fn release_values_of(&mut self, key: u32) {
        let mut link = self.waiting.remove(&key);
        while let Some(index) = link {
            let (value, next) = self.waiting_values[index as usize];
            self.visit(value);
            link = next;
        }
    }
}

impl Tracer for Marker {
    #[inline(always)]
    fn slot(&mut self, slot: usize) {
        self.visit(read(slot));
    }

    #[inline]
    fn weak_slot(&mut self, slot: usize) {
        if !self.is_live(read(slot)) {
            self.weak_slots.push(slot);
        }
    }

    #[inline]
    fn ephemeron(&mut self, key_slot: usize, value_slot: usize) {
        if self.is_live(read(key_slot)) {
            self.slot(value_slot);
        } else {
            self.ephemerons.push((key_slot, value_slot));
        }
    }

    #[inline]
    fn old_value(&mut self, value: u32) {
        self.visit(value);
    }
}

fn trace_roots<M: ObjectModel>(
    cage: Cage,
    hits: &[Span],
    roots: &mut impl Roots,
    tracer: &mut impl Tracer,
) {
    roots.trace(Collection::Major, tracer);
    for &Span { start, .. } in hits {
        if cage.is_young(start) {
            tracer.old_value(cage.load(start));
            // SAFETY: the object is pinned, and so live.
            unsafe { M::trace(cage.address(start), tracer) };
        } else {
            tracer.old_value(start + 1);
        }
    }
}

/// Passes over weak references, for slots that may be elsewhere by the time that marking ends.
struct Strong<'a>(&'a mut Marker);

impl Tracer for Strong<'_> {
    fn slot(&mut self, slot: usize) {
        self.0.slot(slot);
    }

    fn weak_slot(&mut self, _: usize) {}

    fn ephemeron(&mut self, _: usize, _: usize) {}

    fn old_value(&mut self, value: u32) {
        self.0.visit(value);
    }
}
