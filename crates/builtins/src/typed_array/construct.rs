//! The ways to make a typed array.

use upshift_runtime::*;

use super::{bulk, checked_length, class, is_plain, require_same_content, validate};
use crate::buffer::{require_attached, to_index};
use crate::common::{display, prototype_for, species_constructor};

/// So that every element's key is an array index.
const MAX_LENGTH: usize = u32::MAX as usize;

fn invalid_length(length: &str) -> String {
    format!("Invalid typed array length: {length}")
}

/// AllocateTypedArray, with a buffer of its own.
#[inline]
fn allocate(
    isolate: &mut Isolate,
    prototype: Object,
    kind: ElementsKind,
    length: usize,
) -> JsResult<TypedArray> {
    if length > MAX_LENGTH {
        return Err(isolate.range_error(invalid_length(&length.to_string())));
    }
    let buffer_prototype = isolate.intrinsic(Intrinsic::ArrayBufferPrototype);
    let buffer = ArrayBuffer::new(isolate, buffer_prototype, length << kind.size_shift(), None)?;
    Ok(TypedArray::new(
        isolate,
        prototype,
        kind,
        buffer,
        0,
        Some(length),
    ))
}

/// A plain array of zeros.
#[inline]
pub fn create(isolate: &mut Isolate, kind: ElementsKind, length: usize) -> JsResult<TypedArray> {
    let prototype = isolate.intrinsic(class(kind).prototype_id);
    allocate(isolate, prototype, kind, length)
}

/// A plain array with the same kind and elements.
pub fn duplicate(isolate: &mut Isolate, array: TypedArray) -> JsResult<TypedArray> {
    let length = array.len();
    let copy = create(isolate, array.kind(), length)?;
    isolate.move_bytes(copy.bytes(isolate), bulk::part(isolate, array, 0..length));
    Ok(copy)
}

pub fn construct(isolate: &mut Isolate, call: &Call, kind: ElementsKind) -> JsResult<Value> {
    call.require_new(isolate)?;
    let default = class(kind).prototype_id;
    let Some(source) = call.argument(0).as_object() else {
        let length = to_index(isolate, call.argument(0), invalid_length)?;
        let prototype = prototype_for(isolate, call, default)?;
        return Ok(allocate(isolate, prototype, kind, length)?.into());
    };
    let prototype = prototype_for(isolate, call, default)?;
    if let Some(buffer) = source.cast() {
        let (offset, length) = buffer_range(isolate, call, kind)?;
        return Ok(view(isolate, call, prototype, kind, buffer, offset, length)?.into());
    }
    if let Some(source) = source.cast::<TypedArray>() {
        let length = checked_length(isolate, call, source)?;
        require_same_content(isolate, kind, source.kind())?;
        let array = allocate(isolate, prototype, kind, length)?;
        bulk::copy(isolate, array, 0, source, length)?;
        return Ok(array.into());
    }
    let source = to_array_like(isolate, source.into(), true)?;
    let length = source.length_of_array_like(isolate)? as usize;
    let array = allocate(isolate, prototype, kind, length)?;
    copy_array_like(isolate, array, 0, source, length)?;
    Ok(array.into())
}

/// The offset and the length that follow a buffer among the arguments.
fn buffer_range(
    isolate: &mut Isolate,
    call: &Call,
    kind: ElementsKind,
) -> JsResult<(usize, Option<usize>)> {
    let offset = to_index(isolate, call.argument(1), offset_outside)?;
    require_multiple(isolate, kind, "start offset", offset)?;
    match call.argument(2) {
        absent if absent.is_undefined() => Ok((offset, None)),
        length => Ok((offset, Some(to_index(isolate, length, invalid_length)?))),
    }
}

fn offset_outside(offset: &str) -> String {
    format!("Start offset {offset} is outside the bounds of the buffer")
}

#[inline]
fn require_multiple(
    isolate: &Isolate,
    kind: ElementsKind,
    what: &str,
    bytes: usize,
) -> JsResult<()> {
    let size = 1 << kind.size_shift();
    if !bytes.is_multiple_of(size) {
        return Err(isolate.range_error(format!(
            "{what} of {kind:?}Array should be a multiple of {size}"
        )));
    }
    Ok(())
}

/// InitializeTypedArrayFromArrayBuffer, once its arguments are converted.
#[inline]
pub fn view(
    isolate: &Isolate,
    call: &Call,
    prototype: Object,
    kind: ElementsKind,
    buffer: ArrayBuffer,
    offset: usize,
    length: Option<usize>,
) -> JsResult<TypedArray> {
    require_attached(isolate, call, buffer)?;
    let available = buffer.current_length();
    if length.is_none() && !buffer.is_resizable() {
        require_multiple(isolate, kind, "byte length", available)?;
    }
    let Some(room) = available.checked_sub(offset) else {
        return Err(isolate.range_error(match length {
            Some(length) => invalid_length(&length.to_string()),
            None => offset_outside(&offset.to_string()),
        }));
    };
    let room = room >> kind.size_shift();
    let count = length.unwrap_or(room);
    if count > room.min(MAX_LENGTH) {
        return Err(isolate.range_error(invalid_length(&count.to_string())));
    }
    let length = (length.is_some() || !buffer.is_resizable()).then_some(count);
    Ok(TypedArray::new(
        isolate, prototype, kind, buffer, offset, length,
    ))
}

