//! A generational garbage collector, generic over the object model. Internal to Upshift.
//!
//! A [`Heap`] lives in a 4 GiB-aligned *cage*, so that a slot needs only 32 bits: a small integer
//! (low bit 0), or an offset into the cage plus one. The cage is cut into blocks. Young objects
//! are bump-allocated and copied by a scavenger; old ones never move, and are marked, in steps if
//! they are many, and swept by the line. The native stack is scanned conservatively, and what it
//! points at stays in place.
//!
//! Every address in this interface is full and untagged, and every `u32` is the value of a slot.
//! Allocation never collects: it requests a collection, and the embedder calls [`Heap::collect`]
//! at a point where every allocated object is initialised.

mod barrier;
mod cage;
mod collect;
mod cpu;
mod heap;
pub mod layout;
mod model;
mod policy;
mod space;

pub use barrier::{
    forget_slots, is_young, write_barrier, write_barrier_for_old, write_barrier_range,
};
pub use collect::Liveness;
pub use heap::{Collection, Generation, Heap, Options, Statistics};
pub use layout::EMBEDDER_SIZE;
pub use model::{ObjectModel, Roots, Tracer};
pub use policy::MAX_HEAP_LIMIT;
