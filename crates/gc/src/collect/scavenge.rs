//! The scavenger, which copies live young objects and leaves forwarding offsets behind.
//!
//! It differs from Cheney's algorithm in keeping a stack of slots rather than a scan pointer. A
//! copy is traced while it is in the cache, its children end up near it, and the code that is
//! inlined into the model's `trace` is only a test and a push.

use std::marker::PhantomData;

use super::mark::Marker;
use super::prefetch::PrefetchQueue;
use crate::cage::{Bump, Cage, flag, is_pointer};
use crate::layout::OLD_TOP;
use crate::space::{Spaces, Span};
use crate::{Collection, ObjectModel, Roots, Tracer};

#[derive(Default)]
pub(super) struct Work {
    pub copied_bytes: usize,
    pub promoted_bytes: usize,
    pub root_slots: usize,
    /// Old slots that stay remembered because their targets are pinned.
    pub slots_to_pinned: usize,
}

/// Evacuates the condemned blocks. Large objects are removed from `pinned`. Any `marker` visits
/// what the remembered slots hold afterwards.
pub(super) fn scavenge<M: ObjectModel>(
    spaces: &mut Spaces,
    worklist: &mut Vec<u32>,
    pinned: &mut Vec<Span>,
    promote_all: bool,
    mut marker: Option<&mut Marker>,
    roots: &mut impl Roots,
) -> Work {
    let cage = spaces.cage;
    let opened = spaces.blocks.opened();
    let mut scavenger = Scavenger::<M> {
        pending: PendingSlots {
            cage,
            slots: std::mem::take(worklist),
        },
        spaces,
        survivors: Bump::default(),
        promoting_flags: if promote_all { flag::YOUNG } else { flag::AGED },
        work: Work::default(),
        model: PhantomData,
    };

    for large in pinned.extract_if(.., |object| cage.flags_at(object.start) & flag::LARGE != 0) {
        scavenger.keep_large(large.start);
    }
    // A pinned object is forwarded to itself, so the main loop needs no case for it.
    let mut shapes = Vec::with_capacity(pinned.len());
    for object in pinned.iter() {
        scavenger.trace(object.start);
        shapes.push(cage.load(object.start));
        cage.store(object.start, object.start);
    }
    roots.trace(Collection::Minor, &mut scavenger);
    scavenger.drain();
    let mut written = Vec::new();
    for block in (0..opened.end).filter(|&block| cage.is_dirty(block)) {
        cage.take_remembered(block, |slot| {
            scavenger.pending.slot(cage.address(slot));
            written.extend(marker.is_some().then_some(slot));
        });
        scavenger.drain();
        if let Some(marker) = &mut marker {
            (written.drain(..)).for_each(|slot| marker.visit(cage.load(slot)));
        }
    }
    for (object, shape) in pinned.iter().zip(shapes) {
        cage.store(object.start, shape);
    }

    scavenger.spaces.young.log.flush(scavenger.survivors);
    *worklist = scavenger.pending.slots;
    scavenger.work
}

/// Slots in the heap that point at young objects.
struct PendingSlots {
    cage: Cage,
    slots: Vec<u32>,
}

impl Tracer for PendingSlots {
    #[inline(always)]
    fn slot(&mut self, slot: usize) {
        // SAFETY: the model reports readable slots.
        let value = unsafe { (slot as *const u32).read() };
        // Not only condemned targets: a large object that was kept young must be remembered too.
        if is_pointer(value) && self.cage.is_young(value) {
            self.slots.push(slot as u32);
        }
    }

    #[inline(always)]
    fn weak_slot(&mut self, slot: usize) {
        self.slot(slot);
    }

    #[inline(always)]
    fn ephemeron(&mut self, key_slot: usize, value_slot: usize) {
        self.slot(key_slot);
        self.slot(value_slot);
    }

    #[inline(always)]
    fn old_value(&mut self, _value: u32) {}
}

