//! A file for each class: its constructor, its conversion from other values, and its prototype.

pub mod duration;
pub mod instant;
pub mod plain_date;
pub mod plain_date_time;
pub mod plain_month_day;
pub mod plain_time;
pub mod plain_year_month;
pub mod zoned_date_time;

mod prelude {
    pub use temporal_rs::options::{DifferenceSettings, DisplayCalendar, Overflow, Unit};
    pub use temporal_rs::{
        Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime,
        PlainYearMonth, TemporalResult, ZonedDateTime,
    };
    pub use upshift_runtime::*;

    pub use crate::convert::*;
    pub use crate::fields::{Fields, Wanted, narrow_year};
    pub(crate) use crate::method::*;
    pub use crate::options::Options;
    pub use crate::slots::{Slots, Stored};
    pub use crate::zone::Zones;
    pub(crate) use crate::{calendar, options, syntax, zone};
}

use self::prelude::*;

/// A constructor's first arguments, as integers.
fn integers<const COUNT: usize>(
    isolate: &mut Isolate,
    call: &Call,
    names: [&str; COUNT],
) -> JsResult<[f64; COUNT]> {
    call.require_new(isolate)?;
    let mut integers = [0.0; COUNT];
    for (index, name) in names.into_iter().enumerate() {
        integers[index] = to_truncated(isolate, call.argument(index), name)?;
    }
    Ok(integers)
}

/// The arguments of `add` and `subtract`.
fn addend(isolate: &mut Isolate, call: &Call) -> JsResult<(Duration, Overflow)> {
    let duration = Duration::coerce(isolate, call.argument(0))?;
    Ok((duration, options::overflow(isolate, call.argument(1))?))
}

/// The arguments of `until` and `since`.
fn other_end<T: Class>(isolate: &mut Isolate, call: &Call) -> JsResult<(T, DifferenceSettings)> {
    let other = T::coerce(isolate, call.argument(0))?;
    Ok((other, options::difference(isolate, call.argument(1))?))
}

/// A class with a calendar, between whose values there are differences.
trait Dated: Class {
    /// The largest unit of a difference, unless the options say otherwise.
    const UNIT: Unit;

    fn calendar(&self) -> &Calendar;
    fn year(&self) -> i32;
}

macro_rules! dated {
    ($($class:ident $unit:ident),*) => {$(
        impl Dated for $class {
            const UNIT: Unit = Unit::$unit;

            fn calendar(&self) -> &Calendar {
                $class::calendar(self)
            }

            fn year(&self) -> i32 {
                $class::year(self)
            }
        }
    )*};
}

dated!(PlainDate Day, PlainDateTime Day, PlainYearMonth Year, ZonedDateTime Hour);

/// The same as [`other_end`], for ends that must share a calendar.
fn other_date<T: Dated>(
    isolate: &mut Isolate,
    call: &Call,
    this: &T,
) -> JsResult<(T, DifferenceSettings)> {
    let other = T::coerce(isolate, call.argument(0))?;
    calendar::require_same(isolate, this.calendar(), other.calendar())?;
    let settings = options::difference(isolate, call.argument(1))?;
    let unit = largest(settings.largest_unit, settings.smallest_unit, T::UNIT);
    let years = || f64::from(other.year() - this.year());
    calendar::limit_months(isolate, this.calendar(), unit, years)?;
    Ok((other, settings))
}

/// What the option `largestUnit` comes to.
fn largest(chosen: Option<Unit>, smallest: Option<Unit>, default: Unit) -> Unit {
    let default = default.max(smallest.unwrap_or(default));
    chosen.filter(|&unit| unit != Unit::Auto).unwrap_or(default)
}

/// Parses an ISO string that may name a calendar.
fn parse_date<T>(
    isolate: &Isolate,
    value: Value,
    what: &str,
    parser: impl FnOnce(&[u8]) -> TemporalResult<T>,
) -> JsResult<T> {
    parse_text(isolate, value, what, |text| {
        syntax::check_calendar(text)?;
        parser(text.as_bytes())
    })
}

/// A time that may be left out.
fn optional_time(isolate: &mut Isolate, value: Value) -> JsResult<Option<PlainTime>> {
    optional(value, |time| PlainTime::coerce(isolate, time))
}
