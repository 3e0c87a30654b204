//! `Boolean`.

use upshift_runtime::*;

use crate::common::{this_primitive, wrap_if_constructed};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Boolean", 1, |isolate, call| {
        let boolean = call.argument(0).to_boolean().into();
        wrap_if_constructed(isolate, call, Intrinsic::BooleanPrototype, boolean)
    }),
    &[&[Property::prototype(Intrinsic::BooleanPrototype)]],
);

pub static PROTOTYPE: Declaration = Declaration {
    kind: Kind::Wrapper(|_| Value::FALSE),
    ..Declaration::object(&[&[
        Property::intrinsic("constructor", Intrinsic::Boolean),
        Property::method("toString", 0, |isolate, call| {
            Ok(value_of(isolate, call)?.to_string(isolate)?.into())
        }),
        Property::method("valueOf", 0, value_of),
    ]])
};

fn value_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    this_primitive(isolate, call, "Boolean", Value::as_boolean).map(Value::from)
}
