//! Upshift, a JavaScript engine with an interpreter, a baseline compiler and an optimising JIT.
//!
//! ```
//! use upshift::{Function, Isolate};
//!
//! let mut js = Isolate::new()?;
//! js.set_function("square", |x: f64| x * x)?;
//! let hypotenuse: Function = js.eval("(a, b) => Math.sqrt(square(a) + square(b))")?;
//! assert_eq!(hypotenuse.call::<f64>(&mut js, (3, 4))?, 5.0);
//! # Ok::<(), upshift::Error>(())
//! ```
//!
//! - An [`Isolate`] owns a heap. Everything is done through its [`Context`], which is also what a
//!   Rust function gets when a script calls it.
//! - A [`Value`] is a handle, as are [`Object`], [`Array`], [`Function`], [`Promise`] and
//!   [`Bytes`]. Handles have no lifetime, and may be cloned, stored and sent to other threads.
//! - [`IntoJs`] and [`FromJs`] convert arguments and results by their types. A [`Class`] is a Rust
//!   type as an object, `Serde` converts through `serde`, and [`Async`] makes a future a promise.
//! - [`Options`] sets limits on time and memory, which no script can catch or outlast.
//! - A script can reach nothing outside its isolate until the host adds it.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod borrow;
mod class;
mod context;
mod convert;
mod error;
#[cfg(feature = "events")]
mod events;
mod future;
#[doc(hidden)]
pub mod internal;
mod isolate;
mod limits;
mod module;
mod realm;
mod script;
mod value;

pub use class::{Class, ClassBuilder, Instance, Method};
pub use context::Context;
#[cfg(feature = "serde")]
pub use convert::Serde;
pub use convert::{Arguments, FromJs, HostFunction, IntoJs, Key, Rest, This};
pub use error::{Error, ErrorKind, Position, Result};
#[cfg(feature = "events")]
pub use events::Event;
pub use future::Async;
pub use isolate::{Isolate, Options};
pub use limits::InterruptHandle;
pub use module::{Module, ModuleLoader, ModuleRequest, ModuleSource};
pub use realm::Realm;
pub use script::{Script, Source};
pub use value::{Array, Bytes, Function, Object, Promise, PromiseState, Resolver, Value};
