//! Language tags, in the grammar of Unicode's UTS 35.
//!
//! ICU4X's parser takes another language than ECMA-402 does, without long language subtags for one.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Peekable;
use std::ops::RangeInclusive;

use icu_locale::extensions::unicode::Key;
use icu_locale::{LanguageIdentifier, LocaleCanonicalizer, LocaleExpander};

use crate::data::Available;

fn is_made_of(text: &str, lengths: RangeInclusive<usize>, is_valid: fn(&u8) -> bool) -> bool {
    lengths.contains(&text.len()) && text.as_bytes().iter().all(is_valid)
}

fn is_alphanumeric(text: &str, lengths: RangeInclusive<usize>) -> bool {
    is_made_of(text, lengths, u8::is_ascii_alphanumeric)
}

pub fn is_language(text: &str) -> bool {
    is_made_of(text, 2..=8, u8::is_ascii_alphabetic) && text.len() != 4
}

pub fn is_script(text: &str) -> bool {
    is_made_of(text, 4..=4, u8::is_ascii_alphabetic)
}

pub fn is_region(text: &str) -> bool {
    is_made_of(text, 2..=2, u8::is_ascii_alphabetic) || is_made_of(text, 3..=3, u8::is_ascii_digit)
}

pub fn is_variant(text: &str) -> bool {
    is_alphanumeric(text, 4..=8) && (text.len() > 4 || text.as_bytes()[0].is_ascii_digit())
}

pub fn is_keyword_value(text: &str) -> bool {
    text.split('-').all(|subtag| is_alphanumeric(subtag, 3..=8))
}

pub fn title_case(subtag: &str) -> String {
    subtag[..1].to_ascii_uppercase() + &subtag[1..].to_ascii_lowercase()
}

/// The value that CLDR prefers for a keyword.
pub fn canonical_value<'a>(key: &str, value: &'a str) -> &'a str {
    let preferred = Available::ROOT.find(&[&format!("aliases.{key}")], value);
    preferred.unwrap_or(value)
}

struct Subtags<'a>(Peekable<std::str::Split<'a, char>>);

impl Subtags<'_> {
    fn take(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        self.0.next_if(|subtag| is_wanted(subtag)).map(Into::into)
    }

    fn take_all(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        std::iter::from_fn(|| self.take(&is_wanted)).collect()
    }

    /// Keys with their values. The first of equal keys holds.
    fn take_keywords(&mut self, is_key: fn(&[u8]) -> bool) -> BTreeMap<String, String> {
        let mut keywords = BTreeMap::new();
        while let Some(key) = self.take(|subtag| is_key(subtag.as_bytes())) {
            let value = self.take_all(is_keyword_value).join("-");
            keywords.entry(key).or_insert(value);
        }
        keywords
    }
}

/// A tag without its extensions.
#[derive(Clone, Default, PartialEq)]
pub struct BaseName {
    pub language: String,
    pub script: Option<String>,
    pub region: Option<String>,
    pub variants: Vec<String>,
}

/// Puts variants in order. None if one is repeated.
pub fn sorted_variants(mut variants: Vec<String>) -> Option<Vec<String>> {
    variants.sort();
    variants.is_sorted_by(|a, b| a < b).then_some(variants)
}

impl BaseName {
    fn parse(subtags: &mut Subtags) -> Option<Self> {
        Some(Self {
            language: subtags.take(is_language)?,
            script: subtags.take(is_script).map(|script| title_case(&script)),
            region: subtags.take(is_region).map(|it| it.to_ascii_uppercase()),
            variants: sorted_variants(subtags.take_all(is_variant))?,
        })
    }

    /// None if the language has more than three letters.
    pub fn to_icu(&self) -> Option<LanguageIdentifier> {
        self.to_string().parse().ok()
    }

    fn change(&mut self, change: impl FnOnce(&mut icu_locale::Locale)) {
        let Some(mut locale) = self.to_icu().map(icu_locale::Locale::from) else {
            return;
        };
        change(&mut locale);
        let id = locale.id;
        *self = Self {
            language: id.language.to_string(),
            script: id.script.map(|script| script.to_string()),
            region: id.region.map(|region| region.to_string()),
            variants: id.variants.iter().map(ToString::to_string).collect(),
        };
    }

    fn canonicalize(&mut self) {
        self.change(|locale| _ = LocaleCanonicalizer::new_extended().canonicalize(locale));
    }

    /// Adds the likely subtags.
    pub fn maximize(&mut self) {
        let expand =
            |it: &mut icu_locale::Locale| _ = LocaleExpander::new_extended().maximize(&mut it.id);
        self.change(expand);
        // CLDR's last guess is English, which ICU4X leaves out.
        if self.language == "und" && self.script.as_ref().is_none_or(|it| it == "Latn") {
            self.language = "en".into();
            self.change(expand);
        }
    }

