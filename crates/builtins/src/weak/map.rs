//! `WeakMap`.

use upshift_runtime::*;

use super::require_key;
use super::table::{WeakKey, WeakTable};
use crate::collections::adder;
use crate::common::create_instance;
use crate::object::for_each_entry;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("WeakMap", 0, construct),
    &[&[Property::prototype(Intrinsic::WeakMapPrototype)]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::WeakMap),
    Property::method("delete", 1, |isolate, call| {
        Ok(query(isolate, call, WeakTable::remove)?.is_some().into())
    }),
    Property::method("get", 1, |isolate, call| {
        Ok(query(isolate, call, WeakTable::get)?.unwrap_or(Value::UNDEFINED))
    }),
    Property::method("set", 2, |isolate, call| {
        let (map, key) = this_and_key(isolate, call)?;
        insert(isolate, map, key, call.argument(1)).map(|_| call.this)
    }),
    Property::method("has", 1, |isolate, call| {
        Ok(query(isolate, call, WeakTable::get)?.is_some().into())
    }),
    Property::method("getOrInsert", 2, get_or_insert),
    Property::method("getOrInsertComputed", 2, get_or_insert_computed),
    Property::to_string_tag("WeakMap"),
]]);

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let map: WeakMap = create_instance(isolate, call, Intrinsic::WeakMapPrototype)?;
    map.set_table(WeakTable::new(isolate).0);
    if !call.argument(0).is_nullish() {
        let adder = adder(isolate, *map, names::SET)?;
        for_each_entry(isolate, call.argument(0), |isolate, key, value| {
            adder.call(isolate, map.into(), &[key, value]).map(drop)
        })?;
    }
    Ok(map.into())
}

#[inline]
fn query(
    isolate: &Isolate,
    call: &Call,
    ask: impl Fn(WeakTable, &Isolate, WeakKey) -> Option<Value>,
) -> JsResult<Option<Value>> {
    let table = WeakTable(call.this_as::<WeakMap>(isolate)?.table());
    Ok(WeakKey::new(call.argument(0)).and_then(|key| ask(table, isolate, key)))
}

#[inline]
fn this_and_key(isolate: &Isolate, call: &Call) -> JsResult<(WeakMap, WeakKey)> {
    Ok((
        call.this_as(isolate)?,
        require_key(
            isolate,
            call.argument(0),
            "Invalid value used as weak map key",
        )?,
    ))
}

/// Gives the value back.
#[inline]
fn insert(isolate: &mut Isolate, map: WeakMap, key: WeakKey, value: Value) -> JsResult<Value> {
    map.set_table(WeakTable(map.table()).insert(isolate, key, value)?.0);
    Ok(value)
}

fn get_or_insert(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    WeakTable(map.table())
        .get(isolate, key)
        .map_or_else(|| insert(isolate, map, key, call.argument(1)), Ok)
}

fn get_or_insert_computed(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    let callback = call.argument(1).require_callable(isolate)?;
    if let Some(value) = WeakTable(map.table()).get(isolate, key) {
        return Ok(value);
    }
    let value = callback.call(isolate, Value::UNDEFINED, &[call.argument(0)])?;
    insert(isolate, map, key, value)
}
