//! Temporal. Internal to Upshift.
//!
//! `temporal_rs` does the arithmetic, the parsing and the printing. This crate takes the steps that a
//! script can observe, in the specification's order: it reads arguments, property bags and options,
//! and makes objects.

#![forbid(unsafe_code)]

mod calendar;
mod classes;
mod convert;
mod fields;
mod method;
mod now;
mod options;
mod slots;
mod syntax;
mod zone;

pub use temporal_rs;
use temporal_rs::Instant;
use upshift_runtime::*;

pub use self::classes::duration::{duration_fields, parse_duration};
use self::classes::*;
use self::method::Output;
pub use self::slots::Slots;

pub static FEATURE: Feature = Feature {
    declaration,
    additions,
};

fn declaration(intrinsic: Intrinsic) -> Option<&'static Declaration> {
    use Intrinsic as I;
    Some(match intrinsic {
        I::Temporal => &TEMPORAL,
        I::TemporalNow => &now::NOW,
        I::TemporalDuration => &duration::CONSTRUCTOR,
        I::TemporalDurationPrototype => &duration::PROTOTYPE,
        I::TemporalInstant => &instant::CONSTRUCTOR,
        I::TemporalInstantPrototype => &instant::PROTOTYPE,
        I::TemporalPlainDate => &plain_date::CONSTRUCTOR,
        I::TemporalPlainDatePrototype => &plain_date::PROTOTYPE,
        I::TemporalPlainDateTime => &plain_date_time::CONSTRUCTOR,
        I::TemporalPlainDateTimePrototype => &plain_date_time::PROTOTYPE,
        I::TemporalPlainMonthDay => &plain_month_day::CONSTRUCTOR,
        I::TemporalPlainMonthDayPrototype => &plain_month_day::PROTOTYPE,
        I::TemporalPlainTime => &plain_time::CONSTRUCTOR,
        I::TemporalPlainTimePrototype => &plain_time::PROTOTYPE,
        I::TemporalPlainYearMonth => &plain_year_month::CONSTRUCTOR,
        I::TemporalPlainYearMonthPrototype => &plain_year_month::PROTOTYPE,
        I::TemporalZonedDateTime => &zoned_date_time::CONSTRUCTOR,
        I::TemporalZonedDateTimePrototype => &zoned_date_time::PROTOTYPE,
        _ => return None,
    })
}

fn additions(holder: Intrinsic) -> &'static [Property] {
    match holder {
        Intrinsic::Global => const { &[Property::intrinsic("Temporal", Intrinsic::Temporal)] },
        Intrinsic::DatePrototype => {
            const { &[Property::method("toTemporalInstant", 0, from_date)] }
        }
        _ => &[],
    }
}

static TEMPORAL: Declaration = Declaration::object(&[&[
    Property::intrinsic("Now", Intrinsic::TemporalNow),
    Property::intrinsic("PlainDate", Intrinsic::TemporalPlainDate),
    Property::intrinsic("PlainTime", Intrinsic::TemporalPlainTime),
    Property::intrinsic("PlainDateTime", Intrinsic::TemporalPlainDateTime),
    Property::intrinsic("ZonedDateTime", Intrinsic::TemporalZonedDateTime),
    Property::intrinsic("Duration", Intrinsic::TemporalDuration),
    Property::intrinsic("Instant", Intrinsic::TemporalInstant),
    Property::intrinsic("PlainYearMonth", Intrinsic::TemporalPlainYearMonth),
    Property::intrinsic("PlainMonthDay", Intrinsic::TemporalPlainMonthDay),
    Property::to_string_tag("Temporal"),
]]);

fn from_date(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let time = call.this_as::<Date>(isolate)?.time();
    if time.is_nan() {
        return Err(isolate.range_error("Invalid time value"));
    }
    Instant::from_epoch_milliseconds(time as i64).output(isolate)
}
