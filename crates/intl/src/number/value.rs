//! What `Intl.NumberFormat` formats: exact decimals, from numbers, BigInts and strings.

use fixed_decimal::{Decimal, Sign};
use upshift_runtime::*;

/// A `Decimal` holds fewer than 2¹⁵ digits.
const MOST_BIGINT_DIGITS: usize = 30_000;
/// More than can be shown of a string in the range of doubles: 309 before the point, and 100 after.
const MOST_STRING_DIGITS: usize = 500;

#[derive(Clone)]
pub enum Numeral {
    NotANumber,
    Infinite(Sign),
    Finite(Decimal),
}

impl From<f64> for Numeral {
    fn from(number: f64) -> Self {
        let sign = match number.is_sign_negative() {
            true => Sign::Negative,
            false => Sign::None,
        };
        if number.is_nan() {
            Self::NotANumber
        } else if number.is_infinite() {
            Self::Infinite(sign)
        } else if number == f64::from(number as i32) {
            Self::Finite(Decimal::from(number as i32).with_sign(sign))
        } else {
            with_number_text(number, Self::of_literal)
        }
    }
}

impl Numeral {
    /// ToIntlMathematicalValue.
    pub fn read(isolate: &mut Isolate, value: Value) -> JsResult<Self> {
        let primitive = value.to_primitive(isolate, Hint::Number)?;
        if let Some(integer) = primitive.cast::<BigInt>() {
            return Self::of_bigint(isolate, integer);
        }
        let number = primitive.to_number(isolate)?;
        if !primitive.is_string() || !number.is_finite() || number == 0.0 {
            return Ok(number.into());
        }
        let string = primitive.to_string(isolate)?;
        isolate.reserve_external_memory(4 * string.length() as usize)?;
        let text = string.to_rust_string(isolate);
        if text.contains(['x', 'X', 'o', 'O', 'b', 'B']) {
            let integer = primitive.to_bigint(isolate)?;
            return Self::of_bigint(isolate, integer);
        }
        Ok(Self::of_literal(
            text.trim_matches(|it: char| !it.is_ascii_graphic()),
        ))
    }

    pub fn of_bigint(isolate: &Isolate, integer: BigInt) -> JsResult<Self> {
        let digits = integer.to_text(isolate, 10)?;
        let decimal = (digits.len() <= MOST_BIGINT_DIGITS).then(|| digits.parse().ok());
        decimal.flatten().map(Self::Finite).ok_or_else(|| {
            isolate.range_error(format!(
                "A BigInt of more than {MOST_BIGINT_DIGITS} digits can't be formatted for a locale"
            ))
        })
    }

    /// A decimal literal, whose value as a double is neither zero nor infinite.
    fn of_literal(literal: &str) -> Self {
        let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
        let unsigned = mantissa.trim_start_matches(['+', '-']);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all_digits = [whole, fraction].concat();
        let significant = all_digits.trim_start_matches('0');
        let (kept, dropped) = significant.split_at(significant.len().min(MOST_STRING_DIGITS));
        let mut exponent = exponent.parse::<i64>().unwrap_or(0);
        exponent += dropped.len() as i64 - fraction.len() as i64;
        // One digit stands for all that were dropped, so that the rest still rounds the right way.
        let parsed = if dropped.contains(|digit| digit != '0') {
            exponent -= 1;
            format!("{kept}1").parse()
        } else {
            kept.parse()
        };
        let mut decimal: Decimal = parsed.unwrap_or_default();
        decimal.multiply_pow10(exponent as i16);
        if mantissa.starts_with('-') {
            decimal.sign = Sign::Negative;
        }
        Self::Finite(decimal)
    }
}
