//! `Intl.DisplayNames`.

use std::sync::Arc;

use icu_experimental::displaynames::provider::*;
use icu_experimental::provider::Baked;
use icu_provider::DataLocale;
use tinystr::{TinyAsciiStr, UnvalidatedTinyAsciiStr};
use upshift_runtime::*;

use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF, ToValue};
use crate::data::{Available, load};
use crate::locale::resolve_plain;
use crate::locale::tag::{self, BaseName, Tag};
use crate::number::measure;
use crate::options::{Reader, Width, Word, short_text, words};
use crate::parts::fill;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("DisplayNames", 2, class::construct::<DisplayNames>),
    &[&[
        Property::prototype(Intrinsic::IntlDisplayNamesPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlDisplayNames),
    Property::method("resolvedOptions", 0, |isolate, call| {
        let this = class::this::<DisplayNames>(isolate, call)?;
        let is_language = this.kind == Type::Language;
        Record::new(isolate)
            .add("locale", this.locale.name())?
            .add("style", this.width)?
            .add("type", this.kind)?
            .add("fallback", this.fallback)?
            .add("languageDisplay", is_language.then_some(this.display))?
            .finish()
    }),
    Property::method("of", 1, of),
    Property::to_string_tag("Intl.DisplayNames"),
]]);

words! {
    enum Type {
        Language = "language", Region = "region", Script = "script", Currency = "currency",
        Calendar = "calendar", DateTimeField = "dateTimeField",
    }
    enum Fallback { Code = "code", None = "none" }
    enum LanguageDisplay { Dialect = "dialect", Standard = "standard" }
}

struct DisplayNames {
    locale: Available,
    data_locale: DataLocale,
    width: Width,
    kind: Type,
    fallback: Fallback,
    display: LanguageDisplay,
}

impl Class for DisplayNames {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlDisplayNamesPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let (locale, options) = resolve_plain(isolate, arguments, |isolate, options| {
            Reader::strict(isolate, options, "Intl.DisplayNames")
        })?;
        let width = options.word_or(isolate, "style", Width::Long)?;
        let kind = options.word(isolate, "type")?;
        Ok(Arc::new(Self {
            locale,
            data_locale: locale.to_data_locale(),
            width,
            kind: kind.ok_or_else(|| isolate.type_error("Intl.DisplayNames needs a type"))?,
            fallback: options.word_or(isolate, "fallback", Fallback::Code)?,
            display: options.word_or(isolate, "languageDisplay", LanguageDisplay::Dialect)?,
        }))
    }
}

fn key<const N: usize>(code: &str) -> Option<UnvalidatedTinyAsciiStr<N>> {
    Some(TinyAsciiStr::try_from_str(code).ok()?.to_unvalidated())
}

/// Looks a key up in one of ICU4X's tables that have short names too.
macro_rules! name_in {
    ($names:expr, $marker:ident, $key:expr) => {{
        let table = load::<$marker>(&Baked, &$names.data_locale, "")?;
        let (table, key) = (table.get(), $key);
        let short = (table.short_names.get(key)).filter(|_| $names.width != Width::Long);
        short.or_else(|| table.names.get(key)).map(String::from)
    }};
}

