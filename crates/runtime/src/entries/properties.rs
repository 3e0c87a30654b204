//! Entries for the misses of inline caches. Each makes the access, and teaches the cache.

use upshift_abi::feedback::access;
use upshift_abi::plan::{Action, Plan};
use upshift_abi::{MAX_FAST_ELEMENTS, handler, layout};

use crate::cache::{self, Access, Cache, Slot};
use crate::object::named::Origin;
use crate::*;

fn learn_load(isolate: &Isolate, slot: Slot, cache: Cache, object: Value, name: Name) {
    if let Some(shape) = isolate.cache_shape(object)
        && !cache.expects_miss(isolate, shape)
    {
        cache.record(
            isolate,
            shape,
            &cache::plan_load(isolate, slot.vector().realm(), shape, name),
        );
    }
}

/// Whether a fast path that wants its element to be there would miss.
fn lacks_element(isolate: &Isolate, object: Value, index: u32) -> bool {
    match (
        object.as_string(),
        object.cast::<TypedArray>(),
        object.as_object(),
    ) {
        (Some(string), ..) => index >= string.length(),
        (_, Some(array), _) => index as usize >= array.len(),
        (.., Some(object)) => {
            object.elements_kind().is_fast() && object.find_element(isolate, index).is_none()
        }
        _ => false,
    }
}

/// The plan for an element, which goes on allowing what the shape's last handler allowed.
fn element_plan(
    isolate: &Isolate,
    slot: Slot,
    cache: Cache,
    shape: Shape,
    store: Option<bool>,
    is_absent: bool,
) -> Plan {
    let wants_absent = is_absent
        || cache
            .code(isolate, shape)
            .is_some_and(|code| code & handler::ALLOWS_ABSENT != 0);
    let plan = cache::plan_element(isolate, slot.vector().realm(), shape, store, wants_absent);
    let is_refused = matches!(
        plan.action,
        Action::Character {
            allows_absent: false
        }
    ) || matches!(plan.action, Action::Element(element) if !element.allows_absent);
    // Mapped arguments have their aliased elements as holes, and the others are worth a handler.
    if is_absent && is_refused && shape.instance_type() != InstanceType::MappedArguments {
        Plan {
            validity: None,
            action: Action::Generic,
        }
    } else {
        plan
    }
}

/// Converts the key of a keyed access, and notes how it came. Also gives the index that the cache
/// should go by: a typed array has no elements at other numbers, and no properties either.
fn keyed(
    isolate: &mut Isolate,
    slot: Slot,
    object: Value,
    raw: Value,
) -> JsResult<(PropertyKey, Option<u32>)> {
    let key = raw.to_property_key(isolate)?;
    let index = match key {
        PropertyKey::Index(index) => Some(index),
        PropertyKey::Name(_) => (raw.is_smi() && object.is::<TypedArray>()).then_some(u32::MAX),
    };
    match index {
        Some(_) if raw.is_smi() => {}
        Some(_) if raw.is_number() => slot.add_bits(access::MODE, access::SAW_BOXED_INDEX),
        None if raw.is_string() || raw.is::<Symbol>() => {}
        _ => slot.add_bits(access::MODE, access::SAW_ODD_KEY),
    }
    Ok((key, index))
}

fn learn_keyed_load(
    isolate: &Isolate,
    slot: Slot,
    object: Value,
    (raw, key): (Value, PropertyKey),
    index: Option<u32>,
) {
    let name = key
        .as_name()
        .filter(|_| index.is_none())
        .unwrap_or(Name::ELEMENT);
    let cache = Cache::keyed(isolate, slot, Access::Load, name);
    let Some(index) = index else {
        return learn_load(isolate, slot, cache, object, name);
    };
    if let Some(shape) = isolate.cache_shape(object)
        && !cache.expects_miss(isolate, shape)
        // An index that comes as a string misses whatever the handler.
        && (raw.is_number() || cache.code(isolate, shape).is_none())
    {
        cache.record(
            isolate,
            shape,
            &element_plan(
                isolate,
                slot,
                cache,
                shape,
                None,
                lacks_element(isolate, object, index),
            ),
        );
    }
}

