//! The interpreter and the stubs, as machine code. Internal to Upshift.
//!
//! `upshift-baseline` generates them when this crate is built, and they are linked into the text
//! section. So start-up generates nothing, and `--jitless` maps no executable memory.

use std::ops::Range;

use upshift_abi::cage;
use upshift_abi::stub::Stub;

std::arch::global_asm!(
    include_str!(concat!(env!("OUT_DIR"), "/interpreter.s")),
    options(raw)
);
include!(concat!(env!("OUT_DIR"), "/offsets.rs"));

/// Sets the exported symbol apart from the first routine's, which keeps its own name in profiles.
const HEADER_SIZE: usize = 64;

unsafe extern "C" {
    static upshift_interpreter_code: u8;
}

/// The addresses of all the handlers and stubs.
#[inline]
pub fn code_range() -> Range<usize> {
    let start = &raw const upshift_interpreter_code as usize + HEADER_SIZE;
    start..start + CODE_SIZE
}

#[inline]
pub fn stub_address(stub: Stub) -> usize {
    code_range().start + STUB_OFFSETS[stub as usize] as usize
}

/// Fills in a cage's table of stubs and its dispatch tables. Having them there, generated code
/// needs no register for either.
///
/// # Safety
///
/// `cage_base` is the base of a cage, whose part for the embedder nothing else is using.
pub unsafe fn initialize(cage_base: usize) {
    let tables = [
        (cage::STUBS, &STUB_OFFSETS[..]),
        (cage::DISPATCH_TABLES, &HANDLER_OFFSETS[..]),
    ];
    for (place, offsets) in tables {
        let table = (cage_base + place as usize) as *mut usize;
        for (index, &offset) in offsets.iter().enumerate() {
            let address = code_range().start + offset as usize;
            // SAFETY: `upshift_abi::cage` sets these aligned words aside, and they are writable.
            unsafe { table.add(index).write(address) };
        }
    }
}
