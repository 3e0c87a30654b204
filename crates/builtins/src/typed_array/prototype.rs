//! `%TypedArray%.prototype`. The methods that call back are in `callbacks.js`.

use upshift_runtime::*;

use super::construct::{copy_array_like, create_species, duplicate, species, view};
use super::{bulk, checked_length, class, require, require_same_content, validate};

const SOURCE: &str = include_str!("callbacks.js");

pub static VALUES: Declaration = Declaration::function(
    NativeFunction::new("values", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Values)
    }),
    &[],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::TypedArray),
    Property::getter("buffer", |isolate, call| {
        Ok(call.this_as::<TypedArray>(isolate)?.buffer().into())
    }),
    Property::getter("byteLength", |isolate, call| {
        let bytes = call.this_as::<TypedArray>(isolate)?.bytes(isolate);
        Ok(Value::integer(isolate, bytes.len()))
    }),
    Property::getter("byteOffset", |isolate, call| {
        let array: TypedArray = call.this_as(isolate)?;
        let offset = array.checked_length().map_or(0, |_| array.byte_offset());
        Ok(Value::integer(isolate, offset))
    }),
    Property::getter("length", |isolate, call| {
        Ok(Value::integer(
            isolate,
            call.this_as::<TypedArray>(isolate)?.len(),
        ))
    }),
    Property::method("entries", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Entries)
    }),
    Property::method("keys", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Keys)
    }),
    Property::intrinsic("values", Intrinsic::TypedArrayPrototypeValues),
    Property::method("at", 1, at),
    Property::method("copyWithin", 2, copy_within),
    Property::hosted("every", 1, SOURCE, "every"),
    Property::method("fill", 1, fill),
    Property::hosted("find", 1, SOURCE, "find"),
    Property::hosted("findIndex", 1, SOURCE, "findIndex"),
    Property::hosted("findLast", 1, SOURCE, "findLast"),
    Property::hosted("findLastIndex", 1, SOURCE, "findLastIndex"),
    Property::method("includes", 1, includes),
    Property::method("indexOf", 1, index_of),
    Property::method("join", 1, join),
    Property::method("lastIndexOf", 1, last_index_of),
    Property::method("reverse", 0, |isolate, call| {
        let (array, _) = validate(isolate, call, call.this)?;
        bulk::reverse(isolate, array.bytes(isolate), array.kind());
        Ok(call.this)
    }),
    Property::method("set", 1, set),
    Property::method("slice", 2, slice),
    Property::hosted("some", 1, SOURCE, "some"),
    Property::hosted("sort", 1, SOURCE, "sort"),
    Property::method("subarray", 2, subarray),
    Property::method("toReversed", 0, |isolate, call| {
        let (array, _) = validate(isolate, call, call.this)?;
        let copy = duplicate(isolate, array)?;
        bulk::reverse(isolate, copy.bytes(isolate), copy.kind());
        Ok(copy.into())
    }),
    Property::hosted("toSorted", 1, SOURCE, "toSorted"),
    Property::method("with", 2, with),
    Property::hosted("filter", 1, SOURCE, "filter"),
    Property::hosted("forEach", 1, SOURCE, "forEach"),
    Property::hosted("map", 1, SOURCE, "map"),
    Property::hosted("reduce", 1, SOURCE, "reduce"),
    Property::hosted("reduceRight", 1, SOURCE, "reduceRight"),
    Property::method("toLocaleString", 0, to_locale_string),
    Property::intrinsic("toString", Intrinsic::ArrayPrototypeToString),
    Property::getter("@@toStringTag", |isolate, call| {
        let name = |array: TypedArray| class(array.kind()).constructor_id.name();
        let array = call.this.cast();
        Ok(array.map_or(Value::UNDEFINED, |array| {
            isolate.intern_str(name(array)).into()
        }))
    }),
    Property::intrinsic("@@iterator", Intrinsic::TypedArrayPrototypeValues),
]]);

/// What `callbacks.js` calls.
pub const NATIVES: &[Property] = &[
    Property::method("validateTypedArray", 2, |isolate, call| {
        let Some(length) = require(isolate, call.argument(0))?.checked_length() else {
            let method = call.argument(1).to_string(isolate)?.to_rust_string(isolate);
            return Err(isolate.type_error(format!(
                "Cannot perform %TypedArray%.prototype.{method} on a detached or out-of-bounds ArrayBuffer"
            )));
        };
        Ok(Value::integer(isolate, length))
    }),
    Property::method("typedArraySpeciesCreate", 2, |isolate, call| {
        let length = call.argument(1).to_length(isolate)? as usize;
        Ok(create_species(isolate, call, call.argument(0).expect(), length)?.into())
    }),
    Property::method("duplicateTypedArray", 1, |isolate, call| {
        Ok(duplicate(isolate, call.argument(0).expect())?.into())
    }),
    Property::method("sortTypedArray", 1, |isolate, call| {
        bulk::sort(isolate, call.argument(0).expect())?;
        Ok(call.argument(0))
    }),
    Property::hosted("mergeSortTypedArray", 3, SOURCE, "mergeSortTypedArray"),
];

