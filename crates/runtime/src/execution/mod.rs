//! Running scripts: calls, frames, exceptions, conversions, and what generated code calls.

mod call;
mod compile;
mod convert;
mod describe;
mod entries;
mod error;
mod frames;
mod iterate;
mod limits;
mod operators;
mod script;

pub use call::{Call, Native};
pub(crate) use compile::counted_size;
pub use convert::Hint;
pub(crate) use entries::install_entries;
pub(crate) use error::ThrowPosition;
pub use error::{CapturedFrame, JsResult, Termination, Thrown};
pub use frames::Activation;
pub use iterate::IteratorRecord;
pub use script::{Location, ScriptData, ScriptKind};
