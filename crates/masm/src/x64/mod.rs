//! x86-64: the instruction encoder, and the macro operations in its terms.

mod encoder;
mod features;
mod macros;
mod opcodes;
mod references;
pub mod roles;

pub use encoder::{Encoder, Place};
pub use features::CpuFeatures;
pub use macros::MacroAssembler;
pub use opcodes::{Arithmetic, BitScan, Flags, Shift, Sse, Unary};

use crate::Register;

/// As `target_arch` spells it.
pub const ARCHITECTURE: &str = "x86_64";

pub const RAX: Register = Register::from_code(0);
pub const RCX: Register = Register::from_code(1);
pub const RDX: Register = Register::from_code(2);
pub const RBX: Register = Register::from_code(3);
pub const RSP: Register = Register::from_code(4);
pub const RBP: Register = Register::from_code(5);
pub const RSI: Register = Register::from_code(6);
pub const RDI: Register = Register::from_code(7);
pub const R8: Register = Register::from_code(8);
pub const R9: Register = Register::from_code(9);
pub const R10: Register = Register::from_code(10);
pub const R11: Register = Register::from_code(11);
pub const R12: Register = Register::from_code(12);
pub const R13: Register = Register::from_code(13);
pub const R14: Register = Register::from_code(14);
pub const R15: Register = Register::from_code(15);
