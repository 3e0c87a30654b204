//! The macro assembler and executable memory. Internal to Upshift.
//!
//! Every code generator writes through [`MacroAssembler`], whose operations mean the same on any
//! CPU. They follow these rules:
//!
//! - The order of arguments is condition, width, destination, sources, label.
//! - No flags live between operations: a comparison is fused with the branch or value it feeds.
//! - A destination may be one of the sources, or part of a source's address.
//! - A 32-bit result clears the upper half of its register; a 32-bit source ignores it.
//! - Any operation may overwrite [`SCRATCH`] and [`FLOAT_SCRATCH`], and preserves every other
//!   register but its destination. The scratch registers may be operands of moves, loads, stores,
//!   calls and jumps, and of whatever else needs no temporary. Debug builds check this.
//! - Nothing below the stack pointer survives an operation.
//! - The stack pointer stays a multiple of 16, as AArch64 demands. So pushes and pops come in pairs,
//!   with no label, branch, call or use of the stack pointer between the two. Debug builds check this.
//! - The code is position-independent.
//!
//! Both back ends, [`x64`] and [`arm64`], are always compiled, so either's encoder can be tested
//! anywhere. The crate's own names are those of the CPU that it is compiled for, unless a build
//! script that generates code for the other says so with the feature `for-x64` or `for-arm64`.
//!
//! ```
//! use upshift_masm::*;
//!
//! let mut masm = MacroAssembler::new(CpuFeatures::baseline());
//! let overflow = masm.new_label();
//! masm.add_branch_overflow(W32, RESULT, C_ARGUMENTS[0], C_ARGUMENTS[1].at(4), overflow);
//! masm.return_to_c();
//! masm.bind(overflow);
//! masm.trap();
//! let code = CodeSpace::new().install(&masm.finish().bytes)?;
//! assert!(code.contains(code.address()));
//! # Ok::<(), std::io::Error>(())
//! ```

#![deny(unsafe_code)]

pub mod arm64;
mod assembler;
mod buffer;
#[allow(unsafe_code)]
mod code_space;
mod condition;
#[cfg(feature = "disassembler")]
mod disassembler;
mod label;
mod operand;
pub mod x64;

mod target {
    #[cfg(any(
        all(feature = "for-arm64", not(feature = "for-x64")),
        all(
            target_arch = "aarch64",
            any(feature = "for-arm64", not(feature = "for-x64"))
        ),
    ))]
    pub use crate::arm64::{ARCHITECTURE, CpuFeatures, MacroAssembler, roles::*};
    #[cfg(any(
        all(feature = "for-x64", not(feature = "for-arm64")),
        all(
            not(target_arch = "aarch64"),
            any(feature = "for-x64", not(feature = "for-arm64"))
        ),
    ))]
    pub use crate::x64::{ARCHITECTURE, CpuFeatures, MacroAssembler, roles::*};
}

pub use assembler::{Assembler, Encoder};
pub use code_space::{CODE_ALIGNMENT, CodeSpace, InstalledCode};
pub use condition::{Condition, FloatCondition, Rounding, Test};
#[cfg(feature = "disassembler")]
pub use disassembler::disassemble;
pub use label::{Assembled, Label};
pub use operand::Width::{W8, W16, W32, W64};
pub use operand::{Address, FloatOperand, FloatRegister, Operand, Register, Target, Width};
pub use target::*;
