//! An ordinary object's own indexed properties: the six fast kinds, and the dictionary.

use upshift_abi::view::Fact;
use upshift_abi::{Details, ElementsKind, MAX_FAST_ELEMENTS, layout};

use super::dictionary::Table;
use super::transition::Edge;
use crate::heap::types::read;
use crate::{
    AllocationSite, Array, DoubleArray, ElementDictionary, FixedArray, HeapType, Isolate, JsResult,
    Object, Value,
};

/// A store that would leave a longer run of holes than this makes the elements a dictionary.
const MOST_GAP: u32 = 1024;
/// A dictionary becomes flat again once it has one element for this many indices.
const DENSE_ENOUGH: u32 = 8;

impl Value {
    /// The narrowest kind of elements that holds this, which may be the hole.
    #[inline(always)]
    pub fn elements_kind(self) -> ElementsKind {
        match self {
            _ if self.is_smi() => ElementsKind::PackedSmi,
            _ if self.is_number() => ElementsKind::PackedDouble,
            _ if self.is_hole() => ElementsKind::HoleySmi,
            _ => ElementsKind::PackedAny,
        }
    }
}

/// A backing store of holes. Check a capacity that depends on input with `reserve_memory` first.
#[inline]
pub(crate) fn new_store(isolate: &Isolate, kind: ElementsKind, capacity: u32) -> Value {
    if kind.is_double() && capacity > 0 {
        DoubleArray::holes(isolate, capacity).into()
    } else {
        FixedArray::filled(isolate, capacity, Value::HOLE).into()
    }
}

impl Object {
    #[inline(always)]
    pub fn elements_kind(self) -> ElementsKind {
        self.shape().elements_kind()
    }

    /// The length of a fast backing store.
    #[inline(always)]
    pub fn capacity(self) -> u32 {
        read::<u32>(self.elements(), layout::FixedArray::length) >> 1
    }

    /// No fast element lies at or above this index.
    #[inline(always)]
    pub fn fast_bound(self) -> u32 {
        self.cast().map_or_else(|| self.capacity(), Array::len)
    }

    /// A fast element within the backing store, or the hole.
    #[inline(always)]
    pub fn fast_element(self, isolate: &Isolate, index: u32) -> Value {
        match self.elements().cast::<DoubleArray>() {
            Some(doubles) => doubles
                .get(index)
                .map_or(Value::HOLE, |number| Value::number(isolate, number)),
            None => self.elements().expect::<FixedArray>().get(index),
        }
    }

    /// Stores within a fast backing store, and widens the kind if need be. The value may be the hole.
    #[inline(always)]
    pub fn set_fast_element(self, isolate: &Isolate, index: u32, value: Value) {
        self.widen_elements(isolate, value.elements_kind());
        match (self.elements().cast::<DoubleArray>(), value.as_number()) {
            (Some(doubles), Some(number)) => doubles.set(index, number),
            (Some(doubles), None) => doubles.clear(index..index + 1),
            (None, _) => self.elements().expect::<FixedArray>().set(index, value),
        }
    }

    /// Makes fast elements able to hold all that `kind` does.
    #[inline(always)]
    pub fn widen_elements(self, isolate: &Isolate, kind: ElementsKind) {
        let (old, new) = (self.elements_kind(), self.elements_kind().union(kind));
        if new != old {
            self.convert_elements(isolate, new);
        }
    }

    /// Makes sure that the memory limit allows the new store that `widen_elements` may need.
    #[inline(always)]
    pub fn reserve_widening(self, isolate: &mut Isolate, kind: ElementsKind) -> JsResult<()> {
        let (old, new) = (self.elements_kind(), self.elements_kind().union(kind));
        let bytes_for_each = match (old.is_double(), new.is_double()) {
            (false, true) => 8,
            (true, false) => 4 + layout::HeapNumber::SIZE as usize,
            _ => return Ok(()),
        };
        isolate.reserve_memory(bytes_for_each * self.capacity() as usize)
    }

