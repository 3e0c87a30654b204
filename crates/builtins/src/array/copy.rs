//! The methods that make a new array from the elements of others.

use std::ops::Range;

use upshift_runtime::*;

use super::like::{self, ArrayLike};
use super::mutate::{checked_length, spliced_range};
use super::{inherits_key, plain_fast, species_create, store};
use crate::common::{coercible_this, display};

fn define(isolate: &mut Isolate, target: Object, index: u64, value: Value) -> JsResult<()> {
    let key = like::key(isolate, index)?;
    match target.cast::<Array>() {
        Some(array)
            if index == array.len().into()
                && store::fits(index + 1)
                && array.is_fast_for_writing() =>
        {
            array.push(isolate, value)
        }
        _ => target.create_data_property_or_throw(isolate, key, value),
    }
}

/// Defines the elements that are present in a range on `target`, from the index `at` on.
pub(super) fn define_range(
    isolate: &mut Isolate,
    target: Object,
    at: u64,
    source: ArrayLike,
    range: Range<u64>,
) -> JsResult<()> {
    let start = range.start;
    source.for_each_present(isolate, range, |isolate, index, value| {
        define(isolate, target, at + index - start, value)
    })
}

pub fn slice(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let start = call
        .argument(0)
        .to_relative_index(isolate, this.length, 0)?;
    let end = call
        .argument(1)
        .to_relative_index(isolate, this.length, this.length)?
        .max(start);
    if let Some(array) = plain_fast(isolate, call.this).filter(|array| end <= array.len().into()) {
        return store::slice(isolate, array, start as u32..end as u32).map(Value::from);
    }
    if let Some(array) = slice_arguments(isolate, this.object, start..end) {
        return Ok(array.into());
    }
    let result = species_create(isolate, this.object, end - start)?;
    define_range(isolate, result, 0, this, start..end)?;
    result.set(isolate, names::LENGTH, Value::integer(isolate, end - start))?;
    Ok(result.into())
}

/// For `slice.call(arguments)`, as older code writes a rest parameter.
fn slice_arguments(isolate: &Isolate, object: Object, range: Range<u64>) -> Option<Array> {
    let store: FixedArray = object.cast::<Arguments>()?.elements().cast()?;
    let values = || (range.start as u32..range.end as u32).map(|index| store.get(index));
    (range.end <= store.length().into() && !values().any(Value::is_hole)).then(|| {
        let shape = isolate
            .realm()
            .array_shape(isolate, ElementsKind::PackedSmi);
        Array::collect(isolate, shape, values())
    })
}

static DEFAULT_SPREADING: Watch = Watch {
    id: WatchId::ArrayConcat,
    original: &[],
    absent: &[(
        Intrinsic::ArrayPrototype,
        names::SYMBOL_IS_CONCAT_SPREADABLE,
    )],
};

/// The kind and the length of the result, if `concat` can run without any script noticing.
fn plan_concat(
    isolate: &Isolate,
    items: impl Iterator<Item = Value>,
) -> Option<(ElementsKind, u32)> {
    let key = names::SYMBOL_IS_CONCAT_SPREADABLE;
    let (mut kind, mut length) = (ElementsKind::PackedSmi, 0u64);
    for item in items {
        if let Some(array) = item.cast::<Array>() {
            (array.is_fast_for_reading() && inherits_key(isolate, array, key)).then_some(())?;
            if !array.is_empty() {
                (kind, length) = (
                    kind.union(array.elements_kind()),
                    length + u64::from(array.len()),
                );
            }
            continue;
        }
        let mut chain = std::iter::successors(item.as_object(), |object| {
            object.shape().prototype().as_object()
        });
        if chain.any(|object| {
            object.shape().has(ShapeFlags::EXOTIC) || object.find_own(isolate, key).is_some()
        }) {
            return None;
        }
        (kind, length) = (kind.union(item.elements_kind()), length + 1);
    }
    (store::fits(length) && isolate.realm().holds(isolate, &DEFAULT_SPREADING))
        .then_some((kind, length as u32))
}

/// IsConcatSpreadable.
fn spreadable(isolate: &mut Isolate, item: Value) -> JsResult<Option<Object>> {
    let Some(object) = item.as_object() else {
        return Ok(None);
    };
    let is_spreadable = match object.get(isolate, names::SYMBOL_IS_CONCAT_SPREADABLE)? {
        answer if answer.is_undefined() => item.is_array(isolate)?,
        answer => answer.to_boolean(),
    };
    Ok(is_spreadable.then_some(object))
}

