//! Checked access to the items of heap types with a tail.

use std::ops::Range;

use upshift_abi::{HOLE_NAN, immortal, layout};
use upshift_gc::Generation;

use super::Value;
use super::allocate::{fill_words, size_with_tail};
use super::types::*;
use crate::{Isolate, JsResult};

#[inline(always)]
fn item_offset<T: Layout>(index: u32, length: u32) -> i32 {
    assert!(index < length, "an index is out of bounds");
    (T::SIZE + index as usize * T::ITEM_SIZE) as i32
}

macro_rules! items {
    ($($owner:ident: $item:ty),*) => {$(
        impl $owner {
            #[inline(always)]
            pub fn get(self, index: u32) -> $item {
                read(self, item_offset::<Self>(index, self.length()))
            }

            #[inline(always)]
            pub fn set(self, index: u32, item: impl Into<$item>) {
                write::<$item>(self, item_offset::<Self>(index, self.length()), item.into())
            }

            pub fn iter(self) -> impl DoubleEndedIterator<Item = $item> + ExactSizeIterator {
                (0..self.length()).map(move |index| self.get(index))
            }
        }
    )*};
}

items!(FixedArray: Value, WeakArray: Value, PropertyArray: Value, Context: Value, KeyList: Value, ByteArray: u8, BigInt: u64);

macro_rules! pairs {
    ($($owner:ident),*) => {$(
        impl $owner {
            #[inline(always)]
            pub fn pair(self, index: u32) -> (Value, Value) {
                let offset = item_offset::<Self>(index, self.length());
                (read(self, offset), read(self, offset + 4))
            }

            #[inline(always)]
            pub fn set_pair(self, index: u32, first: Value, second: Value) {
                let offset = item_offset::<Self>(index, self.length());
                write(self, offset, first);
                write(self, offset + 4, second);
            }
        }
    )*};
}

pairs!(WeakPairs, EphemeronTable, FeedbackVector);

/// Moves items between two objects of one type, or within one. Gives the addresses written.
#[inline]
fn move_items<T: Layout>(target: T, at: u32, source: T, range: Range<u32>) -> Range<usize> {
    let length = |object: T| read::<u32>(object, layout::FixedArray::length) >> 1;
    let count = range.end - range.start;
    assert!(range.end <= length(source) && at as usize + count as usize <= length(target) as usize);
    let item =
        |object: T, index: u32| object.into().address() + T::SIZE + index as usize * T::ITEM_SIZE;
    let bytes = count as usize * T::ITEM_SIZE;
    // SAFETY: both ranges were checked to lie in their objects.
    unsafe {
        std::ptr::copy(
            item(source, range.start) as *const u8,
            item(target, at) as *mut u8,
            bytes,
        )
    };
    item(target, at)..item(target, at) + bytes
}

/// Drops the first items of a backing store, and gives what is left.
fn trim_left<T: Layout>(isolate: &Isolate, store: T, length: u32, count: u32) -> T {
    assert!(0 < count && count <= length);
    // SAFETY: the header is written at once, and the caller replaces the only pointer to the store.
    let start = unsafe {
        isolate
            .heap
            .trim_left(store.into().address(), count as usize * T::ITEM_SIZE)
    };
    let rest = Value::from_bits(start as u64 + 1);
    write(rest, layout::SHAPE, immortal::shape(T::TYPE).0);
    write(rest, layout::FixedArray::length, (length - count) << 1);
    T::assume(rest)
}

impl FixedArray {
    #[inline(always)]
    pub fn empty(isolate: &Isolate) -> Self {
        Self::assume(isolate.value(immortal::EMPTY_ARRAY))
    }

    /// For a small length, or one bounded by what exists already. `fill` is a Smi or an oddball.
    #[inline]
    pub fn filled(isolate: &Isolate, length: u32, fill: Value) -> Self {
        Self::filled_in(isolate, length, fill, Generation::Young)
    }

    #[inline]
    pub fn filled_in(isolate: &Isolate, length: u32, fill: Value, generation: Generation) -> Self {
        if length == 0 {
            return Self::empty(isolate);
        }
        let array: Self = isolate.allocate_with_tail(length, generation);
        array.clear(0..length, fill);
        array
    }

    /// Some items in a row, for the price of one check.
    #[inline(always)]
    pub fn get_many<const COUNT: usize>(self, start: u32) -> [Value; COUNT] {
        let first = self.offset_of_many::<COUNT>(start);
        std::array::from_fn(|index| read(self, first + 4 * index as i32))
    }

    #[inline(always)]
    pub fn set_many<const COUNT: usize>(self, start: u32, items: [Value; COUNT]) {
        let first = self.offset_of_many::<COUNT>(start);
        for (index, item) in (0..).zip(items) {
            write(self, first + 4 * index, item);
        }
    }

