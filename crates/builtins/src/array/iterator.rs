//! The iterators of arrays, which typed arrays use too.

use upshift_runtime::*;

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::hosted("next", 0, include_str!("iterator.js"), "next"),
    Property::to_string_tag("Array Iterator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

pub static VALUES: Declaration = Declaration::function(
    NativeFunction::new("values", 0, |isolate, call| {
        of_this(isolate, call, IterationKind::Values)
    }),
    &[],
);

pub const NATIVES: &[Property] = &[
    Property::constant("KEYS", IterationKind::Keys as u8 as f64),
    Property::constant("VALUES", IterationKind::Values as u8 as f64),
    Property::method("iteratedLength", 1, |isolate, call| {
        let object: Object = call.argument(0).expect();
        let length = match object.cast().map(TypedArray::checked_length) {
            None => object.length_of_array_like(isolate)?,
            Some(Some(length)) => length as u64,
            Some(None) => {
                return Err(isolate.type_error(
                    "Cannot perform Array Iterator.prototype.next on a detached ArrayBuffer",
                ));
            }
        };
        Ok(Value::integer(isolate, length))
    }),
];

pub(super) fn of_this(isolate: &Isolate, call: &Call, kind: IterationKind) -> JsResult<Value> {
    Ok(ArrayIterator::new(isolate, call.this.to_object(isolate)?, kind).into())
}
