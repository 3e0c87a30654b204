//! How Temporal objects keep their internal slots.
//!
//! Each has a few numbers in the collected heap, from which a method rebuilds the library's value.
//! So an object is two bump allocations, and has no finaliser.

use icu_calendar::types::RataDie;
use temporal_rs::options::Overflow;
use temporal_rs::{
    Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime,
    PlainYearMonth, TemporalResult, ZonedDateTime,
};
use upshift_builtins::Brand;
use upshift_builtins::common::prototype_for;
use upshift_runtime::*;

use crate::calendar;
use crate::classes::duration::{duration_fields, duration_from_fields};
use crate::convert::OrThrow;
use crate::zone::{self, Zones};

const NANOSECONDS_PER_DAY: i128 = 86_400_000_000_000;
const RATA_DIE_OF_EPOCH: i64 = 719_163;

pub trait Stored: Sized {
    const BRAND: Brand;
    const PROTOTYPE: Intrinsic;

    fn pack(&self, isolate: &Isolate) -> FixedArray;
    fn unpack(slots: FixedArray) -> TemporalResult<Self>;

    fn slots(value: Value) -> Option<FixedArray> {
        Some(Self::BRAND.check(value)?.state().expect())
    }

    fn of(value: Value) -> Option<Self> {
        Self::unpack(Self::slots(value)?).ok()
    }

    fn this(isolate: &Isolate, call: &Call) -> JsResult<Self> {
        Self::unpack(Self::BRAND.this(isolate, call)?.state().expect()).or_throw(isolate)
    }

    /// The library lets a few of its results stray past the limits, which unpacking checks.
    fn create(&self, isolate: &Isolate, prototype: Object) -> JsResult<Value> {
        let slots = self.pack(isolate);
        Self::unpack(slots).or_throw(isolate)?;
        Ok(Self::BRAND.create(isolate, prototype, slots).into())
    }

    /// The last step of a constructor.
    fn construct(
        isolate: &mut Isolate,
        call: &Call,
        made: TemporalResult<Self>,
    ) -> JsResult<Value> {
        let made = made.or_throw(isolate)?;
        let prototype = prototype_for(isolate, call, Self::PROTOTYPE)?;
        made.create(isolate, prototype)
    }
}

fn pack(isolate: &Isolate, groups: &[&[i32]]) -> FixedArray {
    let length = groups.iter().map(|group| group.len() as u32).sum();
    let slots = FixedArray::filled(isolate, length, Value::ZERO);
    for (index, &number) in (0..).zip(groups.iter().copied().flatten()) {
        slots.set(index, Value::smi(number));
    }
    slots
}

fn unpack<const COUNT: usize>(slots: FixedArray, first: u32) -> [i32; COUNT] {
    std::array::from_fn(|index| {
        slots
            .get(first + index as u32)
            .as_smi()
            .expect("it is small")
    })
}

/// Days, milliseconds and nanoseconds.
fn split_instant(time: i128) -> [i32; 3] {
    let in_day = time.rem_euclid(NANOSECONDS_PER_DAY) as i64;
    let days = time.div_euclid(NANOSECONDS_PER_DAY) as i64;
    [days, in_day / 1_000_000, in_day % 1_000_000].map(|part| part as i32)
}

fn join_instant(parts: [i32; 3]) -> i128 {
    let [days, milliseconds, nanoseconds] = parts.map(i128::from);
    days * NANOSECONDS_PER_DAY + milliseconds * 1_000_000 + nanoseconds
}

fn split_time(time: &PlainTime) -> [i32; 6] {
    [
        time.hour().into(),
        time.minute().into(),
        time.second().into(),
        time.millisecond().into(),
        time.microsecond().into(),
        time.nanosecond().into(),
    ]
}

fn join_time(parts: [i32; 6]) -> TemporalResult<PlainTime> {
    let [hour, minute, second, milli, micro, nano] = parts.map(|part| part as u16);
    PlainTime::try_new(hour as u8, minute as u8, second as u8, milli, micro, nano)
}

