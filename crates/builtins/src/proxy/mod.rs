//! `Proxy`. Each internal method asks its trap, and then checks the answer against the target.

use upshift_runtime::*;

mod access;

pub use access::NATIVES;

use self::access::{check_get, check_set};
use crate::common::display;
use crate::object::descriptor;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Proxy", 2, |isolate, call| {
        call.require_new(isolate)?;
        create(isolate, call).map(Value::from)
    }),
    &[&[Property::method("revocable", 2, revocable)]],
);

/// ProxyCreate.
fn create(isolate: &Isolate, call: &Call) -> JsResult<Proxy> {
    let (Some(target), true) = (call.argument(0).as_object(), call.argument(1).is_object()) else {
        return Err(
            isolate.type_error("Cannot create proxy with a non-object as target or handler")
        );
    };
    let flags = target.shape().flags() & (ShapeFlags::CALLABLE | ShapeFlags::CONSTRUCTOR);
    let blueprint = Blueprint::new(InstanceType::Proxy)
        .elements(ElementsKind::Exotic)
        .flags(flags | ShapeFlags::EXOTIC);
    let shape = Shape::root(isolate, Value::NULL, blueprint);
    let proxy: Proxy = Object::allocate(isolate, shape).as_value().expect();
    if !flags.is_empty() {
        proxy.set_site(ClosureSite::of_native(isolate, isolate.realm(), &CALL).into());
    }
    proxy.set_target(target.into());
    proxy.set_handler(call.argument(1));
    Ok(proxy)
}

static REVOKE: NativeFunction = NativeFunction::new("", 0, |_, call| {
    let proxy: Proxy = call.captured().expect();
    proxy.set_target(Value::NULL);
    proxy.set_handler(Value::NULL);
    Ok(Value::UNDEFINED)
});

fn revocable(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let proxy = create(isolate, call)?;
    let (result, revoke) = (
        Object::new(isolate),
        Function::native(isolate, &REVOKE, proxy),
    );
    for (name, value) in [("proxy", proxy.as_value()), ("revoke", revoke.into())] {
        result.install(
            isolate,
            PropertyKey::from_str(isolate, name),
            value,
            Details::PLAIN,
        );
    }
    Ok(result.into())
}

/// A function of the handler.
struct Trap {
    name: PropertyKey,
    handler: Value,
    function: Value,
}

impl Trap {
    /// The proxy's target, and the trap if its handler has it.
    fn find(
        isolate: &mut Isolate,
        proxy: Object,
        name: PropertyKey,
    ) -> JsResult<(Object, Option<Self>)> {
        let proxy: Proxy = proxy.as_value().expect();
        let (Some(target), handler) = (proxy.target().as_object(), proxy.handler()) else {
            let name = name.describe(isolate);
            return Err(isolate.type_error(format!(
                "Cannot perform '{name}' on a proxy that has been revoked"
            )));
        };
        let function = handler.get_method(isolate, name)?;
        Ok((
            target,
            function.map(|function| Self {
                name,
                handler,
                function,
            }),
        ))
    }

    fn call(&self, isolate: &mut Isolate, arguments: &[Value]) -> JsResult<Value> {
        self.function.call(isolate, self.handler, arguments)
    }

    /// The error for an answer that breaks an invariant. `{}` in the message stands for the key.
    fn violation<T>(
        &self,
        isolate: &Isolate,
        message: &str,
        key: Option<PropertyKey>,
    ) -> JsResult<T> {
        Err(violation(isolate, self.name, message, key))
    }
}

fn violation(
    isolate: &Isolate,
    trap: PropertyKey,
    message: &str,
    key: Option<PropertyKey>,
) -> Thrown {
    let key = key.map(|key| key.describe(isolate)).unwrap_or_default();
    let (name, message) = (trap.describe(isolate), message.replace("{}", &key));
    isolate.type_error(format!("'{name}' on proxy: {message}"))
}

/// A proxy has no realm of its own.
static CALL: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    isolate.in_realm(isolate.caller_realm(), |isolate| {
        call_or_construct(isolate, call)
    })
});

