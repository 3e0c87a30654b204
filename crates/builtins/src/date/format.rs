//! The texts of valid time values.

use upshift_runtime::Isolate;

use super::calendar::{split, weekday};
use super::to_local;
use super::zone::{self, Zone};

pub const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// The weekday, the month, the day and the year.
fn date_words(time: i64) -> (&'static str, &'static str, i64, String) {
    let [year, month, day, ..] = split(time);
    let year = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
    (
        WEEKDAYS[weekday(time) as usize],
        MONTHS[month as usize],
        day,
        year,
    )
}

fn clock(time: i64) -> String {
    let [.., hour, minute, second, _] = split(time);
    format!("{hour:02}:{minute:02}:{second:02}")
}

pub fn date(isolate: &Isolate, time: i64) -> String {
    let (weekday, month, day, year) = date_words(to_local(isolate, time));
    format!("{weekday} {month} {day:02} {year}")
}

/// What `toString` puts in brackets.
fn zone_name(zone: &Zone, time: i64) -> String {
    match zone.abbreviation(time) {
        name if name == "UTC" => "Coordinated Universal Time".into(),
        name => name,
    }
}

pub fn time(isolate: &Isolate, time: i64) -> String {
    time_with_zone_name(isolate, time, &zone_name(&zone::local(isolate), time))
}

pub fn time_with_zone_name(isolate: &Isolate, time: i64, name: &str) -> String {
    let offset = zone::local(isolate).offset(time);
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60_000);
    let clock = clock(time + offset);
    format!(
        "{clock} GMT{sign}{:02}{:02} ({name})",
        minutes / 60,
        minutes % 60
    )
}

pub fn date_and_time(isolate: &Isolate, instant: i64) -> String {
    format!("{} {}", date(isolate, instant), time(isolate, instant))
}

pub fn utc(time: i64) -> String {
    let (weekday, month, day, year) = date_words(time);
    format!("{weekday}, {day:02} {month} {year} {} GMT", clock(time))
}

pub fn iso(time: i64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = split(time);
    let mut text = String::with_capacity(27);
    let mut push = |prefix: &str, number: i64, width: u32| {
        text.push_str(prefix);
        let digit = |place| char::from(b'0' + (number / 10i64.pow(place) % 10) as u8);
        text.extend((0..width).rev().map(digit));
    };
    match year {
        ..0 => push("-", -year, 6),
        0..10_000 => push("", year, 4),
        _ => push("+", year, 6),
    }
    for (prefix, number) in [
        ("-", month + 1),
        ("-", day),
        ("T", hour),
        (":", minute),
        (":", second),
    ] {
        push(prefix, number, 2);
    }
    push(".", millisecond, 3);
    text + "Z"
}

/// The `toLocale…` methods write American English.
pub fn locale_date(isolate: &Isolate, time: i64) -> String {
    let [year, month, day, ..] = split(to_local(isolate, time));
    format!(
        "{}/{day}/{}",
        month + 1,
        if year > 0 { year } else { 1 - year }
    )
}

pub fn locale_time(isolate: &Isolate, time: i64) -> String {
    let [.., hour, minute, second, _] = split(to_local(isolate, time));
    let half = if hour < 12 { "AM" } else { "PM" };
    format!("{}:{minute:02}:{second:02} {half}", (hour + 11) % 12 + 1)
}

pub fn locale_date_and_time(isolate: &Isolate, time: i64) -> String {
    format!(
        "{}, {}",
        locale_date(isolate, time),
        locale_time(isolate, time)
    )
}
