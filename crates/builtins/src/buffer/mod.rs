//! `ArrayBuffer` and `SharedArrayBuffer`, which share a heap type and most of their steps.

pub mod data_view;

use upshift_runtime::*;

use crate::common::{SPECIES, prototype_for, species_constructor};

const INVALID_LENGTH: &str = "Invalid array buffer length";

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("ArrayBuffer", 1, construct::<false>),
    &[&[
        Property::prototype(Intrinsic::ArrayBufferPrototype),
        Property::method("isView", 1, |_, call| {
            let value = call.argument(0);
            Ok((value.is::<TypedArray>() || value.is::<DataView>()).into())
        }),
        SPECIES,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::ArrayBuffer),
    Property::getter("byteLength", byte_length::<false>),
    Property::method("slice", 2, slice::<false>),
    Property::getter("maxByteLength", max_byte_length::<false>),
    Property::getter("resizable", is_resizable::<false>),
    Property::method("resize", 1, resize::<false>),
    Property::method("transfer", 0, transfer::<true>),
    Property::method("transferToFixedLength", 0, transfer::<false>),
    Property::getter("detached", |isolate, call| {
        Ok(this_buffer::<false>(isolate, call)?.is_detached().into())
    }),
    Property::to_string_tag("ArrayBuffer"),
]]);

pub static SHARED_CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("SharedArrayBuffer", 1, construct::<true>),
    &[&[
        Property::prototype(Intrinsic::SharedArrayBufferPrototype),
        SPECIES,
    ]],
);

pub static SHARED_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::SharedArrayBuffer),
    Property::getter("byteLength", byte_length::<true>),
    Property::method("slice", 2, slice::<true>),
    Property::getter("maxByteLength", max_byte_length::<true>),
    Property::getter("growable", is_resizable::<true>),
    Property::method("grow", 1, resize::<true>),
    Property::to_string_tag("SharedArrayBuffer"),
]]);

fn construct<const SHARED: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    const INVALID_MAXIMUM: &str = "Invalid array buffer max length";
    call.require_new(isolate)?;
    let length = call.argument(0).to_index(isolate, INVALID_LENGTH)? as usize;
    let maximum = match call.argument(1).as_object() {
        Some(options) => options.get(isolate, names::MAX_BYTE_LENGTH)?,
        None => Value::UNDEFINED,
    };
    let maximum = match maximum {
        absent if absent.is_undefined() => None,
        _ => Some(maximum.to_index(isolate, INVALID_MAXIMUM)? as usize),
    };
    if maximum.is_some_and(|maximum| length > maximum) {
        return Err(isolate.range_error(INVALID_MAXIMUM));
    }
    let buffer = if SHARED {
        let prototype = prototype_for(isolate, call, Intrinsic::SharedArrayBufferPrototype)?;
        ArrayBuffer::new_shared(isolate, prototype, length, maximum)?
    } else {
        let prototype = prototype_for(isolate, call, Intrinsic::ArrayBufferPrototype)?;
        ArrayBuffer::new(isolate, prototype, length, maximum)?
    };
    Ok(buffer.into())
}

fn this_buffer<const SHARED: bool>(isolate: &Isolate, call: &Call) -> JsResult<ArrayBuffer> {
    let buffer = call.this.cast::<ArrayBuffer>();
    buffer
        .filter(|buffer| buffer.is_shared() == SHARED)
        .ok_or_else(|| call.incompatible_receiver(isolate))
}

#[cold]
fn cannot_perform(isolate: &Isolate, call: &Call, state: &str) -> Thrown {
    let operation = match call.new_target {
        Some(_) => "Construct".into(),
        None => call
            .callee_name(isolate)
            .replace("TypedArray", "%TypedArray%"),
    };
    isolate.type_error(format!(
        "Cannot perform {operation} on a {state} ArrayBuffer"
    ))
}

/// The error for a view whose buffer is detached, or too short for it.
pub fn out_of_bounds(isolate: &Isolate, call: &Call) -> Thrown {
    cannot_perform(isolate, call, "detached or out-of-bounds")
}

#[inline]
pub fn require_attached(isolate: &Isolate, call: &Call, buffer: ArrayBuffer) -> JsResult<()> {
    if buffer.is_detached() {
        return Err(cannot_perform(isolate, call, "detached"));
    }
    Ok(())
}