struct Scavenger<'a, M> {
    pending: PendingSlots,
    spaces: &'a mut Spaces,
    survivors: Bump,
    /// Objects are promoted from blocks that have one of these flags.
    promoting_flags: u8,
    work: Work,
    model: PhantomData<M>,
}

impl<M: ObjectModel> Scavenger<'_, M> {
    #[inline(never)]
    fn drain(&mut self) {
        let cage = self.pending.cage;
        let mut queue = PrefetchQueue::default();
        while let Some(slot) = queue.next(cage, &mut self.pending.slots, |slot| cage.load(slot)) {
            let object = self.evacuate(cage, cage.load(slot) - 1);
            cage.store(slot, object + 1);
            if cage.flags_at(object) & !cage.flags_at(slot) & flag::YOUNG != 0 {
                cage.remember(slot);
                self.work.slots_to_pinned +=
                    usize::from(cage.flags_at(object) & flag::CONDEMNED != 0);
            }
        }
    }

    /// Makes an object survive, and returns where it is now.
    #[inline(always)]
    fn evacuate(&mut self, cage: Cage, object: u32) -> u32 {
        let flags = cage.flags_at(object);
        if flags & (flag::CONDEMNED | flag::LARGE) != flag::CONDEMNED {
            if flags & flag::CONDEMNED != 0 {
                self.keep_large(object);
            }
            return object;
        }
        let first_word = cage.load(object);
        if !is_pointer(first_word) {
            return first_word;
        }
        // SAFETY: a slot points at the object, and it still has its shape.
        let size = unsafe { M::size(cage.address(object)) };
        let promote = flags & self.promoting_flags != 0
            || (flags & flag::RETAINED != 0 && cage.is_marked(object));
        let copy = if promote {
            self.work.promoted_bytes += size;
            let Spaces { old, blocks, .. } = self.spaces;
            cage.allocate(OLD_TOP, size)
                .unwrap_or_else(|| old.allocate_slow(blocks, size))
        } else {
            self.work.copied_bytes += size;
            self.survivors
                .allocate(size)
                .unwrap_or_else(|| self.refill_survivors(size))
        } as u32;
        cage.copy(object, copy, size);
        cage.store(object, copy);
        // SAFETY: the copy is a whole object.
        unsafe { M::trace(cage.address(copy), &mut self.pending) };
        copy
    }

    #[cold]
    fn refill_survivors(&mut self, size: usize) -> usize {
        let Spaces { young, blocks, .. } = self.spaces;
        self.survivors = young.refill_survivors(blocks, self.survivors);
        self.survivors
            .allocate(size)
            .expect("a small object fits in a block")
    }

    #[cold]
    fn keep_large(&mut self, object: u32) {
        let promote_all = self.promoting_flags == flag::YOUNG;
        self.spaces
            .large
            .keep(self.pending.cage, object, promote_all);
        self.trace(object);
    }

    #[inline(never)]
    fn trace(&mut self, object: u32) {
        // SAFETY: the callers pass live objects that have not been forwarded.
        unsafe { M::trace(self.pending.cage.address(object), &mut self.pending) };
    }

    #[inline(never)]
    fn evacuate_root(&mut self, value: u32) -> u32 {
        self.evacuate(self.pending.cage, value - 1) + 1
    }
}

/// Roots may lie outside the cage, so they are updated at once.
impl<M: ObjectModel> Tracer for Scavenger<'_, M> {
    #[inline]
    fn slot(&mut self, slot: usize) {
        let slot = slot as *mut u32;
        self.work.root_slots += 1;
        // SAFETY: the embedder reports readable and writable slots.
        unsafe {
            let value = slot.read();
            if is_pointer(value) && self.pending.cage.is_young(value) {
                slot.write(self.evacuate_root(value));
            }
        }
    }

    fn weak_slot(&mut self, slot: usize) {
        self.slot(slot);
    }

    fn ephemeron(&mut self, key_slot: usize, value_slot: usize) {
        self.slot(key_slot);
        self.slot(value_slot);
    }

    fn old_value(&mut self, _value: u32) {}
}
