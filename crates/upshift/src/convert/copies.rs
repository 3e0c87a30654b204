//! Counts what a conversion makes on the Rust side.
//!
//! A small value can stand for a huge one: a sparse array, or one string in a million places. So
//! while a conversion lasts, its result counts towards the memory limit.

use std::cell::Cell;

use upshift_runtime::JsResult;

use crate::Context;

/// The limit is looked at whenever the count passes a multiple of this.
const STEP: usize = 64 << 10;

/// The bytes so far. None outside the conversion of a collection.
#[derive(Default)]
struct Copied(Cell<Option<usize>>);

impl Context {
    /// Runs the conversion of something that has many parts.
    #[inline]
    pub(crate) fn copying<T>(&mut self, run: impl FnOnce(&mut Self) -> JsResult<T>) -> JsResult<T> {
        let outer = self.state::<Copied>().0.get();
        self.state::<Copied>().0.set(outer.or(Some(0)));
        let result = self.raw().check_stack().and_then(|()| run(self));
        if outer.is_none() {
            self.state::<Copied>().0.set(None);
        }
        result
    }

    /// Comes before that many bytes are allocated.
    #[inline]
    pub(crate) fn count_copy(&mut self, bytes: usize) -> JsResult<()> {
        let copied = &self.state::<Copied>().0;
        let Some(before) = copied.get() else {
            return Ok(());
        };
        let after = before.saturating_add(bytes);
        copied.set(Some(after));
        match after / STEP > before / STEP {
            true => self.raw_mut().reserve_external_memory(after),
            false => Ok(()),
        }
    }
}
