//! `String`.

pub mod collation;
mod html;
pub mod iterator;
pub mod search;
pub mod unicode;

use upshift_abi::MAX_STRING_LENGTH;
use upshift_runtime::*;

use crate::common::{absolute_index, coercible_this, display, this_primitive, wrap_if_constructed};
use crate::symbol::descriptive_string;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("String", 1, construct),
    &[&[
        Property::prototype(Intrinsic::StringPrototype),
        Property::method("fromCharCode", 1, from_char_code),
        Property::method("fromCodePoint", 1, from_code_point),
        Property::method("raw", 1, raw),
    ]],
);

pub static PROTOTYPE: Declaration = Declaration {
    kind: Kind::Wrapper(|isolate| JsString::empty(isolate).into()),
    ..Declaration::object(&[
        METHODS,
        search::METHODS,
        unicode::METHODS,
        html::METHODS,
        crate::regexp::string_methods::METHODS,
    ])
};

const METHODS: &[Property] = &[
    Property::intrinsic("constructor", Intrinsic::String),
    Property::method("at", 1, at),
    Property::method("charAt", 1, char_at),
    Property::method("charCodeAt", 1, char_code_at),
    Property::method("codePointAt", 1, code_point_at),
    Property::method("concat", 1, concat),
    Property::method("padEnd", 1, |isolate, call| pad(isolate, call, false)),
    Property::method("padStart", 1, |isolate, call| pad(isolate, call, true)),
    Property::method("repeat", 1, repeat),
    Property::method("slice", 2, slice),
    Property::method("substr", 2, substr),
    Property::method("substring", 2, substring),
    Property::method("toString", 0, value_of),
    Property::method("trim", 0, |isolate, call| trim(isolate, call, true, true)),
    Property::intrinsic("trimStart", Intrinsic::StringPrototypeTrimStart),
    Property::intrinsic("trimLeft", Intrinsic::StringPrototypeTrimStart),
    Property::intrinsic("trimEnd", Intrinsic::StringPrototypeTrimEnd),
    Property::intrinsic("trimRight", Intrinsic::StringPrototypeTrimEnd),
    Property::method("valueOf", 0, value_of),
    Property::method("@@iterator", 0, iterator::create),
];

pub static TRIM_START: Declaration = Declaration::function(
    NativeFunction::new("trimStart", 0, |isolate, call| {
        trim(isolate, call, true, false)
    }),
    &[],
);
pub static TRIM_END: Declaration = Declaration::function(
    NativeFunction::new("trimEnd", 0, |isolate, call| {
        trim(isolate, call, false, true)
    }),
    &[],
);

/// The receiver as a string, ready to be read.
#[inline(always)]
pub fn this_flat(isolate: &mut Isolate, call: &Call) -> JsResult<Flat> {
    coercible_this(isolate, call)?.to_flat(isolate)
}

/// A position, clamped to the string.
#[inline]
fn clamped(
    isolate: &mut Isolate,
    position: Value,
    length: u32,
    if_undefined: u32,
) -> JsResult<u32> {
    match position.as_smi() {
        Some(position) => Ok((position.max(0) as u32).min(length)),
        None if position.is_undefined() => Ok(if_undefined),
        None => Ok((position.to_integer(isolate)? as u32).min(length)),
    }
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = match (call.arguments.first(), call.argument(0).cast()) {
        (None, _) => JsString::empty(isolate),
        (_, Some(symbol)) if call.new_target.is_none() => descriptive_string(isolate, symbol)?,
        (Some(value), _) => value.to_string(isolate)?,
    };
    wrap_if_constructed(isolate, call, Intrinsic::StringPrototype, string.into())
}

fn value_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    this_primitive(isolate, call, "String", Value::as_string).map(Value::from)
}

fn from_char_code(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if let [code] = call.arguments {
        let unit = code.to_int32(isolate)? as u16;
        return Ok(JsString::from_code_unit(isolate, unit).into());
    }
    let mut text = StringBuilder::with_capacity(call.arguments.len());
    for code in call.arguments {
        text.push_unit(code.to_int32(isolate)? as u16);
    }
    text.finish(isolate).map(Value::from)
}

fn from_code_point(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    for &code in call.arguments {
        let number = code.to_number(isolate)?;
        if f64::from(number as u32) != number || number as u32 > char::MAX.into() {
            return Err(
                isolate.range_error(format!("Invalid code point {}", display(isolate, code)))
            );
        }
        if let (Ok(unit), 1) = (u16::try_from(number as u32), call.arguments.len()) {
            return Ok(JsString::from_code_unit(isolate, unit).into());
        }
        text.push_code_point(number as u32);
    }
    text.finish(isolate).map(Value::from)
}

fn raw(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let pieces = call
        .argument(0)
        .to_object(isolate)?
        .get(isolate, names::RAW)?
        .to_object(isolate)?;
    let mut text = StringBuilder::new();
    for index in 0..pieces.length_of_array_like(isolate)? {
        isolate.check_interrupts()?;
        if let (Some(substitution), 1..) = (call.arguments.get(index as usize), index) {
            let substitution = substitution.to_string(isolate)?;
            text.push_string(isolate, substitution)?;
        }
        let piece = pieces
            .get(isolate, PropertyKey::from_integer(isolate, index))?
            .to_string(isolate)?;
        text.push_string(isolate, piece)?;
    }
    text.finish(isolate).map(Value::from)
}

