//! A growable list of values that the collector can see.

use super::Value;
use super::types::FixedArray;
use crate::{Isolate, JsResult};

/// The specification's List. Its items are in the collected heap, so it must itself be on the
/// stack: never in a `Vec` or a `Box`.
pub struct List {
    store: FixedArray,
    length: u32,
}

impl List {
    #[inline]
    pub fn new(isolate: &Isolate) -> Self {
        Self::from(FixedArray::empty(isolate))
    }

    #[inline]
    pub fn with_capacity(isolate: &mut Isolate, capacity: u32) -> JsResult<Self> {
        let store = FixedArray::try_filled(isolate, capacity, Value::HOLE)?;
        Ok(Self { store, length: 0 })
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.length
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn get(&self, index: u32) -> Value {
        debug_assert!(index < self.length);
        self.store.get(index)
    }

    #[inline]
    pub fn set(&self, index: u32, value: Value) {
        debug_assert!(index < self.length);
        self.store.set(index, value);
    }

    #[inline]
    pub fn push(&mut self, isolate: &mut Isolate, value: impl Into<Value>) -> JsResult<()> {
        if self.length == self.store.length() {
            self.grow(isolate)?;
        }
        self.store.set(self.length, value);
        self.length += 1;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<Value> {
        self.length = self.length.checked_sub(1)?;
        let value = self.store.get(self.length);
        self.store.set(self.length, Value::HOLE);
        Some(value)
    }

    pub fn truncate(&mut self, length: u32) {
        self.store.clear(length..self.length, Value::HOLE);
        self.length = length;
    }

    #[inline(never)]
    fn grow(&mut self, isolate: &mut Isolate) -> JsResult<()> {
        let store = FixedArray::try_filled(isolate, (self.length * 2).max(8), Value::HOLE)?;
        store.copy_from(0, self.store, 0..self.length);
        self.store = store;
        Ok(())
    }

    /// The items as they are now. It does not borrow the list.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        let store = self.store;
        (0..self.length).map(move |index| store.get(index))
    }

    /// The backing store, in which holes follow the items.
    pub fn store(&self) -> FixedArray {
        self.store
    }

    /// A copy of exactly the items.
    pub fn to_fixed_array(&self, isolate: &Isolate) -> FixedArray {
        FixedArray::collect(isolate, self.iter())
    }
}

impl From<FixedArray> for List {
    #[inline]
    fn from(store: FixedArray) -> Self {
        Self {
            store,
            length: store.length(),
        }
    }
}
