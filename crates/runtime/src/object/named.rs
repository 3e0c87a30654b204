//! An object's own named properties, in whichever mode it is. Nothing here runs a script or checks
//! attributes.

use upshift_abi::{Details, ElementsKind, InstanceType, ShapeFlags};

use super::dictionary::{Entry, Table};
use super::transition::Edge;
use crate::{
    Array, Dictionary, Function, HeapType, Isolate, Name, Object, PropertyCell, PropertyKey, Shape,
    Value, names,
};

/// An object with more properties than this is taken for a singleton, such as a library's exports.
const MOST_FAST_PROPERTIES: u16 = 1020;
/// An object that gets more than this by computed keys is taken for a table, as is one whose shape
/// has too many children already.
const MOST_KEYED_PROPERTIES: u16 = 32;
const MOST_KEYED_CHILDREN: u32 = 512;
/// Deleting or redefining a property rebuilds a shape up to this size, in place of a dictionary.
const MOST_RESHAPED_PROPERTIES: u16 = 24;

/// Where an own property is.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Field(Shape),
    Entry(Entry),
}

/// How the key of a new property was written, which hints at what the object is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Named,
    Keyed,
}

impl Object {
    /// The place of a property, and its details as scripts see them.
    #[inline]
    pub(crate) fn find_named(self, isolate: &Isolate, name: Name) -> Option<(Place, Details)> {
        let shape = self.shape();
        let (place, details) = if shape.is_dictionary() {
            let dictionary = self.dictionary();
            let entry = dictionary.find(name.0)?;
            (Place::Entry(entry), dictionary.details_at(entry))
        } else {
            let owner = shape.find(isolate, name)?;
            (Place::Field(owner), owner.details())
        };
        Some((place, shape.effective_details(isolate, name, details)))
    }

    /// Get, if all that it meets is ordinary objects and then a stored value or the chain's end.
    #[inline(always)]
    pub(crate) fn try_get(self, isolate: &Isolate, name: Name) -> Option<Value> {
        self.try_find_stored(isolate, name).map(Value::or_undefined)
    }

    /// Whether it is certain that neither the object nor any prototype has the property.
    #[inline]
    pub fn surely_lacks(self, isolate: &Isolate, name: Name) -> bool {
        self.try_find_stored(isolate, name)
            .is_some_and(Value::is_hole)
    }

    /// The hole if the property is absent.
    #[inline(always)]
    fn try_find_stored(mut self, isolate: &Isolate, name: Name) -> Option<Value> {
        loop {
            let shape = self.shape();
            if shape.elements_byte() > ElementsKind::Dictionary as u8
                || shape.has(ShapeFlags::EXOTIC)
            {
                return None;
            }
            if shape.is_dictionary() {
                let dictionary = Dictionary::assume(self.properties());
                if let Some(entry) = dictionary.find(name.0) {
                    let value = dictionary.value_at(entry);
                    let value = match dictionary.details_at(entry) & Details::INDIRECT {
                        details if details.is_empty() => value,
                        Details::IN_CELL => PropertyCell::assume(value).value(),
                        _ => return None,
                    };
                    return (!value.is_hole()).then_some(value);
                }
            } else if let Some(owner) = shape.find(isolate, name) {
                let is_stored = !owner.details().intersects(Details::INDIRECT);
                return is_stored.then(|| self.field_value(isolate, owner));
            }
            match shape.prototype() {
                prototype if prototype.is_null() || name.is_private(isolate) => {
                    return Some(Value::HOLE);
                }
                prototype => self = Self::assume(prototype),
            }
        }
    }

    /// The value, or the `AccessorPair`.
    #[inline]
    pub(crate) fn read_named(
        self,
        isolate: &Isolate,
        name: Name,
        place: Place,
        details: Details,
    ) -> Value {
        match place {
            _ if details.contains(Details::VIRTUAL) => self.virtual_value(isolate, name),
            Place::Field(owner) => self.field_value(isolate, owner),
            Place::Entry(entry) if details.contains(Details::IN_CELL) => {
                PropertyCell::assume(self.dictionary().value_at(entry)).get(isolate)
            }
            Place::Entry(entry) => self.entry_contents(isolate, entry),
        }
    }

