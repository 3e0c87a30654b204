//! Strings as the front end hands them to the runtime.

use std::fmt;
use std::sync::Arc;

/// Code units, which may hold lone surrogates. `Utf16` has at least one unit above 255.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Latin1(Arc<[u8]>),
    Utf16(Arc<[u16]>),
}

impl Text {
    pub fn from_units(units: &[u16]) -> Self {
        if units.iter().all(|&unit| unit <= 0xff) {
            Self::Latin1(units.iter().map(|&unit| unit as u8).collect())
        } else {
            Self::Utf16(units.into())
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Latin1(bytes) if bytes.is_empty())
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::Latin1(Arc::default())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_ascii() {
            Self::Latin1(text.as_bytes().into())
        } else {
            Self::from_units(&text.encode_utf16().collect::<Vec<_>>())
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&match self {
            Self::Latin1(bytes) => bytes.iter().map(|&byte| char::from(byte)).collect(),
            Self::Utf16(units) => String::from_utf16_lossy(units),
        })
    }
}
