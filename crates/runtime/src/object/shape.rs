//! Shapes, and the descriptors that map their keys to fields.
//!
//! The shape that adds a property is that property's record, so widening a field is one write that
//! all descendants see. A descriptor array lists keys and those owners. Shapes along one chain
//! share it, each using a prefix.

use upshift_abi::plan::Field;
use upshift_abi::view::Fact;
use upshift_abi::{Details, ElementsKind, InstanceType, Representation, ShapeFlags, layout};
use upshift_gc::Generation;

use crate::heap::types::fixed_size;
use crate::{FixedArray, HeapType, Isolate, Name, Object, Root, Shape, Value};

/// What tells apart the root shapes of one prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub instance_type: InstanceType,
    pub elements: ElementsKind,
    pub flags: ShapeFlags,
    /// The words between the type's fields and the in-object properties.
    pub extra_words: u16,
    pub in_object: u16,
}

impl Blueprint {
    pub const fn new(instance_type: InstanceType) -> Self {
        Self {
            instance_type,
            elements: ElementsKind::HoleyAny,
            flags: ShapeFlags::empty(),
            extra_words: 0,
            in_object: 0,
        }
    }

    pub const fn in_object(self, in_object: u16) -> Self {
        Self { in_object, ..self }
    }

    pub const fn elements(self, elements: ElementsKind) -> Self {
        Self { elements, ..self }
    }

    pub const fn flags(self, flags: ShapeFlags) -> Self {
        Self { flags, ..self }
    }

    fn header_size(self) -> u16 {
        fixed_size(self.instance_type) as u16 + 4 * self.extra_words
    }

    /// A Smi that differs between blueprints. Flags that roots have are in the low twelve bits.
    fn code(self) -> Value {
        let words = i32::from(self.in_object) | i32::from(self.extra_words != 0) << 7;
        let flags = i32::from(self.flags.bits());
        let flags = flags & 0xf | (flags >> 7 & 1) << 4 | (flags >> 10 & 3) << 5;
        Value::smi(
            self.instance_type as i32 | (self.elements as i32) << 7 | words << 12 | flags << 20,
        )
    }
}

impl Shape {
    /// A shape without properties that nothing else has yet. `prototype` is null or an object.
    pub(crate) fn new_root(isolate: &Isolate, prototype: Value, blueprint: Blueprint) -> Self {
        if let Some(prototype) = prototype.as_object() {
            prototype.make_unique(isolate);
        }
        let shape: Self = isolate.allocate_old_record();
        shape.set_type_byte(blueprint.instance_type as u8);
        shape.set_elements_byte(blueprint.elements as u8);
        shape.set_flag_bits(blueprint.flags.bits());
        shape.set_header_size(blueprint.header_size());
        shape.set_instance_size(blueprint.header_size() + 4 * blueprint.in_object);
        shape.set_prototype(prototype);
        shape
    }

    /// The root shape that all objects with this prototype and blueprint share.
    pub fn root(isolate: &Isolate, prototype: impl Into<Value>, blueprint: Blueprint) -> Self {
        assert!(blueprint.instance_type.is_object() && blueprint.in_object < 128);
        let prototype = prototype.into();
        let info = prototype
            .as_object()
            .map(|prototype| prototype.make_unique(isolate));
        let known = match info {
            Some(info) => info.derived_shapes(),
            None => isolate.root(Root::NullPrototypeShapes).cast(),
        };
        let known = known.unwrap_or_else(|| FixedArray::empty(isolate));
        let code = blueprint.code();
        if let Some(index) = (0..known.length() / 2).find(|index| known.get(2 * index) == code) {
            return Self::assume(known.get(2 * index + 1));
        }
        let shape = Self::new_root(isolate, prototype, blueprint);
        if shape.has(ShapeFlags::UNDETECTABLE) && !isolate.has_undetectable_objects.replace(true) {
            isolate.invalidate(upshift_abi::view::Fact::NoUndetectableObjects);
        }
        let grown = FixedArray::filled(isolate, known.length() + 2, code);
        grown.copy_from(0, known, 0..known.length());
        grown.set(known.length() + 1, shape);
        match info {
            Some(info) => info.set_derived_shapes(Some(grown)),
            None => isolate.set_root(Root::NullPrototypeShapes, grown),
        }
        shape
    }

    /// A shape with the same layout and properties, outside the tree.
    pub(super) fn copy(self, isolate: &Isolate) -> Self {
        let copy: Self = isolate.allocate_old_record();
        let own_flags = ShapeFlags::UNSTABLE | ShapeFlags::ADDS_PROPERTY;
        copy.set_type_byte(self.type_byte());
        copy.set_elements_byte(self.elements_byte());
        copy.set_flag_bits((self.flags() - own_flags).bits());
        copy.set_instance_size(self.instance_size());
        copy.set_header_size(self.header_size());
        copy.set_property_count(self.property_count());
        copy.set_field_count(self.field_count());
        copy.set_prototype(self.prototype());
        copy.set_descriptors(self.descriptors());
        copy.set_info(self.info());
        copy
    }

    #[inline(always)]
    pub fn flags(self) -> ShapeFlags {
        ShapeFlags::from_bits_retain(self.flag_bits())
    }