    #[inline(always)]
    fn offset_of_many<const COUNT: usize>(self, start: u32) -> i32 {
        item_offset::<Self>(start, self.length().saturating_sub(COUNT as u32 - 1))
    }

    /// For any length.
    #[inline]
    pub fn try_filled(isolate: &mut Isolate, length: u32, fill: Value) -> JsResult<Self> {
        if length > upshift_abi::MAX_FAST_ELEMENTS {
            return Err(isolate.range_error("Invalid array length"));
        }
        isolate.reserve_memory(size_with_tail::<Self>(length))?;
        Ok(Self::filled(isolate, length, fill))
    }

    #[inline]
    pub fn from_values(isolate: &Isolate, values: &[Value]) -> Self {
        Self::collect(isolate, values.iter().copied())
    }

    /// The iterator may allocate, but can't collect.
    #[inline]
    pub fn collect(isolate: &Isolate, values: impl ExactSizeIterator<Item = Value>) -> Self {
        if values.len() == 0 {
            return Self::empty(isolate);
        }
        let array: Self = isolate.allocate_with_tail(values.len() as u32, Generation::Young);
        // It is young, so it needs no barrier.
        for (index, value) in (0..).zip(values) {
            write(
                array,
                item_offset::<Self>(index, array.length()),
                value.tagged().0,
            );
        }
        array
    }

    /// A young array of `length` items: a range of this one's, and then holes.
    #[inline]
    pub fn copy_with_length(self, isolate: &Isolate, range: Range<u32>, length: u32) -> Self {
        if length == 0 {
            return Self::empty(isolate);
        }
        let copy: Self = isolate.allocate_with_tail(length, Generation::Young);
        copy.clear(range.len() as u32..length, Value::HOLE);
        move_items(copy, 0, self, range);
        copy
    }

    /// Fills a range with a Smi or an oddball.
    #[inline]
    pub fn clear(self, range: Range<u32>, fill: Value) {
        assert!(
            range.start <= range.end && range.end <= self.length() && fill.tagged().is_immortal()
        );
        fill_words(
            self.into(),
            size_with_tail::<Self>(range.start),
            size_with_tail::<Self>(range.end),
            fill.tagged().0,
        );
    }

    /// Copies a range of `source`, which may be this array, to the index `at`.
    #[inline]
    pub fn copy_from(self, at: u32, source: Self, range: Range<u32>) {
        let written = move_items(self, at, source, range);
        // SAFETY: the range holds slots of a live object.
        unsafe { upshift_gc::write_barrier_range(written.start, written.end) };
    }

    /// The items as raw words, for searches.
    #[inline]
    pub fn words(self, _: &Isolate) -> &[u32] {
        // SAFETY: the borrow of the isolate keeps collections away, and callers only read.
        unsafe {
            std::slice::from_raw_parts(
                (self.as_value().address() + Self::SIZE) as *const u32,
                self.length() as usize,
            )
        }
    }

    pub(crate) fn trim_left(self, isolate: &Isolate, count: u32) -> Self {
        trim_left(isolate, self, self.length(), count)
    }
}

impl DoubleArray {
    /// All holes. Call `reserve_memory` first for a length that depends on input.
    pub fn holes(isolate: &Isolate, length: u32) -> Self {
        let array: Self = isolate.allocate_with_tail(length, Generation::Young);
        array.clear(0..length);
        array
    }

    /// None for a hole.
    #[inline(always)]
    pub fn get(self, index: u32) -> Option<f64> {
        let bits: u64 = read(self, item_offset::<Self>(index, self.length()));
        (bits != HOLE_NAN).then(|| f64::from_bits(bits))
    }

    #[inline(always)]
    pub fn set(self, index: u32, number: f64) {
        let canonical = if number.is_nan() { f64::NAN } else { number };
        write(self, item_offset::<Self>(index, self.length()), canonical);
    }

    /// Fills a range with holes.
    pub fn clear(self, range: Range<u32>) {
        assert!(range.start <= range.end && range.end <= self.length());
        fill_words(
            self.into(),
            size_with_tail::<Self>(range.start),
            size_with_tail::<Self>(range.end),
            HOLE_NAN as u32,
        );
    }

    pub fn copy_from(self, at: u32, source: Self, range: Range<u32>) {
        move_items(self, at, source, range);
    }

    pub(crate) fn trim_left(self, isolate: &Isolate, count: u32) -> Self {
        trim_left(isolate, self, self.length(), count)
    }
}

const _: () = assert!(HOLE_NAN as u32 == (HOLE_NAN >> 32) as u32);
