//! Views of the engine's events, in the program's own terms. Internal to Upshift.
//!
//! A [`Recorder`] joins each deoptimisation and each busy site with its cause. [`explain`] ranks
//! what it has and prints the costliest; [`Guard`] makes a verdict of it. [`json`] is the events
//! themselves.

#![forbid(unsafe_code)]

mod findings;
mod guard;
pub mod json;
mod record;
mod render;
mod shapes;

pub use guard::Guard;
pub use record::Recorder;
pub use render::explain;