fn call_or_construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    isolate.check_stack()?;
    let name = if call.new_target.is_some() {
        names::CONSTRUCT
    } else {
        names::APPLY
    };
    let (target, trap) = Trap::find(isolate, call.callee, name)?;
    let target = target.as_value();
    let list = |isolate: &Isolate| Array::from_values(isolate, call.arguments).into();
    match (trap, call.new_target.map(Value::from)) {
        (None, None) => target.call(isolate, call.this, call.arguments),
        (None, Some(new_target)) => Ok(target
            .construct(isolate, call.arguments, new_target)?
            .into()),
        (Some(trap), None) => trap.call(isolate, &[target, call.this, list(isolate)]),
        (Some(trap), Some(new_target)) => {
            match trap.call(isolate, &[target, list(isolate), new_target])? {
                result if result.is_object() => Ok(result),
                _ => Err(isolate.type_error("proxy [[Construct]] must return an object")),
            }
        }
    }
}

/// The target's own property, if it can't be configured.
fn fixed_property(
    isolate: &mut Isolate,
    target: Object,
    key: PropertyKey,
) -> JsResult<Option<OwnProperty>> {
    Ok(target
        .get_own_property(isolate, key)?
        .filter(|property| !property.is_configurable()))
}

/// Checks a trap's claim that the target lacks a property. `claim` starts the error's message.
fn check_absence(
    isolate: &mut Isolate,
    trap: &Trap,
    target: Object,
    key: PropertyKey,
    claim: &str,
) -> JsResult<()> {
    let reason = match target.get_own_property(isolate, key)? {
        None => return Ok(()),
        Some(property) if !property.is_configurable() => {
            "which is non-configurable in the proxy target"
        }
        Some(_) if !target.is_extensible(isolate)? => "but the proxy target is non-extensible",
        Some(_) => return Ok(()),
    };
    trap.violation(
        isolate,
        &format!("trap returned {claim} for property '{{}}' {reason}"),
        Some(key),
    )
}

/// Whether the target could have a property that a trap claims to have, or to have defined.
fn is_possible(
    isolate: &Isolate,
    claimed: Descriptor,
    actual: Option<OwnProperty>,
    is_extensible: bool,
) -> bool {
    let Some(actual) = actual else {
        return is_extensible && claimed.configurable != Some(false);
    };
    claimed.is_compatible(isolate, actual)
        && match actual.is_configurable() {
            true => claimed.configurable != Some(false),
            false => !actual.is_writable() || claimed.writable != Some(false),
        }
}

pub struct Traps;

impl Exotic for Traps {
    fn get_prototype_of(&self, isolate: &mut Isolate, proxy: Object) -> JsResult<Value> {
        let (target, trap) = Trap::find(isolate, proxy, names::GET_PROTOTYPE_OF)?;
        let Some(trap) = trap else {
            return target.get_prototype_of(isolate);
        };
        let prototype = trap.call(isolate, &[target.into()])?;
        if !prototype.is_object() && !prototype.is_null() {
            return trap.violation(isolate, "trap returned neither object nor null", None);
        }
        if !target.is_extensible(isolate)? && target.get_prototype_of(isolate)? != prototype {
            let message =
                "proxy target is non-extensible but the trap did not return its actual prototype";
            return trap.violation(isolate, message, None);
        }
        Ok(prototype)
    }

    fn set_prototype_of(
        &self,
        isolate: &mut Isolate,
        proxy: Object,
        prototype: Value,
    ) -> JsResult<Outcome> {
        let (target, trap) = Trap::find(isolate, proxy, names::SET_PROTOTYPE_OF)?;
        let Some(trap) = trap else {
            return target.set_prototype_of(isolate, prototype);
        };
        if !trap
            .call(isolate, &[target.into(), prototype])?
            .to_boolean()
        {
            return Ok(Err(Refusal::Trap("setPrototypeOf")));
        }
        if !target.is_extensible(isolate)? && target.get_prototype_of(isolate)? != prototype {
            let message = "trap returned truish for setting a new prototype on the non-extensible proxy target";
            return trap.violation(isolate, message, None);
        }
        Ok(Ok(()))
    }

