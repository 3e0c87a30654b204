//! AArch64: the instruction encoder, and the macro operations in its terms. Only ARMv8.0 is needed.

mod encoder;
mod immediates;
mod macros;
mod opcodes;
mod references;
pub mod roles;

pub use encoder::{Encoder, Mode};
pub use immediates::{ArithmeticImmediate, BitMask, FloatImmediate};
pub use macros::MacroAssembler;
pub use opcodes::{
    Arithmetic, Binary, Flags, FloatBinary, FloatUnary, Logic, MoveWide, Transfer, Unary,
};
pub use references::Branch;

use crate::Register;

/// As `target_arch` spells it.
pub const ARCHITECTURE: &str = "aarch64";

/// Holds the return address on entry to a routine.
pub const LINK: Register = x(30);
/// Number 31 is this register in some fields of an instruction, and [`ZERO`] in the others.
pub const SP: Register = x(31);
/// Reads as zero, and drops what is written to it.
pub const ZERO: Register = x(32 + 31);

// The macro assembler's own temporaries. No operand is one, and none outlives its operation.
const FIRST: Register = x(16);
const SECOND: Register = x(17);
const THIRD: Register = x(15);

pub const fn x(number: u8) -> Register {
    Register::from_code(number)
}

/// The instruction set extensions to generate code for. None is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuFeatures;

impl CpuFeatures {
    pub const fn baseline() -> Self {
        Self
    }

    pub fn detect() -> Self {
        Self
    }

    pub const fn supports_rounding(self) -> bool {
        true
    }
}
