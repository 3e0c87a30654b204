//! `Number`.

mod format;

pub use format::group_thousands;

use std::ops::RangeInclusive;

use upshift_runtime::*;

use crate::common::{this_primitive, wrap_if_constructed};

const MAX_SAFE: f64 = MAX_SAFE_INTEGER as f64;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Number", 1, construct),
    &[&[
        Property::prototype(Intrinsic::NumberPrototype),
        Property::method("isFinite", 1, |_, call| test(call, f64::is_finite)),
        Property::method("isInteger", 1, |_, call| test(call, is_integer)),
        Property::method("isNaN", 1, |_, call| test(call, f64::is_nan)),
        Property::method("isSafeInteger", 1, |_, call| {
            test(call, |number| {
                is_integer(number) && number.abs() <= MAX_SAFE
            })
        }),
        Property::intrinsic("parseFloat", Intrinsic::ParseFloat),
        Property::intrinsic("parseInt", Intrinsic::ParseInt),
        Property::constant("MAX_VALUE", f64::MAX),
        Property::constant("MIN_VALUE", f64::from_bits(1)),
        Property::constant("NaN", f64::NAN),
        Property::constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        Property::constant("POSITIVE_INFINITY", f64::INFINITY),
        Property::constant("MAX_SAFE_INTEGER", MAX_SAFE),
        Property::constant("MIN_SAFE_INTEGER", -MAX_SAFE),
        Property::constant("EPSILON", f64::EPSILON),
    ]],
);

pub static PROTOTYPE: Declaration = Declaration {
    kind: Kind::Wrapper(|_| Value::ZERO),
    ..Declaration::object(&[&[
        Property::intrinsic("constructor", Intrinsic::Number),
        Property::method("toExponential", 1, to_exponential),
        Property::method("toFixed", 1, to_fixed),
        Property::method("toPrecision", 1, to_precision),
        Property::method("toString", 1, to_string),
        Property::method("valueOf", 0, |isolate, call| {
            Ok(Value::number(isolate, this_number(isolate, call)?))
        }),
        Property::method("toLocaleString", 0, |isolate, call| {
            Ok(JsString::new(isolate, &format::localized(this_number(isolate, call)?)).into())
        }),
    ]])
};

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut number = call
        .arguments
        .first()
        .unwrap_or(&Value::ZERO)
        .to_numeric(isolate)?;
    if let Some(bigint) = number.cast::<BigInt>() {
        number = Value::number(isolate, bigint.to_f64());
    }
    wrap_if_constructed(isolate, call, Intrinsic::NumberPrototype, number)
}

fn test(call: &Call, predicate: impl Fn(f64) -> bool) -> JsResult<Value> {
    Ok(call.argument(0).as_number().is_some_and(predicate).into())
}

pub fn is_integer(number: f64) -> bool {
    number.is_finite() && number.trunc() == number
}

fn this_number(isolate: &Isolate, call: &Call) -> JsResult<f64> {
    this_primitive(isolate, call, "Number", Value::as_number)
}

fn require_range(
    isolate: &Isolate,
    integer: f64,
    range: RangeInclusive<u8>,
    subject: &str,
) -> JsResult<usize> {
    let (least, most) = range.into_inner();
    if integer < least.into() || integer > most.into() {
        return Err(isolate.range_error(format!("{subject} must be between {least} and {most}")));
    }
    Ok(integer as usize)
}

/// The argument of `toString`.
pub fn to_radix(isolate: &mut Isolate, radix: Value) -> JsResult<u32> {
    if radix.is_undefined() {
        return Ok(10);
    }
    let radix = radix.to_integer(isolate)?;
    Ok(require_range(isolate, radix, 2..=36, "toString() radix argument")? as u32)
}

/// The number's sign, and what `format` makes of its magnitude.
fn signed(isolate: &Isolate, number: f64, format: impl FnOnce(f64) -> String) -> JsResult<Value> {
    let mut text = format(number.abs());
    if number < 0.0 {
        text.insert(0, '-');
    }
    Ok(JsString::new(isolate, &text).into())
}

fn to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let number = this_number(isolate, call)?;
    match to_radix(isolate, call.argument(0))? {
        radix if radix == 10 || !number.is_finite() => {
            Ok(JsString::from_number(isolate, number).into())
        }
        radix if f64::from(number as u32) == number => {
            let mut buffer = [b'0'; 64];
            let digits = format::integer_digits(&mut buffer, number as u64, radix, 1);
            Ok(JsString::from_units(isolate, Units::Latin1(digits)).into())
        }
        radix => signed(isolate, number, |magnitude| {
            format::in_radix(magnitude, radix)
        }),
    }
}

fn to_fixed(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let number = this_number(isolate, call)?;
    let places = call.argument(0).to_integer(isolate)?;
    let places = require_range(isolate, places, 0..=100, "toFixed() digits argument")?;
    if number.abs() < 1e21 {
        signed(isolate, number, |magnitude| {
            format::fixed(magnitude, places)
        })
    } else {
        Ok(JsString::from_number(isolate, number).into())
    }
}

fn to_exponential(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let number = this_number(isolate, call)?;
    let places = call.argument(0).to_integer(isolate)?;
    if !number.is_finite() {
        return Ok(JsString::from_number(isolate, number).into());
    }
    let places = require_range(isolate, places, 0..=100, "toExponential() argument")?;
    let places = (!call.argument(0).is_undefined()).then_some(places);
    signed(isolate, number, |magnitude| {
        format::exponential(magnitude, places)
    })
}

fn to_precision(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let number = this_number(isolate, call)?;
    let precision = call.argument(0).to_integer(isolate)?;
    if call.argument(0).is_undefined() || !number.is_finite() {
        return Ok(JsString::from_number(isolate, number).into());
    }
    let precision = require_range(isolate, precision, 1..=100, "toPrecision() argument")?;
    signed(isolate, number, |magnitude| {
        format::with_precision(magnitude, precision)
    })
}
