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
//! - The code is position-independent.
//!
//! ```
//! use upshift_masm::*;
//!
//! let mut masm = MacroAssembler::new(CpuFeatures::baseline());
//! let overflow = masm.new_label();
//! masm.add_branch_overflow(W32, C_RESULT, C_ARGUMENTS[0], C_ARGUMENTS[1].at(4), overflow);
//! masm.ret();
//! masm.bind(overflow);
//! masm.trap();
//! let code = CodeSpace::new().install(&masm.finish().bytes)?;
//! assert!(code.contains(code.address()));
//! # Ok::<(), std::io::Error>(())
//! ```

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod code_space;
mod condition;
mod label;
mod operand;
pub mod x64;

pub use code_space::{CODE_ALIGNMENT, CodeSpace, InstalledCode};
pub use condition::{Condition, FloatCondition, Rounding, Test};
pub use label::{Assembled, Label};
pub use operand::Width::{W8, W16, W32, W64};
pub use operand::{Address, FloatOperand, FloatRegister, Operand, Register, Target, Width};
pub use x64::features::CpuFeatures;
pub use x64::macros::MacroAssembler;
pub use x64::roles::*;
