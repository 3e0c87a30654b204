//! Ranges of dates. The pattern for one has some fields twice: first the start's, then the end's.

use super::format::DateTimeFormat;
use super::matcher::distance;
use super::pattern::{Field, Item, Pattern, Skeleton, Unit};
use super::writer::Moment;
use crate::parts::{END, Parts, SHARED, START};

/// The units in which two moments can differ, with their letters in CLDR's table of intervals.
const DIFFERENCES: [(Unit, &str); 9] = [
    (Unit::Era, "G"),
    (Unit::Year, "y"),
    (Unit::Month, "M"),
    (Unit::Day, "d"),
    (Unit::DayPeriod, "a"),
    (Unit::Hour, "h"),
    (Unit::Minute, "m"),
    (Unit::Second, "s"),
    (Unit::Fraction, "S"),
];

/// The largest unit in which the moments differ, if the fields are fine enough to show it.
fn difference(shown: &Skeleton, [start, end]: [&Moment; 2]) -> Option<Unit> {
    let key = |moment: &Moment, unit| match shown.get(unit) {
        Some(field) if unit == Unit::Fraction => {
            moment.key(unit) / 10i64.pow(3 - u32::from(field.width))
        }
        _ => moment.key(unit),
    };
    let mut units = DIFFERENCES.into_iter().map(|(unit, _)| unit);
    let largest = units.find(|&unit| key(start, unit) != key(end, unit))?;
    let smallest = shown.fields().rfind(|it| it.unit != Unit::Zone)?.unit;
    (largest <= smallest || (largest, smallest) == (Unit::Day, Unit::Weekday)).then_some(largest)
}

impl DateTimeFormat {
    /// PartitionDateTimeRangePattern.
    pub fn format_range(&self, single: &Pattern, moments: [&Moment; 2]) -> Parts {
        let range =
            difference(&single.skeleton(), moments).map(|it| self.range_pattern(single, it));
        let pattern = range.as_ref().unwrap_or(single);

        // Each end's part of the text runs from the first to the last field that is repeated.
        let identity = |item: &Item| match item {
            Item::Field(field) => Some((field.unit, field.letter == b'U')),
            Item::Literal(_) => None,
        };
        let repeats = Vec::from_iter(pattern.0.iter().enumerate().filter_map(|(index, item)| {
            let own = identity(item)?;
            let first = pattern.0.iter().position(|it| identity(it) == Some(own))?;
            (first < index).then_some([first, index])
        }));
        let [of_start, of_end] = [0, 1].map(|side| {
            let indices = repeats.iter().map(|pair| pair[side]);
            indices.clone().min().unwrap_or(usize::MAX)..=indices.max().unwrap_or(0)
        });

        let mut parts = Parts::roomy();
        for index in 0..pattern.0.len() {
            let note = match index {
                _ if of_end.contains(&index) => END,
                _ if of_start.contains(&index) => START,
                _ => SHARED,
            };
            let moment = moments[usize::from(index >= *of_end.start())];
            (self.writer).write_item(&mut parts, pattern, index, moment, Some(note));
        }
        parts
    }

    fn range_pattern(&self, single: &Pattern, difference: Unit) -> Pattern {
        let (matcher, cycle) = (&self.matcher, self.hour_cycle);
        let twice = |it: &Pattern| Pattern::compose(matcher.template("range"), &[it, it]);
        let shown = matcher.normalize(single.fields().map(with_any_hour_width).collect(), cycle);
        let date = shown.only(Unit::is_of_date);
        let time = shown.only(|unit| !unit.is_of_date());
        if !difference.is_of_date() {
            let times = self.interval(time, difference);
            let times = times.unwrap_or_else(|| twice(&matcher.for_skeleton(time, cycle)));
            if date.is_empty() {
                return times;
            }
            let date = matcher.for_skeleton(date, cycle);
            return Pattern::compose(matcher.template("rangeInDay"), &[&times, &date]);
        }

        // The fields must reach up to the difference, or the two ends would look alike.
        let largest_shown = date.fields().find(|it| it.unit != Unit::Era);
        let is_needed = |unit| match largest_shown.map(|field| field.unit) {
            None => unit != Unit::Era || difference == Unit::Era,
            Some(Unit::Weekday) if time.is_empty() && !date.has(Unit::Day) => false,
            Some(_) if !time.is_empty() => unit >= difference,
            Some(largest) => unit >= difference && unit < largest,
        };
        let widened = shown.or(Skeleton::parse("GyMd").only(is_needed));
        let interval = time.is_empty().then(|| self.interval(widened, difference));
        let fallback = || twice(&matcher.for_skeleton(widened, cycle));
        interval.flatten().unwrap_or_else(fallback)
    }

    /// The locale's own pattern for a range of these fields, if it has one.
    fn interval(&self, mut wanted: Skeleton, difference: Unit) -> Option<Pattern> {
        let (locale, calendar) = (self.matcher.locale, self.matcher.calendar);
        let tables: &[&str] = match calendar {
            _ if calendar.is_gregorian() || !difference.is_of_date() => &["intervals"],
            _ if calendar.is_cyclic() => return None,
            _ => &["intervals.generic", "intervals"],
        };
        if !calendar.is_gregorian() && difference != Unit::Era {
            wanted = wanted.only(|unit| unit != Unit::Era);
        }
        let is_twelve_hour = self.hour_cycle.is_twelve();
        let letter = match DIFFERENCES.into_iter().find(|it| it.0 == difference)? {
            (Unit::DayPeriod, _) if wanted.has(Unit::DayPeriod) => "B",
            (Unit::DayPeriod, _) if !is_twelve_hour => "h",
            (_, letter) => letter,
        };
        let has_same_units = |offered: &Skeleton| {
            let units = |it: &Skeleton| it.fields().map(|field| field.unit);
            units(offered).eq(units(&wanted))
        };
        let (offered, text) = locale
            .entries(tables)
            .filter_map(|(key, text)| {
                let skeleton = key.strip_suffix(letter)?.strip_suffix('.')?;
                Some((Skeleton::parse(skeleton), text))
            })
            .filter(|(offered, _)| has_same_units(offered))
            .min_by_key(|(offered, _)| distance(&wanted, offered))?;

        let mut pattern = Pattern::parse(text);
        for field in pattern.fields_mut().filter(|field| field.letter != b'a') {
            if let (Some(request), Some(stated)) = (wanted.get(field.unit), offered.get(field.unit))
            {
                widen(field, stated, request);
            }
        }
        self.hour_cycle.impose(&mut pattern);
        Some(pattern)
    }
}

/// A range's hours are padded as the locale likes, whatever the options say.
fn with_any_hour_width(mut field: Field) -> Field {
    if field.unit == Unit::Hour {
        field.width = Field::ANY_WIDTH;
    }
    field
}

fn widen(field: &mut Field, stated: Field, request: Field) {
    let is_padding = request.is_numeric() && field.unit != Unit::Year;
    if field.unit == Unit::Zone {
        *field = request;
    } else if !is_padding && field.width == stated.width && request.width > stated.width {
        field.width = request.width;
    }
}
