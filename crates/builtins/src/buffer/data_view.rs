//! `DataView`.

use std::cell::Cell;

use upshift_runtime::*;

use super::{out_of_bounds, require_attached, to_index};
use crate::common::prototype_for;

const OUTSIDE: &str = "Offset is outside the bounds of the DataView";

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("DataView", 1, construct),
    &[&[Property::prototype(Intrinsic::DataViewPrototype)]],
);

macro_rules! accessors {
    ($($kind:ident)*) => {&[$(
        Property::method(concat!("get", stringify!($kind)), 1, |isolate, call| {
            get(isolate, call, ElementsKind::$kind)
        }),
        Property::method(concat!("set", stringify!($kind)), 2, |isolate, call| {
            set(isolate, call, ElementsKind::$kind)
        }),
    )*]};
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    &[
        Property::intrinsic("constructor", Intrinsic::DataView),
        Property::getter("buffer", |isolate, call| {
            Ok(call.this_as::<DataView>(isolate)?.buffer().into())
        }),
        Property::getter("byteLength", |isolate, call| {
            let length = bytes(isolate, call, call.this_as(isolate)?)?.len();
            Ok(Value::integer(isolate, length))
        }),
        Property::getter("byteOffset", |isolate, call| {
            let view = call.this_as(isolate)?;
            bytes(isolate, call, view)?;
            Ok(Value::integer(isolate, view.byte_offset()))
        }),
        Property::to_string_tag("DataView"),
    ],
    accessors!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64),
]);

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let bad_offset =
        |offset: &str| format!("Start offset {offset} is outside the bounds of the buffer");
    let bad_length = |length: &str| format!("Invalid DataView length {length}");
    call.require_new(isolate)?;
    let buffer = call.argument(0).cast::<ArrayBuffer>().ok_or_else(|| {
        isolate.type_error("First argument to DataView constructor must be an ArrayBuffer")
    })?;
    let offset = to_index(isolate, call.argument(1), bad_offset)?;
    let room = |isolate: &Isolate| {
        require_attached(isolate, call, buffer)?;
        let room = buffer.current_length().checked_sub(offset);
        room.ok_or_else(|| isolate.range_error(bad_offset(&offset.to_string())))
    };
    let check_length = |isolate: &Isolate, length: Option<usize>, room| match length {
        Some(length) if length > room => Err(isolate.range_error(bad_length(&length.to_string()))),
        _ => Ok(()),
    };
    let first_room = room(isolate)?;
    let length = match call.argument(2) {
        absent if absent.is_undefined() => (!buffer.is_resizable()).then_some(first_room),
        length => Some(to_index(isolate, length, bad_length)?),
    };
    check_length(isolate, length, first_room)?;
    let prototype = prototype_for(isolate, call, Intrinsic::DataViewPrototype)?;
    check_length(isolate, length, room(isolate)?)?;
    Ok(DataView::new(isolate, prototype, buffer, offset, length).into())
}

#[inline(always)]
fn bytes<'a>(isolate: &'a Isolate, call: &Call, view: DataView) -> JsResult<&'a [Cell<u8>]> {
    view.bytes(isolate)
        .ok_or_else(|| out_of_bounds(isolate, call))
}

#[inline(always)]
fn element_bytes<'a>(
    isolate: &'a Isolate,
    call: &Call,
    view: DataView,
    offset: usize,
    kind: ElementsKind,
) -> JsResult<&'a [Cell<u8>]> {
    let element = bytes(isolate, call, view)?.get(offset..offset + (1 << kind.size_shift()));
    element.ok_or_else(|| isolate.range_error(OUTSIDE))
}

/// Turns little-endian bits into the order that a script asked for, or back.
#[inline(always)]
fn in_order(bits: u64, kind: ElementsKind, is_little_endian: Value) -> u64 {
    if is_little_endian.to_boolean() {
        bits
    } else {
        bits.swap_bytes() >> (64 - (8 << kind.size_shift()))
    }
}

/// GetViewValue.
#[inline(always)]
fn get(isolate: &mut Isolate, call: &Call, kind: ElementsKind) -> JsResult<Value> {
    let view = call.this_as(isolate)?;
    let offset = to_index(isolate, call.argument(0), |_| OUTSIDE.into())?;
    let mut word = [0; 8];
    let source = element_bytes(isolate, call, view, offset, kind)?;
    move_bytes(Cell::from_mut(&mut word[..]).as_slice_of_cells(), source);
    let bits = in_order(u64::from_le_bytes(word), kind, call.argument(1));
    Ok(Element { kind, bits }.to_value(isolate))
}

/// SetViewValue.
#[inline(always)]
fn set(isolate: &mut Isolate, call: &Call, kind: ElementsKind) -> JsResult<Value> {
    let view = call.this_as(isolate)?;
    let offset = to_index(isolate, call.argument(0), |_| OUTSIDE.into())?;
    let element = Element::convert(isolate, kind, call.argument(1))?;
    let mut word = in_order(element.bits, kind, call.argument(2)).to_le_bytes();
    let target = element_bytes(isolate, call, view, offset, kind)?;
    move_bytes(
        target,
        Cell::from_mut(&mut word[..target.len()]).as_slice_of_cells(),
    );
    Ok(Value::UNDEFINED)
}