/// The ISO year, month and day, and the calendar.
fn split_date(date: &PlainDate) -> [i32; 4] {
    let iso = date.with_calendar(Calendar::ISO);
    let calendar = calendar::to_number(date.calendar());
    [iso.year(), iso.month().into(), iso.day().into(), calendar]
}

fn unpack_date(slots: FixedArray) -> (i32, u8, u8, Calendar) {
    let [year, month, day, calendar] = unpack(slots, 0);
    (
        year,
        month as u8,
        day as u8,
        calendar::from_number(calendar),
    )
}

impl Stored for Instant {
    const BRAND: Brand = Brand::Instant;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalInstantPrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        pack(isolate, &[&split_instant(self.as_i128())])
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        Self::try_new(join_instant(unpack(slots, 0)))
    }
}

impl Stored for ZonedDateTime {
    const BRAND: Brand = Brand::ZonedDateTime;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalZonedDateTimePrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        let zone = zone::to_number(*self.time_zone());
        let rest = [zone, calendar::to_number(self.calendar())];
        pack(
            isolate,
            &[&split_instant(self.epoch_nanoseconds().0), &rest],
        )
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        let [zone, calendar] = unpack(slots, 3);
        let (zone, calendar) = (zone::from_number(zone), calendar::from_number(calendar));
        Self::try_new_with_provider(join_instant(unpack(slots, 0)), zone, calendar, &Zones)
    }
}

impl Stored for PlainTime {
    const BRAND: Brand = Brand::PlainTime;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalPlainTimePrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        pack(isolate, &[&split_time(self)])
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        join_time(unpack(slots, 0))
    }
}

impl Stored for PlainDate {
    const BRAND: Brand = Brand::PlainDate;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalPlainDatePrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        pack(isolate, &[&split_date(self)])
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        let (year, month, day, calendar) = unpack_date(slots);
        Self::try_new(year, month, day, calendar)
    }
}

impl Stored for PlainDateTime {
    const BRAND: Brand = Brand::PlainDateTime;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalPlainDateTimePrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        let (date, time) = (self.to_plain_date(), self.to_plain_time());
        pack(isolate, &[&split_date(&date), &split_time(&time)])
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        Self::from_date_and_time(PlainDate::unpack(slots)?, join_time(unpack(slots, 4))?)
    }
}

impl Stored for PlainYearMonth {
    const BRAND: Brand = Brand::PlainYearMonth;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalPlainYearMonthPrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        // The library tells the ISO date only as a time.
        let [days, ..] = split_instant(self.epoch_ns_for_utc().0);
        let day = RataDie::new(RATA_DIE_OF_EPOCH + i64::from(days));
        let iso = icu_calendar::Date::from_rata_die(day, icu_calendar::Iso);
        let (year, month, day) = (iso.year(), iso.month(), iso.day_of_month());
        let date = [year.extended_year(), month.ordinal.into(), day.0.into()];
        pack(isolate, &[&date, &[calendar::to_number(self.calendar())]])
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        let (year, month, day, calendar) = unpack_date(slots);
        Self::try_new(year, month, Some(day), calendar)
    }
}

impl Stored for PlainMonthDay {
    const BRAND: Brand = Brand::PlainMonthDay;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalPlainMonthDayPrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        let date = [self.iso.year, self.iso.month.into(), self.iso.day.into()];
        pack(isolate, &[&date, &[calendar::to_number(self.calendar())]])
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        let (year, month, day, calendar) = unpack_date(slots);
        Self::new_with_overflow(month, day, calendar, Overflow::Reject, Some(year))
    }
}

impl Stored for Duration {
    const BRAND: Brand = Brand::Duration;
    const PROTOTYPE: Intrinsic = Intrinsic::TemporalDurationPrototype;

    fn pack(&self, isolate: &Isolate) -> FixedArray {
        let fields = duration_fields(self).map(|field| Value::number(isolate, field));
        FixedArray::from_values(isolate, &fields)
    }