fn iterate(isolate: &mut Isolate, call: &Call, kind: IterationKind) -> JsResult<Value> {
    let (array, _) = validate(isolate, call, call.this)?;
    Ok(ArrayIterator::new(isolate, *array, kind).into())
}

#[inline]
fn relative(isolate: &mut Isolate, value: Value, length: usize, default: usize) -> JsResult<usize> {
    Ok(value.to_relative_index(isolate, length as u64, default as u64)? as usize)
}

/// An index that counts from the end if it is negative, unless it is before the start.
fn signed_index(isolate: &mut Isolate, value: Value, length: usize) -> JsResult<Option<usize>> {
    let index = value.to_integer(isolate)?;
    let index = if index < 0.0 {
        index + length as f64
    } else {
        index
    };
    Ok((index >= 0.0).then_some(index as usize))
}

fn at(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    let index = signed_index(isolate, call.argument(0), length)?.filter(|&index| index < length);
    let element = index.and_then(|index| array.element(isolate, index));
    Ok(element.unwrap_or(Value::UNDEFINED))
}

fn with(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    let index = signed_index(isolate, call.argument(0), length)?;
    let element = Element::convert(isolate, array.kind(), call.argument(1))?;
    let index = index
        .filter(|&index| index < array.len())
        .ok_or_else(|| isolate.range_error("Invalid typed array index"))?;
    let copy = super::construct::create(isolate, array.kind(), length)?;
    isolate.move_bytes(copy.bytes(isolate), bulk::part(isolate, array, 0..length));
    for lost in array.len()..length {
        copy.store(isolate, lost, Value::UNDEFINED)?;
    }
    copy.write(index, element);
    Ok(copy.into())
}

fn copy_within(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    let to = relative(isolate, call.argument(0), length, 0)?;
    let from = relative(isolate, call.argument(1), length, 0)?;
    let end = relative(isolate, call.argument(2), length, length)?;
    let count = end.saturating_sub(from).min(length - to);
    if count > 0 {
        checked_length(isolate, call, array)?;
        let target = bulk::part(isolate, array, to..to + count);
        let source = bulk::part(isolate, array, from..from + count);
        isolate.move_bytes(target, &source[..source.len().min(target.len())]);
    }
    Ok(call.this)
}

fn fill(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    let element = Element::convert(isolate, array.kind(), call.argument(0))?;
    let start = relative(isolate, call.argument(1), length, 0)?;
    let end = relative(isolate, call.argument(2), length, length)?;
    checked_length(isolate, call, array)?;
    bulk::fill(isolate, bulk::part(isolate, array, start..end), element);
    Ok(call.this)
}

/// Where a value is within a range, by SameValueZero.
fn search(
    isolate: &Isolate,
    array: TypedArray,
    value: Value,
    range: std::ops::Range<usize>,
    is_backward: bool,
) -> Option<usize> {
    let kind = array.kind();
    let element = if kind.is_bigint() {
        let bits = value.cast::<BigInt>()?.to_u64_wrapping();
        Element { kind, bits }
    } else {
        Element::from_number(kind, value.as_number()?)
    };
    if !element.to_value(isolate).same_value_zero(isolate, value) {
        return None;
    }
    let start = range.start;
    Some(
        start
            + bulk::find(
                isolate,
                bulk::part(isolate, array, range),
                element,
                is_backward,
            )?,
    )
}

/// The result of a search by strict equality, which never finds NaN.
fn found_index(isolate: &Isolate, value: Value, index: Option<usize>) -> Value {
    index
        .filter(|_| !value.as_number().is_some_and(f64::is_nan))
        .map_or(Value::smi(-1), |index| Value::integer(isolate, index))
}

fn includes(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    if length == 0 {
        return Ok(Value::FALSE);
    }
    let start = relative(isolate, call.argument(1), length, 0)?;
    // Elements that were lost meanwhile read as undefined.
    let is_found = match call.argument(0) {
        absent if absent.is_undefined() => start.max(array.len()) < length,
        value => search(isolate, array, value, start..length, false).is_some(),
    };
    Ok(is_found.into())
}

fn index_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    if length == 0 {
        return Ok(Value::smi(-1));
    }
    let start = relative(isolate, call.argument(1), length, 0)?;
    let index = search(isolate, array, call.argument(0), start..length, false);
    Ok(found_index(isolate, call.argument(0), index))
}

