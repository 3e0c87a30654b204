//! Registers by role, following the System V calling convention.

use super::{R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP};
use crate::{FloatRegister, Register};

pub const REGISTER_COUNT: usize = 16;
pub const FLOAT_REGISTER_COUNT: usize = 16;

pub const FRAME_POINTER: Register = RBP;
pub const STACK_POINTER: Register = RSP;
/// The base of the heap. It survives a C call.
pub const CAGE: Register = R14;
/// The macro assembler's temporary.
pub const SCRATCH: Register = R10;
/// The macro assembler's floating-point temporary.
pub const FLOAT_SCRATCH: FloatRegister = FloatRegister::from_code(15);

/// The registers without a fixed role. Index 0 is [`C_RESULT`], 1 to 6 are [`C_ARGUMENTS`], and
/// those from [`FIRST_PRESERVED`] on survive a C call.
pub const GENERAL: [Register; 12] = [RAX, RDI, RSI, RDX, RCX, R8, R9, R11, RBX, R12, R13, R15];
pub const FIRST_PRESERVED: usize = 8;

/// The float registers without a fixed role. None survives a C call.
pub const FLOATS: [FloatRegister; 15] = first_floats();

pub const C_ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];
pub const C_RESULT: Register = RAX;
/// The second word of a C result that is two words wide.
pub const C_SECOND_RESULT: Register = RDX;
pub const C_FLOAT_ARGUMENTS: [FloatRegister; 8] = first_floats();
pub const C_FLOAT_RESULT: FloatRegister = FloatRegister::from_code(0);
/// What a C function preserves, besides the frame and stack pointers.
pub const CALLEE_SAVED: [Register; 5] = [RBX, R12, R13, R14, R15];

const fn first_floats<const COUNT: usize>() -> [FloatRegister; COUNT] {
    let mut registers = [FLOAT_SCRATCH; COUNT];
    let mut index = 0;
    while index < COUNT {
        registers[index] = FloatRegister::from_code(index as u8);
        index += 1;
    }
    registers
}

impl Register {
    pub const fn survives_c_call(self) -> bool {
        matches!(self, RBX | RSP | RBP | R12 | R13 | R14 | R15)
    }
}
