//! Rust values that the collected heap owns.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::types::External;
use crate::{Generation, Isolate};

/// The box with a small value, and the entry in the list of finalisers.
const OVERHEAD: usize = 128;

/// It stands in for a `dyn Any`, so that a thin pointer leads straight to the value.
struct Header {
    type_id: TypeId,
    counted_bytes: usize,
    drop: unsafe fn(*mut Header),
}

#[repr(C)]
struct Contents<T> {
    header: Header,
    value: T,
}

/// # Safety
/// The header is that of a boxed `Contents<T>`, which is not used again.
unsafe fn drop_boxed<T>(header: *mut Header) {
    // SAFETY: the caller's promise.
    drop(unsafe { Box::from_raw(header.cast::<Contents<T>>()) });
}

impl External {
    /// `counted_bytes` go towards the memory limit until the value is dropped. Being `Send`, the
    /// value can't hold a `Value`.
    pub fn new(isolate: &Isolate, value: impl Any + Send, counted_bytes: usize) -> Self {
        Self::new_in(isolate, value, counted_bytes, Generation::Young)
    }

    pub(crate) fn new_in<T: Any + Send>(
        isolate: &Isolate,
        value: T,
        counted_bytes: usize,
        generation: Generation,
    ) -> Self {
        let counted_bytes = counted_bytes + OVERHEAD;
        let external: Self = isolate.allocate_zeroed(0, generation);
        let header = Header {
            type_id: TypeId::of::<T>(),
            counted_bytes,
            drop: drop_boxed::<T>,
        };
        let contents = Box::new(Contents { header, value });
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
        // SAFETY: the contents live until a collection finds this object dead, and the header tells
        // their type.
        unsafe {
            ((*self.header()).type_id == TypeId::of::<T>())
                .then(|| &(*self.header().cast::<Contents<T>>()).value)
        }
    }

    #[inline]
    fn header(self) -> *mut Header {
        self.pointer() as *mut Header
    }

    /// Changes how many bytes the value counts for.
    pub fn recount(self, isolate: &Isolate, counted_bytes: usize) {
        let counted_bytes = counted_bytes + OVERHEAD;
        // SAFETY: as in `try_get`; borrows of the contents cover only their value.
        let before = unsafe { (&raw mut (*self.header()).counted_bytes).replace(counted_bytes) };
        isolate.remove_external_bytes(before);
        isolate.add_external_bytes(counted_bytes);
    }

    /// Has the value count for more bytes.
    pub fn count_more(self, isolate: &Isolate, bytes: usize) {
        // SAFETY: as in `recount`.
        unsafe { (*self.header()).counted_bytes += bytes };
        isolate.add_external_bytes(bytes);
    }

    /// # Safety
    /// The object is dead.
    pub(crate) unsafe fn drop_contents(self) -> usize {
        // SAFETY: as in `try_get`.
        let Header {
            counted_bytes,
            drop,
            ..
        } = *unsafe { &*self.header() };
        // A host's destructor must not leave a collection half done. The panic hook has told of it.
        // SAFETY: the function was made for these contents, and is called once.
        _ = catch_unwind(AssertUnwindSafe(|| unsafe { drop(self.header()) }))
            .map_err(crate::panic_message);
        counted_bytes
    }
}
