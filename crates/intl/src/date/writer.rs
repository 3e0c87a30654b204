//! Writing the fields of a pattern.

use std::sync::OnceLock;

use icu_calendar::types::{LeapStatus, MonthInfo, RataDie, Weekday, YearInfo};
use icu_calendar::{AnyCalendar, Date, Ref};
use icu_datetime::provider::Baked;
use icu_datetime::provider::names::{DayPeriodNamesV1, MonthNames, WeekdayNamesV1, YearNames};
use icu_datetime::provider::semantic_skeletons::marker_attrs::{Context, Length, name_attr_for};
use icu_pattern::SinglePlaceholderPattern;
use icu_provider::DataLocale;

use super::calendar::Calendar;
use super::numerals;
use super::pattern::{Field, Item, Pattern, Unit};
use super::zone::{TimeZone, ZoneNamer};
use crate::data::load;
use crate::locale::NumberLocale;
use crate::number::symbols::Symbols;
use crate::parts::{LITERAL, Note, Parts};

const MINUTE: i64 = 60_000;
const DAY: i64 = 24 * 60 * MINUTE;
/// The number of 1 January 1970, where 1 January of the year 1 is day 1.
const EPOCH_DAY: i64 = 719_163;

/// An instant, as a calendar and a clock show it.
pub struct Moment {
    time: i64,
    offset: i64,
    year: YearInfo,
    month: MonthInfo,
    day: u8,
    weekday: Weekday,
    /// Since midnight.
    milliseconds: u32,
}

impl Moment {
    fn hour(&self) -> u32 {
        self.milliseconds / 3_600_000
    }

    /// A number that is the same for moments that agree in this unit.
    pub fn key(&self, unit: Unit) -> i64 {
        match unit {
            Unit::Era => (self.year.era().and_then(|it| it.era_index)).map_or(0, i64::from),
            Unit::Year => self.year.extended_year().into(),
            Unit::Month => self.month.ordinal.into(),
            Unit::Weekday | Unit::Day => self.day.into(),
            Unit::DayPeriod => (self.hour() / 12).into(),
            Unit::Hour => self.hour().into(),
            Unit::Minute => (self.milliseconds / 60_000 % 60).into(),
            Unit::Second => (self.milliseconds / 1000 % 60).into(),
            Unit::Fraction => (self.milliseconds % 1000).into(),
            Unit::Zone => 0,
        }
    }
}

pub struct Writer {
    locale: NumberLocale,
    data_locale: DataLocale,
    symbols: Symbols,
    calendar: Calendar,
    arithmetic: AnyCalendar,
    zone: TimeZone,
    /// A formatter's patterns all name the zone in one style.
    zone_namer: OnceLock<Box<ZoneNamer>>,
}

/// How ICU4X knows the names for a field.
fn names_for(field: Field) -> &'static str {
    let context = match field.letter {
        b'L' | b'c' => Context::Standalone,
        _ => Context::Format,
    };
    let length = match field.width {
        _ if field.is_numeric() => Length::Numeric,
        4 => Length::Wide,
        5 => Length::Narrow,
        _ => Length::Abbr,
    };
    name_attr_for(context, length).as_str()
}

impl Writer {
    pub fn new(locale: &NumberLocale, calendar: Calendar, zone: &TimeZone) -> Self {
        Self {
            locale: locale.clone(),
            data_locale: locale.data().to_data_locale(),
            symbols: Symbols::new(locale),
            calendar,
            arithmetic: AnyCalendar::new(calendar.kind()),
            zone: zone.clone(),
            zone_namer: OnceLock::new(),
        }
    }

    pub fn moment(&self, time: i64, is_in_zone: bool) -> Moment {
        let offset = match is_in_zone {
            true => self.zone.rules.offset(time),
            false => 0,
        };
        let local = time + offset;
        let day = RataDie::new(local.div_euclid(DAY) + EPOCH_DAY);
        let date = Date::from_rata_die(day, Ref(&self.arithmetic));
        Moment {
            time,
            offset,
            year: date.year(),
            month: date.month(),
            day: date.day_of_month().0,
            weekday: date.weekday(),
            milliseconds: local.rem_euclid(DAY) as u32,
        }
    }

    pub fn format(&self, pattern: &Pattern, moment: &Moment) -> Parts {
        let mut parts = Parts::roomy();
        for index in 0..pattern.0.len() {
            self.write_item(&mut parts, pattern, index, moment, None);
        }
        parts
    }

    pub fn write_item(
        &self,
        parts: &mut Parts,
        pattern: &Pattern,
        index: usize,
        moment: &Moment,
        note: Option<Note>,
    ) {
        let field = match &pattern.0[index] {
            Item::Literal(text) => return parts.push_noted(LITERAL, text, note),
            Item::Field(field) => *field,
        };
        if field.unit == Unit::Fraction && pattern.fields().any(|it| it.unit == Unit::Second) {
            parts.push_noted(LITERAL, self.symbols.decimal, note);
        }
        let kind = match field.unit {
            Unit::Era => "era",
            Unit::Year if field.letter == b'U' => "yearName",
            Unit::Year if field.letter == b'r' => "relatedYear",
            Unit::Year => "year",
            Unit::Month => "month",
            Unit::Weekday => "weekday",
            Unit::Day => "day",
            Unit::DayPeriod => "dayPeriod",
            Unit::Hour => "hour",
            Unit::Minute => "minute",
            Unit::Second => "second",
            Unit::Fraction => "fractionalSecond",
            Unit::Zone => "timeZoneName",
        };
        parts.write(kind, note, |text| {
            self.write_field(text, field, pattern, moment);
        });
    }

