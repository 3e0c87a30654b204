//! `Math`. The functions come from `libm`, so they give the same results on every system.

use std::cell::Cell;
use std::f64::consts;
use std::hash::{BuildHasher, RandomState};

use dashu_int::ops::{BitTest, UnsignedAbs};
use upshift_runtime::*;

macro_rules! unary {
    ($name:literal, $function:expr) => {
        Property::method($name, 1, |isolate, call| {
            let function: fn(f64) -> f64 = $function;
            let number = call.argument(0).to_number(isolate)?;
            Ok(Value::number(isolate, function(number)))
        })
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        Property::method($name, 2, |isolate, call| {
            let left = call.argument(0).to_number(isolate)?;
            let right = call.argument(1).to_number(isolate)?;
            Ok(Value::number(isolate, $function(left, right)))
        })
    };
}

pub static MATH: Declaration = Declaration::object(&[&[
    unary!("abs", f64::abs),
    unary!("acos", libm::acos),
    unary!("acosh", libm::acosh),
    unary!("asin", libm::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", libm::atan),
    unary!("atanh", libm::atanh),
    binary!("atan2", libm::atan2),
    unary!("ceil", f64::ceil),
    unary!("cbrt", libm::cbrt),
    unary!("expm1", libm::expm1),
    unary!("clz32", |number| wrap_to_int32(number)
        .leading_zeros()
        .into()),
    unary!("cos", libm::cos),
    unary!("cosh", libm::cosh),
    unary!("exp", libm::exp),
    unary!("floor", f64::floor),
    unary!("fround", |number| f64::from(number as f32)),
    unary!("f16round", |number| Element::from_number(
        ElementsKind::Float16,
        number
    )
    .to_number()),
    Property::method("hypot", 2, hypot_of_arguments),
    binary!("imul", multiply_int32),
    unary!("log", libm::log),
    unary!("log1p", libm::log1p),
    unary!("log2", libm::log2),
    unary!("log10", libm::log10),
    Property::method("max", 2, |isolate, call| {
        extreme(isolate, call, f64::NEG_INFINITY)
    }),
    Property::method("min", 2, |isolate, call| {
        extreme(isolate, call, f64::INFINITY)
    }),
    binary!("pow", pow),
    Property::method("random", 0, random),
    unary!("round", round),
    unary!("sign", sign),
    unary!("sin", libm::sin),
    unary!("sinh", libm::sinh),
    unary!("sqrt", f64::sqrt),
    Property::method("sumPrecise", 1, sum_precise),
    unary!("tan", libm::tan),
    unary!("tanh", libm::tanh),
    unary!("trunc", f64::trunc),
    Property::constant("E", consts::E),
    Property::constant("LN10", consts::LN_10),
    Property::constant("LN2", consts::LN_2),
    Property::constant("LOG10E", consts::LOG10_E),
    Property::constant("LOG2E", consts::LOG2_E),
    Property::constant("PI", consts::PI),
    Property::constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    Property::constant("SQRT2", consts::SQRT_2),
    Property::to_string_tag("Math"),
]]);

fn multiply_int32(left: f64, right: f64) -> f64 {
    wrap_to_int32(left)
        .wrapping_mul(wrap_to_int32(right))
        .into()
}

/// Halves go up. Adding 0.5 first would round twice.
fn round(number: f64) -> f64 {
    let above = number.ceil();
    if above - 0.5 > number {
        above - 1.0
    } else {
        above
    }
}

/// `max` from -∞, or `min` from +∞.
#[inline]
fn extreme(isolate: &mut Isolate, call: &Call, start: f64) -> JsResult<Value> {
    if call.arguments.iter().all(|argument| argument.is_smi()) {
        let integers = call
            .arguments
            .iter()
            .filter_map(|argument| argument.as_smi());
        if let Some(best) = if start < 0.0 {
            integers.max()
        } else {
            integers.min()
        } {
            return Ok(Value::smi(best));
        }
    }
    let mut best = start;
    for argument in call.arguments {
        let number = argument.to_number(isolate)?;
        // The total order puts -0 below +0.
        let is_better = number.total_cmp(&best).is_gt() == (start < 0.0);
        if number.is_nan() || is_better && !best.is_nan() {
            best = number;
        }
    }
    Ok(Value::number(
        isolate,
        if best.is_nan() { f64::NAN } else { best },
    ))
}

fn hypot_of_arguments(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut convert = |argument: &Value| argument.to_number(isolate);
    let length = match call.arguments {
        [x, y] => hypot(&[convert(x)?, convert(y)?]),
        [x, y, z] => hypot(&[convert(x)?, convert(y)?, convert(z)?]),
        any => hypot(&any.iter().map(convert).collect::<JsResult<Vec<_>>>()?),
    };
    Ok(Value::number(isolate, length))
}

/// Every finite double is a whole multiple of 2 to this power.
const LEAST_EXPONENT: i32 = -1074;

/// Adds exactly, in units of the least double, and rounds once.
fn sum_precise(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut units = IBig::ZERO;
    // The sum of the infinities and NaNs, and of the rest as zeros.
    let mut special = -0.0;
    call.argument(0).for_each(isolate, |isolate, item| {
        let Some(number) = item.as_number() else {
            return Err(isolate.type_error(format!("{} is not a number", item.describe(isolate))));
        };
        if !number.is_finite() || number == 0.0 {
            special += number;
            return Ok(());
        }
        special += 0.0;
        let (exponent, fraction) = (
            number.to_bits() >> 52 & 0x7ff,
            number.to_bits() & ((1 << 52) - 1),
        );
        let significand = (fraction | u64::from(exponent != 0) << 52) as i64;
        units +=
            IBig::from(significand * number.signum() as i64) << exponent.saturating_sub(1) as usize;
        Ok(())
    })?;
    if !special.is_finite() || units == IBig::ZERO {
        return Ok(Value::number(isolate, special));
    }
    let magnitude = (&units).unsigned_abs();
    let dropped = magnitude.bit_len().saturating_sub(64);
    let is_inexact = magnitude.trailing_zeros() < Some(dropped);
    let leading =
        u64::try_from(magnitude >> dropped).expect("64 bits are left") | u64::from(is_inexact);
    let sum = libm::ldexp(leading as f64, dropped as i32 + LEAST_EXPONENT);
    Ok(Value::number(
        isolate,
        if units < IBig::ZERO { -sum } else { sum },
    ))
}

/// Numbers are made ahead, a batch at a time, so that optimised code can take one without a call.
fn random(isolate: &mut Isolate, _: &Call) -> JsResult<Value> {
    const BATCH: u32 = 128;
    let realm = isolate.realm();
    let numbers = realm.random_numbers().unwrap_or_else(|| {
        realm.set_random_numbers(Some(DoubleArray::holes(isolate, BATCH)));
        realm.random_numbers().expect("it was just made")
    });
    if realm.random_count() == 0 {
        let source = isolate.extension::<Random>();
        (0..BATCH).for_each(|index| numbers.set(index, source.next()));
        realm.set_random_count(BATCH as i32);
    }
    realm.set_random_count(realm.random_count() - 1);
    let number = numbers.get(realm.random_count() as u32);
    Ok(Value::number(
        isolate,
        number.expect("the batch has no holes"),
    ))
}

/// The state of xorshift128+.
struct Random(Cell<[u64; 2]>);

impl Default for Random {
    fn default() -> Self {
        let seeds = RandomState::new();
        Self(Cell::new([seeds.hash_one(0) | 1, seeds.hash_one(1)]))
    }
}

/// Makes `Math.random` give the sequence that belongs to a seed.
pub fn seed_random(isolate: &Isolate, seed: u64) {
    // The finaliser of SplitMix64, so that close seeds give unrelated states.
    let mix = |step: u64| {
        let bits = seed.wrapping_add(step.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    isolate.extension::<Random>().0.set([mix(1) | 1, mix(2)]);
}

impl Random {
    fn next(&self) -> f64 {
        let [mut older, newer] = self.0.get();
        older ^= older << 23;
        older ^= older >> 17 ^ newer ^ newer >> 26;
        self.0.set([newer, older]);
        (older.wrapping_add(newer) >> 11) as f64 / (1u64 << 53) as f64
    }
}
