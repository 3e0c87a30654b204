//! Time zones, and their names in a locale.

use icu_datetime::NoCalendarFormatter;
use icu_datetime::fieldsets::enums::ZoneFieldSet;
use icu_datetime::fieldsets::zone::*;
use icu_time::zone::{UtcOffset, ZoneNameTimestamp};
use upshift_builtins::zone::{self, Zone};
use upshift_runtime::*;

use super::pattern::Field;
use crate::cache;
use crate::data::Available;
use crate::locale::{NumberLocale, Resolver};
use crate::number::symbols::Symbols;
use crate::options::short_text;
use crate::parts::fill;

#[derive(Clone)]
pub struct TimeZone {
    pub rules: Zone,
    /// Tells the isolate's successive zones apart, which may lack names.
    generation: Option<u32>,
    /// In minutes, if the zone is only that.
    offset: Option<i32>,
}

impl PartialEq for TimeZone {
    fn eq(&self, other: &Self) -> bool {
        (self.generation, self.offset) == (other.generation, other.offset)
            && self.rules.identifier() == other.rules.identifier()
    }
}

impl TimeZone {
    pub fn local(isolate: &Isolate) -> Self {
        Self {
            rules: zone::local(isolate).clone(),
            generation: Some(zone::generation(isolate)),
            offset: None,
        }
    }

    pub fn read(isolate: &mut Isolate, value: Value) -> JsResult<Self> {
        let name = short_text(isolate, value)?;
        Self::named(isolate, name)
    }

    /// By an IANA name, or an offset such as `+05:30`.
    pub fn named(isolate: &Isolate, name: String) -> JsResult<Self> {
        // Reading a zone's rules takes longer than formatting a date.
        let zone = cache::by_key(isolate, name.clone(), |name| {
            let offset = parse_offset(&name);
            Some(Self {
                rules: offset.map_or_else(|| Zone::named(&name), |it| Zone::fixed(60 * it))?,
                generation: None,
                offset,
            })
        });
        let invalid = || isolate.range_error(format!("Invalid time zone specified: {name}"));
        Option::clone(&zone).ok_or_else(invalid)
    }

    /// A zone that has no name goes by the offset that it had at the epoch.
    pub fn identifier(&self) -> String {
        if let (Some(name), None) = (self.rules.identifier(), self.offset) {
            // Systems have several names for UTC.
            let is_utc = || icu_time::TimeZone::from_iana_id(name).as_str() == "utc";
            let is_renamed = self.generation.is_some() && is_utc();
            return if is_renamed { "UTC" } else { name }.into();
        }
        let minutes = self.rules.offset(0) / 60_000;
        let sign = if minutes < 0 { '-' } else { '+' };
        format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
    }
}

/// In minutes.
fn parse_offset(text: &str) -> Option<i32> {
    let (sign, digits) = match *text.as_bytes() {
        [sign, a, b] => (sign, [a, b, b'0', b'0']),
        [sign, a, b, c, d] | [sign, a, b, b':', c, d] => (sign, [a, b, c, d]),
        _ => return None,
    };
    let [b'0'..=b'2', b'0'..=b'9', b'0'..=b'5', b'0'..=b'9'] = digits else {
        return None;
    };
    let [a, b, c, d] = digits.map(|digit| i32::from(digit - b'0'));
    let minutes = Some(600 * a + 60 * b + 10 * c + d).filter(|&it| it < 24 * 60)?;
    match sign {
        b'+' => Some(minutes),
        b'-' => Some(-minutes),
        _ => None,
    }
}

/// The long name of the isolate's zone, in the default locale.
pub fn local_name(isolate: &Isolate, time: i64) -> String {
    let namer = cache::by_key(isolate, zone::generation(isolate), |_| {
        let locale = NumberLocale {
            resolved: Resolver::new(isolate, &[]).resolved,
            chosen_system: None,
        };
        let style = Field::new(b'z', 4).expect("it is a field");
        ZoneNamer::new(&locale, &TimeZone::local(isolate), style)
    });
    namer.name(time, zone::local(isolate).offset(time))
}

/// Names one zone in one style.
pub struct ZoneNamer {
    zone: icu_time::TimeZone,
    /// For the style, and for the offset that it falls back on.
    formatters: [NoCalendarFormatter<ZoneFieldSet>; 2],
    locale: Available,
    symbols: Symbols,
    is_long: bool,
}

impl ZoneNamer {
    pub fn new(locale: &NumberLocale, zone: &TimeZone, field: Field) -> Self {
        let is_long = field.width == 4;
        let formatter = |letter| {
            let style = match (letter, is_long) {
                (b'z', false) => ZoneFieldSet::SpecificShort(SpecificShort),
                (b'z', true) => ZoneFieldSet::SpecificLong(SpecificLong),
                (b'v', false) => ZoneFieldSet::GenericShort(GenericShort),
                (b'v', true) => ZoneFieldSet::GenericLong(GenericLong),
                (_, false) => ZoneFieldSet::LocalizedOffsetShort(LocalizedOffsetShort),
                (_, true) => ZoneFieldSet::LocalizedOffsetLong(LocalizedOffsetLong),
            };
            NoCalendarFormatter::try_new((&locale.data().to_icu()).into(), style)
                .expect("the root can name zones")
        };
        let name = match zone.offset {
            Some(0) => Some("Etc/GMT"),
            _ => zone.rules.identifier(),
        };
        Self {
            zone: name.map_or(
                icu_time::TimeZone::UNKNOWN,
                icu_time::TimeZone::from_iana_id,
            ),
            formatters: [field.letter, b'O'].map(formatter),
            locale: locale.data(),
            symbols: Symbols::new(locale),
            is_long,
        }
    }

    /// The arguments are in milliseconds.
    pub fn name(&self, time: i64, offset: i64) -> String {
        let seconds = (offset / 1000) as i32;
        let when = ZoneNameTimestamp::from_epoch_seconds(time.div_euclid(1000));
        let offset = UtcOffset::from_seconds_unchecked(seconds);
        let zone = self.zone.with_offset(Some(offset));
        let zone = zone.with_zone_name_timestamp(when);
        let [name, fallback] = (self.formatters.each_ref()).map(|it| it.format(&zone).to_string());
        if name == fallback {
            self.offset_text(seconds)
        } else {
            name
        }
    }

    /// Such as "GMT+5:30". ICU4X would write it with the signs of numbers, which are not a zone's.
    fn offset_text(&self, seconds: i32) -> String {
        let template = |key| self.locale.get(&["styles"], key);
        let mut by_sign = template("hourFormat").split(';');
        let format = by_sign.nth(usize::from(seconds < 0)).unwrap_or_default();
        let (sign, rest) = format.split_once('H').unwrap_or_default();
        let rest = rest.trim_start_matches('H');
        let (separator, ending) = rest.split_once("mm").unwrap_or_default();

        let seconds = seconds.unsigned_abs();
        let mut text = sign.to_owned();
        let width = if self.is_long { 2 } else { 1 };
        self.symbols.write_integer(&mut text, seconds / 3600, width);
        let mut write = |number| {
            text.push_str(separator);
            self.symbols.write_integer(&mut text, number, 2);
        };
        if self.is_long || !seconds.is_multiple_of(3600) {
            write(seconds / 60 % 60);
            if !seconds.is_multiple_of(60) {
                write(seconds % 60);
            }
            text.push_str(ending);
        }
        fill(template("gmtFormat"), &[&text])
    }
}
