//! `Intl.NumberFormat`, and `toLocaleString` of numbers and BigInts.

pub mod digits;
mod format;
pub mod measure;
pub mod notation;
pub mod settings;
pub mod symbols;
mod value;

use std::sync::Arc;

use upshift_builtins::common::this_primitive;
use upshift_runtime::*;

use crate::cache;
use crate::class::{self, Class, SUPPORTED_LOCALES_OF, legacy};
use crate::parts::Parts;
pub use format::NumberFormat;
use settings::Settings;
pub use value::Numeral;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("NumberFormat", 0, legacy::construct::<NumberFormat>),
    &[&[
        Property::prototype(Intrinsic::IntlNumberFormatPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlNumberFormat),
    Property::method("resolvedOptions", 0, |isolate, call| {
        let call = unwrap(isolate, call)?;
        let format = class::this::<NumberFormat>(isolate, &call)?;
        format.settings.describe(isolate)
    }),
    Property::method("formatToParts", 1, |isolate, call| {
        let format = class::this::<NumberFormat>(isolate, call)?;
        let numeral = Numeral::read(isolate, call.argument(0))?;
        format.format(numeral).to_array(isolate)
    }),
    Property::getter("format", |isolate, call| {
        let call = unwrap(isolate, call)?;
        class::bound::<NumberFormat>(isolate, &call, &FORMAT)
    }),
    Property::method("formatRange", 2, |isolate, call| {
        range(isolate, call)?.to_string(isolate)
    }),
    Property::method("formatRangeToParts", 2, |isolate, call| {
        range(isolate, call)?.to_array(isolate)
    }),
    Property::to_string_tag("Intl.NumberFormat"),
]]);

static FORMAT: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    let numeral = Numeral::read(isolate, call.argument(0))?;
    let parts = class::captured::<NumberFormat>(isolate, call).format(numeral);
    parts.to_string(isolate)
});

pub const NUMBER_METHODS: &[Property] =
    &[Property::method("toLocaleString", 0, |isolate, call| {
        let number = this_primitive(isolate, call, "Number", Value::as_number)?;
        let format = for_method(isolate, call)?;
        format.format(number.into()).to_string(isolate)
    })];

pub const BIGINT_METHODS: &[Property] =
    &[Property::method("toLocaleString", 0, |isolate, call| {
        let integer = this_primitive(isolate, call, "BigInt", Value::cast::<BigInt>)?;
        let format = for_method(isolate, call)?;
        let numeral = Numeral::of_bigint(isolate, integer)?;
        format.format(numeral).to_string(isolate)
    })];

impl Class for NumberFormat {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlNumberFormatPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let settings = Settings::read(isolate, arguments)?;
        Ok(Self::shared(isolate, settings))
    }
}

impl NumberFormat {
    pub fn shared(isolate: &Isolate, settings: Settings) -> Arc<Self> {
        cache::by_key(isolate, settings, Self::new)
    }
}

fn unwrap<'a>(isolate: &mut Isolate, call: &Call<'a>) -> JsResult<Call<'a>> {
    legacy::unwrap::<NumberFormat>(isolate, call, Intrinsic::IntlNumberFormat)
}

fn for_method(isolate: &mut Isolate, call: &Call) -> JsResult<Arc<NumberFormat>> {
    let arguments = class::arguments_from(call, 0);
    cache::by_arguments(isolate, (), arguments, NumberFormat::create)
}

/// The two arguments of a method that takes a range.
pub fn read_range(isolate: &mut Isolate, call: &Call) -> JsResult<(Numeral, Numeral)> {
    let [start, end] = class::range_arguments(isolate, call)?;
    match (Numeral::read(isolate, start)?, Numeral::read(isolate, end)?) {
        (Numeral::NotANumber, _) | (_, Numeral::NotANumber) => {
            Err(isolate.range_error("A range can't start or end with NaN"))
        }
        range => Ok(range),
    }
}

fn range(isolate: &mut Isolate, call: &Call) -> JsResult<Parts> {
    let format = class::this::<NumberFormat>(isolate, call)?;
    let (start, end) = read_range(isolate, call)?;
    Ok(format.format_range(start, end))
}
