//! Walks over an object's own enumerable properties.
//!
//! A shape lists them in order, and says where each value is. So while an object keeps its shape,
//! a walk needs neither a list of keys nor a look-up.

use upshift_runtime::*;

/// The object's shape, if that tells all its properties.
#[inline]
pub fn telling_shape(isolate: &Isolate, object: Object) -> Option<Shape> {
    object.migrate(isolate);
    let shape = object.shape();
    (!shape.has(ShapeFlags::DICTIONARY | ShapeFlags::EXOTIC)
        && object.has_no_elements()
        && shape.instance_type() != InstanceType::MappedArguments)
        .then_some(shape)
}

/// The value of an own property, if that is there and enumerable.
fn read_if_enumerable(
    isolate: &mut Isolate,
    object: Object,
    key: PropertyKey,
) -> JsResult<Option<Value>> {
    match object.get_own_property(isolate, key)? {
        Some(property) if !property.is_enumerable() => Ok(None),
        Some(_) if object.shape().has(ShapeFlags::EXOTIC) => object.get(isolate, key).map(Some),
        Some(property) => property.read(isolate, object.into()).map(Some),
        None => Ok(None),
    }
}

/// Visits the keys and values of the own enumerable properties, as they are when each is reached.
#[inline]
pub fn for_each_enumerable(
    isolate: &mut Isolate,
    object: Object,
    includes_symbols: bool,
    visit: impl FnMut(&mut Isolate, PropertyKey, Value) -> JsResult<()>,
) -> JsResult<()> {
    for_each_wanted(
        isolate,
        object,
        |isolate, key| includes_symbols || key.as_symbol(isolate).is_none(),
        visit,
    )
}

fn for_each_wanted(
    isolate: &mut Isolate,
    object: Object,
    is_wanted: impl Fn(&Isolate, PropertyKey) -> bool,
    mut visit: impl FnMut(&mut Isolate, PropertyKey, Value) -> JsResult<()>,
) -> JsResult<()> {
    let Some(shape) = telling_shape(isolate, object) else {
        for key in object.own_keys(isolate)?.iter().map(PropertyKey::unpack) {
            isolate.check_interrupts()?;
            if is_wanted(isolate, key)
                && let Some(value) = read_if_enumerable(isolate, object, key)?
            {
                visit(isolate, key, value)?;
            }
        }
        return Ok(());
    };
    // Symbols come after all strings, in a second pass that few objects need.
    for wants_symbols in [false, true] {
        let mut has_skipped = false;
        for owner in shape.owners() {
            let (key, details) = (PropertyKey::from(owner.name()), owner.details());
            if owner.key().is_string() == wants_symbols {
                has_skipped = true;
                continue;
            }
            if wants_symbols && key.is_private(isolate) || !is_wanted(isolate, key) {
                continue;
            }
            let value = if object.shape() != shape || details.contains(Details::ACCESSOR) {
                read_if_enumerable(isolate, object, key)?
            } else {
                details
                    .contains(Details::ENUMERABLE)
                    .then(|| object.field_value(isolate, owner))
            };
            if let Some(value) = value {
                visit(isolate, key, value)?;
            }
        }
        if !has_skipped {
            break;
        }
    }
    Ok(())
}

/// The own enumerable keys that are strings.
pub fn enumerable_keys(isolate: &mut Isolate, object: Object) -> JsResult<List> {
    if let Some(shape) = telling_shape(isolate, object) {
        if let Some(known) = shape.key_list() {
            return Ok(FixedArray::collect(isolate, known.iter()).into());
        }
        let store = FixedArray::filled(isolate, shape.property_count().into(), Value::HOLE);
        let mut count = 0;
        for owner in shape.owners() {
            if owner.details().contains(Details::ENUMERABLE) && owner.key().is_string() {
                store.set(count, owner.key());
                count += 1;
            }
        }
        let mut keys = List::from(store);
        keys.truncate(count);
        shape.remember_keys(isolate, &keys);
        return Ok(keys);
    }
    if object.shape().is_dictionary()
        && object.shape().instance_type() == InstanceType::Object
        && object.has_no_elements()
    {
        let mut keys = List::with_capacity(isolate, object.dictionary().count())?;
        // The object keeps these names alive, and the list has room for them all.
        for (name, details) in object.named_properties(isolate) {
            if details.contains(Details::ENUMERABLE) && name.as_symbol(isolate).is_none() {
                keys.push(isolate, name.to_value(isolate))?;
            }
        }
        return Ok(keys);
    }
    let mut keys = object.own_keys(isolate)?;
    let mut kept = 0;
    for packed in keys.iter().filter(|packed| !packed.is::<Symbol>()) {
        isolate.check_interrupts()?;
        let key = PropertyKey::unpack(packed);
        if object
            .get_own_property(isolate, key)?
            .is_some_and(OwnProperty::is_enumerable)
        {
            keys.set(kept, key.to_value(isolate));
            kept += 1;
        }
    }
    keys.truncate(kept);
    Ok(keys)
}

