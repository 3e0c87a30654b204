//! macOS on AArch64. Code lies in a `MAP_JIT` mapping, whose protection never changes: each thread
//! has a switch that lets it either write or run all such memory.

use std::io;
use std::ops::Range;

use crate::Reservation;

/// The advice that gives pages back. They may keep their contents.
pub const UNNEEDED: libc::c_int = libc::MADV_FREE;

unsafe extern "C" {
    fn sys_icache_invalidate(start: *mut libc::c_void, length: usize);
}

/// No advice both frees pages and zeroes them, so fresh ones are mapped in their place.
pub fn discard(memory: &Reservation, pages: Range<usize>) -> io::Result<()> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
    let (address, protection) = (memory.address(&pages), libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: the range is ours, and is only reached through raw pointers.
    match unsafe { libc::mmap(address, pages.len(), protection, flags, -1, 0) } {
        libc::MAP_FAILED => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// There are none.
pub fn advise_on_huge_pages(_memory: &Reservation, _pages: Range<usize>, _are_wanted: bool) {}

pub fn reserve_code(size: usize) -> io::Result<Reservation> {
    let protection = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
    Reservation::map(size, protection, libc::MAP_JIT)
}

pub fn set_code_writable(
    _memory: &Reservation,
    _pages: Range<usize>,
    is_writable: bool,
) -> io::Result<()> {
    // SAFETY: it only sets this thread's switch.
    unsafe { libc::pthread_jit_write_protect_np((!is_writable).into()) };
    Ok(())
}

pub fn flush_instruction_cache(code: &[u8]) {
    // SAFETY: the range is mapped, and its contents don't change.
    unsafe { sys_icache_invalidate(code.as_ptr().cast_mut().cast(), code.len()) };
}

pub fn stack_bounds() -> Range<usize> {
    // SAFETY: the thread is this one.
    unsafe {
        let thread = libc::pthread_self();
        let end = libc::pthread_get_stackaddr_np(thread) as usize;
        end - libc::pthread_get_stacksize_np(thread)..end
    }
}
