//! Where objects live: a pool of blocks, and the three spaces that draw on it.
//!
//! Generated code allocates without recording where objects start. Instead each space logs its
//! *spans*: the ranges it has filled, none longer than a block. A span holds objects and fillers
//! back to back, so it can be walked, and everything in it was live at or allocated since the last
//! collection of its generation.

mod blocks;
mod large;
mod old;
mod young;

use std::ops::Range;

pub(crate) use blocks::Blocks;
pub(crate) use large::LargeSpace;
pub(crate) use old::OldSpace;
pub(crate) use young::YoungSpace;

use crate::ObjectModel;
use crate::cage::{Block, Bump, Cage, filler_size, flag};

pub(crate) type Span = Range<u32>;

pub(crate) struct Spaces {
    pub cage: Cage,
    pub blocks: Blocks,
    pub young: YoungSpace,
    pub old: OldSpace,
    pub large: LargeSpace,
}

impl Spaces {
    pub fn new(poison: bool) -> std::io::Result<Self> {
        let blocks = Blocks::new(poison)?;
        Ok(Self {
            cage: blocks.cage,
            blocks,
            young: YoungSpace::default(),
            old: OldSpace::default(),
            large: LargeSpace::default(),
        })
    }

    /// The blocks of small old objects.
    pub fn old_blocks(&self) -> impl Iterator<Item = Block> {
        let blocks = self.blocks.opened();
        blocks.filter(|&block| self.cage.flags(block) == flag::OLD)
    }

    pub fn old_bytes(&self) -> usize {
        self.old.bytes + self.large.old_bytes
    }

    pub fn young_bytes(&self) -> usize {
        self.young.allocated_bytes + self.young.survivor_bytes + self.large.young_bytes
    }
}

/// The spans that a bump allocator has filled, and the start of the one it is filling.
#[derive(Default)]
pub(crate) struct SpanLog {
    pub spans: Vec<Span>,
    open_start: u32,
}

impl SpanLog {
    /// Logs what `bump` has allocated so far. It may go on allocating.
    pub fn flush(&mut self, bump: Bump) {
        let top = bump.top as u32;
        if self.open_start < top {
            self.spans.push(self.open_start..top);
        }
        self.open_start = top;
    }

    /// Logs what `bump` has allocated, and returns an allocator for `range` to replace it.
    pub fn switch(&mut self, cage: Cage, bump: Bump, range: Range<u32>) -> Bump {
        self.flush(bump);
        self.open_start = range.start;
        Bump {
            top: cage.address(range.start),
            limit: cage.address(range.end),
        }
    }
}

/// The extents of the objects in a span.
pub(crate) fn objects_in<M: ObjectModel>(cage: Cage, mut span: Span) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        while !span.is_empty() {
            match filler_size(cage.load(span.start)) {
                Some(size) => span.start += size,
                None => {
                    let object = extent::<M>(cage, span.start);
                    span.start = object.end;
                    return Some(object);
                }
            }
        }
        None
    })
}

/// The bytes of the object that starts at `object`, which must not have been forwarded.
#[inline]
pub(crate) fn extent<M: ObjectModel>(cage: Cage, object: u32) -> Span {
    // SAFETY: objects are initialised whenever the collector runs.
    object..object + unsafe { M::size(cage.address(object)) } as u32
}
