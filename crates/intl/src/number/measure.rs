//! The names and symbols of currencies and units.

use fixed_decimal::UnsignedDecimal;
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::currency::fractions::CurrencyFractionsV1;
use icu_experimental::dimension::provider::currency::patterns::CurrencyPatternsDataV1;
use icu_experimental::provider::Baked;
use icu_plurals::{PluralCategory, PluralOperands, PluralRules};

use crate::data::{self, Available, load};
use crate::options::{Width, Word};
use crate::parts::fill;
use crate::plural_rules::{self, Category};

/// A well-formed code, in upper case.
pub fn currency_code(text: &str) -> Option<String> {
    let is_code = text.len() == 3 && text.bytes().all(|it| it.is_ascii_alphabetic());
    is_code.then(|| text.to_ascii_uppercase())
}

pub fn currency_digits(code: &str) -> i16 {
    let table = load::<CurrencyFractionsV1>(&Baked, &Default::default(), "");
    let table = table.expect("it is compiled in");
    let code = code.parse::<tinystr::TinyAsciiStr<3>>().ok();
    let own = code.and_then(|code| table.get().fractions.get_copied(&code.to_unvalidated()));
    own.unwrap_or(table.get().default).digits.into()
}

pub fn currency_symbol(locale: Available, code: &str, is_narrow: bool) -> Option<String> {
    let tables = &["symbols.narrow", "symbols"][usize::from(!is_narrow)..];
    locale.find(tables, code).map(String::from)
}

pub fn currency_name(locale: Available, code: &str) -> Option<String> {
    let name = load::<CurrencyDisplaynameV1>(&Baked, &locale.to_data_locale(), code)?;
    Some(name.get().to_string())
}

pub fn is_unit(name: &str) -> bool {
    let is_simple = |name| data::list("values", "unit").any(|known| known == name);
    match name.split_once("-per-") {
        Some((numerator, denominator)) => is_simple(numerator) && is_simple(denominator),
        None => is_simple(name),
    }
}

/// The words that go round a number, as a template for each plural category.
pub struct Measure {
    /// The type of the words' parts.
    pub kind: &'static str,
    templates: Vec<String>,
}

impl Measure {
    fn new(kind: &'static str, template: impl Fn(Category) -> String) -> Self {
        let templates = Category::ALL.iter().copied().map(template).collect();
        Self { kind, templates }
    }

    pub fn template(&self, category: PluralCategory) -> &str {
        &self.templates[Category::from(category) as usize]
    }

    pub fn of_currency(locale: Available, code: &str) -> Self {
        let data_locale = locale.to_data_locale();
        let names = load::<CurrencyExtendedDataV1>(&Baked, &data_locale, code);
        let patterns = load::<CurrencyPatternsDataV1>(&Baked, &data_locale, "");
        let patterns = patterns.expect("the root has a pattern");
        let plain_name = currency_name(locale, code).unwrap_or_else(|| code.into());
        let rules = plural_rules::cardinal(locale);
        let rules = rules.rules();
        Self::new("currency", |category| {
            let example = example_of(category, rules);
            let name = (names.as_ref()).map_or(&*plain_name, |it| it.get().get(example, rules));
            let pattern = patterns.get().get(example, rules);
            pattern.interpolate_to_string(["{0}", name])
        })
    }

    pub fn of_unit(locale: Available, name: &str, width: Width) -> Self {
        let tables = [&format!("units.{}", width.word()), "units.short"];
        let forms = |name| Forms(locale.get(&tables, name));
        let (Some((numerator, denominator)), None) =
            (name.split_once("-per-"), locale.find(&tables, name))
        else {
            let forms = forms(name);
            return Self::new("unit", |category| forms.plural(category).into());
        };
        let (numerator, denominator) = (forms(numerator), forms(denominator));
        let per = denominator
            .find("per")
            .map(String::from)
            .unwrap_or_else(|| {
                let noun = fill(denominator.plural(Category::One), &[""]);
                fill(locale.get(&tables, "per"), &["{0}", noun.trim()])
            });
        Self::new("unit", |category| fill(&per, &[numerator.plural(category)]))
    }
}

/// A number of the category, if the language has that. ICU4X gives plural forms only for numbers.
fn example_of(category: Category, rules: &PluralRules) -> PluralOperands {
    let integers = (0..=100).chain([1_000_000u32]).map(PluralOperands::from);
    let half = UnsignedDecimal::from(5u8).multiplied_pow10(-1);
    let mut examples = integers.chain([(&half).into()]);
    let example = examples.find(|&it| Category::from(rules.category_for(it)) == category);
    example.unwrap_or_default()
}

/// A unit's usual template, and then `|form:template` for each other one.
#[derive(Clone, Copy)]
struct Forms(&'static str);

impl Forms {
    fn find(self, form: &str) -> Option<&'static str> {
        (self.0.split('|')).find_map(|entry| entry.strip_prefix(form)?.strip_prefix(':'))
    }

    fn plural(self, category: Category) -> &'static str {
        let usual = self.0.split('|').next().unwrap_or_default();
        self.find(category.word()).unwrap_or(usual)
    }
}
