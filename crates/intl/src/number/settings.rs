//! The options of `Intl.NumberFormat`.

use upshift_runtime::*;

use super::digits::Digits;
use super::measure;
use super::notation::{CompactDisplay, Notation};
use crate::class::Record;
use crate::locale::NumberLocale;
use crate::options::{Reader, Width, Word, short_text, words};

words! {
    enum StyleName {
        Decimal = "decimal", Percent = "percent", Currency = "currency", Unit = "unit",
    }
    pub enum CurrencyDisplay {
        Code = "code", Symbol = "symbol", NarrowSymbol = "narrowSymbol", Name = "name",
    }
    pub enum CurrencySign { Standard = "standard", Accounting = "accounting" }
    pub enum Grouping { Always = "always", Auto = "auto", Min2 = "min2" }
    pub enum SignDisplay {
        Auto = "auto", Never = "never", Always = "always", ExceptZero = "exceptZero",
        Negative = "negative",
    }
}

#[derive(Clone, PartialEq)]
pub enum Style {
    Decimal,
    Percent,
    Currency(String, CurrencyDisplay, CurrencySign),
    Unit(String, Width),
}

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub locale: NumberLocale,
    pub style: Style,
    pub digits: Digits,
    pub notation: Notation,
    pub compact_display: CompactDisplay,
    pub grouping: Option<Grouping>,
    pub sign_display: SignDisplay,
}

impl Settings {
    /// What no options give.
    pub fn plain(locale: NumberLocale) -> Self {
        Self {
            locale,
            style: Style::Decimal,
            digits: Digits::PLAIN,
            notation: Notation::Standard,
            compact_display: CompactDisplay::Short,
            grouping: Some(Grouping::Auto),
            sign_display: SignDisplay::Auto,
        }
    }

    pub fn read(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Self> {
        let (locale, options) = NumberLocale::resolve(isolate, arguments, |isolate, options| {
            Reader::coerced(isolate, options, "Intl.NumberFormat")
        })?;
        let style = read_style(isolate, options)?;
        let notation = options.word_or(isolate, "notation", Notation::Standard)?;
        let default_fraction = match &style {
            Style::Currency(code, ..) if notation == Notation::Standard => {
                [measure::currency_digits(code); 2]
            }
            Style::Percent => [0, 0],
            _ => [0, 3],
        };
        let is_compact = notation == Notation::Compact;
        Ok(Self {
            locale,
            style,
            notation,
            digits: Digits::read(isolate, options, default_fraction, is_compact)?,
            compact_display: options.word_or(isolate, "compactDisplay", CompactDisplay::Short)?,
            grouping: read_grouping(isolate, options, is_compact)?,
            sign_display: options.word_or(isolate, "signDisplay", SignDisplay::Auto)?,
        })
    }

    pub fn describe(&self, isolate: &mut Isolate) -> JsResult<Value> {
        let record = &mut Record::new(isolate);
        record
            .add("locale", self.locale.resolved.tag())?
            .add("numberingSystem", self.locale.system())?;
        match &self.style {
            Style::Decimal => record.add("style", StyleName::Decimal)?,
            Style::Percent => record.add("style", StyleName::Percent)?,
            Style::Currency(code, display, sign) => record
                .add("style", StyleName::Currency)?
                .add("currency", code.as_str())?
                .add("currencyDisplay", *display)?
                .add("currencySign", *sign)?,
            Style::Unit(name, width) => record
                .add("style", StyleName::Unit)?
                .add("unit", name.as_str())?
                .add("unitDisplay", *width)?,
        };
        self.digits.describe_bounds(record)?;
        match self.grouping {
            Some(grouping) => record.add("useGrouping", grouping)?,
            None => record.add("useGrouping", false)?,
        };
        let is_compact = self.notation == Notation::Compact;
        record
            .add("notation", self.notation)?
            .add("compactDisplay", is_compact.then_some(self.compact_display))?
            .add("signDisplay", self.sign_display)?;
        self.digits.describe_rounding(record)?;
        record.finish()
    }
}

/// SetNumberFormatUnitOptions.
fn read_style(isolate: &mut Isolate, options: Reader) -> JsResult<Style> {
    let name = options.word_or(isolate, "style", StyleName::Decimal)?;
    let currency = options.parsed(isolate, "currency", measure::currency_code)?;
    if name == StyleName::Currency && currency.is_none() {
        return Err(isolate.type_error("Currency code is required with currency style."));
    }
    let display = options.word_or(isolate, "currencyDisplay", CurrencyDisplay::Symbol)?;
    let sign = options.word_or(isolate, "currencySign", CurrencySign::Standard)?;
    let unit = options.parsed(isolate, "unit", |unit| {
        measure::is_unit(unit).then(|| unit.to_owned())
    })?;
    if name == StyleName::Unit && unit.is_none() {
        return Err(isolate.type_error("Unit is required with unit style."));
    }
    let width = options.word_or(isolate, "unitDisplay", Width::Short)?;
    Ok(match (name, currency, unit) {
        (StyleName::Currency, Some(code), _) => Style::Currency(code, display, sign),
        (StyleName::Unit, _, Some(unit)) => Style::Unit(unit, width),
        (StyleName::Percent, ..) => Style::Percent,
        _ => Style::Decimal,
    })
}

fn read_grouping(
    isolate: &mut Isolate,
    options: Reader,
    is_compact: bool,
) -> JsResult<Option<Grouping>> {
    let default = if is_compact {
        Grouping::Min2
    } else {
        Grouping::Auto
    };
    let text = match options.value(isolate, "useGrouping")? {
        None => return Ok(Some(default)),
        Some(value) if value == Value::TRUE => return Ok(Some(Grouping::Always)),
        Some(value) if !value.to_boolean() => return Ok(None),
        Some(value) => short_text(isolate, value)?,
    };
    let grouping = Grouping::from_word(&text);
    let grouping = grouping.or(matches!(text.as_str(), "true" | "false").then_some(default));
    let invalid = || options.out_of_range(isolate, "useGrouping", &text);
    grouping.map(Some).ok_or_else(invalid)
}
