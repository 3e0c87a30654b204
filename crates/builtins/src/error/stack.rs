//! The `stack` property. An error holds raw frames until it is first read, since most never are.

use std::cell::Cell;
use std::ops::ControlFlow;

use upshift_runtime::*;

use super::call_site;
use crate::common::display;

pub static GETTER: Declaration = Declaration::function(NativeFunction::new("", 0, get), &[]);
pub static SETTER: Declaration = Declaration::function(NativeFunction::new("", 1, set), &[]);

/// Set while `Error.prepareStackTrace` runs, which then is not asked about other errors.
#[derive(Default)]
struct IsPreparing(Cell<bool>);

/// The nearest object on the receiver's prototype chain that has a stack, and that stack.
fn find_holder(isolate: &Isolate, receiver: Value) -> Option<(Object, Value)> {
    std::iter::successors(receiver.as_object(), |object| {
        object.shape().prototype().as_object()
    })
    .find_map(|object| match object.cast::<Error>() {
        Some(error) => Some((object, error.stack())),
        None => Some((object, object.own_data(isolate, names::PRIVATE_STACK)?)),
    })
}

fn store(isolate: &Isolate, holder: Object, stack: Value) {
    match holder.cast::<Error>() {
        Some(error) => error.set_stack(stack),
        None => holder.install(isolate, names::PRIVATE_STACK, stack, Details::HIDDEN),
    }
}

fn get(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let Some((holder, stack)) = find_holder(isolate, call.this) else {
        return Ok(Value::UNDEFINED);
    };
    let Some(frames) = stack.cast::<FixedArray>() else {
        return Ok(stack);
    };
    let stack = format(isolate, holder, frames)?;
    store(isolate, holder, stack);
    Ok(stack)
}

fn set(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if let Some((holder, _)) = find_holder(isolate, call.this) {
        store(isolate, holder, call.argument(0));
    }
    Ok(Value::UNDEFINED)
}

fn format(isolate: &mut Isolate, error: Object, frames: FixedArray) -> JsResult<Value> {
    let constructor = isolate.intrinsic(Intrinsic::Error);
    let prepare = constructor.get(isolate, names::PREPARE_STACK_TRACE)?;
    if prepare.is_callable() && !isolate.extension::<IsPreparing>().0.replace(true) {
        let sites = call_site::create_all(isolate, frames);
        let stack = prepare.call(isolate, constructor.into(), &[error.into(), sites.into()]);
        isolate.extension::<IsPreparing>().0.set(false);
        return stack;
    }
    let mut text = StringBuilder::new();
    let summary = super::summary(isolate, error)?;
    text.push_string(isolate, summary)?;
    for frame in CapturedFrame::all(frames) {
        text.push_str("\n    at ");
        text.push_str(&call_site::describe(isolate, frame));
        text.check(isolate)?;
    }
    Ok(text.finish(isolate)?.into())
}

/// The `stack` of an error that has this summary. It runs no script, and changes nothing.
pub fn stack_text(isolate: &Isolate, error: Value, summary: &str) -> Option<String> {
    let (_, stack) = find_holder(isolate, error)?;
    let Some(frames) = stack.cast() else {
        return Some(stack.as_string()?.to_rust_string(isolate));
    };
    let lines = CapturedFrame::all(frames).map(|frame| call_site::describe(isolate, frame));
    let mut text = summary.to_owned();
    for line in lines {
        text = text + "\n    at " + &line;
        if !isolate.may_take(text.len()) {
            return None;
        }
    }
    Some(text)
}

/// Whether a call of this function is on the stack.
pub(super) fn is_running(isolate: &Isolate, function: Object) -> bool {
    let mut is_found = false;
    isolate.for_each_activation(|activation| {
        is_found = function.call_site() == Some(activation.site);
        if is_found {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    is_found
}

/// `Error.captureStackTrace`.
pub(super) fn capture(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let target = call.argument(0);
    let Some(object) = target.as_object().filter(|_| !target.is::<Proxy>()) else {
        return Err(isolate.type_error(format!("Invalid argument {}", display(isolate, target))));
    };
    let above = call
        .argument(1)
        .cast::<Function>()
        .map_or(call.callee, |function| *function);
    let accessors = OwnProperty {
        value: isolate.realm().stack_accessors(isolate).into(),
        details: Details::ACCESSOR | Details::CONFIGURABLE,
    };
    let current = object.get_own_property(isolate, names::STACK)?;
    if current.is_none_or(|current| current.value != accessors.value || !current.is_configurable())
    {
        object.define_property_or_throw(isolate, names::STACK, accessors.into())?;
    }
    store(isolate, object, isolate.capture_stack(Some(above)));
    Ok(Value::UNDEFINED)
}
