//! Laying a number out. It has three layers: the digits; round them the sign, the symbol of a
//! currency and a compact suffix; and round those the name of a unit. A range may share the outer
//! two.

use fixed_decimal::{Sign, UnsignedDecimal};
use icu_plurals::{PluralCategory, PluralOperands, PluralRules, PluralRulesWithRanges};
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use super::measure::{self, Measure};
use super::notation::{CompactDisplay, Notation, Scale, Scaled};
use super::settings::{CurrencyDisplay, CurrencySign, Grouping, Settings, SignDisplay, Style};
use super::symbols::Symbols;
use super::value::Numeral;
use crate::options::Width;
use crate::parts::{END, LITERAL, Note, Parts, SHARED, START};
use crate::plural_rules;

/// One of CLDR's patterns, such as `¤#,##0.00;(¤#,##0.00)`.
struct Pattern {
    /// What comes before the digits, and what after.
    positive: [&'static str; 2],
    negative: Option<[&'static str; 2]>,
    /// The size of the last group, and of the others.
    groups: Option<[i16; 2]>,
}

impl Pattern {
    fn parse(text: &'static str) -> Self {
        let split = |text: &'static str| {
            let start = text.find(['#', '0']).unwrap_or(0);
            let end = text.rfind(['#', '0']).map_or(0, |last| last + 1);
            ([&text[..start], &text[end..]], &text[start..end])
        };
        let mut halves = text.split(';').map(split);
        let (positive, digits) = halves.next().unwrap_or_default();
        let whole = digits.split('.').next().unwrap_or_default();
        let sizes = Vec::from_iter(whole.split(',').skip(1).map(|group| group.len() as i16));
        Self {
            positive,
            negative: halves.next().map(|(affixes, _)| affixes),
            groups: sizes.last().map(|&last| [last, sizes[0]]),
        }
    }
}

/// What stands before and after the next layer in.
#[derive(Default, PartialEq)]
struct Affixes {
    before: Parts,
    after: Parts,
    /// Some words take the number's place, like the French "mille".
    hides_number: bool,
}

impl Affixes {
    fn of_template(kind: &'static str, template: &str) -> Self {
        let mut affixes = Self::default();
        let halves = template.split_once("{0}");
        let (before, after) = halves.unwrap_or((template, ""));
        affixes.before.push_trimmed(kind, before);
        affixes.after.push_trimmed(kind, after);
        affixes.hides_number = halves.is_none();
        affixes
    }

    fn length(&self) -> usize {
        self.before.text().chars().count() + self.after.text().chars().count()
    }

    fn surround(&self, inner: Parts, note: Option<Note>) -> Parts {
        if self.length() == 0 && note.is_none() {
            return inner;
        }
        let mut parts = Parts::roomy();
        parts.append(&self.before, note);
        if !self.hides_number {
            parts.append(&inner, note);
        }
        parts.append(&self.after, note);
        parts
    }
}

/// A number's inner two layers, and its plural category if a name needs that.
#[derive(PartialEq)]
struct Layers {
    digits: Parts,
    signs: Affixes,
    category: PluralCategory,
}

pub struct NumberFormat {
    pub settings: Settings,
    symbols: Symbols,
    pattern: Pattern,
    scale: Scale,
    /// How many digits must come before the last group for groups to be parted.
    least_leading: Option<i16>,
    currency_symbol: String,
    measure: Option<Measure>,
    plurals: PluralRulesWithRanges<PluralRules>,
}

impl NumberFormat {
    pub fn new(settings: Settings) -> Self {
        let locale = settings.locale.data();
        let mut symbols = Symbols::new(&settings.locale);
        let is_compact = settings.notation == Notation::Compact;
        let mut compact_display = settings.compact_display;
        let mut pattern = symbols.get("decimalPattern");
        let (mut currency_symbol, mut measure) = (String::new(), None);
        match &settings.style {
            Style::Decimal => {}
            Style::Percent if is_compact => {
                measure = Some(Measure::of_unit(locale, "percent", Width::Short));
            }
            Style::Percent => pattern = symbols.get("percentPattern"),
            Style::Unit(name, width)
                if name == "percent" && *width != Width::Long && !is_compact =>
            {
                pattern = symbols.get("percentPattern");
            }
            Style::Unit(name, width) => measure = Some(Measure::of_unit(locale, name, *width)),
            Style::Currency(code, display, sign) => {
                let own = |key| locale.find(&["currencies"], &format!("{code}.{key}"));
                let decimal = own("decimal").or(symbols.find("currencyDecimal"));
                let group = own("group").or(symbols.find("currencyGroup"));
                symbols.decimal = decimal.unwrap_or(symbols.decimal);
                symbols.group = group.unwrap_or(symbols.group);
                if *display == CurrencyDisplay::Name {
                    measure = Some(Measure::of_currency(locale, code));
                } else {
                    pattern = own("pattern").unwrap_or(symbols.get(match sign {
                        CurrencySign::Accounting => "accountingPattern",
                        CurrencySign::Standard => "currencyPattern",
                    }));
                    let is_narrow = *display == CurrencyDisplay::NarrowSymbol;
                    currency_symbol = measure::currency_symbol(locale, code, is_narrow)
                        .filter(|_| *display != CurrencyDisplay::Code)
                        .unwrap_or_else(|| code.clone());
                    compact_display = CompactDisplay::Short;
                }
            }
        }
        let usual_leading = symbols.get("minimumGrouping").parse().unwrap_or(1);
        Self {
            pattern: Pattern::parse(pattern),
            scale: Scale::new(locale, settings.notation, compact_display),
            least_leading: settings.grouping.map(|grouping| match grouping {
                Grouping::Always => 1,
                Grouping::Auto => usual_leading,
                Grouping::Min2 => 2,
            }),
            plurals: plural_rules::cardinal(locale),
            settings,
            symbols,
            currency_symbol,
            measure,
        }
    }