/// The receiver, and the first argument if that is an index in it.
#[inline]
fn this_and_index(isolate: &mut Isolate, call: &Call) -> JsResult<(Flat, Option<usize>)> {
    let string = this_flat(isolate, call)?;
    let index = match call.argument(0).as_smi() {
        Some(index) => index.into(),
        None => call.argument(0).to_integer(isolate)? as i64,
    };
    Ok((
        string,
        (0..string.length().into())
            .contains(&index)
            .then_some(index as usize),
    ))
}

fn at(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let index = absolute_index(
        call.argument(0).to_integer(isolate)?,
        string.length().into(),
    );
    let unit = index.map(|index| string.units(isolate).at(index as usize));
    Ok(unit.map_or(Value::UNDEFINED, |unit| {
        JsString::from_code_unit(isolate, unit).into()
    }))
}

fn char_at(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    Ok(match this_and_index(isolate, call)? {
        (string, Some(index)) => {
            JsString::from_code_unit(isolate, string.units(isolate).at(index)).into()
        }
        _ => JsString::empty(isolate).into(),
    })
}

fn char_code_at(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    Ok(match this_and_index(isolate, call)? {
        (string, Some(index)) => Value::smi(string.units(isolate).at(index).into()),
        _ => Value::number(isolate, f64::NAN),
    })
}

/// CodePointAt, which gives a lone surrogate as it is.
#[inline]
pub fn code_point(units: Units, index: usize) -> u32 {
    match char::decode_utf16(units.slice(index..units.len()).iter()).next() {
        Some(Ok(character)) => character.into(),
        _ => units.at(index).into(),
    }
}

fn code_point_at(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (string, index) = this_and_index(isolate, call)?;
    Ok(index.map_or(Value::UNDEFINED, |index| {
        Value::smi(code_point(string.units(isolate), index) as i32)
    }))
}

fn concat(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut whole = coercible_this(isolate, call)?.to_string(isolate)?;
    for part in call.arguments {
        let part = part.to_string(isolate)?;
        whole = whole.concatenate(isolate, part)?;
    }
    Ok(whole.into())
}

fn slice(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let length = string.length().into();
    let start = call.argument(0).to_relative_index(isolate, length, 0)? as u32;
    let end = call
        .argument(1)
        .to_relative_index(isolate, length, length)? as u32;
    Ok(string.substring(isolate, start..end.max(start)).into())
}

fn substring(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let start = clamped(isolate, call.argument(0), string.length(), 0)?;
    let end = clamped(isolate, call.argument(1), string.length(), string.length())?;
    Ok(string
        .substring(isolate, start.min(end)..start.max(end))
        .into())
}

fn substr(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let start = call
        .argument(0)
        .to_relative_index(isolate, string.length().into(), 0)? as u32;
    let rest = string.length() - start;
    let count = clamped(isolate, call.argument(1), rest, rest)?;
    Ok(string.substring(isolate, start..start + count).into())
}

#[inline(always)]
fn trim(isolate: &mut Isolate, call: &Call, trims_start: bool, trims_end: bool) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let units = string.units(isolate);
    let (mut start, mut end) = (0, units.len());
    while trims_start && start < end && is_whitespace(units.at(start)) {
        start += 1;
    }
    while trims_end && start < end && is_whitespace(units.at(end - 1)) {
        end -= 1;
    }
    Ok(string.substring(isolate, start as u32..end as u32).into())
}

/// Copies of a string, as a rope that doubles: it costs nothing until it is read.
fn repeated(isolate: &Isolate, mut string: JsString, mut count: u64) -> JsResult<JsString> {
    if count.saturating_mul(string.length().into()) > MAX_STRING_LENGTH.into() {
        return Err(isolate.invalid_string_length());
    }
    // Indents and padding are mostly a few of one character.
    const FEW: usize = 64;
    if let (Some(Units::Latin1(&[byte])), true) = (
        string.as_flat().map(|flat| flat.units(isolate)),
        count <= FEW as u64,
    ) {
        return Ok(JsString::from_units(
            isolate,
            Units::Latin1(&[byte; FEW][..count as usize]),
        ));
    }
    let mut whole = JsString::empty(isolate);
    loop {
        if count % 2 == 1 {
            whole = whole.concatenate(isolate, string)?;
        }
        count /= 2;
        if count == 0 {
            return Ok(whole);
        }
        string = string.concatenate(isolate, string)?;
    }
}

fn repeat(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let count = call.argument(0).to_integer(isolate)?;
    if count < 0.0 || count.is_infinite() {
        return Err(isolate.range_error(format!(
            "Invalid count value: {}",
            display(isolate, call.argument(0))
        )));
    }
    repeated(isolate, *string, count as u64).map(Value::from)
}

fn pad(isolate: &mut Isolate, call: &Call, is_at_start: bool) -> JsResult<Value> {
    let string = coercible_this(isolate, call)?.to_string(isolate)?;
    let missing = call
        .argument(0)
        .to_length(isolate)?
        .saturating_sub(string.length().into());
    let filler = match call.argument(1) {
        _ if missing == 0 => return Ok(string.into()),
        filler if filler.is_undefined() => {
            JsString::from_code_unit(isolate, b' '.into()).flatten(isolate)?
        }
        filler => filler.to_flat(isolate)?,
    };
    let Some(count) = missing.checked_div(filler.length().into()) else {
        return Ok(string.into());
    };
    let last = filler.substring(isolate, 0..(missing % u64::from(filler.length())) as u32);
    let padding = repeated(isolate, *filler, count)?.concatenate(isolate, last)?;
    let (left, right) = if is_at_start {
        (padding, string)
    } else {
        (string, padding)
    };
    left.concatenate(isolate, right).map(Value::from)
}
