//! Allocation. With `&Isolate` it never collects and never fails, so it is for sizes that are
//! fixed or bounded by what exists already. With `&mut Isolate` it may collect, and is checked.

use upshift_abi::{Tagged, immortal, layout};
use upshift_gc::{Collection, Generation};

use super::Value;
use super::types::*;
use crate::{Isolate, JsResult};

impl Isolate {
    /// The cage base.
    #[inline(always)]
    pub(crate) fn base(&self) -> usize {
        std::ptr::from_ref(self) as usize - upshift_abi::cage::ISOLATE as usize
    }

    /// The full form of a slot's contents.
    #[inline(always)]
    pub(crate) fn value(&self, tagged: Tagged) -> Value {
        Value::from_bits((self.base() + tagged.0 as usize) as u64)
    }

    /// A word of the state at the start of the cage.
    #[inline(always)]
    pub(crate) fn cage_word<T: Field>(&self, offset: i32) -> T {
        // SAFETY: the offsets in `abi::cage` are mapped for as long as the isolate lives.
        unsafe { T::load(self.base() + offset as usize) }
    }

    #[inline(always)]
    pub(crate) fn set_cage_word<T: Field>(&self, offset: i32, value: T) {
        // SAFETY: as above.
        unsafe { value.store(self.base() + offset as usize) }
    }

    /// Uninitialised memory but for the shape word. The caller fills it before any collection.
    #[inline(always)]
    pub(crate) fn allocate_raw(&self, shape: Tagged, size: usize, generation: Generation) -> Value {
        let address = match generation {
            Generation::Young => self.heap.allocate_young(size),
            Generation::Old => self.heap.allocate_old(size),
        };
        let object = Value::from_bits(address as u64 + 1);
        write(object, layout::SHAPE, shape.0);
        object
    }

    /// Makes sure that `bytes` more fit within the memory limit, collecting if that is due.
    #[inline]
    pub fn reserve_memory(&mut self, bytes: usize) -> JsResult<()> {
        if bytes <= upshift_gc::layout::MAX_SMALL_SIZE
            && self.heap.requested_collection().is_none()
            && self.options.gc_interval.is_none()
        {
            return Ok(());
        }
        self.reserve_memory_slowly(bytes)
    }

    #[inline(never)]
    fn reserve_memory_slowly(&mut self, bytes: usize) -> JsResult<()> {
        self.check_termination()?;
        self.collect_if_due()?;
        let bytes = bytes.saturating_add(self.charged_bytes());
        if !self.heap.has_room_for(bytes) {
            self.collect(Collection::Major);
            if !self.heap.has_room_for(bytes) {
                return Err(self.terminate(crate::Termination::OutOfMemory));
            }
        }
        Ok(())
    }

    /// The same for bytes outside the cage.
    pub fn reserve_external_memory(&mut self, bytes: usize) -> JsResult<()> {
        self.reserve_memory(0)?;
        let bytes = bytes.saturating_add(self.charged_bytes());
        if !self.heap.is_within_limit(bytes) {
            self.collect(Collection::Major);
            if !self.heap.is_within_limit(bytes) {
                return Err(self.terminate(crate::Termination::OutOfMemory));
            }
        }
        Ok(())
    }

    /// A young object without a tail, all of whose fields are zero. Not for JavaScript objects.
    #[inline(always)]
    pub fn allocate_record<T: Layout>(&self) -> T {
        self.allocate_zeroed(0, Generation::Young)
    }

    #[inline(always)]
    pub(crate) fn allocate_old_record<T: Layout>(&self) -> T {
        self.allocate_zeroed(0, Generation::Old)
    }

    /// An object whose fields, and `length` items, are zero.
    #[inline(always)]
    pub fn allocate_zeroed<T: Layout>(&self, length: u32, generation: Generation) -> T {
        let size = size_with_tail::<T>(length);
        let object = self.allocate_with_tail::<T>(length, generation);
        let start = if T::ITEM_SIZE == 0 { 4 } else { 8 };
        fill_words(object.into(), start, size, 0);
        object
    }

    /// An object with only its shape and its length set.
    #[inline(always)]
    pub(crate) fn allocate_with_tail<T: Layout>(&self, length: u32, generation: Generation) -> T {
        assert!(!T::TYPE.is_object());
        let object = self.allocate_raw(
            immortal::shape(T::TYPE),
            size_with_tail::<T>(length),
            generation,
        );
        if T::ITEM_SIZE != 0 {
            write(object, layout::FixedArray::length, length << 1);
        }
        T::assume(object)
    }

    /// The same value, with a `HeapNumber` or a BigInt copied to where it will never move.
    pub(crate) fn old_copy_of_number(&self, value: Value) -> Value {
        if let Some(number) = value.cast::<HeapNumber>() {
            let copy: HeapNumber = self.allocate_old_record();
            copy.set_value(number.value());
            return copy.into();
        }
        value.cast().map_or(value, |bigint: BigInt| {
            let copy: BigInt = self.allocate_zeroed(bigint.length(), Generation::Old);
            copy.set_is_negative(bigint.is_negative());
            (0..)
                .zip(bigint.iter())
                .for_each(|(index, word)| copy.set(index, word));
            copy.into()
        })
    }

    /// Counts memory outside the heap towards the limit. Call `reserve_memory` first.
    pub fn add_external_bytes(&self, bytes: usize) {
        self.heap.add_external_bytes(bytes);
    }

    pub fn remove_external_bytes(&self, bytes: usize) {
        self.heap.remove_external_bytes(bytes);
    }
}

#[inline(always)]
pub(crate) fn size_with_tail<T: Layout>(length: u32) -> usize {
    (T::SIZE + length as usize * T::ITEM_SIZE).next_multiple_of(4)
}

/// Fills a range of an object's bytes with a word that needs no barrier.
#[inline(always)]
pub(crate) fn fill_words(object: Value, start: usize, end: usize, word: u32) {
    // SAFETY: callers pass ranges within the object, and nothing else borrows it.
    unsafe {
        std::slice::from_raw_parts_mut((object.address() + start) as *mut u32, (end - start) / 4)
            .fill(word)
    }
}

impl Object {
    /// A new object with a shape. Its internal fields and in-object properties start as Smi 0.
    #[inline(always)]
    pub fn allocate(isolate: &Isolate, shape: Shape) -> Self {
        Self::allocate_in(isolate, shape, Generation::Young)
    }

    #[inline(always)]
    pub(crate) fn allocate_in(isolate: &Isolate, shape: Shape, generation: Generation) -> Self {
        let size = usize::from(shape.instance_size());
        let object = isolate.allocate_raw(shape.as_value().tagged(), size, generation);
        write(object, layout::Object::properties, 0u32);
        write(object, layout::Object::elements, immortal::EMPTY_ARRAY.0);
        // Most objects are a few words long, and a call to `memset` would cost more than they do.
        let mut offset = Self::SIZE;
        while offset < size {
            // SAFETY: the word is within the new object.
            unsafe { ((object.address() + offset) as *mut u32).write_volatile(0) };
            offset += 4;
        }
        Self::assume(object)
    }
}
