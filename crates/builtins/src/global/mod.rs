//! The global object.

pub mod parse;
mod uri;

use upshift_runtime::*;

pub static GLOBAL: Declaration = Declaration::object(&[INTRINSICS, VALUES, uri::FUNCTIONS]);

const INTRINSICS: &[Property] = &[
    Property::intrinsic("Object", Intrinsic::Object),
    Property::intrinsic("Function", Intrinsic::Function),
    Property::intrinsic("Array", Intrinsic::Array),
    Property::intrinsic("Number", Intrinsic::Number),
    Property::intrinsic("parseFloat", Intrinsic::ParseFloat),
    Property::intrinsic("parseInt", Intrinsic::ParseInt),
    Property::intrinsic("Boolean", Intrinsic::Boolean),
    Property::intrinsic("String", Intrinsic::String),
    Property::intrinsic("Symbol", Intrinsic::Symbol),
    Property::intrinsic("Date", Intrinsic::Date),
    Property::intrinsic("Promise", Intrinsic::Promise),
    Property::intrinsic("RegExp", Intrinsic::RegExp),
    Property::intrinsic("Error", Intrinsic::Error),
    Property::intrinsic("AggregateError", Intrinsic::AggregateError),
    Property::intrinsic("EvalError", Intrinsic::EvalError),
    Property::intrinsic("RangeError", Intrinsic::RangeError),
    Property::intrinsic("ReferenceError", Intrinsic::ReferenceError),
    Property::intrinsic("SyntaxError", Intrinsic::SyntaxError),
    Property::intrinsic("TypeError", Intrinsic::TypeError),
    Property::intrinsic("URIError", Intrinsic::URIError),
    Property::intrinsic("SuppressedError", Intrinsic::SuppressedError),
    Property::intrinsic("globalThis", Intrinsic::Global),
    Property::intrinsic("JSON", Intrinsic::Json),
    Property::intrinsic("Math", Intrinsic::Math),
    Property::intrinsic("ArrayBuffer", Intrinsic::ArrayBuffer),
    Property::intrinsic("SharedArrayBuffer", Intrinsic::SharedArrayBuffer),
    Property::intrinsic("Atomics", Intrinsic::Atomics),
    Property::intrinsic("Uint8Array", Intrinsic::Uint8Array),
    Property::intrinsic("Int8Array", Intrinsic::Int8Array),
    Property::intrinsic("Uint16Array", Intrinsic::Uint16Array),
    Property::intrinsic("Int16Array", Intrinsic::Int16Array),
    Property::intrinsic("Uint32Array", Intrinsic::Uint32Array),
    Property::intrinsic("Int32Array", Intrinsic::Int32Array),
    Property::intrinsic("BigUint64Array", Intrinsic::BigUint64Array),
    Property::intrinsic("BigInt64Array", Intrinsic::BigInt64Array),
    Property::intrinsic("Uint8ClampedArray", Intrinsic::Uint8ClampedArray),
    Property::intrinsic("Float16Array", Intrinsic::Float16Array),
    Property::intrinsic("Float32Array", Intrinsic::Float32Array),
    Property::intrinsic("Float64Array", Intrinsic::Float64Array),
    Property::intrinsic("DataView", Intrinsic::DataView),
    Property::intrinsic("Map", Intrinsic::Map),
    Property::intrinsic("BigInt", Intrinsic::BigInt),
    Property::intrinsic("Set", Intrinsic::Set),
    Property::intrinsic("Iterator", Intrinsic::Iterator),
    Property::intrinsic("WeakMap", Intrinsic::WeakMap),
    Property::intrinsic("WeakSet", Intrinsic::WeakSet),
    Property::intrinsic("Proxy", Intrinsic::Proxy),
    Property::intrinsic("Reflect", Intrinsic::Reflect),
    Property::intrinsic("FinalizationRegistry", Intrinsic::FinalizationRegistry),
    Property::intrinsic("WeakRef", Intrinsic::WeakRef),
    Property::intrinsic("DisposableStack", Intrinsic::DisposableStack),
    Property::intrinsic("AsyncDisposableStack", Intrinsic::AsyncDisposableStack),
    Property::intrinsic("eval", Intrinsic::Eval),
];

const VALUES: &[Property] = &[
    Property::constant("Infinity", f64::INFINITY),
    Property::constant("NaN", f64::NAN),
    Property::new("undefined", Initial::Computed(|_, _| Value::UNDEFINED)).with(Details::empty()),
    Property::method("isFinite", 1, |isolate, call| {
        Ok(call.argument(0).to_number(isolate)?.is_finite().into())
    }),
    Property::method("isNaN", 1, |isolate, call| {
        Ok(call.argument(0).to_number(isolate)?.is_nan().into())
    }),
];

pub static EVAL: Declaration = Declaration::function(NativeFunction::new("eval", 1, eval), &[]);

/// An indirect eval. A direct one goes through `RuntimeFunction::ResolveEval`.
fn eval(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let Some(source) = call.argument(0).as_string() else {
        return Ok(call.argument(0));
    };
    let code = isolate.compile_eval(source, None, Value::ZERO)?;
    let global = isolate.realm().global_object();
    code.as_value().call(isolate, global.into(), &[])
}
