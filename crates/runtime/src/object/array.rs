//! Arrays: making them, and their `length`.

use upshift_abi::{Details, ElementsKind, InstanceType, MAX_FAST_ELEMENTS, ShapeFlags};

use super::dictionary::Table;
use super::elements::new_store;
use super::transition::Edge;
use crate::{
    Array, Blueprint, Descriptor, DoubleArray, ElementDictionary, FixedArray, HeapType, Isolate,
    JsResult, List, Object, Outcome, Refusal, Shape, Value, names,
};

/// `new Array(n)` and `length = n` make a dictionary above this.
const MOST_PREALLOCATED: u32 = MAX_FAST_ELEMENTS / 4;

impl Shape {
    /// The shape of an array with this prototype, and room for some named properties.
    pub fn array(isolate: &Isolate, prototype: Value, kind: ElementsKind, in_object: u16) -> Self {
        let blueprint = Blueprint::new(InstanceType::Array)
            .elements(ElementsKind::PackedSmi)
            .in_object(in_object);
        let length = Edge::Property(names::LENGTH.name(), Details::WRITABLE | Details::VIRTUAL);
        Self::root(isolate, prototype, blueprint)
            .follow(isolate, length)
            .with_elements_kind(isolate, kind)
    }
}

impl Array {
    /// `store` suits the shape's kind, and has holes from `length` on.
    #[inline(always)]
    pub fn from_store(isolate: &Isolate, shape: Shape, store: Value, length: u32) -> Self {
        let array = Self::assume(Object::allocate(isolate, shape).into());
        array.set_elements(store);
        array.set_length(Value::smi(length as i32));
        array
    }

    #[inline]
    pub fn empty(isolate: &Isolate) -> Self {
        Self::from_values(isolate, &[])
    }

    /// An empty array with room for elements of a kind.
    #[inline]
    pub fn with_capacity(
        isolate: &mut Isolate,
        kind: ElementsKind,
        capacity: u32,
    ) -> JsResult<Self> {
        if capacity > MAX_FAST_ELEMENTS {
            return Err(isolate.range_error("Invalid array length"));
        }
        isolate.reserve_memory((capacity as usize) << kind.size_shift())?;
        let shape = isolate.realm().array_shape(isolate, kind);
        Ok(Self::from_store(
            isolate,
            shape,
            new_store(isolate, kind, capacity),
            0,
        ))
    }

    /// ArrayCreate: all holes.
    pub fn with_length(isolate: &mut Isolate, length: u32) -> JsResult<Self> {
        let array = Self::empty(isolate);
        array.resize(isolate, length)?;
        Ok(array)
    }

    #[inline]
    pub fn from_values(isolate: &Isolate, values: &[Value]) -> Self {
        Self::collect(
            isolate,
            isolate
                .realm()
                .array_shape(isolate, ElementsKind::PackedSmi),
            values.iter().copied(),
        )
    }

    /// CreateArrayFromList. The array takes over the list's store.
    pub fn from_list(isolate: &Isolate, list: List) -> Self {
        let kind = kind_of(ElementsKind::PackedSmi, list.iter());
        let shape = isolate.realm().array_shape(isolate, kind);
        if kind.is_double() {
            return Self::collect(isolate, shape, list.iter());
        }
        Self::from_store(isolate, shape, list.store().into(), list.len())
    }

