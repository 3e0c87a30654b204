//! `Intl.Collator` and `localeCompare`.

use std::sync::Arc;

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider::{Baked, CollationMetadataV1};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use upshift_builtins::common::coercible_this;
use upshift_builtins::text::{collate, collate_in_root};
use upshift_runtime::*;

use crate::cache;
use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF};
use crate::data::{Available, load_response};
use crate::locale::{Resolved, Resolver, read_list};
use crate::options::{Reader, Word, words};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Collator", 0, class::call_or_construct::<Collator>),
    &[&[
        Property::prototype(Intrinsic::IntlCollatorPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlCollator),
    Property::method("resolvedOptions", 0, resolved_options),
    Property::getter("compare", |isolate, call| {
        class::bound::<Collator>(isolate, call, &COMPARE)
    }),
    Property::to_string_tag("Intl.Collator"),
]]);

static COMPARE: NativeFunction = NativeFunction::new("", 2, |isolate, call| {
    let left = call.argument(0).to_flat(isolate)?;
    let right = call.argument(1).to_flat(isolate)?;
    Ok(class::captured::<Collator>(isolate, call).compare(isolate, left, right))
});

/// All that some locale has, besides its default.
pub const COLLATIONS: [&str; 10] = [
    "compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin",
];

words! {
    enum Usage { Sort = "sort", Search = "search" }
    enum Sensitivity { Base = "base", Accent = "accent", Case = "case", Variant = "variant" }
    pub enum CaseFirst { Upper = "upper", Lower = "lower", False = "false" }
}

#[derive(Clone, PartialEq)]
struct Settings {
    locale: Resolved,
    usage: Usage,
    collation: Option<&'static str>,
    is_numeric: Option<bool>,
    case_first: Option<CaseFirst>,
    sensitivity: Sensitivity,
    ignores_punctuation: Option<bool>,
}

struct Collator {
    settings: Settings,
    rules: CollatorBorrowed<'static>,
    /// Whether it orders as the root does, for which there is a fast path.
    is_plain: bool,
}

/// Whether the locale has the collation. The empty name asks whether its default is not the root's.
fn is_tailored(locale: Available, collation: &str) -> bool {
    let mut data_locale = locale.to_data_locale();
    if matches!(locale.language(), "zh" | "yue") {
        // ICU4X files the orders of Chinese under their script.
        data_locale = "und-Hani".parse().expect("it is well formed");
        if collation.is_empty() {
            return true;
        }
    }
    load_response::<CollationMetadataV1>(&Baked, &data_locale, collation).is_some_and(|found| {
        let source = found.metadata.locale.unwrap_or(data_locale);
        !collation.is_empty() || !source.is_unknown()
    })
}

pub fn collations(locale: Available) -> impl Iterator<Item = &'static str> {
    (COLLATIONS.into_iter()).filter(move |name| is_tailored(locale, name))
}

impl Class for Collator {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlCollatorPrototype;

    fn create(isolate: &mut Isolate, [locales, options]: [Value; 2]) -> JsResult<Arc<Self>> {
        let requested = read_list(isolate, locales)?;
        let options = Reader::coerced(isolate, options, "Intl.Collator")?;
        let usage = options.word_or(isolate, "usage", Usage::Sort)?;
        options.locale_matcher(isolate)?;
        let collation = options.keyword(isolate, "collation")?;
        let is_numeric = options.boolean(isolate, "numeric")?;
        let case_first = options.word(isolate, "caseFirst")?.map(CaseFirst::word);

        let mut resolver = Resolver::new(isolate, &requested);
        let data = resolver.resolved.data;
        let supported = |name: &str| {
            let known = COLLATIONS.into_iter().find(|known| *known == name)?;
            (usage == Usage::Sort && is_tailored(data, known)).then_some(known)
        };
        let is_numeric = is_numeric.map(|it| if it { "true" } else { "false" });
        let settings = Settings {
            usage,
            collation: resolver.choose("co", collation.as_deref(), supported),
            case_first: resolver.choose("kf", case_first, CaseFirst::from_word),
            is_numeric: resolver.choose("kn", is_numeric, |text| text.parse().ok()),
            locale: resolver.resolved,
            sensitivity: options.word_or(isolate, "sensitivity", Sensitivity::Variant)?,
            ignores_punctuation: options.boolean(isolate, "ignorePunctuation")?,
        };
        Ok(cache::by_key(isolate, settings, Self::new))
    }
}

impl Collator {
    fn new(settings: Settings) -> Self {
        let data = settings.locale.data;
        // ICU4X has no orders for searching. CLDR's German one is that of the telephone book.
        let is_german_search = settings.usage == Usage::Search && data.language() == "de";
        let collation = settings.collation.or(is_german_search.then_some("phonebk"));
        let mut locale = data.to_icu();
        if let Some(name) = collation {
            locale = (format!("{locale}-u-co-{name}").parse()).expect("it is well formed");
        }
        let mut preferences = CollatorPreferences::from(&locale);
        let is_numeric = settings.is_numeric == Some(true);
        preferences.numeric_ordering = is_numeric.then_some(CollationNumericOrdering::True);
        preferences.case_first = settings.case_first.map(|case| match case {
            CaseFirst::Upper => CollationCaseFirst::Upper,
            CaseFirst::Lower => CollationCaseFirst::Lower,
            CaseFirst::False => CollationCaseFirst::False,
        });
        let mut options = CollatorOptions::default();
        options.strength = Some(match settings.sensitivity {
            Sensitivity::Base | Sensitivity::Case => Strength::Primary,
            Sensitivity::Accent => Strength::Secondary,
            Sensitivity::Variant => Strength::Tertiary,
        });
        options.case_level = (settings.sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
        options.alternate_handling = settings.ignores_punctuation.map(|ignores| match ignores {
            true => AlternateHandling::Shifted,
            false => AlternateHandling::NonIgnorable,
        });
        let is_plain = collation.is_none()
            && !is_numeric
            && settings.case_first != Some(CaseFirst::Upper)
            && settings.sensitivity == Sensitivity::Variant
            && settings.ignores_punctuation != Some(true)
            && !is_tailored(data, "");
        let rules = CollatorBorrowed::try_new(preferences, options);
        Self {
            rules: rules.expect("every locale falls back to the root"),
            settings,
            is_plain,
        }
    }

    #[inline]
    fn compare(&self, isolate: &Isolate, left: Flat, right: Flat) -> Value {
        let (left, right) = (left.units(isolate), right.units(isolate));
        let order = match self.is_plain {
            true => collate_in_root(left, right),
            false => collate(&self.rules, left, right),
        };
        Value::smi(order as i32)
    }
}

fn resolved_options(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let collator = class::this::<Collator>(isolate, call)?;
    let (settings, rules) = (&collator.settings, collator.rules.resolved_options());
    let is_shifted = rules.alternate_handling == AlternateHandling::Shifted;
    Record::new(isolate)
        .add("locale", settings.locale.tag())?
        .add("usage", settings.usage)?
        .add("sensitivity", settings.sensitivity)?
        .add("ignorePunctuation", is_shifted)?
        .add("collation", settings.collation.unwrap_or("default"))?
        .add("numeric", settings.is_numeric == Some(true))?
        .add("caseFirst", rules.case_first.as_str())?
        .finish()
}

pub fn locale_compare(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let left = coercible_this(isolate, call)?.to_flat(isolate)?;
    let right = call.argument(0).to_flat(isolate)?;
    let arguments = class::arguments_from(call, 1);
    let collator = cache::by_arguments(isolate, (), arguments, Collator::create)?;
    Ok(collator.compare(isolate, left, right))
}
