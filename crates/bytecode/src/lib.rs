//! Bytecode for a register machine with an accumulator. Internal to Upshift.
//!
//! [`table`] declares every bytecode once; the encoder, decoder, printer, liveness analysis and
//! slow-path calls derive from it. Everything here is plain data that knows nothing of the heap.

#![forbid(unsafe_code)]

mod assemble;
mod decode;
mod feedback;
mod function;
mod liveness;
mod operand;
mod print;
mod runtime_function;
mod schema;
mod size;
pub mod table;
mod text;

pub use assemble::{Assembled, assemble};
pub use decode::{Decoded, Instructions, decode};
pub use feedback::{SlotKind, StoreMode};
pub use function::*;
pub use liveness::{LiveSet, Liveness};
pub use operand::*;
pub use runtime_function::RuntimeFunction;
pub use schema::{Accumulator, Effect, Flow};
pub use table::{Instruction, Opcode};
pub use text::Text;
