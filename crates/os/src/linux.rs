//! Linux. Code is protected page by page.

use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;

use crate::{Access, Reservation};

/// The advice that gives pages back.
pub const UNNEEDED: libc::c_int = libc::MADV_DONTNEED;

pub fn discard(memory: &Reservation, pages: Range<usize>) -> io::Result<()> {
    memory.advise(pages, UNNEEDED)
}

pub fn advise_on_huge_pages(memory: &Reservation, pages: Range<usize>, are_wanted: bool) {
    let advice = if are_wanted {
        libc::MADV_HUGEPAGE
    } else {
        libc::MADV_NOHUGEPAGE
    };
    _ = memory.advise(pages, advice);
}

pub fn reserve_code(size: usize) -> io::Result<Reservation> {
    Reservation::new(size)
}

pub fn set_code_writable(
    memory: &Reservation,
    pages: Range<usize>,
    is_writable: bool,
) -> io::Result<()> {
    let access = if is_writable {
        Access::ReadWrite
    } else {
        Access::ReadExecute
    };
    memory.protect(pages, access)
}

/// x86-64 keeps its instruction cache coherent.
#[cfg(not(target_arch = "aarch64"))]
pub fn flush_instruction_cache(_code: &[u8]) {}

/// Writes the code back from the data cache, and then drops what any CPU's instruction cache has of
/// it. The cache type register says how long the lines are, and which step the CPUs can do without.
#[cfg(target_arch = "aarch64")]
pub fn flush_instruction_cache(code: &[u8]) {
    use std::arch::asm;

    const DATA_IS_COHERENT: usize = 1 << 28;
    const INSTRUCTIONS_ARE_COHERENT: usize = 1 << 29;

    let lines = |log_of_words: usize| {
        let (size, range) = (4 << (log_of_words & 15), code.as_ptr_range());
        (range.start as usize / size * size..range.end as usize).step_by(size)
    };
    // SAFETY: Linux lets programs use these instructions on readable memory, which they don't change.
    unsafe {
        let cache_type: usize;
        asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack, preserves_flags));
        if cache_type & DATA_IS_COHERENT == 0 {
            for line in lines(cache_type >> 16) {
                asm!("dc cvau, {}", in(reg) line, options(nostack, preserves_flags));
            }
        }
        asm!("dsb ish", options(nostack, preserves_flags));
        if cache_type & INSTRUCTIONS_ARE_COHERENT == 0 {
            for line in lines(cache_type) {
                asm!("ic ivau, {}", in(reg) line, options(nostack, preserves_flags));
            }
            asm!("dsb ish", options(nostack, preserves_flags));
        }
    }
    crate::refetch_instructions();
}

pub fn stack_bounds() -> Range<usize> {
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
