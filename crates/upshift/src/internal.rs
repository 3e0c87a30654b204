//! For Upshift's own command line and tests. Anything here may change in any release.

use std::io;

pub use upshift_builtins as builtins;
pub use upshift_bytecode::Text;
use upshift_masm::CpuFeatures;
pub use upshift_optimizer::reducer_names;
pub use upshift_runtime as runtime;
use upshift_runtime::{
    Compilers, Feature, JsResult, Library, Options, OwnedIsolate, Realm, Thrown,
};

use crate::{Context, Error, Value};

static FEATURES: &[&Feature] = &[
    &builtins::FEATURE,
    #[cfg(feature = "temporal")]
    &upshift_temporal::FEATURE,
    #[cfg(feature = "intl")]
    &upshift_intl::FEATURE,
];

static LIBRARY: Library = builtins::library(FEATURES);

static COMPILERS: Compilers = Compilers {
    linked_code: upshift_interpreter::code_range,
    stub_address: upshift_interpreter::stub_address,
    initialize_cage: upshift_interpreter::initialize,
    baseline: |bytecode, vector, constants, read| {
        let site = upshift_baseline::SiteConstants {
            vector,
            constants,
            read,
        };
        let compiled = upshift_baseline::compile(bytecode, &site, CpuFeatures::detect());
        (compiled.code, compiled.offsets)
    },
    optimizer: upshift_optimizer::optimize,
};

/// An isolate with one realm. Fails if the system refuses the address space.
pub fn new_isolate(options: Options) -> io::Result<OwnedIsolate> {
    let isolate = OwnedIsolate::new(options, &LIBRARY, &COMPILERS)?;
    Realm::new(&isolate);
    Ok(isolate)
}

/// The class and the contents of a Temporal object.
#[cfg_attr(not(feature = "temporal"), allow(unused_variables))]
pub fn describe_temporal(isolate: &runtime::Isolate, value: runtime::Value) -> Option<String> {
    #[cfg(feature = "temporal")]
    return upshift_temporal::Slots::of(isolate, value)?.describe();
    #[cfg(not(feature = "temporal"))]
    None
}

/// Public options that stand for the runtime's.
pub fn options(runtime: Options) -> crate::Options {
    crate::Options::from_runtime(runtime)
}

/// A source of code units.
pub fn source(text: Text) -> crate::Source {
    crate::Source::from_text(text)
}

/// Runs code on the runtime's isolate, and turns what it throws into an error. No raw value may
/// outlive the outermost such call.
pub fn enter<T>(
    js: &mut Context,
    run: impl FnOnce(&mut runtime::Isolate) -> JsResult<T>,
) -> crate::Result<T> {
    js.run(|js| run(js.raw_mut()))
}

/// The runtime's isolate, for what neither collects nor runs a script.
pub fn isolate(js: &Context) -> &runtime::Isolate {
    js.raw()
}

/// The public interface, from within [`enter`] or a builtin.
pub fn context(isolate: &mut runtime::Isolate) -> &mut Context {
    Context::wrap_mut(isolate)
}

/// The value of a handle. It throws if that is another isolate's.
pub fn open(isolate: &runtime::Isolate, value: &Value) -> JsResult<runtime::Value> {
    value.open(Context::wrap(isolate))
}

/// A handle for a value of the language.
pub fn hold(isolate: &runtime::Isolate, value: impl Into<runtime::Value>) -> Value {
    Value::hold(Context::wrap(isolate), value.into())
}

pub fn open_realm(isolate: &runtime::Isolate, realm: &crate::Realm) -> JsResult<Realm> {
    Ok(Context::wrap(isolate).open(&realm.0)?.expect())
}

pub fn hold_realm(isolate: &runtime::Isolate, realm: Realm) -> crate::Realm {
    crate::Realm(isolate.new_handle(realm))
}

/// Has the `var`s and functions of a realm's scripts declared on this object. With a proxy for it as
/// the global object's prototype, which reads and assignments reach, that makes a `vm` context.
pub fn set_variable_holder(
    js: &mut Context,
    realm: &crate::Realm,
    holder: &crate::Object,
) -> crate::Result<()> {
    js.run(|js| {
        open_realm(js.raw(), realm)?.set_variables(Some(holder.open_object(js)?));
        Ok(())
    })
}

/// Whether `eval` and `Function` work in a realm.
pub fn allow_eval(js: &mut Context, realm: &crate::Realm, is_allowed: bool) -> crate::Result<()> {
    js.run(|js| {
        open_realm(js.raw(), realm)?.set_forbids_eval((!is_allowed).into());
        Ok(())
    })
}

/// When the running call will be stopped. An event loop should sleep no longer.
pub fn deadline(js: &Context) -> Option<std::time::Instant> {
    js.raw().deadline().map(|deadline| deadline.time)
}

/// What the running code, and every job that it asks for, carries along: see
/// [`set_continuation_data`].
pub fn continuation_data(js: &Context) -> Option<crate::Object> {
    let data = builtins::jobs::continuation_data(js.raw());
    data.is_object().then(|| crate::Object::hold(js, data))
}

/// Sets the value that promise reactions and jobs inherit from here on, as `AsyncLocalStorage`
/// needs.
pub fn set_continuation_data(js: &mut Context, data: Option<&crate::Object>) -> crate::Result<()> {
    js.run(|js| {
        let data = data.map_or(Ok(runtime::Value::ZERO), |data| data.open(js))?;
        builtins::jobs::set_continuation_data(js.raw(), data);
        Ok(())
    })
}

/// Takes the pending exception as an error, or describes the termination.
pub fn caught(isolate: &mut runtime::Isolate, thrown: Thrown) -> Error {
    Error::caught(Context::wrap_mut(isolate), thrown)
}

/// Makes an error the pending exception, at the place where it was first thrown.
pub fn throw(isolate: &runtime::Isolate, error: Error) -> Thrown {
    error.throw(Context::wrap(isolate))
}
