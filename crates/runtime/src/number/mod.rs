//! Numbers and BigInts, and their conversions to and from text.

mod bigint;
mod huge;

use std::borrow::Cow;
mod magnitude;

pub use bigint::MAX_BIGINT_BITS;
pub use dashu_int::{IBig, UBig};

use crate::{FixedArray, Generation, Isolate, JsString, Root, Units, Value};

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// ToInt32 of a number.
#[inline(always)]
pub fn wrap_to_int32(number: f64) -> i32 {
    if number.abs() < 9.2e18 {
        number as i64 as i32
    } else {
        (number % 4_294_967_296.0) as i64 as i32
    }
}

/// The `**` operator, which differs from C's `pow` where the base is ±1.
#[inline]
pub fn pow(base: f64, exponent: f64) -> f64 {
    if !exponent.is_finite() && base.abs() == 1.0 {
        f64::NAN
    } else if exponent == 2.0 {
        // As in optimised code. `powf` now and then rounds the other way.
        base * base
    } else {
        base.powf(exponent)
    }
}

/// `Math.hypot`. It scales by the largest against overflow, and adds with Kahan's compensation.
#[inline]
pub fn hypot(numbers: &[f64]) -> f64 {
    let sizes = || numbers.iter().map(|number| number.abs());
    let largest = sizes().fold(0.0, f64::max);
    if largest.is_infinite() || sizes().all(|size| size == 0.0) {
        return largest;
    }
    let (mut sum, mut lost) = (0.0, 0.0);
    for size in sizes() {
        let term = (size / largest) * (size / largest) - lost;
        let next = sum + term;
        (sum, lost) = (next, (next - sum) - term);
    }
    f64::sqrt(sum) * largest
}

/// `Math.sign`, which keeps either zero.
#[inline]
pub fn sign(number: f64) -> f64 {
    if number == 0.0 {
        number
    } else {
        number.signum()
    }
}

/// The `%` operator.
#[inline]
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    let (left, right) = (dividend as u64, divisor as u64);
    if left > 0
        && right > 0
        && left.max(right) < 1 << 63
        && left as f64 == dividend
        && right as f64 == divisor
    {
        return (left % right) as f64;
    }
    dividend % divisor
}

/// Rounds once, to the nearest half-precision number.
pub fn to_float16_bits(number: f64) -> u16 {
    // Folding the low bits into a sticky one keeps a conversion that drops them from double rounding.
    let bits = number.to_bits();
    let sticky = if bits as u32 != 0 && number.is_finite() {
        1 << 32
    } else {
        0
    };
    half::f16::from_f64_const(f64::from_bits(bits | sticky)).to_bits()
}

/// WhiteSpace or LineTerminator.
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 0x09..=0x0d | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff)
}

/// The text between the white space, if that is ASCII.
fn trimmed_ascii(units: Units<'_>) -> Option<Cow<'_, str>> {
    let start = units
        .iter()
        .position(|unit| !is_whitespace(unit))
        .unwrap_or(0);
    let end = units
        .iter()
        .rposition(|unit| !is_whitespace(unit))
        .map_or(0, |last| last + 1);
    match units.slice(start..end) {
        Units::Latin1(bytes) => str::from_utf8(bytes)
            .ok()
            .filter(|text| text.is_ascii())
            .map(Cow::from),
        wide => wide
            .iter()
            .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii).map(char::from))
            .collect(),
    }
}

/// The radix and the digits of text such as `0x1f`.
fn split_radix_prefix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

/// A non-empty run of digits in a radix, without its leading zeros.
fn significant_digits(digits: &str, radix: u32) -> Option<&str> {
    let is_digit = |byte| char::from(byte).is_digit(radix);
    (!digits.is_empty() && digits.bytes().all(is_digit)).then(|| digits.trim_start_matches('0'))
}

/// StringToNumber.
pub fn parse(units: Units) -> f64 {
    if let Some(index) = units.as_array_index() {
        return index.into();
    }
    let Some(text) = trimmed_ascii(units) else {
        return f64::NAN;
    };
    if let Some((radix, digits)) = split_radix_prefix(&text) {
        return match significant_digits(digits, radix) {
            None => f64::NAN,
            Some(digits) if digits.len() > f64::MAX_EXP as usize => f64::INFINITY,
            Some(digits) => UBig::from_str_radix(digits, radix)
                .unwrap_or_default()
                .to_f64()
                .value(),
        };
    }
    // Rust's grammar is JavaScript's but for the words that it accepts.
    match text.strip_prefix(['+', '-']).unwrap_or(&text) {
        _ if text.is_empty() => 0.0,
        unsigned if unsigned == "Infinity" || !unsigned.starts_with(char::is_alphabetic) => {
            text.parse().unwrap_or(f64::NAN)
        }
        _ => f64::NAN,
    }
}

/// Passes the text of Number::toString, in radix 10, to a closure.
#[inline]
pub fn with_number_text<T>(number: f64, consume: impl FnOnce(&str) -> T) -> T {
    match number as i32 {
        integer if f64::from(integer) == number => with_integer_text(integer, consume),
        _ => consume(ryu_js::Buffer::new().format(number)),
    }
}

#[inline(always)]
pub fn with_integer_text<T>(integer: i32, consume: impl FnOnce(&str) -> T) -> T {
    consume(itoa::Buffer::new().format(integer))
}

/// Small integers are often keys, so their strings are kept, with what they were interned as.
const CACHED_INTEGERS: u32 = 1024;

impl JsString {
    pub fn from_number(isolate: &Isolate, number: f64) -> Self {
        let make = || {
            with_number_text(number, |text| {
                Self::from_units(isolate, Units::Latin1(text.as_bytes()))
            })
        };
        let index = number as u32;
        if f64::from(index) != number || index >= CACHED_INTEGERS {
            return make();
        }
        let cache = isolate.root(Root::NumberStrings).cast().unwrap_or_else(|| {
            let cache =
                FixedArray::filled_in(isolate, CACHED_INTEGERS, Value::ZERO, Generation::Old);
            isolate.set_root(Root::NumberStrings, cache);
            cache
        });
        cache.get(index).as_string().unwrap_or_else(|| {
            let string = make();
            cache.set(index, string);
            string
        })
    }
}
