//! `parseInt` and `parseFloat`, which read the longest number that text starts with.

use upshift_runtime::*;

pub static PARSE_INT: Declaration =
    Declaration::function(NativeFunction::new("parseInt", 2, parse_int), &[]);

pub static PARSE_FLOAT: Declaration = Declaration::function(
    NativeFunction::new("parseFloat", 1, |isolate, call| {
        if let Some(number) = call.argument(0).as_number() {
            return Ok(Value::number(isolate, number + 0.0));
        }
        let text = call.argument(0).to_flat(isolate)?;
        Ok(Value::number(isolate, leading_float(text.units(isolate))))
    }),
    &[],
);

/// The sign as a factor, and what follows it and any white space before it.
fn split_sign(text: Units) -> (f64, Units) {
    let start = text.iter().take_while(|&unit| is_whitespace(unit)).count();
    match text.get(start).map(u8::try_from) {
        Some(Ok(b'-')) => (-1.0, text.slice(start + 1..text.len())),
        Some(Ok(b'+')) => (1.0, text.slice(start + 1..text.len())),
        _ => (1.0, text.slice(start..text.len())),
    }
}

fn digit(unit: u16, radix: u32) -> Option<u32> {
    char::from_u32(unit.into())?.to_digit(radix)
}

fn parse_int(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (input, radix) = (call.argument(0), call.argument(1));
    // A number of this size has no exponent when it is written.
    if let Some(number) = input
        .as_number()
        .filter(|number| (1.0..1e21).contains(&number.abs()))
        && (radix.is_undefined() || radix == Value::smi(10))
    {
        return Ok(Value::number(isolate, number.trunc()));
    }
    let text = input.to_flat(isolate)?;
    let radix = radix.to_uint32(isolate)?;
    if let (Some(integer), 0 | 10) = (text.units(isolate).as_array_index(), radix) {
        return Ok(Value::integer(isolate, integer));
    }
    Ok(Value::number(
        isolate,
        leading_integer(text.units(isolate), radix).unwrap_or(f64::NAN),
    ))
}

fn leading_integer(text: Units, mut radix: u32) -> Option<f64> {
    let (sign, mut text) = split_sign(text);
    if matches!(radix, 0 | 16)
        && text.len() >= 2
        && text.at(0) == b'0'.into()
        && text.at(1) | 0x20 == b'x'.into()
    {
        (radix, text) = (16, text.slice(2..text.len()));
    }
    let radix =
        Some(if radix == 0 { 10 } else { radix }).filter(|radix| (2..=36).contains(radix))?;
    digit(text.get(0)?, radix)?;
    let digits = || text.iter().map_while(|unit| digit(unit, radix));
    let small = digits().try_fold(0u64, |sum, digit| {
        sum.checked_mul(radix.into())?.checked_add(digit.into())
    });
    let magnitude = small.map_or_else(
        || {
            // So many significant digits overflow in any radix.
            let significant = digits().skip_while(|&digit| digit == 0).take(1100);
            significant
                .fold(UBig::ZERO, |sum, digit| sum * radix + digit)
                .to_f64()
                .value()
        },
        |small| small as f64,
    );
    Some(sign * magnitude)
}

fn leading_float(text: Units) -> f64 {
    let (sign, text) = split_sign(text);
    if text.iter().take(8).eq("Infinity".encode_utf16()) {
        return sign * f64::INFINITY;
    }
    let is_one_of = |index, bytes: &[u8]| {
        text.get(index)
            .is_some_and(|unit| bytes.iter().any(|&byte| unit == byte.into()))
    };
    let skip_digits = |start| {
        start
            + (start..text.len())
                .map_while(|index| digit(text.at(index), 10))
                .count()
    };
    let mut end = skip_digits(0);
    if is_one_of(end, b".") {
        end = skip_digits(end + 1);
    }
    if is_one_of(end, b"eE") {
        let exponent = end + 1 + usize::from(is_one_of(end + 1, b"+-"));
        end = Some(skip_digits(exponent))
            .filter(|&after| after > exponent)
            .unwrap_or(end);
    }
    let magnitude = match text.slice(0..end) {
        Units::Latin1(bytes) => String::from_utf8_lossy(bytes).parse(),
        wide => wide.to_string().parse(),
    };
    magnitude.map_or(f64::NAN, |magnitude: f64| sign * magnitude)
}
