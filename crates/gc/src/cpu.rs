//! The two things that the collector needs from the processor: prefetching, and its registers.

use std::arch::asm;

/// Starts loading the cache line at `address`, which need not be mapped.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults and changes nothing.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("prefetcht0 [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

/// Visits the callee-saved registers and each word of the stack from here up to `end`.
///
/// A caller's register is either still intact or was saved in this function's own frame, and the
/// scan covers both.
///
/// # Safety
///
/// `end` lies in the current thread's stack, or below the stack pointer.
#[inline(never)]
pub(crate) unsafe fn scan_stack(end: usize, mut visit: impl FnMut(usize)) {
    let mut registers = [0usize; 20];
    let stack_pointer: usize;
    // SAFETY: the stores stay within `registers`.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rdi], rbx", "mov [rdi + 8], rbp", "mov [rdi + 16], r12",
            "mov [rdi + 24], r13", "mov [rdi + 32], r14", "mov [rdi + 40], r15",
            "mov rax, rsp",
            in("rdi") registers.as_mut_ptr(), out("rax") stack_pointer,
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "stp x29, x30, [x0, 80]",
            "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]",
            "stp d12, d13, [x0, 128]", "stp d14, d15, [x0, 144]",
            "mov x1, sp",
            in("x0") registers.as_mut_ptr(), out("x1") stack_pointer,
        );
    }
    registers.iter().copied().for_each(&mut visit);
    for address in (stack_pointer..end).step_by(size_of::<usize>()) {
        // SAFETY: the caller vouches for the range. The read is volatile because the compiler
        // must assume nothing about other functions' frames.
        visit(unsafe { (address as *const usize).read_volatile() });
    }
}
