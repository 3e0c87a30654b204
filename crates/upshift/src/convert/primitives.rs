//! Booleans, numbers and strings.

use std::borrow::Cow;

use upshift_runtime::{self as runtime, BigInt, JsResult, JsString, Thrown, Units};

use super::{FromJs, IntoJs, Raw, from_raw, into_raw};
use crate::{Context, Result, Value};

const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

impl IntoJs for () {
    into_raw!(|self, _| Ok(Raw(runtime::Value::UNDEFINED)));
}

impl FromJs for () {
    from_raw!(|_, _| Ok(()));
}

impl IntoJs for bool {
    into_raw!(|self, _| Ok(Raw(self.into())));
}

impl FromJs for bool {
    from_raw!(|js, value| value
        .as_boolean()
        .ok_or_else(|| js.mismatch("a boolean", value)));
}

impl IntoJs for f64 {
    // Some patterns of NaN mean a hole to the engine.
    into_raw!(|self, js| {
        let number = if self.is_nan() { f64::NAN } else { self };
        Ok(Raw(runtime::Value::number(js.raw(), number)))
    });
}

impl FromJs for f64 {
    from_raw!(|js, value| value
        .as_number()
        .ok_or_else(|| js.mismatch("a number", value)));
}

impl IntoJs for f32 {
    into_raw!(|self, js| f64::from(self).into_raw(js));
}

impl FromJs for f32 {
    from_raw!(|js, value| f64::from_raw(js, Raw(value)).map(|number| number as Self));
}

/// An integer that is no Smi, or one that does not fit.
#[inline(never)]
fn wide_integer<T: TryFrom<i128> + TryFrom<u128>>(
    js: &Context,
    value: runtime::Value,
) -> JsResult<T> {
    let integer = match (value.as_number(), value.cast::<BigInt>()) {
        (Some(number), _) => (number.fract() == 0.0 && number.abs() < i128::MAX as f64)
            .then(|| T::try_from(number as i128).ok())
            .flatten(),
        (_, Some(bigint)) => match bigint.to_i128() {
            Some(integer) => T::try_from(integer).ok(),
            None => u128::try_from(bigint.to_ibig())
                .ok()
                .and_then(|integer| T::try_from(integer).ok()),
        },
        _ => return Err(js.mismatch("an integer", value)),
    };
    integer.ok_or_else(|| out_of_range(js, std::any::type_name::<T>(), value))
}

#[cold]
fn out_of_range(js: &Context, type_name: &str, value: runtime::Value) -> Thrown {
    let found = value.describe(js.raw());
    let message = format!("Expected an integer that fits in {type_name}, but got {found}");
    js.raw().range_error(message)
}

macro_rules! integers_from_js {
    ($($integer:ty)*) => {$(
        impl FromJs for $integer {
            from_raw!(|js, value| match value.as_smi().map(Self::try_from) {
                Some(Ok(integer)) => Ok(integer),
                _ => wide_integer(js, value),
            });
        }
    )*};
}

macro_rules! integers_into_js {
    ($($integer:ty)*) => {$(
        impl IntoJs for $integer {
            into_raw!(|self, js| match self as i128 {
                wide if wide.unsigned_abs() > MAX_SAFE_INTEGER.into() => wide.into_raw(js),
                safe => Ok(Raw(runtime::Value::integer(js.raw(), safe as i64))),
            });
        }
    )*};
}

integers_from_js!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
integers_into_js!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl IntoJs for i128 {
    into_raw!(|self, js| Ok(Raw(BigInt::from_i128(js.raw(), self).into())));
}

impl IntoJs for u128 {
    into_raw!(|self, js| Ok(Raw(BigInt::new(js.raw(), &self.into())?.into())));
}

impl IntoJs for &str {
    into_raw!(|self, js| Ok(Raw(JsString::try_new(js.raw_mut(), self)?.into())));
}

macro_rules! strings {
    ($($string:ty),*) => {$(
        impl IntoJs for $string {
            into_raw!(|self, js| self[..].into_raw(js));
        }
    )*};
}

strings!(String, &String, Cow<'_, str>);

/// The text of code units, which is borrowed if it is ASCII.
#[inline]
pub(crate) fn text_of(units: Units<'_>) -> Cow<'_, str> {
    match units {
        Units::Latin1(bytes) if bytes.is_ascii() => {
            str::from_utf8(bytes).expect("ASCII is UTF-8").into()
        }
        Units::Latin1(bytes) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        Units::Utf16(units) => String::from_utf16_lossy(units).into(),
    }
}

impl FromJs for String {
    from_raw!(|js, value| {
        let string = value
            .as_string()
            .ok_or_else(|| js.mismatch("a string", value))?;
        js.count_copy(32 + string.length() as usize * if string.is_utf16() { 3 } else { 1 })?;
        Ok(text_of(string.flatten(js.raw_mut())?.units(js.raw())).into_owned())
    });
}

impl IntoJs for char {
    into_raw!(|self, js| (&*self.encode_utf8(&mut [0; 4])).into_raw(js));
}

impl FromJs for char {
    from_raw!(|js, value| {
        let character = String::from_raw(js, Raw(value))?.parse();
        character.map_err(|_| js.mismatch("one character", value))
    });
}
