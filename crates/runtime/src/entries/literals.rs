//! Entries for literals. Each has an allocation site, which remembers the shape to start with.

use upshift_abi::feedback::PAYLOAD;
use upshift_bytecode::{Constant, ObjectTemplate};

use super::{Registers, constant_of};
use crate::cache::Slot;
use crate::object::transition::Edge;
use crate::*;

impl AllocationSite {
    pub(super) fn new(isolate: &Isolate, shape: Shape) -> Self {
        let site: Self = isolate.allocate_old_record();
        site.set_object_shape(shape);
        site
    }

    /// The item of a boilerplate for a constant: a primitive, or a nested literal's site.
    fn item(isolate: &Isolate, constant: &Constant) -> JsResult<Value> {
        isolate.check_stack()?;
        match constant {
            Constant::Object(template) => {
                Self::for_object(isolate, template, Registers(0)).map(Value::from)
            }
            Constant::Array(elements) => Self::for_array(isolate, elements).map(Value::from),
            _ => isolate.constant_value(constant),
        }
    }

    fn for_object(isolate: &Isolate, template: &ObjectTemplate, open: Registers) -> JsResult<Self> {
        let count = template.properties.len() as u32;
        let mut shape = isolate
            .realm()
            .literal_root(isolate, count + template.further_properties);
        let boilerplate = FixedArray::filled_in(isolate, count, Value::HOLE, Generation::Old);
        let mut next_open = 0..;
        for (index, (name, constant)) in (0..).zip(&template.properties) {
            if let Some(constant) = constant {
                boilerplate.set(index, Self::item(isolate, constant)?);
            }
            let value = if constant.is_some() {
                boilerplate.get(index)
            } else {
                open.get(next_open.next().unwrap_or(0))
            };
            shape = shape.follow(
                isolate,
                Edge::Property(
                    Name::of(isolate.intern(name.into())),
                    Details::PLAIN.with_representation(value.representation()),
                ),
            );
        }
        Ok(Self::new(isolate, shape).with_boilerplate(boilerplate.into()))
    }

    fn for_array(isolate: &Isolate, elements: &[Constant]) -> JsResult<Self> {
        let items: Vec<Value> = elements
            .iter()
            .map(|constant| Self::item(isolate, constant))
            .collect::<JsResult<_>>()?;
        let model = Array::from_values(isolate, &items);
        Ok(Self::new(isolate, model.shape()).with_boilerplate(model.elements()))
    }

    fn with_boilerplate(self, boilerplate: Value) -> Self {
        self.set_boilerplate(boilerplate);
        self.set_is_nested(
            boilerplate
                .cast()
                .is_some_and(|items: FixedArray| items.iter().any(Value::is::<Self>))
                .into(),
        );
        self
    }

    fn instantiate_item(isolate: &Isolate, item: Value) -> JsResult<Value> {
        let Some(site) = item.cast::<Self>() else {
            return Ok(item);
        };
        isolate.check_stack()?;
        if site.object_shape().instance_type() == InstanceType::Array {
            site.copy_array(isolate)
        } else {
            site.new_object(isolate, Registers(0))
        }
    }

    fn new_object(self, isolate: &Isolate, open: Registers) -> JsResult<Value> {
        let boilerplate: FixedArray = self.boilerplate().expect();
        let values = || {
            let mut next_open = 0..;
            boilerplate.iter().map(move |item| {
                if item.is_hole() {
                    open.get(next_open.next().unwrap_or(0))
                } else {
                    item
                }
            })
        };
        // A nested literal can deprecate this one's shape, so those come first.
        let nested = match self.is_nested() {
            0 => Vec::new(),
            _ => values()
                .map(|item| Self::instantiate_item(isolate, item))
                .collect::<JsResult<_>>()?,
        };
        let mut shape = self.object_shape().current(isolate);
        while let Some((owner, value)) = shape
            .owners()
            .zip(values())
            .find(|(owner, value)| !value.fits(owner.details().representation()))
        {
            owner.widen(
                isolate,
                Details::empty().with_representation(value.representation()),
            );
            shape = shape.current(isolate);
        }
        if shape != self.object_shape() {
            self.set_object_shape(shape);
            isolate.invalidate(self.fact());
        }
        let object = Object::allocate(isolate, shape);
        for (index, (owner, value)) in shape.owners().zip(values()).enumerate() {
            object.initialize_field(
                isolate,
                owner.field(),
                nested.get(index).copied().unwrap_or(value),
            );
        }
        Ok(object.into())
    }

    fn copy_array(self, isolate: &Isolate) -> JsResult<Value> {
        let (store, length) = match self.boilerplate().cast::<DoubleArray>() {
            Some(doubles) => {
                let copy = DoubleArray::holes(isolate, doubles.length());
                copy.copy_from(0, doubles, 0..doubles.length());
                (copy.into(), copy.length())
            }
            None => {
                let items: FixedArray = self.boilerplate().expect();
                let copy = FixedArray::filled(isolate, items.length(), Value::HOLE);
                copy.copy_from(0, items, 0..items.length());
                for index in (0..items.length()).filter(|_| self.is_nested() != 0) {
                    copy.set(index, Self::instantiate_item(isolate, items.get(index))?);
                }
                (copy.into(), copy.length())
            }
        };
        let array = Array::from_store(isolate, self.object_shape(), store, length);
        array.set_properties(self.into());
        Ok(array.into())
    }

