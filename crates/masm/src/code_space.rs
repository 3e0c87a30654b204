//! Executable memory, never writable and executable at once.
//!
//! Changing a page's protection is a system call, so a batch of code is laid out side by side and
//! shares one pair of changes. Free ranges are merged with their neighbours and reused best-fit,
//! which keeps live code on few pages.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use upshift_os::{CodeMemory, page_size};

/// Every piece of installed code starts at a multiple of this.
pub const CODE_ALIGNMENT: usize = 32;

const DEFAULT_CAPACITY: usize = 512 << 20;

/// One isolate's executable memory. It takes no address space until the first installation.
///
/// Installing makes neighbouring code briefly unexecutable, so a space's code must run on the
/// thread that installs into it.
#[derive(Debug)]
pub struct CodeSpace {
    capacity: usize,
    region: Option<Arc<Region>>,
    /// Is told why the first installation that fails does so.
    pub on_refusal: Option<fn(&io::Error)>,
}

/// Code in a [`CodeSpace`]. Dropping it frees its range, so it must outlive every frame running it.
#[derive(Debug)]
pub struct InstalledCode {
    region: Arc<Region>,
    address: usize,
    size: usize,
}

#[derive(Debug)]
struct Region {
    memory: CodeMemory,
    free: Mutex<FreeRanges>,
}

/// The unused ranges of a region, as offsets. No two touch.
#[derive(Debug, Default)]
struct FreeRanges {
    size_by_start: BTreeMap<usize, usize>,
    size_and_start: BTreeSet<(usize, usize)>,
    total: usize,
}

impl FreeRanges {
    fn insert(&mut self, start: usize, size: usize) {
        self.size_by_start.insert(start, size);
        self.size_and_start.insert((size, start));
        self.total += size;
    }

    fn remove(&mut self, start: usize, size: usize) {
        self.size_by_start.remove(&start);
        self.size_and_start.remove(&(size, start));
        self.total -= size;
    }

    fn take(&mut self, wanted: usize) -> Option<usize> {
        let &(size, start) = self.size_and_start.range((wanted, 0)..).next()?;
        self.remove(start, size);
        if size > wanted {
            self.insert(start + wanted, size - wanted);
        }
        Some(start)
    }

    /// Frees a range, and returns the free range that it became part of.
    fn give_back(&mut self, mut range: Range<usize>) -> Range<usize> {
        if let Some((&start, &size)) = self.size_by_start.range(..range.start).next_back()
            && start + size == range.start
        {
            self.remove(start, size);
            range.start = start;
        }
        if let Some(&size) = self.size_by_start.get(&range.end) {
            self.remove(range.end, size);
            range.end += size;
        }
        self.insert(range.start, range.len());
        range
    }
}

impl Region {
    fn free(&self) -> MutexGuard<'_, FreeRanges> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The room that code of this size takes. Empty code too gets an address of its own.
fn footprint(size: usize) -> usize {
    size.max(1).next_multiple_of(CODE_ALIGNMENT)
}

impl Default for CodeSpace {
    fn default() -> Self {
        Self::new()
    }
}

impl CodeSpace {
    pub const fn new() -> Self {
        Self::with_capacity(DEFAULT_CAPACITY)
    }

    /// A space that holds at most `capacity` bytes, rounded up to whole pages.
    pub const fn with_capacity(capacity: usize) -> Self {
        Self {
            capacity,
            region: None,
            on_refusal: None,
        }
    }

    /// The bytes that live code takes.
    pub fn size(&self) -> usize {
        self.region
            .as_ref()
            .map_or(0, |region| region.memory.size() - region.free().total)
    }

    /// Whether `address` lies in this space, in live code or not.
    pub fn contains(&self, address: usize) -> bool {
        self.region.as_ref().is_some_and(|region| {
            address.wrapping_sub(region.memory.start()) < region.memory.size()
        })
    }

    /// Installs one piece of code. Fails if the space is full or the system refuses.
    pub fn install(&mut self, code: &[u8]) -> io::Result<InstalledCode> {
        Ok(self.install_batch(&[code])?.remove(0))
    }

    /// Installs all the pieces or none, and returns them in order. Each is freed on its own.
    pub fn install_batch(&mut self, batch: &[impl AsRef<[u8]>]) -> io::Result<Vec<InstalledCode>> {
        let batch: Vec<&[u8]> = batch.iter().map(AsRef::as_ref).collect();
        self.place(&batch).inspect_err(|error| {
            if let Some(tell) = self.on_refusal.take() {
                tell(error);
            }
        })
    }

    fn place(&mut self, batch: &[&[u8]]) -> io::Result<Vec<InstalledCode>> {
        if batch.is_empty() {
            return Ok(Vec::new());
        }
        let region = self.region()?;
        let total = batch.iter().map(|code| footprint(code.len())).sum();
        let start = region
            .free()
            .take(total)
            .ok_or_else(|| io::Error::new(io::ErrorKind::OutOfMemory, "the code space is full"))?;

        // From here on, an early return drops these, which frees the range again.
        let mut installed = Vec::with_capacity(batch.len());
        let mut address = region.memory.start() + start;
        for code in batch {
            installed.push(InstalledCode {
                region: region.clone(),
                address,
                size: code.len(),
            });
            address += footprint(code.len());
        }

        let fill = |bytes: &mut [u8]| {
            for (code, place) in batch.iter().zip(&installed) {
                bytes[place.address - installed[0].address..][..code.len()].copy_from_slice(code);
            }
        };
        // SAFETY: the range was just allocated, and the space's code runs only on this thread.
        unsafe { region.memory.write(start..start + total, fill)? };
        Ok(installed)
    }

    fn region(&mut self) -> io::Result<&Arc<Region>> {
        let region = match self.region.take() {
            Some(region) => region,
            None => {
                let memory = CodeMemory::new(self.capacity.next_multiple_of(page_size()))?;
                let mut free = FreeRanges::default();
                free.insert(0, memory.size());
                Arc::new(Region {
                    memory,
                    free: Mutex::new(free),
                })
            }
        };
        Ok(self.region.insert(region))
    }
}

impl InstalledCode {
    /// The address of the first byte.
    #[inline]
    pub fn address(&self) -> usize {
        self.address
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        address.wrapping_sub(self.address) < self.size
    }
}

impl Drop for InstalledCode {
    fn drop(&mut self) {
        let start = self.address - self.region.memory.start();
        let own = start..start + footprint(self.size);
        // The lock is held until the pages are gone, so that nobody installs into them meanwhile.
        let mut free = self.region.free();
        let merged = free.give_back(own.clone());
        let page = page_size();
        let first = (own.start / page * page).max(merged.start.next_multiple_of(page));
        let end = own.end.next_multiple_of(page).min(merged.end / page * page);
        if first < end {
            self.region.memory.release(first..end);
        }
    }
}