/// What an iterable yields, as an array, or else the value as an object. Where the caller runs no
/// script but conversions, `may_borrow` lets an array of numbers stand for itself.
fn to_array_like(isolate: &mut Isolate, source: Value, may_borrow: bool) -> JsResult<Object> {
    let realm = isolate.realm();
    let mut values = List::new(isolate);
    if realm.is_fast_iterable(isolate, source) {
        let array: Array = source.expect();
        let kind = array.elements_kind();
        if may_borrow && (kind.is_smi() || kind.is_double()) && array.is_fast_for_reading() {
            return Ok(*array);
        }
        source.for_each(isolate, |isolate, value| values.push(isolate, value))?;
    } else if let Some(method) = source.get_method(isolate, names::SYMBOL_ITERATOR)? {
        let iterator = IteratorRecord::from_method(isolate, source, method)?;
        iterator.for_each(isolate, |isolate, value| values.push(isolate, value))?;
    } else {
        return source.to_object(isolate);
    }
    Ok(*Array::from_list(isolate, values))
}

/// Stores the first `count` elements of an array-like object from `offset` on.
pub fn copy_array_like(
    isolate: &mut Isolate,
    target: TypedArray,
    offset: usize,
    source: Object,
    count: usize,
) -> JsResult<()> {
    if bulk::copy_numbers(isolate, target, offset, source, count) {
        return Ok(());
    }
    for index in 0..count {
        isolate.check_interrupts()?;
        let value = source.get_element(isolate, index as u32)?;
        target.store(isolate, offset + index, value)?;
    }
    Ok(())
}

/// TypedArrayCreateFromConstructor, for a length.
fn create_with(
    isolate: &mut Isolate,
    call: &Call,
    constructor: Value,
    length: usize,
) -> JsResult<TypedArray> {
    let arguments = [Value::integer(isolate, length)];
    let created = constructor.construct(isolate, &arguments, constructor)?;
    let (array, actual) = validate(isolate, call, created.into())?;
    if actual < length {
        return Err(isolate
            .type_error("Derived TypedArray constructor created an array which was too small"));
    }
    Ok(array)
}

/// The constructor that TypedArraySpeciesCreate calls, or None for the builtin one.
#[inline]
pub fn species(isolate: &mut Isolate, array: TypedArray) -> JsResult<Option<Value>> {
    let (realm, class) = (isolate.realm(), class(array.kind()));
    if is_plain(realm, array) && realm.holds(isolate, &class.species) {
        return Ok(None);
    }
    species_constructor(isolate, *array, class.constructor_id).map(Some)
}

/// TypedArraySpeciesCreate, for a length.
#[inline]
pub fn create_species(
    isolate: &mut Isolate,
    call: &Call,
    array: TypedArray,
    length: usize,
) -> JsResult<TypedArray> {
    let Some(constructor) = species(isolate, array)? else {
        return create(isolate, array.kind(), length);
    };
    let created = create_with(isolate, call, constructor, length)?;
    require_same_content(isolate, array.kind(), created.kind())?;
    Ok(created)
}

fn this_constructor(isolate: &Isolate, call: &Call) -> JsResult<Value> {
    if !call.this.is_constructor() {
        let value = display(isolate, call.this);
        return Err(isolate.type_error(format!("{value} is not a constructor")));
    }
    Ok(call.this)
}

pub fn of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let constructor = this_constructor(isolate, call)?;
    let array = create_with(isolate, call, constructor, call.arguments.len())?;
    for (index, &value) in call.arguments.iter().enumerate() {
        array.store(isolate, index, value)?;
    }
    Ok(array.into())
}

pub fn from(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let constructor = this_constructor(isolate, call)?;
    let mapper = match call.argument(1) {
        absent if absent.is_undefined() => None,
        mapper => Some(mapper.require_callable(isolate)?),
    };
    let realm = isolate.realm();
    let is_builtin = |class: &super::Class| realm.is_intrinsic(constructor, class.constructor_id);
    let runs_no_script = mapper.is_none() && super::CLASSES.iter().any(is_builtin);
    let source = to_array_like(isolate, call.argument(0), runs_no_script)?;
    let length = source.length_of_array_like(isolate)? as usize;
    let array = create_with(isolate, call, constructor, length)?;
    let Some(mapper) = mapper else {
        copy_array_like(isolate, array, 0, source, length)?;
        return Ok(array.into());
    };
    for index in 0..length {
        isolate.check_interrupts()?;
        let value = source.get_element(isolate, index as u32)?;
        let arguments = [value, Value::integer(isolate, index)];
        let mapped = mapper.call(isolate, call.argument(2), &arguments)?;
        array.store(isolate, index, mapped)?;
    }
    Ok(array.into())
}
