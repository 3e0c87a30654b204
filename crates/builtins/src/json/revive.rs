//! The walk that passes a parsed value through a reviver.

use std::ops::Range;

use upshift_runtime::*;

use crate::object::enumerable_keys;

/// A JSON Parse Record: the value, and then a primitive's two ends in the text or, for a container,
/// one like it that holds the records of its members.
#[derive(Clone, Copy)]
pub struct Record(pub FixedArray);

impl Record {
    pub fn of_primitive(isolate: &Isolate, value: Value, range: Range<usize>) -> Value {
        let [start, end] = [range.start, range.end].map(|end| Value::smi(end as i32));
        FixedArray::from_values(isolate, &[value, start, end]).into()
    }

    pub fn of_container(isolate: &Isolate, value: Object, records: Value) -> Value {
        FixedArray::from_values(isolate, &[value.into(), records]).into()
    }

    pub fn value(self) -> Value {
        self.0.get(0)
    }

    fn range(self) -> Option<Range<u32>> {
        Some(self.0.get(1).as_smi()? as u32..self.0.get(2).as_smi()? as u32)
    }

    fn member(self, isolate: &Isolate, key: PropertyKey) -> Option<Self> {
        let property = self.0.get(1).as_object()?.find_own(isolate, key)?;
        property.value.cast().map(Self)
    }
}

pub fn revive(
    isolate: &mut Isolate,
    text: Flat,
    record: FixedArray,
    reviver: Value,
) -> JsResult<Value> {
    let (root, key) = (Object::new(isolate), PropertyKey::from_str(isolate, ""));
    root.install(isolate, key, Record(record).value(), Details::PLAIN);
    internalize(isolate, (text, reviver), root, key, Some(Record(record)))
}

/// InternalizeJSONProperty.
fn internalize(
    isolate: &mut Isolate,
    (text, reviver): (Flat, Value),
    holder: Object,
    key: PropertyKey,
    record: Option<Record>,
) -> JsResult<Value> {
    isolate.check_interrupts()?;
    let value = holder.get(isolate, key)?;
    let record = record.filter(|record| record.value().same_value(isolate, value));
    if let Some(object) = value.as_object() {
        let visit = |isolate: &mut Isolate, key| {
            let record = record.and_then(|record| record.member(isolate, key));
            let revived = internalize(isolate, (text, reviver), object, key, record)?;
            match revived.is_undefined() {
                true => object.delete(isolate, key).map(drop),
                false => object.create_data_property(isolate, key, revived).map(drop),
            }
        };
        if value.is_array(isolate)? {
            for index in 0..object.length_of_array_like(isolate)? {
                visit(isolate, PropertyKey::from_integer(isolate, index))?;
            }
        } else {
            for name in enumerable_keys(isolate, object)?.iter() {
                visit(isolate, PropertyKey::from_string(isolate, name.expect()))?;
            }
        }
    }
    let context = Object::new(isolate);
    if let Some(range) = record.and_then(Record::range) {
        context.install(
            isolate,
            names::SOURCE,
            text.substring(isolate, range),
            Details::PLAIN,
        );
    }
    reviver.call(
        isolate,
        holder.into(),
        &[key.to_value(isolate), value, context.into()],
    )
}
