//! A formatter of dates, and the pattern that it has for each type of value.

use std::sync::{Arc, OnceLock};

use upshift_runtime::*;

use super::calendar::Calendar;
use super::matcher::Matcher;
use super::pattern::{Pattern, Skeleton, Unit};
use super::settings::{HourCycle, Purpose, Settings, describe_components};
use super::writer::{Moment, Writer};
use crate::cache;
use crate::class::Record;
use crate::locale::info;
use crate::options::Word;
use crate::parts::Parts;

/// What is formatted. All but the first are Temporal's.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "temporal"), allow(dead_code))]
pub enum Type {
    Number,
    Instant,
    ZonedDateTime,
    DateTime,
    Date,
    YearMonth,
    MonthDay,
    Time,
}

impl Type {
    /// The others are the same in every zone.
    fn is_exact(self) -> bool {
        matches!(self, Self::Number | Self::Instant | Self::ZonedDateTime)
    }

    fn has(self, unit: Unit) -> bool {
        match self {
            Self::Number | Self::Instant | Self::ZonedDateTime => true,
            Self::DateTime => unit != Unit::Zone,
            Self::Date => unit.is_of_date(),
            Self::YearMonth => unit <= Unit::Month,
            Self::MonthDay => matches!(unit, Unit::Month | Unit::Day),
            Self::Time => !unit.is_of_date() && unit != Unit::Zone,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Subject {
    pub kind: Type,
    /// In milliseconds. That of a plain value is its fields read as UTC.
    pub time: i64,
    pub calendar: Option<&'static str>,
}

pub struct DateTimeFormat {
    settings: Settings,
    pub(super) hour_cycle: HourCycle,
    pub(super) matcher: Arc<Matcher>,
    pub(super) writer: Writer,
    /// For each [`Type`]. None if it has none of the fields that were asked for.
    patterns: [OnceLock<Option<Pattern>>; Type::Time as usize + 1],
}

impl DateTimeFormat {
    pub fn shared(isolate: &Isolate, settings: Settings) -> Arc<Self> {
        cache::by_key(isolate, settings, |settings| {
            let locale = settings.locale.data();
            let calendar = (settings.calendar).unwrap_or_else(|| info::default_calendar(locale));
            let usual_cycle = || info::default_hour_cycle(locale, settings.is_twelve_hour);
            Self {
                hour_cycle: settings.hour_cycle.unwrap_or_else(usual_cycle),
                matcher: cache::by_key(isolate, (locale, calendar), Matcher::new),
                writer: Writer::new(&settings.locale, calendar, &settings.zone),
                patterns: Default::default(),
                settings,
            }
        })
    }

    fn pattern(&self, kind: Type) -> Option<&Pattern> {
        let make = || match self.settings.has_style() {
            true => self.pattern_for_styles(kind),
            false => self.pattern_for_components(kind),
        };
        self.patterns[kind as usize].get_or_init(make).as_ref()
    }

    /// AdjustDateTimeStyleFormat.
    fn pattern_for_styles(&self, kind: Type) -> Option<Pattern> {
        let date = self.settings.date_style.filter(|_| kind.has(Unit::Month));
        let time = self.settings.time_style.filter(|_| kind.has(Unit::Hour));
        date.or(time)?;
        let pattern = self.matcher.for_styles(date, time, self.hour_cycle);
        if pattern.fields().all(|field| kind.has(field.unit)) {
            return Some(pattern);
        }
        let skeleton = pattern.skeleton().only(|unit| kind.has(unit));
        Some(self.matcher.for_skeleton(skeleton, self.hour_cycle))
    }

    /// GetDateTimeFormat.
    fn pattern_for_components(&self, kind: Type) -> Option<Pattern> {
        let asked = self.settings.components;
        let main_fields = asked.only(|unit| !matches!(unit, Unit::Era | Unit::Zone));
        let (required, defaults) = match (kind, self.settings.purpose) {
            (Type::Number, Purpose::Any) => (kind, "yMd"),
            (Type::Number, Purpose::Date) => (Type::Date, "yMd"),
            (Type::Number, Purpose::Time) => (Type::Time, "hms"),
            (Type::ZonedDateTime, _) => (kind, "yMdhmsz"),
            _ => (kind, "yMdhms"),
        };
        let mut skeleton = asked;
        if main_fields.only(|unit| required.has(unit)).is_empty() {
            if !kind.is_exact() && !main_fields.is_empty() {
                return None;
            }
            skeleton = asked.or(Skeleton::parse(defaults));
        }
        let skeleton = skeleton.only(|unit| kind.has(unit));
        Some(self.matcher.for_skeleton(skeleton, self.hour_cycle))
    }

    /// HandleDateTimeValue.
    fn prepare(&self, isolate: &Isolate, subject: Subject) -> JsResult<(&Pattern, Moment)> {
        let own = self.matcher.calendar.word();
        let is_convertible = !matches!(subject.kind, Type::YearMonth | Type::MonthDay);
        if let Some(other) = subject.calendar
            && other != own
            && !(is_convertible && other == Calendar::Iso.word())
        {
            return Err(isolate.range_error(format!(
                "A date of the calendar {other} can't be formatted with the calendar {own}"
            )));
        }
        let pattern = self.pattern(subject.kind).ok_or_else(|| {
            isolate.type_error("The value has none of the fields that the options ask for")
        })?;
        let moment = self.writer.moment(subject.time, subject.kind.is_exact());
        Ok((pattern, moment))
    }

    pub fn partition(&self, isolate: &Isolate, subject: Subject) -> JsResult<Parts> {
        let (pattern, moment) = self.prepare(isolate, subject)?;
        Ok(self.writer.format(pattern, &moment))
    }

    pub fn partition_range(
        &self,
        isolate: &Isolate,
        [start, end]: [Subject; 2],
    ) -> JsResult<Parts> {
        let (pattern, start) = self.prepare(isolate, start)?;
        let (_, end) = self.prepare(isolate, end)?;
        Ok(self.format_range(pattern, [&start, &end]))
    }

    pub fn describe(&self, isolate: &mut Isolate) -> JsResult<Value> {
        let settings = &self.settings;
        let mut shown = self
            .pattern(Type::Number)
            .map(Pattern::skeleton)
            .unwrap_or_default();
        let hour_cycle = shown.has(Unit::Hour).then_some(self.hour_cycle);
        let record = &mut Record::new(isolate);
        record
            .add("locale", settings.locale.resolved.tag())?
            .add("calendar", self.matcher.calendar)?
            .add("numberingSystem", settings.locale.system())?
            .add("timeZone", settings.zone.identifier())?
            .add("hourCycle", hour_cycle)?
            .add("hour12", hour_cycle.map(HourCycle::is_twelve))?;
        if !settings.has_style() {
            shown = shown.only(|unit| unit != Unit::DayPeriod || settings.components.has(unit));
            describe_components(record, shown)?;
        }
        record
            .add("dateStyle", settings.date_style)?
            .add("timeStyle", settings.time_style)?
            .finish()
    }
}