    /// What a dictionary entry holds, once any lazy builtin there has been made.
    #[inline]
    pub(crate) fn entry_contents(self, isolate: &Isolate, entry: Entry) -> Value {
        let dictionary = self.dictionary();
        let details = dictionary.details_at(entry);
        if details.contains(Details::LAZY) {
            let realm = self
                .make_unique(isolate)
                .realm()
                .expect("a builtin object knows its realm");
            let value = realm.materialize_property(isolate, dictionary.value_at(entry));
            dictionary.set_at(entry, value, details - Details::LAZY);
        }
        dictionary.value_at(entry)
    }

    fn virtual_value(self, isolate: &Isolate, name: Name) -> Value {
        match (self.cast::<Array>(), self.cast::<crate::BoundFunction>()) {
            (Some(array), _) => array.length(),
            (_, Some(bound)) => bound.virtual_value(isolate, name),
            _ => self
                .as_value()
                .expect::<Function>()
                .virtual_value(isolate, name),
        }
    }

    /// Assigns to a data property. An array's length is not for here.
    #[inline]
    pub(crate) fn write_named(
        self,
        isolate: &Isolate,
        name: Name,
        place: Place,
        details: Details,
        value: Value,
    ) {
        match place {
            _ if details.contains(Details::VIRTUAL) => self
                .as_value()
                .expect::<Function>()
                .set_prototype_property(isolate, value),
            Place::Field(owner) if !self.shape().has(ShapeFlags::DEPRECATED) => {
                self.assign_field(isolate, owner, value)
            }
            Place::Field(_) => {
                self.migrate(isolate);
                self.assign_field(
                    isolate,
                    self.shape()
                        .find(isolate, name)
                        .expect("migration keeps properties"),
                    value,
                );
            }
            Place::Entry(entry) => {
                let dictionary = self.dictionary();
                let details = dictionary.details_at(entry) - Details::LAZY;
                if details.contains(Details::IN_CELL) {
                    PropertyCell::assume(dictionary.value_at(entry)).set(isolate, value);
                } else {
                    dictionary.set_at(entry, value, details | Details::MUTATED);
                }
            }
        }
    }

    /// Adds a property that the object lacks. For an accessor the value is the pair.
    #[inline]
    pub(crate) fn add_named(
        self,
        isolate: &Isolate,
        name: Name,
        value: Value,
        details: Details,
        origin: Origin,
    ) {
        self.migrate(isolate);
        let shape = self.shape();
        if !shape.is_dictionary() {
            let edge = Edge::Property(name, details.with_representation(value.representation()));
            let known = shape.child(isolate, edge);
            if let Some(child) = known
                && value.fits(child.details().representation())
            {
                return self.append_field(isolate, child, value);
            }
            let is_table = origin == Origin::Keyed
                && (shape.property_count() >= MOST_KEYED_PROPERTIES
                    || shape.fan_out() >= MOST_KEYED_CHILDREN);
            if known.is_none() && is_table && !name.is_private(isolate) {
                self.leave_fast_mode(isolate);
            } else if known.is_none() && shape.property_count() >= MOST_FAST_PROPERTIES {
                self.make_unique(isolate);
            } else {
                return self.append_field(isolate, shape.follow(isolate, edge), value);
            }
        }
        self.invalidate_layout(isolate);
        self.set_properties(
            self.dictionary()
                .append(isolate, name.0, value, details | Details::MUTATED)
                .into(),
        );
    }

    /// A function with many properties is a namespace, and anything else a table.
    fn leave_fast_mode(self, isolate: &Isolate) {
        if self.shape().instance_type() == InstanceType::Function {
            self.make_unique(isolate);
        } else {
            self.make_dictionary(isolate);
        }
    }

    /// Adds a plain property, and gives true, if an object with this shape has had it added before.
    /// That transition shows that the object lacks the property and can take it.
    #[inline]
    pub fn try_repeat_addition(self, isolate: &Isolate, name: Name, value: Value) -> bool {
        let child = self
            .shape()
            .child(isolate, Edge::Property(name, Details::PLAIN));
        let child = child.filter(|child| {
            !child.has(ShapeFlags::DEPRECATED) && value.fits(child.details().representation())
        });
        child
            .map(|child| self.append_field(isolate, child, value))
            .is_some()
    }