    /// Whether it has any of the flags.
    #[inline(always)]
    pub fn has(self, flags: ShapeFlags) -> bool {
        self.flags().intersects(flags)
    }

    pub(crate) fn add_flags(self, flags: ShapeFlags) {
        self.set_flag_bits(self.flag_bits() | flags.bits());
    }

    #[inline(always)]
    pub fn elements_kind(self) -> ElementsKind {
        ElementsKind::from_byte(self.elements_byte())
    }

    #[inline(always)]
    pub fn is_dictionary(self) -> bool {
        self.has(ShapeFlags::DICTIONARY)
    }

    #[inline(always)]
    pub fn in_object_count(self) -> u32 {
        u32::from(self.instance_size() - self.header_size()) / 4
    }

    /// Of the property that this shape adds.
    #[inline(always)]
    pub fn details(self) -> Details {
        Details::from_bits_retain(self.detail_bits())
    }

    /// The key of the property that this shape adds.
    #[inline(always)]
    pub fn name(self) -> Name {
        Name::of(self.key())
    }

    /// The shape that added the property with this index.
    #[inline(always)]
    pub fn owner(self, index: u32) -> Self {
        debug_assert!(index < self.property_count().into());
        Self::assume(
            self.descriptors()
                .expect("a shape with properties has descriptors")
                .get(2 + 2 * index),
        )
    }

    /// The shapes that added its properties, in order.
    pub fn owners(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..self.property_count().into()).map(move |index| self.owner(index))
    }

    /// The shape that added this property.
    #[inline]
    pub fn find(self, isolate: &Isolate, name: Name) -> Option<Self> {
        let words =
            &self.descriptors()?.words(isolate)[1..][..2 * usize::from(self.property_count())];
        let [_, owner] = words.as_chunks().0.iter().find(|[key, _]| *key == name.0)?;
        Some(Self::assume(Value::widen(*owner, isolate.base())))
    }

    /// Makes a new child the owner of one more descriptor. Item 0 counts the descriptors in use.
    pub(super) fn append_descriptor(self, isolate: &Isolate) {
        let index = u32::from(self.property_count());
        let is_at_end = |array: &FixedArray| {
            array.get(0) == Value::smi(index as i32) && 2 * index + 1 < array.length()
        };
        let array = self.descriptors().filter(is_at_end).unwrap_or_else(|| {
            let capacity = index + index / 2 + 3;
            let grown =
                FixedArray::filled_in(isolate, 1 + 2 * capacity, Value::ZERO, Generation::Old);
            if let Some(shared) = self.descriptors() {
                grown.copy_from(0, shared, 0..1 + 2 * index);
            }
            grown
        });
        array.set(0, Value::smi(index as i32 + 1));
        array.set(1 + 2 * index, self.key());
        array.set(2 + 2 * index, self);
        self.set_descriptors(Some(array));
        self.set_property_count(index as u16 + 1);
    }

    /// Where the property that this shape adds is kept.
    #[inline(always)]
    pub fn field(self) -> Field {
        let details = self.details();
        let (is_out_of_line, offset) =
            match details.field_index().checked_sub(self.in_object_count()) {
                Some(index) => (true, layout::PropertyArray::SIZE + 4 * index as i32),
                None => (
                    false,
                    i32::from(self.header_size()) + 4 * details.field_index() as i32,
                ),
            };
        Field {
            is_out_of_line,
            offset,
            representation: details.representation(),
            is_constant: !details.contains(Details::MUTATED),
            owner: Some(self.as_value().tagged()),
        }
    }

    /// A property's attributes, as sealing or freezing the object left them.
    #[inline(always)]
    pub fn restrict(self, details: Details) -> Details {
        match self.flags() {
            flags if flags.contains(ShapeFlags::FROZEN) => {
                details - Details::WRITABLE - Details::CONFIGURABLE
            }
            flags if flags.contains(ShapeFlags::SEALED) => details - Details::CONFIGURABLE,
            _ => details,
        }
    }

    /// Notes that an object is about to leave this shape.
    #[inline]
    pub(crate) fn mark_unstable(self, isolate: &Isolate) {
        if !self.has(ShapeFlags::UNSTABLE) {
            self.add_flags(ShapeFlags::UNSTABLE);
            isolate.invalidate(Fact::Stable(self.as_value().tagged()));
        }
    }
}

impl Object {
    #[inline]
    pub(crate) fn change_shape(self, isolate: &Isolate, shape: Shape) {
        if self.shape() != shape {
            self.shape().mark_unstable(isolate);
            self.set_shape(shape);
        }
    }
}

impl Value {
    /// The narrowest representation of a field that holds this.
    #[inline(always)]
    pub(crate) fn representation(self) -> Representation {
        match self {
            _ if self.is_smi() => Representation::Smi,
            _ if self.is_number() => Representation::Double,
            _ => Representation::HeapObject,
        }
    }

    #[inline(always)]
    pub(crate) fn fits(self, representation: Representation) -> bool {
        match representation {
            Representation::Tagged => true,
            Representation::Smi => self.is_smi(),
            Representation::Double => self.is_number(),
            Representation::HeapObject => !self.is_smi(),
        }
    }
}
