//! Conversions between Rust and JavaScript, chosen by type.
//!
//! Each trait has a public method on handles, and a hidden one on raw values. Either is defined by
//! the other: a user writes the first, and our own types write the second, which makes no handle.

mod call;
mod collections;
mod copies;
mod primitives;
#[cfg(feature = "serde")]
mod serde;

#[cfg(feature = "serde")]
pub use self::serde::Serde;
pub use call::{Arguments, HostFunction, Key, Rest, This};
pub(crate) use call::{Parameter, WithContext};
use upshift_runtime::{self as runtime, JsResult, Thrown};

use crate::{Context, Error, Result, Value};

/// A value on the stack of a call into the engine. No other crate can name this type.
#[derive(Clone, Copy)]
pub struct Raw(pub(crate) runtime::Value);

/// A Rust value that becomes a JavaScript one.
///
/// | Rust | JavaScript |
/// | --- | --- |
/// | `()` | `undefined` |
/// | `bool`, `f32`, `f64`, `&str`, `String`, `char` | the like |
/// | integers up to 64 bits | a number, or a BigInt if a number would not be exact |
/// | `i128`, `u128` | a BigInt |
/// | `Option` | `undefined` for `None` |
/// | `Vec`, arrays, slices, tuples | an array |
/// | `HashMap`, `BTreeMap` | a plain object |
/// | `Result` | an `Err` is thrown |
/// | a [`Class`](crate::Class) | a new instance |
/// | a future in [`Async`](crate::Async) | a promise |
/// | handles, and references to them | the value itself |
#[diagnostic::on_unimplemented(
    note = "wrap a `Serialize` type in `Serde`, and a future in `Async`"
)]
pub trait IntoJs: Sized {
    /// Converts it.
    fn into_js(self, js: &mut Context) -> Result<Value>;

    #[doc(hidden)]
    #[inline]
    fn into_raw(self, js: &mut Context) -> JsResult<Raw> {
        js.call_host(|js| self.into_js(js))?.open(js).map(Raw)
    }
}

/// A Rust value that is made from a JavaScript one: the reverse of [`IntoJs`].
///
/// Nothing is coerced or lost. A value of another type is a `TypeError`, and a number that the
/// integer type can't hold is a `RangeError`. The exceptions are that `()` takes any value, `None`
/// comes from `null` too, a `Vec` from a typed array too, and a lone surrogate becomes U+FFFD.
#[diagnostic::on_unimplemented(
    note = "wrap a `Deserialize` type in `Serde`, and a `Class` in `Instance`"
)]
pub trait FromJs: Sized {
    /// Converts it.
    fn from_js(js: &mut Context, value: Value) -> Result<Self>;

    /// Whether a parameter of this type counts in a function's `length`.
    #[doc(hidden)]
    const IS_REQUIRED: bool = true;

    #[doc(hidden)]
    #[inline]
    fn from_raw(js: &mut Context, Raw(value): Raw) -> JsResult<Self> {
        js.call_host(|js| Self::from_js(js, Value::hold(js, value)))
    }
}

/// The methods of [`IntoJs`], given the hidden one.
macro_rules! into_raw {
    (|$this:ident, $js:pat_param| $body:expr) => {
        fn into_js(self, js: &mut Context) -> Result<Value> {
            Value::new(js, self)
        }

        #[inline]
        fn into_raw($this, $js: &mut Context) -> JsResult<Raw> {
            $body
        }
    };
}

/// The methods of [`FromJs`], given the hidden one.
macro_rules! from_raw {
    (|$js:pat_param, $value:pat_param| $body:expr) => {
        fn from_js(js: &mut Context, value: Value) -> Result<Self> {
            value.to(js)
        }

        #[inline]
        fn from_raw($js: &mut Context, Raw($value): Raw) -> JsResult<Self> {
            $body
        }
    };
}

pub(crate) use {from_raw, into_raw};

impl Context {
    #[cold]
    pub(crate) fn mismatch(&self, expected: &str, value: runtime::Value) -> Thrown {
        let found = value.describe(self.raw());
        self.raw()
            .type_error(format!("Expected {expected}, but got {found}"))
    }
}

impl IntoJs for Value {
    into_raw!(|self, js| self.open(js).map(Raw));
}

impl IntoJs for &Value {
    into_raw!(|self, js| self.open(js).map(Raw));
}

impl FromJs for Value {
    from_raw!(|js, value| Ok(Self::hold(js, value)));
}

impl<T: IntoJs> IntoJs for Option<T> {
    into_raw!(|self, js| match self {
        Some(value) => value.into_raw(js),
        None => ().into_raw(js),
    });
}

impl<T: FromJs> FromJs for Option<T> {
    const IS_REQUIRED: bool = false;

    from_raw!(|js, value| {
        let present = (!value.is_nullish()).then(|| T::from_raw(js, Raw(value)));
        present.transpose()
    });
}

/// An [`Error`] is thrown as it is. Any other error, or a string, becomes the message of one.
impl<T: IntoJs, E: Into<Box<dyn std::error::Error + Send + Sync>>> IntoJs for Result<T, E> {
    into_raw!(|self, js| match self {
        Ok(value) => value.into_raw(js),
        Err(error) => Err(Error::from(error.into()).throw(js)),
    });
}

/// The error object itself, which is not thrown.
impl IntoJs for Error {
    into_raw!(|self, js| Ok(Raw(self.to_exception(js))));
}
