//! ECMA-402: `Intl`, and the `toLocale…` methods. Internal to Upshift.
//!
//! Each class reads its options into plain settings, in the specification's order. Equal settings
//! share one formatter, which never touches the heap: it writes parts, and those become a string or
//! an array. The algorithms for collation, segments, plurals, lists, calendars and zone names are
//! ICU4X's, and so is most of the data. Numbers and dates are laid out here, since ICU4X's
//! formatters take fewer options than ECMA-402 has.

#![forbid(unsafe_code)]

mod cache;
mod case;
mod class;
mod collator;
mod data;
mod date;
mod display_names;
mod duration;
mod list_format;
mod locale;
mod namespace;
mod number;
mod options;
mod parts;
mod plural_rules;
mod relative_time;
mod segmenter;
#[cfg(feature = "temporal")]
mod temporal;

use upshift_runtime::{Declaration, Feature, Intrinsic, Property};

pub use locale::set_default_locale;

pub static FEATURE: Feature = Feature {
    declaration,
    additions,
};

fn declaration(intrinsic: Intrinsic) -> Option<&'static Declaration> {
    use Intrinsic as I;
    Some(match intrinsic {
        I::Intl => &namespace::INTL,
        I::IntlCollator => &collator::CONSTRUCTOR,
        I::IntlCollatorPrototype => &collator::PROTOTYPE,
        I::IntlDateTimeFormat => &date::CONSTRUCTOR,
        I::IntlDateTimeFormatPrototype => &date::PROTOTYPE,
        I::IntlDisplayNames => &display_names::CONSTRUCTOR,
        I::IntlDisplayNamesPrototype => &display_names::PROTOTYPE,
        I::IntlDurationFormat => &duration::CONSTRUCTOR,
        I::IntlDurationFormatPrototype => &duration::PROTOTYPE,
        I::IntlListFormat => &list_format::CONSTRUCTOR,
        I::IntlListFormatPrototype => &list_format::PROTOTYPE,
        I::IntlLocale => &locale::object::CONSTRUCTOR,
        I::IntlLocalePrototype => &locale::object::PROTOTYPE,
        I::IntlNumberFormat => &number::CONSTRUCTOR,
        I::IntlNumberFormatPrototype => &number::PROTOTYPE,
        I::IntlPluralRules => &plural_rules::CONSTRUCTOR,
        I::IntlPluralRulesPrototype => &plural_rules::PROTOTYPE,
        I::IntlRelativeTimeFormat => &relative_time::CONSTRUCTOR,
        I::IntlRelativeTimeFormatPrototype => &relative_time::PROTOTYPE,
        I::IntlSegmenter => &segmenter::CONSTRUCTOR,
        I::IntlSegmenterPrototype => &segmenter::PROTOTYPE,
        I::IntlSegmentsPrototype => &segmenter::SEGMENTS_PROTOTYPE,
        I::IntlSegmentIteratorPrototype => &segmenter::ITERATOR_PROTOTYPE,
        _ => return None,
    })
}

fn additions(intrinsic: Intrinsic) -> &'static [Property] {
    const GLOBALS: &[Property] = &[Property::intrinsic("Intl", Intrinsic::Intl)];
    const STRING_METHODS: &[Property] = &[
        Property::method("localeCompare", 1, collator::locale_compare),
        Property::method("toLocaleLowerCase", 0, case::to_lower_case),
        Property::method("toLocaleUpperCase", 0, case::to_upper_case),
    ];
    match intrinsic {
        Intrinsic::Global => GLOBALS,
        Intrinsic::StringPrototype => STRING_METHODS,
        Intrinsic::NumberPrototype => number::NUMBER_METHODS,
        Intrinsic::BigIntPrototype => number::BIGINT_METHODS,
        Intrinsic::DatePrototype => date::DATE_METHODS,
        #[cfg(feature = "temporal")]
        _ => temporal::additions(intrinsic),
        #[cfg(not(feature = "temporal"))]
        _ => &[],
    }
}
