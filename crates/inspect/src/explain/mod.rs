//! Why a program is slow. A [`Recorder`] joins each deoptimisation and each busy site with its cause.
//! [`explain`] ranks what it has and prints the costliest; [`Guard`] makes a verdict of it.

pub(crate) mod findings;
mod guard;
pub(crate) mod record;
pub(crate) mod render;

pub use guard::Guard;
pub use record::Recorder;
pub use render::explain;
