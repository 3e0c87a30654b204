//! Typed reads of the heap, and the record of what the code refers to and takes for granted.

use std::ops::Deref;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use upshift_abi::view::{Fact, HeapView};
use upshift_abi::{Details, ElementsKind, InstanceType, ShapeFlags, Tagged, immortal, layout};

const EXPECTED_CONSTANTS: usize = 56;

pub struct Heap<'a> {
    view: &'a dyn HeapView,
    pub constants: Vec<Tagged>,
    indices: FxHashMap<Tagged, u32>,
    /// May have repeats.
    pub facts: Vec<Fact>,
}

impl<'a> Deref for Heap<'a> {
    type Target = dyn HeapView + 'a;

    fn deref(&self) -> &Self::Target {
        self.view
    }
}

impl<'a> Heap<'a> {
    pub fn new(view: &'a dyn HeapView) -> Self {
        Self {
            view,
            constants: Vec::with_capacity(EXPECTED_CONSTANTS),
            indices: FxHashMap::with_capacity_and_hasher(EXPECTED_CONSTANTS, FxBuildHasher),
            facts: Vec::with_capacity(EXPECTED_CONSTANTS),
        }
    }

    pub fn into_parts(mut self) -> (Vec<Tagged>, Vec<Fact>) {
        let mut seen = FxHashSet::default();
        self.facts.retain(|&fact| seen.insert(fact));
        (self.constants, self.facts)
    }

    /// Keeps an object alive for as long as the code. Gives its index among the constants.
    pub fn retain(&mut self, object: Tagged) -> u32 {
        *self.indices.entry(object).or_insert_with(|| {
            self.constants.push(object);
            self.constants.len() as u32 - 1
        })
    }

    pub fn assume(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    /// Assumes that a `ValidityCell` stays valid, if it is now.
    pub fn assume_valid(&mut self, cell: Tagged) -> bool {
        let is_valid = !cell.is_smi() && self.word(cell, layout::ValidityCell::invalid) == 0;
        if is_valid && !cell.is_immortal() {
            self.assume(Fact::Valid(cell));
        }
        is_valid
    }

    /// If there are none, the code comes to rely on that.
    pub fn may_have_undetectable_objects(&mut self) -> bool {
        let has_any = self.has_undetectable_objects();
        if !has_any {
            self.assume(Fact::NoUndetectableObjects);
        }
        has_any
    }

    pub fn word(&self, object: Tagged, offset: i32) -> u32 {
        self.read(object, offset, 4) as u32
    }

    pub fn half_word(&self, object: Tagged, offset: i32) -> u16 {
        self.read(object, offset, 2) as u16
    }

    pub fn field(&self, object: Tagged, offset: i32) -> Tagged {
        Tagged(self.word(object, offset))
    }

    pub fn float(&self, object: Tagged, offset: i32) -> f64 {
        f64::from_bits(self.read(object, offset, 8))
    }

    /// Of a string or of anything with a tail.
    pub fn length(&self, object: Tagged) -> i32 {
        self.word(object, layout::FixedArray::length) as i32 >> 1
    }

    pub fn item(&self, array: Tagged, index: i32) -> Tagged {
        self.field(array, layout::FixedArray::SIZE + 4 * index)
    }

    pub fn shape_of(&self, object: Tagged) -> Tagged {
        self.field(object, layout::SHAPE)
    }

    pub fn instance_type(&self, shape: Tagged) -> InstanceType {
        InstanceType::from_byte(self.read(shape, layout::Shape::type_byte, 1) as u8)
    }

    pub fn is_a(&self, value: Tagged, instance_type: InstanceType) -> bool {
        !value.is_smi() && self.instance_type(self.shape_of(value)) == instance_type
    }

    pub fn is_object(&self, value: Tagged) -> bool {
        !value.is_smi() && self.shape_of(value).0 >= immortal::OBJECT_SHAPES_START
    }

    pub fn is_self_hosted(&self, site: Tagged) -> bool {
        self.half_word(site, layout::ClosureSite::flags) & layout::site_flags::SELF_HOSTED != 0
    }

    pub fn is_length_key(&self, key: Tagged) -> bool {
        self.shape_of(key).0 < immortal::STRING_SHAPES_END && self.text(key) == "length"
    }

    pub fn flags(&self, shape: Tagged) -> ShapeFlags {
        ShapeFlags::from_bits_retain(self.half_word(shape, layout::Shape::flag_bits))
    }

    pub fn is_stable(&self, shape: Tagged) -> bool {
        !self
            .flags(shape)
            .intersects(ShapeFlags::UNSTABLE | ShapeFlags::DEPRECATED)
    }

    pub fn elements_kind(&self, shape: Tagged) -> ElementsKind {
        ElementsKind::from_byte(self.read(shape, layout::Shape::elements_byte, 1) as u8)
    }

    pub fn instance_size(&self, shape: Tagged) -> i32 {
        self.half_word(shape, layout::Shape::instance_size).into()
    }

    pub fn details(&self, shape: Tagged) -> Details {
        Details::from_bits_retain(self.word(shape, layout::Shape::detail_bits))
    }

    /// A short description that does not depend on where the object is.
    pub fn describe(&self, value: Tagged) -> String {
        if let Some(number) = value.as_smi() {
            return format!("#{number}");
        }
        match self.instance_type(self.shape_of(value)) {
            InstanceType::Undefined => "undefined".into(),
            InstanceType::Null => "null".into(),
            InstanceType::Boolean => (value == immortal::TRUE).to_string(),
            InstanceType::Marker => "<hole>".into(),
            InstanceType::HeapNumber => {
                format!("#{:?}", self.float(value, layout::HeapNumber::value))
            }
            InstanceType::Function => self.describe(self.field(value, layout::Function::site)),
            InstanceType::ClosureSite => match (self.function(value), self.builtin(value)) {
                (_, Some((holder, name))) => format!("<{holder}.{name}>"),
                (Some((template, _)), _) => format!("<function {}>", template.name),
                _ => "<function>".into(),
            },
            InstanceType::Shape => self.describe_shape(value),
            string if string.is_string() => format!(
                "{:?}",
                self.text(value).chars().take(40).collect::<String>()
            ),
            other => format!("<{other:?}>"),
        }
    }

    fn describe_shape(&self, shape: Tagged) -> String {
        let instance_type = self.instance_type(shape);
        if matches!(
            instance_type,
            InstanceType::Array | InstanceType::TypedArray
        ) {
            return format!("[{:?}]", self.elements_kind(shape));
        }
        let parent = |&shape: &Tagged| {
            Some(self.field(shape, layout::Shape::parent)).filter(|parent| !parent.is_smi())
        };
        let mut keys: Vec<String> = std::iter::successors(Some(shape), parent)
            .filter(|&shape| self.flags(shape).contains(ShapeFlags::ADDS_PROPERTY))
            .map(|shape| {
                self.describe(self.field(shape, layout::Shape::key))
                    .replace('"', "")
            })
            .collect();
        keys.reverse();
        format!("{instance_type:?}{{{}}}", keys.join(","))
    }
}
