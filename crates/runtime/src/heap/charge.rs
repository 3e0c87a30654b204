//! Working memory outside the heap, which counts towards the memory limit while it is in use.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Isolate, JsResult, Termination};

/// The cage has this much room beyond the greatest limit, and more.
const MOST_OVERDRAFT: usize = 128 << 20;
const LEAST_CHECKED: usize = 16 << 10;

/// Bytes that count for an isolate until this is dropped. It starts with none.
#[derive(Default)]
pub struct Charge {
    bytes: usize,
    total: Option<Arc<AtomicUsize>>,
}

impl Charge {
    pub fn new(isolate: &mut Isolate, bytes: usize) -> JsResult<Self> {
        let mut charge = Self::default();
        charge.raise_to(isolate, bytes).map(|()| charge)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// It may collect, and terminates if there is no room.
    #[inline]
    pub fn raise_to(&mut self, isolate: &mut Isolate, bytes: usize) -> JsResult<()> {
        if bytes > self.bytes {
            isolate.reserve_external_memory(bytes - self.bytes)?;
            let total = self
                .total
                .get_or_insert_with(|| Arc::clone(&isolate.charged_bytes));
            total.fetch_add(bytes - self.bytes, Relaxed);
            self.bytes = bytes;
        }
        Ok(())
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        if let Some(total) = &self.total {
            total.fetch_sub(self.bytes, Relaxed);
        }
    }
}

impl Isolate {
    #[inline]
    pub(crate) fn charged_bytes(&self) -> usize {
        self.charged_bytes.load(Relaxed)
    }

    /// All that counts towards the memory limit, with garbage that has not been collected.
    pub fn memory_in_use(&self) -> usize {
        let heap = self.heap_statistics();
        heap.young_bytes + heap.old_bytes + heap.external_bytes + self.charged_bytes()
    }

    pub fn memory_limit(&self) -> usize {
        self.heap_statistics().heap_limit
    }

    /// Whether a step that can't collect may take `bytes` more. Since garbage counts too, it may go
    /// a quarter past the limit.
    pub fn can_afford(&self, bytes: usize) -> bool {
        let limit = self.memory_limit();
        self.memory_in_use().saturating_add(bytes) <= limit + (limit / 4).min(MOST_OVERDRAFT)
    }

    /// For a step that can neither collect nor throw. If it gives false a termination has begun, and
    /// the step may give any result.
    #[inline]
    pub fn may_take(&self, bytes: usize) -> bool {
        bytes < LEAST_CHECKED || self.check_limits(bytes).is_ok()
    }

    /// For each stretch of a long step that can't collect, and needs `bytes` of working memory.
    pub fn check_limits(&self, bytes: usize) -> JsResult<()> {
        self.check_termination()?;
        match self.can_afford(bytes) {
            true => Ok(()),
            false => Err(self.terminate(Termination::OutOfMemory)),
        }
    }
}
