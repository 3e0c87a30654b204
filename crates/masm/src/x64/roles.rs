//! Registers by role, following the System V calling convention.

use super::{R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP};
use crate::{FloatRegister, Register};

pub const REGISTER_COUNT: usize = 16;
pub const FLOAT_REGISTER_COUNT: usize = 16;

pub const FRAME_POINTER: Register = RBP;
pub const STACK_POINTER: Register = RSP;
/// The base of the heap. It survives a C call.
pub const CAGE: Register = R14;
/// A temporary that is never allocated, and that an operation may need for itself.
pub const SCRATCH: Register = R10;
/// The same for floats.
pub const FLOAT_SCRATCH: FloatRegister = FloatRegister::from_code(15);

/// The registers without a fixed role. Index 0 is [`RESULT`], 1 to 6 are [`C_ARGUMENTS`], and
/// those from [`FIRST_PRESERVED`] on survive a C call.
pub const GENERAL: [Register; 12] = [RAX, RDI, RSI, RDX, RCX, R8, R9, R11, RBX, R12, R13, R15];
pub const FIRST_PRESERVED: usize = 8;

/// The float registers without a fixed role. None survives a C call.
pub const FLOATS: [FloatRegister; 15] = FloatRegister::sequence(0);

pub const C_ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];
/// Where generated code has results, a C function's too. It is none of the arguments.
pub const RESULT: Register = RAX;
pub const C_FLOAT_ARGUMENTS: [FloatRegister; 8] = FloatRegister::sequence(0);
pub const C_FLOAT_RESULT: FloatRegister = FloatRegister::from_code(0);
/// What a C function preserves, besides the frame and stack pointers.
pub const CALLEE_SAVED: [Register; 5] = [RBX, R12, R13, R14, R15];
