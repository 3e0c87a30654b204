//! `Reflect`: the internal methods, as functions.

use upshift_runtime::*;

use crate::common::{display, object_argument};
use crate::object::{descriptor, require_prototype};

pub static REFLECT: Declaration = Declaration::object(&[&[
    Property::method("defineProperty", 3, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        let descriptor = descriptor::from_value(isolate, call.argument(2))?;
        target
            .define_own_property(isolate, key, descriptor)
            .map(succeeded)
    }),
    Property::method("deleteProperty", 2, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        target.delete(isolate, key).map(succeeded)
    }),
    Property::method("apply", 3, apply),
    Property::method("construct", 2, construct),
    Property::method("get", 2, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        target.get_with_receiver(isolate, key, or_target(call, 2))
    }),
    Property::method("getOwnPropertyDescriptor", 2, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        descriptor::of_own_property(isolate, target, key)
    }),
    Property::method("getPrototypeOf", 1, |isolate, call| {
        object_argument(isolate, call)?.get_prototype_of(isolate)
    }),
    Property::method("has", 2, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        target.has_property(isolate, key).map(Value::from)
    }),
    Property::method("isExtensible", 1, |isolate, call| {
        object_argument(isolate, call)?
            .is_extensible(isolate)
            .map(Value::from)
    }),
    Property::method("ownKeys", 1, own_keys),
    Property::method("preventExtensions", 1, |isolate, call| {
        object_argument(isolate, call)?
            .prevent_extensions(isolate)
            .map(succeeded)
    }),
    Property::method("set", 3, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        target
            .set_with_receiver(isolate, key, call.argument(2), or_target(call, 3))
            .map(succeeded)
    }),
    Property::method("setPrototypeOf", 2, |isolate, call| {
        let target = object_argument(isolate, call)?;
        target
            .set_prototype_of(isolate, require_prototype(isolate, call.argument(1))?)
            .map(succeeded)
    }),
    Property::to_string_tag("Reflect"),
]]);

fn succeeded(outcome: Outcome) -> Value {
    outcome.is_ok().into()
}

fn target_and_key(isolate: &mut Isolate, call: &Call) -> JsResult<(Object, PropertyKey)> {
    Ok((
        object_argument(isolate, call)?,
        call.argument(1).to_property_key(isolate)?,
    ))
}

/// An argument that stands for the target when it is left out.
fn or_target(call: &Call, index: usize) -> Value {
    call.arguments
        .get(index)
        .copied()
        .unwrap_or(call.argument(0))
}

fn apply(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let target = call.argument(0).require_callable(isolate)?;
    let arguments = call.argument(2).to_argument_list(isolate)?;
    isolate.with_slice(arguments.iter(), |isolate, arguments| {
        target.call(isolate, call.argument(1), arguments)
    })
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (target, new_target) = (call.argument(0), or_target(call, 2));
    if let Some(&other) = [target, new_target]
        .iter()
        .find(|value| !value.is_constructor())
    {
        return Err(isolate.type_error(format!("{} is not a constructor", display(isolate, other))));
    }
    let arguments = call.argument(1).to_argument_list(isolate)?;
    isolate.with_slice(arguments.iter(), |isolate, arguments| {
        target
            .construct(isolate, arguments, new_target)
            .map(Value::from)
    })
}

pub fn own_keys(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let keys = object_argument(isolate, call)?.own_keys(isolate)?;
    for (index, key) in (0..).zip(keys.iter()) {
        isolate.check_interrupts()?;
        keys.set(index, PropertyKey::unpack(key).to_value(isolate));
    }
    Ok(Array::from_list(isolate, keys).into())
}
