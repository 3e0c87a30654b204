//! Conservative roots: from words that might be pointers to the objects that they hit.
//!
//! A word counts only if it falls in a span or in an object that the last major collection marked.
//! Memory anywhere else may hold the remains of dead objects, whose slots dangle. The words are
//! sorted, so only spans with a hit are walked, and each of them once.

use std::ops::Range;

use crate::cage::{Cage, block_range, flag};
use crate::layout::BLOCK_SHIFT;
use crate::space::{Spaces, Span, extent, objects_in};
use crate::{ObjectModel, Roots, cpu};

/// The offsets that the conservative roots might refer to, in order.
pub(crate) struct Candidates {
    offsets: Vec<u32>,
    pub scanned_bytes: usize,
}

impl Candidates {
    /// # Safety
    ///
    /// As for [`cpu::scan_stack`].
    pub unsafe fn gather(
        spaces: &Spaces,
        stack_end: Option<usize>,
        roots: &mut impl Roots,
    ) -> Self {
        let opened = spaces.blocks.opened();
        let heap = block_range(opened.start).start..=opened.end << BLOCK_SHIFT;
        let mut offsets = Vec::new();
        let mut scanned_bytes = 0;
        let mut visit = |word: usize| {
            scanned_bytes += size_of::<usize>();
            // The low half of a full pointer is its offset, so halves cover those as well.
            for half in [word as u32, (word >> 32) as u32] {
                if heap.contains(&half) {
                    offsets.push(half);
                    // It may point just past the object that it stands for.
                    if half % 4 == 0 {
                        offsets.push(half - 1);
                    }
                }
            }
        };
        if let Some(end) = stack_end {
            // SAFETY: the caller's promise.
            unsafe { cpu::scan_stack(end, &mut visit) };
        }
        roots.conservative_ranges(&mut |words| words.iter().copied().for_each(&mut visit));
        offsets.sort_unstable();
        offsets.dedup();
        Self {
            offsets,
            scanned_bytes,
        }
    }

    /// The young objects that are hit, in address order.
    pub fn young_objects<M: ObjectModel>(&self, spaces: &mut Spaces) -> Vec<Span> {
        let cage = spaces.cage;
        let offsets = self.in_generation(cage, flag::YOUNG);
        let mut hits = large_hits::<M>(spaces, &offsets);
        for span in &spaces.young.log.spans {
            search_span::<M>(cage, span, &offsets, &mut hits);
        }
        hits.sort_unstable_by_key(|object| object.start);
        hits
    }

    /// The old objects that are hit, some perhaps more than once.
    pub fn old_objects<M: ObjectModel>(&self, spaces: &mut Spaces) -> Vec<Span> {
        let cage = spaces.cage;
        let offsets = self.in_generation(cage, flag::OLD);
        let mut hits = large_hits::<M>(spaces, &offsets);
        for span in spaces.old.spans(cage) {
            search_span::<M>(cage, span, &offsets, &mut hits);
        }
        hits.extend(offsets.iter().filter_map(|offset| {
            let object = extent::<M>(cage, cage.previous_mark(*offset)?);
            object.contains(offset).then_some(object)
        }));
        hits
    }

    fn in_generation(&self, cage: Cage, generation: u8) -> Vec<u32> {
        let offsets = self.offsets.iter().copied();
        offsets
            .filter(|&offset| cage.flags_at(offset) & generation != 0)
            .collect()
    }
}

fn large_hits<M: ObjectModel>(spaces: &mut Spaces, offsets: &[u32]) -> Vec<Span> {
    let cage = spaces.cage;
    let mut hits = Vec::new();
    for &offset in offsets {
        if cage.flags_at(offset) & flag::LARGE != 0 {
            let object = extent::<M>(cage, spaces.large.owner(cage, offset).start);
            if object.contains(&offset) && hits.last() != Some(&object) {
                hits.push(object);
            }
        }
    }
    hits
}

fn search_span<M: ObjectModel>(cage: Cage, span: &Span, offsets: &[u32], hits: &mut Vec<Span>) {
    let Range { start, end } = *span;
    let mut offsets = &offsets[offsets.partition_point(|&offset| offset < start)..];
    let mut objects = objects_in::<M>(cage, start..end);
    while let Some(&next) = offsets.first().filter(|&&offset| offset < end)
        && let Some(object) = objects.find(|object| object.end > next)
    {
        let passed = offsets.partition_point(|&offset| offset < object.end);
        if offsets[passed - 1] >= object.start {
            hits.push(object);
        }
        offsets = &offsets[passed..];
    }
}
