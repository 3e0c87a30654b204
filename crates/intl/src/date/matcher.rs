//! From a skeleton to a pattern, by the rules in UTS 35: take the locale's nearest pattern, adjust
//! its widths, and append what it lacks.

use super::calendar::Calendar;
use super::pattern::{Field, Item, Pattern, Skeleton, Unit};
use super::settings::{HourCycle, Style};
use crate::data::Available;
use crate::options::Word;

const EXTRA_FIELD: i32 = 0x10000;
const MISSING_FIELD: i32 = 0x1000;

/// The sets of fields that ICU4X has a calendar's patterns for.
const FIELD_SETS: [&str; 10] = [
    "d", "de", "e", "m0", "m0d", "m0de", "y", "ym0", "ym0d", "ym0de",
];

struct Candidate {
    skeleton: Skeleton,
    pattern: Pattern,
    /// Whether the locale gives the pattern for exactly this skeleton, and so has chosen its
    /// widths.
    is_stated: bool,
}

/// A locale's patterns for one calendar.
pub struct Matcher {
    pub locale: Available,
    pub calendar: Calendar,
    candidates: Vec<Candidate>,
    /// For each [`Style`].
    date_styles: Vec<Pattern>,
}

/// A field's place on a line where near ones can stand for each other. Numbers are far from words.
fn position(field: Field) -> i32 {
    let variant = match field.letter {
        b'L' | b'K' | b'O' | b'e' | b'b' => 1,
        b'c' | b'v' => 2,
        b'B' | b'r' => 3,
        b'H' => 10,
        b'k' => 11,
        _ => 0,
    };
    match field.width {
        width if field.is_numeric() => 0x100 + 0x10 * variant + i32::from(width),
        4 => -0x104 - 0x10 * variant,
        5 => -0x101 - 0x10 * variant,
        _ => -0x103 - 0x10 * variant,
    }
}

pub fn distance(wanted: &Skeleton, offered: &Skeleton) -> i32 {
    let is_twelve = |hour: Field| HourCycle::of_letter(hour.letter).map(HourCycle::is_twelve);
    let of_wanted = wanted.fields().map(|field| match offered.get(field.unit) {
        Some(other) if field.unit == Unit::Hour && is_twelve(field) != is_twelve(other) => {
            EXTRA_FIELD
        }
        Some(other) => (position(field) - position(other)).abs(),
        None => MISSING_FIELD,
    });
    let extra = offered.fields().filter(|field| !wanted.has(field.unit));
    of_wanted.sum::<i32>() + EXTRA_FIELD * extra.count() as i32
}

impl Matcher {
    pub fn new((locale, calendar): (Available, Calendar)) -> Self {
        let mut matcher = Self {
            locale,
            calendar,
            candidates: Vec::new(),
            date_styles: Vec::new(),
        };
        for (skeleton, pattern) in locale.entries(&["skeletons"]) {
            let skeleton = Skeleton::parse(skeleton);
            if calendar.is_gregorian() || !skeleton.fields().any(|it| it.unit <= Unit::Month) {
                matcher.add(skeleton, true, || Pattern::parse(pattern));
            }
        }
        matcher.date_styles = match matcher.add_patterns_of_calendar() {
            Some(styles) => styles,
            None => (Style::ALL.iter().map(|&it| matcher.style("date", it))).collect(),
        };
        let times = Style::ALL.iter().map(|&style| matcher.style("time", style));
        let lone_fields =
            ["G", "y", "M", "E", "d", "B", "H", "m", "s", "S", "v"].map(Pattern::parse);
        let dates = matcher.date_styles.clone();
        for pattern in Vec::from_iter(dates.into_iter().chain(times).chain(lone_fields)) {
            let skeleton = pattern.skeleton();
            let is_implied = |unit| unit == Unit::DayPeriod && skeleton.has(Unit::Hour);
            matcher.add(skeleton.only(|unit| !is_implied(unit)), false, || pattern);
        }
        matcher
    }

    fn add(&mut self, skeleton: Skeleton, is_stated: bool, pattern: impl FnOnce() -> Pattern) {
        if !self.candidates.iter().any(|it| it.skeleton == skeleton) {
            self.candidates.push(Candidate {
                skeleton,
                pattern: pattern(),
                is_stated,
            });
        }
    }