    fn is_extensible(&self, isolate: &mut Isolate, proxy: Object) -> JsResult<bool> {
        let (target, trap) = Trap::find(isolate, proxy, names::IS_EXTENSIBLE)?;
        let Some(trap) = trap else {
            return target.is_extensible(isolate);
        };
        let answer = trap.call(isolate, &[target.into()])?.to_boolean();
        if answer != target.is_extensible(isolate)? {
            let message = format!(
                "trap result does not reflect extensibility of proxy target (which is '{}')",
                !answer
            );
            return trap.violation(isolate, &message, None);
        }
        Ok(answer)
    }

    fn prevent_extensions(&self, isolate: &mut Isolate, proxy: Object) -> JsResult<Outcome> {
        let (target, trap) = Trap::find(isolate, proxy, names::PREVENT_EXTENSIONS)?;
        let Some(trap) = trap else {
            return target.prevent_extensions(isolate);
        };
        if !trap.call(isolate, &[target.into()])?.to_boolean() {
            return Ok(Err(Refusal::Trap("preventExtensions")));
        }
        if target.is_extensible(isolate)? {
            return trap.violation(
                isolate,
                "trap returned truish but the proxy target is extensible",
                None,
            );
        }
        Ok(Ok(()))
    }

    fn get_own_property(
        &self,
        isolate: &mut Isolate,
        proxy: Object,
        key: PropertyKey,
    ) -> JsResult<Option<OwnProperty>> {
        let (target, trap) = Trap::find(isolate, proxy, names::GET_OWN_PROPERTY_DESCRIPTOR)?;
        let Some(trap) = trap else {
            return target.get_own_property(isolate, key);
        };
        let answer = trap.call(isolate, &[target.into(), key.to_value(isolate)])?;
        if answer.is_undefined() {
            return check_absence(isolate, &trap, target, key, "undefined").map(|()| None);
        }
        if !answer.is_object() {
            let message = "trap returned neither object nor undefined for property '{}'";
            return trap.violation(isolate, message, Some(key));
        }
        let actual = target.get_own_property(isolate, key)?;
        let is_extensible = target.is_extensible(isolate)?;
        let claimed = descriptor::from_value(isolate, answer)?.apply(isolate, None);
        if !is_possible(isolate, claimed.into(), actual, is_extensible) {
            let message = "trap returned descriptor for property '{}' that is incompatible with the existing property in the proxy target";
            return trap.violation(isolate, message, Some(key));
        }
        Ok(Some(claimed))
    }

    fn define_own_property(
        &self,
        isolate: &mut Isolate,
        proxy: Object,
        key: PropertyKey,
        wanted: Descriptor,
    ) -> JsResult<Outcome> {
        let (target, trap) = Trap::find(isolate, proxy, names::DEFINE_PROPERTY)?;
        let Some(trap) = trap else {
            return target.define_own_property(isolate, key, wanted);
        };
        let arguments = [
            target.into(),
            key.to_value(isolate),
            descriptor::to_object(isolate, wanted).into(),
        ];
        if !trap.call(isolate, &arguments)?.to_boolean() {
            return Ok(Err(Refusal::Trap("defineProperty")));
        }
        let actual = target.get_own_property(isolate, key)?;
        let is_extensible = target.is_extensible(isolate)?;
        if !is_possible(isolate, wanted, actual, is_extensible) {
            let message = "trap returned truish for adding property '{}' that is incompatible with the existing property in the proxy target";
            return trap.violation(isolate, message, Some(key));
        }
        Ok(Ok(()))
    }

    fn has_property(
        &self,
        isolate: &mut Isolate,
        proxy: Object,
        key: PropertyKey,
    ) -> JsResult<bool> {
        let (target, trap) = Trap::find(isolate, proxy, names::HAS)?;
        let Some(trap) = trap else {
            return target.has_property(isolate, key);
        };
        if trap
            .call(isolate, &[target.into(), key.to_value(isolate)])?
            .to_boolean()
        {
            return Ok(true);
        }
        check_absence(isolate, &trap, target, key, "falsish").map(|()| false)
    }

