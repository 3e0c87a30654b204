//! Views on buffers, and the elements of typed arrays.

use std::cell::Cell;

use upshift_abi::ElementsKind;
use upshift_abi::layout::buffer_flags;

use crate::{
    ArrayBuffer, BigInt, Blueprint, DataView, HeapType, InstanceType, Isolate, JsResult, JsString,
    Name, Object, Shape, TypedArray, Value, number,
};

/// An element's bytes, little-endian in the low end, with what they mean.
#[derive(Clone, Copy)]
pub struct Element {
    pub kind: ElementsKind,
    pub bits: u64,
}

impl Element {
    /// Converts a value as a store does, which may run a script.
    #[inline]
    pub fn convert(isolate: &mut Isolate, kind: ElementsKind, value: Value) -> JsResult<Self> {
        if kind.is_bigint() {
            return Ok(Self {
                kind,
                bits: value.to_bigint(isolate)?.to_u64_wrapping(),
            });
        }
        Ok(Self::from_number(kind, value.to_number(isolate)?))
    }

    #[inline]
    pub fn from_number(kind: ElementsKind, number: f64) -> Self {
        let bits = match kind {
            ElementsKind::Float64 => number.to_bits(),
            ElementsKind::Float32 => (number as f32).to_bits().into(),
            ElementsKind::Float16 => number::to_float16_bits(number).into(),
            ElementsKind::Uint8Clamped => (number.round_ties_even() as u8).into(),
            _ => number::wrap_to_int32(number) as u64,
        };
        Self { kind, bits }
    }

    /// For a kind that is not BigInt.
    #[inline]
    pub fn to_number(self) -> f64 {
        match self.kind {
            ElementsKind::Int8 => (self.bits as i8).into(),
            ElementsKind::Int16 => (self.bits as i16).into(),
            ElementsKind::Uint16 => (self.bits as u16).into(),
            ElementsKind::Int32 => (self.bits as i32).into(),
            ElementsKind::Uint32 => (self.bits as u32).into(),
            ElementsKind::Float16 => half::f16::from_bits(self.bits as u16).to_f64(),
            ElementsKind::Float32 => f32::from_bits(self.bits as u32).into(),
            ElementsKind::Float64 => f64::from_bits(self.bits),
            _ => (self.bits as u8).into(),
        }
    }

    #[inline]
    pub fn to_value(self, isolate: &Isolate) -> Value {
        match self.kind {
            ElementsKind::BigInt64 => BigInt::from_i128(isolate, (self.bits as i64).into()).into(),
            ElementsKind::BigUint64 => BigInt::from_i128(isolate, self.bits.into()).into(),
            _ => Value::number(isolate, self.to_number()),
        }
    }
}

impl DataView {
    /// The caller checks that the range lies in the buffer. Without a length it follows the buffer's.
    pub fn new(
        isolate: &Isolate,
        prototype: Object,
        buffer: ArrayBuffer,
        byte_offset: usize,
        byte_length: Option<usize>,
    ) -> Self {
        let view: Self = Object::of_type(isolate, prototype);
        view.set_buffer(buffer);
        view.set_byte_offset(byte_offset);
        view.set_byte_length(byte_length.unwrap_or(0));
        view.set_tracks_length(byte_length.is_none().into());
        if let Some(length) = byte_length.filter(|_| !buffer.is_resizable()) {
            view.set_data(buffer.data() + byte_offset);
            view.set_fixed_length(length.min(upshift_abi::SMI_MAX as usize) as u32);
        }
        view
    }

    /// None if it is detached or out of its buffer's bounds.
    #[inline]
    pub fn bytes(self, isolate: &Isolate) -> Option<&[Cell<u8>]> {
        let buffer = Some(self.buffer()).filter(|buffer| !buffer.is_detached())?;
        let rest = buffer.bytes(isolate).get(self.byte_offset()..)?;
        match self.tracks_length() {
            0 => rest.get(..self.byte_length()),
            _ => Some(rest),
        }
    }
}

