//! Property bags, such as `{ year: 2024, month: 2, day: 29 }`.

use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::Overflow;
use temporal_rs::partial::PartialTime;
use temporal_rs::{Calendar, MonthCode, TemporalError, TimeZone, TinyAsciiStr, UtcOffset};
use upshift_runtime::*;

use crate::convert::{get, invalid, parse_text, require_string, to_truncated};
use crate::{Slots, calendar, zone};

/// A set of fields to read.
#[derive(Clone, Copy)]
pub struct Wanted(u8);

impl Wanted {
    /// With the era, if the calendar has eras.
    pub const YEAR: Self = Self(1);
    const MONTH: Self = Self(2);
    pub const DAY: Self = Self(4);
    pub const TIME: Self = Self(8);
    const OFFSET: Self = Self(16);
    const ZONE: Self = Self(32);
    /// Makes the lack of a zone an error.
    const NEEDS_ZONE: Self = Self(64);

    pub const YEAR_MONTH: Self = Self::YEAR.and(Self::MONTH);
    pub const DATE: Self = Self::YEAR_MONTH.and(Self::DAY);
    pub const DATE_TIME: Self = Self::DATE.and(Self::TIME);
    pub const WITH_OFFSET: Self = Self::DATE_TIME.and(Self::OFFSET);
    pub const RELATIVE_TO: Self = Self::WITH_OFFSET.and(Self::ZONE);
    pub const ZONED: Self = Self::RELATIVE_TO.and(Self::NEEDS_ZONE);

    const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy)]
enum Field {
    Day,
    Era,
    EraYear,
    Month,
    MonthCode,
    Offset,
    /// With its place, from hours to nanoseconds.
    Time(usize),
    Zone,
    Year,
}

/// In the order in which they are read.
const FIELDS: [(&str, Wanted, Field); 14] = [
    ("day", Wanted::DAY, Field::Day),
    ("era", Wanted::YEAR, Field::Era),
    ("eraYear", Wanted::YEAR, Field::EraYear),
    ("hour", Wanted::TIME, Field::Time(0)),
    ("microsecond", Wanted::TIME, Field::Time(4)),
    ("millisecond", Wanted::TIME, Field::Time(3)),
    ("minute", Wanted::TIME, Field::Time(1)),
    ("month", Wanted::MONTH, Field::Month),
    ("monthCode", Wanted::MONTH, Field::MonthCode),
    ("nanosecond", Wanted::TIME, Field::Time(5)),
    ("offset", Wanted::OFFSET, Field::Offset),
    ("second", Wanted::TIME, Field::Time(2)),
    ("timeZone", Wanted::ZONE, Field::Zone),
    ("year", Wanted::YEAR, Field::Year),
];

#[derive(Default)]
pub struct Fields {
    pub date: CalendarFields,
    time: [Option<f64>; 6],
    offset: Option<UtcOffset>,
    pub zone: Option<TimeZone>,
    has_any: bool,
}

impl Fields {
    /// PrepareCalendarFields.
    pub fn read(
        isolate: &mut Isolate,
        bag: Object,
        calendar: &Calendar,
        wanted: Wanted,
    ) -> JsResult<Self> {
        let mut fields = Self::default();
        for (key, group, field) in FIELDS {
            let is_of_era = matches!(field, Field::Era | Field::EraYear);
            if !wanted.has(group) || is_of_era && !calendar::has_eras(calendar) {
                continue;
            }
            let value = get(isolate, bag, key)?;
            if !value.is_undefined() {
                fields.set(isolate, key, field, value)?;
            } else if matches!(field, Field::Zone) && wanted.has(Wanted::NEEDS_ZONE) {
                return Err(isolate.type_error("The timeZone property is required"));
            }
        }
        Ok(fields)
    }

    /// The fields of a bag that names its own calendar.
    pub fn with_calendar(
        isolate: &mut Isolate,
        bag: Object,
        wanted: Wanted,
    ) -> JsResult<(Self, Calendar)> {
        let calendar = calendar::of_item(isolate, bag)?;
        Ok((Self::read(isolate, bag, &calendar, wanted)?, calendar))
    }

    /// The argument of `with`, which IsPartialTemporalObject must accept.
    pub fn changes(
        isolate: &mut Isolate,
        value: Value,
        calendar: &Calendar,
        wanted: Wanted,
    ) -> JsResult<Self> {
        let bag = require_bag(isolate, value)?;
        let slots = Slots::of(isolate, value);
        if !matches!(slots, None | Some(Slots::Instant(_) | Slots::Duration(_))) {
            return Err(isolate.type_error("with() takes a plain object, not a Temporal one"));
        }
        for key in ["calendar", "timeZone"] {
            if !get(isolate, bag, key)?.is_undefined() {
                return Err(isolate.type_error(format!("with() cannot change the {key}")));
            }
        }
        Self::read(isolate, bag, calendar, wanted)?.require_any(isolate)
    }

