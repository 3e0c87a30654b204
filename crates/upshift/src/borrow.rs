//! The borrows that the compiler can't check: all the `unsafe` of this crate.

#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;

use upshift_runtime as runtime;

use crate::Context;

impl Context {
    #[inline(always)]
    pub(crate) fn wrap(isolate: &runtime::Isolate) -> &Self {
        let slice = std::ptr::from_ref(std::slice::from_ref(isolate));
        // SAFETY: a context is a transparent wrapper of such a slice.
        unsafe { &*(slice as *const Self) }
    }

    #[inline(always)]
    pub(crate) fn wrap_mut(isolate: &mut runtime::Isolate) -> &mut Self {
        let slice = std::ptr::from_mut(std::slice::from_mut(isolate));
        // SAFETY: as above.
        unsafe { &mut *(slice as *mut Self) }
    }

    /// Lends the Rust value of an external to code that may collect. None if it has another type.
    #[inline(always)]
    pub(crate) fn with_external<T: Any, R>(
        &mut self,
        external: runtime::External,
        run: impl FnOnce(&mut Self, &T) -> R,
    ) -> Option<R> {
        let value = std::ptr::from_ref(external.try_get::<T>(self.raw())?);
        // SAFETY: the value is boxed, and lives as long as the external. That stays on the stack,
        // where the collector sees it, because it is used below.
        let result = run(self, unsafe { &*value });
        std::hint::black_box(external);
        Some(result)
    }

    /// The contents of a buffer. `find` gives them only if no other thread can reach them.
    pub(crate) fn lend_bytes<E>(
        &self,
        find: impl FnOnce(&runtime::Isolate) -> Result<&[Cell<u8>], E>,
    ) -> Result<&[u8], E> {
        let cells = find(self.raw())?;
        // SAFETY: whatever writes to a buffer needs the context exclusively.
        Ok(unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) })
    }

    /// The same, to write to.
    pub(crate) fn lend_bytes_mut<E>(
        &mut self,
        find: impl FnOnce(&runtime::Isolate) -> Result<&[Cell<u8>], E>,
    ) -> Result<&mut [u8], E> {
        let cells = find(self.raw())?;
        // SAFETY: cells may be written, and whatever else touches them needs the context.
        Ok(unsafe { std::slice::from_raw_parts_mut(cells.as_ptr() as *mut u8, cells.len()) })
    }
}
