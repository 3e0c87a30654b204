//! `Object.prototype`.

use upshift_runtime::*;

use crate::common::{coercible_this, concatenate};

pub static PROTOTYPE: Declaration = Declaration {
    kind: Kind::Object,
    prototype: None,
    properties: &[&[
        Property::intrinsic("constructor", Intrinsic::Object),
        Property::method("__defineGetter__", 2, |isolate, call| {
            define_accessor(isolate, call, Role::Getter)
        }),
        Property::method("__defineSetter__", 2, |isolate, call| {
            define_accessor(isolate, call, Role::Setter)
        }),
        Property::method("hasOwnProperty", 1, has_own_property),
        Property::method("__lookupGetter__", 1, |isolate, call| {
            look_up_accessor(isolate, call, AccessorPair::getter)
        }),
        Property::method("__lookupSetter__", 1, |isolate, call| {
            look_up_accessor(isolate, call, AccessorPair::setter)
        }),
        Property::method("isPrototypeOf", 1, is_prototype_of),
        Property::method("propertyIsEnumerable", 1, property_is_enumerable),
        Property::method("toString", 0, to_string),
        Property::method("valueOf", 0, |isolate, call| {
            Ok(call.this.to_object(isolate)?.into())
        }),
        Property::accessors("__proto__", get_prototype, Some(set_prototype)),
        Property::method("toLocaleString", 0, |isolate, call| {
            coercible_this(isolate, call)?.invoke(isolate, names::TO_STRING, &[])
        }),
    ]],
};

fn has_own_property(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let key = call.argument(0).to_property_key(isolate)?;
    let object = call.this.to_object(isolate)?;
    object.has_own_property(isolate, key).map(Value::from)
}

fn is_prototype_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let Some(object) = call.argument(0).as_object() else {
        return Ok(Value::FALSE);
    };
    let prototype = call.this.to_object(isolate)?;
    object
        .inherits_from(isolate, prototype.into())
        .map(Value::from)
}

fn property_is_enumerable(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let key = call.argument(0).to_property_key(isolate)?;
    let property = call
        .this
        .to_object(isolate)?
        .get_own_property(isolate, key)?;
    Ok(property.is_some_and(OwnProperty::is_enumerable).into())
}

fn builtin_tag(isolate: &Isolate, value: Value) -> JsResult<PropertyKey> {
    if value.instance_type() == Some(InstanceType::Object) && !value.is_callable() {
        return Ok(names::TAG_OBJECT);
    }
    let primitive = value.cast().map_or(value, Wrapper::value);
    Ok(match value.instance_type() {
        _ if value.is_array(isolate)? => names::TAG_ARRAY,
        _ if value.is_callable() => names::TAG_FUNCTION,
        _ if primitive.is_string() => names::TAG_STRING,
        _ if primitive.is_number() => names::TAG_NUMBER,
        _ if primitive.as_boolean().is_some() => names::TAG_BOOLEAN,
        Some(InstanceType::Arguments | InstanceType::MappedArguments) => names::TAG_ARGUMENTS,
        Some(InstanceType::Error) => names::TAG_ERROR,
        Some(InstanceType::Date) => names::TAG_DATE,
        Some(InstanceType::RegExp) => names::TAG_REGEXP,
        _ => names::TAG_OBJECT,
    })
}

pub fn to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    match call.this {
        this if this.is_undefined() => return Ok(names::TAG_UNDEFINED.to_value(isolate)),
        this if this.is_null() => return Ok(names::TAG_NULL.to_value(isolate)),
        _ => {}
    }
    let builtin = builtin_tag(isolate, call.this)?;
    // Only a getter for the tag could tell a primitive from its wrapper.
    let prototype = call
        .this
        .primitive_prototype()
        .map(|prototype| isolate.intrinsic(prototype));
    if prototype.is_some_and(|prototype| {
        prototype.surely_lacks(isolate, names::SYMBOL_TO_STRING_TAG.name())
    }) {
        return Ok(builtin.to_value(isolate));
    }
    let object = call.this.to_object(isolate)?;
    let Some(tag) = object
        .get(isolate, names::SYMBOL_TO_STRING_TAG)?
        .as_string()
    else {
        return Ok(builtin.to_value(isolate));
    };
    let text = |text| JsString::new(isolate, text);
    Ok(concatenate(isolate, &[text("[object "), tag, text("]")])?.into())
}

fn get_prototype(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    call.this.to_object(isolate)?.get_prototype_of(isolate)
}

fn set_prototype(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let prototype = call.argument(0);
    if let Some(object) = coercible_this(isolate, call)?.as_object()
        && (prototype.is_object() || prototype.is_null())
    {
        object
            .set_prototype_of(isolate, prototype)?
            .map_err(|refusal| refusal.throw(isolate, object, None))?;
    }
    Ok(Value::UNDEFINED)
}

fn define_accessor(isolate: &mut Isolate, call: &Call, role: Role) -> JsResult<Value> {
    let (object, function) = (call.this.to_object(isolate)?, call.argument(1));
    if !function.is_callable() {
        let method = call.callee_name(isolate);
        return Err(isolate.type_error(format!("{method}: Expecting function")));
    }
    let key = call.argument(0).to_property_key(isolate)?;
    let descriptor = Descriptor {
        getter: (role == Role::Getter).then_some(function),
        setter: (role == Role::Setter).then_some(function),
        enumerable: Some(true),
        configurable: Some(true),
        ..Descriptor::default()
    };
    object.define_property_or_throw(isolate, key, descriptor)?;
    Ok(Value::UNDEFINED)
}

fn look_up_accessor(
    isolate: &mut Isolate,
    call: &Call,
    half: fn(AccessorPair) -> Value,
) -> JsResult<Value> {
    let mut next = Some(call.this.to_object(isolate)?);
    let key = call.argument(0).to_property_key(isolate)?;
    while let Some(object) = next {
        if let Some(property) = object.get_own_property(isolate, key)? {
            return Ok(property.accessors().map_or(Value::UNDEFINED, half));
        }
        isolate.check_interrupts()?;
        next = object.get_prototype_of(isolate)?.as_object();
    }
    Ok(Value::UNDEFINED)
}
