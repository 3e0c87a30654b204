//! Handles: the host's view of JavaScript values.

use std::fmt;

use upshift_runtime::{self as runtime, Handle, InstanceType, JsResult, Variant};

use crate::convert::Raw;
use crate::{Context, FromJs, IntoJs, Result};

/// Declares the handle for one kind of object, which has the methods of the handle that it wraps.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($base:ty), $expected:literal, $kinds:pat) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name($base);

        impl $name {
            /// For a value of this kind.
            #[inline]
            pub(crate) fn hold(js: &Context, value: impl Into<runtime::Value>) -> Self {
                Self(<$base>::hold(js, value.into()))
            }
        }

        impl std::ops::Deref for $name {
            type Target = $base;

            #[inline]
            fn deref(&self) -> &$base {
                &self.0
            }
        }

        impl From<$name> for Value {
            #[inline]
            fn from(handle: $name) -> Self {
                handle.0.into()
            }
        }

        impl FromJs for $name {
            fn from_js(js: &mut Context, value: Value) -> Result<Self> {
                value.to(js)
            }

            #[inline]
            fn from_raw(js: &mut Context, Raw(value): Raw) -> JsResult<Self> {
                match Kind::of(value) {
                    $kinds => Ok(Self::hold(js, value)),
                    _ => Err(js.mismatch($expected, value)),
                }
            }
        }

        impl IntoJs for $name {
            fn into_js(self, _: &mut Context) -> Result<Value> {
                Ok(self.into())
            }
        }

        impl IntoJs for &$name {
            fn into_js(self, _: &mut Context) -> Result<Value> {
                Ok(self.clone().into())
            }

            #[inline]
            fn into_raw(self, js: &mut Context) -> JsResult<Raw> {
                self.open(js).map(Raw)
            }
        }
    };
}

mod bytes;
mod function;
mod object;
mod promise;

pub use bytes::Bytes;
#[cfg(feature = "serde")]
pub(crate) use bytes::contents;
pub(crate) use function::Body;
pub use function::Function;
pub use object::{Array, Object};
pub use promise::{Promise, PromiseState, Resolver};

pub(crate) const FOREIGN_HANDLE: &str = "The handle belongs to another isolate";

/// Any JavaScript value. It keeps what it refers to alive.
///
/// A value belongs to the isolate that made it, and using it with another is an error. Undefined,
/// null, booleans and numbers belong to none.
#[derive(Clone, Default)]
pub struct Value(Contents);

#[derive(Clone, Default)]
enum Contents {
    #[default]
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    Heap(Kind, Handle),
}

/// What a handle knows of its value without the isolate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    String,
    Symbol,
    BigInt,
    /// A value that needs no handle.
    Immediate,
    Object,
    Array,
    Function,
    Promise,
    Bytes,
}

impl Kind {
    #[inline]
    fn of(value: runtime::Value) -> Self {
        use InstanceType::*;
        match value.variant() {
            Variant::Object(_) if value.is_callable() => Self::Function,
            Variant::Object(object) => match object.shape().instance_type() {
                Array => Self::Array,
                Promise => Self::Promise,
                ArrayBuffer | TypedArray | DataView => Self::Bytes,
                _ => Self::Object,
            },
            Variant::String(_) => Self::String,
            Variant::Symbol(_) => Self::Symbol,
            Variant::BigInt(_) => Self::BigInt,
            _ => Self::Immediate,
        }
    }
}

impl Context {
    #[inline]
    pub(crate) fn open(&self, handle: &Handle) -> JsResult<runtime::Value> {
        let value = self.raw().open_handle(handle);
        value.ok_or_else(|| self.foreign_handle())
    }

    #[cold]
    fn foreign_handle(&self) -> runtime::Thrown {
        self.raw().type_error(FOREIGN_HANDLE)
    }
}

impl Value {
    /// `undefined`.
    pub const UNDEFINED: Self = Self(Contents::Undefined);
    /// `null`.
    pub const NULL: Self = Self(Contents::Null);

    /// Converts a Rust value.
    pub fn new(js: &mut Context, value: impl IntoJs) -> Result<Self> {
        js.run(|js| value.into_raw(js).map(|Raw(value)| Self::hold(js, value)))
    }

    /// Converts to a Rust type, or to a more particular handle. It never coerces.
    pub fn to<T: FromJs>(&self, js: &mut Context) -> Result<T> {
        js.run(|js| T::from_raw(js, Raw(self.open(js)?)))
    }