    /// Those of a calendar other than the Gregorian. Returns its four styles.
    fn add_patterns_of_calendar(&mut self) -> Option<Vec<Pattern>> {
        let (calendar, locale) = (self.calendar, self.locale.to_data_locale());
        if calendar.is_gregorian() {
            return None;
        }
        for (fields, with_era) in FIELD_SETS.iter().flat_map(|it| [(it, false), (it, true)]) {
            let Some(patterns) = calendar.patterns(&locale, fields, with_era) else {
                continue;
            };
            for (length, pattern) in patterns.into_iter().enumerate().rev() {
                let skeleton = skeleton_for_length(&pattern, length);
                // Such a calendar may show its era unasked.
                let skeleton = skeleton.only(|unit| with_era || unit != Unit::Era);
                self.add(skeleton, true, || pattern);
            }
        }
        let [full, ..] = calendar.patterns(&locale, "ym0de", false)?;
        let others = calendar.patterns(&locale, "ym0d", false)?;
        Some([full].into_iter().chain(others).collect())
    }

    pub fn template(&self, key: &str) -> &'static str {
        self.locale.get(&["styles"], key)
    }

    fn style(&self, kind: &str, style: Style) -> Pattern {
        Pattern::parse(self.template(&format!("{kind}.{}", style.word())))
    }

    fn join(&self, date: &Pattern, time: &Pattern, style: Style) -> Pattern {
        let template = self.template(&format!("both.{}", style.word()));
        Pattern::compose(template, &[time, date])
    }

    /// DateTimeStyleFormat.
    pub fn for_styles(
        &self,
        date: Option<Style>,
        time: Option<Style>,
        cycle: HourCycle,
    ) -> Pattern {
        let time = time.map(|style| {
            let mut pattern = self.style("time", style);
            let hour = pattern.skeleton().get(Unit::Hour);
            let own = hour.and_then(|hour| HourCycle::of_letter(hour.letter));
            if own.is_some_and(|own| own.is_twelve() != cycle.is_twelve()) {
                let skeleton = pattern.skeleton().only(|unit| unit != Unit::DayPeriod);
                return self.for_skeleton(skeleton, cycle);
            }
            cycle.impose(&mut pattern);
            pattern
        });
        match (date, time) {
            (Some(style), Some(time)) => self.join(&self.date_styles[style as usize], &time, style),
            (Some(style), None) => self.date_styles[style as usize].clone(),
            (None, time) => time.unwrap_or_default(),
        }
    }

    pub fn for_skeleton(&self, skeleton: Skeleton, cycle: HourCycle) -> Pattern {
        let skeleton = self.normalize(skeleton, cycle);
        let date = skeleton.only(Unit::is_of_date);
        let time = skeleton.only(|unit| !unit.is_of_date());
        let is_whole = distance(&skeleton, &self.nearest(&skeleton).skeleton) < MISSING_FIELD;
        let mut pattern = if is_whole || date.is_empty() || time.is_empty() {
            self.with_appendages(skeleton)
        } else {
            let style = match date.get(Unit::Month).map(|month| month.width) {
                Some(4) if date.has(Unit::Weekday) => Style::Full,
                Some(4) => Style::Long,
                Some(3) => Style::Medium,
                _ => Style::Short,
            };
            let (date, time) = (self.with_appendages(date), self.with_appendages(time));
            self.join(&date, &time, style)
        };
        cycle.impose(&mut pattern);
        pattern
    }

    /// Spells the hour as CLDR's skeletons do, and drops and adds what others imply.
    pub fn normalize(&self, skeleton: Skeleton, cycle: HourCycle) -> Skeleton {
        let fields = skeleton.fields().filter_map(|field| match field.unit {
            Unit::Hour => Field::new(if cycle.is_twelve() { b'h' } else { b'H' }, field.width),
            Unit::DayPeriod if skeleton.has(Unit::Hour) && !cycle.is_twelve() => None,
            Unit::Era if self.calendar.is_cyclic() => None,
            _ => Some(field),
        });
        let needs_second = skeleton.has(Unit::Minute) && skeleton.has(Unit::Fraction);
        let second = Field::new(b's', 1).filter(|_| needs_second);
        fields.chain(second).collect()
    }

    /// Of equally near ones, it takes that which lacks the smaller units.
    fn nearest(&self, wanted: &Skeleton) -> &Candidate {
        let rank = |candidate: &&Candidate| {
            let missing = wanted
                .fields()
                .filter(|it| !candidate.skeleton.has(it.unit));
            let missing: i32 = missing.map(|field| 1 << field.unit as u8).sum();
            (
                distance(wanted, &candidate.skeleton),
                -missing,
                candidate.is_stated,
            )
        };
        let nearest = self.candidates.iter().min_by_key(rank);
        nearest.expect("each field has a pattern")
    }

    fn with_appendages(&self, mut wanted: Skeleton) -> Pattern {
        let mut whole = Pattern::default();
        while !wanted.is_empty() {
            let candidate = self.nearest(&wanted);
            let pattern = adjust(candidate, &wanted);
            let found = pattern.skeleton().or(candidate.skeleton);
            let smallest = wanted.fields().rfind(|field| found.has(field.unit));
            let Some(smallest) = smallest else { break };
            wanted = wanted.only(|unit| !found.has(unit));
            whole = match whole.0.is_empty() {
                true => pattern,
                false => self.append(&whole, &pattern, smallest.unit),
            };
        }
        whole
    }

    fn append(&self, whole: &Pattern, addition: &Pattern, unit: Unit) -> Pattern {
        let (item, field) = match unit {
            Unit::Era => ("Era", "era"),
            Unit::Year => ("Year", "year"),
            Unit::Month => ("Month", "month"),
            Unit::Weekday => ("Day-Of-Week", "weekday"),
            Unit::Day => ("Day", "day"),
            Unit::DayPeriod => ("Hour", "dayPeriod"),
            Unit::Hour => ("Hour", "hour"),
            Unit::Minute => ("Minute", "minute"),
            Unit::Second | Unit::Fraction => ("Second", "second"),
            Unit::Zone => ("Timezone", "timeZoneName"),
        };
        let name = Pattern(vec![Item::Literal(
            self.locale.get(&["fields"], field).into(),
        )]);
        let template = self.template(&format!("append.{item}"));
        Pattern::compose(template, &[whole, addition, &name])
    }
}