/// A class's `#name` must be there to be read or assigned, and absent to be defined.
fn check_private_name(
    isolate: &Isolate,
    object: Value,
    key: PropertyKey,
    verb: &str,
) -> JsResult<()> {
    let Some(name) = key.as_name().filter(|name| name.is_private_name(isolate)) else {
        return Ok(());
    };
    let is_present = object
        .as_object()
        .is_some_and(|object| object.find_named(isolate, name).is_some());
    let name = || key.describe(isolate);
    Err(isolate.type_error(match (verb, is_present) {
        ("define", true) if !name().starts_with('#') => {
            "Cannot initialize private methods twice on the same object".into()
        }
        ("define", true) => format!("Cannot initialize {} twice on the same object", name()),
        ("read", false) if !name().starts_with('#') => {
            format!("Receiver must be an instance of class {}", name())
        }
        ("read", false) => format!(
            "Cannot read private member {} from an object whose class did not declare it",
            name()
        ),
        ("write", false) => format!(
            "Cannot write private member {} to an object whose class did not declare it",
            name()
        ),
        _ => return Ok(()),
    }))
}

/// The key for a message, which must not run a script to get it.
fn key_text(isolate: &Isolate, key: Value) -> String {
    key.as_string()
        .map_or_else(|| key.describe(isolate), |key| key.to_rust_string(isolate))
}

#[inline]
fn require_base(isolate: &Isolate, object: Value, key: Value, access: Access) -> JsResult<()> {
    match access {
        _ if !object.is_nullish() => Ok(()),
        Access::Load => Err(isolate.cannot_read(object, &key_text(isolate, key))),
        Access::Store => Err(isolate.type_error(format!(
            "Cannot set properties of {} (setting '{}')",
            object.describe(isolate),
            key_text(isolate, key)
        ))),
    }
}

pub(super) fn get_named(isolate: &mut Isolate, object: Value, slot: Slot) -> JsResult<Value> {
    require_base(isolate, object, slot.get(access::KEY), Access::Load)?;
    learn_load(
        isolate,
        slot,
        Cache::named(slot, Access::Load),
        object,
        slot.name(),
    );
    object.get(isolate, slot.name())
}

pub(super) fn get_named_from_super(
    isolate: &mut Isolate,
    start: Value,
    slot: Slot,
    receiver: Value,
) -> JsResult<Value> {
    require_base(isolate, start, slot.get(access::KEY), Access::Load)?;
    learn_load(
        isolate,
        slot,
        Cache::named(slot, Access::Load),
        start,
        slot.name(),
    );
    start
        .expect::<Object>()
        .get_with_receiver(isolate, slot.name().into(), receiver)
}

pub(super) fn get_keyed(
    isolate: &mut Isolate,
    object: Value,
    slot: Slot,
    raw: Value,
) -> JsResult<Value> {
    require_base(isolate, object, raw, Access::Load)?;
    let (key, index) = keyed(isolate, slot, object, raw)?;
    check_private_name(isolate, object, key, "read")?;
    learn_keyed_load(isolate, slot, object, (raw, key), index);
    match (object.as_object(), key) {
        (Some(object), PropertyKey::Index(index)) => object.get_element(isolate, index),
        _ => object.get(isolate, key),
    }
}

pub(super) fn get_iterated_element(
    isolate: &mut Isolate,
    array: Value,
    slot: Slot,
    index: Value,
) -> JsResult<Value> {
    if index
        .as_number()
        .is_some_and(|index| index < array.expect::<Array>().len().into())
    {
        return get_keyed(isolate, array, slot, index);
    }
    let cache = Cache::keyed(isolate, slot, Access::Load, Name::ELEMENT);
    if let Some(shape) = isolate.cache_shape(array) {
        cache.record(
            isolate,
            shape,
            &element_plan(isolate, slot, cache, shape, None, false),
        );
    }
    Ok(Value::HOLE)
}

