//! The conversions of single values, and of the library's errors.

use temporal_rs::error::ErrorKind;
use temporal_rs::{TemporalError, TemporalResult};
use upshift_builtins::common::display;
use upshift_runtime::*;

pub trait OrThrow<T> {
    fn or_throw(self, isolate: &Isolate) -> JsResult<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    #[inline]
    fn or_throw(self, isolate: &Isolate) -> JsResult<T> {
        self.map_err(|error| throw(isolate, error))
    }
}

#[cold]
fn throw(isolate: &Isolate, error: TemporalError) -> Thrown {
    match (error.kind(), error.into_message()) {
        (ErrorKind::Type, message) => isolate.type_error(message),
        // Even the specification's assertions can fail, as on a day that a zone skipped.
        (ErrorKind::Assert, _) | (_, "") => isolate.range_error("The value is out of range"),
        (_, message) => isolate.range_error(message),
    }
}

#[cold]
pub fn invalid(isolate: &Isolate, what: &str, value: Value) -> Thrown {
    isolate.range_error(format!("Invalid {what}: {}", display(isolate, value)))
}

/// The text of what must be a string. `what` names it in the error.
pub fn require_string(isolate: &Isolate, value: Value, what: &str) -> JsResult<String> {
    let Some(string) = value.as_string() else {
        let value = value.describe(isolate);
        return Err(isolate.type_error(format!("Cannot convert {value} to {what}")));
    };
    let text = string.to_rust_string(isolate);
    isolate.check_termination()?;
    Ok(text)
}

/// Parses what must be a string. An error quotes it.
pub fn parse_text<T>(
    isolate: &Isolate,
    value: Value,
    what: &str,
    parser: impl FnOnce(&str) -> TemporalResult<T>,
) -> JsResult<T> {
    parser(&require_string(isolate, value, what)?).map_err(|error| {
        let (value, reason) = (value.describe(isolate), error.into_message());
        let separator = if reason.is_empty() { "" } else { ": " };
        isolate.range_error(format!(
            "Cannot convert {value} to {what}{separator}{reason}"
        ))
    })
}

/// ToIntegerWithTruncation.
pub fn to_truncated(isolate: &mut Isolate, value: Value, what: &str) -> JsResult<f64> {
    match value.to_number(isolate)? {
        number if number.is_finite() => Ok(number.trunc() + 0.0),
        number => Err(invalid(isolate, what, Value::number(isolate, number))),
    }
}

/// ToIntegerIfIntegral.
pub fn to_integral(isolate: &mut Isolate, value: Value, what: &str) -> JsResult<f64> {
    match value.to_number(isolate)? {
        number if number.fract() == 0.0 => Ok(number + 0.0),
        number => Err(invalid(isolate, what, Value::number(isolate, number))),
    }
}

/// Converts a value, unless it is undefined.
pub fn optional<T>(
    value: Value,
    convert: impl FnOnce(Value) -> JsResult<T>,
) -> JsResult<Option<T>> {
    (!value.is_undefined()).then(|| convert(value)).transpose()
}

pub fn get(isolate: &mut Isolate, object: Object, key: &str) -> JsResult<Value> {
    let key = PropertyKey::from_str(isolate, key);
    object.get(isolate, key)
}
