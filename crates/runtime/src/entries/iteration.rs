//! Entries for `for…of` and `for…in`.

use rustc_hash::FxHashSet;
use upshift_abi::feedback::Seen;

use crate::cache::Slot;
use crate::*;

pub(super) fn test_fast_iterable(isolate: &mut Isolate, value: Value, slot: Slot) -> Value {
    let is_fast = isolate.realm().is_fast_iterable(isolate, value);
    slot.see(if is_fast { Seen::TRUE } else { Seen::FALSE });
    is_fast.into()
}

fn new_key_list(isolate: &Isolate, keys: impl ExactSizeIterator<Item = Value>) -> KeyList {
    let list: KeyList = isolate.allocate_zeroed(keys.len() as u32, Generation::Young);
    (0..)
        .zip(keys)
        .for_each(|(index, key)| list.set(index, key));
    list
}

impl Shape {
    /// Keeps its own enumerable string keys. `for…in` uses them only with a validity cell.
    pub fn remember_keys(self, isolate: &Isolate, keys: &List) {
        self.set_key_list(Some(new_key_list(isolate, keys.iter())));
    }
}

fn enumerable_names(isolate: &Isolate, object: Object) -> impl Iterator<Item = Value> {
    let properties = object.named_properties(isolate).into_iter();
    properties
        .filter(|(_, details)| details.contains(Details::ENUMERABLE))
        .map(|(name, _)| name.to_value(isolate))
        .filter(|name| name.is_string())
}

/// A cell that is valid while no prototype has anything for `for…in` to visit.
fn barren_prototypes(isolate: &Isolate, shape: Shape) -> Option<ValidityCell> {
    let validity = shape.chain_validity(isolate)?;
    let is_barren = |object: Object| {
        let dictionary = object.dictionary();
        let is_visible = |entry| {
            dictionary.details_at(entry).contains(Details::ENUMERABLE)
                && Name(dictionary.key_at(entry)).as_symbol(isolate).is_none()
        };
        object.has_no_elements() && !dictionary.entries().any(is_visible)
    };
    std::iter::successors(shape.prototype().as_object(), |object| {
        object.shape().prototype().as_object()
    })
    .all(is_barren)
    .then_some(validity)
}

/// The keys of an object whose own properties are all there is to visit.
fn own_key_list(isolate: &Isolate, object: Object) -> Option<KeyList> {
    let shape = object.shape();
    let is_plain = !shape.has(ShapeFlags::EXOTIC)
        && shape.elements_kind().is_fast()
        && !matches!(
            shape.instance_type(),
            InstanceType::Wrapper | InstanceType::MappedArguments
        );
    let indices = is_plain.then(|| object.element_indices())?;
    let is_current = |list: &KeyList| list.validity().is_some_and(ValidityCell::is_valid);
    let names = shape.key_list().filter(is_current).or_else(|| {
        let validity = barren_prototypes(isolate, shape)?;
        let names: Vec<Value> = enumerable_names(isolate, object).collect();
        let list = new_key_list(isolate, names.into_iter());
        if !shape.is_dictionary() {
            list.set_guard(Some(shape));
            list.set_validity(Some(validity));
            shape.set_key_list(Some(list));
        }
        Some(list)
    })?;
    if indices.is_empty() {
        return Some(names);
    }
    let indices = indices
        .iter()
        .map(|&index| PropertyKey::Index(index).to_value(isolate));
    let keys: Vec<Value> = indices.chain(names.iter()).collect();
    Some(new_key_list(isolate, keys.into_iter()))
}

pub(super) fn for_in_keys(isolate: &mut Isolate, object: Value) -> JsResult<Value> {
    let mut next = object.as_object();
    if let Some(list) = next.and_then(|object| own_key_list(isolate, object)) {
        return Ok(list.into());
    }
    let mut keys = List::new(isolate);
    // The list keeps the names in the set alive.
    let (mut seen, mut kept) = (FxHashSet::default(), List::new(isolate));
    while let Some(object) = next {
        for packed in object
            .own_keys(isolate)?
            .iter()
            .filter(|packed| !packed.is::<Symbol>())
        {
            let key = PropertyKey::unpack(packed);
            if !seen.contains(&key)
                && let Some(details) = own_details(isolate, object, key)?
            {
                seen.insert(key);
                kept.push(isolate, packed)?;
                if details.contains(Details::ENUMERABLE) {
                    keys.push(isolate, key.to_value(isolate))?;
                }
            }
        }
        isolate.check_interrupts()?;
        next = object.get_prototype_of(isolate)?.as_object();
    }
    Ok(new_key_list(isolate, keys.iter()).into())
}

/// Leaves lazy builtins as they are.
fn own_details(
    isolate: &mut Isolate,
    object: Object,
    key: PropertyKey,
) -> JsResult<Option<Details>> {
    match key {
        PropertyKey::Name(name) if !object.shape().has(ShapeFlags::EXOTIC) => {
            Ok(object.find_named(isolate, name).map(|(_, details)| details))
        }
        _ => Ok(object
            .get_own_property(isolate, key)?
            .map(|property| property.details)),
    }
}

pub(super) fn for_in_next(
    isolate: &mut Isolate,
    object: Value,
    keys: Value,
    index: Value,
) -> JsResult<Value> {
    let (keys, object): (KeyList, Object) = (keys.expect(), object.expect());
    let Some(index) = index
        .as_smi()
        .map(|index| index as u32)
        .filter(|&index| index < keys.length())
    else {
        return Ok(Value::HOLE);
    };
    let key = keys.get(index);
    let is_there = keys.guard() == Some(object.shape())
        || object.shape().is_dictionary() && object.dictionary().find(key.tagged().0).is_some()
        || object.shape().has(ShapeFlags::EXOTIC) && object.as_value().is::<Proxy>()
        || match PropertyKey::from_string(isolate, key.expect()) {
            PropertyKey::Index(index) if object.stored_element(isolate, index).is_some() => true,
            key => object.has_property(isolate, key)?,
        };
    Ok(if is_there { key } else { Value::UNDEFINED })
}