    fn get(
        &self,
        isolate: &mut Isolate,
        proxy: Object,
        key: PropertyKey,
        receiver: Value,
    ) -> JsResult<Value> {
        let (target, trap) = Trap::find(isolate, proxy, names::GET)?;
        let Some(trap) = trap else {
            return target.get_with_receiver(isolate, key, receiver);
        };
        let value = trap.call(isolate, &[target.into(), key.to_value(isolate), receiver])?;
        check_get(isolate, target, key, value).map(|()| value)
    }

    fn set(
        &self,
        isolate: &mut Isolate,
        proxy: Object,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> JsResult<Outcome> {
        let (target, trap) = Trap::find(isolate, proxy, names::SET)?;
        let Some(trap) = trap else {
            return target.set_with_receiver(isolate, key, value, receiver);
        };
        if !trap
            .call(
                isolate,
                &[target.into(), key.to_value(isolate), value, receiver],
            )?
            .to_boolean()
        {
            return Ok(Err(Refusal::Trap("set")));
        }
        check_set(isolate, target, key, value).map(Ok)
    }

    fn delete(&self, isolate: &mut Isolate, proxy: Object, key: PropertyKey) -> JsResult<Outcome> {
        let (target, trap) = Trap::find(isolate, proxy, names::DELETE_PROPERTY)?;
        let Some(trap) = trap else {
            return target.delete(isolate, key);
        };
        if !trap
            .call(isolate, &[target.into(), key.to_value(isolate)])?
            .to_boolean()
        {
            return Ok(Err(Refusal::Trap("deleteProperty")));
        }
        check_absence(isolate, &trap, target, key, "truish").map(Ok)
    }

    fn own_keys(&self, isolate: &mut Isolate, proxy: Object) -> JsResult<List> {
        let (target, trap) = Trap::find(isolate, proxy, names::OWN_KEYS)?;
        let Some(trap) = trap else {
            return target.own_keys(isolate);
        };
        let answer = trap.call(isolate, &[target.into()])?;
        let keys = list_of_keys(isolate, answer)?;
        // The list keeps these names alive, and names never move.
        let mut claimed = std::collections::HashSet::new();
        if let Some(key) = keys
            .iter()
            .map(PropertyKey::unpack)
            .find(|&key| !claimed.insert(key))
        {
            return trap.violation(isolate, "trap returned duplicate entries '{}'", Some(key));
        }
        let is_extensible = target.is_extensible(isolate)?;
        let actual = target.own_keys(isolate)?;
        let mut missing = None;
        for key in actual.iter().map(PropertyKey::unpack) {
            let is_required = fixed_property(isolate, target, key)?.is_some() || !is_extensible;
            if is_required && !claimed.contains(&key) {
                missing.get_or_insert(key);
            }
        }
        if missing.is_some() {
            return trap.violation(isolate, "trap result did not include '{}'", missing);
        }
        if !is_extensible && keys.len() != actual.len() {
            return trap.violation(
                isolate,
                "trap returned extra keys but proxy target is non-extensible",
                None,
            );
        }
        Ok(keys)
    }
}

/// CreateListFromArrayLike, for property keys.
fn list_of_keys(isolate: &mut Isolate, value: Value) -> JsResult<List> {
    let Some(object) = value.as_object() else {
        return Err(isolate.type_error("CreateListFromArrayLike called on non-object"));
    };
    let mut keys = List::new(isolate);
    for index in 0..object.length_of_array_like(isolate)? {
        isolate.check_interrupts()?;
        let item = object.get(isolate, PropertyKey::from_integer(isolate, index))?;
        if !item.is_string() && !item.is::<Symbol>() {
            return Err(isolate.type_error(format!(
                "{} is not a valid property name",
                display(isolate, item)
            )));
        }
        let key = item.to_property_key(isolate)?;
        keys.push(isolate, key.pack(isolate))?;
    }
    Ok(keys)
}
