//! Linux. Code is protected page by page.

use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;

use crate::{Access, Reservation, page_size};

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

/// A spare page follows the code.
pub fn reserve_code(size: usize) -> io::Result<Reservation> {
    Reservation::new(size + page_size())
}

pub fn set_code_writable(
    memory: &Reservation,
    pages: Range<usize>,
    is_writable: bool,
) -> io::Result<()> {
    if !is_writable {
        return memory.protect(pages, Access::ReadExecute);
    }
    // The pages may hold running code, which is lost if they can't become executable again. A
    // process may forbid itself that at any time, or run out of mappings, so the spare page asks first.
    let spare = memory.size() - page_size()..memory.size();
    memory.protect(spare.clone(), Access::ReadExecute)?;
    memory.protect(spare, Access::None)?;
    // A call that fails may have changed some of the pages.
    memory
        .protect(pages.clone(), Access::ReadWrite)
        .inspect_err(|_| _ = memory.protect(pages, Access::ReadExecute))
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
    // For the main thread, glibc needs /proc and a free descriptor, and musl tells only how far the
    // stack has grown.
    let is_whole =
        |told: &Range<usize>| cfg!(not(target_env = "musl")) || !main_stack().contains(&told.start);
    thread_stack().filter(is_whole).unwrap_or_else(main_stack)
}

fn thread_stack() -> Option<Range<usize>> {
    let mut attributes = MaybeUninit::uninit();
    let mut lowest = std::ptr::null_mut();
    let mut size = 0;
    // SAFETY: the attributes are used only after they were initialised, and destroyed once.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    Some(lowest as usize..lowest as usize + size)
}

/// The kernel puts the program's name at the top of the main thread's stack.
fn main_stack() -> Range<usize> {
    /// It maps nothing else within this distance of there.
    const KEPT_FREE: usize = 128 << 20;

    let mut limit = MaybeUninit::<libc::rlimit>::zeroed();
    // SAFETY: the calls write only to the limit, for which zeros are valid.
    let (name, limit) = unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, limit.as_mut_ptr());
        (libc::getauxval(libc::AT_EXECFN), limit.assume_init())
    };
    let top = (name as usize + libc::PATH_MAX as usize).next_multiple_of(page_size());
    top.saturating_sub(KEPT_FREE.min(limit.rlim_cur as usize))..name as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CodeMemory;

    #[test]
    fn the_main_stack_is_found_without_the_c_library() {
        // SAFETY: it only reads the auxiliary vector.
        let on_the_stack = unsafe { libc::getauxval(libc::AT_RANDOM) } as usize;
        assert!(main_stack().contains(&on_the_stack));
    }

    #[test]
    fn a_late_refusal_leaves_earlier_code_runnable() {
        const RETURN: [u8; 4] = match cfg!(target_arch = "aarch64") {
            true => 0xD65F_03C0_u32.to_le_bytes(),
            false => [0xC3; 4],
        };
        let memory = CodeMemory::new(page_size()).unwrap();
        // SAFETY: nothing else uses the memory.
        let write = |at| unsafe { memory.write(at..at + 4, |to| to.copy_from_slice(&RETURN)) };
        write(0).unwrap();
        let mut status = -1;
        // SAFETY: the child, which can't take the ban back, only makes system calls and runs a `ret`.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let ban = libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN);
                // Linux has had it since 6.3.
                let is_banned = libc::prctl(libc::PR_SET_MDWE, ban, 0usize, 0usize, 0usize) == 0;
                let is_refused = write(4).is_err();
                std::mem::transmute::<usize, extern "C" fn()>(memory.start())();
                libc::_exit((is_refused != is_banned).into());
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert_eq!(status, 0);
    }
}
