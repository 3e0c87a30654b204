//! Options objects. Every method reads its options in alphabetical order, and judges how they go
//! together only afterwards.

use std::str::FromStr;

use temporal_rs::options::*;
use temporal_rs::parsers::Precision;
use upshift_runtime::*;

use crate::convert::{get, invalid, optional, require_string, to_truncated};

#[derive(Clone, Copy)]
pub enum Options {
    None,
    Object(Object),
    /// A string that stands for an object with this one option.
    Only(&'static str, Value),
}

impl Options {
    /// GetOptionsObject.
    pub fn new(isolate: &Isolate, value: Value) -> JsResult<Self> {
        match value.as_object() {
            Some(object) => Ok(Self::Object(object)),
            None if value.is_undefined() => Ok(Self::None),
            None => Err(isolate.type_error(format!(
                "The options must be an object, not {}",
                value.describe(isolate)
            ))),
        }
    }

    /// Options that can't be left out, though a string may stand for the main one.
    pub fn required(isolate: &Isolate, value: Value, main: &'static str) -> JsResult<Self> {
        if value.is_undefined() {
            return Err(isolate.type_error(format!("The {main} option is required")));
        }
        match value.is_string() {
            true => Ok(Self::Only(main, value)),
            false => Self::new(isolate, value),
        }
    }

    pub fn get(self, isolate: &mut Isolate, key: &str) -> JsResult<Value> {
        match self {
            Self::Object(object) => get(isolate, object, key),
            Self::Only(only, value) if only == key => Ok(value),
            _ => Ok(Value::UNDEFINED),
        }
    }

    /// GetOption, for one of a few strings.
    pub fn choice<T: FromStr>(self, isolate: &mut Isolate, key: &str) -> JsResult<Option<T>> {
        optional(self.get(isolate, key)?, |value| {
            let string = value.to_string(isolate)?.into();
            let choice = require_string(isolate, string, key)?.parse();
            choice.map_err(|_| invalid(isolate, key, string))
        })
    }

    pub fn choice_or_default<T: FromStr + Default>(
        self,
        isolate: &mut Isolate,
        key: &str,
    ) -> JsResult<T> {
        self.choice(isolate, key).map(Option::unwrap_or_default)
    }

    /// GetRoundingIncrementOption.
    pub fn increment(self, isolate: &mut Isolate) -> JsResult<Option<RoundingIncrement>> {
        const KEY: &str = "roundingIncrement";
        optional(self.get(isolate, KEY)?, |value| {
            let increment = to_truncated(isolate, value, KEY)?;
            RoundingIncrement::try_from(increment)
                .map_err(|_| invalid(isolate, KEY, Value::number(isolate, increment)))
        })
    }

    /// GetTemporalFractionalSecondDigitsOption.
    pub fn digits(self, isolate: &mut Isolate) -> JsResult<Precision> {
        const KEY: &str = "fractionalSecondDigits";
        let value = self.get(isolate, KEY)?;
        match value.as_number() {
            Some(digits) if (0.0..10.0).contains(&digits) => Ok(Precision::Digit(digits as u8)),
            Some(_) => Err(invalid(isolate, KEY, value)),
            None if value.is_undefined() => Ok(Precision::Auto),
            None => match value.to_string(isolate)? {
                text if text.to_rust_string(isolate) == "auto" => Ok(Precision::Auto),
                text => Err(invalid(isolate, KEY, text.into())),
            },
        }
    }

    /// How `toString` rounds, given what [`Self::digits`] found.
    pub fn text_rounding(
        self,
        isolate: &mut Isolate,
        precision: Precision,
    ) -> JsResult<ToStringRoundingOptions> {
        Ok(ToStringRoundingOptions {
            precision,
            rounding_mode: self.choice(isolate, "roundingMode")?,
            smallest_unit: self.choice(isolate, "smallestUnit")?,
        })
    }

    /// The last three options of `round`.
    pub fn rounding(self, isolate: &mut Isolate) -> JsResult<RoundingOptions> {
        let mut rounding = RoundingOptions::default();
        rounding.increment = self.increment(isolate)?;
        rounding.rounding_mode = self.choice(isolate, "roundingMode")?;
        rounding.smallest_unit = self.unit(isolate, "smallestUnit")?;
        Ok(rounding)
    }

    /// A unit that can't be `auto`. It must be the last option to be read.
    pub fn unit(self, isolate: &mut Isolate, key: &str) -> JsResult<Option<Unit>> {
        match self.choice(isolate, key)? {
            Some(Unit::Auto) => Err(isolate.range_error(format!("Invalid {key}: auto"))),
            unit => Ok(unit),
        }
    }
}

pub fn missing(isolate: &Isolate, key: &str) -> Thrown {
    isolate.range_error(format!("The {key} option is required"))
}

/// GetTemporalOverflowOption.
pub fn overflow(isolate: &mut Isolate, options: Value) -> JsResult<Overflow> {
    Options::new(isolate, options)?.choice_or_default(isolate, "overflow")
}

/// GetTemporalShowCalendarNameOption.
pub fn calendar_name(isolate: &mut Isolate, options: Value) -> JsResult<DisplayCalendar> {
    Options::new(isolate, options)?.choice_or_default(isolate, "calendarName")
}

/// The options of `toString`, for a time or a duration.
pub fn text_rounding(isolate: &mut Isolate, options: Value) -> JsResult<ToStringRoundingOptions> {
    let options = Options::new(isolate, options)?;
    let digits = options.digits(isolate)?;
    options.text_rounding(isolate, digits)
}

/// The argument of `round`, for anything but a duration.
pub fn round_to(isolate: &mut Isolate, options: Value) -> JsResult<RoundingOptions> {
    Options::required(isolate, options, "smallestUnit")?.rounding(isolate)
}

/// GetDifferenceSettings.
pub fn difference(isolate: &mut Isolate, options: Value) -> JsResult<DifferenceSettings> {
    let options = Options::new(isolate, options)?;
    let mut settings = DifferenceSettings::default();
    settings.largest_unit = options.choice(isolate, "largestUnit")?;
    let rounding = options.rounding(isolate)?;
    settings.increment = rounding.increment;
    settings.rounding_mode = rounding.rounding_mode;
    settings.smallest_unit = rounding.smallest_unit;
    Ok(settings)
}
