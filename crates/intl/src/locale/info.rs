//! What a locale prefers.

use icu_calendar::week::WeekInformation;
use icu_locale::{Direction, LocaleDirectionality};
use upshift_runtime::*;

use super::Requested;
use super::tag::{Tag, is_region};
use crate::class::{self, Record};
use crate::collator;
use crate::data::{self, Available};
use crate::date::{Calendar, HourCycle};
use crate::options::Word;

/// From Monday, which is day 1.
pub const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const WORLD: &str = "001";

/// RegionPreference: the regions whose customs apply, with the best first.
fn regions(tag: &Tag) -> Vec<String> {
    let of_subdivision = |key| {
        let value = tag.keyword(key)?;
        let mut prefixes = [2, 3].into_iter().filter_map(|length| value.get(..length));
        let region = prefixes.find(|prefix| is_region(prefix))?;
        Tag::parse(&format!("und-{region}"))?.base.region
    };
    let likely = || {
        let mut base = tag.base.clone();
        base.maximize();
        base.region
    };
    let region = tag.base.region.clone();
    let region = region.or_else(|| of_subdivision("sd")).or_else(likely);
    let regions = [of_subdivision("rg"), region, Some(WORLD.into())];
    regions.into_iter().flatten().collect()
}

/// A list from a table by region, where a language may have its own entry.
fn customs(tag: &Tag, table: &str) -> impl Iterator<Item = &'static str> + use<> {
    let language = &tag.base.language;
    let find = |key: &str| Available::ROOT.find(&[table], key);
    let of_region = |region: &String| find(&format!("{language}-{region}")).or(find(region));
    let list = regions(tag).iter().find_map(of_region);
    list.unwrap_or_default().split(' ')
}

fn tag_of(locale: Available) -> Tag {
    Tag::parse(locale.name()).expect("CLDR's locales are well formed")
}

fn preferred_calendars(tag: &Tag) -> impl Iterator<Item = Calendar> + use<> {
    customs(tag, "preferredCalendars").filter_map(Calendar::from_word)
}

pub fn default_calendar(locale: Available) -> Calendar {
    let mut preferred = preferred_calendars(&tag_of(locale));
    preferred.next().unwrap_or(Calendar::Gregorian)
}

/// With the usual one first, and then the others in order of preference.
fn allowed_hour_cycles(tag: &Tag) -> impl Iterator<Item = HourCycle> + use<> {
    customs(tag, "hours").filter_map(|it| HourCycle::of_letter(*it.as_bytes().first()?))
}

/// The locale's usual cycle, or its usual one of twelve hours or of twenty-four.
pub fn default_hour_cycle(locale: Available, is_twelve: Option<bool>) -> HourCycle {
    let fits = |cycle: &HourCycle| is_twelve.is_none_or(|it| it == cycle.is_twelve());
    let last_resort = [HourCycle::H23, HourCycle::H12];
    let mut cycles = allowed_hour_cycles(&tag_of(locale)).chain(last_resort);
    cycles.find(fits).expect("one of each length is there")
}

fn keyword_or<'a>(tag: &'a Tag, key: &str, list: impl FnOnce() -> Vec<&'a str>) -> Vec<&'a str> {
    tag.keyword(key).map_or_else(list, |value| vec![value])
}

fn available(tag: &Tag) -> Available {
    Available::by_prefix(&tag.base.to_string()).unwrap_or(Available::ROOT)
}

pub fn calendars(tag: &Tag) -> Vec<&str> {
    let preferred = || preferred_calendars(tag).map(Word::word).collect();
    keyword_or(tag, "ca", preferred)
}

pub fn collations(tag: &Tag) -> Vec<&str> {
    keyword_or(tag, "co", || collator::collations(available(tag)).collect())
}

pub fn hour_cycles(tag: &Tag) -> Vec<&str> {
    let usual = || allowed_hour_cycles(tag).take(1).map(Word::word).collect();
    keyword_or(tag, "hc", usual)
}

pub fn systems(tag: &Tag) -> Vec<&str> {
    let usual = || vec![available(tag).get(&["numbers"], "system")];
    keyword_or(tag, "nu", usual)
}

pub fn time_zones(tag: &Tag) -> Option<Vec<&'static str>> {
    Some(data::list("zones", tag.base.region.as_ref()?).collect())
}

pub fn text_info(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut base = class::this::<Requested>(isolate, call)?.tag.base.clone();
    base.maximize();
    let direction = base
        .to_icu()
        .and_then(|id| LocaleDirectionality::new_extended().get(&id));
    let direction = direction.map(|it| {
        if it == Direction::RightToLeft {
            "rtl"
        } else {
            "ltr"
        }
    });
    let info = Object::new(isolate);
    let key = PropertyKey::from_str(isolate, "direction");
    let direction = class::ToValue::to_value(direction, isolate);
    info.create_data_property_or_throw(isolate, key, direction)?;
    Ok(info.into())
}

pub fn week_info(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let tag = &class::this::<Requested>(isolate, call)?.tag;
    let place: icu_locale::Locale = format!("und-{}", regions(tag)[0])
        .parse()
        .expect("a region is well formed");
    let week = WeekInformation::try_new((&place).into()).expect("the world has a week");
    let chosen = (1..)
        .zip(WEEKDAYS)
        .find(|it| tag.keyword("fw") == Some(it.1));
    let first_day = chosen.map_or(week.first_weekday as i16, |(number, _)| number);
    let mut weekend = Vec::from_iter(week.weekend().map(|day| day as i16));
    weekend.sort_unstable();
    Record::new(isolate)
        .add("firstDay", first_day)?
        .add("weekend", weekend)?
        .finish()
}