    /// Changes from one fast kind to another that holds the present elements.
    #[inline(never)]
    pub fn convert_elements(self, isolate: &Isolate, kind: ElementsKind) {
        if self.elements_kind().is_double() != kind.is_double() {
            let store = new_store(isolate, kind, self.capacity());
            for index in 0..self.fast_bound() {
                let value = self.fast_element(isolate, index);
                match (store.cast::<DoubleArray>(), value.as_number()) {
                    (Some(doubles), Some(number)) => doubles.set(index, number),
                    (Some(_), None) => {}
                    (None, _) => FixedArray::assume(store).set(index, value),
                }
            }
            self.set_elements(store);
        }
        if let Some(site) = self.properties().cast::<AllocationSite>() {
            site.learn_kind(isolate, kind);
        }
        self.transition(isolate, Edge::Elements(kind));
    }

    /// Makes a fast backing store at least this long, with room to grow.
    #[inline]
    pub fn reserve_elements(self, isolate: &mut Isolate, needed: u32) -> JsResult<()> {
        if needed <= self.capacity() {
            return Ok(());
        }
        if needed > MAX_FAST_ELEMENTS {
            return Err(isolate.range_error("Invalid array length"));
        }
        // Most arrays stay tiny, and those that do not grow by half.
        let capacity = if needed <= 4 {
            4
        } else {
            (needed + needed / 2 + 8).min(MAX_FAST_ELEMENTS)
        };
        isolate.reserve_memory((capacity as usize) << self.elements_kind().size_shift())?;
        self.resize_store(isolate, capacity);
        Ok(())
    }

    pub(super) fn resize_store(self, isolate: &Isolate, capacity: u32) {
        self.invalidate_layout(isolate);
        let kept = 0..self.fast_bound().min(capacity).min(self.capacity());
        if !self.elements_kind().is_double() {
            let old = FixedArray::assume(self.elements());
            return self.set_elements(old.copy_with_length(isolate, kept, capacity).into());
        }
        let store = new_store(isolate, self.elements_kind(), capacity);
        if !kept.is_empty() {
            DoubleArray::assume(store).copy_from(0, self.elements().expect(), kept);
        }
        self.set_elements(store);
    }

    /// A fast or sparse element: its value or `AccessorPair`, and its details.
    #[inline]
    pub(crate) fn find_element(self, isolate: &Isolate, index: u32) -> Option<(Value, Details)> {
        let (value, details) = match self.elements().cast::<ElementDictionary>() {
            Some(sparse) => sparse
                .find(index + 1)
                .map(|entry| (sparse.value_at(entry), sparse.details_at(entry)))?,
            None if index < self.capacity() => (self.fast_element(isolate, index), Details::PLAIN),
            None => return None,
        };
        (!value.is_hole()).then(|| (value, self.shape().restrict(details)))
    }

    /// Adds or replaces an element, and lengthens an array to hold it.
    pub(crate) fn put_element(
        self,
        isolate: &mut Isolate,
        index: u32,
        value: Value,
        details: Details,
    ) -> JsResult<()> {
        let is_plain = details == self.shape().restrict(Details::PLAIN);
        if self.elements_kind().is_fast()
            && is_plain
            && index
                < self
                    .capacity()
                    .saturating_add(MOST_GAP)
                    .min(MAX_FAST_ELEMENTS)
        {
            let bound = self.fast_bound();
            let gap = if index > bound {
                ElementsKind::HoleySmi
            } else {
                ElementsKind::PackedSmi
            };
            self.reserve_widening(isolate, value.elements_kind())?;
            self.widen_elements(isolate, value.elements_kind().union(gap));
            self.reserve_elements(isolate, index + 1)?;
            self.set_fast_element(isolate, index, value);
        } else {
            self.put_sparse_element(isolate, index, value, details)?;
        }
        if let Some(array) = self.cast::<Array>()
            && index >= array.len()
        {
            array.set_length(Value::integer(isolate, index + 1));
        }
        Ok(())
    }

