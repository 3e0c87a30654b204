//! Values, objects, inline caches, calls, tiering and deoptimisation. Internal to Upshift.
//!
//! A function that takes `&Isolate` never collects and never runs a script, though it may allocate.
//! One that takes `&mut Isolate` may do both.

mod cache;
pub mod diagnosis;
mod entries;
mod event;
mod execution;
mod heap;
mod isolate;
mod number;
mod object;
mod realm;
mod string;
mod tiering;

pub use event::*;
pub use execution::*;
pub use heap::types::*;
pub use heap::{Charge, Handle, List, Retained, Root, Value, Variant, names};
pub use isolate::*;
pub use number::*;
pub use object::*;
pub use realm::*;
pub use string::{StringBuilder, Units};
pub use tiering::{BaselineCompiler, Tier, TierOptions};
pub use upshift_abi::{Details, ElementsKind, InstanceType, ShapeFlags};
pub use upshift_gc::MAX_HEAP_LIMIT;
pub use upshift_gc::{Collection, Generation};
