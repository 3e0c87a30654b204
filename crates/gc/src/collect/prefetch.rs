//! A short queue between a work stack and the loop that empties it.
//!
//! Tracing is bound by cache misses, and a stack hands back at once what was just pushed. Waiting
//! in the queue gives a prefetch the time to finish, and lets several misses overlap.

use crate::cage::Cage;
use crate::cpu::prefetch;

const DISTANCE: usize = 16;

#[derive(Default)]
pub(super) struct PrefetchQueue {
    entries: [u32; DISTANCE],
    head: usize,
    tail: usize,
}

impl PrefetchQueue {
    /// The entries that are still waiting.
    pub fn into_rest(self) -> impl Iterator<Item = u32> {
        (self.head..self.tail).map(move |index| self.entries[index % DISTANCE])
    }

    /// Tops the queue up from `stack` and takes the oldest entry. `object_of` tells which
    /// object an entry leads to.
    #[inline(always)]
    pub fn next(
        &mut self,
        cage: Cage,
        stack: &mut Vec<u32>,
        object_of: impl Fn(u32) -> u32,
    ) -> Option<u32> {
        while self.tail - self.head < DISTANCE
            && let Some(entry) = stack.pop()
        {
            let object = cage.address(object_of(entry));
            prefetch(object);
            // It may reach into the next line, and its children were often allocated just before it.
            prefetch(object + 32);
            prefetch(object - 64);
            self.entries[self.tail % DISTANCE] = entry;
            self.tail += 1;
        }
        (self.head < self.tail).then(|| {
            self.head += 1;
            self.entries[(self.head - 1) % DISTANCE]
        })
    }
}