    /// Gives an existing property other attributes and a value or pair, or deletes it.
    pub(crate) fn redefine_named(
        self,
        isolate: &Isolate,
        name: Name,
        new: Option<(Details, Value)>,
    ) {
        let shape = self.shape();
        if !shape.is_dictionary() {
            // A table of few keys would otherwise make a new shape for each order of them.
            let is_table = new.is_none()
                && (shape.lineage().skip(1))
                    .any(|step| step.parent().is_some() && step.fan_out() > 16);
            if shape.property_count() <= MOST_RESHAPED_PROPERTIES && !is_table {
                if new.is_none() && !shape.has(ShapeFlags::IRREGULAR | ShapeFlags::DEPRECATED) {
                    return self.remove_field(isolate, name);
                }
                return self.reshape(isolate, Some((name, new)));
            } else if new.is_some() {
                self.make_unique(isolate);
            } else {
                self.leave_fast_mode(isolate);
            }
        }
        self.invalidate_layout(isolate);
        let dictionary = self.dictionary();
        let entry = dictionary.find(name.0).expect("the property exists");
        let old = dictionary.details_at(entry);
        if old.contains(Details::IN_CELL) {
            PropertyCell::assume(dictionary.value_at(entry)).kill(isolate);
        }
        match new {
            Some((details, value)) => dictionary.set_at(
                entry,
                value,
                (details | Details::MUTATED).with_order(old.order()),
            ),
            None => self.set_properties(dictionary.remove(isolate, entry).into()),
        }
    }

    /// Makes or replaces an own named property, whatever its attributes and the object's. For
    /// objects that no script has seen yet, and for private keys.
    pub fn install(
        self,
        isolate: &Isolate,
        key: PropertyKey,
        value: impl Into<Value>,
        attributes: Details,
    ) {
        let (name, value) = (key.name(), value.into());
        match self.find_named(isolate, name) {
            None => self.add_named(isolate, name, value, attributes, Origin::Named),
            Some((place, details)) if details & Details::KIND == attributes => {
                self.write_named(isolate, name, place, details, value)
            }
            Some(_) => self.redefine_named(isolate, name, Some((attributes, value))),
        }
    }

    /// An own named data property's value. It runs no script, and does not ask a proxy.
    #[inline]
    pub fn own_data(self, isolate: &Isolate, key: PropertyKey) -> Option<Value> {
        let name = key.as_name()?;
        let (place, details) = self
            .find_named(isolate, name)
            .filter(|(_, details)| !details.contains(Details::ACCESSOR))?;
        Some(self.read_named(isolate, name, place, details))
    }

    /// The same along the prototype chain, for messages and printing.
    pub fn inherited_data(self, isolate: &Isolate, key: PropertyKey) -> Option<Value> {
        let mut chain =
            std::iter::successors(Some(self), |object| object.shape().prototype().as_object());
        chain
            .find(|object| object.find_named(isolate, key.name()).is_some())?
            .own_data(isolate, key)
    }

    /// The keys and details of the named properties, in order. They stay good until a collection.
    pub fn named_properties(self, isolate: &Isolate) -> Vec<(Name, Details)> {
        let shape = self.shape();
        let effective = |(name, details)| (name, shape.effective_details(isolate, name, details));
        if !shape.is_dictionary() {
            return shape
                .owners()
                .map(|owner| (owner.name(), owner.details()))
                .map(effective)
                .collect();
        }
        let dictionary = self.dictionary();
        dictionary
            .ordered()
            .into_iter()
            .map(|entry| (Name(dictionary.key_at(entry)), dictionary.details_at(entry)))
            .map(effective)
            .collect()
    }
}

impl Shape {
    /// A named property's details, less what the shape's flags take away.
    #[inline(always)]
    pub(crate) fn effective_details(
        self,
        isolate: &Isolate,
        name: Name,
        details: Details,
    ) -> Details {
        if !self.has(ShapeFlags::SEALED | ShapeFlags::FIXED_LENGTH) || name.is_private(isolate) {
            return details;
        }
        let is_fixed_length = self.has(ShapeFlags::FIXED_LENGTH) && name == names::LENGTH.name();
        self.restrict(if is_fixed_length {
            details - Details::WRITABLE
        } else {
            details
        })
    }
}
