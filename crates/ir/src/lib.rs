//! The intermediate representation of the optimising tiers. Internal to Upshift.
//!
//! A [`Graph`] is a control-flow graph in SSA form. Its operations lie in one append-only buffer and
//! a block is a range of it, so walking is cheap in both directions and building can be undone by
//! truncation. Constants belong to no block.
//!
//! Invariants, which [`verify`] checks:
//!
//! - Only a `Goto` leads to a block with several predecessors.
//! - A loop header has two predecessors, the entry and then the back edge, and the loop's blocks
//!   are those from the header to the back edge.
//! - A value is defined in a block that dominates its uses, with the representation they expect.

#![forbid(unsafe_code)]

mod graph;
mod operand;
mod operation;
mod print;
mod verify;

pub use graph::{Blame, Block, BlockId, Graph, Mark, Operation, ShapeSet, Value};
pub use operand::*;
pub use operation::{Effects, Op};
pub use verify::verify;