pub(super) fn test_in(
    isolate: &mut Isolate,
    object: Value,
    slot: Slot,
    key: Value,
) -> JsResult<Value> {
    let Some(target) = object.as_object() else {
        return Err(isolate.type_error(format!(
            "Cannot use 'in' operator to search for '{}' in {}",
            key_text(isolate, key),
            key_text(isolate, object)
        )));
    };
    let raw = key;
    let (key, index) = keyed(isolate, slot, object, raw)?;
    learn_keyed_load(isolate, slot, object, (raw, key), index);
    target.has_property(isolate, key).map(Value::from)
}

fn store(
    isolate: &mut Isolate,
    slot: Slot,
    target: Value,
    key: PropertyKey,
    value: Value,
    origin: Origin,
) -> JsResult<Value> {
    let object = match target.as_object() {
        Some(object) => object,
        None => target.to_object(isolate)?,
    };
    let outcome = match slot.has_mode(access::DEFINE) {
        true => object.create_data(isolate, key, value, origin)?,
        false => object.assign(isolate, key, value, target, origin)?,
    };
    match outcome {
        Err(refusal) if slot.has_mode(access::STRICT) || refusal == Refusal::TooManyProperties => {
            Err(refusal.throw(isolate, target, Some(key)))
        }
        _ => Ok(value),
    }
}

/// The two common assignments that have no handler: to an array's length, and of a new key to a
/// table. Gives false for any other.
#[inline]
fn try_store_directly(
    isolate: &mut Isolate,
    object: Object,
    name: Name,
    value: Value,
) -> JsResult<bool> {
    let shape = object.shape();
    if shape.has(ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH | ShapeFlags::UNIQUE) {
        return Ok(false);
    }
    if let (Some(array), Some(length @ 0..)) = (object.cast::<Array>(), value.as_smi())
        && name == names::LENGTH.name()
        && shape.elements_kind().is_fast()
    {
        return array.resize(isolate, length as u32);
    }
    let is_new_entry = shape.is_dictionary()
        && shape.instance_type() == InstanceType::Object
        && object.dictionary().count() < Dictionary::MOST_ENTRIES
        && object.surely_lacks(isolate, name);
    if is_new_entry {
        object.add_named(isolate, name, value, Details::PLAIN, Origin::Keyed);
    }
    Ok(is_new_entry)
}

/// Plans after the store, when the transition exists and the field is wide enough.
fn store_by_name(
    isolate: &mut Isolate,
    slot: Slot,
    cache: Cache,
    object: Value,
    name: Name,
    value: Value,
    origin: Origin,
) -> JsResult<Value> {
    let shape = isolate.cache_shape(object).expect("the base was checked");
    let defines = slot.has_mode(access::DEFINE);
    if cache.expects_miss(isolate, shape)
        && !defines
        && let Some(object) = object.as_object()
        && try_store_directly(isolate, object, name, value)?
    {
        return Ok(value);
    }
    let count = |object: Value| {
        object
            .as_object()
            .filter(|_| shape.has(ShapeFlags::UNIQUE))
            .map(|object| object.dictionary().count())
    };
    let before = count(object);
    let result = store(isolate, slot, object, name.into(), value, origin);
    if !cache.expects_miss(isolate, shape) {
        let shape = shape.current(isolate);
        // Filling a unique object must not make cells that nothing may ever use.
        let plan = match count(object) == before {
            true => cache::plan_store(isolate, shape, name, defines),
            false => Plan {
                validity: None,
                action: Action::Generic,
            },
        };
        cache.record(isolate, shape, &plan);
    }
    result
}

pub(super) fn set_named(
    isolate: &mut Isolate,
    object: Value,
    slot: Slot,
    value: Value,
) -> JsResult<Value> {
    require_base(isolate, object, slot.get(access::KEY), Access::Store)?;
    store_by_name(
        isolate,
        slot,
        Cache::named(slot, Access::Store),
        object,
        slot.name(),
        value,
        Origin::Named,
    )
}

