//! The checks of the `get` and `set` traps, and the rest of what `access.js` leaves to Rust.

use upshift_runtime::*;

use super::{fixed_property, violation};

const SOURCE: &str = include_str!("access.js");

pub const NATIVES: &[Property] = &[
    Property::hosted("proxyGet", 3, SOURCE, "proxyGet"),
    Property::hosted("proxySet", 3, SOURCE, "proxySet"),
    // Its stub answers for it.
    Property::method("mayConstrainTraps", 1, |_, _| Ok(Value::TRUE)),
    Property::method("checkGetTrap", 3, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        check_get(isolate, target, key, call.argument(2)).map(|()| Value::UNDEFINED)
    }),
    Property::method("checkSetTrap", 3, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        check_set(isolate, target, key, call.argument(2)).map(|()| Value::UNDEFINED)
    }),
    Property::method("getWithReceiver", 3, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        target.get_with_receiver(isolate, key, call.argument(2))
    }),
    Property::method("setWithReceiver", 5, |isolate, call| {
        let (target, key) = target_and_key(isolate, call)?;
        let (value, receiver) = (call.argument(2), call.argument(3));
        match target.set_with_receiver(isolate, key, value, receiver)? {
            Err(refusal) if call.argument(4).to_boolean() => {
                Err(refusal.throw(isolate, receiver, Some(key)))
            }
            _ => Ok(Value::UNDEFINED),
        }
    }),
    Property::method("throwSetTrapRefused", 2, |isolate, call| {
        let (proxy, key) = target_and_key(isolate, call)?;
        Err(Refusal::Trap("set").throw(isolate, proxy, Some(key)))
    }),
];

fn target_and_key(isolate: &mut Isolate, call: &Call) -> JsResult<(Object, PropertyKey)> {
    Ok((
        call.argument(0).expect(),
        call.argument(1).to_property_key(isolate)?,
    ))
}

pub fn check_get(
    isolate: &mut Isolate,
    target: Object,
    key: PropertyKey,
    value: Value,
) -> JsResult<()> {
    let Some(actual) = fixed_property(isolate, target, key)? else {
        return Ok(());
    };
    let message = match actual.accessors() {
        Some(pair) if pair.getter().is_undefined() && !value.is_undefined() => {
            "property '{}' is a non-configurable accessor property on the proxy target and does not have a getter function, but the trap did not return 'undefined'"
        }
        None if !actual.is_writable() && !actual.value.same_value(isolate, value) => {
            "property '{}' is a read-only and non-configurable data property on the proxy target but the proxy did not return its actual value"
        }
        _ => return Ok(()),
    };
    Err(violation(isolate, names::GET, message, Some(key)))
}

pub fn check_set(
    isolate: &mut Isolate,
    target: Object,
    key: PropertyKey,
    value: Value,
) -> JsResult<()> {
    let Some(actual) = fixed_property(isolate, target, key)? else {
        return Ok(());
    };
    let message = match actual.accessors() {
        Some(pair) if pair.setter().is_undefined() => {
            "trap returned truish for property '{}' which exists in the proxy target as a non-configurable and non-writable accessor property without a setter"
        }
        None if !actual.is_writable() && !actual.value.same_value(isolate, value) => {
            "trap returned truish for property '{}' which exists in the proxy target as a non-configurable and non-writable data property with a different value"
        }
        _ => return Ok(()),
    };
    Err(violation(isolate, names::SET, message, Some(key)))
}
