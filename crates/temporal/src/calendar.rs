//! Calendars, by name and by number.

use temporal_rs::Calendar;
use upshift_runtime::*;

use crate::Slots;
use crate::convert::{get, invalid, optional, parse_text, require_string};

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

pub fn has_eras(calendar: &Calendar) -> bool {
    ![Calendar::ISO, Calendar::CHINESE, Calendar::DANGI]
        .iter()
        .any(|other| other.kind() == calendar.kind())
}

/// CanonicalizeCalendar. The library also takes names that only `Intl` may fall back from.
fn named(name: &str) -> Option<Calendar> {
    let is = |known: &str| known.eq_ignore_ascii_case(name);
    match CALENDARS.iter().find(|known| is(known.identifier())) {
        Some(known) => Some(known.clone()),
        None if is("islamicc") => Some(Calendar::HIJRI_TABULAR_FRIDAY),
        None => is("ethiopic-amete-alem").then_some(Calendar::ETHIOPIAN_AMETE_ALEM),
    }
}

/// Refuses an ISO string whose first calendar annotation names no calendar.
pub fn check_annotation(text: &str) -> temporal_rs::TemporalResult<&[u8]> {
    let mut annotations = text.split(['[', ']']).skip(1);
    let name = annotations.find_map(|text| text.trim_start_matches('!').strip_prefix("u-ca="));
    match name.is_none_or(|name| named(name).is_some()) {
        true => Ok(text.as_bytes()),
        false => Err(temporal_rs::TemporalError::range().with_message("unknown calendar")),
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
    parse_text(isolate, value, "a calendar", |text| match named(text) {
        Some(calendar) => Ok(calendar),
        None if text.starts_with(char::is_alphabetic) && !text.starts_with(['T', 't']) => {
            Err(temporal_rs::TemporalError::range().with_message("unknown calendar"))
        }
        None => check_annotation(text).and_then(|_| text.parse()),
    })
}

/// GetTemporalCalendarIdentifierWithISODefault.
pub fn of_item(isolate: &mut Isolate, item: Object) -> JsResult<Calendar> {
    if let Some(calendar) = of_object(isolate, item.into()) {
        return Ok(calendar);
    }
    let value = get(isolate, item, "calendar")?;
    optional(value, |value| from_value(isolate, value)).map(Option::unwrap_or_default)
}

/// Differences are only between dates of one calendar.
pub fn require_same(isolate: &Isolate, one: &Calendar, other: &Calendar) -> JsResult<()> {
    if one.kind() == other.kind() {
        return Ok(());
    }
    let (one, other) = (one.identifier(), other.identifier());
    Err(isolate.range_error(format!("The calendars differ: {one} and {other}")))
}
