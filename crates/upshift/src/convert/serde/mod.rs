//! Conversions through `serde`, straight to and from the heap.
//!
//! Whoever implements `Serialize` or `Deserialize` may move our serialisers into a box, where the
//! collector can't see. So values stay in a list that the outermost call owns.

mod read;
mod write;

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use upshift_runtime::{JsResult, Thrown};

use super::{FromJs, IntoJs, Raw, from_raw, into_raw};
use crate::{Context, Result, Value};

/// Converts a value through `serde`, in either direction. It needs the default feature `serde`.
///
/// Values have the forms that they have in `serde_json`: a struct or a map is a plain object, an
/// enum is externally tagged unless it says otherwise, and `None` and `()` are `null`. Beyond that,
/// NaN and the infinities stay as they are, an integer that no number holds exactly is a BigInt, and
/// bytes are a `Uint8Array`. A property whose value is `undefined` counts as absent. What is
/// deserialised may be nested 128 deep.
///
/// ```
/// use upshift::Serde;
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Order { item: String, count: u32 }
///
/// let mut js = upshift::Isolate::new()?;
/// js.set_function("doubled", |Serde(order): Serde<Order>| {
///     Serde(Order { count: 2 * order.count, ..order })
/// })?;
/// let Serde(order): Serde<Order> = js.eval("doubled({ item: 'tea', count: 21 })")?;
/// assert_eq!((&*order.item, order.count), ("tea", 42));
/// # Ok::<(), upshift::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> IntoJs for Serde<T> {
    into_raw!(|self, js| js.call_out(|js| {
        let written = write::to_value(js, &self.0);
        written.map(Raw).map_err(|fault| fault.throw(js))
    }));
}

impl<T: DeserializeOwned> FromJs for Serde<T> {
    from_raw!(|js, value| js.copying(|js| js.call_out(|js| {
        let read = read::from_value(js, value);
        read.map(Self).map_err(|fault| fault.throw(js))
    })));
}

/// A path names at most this many of its innermost steps.
const LONGEST_PATH: usize = 16;

#[derive(Debug)]
enum Fault {
    Thrown(Thrown),
    Mismatch(Box<Mismatch>),
}

#[derive(Debug)]
struct Mismatch {
    message: String,
    /// From the innermost.
    path: Vec<String>,
}

impl Fault {
    /// Notes that it happened within a property or an element.
    #[cold]
    fn within(mut self, step: impl FnOnce() -> String) -> Self {
        if let Self::Mismatch(mismatch) = &mut self {
            match mismatch.path.len() {
                ..LONGEST_PATH => mismatch.path.push(step()),
                LONGEST_PATH => mismatch.path.push("…".into()),
                _ => {}
            }
        }
        self
    }

    #[cold]
    fn throw(self, js: &Context) -> Thrown {
        match self {
            Self::Thrown(thrown) => thrown,
            mismatch => js.raw().type_error(mismatch.to_string()),
        }
    }

    fn mismatch(message: impl fmt::Display) -> Self {
        Self::Mismatch(Box::new(Mismatch {
            message: message.to_string(),
            path: Vec::new(),
        }))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self::Mismatch(mismatch) = self else {
            return formatter.write_str("an exception");
        };
        formatter.write_str(&mismatch.message)?;
        let path: String = mismatch.path.iter().rev().map(String::as_str).collect();
        match path.is_empty() {
            true => Ok(()),
            false => write!(formatter, " in {}", path.trim_start_matches('.')),
        }
    }
}

impl std::error::Error for Fault {}

impl From<Thrown> for Fault {
    fn from(thrown: Thrown) -> Self {
        Self::Thrown(thrown)
    }
}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::mismatch(message)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::mismatch(message)
    }
}
