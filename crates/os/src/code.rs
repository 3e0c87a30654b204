//! Memory for generated code, which a thread can write or run, but never both at once.

use std::io;
use std::ops::Range;

use crate::{Reservation, page_size, system};

/// A range of address space for code, unmapped on drop.
#[derive(Debug)]
pub struct CodeMemory {
    /// It may be larger than was asked for.
    reservation: Reservation,
    size: usize,
}

impl CodeMemory {
    /// Reserves `size` bytes, a whole number of pages.
    pub fn new(size: usize) -> io::Result<Self> {
        system::reserve_code(size).map(|reservation| Self { reservation, size })
    }

    pub fn start(&self) -> usize {
        self.reservation.start() as usize
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Lets `fill` write a range of offsets, and makes that ready to run. If the system refuses, the
    /// code that is there already can still run.
    ///
    /// # Safety
    ///
    /// Nothing else uses the range meanwhile, and no other thread runs code on its pages.
    pub unsafe fn write(
        &self,
        range: Range<usize>,
        fill: impl FnOnce(&mut [u8]),
    ) -> io::Result<()> {
        let page = page_size();
        let pages = range.start / page * page..range.end.next_multiple_of(page);
        system::set_code_writable(&self.reservation, pages.clone(), true)?;
        // SAFETY: the pages are ours and writable, and the caller vouches for the rest.
        let bytes = unsafe {
            std::slice::from_raw_parts_mut(self.reservation.start().add(range.start), range.len())
        };
        fill(bytes);
        system::set_code_writable(&self.reservation, pages, false)?;
        system::flush_instruction_cache(bytes);
        Ok(())
    }

    /// Lets the system take back some whole pages. A refusal only leaves them resident.
    pub fn release(&self, pages: Range<usize>) {
        _ = self.reservation.advise(pages, system::UNNEEDED);
    }
}

/// Drops the instructions that this CPU has fetched ahead. A thread needs that before it runs code
/// that another thread wrote.
#[inline]
pub fn refetch_instructions() {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a barrier changes nothing.
    unsafe {
        std::arch::asm!("isb", options(nostack, preserves_flags));
    }
}
