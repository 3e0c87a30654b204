//! Internal to Upshift: from source text to a syntax tree whose names are resolved.
//!
//! One pass parses, reports early errors and analyses scopes. A function that may never run is
//! *pre-parsed*: its tree goes to a scratch arena and only a [`summary`] is kept. On its first call
//! it is parsed again against the [`ScopeInfo`] chain around it, skipping the text of the functions
//! inside it, so no text is parsed more than twice. Nothing here knows of the heap.

#![forbid(unsafe_code)]

pub mod ast;
mod lexer;
pub mod names;
mod parser;
pub mod scope;
mod source;
pub mod summary;

pub use bumpalo::Bump as Arena;
pub use lexer::wording;
pub use names::{Name, Names};
pub use parser::{Goal, Meter, Options, Parsed, RegExpValidator, parse};
pub use scope::ScopeInfo;
pub use source::{Error, ErrorKind, Source, Span, stack_exhausted};
pub use summary::LazyFunction;
