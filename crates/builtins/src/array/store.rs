//! Block operations on the backing stores of fast arrays.

use std::ops::Range;

use upshift_abi::MAX_FAST_ELEMENTS;
use upshift_runtime::*;

/// The narrowest kind that holds the values, and all that `kind` does.
#[inline]
pub fn kind_with(kind: ElementsKind, values: &[Value]) -> ElementsKind {
    values
        .iter()
        .fold(kind, |kind, value| kind.union(value.elements_kind()))
}

#[inline]
pub fn fits(length: u64) -> bool {
    length <= MAX_FAST_ELEMENTS.into()
}

/// ArrayCreate, for a caller that is going to append every element.
pub fn with_room(isolate: &mut Isolate, kind: ElementsKind, length: u64) -> JsResult<Array> {
    let length = u32::try_from(length).map_err(|_| super::invalid_length(isolate))?;
    Array::with_capacity(isolate, kind, if fits(length.into()) { length } else { 0 })
}

#[inline]
pub fn set_length(array: Array, length: u32) {
    array.set_length(Value::smi(length as i32));
}

/// Copies elements and holes. The target, which may be the source, has the room and the kind.
#[inline]
pub fn copy(isolate: &Isolate, target: Array, at: u32, source: Array, range: Range<u32>) {
    let (to, from) = (target.elements(), source.elements());
    match (to.cast::<DoubleArray>(), from.cast::<DoubleArray>()) {
        _ if range.is_empty() => {}
        (Some(to), Some(from)) => to.copy_from(at, from, range),
        (None, None) => to
            .expect::<FixedArray>()
            .copy_from(at, from.expect(), range),
        _ => (at..).zip(range).for_each(|(to, from)| {
            target.set_fast_element(isolate, to, source.fast_element(isolate, from));
        }),
    }
}

/// Appends to an array that has the room and the kind.
#[inline]
pub fn append(isolate: &Isolate, target: Array, source: Array, range: Range<u32>) {
    let at = target.len();
    set_length(target, at + range.len() as u32);
    copy(isolate, target, at, source, range);
}

#[inline]
pub fn slice(isolate: &mut Isolate, source: Array, range: Range<u32>) -> JsResult<Array> {
    let (kind, length) = (source.elements_kind(), range.len() as u32);
    if !kind.is_double() {
        isolate.reserve_memory(4 * range.len())?;
        let store = source
            .elements()
            .expect::<FixedArray>()
            .copy_with_length(isolate, range, length);
        let shape = isolate.realm().array_shape(isolate, kind);
        return Ok(Array::from_store(isolate, shape, store.into(), length));
    }
    let result = Array::with_capacity(isolate, kind, length)?;
    append(isolate, result, source, range);
    Ok(result)
}

#[inline]
pub fn push_all(isolate: &mut Isolate, array: Array, items: &[Value]) -> JsResult<()> {
    let (length, kind) = (array.len(), array.elements_kind());
    if kind.packed() != ElementsKind::PackedAny {
        array.reserve_widening(isolate, kind_with(kind, items))?;
        array.widen_elements(isolate, kind_with(kind, items));
    }
    array.reserve_elements(isolate, length + items.len() as u32)?;
    let store = array.elements().cast::<FixedArray>();
    for (index, &item) in (length..).zip(items) {
        match store {
            Some(store) => store.set(index, item),
            None => array.set_fast_element(isolate, index, item),
        }
    }
    set_length(array, length + items.len() as u32);
    Ok(())
}

/// A copy with undefined for the holes.
pub fn dense_copy(isolate: &mut Isolate, source: Array) -> JsResult<Array> {
    if !source.elements_kind().is_holey() {
        return slice(isolate, source, 0..source.len());
    }
    let result = Array::with_capacity(isolate, source.elements_kind().packed(), source.len())?;
    for index in 0..source.len() {
        result.push(isolate, source.fast_element(isolate, index).or_undefined())?;
    }
    Ok(result)
}

/// Replaces a range of elements with the items.
pub fn splice(
    isolate: &mut Isolate,
    array: Array,
    range: Range<u32>,
    items: &[Value],
) -> JsResult<()> {
    let (length, added, removed) = (array.len(), items.len() as u32, range.len() as u32);
    array.widen_elements(isolate, kind_with(ElementsKind::PackedSmi, items));
    if added > removed {
        array.reserve_elements(isolate, length + added - removed)?;
        copy(
            isolate,
            array,
            range.start + added,
            array,
            range.end..length,
        );
        set_length(array, length + added - removed);
    } else if added < removed && range.start + 16 < length - range.end {
        // The front is the shorter part to move.
        copy(isolate, array, removed - added, array, 0..range.start);
        array.drop_front(isolate, removed - added);
    } else if added < removed {
        copy(
            isolate,
            array,
            range.start + added,
            array,
            range.end..length,
        );
        array.resize(isolate, length + added - removed)?;
    }
    for (index, &item) in (range.start..).zip(items) {
        array.set_fast_element(isolate, index, item);
    }
    Ok(())
}

pub fn fill(isolate: &Isolate, array: Array, range: Range<u32>, value: Value) {
    if range.is_empty() {
        return;
    }
    array.widen_elements(isolate, value.elements_kind());
    let is_whole = range == (0..array.len());
    match (array.elements().cast::<DoubleArray>(), value.as_number()) {
        (Some(doubles), Some(number)) => range.for_each(|index| doubles.set(index, number)),
        _ if value.tagged().is_immortal() => {
            array.elements().expect::<FixedArray>().clear(range, value)
        }
        _ => {
            let store: FixedArray = array.elements().expect();
            range.for_each(|index| store.set(index, value));
        }
    }
    // So `new Array(n).fill(x)` is as fast to read as a literal.
    if is_whole && array.elements_kind().is_holey() {
        array.convert_elements(isolate, array.elements_kind().packed());
    }
}

pub fn reverse(array: Array) {
    let pairs = (0..array.len() / 2).zip((0..array.len()).rev());
    if let Some(doubles) = array.elements().cast::<DoubleArray>() {
        let put = |index: u32, item: Option<f64>| match item {
            Some(number) => doubles.set(index, number),
            None => doubles.clear(index..index + 1),
        };
        for (low, high) in pairs {
            let lower = doubles.get(low);
            put(low, doubles.get(high));
            put(high, lower);
        }
        return;
    }
    let store: FixedArray = array.elements().expect();
    for (low, high) in pairs {
        let lower = store.get(low);
        store.set(low, store.get(high));
        store.set(high, lower);
    }
}
