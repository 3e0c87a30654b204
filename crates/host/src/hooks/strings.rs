//! Strings as code units. The public interface has only UTF-8, which loses lone surrogates and
//! costs a conversion each way.

pub use upshift::internal::runtime::Units;
use upshift::internal::runtime::{JsString, StringBuilder};
use upshift::internal::{self, Text};
use upshift::{Context, FromJs, Result, Value};

/// Lends the contents of a string.
pub fn with_units<T>(js: &mut Context, string: &Value, read: impl FnOnce(Units) -> T) -> Result<T> {
    internal::enter(js, |isolate| {
        let flat = internal::open(isolate, string)?.to_flat(isolate)?;
        Ok(read(flat.units(isolate)))
    })
}

pub fn new_string(js: &mut Context, units: Units) -> Result<Value> {
    const LONGEST_UNCHECKED: usize = 1 << 24;
    internal::enter(js, |isolate| {
        let string = if units.len() <= LONGEST_UNCHECKED {
            isolate.reserve_memory(2 * units.len())?;
            JsString::from_units(isolate, units)
        } else {
            let mut builder = StringBuilder::new();
            builder.push_units(units);
            builder.finish(isolate)?
        };
        Ok(internal::hold(isolate, string))
    })
}

/// A parameter that takes source text exactly.
pub struct JsText(pub Text);

impl FromJs for JsText {
    fn from_js(js: &mut Context, value: Value) -> Result<Self> {
        with_units(js, &value, |units| Self(units.into()))
    }
}
