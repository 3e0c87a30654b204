//! Static tables that describe builtin objects, and the making of objects from them.
//!
//! A builtin object starts with a lazy dictionary entry for each property, which says where its
//! row is. The function is only made when something reads the entry.

use std::borrow::Cow;

use upshift_abi::stub::Stub;
use upshift_abi::{Details, ElementsKind, InstanceType, ShapeFlags};

use crate::{
    AccessorPair, Array, Blueprint, FixedArray, Function, Intrinsic, Isolate, Library, Native,
    Object, PropertyKey, Realm, Shape, Table, Value, Wrapper, names,
};

#[derive(Clone, Copy)]
pub enum Body {
    Rust(Native),
    /// A function declaration with this name in a file of JavaScript.
    Hosted {
        file: &'static str,
        function: &'static str,
    },
    Stub(Stub),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Method,
    Getter,
    Setter,
    Constructor,
}

#[derive(Clone, Copy)]
pub struct NativeFunction {
    /// As a key is written in a table: `@@iterator` is the well-known symbol.
    pub name: &'static str,
    pub length: u32,
    pub role: Role,
    pub body: Body,
}

impl NativeFunction {
    pub const fn new(name: &'static str, length: u32, body: Native) -> Self {
        Self {
            name,
            length,
            role: Role::Method,
            body: Body::Rust(body),
        }
    }

    pub const fn constructor(name: &'static str, length: u32, body: Native) -> Self {
        Self {
            role: Role::Constructor,
            ..Self::new(name, length, body)
        }
    }

    pub const fn hosted(
        name: &'static str,
        length: u32,
        file: &'static str,
        function: &'static str,
    ) -> Self {
        Self {
            name,
            length,
            role: Role::Method,
            body: Body::Hosted { file, function },
        }
    }

    /// The `name` property.
    pub fn full_name(&self) -> Cow<'static, str> {
        let prefix = match self.role {
            Role::Getter => "get ",
            Role::Setter => "set ",
            Role::Method | Role::Constructor => "",
        };
        match self.name.strip_prefix("@@") {
            Some(symbol) => format!("{prefix}[Symbol.{symbol}]").into(),
            None if prefix.is_empty() => self.name.into(),
            None => format!("{prefix}{}", self.name).into(),
        }
    }
}

/// What a builtin property starts as.
#[derive(Clone, Copy)]
pub enum Initial {
    Function(NativeFunction),
    Accessors(Option<NativeFunction>, Option<NativeFunction>),
    Intrinsic(Intrinsic),
    Number(f64),
    Text(&'static str),
    /// Gives an `AccessorPair` if the attributes have `ACCESSOR`.
    Computed(fn(&Isolate, Realm) -> Value),
}

#[derive(Clone, Copy)]
pub struct Property {
    pub key: &'static str,
    pub attributes: Details,
    pub initial: Initial,
}

impl Property {
    /// Writable, configurable and not enumerable, until [`Self::with`] says otherwise.
    pub const fn new(key: &'static str, initial: Initial) -> Self {
        Self {
            key,
            attributes: Details::HIDDEN,
            initial,
        }
    }

    pub const fn with(self, attributes: Details) -> Self {
        Self { attributes, ..self }
    }

    pub const fn method(key: &'static str, length: u32, body: Native) -> Self {
        Self::new(
            key,
            Initial::Function(NativeFunction::new(key, length, body)),
        )
    }

    pub const fn hosted(
        key: &'static str,
        length: u32,
        file: &'static str,
        function: &'static str,
    ) -> Self {
        Self::new(
            key,
            Initial::Function(NativeFunction::hosted(key, length, file, function)),
        )
    }

    pub const fn getter(key: &'static str, getter: Native) -> Self {
        Self::accessors(key, getter, None)
    }

    pub const fn hosted_getter(
        key: &'static str,
        file: &'static str,
        function: &'static str,
    ) -> Self {
        let getter = NativeFunction {
            role: Role::Getter,
            ..NativeFunction::hosted(key, 0, file, function)
        };
        Self::new(key, Initial::Accessors(Some(getter), None))
            .with(Details::ACCESSOR.union(Details::CONFIGURABLE))
    }

    pub const fn accessors(key: &'static str, getter: Native, setter: Option<Native>) -> Self {
        let getter = NativeFunction {
            role: Role::Getter,
            ..NativeFunction::new(key, 0, getter)
        };
        let setter = match setter {
            Some(setter) => Some(NativeFunction {
                role: Role::Setter,
                ..NativeFunction::new(key, 1, setter)
            }),
            None => None,
        };
        Self::new(key, Initial::Accessors(Some(getter), setter))
            .with(Details::ACCESSOR.union(Details::CONFIGURABLE))
    }

    pub const fn intrinsic(key: &'static str, intrinsic: Intrinsic) -> Self {
        Self::new(key, Initial::Intrinsic(intrinsic))
    }

    /// A constructor's `prototype`.
    pub const fn prototype(intrinsic: Intrinsic) -> Self {
        Self::intrinsic("prototype", intrinsic).with(Details::empty())
    }

    pub const fn constant(key: &'static str, number: f64) -> Self {
        Self::new(key, Initial::Number(number)).with(Details::empty())
    }

    pub const fn to_string_tag(tag: &'static str) -> Self {
        Self::new("@@toStringTag", Initial::Text(tag)).with(Details::CONFIGURABLE)
    }
}

pub enum Kind {
    Object,
    Function(NativeFunction),
    Array,
    /// A Boolean, Number or String object with this value.
    Wrapper(fn(&Isolate) -> Value),
}

pub struct Declaration {
    pub kind: Kind,
    pub prototype: Option<Intrinsic>,
    /// In groups, so that several files can add to one object.
    pub properties: &'static [&'static [Property]],
}

