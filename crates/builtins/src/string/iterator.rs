//! The iterator over a string's code points.

use upshift_runtime::*;

use super::this_flat;

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::hosted("next", 0, include_str!("iterator.js"), "next"),
    Property::to_string_tag("String Iterator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

pub const NATIVES: &[Property] = &[Property::method("characterAt", 2, |isolate, call| {
    let (string, index) = (
        call.argument(0).to_flat(isolate)?,
        call.argument(1).to_uint32(isolate)?,
    );
    let character = string.character_at(isolate, index);
    Ok(character.map_or(Value::UNDEFINED, Value::from))
})];

pub(super) fn create(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let iterator: StringIterator = Object::of_type(
        isolate,
        isolate.intrinsic(Intrinsic::StringIteratorPrototype),
    );
    iterator.set_iterated(string.into());
    iterator.set_is_utf16(string.is_utf16().into());
    Ok(iterator.into())
}
