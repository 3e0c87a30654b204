//! Property descriptors as scripts see them.

use upshift_runtime::*;

use crate::common::display;

/// HasProperty and then Get, in one walk up the chain as far as that is ordinary.
fn get_if_present(
    isolate: &mut Isolate,
    object: Object,
    key: PropertyKey,
) -> JsResult<Option<Value>> {
    let mut next = Some(object);
    while let Some(holder) = next {
        if holder.shape().has(ShapeFlags::EXOTIC) {
            return holder
                .has_property(isolate, key)?
                .then(|| object.get(isolate, key))
                .transpose();
        }
        if let Some(property) = holder.find_own(isolate, key) {
            return property.read(isolate, object.into()).map(Some);
        }
        next = holder.shape().prototype().as_object();
    }
    Ok(None)
}

/// ToPropertyDescriptor.
pub fn from_value(isolate: &mut Isolate, value: Value) -> JsResult<Descriptor> {
    let Some(object) = value.as_object() else {
        let value = display(isolate, value);
        return Err(isolate.type_error(format!("Property description must be an object: {value}")));
    };
    let field = |isolate: &mut Isolate, key| get_if_present(isolate, object, key);
    let accessor = |isolate: &mut Isolate, key, role| match field(isolate, key)? {
        Some(half) if !half.is_callable() && !half.is_undefined() => {
            let half = display(isolate, half);
            Err(isolate.type_error(format!("{role} must be a function: {half}")))
        }
        half => Ok(half),
    };
    let descriptor = Descriptor {
        enumerable: field(isolate, names::ENUMERABLE)?.map(Value::to_boolean),
        configurable: field(isolate, names::CONFIGURABLE)?.map(Value::to_boolean),
        value: field(isolate, names::VALUE)?,
        writable: field(isolate, names::WRITABLE)?.map(Value::to_boolean),
        getter: accessor(isolate, names::GET, "Getter")?,
        setter: accessor(isolate, names::SET, "Setter")?,
    };
    if descriptor.is_accessor() && descriptor.is_data() {
        return Err(isolate.type_error(
            "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
        ));
    }
    Ok(descriptor)
}

fn fields(descriptor: Descriptor) -> [(PropertyKey, Option<Value>); 6] {
    [
        (names::VALUE, descriptor.value),
        (names::WRITABLE, descriptor.writable.map(Value::from)),
        (names::GET, descriptor.getter),
        (names::SET, descriptor.setter),
        (names::ENUMERABLE, descriptor.enumerable.map(Value::from)),
        (
            names::CONFIGURABLE,
            descriptor.configurable.map(Value::from),
        ),
    ]
}

/// FromPropertyDescriptor.
pub fn to_object(isolate: &Isolate, descriptor: Descriptor) -> Object {
    let object = Object::new(isolate);
    for (key, value) in fields(descriptor) {
        if let Some(value) = value
            && !object.try_repeat_addition(isolate, key.name(), value)
        {
            object.install(isolate, key, value, Details::PLAIN);
        }
    }
    object
}

/// The descriptor object of an own property, or undefined.
pub fn of_own_property(isolate: &mut Isolate, object: Object, key: PropertyKey) -> JsResult<Value> {
    let property = object.get_own_property(isolate, key)?;
    Ok(match property {
        None => Value::UNDEFINED,
        Some(property) if property.accessors().is_none() => of_data(isolate, property).into(),
        Some(property) => to_object(isolate, property.into()).into(),
    })
}

fn of_data(isolate: &Isolate, property: OwnProperty) -> Object {
    let realm = isolate.realm();
    let shape = realm.cached(Cached::DataDescriptor, || {
        let keys = [
            names::VALUE,
            names::WRITABLE,
            names::ENUMERABLE,
            names::CONFIGURABLE,
        ];
        realm.literal_shape(isolate, &keys)
    });
    let values = [
        property.value,
        property.is_writable().into(),
        property.is_enumerable().into(),
        property.is_configurable().into(),
    ];
    Object::with_fields(isolate, shape, values)
}

/// A descriptor in a form that a `List` can hold.
pub fn pack(isolate: &Isolate, descriptor: Descriptor) -> FixedArray {
    let values = fields(descriptor).map(|(_, value)| value.unwrap_or(Value::HOLE));
    FixedArray::from_values(isolate, &values)
}

pub fn unpack(packed: FixedArray) -> Descriptor {
    let field = |index| Some(packed.get(index)).filter(|value| !value.is_hole());
    Descriptor {
        value: field(0),
        writable: field(1).map(Value::to_boolean),
        getter: field(2),
        setter: field(3),
        enumerable: field(4).map(Value::to_boolean),
        configurable: field(5).map(Value::to_boolean),
    }
}
