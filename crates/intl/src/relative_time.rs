//! `Intl.RelativeTimeFormat`.

use std::sync::Arc;

use icu_experimental::provider::Baked;
use icu_experimental::relativetime::provider::*;
use icu_provider::{DataLocale, DataMarker, DataPayload, DataProvider};
use upshift_runtime::*;

use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF};
use crate::data::load;
use crate::locale::NumberLocale;
use crate::number::NumberFormat;
use crate::number::settings::Settings;
use crate::options::{Reader, Width, Word, short_text, words};
use crate::parts::{LITERAL, Parts, Piece, pieces};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("RelativeTimeFormat", 0, class::construct::<RelativeTime>),
    &[&[
        Property::prototype(Intrinsic::IntlRelativeTimeFormatPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlRelativeTimeFormat),
    Property::method("resolvedOptions", 0, |isolate, call| {
        let this = class::this::<RelativeTime>(isolate, call)?;
        let locale = &this.numbers.settings.locale;
        Record::new(isolate)
            .add("locale", locale.resolved.tag())?
            .add("style", this.width)?
            .add("numeric", this.numeric)?
            .add("numberingSystem", locale.system())?
            .finish()
    }),
    Property::method("format", 2, |isolate, call| {
        partition(isolate, call)?.to_string(isolate)
    }),
    Property::method("formatToParts", 2, |isolate, call| {
        partition(isolate, call)?.to_array(isolate)
    }),
    Property::to_string_tag("Intl.RelativeTimeFormat"),
]]);

words! {
    enum Numeric { Always = "always", Auto = "auto" }
    enum Unit {
        Second = "second", Minute = "minute", Hour = "hour", Day = "day", Week = "week",
        Month = "month", Quarter = "quarter", Year = "year",
    }
}

struct RelativeTime {
    width: Width,
    numeric: Numeric,
    numbers: Arc<NumberFormat>,
    data_locale: DataLocale,
}

impl Class for RelativeTime {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlRelativeTimeFormatPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let (locale, options) = NumberLocale::resolve(isolate, arguments, |isolate, options| {
            Reader::coerced(isolate, options, "Intl.RelativeTimeFormat")
        })?;
        Ok(Arc::new(Self {
            width: options.word_or(isolate, "style", Width::Long)?,
            numeric: options.word_or(isolate, "numeric", Numeric::Always)?,
            data_locale: locale.data().to_data_locale(),
            numbers: NumberFormat::shared(isolate, Settings::plain(locale)),
        }))
    }
}

/// The data for all units and widths has one type.
type Phrases = DataPayload<LongDayRelativeV1>;

fn load_phrases<M>(locale: &DataLocale) -> Option<Phrases>
where
    M: DataMarker<DataStruct = RelativeTimePatternData<'static>>,
    Baked: DataProvider<M>,
{
    load::<M>(&Baked, locale, "").map(DataPayload::cast)
}

impl RelativeTime {
    fn phrases(&self, unit: Unit) -> Phrases {
        let locale = &self.data_locale;
        macro_rules! by_unit_and_width {
            ($($unit:ident: $long:ident $short:ident $narrow:ident,)*) => {
                match (unit, self.width) {$(
                    (Unit::$unit, Width::Long) => load_phrases::<$long>(locale),
                    (Unit::$unit, Width::Short) => load_phrases::<$short>(locale),
                    (Unit::$unit, Width::Narrow) => load_phrases::<$narrow>(locale),
                )*}
            };
        }
        let phrases = by_unit_and_width! {
            Second: LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1,
            Minute: LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1,
            Hour: LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1,
            Day: LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1,
            Week: LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1,
            Month: LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1,
            Quarter: LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1,
            Year: LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1,
        };
        phrases.expect("the root has relative times")
    }

    /// PartitionRelativeTimePattern.
    fn format(&self, value: f64, unit: Unit) -> Parts {
        let phrases = self.phrases(unit);
        let phrases = phrases.get();
        let mut parts = Parts::default();
        if self.numeric == Numeric::Auto
            && value == f64::from(value as i8)
            && let Some(phrase) = phrases.relatives.get(&(value as i8))
        {
            parts.push(LITERAL, phrase);
            return parts;
        }
        let forms = match value.is_sign_negative() {
            true => &phrases.past,
            false => &phrases.future,
        };
        let operands = self.numbers.operands(value.abs().into());
        let pattern = forms.get(operands, self.numbers.plural_rules());
        for piece in pieces(&pattern.interpolate_to_string(["{0}"])) {
            match piece {
                Piece::Text(text) => parts.push(LITERAL, text),
                Piece::Argument(_) => {
                    let number = self.numbers.format(value.abs().into());
                    parts.append(&number, Some(("unit", unit.word())));
                }
            }
        }
        parts
    }
}

fn partition(isolate: &mut Isolate, call: &Call) -> JsResult<Parts> {
    let this = class::this::<RelativeTime>(isolate, call)?;
    let value = call.argument(0).to_number(isolate)?;
    let name = short_text(isolate, call.argument(1))?;
    if !value.is_finite() {
        let method = call.callee_name(isolate);
        return Err(isolate.range_error(format!("{method} needs a finite number")));
    }
    let unit = Unit::from_word(name.strip_suffix('s').unwrap_or(&name));
    let invalid = || isolate.range_error(format!("Invalid unit argument for format() '{name}'"));
    Ok(this.format(value, unit.ok_or_else(invalid)?))
}
