//! BigInts. Those that fit in 128 bits use the machine's arithmetic, those of a middling size
//! [`magnitude`]'s, and the others `dashu`'s.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};
use upshift_bytecode::Opcode;
use upshift_gc::Generation;

use super::huge;
use super::magnitude::{self, Magnitude};
use crate::{BigInt, Flat, Isolate, JsResult};

/// Small enough that an operation in linear time need not look at the limits.
pub const MAX_BIGINT_BITS: usize = 1 << 24;

impl BigInt {
    #[inline]
    fn from_words(isolate: &Isolate, is_negative: bool, words: &[u64]) -> Self {
        let bigint: Self = isolate.allocate_with_tail(words.len() as u32, Generation::Young);
        bigint.set_is_negative((is_negative && !words.is_empty()).into());
        (0..)
            .zip(words)
            .for_each(|(index, &word)| bigint.set(index, word));
        bigint
    }

    #[inline]
    pub fn from_i128(isolate: &Isolate, value: i128) -> Self {
        let magnitude = value.unsigned_abs();
        let length = (128 - magnitude.leading_zeros()).div_ceil(64) as usize;
        Self::from_words(
            isolate,
            value < 0,
            &[magnitude as u64, (magnitude >> 64) as u64][..length],
        )
    }

    /// Throws a RangeError past the maximum size.
    pub fn new(isolate: &Isolate, value: &IBig) -> JsResult<Self> {
        let (sign, words) = value.as_sign_words();
        check_size(isolate, 64 * words.len())?;
        if !isolate.may_take(size_of_val(words)) {
            isolate.check_termination()?;
        }
        Ok(Self::from_words(isolate, sign == Sign::Negative, words))
    }

    /// StringToBigInt. The result may be past the maximum, and is then not exact.
    pub fn parse(string: Flat, isolate: &Isolate) -> JsResult<Option<IBig>> {
        let Some(text) = super::trimmed_ascii(string.units(isolate)) else {
            return Ok(None);
        };
        let (sign, radix, digits) = match (super::split_radix_prefix(&text), text.strip_prefix('-'))
        {
            _ if text.is_empty() => return Ok(Some(IBig::ZERO)),
            (Some((radix, digits)), _) => (Sign::Positive, radix, digits),
            (_, Some(digits)) => (Sign::Negative, 10, digits),
            _ => (Sign::Positive, 10, text.strip_prefix('+').unwrap_or(&text)),
        };
        let magnitude = super::significant_digits(digits, radix)
            .map(|digits| huge::parse_digits(isolate, digits, radix));
        Ok(magnitude
            .transpose()?
            .map(|magnitude| IBig::from_parts(sign, magnitude)))
    }

    /// The value of a literal.
    pub(crate) fn from_digits(isolate: &Isolate, digits: &str, radix: u32) -> JsResult<Self> {
        let magnitude = huge::parse_digits(isolate, digits.trim_start_matches('0'), radix)?;
        Self::new(isolate, &magnitude.into())
    }

    pub fn to_text(self, isolate: &Isolate, radix: u32) -> JsResult<String> {
        let (sign, magnitude) = self.to_ibig().into_parts();
        let mut text = String::from(if sign == Sign::Negative { "-" } else { "" });
        huge::write_digits(isolate, &magnitude, radix, 0, &mut text).map(|()| text)
    }

    pub fn to_ibig(self) -> IBig {
        let magnitude = match self.length() as usize {
            length @ ..=16 => {
                let mut words = [0; 16];
                words
                    .iter_mut()
                    .zip(self.iter())
                    .for_each(|(place, word)| *place = word);
                UBig::from_words(&words[..length])
            }
            _ => UBig::from_words(&self.iter().collect::<Vec<_>>()),
        };
        IBig::from_parts(
            if self.is_negative() != 0 {
                Sign::Negative
            } else {
                Sign::Positive
            },
            magnitude,
        )
    }

    #[inline]
    pub fn to_i128(self) -> Option<i128> {
        let magnitude = (self.length() <= 2).then(|| {
            self.iter()
                .rev()
                .fold(0, |high, word| high << 64 | u128::from(word))
        })?;
        let value = i128::try_from(magnitude).ok()?;
        Some(if self.is_negative() != 0 {
            -value
        } else {
            value
        })
    }

