//! Registers by role, following the AAPCS64 calling convention. [`crate::x64::roles`] says what
//! each role means.
//!
//! Three more groups have no role here: `x15` to `x17` and `d30` are the macro assembler's own, `x18`
//! belongs to the system on macOS, and `d8` to `d15` would have to be saved at each entry from Rust.

use super::{SP, x};
use crate::{FloatRegister, Register};

pub const REGISTER_COUNT: usize = 32;
pub const FLOAT_REGISTER_COUNT: usize = 32;

pub const FRAME_POINTER: Register = x(29);
pub const STACK_POINTER: Register = SP;
pub const CAGE: Register = x(28);
pub const SCRATCH: Register = x(14);
pub const FLOAT_SCRATCH: FloatRegister = FloatRegister::from_code(31);

pub const GENERAL: [Register; 23] = numbered([
    8, 0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 19, 20, 21, 22, 23, 24, 25, 26, 27,
]);
pub const FIRST_PRESERVED: usize = 14;

pub const FLOATS: [FloatRegister; 22] = {
    let mut floats = FloatRegister::sequence(8);
    floats.split_at_mut(8).0.copy_from_slice(&C_FLOAT_ARGUMENTS);
    floats
};

pub const C_ARGUMENTS: [Register; 6] = numbered([0, 1, 2, 3, 4, 5]);
/// C returns in its first argument's register, so `call_c` and `return_to_c` move the value.
pub const RESULT: Register = x(8);
pub const C_FLOAT_ARGUMENTS: [FloatRegister; 8] = FloatRegister::sequence(0);
pub const C_FLOAT_RESULT: FloatRegister = FloatRegister::from_code(0);
pub const CALLEE_SAVED: [Register; 10] = numbered([19, 20, 21, 22, 23, 24, 25, 26, 27, 28]);

const fn numbered<const COUNT: usize>(numbers: [u8; COUNT]) -> [Register; COUNT] {
    let mut registers = [SP; COUNT];
    let mut index = 0;
    while index < COUNT {
        registers[index] = x(numbers[index]);
        index += 1;
    }
    registers
}
