//! The storage of named properties in objects with shared shapes, and moves between layouts.

use upshift_abi::layout::PROPERTY_ARRAY_STEP;
use upshift_abi::plan::Field;
use upshift_abi::{Details, Representation, ShapeFlags};
use upshift_gc::Generation;

use super::dictionary::Table;
use super::transition::Edge;
use crate::heap::types::{read, write};
use crate::{Dictionary, HeapNumber, HeapType, Isolate, Name, Object, PropertyArray, Shape, Value};

impl Object {
    #[inline(always)]
    fn holder(self, field: Field) -> Value {
        if field.is_out_of_line {
            self.properties()
        } else {
            self.into()
        }
    }

    /// The value of the property that `owner`, one of its shape's owners, added.
    #[inline(always)]
    pub fn field_value(self, isolate: &Isolate, owner: Shape) -> Value {
        self.read_field(isolate, owner.field())
    }

    #[inline(always)]
    pub(crate) fn read_field(self, isolate: &Isolate, field: Field) -> Value {
        let value = read(self.holder(field), field.offset);
        match field.representation {
            Representation::Double => Value::number(isolate, HeapNumber::assume(value).value()),
            _ => value,
        }
    }

    /// Gives a field its first value, which fits.
    #[inline(always)]
    pub(crate) fn initialize_field(self, isolate: &Isolate, field: Field, value: Value) {
        let stored = match field.representation {
            Representation::Double => {
                HeapNumber::new(isolate, value.as_number().expect("the value fits")).into()
            }
            _ => value,
        };
        write(self.holder(field), field.offset, stored);
    }

    /// An in-object field of a shape made with [`Shape::with_property`], by its index.
    #[inline(always)]
    pub fn get_field(self, index: u32) -> Value {
        read(self, self.in_object_offset(index))
    }

    #[inline(always)]
    pub fn set_field(self, index: u32, value: impl Into<Value>) {
        write::<Value>(self, self.in_object_offset(index), value.into());
    }

    #[inline(always)]
    fn in_object_offset(self, index: u32) -> i32 {
        assert!(index < self.shape().in_object_count());
        i32::from(self.shape().header_size()) + 4 * index as i32
    }

    /// Assigns to an existing field, and widens it if need be. The shape is not deprecated.
    #[inline]
    pub(crate) fn assign_field(self, isolate: &Isolate, mut owner: Shape, value: Value) {
        let details = owner.details();
        if !details.contains(Details::MUTATED) || !value.fits(details.representation()) {
            let needed = if value.fits(details.representation()) {
                details.representation()
            } else {
                value.representation()
            };
            owner.widen(isolate, Details::MUTATED.with_representation(needed));
            self.migrate(isolate);
            owner = self
                .shape()
                .find(isolate, owner.name())
                .expect("migration keeps properties");
        }
        let field = owner.field();
        match (field.representation, value.as_number()) {
            (Representation::Double, Some(number)) => {
                read::<HeapNumber>(self.holder(field), field.offset).set_value(number)
            }
            _ => write(self.holder(field), field.offset, value),
        }
    }

    /// Moves to a child shape that adds a field, whose representation the value fits.
    #[inline]
    pub(crate) fn append_field(self, isolate: &Isolate, child: Shape, value: Value) {
        if !child.details().contains(Details::VIRTUAL) {
            let field = child.field();
            if field.is_out_of_line {
                self.reserve_out_of_line(
                    isolate,
                    child.details().field_index() - child.in_object_count() + 1,
                );
            }
            self.initialize_field(isolate, field, value);
        }
        self.set_shape(child);
    }

    /// Makes the `PropertyArray` hold this many fields.
    #[inline]
    pub(crate) fn reserve_out_of_line(self, isolate: &Isolate, count: u32) -> PropertyArray {
        let old = self.properties().cast::<PropertyArray>();
        if let Some(old) = old
            && count <= old.length()
        {
            return old;
        }
        let new: PropertyArray = isolate.allocate_zeroed(
            count.next_multiple_of(PROPERTY_ARRAY_STEP),
            Generation::Young,
        );
        new.set_hash(self.stored_hash());
        for (index, value) in (0..).zip(old.into_iter().flat_map(PropertyArray::iter)) {
            new.set(index, value);
        }
        self.set_properties(new.into());
        new
    }

    /// The identity hash, or 0 if it has none yet.
    #[inline]
    pub fn stored_hash(self) -> i32 {
        let properties = self.properties();
        let in_storage = || {
            properties
                .cast()
                .map(PropertyArray::hash)
                .or_else(|| properties.cast().map(Dictionary::hash))
        };
        properties.as_smi().or_else(in_storage).unwrap_or(0)
    }

    /// A positive number that stays with the object.
    #[inline]
    pub fn identity_hash(self, isolate: &Isolate) -> i32 {
        let mut hash = self.stored_hash();
        if hash == 0 {
            hash = isolate.next_hash();
            match (
                self.properties().cast::<PropertyArray>(),
                self.properties().cast::<Dictionary>(),
            ) {
                (Some(array), _) => array.set_hash(hash),
                (_, Some(dictionary)) => dictionary.set_hash(hash),
                _ => self.set_properties(Value::smi(hash)),
            }
        }
        hash
    }

