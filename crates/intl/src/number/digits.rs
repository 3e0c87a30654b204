//! The options that say how many digits to show, and rounding by them.

use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};
use upshift_runtime::*;

use crate::class::Record;
use crate::options::{Reader, integer_within, words};

const INCREMENTS: [i16; 15] = [
    1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000,
];

words! {
    pub enum Mode {
        Ceil = "ceil", Floor = "floor", Expand = "expand", Trunc = "trunc", HalfCeil = "halfCeil",
        HalfFloor = "halfFloor", HalfExpand = "halfExpand", HalfTrunc = "halfTrunc",
        HalfEven = "halfEven",
    }
    enum Priority { Auto = "auto", More = "morePrecision", Less = "lessPrecision" }
    enum TrailingZeros { Auto = "auto", StripIfInteger = "stripIfInteger" }
}

/// The least and the most digits.
type Bounds = [i16; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct Digits {
    pub least_whole: i16,
    fraction: Option<Bounds>,
    significant: Option<Bounds>,
    /// Which of the two holds, if there are both.
    priority: Priority,
    increment: i16,
    mode: Mode,
    trailing_zeros: TrailingZeros,
}

impl Digits {
    pub const PLAIN: Self = Self::with_fraction([0, 3], Mode::HalfExpand);

    pub const fn with_fraction(fraction: Bounds, mode: Mode) -> Self {
        Self {
            least_whole: 1,
            fraction: Some(fraction),
            significant: None,
            priority: Priority::Auto,
            increment: 1,
            mode,
            trailing_zeros: TrailingZeros::Auto,
        }
    }

    /// SetNumberFormatDigitOptions.
    pub fn read(
        isolate: &mut Isolate,
        options: Reader,
        mut default_fraction: Bounds,
        is_compact: bool,
    ) -> JsResult<Self> {
        let least_whole = options.integer(isolate, "minimumIntegerDigits", [1, 21])?;
        let least_fraction = options.value(isolate, "minimumFractionDigits")?;
        let most_fraction = options.value(isolate, "maximumFractionDigits")?;
        let least_significant = options.value(isolate, "minimumSignificantDigits")?;
        let most_significant = options.value(isolate, "maximumSignificantDigits")?;
        let increment = options.integer(isolate, "roundingIncrement", [1, 5000])?;
        if increment.is_some_and(|increment| !INCREMENTS.contains(&increment)) {
            return Err(isolate.range_error("roundingIncrement value is out of range."));
        }
        let mut digits = Self {
            least_whole: least_whole.unwrap_or(1),
            fraction: None,
            significant: None,
            increment: increment.unwrap_or(1),
            mode: options.word_or(isolate, "roundingMode", Mode::HalfExpand)?,
            priority: options.word_or(isolate, "roundingPriority", Priority::Auto)?,
            trailing_zeros: options.word_or(isolate, "trailingZeroDisplay", TrailingZeros::Auto)?,
        };
        if digits.increment != 1 {
            default_fraction[1] = default_fraction[0];
        }

        let has_significant = least_significant.or(most_significant).is_some();
        let has_fraction = least_fraction.or(most_fraction).is_some();
        let needs_both = digits.priority != Priority::Auto;
        if needs_both || has_significant {
            let name = "minimumSignificantDigits";
            let least = integer_within(isolate, least_significant, name, [1, 21])?.unwrap_or(1);
            let name = "maximumSignificantDigits";
            let most = integer_within(isolate, most_significant, name, [least, 21])?;
            digits.significant = Some([least, most.unwrap_or(21)]);
        }
        if needs_both || (!has_significant && (has_fraction || !is_compact)) {
            let given = [least_fraction, most_fraction];
            digits.fraction = Some(fraction_bounds(isolate, given, default_fraction)?);
        } else if !has_significant {
            (digits.fraction, digits.significant) = (Some([0, 0]), Some([1, 2]));
            digits.priority = Priority::More;
        }
        digits.check_increment(isolate)?;
        Ok(digits)
    }

    fn check_increment(&self, isolate: &Isolate) -> JsResult<()> {
        match self.fraction {
            _ if self.increment == 1 => Ok(()),
            _ if self.significant.is_some() => {
                Err(isolate.type_error("roundingIncrement can't go with significant digits"))
            }
            Some([least, most]) if least != most => Err(isolate.range_error(
                "With roundingIncrement, maximumFractionDigits must equal minimumFractionDigits",
            )),
            _ => Ok(()),
        }
    }

    /// FormatNumericToString.
    pub fn round(&self, decimal: &mut Decimal) {
        let (least_place, rounded) = match (self.significant, self.fraction) {
            (Some(significant), Some(fraction)) => {
                let (by_significant, rounded) = self.to_significant(decimal.clone(), significant);
                let last_place = rounded.nonzero_magnitude_start() - significant[1] + 1;
                if (last_place <= -fraction[1]) == (self.priority == Priority::More) {
                    (by_significant, rounded)
                } else {
                    self.to_fraction(std::mem::take(decimal), fraction)
                }
            }
            (Some(significant), None) => self.to_significant(std::mem::take(decimal), significant),
            (None, fraction) => {
                self.to_fraction(std::mem::take(decimal), fraction.unwrap_or_default())
            }
        };
        *decimal = rounded;
        decimal.trim_end();
        let is_integer = decimal.nonzero_magnitude_end() >= 0;
        if least_place < 0 && !(is_integer && self.trailing_zeros == TrailingZeros::StripIfInteger)
        {
            decimal.pad_end(least_place);
        }
        decimal.trim_start();
        decimal.pad_start(self.least_whole);
    }

    /// The place down to which zeros are shown, and the rounded number.
    fn to_significant(self, mut decimal: Decimal, [least, most]: Bounds) -> (i16, Decimal) {
        let place = decimal.nonzero_magnitude_start() - most + 1;
        decimal.round_with_mode(place, self.icu_mode());
        (decimal.nonzero_magnitude_start() - least + 1, decimal)
    }

    fn to_fraction(self, mut decimal: Decimal, [least, most]: Bounds) -> (i16, Decimal) {
        let (mut increment, mut place) = (self.increment, -most);
        while increment % 10 == 0 {
            (increment, place) = (increment / 10, place + 1);
        }
        let increment = match increment {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        decimal.round_with_mode_and_increment(place, self.icu_mode(), increment);
        (-least, decimal)
    }

    fn icu_mode(self) -> SignedRoundingMode {
        use SignedRoundingMode::*;
        match self.mode {
            Mode::Ceil => Ceil,
            Mode::Floor => Floor,
            Mode::HalfCeil => HalfCeil,
            Mode::HalfFloor => HalfFloor,
            Mode::Expand => Unsigned(UnsignedRoundingMode::Expand),
            Mode::Trunc => Unsigned(UnsignedRoundingMode::Trunc),
            Mode::HalfExpand => Unsigned(UnsignedRoundingMode::HalfExpand),
            Mode::HalfTrunc => Unsigned(UnsignedRoundingMode::HalfTrunc),
            Mode::HalfEven => Unsigned(UnsignedRoundingMode::HalfEven),
        }
    }

    pub fn describe_bounds(&self, record: &mut Record) -> JsResult<()> {
        record
            .add("minimumIntegerDigits", self.least_whole)?
            .add("minimumFractionDigits", self.fraction.map(|it| it[0]))?
            .add("maximumFractionDigits", self.fraction.map(|it| it[1]))?
            .add("minimumSignificantDigits", self.significant.map(|it| it[0]))?
            .add("maximumSignificantDigits", self.significant.map(|it| it[1]))?;
        Ok(())
    }

    pub fn describe_rounding(&self, record: &mut Record) -> JsResult<()> {
        record
            .add("roundingIncrement", self.increment)?
            .add("roundingMode", self.mode)?
            .add("roundingPriority", self.priority)?
            .add("trailingZeroDisplay", self.trailing_zeros)?;
        Ok(())
    }
}

fn fraction_bounds(
    isolate: &mut Isolate,
    [least, most]: [Option<Value>; 2],
    default: Bounds,
) -> JsResult<Bounds> {
    let least = integer_within(isolate, least, "minimumFractionDigits", [0, 100])?;
    let most = integer_within(isolate, most, "maximumFractionDigits", [0, 100])?;
    match (least, most) {
        (None, None) => Ok(default),
        (None, Some(most)) => Ok([default[0].min(most), most]),
        (Some(least), None) => Ok([least, default[1].max(least)]),
        (Some(least), Some(most)) if least <= most => Ok([least, most]),
        _ => Err(isolate.range_error("maximumFractionDigits value is out of range.")),
    }
}