    /// The text that `String(value)` gives, which may run a script.
    pub fn to_string(&self, js: &mut Context) -> Result<String> {
        js.run(|js| {
            let value = self.open(js)?;
            match value.cast::<runtime::Symbol>() {
                Some(symbol) => Ok(symbol.describe(js.raw())),
                None => {
                    let string = value.to_string(js.raw_mut())?;
                    String::from_raw(js, Raw(string.into()))
                }
            }
        })
    }

    /// The number that `+value` gives, which may run a script.
    pub fn to_number(&self, js: &mut Context) -> Result<f64> {
        js.run(|js| self.open(js)?.to_number(js.raw_mut()))
    }

    /// Whether it counts as true in a condition.
    pub fn is_truthy(&self, js: &mut Context) -> Result<bool> {
        js.run(|js| Ok(self.open(js)?.to_boolean()))
    }

    /// Whether `self === other`.
    pub fn strictly_equals(&self, js: &mut Context, other: &Self) -> Result<bool> {
        js.run(|js| Ok(self.open(js)?.strict_equals(js.raw(), other.open(js)?)))
    }

    /// Whether it is `undefined`.
    pub fn is_undefined(&self) -> bool {
        matches!(self.0, Contents::Undefined)
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self.0, Contents::Null)
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self.0 {
            Contents::Boolean(boolean) => Some(boolean),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match self.0 {
            Contents::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether it is a primitive string.
    pub fn is_string(&self) -> bool {
        self.kind() == Kind::String
    }

    /// Whether it is a symbol.
    pub fn is_symbol(&self) -> bool {
        self.kind() == Kind::Symbol
    }

    /// Whether it is a BigInt.
    pub fn is_bigint(&self) -> bool {
        self.kind() == Kind::BigInt
    }

    /// Whether it converts to an [`Object`], as arrays and functions do too.
    pub fn is_object(&self) -> bool {
        use Kind::*;
        matches!(self.kind(), Object | Array | Function | Promise | Bytes)
    }

    /// Whether it converts to an [`Array`].
    pub fn is_array(&self) -> bool {
        self.kind() == Kind::Array
    }

    /// Whether it converts to a [`Function`].
    pub fn is_function(&self) -> bool {
        self.kind() == Kind::Function
    }

    /// Whether it converts to a [`Promise`].
    pub fn is_promise(&self) -> bool {
        self.kind() == Kind::Promise
    }

    /// Whether it converts to [`Bytes`].
    pub fn is_bytes(&self) -> bool {
        self.kind() == Kind::Bytes
    }

    fn kind(&self) -> Kind {
        match self.0 {
            Contents::Heap(kind, _) => kind,
            _ => Kind::Immediate,
        }
    }

    #[inline]
    pub(crate) fn hold(js: &Context, value: runtime::Value) -> Self {
        Self(match value.variant() {
            Variant::Undefined => Contents::Undefined,
            Variant::Null => Contents::Null,
            Variant::Boolean(boolean) => Contents::Boolean(boolean),
            Variant::Number(number) => Contents::Number(number),
            _ => Contents::Heap(Kind::of(value), js.raw().new_handle(value)),
        })
    }

    /// None if it belongs to another isolate.
    #[inline]
    pub(crate) fn try_open(&self, js: &Context) -> Option<runtime::Value> {
        Some(match &self.0 {
            Contents::Heap(_, handle) => js.raw().open_handle(handle)?,
            Contents::Undefined => runtime::Value::UNDEFINED,
            Contents::Null => runtime::Value::NULL,
            Contents::Boolean(boolean) => (*boolean).into(),
            Contents::Number(number) => runtime::Value::number(js.raw(), *number),
        })
    }

    #[inline]
    pub(crate) fn open(&self, js: &Context) -> JsResult<runtime::Value> {
        self.try_open(js).ok_or_else(|| js.foreign_handle())
    }
}

impl From<bool> for Value {
    fn from(boolean: bool) -> Self {
        Self(Contents::Boolean(boolean))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self(Contents::Number(number))
    }
}

impl From<i32> for Value {
    fn from(integer: i32) -> Self {
        f64::from(integer).into()
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Contents::Undefined => formatter.write_str("undefined"),
            Contents::Null => formatter.write_str("null"),
            Contents::Boolean(boolean) => boolean.fmt(formatter),
            Contents::Number(number) => {
                runtime::with_number_text(*number, |text| formatter.write_str(text))
            }
            Contents::Heap(kind, _) => write!(formatter, "[{kind:?}]"),
        }
    }
}
