//! Laying a duration out: a list of units in words, which may end with one like a clock's.

use fixed_decimal::{Decimal, Sign};
use icu_experimental::duration::provider::DigitalDurationDataV1;
use icu_experimental::provider::Baked;
use upshift_runtime::Isolate;

use super::{BaseStyle, Display, Duration, DurationFormat, Style, Unit};
use crate::data::load;
use crate::list_format::{ListFormat, Type};
use crate::number::digits::{Digits, Mode};
use crate::number::settings::{self, Settings};
use crate::number::{NumberFormat, Numeral};
use crate::options::{Width, Word};
use crate::parts::{LITERAL, Parts};

/// A unit that is to be shown.
struct Shown {
    unit: Unit,
    amount: Decimal,
    has_fraction: bool,
}

impl DurationFormat {
    /// PartitionDurationFormatPattern.
    pub fn format(&self, isolate: &Isolate, duration: &Duration) -> Parts {
        let mut elements: Vec<Parts> = Vec::new();
        let mut previous = None;
        for mut shown in self.shown_units(duration) {
            let unit = shown.unit;
            if elements.is_empty() && duration.is_negative() {
                shown.amount.sign = Sign::Negative;
            }
            let number = self.format_unit(isolate, shown);
            let continues_clock = previous.is_some_and(|previous: Unit| {
                self.style(previous).is_numeric() && previous as usize + 1 == unit as usize
            });
            match elements.last_mut() {
                Some(clock) if continues_clock => {
                    clock.push(LITERAL, &self.clock_separator());
                    clock.append(&number, None);
                }
                _ => elements.push(number),
            }
            previous = Some(unit);
        }

        let width = match self.base {
            BaseStyle::Long => Width::Long,
            BaseStyle::Short | BaseStyle::Digital => Width::Short,
            BaseStyle::Narrow => Width::Narrow,
        };
        let list = ListFormat::new(self.locale.data(), Type::Unit, width);
        let separators = list.separators(elements.iter().map(|it| it.text().into()));
        let mut parts = Parts::roomy();
        for (index, separator) in separators.iter().enumerate() {
            parts.push(LITERAL, separator);
            if let Some(element) = elements.get(index) {
                parts.append(element, None);
            }
        }
        parts
    }

    fn style(&self, unit: Unit) -> Style {
        self.units[unit as usize].0
    }

    fn clock_separator(&self) -> String {
        let locale = self.locale.data().to_data_locale();
        let data = load::<DigitalDurationDataV1>(&Baked, &locale, "");
        data.map_or(":".into(), |data| data.get().separator.to_string())
    }

    fn shown_units(&self, duration: &Duration) -> Vec<Shown> {
        let mut all = Vec::new();
        for (index, &unit) in Unit::ALL.iter().enumerate() {
            let next = self.units.get(index + 1);
            let has_fraction = unit >= Unit::Seconds && next.is_some_and(|it| it.0.is_numeric());
            let amount = match has_fraction {
                true => duration.with_fraction(unit),
                false => duration.whole(unit),
            };
            all.push(Shown {
                unit,
                amount,
                has_fraction,
            });
            if has_fraction {
                break;
            }
        }
        let is_wanted =
            |it: &Shown| !it.amount.is_zero() || self.units[it.unit as usize].1 == Display::Always;
        let has_whole_clock = self.style(Unit::Hours).is_numeric()
            && is_wanted(&all[Unit::Hours as usize])
            && is_wanted(&all[Unit::Seconds as usize]);
        all.retain(|it| is_wanted(it) || (it.unit == Unit::Minutes && has_whole_clock));
        all
    }

    fn format_unit(&self, isolate: &Isolate, shown: Shown) -> Parts {
        let name = shown.unit.word().trim_end_matches('s');
        let mut settings = Settings::plain(self.locale.clone());
        if shown.has_fraction {
            let bounds = self.fractional_digits.map_or([0, 9], |count| [count; 2]);
            settings.digits = Digits::with_fraction(bounds, Mode::Trunc);
        }
        let style = self.style(shown.unit);
        match Width::from_word(style.word()) {
            Some(width) => settings.style = settings::Style::Unit(name.into(), width),
            None => settings.grouping = None,
        }
        if style == Style::TwoDigit {
            settings.digits.least_whole = 2;
        }
        let number = NumberFormat::shared(isolate, settings).format(Numeral::Finite(shown.amount));
        let mut parts = Parts::roomy();
        parts.append(&number, Some(("unit", name)));
        parts
    }
}
