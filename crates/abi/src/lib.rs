//! The contracts between the runtime and the compilers, which never depend on each other.
//! Internal to Upshift.

#![forbid(unsafe_code)]

pub mod cage;
pub mod entry;
pub mod feedback;
pub mod frame;
pub mod handler;
pub mod immortal;
mod instance_type;
pub mod layout;
pub mod optimized;
pub mod plan;
mod shape;
pub mod stub;
mod tagged;
pub mod translation;
pub mod view;

pub use instance_type::InstanceType;
pub use shape::{CellState, Details, ElementsKind, Representation, ShapeFlags};
pub use tagged::*;