    pub fn format(&self, numeral: Numeral) -> Parts {
        self.assemble(self.layers(numeral, false), None)
    }

    /// Shares what ICU4C shares, which is what browsers show.
    pub fn format_range(&self, start: Numeral, end: Numeral) -> Parts {
        let (first, second) = (self.layers(start.clone(), false), self.layers(end, false));
        if first == second {
            return self.assemble(self.layers(start, true), Some(SHARED));
        }
        let shares_signs = first.signs == second.signs && first.signs.length() > 1;
        let is_crowded = (!shares_signs && first.signs.length() > 0) || self.has_exponent();
        let template = self.symbols.get("range");
        let separator = template.trim_start_matches("{0}").trim_end_matches("{1}");
        let separator = match is_crowded && separator.trim() == separator {
            true => format!(" {separator} "),
            false => separator.into(),
        };

        let category = self.plurals.resolve_range(first.category, second.category);
        let mut shared_signs = Affixes::default();
        let mut parts = Parts::roomy();
        for (layers, note) in [(first, START), (second, END)] {
            if shares_signs {
                parts.append(&layers.digits, Some(note));
                shared_signs = layers.signs;
            } else {
                parts.append(&layers.signs.surround(layers.digits, None), Some(note));
            }
            if note == START {
                parts.push(LITERAL, &separator);
            }
        }
        let name = Affixes {
            hides_number: false,
            ..self.name(category)
        };
        name.surround(shared_signs.surround(parts, None), Some(SHARED))
    }

    /// What plural rules need to know of the number as it is shown.
    pub fn operands(&self, numeral: Numeral) -> PluralOperands {
        let scaled = self.round(numeral);
        scaled
            .map(|it| self.scale.operands(&it))
            .unwrap_or_default()
    }

    pub fn plural_rules(&self) -> &PluralRules {
        self.plurals.rules()
    }

    fn category_of(&self, scaled: &Scaled) -> PluralCategory {
        let operands = self.scale.operands(scaled);
        self.plurals.rules().category_for(operands)
    }

    fn has_exponent(&self) -> bool {
        let notation = self.settings.notation;
        matches!(notation, Notation::Scientific | Notation::Engineering)
    }

    fn assemble(&self, layers: Layers, note: Option<Note>) -> Parts {
        let signed = layers.signs.surround(layers.digits, None);
        self.name(layers.category).surround(signed, note)
    }

    fn name(&self, category: PluralCategory) -> Affixes {
        let affixes = |it: &Measure| Affixes::of_template(it.kind, it.template(category));
        self.measure.as_ref().map(affixes).unwrap_or_default()
    }

    fn round(&self, numeral: Numeral) -> Option<Scaled> {
        let Numeral::Finite(mut decimal) = numeral else {
            return None;
        };
        if self.settings.style == Style::Percent {
            decimal.multiply_pow10(2);
        }
        Some(self.scale.apply(decimal, &self.settings.digits))
    }

    fn layers(&self, numeral: Numeral, is_approximate: bool) -> Layers {
        let mut digits = Parts::roomy();
        let (mut sign, mut is_zero) = (Sign::None, true);
        match &numeral {
            Numeral::NotANumber => digits.push("nan", self.symbols.get("nan")),
            Numeral::Infinite(its_sign) => {
                (sign, is_zero) = (*its_sign, false);
                digits.push("infinity", self.symbols.get("infinity"));
            }
            Numeral::Finite(decimal) => sign = decimal.sign,
        }
        let mut compact = Affixes::default();
        let mut category = PluralCategory::Other;
        let scaled = self.round(numeral);
        if let Some(scaled) = &scaled {
            is_zero = scaled.significand.is_zero();
            self.write_digits(&mut digits, &scaled.significand.absolute);
            if self.has_exponent() {
                self.write_exponent(&mut digits, scaled.exponent);
            }
            if let Some(pattern) = self.scale.compact_pattern(scaled, self.plurals.rules()) {
                compact = Affixes::of_template("compact", &pattern.interpolate_to_string(["{0}"]));
            }
            if self.measure.is_some() {
                category = self.category_of(scaled);
            }
        }
        let sign = self.shown_sign(sign == Sign::Negative, is_zero);
        Layers {
            digits,
            signs: self.signs(sign, is_approximate, compact, scaled.is_some()),
            category,
        }
    }