pub fn keys(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let keys = enumerable_keys(isolate, call.argument(0).to_object(isolate)?)?;
    let shape = isolate
        .realm()
        .array_shape(isolate, ElementsKind::PackedAny);
    Ok(Array::from_store(isolate, shape, keys.store().into(), keys.len()).into())
}

fn collect(
    isolate: &mut Isolate,
    call: &Call,
    make: impl Fn(&Isolate, PropertyKey, Value) -> Value,
) -> JsResult<Value> {
    let object = call.argument(0).to_object(isolate)?;
    let mut items = List::with_capacity(isolate, object.shape().property_count().into())?;
    for_each_enumerable(isolate, object, false, |isolate, key, value| {
        items.push(isolate, make(isolate, key, value))
    })?;
    Ok(Array::from_list(isolate, items).into())
}

pub fn values(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    collect(isolate, call, |_, _, value| value)
}

pub fn entries(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let shape = isolate
        .realm()
        .array_shape(isolate, ElementsKind::PackedAny);
    collect(isolate, call, |isolate, key, value| {
        let store = FixedArray::from_values(isolate, &[key.to_value(isolate), value]);
        Array::from_store(isolate, shape, store.into(), 2).into()
    })
}

/// Whether a prototype may have a say when the property is assigned.
#[inline]
fn inherits(isolate: &Isolate, mut object: Object, key: PropertyKey) -> bool {
    while let Some(prototype) = object.shape().prototype().as_object() {
        if !prototype.elements_kind().is_fast() || prototype.find_own(isolate, key).is_some() {
            return true;
        }
        object = prototype;
    }
    false
}

pub fn assign(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let target = call.argument(0).to_object(isolate)?;
    for source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = source.to_object(isolate)?;
        if target.try_merge(isolate, source, true) {
            continue;
        }
        for_each_enumerable(isolate, source, true, |isolate, key, value| match key {
            PropertyKey::Name(name)
                if !inherits(isolate, target, key)
                    && target.try_repeat_addition(isolate, name, value) =>
            {
                Ok(())
            }
            _ => target.set(isolate, key, value),
        })?;
    }
    Ok(target.into())
}

/// CopyDataProperties, into an object literal. The excluded keys are primitives.
pub fn copy_data_properties(
    isolate: &mut Isolate,
    target: Object,
    source: Value,
    excluded: &[Value],
) -> JsResult<()> {
    let merges = |source| excluded.is_empty() && target.try_merge(isolate, source, false);
    if source.is_nullish() || source.as_object().is_some_and(merges) {
        return Ok(());
    }
    let mut keys = List::with_capacity(isolate, excluded.len() as u32)?;
    for key in excluded {
        let key = key.to_property_key(isolate)?;
        keys.push(isolate, key.pack(isolate))?;
    }
    for_each_wanted(
        isolate,
        source.to_object(isolate)?,
        |_, key| keys.iter().all(|other| PropertyKey::unpack(other) != key),
        |isolate, key, value| match key {
            PropertyKey::Index(_) => target.create_data_property_or_throw(isolate, key, value),
            PropertyKey::Name(name) if target.try_repeat_addition(isolate, name, value) => Ok(()),
            PropertyKey::Name(_) => {
                target.install(isolate, key, value, Details::PLAIN);
                Ok(())
            }
        },
    )
}