    /// Keys are indices plus one. `next_order` is above every index, and `hash` is 1 once any
    /// element has had unusual attributes.
    fn put_sparse_element(
        self,
        isolate: &mut Isolate,
        index: u32,
        value: Value,
        details: Details,
    ) -> JsResult<()> {
        let mut sparse = self.make_elements_sparse(isolate)?;
        sparse.reserve_entry(isolate)?;
        match sparse.find(index + 1) {
            Some(entry) => sparse.set_at(entry, value, details),
            None => sparse = sparse.insert(isolate, index + 1, value, details),
        }
        sparse.set_next_order(sparse.next_order().max(index + 1));
        sparse.set_hash(sparse.hash() | i32::from(details != Details::PLAIN));
        self.set_elements(sparse.into());
        let span = sparse.next_order().max(self.cast().map_or(0, Array::len));
        if sparse.hash() == 0 && span <= MAX_FAST_ELEMENTS && sparse.count() >= span / DENSE_ENOUGH
        {
            let store = FixedArray::try_filled(isolate, span, Value::HOLE)?;
            let mut kind = if self.cast::<Array>().is_some() {
                ElementsKind::HoleySmi
            } else {
                ElementsKind::HoleyAny
            };
            for entry in sparse.entries() {
                store.set(sparse.key_at(entry) - 1, sparse.value_at(entry));
                kind = kind.union(sparse.value_at(entry).elements_kind());
            }
            self.set_elements(store.into());
            self.transition(isolate, Edge::Elements(ElementsKind::HoleyAny));
            self.convert_elements(isolate, kind);
        }
        Ok(())
    }

    pub(crate) fn make_elements_sparse(self, isolate: &mut Isolate) -> JsResult<ElementDictionary> {
        if let Some(sparse) = self.elements().cast() {
            return Ok(sparse);
        }
        let mut sparse = ElementDictionary::with_room_for(isolate, 1);
        for index in 0..self.fast_bound() {
            let value = self.fast_element(isolate, index);
            if !value.is_hole() {
                isolate.check_interrupts()?;
                sparse.reserve_entry(isolate)?;
                sparse = sparse.insert(isolate, index + 1, value, Details::PLAIN);
                sparse.set_next_order(index + 1);
            }
        }
        self.set_elements(sparse.into());
        self.transition(isolate, Edge::Elements(ElementsKind::Dictionary));
        Ok(sparse)
    }

    /// Removes an element that exists.
    pub(crate) fn remove_element(self, isolate: &Isolate, index: u32) {
        match self.elements().cast::<ElementDictionary>() {
            Some(sparse) => self.set_elements(
                sparse
                    .find(index + 1)
                    .map_or(sparse, |entry| sparse.remove(isolate, entry))
                    .into(),
            ),
            None => self.set_fast_element(isolate, index, Value::HOLE),
        }
    }

    /// The indices of the fast or sparse elements, rising.
    pub fn element_indices(self) -> Vec<u32> {
        if let Some(sparse) = self.elements().cast::<ElementDictionary>() {
            let mut indices: Vec<_> = sparse
                .entries()
                .map(|entry| sparse.key_at(entry) - 1)
                .collect();
            indices.sort_unstable();
            return indices;
        }
        let indices = 0..self.fast_bound();
        match self.elements().cast::<DoubleArray>() {
            Some(doubles) => indices
                .filter(|&index| doubles.get(index).is_some())
                .collect(),
            None => indices
                .filter(|&index| !FixedArray::assume(self.elements()).get(index).is_hole())
                .collect(),
        }
    }

    /// Whether it is certain that the object has no indexed properties.
    #[inline]
    pub fn has_no_elements(self) -> bool {
        self.elements_kind().is_fast()
            && self.capacity() == 0
            && self.indexed_string().is_none_or(|string| string.is_empty())
    }
}

impl crate::Shape {
    /// Whether no prototype has indexed properties, so that a hole reads as undefined.
    #[inline]
    pub fn inherits_no_elements(self) -> bool {
        std::iter::successors(self.prototype().as_object(), |object| {
            object.shape().prototype().as_object()
        })
        .all(Object::has_no_elements)
    }
}

impl AllocationSite {
    pub(crate) fn fact(self) -> Fact {
        Fact::Site(self.as_value().tagged())
    }

    /// Has the site's later arrays start with a kind that one of them came to need.
    pub(crate) fn learn_kind(self, isolate: &Isolate, needed: ElementsKind) {
        let shape = self.object_shape();
        let kind = shape.elements_kind().union(needed);
        if kind == shape.elements_kind() {
            return;
        }
        if !self.boilerplate().is_smi() {
            let model = Array::from_store(
                isolate,
                shape,
                self.boilerplate(),
                read::<u32>(self.boilerplate(), layout::FixedArray::length) >> 1,
            );
            model.convert_elements(isolate, kind);
            self.set_boilerplate(model.elements());
        }
        self.set_object_shape(shape.with_elements_kind(isolate, kind));
        isolate.note_origin(self);
        isolate.invalidate(self.fact());
    }
}
