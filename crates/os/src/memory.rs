//! Address space: reserved without access, and opened a range at a time.

use std::io;
use std::ops::Range;

use crate::system;

/// What may be done with a range of pages. None is ever both writable and executable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    None,
    ReadWrite,
    ReadExecute,
}

/// A range of address space, unmapped on drop.
#[derive(Debug)]
pub struct Reservation {
    start: usize,
    size: usize,
}

pub fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn check(status: libc::c_int) -> io::Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

impl Reservation {
    /// Reserves `size` bytes, a whole number of pages, with no access.
    pub fn new(size: usize) -> io::Result<Self> {
        Self::map(size, libc::PROT_NONE, libc::MAP_NORESERVE)
    }

    pub(crate) fn map(
        size: usize,
        protection: libc::c_int,
        flags: libc::c_int,
    ) -> io::Result<Self> {
        let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: an anonymous mapping at an address of the kernel's choice disturbs nothing.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, protection, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let start = start as usize;
        Ok(Self { start, size })
    }

    /// Reserves `size` bytes such that the address `offset` bytes in is a multiple of `alignment`.
    pub fn aligned(size: usize, offset: usize, alignment: usize) -> io::Result<Self> {
        let mut whole = Self::new(size + alignment)?;
        let start = (whole.start + offset).next_multiple_of(alignment) - offset;
        // Trimming fails if the process is out of mappings. What is gone by then may be another
        // thread's already, so it must not be unmapped again.
        whole.unmap(0..start - whole.start)?;
        (whole.start, whole.size) = (start, whole.start + whole.size - start);
        whole.unmap(size..whole.size)?;
        whole.size = size;
        Ok(whole)
    }

    fn unmap(&self, range: Range<usize>) -> io::Result<()> {
        if range.is_empty() {
            return Ok(());
        }
        // SAFETY: the range is ours, and the caller takes it out of the reservation.
        check(unsafe { libc::munmap(self.address(&range), range.len()) })
    }

    pub fn start(&self) -> *mut u8 {
        self.start as *mut u8
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Sets the access to a page-aligned range of offsets.
    pub fn protect(&self, range: Range<usize>, access: Access) -> io::Result<()> {
        let protection = match access {
            Access::None => libc::PROT_NONE,
            Access::ReadWrite => libc::PROT_READ | libc::PROT_WRITE,
            Access::ReadExecute => libc::PROT_READ | libc::PROT_EXEC,
        };
        // SAFETY: the range is ours, and is only reached through raw pointers.
        check(unsafe { libc::mprotect(self.address(&range), range.len(), protection) })
    }

    /// Gives some writable pages back to the system. They read as zero afterwards.
    pub fn discard(&self, range: Range<usize>) -> io::Result<()> {
        system::discard(self, range)
    }

    /// Asks for huge pages behind a range. It is a hint, so a refusal is no error.
    pub fn prefer_huge_pages(&self, range: Range<usize>) {
        system::advise_on_huge_pages(self, range, true);
    }

    /// Asks for small pages behind a range that is used sparsely. This too is a hint.
    pub fn avoid_huge_pages(&self, range: Range<usize>) {
        system::advise_on_huge_pages(self, range, false);
    }

    pub(crate) fn advise(&self, range: Range<usize>, advice: libc::c_int) -> io::Result<()> {
        // SAFETY: as in `protect`.
        check(unsafe { libc::madvise(self.address(&range), range.len(), advice) })
    }

    pub(crate) fn address(&self, range: &Range<usize>) -> *mut libc::c_void {
        assert!(range.start <= range.end && range.end <= self.size);
        // An emulator that reports large pages may accept small ones.
        debug_assert!(((self.start + range.start) | range.len()).is_multiple_of(page_size()));
        (self.start + range.start) as *mut _
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and its owner is done with it.
        unsafe { libc::munmap(self.start as *mut _, self.size) };
    }
}