    /// The value modulo 2⁶⁴.
    pub fn to_u64_wrapping(self) -> u64 {
        let low = self.iter().next().unwrap_or(0);
        if self.is_negative() != 0 {
            low.wrapping_neg()
        } else {
            low
        }
    }

    pub fn to_f64(self) -> f64 {
        match self.to_i128().map(i64::try_from) {
            Some(Ok(small)) => small as f64,
            _ => self.to_ibig().to_f64().value(),
        }
    }

    pub fn is_zero(self) -> bool {
        self.length() == 0
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        let magnitudes = self
            .length()
            .cmp(&other.length())
            .then_with(|| self.iter().rev().cmp(other.iter().rev()));
        let signed = if self.is_negative() != 0 {
            magnitudes.reverse()
        } else {
            magnitudes
        };
        other.is_negative().cmp(&self.is_negative()).then(signed)
    }

    /// None if the number is NaN.
    pub fn compare_number(self, number: f64) -> Option<Ordering> {
        match IBig::try_from(number.trunc()) {
            Ok(whole) if number.is_finite() => Some(
                self.to_ibig()
                    .cmp(&whole)
                    .then(0.0.partial_cmp(&number.fract())?),
            ),
            _ => 0.0.partial_cmp(&number),
        }
    }

    /// None for what is left to the library, errors included.
    #[inline]
    fn middling_binary(self, isolate: &Isolate, opcode: Opcode, other: Self) -> Option<Self> {
        let count = match other.length() {
            1 if other.is_negative() == 0 => usize::try_from(other.get(0)).ok(),
            _ => None,
        };
        let (left, right) = (self.length() as usize, other.length() as usize);
        let words = match opcode {
            Opcode::Multiply => left + right,
            Opcode::ShiftLeft => left + count? / 64,
            _ => left.max(right),
        };
        // Clearing the room is a good part of the work, so there are two sizes.
        match words {
            ..10 => self.binary_in::<10>(isolate, opcode, other, count),
            10..36 => self.binary_in::<36>(isolate, opcode, other, count),
            _ => None,
        }
    }

    /// `count` is the other operand, if that can be the count of a shift.
    #[inline(never)]
    fn binary_in<const ROOM: usize>(
        self,
        isolate: &Isolate,
        opcode: Opcode,
        other: Self,
        count: Option<usize>,
    ) -> Option<Self> {
        let mut left = Magnitude::<ROOM>::ZERO;
        let mut right = Magnitude::ZERO;
        let mut result = Magnitude::ZERO;
        left.set(self.iter());
        right.set(other.iter());
        let (x, y) = (left.words(), right.words());
        let (mut is_negative, other_is_negative) =
            (self.is_negative() != 0, other.is_negative() != 0);
        let are_natural = !is_negative && !other_is_negative;
        match opcode {
            Opcode::Add | Opcode::Subtract => {
                if (is_negative == other_is_negative) == (opcode == Opcode::Add) {
                    result.add(&left, &right);
                } else if magnitude::compare(x, y).is_ge() {
                    result.subtract(&left, &right);
                } else {
                    result.subtract(&right, &left);
                    is_negative = !is_negative;
                }
            }
            Opcode::Multiply => {
                result.multiply(x, y);
                is_negative ^= other_is_negative;
            }
            Opcode::Divide if !y.is_empty() => {
                result.divide(x, y, true);
                is_negative ^= other_is_negative;
            }
            Opcode::Remainder if !y.is_empty() => result.divide(x, y, false),
            Opcode::BitAnd if are_natural => result.combine(&left, &right, |x, y| x & y),
            Opcode::BitOr if are_natural => result.combine(&left, &right, |x, y| x | y),
            Opcode::BitXor if are_natural => result.combine(&left, &right, |x, y| x ^ y),
            Opcode::ShiftLeft => result.shift_left(x, count?),
            Opcode::ShiftRight if are_natural => result.shift_right(x, count?),
            _ => return None,
        }
        Some(Self::from_words(isolate, is_negative, result.words()))
    }

    /// One of the bytecodes from `Add` to `ShiftRightUnsigned`.
    pub fn binary(self, isolate: &Isolate, opcode: Opcode, other: Self) -> JsResult<Self> {
        if let (Some(left), Some(right)) = (self.to_i128(), other.to_i128())
            && let Some(result) = small_binary(opcode, left, right)
        {
            return Ok(Self::from_i128(isolate, result));
        }
        match self.middling_binary(isolate, opcode, other) {
            Some(result) => Ok(result),
            None => self.general_binary(isolate, opcode, other),
        }
    }