    /// An array of the values, with this shape or a wider one.
    #[inline]
    pub fn collect(
        isolate: &Isolate,
        shape: Shape,
        values: impl ExactSizeIterator<Item = Value>,
    ) -> Self {
        let store = FixedArray::collect(isolate, values);
        let length = store.length();
        let kind = kind_of(shape.elements_kind(), store.iter());
        let shape = if kind == shape.elements_kind() {
            shape
        } else {
            shape.with_elements_kind(isolate, kind)
        };
        if !kind.is_double() || length == 0 {
            return Self::from_store(isolate, shape, store.into(), length);
        }
        let doubles = DoubleArray::holes(isolate, length);
        for (index, value) in (0..).zip(store.iter()) {
            value
                .as_number()
                .into_iter()
                .for_each(|number| doubles.set(index, number));
        }
        Self::from_store(isolate, shape, doubles.into(), length)
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        let length = self.length();
        length.as_smi().map_or_else(
            || length.as_number().unwrap_or(0.0) as u32,
            |length| length as u32,
        )
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether its elements can be read from the backing store, with holes as undefined.
    #[inline]
    pub fn is_fast_for_reading(self) -> bool {
        let kind = self.elements_kind();
        kind.is_fast() && (!kind.is_holey() || self.shape().inherits_no_elements())
    }

    /// Whether its elements and length can be changed in place, and no script could tell.
    #[inline]
    pub fn is_fast_for_writing(self) -> bool {
        let shape = self.shape();
        shape.elements_kind().is_fast()
            && !shape
                .has(ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH | ShapeFlags::UNIQUE)
            && shape.inherits_no_elements()
    }

    /// Appends to an array that is new or fast for writing. The value may be the hole.
    #[inline(always)]
    pub fn push(self, isolate: &mut Isolate, value: impl Into<Value>) -> JsResult<()> {
        let (length, value) = (self.len(), value.into());
        let takes_it = match self.elements_kind().packed() {
            ElementsKind::PackedAny => !value.is_hole(),
            kind => kind == ElementsKind::PackedSmi && value.is_smi(),
        };
        if !takes_it || length >= self.capacity() {
            return self.widen_and_push(isolate, value);
        }
        FixedArray::assume(self.elements()).set(length, value);
        self.set_length(Value::smi(length as i32 + 1));
        Ok(())
    }

    #[inline(never)]
    fn widen_and_push(self, isolate: &mut Isolate, value: Value) -> JsResult<()> {
        let length = self.len();
        self.reserve_widening(isolate, value.elements_kind())?;
        self.widen_elements(isolate, value.elements_kind());
        self.reserve_elements(isolate, length + 1)?;
        self.set_fast_element(isolate, length, value);
        self.set_length(Value::smi(length as i32 + 1));
        Ok(())
    }

    /// Drops the first elements of a fast array in constant time, by moving the store's start.
    pub fn drop_front(self, isolate: &Isolate, count: u32) {
        let length = self.len();
        assert!(count <= length);
        if count > 0 {
            self.set_elements(match self.elements().cast::<DoubleArray>() {
                Some(doubles) => doubles.trim_left(isolate, count).into(),
                None => self
                    .elements()
                    .expect::<FixedArray>()
                    .trim_left(isolate, count)
                    .into(),
            });
            self.set_length(Value::smi((length - count) as i32));
        }
    }

    /// Sets a writable length. Gives false if an element that can't be deleted kept it longer.
    pub fn resize(self, isolate: &mut Isolate, length: u32) -> JsResult<bool> {
        let old = self.len();
        if !self.elements_kind().is_fast()
            || length > self.capacity().max(MOST_PREALLOCATED)
            || self.shape().has(ShapeFlags::SEALED)
        {
            self.make_elements_sparse(isolate)?;
            return Ok(self.resize_sparse(isolate, length));
        }
        if length > old {
            self.widen_elements(isolate, ElementsKind::HoleySmi);
            if self.capacity() == 0 {
                isolate.reserve_memory((length as usize) << self.elements_kind().size_shift())?;
                self.resize_store(isolate, length);
            }
            self.reserve_elements(isolate, length)?;
        } else if self.capacity() > 64 && length < self.capacity() / 4 {
            self.resize_store(isolate, length);
        } else if let Some(doubles) = self.elements().cast::<DoubleArray>() {
            doubles.clear(length..old);
        } else {
            self.elements()
                .expect::<FixedArray>()
                .clear(length..old, Value::HOLE);
        }
        self.set_length(Value::smi(length as i32));
        Ok(true)
    }

    fn resize_sparse(self, isolate: &Isolate, wanted: u32) -> bool {
        let sparse: ElementDictionary = self.elements().expect();
        let mut length = wanted;
        if wanted < self.len() {
            let is_short_cut = self.len() - wanted <= sparse.count();
            let doomed = if is_short_cut {
                (wanted..self.len()).collect()
            } else {
                self.element_indices()
            };
            for index in doomed
                .into_iter()
                .rev()
                .take_while(|&index| index >= wanted)
            {
                match self.find_element(isolate, index) {
                    Some((_, details)) if !details.contains(Details::CONFIGURABLE) => {
                        length = index + 1;
                        break;
                    }
                    _ => self.remove_element(isolate, index),
                }
            }
        }
        self.set_length(Value::integer(isolate, length));
        let sparse: ElementDictionary = self.elements().expect();
        sparse.set_next_order(sparse.next_order().min(length));
        if length == 0 && sparse.is_empty() {
            self.set_elements(FixedArray::empty(isolate).into());
            self.transition(isolate, Edge::Elements(ElementsKind::HoleyAny));
        }
        length == wanted
    }

    pub fn has_writable_length(self) -> bool {
        !self
            .shape()
            .has(ShapeFlags::FIXED_LENGTH | ShapeFlags::FROZEN)
    }

    /// ArraySetLength.
    pub(crate) fn define_length(
        self,
        isolate: &mut Isolate,
        descriptor: Descriptor,
    ) -> JsResult<Outcome> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let wrapped = value.to_uint32(isolate)?;
            if f64::from(wrapped) != value.to_number(isolate)? {
                return Err(isolate.range_error("Invalid array length"));
            }
            length = Some(wrapped);
        }
        let is_changed = length.is_some_and(|length| length != self.len());
        let is_writable = self.has_writable_length();
        if descriptor.configurable == Some(true)
            || descriptor.enumerable == Some(true)
            || descriptor.is_accessor()
            || !is_writable && descriptor.writable == Some(true)
        {
            return Ok(Err(Refusal::Redefine));
        }
        if is_changed && !is_writable {
            return Ok(Err(Refusal::ReadOnly));
        }
        let is_done = match length {
            Some(length) if is_changed => self.resize(isolate, length)?,
            _ => true,
        };
        if is_writable && descriptor.writable == Some(false) {
            self.transition(isolate, Edge::Flags(ShapeFlags::FIXED_LENGTH));
        }
        Ok(if is_done {
            Ok(())
        } else {
            Err(Refusal::Delete)
        })
    }
}

#[inline]
fn kind_of(at_least: ElementsKind, values: impl Iterator<Item = Value>) -> ElementsKind {
    // A kind's bits tell of holes, doubles and other values, and the last includes doubles.
    let bits = values.fold(at_least as u8, |bits, value| {
        bits | value.elements_kind() as u8
    });
    ElementsKind::from_byte(bits.min(ElementsKind::PackedAny as u8 | bits & 1))
}