    fn unpack(slots: FixedArray) -> TemporalResult<Self> {
        let field = |index| slots.get(index as u32).as_number().expect("it is a number");
        duration_from_fields(std::array::from_fn(field))
    }
}

/// The contents of any Temporal object.
#[derive(Clone, Debug)]
pub enum Slots {
    Instant(Instant),
    Duration(Duration),
    PlainDate(PlainDate),
    PlainTime(PlainTime),
    PlainDateTime(PlainDateTime),
    PlainYearMonth(PlainYearMonth),
    PlainMonthDay(PlainMonthDay),
    ZonedDateTime(ZonedDateTime),
}

impl Slots {
    pub fn of(_: &Isolate, value: Value) -> Option<Self> {
        value.cast::<Branded>()?;
        (Stored::of(value).map(Self::PlainDate))
            .or_else(|| Stored::of(value).map(Self::PlainDateTime))
            .or_else(|| Stored::of(value).map(Self::ZonedDateTime))
            .or_else(|| Stored::of(value).map(Self::PlainTime))
            .or_else(|| Stored::of(value).map(Self::PlainYearMonth))
            .or_else(|| Stored::of(value).map(Self::PlainMonthDay))
            .or_else(|| Stored::of(value).map(Self::Instant))
            .or_else(|| Stored::of(value).map(Self::Duration))
    }

    pub(crate) fn calendar_slot(&self) -> Option<&Calendar> {
        match self {
            Self::PlainDate(date) => Some(date.calendar()),
            Self::PlainDateTime(date) => Some(date.calendar()),
            Self::PlainYearMonth(date) => Some(date.calendar()),
            Self::PlainMonthDay(date) => Some(date.calendar()),
            Self::ZonedDateTime(date) => Some(date.calendar()),
            Self::Instant(_) | Self::Duration(_) | Self::PlainTime(_) => None,
        }
    }

    pub fn calendar(&self) -> Option<&'static str> {
        self.calendar_slot().map(Calendar::identifier)
    }

    pub fn time_zone(&self) -> Option<String> {
        match self {
            Self::ZonedDateTime(zoned) => zoned.time_zone().identifier_with_provider(&Zones).ok(),
            _ => None,
        }
    }

    /// The class and the ISO text, for a person to read.
    pub fn describe(&self) -> Option<String> {
        let (class, text) = match self {
            Self::Instant(instant) => (
                "Instant",
                instant.to_ixdtf_string_with_provider(None, Default::default(), &Zones),
            ),
            Self::ZonedDateTime(zoned) => ("ZonedDateTime", zoned.to_string_with_provider(&Zones)),
            Self::PlainTime(time) => ("PlainTime", time.to_ixdtf_string(Default::default())),
            Self::PlainDate(date) => ("PlainDate", Ok(date.to_string())),
            Self::PlainDateTime(date) => ("PlainDateTime", Ok(date.to_string())),
            Self::PlainYearMonth(date) => ("PlainYearMonth", Ok(date.to_string())),
            Self::PlainMonthDay(date) => ("PlainMonthDay", Ok(date.to_string())),
            Self::Duration(span) => ("Duration", span.as_temporal_string(Default::default())),
        };
        Some(format!("Temporal.{class} <{}>", text.ok()?))
    }

    /// A plain value's ISO fields count as UTC: a date is at noon, and a time on the epoch's day.
    pub fn epoch_milliseconds(&self) -> Option<i64> {
        let time = match self {
            Self::Instant(instant) => *instant.epoch_nanoseconds(),
            Self::ZonedDateTime(zoned) => *zoned.epoch_nanoseconds(),
            Self::PlainDate(date) => date.epoch_ns_for_utc(),
            Self::PlainTime(time) => time.epoch_ns_for_utc(),
            Self::PlainDateTime(date) => date.epoch_ns_for_utc(),
            Self::PlainYearMonth(date) => date.epoch_ns_for_utc(),
            Self::PlainMonthDay(date) => date.epoch_ns_for_utc(),
            Self::Duration(_) => return None,
        };
        Some(zone::milliseconds(time.0))
    }
}
