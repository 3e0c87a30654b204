//! From the locales that a script asks for to the one that is used.

pub mod info;
pub mod object;
pub mod tag;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use upshift_runtime::*;

use crate::cache;
use crate::class::{self, ToValue};
use crate::data::Available;
use crate::options::{Reader, short_text};
use tag::{Tag, canonical_value};

/// The most memory that a tag takes for each of its characters.
const TAG_BYTES_PER_CHARACTER: usize = 64;

/// A canonical tag, with what matching needs of it.
pub struct Requested {
    pub tag: Tag,
    pub text: String,
    pub available: Option<Available>,
}

impl Requested {
    fn new(tag: Tag) -> Self {
        Self {
            text: tag.to_string(),
            available: Available::by_prefix(&tag.base.to_string()),
            tag,
        }
    }

    /// From a string, an `Intl.Locale`, or another object.
    fn read(isolate: &mut Isolate, value: Value) -> JsResult<Arc<Self>> {
        if let Some(locale) = class::borrow::<Self>(isolate, value) {
            return Ok(Arc::clone(locale));
        }
        if !value.is_string() && !value.is_object() {
            return Err(isolate.type_error("Language ID should be string or object."));
        }
        let text = short_text(isolate, value)?;
        Self::parse(isolate, text)
    }

    fn parse(isolate: &Isolate, text: String) -> JsResult<Arc<Self>> {
        if let Some(known) = cache::find(isolate, |known: &String| *known == text) {
            return Ok(known);
        }
        let invalid = || isolate.range_error(format!("Invalid language tag: {text}"));
        let requested = Arc::new(Self::new(Tag::parse(&text).ok_or_else(invalid)?));
        Ok(cache::keep(isolate, text, requested))
    }

    fn bytes(&self) -> usize {
        TAG_BYTES_PER_CHARACTER * self.text.len()
    }
}

/// CanonicalizeLocaleList.
pub fn read_list(isolate: &mut Isolate, locales: Value) -> JsResult<Vec<Arc<Requested>>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || class::borrow::<Requested>(isolate, locales).is_some() {
        return Ok(vec![Requested::read(isolate, locales)?]);
    }
    let object = locales.to_object(isolate)?;
    let (mut list, mut seen) = (Vec::new(), HashSet::new());
    let mut charge = Charge::new(isolate, 0)?;
    for index in 0..object.length_of_array_like(isolate)? {
        isolate.check_interrupts()?;
        let key = PropertyKey::from_integer(isolate, index);
        if object.has_property(isolate, key)? {
            let value = object.get(isolate, key)?;
            let requested = Requested::read(isolate, value)?;
            if seen.insert(requested.text.clone()) {
                charge.raise_to(isolate, charge.bytes() + requested.bytes())?;
                list.push(requested);
            }
        }
    }
    Ok(list)
}

pub fn get_canonical_locales(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let list = read_list(isolate, call.argument(0))?;
    Ok(Vec::from_iter(list.iter().map(|it| it.text.as_str())).to_value(isolate))
}

pub fn supported_locales_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let list = read_list(isolate, call.argument(0))?;
    Reader::coerced(isolate, call.argument(1), "supportedLocalesOf")?.locale_matcher(isolate)?;
    let supported = list.iter().filter(|it| it.available.is_some());
    Ok(Vec::from_iter(supported.map(|it| it.text.as_str())).to_value(isolate))
}

#[derive(Default)]
struct DefaultLocale(OnceLock<Available>);

/// Sets the locale of scripts that name none, before any has run. Returns false if the tag is
/// malformed, or there is no data for its language.
pub fn set_default_locale(isolate: &Isolate, tag: &str) -> bool {
    let default = &isolate.extension::<DefaultLocale>().0;
    available_for(tag).is_some_and(|locale| default.set(locale).is_ok())
}

fn available_for(tag: &str) -> Option<Available> {
    Requested::new(Tag::parse(tag)?).available
}

pub fn default_locale(isolate: &Isolate) -> Available {
    let default = &isolate.extension::<DefaultLocale>().0;
    *default.get_or_init(|| locale_of_environment().unwrap_or(Available::AMERICAN_ENGLISH))
}

