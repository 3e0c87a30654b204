//! `Intl.Locale`.

use std::sync::Arc;

use upshift_runtime::*;

use super::tag::{self, BaseName, Tag};
use super::{Requested, info};
use crate::class::{self, Class, ToValue};
use crate::collator::CaseFirst;
use crate::date::HourCycle;
use crate::options::{Reader, Word};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Locale", 1, class::construct::<Requested>),
    &[&[Property::prototype(Intrinsic::IntlLocalePrototype)]],
);

/// A getter or a method that is a function of the tag.
macro_rules! of_tag {
    (|$tag:ident| $result:expr) => {
        |isolate, call| {
            let $tag = &class::this::<Requested>(isolate, call)?.tag;
            Ok($result.to_value(isolate))
        }
    };
}

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlLocale),
    Property::method("toString", 0, of_tag!(|tag| tag.to_string())),
    Property::method("maximize", 0, |isolate, call| {
        derive(isolate, call, BaseName::maximize)
    }),
    Property::method("minimize", 0, |isolate, call| {
        derive(isolate, call, BaseName::minimize)
    }),
    Property::getter("language", of_tag!(|tag| tag.base.language.as_str())),
    Property::getter("script", of_tag!(|tag| tag.base.script.as_deref())),
    Property::getter("region", of_tag!(|tag| tag.base.region.as_deref())),
    Property::getter("variants", of_tag!(|tag| variants(tag))),
    Property::getter("baseName", of_tag!(|tag| tag.base.to_string())),
    Property::getter("calendar", of_tag!(|tag| tag.keyword("ca"))),
    Property::getter("caseFirst", of_tag!(|tag| tag.keyword("kf"))),
    Property::getter("collation", of_tag!(|tag| tag.keyword("co"))),
    Property::getter("firstDayOfWeek", of_tag!(|tag| tag.keyword("fw"))),
    Property::getter("hourCycle", of_tag!(|tag| tag.keyword("hc"))),
    Property::getter("numeric", of_tag!(|tag| tag.keyword("kn") == Some(""))),
    Property::getter("numberingSystem", of_tag!(|tag| tag.keyword("nu"))),
    Property::method("getCalendars", 0, of_tag!(|tag| info::calendars(tag))),
    Property::method("getCollations", 0, of_tag!(|tag| info::collations(tag))),
    Property::method("getHourCycles", 0, of_tag!(|tag| info::hour_cycles(tag))),
    Property::method("getNumberingSystems", 0, of_tag!(|tag| info::systems(tag))),
    Property::method("getTimeZones", 0, of_tag!(|tag| info::time_zones(tag))),
    Property::method("getTextInfo", 0, info::text_info),
    Property::method("getWeekInfo", 0, info::week_info),
    Property::to_string_tag("Intl.Locale"),
]]);

impl Class for Requested {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlLocalePrototype;

    fn create(isolate: &mut Isolate, [tag, options]: [Value; 2]) -> JsResult<Arc<Self>> {
        if options.is_null() && (tag.is_string() || tag.is_object()) {
            // The options are coerced before the tag is checked.
            tag.to_string(isolate)?;
            options.to_object(isolate)?;
        }
        let mut tag = Self::read(isolate, tag)?.tag.clone();
        let options = Reader::coerced(isolate, options, "Intl.Locale")?;
        let base = read_base(isolate, options, tag.base.clone())?;
        tag.set_base(base);
        read_keywords(isolate, options, &mut tag)?;
        Ok(Arc::new(Self::new(tag)))
    }

    fn owned_bytes(&self) -> usize {
        self.bytes()
    }
}

/// UpdateLanguageId.
fn read_base(isolate: &mut Isolate, options: Reader, base: BaseName) -> JsResult<BaseName> {
    let language = |text: &str| tag::is_language(text).then(|| text.to_ascii_lowercase());
    let script = |text: &str| tag::is_script(text).then(|| tag::title_case(text));
    let region = |text: &str| tag::is_region(text).then(|| text.to_ascii_uppercase());
    let variants = |text: &str| {
        let variant = |text: &str| tag::is_variant(text).then(|| text.to_ascii_lowercase());
        tag::sorted_variants(text.split('-').map(variant).collect::<Option<_>>()?)
    };
    Ok(BaseName {
        language: (options.parsed(isolate, "language", language)?).unwrap_or(base.language),
        script: options.parsed(isolate, "script", script)?.or(base.script),
        region: options.parsed(isolate, "region", region)?.or(base.region),
        variants: (options.parsed(isolate, "variants", variants)?).unwrap_or(base.variants),
    })
}

fn read_keywords(isolate: &mut Isolate, options: Reader, tag: &mut Tag) -> JsResult<()> {
    let mut set = |key, value: Option<&str>| {
        if let Some(value) = value {
            tag.set_keyword(key, value);
        }
    };
    set("ca", options.keyword(isolate, "calendar")?.as_deref());
    set("co", options.keyword(isolate, "collation")?.as_deref());
    let weekday = |text: &str| match text.as_bytes() {
        [digit @ b'0'..=b'7'] => Some(info::WEEKDAYS[usize::from(digit - b'0' + 6) % 7].into()),
        _ => tag::is_keyword_value(text).then(|| text.to_ascii_lowercase()),
    };
    let first_day = options.parsed(isolate, "firstDayOfWeek", weekday)?;
    set("fw", first_day.as_deref());
    let hour_cycle = options.word(isolate, "hourCycle")?;
    set("hc", hour_cycle.map(HourCycle::word));
    let case_first = options.word(isolate, "caseFirst")?;
    set("kf", case_first.map(CaseFirst::word));
    let is_numeric = options.boolean(isolate, "numeric")?;
    set("kn", is_numeric.map(|it| it.to_string()).as_deref());
    let system = options.keyword(isolate, "numberingSystem")?;
    set("nu", system.as_deref());
    Ok(())
}

fn variants(tag: &Tag) -> Option<String> {
    Some(tag.base.variants.join("-")).filter(|text| !text.is_empty())
}

fn derive(isolate: &mut Isolate, call: &Call, change: fn(&mut BaseName)) -> JsResult<Value> {
    let mut tag = class::this::<Requested>(isolate, call)?.tag.clone();
    change(&mut tag.base);
    let prototype = isolate.intrinsic(Requested::PROTOTYPE);
    let derived = Arc::new(Requested::new(tag));
    Ok(class::wrap(isolate, prototype, derived))
}
