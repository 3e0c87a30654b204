//! `BigInt`. Its arithmetic is the runtime's.

use dashu_int::ops::BitTest;
use upshift_runtime::*;

use crate::common::this_primitive;
use crate::number::{group_thousands, is_integer, to_radix};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("BigInt", 1, convert),
    &[&[
        Property::prototype(Intrinsic::BigIntPrototype),
        Property::method("asUintN", 2, |isolate, call| wrap(isolate, call, false)),
        Property::method("asIntN", 2, |isolate, call| wrap(isolate, call, true)),
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::BigInt),
    Property::method("toLocaleString", 0, |isolate, call| {
        let digits = this_bigint(isolate, call)?.to_text(isolate, 10)?;
        JsString::try_new(isolate, &group_thousands(&digits)).map(Value::from)
    }),
    Property::method("toString", 0, |isolate, call| {
        let (bigint, radix) = (
            this_bigint(isolate, call)?,
            to_radix(isolate, call.argument(0))?,
        );
        let digits = bigint.to_text(isolate, radix)?;
        JsString::try_new(isolate, &digits).map(Value::from)
    }),
    Property::method("valueOf", 0, |isolate, call| {
        this_bigint(isolate, call).map(Value::from)
    }),
    Property::to_string_tag("BigInt"),
]]);

fn this_bigint(isolate: &Isolate, call: &Call) -> JsResult<BigInt> {
    this_primitive(isolate, call, "BigInt", Value::cast)
}

fn convert(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if call.new_target.is_some() {
        return Err(isolate.type_error("BigInt is not a constructor"));
    }
    let primitive = call.argument(0).to_primitive(isolate, Hint::Number)?;
    match primitive.as_number() {
        None => primitive.to_bigint(isolate),
        Some(number) if !is_integer(number) => Err(isolate.range_error(format!(
            "The number {} cannot be converted to a BigInt because it is not an integer",
            primitive.describe(isolate)
        ))),
        Some(number) if number.abs() < 1e18 => {
            Ok(BigInt::from_i128(isolate, (number as i64).into()))
        }
        Some(number) => BigInt::new(isolate, &IBig::try_from(number).expect("it is an integer")),
    }
    .map(Value::from)
}

/// The low bits of the two's complement.
fn wrap(isolate: &mut Isolate, call: &Call, is_signed: bool) -> JsResult<Value> {
    let bits = call.argument(0).to_index(
        isolate,
        "Invalid value: not (convertible to) a safe integer",
    )? as usize;
    let bigint = call.argument(1).to_bigint(isolate)?;
    if bits <= 64 {
        let top = u128::from(bigint.to_u64_wrapping()).unbounded_shl(128 - bits as u32);
        let shift = (128 - bits).min(127);
        let value = if is_signed {
            top as i128 >> shift
        } else {
            (top >> shift) as i128
        };
        return Ok(BigInt::from_i128(isolate, value).into());
    }
    if bits > 64 * bigint.length() as usize && (is_signed || bigint.is_negative() == 0) {
        return Ok(bigint.into());
    }
    if bits > MAX_BIGINT_BITS {
        return Err(isolate.range_error("Maximum BigInt size exceeded"));
    }
    let modulus = IBig::ONE << bits;
    let mut value = bigint.to_ibig() & (&modulus - IBig::ONE);
    if is_signed && value.bit(bits - 1) {
        value -= modulus;
    }
    BigInt::new(isolate, &value).map(Value::from)
}
