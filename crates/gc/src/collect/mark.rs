//! Marking: a depth-first search with an explicit stack and a side bitmap.
//!
//! Finding a reference touches only the bitmap. The object itself is first read after it has
//! waited in a short queue, which gives a prefetch the time to fetch it.

use std::collections::HashMap;

use super::prefetch::PrefetchQueue;
use crate::cage::{Cage, flag, is_pointer};
use crate::layout::{HEAP_START, MAX_SMALL_SIZE};
use crate::space::{Spaces, Span};
use crate::{Collection, ObjectModel, Roots, Tracer};

/// Marks all that is reachable, and clears the weak references to the rest.
pub(super) fn mark<M: ObjectModel>(spaces: &Spaces, hits: &[Span], roots: &mut impl Roots) {
    let cage = spaces.cage;
    for block in spaces.blocks.opened() {
        let flags = cage.flags(block);
        if flags != 0 && flags & flag::LARGE == 0 {
            cage.clear_marks(block);
            cage.clear_line_marks(block);
        }
    }
    spaces.large.starts().for_each(|object| cage.unmark(object));

    let mut marker = Marker {
        cage,
        stack: Vec::new(),
        weak_slots: Vec::new(),
        ephemerons: Vec::new(),
        waiting: HashMap::new(),
        waiting_values: Vec::new(),
    };
    hits.iter()
        .for_each(|object| marker.visit(object.start + 1));
    roots.trace(Collection::Major, &mut marker);
    marker.reach_fixpoint::<M>();

    for &slot in &marker.weak_slots {
        if !marker.is_live(read(slot)) {
            write(slot, 0);
        }
    }
    for &(key_slot, value_slot) in &marker.ephemerons {
        if !marker.is_live(read(key_slot)) {
            write(key_slot, M::TOMBSTONE);
            write(value_slot, M::TOMBSTONE);
        }
    }
}

#[inline(always)]
fn read(slot: usize) -> u32 {
    // SAFETY: the slot was reported to the tracer, and nothing moves during marking.
    unsafe { (slot as *const u32).read() }
}

fn write(slot: usize, value: u32) {
    // SAFETY: as in `read`.
    unsafe { (slot as *mut u32).write(value) }
}

struct Marker {
    cage: Cage,
    /// Objects that are marked but not yet traced.
    stack: Vec<u32>,
    /// Weak slots and ephemerons whose targets were unmarked when they were found.
    weak_slots: Vec<usize>,
    ephemerons: Vec<(usize, usize)>,
    /// For each unmarked key, the head of its list in `waiting_values`.
    waiting: HashMap<u32, u32>,
    /// A value, and the index of the next one that waits for the same key.
    waiting_values: Vec<(u32, Option<u32>)>,
}

impl Marker {
    #[inline(always)]
    fn is_live(&self, value: u32) -> bool {
        !is_pointer(value) || value < HEAP_START as u32 || self.cage.is_marked(value)
    }

    #[inline(always)]
    fn visit(&mut self, value: u32) {
        if !self.is_live(value) {
            self.cage.mark(value);
            self.stack.push(value - 1);
        }
    }

    /// Each ephemeron is examined once, and then waits for its key to be traced: chains of them
    /// take linear time in whatever order they are found.
    fn reach_fixpoint<M: ObjectModel>(&mut self) {
        let mut examined = 0;
        self.drain::<M>();
        while examined < self.ephemerons.len() {
            for index in examined..self.ephemerons.len() {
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
            examined = self.ephemerons.len();
            self.drain::<M>();
        }
    }

    #[inline(never)]
    fn drain<M: ObjectModel>(&mut self) {
        let cage = self.cage;
        let mut queue = PrefetchQueue::default();
        while let Some(object) = queue.next(cage, &mut self.stack, |object| object) {
            self.visit(cage.load(object));
            // SAFETY: the object is reachable, and so initialised.
            let size = unsafe { M::trace(cage.address(object), self) };
            if size <= MAX_SMALL_SIZE {
                cage.mark_lines(object, size);
            }
            if !self.waiting.is_empty() {
                self.release_values_of(object);
            }
        }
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