impl Declaration {
    pub const fn object(properties: &'static [&'static [Property]]) -> Self {
        Self {
            kind: Kind::Object,
            prototype: Some(Intrinsic::ObjectPrototype),
            properties,
        }
    }

    pub const fn function(
        function: NativeFunction,
        properties: &'static [&'static [Property]],
    ) -> Self {
        Self {
            kind: Kind::Function(function),
            prototype: Some(Intrinsic::FunctionPrototype),
            properties,
        }
    }

    pub const fn inheriting(self, prototype: Intrinsic) -> Self {
        Self {
            prototype: Some(prototype),
            ..self
        }
    }
}

/// The builtins of one crate.
pub struct Feature {
    /// None for an intrinsic of another feature.
    pub declaration: fn(Intrinsic) -> Option<&'static Declaration>,
    /// What it adds to the objects of other features. These replace earlier properties that have
    /// the same keys.
    pub additions: fn(Intrinsic) -> &'static [Property],
}

impl Library {
    fn declaration(&self, intrinsic: Intrinsic) -> &'static Declaration {
        let mut features = self.features.iter();
        features
            .find_map(|feature| (feature.declaration)(intrinsic))
            .expect("only its own feature asks for an intrinsic")
    }

    fn property_groups(&self, holder: Intrinsic) -> impl Iterator<Item = &'static [Property]> {
        let own = self.declaration(holder).properties.iter().copied();
        let features = self.features.iter();
        own.chain(features.map(move |feature| (feature.additions)(holder)))
    }
}

impl Realm {
    #[inline(never)]
    pub(super) fn materialize(self, isolate: &Isolate, intrinsic: Intrinsic) -> Object {
        let declaration = isolate.library.declaration(intrinsic);
        let prototype = declaration.prototype.map_or(Value::NULL, |prototype| {
            self.intrinsic(isolate, prototype).into()
        });
        let object = self.allocate_builtin(isolate, &declaration.kind, prototype);
        let groups = || isolate.library.property_groups(intrinsic);
        let count = groups().map(|group| group.len() as u32).sum();
        object.become_unique(isolate, count).set_realm(Some(self));
        let mut dictionary = object.dictionary();
        for (group_index, group) in (0..).zip(groups()) {
            let is_addition = group_index as usize >= declaration.properties.len();
            for (index, property) in (0..).zip(group) {
                let key = match property.key.strip_prefix("@@") {
                    Some(symbol) => names::symbol_named(symbol).expect("a well-known symbol"),
                    None => PropertyKey::from_str(isolate, property.key),
                };
                let row = Value::smi((intrinsic as i32) << 16 | group_index << 8 | index);
                let (key, details) = (key.name().0, property.attributes | Details::LAZY);
                match is_addition.then(|| dictionary.find(key)).flatten() {
                    // The earlier entry keeps its attributes and its place in the order.
                    Some(entry) => dictionary.set_at(entry, row, dictionary.details_at(entry)),
                    None => dictionary = dictionary.append(isolate, key, row, details),
                }
            }
        }
        object.set_properties(dictionary.into());
        self.intrinsics().set(intrinsic as u32, object);
        match intrinsic {
            Intrinsic::ObjectPrototype => object.shape().add_flags(ShapeFlags::FIXED_PROTOTYPE),
            Intrinsic::ArrayPrototype => self.set_array_prototype(object.into()),
            Intrinsic::ThrowTypeError => assert!(object.try_set_integrity(isolate, true)),
            _ => {}
        }
        object
    }

    fn allocate_builtin(self, isolate: &Isolate, kind: &'static Kind, prototype: Value) -> Object {
        let root = |instance_type| Shape::root(isolate, prototype, Blueprint::new(instance_type));
        match kind {
            Kind::Object => Object::allocate(isolate, root(InstanceType::Object)),
            Kind::Function(native) => {
                *Function::builtin(isolate, self, Intrinsic::Global, native, Some(prototype))
            }
            Kind::Array => *Array::from_store(
                isolate,
                Shape::array(isolate, prototype, ElementsKind::PackedSmi, 0),
                FixedArray::empty(isolate).into(),
                0,
            ),
            Kind::Wrapper(value) => *Wrapper::with_prototype(isolate, prototype, value(isolate)),
        }
    }

    /// The value of a lazy entry.
    pub(crate) fn materialize_property(self, isolate: &Isolate, row: Value) -> Value {
        let row = row.as_smi().expect("a lazy entry holds its row") as usize;
        let holder = Intrinsic::ALL[row >> 16];
        let function = |native: &'static NativeFunction| {
            Function::builtin(isolate, self, holder, native, None).into()
        };
        let half = |native: &'static Option<NativeFunction>| {
            native.as_ref().map_or(Value::UNDEFINED, function)
        };
        let group = isolate.library.property_groups(holder).nth(row >> 8 & 0xff);
        match &group.expect("the row is in a group")[row & 0xff].initial {
            Initial::Function(native) => function(native),
            Initial::Accessors(getter, setter) => {
                AccessorPair::new(isolate, half(getter), half(setter)).into()
            }
            Initial::Intrinsic(intrinsic) => self.intrinsic(isolate, *intrinsic).into(),
            Initial::Number(number) => Value::number(isolate, *number),
            Initial::Text(text) => isolate.intern_str(text).into(),
            Initial::Computed(compute) => compute(isolate, self),
        }
    }
}
