//! The `Intl` object.

use upshift_runtime::*;

use crate::class::ToValue;
use crate::data::{self, Available};
use crate::date::Calendar;
use crate::options::{Word, short_text};
use crate::{collator, locale};

pub static INTL: Declaration = Declaration::object(&[&[
    Property::method("getCanonicalLocales", 1, locale::get_canonical_locales),
    Property::method("supportedValuesOf", 1, supported_values_of),
    Property::intrinsic("DateTimeFormat", Intrinsic::IntlDateTimeFormat),
    Property::intrinsic("NumberFormat", Intrinsic::IntlNumberFormat),
    Property::intrinsic("Collator", Intrinsic::IntlCollator),
    Property::intrinsic("PluralRules", Intrinsic::IntlPluralRules),
    Property::intrinsic("RelativeTimeFormat", Intrinsic::IntlRelativeTimeFormat),
    Property::intrinsic("ListFormat", Intrinsic::IntlListFormat),
    Property::intrinsic("Locale", Intrinsic::IntlLocale),
    Property::intrinsic("DisplayNames", Intrinsic::IntlDisplayNames),
    Property::intrinsic("Segmenter", Intrinsic::IntlSegmenter),
    Property::intrinsic("DurationFormat", Intrinsic::IntlDurationFormat),
    Property::to_string_tag("Intl"),
]]);

fn supported_values_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let key = short_text(isolate, call.argument(0))?;
    let mut values: Vec<&str> = match key.as_str() {
        "calendar" => Calendar::ALL.iter().map(|it| it.word()).collect(),
        "collation" => collator::COLLATIONS.into(),
        "currency" | "unit" => data::list("values", &key).collect(),
        "numberingSystem" => locale::numbering_systems().collect(),
        "timeZone" => Available::ROOT
            .entries(&["zones"])
            .flat_map(|(_, names)| names.split(' '))
            .collect(),
        _ => return Err(isolate.range_error(format!("Invalid key : {key}"))),
    };
    values.sort_unstable();
    Ok(values.to_value(isolate))
}
