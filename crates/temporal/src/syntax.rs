//! The parsers for which the library's grammar is not quite the specification's.

use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, Duration, PlainTime, TemporalError, TemporalResult, TimeZone};

use crate::calendar;
use crate::zone::Zones;

fn require(holds: bool, message: &'static str) -> TemporalResult<()> {
    match holds {
        true => Ok(()),
        false => Err(TemporalError::range().with_message(message)),
    }
}

fn before_annotations(text: &str) -> &str {
    text.split_once('[').map_or(text, |(head, _)| head)
}

/// The first calendar annotation must name one of Temporal's calendars.
pub fn check_calendar(text: &str) -> TemporalResult<()> {
    let mut annotations = text.split(['[', ']']).skip(1);
    let name = annotations.find_map(|text| text.trim_start_matches('!').strip_prefix("u-ca="));
    let is_known = name.is_none_or(|name| calendar::named(name).is_some());
    require(is_known, "unknown calendar")
}

/// What the library overlooks in a string of which it wants only the calendar or the zone.
fn check_time(text: &str) -> TemporalResult<()> {
    let head = before_annotations(text);
    let is_numeric = |unit: char| unit.is_ascii_digit() || ":.,".contains(unit);
    let time = head.strip_prefix(['T', 't']).unwrap_or(head);
    let utc_time = time.strip_suffix(['Z', 'z']);
    let lacks_date = utc_time.is_some_and(|time| time.chars().all(is_numeric));
    require(!lacks_date, "a time in UTC needs a date")?;
    let digits = |fraction: &str| fraction.bytes().take_while(u8::is_ascii_digit).count();
    let mut fractions = head.split(['.', ',']).skip(1);
    let is_exact = fractions.all(|fraction| digits(fraction) <= 9);
    require(is_exact, "a fraction has more than nine digits")
}

/// A time needs its `T` only if it could be a year and a month, or a month and a day. The library
/// also wants one if it merely starts like those, as `1231+05:30` does.
fn or_as_time<T>(text: &str, parse: impl Fn(&str) -> TemporalResult<T>) -> TemporalResult<T> {
    parse(text).or_else(|error| {
        let head = before_annotations(text).as_bytes();
        let is_date = ParsedDate::year_month_from_utf8(head).is_ok()
            || ParsedDate::month_day_from_utf8(head).is_ok();
        match text.starts_with(|unit: char| unit.is_ascii_digit()) && !is_date {
            true => parse(&format!("T{text}")).or(Err(error)),
            false => Err(error),
        }
    })
}

pub fn time(text: &str) -> TemporalResult<PlainTime> {
    or_as_time(text, str::parse)
}

/// ParseTemporalCalendarString, and CanonicalizeCalendar.
pub fn calendar(text: &str) -> TemporalResult<Calendar> {
    if let Some(calendar) = calendar::named(text) {
        return Ok(calendar);
    }
    let is_name = text.starts_with(char::is_alphabetic) && !text.starts_with(['T', 't']);
    require(!is_name, "unknown calendar")?;
    check_calendar(text)?;
    check_time(text)?;
    or_as_time(text, str::parse)
}

/// ParseTemporalTimeZoneString.
pub fn zone(text: &str) -> TemporalResult<TimeZone> {
    check_time(text)?;
    or_as_time(text, |text| {
        TimeZone::try_from_str_with_provider(text, &Zones)
    })
}

/// The library lets a unit be repeated.
pub fn duration(text: &str) -> TemporalResult<Duration> {
    let duration = text.parse()?;
    let units = || text.bytes().filter(u8::is_ascii_alphabetic);
    let mut pairs = units().zip(units().skip(1));
    let is_repeated = pairs.any(|(unit, next)| unit.eq_ignore_ascii_case(&next));
    require(!is_repeated, "a unit is repeated").map(|()| duration)
}
