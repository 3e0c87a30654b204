//! `Intl.DateTimeFormat`, and the `toLocale…` methods of `Date`.
//!
//! Options become a skeleton, the [`matcher`] turns that into a pattern, and the [`writer`] fills
//! the pattern in.

mod calendar;
pub mod format;
mod matcher;
mod numerals;
mod pattern;
mod range;
pub mod settings;
mod writer;
pub mod zone;

use std::sync::Arc;
use std::time::UNIX_EPOCH;

use upshift_builtins::text;
use upshift_runtime::*;

use crate::cache;
use crate::class::{self, Class, SUPPORTED_LOCALES_OF, ToValue, legacy};
use crate::parts::Parts;
#[cfg(feature = "temporal")]
use crate::temporal::subject as temporal_subject;
pub use calendar::Calendar;
use format::{DateTimeFormat, Subject, Type};
pub use settings::HourCycle;
use settings::{Purpose, Settings};

/// How far from the epoch a `Date` can be.
const MOST_MILLISECONDS: f64 = 8.64e15;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("DateTimeFormat", 0, legacy::construct::<DateTimeFormat>),
    &[&[
        Property::prototype(Intrinsic::IntlDateTimeFormatPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlDateTimeFormat),
    Property::method("resolvedOptions", 0, |isolate, call| {
        let call = unwrap(isolate, call)?;
        class::this::<DateTimeFormat>(isolate, &call)?.describe(isolate)
    }),
    Property::method("formatToParts", 1, |isolate, call| {
        let format = class::this::<DateTimeFormat>(isolate, call)?;
        let subject = read_or_now(isolate, call.argument(0))?;
        format.partition(isolate, subject)?.to_array(isolate)
    }),
    Property::getter("format", |isolate, call| {
        let call = unwrap(isolate, call)?;
        class::bound::<DateTimeFormat>(isolate, &call, &FORMAT)
    }),
    Property::method("formatRange", 2, |isolate, call| {
        range(isolate, call)?.to_string(isolate)
    }),
    Property::method("formatRangeToParts", 2, |isolate, call| {
        range(isolate, call)?.to_array(isolate)
    }),
    Property::to_string_tag("Intl.DateTimeFormat"),
]]);

static FORMAT: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    let subject = read_or_now(isolate, call.argument(0))?;
    let format = class::captured::<DateTimeFormat>(isolate, call);
    format.partition(isolate, subject)?.to_string(isolate)
});

pub const DATE_METHODS: &[Property] = &[
    Property::method("toString", 0, |isolate, call| {
        with_zone_name(isolate, call, |time, rest| {
            format!("{} {rest}", text::date(isolate, time))
        })
    }),
    Property::method("toTimeString", 0, |isolate, call| {
        with_zone_name(isolate, call, |_, text| text)
    }),
    Property::method("toLocaleString", 0, |isolate, call| {
        date_to_string(isolate, call, Purpose::DateAndTime)
    }),
    Property::method("toLocaleDateString", 0, |isolate, call| {
        date_to_string(isolate, call, Purpose::Date)
    }),
    Property::method("toLocaleTimeString", 0, |isolate, call| {
        date_to_string(isolate, call, Purpose::Time)
    }),
];

impl Class for DateTimeFormat {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlDateTimeFormatPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let settings = Settings::read(isolate, arguments, Purpose::Any, None)?;
        Ok(Self::shared(isolate, settings))
    }
}

fn unwrap<'a>(isolate: &mut Isolate, call: &Call<'a>) -> JsResult<Call<'a>> {
    legacy::unwrap::<DateTimeFormat>(isolate, call, Intrinsic::IntlDateTimeFormat)
}

/// The formatter that a `toLocale…` method's arguments ask for.
pub fn for_method(
    isolate: &mut Isolate,
    call: &Call,
    purpose: Purpose,
) -> JsResult<Arc<DateTimeFormat>> {
    let context = (purpose, upshift_builtins::zone::generation(isolate));
    let arguments = class::arguments_from(call, 0);
    cache::by_arguments(isolate, context, arguments, |isolate, arguments| {
        let settings = Settings::read(isolate, arguments, purpose, None)?;
        Ok(DateTimeFormat::shared(isolate, settings))
    })
}

fn date_to_string(isolate: &mut Isolate, call: &Call, purpose: Purpose) -> JsResult<Value> {
    let time = call.this_as::<Date>(isolate)?.time();
    if time.is_nan() {
        return Ok("Invalid Date".to_value(isolate));
    }
    let format = for_method(isolate, call, purpose)?;
    let parts = format.partition(isolate, of_time(isolate, time)?)?;
    parts.to_string(isolate)
}

/// Has `complete` finish a text that ends with the time, and the zone's full name in brackets.
fn with_zone_name(
    isolate: &Isolate,
    call: &Call,
    complete: impl FnOnce(i64, String) -> String,
) -> JsResult<Value> {
    let time = call.this_as::<Date>(isolate)?.time();
    if time.is_nan() {
        return Ok("Invalid Date".to_value(isolate));
    }
    let time = time as i64;
    let clock = text::time_with_zone_name(isolate, time, &zone::local_name(isolate, time));
    Ok(complete(time, clock).to_value(isolate))
}

fn of_time(isolate: &Isolate, time: f64) -> JsResult<Subject> {
    if time.is_nan() || time.abs() > MOST_MILLISECONDS {
        return Err(isolate.range_error("Invalid time value"));
    }
    Ok(Subject {
        kind: Type::Number,
        time: time as i64,
        calendar: None,
    })
}

#[cfg(not(feature = "temporal"))]
fn temporal_subject(_: &Isolate, _: Value) -> Option<Subject> {
    None
}

/// What ToDateTimeFormattable gives.
enum Formattable {
    Time(f64),
    Temporal(Subject),
}

impl Formattable {
    fn read(isolate: &mut Isolate, value: Value) -> JsResult<Self> {
        Ok(match temporal_subject(isolate, value) {
            Some(subject) => Self::Temporal(subject),
            None => Self::Time(value.to_number(isolate)?),
        })
    }

    fn kind(&self) -> Type {
        match self {
            Self::Time(_) => Type::Number,
            Self::Temporal(subject) => subject.kind,
        }
    }

    fn check(self, isolate: &Isolate) -> JsResult<Subject> {
        match self {
            Self::Time(time) => of_time(isolate, time),
            Self::Temporal(subject) if subject.kind == Type::ZonedDateTime => Err(isolate
                .type_error("Intl.DateTimeFormat takes no ZonedDateTime: use its toLocaleString")),
            Self::Temporal(subject) => Ok(subject),
        }
    }
}

fn read_or_now(isolate: &mut Isolate, value: Value) -> JsResult<Subject> {
    if !value.is_undefined() {
        return Formattable::read(isolate, value)?.check(isolate);
    }
    let time = match upshift_builtins::now(isolate)?.duration_since(UNIX_EPOCH) {
        Ok(since) => since.as_millis() as f64,
        Err(before) => -(before.duration().as_millis() as f64),
    };
    of_time(isolate, time)
}

fn range(isolate: &mut Isolate, call: &Call) -> JsResult<Parts> {
    let format = class::this::<DateTimeFormat>(isolate, call)?;
    let [start, end] = class::range_arguments(isolate, call)?;
    let start = Formattable::read(isolate, start)?;
    let end = Formattable::read(isolate, end)?;
    if start.kind() != end.kind() {
        return Err(isolate.type_error("The two ends of a range must be of one type"));
    }
    format.partition_range(isolate, [start.check(isolate)?, end.check(isolate)?])
}
