//! `Error` and its kin.

pub mod call_site;
pub mod stack;

use upshift_runtime::*;

use crate::common::{concatenate, prototype_for};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Error", 1, |isolate, call| {
        construct(isolate, call, Intrinsic::ErrorPrototype)
    }),
    &[&[
        Property::prototype(Intrinsic::ErrorPrototype),
        Property::method("captureStackTrace", 2, stack::capture),
        Property::method("isError", 1, |_, call| {
            Ok(call.argument(0).is::<Error>().into())
        }),
        Property::constant("stackTraceLimit", 10.0).with(Details::PLAIN),
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::Error),
    Property::new("name", Initial::Text("Error")),
    Property::new("message", Initial::Text("")),
    Property::method("toString", 0, |isolate, call| {
        Ok(summary(isolate, call.this_as(isolate)?)?.into())
    }),
]]);

pub struct Subclass {
    pub constructor: Declaration,
    pub prototype: Declaration,
}

macro_rules! subclass {
    ($name:ident, $prototype:ident, $length:literal, $construct:ident) => {
        Subclass {
            constructor: Declaration::function(
                NativeFunction::constructor(stringify!($name), $length, |isolate, call| {
                    $construct(isolate, call, Intrinsic::$prototype)
                }),
                &[&[Property::prototype(Intrinsic::$prototype)]],
            )
            .inheriting(Intrinsic::Error),
            prototype: Declaration::object(&[&[
                Property::intrinsic("constructor", Intrinsic::$name),
                Property::new("name", Initial::Text(stringify!($name))),
                Property::new("message", Initial::Text("")),
            ]])
            .inheriting(Intrinsic::ErrorPrototype),
        }
    };
}

pub static EVAL_ERROR: Subclass = subclass!(EvalError, EvalErrorPrototype, 1, construct);
pub static RANGE_ERROR: Subclass = subclass!(RangeError, RangeErrorPrototype, 1, construct);
pub static REFERENCE_ERROR: Subclass =
    subclass!(ReferenceError, ReferenceErrorPrototype, 1, construct);
pub static SYNTAX_ERROR: Subclass = subclass!(SyntaxError, SyntaxErrorPrototype, 1, construct);
pub static TYPE_ERROR: Subclass = subclass!(TypeError, TypeErrorPrototype, 1, construct);
pub static URI_ERROR: Subclass = subclass!(URIError, URIErrorPrototype, 1, construct);
pub static AGGREGATE_ERROR: Subclass = subclass!(
    AggregateError,
    AggregateErrorPrototype,
    2,
    construct_aggregate
);
pub static SUPPRESSED_ERROR: Subclass = subclass!(
    SuppressedError,
    SuppressedErrorPrototype,
    3,
    construct_suppressed
);

/// The steps that all the constructors share. The stack leaves out the constructors themselves.
fn create(
    isolate: &mut Isolate,
    call: &Call,
    default: Intrinsic,
    message: Value,
    options: Value,
) -> JsResult<Error> {
    let prototype = prototype_for(isolate, call, default)?;
    let outermost = call
        .new_target
        .filter(|target| stack::is_running(isolate, *target));
    let error = Error::new(isolate, prototype, outermost.or(Some(call.callee)));
    if !message.is_undefined() {
        let message = message.to_string(isolate)?;
        error.install(isolate, names::MESSAGE, message, Details::HIDDEN);
    }
    if let Some(options) = options.as_object()
        && options.has_property(isolate, names::CAUSE)?
    {
        let cause = options.get(isolate, names::CAUSE)?;
        error.install(isolate, names::CAUSE, cause, Details::HIDDEN);
    }
    Ok(error)
}

fn construct(isolate: &mut Isolate, call: &Call, default: Intrinsic) -> JsResult<Value> {
    Ok(create(isolate, call, default, call.argument(0), call.argument(1))?.into())
}

fn construct_aggregate(isolate: &mut Isolate, call: &Call, default: Intrinsic) -> JsResult<Value> {
    let error = create(isolate, call, default, call.argument(1), call.argument(2))?;
    let errors = Array::empty(isolate);
    call.argument(0)
        .for_each(isolate, |isolate, item| errors.push(isolate, item))?;
    error.install(isolate, names::ERRORS, errors, Details::HIDDEN);
    Ok(error.into())
}

fn construct_suppressed(isolate: &mut Isolate, call: &Call, default: Intrinsic) -> JsResult<Value> {
    let error = create(isolate, call, default, call.argument(2), Value::UNDEFINED)?;
    error.install(isolate, names::ERROR, call.argument(0), Details::HIDDEN);
    error.install(
        isolate,
        names::SUPPRESSED,
        call.argument(1),
        Details::HIDDEN,
    );
    Ok(error.into())
}

/// The error for a disposal that threw while another exception was on its way.
pub fn new_suppressed(isolate: &Isolate, thrown: Value, suppressed: Value) -> Error {
    let message = "An error was suppressed during disposal";
    let error = isolate.new_error(Intrinsic::SuppressedErrorPrototype, message);
    error.install(isolate, names::ERROR, thrown, Details::HIDDEN);
    error.install(isolate, names::SUPPRESSED, suppressed, Details::HIDDEN);
    error
}

/// The name and the message, as `Error.prototype.toString` gives them.
fn summary(isolate: &mut Isolate, error: Object) -> JsResult<JsString> {
    let mut part = |key, default| match error.get(isolate, key)? {
        absent if absent.is_undefined() => Ok(JsString::new(isolate, default)),
        value => value.to_string(isolate),
    };
    let (name, message) = (part(names::NAME, "Error")?, part(names::MESSAGE, "")?);
    let separator = if name.is_empty() || message.is_empty() {
        ""
    } else {
        ": "
    };
    concatenate(isolate, &[name, JsString::new(isolate, separator), message])
}
