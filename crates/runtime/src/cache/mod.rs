//! Feedback vectors and inline caches.
//!
//! Generated code runs the handlers. On a miss, `plan` says how to make the access for the shape
//! at hand, and `update` records that in the slot or the megamorphic cache.

mod plan;
mod slot;
mod update;

pub(crate) use plan::{plan_element, plan_load, plan_store};
pub(crate) use slot::Slot;
pub(crate) use update::{Access, Cache};