    /// Moves off a deprecated shape.
    #[inline(always)]
    pub fn migrate(self, isolate: &Isolate) {
        if self.shape().has(ShapeFlags::DEPRECATED) {
            self.reshape(isolate, None);
        }
    }

    /// The properties of an object with a shared, fast shape.
    fn snapshot(self, isolate: &Isolate) -> Vec<(Name, Details, Value)> {
        let value = |owner: Shape| {
            if owner.details().contains(Details::VIRTUAL) {
                Value::ZERO
            } else {
                self.field_value(isolate, owner)
            }
        };
        self.shape()
            .owners()
            .map(|owner| (owner.name(), owner.details(), value(owner)))
            .collect()
    }

    /// Rebuilds the shape and lays the fields out anew. `change` redefines or removes a property.
    #[inline(never)]
    pub(crate) fn reshape(
        self,
        isolate: &Isolate,
        change: Option<(Name, Option<(Details, Value)>)>,
    ) {
        let mut properties = self.snapshot(isolate);
        let shape = self.shape().replay(isolate, |edge| match (edge, change) {
            (Edge::Property(name, _), Some((changed, new))) if name == changed => {
                new.map(|(details, value)| {
                    Edge::Property(name, details.with_representation(value.representation()))
                })
            }
            _ => Some(edge),
        });
        if let Some((changed, new)) = change {
            let index = properties
                .iter()
                .position(|&(name, ..)| name == changed)
                .expect("the property exists");
            match new {
                Some((_, value)) => properties[index].2 = value,
                None => drop(properties.remove(index)),
            }
            // The object may come back to a shape that it had, with other values in its fields.
            for owner in shape
                .owners()
                .skip(index)
                .chain(self.shape().owners().skip(index))
            {
                owner.widen(isolate, owner.details() | Details::MUTATED);
            }
        }
        self.clear_fields();
        if let Some(count @ 1..) =
            u32::from(shape.field_count()).checked_sub(shape.in_object_count())
        {
            self.reserve_out_of_line(isolate, count);
        }
        for (owner, (_, details, value)) in shape.owners().zip(properties) {
            if !(owner.details() & details).contains(Details::VIRTUAL) {
                self.initialize_field(isolate, owner.field(), value);
            }
        }
        self.change_shape(isolate, shape);
    }

    /// `reshape`, to delete from a shape that has only added plain properties: the later ones move down.
    pub(super) fn remove_field(self, isolate: &Isolate, name: Name) {
        let old = self.shape();
        let removed = old.find(isolate, name).expect("the property exists");
        let mut shape = removed.parent().expect("an owner has a parent");
        removed.widen(isolate, removed.details() | Details::MUTATED);
        for index in removed.property_count().into()..old.property_count().into() {
            let owner = old.owner(index);
            let (value, details) = (
                self.field_value(isolate, owner),
                owner.details() | Details::MUTATED,
            );
            owner.widen(isolate, details);
            shape = shape.follow(isolate, Edge::Property(owner.name(), details));
            self.initialize_field(isolate, shape.field(), value);
        }
        let last = old.field();
        write(self.holder(last), last.offset, Value::ZERO);
        self.change_shape(isolate, shape);
    }

    fn clear_fields(self) {
        (0..self.shape().in_object_count()).for_each(|index| self.set_field(index, Value::ZERO));
        if let Some(array) = self.properties().cast::<PropertyArray>() {
            (0..array.length()).for_each(|index| array.set(index, Value::ZERO));
        }
    }

    /// Moves the properties into a dictionary, and leaves the shape to the caller.
    pub(super) fn move_fields_to_dictionary(self, isolate: &Isolate, extra: u32) {
        let properties = self.snapshot(isolate);
        let mut dictionary = Dictionary::with_room_for(isolate, properties.len() as u32 + extra);
        dictionary.set_hash(self.stored_hash());
        for (name, details, value) in properties {
            dictionary = dictionary.append(
                isolate,
                name.0,
                value,
                details & Details::KIND | Details::MUTATED,
            );
        }
        self.clear_fields();
        self.set_properties(dictionary.into());
    }

    /// Enters dictionary mode, with a shape that similar dictionaries share.
    pub fn make_dictionary(self, isolate: &Isolate) {
        if !self.shape().is_dictionary() {
            self.move_fields_to_dictionary(isolate, 1);
            let bare = self.shape().replay(isolate, |edge| {
                Some(edge).filter(|edge| !matches!(edge, Edge::Property(..)))
            });
            self.change_shape(
                isolate,
                bare.follow(isolate, Edge::Flags(ShapeFlags::DICTIONARY)),
            );
            isolate.note_origin(self.shape());
        }
    }

    /// For an object in dictionary mode.
    #[inline(always)]
    pub fn dictionary(self) -> Dictionary {
        self.properties().expect()
    }
}