/// POSIX writes a locale as `language_REGION.encoding@modifier`.
fn locale_of_environment() -> Option<Available> {
    let name = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(|variable| std::env::var(variable).ok().filter(|it| !it.is_empty()))?;
    available_for(&name.split(['.', '@']).next()?.replace('_', "-"))
}

/// What ResolveLocale gives.
#[derive(Clone, PartialEq)]
pub struct Resolved {
    pub data: Available,
    /// The requested keywords that were honoured, each after a hyphen.
    keywords: String,
}

impl Resolved {
    pub fn tag(&self) -> String {
        let singleton = if self.keywords.is_empty() { "" } else { "-u" };
        [self.data.name(), singleton, &self.keywords].concat()
    }
}

/// ResolveLocale, one keyword at a time.
pub struct Resolver<'a> {
    requested: Option<&'a Tag>,
    pub resolved: Resolved,
}

impl<'a> Resolver<'a> {
    pub fn new(isolate: &Isolate, list: &'a [Arc<Requested>]) -> Self {
        let found = list.iter().find_map(|it| Some((&it.tag, it.available?)));
        Self {
            requested: found.map(|(tag, _)| tag),
            resolved: Resolved {
                data: found.map_or_else(|| default_locale(isolate), |(_, data)| data),
                keywords: String::new(),
            },
        }
    }

    /// The option if it is supported, or else the tag's keyword if that is. Keys must be asked for
    /// in alphabetical order.
    pub fn choose<T: PartialEq>(
        &mut self,
        key: &str,
        option: Option<&str>,
        supported: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let from_option = option.and_then(|value| supported(canonical_value(key, value)));
        let Some(keyword) = self.requested.and_then(|tag| tag.keyword(key)) else {
            return from_option;
        };
        let from_tag = supported(if keyword.is_empty() { "true" } else { keyword });
        if from_tag.is_some() && (from_option.is_none() || from_option == from_tag) {
            for subtag in [key, keyword].into_iter().filter(|it| !it.is_empty()) {
                self.resolved.keywords.extend(["-", subtag]);
            }
        }
        from_option.or(from_tag)
    }

    /// None stands for the locale's own.
    pub fn numbering_system(&mut self, option: Option<&str>) -> Option<&'static str> {
        self.choose("nu", option, |name| {
            numbering_systems().find(|known| *known == name)
        })
    }
}

pub fn numbering_systems() -> impl Iterator<Item = &'static str> {
    Available::ROOT.entries(&["digits"]).map(|(name, _)| name)
}

/// The steps with which the classes that have no keywords begin.
pub fn resolve_plain(
    isolate: &mut Isolate,
    [locales, options]: [Value; 2],
    reader: impl FnOnce(&Isolate, Value) -> JsResult<Reader>,
) -> JsResult<(Available, Reader)> {
    let requested = read_list(isolate, locales)?;
    let options = reader(isolate, options)?;
    options.locale_matcher(isolate)?;
    Ok((Resolver::new(isolate, &requested).resolved.data, options))
}

/// A locale and its digits.
#[derive(Clone, PartialEq)]
pub struct NumberLocale {
    pub resolved: Resolved,
    pub chosen_system: Option<&'static str>,
}

impl NumberLocale {
    /// The steps with which the classes whose only keyword is `nu` begin.
    pub fn resolve(
        isolate: &mut Isolate,
        [locales, options]: [Value; 2],
        reader: impl FnOnce(&Isolate, Value) -> JsResult<Reader>,
    ) -> JsResult<(Self, Reader)> {
        let requested = read_list(isolate, locales)?;
        let options = reader(isolate, options)?;
        options.locale_matcher(isolate)?;
        let system = options.keyword(isolate, "numberingSystem")?;
        let mut resolver = Resolver::new(isolate, &requested);
        let locale = Self {
            chosen_system: resolver.numbering_system(system.as_deref()),
            resolved: resolver.resolved,
        };
        Ok((locale, options))
    }

    pub fn data(&self) -> Available {
        self.resolved.data
    }

    pub fn system(&self) -> &'static str {
        let own = || self.data().get(&["numbers"], "system");
        self.chosen_system.unwrap_or_else(own)
    }
}
