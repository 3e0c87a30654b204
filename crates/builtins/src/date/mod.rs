//! `Date`.

mod calendar;
pub mod format;
mod parse;
pub mod zone;

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use upshift_runtime::*;

use self::calendar::{Part, clip, full_year};
use crate::common::{create_instance, display};

/// How far from the epoch a date can be.
const MOST_MILLISECONDS: u128 = 8_640_000_000_000_000;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Date", 7, construct),
    &[&[
        Property::prototype(Intrinsic::DatePrototype),
        Property::method("now", 0, |isolate, _| {
            current_time(isolate).map(|time| Value::integer(isolate, time))
        }),
        Property::method("parse", 1, |isolate, call| {
            let text = call.argument(0).to_flat(isolate)?;
            let time = parse::parse(isolate, text.units(isolate));
            Ok(Value::number(isolate, clip(time)))
        }),
        Property::method("UTC", 7, |isolate, call| {
            let time = from_arguments(isolate, call)?;
            Ok(Value::number(isolate, clip(time)))
        }),
    ]],
);

/// Each part, with how many parts its setter takes.
macro_rules! accessors {
    ($($name:literal $part:ident $count:literal),*) => {&[$(
        Property::method(concat!("get", $name), 0, |isolate, call| {
            get(isolate, call, |time| calendar::split(to_local(isolate, time))[Part::$part as usize])
        }),
        Property::method(concat!("set", $name), $count, |isolate, call| {
            set(isolate, call, Part::$part, $count, true)
        }),
        Property::method(concat!("getUTC", $name), 0, |isolate, call| {
            get(isolate, call, |time| calendar::split(time)[Part::$part as usize])
        }),
        Property::method(concat!("setUTC", $name), $count, |isolate, call| {
            set(isolate, call, Part::$part, $count, false)
        }),
    )*]};
}

macro_rules! formatter {
    ($name:literal, $format:ident) => {
        Property::method($name, 0, |isolate, call| {
            to_text(isolate, call, format::$format)
        })
    };
}

pub static TO_UTC_STRING: Declaration = Declaration::function(
    NativeFunction::new("toUTCString", 0, |isolate, call| {
        to_text(isolate, call, |_, time| format::utc(time))
    }),
    &[],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[
    &[
        Property::intrinsic("constructor", Intrinsic::Date),
        formatter!("toString", date_and_time),
        formatter!("toDateString", date),
        formatter!("toTimeString", time),
        formatter!("toLocaleString", locale_date_and_time),
        formatter!("toLocaleDateString", locale_date),
        formatter!("toLocaleTimeString", locale_time),
        Property::method("toISOString", 0, |isolate, call| {
            match valid_time(this_date(isolate, call)?) {
                Some(time) => Ok(JsString::new(isolate, &format::iso(time)).into()),
                None => Err(isolate.range_error("Invalid time value")),
            }
        }),
        Property::intrinsic("toUTCString", Intrinsic::DatePrototypeToUtcString),
        Property::intrinsic("toGMTString", Intrinsic::DatePrototypeToUtcString),
        Property::method("toJSON", 1, to_json),
        Property::method("getTime", 0, |isolate, call| {
            get(isolate, call, |time| time)
        }),
        Property::method("valueOf", 0, |isolate, call| {
            get(isolate, call, |time| time)
        }),
        Property::method("setTime", 1, |isolate, call| {
            let date = this_date(isolate, call)?;
            let time = call.argument(0).to_number(isolate)?;
            Ok(store(isolate, date, time))
        }),
        Property::method("getDay", 0, |isolate, call| {
            get(isolate, call, |time| {
                calendar::weekday(to_local(isolate, time))
            })
        }),
        Property::method("getUTCDay", 0, |isolate, call| {
            get(isolate, call, calendar::weekday)
        }),
        Property::method("getTimezoneOffset", 0, |isolate, call| {
            let minutes = |time| -zone::local(isolate).offset(time) as f64 / 60_000.0;
            Ok(Value::number(
                isolate,
                valid_time(this_date(isolate, call)?).map_or(f64::NAN, minutes),
            ))
        }),
        Property::method("getYear", 0, |isolate, call| {
            get(isolate, call, |time| {
                calendar::split(to_local(isolate, time))[Part::Year as usize] - 1900
            })
        }),
        Property::method("setYear", 1, set_year),
        Property::method("@@toPrimitive", 1, to_primitive).with(Details::CONFIGURABLE),
    ],
    accessors! {
        "FullYear" Year 3, "Month" Month 2, "Date" Day 1, "Hours" Hour 4, "Minutes" Minute 3,
        "Seconds" Second 2, "Milliseconds" Millisecond 1
    },
]);

/// What tells the time, in place of the system.
pub type Clock = Arc<dyn Fn(&mut Isolate) -> JsResult<SystemTime> + Send + Sync>;

pub fn set_clock(isolate: &Isolate, clock: Clock) {
    _ = isolate.extension::<OnceCell<Clock>>().set(clock);
}

pub fn now(isolate: &mut Isolate) -> JsResult<SystemTime> {
    match isolate.extension::<OnceCell<Clock>>().get().cloned() {
        Some(clock) => clock(isolate),
        None => Ok(SystemTime::now()),
    }
}

