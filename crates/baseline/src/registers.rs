//! What the machine's registers are for, in tiers 0 and 1 and in the stubs.

use upshift_masm::*;

pub const ACCUMULATOR: Register = RESULT;

/// Takes the address of an entry, and later the isolate. A temporary until then.
pub const ARGUMENT_0: Register = C_ARGUMENTS[0];
pub const ARGUMENT_1: Register = C_ARGUMENTS[1];
pub const ARGUMENT_2: Register = C_ARGUMENTS[2];
pub const ARGUMENT_3: Register = C_ARGUMENTS[3];
pub const ARGUMENT_4: Register = C_ARGUMENTS[4];
pub const ARGUMENT_5: Register = C_ARGUMENTS[5];

pub const TEMPORARY_0: Register = GENERAL[FIRST_PRESERVED - 1];
/// Survives a call into Rust, as does `TEMPORARY_2`.
pub const TEMPORARY_1: Register = GENERAL[FIRST_PRESERVED + 2];
pub const TEMPORARY_2: Register = GENERAL[FIRST_PRESERVED + 3];

pub const FLOAT_0: FloatRegister = C_FLOAT_ARGUMENTS[0];
pub const FLOAT_1: FloatRegister = C_FLOAT_ARGUMENTS[1];
pub const FLOAT_2: FloatRegister = C_FLOAT_ARGUMENTS[2];

// Entries and stubs preserve these two, so they are reloaded only after a JavaScript call.

/// The address of the running opcode, in the interpreter.
pub const PROGRAM_COUNTER: Register = GENERAL[FIRST_PRESERVED];
/// The feedback vector, in the interpreter and in baseline code that can't reach it from the cage.
pub const VECTOR: Register = GENERAL[FIRST_PRESERVED + 1];

/// The calling convention.
pub mod call {
    use super::*;

    /// The callee's `ClosureSite`, as a cage offset. Only the caller knows of it.
    pub const SITE: Register = ARGUMENT_0;
    pub const CALLEE: Register = ARGUMENT_1;
    pub const NEW_TARGET: Register = ARGUMENT_2;
    pub const COUNT: Register = ARGUMENT_3;
}

/// Inline caches. They leave the arguments of their entries alone, to be able to miss at any point.
pub mod cache {
    use super::*;

    pub const OBJECT: Register = ARGUMENT_1;
    pub const SLOT: Register = ARGUMENT_2;
    /// The handler word, and later its code.
    pub const HANDLER: Register = ARGUMENT_0;
    /// Until the handler is found.
    pub const SHAPE: Register = ARGUMENT_5;
    /// The handler's data, from then on.
    pub const DATA: Register = ARGUMENT_5;
    /// An interned name or `ELEMENT_KEY`, as a cage offset.
    pub const KEY: Register = TEMPORARY_0;
    /// An element's index, as a zero-extended Smi.
    pub const INDEX: Register = TEMPORARY_2;
    pub const SPARE: Register = TEMPORARY_1;
}
