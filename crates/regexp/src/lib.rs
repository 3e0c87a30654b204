//! ECMAScript regular expressions. Internal to Upshift.
//!
//! ```text
//! pattern ─ parser ─ tree ─ compiler ─ bytecode ─┬─ interpreter
//!                                                └─ native (machine code, once hot)
//! ```
//!
//! The language needs back references and ordered choice, so the matcher backtracks. Every
//! optimisation is made on the way to bytecode, and serves both engines. A pattern is compiled for
//! each width of subject on first use. Nothing here knows the JavaScript heap.
//!
//! ```
//! use upshift_regexp::{Context, Flags, Regexp, Scratch, Subject};
//!
//! let pattern: Vec<u16> = r"(\d+)px".encode_utf16().collect();
//! let regexp = Regexp::new(&pattern, Flags::IGNORE_CASE, Default::default())?;
//! let mut scratch = Scratch::default();
//! let mut captures = [0; 4];
//! let subject = Subject::Latin1(b"top: 12PX");
//! assert!(regexp.exec(subject, 0, &mut captures, &mut Context::new(&mut scratch))?);
//! assert_eq!(captures, [5, 9, 5, 7]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(unsafe_code)]

mod bytecode;
mod character_set;
mod compiler;
mod context;
mod error;
mod flags;
mod interpreter;
mod native;
mod parser;
mod regexp;
mod subject;
mod tree;
mod unicode;

pub use context::{Budget, Context, Interrupts, Scratch};
pub use error::{MatchError, SyntaxError};
pub use flags::Flags;
pub use regexp::{Regexp, UNMATCHED, validate};
pub use subject::{Subject, find_utf16};
pub use tree::GroupName;
