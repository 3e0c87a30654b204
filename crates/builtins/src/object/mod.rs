//! `Object`.

pub mod descriptor;
mod enumerate;
mod prototype;

pub use enumerate::{copy_data_properties, enumerable_keys, for_each_enumerable, telling_shape};
pub use prototype::{PROTOTYPE, to_string};

use upshift_runtime::*;

use crate::common::{coercible_this, display, for_each_group_key, object_argument};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Object", 1, construct),
    &[&[
        Property::prototype(Intrinsic::ObjectPrototype),
        Property::method("assign", 2, enumerate::assign),
        Property::method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        Property::method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
        Property::method("getOwnPropertyNames", 1, |isolate, call| {
            own_keys(isolate, call, false)
        }),
        Property::method("getOwnPropertySymbols", 1, |isolate, call| {
            own_keys(isolate, call, true)
        }),
        Property::method("hasOwn", 2, has_own),
        Property::method("is", 2, |isolate, call| {
            Ok(call
                .argument(0)
                .same_value(isolate, call.argument(1))
                .into())
        }),
        Property::method("preventExtensions", 1, |isolate, call| {
            restrict(isolate, call.argument(0), Integrity::NotExtensible)
        }),
        Property::method("seal", 1, |isolate, call| {
            restrict(isolate, call.argument(0), Integrity::Sealed)
        }),
        Property::method("create", 2, create),
        Property::method("defineProperties", 2, |isolate, call| {
            define_properties(isolate, object_argument(isolate, call)?, call.argument(1))
        }),
        Property::method("defineProperty", 3, define_property),
        Property::method("freeze", 1, |isolate, call| {
            restrict(isolate, call.argument(0), Integrity::Frozen)
        }),
        Property::method("getPrototypeOf", 1, |isolate, call| {
            call.argument(0)
                .to_object(isolate)?
                .get_prototype_of(isolate)
        }),
        Property::method("setPrototypeOf", 2, set_prototype_of),
        Property::method("isExtensible", 1, |isolate, call| {
            Ok((!has_integrity(isolate, call.argument(0), Integrity::NotExtensible)?).into())
        }),
        Property::method("isFrozen", 1, |isolate, call| {
            has_integrity(isolate, call.argument(0), Integrity::Frozen).map(Value::from)
        }),
        Property::method("isSealed", 1, |isolate, call| {
            has_integrity(isolate, call.argument(0), Integrity::Sealed).map(Value::from)
        }),
        Property::method("keys", 1, enumerate::keys),
        Property::method("entries", 1, enumerate::entries),
        Property::method("fromEntries", 1, from_entries),
        Property::method("values", 1, enumerate::values),
        Property::method("groupBy", 2, group_by),
    ]],
);

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    Ok(match call.new_target {
        Some(target) if target != call.callee => Object::for_new_target(isolate, target)?,
        _ if call.argument(0).is_nullish() => Object::new(isolate),
        _ => call.argument(0).to_object(isolate)?,
    }
    .into())
}

pub fn require_prototype(isolate: &Isolate, prototype: Value) -> JsResult<Value> {
    if prototype.is_object() || prototype.is_null() {
        return Ok(prototype);
    }
    Err(isolate.type_error(format!(
        "Object prototype may only be an Object or null: {}",
        display(isolate, prototype)
    )))
}

fn create(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = Object::with_prototype(isolate, require_prototype(isolate, call.argument(0))?);
    match call.argument(1) {
        absent if absent.is_undefined() => Ok(object.into()),
        properties => define_properties(isolate, object, properties),
    }
}

fn set_prototype_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let target = coercible_this(
        isolate,
        &Call {
            this: call.argument(0),
            ..*call
        },
    )?;
    let prototype = require_prototype(isolate, call.argument(1))?;
    if let Some(object) = target.as_object() {
        object
            .set_prototype_of(isolate, prototype)?
            .map_err(|refusal| refusal.throw(isolate, object, None))?;
    }
    Ok(target)
}

fn define_property(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = object_argument(isolate, call)?;
    let key = call.argument(1).to_property_key(isolate)?;
    let descriptor = descriptor::from_value(isolate, call.argument(2))?;
    match object.define_own_property(isolate, key, descriptor)? {
        Ok(()) => Ok(object.into()),
        Err(Refusal::NotExtensible) => Err(isolate.type_error(format!(
            "Cannot define property {}, object is not extensible",
            key.describe(isolate)
        ))),
        Err(refusal) => Err(refusal.throw(isolate, object, Some(key))),
    }
}

/// ObjectDefineProperties: every descriptor is read before any is applied.
fn define_properties(isolate: &mut Isolate, object: Object, properties: Value) -> JsResult<Value> {
    let properties = properties.to_object(isolate)?;
    let mut pending = List::new(isolate);
    for_each_enumerable(isolate, properties, true, |isolate, key, value| {
        let descriptor = descriptor::from_value(isolate, value)?;
        pending.push(isolate, key.pack(isolate))?;
        pending.push(isolate, descriptor::pack(isolate, descriptor))
    })?;
    for index in (0..pending.len()).step_by(2) {
        let key = PropertyKey::unpack(pending.get(index));
        let descriptor = descriptor::unpack(pending.get(index + 1).expect());
        object.define_property_or_throw(isolate, key, descriptor)?;
    }
    Ok(object.into())
}

