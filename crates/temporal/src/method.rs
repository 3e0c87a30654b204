//! What lets a class's table read like its specification: a method names the type of its receiver,
//! and gives a Rust value.

use std::cmp::Ordering;

use temporal_rs::{MonthCode, TemporalResult, TinyAsciiStr};
use upshift_runtime::*;

use crate::convert::OrThrow;
use crate::slots::Stored;

/// A class whose instances can be made from other values.
pub trait Class: Stored {
    /// ToTemporalDate and its kin.
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self>;

    fn coerce(isolate: &mut Isolate, item: Value) -> JsResult<Self> {
        Self::convert(isolate, item, Value::UNDEFINED)
    }
}

/// What a method may give.
pub trait Output {
    fn output(self, isolate: &Isolate) -> JsResult<Value>;
}

impl<T: Stored> Output for T {
    fn output(self, isolate: &Isolate) -> JsResult<Value> {
        self.create(isolate, isolate.intrinsic(T::PROTOTYPE))
    }
}

impl<T: Output> Output for TemporalResult<T> {
    fn output(self, isolate: &Isolate) -> JsResult<Value> {
        self.or_throw(isolate)?.output(isolate)
    }
}

impl<T: Output> Output for Option<T> {
    fn output(self, isolate: &Isolate) -> JsResult<Value> {
        self.map_or(Ok(Value::UNDEFINED), |value| value.output(isolate))
    }
}

macro_rules! outputs {
    ($($($type:ty),+ => |$value:ident, $isolate:pat_param| $body:expr;)*) => {$($(
        impl Output for $type {
            #[inline]
            fn output(self, $isolate: &Isolate) -> JsResult<Value> {
                let $value = self;
                Ok($body.into())
            }
        }
    )+)*};
}

outputs! {
    Value, bool => |value, _| value;
    u8, u16, i32, i64 => |integer, isolate| Value::integer(isolate, integer);
    f64 => |number, isolate| Value::number(isolate, number);
    i128 => |integer, isolate| BigInt::from_i128(isolate, integer);
    Ordering => |order, _| Value::smi(order as i32);
    &str => |name, isolate| isolate.intern_str(name);
    String, MonthCode, TinyAsciiStr<16> => |text, isolate| JsString::new(isolate, text.as_str());
}

macro_rules! method {
    ($key:expr, $length:literal, |$this:ident: $class:ty, $isolate:ident, $call:ident| $body:expr) => {
        Property::method($key, $length, |$isolate, $call| {
            let $this = <$class>::this($isolate, $call)?;
            $body.output($isolate)
        })
    };
    ($key:expr, |$this:ident: $class:ty| $body:expr) => {
        method!($key, 0, |$this: $class, isolate, call| $body)
    };
}

macro_rules! getter {
    ($key:literal, |$this:ident: $class:ty| $body:expr) => {
        Property::getter($key, |isolate, call| {
            let $this = <$class>::this(isolate, call)?;
            $body.output(isolate)
        })
    };
}

/// Getters that are methods of the library's type.
macro_rules! getters {
    ($class:ty: $($key:literal $method:ident),* $(,)?) => {
        &[$(getter!($key, |this: $class| this.$method())),*]
    };
}

macro_rules! date_getters {
    ($class:ty) => {
        getters! {
            $class: "era" era, "eraYear" era_year, "year" year, "month" month,
            "monthCode" month_code, "day" day, "dayOfWeek" day_of_week, "dayOfYear" day_of_year,
            "weekOfYear" week_of_year, "yearOfWeek" year_of_week, "daysInWeek" days_in_week,
            "daysInMonth" days_in_month, "daysInYear" days_in_year, "monthsInYear" months_in_year,
            "inLeapYear" in_leap_year,
        }
    };
}

macro_rules! time_getters {
    ($class:ty) => {
        getters! {
            $class: "hour" hour, "minute" minute, "second" second, "millisecond" millisecond,
            "microsecond" microsecond, "nanosecond" nanosecond,
        }
    };
}

/// What every prototype has, given the plain ISO text. `Intl` replaces `toLocaleString`.
macro_rules! common_members {
    ($class:ident, $constructor:ident, |$this:ident| $text:expr) => {
        &[
            Property::intrinsic("constructor", Intrinsic::$constructor),
            Property::to_string_tag(concat!("Temporal.", stringify!($class))),
            method!("toJSON", |$this: $class| $text),
            method!("toLocaleString", |$this: $class| $text),
            Property::method("valueOf", 0, crate::method::value_of),
        ]
    };
}

pub(crate) use {common_members, date_getters, getter, getters, method, time_getters};

pub fn value_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let method = call.callee_name(isolate);
    Err(isolate.type_error(format!(
        "{method} is not allowed: use compare() or equals() to compare, and toString() for text"
    )))
}

/// The static method `from`.
pub fn from<T: Class>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    T::convert(isolate, call.argument(0), call.argument(1))?.output(isolate)
}

/// The first two arguments, for `compare`.
pub fn pair<T: Class>(isolate: &mut Isolate, call: &Call) -> JsResult<(T, T)> {
    let first = T::coerce(isolate, call.argument(0))?;
    Ok((first, T::coerce(isolate, call.argument(1))?))
}
