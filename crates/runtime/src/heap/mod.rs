//! Values and heap objects as Rust sees them. Every raw access to the heap is in this folder.
//!
//! The collector scans the native stack conservatively, so a [`Value`] in a local variable is safe.
//! One in Rust's own heap is not, across anything that takes `&mut Isolate`: use a [`List`] there.

mod allocate;
mod arrays;
mod charge;
mod external;
mod handles;
mod immortals;
mod list;
mod model;
pub mod names;
mod pretenuring;
mod roots;
pub(crate) mod types;
mod value;

pub use charge::Charge;
pub use handles::Handle;
pub(crate) use immortals::initialize_immortals;
pub use list::List;
pub(crate) use model::Model;
pub(crate) use roots::RootSet;
pub use roots::{Retained, Root};
pub use value::{Value, Variant};