/// The skeleton that one of ICU4X's long, medium and short patterns answers. Some languages write
/// even the long month as a number, and some calendars even the short one as a word.
fn skeleton_for_length(pattern: &Pattern, length: usize) -> Skeleton {
    let fields = pattern.fields().filter_map(|field| match field.unit {
        Unit::Year if field.letter != b'y' => Field::new(b'y', 1),
        Unit::Month if length == 0 => Field::new(b'M', 4),
        Unit::Month if length == 2 && !field.is_numeric() => Field::new(b'M', 1),
        _ => Field::new(field.letter, field.width),
    });
    fields.collect()
}

/// The candidate's pattern, with the widths and the kind of zone that are wanted.
fn adjust(candidate: &Candidate, wanted: &Skeleton) -> Pattern {
    let mut pattern = candidate.pattern.clone();
    for field in pattern.fields_mut() {
        if field.unit == Unit::DayPeriod && !wanted.has(Unit::DayPeriod) {
            field.letter = b'a';
        }
        let Some(request) = wanted.get(field.unit).filter(|_| field.letter != b'a') else {
            continue;
        };
        let stated = (candidate.skeleton.get(field.unit)).filter(|_| candidate.is_stated);
        let is_locales_choice = stated.is_some_and(|stated| {
            stated.width == request.width || stated.is_numeric() != field.is_numeric()
        });
        let is_fixed = matches!(field.letter, b'm' | b's' | b'U' | b'r');
        if !is_locales_choice && !is_fixed && request.width != Field::ANY_WIDTH {
            field.width = request.width;
        }
        if field.unit == Unit::Zone {
            *field = request;
        }
    }
    let is_second = |item: &Item| matches!(item, Item::Field(it) if it.unit == Unit::Second);
    if let Some(fraction) = wanted.get(Unit::Fraction)
        && let Some(index) = pattern.0.iter().position(is_second)
    {
        pattern.0.insert(index + 1, Item::Field(fraction));
    }
    pattern
}