    fn shown_sign(&self, is_negative: bool, is_zero: bool) -> Sign {
        use SignDisplay::*;
        match self.settings.sign_display {
            Never => Sign::None,
            ExceptZero | Negative if is_zero => Sign::None,
            _ if is_negative => Sign::Negative,
            Always | ExceptZero => Sign::Positive,
            Auto | Negative => Sign::None,
        }
    }

    fn write_digits(&self, parts: &mut Parts, decimal: &UnsignedDecimal) {
        let (lowest, highest) = decimal.magnitude_range().into_inner();
        let write = |parts: &mut Parts, kind, low: i16, high: i16| {
            let digit = |place| self.symbols.digits[usize::from(decimal.digit_at(place))];
            parts.write(kind, None, |text| {
                text.extend((low..=high).rev().map(digit))
            });
        };
        let mut high = highest;
        if let (Some([last, others]), Some(leading)) = (self.pattern.groups, self.least_leading)
            && highest + 1 >= last + leading
        {
            while high >= last {
                let low = high - (high - last) % others;
                write(parts, "integer", low, high);
                parts.push("group", self.symbols.group);
                high = low - 1;
            }
        }
        write(parts, "integer", 0, high);
        if lowest < 0 {
            parts.push("decimal", self.symbols.decimal);
            write(parts, "fraction", lowest, -1);
        }
    }

    fn write_exponent(&self, parts: &mut Parts, exponent: i16) {
        parts.push_trimmed("exponentSeparator", self.symbols.get("exponential"));
        if exponent < 0 {
            parts.push_trimmed("exponentMinusSign", self.symbols.minus);
        }
        parts.write("exponentInteger", None, |text| {
            (self.symbols).write_integer(text, exponent.unsigned_abs().into(), 1);
        });
    }

    fn signs(
        &self,
        sign: Sign,
        is_approximate: bool,
        compact: Affixes,
        is_finite: bool,
    ) -> Affixes {
        let is_signed = sign != Sign::None || is_approximate;
        let has_place_for_sign = |affixes: &[&str; 2]| affixes.iter().any(|it| it.contains('-'));
        let negative = (self.pattern.negative)
            .filter(|affixes| sign == Sign::Negative || (is_signed && has_place_for_sign(affixes)));
        let [before, after] = negative.unwrap_or(self.pattern.positive);

        let mut signs = Affixes::default();
        let write = |parts: &mut Parts, affix| self.write_affix(parts, affix, sign, is_approximate);
        if is_signed && negative.is_none() {
            write(&mut signs.before, "-");
        }
        write(&mut signs.before, before);
        let symbol = &self.currency_symbol;
        let touches = |between: &Parts| is_finite && between.text().is_empty();
        if before.ends_with('¤') && touches(&compact.before) && symbol.ends_with(needs_space) {
            signs.before.push(LITERAL, "\u{a0}");
        }
        signs.before.append(&compact.before, None);
        signs.after.append(&compact.after, None);
        if after.starts_with('¤') && touches(&compact.after) && symbol.starts_with(needs_space) {
            signs.after.push(LITERAL, "\u{a0}");
        }
        write(&mut signs.after, after);
        signs.hides_number = compact.hides_number;
        signs
    }

    fn write_affix(&self, parts: &mut Parts, affix: &str, sign: Sign, is_approximate: bool) {
        let is_unit = matches!(self.settings.style, Style::Unit(..));
        for character in affix.chars() {
            match character {
                '¤' => parts.push_trimmed("currency", &self.currency_symbol),
                '%' if is_unit => parts.push_trimmed("unit", self.symbols.percent),
                '%' => parts.push_trimmed("percentSign", self.symbols.percent),
                '-' => {
                    if is_approximate {
                        let symbol = self.symbols.get("approximatelySign");
                        parts.push_trimmed("approximatelySign", symbol);
                    }
                    match sign {
                        Sign::Negative => parts.push_trimmed("minusSign", self.symbols.minus),
                        Sign::Positive => parts.push_trimmed("plusSign", self.symbols.plus),
                        Sign::None => {}
                    }
                }
                _ => parts.write(LITERAL, None, |text| text.push(character)),
            }
        }
    }
}

/// Whether a currency that ends in this character must be parted from a digit.
fn needs_space(character: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    let is_distinct = GeneralCategoryGroup::Symbol.union(GeneralCategoryGroup::Separator);
    !is_distinct.contains(category)
}
