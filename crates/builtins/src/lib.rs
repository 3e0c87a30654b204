//! The standard library of JavaScript, and the language's rarer operations. Internal to Upshift.
//!
//! Each builtin object is a static [`Declaration`](upshift_runtime::Declaration), which a realm
//! turns into an object on first touch. A function follows the specification's steps, with its fast
//! path beside it. Those that call back are written in JavaScript: see `hosted`.

#![forbid(unsafe_code)]

mod array;
mod atomics;
mod bigint;
mod boolean;
mod brand;
mod buffer;
mod collections;
pub mod common;
mod date;
mod disposal;
mod error;
mod function;
mod generator;
mod global;
mod hosted;
mod intrinsics;
mod iterator;
pub mod jobs;
mod json;
mod language;
mod math;
pub mod module;
mod natives;
mod number;
mod object;
pub mod promise;
mod proxy;
mod reflect;
mod regexp;
mod string;
mod symbol;
mod typed_array;
mod weak;

use upshift_runtime::{Feature, Library};

pub use atomics::wait::sleep;
pub use brand::Brand;
pub use date::{now, set_clock, zone};
pub use error::stack::stack_text;
pub use math::seed_random;
pub use object::enumerable_keys;
pub use weak::finalization::clean_up_weak_references;

/// What `Intl` builds on.
pub mod text {
    pub use crate::date::format::{date, time_with_zone_name};
    pub use crate::string::collation::{collate, collate_in_root};
    pub use crate::string::unicode::{to_lower_case, to_upper_case};
}

/// What every build has.
pub static FEATURE: Feature = Feature {
    declaration: intrinsics::declaration,
    additions: |_| &[],
};

/// The first of the features must be [`FEATURE`].
pub const fn library(features: &'static [&'static Feature]) -> Library {
    Library {
        features,
        proxy: &proxy::Traps,
        module_namespace: &module::NamespaceMethods,
        awaiting: promise::awaiting,
        hosted_source: hosted::source,
        create_regexp: regexp::create_literal,
        call_runtime: language::call_runtime,
    }
}