    /// Writes nothing, and gives None, if the data lacks a name.
    fn write_field(
        &self,
        text: &mut String,
        field: Field,
        pattern: &Pattern,
        moment: &Moment,
    ) -> Option<()> {
        let hour = moment.hour();
        let number = match field.unit {
            Unit::Era => return self.write_year_name(text, field, moment.year.era()?.era_index?),
            Unit::Year => return self.write_year(text, field, moment.year),
            Unit::Month => return self.write_month(text, field, moment.month),
            Unit::Weekday => {
                let names = load::<WeekdayNamesV1>(&Baked, &self.data_locale, names_for(field))?;
                text.push_str(names.get().get(moment.weekday)?);
                return Some(());
            }
            Unit::DayPeriod => return self.write_day_period(text, field, pattern, moment),
            Unit::Zone => {
                let make = || ZoneNamer::new(&self.locale, &self.zone, field).into();
                let namer = self.zone_namer.get_or_init(make);
                text.push_str(&namer.name(moment.time, moment.offset));
                return Some(());
            }
            Unit::Hour => match field.letter {
                b'K' => hour % 12,
                b'h' => (hour + 11) % 12 + 1,
                b'k' => (hour + 23) % 24 + 1,
                _ => hour,
            },
            Unit::Fraction => moment.milliseconds % 1000 / 10u32.pow(3 - u32::from(field.width)),
            Unit::Day | Unit::Minute | Unit::Second => moment.key(field.unit) as u32,
        };
        self.write_number(text, field, number);
        Some(())
    }

    fn write_number(&self, text: &mut String, field: Field, number: u32) {
        match field.numerals.and_then(|it| numerals::spell(it, number)) {
            Some(letters) => text.push_str(&letters),
            None => self.symbols.write_integer(text, number, field.width.into()),
        }
    }

    fn write_year_name(&self, text: &mut String, field: Field, index: u8) -> Option<()> {
        let names = self.calendar.years(&self.data_locale, names_for(field))?;
        let (YearNames::FixedEras(names) | YearNames::Cyclic(names)) = names.get();
        text.push_str(names.get(index.into())?);
        Some(())
    }

    fn write_year(&self, text: &mut String, field: Field, year: YearInfo) -> Option<()> {
        if field.letter == b'U' {
            return self.write_year_name(text, field, year.cyclic()?.year - 1);
        }
        let number = year.era_year_or_related_iso();
        if number < 0 {
            text.push_str(self.symbols.minus);
        }
        let number = number.unsigned_abs();
        let is_short = field.width == 2;
        self.write_number(text, field, if is_short { number % 100 } else { number });
        Some(())
    }

    fn write_month(&self, text: &mut String, field: Field, month: MonthInfo) -> Option<()> {
        if field.is_numeric() && !self.calendar.is_cyclic() {
            self.write_number(text, field, month.ordinal.into());
            return Some(());
        }
        let names = self.calendar.months(&self.data_locale, names_for(field));
        let index = usize::from(month.number() - 1);
        // In a leap year, a leap month and the month that it repeats may each have a template.
        let leap_index = match month.leap_status() {
            LeapStatus::Leap => Some(0),
            LeapStatus::Base => Some(1),
            _ => None,
        };
        let mut name = String::new();
        let mut number = month.number();
        let template = match names.as_ref().map(|names| names.get()) {
            Some(MonthNames::Linear(names)) => {
                name.push_str(names.get(index)?);
                None
            }
            Some(MonthNames::LeapPattern(names)) => {
                name.push_str(names.get(index)?);
                let template = leap_index.and_then(|leap| names.get(names.len() - 2 + leap));
                template.and_then(|it| SinglePlaceholderPattern::from_ref_store(it).ok())
            }
            Some(MonthNames::LeapNumeric(template)) if leap_index == Some(0) => Some(&**template),
            Some(MonthNames::LeapNumericWithBase(templates)) => {
                leap_index.and_then(|leap| templates.get(leap)).map(|it| {
                    number = number.saturating_add_signed(it.sized);
                    &it.variable
                })
            }
            _ => None,
        };
        if name.is_empty() {
            self.write_number(&mut name, field, number.into());
        }
        text.push_str(&template.map_or(name.clone(), |it| it.interpolate_to_string([&name])));
        Some(())
    }

    /// ICU4X lists AM, PM and noon. It has periods such as "in the evening" for few locales.
    fn write_day_period(
        &self,
        text: &mut String,
        field: Field,
        pattern: &Pattern,
        moment: &Moment,
    ) -> Option<()> {
        let periods = load::<DayPeriodNamesV1>(&Baked, &self.data_locale, names_for(field))?;
        let (periods, hour) = (periods.get(), moment.hour());
        let is_on_hour = |field: Field| {
            !matches!(field.unit, Unit::Minute | Unit::Second) || moment.key(field.unit) == 0
        };
        let flexible = || {
            let noon = periods.names.get(2).filter(|name| !name.is_empty());
            if hour == 12 && noon.is_some() && pattern.fields().all(is_on_hour) {
                return noon;
            }
            let width = match field.width {
                4 => "wide",
                5 => "narrow",
                _ => "abbreviated",
            };
            let all = self.locale.data().find(&["periods"], width)?;
            let mut all = all.rsplit('|').filter_map(|entry| entry.split_once(':'));
            let has_begun =
                |(start, _): &(&str, &str)| start.parse().is_ok_and(|it: u32| it <= hour);
            // The last one goes on past midnight.
            Some(all.clone().find(has_begun).or(all.next())?.1)
        };
        let name = (field.letter == b'B').then(flexible).flatten();
        let name = name.or_else(|| periods.names.get(hour as usize / 12))?;
        text.push_str(&name.replace('\u{202f}', " "));
        Some(())
    }
}
