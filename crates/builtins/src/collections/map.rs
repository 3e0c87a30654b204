//! `Map`.

use upshift_abi::layout::ordered_table;
use upshift_runtime::*;

use super::{SOURCE, adder, is_builtin, iterates_plainly};
use crate::common::{SPECIES, create_instance, for_each_group_key};
use crate::object::for_each_entry;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Map", 0, construct),
    &[&[
        Property::prototype(Intrinsic::MapPrototype),
        Property::method("groupBy", 2, group_by),
        SPECIES,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::Map),
    Property::method("get", 1, get),
    Property::method("set", 2, set),
    Property::method("has", 1, has),
    Property::method("delete", 1, delete),
    Property::method("clear", 0, clear),
    Property::intrinsic("entries", Intrinsic::MapPrototypeEntries),
    Property::hosted("forEach", 1, SOURCE, "mapForEach"),
    Property::method("keys", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Keys)
    }),
    Property::hosted_getter("size", SOURCE, "mapSize"),
    Property::method("values", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Values)
    }),
    Property::method("getOrInsert", 2, get_or_insert),
    Property::method("getOrInsertComputed", 2, get_or_insert_computed),
    Property::to_string_tag("Map"),
    Property::intrinsic("@@iterator", Intrinsic::MapPrototypeEntries),
]]);

pub static ENTRIES: Declaration = Declaration::function(
    NativeFunction::new("entries", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Entries)
    }),
    &[],
);

pub static ITERATOR_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::hosted("next", 0, SOURCE, "mapNext"),
    Property::to_string_tag("Map Iterator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

static PLAIN_ITERATION: Watch = Watch {
    id: WatchId::MapIteration,
    original: &[
        (Intrinsic::MapPrototype, names::SYMBOL_ITERATOR),
        (Intrinsic::MapIteratorPrototype, names::NEXT),
    ],
    absent: &[],
};

#[inline(always)]
fn insert(isolate: &mut Isolate, map: Map, key: HashedKey, value: Value) -> JsResult<()> {
    map.set_table(map.entries().insert(isolate, key, value)?.0);
    Ok(())
}

#[inline(always)]
fn look_up(isolate: &Isolate, map: Map, key: HashedKey) -> Option<Value> {
    let table = map.entries();
    table
        .find(isolate, key)
        .map(|position| table.value_at(position))
}

#[inline(always)]
fn this_and_key(isolate: &Isolate, call: &Call) -> JsResult<(Map, HashedKey)> {
    Ok((
        call.this_as(isolate)?,
        HashedKey::new(isolate, call.argument(0)),
    ))
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let map: Map = create_instance(isolate, call, Intrinsic::MapPrototype)?;
    map.set_table(MapTable::new(isolate).0);
    let source = call.argument(0);
    if source.is_nullish() {
        return Ok(map.into());
    }
    let adder = adder(isolate, *map, names::SET)?;
    if !is_builtin(adder, Intrinsic::MapPrototype, "set") {
        for_each_entry(isolate, source, |isolate, key, value| {
            adder.call(isolate, map.into(), &[key, value]).map(drop)
        })?;
    } else if let Some(source) = source.cast::<Map>()
        && map.entries().is_empty()
        && iterates_plainly(isolate, *source, &PLAIN_ITERATION)
    {
        map.set_table(source.entries().copy(isolate).0);
    } else {
        for_each_entry(isolate, source, |isolate, key, value| {
            insert(isolate, map, HashedKey::new(isolate, key), value)
        })?;
    }
    Ok(map.into())
}

fn group_by(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let groups: Map = Object::of_type(isolate, isolate.intrinsic(Intrinsic::MapPrototype));
    groups.set_table(MapTable::new(isolate).0);
    for_each_group_key(isolate, call, |isolate, key, item| {
        let key = HashedKey::new(isolate, key);
        match look_up(isolate, groups, key) {
            Some(group) => group.expect::<Array>().push(isolate, item),
            None => insert(
                isolate,
                groups,
                key,
                Array::from_values(isolate, &[item]).into(),
            ),
        }
    })?;
    Ok(groups.into())
}

fn get(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    Ok(look_up(isolate, map, key).unwrap_or(Value::UNDEFINED))
}

fn has(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    Ok(map.entries().find(isolate, key).is_some().into())
}

fn set(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    insert(isolate, map, key, call.argument(1)).map(|()| call.this)
}

fn delete(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    Ok(map
        .entries()
        .remove(isolate, key)
        .map(|table| map.set_table(table.0))
        .is_some()
        .into())
}

fn clear(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let map: Map = call.this_as(isolate)?;
    map.set_table(map.entries().cleared(isolate).0);
    Ok(Value::UNDEFINED)
}

fn get_or_insert(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let ((map, key), default) = (this_and_key(isolate, call)?, call.argument(1));
    look_up(isolate, map, key)
        .map_or_else(|| insert(isolate, map, key, default).map(|()| default), Ok)
}

fn get_or_insert_computed(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (map, key) = this_and_key(isolate, call)?;
    let callback = call.argument(1).require_callable(isolate)?;
    if let Some(value) = look_up(isolate, map, key) {
        return Ok(value);
    }
    let value = callback.call(isolate, Value::UNDEFINED, &[key.value])?;
    insert(isolate, map, key, value).map(|()| value)
}

fn iterate(isolate: &mut Isolate, call: &Call, kind: IterationKind) -> JsResult<Value> {
    let table = call.this_as::<Map>(isolate)?.entries();
    let iterator: MapIterator =
        Object::of_type(isolate, isolate.intrinsic(Intrinsic::MapIteratorPrototype));
    iterator.set_iterated(table.view(isolate).into());
    iterator.set_index(table.0.get(ordered_table::FIRST));
    iterator.set_kind(kind as i32);
    Ok(iterator.into())
}
