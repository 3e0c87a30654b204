//! The operations on BigInts that take more than linear time, in steps that a limit can stop.
//!
//! A call into `dashu` can't be interrupted, and may take seconds. So the top levels of its own
//! divide-and-conquer methods are repeated here, until the pieces take it milliseconds.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::MAX_BIGINT_BITS;
use crate::{Isolate, JsResult};

/// Operands of up to this many bits go to `dashu`.
const PIECE_BITS: usize = 1 << 19;
/// So do any where one has at most this many.
const SMALL_BITS: usize = 1 << 12;

pub fn multiply(isolate: &Isolate, left: &UBig, right: &UBig) -> JsResult<UBig> {
    let (long, short) = match left.bit_len() < right.bit_len() {
        true => (right, left),
        false => (left, right),
    };
    isolate.check_termination()?;
    if long.bit_len() <= 2 * PIECE_BITS || short.bit_len() <= SMALL_BITS {
        return Ok(left * right);
    }
    let half = long.bit_len() / 2;
    let (low, high) = long.clone().split_bits(half);
    if short.bit_len() <= half {
        return Ok((multiply(isolate, &high, short)? << half) + multiply(isolate, &low, short)?);
    }
    // Karatsuba's three products.
    let (other_low, other_high) = short.clone().split_bits(half);
    let bottom = multiply(isolate, &low, &other_low)?;
    let top = multiply(isolate, &high, &other_high)?;
    let middle = multiply(isolate, &(low + high), &(other_low + other_high))? - &top - &bottom;
    Ok((((top << half) + middle) << half) + bottom)
}

/// The quotient and the remainder.
pub fn divide(isolate: &Isolate, dividend: &UBig, divisor: &UBig) -> JsResult<(UBig, UBig)> {
    const GUARD_BITS: usize = 64;
    isolate.check_termination()?;
    let quotient_bits = dividend.bit_len().saturating_sub(divisor.bit_len());
    if dividend.bit_len() <= 2 * PIECE_BITS || quotient_bits.min(divisor.bit_len()) <= SMALL_BITS {
        return Ok(dividend.div_rem(divisor));
    }
    let excess = divisor.bit_len().saturating_sub(quotient_bits + GUARD_BITS);
    if excess == 0 {
        // Long division, with two digits.
        let half = quotient_bits / 2;
        let (low, high) = dividend.clone().split_bits(half);
        let (top, rest) = divide(isolate, &high, divisor)?;
        let (bottom, rest) = divide(isolate, &((rest << half) + low), divisor)?;
        return Ok(((top << half) + bottom, rest));
    }
    // The top bits decide a short quotient, or give one too many.
    let (mut quotient, _) = divide(isolate, &(dividend >> excess), &(divisor >> excess))?;
    let mut product = multiply(isolate, &quotient, divisor)?;
    while product > *dividend {
        quotient -= UBig::ONE;
        product -= divisor;
    }
    Ok((quotient, dividend - product))
}

pub fn power(isolate: &Isolate, base: &UBig, exponent: usize) -> JsResult<UBig> {
    let zeros = base.trailing_zeros().unwrap_or(0);
    if base.bit_len().saturating_mul(exponent) <= PIECE_BITS {
        return Ok(base.pow(exponent));
    } else if zeros > 0 {
        return Ok(power(isolate, &(base >> zeros), exponent)? << (zeros * exponent));
    }
    let root = power(isolate, base, exponent / 2)?;
    let square = multiply(isolate, &root, &root)?;
    match exponent % 2 {
        0 => Ok(square),
        _ => multiply(isolate, &square, base),
    }
}

fn bits_per_digit(radix: u32) -> f64 {
    f64::from(radix).log2()
}

/// Appends the digits, after enough zeros to make `width` of them.
pub fn write_digits(
    isolate: &Isolate,
    number: &UBig,
    radix: u32,
    width: usize,
    text: &mut String,
) -> JsResult<()> {
    if number.bit_len() <= PIECE_BITS || radix.is_power_of_two() {
        let digits = number.in_radix(radix as _).to_string();
        text.extend(std::iter::repeat_n('0', width.saturating_sub(digits.len())));
        text.push_str(&digits);
        return Ok(());
    }
    let half = (number.bit_len() as f64 / bits_per_digit(radix) / 2.0) as usize;
    let (high, low) = divide(isolate, number, &power(isolate, &radix.into(), half)?)?;
    write_digits(isolate, &high, radix, width.saturating_sub(half), text)?;
    write_digits(isolate, &low, radix, half, text)
}

/// For valid digits without leading zeros. Any number past the maximum gives one just past it.
pub fn parse_digits(isolate: &Isolate, digits: &str, radix: u32) -> JsResult<UBig> {
    let least_bits = (digits.len().saturating_sub(1) as f64 * bits_per_digit(radix)) as usize;
    if least_bits > MAX_BIGINT_BITS {
        return Ok(UBig::ONE << MAX_BIGINT_BITS);
    } else if least_bits <= PIECE_BITS || radix.is_power_of_two() {
        return Ok(UBig::from_str_radix(digits, radix).unwrap_or_default());
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let scale = power(isolate, &radix.into(), low.len())?;
    let top = multiply(isolate, &parse_digits(isolate, high, radix)?, &scale)?;
    Ok(top + parse_digits(isolate, low, radix)?)
}
