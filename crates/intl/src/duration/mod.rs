//! `Intl.DurationFormat`.

mod format;
mod value;

use std::sync::Arc;

use upshift_runtime::*;

use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF};
use crate::locale::NumberLocale;
use crate::options::{Reader, Word, words};
use crate::parts::Parts;
pub use value::Duration;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("DurationFormat", 0, class::construct::<DurationFormat>),
    &[&[
        Property::prototype(Intrinsic::IntlDurationFormatPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlDurationFormat),
    Property::method("resolvedOptions", 0, resolved_options),
    Property::method("format", 1, |isolate, call| {
        partition(isolate, call)?.to_string(isolate)
    }),
    Property::method("formatToParts", 1, |isolate, call| {
        partition(isolate, call)?.to_array(isolate)
    }),
    Property::to_string_tag("Intl.DurationFormat"),
]]);

words! {
    enum Unit {
        Years = "years", Months = "months", Weeks = "weeks", Days = "days", Hours = "hours",
        Minutes = "minutes", Seconds = "seconds", Milliseconds = "milliseconds",
        Microseconds = "microseconds", Nanoseconds = "nanoseconds",
    }
    enum BaseStyle { Long = "long", Short = "short", Narrow = "narrow", Digital = "digital" }
    /// A numeric unit that is less than a second is a fraction of the unit before it.
    enum Style {
        Long = "long", Short = "short", Narrow = "narrow", Numeric = "numeric",
        TwoDigit = "2-digit",
    }
    enum Display { Auto = "auto", Always = "always" }
}

impl Style {
    fn is_numeric(self) -> bool {
        self >= Self::Numeric
    }
}

pub struct DurationFormat {
    locale: NumberLocale,
    base: BaseStyle,
    /// For each unit.
    units: Vec<(Style, Display)>,
    fractional_digits: Option<i16>,
}

impl Class for DurationFormat {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlDurationFormatPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let (locale, options) = NumberLocale::resolve(isolate, arguments, |isolate, options| {
            Reader::strict(isolate, options, "Intl.DurationFormat")
        })?;
        let base = options.word_or(isolate, "style", BaseStyle::Short)?;
        let mut units: Vec<(Style, Display)> = Vec::new();
        for &unit in Unit::ALL {
            let follows_numeric = units.last().is_some_and(|(style, _)| style.is_numeric());
            units.push(read_unit(isolate, options, unit, base, follows_numeric)?);
        }
        Ok(Arc::new(Self {
            locale,
            base,
            units,
            fractional_digits: options.integer(isolate, "fractionalDigits", [0, 9])?,
        }))
    }
}

/// GetDurationUnitOptions.
fn read_unit(
    isolate: &mut Isolate,
    options: Reader,
    unit: Unit,
    base: BaseStyle,
    follows_numeric: bool,
) -> JsResult<(Style, Display)> {
    let name = unit.word();
    let is_on_clock = (Unit::Hours..=Unit::Seconds).contains(&unit);
    let last_allowed = match unit {
        _ if is_on_clock => Style::TwoDigit,
        _ if unit > Unit::Seconds => Style::Numeric,
        _ => Style::Narrow,
    };
    let allowed = |word: &str| Style::from_word(word).filter(|style| *style <= last_allowed);
    let (style, is_shown) = match (options.parsed(isolate, name, allowed)?, base) {
        (Some(style), _) => (style, true),
        (None, BaseStyle::Digital) if unit < Unit::Hours => (Style::Short, false),
        (None, BaseStyle::Digital) => (Style::Numeric, true),
        (None, _) if follows_numeric => (Style::Numeric, true),
        (None, BaseStyle::Long) => (Style::Long, false),
        (None, BaseStyle::Short) => (Style::Short, false),
        (None, BaseStyle::Narrow) => (Style::Narrow, false),
    };
    let is_fraction = unit > Unit::Seconds && style.is_numeric();
    let default = match is_shown && !is_fraction {
        true => Display::Always,
        false => Display::Auto,
    };
    let display = options.word_or(isolate, &format!("{name}Display"), default)?;
    if is_fraction && display == Display::Always {
        return Err(isolate.range_error(format!("Numeric {name} can't always be displayed")));
    }
    if follows_numeric && !style.is_numeric() {
        return Err(isolate.range_error(format!("After a numeric unit, {name} must be numeric")));
    }
    let is_padded = follows_numeric && is_on_clock;
    Ok((if is_padded { Style::TwoDigit } else { style }, display))
}

fn resolved_options(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = class::this::<DurationFormat>(isolate, call)?;
    let record = &mut Record::new(isolate);
    record
        .add("locale", this.locale.resolved.tag())?
        .add("numberingSystem", this.locale.system())?
        .add("style", this.base)?;
    for (unit, &(style, display)) in Unit::ALL.iter().zip(&this.units) {
        let name = unit.word();
        record
            .add(name, style)?
            .add(&format!("{name}Display"), display)?;
    }
    record
        .add("fractionalDigits", this.fractional_digits)?
        .finish()
}

fn partition(isolate: &mut Isolate, call: &Call) -> JsResult<Parts> {
    let this = class::this::<DurationFormat>(isolate, call)?;
    let duration = Duration::read(isolate, call.argument(0))?;
    Ok(this.format(isolate, &duration))
}
