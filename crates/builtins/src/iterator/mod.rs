//! `Iterator`, and the prototype that all builtin iterators inherit from.
//!
//! The methods are in JavaScript. A lazy one makes a helper object from two closures: one gives the
//! next value, and the other closes the source.

use upshift_runtime::*;

use crate::brand::Brand;
use crate::common::{create_instance, display};
use crate::reflect;

const PROTOCOL: &str = include_str!("protocol.js");
const CONSUMERS: &str = include_str!("consumers.js");
const ADAPTERS: &str = include_str!("adapters.js");
const SOURCES: &str = include_str!("sources.js");

const fn hosted(file: &'static str, name: &'static str, length: u32) -> Property {
    Property::hosted(name, length, file, name)
}

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Iterator", 0, |isolate, call| {
        if call.require_new(isolate)? == call.callee {
            return Err(isolate.type_error("Abstract class Iterator not directly constructable"));
        }
        create_instance::<Object>(isolate, call, Intrinsic::IteratorPrototype).map(Value::from)
    }),
    &[&[
        Property::prototype(Intrinsic::IteratorPrototype),
        hosted(SOURCES, "from", 1),
        hosted(SOURCES, "concat", 0),
        hosted(SOURCES, "zip", 1),
        hosted(SOURCES, "zipKeyed", 1),
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::accessors(
        "constructor",
        |isolate, _| Ok(isolate.intrinsic(Intrinsic::Iterator).into()),
        Some(|isolate, call| set_own(isolate, call, names::CONSTRUCTOR)),
    ),
    hosted(CONSUMERS, "reduce", 1),
    hosted(CONSUMERS, "toArray", 0),
    hosted(CONSUMERS, "forEach", 1),
    hosted(CONSUMERS, "some", 1),
    hosted(CONSUMERS, "every", 1),
    hosted(CONSUMERS, "find", 1),
    hosted(CONSUMERS, "includes", 1),
    hosted(ADAPTERS, "map", 1),
    hosted(ADAPTERS, "filter", 1),
    hosted(ADAPTERS, "take", 1),
    hosted(ADAPTERS, "drop", 1),
    hosted(ADAPTERS, "flatMap", 1),
    hosted(ADAPTERS, "chunks", 1),
    hosted(ADAPTERS, "windows", 1),
    Property::hosted("@@iterator", 0, PROTOCOL, "itself"),
    Property::method("@@dispose", 0, |isolate, call| {
        if let Some(close) = call.this.get_method(isolate, names::RETURN)? {
            close.call(isolate, call.this, &[])?;
        }
        Ok(Value::UNDEFINED)
    }),
    Property::accessors(
        "@@toStringTag",
        |isolate, _| Ok(isolate.intern_str("Iterator").into()),
        Some(|isolate, call| set_own(isolate, call, names::SYMBOL_TO_STRING_TAG)),
    ),
]]);

pub static HELPER_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::hosted("next", 0, PROTOCOL, "helperNext"),
    Property::hosted("return", 0, PROTOCOL, "helperReturn"),
    Property::to_string_tag("Iterator Helper"),
]])
.inheriting(Intrinsic::IteratorPrototype);

/// What `Iterator.from` puts round an iterator that does not inherit the methods.
pub static WRAPPER_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::method("next", 0, |isolate, call| {
        let (iterator, next) = wrapped(isolate, call)?;
        next.call(isolate, iterator, &[])
    }),
    Property::method("return", 0, |isolate, call| {
        let (iterator, _) = wrapped(isolate, call)?;
        match iterator.get_method(isolate, names::RETURN)? {
            Some(close) => close.call(isolate, iterator, &[]),
            None => Ok(Object::iterator_result(isolate, Value::UNDEFINED, true).into()),
        }
    }),
]])
.inheriting(Intrinsic::IteratorPrototype);

