//! The bounds of the running thread's stack.

use std::cell::OnceCell;
use std::ops::Range;

/// The addresses that the current thread's stack may use. It grows down from the end.
///
/// A coroutine's stack lies outside them, as does that of a thread that the system can't describe.
pub fn stack_bounds() -> Range<usize> {
    thread_local! {
        // For the main thread, Linux reads /proc/self/maps, which takes up to a millisecond.
        static BOUNDS: OnceCell<Range<usize>> = const { OnceCell::new() };
    }
    BOUNDS.with(|bounds| bounds.get_or_init(crate::system::stack_bounds).clone())
}
