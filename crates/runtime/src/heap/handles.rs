//! Handles: roots that any thread may clone and drop.
//!
//! A handle shares its slot with the isolate, so a slot with one owner is free. Dropping a handle
//! therefore needs neither a lock nor the isolate, and making one seldom allocates.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::Value;
use crate::Isolate;

/// Fewer slots than this are not worth a sweep.
const LEAST_SWEPT: usize = 64;

/// Keeps a value alive for as long as it or a clone exists.
#[derive(Clone)]
pub struct Handle(Arc<Slot>);

struct Slot {
    owner: u64,
    /// Only the thread that has the isolate touches it.
    word: AtomicU32,
}

pub(crate) struct Handles {
    /// No other isolate of the process ever has this number.
    owner: u64,
    used: Vec<Arc<Slot>>,
    free: Vec<Arc<Slot>>,
    sweep_at: usize,
}

impl Default for Handles {
    fn default() -> Self {
        static NEXT_OWNER: AtomicU64 = AtomicU64::new(0);
        Self {
            owner: NEXT_OWNER.fetch_add(1, Relaxed),
            used: Vec::new(),
            free: Vec::new(),
            sweep_at: LEAST_SWEPT,
        }
    }
}

impl Handles {
    #[inline(never)]
    fn sweep(&mut self) {
        let dropped = self
            .used
            .extract_if(.., |slot| Arc::strong_count(slot) == 1);
        self.free.extend(dropped);
        self.sweep_at = (2 * self.used.len()).max(LEAST_SWEPT);
        self.free.truncate(self.sweep_at);
    }

    /// The address of each word that a handle still needs.
    pub(crate) fn live_slots(&mut self) -> impl Iterator<Item = usize> {
        self.sweep();
        self.used.iter().map(|slot| slot.word.as_ptr() as usize)
    }
}

impl Isolate {
    #[inline]
    pub fn new_handle(&self, value: impl Into<Value>) -> Handle {
        let mut handles = self.roots.handles.borrow_mut();
        if handles.used.len() >= handles.sweep_at {
            handles.sweep();
        }
        let slot = handles.free.pop().unwrap_or_else(|| {
            Arc::new(Slot {
                owner: handles.owner,
                word: AtomicU32::new(0),
            })
        });
        slot.word.store(value.into().tagged().0, Relaxed);
        handles.used.push(Arc::clone(&slot));
        Handle(slot)
    }

    /// None for a handle of another isolate.
    #[inline]
    pub fn open_handle(&self, handle: &Handle) -> Option<Value> {
        (handle.0.owner == self.roots.handles.borrow().owner)
            .then(|| Value::widen(handle.0.word.load(Relaxed), self.base()))
    }
}
