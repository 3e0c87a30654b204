//! Calendars, by name and by number.

use icu_calendar::AnyCalendarKind;
use temporal_rs::Calendar;
use temporal_rs::options::Unit;
use upshift_runtime::*;

use crate::convert::{get, invalid, optional, parse_text, require_string};
use crate::{Slots, syntax};

/// Objects keep an index into this.
static CALENDARS: [Calendar; 16] = [
    Calendar::ISO,
    Calendar::GREGORIAN,
    Calendar::BUDDHIST,
    Calendar::CHINESE,
    Calendar::COPTIC,
    Calendar::DANGI,
    Calendar::ETHIOPIAN,
    Calendar::ETHIOPIAN_AMETE_ALEM,
    Calendar::HEBREW,
    Calendar::HIJRI_TABULAR_FRIDAY,
    Calendar::HIJRI_TABULAR_THURSDAY,
    Calendar::HIJRI_UMM_AL_QURA,
    Calendar::INDIAN,
    Calendar::JAPANESE,
    Calendar::PERSIAN,
    Calendar::ROC,
];

pub fn to_number(calendar: &Calendar) -> i32 {
    let kind = calendar.kind();
    let index = CALENDARS.iter().position(|known| known.kind() == kind);
    index.expect("the table has every calendar of the library") as i32
}

pub fn from_number(number: i32) -> Calendar {
    CALENDARS[number as usize].clone()
}

fn is_east_asian(calendar: &Calendar) -> bool {
    use AnyCalendarKind::{Chinese, Dangi};
    matches!(calendar.kind(), Chinese | Dangi)
}

pub fn has_eras(calendar: &Calendar) -> bool {
    !calendar.is_iso() && !is_east_asian(calendar)
}

/// CanonicalizeCalendar. The library also takes names that only `Intl` may fall back from.
pub fn named(name: &str) -> Option<Calendar> {
    let is = |known: &str| known.eq_ignore_ascii_case(name);
    match CALENDARS.iter().find(|known| is(known.identifier())) {
        Some(known) => Some(known.clone()),
        None if is("islamicc") => Some(Calendar::HIJRI_TABULAR_FRIDAY),
        None => is("ethiopic-amete-alem").then_some(Calendar::ETHIOPIAN_AMETE_ALEM),
    }
}

/// A constructor's argument, which is a bare name.
pub fn from_argument(isolate: &Isolate, value: Value) -> JsResult<Calendar> {
    let calendar = optional(value, |value| {
        named(&require_string(isolate, value, "a calendar")?)
            .ok_or_else(|| invalid(isolate, "calendar", value))
    });
    calendar.map(Option::unwrap_or_default)
}

fn of_object(isolate: &Isolate, value: Value) -> Option<Calendar> {
    Slots::of(isolate, value)?.calendar_slot().cloned()
}

/// ToTemporalCalendarIdentifier.
pub fn from_value(isolate: &Isolate, value: Value) -> JsResult<Calendar> {
    if let Some(calendar) = of_object(isolate, value) {
        return Ok(calendar);
    }
    parse_text(isolate, value, "a calendar", syntax::calendar)
}

/// GetTemporalCalendarIdentifierWithISODefault.
pub fn of_item(isolate: &mut Isolate, item: Object) -> JsResult<Calendar> {
    if let Some(calendar) = of_object(isolate, item.into()) {
        return Ok(calendar);
    }
    let value = get(isolate, item, "calendar")?;
    optional(value, |value| from_value(isolate, value)).map(Option::unwrap_or_default)
}

/// Refuses a span whose months would take too long to count: in these calendars that time grows
/// with the square of the years, and the library can't be interrupted.
pub fn limit_months(
    isolate: &Isolate,
    calendar: &Calendar,
    largest_unit: Unit,
    years: impl FnOnce() -> f64,
) -> JsResult<()> {
    const MOST_YEARS: f64 = 5000.0;
    if largest_unit == Unit::Month && is_east_asian(calendar) && years().abs() > MOST_YEARS {
        let name = calendar.identifier();
        return Err(isolate.range_error(format!(
            "Cannot count the months of more than {MOST_YEARS} years in the {name} calendar"
        )));
    }
    Ok(())
}

/// Differences are only between dates of one calendar.
pub fn require_same(isolate: &Isolate, one: &Calendar, other: &Calendar) -> JsResult<()> {
    if one.kind() == other.kind() {
        return Ok(());
    }
    let (one, other) = (one.identifier(), other.identifier());
    Err(isolate.range_error(format!("The calendars differ: {one} and {other}")))
}
