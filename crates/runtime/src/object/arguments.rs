//! Arguments objects.
//!
//! An element that aliases a parameter is a hole, so every fast path passes it by. Its item in the
//! map is the context slot shifted left by eight, with the element's attributes below.

use upshift_abi::{Details, InstanceType};

use crate::{
    Blueprint, Context, FixedArray, HeapType, Intrinsic, Isolate, MappedArguments, Object,
    OwnProperty, Realm, Shape, Value, names,
};

impl Realm {
    pub(crate) fn new_arguments_shape(
        self,
        isolate: &Isolate,
        instance_type: InstanceType,
        is_strict: bool,
    ) -> Shape {
        // Generated code that finds the shape expects these too.
        self.cached(crate::Cached::ArrayValues, || {
            self.intrinsic(isolate, Intrinsic::ArrayPrototypeValues)
        });
        if is_strict {
            self.throwing_accessors(isolate);
        }
        let prototype = self.intrinsic(isolate, Intrinsic::ObjectPrototype);
        Shape::root(
            isolate,
            prototype,
            Blueprint::new(instance_type).in_object(3),
        )
        .with_property(isolate, names::LENGTH, Details::HIDDEN)
        .with_property(
            isolate,
            names::CALLEE,
            if is_strict {
                Details::ACCESSOR
            } else {
                Details::HIDDEN
            },
        )
        .with_property(isolate, names::SYMBOL_ITERATOR, Details::HIDDEN)
    }
}

#[inline]
fn allocate(isolate: &Isolate, shape: Shape, arguments: &[Value], callee: Value) -> Object {
    let object = Object::allocate(isolate, shape);
    object.set_elements(FixedArray::from_values(isolate, arguments).into());
    object.set_field(0, Value::smi(arguments.len() as i32));
    object.set_field(1, callee);
    object.set_field(2, isolate.intrinsic(Intrinsic::ArrayPrototypeValues));
    object
}

pub(crate) fn unmapped(isolate: &Isolate, arguments: &[Value]) -> Object {
    let realm = isolate.realm();
    allocate(
        isolate,
        realm.strict_arguments_shape(isolate),
        arguments,
        realm.throwing_accessors(isolate).into(),
    )
}

pub(crate) fn mapped(
    isolate: &Isolate,
    arguments: &[Value],
    callee: Value,
    context: Value,
    slots: &[Option<u32>],
) -> Object {
    let realm = isolate.realm();
    let slots = &slots[..slots.len().min(arguments.len())];
    if slots.is_empty() {
        return allocate(
            isolate,
            realm.sloppy_arguments_shape(isolate),
            arguments,
            callee,
        );
    }
    let object = MappedArguments::assume(
        allocate(
            isolate,
            realm.mapped_arguments_shape(isolate),
            arguments,
            callee,
        )
        .into(),
    );
    object.set_context(context);
    object.set_map(FixedArray::filled(isolate, slots.len() as u32, Value::HOLE));
    for (index, slot) in (0..).zip(slots) {
        if let Some(slot) = *slot {
            object.set_alias(index, slot, Details::PLAIN);
            object.set_fast_element(isolate, index, Value::HOLE);
        }
    }
    *object
}

impl MappedArguments {
    fn alias(self, index: u32) -> Option<(u32, Details)> {
        let code = (index < self.map().length())
            .then(|| self.map().get(index))?
            .as_smi()? as u32;
        Some((code >> 8, Details::from_bits_retain(code & 0xff)))
    }

    fn set_alias(self, index: u32, slot: u32, details: Details) {
        self.map()
            .set(index, Value::smi((slot << 8 | details.bits()) as i32));
    }

    pub(super) fn find_alias(self, index: u32) -> Option<(Value, Details)> {
        self.alias(index)
            .map(|(slot, details)| (self.context().expect::<Context>().get(slot), details))
    }

    /// Redefines an aliased element, and gives whether it still is one.
    pub(super) fn update_alias(self, index: u32, property: OwnProperty) -> bool {
        let Some((slot, _)) = self.alias(index) else {
            return false;
        };
        if property.accessors().is_none() {
            self.context().expect::<Context>().set(slot, property.value);
        }
        if property.is_writable() {
            self.set_alias(index, slot, property.details & Details::PLAIN);
        } else {
            self.remove_alias(index);
        }
        property.is_writable()
    }

    pub(super) fn remove_alias(self, index: u32) {
        if self.alias(index).is_some() {
            self.map().set(index, Value::HOLE);
        }
    }

    pub(super) fn aliased_indices(self) -> impl Iterator<Item = u32> {
        (0..self.map().length()).filter(move |&index| self.alias(index).is_some())
    }
}
