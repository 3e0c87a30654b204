//! `Map` and `Set`. Their hash table is the runtime's [`OrderedTable`].

pub mod map;
pub mod set;
mod set_algebra;

use upshift_abi::layout::ordered_table;
use upshift_runtime::*;

use crate::common::display;

const SOURCE: &str = include_str!("iteration.js");

// `size` reads the first item of a table.
const _: () = assert!(ordered_table::COUNT == 0);

pub const NATIVES: &[Property] = &[
    Property::constant("TABLE_END", ordered_table::END as f64),
    Property::constant("TABLE_FIRST", ordered_table::FIRST as f64),
    Property::constant("TABLE_SUCCESSOR", ordered_table::SUCCESSOR as f64),
    Property::constant("ENTRY_KEY", ordered_table::KEY as f64),
    Property::constant("ENTRY_VALUE", ordered_table::VALUE as f64),
    Property::constant("ENTRY_DELETED", ordered_table::DELETED as f64),
    Property::constant("MAP_WIDTH", ordered_table::MAP_WIDTH as f64),
    Property::constant("SET_WIDTH", ordered_table::SET_WIDTH as f64),
    Property::method("mapView", 1, |isolate, call| {
        Ok(call
            .argument(0)
            .expect::<Map>()
            .entries()
            .view(isolate)
            .into())
    }),
    Property::method("setView", 1, |isolate, call| {
        Ok(call
            .argument(0)
            .expect::<Set>()
            .entries()
            .view(isolate)
            .into())
    }),
    Property::method(
        "movedMapPosition",
        2,
        moved_position::<{ ordered_table::MAP_WIDTH }>,
    ),
    Property::method(
        "movedSetPosition",
        2,
        moved_position::<{ ordered_table::SET_WIDTH }>,
    ),
];

fn moved_position<const WIDTH: u32>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let table = OrderedTable::<WIDTH>(call.argument(0).expect::<Object>().elements().expect());
    let position = table.moved_position(call.argument(1).to_uint32(isolate)?);
    Ok(Value::smi(position as i32))
}

/// The `set` or `add` that a constructor fills its collection through.
pub fn adder(isolate: &mut Isolate, collection: Object, key: PropertyKey) -> JsResult<Value> {
    match collection.get(isolate, key)? {
        adder if adder.is_callable() => Ok(adder),
        adder => Err(isolate.type_error(format!(
            "'{}' returned for property '{}' of object '{}' is not a function",
            display(isolate, adder),
            key.describe(isolate),
            collection.as_value().describe(isolate)
        ))),
    }
}

/// Whether a function is the builtin with this holder and name, of any realm.
fn is_builtin(function: Value, holder: Intrinsic, name: &str) -> bool {
    function.cast().map(Function::site).is_some_and(|site| {
        site.holder_intrinsic() == holder
            && site
                .native_function()
                .is_some_and(|native| native.name == name)
    })
}

/// Whether iterating over a collection is the same as reading its table.
fn iterates_plainly(isolate: &Isolate, collection: Object, watch: &Watch) -> bool {
    let (realm, shape) = (isolate.realm(), collection.shape());
    realm.is_intrinsic(shape.prototype(), watch.original[0].0)
        && collection
            .find_own(isolate, names::SYMBOL_ITERATOR)
            .is_none()
        && realm.holds(isolate, watch)
}