impl TypedArray {
    /// Panics unless the offset is aligned and a view on a fixed buffer lies within it. Without a
    /// length it follows that of the buffer, which is resizable.
    #[inline]
    pub fn new(
        isolate: &Isolate,
        prototype: Object,
        kind: ElementsKind,
        buffer: ArrayBuffer,
        byte_offset: usize,
        length: Option<usize>,
    ) -> Self {
        let shift = kind.size_shift();
        assert!(kind.is_typed() && byte_offset.trailing_zeros() >= shift.into());
        let room = || buffer.byte_length().checked_sub(byte_offset);
        assert!(
            buffer.is_resizable() || length.is_some() && length <= room().map(|room| room >> shift)
        );
        // Optimised code takes a length for a constant, and for a signed 32-bit integer.
        let elements = if buffer.is_resizable() || length > Some(i32::MAX as usize) {
            ElementsKind::Exotic
        } else {
            kind
        };
        let blueprint = Blueprint::new(InstanceType::TypedArray).elements(elements);
        let shape = Shape::root(isolate, prototype, blueprint);
        let array = Self::assume(Object::allocate(isolate, shape).into());
        array.set_buffer(buffer);
        array.set_data(buffer.data() + byte_offset);
        array.set_length(length.unwrap_or(0));
        array.set_byte_offset(byte_offset);
        array.set_kind_byte(kind as u16);
        array.set_tracks_length(length.is_none().into());
        array
    }

    /// The bytes of its elements: none if it is detached or out of bounds.
    #[inline]
    pub fn bytes(self, isolate: &Isolate) -> &[Cell<u8>] {
        match self.len() << self.kind().size_shift() {
            0 => &[],
            size => &self.buffer().bytes(isolate)[self.byte_offset()..][..size],
        }
    }

    #[inline]
    pub fn kind(self) -> ElementsKind {
        ElementsKind::from_byte(self.kind_byte() as u8)
    }

    /// The length now, or None if it is detached or out of its buffer's bounds.
    #[inline]
    pub fn checked_length(self) -> Option<usize> {
        let buffer = self.buffer();
        let room = buffer
            .current_length()
            .checked_sub(self.byte_offset())
            .filter(|_| !buffer.is_detached())?
            >> self.kind().size_shift();
        if self.tracks_length() != 0 {
            Some(room)
        } else {
            Some(self.length()).filter(|&length| length <= room)
        }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.checked_length().unwrap_or(0)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// IsTypedArrayFixedLength.
    pub fn has_fixed_length(self) -> bool {
        let buffer = self.buffer();
        self.tracks_length() == 0
            && (!buffer.has_flag(buffer_flags::RESIZABLE) || buffer.has_flag(buffer_flags::SHARED))
    }

    #[inline]
    fn address_of(self, index: usize) -> Option<usize> {
        (index < self.len()).then(|| {
            self.buffer().data() + self.byte_offset() + (index << self.kind().size_shift())
        })
    }

    #[inline]
    pub fn read(self, index: usize) -> Option<Element> {
        let (address, kind) = (self.address_of(index)?, self.kind());
        // SAFETY: the element lies in the buffer, and is aligned to its size.
        let bits = unsafe {
            match kind.size_shift() {
                0 => (address as *const u8).read_volatile().into(),
                1 => (address as *const u16).read_volatile().into(),
                2 => (address as *const u32).read_volatile().into(),
                _ => (address as *const u64).read_volatile(),
            }
        };
        Some(Element { kind, bits })
    }

    /// Does nothing outside the bounds.
    #[inline]
    pub fn write(self, index: usize, element: Element) {
        let Some(address) = self.address_of(index) else {
            return;
        };
        // SAFETY: as in `read`.
        unsafe {
            match self.kind().size_shift() {
                0 => (address as *mut u8).write_volatile(element.bits as u8),
                1 => (address as *mut u16).write_volatile(element.bits as u16),
                2 => (address as *mut u32).write_volatile(element.bits as u32),
                _ => (address as *mut u64).write_volatile(element.bits),
            }
        }
    }

    #[inline]
    pub fn element(self, isolate: &Isolate, index: usize) -> Option<Value> {
        Some(self.read(index)?.to_value(isolate))
    }

    /// TypedArraySetElement: converts the value even if the index is outside.
    #[inline]
    pub fn store(self, isolate: &mut Isolate, index: usize, value: Value) -> JsResult<()> {
        let element = Element::convert(isolate, self.kind(), value)?;
        self.write(index, element);
        Ok(())
    }
}

impl Name {
    /// Whether CanonicalNumericIndexString gives a number for it.
    pub(crate) fn is_numeric(self, isolate: &Isolate) -> bool {
        let Some(string) = self.as_string(isolate) else {
            return false;
        };
        let units = string.units(isolate);
        if !units
            .get(0)
            .is_some_and(|first| b"0123456789-IN".map(u16::from).contains(&first))
        {
            return false;
        }
        units == crate::Units::Latin1(b"-0")
            || JsString::from_number(isolate, number::parse(units)).equals(isolate, *string)
    }
}