fn current_time(isolate: &mut Isolate) -> JsResult<i64> {
    let milliseconds = |span: Duration| span.as_millis().min(MOST_MILLISECONDS) as i64;
    Ok(match now(isolate)?.duration_since(UNIX_EPOCH) {
        Ok(since) => milliseconds(since),
        Err(until) => -milliseconds(until.duration()),
    })
}

#[inline]
fn to_local(isolate: &Isolate, time: i64) -> i64 {
    time + zone::local_offset(isolate, time)
}

/// The time that a year, a month and so on spell, in no zone.
fn from_arguments(isolate: &mut Isolate, call: &Call) -> JsResult<f64> {
    let mut parts = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (part, argument) in parts.iter_mut().zip(call.arguments) {
        *part = argument.to_number(isolate)?;
    }
    parts[Part::Year as usize] = full_year(parts[Part::Year as usize]);
    Ok(calendar::join(parts))
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if call.new_target.is_none() {
        let time = current_time(isolate)?;
        let text = format::date_and_time(isolate, time);
        return Ok(JsString::new(isolate, &text).into());
    }
    let time = match (call.arguments, call.argument(0).cast::<Date>()) {
        ([], _) => current_time(isolate)? as f64,
        ([_], Some(date)) => date.time(),
        ([value], None) => match value.to_primitive(isolate, Hint::Default)? {
            text if text.is_string() => {
                let text = text.to_flat(isolate)?;
                parse::parse(isolate, text.units(isolate))
            }
            other => other.to_number(isolate)?,
        },
        _ => {
            let local = from_arguments(isolate, call)?;
            zone::local(isolate).to_utc(local)
        }
    };
    let date: Date = create_instance(isolate, call, Intrinsic::DatePrototype)?;
    date.set_time(clip(time));
    Ok(date.into())
}

#[inline]
fn this_date(isolate: &Isolate, call: &Call) -> JsResult<Date> {
    call.this
        .cast()
        .ok_or_else(|| isolate.type_error("this is not a Date object."))
}

#[inline]
fn valid_time(date: Date) -> Option<i64> {
    (!date.time().is_nan()).then(|| date.time() as i64)
}

#[inline(always)]
fn get(isolate: &Isolate, call: &Call, part: impl FnOnce(i64) -> i64) -> JsResult<Value> {
    let time = valid_time(this_date(isolate, call)?);
    Ok(Value::number(
        isolate,
        time.map_or(f64::NAN, |time| part(time) as f64),
    ))
}

fn store(isolate: &Isolate, date: Date, time: f64) -> Value {
    date.set_time(clip(time));
    Value::number(isolate, date.time())
}

/// The parts that a setter starts from. An invalid date has those of the epoch.
fn parts_of(isolate: &Isolate, time: Option<i64>, is_local: bool) -> [f64; 7] {
    let time = time.map_or(0, |time| {
        if is_local {
            to_local(isolate, time)
        } else {
            time
        }
    });
    calendar::split(time).map(|part| part as f64)
}

/// Replaces up to `count` parts, from `first` on.
fn set(
    isolate: &mut Isolate,
    call: &Call,
    first: Part,
    count: usize,
    is_local: bool,
) -> JsResult<Value> {
    let date = this_date(isolate, call)?;
    let time = valid_time(date);
    let mut parts = parts_of(isolate, time, is_local);
    for index in 0..call.arguments.len().clamp(1, count) {
        parts[first as usize + index] = call.argument(index).to_number(isolate)?;
    }
    if time.is_none() && !matches!(first, Part::Year) {
        return Ok(Value::number(isolate, f64::NAN));
    }
    let time = calendar::join(parts);
    Ok(store(
        isolate,
        date,
        if is_local {
            zone::local(isolate).to_utc(time)
        } else {
            time
        },
    ))
}

fn set_year(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let date = this_date(isolate, call)?;
    let mut parts = parts_of(isolate, valid_time(date), true);
    parts[Part::Year as usize] = full_year(call.argument(0).to_number(isolate)?);
    Ok(store(
        isolate,
        date,
        zone::local(isolate).to_utc(calendar::join(parts)),
    ))
}

fn to_text(isolate: &Isolate, call: &Call, format: fn(&Isolate, i64) -> String) -> JsResult<Value> {
    let text = valid_time(call.this_as(isolate)?).map(|time| format(isolate, time));
    Ok(JsString::new(isolate, text.as_deref().unwrap_or("Invalid Date")).into())
}

fn to_json(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = call.this.to_object(isolate)?;
    let time = object.to_primitive(isolate, Hint::Number)?.as_number();
    if time.is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    object.as_value().invoke(isolate, names::TO_ISO_STRING, &[])
}

fn to_primitive(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = call
        .this
        .as_object()
        .ok_or_else(|| call.incompatible_receiver(isolate))?;
    let name = call
        .argument(0)
        .as_string()
        .map(|name| name.flatten_from_reserve(isolate).units(isolate));
    let is = |hint: &[u8]| name == Some(Units::Latin1(hint));
    let hint = if is(b"number") {
        Hint::Number
    } else if is(b"string") || is(b"default") {
        Hint::String
    } else {
        return Err(isolate.type_error(format!(
            "Invalid hint: {}",
            display(isolate, call.argument(0))
        )));
    };
    object.ordinary_to_primitive(isolate, hint)
}
