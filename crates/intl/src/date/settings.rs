//! The options of `Intl.DateTimeFormat`.

use upshift_runtime::*;

use super::calendar::Calendar;
use super::pattern::{Field, Pattern, Skeleton, Unit};
use super::zone::TimeZone;
use crate::class::Record;
use crate::locale::{NumberLocale, Resolver, read_list};
use crate::options::{Reader, Word, words};

words! {
    pub enum Style { Full = "full", Long = "long", Medium = "medium", Short = "short" }
    pub enum HourCycle { H11 = "h11", H12 = "h12", H23 = "h23", H24 = "h24" }
    enum FormatMatcher { Basic = "basic", BestFit = "best fit" }
}

impl HourCycle {
    fn letter(self) -> u8 {
        b"KhHk"[self as usize]
    }

    pub fn of_letter(letter: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.letter() == letter)
    }

    pub fn is_twelve(self) -> bool {
        self <= Self::H12
    }

    pub fn impose(self, pattern: &mut Pattern) {
        for hour in pattern.fields_mut().filter(|it| it.unit == Unit::Hour) {
            hour.letter = self.letter();
        }
    }
}

/// An option that asks for a field, with what each of its values is in a skeleton.
type Component = (&'static str, Unit, &'static [(&'static str, &'static str)]);

/// In the order in which they are read.
#[rustfmt::skip]
const COMPONENTS: [Component; 11] = [
    ("weekday", Unit::Weekday, &[("short", "E"), ("long", "EEEE"), ("narrow", "EEEEE")]),
    ("era", Unit::Era, &[("short", "G"), ("long", "GGGG"), ("narrow", "GGGGG")]),
    ("year", Unit::Year, &[("numeric", "y"), ("2-digit", "yy")]),
    ("month", Unit::Month, &[
        ("numeric", "M"), ("2-digit", "MM"), ("short", "MMM"), ("long", "MMMM"),
        ("narrow", "MMMMM"),
    ]),
    ("day", Unit::Day, &[("numeric", "d"), ("2-digit", "dd")]),
    ("dayPeriod", Unit::DayPeriod, &[("short", "B"), ("long", "BBBB"), ("narrow", "BBBBB")]),
    ("hour", Unit::Hour, &[("numeric", "h"), ("2-digit", "hh")]),
    ("minute", Unit::Minute, &[("numeric", "m"), ("2-digit", "mm")]),
    ("second", Unit::Second, &[("numeric", "s"), ("2-digit", "ss")]),
    ("fractionalSecondDigits", Unit::Fraction, &[]),
    ("timeZoneName", Unit::Zone, &[
        ("short", "z"), ("long", "zzzz"), ("shortOffset", "O"), ("longOffset", "OOOO"),
        ("shortGeneric", "v"), ("longGeneric", "vvvv"),
    ]),
];

/// Which fields a method or a type is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The constructor's: any fields, and by default the date.
    Any,
    Date,
    Time,
    DateAndTime,
}

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub locale: NumberLocale,
    pub purpose: Purpose,
    pub calendar: Option<Calendar>,
    pub hour_cycle: Option<HourCycle>,
    pub is_twelve_hour: Option<bool>,
    pub zone: TimeZone,
    /// The fields that were asked for.
    pub components: Skeleton,
    pub date_style: Option<Style>,
    pub time_style: Option<Style>,
}

impl Settings {
    /// The first half of CreateDateTimeFormat. A value that has a zone of its own passes that.
    pub fn read(
        isolate: &mut Isolate,
        [locales, options]: [Value; 2],
        purpose: Purpose,
        own_zone: Option<TimeZone>,
    ) -> JsResult<Self> {
        let requested = read_list(isolate, locales)?;
        let options = Reader::coerced(isolate, options, "Intl.DateTimeFormat")?;
        options.locale_matcher(isolate)?;
        let calendar = options.keyword(isolate, "calendar")?;
        let system = options.keyword(isolate, "numberingSystem")?;
        let is_twelve_hour = options.boolean(isolate, "hour12")?;
        let hour_cycle = options.word(isolate, "hourCycle")?.map(HourCycle::word);

        let mut resolver = Resolver::new(isolate, &requested);
        let calendar = resolver.choose("ca", calendar.as_deref(), Calendar::named);
        let cycle = |word: &str| HourCycle::from_word(word).filter(|_| is_twelve_hour.is_none());
        let hour_cycle = resolver.choose("hc", hour_cycle, cycle);
        let chosen_system = resolver.numbering_system(system.as_deref());

        let zone = match (options.value(isolate, "timeZone")?, own_zone) {
            (None, own) => own.unwrap_or_else(|| TimeZone::local(isolate)),
            (Some(name), None) => TimeZone::read(isolate, name)?,
            (Some(_), Some(_)) => {
                return Err(isolate.type_error("A ZonedDateTime can't be given another timeZone"));
            }
        };
        let components = read_components(isolate, options)?;
        options.word::<FormatMatcher>(isolate, "formatMatcher")?;
        let settings = Self {
            locale: NumberLocale {
                resolved: resolver.resolved,
                chosen_system,
            },
            purpose,
            calendar,
            hour_cycle,
            is_twelve_hour,
            zone,
            components,
            date_style: options.word(isolate, "dateStyle")?,
            time_style: options.word(isolate, "timeStyle")?,
        };
        let conflict = match purpose {
            _ if settings.has_style() && !components.is_empty() => {
                "dateStyle and timeStyle can't go with options for single fields"
            }
            Purpose::Date if settings.time_style.is_some() => "Invalid option : timeStyle",
            Purpose::Time if settings.date_style.is_some() => "Invalid option : dateStyle",
            _ => return Ok(settings),
        };
        Err(isolate.type_error(conflict))
    }

    pub fn has_style(&self) -> bool {
        self.date_style.or(self.time_style).is_some()
    }
}

fn read_components(isolate: &mut Isolate, options: Reader) -> JsResult<Skeleton> {
    let mut skeleton = Skeleton::default();
    for (name, unit, values) in COMPONENTS {
        let addition = if unit == Unit::Fraction {
            let count = options.integer(isolate, name, [1, 3])?;
            count.map(|count| Field::new(b'S', count as u8).into_iter().collect())
        } else {
            options.parsed(isolate, name, |text| {
                let (_, letters) = values.iter().find(|(word, _)| *word == text)?;
                Some(Skeleton::parse(letters))
            })?
        };
        if let Some(addition) = addition {
            skeleton = skeleton.or(addition);
        }
    }
    Ok(skeleton)
}

/// Adds the options that would ask for these fields.
pub fn describe_components(record: &mut Record, skeleton: Skeleton) -> JsResult<()> {
    for (name, unit, values) in COMPONENTS {
        let Some(field) = skeleton.get(unit) else {
            continue;
        };
        let is_spelling = |letters: &str| match unit {
            Unit::Zone => Skeleton::parse(letters).get(unit) == Some(field),
            _ => letters.len() == usize::from(field.width),
        };
        let value = values.iter().find(|(_, letters)| is_spelling(letters));
        match value.or(values.first()) {
            Some((word, _)) => record.add(name, *word)?,
            None => record.add(name, i16::from(field.width))?,
        };
    }
    Ok(())
}