    #[inline(never)]
    fn general_binary(self, isolate: &Isolate, opcode: Opcode, other: Self) -> JsResult<Self> {
        let (left, right) = (self.to_ibig(), other.to_ibig());
        let is_negative = other.is_negative() != 0;
        let count = || usize::try_from((&right).unsigned_abs()).unwrap_or(usize::MAX);
        let result = match opcode {
            Opcode::Add => left + right,
            Opcode::Subtract => left - right,
            Opcode::Multiply => {
                check_size(isolate, left.bit_len() + right.bit_len())?;
                let ((sign, left), (other_sign, right)) = (left.into_parts(), right.into_parts());
                IBig::from_parts(sign * other_sign, huge::multiply(isolate, &left, &right)?)
            }
            Opcode::Divide | Opcode::Remainder if other.is_zero() => {
                return Err(isolate.range_error("Division by zero"));
            }
            Opcode::Divide | Opcode::Remainder => {
                let ((sign, left), (other_sign, right)) = (left.into_parts(), right.into_parts());
                let (quotient, remainder) = huge::divide(isolate, &left, &right)?;
                match opcode {
                    Opcode::Divide => IBig::from_parts(sign * other_sign, quotient),
                    _ => IBig::from_parts(sign, remainder),
                }
            }
            Opcode::BitAnd => left & right,
            Opcode::BitOr => left | right,
            Opcode::BitXor => left ^ right,
            Opcode::Exponentiate if is_negative => {
                return Err(isolate.range_error("Exponent must be positive"));
            }
            Opcode::Exponentiate if left.bit_len() <= 1 && !other.is_zero() => {
                left.pow(2 - (other.get(0) & 1) as usize)
            }
            Opcode::Exponentiate => {
                check_size(
                    isolate,
                    left.bit_len().saturating_sub(1).saturating_mul(count()),
                )?;
                let (sign, base) = left.into_parts();
                let sign = if count() % 2 == 0 {
                    Sign::Positive
                } else {
                    sign
                };
                IBig::from_parts(sign, huge::power(isolate, &base, count())?)
            }
            Opcode::ShiftLeft | Opcode::ShiftRight if self.is_zero() => left,
            Opcode::ShiftLeft | Opcode::ShiftRight
                if (opcode == Opcode::ShiftLeft) == is_negative =>
            {
                left >> count().min(MAX_BIGINT_BITS + 1)
            }
            Opcode::ShiftLeft | Opcode::ShiftRight => {
                check_size(isolate, left.bit_len().saturating_add(count()))
                    .map(|()| left << count())?
            }
            _ => {
                return Err(
                    isolate.type_error("BigInts have no unsigned right shift, use >> instead")
                );
            }
        };
        Self::new(isolate, &result)
    }
}

fn check_size(isolate: &Isolate, bits: usize) -> JsResult<()> {
    if bits > MAX_BIGINT_BITS {
        Err(isolate.range_error("Maximum BigInt size exceeded"))
    } else {
        Ok(())
    }
}

#[inline]
fn small_binary(opcode: Opcode, left: i128, right: i128) -> Option<i128> {
    let shift = u32::try_from(right).ok().filter(|&shift| shift < 127);
    let are_words = u64::try_from(left | right).is_ok();
    match opcode {
        Opcode::Add => left.checked_add(right),
        Opcode::Subtract => left.checked_sub(right),
        // One instruction divides words, where wider numbers take a routine.
        Opcode::Divide if are_words => (left as u64).checked_div(right as u64).map(i128::from),
        Opcode::Remainder if are_words => (left as u64).checked_rem(right as u64).map(i128::from),
        Opcode::Multiply if are_words => (left as u128 * right as u128).try_into().ok(),
        Opcode::Multiply => left.checked_mul(right),
        Opcode::Divide => left.checked_div(right),
        Opcode::Remainder => left.checked_rem(right),
        Opcode::BitAnd => Some(left & right),
        Opcode::BitOr => Some(left | right),
        Opcode::BitXor => Some(left ^ right),
        Opcode::ShiftLeft => left.checked_mul(1 << shift?),
        Opcode::ShiftRight => Some(left >> shift?),
        _ => None,
    }
}