    pub fn require_any(self, isolate: &Isolate) -> JsResult<Self> {
        match self.has_any {
            true => Ok(self),
            false => Err(isolate.type_error("The object has none of the expected properties")),
        }
    }

    fn set(
        &mut self,
        isolate: &mut Isolate,
        key: &str,
        field: Field,
        value: Value,
    ) -> JsResult<()> {
        self.has_any = true;
        let date = &mut self.date;
        match field {
            Field::Day => date.day = Some(to_positive(isolate, value, key)?),
            Field::Month => date.month = Some(to_positive(isolate, value, key)?),
            Field::Year => date.year = Some(narrow_year(to_truncated(isolate, value, key)?)),
            Field::EraYear => date.era_year = Some(narrow_year(to_truncated(isolate, value, key)?)),
            Field::Era => date.era = Some(to_era(isolate, value)?),
            Field::MonthCode => date.month_code = Some(to_month_code(isolate, value)?),
            Field::Time(place) => self.time[place] = Some(to_truncated(isolate, value, key)?),
            Field::Offset => {
                let text = value.to_primitive(isolate, Hint::String)?;
                self.offset = Some(parse_text(isolate, text, "an offset", str::parse)?);
            }
            Field::Zone => self.zone = Some(zone::from_value(isolate, value)?),
        }
        Ok(())
    }

    pub fn time(&self, overflow: Overflow) -> PartialTime {
        partial_time(self.time, overflow)
    }

    pub fn date_time(self, overflow: Overflow) -> DateTimeFields {
        DateTimeFields {
            time: self.time(overflow),
            calendar_fields: self.date,
        }
    }

    pub fn zoned(self, overflow: Overflow) -> ZonedDateTimeFields {
        ZonedDateTimeFields {
            time: self.time(overflow),
            calendar_fields: self.date,
            offset: self.offset,
        }
    }
}

pub fn require_bag(isolate: &Isolate, value: Value) -> JsResult<Object> {
    value.as_object().ok_or_else(|| {
        let value = value.describe(isolate);
        isolate.type_error(format!("Expected an object with fields, not {value}"))
    })
}

/// The library's fields are unsigned, so a negative one that must be rejected becomes too large.
pub fn partial_time(time: [Option<f64>; 6], overflow: Overflow) -> PartialTime {
    let [hour, minute, second, millisecond, microsecond, nanosecond] = time.map(|field| {
        field.map(|field| match overflow {
            Overflow::Reject if field < 0.0 => f64::MAX,
            _ => field,
        })
    });
    PartialTime {
        hour: hour.map(|field| field as u8),
        minute: minute.map(|field| field as u8),
        second: second.map(|field| field as u8),
        millisecond: millisecond.map(|field| field as u16),
        microsecond: microsecond.map(|field| field as u16),
        nanosecond: nanosecond.map(|field| field as u16),
    }
}

/// A year that is far out of range stays so, and stays a leap year or a common one: that is all
/// that a `PlainMonthDay` asks of it.
pub fn narrow_year(year: f64) -> i32 {
    const FAR: f64 = 2_000_000.0;
    match year.abs() > FAR {
        true => (FAR.copysign(year) + year % 400.0) as i32,
        false => year as i32,
    }
}

/// ToPositiveIntegerWithTruncation. No month has 255 days, so more are alike.
fn to_positive(isolate: &mut Isolate, value: Value, key: &str) -> JsResult<u8> {
    match to_truncated(isolate, value, key)? {
        number if number > 0.0 => Ok(number as u8),
        number => Err(invalid(isolate, key, Value::number(isolate, number))),
    }
}

/// The calendar rejects an era only once all is read, so one that can't be held becomes another
/// that it will reject.
fn to_era(isolate: &mut Isolate, value: Value) -> JsResult<TinyAsciiStr<19>> {
    let string = value.to_string(isolate)?;
    let era = require_string(isolate, string.into(), "an era")?.parse();
    Ok(era.or_else(|_| "unknown".parse()).expect("it is short"))
}

/// ToMonthCode.
fn to_month_code(isolate: &mut Isolate, value: Value) -> JsResult<MonthCode> {
    let text = value.to_primitive(isolate, Hint::String)?;
    parse_text(isolate, text, "a month code", |text| match text {
        "M00" => Err(TemporalError::range()),
        _ => text.parse(),
    })
}