    pub(super) fn new_array(
        self,
        isolate: &Isolate,
        values: impl ExactSizeIterator<Item = Value>,
    ) -> Array {
        let array = Array::collect(isolate, self.object_shape(), values);
        self.learn_kind(isolate, array.elements_kind());
        array.set_properties(self.into());
        array
    }
}

fn site_in(
    isolate: &Isolate,
    slot: Slot,
    make: impl FnOnce() -> JsResult<AllocationSite>,
) -> JsResult<AllocationSite> {
    if slot.get(PAYLOAD).is_smi() {
        slot.set(PAYLOAD, make()?);
        isolate.note_origin(slot.get(PAYLOAD));
    }
    Ok(slot.get(PAYLOAD).expect())
}

fn template_of(isolate: &Isolate, vector: Value, constant: u32) -> &Constant {
    constant_of(isolate, vector.expect::<FeedbackVector>().site(), constant)
}

pub(super) fn create_object(
    isolate: &mut Isolate,
    vector: Value,
    constant: u32,
    slot: Slot,
    values: Registers,
) -> JsResult<Value> {
    let site = site_in(isolate, slot, || {
        match template_of(isolate, vector, constant) {
            Constant::Object(template) => AllocationSite::for_object(isolate, template, values),
            _ => unreachable!("an object literal has an object's template"),
        }
    })?;
    site.new_object(isolate, values)
}

pub(super) fn create_constant_array(
    isolate: &mut Isolate,
    vector: Value,
    constant: u32,
    slot: Slot,
) -> JsResult<Value> {
    site_in(isolate, slot, || {
        Ok(AllocationSite::item(isolate, template_of(isolate, vector, constant))?.expect())
    })?
    .copy_array(isolate)
}

pub(super) fn create_array(
    isolate: &mut Isolate,
    slot: Slot,
    values: Registers,
    count: u32,
) -> JsResult<Value> {
    let site = site_in(isolate, slot, || {
        Ok(AllocationSite::new(
            isolate,
            isolate
                .realm()
                .array_shape(isolate, ElementsKind::PackedSmi),
        ))
    })?;
    Ok(site.new_array(isolate, values.iter(count)).into())
}

pub(super) fn append_element(isolate: &mut Isolate, array: Value, value: Value) -> JsResult<Value> {
    array.expect::<Array>().push(isolate, value).map(|()| value)
}

pub(super) fn append_spread(
    isolate: &mut Isolate,
    array: Value,
    iterable: Value,
) -> JsResult<Value> {
    let array: Array = array.expect();
    let source = iterable.cast::<Array>().filter(|source| {
        !source.elements_kind().is_holey() && isolate.realm().is_fast_iterable(isolate, iterable)
    });
    let Some(source) = source.filter(|source| !source.is_empty()) else {
        return iterable
            .for_each(isolate, |isolate, value| array.push(isolate, value))
            .map(|()| iterable);
    };
    let (start, count) = (array.len(), source.len());
    array.widen_elements(isolate, source.elements_kind());
    array.reserve_elements(isolate, start + count)?;
    match (
        array.elements().cast::<FixedArray>(),
        source.elements().cast::<FixedArray>(),
    ) {
        (Some(target), Some(items)) => target.copy_from(start, items, 0..count),
        _ => (0..count).for_each(|index| {
            array.set_fast_element(isolate, start + index, source.fast_element(isolate, index))
        }),
    }
    array.set_length(Value::smi((start + count) as i32));
    Ok(iterable)
}

pub(super) fn clone_object(isolate: &mut Isolate, source: Value, _: Slot) -> JsResult<Value> {
    if let Some(copy) = source
        .as_object()
        .and_then(|object| object.try_clone(isolate))
    {
        return Ok(copy.into());
    }
    let copy = Object::new(isolate);
    let function = upshift_bytecode::RuntimeFunction::CopyDataProperties;
    (isolate.library.call_runtime)(isolate, function, &[copy.into(), source], Value::ZERO)?;
    Ok(copy.into())
}

pub(super) fn create_regexp(
    isolate: &mut Isolate,
    pattern: Value,
    flags: Value,
    slot: Slot,
) -> JsResult<Value> {
    let create = isolate.library.create_regexp;
    if slot.get(PAYLOAD).is_smi() {
        slot.set(
            PAYLOAD,
            create(isolate, pattern.expect(), flags.expect(), None)?,
        );
    }
    create(
        isolate,
        pattern.expect(),
        flags.expect(),
        slot.get(PAYLOAD).cast(),
    )
    .map(Value::from)
}

pub(super) fn get_template_object(
    isolate: &mut Isolate,
    vector: Value,
    constant: u32,
    slot: Slot,
) -> Value {
    if slot.get(PAYLOAD).is_smi() {
        let Constant::Template(pieces) = template_of(isolate, vector, constant) else {
            unreachable!("a tag has a template")
        };
        let shape = isolate
            .realm()
            .array_shape(isolate, ElementsKind::PackedAny);
        let string = |text: &upshift_bytecode::Text| Value::from(isolate.intern(text.into()));
        let cooked = Array::collect(
            isolate,
            shape,
            pieces
                .iter()
                .map(|(cooked, _)| cooked.as_ref().map_or(Value::UNDEFINED, string)),
        );
        let raw = Array::collect(isolate, shape, pieces.iter().map(|(_, raw)| string(raw)));
        cooked.install(isolate, names::RAW, raw, Details::empty());
        assert!(raw.try_set_integrity(isolate, true) && cooked.try_set_integrity(isolate, true));
        slot.set(PAYLOAD, cooked);
    }
    slot.get(PAYLOAD)
}
