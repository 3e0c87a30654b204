//! Running scripts: calls, frames, exceptions, conversions and operators.

mod call;
mod compile;
mod convert;
mod deadline;
mod describe;
mod error;
mod eval;
pub(crate) mod frames;
mod iterate;
mod limits;
mod operators;
mod pacing;
pub(crate) mod script;
mod unwind;
mod watchdog;

pub use call::{Call, Native};
pub use convert::Hint;
pub use deadline::Deadline;
pub(crate) use deadline::Timekeeping;
pub(crate) use error::ThrowPosition;
pub use error::{CapturedFrame, FrameKind, JsResult, Termination, Thrown, panic_message};
pub use frames::Activation;
pub use iterate::{IterationKind, IteratorRecord};
pub use script::{Location, ScriptData, ScriptKind, ends_line};
pub use watchdog::Signals;
