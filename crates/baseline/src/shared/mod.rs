//! Sequences that both the bytecodes' fast paths and the stubs use.

pub mod caches;
pub mod elements;
pub mod heap;
pub mod prologue;
pub mod values;
