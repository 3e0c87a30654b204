//! Tiers 0 and 1: the interpreter, baseline code, and the stubs that all tiers share. Internal to
//! Upshift.
//!
//! Each bytecode has one emitter, in `bytecodes`, which is generic over where its operands come
//! from. `tiers::interpreter` runs the emitters at build time, with operands that are decoded when
//! the handler runs; `tiers::baseline` runs them over one function, with operands that are
//! constants. The two tiers therefore have the same frames and leave the same feedback.
//!
//! An emitter inlines the likeliest case. The other common ones are in `stubs`, and all the rest is
//! left to the runtime's entries. `shared` has the sequences that both emitters and stubs use.

#![forbid(unsafe_code)]

mod bytecodes;
mod emitter;
mod registers;
mod shared;
mod stubs;
mod tiers;

pub use tiers::baseline::{BaselineCode, SiteConstants, compile};
pub use tiers::interpreter::{Image, Routine, generate_interpreter};

/// The vocabulary of code generation, which nearly every file here needs.
mod prelude {
    pub(crate) use upshift_abi::entry::Entry;
    pub(crate) use upshift_abi::stub::Stub;
    pub(crate) use upshift_abi::{InstanceType, POINTER_TAG, ShapeFlags, Tagged};
    pub(crate) use upshift_abi::{cage, feedback, frame, immortal, layout};
    pub(crate) use upshift_bytecode::{Register as Local, Slot};
    pub(crate) use upshift_masm::Condition::*;
    pub(crate) use upshift_masm::Test::*;
    pub(crate) use upshift_masm::{
        Address, CAGE, Condition, FRAME_POINTER, FloatCondition, FloatRegister, Label,
        MacroAssembler, Operand, Register, SCRATCH, STACK_POINTER, W8, W16, W32, W64, Width,
    };

    pub(crate) use crate::emitter::{Emitter, Environment};
    pub(crate) use crate::registers::*;
    pub(crate) use crate::shared::values::*;
    pub(crate) use crate::tiers::Tier;
}