pub(super) fn set_keyed(
    isolate: &mut Isolate,
    object: Value,
    slot: Slot,
    value: Value,
    key: Value,
) -> JsResult<Value> {
    require_base(isolate, object, key, Access::Store)?;
    let (key, index) = keyed(isolate, slot, object, key)?;
    let defines = slot.has_mode(access::DEFINE);
    check_private_name(
        isolate,
        object,
        key,
        if defines { "define" } else { "write" },
    )?;
    let Some(index) = index else {
        let cache = Cache::keyed(isolate, slot, Access::Store, key.name());
        return store_by_name(
            isolate,
            slot,
            cache,
            object,
            key.name(),
            value,
            Origin::Keyed,
        );
    };
    let before = isolate.cache_shape(object).expect("the base was checked");
    let cache = Cache::keyed(isolate, slot, Access::Store, Name::ELEMENT);
    if let (Some(array), PropertyKey::Index(index)) = (object.cast::<TypedArray>(), key)
        && !defines
        && cache.expects_miss(isolate, before)
    {
        return array.store(isolate, index as usize, value).map(|()| value);
    }
    let is_absent = lacks_element(isolate, object, index);
    let result = store(isolate, slot, object, key, value, Origin::Keyed);
    let after = isolate.cache_shape(object).expect("the base was checked");
    if !cache.expects_miss(isolate, after) {
        let had_absent = cache
            .code(isolate, before)
            .is_some_and(|code| code & handler::ALLOWS_ABSENT != 0);
        let mut plan = element_plan(
            isolate,
            slot,
            cache,
            after,
            Some(defines),
            is_absent || had_absent,
        );
        cache.record(isolate, after, &plan);
        if before != after
            && is_widening(isolate, before, after)
            && let Action::Element(element) = &mut plan.action
        {
            element.transition = Some(after.as_value().tagged());
            cache.record(isolate, before, &plan);
        }
    }
    result
}

/// Whether two shapes differ only in that the second has a wider kind of fast elements.
fn is_widening(isolate: &Isolate, before: Shape, after: Shape) -> bool {
    let (old, new) = (before.elements_kind(), after.elements_kind());
    old.is_fast()
        && new.is_fast()
        && old.union(new) == new
        && !before.has(ShapeFlags::UNIQUE | ShapeFlags::DEPRECATED)
        && before.with_elements_kind(isolate, new) == after
}

pub(super) fn delete(
    isolate: &mut Isolate,
    object: Value,
    key: Value,
    is_strict: u32,
) -> JsResult<Value> {
    let target = object.to_object(isolate)?;
    let key = key.to_property_key(isolate)?;
    match target.delete(isolate, key)? {
        Err(refusal) if is_strict != 0 => Err(refusal.throw(isolate, target, Some(key))),
        outcome => Ok(outcome.is_ok().into()),
    }
}

pub(super) fn grow_properties(isolate: &mut Isolate, object: Value, offset: u32) -> Value {
    object
        .expect::<Object>()
        .reserve_out_of_line(
            isolate,
            (offset - layout::PropertyArray::SIZE as u32) / 4 + 1,
        )
        .into()
}

pub(super) fn grow_elements(isolate: &mut Isolate, array: Value, index: u32) -> JsResult<Value> {
    if index >= MAX_FAST_ELEMENTS {
        return Ok(Value::ZERO);
    }
    let array: Object = array.expect();
    array.reserve_elements(isolate, index + 1)?;
    Ok(array.elements())
}

pub(super) fn transition_elements(isolate: &mut Isolate, array: Value, shape: Value) -> Value {
    array
        .expect::<Object>()
        .widen_elements(isolate, shape.expect::<Shape>().elements_kind());
    array
}

pub(super) fn migrate(isolate: &mut Isolate, object: Value) -> Value {
    let moving = object.as_object();
    match isolate.if_facts_survive(|| moving.inspect(|object| object.migrate(isolate))) {
        Some(_) => object,
        None => Value::ZERO,
    }
}
