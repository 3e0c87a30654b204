//! Everything that the engine asks of the operating system. Internal to Upshift.
//!
//! What the systems share is POSIX. The rest is in one module for each, with the same functions.

#[cfg(not(all(
    target_pointer_width = "64",
    target_endian = "little",
    any(
        all(
            target_os = "linux",
            any(target_arch = "x86_64", target_arch = "aarch64")
        ),
        all(target_os = "macos", target_arch = "aarch64"),
    ),
)))]
compile_error!(
    "Upshift generates machine code, and supports only Linux on x86-64 or AArch64, and macOS on AArch64"
);

// Elsewhere these would bury that message under errors of their own.
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod code;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod memory;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod sampling;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod stack;
#[cfg(any(target_os = "linux", target_os = "macos"))]
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

#[cfg(any(target_os = "linux", target_os = "macos"))]
pub use {
    code::{CodeMemory, refetch_instructions},
    memory::{Access, Reservation, page_size},
    sampling::{Interrupted, Sampler},
    stack::stack_bounds,
};