impl DisplayNames {
    /// The canonical code, and its name if it has one. None if the code is malformed.
    fn look_up(&self, code: &str) -> Option<(String, Option<String>)> {
        let locale = self.locale;
        let in_tables = |tables: &[&str], code: &str| locale.find(tables, code).map(String::from);
        let code = match self.kind {
            Type::Language => {
                let has_extension = code.split('-').any(|subtag| subtag.len() == 1);
                let base = Tag::parse(code).filter(|_| !has_extension)?.base;
                return Some((base.to_string(), self.of_tag(&base)));
            }
            Type::Region => tag::is_region(code).then(|| code.to_ascii_uppercase()),
            Type::Script => tag::is_script(code).then(|| tag::title_case(code)),
            Type::Currency => measure::currency_code(code),
            Type::Calendar => tag::is_keyword_value(code).then(|| code.to_ascii_lowercase()),
            Type::DateTimeField => in_tables(&["fields"], code).map(|_| code.into()),
        }?;
        let name = match (self.kind, self.width) {
            (Type::Region, _) => self.of_region(&code),
            (Type::Script, _) => self.of_script(&code),
            (Type::Currency, Width::Long) => measure::currency_name(locale, &code),
            (Type::Currency, width) => {
                measure::currency_symbol(locale, &code, width == Width::Narrow)
                    .or_else(|| measure::currency_name(locale, &code).map(|_| code.clone()))
            }
            (Type::Calendar, _) => in_tables(&["calendars"], tag::canonical_value("ca", &code)),
            (_, width) => in_tables(&[&format!("fields.{}", width.word()), "fields"], &code),
        };
        Some((code, name))
    }

    fn of_region(&self, code: &str) -> Option<String> {
        name_in!(self, RegionDisplayNamesV1, &key(code)?)
    }

    fn of_script(&self, code: &str) -> Option<String> {
        name_in!(self, ScriptDisplayNamesV1, &key(code)?)
    }

    fn of_language(&self, code: &str) -> Option<String> {
        name_in!(self, LanguageDisplayNamesV1, &key(code)?)
    }

    /// The name of a language together with its script or region, like "Swiss French".
    fn of_dialect(&self, subtags: [Option<&str>; 3]) -> Option<String> {
        let code = Vec::from_iter(subtags.into_iter().flatten()).join("-");
        name_in!(self, LocaleDisplayNamesV1, code.as_str().into())
    }

    fn of_variant(&self, code: &str) -> Option<String> {
        let table = load::<VariantDisplayNamesV1>(&Baked, &self.data_locale, "")?;
        table.get().names.get(&key(code)?).map(String::from)
    }

    fn of_tag(&self, base: &BaseName) -> Option<String> {
        let (mut script, mut region) = (base.script.as_deref(), base.region.as_deref());
        let dialect = [(script, region), (script, None), (None, region)]
            .into_iter()
            .filter(|_| self.display == LanguageDisplay::Dialect)
            .find_map(|(script, region)| {
                let name = self.of_dialect([Some(&base.language), script, region])?;
                Some((name, script, region))
            });
        let language = match dialect {
            Some((name, named_script, named_region)) => {
                script = script.filter(|_| named_script.is_none());
                region = region.filter(|_| named_region.is_none());
                name
            }
            None => self.of_language(&base.language)?,
        };

        let or_code = |name: Option<String>, code: &str| {
            name.or_else(|| (self.fallback == Fallback::Code).then(|| code.into()))
        };
        let qualifiers = (script
            .map(|code| or_code(self.of_script(code), code))
            .into_iter())
        .chain(region.map(|code| or_code(self.of_region(code), code)))
        .chain((base.variants.iter()).map(|code| or_code(self.of_variant(code), code)))
        .collect::<Option<Vec<_>>>()?;
        let template = |key| self.locale.get(&["names"], key);
        let join =
            |left: String, right: String| fill(template("localeSeparator"), &[&left, &right]);
        let Some(qualifiers) = qualifiers.into_iter().reduce(join) else {
            return Some(language);
        };
        let qualifiers = qualifiers.replace('(', "[").replace(')', "]");
        let qualifiers = qualifiers.replace('（', "［").replace('）', "］");
        Some(fill(template("localePattern"), &[&language, &qualifiers]))
    }
}

fn of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = class::this::<DisplayNames>(isolate, call)?;
    let code = short_text(isolate, call.argument(0))?;
    let invalid = || isolate.range_error(format!("Invalid {} code: {code}", this.kind.word()));
    let (canonical, name) = this.look_up(&code).ok_or_else(invalid)?;
    let fallback = (this.fallback == Fallback::Code).then_some(canonical);
    Ok(name.or(fallback).to_value(isolate))
}
