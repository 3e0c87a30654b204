//! Upshift, a JavaScript engine.
//!
//! This crate joins the runtime to the builtins and the compilers, none of which depends on the
//! others' code. It has no stable interface for embedding yet: use the `upshift` command.

#[doc(hidden)]
pub mod internal;
