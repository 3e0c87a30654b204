//! The methods that combine a set with anything that has `size`, `has` and `keys`.

use upshift_runtime::*;

use super::set::{contains, insert, remove, with_table};
use crate::common::display;

pub(super) const METHODS: &[Property] = &[
    Property::method("union", 1, union),
    Property::method("intersection", 1, intersection),
    Property::method("difference", 1, difference),
    Property::method("symmetricDifference", 1, symmetric_difference),
    Property::method("isSubsetOf", 1, is_subset_of),
    Property::method("isSupersetOf", 1, is_superset_of),
    Property::method("isDisjointFrom", 1, is_disjoint_from),
];

/// The specification's Set Record.
struct SetLike {
    object: Value,
    size: u64,
    has: Value,
    keys: Value,
}

impl SetLike {
    fn has(&self, isolate: &mut Isolate, value: Value) -> JsResult<bool> {
        isolate.check_interrupts()?;
        Ok(self.has.call(isolate, self.object, &[value])?.to_boolean())
    }

    fn keys(&self, isolate: &mut Isolate) -> JsResult<IteratorRecord> {
        IteratorRecord::from_method(isolate, self.object, self.keys)
    }

    /// Whether the answer of `has` is `wanted` for every value of the set.
    fn answers_for_all(&self, isolate: &mut Isolate, set: Set, wanted: bool) -> JsResult<bool> {
        for value in set.entries().live_keys(isolate) {
            if self.has(isolate, value)? != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether all the keys are in the set, or all are not.
    fn all_keys_are(&self, isolate: &mut Isolate, set: Set, wanted: bool) -> JsResult<bool> {
        let keys = self.keys(isolate)?;
        while let Some(key) = keys.step(isolate)? {
            if contains(isolate, set, key) != wanted {
                return keys.close(isolate).map(|()| false);
            }
        }
        Ok(true)
    }
}

/// The receiver, and GetSetRecord of the argument.
fn operands(isolate: &mut Isolate, call: &Call) -> JsResult<(Set, SetLike)> {
    let (this, object) = (call.this_as(isolate)?, call.argument(0));
    if !object.is_object() {
        let method = call.callee_name(isolate);
        return Err(isolate.type_error(format!("{method} argument must be an object")));
    }
    let size = object.get(isolate, names::SIZE)?.to_number(isolate)?;
    if size.is_nan() {
        return Err(isolate.type_error("The .size property must not be NaN"));
    }
    if size.trunc() < 0.0 {
        let size = display(isolate, Value::number(isolate, size));
        return Err(isolate.range_error(format!("'{size}' is an invalid size")));
    }
    let has = object.get(isolate, names::HAS)?.require_callable(isolate)?;
    let keys = object
        .get(isolate, names::KEYS)?
        .require_callable(isolate)?;
    Ok((
        this,
        SetLike {
            object,
            size: size as u64,
            has,
            keys,
        },
    ))
}

fn size(set: Set) -> u64 {
    set.entries().len().into()
}

fn copy(isolate: &Isolate, set: Set) -> Set {
    with_table(isolate, set.entries().copy(isolate))
}

fn union(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    let keys = other.keys(isolate)?;
    let result = copy(isolate, this);
    keys.for_each(isolate, |isolate, key| insert(isolate, result, key))?;
    Ok(result.into())
}

fn intersection(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    let result = with_table(isolate, SetTable::new(isolate));
    if size(this) <= other.size {
        for value in this.entries().live_keys(isolate) {
            if other.has(isolate, value)? {
                insert(isolate, result, value)?;
            }
        }
    } else {
        other.keys(isolate)?.for_each(isolate, |isolate, key| {
            match contains(isolate, this, key) {
                true => insert(isolate, result, key),
                false => Ok(()),
            }
        })?;
    }
    Ok(result.into())
}

fn difference(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    let result = copy(isolate, this);
    if size(this) <= other.size {
        for value in result.entries().live_keys(isolate) {
            if other.has(isolate, value)? {
                remove(isolate, result, value);
            }
        }
    } else {
        other.keys(isolate)?.for_each(isolate, |isolate, key| {
            remove(isolate, result, key);
            Ok(())
        })?;
    }
    Ok(result.into())
}

fn symmetric_difference(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    let keys = other.keys(isolate)?;
    let result = copy(isolate, this);
    keys.for_each(isolate, |isolate, key| {
        if !contains(isolate, this, key) {
            return insert(isolate, result, key);
        }
        remove(isolate, result, key);
        Ok(())
    })?;
    Ok(result.into())
}

fn is_subset_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    Ok((size(this) <= other.size && other.answers_for_all(isolate, this, true)?).into())
}

fn is_superset_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    Ok((size(this) >= other.size && other.all_keys_are(isolate, this, true)?).into())
}

fn is_disjoint_from(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, other) = operands(isolate, call)?;
    match size(this) <= other.size {
        true => other.answers_for_all(isolate, this, false),
        false => other.all_keys_are(isolate, this, false),
    }
    .map(Value::from)
}