pub const NATIVES: &[Property] = &[
    // What a step gives in place of a value at the end. No script can reach it.
    Property::new(
        "FINISHED",
        Initial::Computed(|isolate, _| Symbol::new(isolate, Value::UNDEFINED, 0).into()),
    ),
    Property::constant("HELPER_FRESH", 0.0),
    Property::constant("HELPER_SUSPENDED", 1.0),
    Property::constant("HELPER_RUNNING", 2.0),
    Property::constant("HELPER_DONE", 3.0),
    hosted(PROTOCOL, "stepResult", 2),
    hosted(PROTOCOL, "stepValue", 2),
    hosted(PROTOCOL, "requireIterator", 2),
    hosted(PROTOCOL, "requireCallback", 3),
    hosted(PROTOCOL, "callOrClose", 4),
    hosted(PROTOCOL, "closeAndThrow", 2),
    hosted(PROTOCOL, "flattenable", 1),
    hosted(PROTOCOL, "openIterator", 2),
    hosted(ADAPTERS, "toLimit", 2),
    hosted(ADAPTERS, "requireSize", 2),
    hosted(SOURCES, "zipOptions", 3),
    hosted(SOURCES, "closeAll", 2),
    hosted(SOURCES, "zipIterators", 5),
    Property::intrinsic("TypeErrorConstructor", Intrinsic::TypeError),
    Property::intrinsic("RangeErrorConstructor", Intrinsic::RangeError),
    Property::method("ownKeysOf", 1, reflect::own_keys),
    Property::method("isEnumerableOn", 2, |isolate, call| {
        let key = call.argument(1).to_property_key(isolate)?;
        let property = call
            .argument(0)
            .expect::<Object>()
            .get_own_property(isolate, key)?;
        Ok(property.is_some_and(OwnProperty::is_enumerable).into())
    }),
    Property::method("displayed", 1, |isolate, call| {
        Ok(JsString::new(isolate, &display(isolate, call.argument(0))).into())
    }),
    Property::method("closeIterator", 1, |isolate, call| {
        close(isolate, call.argument(0))
    }),
    Property::method("createHelper", 2, |isolate, call| {
        let helper: IteratorHelper = Object::of_type(
            isolate,
            isolate.intrinsic(Intrinsic::IteratorHelperPrototype),
        );
        helper.set_step(call.argument(0));
        helper.set_close(call.argument(1));
        Ok(helper.into())
    }),
    Property::method("wrapUnlessIterator", 2, |isolate, call| {
        let (iterator, prototype) = (
            call.argument(0).expect::<Object>(),
            isolate.intrinsic(Intrinsic::IteratorPrototype),
        );
        if iterator.inherits_from(isolate, prototype.into())? {
            return Ok(iterator.into());
        }
        let prototype = isolate.intrinsic(Intrinsic::WrapForValidIteratorPrototype);
        Ok(Brand::IteratorWrapper
            .create(
                isolate,
                prototype,
                FixedArray::from_values(isolate, call.arguments),
            )
            .into())
    }),
];

/// IteratorClose, after a normal completion. Gives undefined.
pub fn close(isolate: &mut Isolate, iterator: Value) -> JsResult<Value> {
    let record = IteratorRecord {
        iterator: iterator.expect(),
        next: Value::UNDEFINED,
    };
    record.close(isolate).map(|()| Value::UNDEFINED)
}

fn wrapped(isolate: &Isolate, call: &Call) -> JsResult<(Value, Value)> {
    let state: FixedArray = Brand::IteratorWrapper.this(isolate, call)?.state().expect();
    Ok((state.get(0), state.get(1)))
}

/// SetterThatIgnoresPrototypeProperties.
fn set_own(isolate: &mut Isolate, call: &Call, key: PropertyKey) -> JsResult<Value> {
    let object: Object = call.this_as(isolate)?;
    if isolate
        .realm()
        .is_intrinsic(object, Intrinsic::IteratorPrototype)
    {
        return Err(Refusal::ReadOnly.throw(isolate, object, Some(key)));
    }
    match object.has_own_property(isolate, key)? {
        true => object.set(isolate, key, call.argument(0)),
        false => object.create_data_property_or_throw(isolate, key, call.argument(0)),
    }
    .map(|()| Value::UNDEFINED)
}
