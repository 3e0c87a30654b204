//! `Set`.

use upshift_abi::layout::ordered_table;
use upshift_runtime::*;

use super::{SOURCE, adder, is_builtin, iterates_plainly, set_algebra};
use crate::common::{SPECIES, create_instance};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Set", 0, construct),
    &[&[Property::prototype(Intrinsic::SetPrototype), SPECIES]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[METHODS, set_algebra::METHODS]);

const METHODS: &[Property] = &[
    Property::intrinsic("constructor", Intrinsic::Set),
    Property::method("has", 1, |isolate, call| {
        Ok(contains(isolate, call.this_as(isolate)?, call.argument(0)).into())
    }),
    Property::method("add", 1, |isolate, call| {
        insert(isolate, call.this_as(isolate)?, call.argument(0)).map(|()| call.this)
    }),
    Property::method("delete", 1, |isolate, call| {
        Ok(remove(isolate, call.this_as(isolate)?, call.argument(0)).into())
    }),
    Property::method("clear", 0, clear),
    Property::method("entries", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Entries)
    }),
    Property::hosted("forEach", 1, SOURCE, "setForEach"),
    Property::hosted_getter("size", SOURCE, "setSize"),
    Property::intrinsic("values", Intrinsic::SetPrototypeValues),
    Property::intrinsic("keys", Intrinsic::SetPrototypeValues),
    Property::to_string_tag("Set"),
    Property::intrinsic("@@iterator", Intrinsic::SetPrototypeValues),
];

pub static VALUES: Declaration = Declaration::function(
    NativeFunction::new("values", 0, |isolate, call| {
        iterate(isolate, call, IterationKind::Values)
    }),
    &[],
);

pub static ITERATOR_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::hosted("next", 0, SOURCE, "setNext"),
    Property::to_string_tag("Set Iterator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

static PLAIN_ITERATION: Watch = Watch {
    id: WatchId::SetIteration,
    original: &[
        (Intrinsic::SetPrototype, names::SYMBOL_ITERATOR),
        (Intrinsic::SetIteratorPrototype, names::NEXT),
    ],
    absent: &[],
};

pub(super) fn with_table(isolate: &Isolate, table: SetTable) -> Set {
    let set: Set = Object::of_type(isolate, isolate.intrinsic(Intrinsic::SetPrototype));
    set.set_table(table.0);
    set
}

#[inline(always)]
pub(super) fn contains(isolate: &Isolate, set: Set, value: Value) -> bool {
    set.entries()
        .find(isolate, HashedKey::new(isolate, value))
        .is_some()
}

#[inline(always)]
pub(super) fn insert(isolate: &mut Isolate, set: Set, value: Value) -> JsResult<()> {
    set.set_table(
        set.entries()
            .insert(isolate, HashedKey::new(isolate, value), value)?
            .0,
    );
    Ok(())
}

pub(super) fn remove(isolate: &Isolate, set: Set, value: Value) -> bool {
    let table = set
        .entries()
        .remove(isolate, HashedKey::new(isolate, value));
    table.map(|table| set.set_table(table.0)).is_some()
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let set: Set = create_instance(isolate, call, Intrinsic::SetPrototype)?;
    set.set_table(SetTable::new(isolate).0);
    let source = call.argument(0);
    if source.is_nullish() {
        return Ok(set.into());
    }
    let adder = adder(isolate, *set, names::ADD)?;
    if !is_builtin(adder, Intrinsic::SetPrototype, "add") {
        source.for_each(isolate, |isolate, value| {
            adder.call(isolate, set.into(), &[value]).map(drop)
        })?;
    } else if let Some(source) = source.cast::<Set>()
        && set.entries().is_empty()
        && iterates_plainly(isolate, *source, &PLAIN_ITERATION)
    {
        set.set_table(source.entries().copy(isolate).0);
    } else {
        source.for_each(isolate, |isolate, value| insert(isolate, set, value))?;
    }
    Ok(set.into())
}

fn clear(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let set: Set = call.this_as(isolate)?;
    set.set_table(set.entries().cleared(isolate).0);
    Ok(Value::UNDEFINED)
}

fn iterate(isolate: &mut Isolate, call: &Call, kind: IterationKind) -> JsResult<Value> {
    let table = call.this_as::<Set>(isolate)?.entries();
    let iterator: SetIterator =
        Object::of_type(isolate, isolate.intrinsic(Intrinsic::SetIteratorPrototype));
    iterator.set_iterated(table.view(isolate).into());
    iterator.set_index(table.0.get(ordered_table::FIRST));
    iterator.set_kind(kind as i32);
    Ok(iterator.into())
}