fn last_index_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    let end = match call.arguments.get(1) {
        Some(&last) if length > 0 => {
            signed_index(isolate, last, length)?.map_or(0, |last| last.min(length - 1) + 1)
        }
        _ => length,
    };
    let index = search(isolate, array, call.argument(0), 0..end, true);
    Ok(found_index(isolate, call.argument(0), index))
}

fn join_with(
    isolate: &mut Isolate,
    (array, length): (TypedArray, usize),
    separator: JsString,
    mut push: impl FnMut(&mut Isolate, &mut StringBuilder, Value) -> JsResult<()>,
) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    for index in 0..length {
        if index > 0 {
            text.push_string(isolate, separator)?;
        }
        if let Some(element) = array.element(isolate, index) {
            push(isolate, &mut text, element)?;
        }
        isolate.check_interrupts()?;
        text.check(isolate)?;
    }
    Ok(text.finish(isolate)?.into())
}

fn join(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let validated = validate(isolate, call, call.this)?;
    let separator = match call.argument(0) {
        absent if absent.is_undefined() => JsString::new(isolate, ","),
        separator => separator.to_string(isolate)?,
    };
    join_with(isolate, validated, separator, |isolate, text, element| {
        if let Some(number) = element.as_number() {
            with_number_text(number, |digits| text.push_str(digits));
            return Ok(());
        }
        let digits = element.to_string(isolate)?;
        text.push_string(isolate, digits)
    })
}

fn to_locale_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let validated = validate(isolate, call, call.this)?;
    let separator = JsString::new(isolate, ",");
    let arguments = [call.argument(0), call.argument(1)];
    join_with(isolate, validated, separator, |isolate, text, element| {
        let part = element.invoke(isolate, names::TO_LOCALE_STRING, &arguments)?;
        let part = part.to_string(isolate)?;
        text.push_string(isolate, part)
    })
}

fn set(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let outside = |isolate: &Isolate| Err(isolate.range_error("offset is out of bounds"));
    let target = require(isolate, call.this)?;
    let offset = call.argument(1).to_integer(isolate)?;
    if offset < 0.0 {
        return outside(isolate);
    }
    let offset = offset as usize;
    let room = checked_length(isolate, call, target)?.checked_sub(offset);
    if let Some(source) = call.argument(0).cast::<TypedArray>() {
        let count = checked_length(isolate, call, source)?;
        require_same_content(isolate, target.kind(), source.kind())?;
        if Some(count) > room {
            return outside(isolate);
        }
        bulk::copy(isolate, target, offset, source, count)?;
    } else {
        let source = call.argument(0).to_object(isolate)?;
        let count = source.length_of_array_like(isolate)? as usize;
        if Some(count) > room {
            return outside(isolate);
        }
        copy_array_like(isolate, target, offset, source, count)?;
    }
    Ok(Value::UNDEFINED)
}

fn slice(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (array, length) = validate(isolate, call, call.this)?;
    let start = relative(isolate, call.argument(0), length, 0)?;
    let end = relative(isolate, call.argument(1), length, length)?;
    let copy = create_species(isolate, call, array, end.saturating_sub(start))?;
    if start >= end {
        return Ok(copy.into());
    }
    let end = end.min(checked_length(isolate, call, array)?);
    if copy.kind() == array.kind() && copy.buffer().data() != array.buffer().data() {
        isolate.move_bytes(copy.bytes(isolate), bulk::part(isolate, array, start..end));
        return Ok(copy.into());
    }
    // Upwards and one at a time, which a script can tell if the two overlap.
    for (to, from) in (start..end).enumerate() {
        match array.read(from) {
            Some(element) if element.kind == copy.kind() || element.kind.is_bigint() => {
                copy.write(to, element)
            }
            Some(element) => copy.write(to, Element::from_number(copy.kind(), element.to_number())),
            None => break,
        }
    }
    Ok(copy.into())
}

fn subarray(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let array = require(isolate, call.this)?;
    let (kind, buffer, length) = (array.kind(), array.buffer(), array.len());
    let start = relative(isolate, call.argument(0), length, 0)?;
    let offset = array.byte_offset() + (start << kind.size_shift());
    let count = match call.argument(1) {
        absent if absent.is_undefined() && array.tracks_length() != 0 => None,
        end => Some(relative(isolate, end, length, length)?.saturating_sub(start)),
    };
    let Some(constructor) = species(isolate, array)? else {
        let prototype = isolate.intrinsic(class(kind).prototype_id);
        return Ok(view(isolate, call, prototype, kind, buffer, offset, count)?.into());
    };
    let arguments = [
        buffer.into(),
        Value::integer(isolate, offset),
        Value::integer(isolate, count.unwrap_or(0)),
    ];
    let arguments = &arguments[..2 + usize::from(count.is_some())];
    let created = constructor.construct(isolate, arguments, constructor)?;
    let (created, _) = validate(isolate, call, created.into())?;
    require_same_content(isolate, kind, created.kind())?;
    Ok(created.into())
}
