//! `Intl.PluralRules`.

use std::sync::Arc;

use icu_plurals::{PluralCategory, PluralRulesWithRanges};
use upshift_runtime::*;

use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF, ToValue};
use crate::data::Available;
use crate::locale::resolve_plain;
use crate::number::digits::Digits;
use crate::number::notation::{CompactDisplay, Notation, Scale, Scaled};
use crate::number::{Numeral, read_range};
use crate::options::{Reader, words};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("PluralRules", 0, class::construct::<PluralRules>),
    &[&[
        Property::prototype(Intrinsic::IntlPluralRulesPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlPluralRules),
    Property::method("resolvedOptions", 0, resolved_options),
    Property::method("select", 1, |isolate, call| {
        let rules = class::this::<PluralRules>(isolate, call)?;
        let rounded = rules.round(Numeral::read(isolate, call.argument(0))?);
        Ok(Category::from(rules.select(rounded.as_ref())).to_value(isolate))
    }),
    Property::method("selectRange", 2, select_range),
    Property::to_string_tag("Intl.PluralRules"),
]]);

words! {
    enum Type { Cardinal = "cardinal", Ordinal = "ordinal" }
    pub enum Category {
        Zero = "zero", One = "one", Two = "two", Few = "few", Many = "many", Other = "other",
    }
}

impl From<PluralCategory> for Category {
    fn from(category: PluralCategory) -> Self {
        match category {
            PluralCategory::Zero => Self::Zero,
            PluralCategory::One => Self::One,
            PluralCategory::Two => Self::Two,
            PluralCategory::Few => Self::Few,
            PluralCategory::Many => Self::Many,
            PluralCategory::Other => Self::Other,
        }
    }
}

type Rules = PluralRulesWithRanges<icu_plurals::PluralRules>;

pub fn cardinal(locale: Available) -> Rules {
    Rules::try_new_cardinal((&locale.to_icu()).into()).expect("the root has plural rules")
}

fn ordinal(locale: Available) -> Rules {
    Rules::try_new_ordinal((&locale.to_icu()).into()).expect("the root has plural rules")
}

struct PluralRules {
    locale: Available,
    kind: Type,
    notation: Notation,
    compact_display: CompactDisplay,
    digits: Digits,
    scale: Scale,
    rules: Rules,
}

impl Class for PluralRules {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlPluralRulesPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let (locale, options) = resolve_plain(isolate, arguments, |isolate, options| {
            Reader::coerced(isolate, options, "Intl.PluralRules")
        })?;
        let kind = options.word_or(isolate, "type", Type::Cardinal)?;
        let notation = options.word_or(isolate, "notation", Notation::Standard)?;
        let compact_display = options.word_or(isolate, "compactDisplay", CompactDisplay::Short)?;
        Ok(Arc::new(Self {
            locale,
            kind,
            notation,
            compact_display,
            digits: Digits::read(isolate, options, [0, 3], notation == Notation::Compact)?,
            scale: Scale::new(locale, notation, compact_display),
            rules: match kind {
                Type::Cardinal => cardinal(locale),
                Type::Ordinal => ordinal(locale),
            },
        }))
    }
}

impl PluralRules {
    /// None if it is not finite.
    fn round(&self, numeral: Numeral) -> Option<Scaled> {
        match numeral {
            Numeral::Finite(decimal) => Some(self.scale.apply(decimal, &self.digits)),
            _ => None,
        }
    }

    fn select(&self, rounded: Option<&Scaled>) -> PluralCategory {
        rounded.map_or(PluralCategory::Other, |it| {
            self.rules.rules().category_for(self.scale.operands(it))
        })
    }
}

fn select_range(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = class::this::<PluralRules>(isolate, call)?;
    let (start, end) = read_range(isolate, call)?;
    let (start, end) = (this.round(start), this.round(end));
    let mut category = this.select(start.as_ref());
    if start != end {
        category = (this.rules).resolve_range(category, this.select(end.as_ref()));
    }
    Ok(Category::from(category).to_value(isolate))
}

fn resolved_options(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = class::this::<PluralRules>(isolate, call)?;
    let mut categories = Vec::from_iter(this.rules.rules().categories().map(Category::from));
    categories.sort_unstable();
    let is_compact = this.notation == Notation::Compact;
    let record = &mut Record::new(isolate);
    record
        .add("locale", this.locale.name())?
        .add("type", this.kind)?
        .add("notation", this.notation)?
        .add("compactDisplay", is_compact.then_some(this.compact_display))?;
    this.digits.describe_bounds(record)?;
    record.add("pluralCategories", categories)?;
    this.digits.describe_rounding(record)?;
    record.finish()
}