pub fn concat(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = coercible_this(isolate, call)?.to_object(isolate)?;
    let items = || std::iter::once(this.as_value()).chain(call.arguments.iter().copied());
    if plain_fast(isolate, call.this).is_some()
        && let Some((kind, length)) = plan_concat(isolate, items())
    {
        let result = Array::with_capacity(isolate, kind, length)?;
        for item in items() {
            match item.cast::<Array>() {
                Some(array) => store::append(isolate, result, array, 0..array.len()),
                None => result.push(isolate, item)?,
            }
        }
        return Ok(result.into());
    }
    let result = species_create(isolate, this, 0)?;
    let mut length = 0;
    for item in items() {
        let at = length;
        if let Some(object) = spreadable(isolate, item)? {
            let source = ArrayLike::new(isolate, object)?;
            length = checked_length(isolate, at + source.length)?;
            define_range(isolate, result, at, source, 0..source.length)?;
        } else {
            length = checked_length(isolate, at + 1)?;
            define(isolate, result, at, item)?;
        }
    }
    result.set(isolate, names::LENGTH, Value::integer(isolate, length))?;
    Ok(result.into())
}

/// FlattenIntoArray. `next` is the index in the target to go on at.
fn flatten(
    isolate: &mut Isolate,
    target: Object,
    next: &mut u64,
    source: ArrayLike,
    depth: u64,
) -> JsResult<()> {
    isolate.check_stack()?;
    if let (Some(source), Some(target)) = (source.readable(), target.cast::<Array>())
        && (depth == 0 || source.elements_kind() != ElementsKind::PackedAny)
        && !source.elements_kind().is_holey()
        && *next == target.len().into()
        && store::fits(*next + u64::from(source.len()))
        && target.is_fast_for_writing()
    {
        *next += u64::from(source.len());
        target.widen_elements(isolate, source.elements_kind());
        target.reserve_elements(isolate, *next as u32)?;
        store::append(isolate, target, source, 0..source.len());
        return Ok(());
    }
    source.for_each_present(isolate, 0..source.length, |isolate, _, value| {
        if depth > 0 && value.is_array(isolate)? {
            let inner = ArrayLike::new(isolate, value.expect())?;
            return flatten(isolate, target, next, inner, depth - 1);
        }
        *next += 1;
        define(isolate, target, *next - 1, value)
    })
}

pub fn flat(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let depth = match call.argument(0) {
        depth if depth.is_undefined() => 1,
        depth => depth.to_length(isolate)?,
    };
    let result = species_create(isolate, this.object, 0)?;
    flatten(isolate, result, &mut 0, this, depth).map(|()| result.into())
}

/// Appends the values at some indices, with undefined for holes.
fn append_values(
    isolate: &mut Isolate,
    target: Array,
    source: ArrayLike,
    mut indices: impl Iterator<Item = u64>,
) -> JsResult<()> {
    indices.try_for_each(|index| {
        let value = source.get(isolate, index)?;
        target.push(isolate, value)
    })
}

pub fn to_reversed(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    if let Some(array) = this.readable() {
        let result = store::dense_copy(isolate, array)?;
        store::reverse(result);
        return Ok(result.into());
    }
    let result = store::with_room(isolate, ElementsKind::PackedSmi, this.length)?;
    append_values(isolate, result, this, (0..this.length).rev()).map(|()| result.into())
}

/// A copy without holes, which has the items in place of a range.
fn replaced(
    isolate: &mut Isolate,
    this: ArrayLike,
    range: Range<u64>,
    items: &[Value],
) -> JsResult<Value> {
    let length = checked_length(
        isolate,
        range.start + items.len() as u64 + (this.length - range.end),
    )?;
    if let Some(array) = this.readable() {
        let result = store::dense_copy(isolate, array)?;
        store::splice(isolate, result, range.start as u32..range.end as u32, items)?;
        return Ok(result.into());
    }
    let result = store::with_room(isolate, ElementsKind::PackedSmi, length)?;
    append_values(isolate, result, this, 0..range.start)?;
    items
        .iter()
        .try_for_each(|&item| result.push(isolate, item))?;
    append_values(isolate, result, this, range.end..this.length).map(|()| result.into())
}

pub fn to_spliced(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let (start, end) = spliced_range(isolate, call, this.length)?;
    replaced(isolate, this, start..end, call.rest(2))
}

pub fn with(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let relative = call.argument(0).to_integer(isolate)?;
    let Some(index) = crate::common::absolute_index(relative, this.length) else {
        let index = display(isolate, Value::number(isolate, relative));
        return Err(isolate.range_error(format!("Invalid index : {index}")));
    };
    replaced(isolate, this, index..index + 1, &[call.argument(1)])
}
