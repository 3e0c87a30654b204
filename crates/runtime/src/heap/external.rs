//! Rust values that the collected heap owns.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::types::External;
use crate::{Generation, Isolate};

/// The two boxes with a small value, and the entry in the list of finalisers.
const OVERHEAD: usize = 128;

struct Contents {
    counted_bytes: usize,
    value: Box<dyn Any + Send>,
}

impl External {
    /// `counted_bytes` go towards the memory limit until the value is dropped. Being `Send`, the
    /// value can't hold a `Value`.
    pub fn new(isolate: &Isolate, value: impl Any + Send, counted_bytes: usize) -> Self {
        Self::new_in(isolate, value, counted_bytes, Generation::Young)
    }

    pub(crate) fn new_in(
        isolate: &Isolate,
        value: impl Any + Send,
        counted_bytes: usize,
        generation: Generation,
    ) -> Self {
        let counted_bytes = counted_bytes + OVERHEAD;
        let external: Self = isolate.allocate_zeroed(0, generation);
        let contents = Box::new(Contents {
            counted_bytes,
            value: Box::new(value),
        });
        external.set_pointer(Box::into_raw(contents) as usize);
        isolate.add_external_bytes(counted_bytes);
        // SAFETY: the object is new.
        unsafe {
            isolate
                .heap
                .register_finalizer(external.as_value().address())
        };
        external
    }

    /// Borrows the value, for as long as nothing can collect. Panics if it has another type.
    #[inline]
    pub fn get<T: Any>(self, isolate: &Isolate) -> &T {
        self.try_get(isolate)
            .expect("an external value has another type")
    }

    #[inline]
    pub fn try_get<T: Any>(self, _: &Isolate) -> Option<&T> {
        // SAFETY: the contents live until a collection finds this object dead.
        unsafe { &*(self.pointer() as *const Contents) }
            .value
            .downcast_ref()
    }

    /// Changes how many bytes the value counts for.
    pub fn recount(self, isolate: &Isolate, counted_bytes: usize) {
        let counted_bytes = counted_bytes + OVERHEAD;
        // SAFETY: as in `try_get`; borrows of the contents cover only their value.
        let before = unsafe {
            (&raw mut (*(self.pointer() as *mut Contents)).counted_bytes).replace(counted_bytes)
        };
        isolate.remove_external_bytes(before);
        isolate.add_external_bytes(counted_bytes);
    }

    /// Has the value count for more bytes.
    pub fn count_more(self, isolate: &Isolate, bytes: usize) {
        // SAFETY: as in `recount`.
        unsafe { (*(self.pointer() as *mut Contents)).counted_bytes += bytes };
        isolate.add_external_bytes(bytes);
    }

    /// # Safety
    /// The object is dead.
    pub(crate) unsafe fn drop_contents(self) -> usize {
        // SAFETY: the pointer came from `Box::into_raw`, and is dropped once.
        let contents = unsafe { Box::from_raw(self.pointer() as *mut Contents) };
        let counted_bytes = contents.counted_bytes;
        // A host's destructor must not leave a collection half done. The panic hook has told of it.
        _ = catch_unwind(AssertUnwindSafe(|| drop(contents)));
        counted_bytes
    }
}
