//! `DisposableStack`, `AsyncDisposableStack`, and the methods that `using` declarations call.
//!
//! A stack's state is an array with a receiver and a method for each resource, and undefined once
//! it has been disposed.

use upshift_runtime::*;

use crate::brand::Brand;
use crate::common::{display, prototype_for};
use crate::error::new_suppressed;

const SOURCE: &str = include_str!("disposal.js");

pub static STACK: Declaration = Declaration::function(
    NativeFunction::constructor("DisposableStack", 0, construct::<false>),
    &[&[Property::prototype(Intrinsic::DisposableStackPrototype)]],
);

pub static ASYNC_STACK: Declaration = Declaration::function(
    NativeFunction::constructor("AsyncDisposableStack", 0, construct::<true>),
    &[&[Property::prototype(
        Intrinsic::AsyncDisposableStackPrototype,
    )]],
);

pub static STACK_PROTOTYPE: Declaration = Declaration::object(&[
    &[
        Property::intrinsic("constructor", Intrinsic::DisposableStack),
        Property::intrinsic("dispose", Intrinsic::DisposableStackPrototypeDispose),
        Property::intrinsic("@@dispose", Intrinsic::DisposableStackPrototypeDispose),
        Property::to_string_tag("DisposableStack"),
    ],
    &methods::<false>(),
]);

pub static ASYNC_STACK_PROTOTYPE: Declaration = Declaration::object(&[
    &[
        Property::intrinsic("constructor", Intrinsic::AsyncDisposableStack),
        Property::intrinsic(
            "disposeAsync",
            Intrinsic::AsyncDisposableStackPrototypeDisposeAsync,
        ),
        Property::intrinsic(
            "@@asyncDispose",
            Intrinsic::AsyncDisposableStackPrototypeDisposeAsync,
        ),
        Property::to_string_tag("AsyncDisposableStack"),
    ],
    &methods::<true>(),
]);

pub static DISPOSE: Declaration =
    Declaration::function(NativeFunction::hosted("dispose", 0, SOURCE, "dispose"), &[]);
pub static DISPOSE_ASYNC: Declaration = Declaration::function(
    NativeFunction::hosted("disposeAsync", 0, SOURCE, "disposeAsync"),
    &[],
);

pub const NATIVES: &[Property] = &[
    Property::hosted("asAsyncDisposer", 1, SOURCE, "asAsyncDisposer"),
    Property::method("takeResources", 2, |isolate, call| {
        let (stack, is_async) = (call.argument(0), call.argument(1).to_boolean());
        let Some(stack) = brand(is_async).check(stack) else {
            let class = if is_async {
                "an AsyncDisposableStack"
            } else {
                "a DisposableStack"
            };
            return Err(isolate.type_error(format!("{} is not {class}", display(isolate, stack))));
        };
        let resources = stack
            .state()
            .cast()
            .unwrap_or_else(|| Array::empty(isolate));
        stack.set_state(Value::UNDEFINED);
        Ok(resources.into())
    }),
    Property::method("suppress", 2, |isolate, call| {
        Ok(new_suppressed(isolate, call.argument(0), call.argument(1)).into())
    }),
];

const fn methods<const IS_ASYNC: bool>() -> [Property; 5] {
    [
        Property::method("use", 1, use_resource::<IS_ASYNC>),
        Property::method("adopt", 2, adopt::<IS_ASYNC>),
        Property::method("defer", 1, defer::<IS_ASYNC>),
        Property::method("move", 0, move_resources::<IS_ASYNC>),
        Property::getter("disposed", |isolate, call| {
            Ok(brand(IS_ASYNC)
                .this(isolate, call)?
                .state()
                .is_undefined()
                .into())
        }),
    ]
}

fn brand(is_async: bool) -> Brand {
    if is_async {
        Brand::AsyncDisposableStack
    } else {
        Brand::DisposableStack
    }
}

fn prototype(is_async: bool) -> Intrinsic {
    if is_async {
        Intrinsic::AsyncDisposableStackPrototype
    } else {
        Intrinsic::DisposableStackPrototype
    }
}

/// GetDisposeMethod, which here also throws if there is none.
pub fn dispose_method(isolate: &mut Isolate, resource: Value, is_async: bool) -> JsResult<Value> {
    if !resource.is_object() {
        return Err(isolate.type_error("An object is expected with `using` declarations"));
    }
    if is_async && let Some(method) = resource.get_method(isolate, names::SYMBOL_ASYNC_DISPOSE)? {
        return Ok(method);
    }
    match resource.get_method(isolate, names::SYMBOL_DISPOSE)? {
        Some(method) if is_async => {
            let key = PropertyKey::from_str(isolate, "asAsyncDisposer");
            isolate
                .intrinsic(Intrinsic::Natives)
                .as_value()
                .invoke(isolate, key, &[method])
        }
        Some(method) => Ok(method),
        None if is_async => {
            Err(isolate.type_error("Symbol(Symbol.asyncDispose) is not a function"))
        }
        None => Err(isolate.type_error("Symbol(Symbol.dispose) is not a function")),
    }
}

fn construct<const IS_ASYNC: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    call.require_new(isolate)?;
    let prototype = prototype_for(isolate, call, prototype(IS_ASYNC))?;
    Ok(brand(IS_ASYNC)
        .create(isolate, prototype, Array::empty(isolate))
        .into())
}

/// The resources of the receiver, which must not have been disposed.
fn resources(isolate: &Isolate, call: &Call, is_async: bool) -> JsResult<Array> {
    brand(is_async)
        .this(isolate, call)?
        .state()
        .cast()
        .ok_or_else(|| {
            let method = call.callee_name(isolate);
            isolate.reference_error(format!(
                "Cannot call {method} on an already-disposed DisposableStack"
            ))
        })
}

fn add(isolate: &mut Isolate, resources: Array, receiver: Value, method: Value) -> JsResult<()> {
    resources.push(isolate, receiver)?;
    resources.push(isolate, method)
}

fn use_resource<const IS_ASYNC: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (resources, resource) = (resources(isolate, call, IS_ASYNC)?, call.argument(0));
    if !resource.is_nullish() {
        let method = dispose_method(isolate, resource, IS_ASYNC)?;
        add(isolate, resources, resource, method)?;
    } else if IS_ASYNC {
        add(isolate, resources, Value::UNDEFINED, Value::UNDEFINED)?;
    }
    Ok(resource)
}

/// Calls the function that it captured, with its own receiver as the argument.
static ADOPTER: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    call.captured()
        .call(isolate, Value::UNDEFINED, &[call.this])
});

fn adopt<const IS_ASYNC: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let resources = resources(isolate, call, IS_ASYNC)?;
    let method = Function::native(
        isolate,
        &ADOPTER,
        call.argument(1).require_callable(isolate)?,
    );
    add(isolate, resources, call.argument(0), method.into()).map(|()| call.argument(0))
}

fn defer<const IS_ASYNC: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let resources = resources(isolate, call, IS_ASYNC)?;
    let method = call.argument(0).require_callable(isolate)?;
    add(isolate, resources, Value::UNDEFINED, method).map(|()| Value::UNDEFINED)
}

fn move_resources<const IS_ASYNC: bool>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let resources = resources(isolate, call, IS_ASYNC)?;
    call.this.expect::<Branded>().set_state(Value::UNDEFINED);
    Ok(brand(IS_ASYNC)
        .create(isolate, isolate.intrinsic(prototype(IS_ASYNC)), resources)
        .into())
}
