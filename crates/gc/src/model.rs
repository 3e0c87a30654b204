//! What the collector asks of its embedder: how objects are laid out, and where the roots are.

use crate::{Collection, Generation, Liveness};

/// Receives the references of an object, or the roots. A slot is given by its address.
pub trait Tracer {
    /// A slot that keeps its target alive.
    fn slot(&mut self, slot: usize);

    /// The strong slots in `start..end`.
    #[inline(always)]
    fn slots(&mut self, start: usize, end: usize) {
        let mut slot = start;
        while slot < end {
            self.slot(slot);
            slot += 4;
        }
    }

    /// A slot that a major collection sets to 0 when its target dies. Strong in a scavenge.
    fn weak_slot(&mut self, slot: usize);

    /// A pair whose value lives as long as its key does. When the key dies, a major collection
    /// overwrites both with [`ObjectModel::TOMBSTONE`]. Strong in a scavenge.
    fn ephemeron(&mut self, key_slot: usize, value_slot: usize);

    /// Keeps alive a tagged value that is in no slot, and which therefore must not be young.
    fn old_value(&mut self, value: u32);
}

/// The layout of objects.
///
/// An object is 4-byte aligned and at least 8 bytes long. Its first word is a tagged pointer to
/// its shape, which is old or immortal; the collector traces that word itself.
///
/// # Safety
///
/// Sizes must be those that were allocated, as changed by `shrink` and `trim_left`, and `trace`
/// must report every slot that may hold a pointer, and no untagged data. During a scavenge young
/// objects are in flux, so these functions may read the object and old objects such as its shape,
/// but not follow a pointer that may be young. They must not call the heap.
pub unsafe trait ObjectModel {
    /// What replaces a dead ephemeron: a small integer or an immortal object.
    const TOMBSTONE: u32;

    /// The object's size in bytes, a multiple of four.
    ///
    /// # Safety
    ///
    /// `object` is an initialised object.
    unsafe fn size(object: usize) -> usize;

    /// Reports the object's slots, apart from its shape, and returns its size.
    ///
    /// # Safety
    ///
    /// `object` is an initialised object.
    unsafe fn trace(object: usize, tracer: &mut impl Tracer) -> usize;

    /// Releases what a dead object owned, and returns how many external bytes that frees. The
    /// object and its shape are still readable; what else it points at may not be.
    ///
    /// # Safety
    ///
    /// `object` was registered for finalization, and is not used again.
    unsafe fn finalize(object: usize) -> usize;
}

/// The embedder's side of a collection.
///
/// A major collection is a scavenge followed by marking, so `trace` and `sweep` are each called
/// with [`Collection::Minor`] and then with [`Collection::Major`]. Verification calls `trace` too.
/// Of the heap's methods, the callbacks may use only those for external bytes.
///
/// # Safety
///
/// Reported slots must be writable and hold valid values. Weak slots and ephemerons must stay
/// where they are until the collection ends.
pub unsafe trait Roots {
    /// Reports the precise roots. A minor collection needs only those that may be young.
    fn trace(&mut self, collection: Collection, tracer: &mut impl Tracer);

    /// Reports memory to be scanned conservatively, besides the native stack.
    fn conservative_ranges(&mut self, _scan: &mut impl FnMut(&[usize])) {}

    /// Updates weak tables, once liveness is known and before anything is finalized or freed.
    fn sweep(&mut self, _liveness: &Liveness) {}

    /// Tells whether a sampled object with this shape has survived the first collection of its
    /// generation. Young ones are sampled only while most survive.
    fn sampled(&mut self, _shape: u32, _generation: Generation, _survived: bool) {}
}
