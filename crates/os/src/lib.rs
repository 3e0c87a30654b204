//! Everything that the engine asks of the operating system. Internal to Upshift.

mod memory;
mod stack;

pub use memory::{Access, Reservation, page_size};
pub use stack::stack_bounds;
