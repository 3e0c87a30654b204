//! `WeakSet`.

use upshift_runtime::*;

use super::require_key;
use super::table::{WeakKey, WeakTable};
use crate::collections::adder;
use crate::common::create_instance;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("WeakSet", 0, construct),
    &[&[Property::prototype(Intrinsic::WeakSetPrototype)]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::WeakSet),
    Property::method("delete", 1, |isolate, call| {
        query(isolate, call, WeakTable::remove)
    }),
    Property::method("has", 1, |isolate, call| {
        query(isolate, call, WeakTable::get)
    }),
    Property::method("add", 1, add),
    Property::to_string_tag("WeakSet"),
]]);

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let set: WeakSet = create_instance(isolate, call, Intrinsic::WeakSetPrototype)?;
    set.set_table(WeakTable::new(isolate).0);
    if !call.argument(0).is_nullish() {
        let adder = adder(isolate, *set, names::ADD)?;
        call.argument(0).for_each(isolate, |isolate, value| {
            adder.call(isolate, set.into(), &[value]).map(drop)
        })?;
    }
    Ok(set.into())
}

#[inline]
fn query(
    isolate: &Isolate,
    call: &Call,
    ask: impl Fn(WeakTable, &Isolate, WeakKey) -> Option<Value>,
) -> JsResult<Value> {
    let table = WeakTable(call.this_as::<WeakSet>(isolate)?.table());
    Ok(WeakKey::new(call.argument(0))
        .and_then(|key| ask(table, isolate, key))
        .is_some()
        .into())
}

fn add(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let set: WeakSet = call.this_as(isolate)?;
    let key = require_key(isolate, call.argument(0), "Invalid value used in weak set")?;
    set.set_table(WeakTable(set.table()).insert(isolate, key, Value::TRUE)?.0);
    Ok(call.this)
}
