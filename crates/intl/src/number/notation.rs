//! Scientific and compact notation, which divide a number by a power of ten before it is rounded.

use fixed_decimal::Decimal;
use icu_decimal::provider::{Baked, DecimalCompactLongV1, DecimalCompactShortV1};
use icu_pattern::SinglePlaceholderPattern;
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::DataPayload;

use super::digits::Digits;
use crate::data::{Available, load};
use crate::options::words;

words! {
    pub enum Notation {
        Standard = "standard", Scientific = "scientific", Engineering = "engineering",
        Compact = "compact",
    }
    pub enum CompactDisplay { Short = "short", Long = "long" }
}

pub struct Scale {
    notation: Notation,
    /// By the least magnitude that each is for.
    compact_patterns: Option<DataPayload<DecimalCompactShortV1>>,
}

/// A rounded number, and the power of ten that it was divided by.
#[derive(Clone, PartialEq)]
pub struct Scaled {
    pub significand: Decimal,
    pub exponent: i16,
}

impl Scale {
    pub fn new(locale: Available, notation: Notation, display: CompactDisplay) -> Self {
        let compact_patterns = match display {
            _ if notation != Notation::Compact => None,
            CompactDisplay::Short => load(&Baked, &locale.to_data_locale(), ""),
            CompactDisplay::Long => {
                load::<DecimalCompactLongV1>(&Baked, &locale.to_data_locale(), "")
                    .map(DataPayload::cast)
            }
        };
        Self {
            notation,
            compact_patterns,
        }
    }

    /// ComputeExponentForMagnitude.
    fn exponent_for(&self, magnitude: i16) -> i16 {
        match self.notation {
            Notation::Standard => 0,
            Notation::Scientific => magnitude,
            Notation::Engineering => magnitude.div_euclid(3) * 3,
            Notation::Compact => {
                let entries = self
                    .compact_patterns
                    .iter()
                    .flat_map(|it| it.get().0.iter());
                let entry = entries.filter(|it| i16::from(it.sized) <= magnitude).last();
                entry.map_or(0, |it| {
                    (it.sized - it.variable.get_default().0.get()).into()
                })
            }
        }
    }

    /// ComputeExponent, and the rounding that follows it.
    pub fn apply(&self, mut decimal: Decimal, digits: &Digits) -> Scaled {
        if self.notation == Notation::Standard || decimal.is_zero() {
            digits.round(&mut decimal);
            return Scaled {
                significand: decimal,
                exponent: 0,
            };
        }
        let scale_for = |magnitude| {
            let exponent = self.exponent_for(magnitude);
            let mut significand = decimal.clone();
            significand.multiply_pow10(-exponent);
            digits.round(&mut significand);
            Scaled {
                significand,
                exponent,
            }
        };
        let magnitude = decimal.nonzero_magnitude_start();
        let scaled = scale_for(magnitude);
        let has_carried = !scaled.significand.is_zero() && scaled.magnitude() != magnitude;
        if has_carried {
            scale_for(magnitude + 1)
        } else {
            scaled
        }
    }

    pub fn compact_pattern(
        &self,
        scaled: &Scaled,
        rules: &PluralRules,
    ) -> Option<&SinglePlaceholderPattern> {
        let entries = self.compact_patterns.as_ref()?.get().0.iter();
        let magnitude = scaled.magnitude();
        let entry = entries
            .filter(|it| i16::from(it.sized) <= magnitude)
            .last()?;
        Some(entry.variable.get((&scaled.significand).into(), rules).1)
    }

    /// What plural rules need to know of the number.
    pub fn operands(&self, scaled: &Scaled) -> PluralOperands {
        let mut absolute = scaled.significand.absolute.clone();
        match u8::try_from(scaled.exponent) {
            Ok(exponent) if self.notation != Notation::Standard => {
                PluralOperands::from_significand_and_exponent(&absolute, exponent)
            }
            _ => {
                absolute.multiply_pow10(scaled.exponent);
                (&absolute).into()
            }
        }
    }
}

impl Scaled {
    fn magnitude(&self) -> i16 {
        self.significand.nonzero_magnitude_start() + self.exponent
    }
}
