//! The bounds of the running thread's stack.

use std::cell::OnceCell;
use std::mem::MaybeUninit;
use std::ops::Range;

/// The addresses that the current thread's stack may use. It grows down from the end.
pub fn stack_bounds() -> Range<usize> {
    thread_local! {
        // Asking reads /proc/self/maps on the main thread, which takes up to a millisecond.
        static BOUNDS: OnceCell<Range<usize>> = const { OnceCell::new() };
    }
    BOUNDS.with(|bounds| bounds.get_or_init(ask_the_system).clone())
}

fn ask_the_system() -> Range<usize> {
    let mut attributes = MaybeUninit::uninit();
    let mut lowest = std::ptr::null_mut();
    let mut size = 0;
    // SAFETY: the attributes are used only after they were initialised, and destroyed once.
    unsafe {
        let status = libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr());
        assert_eq!(status, 0, "the system does not tell this thread's stack");
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    lowest as usize..lowest as usize + size
}