/// ToIndex, with a message that is only made if it is needed.
#[inline]
pub fn to_index(
    isolate: &mut Isolate,
    value: Value,
    message: impl FnOnce(&str) -> String,
) -> JsResult<usize> {
    if let Some(index @ 0..) = value.as_smi() {
        return Ok(index as usize);
    }
    let integer = value.to_integer(isolate)?;
    if !(0.0..=MAX_SAFE_INTEGER as f64).contains(&integer) {
        return Err(isolate.range_error(with_number_text(integer, message)));
    }
    Ok(integer as usize)
}

fn byte_length<const SHARED: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(isolate, call)?;
    Ok(Value::integer(isolate, buffer.current_length()))
}

fn max_byte_length<const SHARED: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(isolate, call)?;
    let maximum = buffer.max_byte_length().max(buffer.current_length());
    Ok(Value::integer(isolate, maximum))
}

fn is_resizable<const SHARED: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    Ok(this_buffer::<SHARED>(isolate, call)?.is_resizable().into())
}

fn slice<const SHARED: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(isolate, call)?;
    require_attached(isolate, call, buffer)?;
    let length = buffer.current_length() as u64;
    let start = call.argument(0).to_relative_index(isolate, length, 0)? as usize;
    let end = call
        .argument(1)
        .to_relative_index(isolate, length, length)? as usize;
    let count = end.saturating_sub(start);
    let default = match SHARED {
        true => Intrinsic::SharedArrayBuffer,
        false => Intrinsic::ArrayBuffer,
    };
    let constructor = species_constructor(isolate, *buffer, default)?;
    let arguments = [Value::integer(isolate, count)];
    let this = constructor
        .construct(isolate, &arguments, constructor)?
        .into();
    let copy = this_buffer::<SHARED>(isolate, &Call { this, ..*call })?;
    require_attached(isolate, call, copy)?;
    if copy.data() == buffer.data() {
        return Err(
            isolate.type_error("ArrayBuffer subclass returned this from species constructor")
        );
    }
    if copy.current_length() < count {
        return Err(
            isolate.type_error("ArrayBuffer subclass constructor returned too short a buffer")
        );
    }
    require_attached(isolate, call, buffer)?;
    let rest = buffer.bytes(isolate).get(start..).unwrap_or_default();
    isolate.move_bytes(copy.bytes(isolate), &rest[..count.min(rest.len())]);
    Ok(copy.into())
}

fn resize<const SHARED: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(isolate, call)?;
    if !buffer.is_resizable() {
        return Err(call.incompatible_receiver(isolate));
    }
    let message = match SHARED {
        true => "SharedArrayBuffer.prototype.grow: Invalid length parameter",
        false => "ArrayBuffer.prototype.resize: Invalid length parameter",
    };
    let length = call.argument(0).to_index(isolate, message)? as usize;
    require_attached(isolate, call, buffer)?;
    if !buffer.resize(isolate, length)? {
        return Err(isolate.range_error(message));
    }
    Ok(Value::UNDEFINED)
}

/// ArrayBufferCopyAndDetach. Where it can, it hands the memory over instead.
fn transfer<const STAYS_RESIZABLE: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let buffer = this_buffer::<false>(isolate, call)?;
    let length = match call.argument(0) {
        absent if absent.is_undefined() => buffer.current_length(),
        length => length.to_index(isolate, INVALID_LENGTH)? as usize,
    };
    require_attached(isolate, call, buffer)?;
    let prototype = isolate.intrinsic(Intrinsic::ArrayBufferPrototype);
    if buffer.is_resizable() && STAYS_RESIZABLE {
        if !buffer.resize(isolate, length)? {
            return Err(isolate.range_error(INVALID_LENGTH));
        }
    } else if buffer.is_resizable() || length != buffer.current_length() {
        let copy = ArrayBuffer::new(isolate, prototype, length, None)?;
        let bytes = buffer.bytes(isolate);
        isolate.move_bytes(copy.bytes(isolate), &bytes[..length.min(bytes.len())]);
        buffer.detach(isolate);
        return Ok(copy.into());
    }
    Ok(buffer.transfer(isolate, prototype).into())
}