fn get_own_property_descriptor(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = call.argument(0).to_object(isolate)?;
    let key = call.argument(1).to_property_key(isolate)?;
    descriptor::of_own_property(isolate, object, key)
}

fn get_own_property_descriptors(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = call.argument(0).to_object(isolate)?;
    let descriptors = Object::new(isolate);
    for key in object.own_keys(isolate)?.iter().map(PropertyKey::unpack) {
        isolate.check_interrupts()?;
        let descriptor = descriptor::of_own_property(isolate, object, key)?;
        if !descriptor.is_undefined() {
            descriptors.create_data_property_or_throw(isolate, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

/// GetOwnPropertyKeys.
fn own_keys(isolate: &mut Isolate, call: &Call, wants_symbols: bool) -> JsResult<Value> {
    let keys = call.argument(0).to_object(isolate)?.own_keys(isolate)?;
    let mut chosen = List::new(isolate);
    for key in keys
        .iter()
        .filter(|key| key.is::<Symbol>() == wants_symbols)
    {
        isolate.check_interrupts()?;
        chosen.push(isolate, PropertyKey::unpack(key).to_value(isolate))?;
    }
    Ok(Array::from_list(isolate, chosen).into())
}

fn has_own(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = call.argument(0).to_object(isolate)?;
    let key = call.argument(1).to_property_key(isolate)?;
    object.has_own_property(isolate, key).map(Value::from)
}

/// The loop of AddEntriesFromIterable.
pub fn for_each_entry(
    isolate: &mut Isolate,
    iterable: Value,
    mut add: impl FnMut(&mut Isolate, Value, Value) -> JsResult<()>,
) -> JsResult<()> {
    iterable.for_each(isolate, |isolate, item| {
        let Some(entry) = item.as_object() else {
            let item = display(isolate, item);
            return Err(isolate.type_error(format!("Iterator value {item} is not an entry object")));
        };
        let (key, value) = (
            entry.get_element(isolate, 0)?,
            entry.get_element(isolate, 1)?,
        );
        add(isolate, key, value)
    })
}

fn from_entries(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = Object::new(isolate);
    for_each_entry(isolate, call.argument(0), |isolate, key, value| {
        let key = key.to_property_key(isolate)?;
        object.create_data_property_or_throw(isolate, key, value)
    })?;
    Ok(object.into())
}

fn group_by(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let groups = Object::with_prototype(isolate, Value::NULL);
    for_each_group_key(isolate, call, |isolate, key, item| {
        let key = key.to_property_key(isolate)?;
        match groups.find_own(isolate, key) {
            Some(group) => group.value.expect::<Array>().push(isolate, item),
            None => {
                let group = Array::from_values(isolate, &[item]);
                groups.create_data_property_or_throw(isolate, key, group)
            }
        }
    })?;
    Ok(groups.into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

/// SetIntegrityLevel, which throws if the object refuses. Gives the value back.
pub fn restrict(isolate: &mut Isolate, value: Value, level: Integrity) -> JsResult<Value> {
    let Some(object) = value.as_object() else {
        return Ok(value);
    };
    let is_frozen = level == Integrity::Frozen;
    if level != Integrity::NotExtensible && object.try_set_integrity(isolate, is_frozen) {
        return Ok(value);
    }
    object
        .prevent_extensions(isolate)?
        .map_err(|refusal| refusal.throw(isolate, object, None))?;
    if level == Integrity::NotExtensible {
        return Ok(value);
    }
    for key in object.own_keys(isolate)?.iter().map(PropertyKey::unpack) {
        let mut descriptor = Descriptor {
            configurable: Some(false),
            ..Descriptor::default()
        };
        if is_frozen {
            let Some(current) = object.get_own_property(isolate, key)? else {
                continue;
            };
            descriptor.writable = current.accessors().is_none().then_some(false);
        }
        object.define_property_or_throw(isolate, key, descriptor)?;
    }
    Ok(value)
}

/// TestIntegrityLevel. A primitive has every level.
fn has_integrity(isolate: &mut Isolate, value: Value, level: Integrity) -> JsResult<bool> {
    let Some(object) = value.as_object() else {
        return Ok(true);
    };
    if object.is_extensible(isolate)? {
        return Ok(false);
    }
    if level == Integrity::NotExtensible || object.shape().has(ShapeFlags::FROZEN) {
        return Ok(true);
    }
    for key in object.own_keys(isolate)?.iter().map(PropertyKey::unpack) {
        if let Some(property) = object.get_own_property(isolate, key)?
            && (property.is_configurable() || level == Integrity::Frozen && property.is_writable())
        {
            return Ok(false);
        }
    }
    Ok(true)
}
