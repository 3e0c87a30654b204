//! The write barrier, which remembers slots that point from old objects to young ones. While the
//! marker is at work it remembers those that point to old ones too, so that it looks at them again.
//!
//! The remembered set is a bitmap with a dirty byte for each block. Unlike a buffer it cannot
//! overflow or hold duplicates, and unlike cards it names exact slots, so a scavenge never needs to
//! find or parse the objects around them.

use crate::cage::{Cage, is_pointer};

/// Records that `value` was stored in the slot. Initialising an old object needs this too.
///
/// # Safety
///
/// `slot_address` is a slot of an object in a live heap that this thread is using.
#[inline(always)]
pub unsafe fn write_barrier(slot_address: usize, value: u32) {
    // SAFETY: the caller's promise.
    let cage = unsafe { Cage::containing(slot_address) };
    let slot = slot_address as u32;
    if is_pointer(value) && cage.is_watched(value) && !cage.is_young(slot) {
        cage.remember(slot);
    }
}

/// The same for a value that is not young, such as a shape.
///
/// # Safety
///
/// As for [`write_barrier`].
#[inline(always)]
pub unsafe fn write_barrier_for_old(slot_address: usize, value: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        if Cage::containing(slot_address).is_marking() {
            write_barrier(slot_address, value);
        }
    }
}

/// The barrier for all the slots in `start..end`, after a bulk copy.
///
/// # Safety
///
/// The range consists of initialised slots of one object, as for [`write_barrier`].
#[inline]
pub unsafe fn write_barrier_range(start: usize, end: usize) {
    // SAFETY: the caller's promise.
    let cage = unsafe { Cage::containing(start) };
    if cage.is_young(start as u32) {
        return;
    }
    for slot in (start as u32..end as u32).step_by(4) {
        let value = cage.load(slot);
        if is_pointer(value) && cage.is_watched(value) {
            cage.remember(slot);
        }
    }
}

/// Must be called when the slots in `start..end` are about to hold untagged data.
///
/// # Safety
///
/// The range lies in one object, as for [`write_barrier`], and holds no pointer that is still used.
pub unsafe fn forget_slots(start: usize, end: usize) {
    // SAFETY: the caller's promise.
    unsafe { Cage::containing(start) }.forget(start as u32..end as u32);
}

/// Whether the object at or around `address` is young.
///
/// # Safety
///
/// `address` lies in the cage of a live heap that this thread is using.
#[inline(always)]
pub unsafe fn is_young(address: usize) -> bool {
    // SAFETY: the caller's promise.
    unsafe { Cage::containing(address) }.is_young(address as u32)
}
