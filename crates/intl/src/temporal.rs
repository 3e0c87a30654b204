//! Temporal's values, as the formatters take them, and their `toLocaleString`.

use upshift_runtime::*;
use upshift_temporal::{Slots, duration_fields, parse_duration};

use crate::class::{self, Class};
use crate::date::format::{DateTimeFormat, Subject, Type};
use crate::date::settings::{Purpose, Settings};
use crate::date::zone::TimeZone;
use crate::duration::{Duration, DurationFormat};
use crate::{cache, date};

macro_rules! to_locale_string {
    ($body:expr) => {
        const { &[Property::method("toLocaleString", 0, $body)] }
    };
    ($kind:ident, $purpose:ident) => {
        to_locale_string!(|isolate, call| to_string(isolate, call, Type::$kind, Purpose::$purpose))
    };
}

pub fn additions(intrinsic: Intrinsic) -> &'static [Property] {
    use Intrinsic as I;
    match intrinsic {
        I::TemporalDurationPrototype => to_locale_string!(duration_to_string),
        I::TemporalInstantPrototype => to_locale_string!(Instant, DateAndTime),
        I::TemporalZonedDateTimePrototype => to_locale_string!(ZonedDateTime, DateAndTime),
        I::TemporalPlainDateTimePrototype => to_locale_string!(DateTime, DateAndTime),
        I::TemporalPlainDatePrototype => to_locale_string!(Date, Date),
        I::TemporalPlainYearMonthPrototype => to_locale_string!(YearMonth, Date),
        I::TemporalPlainMonthDayPrototype => to_locale_string!(MonthDay, Date),
        I::TemporalPlainTimePrototype => to_locale_string!(Time, Time),
        _ => &[],
    }
}

pub fn subject(isolate: &Isolate, value: Value) -> Option<Subject> {
    let slots = Slots::of(isolate, value)?;
    Some(Subject {
        kind: match slots {
            Slots::Instant(_) => Type::Instant,
            Slots::ZonedDateTime(_) => Type::ZonedDateTime,
            Slots::PlainDateTime(_) => Type::DateTime,
            Slots::PlainDate(_) => Type::Date,
            Slots::PlainYearMonth(_) => Type::YearMonth,
            Slots::PlainMonthDay(_) => Type::MonthDay,
            Slots::PlainTime(_) => Type::Time,
            Slots::Duration(_) => return None,
        },
        time: slots.epoch_milliseconds()?,
        calendar: slots.calendar(),
    })
}

/// From a `Temporal.Duration` or a string.
pub fn duration(isolate: &mut Isolate, value: Value) -> JsResult<Option<Duration>> {
    Ok(match Slots::of(isolate, value) {
        Some(Slots::Duration(duration)) => Some(Duration(duration_fields(&duration))),
        _ if value.is_string() => Some(Duration(parse_duration(isolate, value)?)),
        _ => None,
    })
}

fn to_string(isolate: &mut Isolate, call: &Call, kind: Type, purpose: Purpose) -> JsResult<Value> {
    let subject = subject(isolate, call.this).filter(|subject| subject.kind == kind);
    let subject = subject.ok_or_else(|| call.incompatible_receiver(isolate))?;
    let format = match Slots::of(isolate, call.this).and_then(|slots| slots.time_zone()) {
        None => date::for_method(isolate, call, purpose)?,
        Some(name) => {
            let zone = Some(TimeZone::named(isolate, name)?);
            let settings = Settings::read(isolate, class::arguments_from(call, 0), purpose, zone)?;
            DateTimeFormat::shared(isolate, settings)
        }
    };
    format.partition(isolate, subject)?.to_string(isolate)
}

fn duration_to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let Some(Slots::Duration(duration)) = Slots::of(isolate, call.this) else {
        return Err(call.incompatible_receiver(isolate));
    };
    let duration = Duration(duration_fields(&duration));
    let arguments = class::arguments_from(call, 0);
    let format = cache::by_arguments(isolate, (), arguments, DurationFormat::create)?;
    format.format(isolate, &duration).to_string(isolate)
}
