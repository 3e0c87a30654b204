//! Generators and async functions. `FunctionKind` describes how their bytecode behaves.

pub mod async_generator;
pub mod async_iterator;

use upshift_runtime::*;

use crate::error::Subclass;
use crate::function::create_dynamic;
use crate::jobs::{self, Job};
use crate::promise::{self, Settlement};

const SOURCE: &str = include_str!("generator.js");

/// A read-only link between a kind of function and the prototype of its results.
const fn link(key: &'static str, intrinsic: Intrinsic) -> Property {
    Property::intrinsic(key, intrinsic).with(Details::CONFIGURABLE)
}

macro_rules! function_kind {
    ($name:ident, $prototype:ident, $keywords:literal $(, $results:ident)?) => {
        Subclass {
            constructor: Declaration::function(
                NativeFunction::constructor(stringify!($name), 1, |isolate, call| create_dynamic(isolate, call, $keywords, Intrinsic::$prototype)),
                &[&[Property::prototype(Intrinsic::$prototype)]],
            )
            .inheriting(Intrinsic::Function),
            prototype: Declaration::object(&[&[
                $(link("prototype", Intrinsic::$results),)?
                link("constructor", Intrinsic::$name),
                Property::to_string_tag(stringify!($name)),
            ]])
            .inheriting(Intrinsic::FunctionPrototype),
        }
    };
}

pub static GENERATOR_FUNCTION: Subclass = function_kind!(
    GeneratorFunction,
    GeneratorFunctionPrototype,
    "function*",
    GeneratorPrototype
);
pub static ASYNC_FUNCTION: Subclass =
    function_kind!(AsyncFunction, AsyncFunctionPrototype, "async function");
pub static ASYNC_GENERATOR_FUNCTION: Subclass = function_kind!(
    AsyncGeneratorFunction,
    AsyncGeneratorFunctionPrototype,
    "async function*",
    AsyncGeneratorPrototype
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    link("constructor", Intrinsic::GeneratorFunctionPrototype),
    Property::hosted("next", 1, SOURCE, "next"),
    Property::hosted("return", 1, SOURCE, "finish"),
    Property::hosted("throw", 1, SOURCE, "fail"),
    Property::to_string_tag("Generator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

pub const NATIVES: &[Property] = &[Property::hosted(
    "resumeGenerator",
    4,
    SOURCE,
    "resumeGenerator",
)];

/// How a generator is resumed, as `LdaResumeMode` gives it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Next,
    Return,
    Throw,
}

#[inline]
pub fn resume(
    isolate: &mut Isolate,
    generator: Generator,
    mode: Mode,
    value: Value,
) -> JsResult<Value> {
    generator.set_mode(mode as i32);
    generator.set_value(value);
    generator
        .function()
        .enter(isolate, generator.into(), Value::UNDEFINED, &[])
}

/// An async function's promise, which is made when it first comes back.
#[inline]
fn promise_of(isolate: &Isolate, generator: Generator) -> Promise {
    if generator.driver().is_undefined() {
        generator.set_driver(promise::new_promise(isolate).into());
    }
    generator.driver().expect()
}

/// Whether nothing could run between an async function's suspending and a job that it queues now.
/// That is so if a job has resumed it, so that it has no caller, and no other job is waiting.
#[inline]
fn would_run_next(isolate: &Isolate, generator: Generator) -> bool {
    isolate.root(Root::RunningJob) == generator.into()
        && jobs::is_idle(isolate)
        && generator.driver().is::<Promise>()
}

/// `await`, up to the suspension.
pub fn suspend_until(
    isolate: &mut Isolate,
    generator: Generator,
    awaited: Value,
) -> JsResult<Value> {
    let promise = awaited
        .is_object()
        .then(|| promise::coerce(isolate, awaited))
        .transpose()?;
    let outcome = promise.map_or(Some(Ok(awaited)), promise::settlement_of);
    if let Some(Ok(value)) = outcome
        && would_run_next(isolate, generator)
    {
        generator.set_value(value);
        return Ok(Value::NULL);
    }
    match promise {
        Some(promise) => {
            promise::subscribe(isolate, promise, [generator.into(); 2], Value::UNDEFINED)
        }
        None => jobs::enqueue(
            isolate,
            Job::Fulfill,
            [generator.into(), awaited, Value::UNDEFINED],
            jobs::continuation_data(isolate),
        ),
    }
    match async_generator::Queue::of(generator) {
        Some(queue) => {
            queue.note_await();
            Ok(Value::UNDEFINED)
        }
        None => Ok(promise_of(isolate, generator).into()),
    }
}

/// The rest of `await`.
pub fn resume_awaiting(
    isolate: &mut Isolate,
    generator: Generator,
    settlement: Settlement,
) -> JsResult<()> {
    let (mode, value) =
        settlement.map_or_else(|reason| (Mode::Throw, reason), |value| (Mode::Next, value));
    match async_generator::Queue::of(generator) {
        Some(queue) => queue.go_on(isolate, mode, value),
        None => resume(isolate, generator, mode, value).map(drop),
    }
}

pub fn finish_async(
    isolate: &mut Isolate,
    generator: Generator,
    settlement: Settlement,
) -> JsResult<Value> {
    let promise = promise_of(isolate, generator);
    match settlement {
        Ok(value) => promise::resolve(isolate, promise, value)?,
        Err(_) => promise::settle(isolate, promise, settlement),
    }
    Ok(promise.into())
}