    pub fn minimize(&mut self) {
        self.maximize();
        self.change(|locale| _ = LocaleExpander::new_extended().minimize(&mut locale.id));
    }
}

impl fmt::Display for BaseName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.language)?;
        let mut rest = self.script.iter().chain(&self.region).chain(&self.variants);
        rest.try_for_each(|subtag| write!(out, "-{subtag}"))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Tag {
    pub base: BaseName,
    attributes: Vec<String>,
    /// Those of the `u` extension. An empty value means "true".
    keywords: BTreeMap<String, String>,
    /// The other extensions, by their letters.
    extensions: BTreeMap<char, String>,
    private_use: Option<String>,
}

impl Tag {
    /// The canonical form of a tag, if it is well formed.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let subtags = &mut Subtags(text.split('-').peekable());
        let mut tag = Self {
            base: BaseName::parse(subtags)?,
            ..Self::default()
        };
        let mut seen = Vec::new();
        while let Some(singleton) = subtags.take(|subtag| is_alphanumeric(subtag, 1..=1)) {
            let letter = singleton.chars().next()?;
            if seen.contains(&letter) {
                return None;
            }
            seen.push(letter);
            let mut any_subtags = |shortest| {
                let taken = subtags.take_all(|subtag| is_alphanumeric(subtag, shortest..=8));
                (!taken.is_empty()).then(|| taken.join("-"))
            };
            match letter {
                'x' => tag.private_use = Some(any_subtags(1)?),
                'u' => tag.parse_unicode_extension(subtags)?,
                't' => _ = tag.extensions.insert(letter, parse_transform(subtags)?),
                _ => _ = tag.extensions.insert(letter, any_subtags(2)?),
            }
        }
        tag.base.canonicalize();
        subtags.0.next().is_none().then_some(tag)
    }

    fn parse_unicode_extension(&mut self, subtags: &mut Subtags) -> Option<()> {
        self.attributes = subtags.take_all(is_keyword_value);
        self.attributes.sort();
        self.attributes.dedup();
        let is_key = |key: &[u8]| matches!(key, [b'a'..=b'z' | b'0'..=b'9', b'a'..=b'z']);
        for (key, value) in subtags.take_keywords(is_key) {
            self.set_keyword(&key, &value);
        }
        self.has_unicode_extension().then_some(())
    }

    fn has_unicode_extension(&self) -> bool {
        !self.attributes.is_empty() || !self.keywords.is_empty()
    }

    pub fn keyword(&self, key: &str) -> Option<&str> {
        self.keywords.get(key).map(String::as_str)
    }

    pub fn set_keyword(&mut self, key: &str, value: &str) {
        let value = match (key, canonical_value(key, value)) {
            (_, "true") => String::new(),
            ("rg" | "sd", value) => canonical_subdivision(value).unwrap_or_else(|| value.into()),
            (_, value) => value.into(),
        };
        self.keywords.insert(key.into(), value);
    }

    pub fn set_base(&mut self, base: BaseName) {
        self.base = base;
        self.base.canonicalize();
    }
}

fn canonical_subdivision(value: &str) -> Option<String> {
    let mut locale: icu_locale::Locale = format!("und-u-sd-{value}").parse().ok()?;
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    let keywords = locale.extensions.unicode.keywords;
    Some(keywords.get(&"sd".parse::<Key>().ok()?)?.to_string())
}

/// The canonical text of a `t` extension.
fn parse_transform(subtags: &mut Subtags) -> Option<String> {
    let mut pieces = Vec::new();
    if is_language(subtags.0.peek()?) {
        let mut source = BaseName::parse(subtags)?;
        source.canonicalize();
        pieces.push(source.to_string().to_ascii_lowercase());
    }
    for (key, value) in subtags.take_keywords(|key| matches!(key, [b'a'..=b'z', b'0'..=b'9'])) {
        if value.is_empty() {
            return None;
        }
        pieces.push(format!("{key}-{}", canonical_value(&key, &value)));
    }
    (!pieces.is_empty()).then(|| pieces.join("-"))
}

impl fmt::Display for Tag {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.base.fmt(out)?;
        for (letter, text) in self.extensions.range(..'u') {
            write!(out, "-{letter}-{text}")?;
        }
        if self.has_unicode_extension() {
            out.write_str("-u")?;
            let keywords = self.keywords.iter().flat_map(|(key, value)| [key, value]);
            for text in self.attributes.iter().chain(keywords) {
                if !text.is_empty() {
                    write!(out, "-{text}")?;
                }
            }
        }
        for (letter, text) in self.extensions.range('u'..) {
            write!(out, "-{letter}-{text}")?;
        }
        let mut private_use = self.private_use.iter();
        private_use.try_for_each(|text| write!(out, "-x-{text}"))
    }
}
