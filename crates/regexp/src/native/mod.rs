//! Bytecode translated to machine code, an instruction at a time.

#[allow(unsafe_code)]
mod entry;
mod generator;
mod sets;

pub use entry::NativeCode;
