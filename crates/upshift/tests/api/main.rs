//! The public interface, as an embedder uses it.

mod classes;
mod errors;
mod functions;
mod futures;
mod internal;
mod limits;
mod modules;
mod options;
mod promises;
mod scripts;
#[cfg(feature = "serde")]
mod serde;
mod soundness;
mod stack;
mod values;

use upshift::Isolate;

/// An isolate that collects at nearly every chance, so that a value which is not rooted shows.
fn stressed() -> Isolate {
    let options = upshift::internal::runtime::Options {
        gc_interval: Some(3),
        ..Default::default()
    };
    Isolate::with_options(upshift::internal::options(options)).unwrap()
}

/// The name and the message of what a script throws.
fn thrown(js: &mut Isolate, source: &str) -> String {
    let error = js.eval::<()>(source).unwrap_err();
    format!("{}: {}", error.name().unwrap_or("-"), error.message())
}
