//! The internal methods of objects, as the specification names them.

use upshift_abi::{Details, InstanceType, ShapeFlags};

use super::dictionary::Table;
use super::named::Origin;
use super::transition::Edge;
use crate::{
    Array, Descriptor, Dictionary, Isolate, JsResult, JsString, List, MappedArguments, Name,
    Object, Outcome, OwnProperty, PropertyKey, Refusal, TypedArray, Value, Wrapper, names,
};

/// The internal methods of a proxy or a module namespace. Private keys never reach them.
pub trait Exotic: Sync {
    fn get_prototype_of(&self, isolate: &mut Isolate, object: Object) -> JsResult<Value>;
    fn set_prototype_of(
        &self,
        isolate: &mut Isolate,
        object: Object,
        prototype: Value,
    ) -> JsResult<Outcome>;
    fn is_extensible(&self, isolate: &mut Isolate, object: Object) -> JsResult<bool>;
    fn prevent_extensions(&self, isolate: &mut Isolate, object: Object) -> JsResult<Outcome>;
    fn get_own_property(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
    ) -> JsResult<Option<OwnProperty>>;
    fn define_own_property(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<Outcome>;
    fn has_property(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
    ) -> JsResult<bool>;
    fn get(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
        receiver: Value,
    ) -> JsResult<Value>;
    fn set(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> JsResult<Outcome>;
    fn delete(&self, isolate: &mut Isolate, object: Object, key: PropertyKey) -> JsResult<Outcome>;
    /// The keys, as `PropertyKey::pack` gives them.
    fn own_keys(&self, isolate: &mut Isolate, object: Object) -> JsResult<List>;
}

/// Where a walk up the prototype chain ends.
enum Found {
    Property(Object, OwnProperty),
    Exotic(Object, &'static dyn Exotic),
    /// A typed array answers for all numeric keys, those that it lacks too.
    InvalidIndex(TypedArray),
    Nothing,
}

impl Object {
    #[inline(always)]
    fn exotic(self, isolate: &Isolate) -> Option<&'static dyn Exotic> {
        let shape = self.shape();
        shape
            .has(ShapeFlags::EXOTIC)
            .then(|| match shape.instance_type() {
                InstanceType::Proxy => isolate.library.proxy,
                _ => isolate.library.module_namespace,
            })
    }

    /// The methods that decide about this key, if they are not the ordinary ones.
    #[inline(always)]
    fn exotic_for(
        self,
        isolate: &Isolate,
        key: PropertyKey,
    ) -> JsResult<Option<&'static dyn Exotic>> {
        match self.exotic(isolate) {
            Some(exotic) if !key.is_private(isolate) => {
                isolate.check_stack().map(|()| Some(exotic))
            }
            _ => Ok(None),
        }
    }

    /// The string of a String object.
    #[inline]
    pub(crate) fn indexed_string(self) -> Option<JsString> {
        self.cast::<Wrapper>()?.value().as_string()
    }

    /// An own property of any object but a proxy or a module namespace.
    #[inline]
    pub fn find_own(self, isolate: &Isolate, key: PropertyKey) -> Option<OwnProperty> {
        let (value, details) = match key {
            PropertyKey::Name(name) => {
                let (place, details) = self.find_named(isolate, name)?;
                (self.read_named(isolate, name, place, details), details)
            }
            PropertyKey::Index(index) => self
                .find_element(isolate, index)
                .or_else(|| self.find_special_element(isolate, index))?,
        };
        Some(OwnProperty { value, details })
    }

    fn find_special_element(self, isolate: &Isolate, index: u32) -> Option<(Value, Details)> {
        if let Some(array) = self.cast::<TypedArray>() {
            return Some((array.element(isolate, index as usize)?, Details::PLAIN));
        }
        if let Some(arguments) = self.cast::<MappedArguments>() {
            return arguments.find_alias(index);
        }
        let unit = self
            .indexed_string()?
            .flatten_from_reserve(isolate)
            .units(isolate)
            .get(index as usize)?;
        Some((
            JsString::from_code_unit(isolate, unit).into(),
            Details::ENUMERABLE,
        ))
    }

    /// The typed array that this is, if the key is a number in canonical form.
    #[inline]
    fn typed_array_for(self, isolate: &Isolate, key: PropertyKey) -> Option<TypedArray> {
        self.cast()
            .filter(|_| key.as_name().is_none_or(|name| name.is_numeric(isolate)))
    }

    #[inline]
    fn find_inherited(self, isolate: &Isolate, key: PropertyKey) -> JsResult<Found> {
        let mut object = self;
        loop {
            if let Some(exotic) = object.exotic_for(isolate, key)? {
                return Ok(Found::Exotic(object, exotic));
            }
            if let Some(property) = object.find_own(isolate, key) {
                return Ok(Found::Property(object, property));
            }
            if let Some(array) = object.typed_array_for(isolate, key) {
                return Ok(Found::InvalidIndex(array));
            }
            match object.shape().prototype().as_object() {
                Some(prototype) if !key.is_private(isolate) => object = prototype,
                _ => return Ok(Found::Nothing),
            }
        }
    }

    /// Null or an object.
    #[inline]
    pub fn get_prototype_of(self, isolate: &mut Isolate) -> JsResult<Value> {
        match self.exotic(isolate) {
            Some(exotic) => isolate
                .check_stack()
                .and_then(|()| exotic.get_prototype_of(isolate, self)),
            None => Ok(self.shape().prototype()),
        }
    }

    pub fn set_prototype_of(self, isolate: &mut Isolate, prototype: Value) -> JsResult<Outcome> {
        if let Some(exotic) = self.exotic(isolate) {
            isolate.check_stack()?;
            return exotic.set_prototype_of(isolate, self, prototype);
        }
        let shape = self.shape();
        // Only an object that is some prototype already can close a cycle.
        let mut chain = std::iter::successors(prototype.as_object(), |object| {
            object.shape().prototype().as_object()
        });
        Ok(match () {
            _ if prototype == shape.prototype() => Ok(()),
            _ if shape.has(ShapeFlags::FIXED_PROTOTYPE) => Err(Refusal::FixedPrototype),
            _ if shape.has(ShapeFlags::NOT_EXTENSIBLE) => Err(Refusal::NotExtensible),
            _ if prototype == self.into()
                || shape.has(ShapeFlags::UNIQUE) && chain.any(|object| object == self) =>
            {
                Err(Refusal::CyclicPrototype)
            }
            _ => {
                self.replace_prototype(isolate, prototype);
                Ok(())
            }
        })
    }

    /// Sets an ordinary object's prototype, unchecked.
    pub fn replace_prototype(self, isolate: &Isolate, prototype: Value) {
        if prototype == self.shape().prototype() {
            return;
        }
        // Changing back and forth must not make the path of edges ever longer.
        let steps = std::iter::successors(Some(self.shape()), |shape| shape.parent())
            .filter(|shape| shape.parent().is_some());
        if steps
            .filter(|shape| matches!(shape.edge(), Edge::Prototype(_)))
            .count()
            > 2
        {
            self.make_unique(isolate);
        }
        self.transition(isolate, Edge::Prototype(prototype));
    }

    pub fn is_extensible(self, isolate: &mut Isolate) -> JsResult<bool> {
        match self.exotic(isolate) {
            Some(exotic) => isolate
                .check_stack()
                .and_then(|()| exotic.is_extensible(isolate, self)),
            None => Ok(!self.shape().has(ShapeFlags::NOT_EXTENSIBLE)),
        }
    }

    pub fn prevent_extensions(self, isolate: &mut Isolate) -> JsResult<Outcome> {
        if let Some(exotic) = self.exotic(isolate) {
            isolate.check_stack()?;
            return exotic.prevent_extensions(isolate, self);
        }
        if self
            .cast()
            .is_some_and(|array: TypedArray| !array.has_fixed_length())
        {
            return Ok(Err(Refusal::Redefine));
        }
        self.restrict(isolate, ShapeFlags::NOT_EXTENSIBLE);
        Ok(Ok(()))
    }

    /// Seals or freezes in one step, and gives true, where no script could tell the difference.
    pub fn try_set_integrity(self, isolate: &Isolate, is_frozen: bool) -> bool {
        let shape = self.shape();
        if shape.has(ShapeFlags::EXOTIC)
            || matches!(
                shape.instance_type(),
                InstanceType::TypedArray | InstanceType::MappedArguments
            )
        {
            return false;
        }
        let frozen = if is_frozen {
            ShapeFlags::FROZEN
        } else {
            ShapeFlags::empty()
        };
        self.restrict(
            isolate,
            ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::SEALED | frozen,
        );
        true
    }

    fn restrict(self, isolate: &Isolate, flags: ShapeFlags) {
        if self.shape().flags().contains(flags) {
            return;
        }
        if flags.contains(ShapeFlags::FROZEN) && self.shape().has(ShapeFlags::UNIQUE) {
            // Stores to globals hold on to their cells, with no validity cell.
            for (name, details) in self.named_properties(isolate) {
                if details.contains(Details::IN_CELL | Details::WRITABLE)
                    && let Some(value) = self.own_data(isolate, name.into())
                {
                    self.redefine_named(isolate, name, Some((details & Details::KIND, value)));
                }
            }
        }
        self.transition(isolate, Edge::Flags(flags));
    }

    #[inline]
    pub fn get_own_property(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
    ) -> JsResult<Option<OwnProperty>> {
        match self.exotic_for(isolate, key)? {
            Some(exotic) => exotic.get_own_property(isolate, self, key),
            None => Ok(self.find_own(isolate, key)),
        }
    }

    pub fn has_property(
        self,
        isolate: &mut Isolate,
        key: impl Into<PropertyKey>,
    ) -> JsResult<bool> {
        let key = key.into();
        match self.find_inherited(isolate, key)? {
            Found::Exotic(object, exotic) => in_a_frame(exotic.has_property(isolate, object, key)),
            found => Ok(matches!(found, Found::Property(..))),
        }
    }

    #[inline]
    pub fn get(self, isolate: &mut Isolate, key: impl Into<PropertyKey>) -> JsResult<Value> {
        self.get_with_receiver(isolate, key.into(), self.into())
    }

    pub fn get_with_receiver(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        receiver: Value,
    ) -> JsResult<Value> {
        match key.as_name().and_then(|name| self.try_get(isolate, name)) {
            Some(value) => Ok(value),
            None => self.get_by_any_means(isolate, key, receiver),
        }
    }

    #[inline(never)]
    fn get_by_any_means(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        receiver: Value,
    ) -> JsResult<Value> {
        match self.find_inherited(isolate, key)? {
            Found::Property(_, property) => property.read(isolate, receiver),
            Found::Exotic(object, exotic) => in_a_frame(exotic.get(isolate, object, key, receiver)),
            Found::InvalidIndex(_) | Found::Nothing => Ok(Value::UNDEFINED),
        }
    }

    pub fn set_with_receiver(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        value: Value,
        receiver: Value,
    ) -> JsResult<Outcome> {
        self.assign(isolate, key, value, receiver, Origin::Keyed)
    }

    pub(crate) fn assign(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        value: Value,
        receiver: Value,
        origin: Origin,
    ) -> JsResult<Outcome> {
        let is_own = receiver == self.into();
        match self.find_inherited(isolate, key)? {
            Found::Exotic(object, exotic) => {
                return in_a_frame(exotic.set(isolate, object, key, value, receiver));
            }
            Found::InvalidIndex(array) if receiver == array.into() => {
                // Converting the value may grow the buffer.
                let index = match key {
                    PropertyKey::Index(index) => index as usize,
                    PropertyKey::Name(_) => usize::MAX,
                };
                return array.store(isolate, index, value).map(Ok);
            }
            Found::InvalidIndex(_) => return Ok(Ok(())),
            Found::Property(holder, property) => match property
                .accessors()
                .map(|pair| pair.setter())
            {
                Some(setter) if setter.is_undefined() => return Ok(Err(Refusal::NoSetter)),
                Some(setter) => return setter.call(isolate, receiver, &[value]).map(|_| Ok(())),
                None if !property.is_writable() => return Ok(Err(Refusal::ReadOnly)),
                None if receiver == holder.into() => {
                    return holder.overwrite(isolate, key, value, property.details);
                }
                None => {}
            },
            Found::Nothing => {}
        }
        let created = OwnProperty {
            value,
            details: Details::PLAIN,
        };
        if is_own {
            return self.add_own(isolate, key, created, origin);
        }
        let Some(receiver) = receiver.as_object() else {
            return Ok(Err(Refusal::OnPrimitive));
        };
        match receiver.get_own_property(isolate, key)? {
            Some(existing) if !existing.is_writable() => Ok(Err(Refusal::ReadOnly)),
            Some(_) => receiver.define_own_property(
                isolate,
                key,
                Descriptor {
                    value: Some(value),
                    ..Descriptor::default()
                },
            ),
            None => receiver.define_own_property(isolate, key, created.into()),
        }
    }

    /// Assigns to an own, writable data property.
    fn overwrite(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        value: Value,
        details: Details,
    ) -> JsResult<Outcome> {
        match key {
            names::LENGTH if self.as_value().is::<Array>() => {
                let array: Array = self.as_value().expect();
                let outcome = array.define_length(
                    isolate,
                    Descriptor {
                        value: Some(value),
                        ..Descriptor::default()
                    },
                )?;
                return Ok(outcome.and_then(|()| {
                    if array.has_writable_length() {
                        Ok(())
                    } else {
                        Err(Refusal::ReadOnly)
                    }
                }));
            }
            PropertyKey::Name(name) => {
                let (place, details) = self
                    .find_named(isolate, name)
                    .expect("the property was just found");
                self.write_named(isolate, name, place, details, value);
            }
            PropertyKey::Index(index) => {
                self.replace_element(isolate, index, OwnProperty { value, details })?
            }
        }
        Ok(Ok(()))
    }

    fn replace_element(
        self,
        isolate: &mut Isolate,
        index: u32,
        property: OwnProperty,
    ) -> JsResult<()> {
        if let Some(array) = self.cast::<TypedArray>() {
            return array.store(isolate, index as usize, property.value);
        }
        if self
            .cast()
            .is_some_and(|arguments: MappedArguments| arguments.update_alias(index, property))
        {
            return Ok(());
        }
        self.put_element(isolate, index, property.value, property.details)
    }

    /// Adds a property that the object, an ordinary one, lacks.
    #[inline]
    fn add_own(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        property: OwnProperty,
        origin: Origin,
    ) -> JsResult<Outcome> {
        if self.shape().has(ShapeFlags::NOT_EXTENSIBLE) && !key.is_private(isolate) {
            return Ok(Err(Refusal::NotExtensible));
        }
        match key {
            PropertyKey::Name(_)
                if self.shape().is_dictionary()
                    && self.dictionary().len() >= Dictionary::MOST_ENTRIES =>
            {
                return Ok(Err(Refusal::TooManyProperties));
            }
            PropertyKey::Name(name) => {
                self.add_named(isolate, name, property.value, property.details, origin)
            }
            PropertyKey::Index(index)
                if self.cast().is_some_and(|array: Array| {
                    index >= array.len() && !array.has_writable_length()
                }) =>
            {
                return Ok(Err(Refusal::NotExtensible));
            }
            PropertyKey::Index(index) => {
                self.put_element(isolate, index, property.value, property.details)?
            }
        }
        Ok(Ok(()))
    }

    pub fn define_own_property(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<Outcome> {
        self.define(isolate, key, descriptor, Origin::Named)
    }

    /// CreateDataProperty.
    #[inline]
    pub fn create_data_property(
        self,
        isolate: &mut Isolate,
        key: impl Into<PropertyKey>,
        value: impl Into<Value>,
    ) -> JsResult<Outcome> {
        self.create_data(isolate, key.into(), value.into(), Origin::Keyed)
    }

    pub(crate) fn create_data(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        value: Value,
        origin: Origin,
    ) -> JsResult<Outcome> {
        if key
            .as_name()
            .is_some_and(|name| self.try_repeat_addition(isolate, name, value))
        {
            return Ok(Ok(()));
        }
        if self.elements_kind().is_fast() && self.find_own(isolate, key).is_none() {
            return self.add_own(
                isolate,
                key,
                OwnProperty {
                    value,
                    details: Details::PLAIN,
                },
                origin,
            );
        }
        self.define(
            isolate,
            key,
            Descriptor::data(value, Details::PLAIN),
            origin,
        )
    }

    fn define(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        descriptor: Descriptor,
        origin: Origin,
    ) -> JsResult<Outcome> {
        if let Some(exotic) = self.exotic_for(isolate, key)? {
            return exotic.define_own_property(isolate, self, key, descriptor);
        }
        if key == names::LENGTH
            && let Some(array) = self.cast::<Array>()
        {
            return array.define_length(isolate, descriptor);
        }
        let current = self.find_own(isolate, key);
        let new = descriptor.apply(isolate, current);
        let is_typed = self.typed_array_for(isolate, key).is_some();
        let Some(current) = current else {
            return if is_typed {
                Ok(Err(Refusal::InvalidIndex))
            } else {
                self.add_own(isolate, key, new, origin)
            };
        };
        if !descriptor.is_compatible(isolate, current) || is_typed && new.details != Details::PLAIN
        {
            return Ok(Err(Refusal::Redefine));
        }
        let keeps_attributes =
            new.details == current.details & (Details::PLAIN | Details::ACCESSOR);
        match key {
            _ if keeps_attributes && !current.is_configurable() && !current.is_writable() => {}
            _ if keeps_attributes && !descriptor.is_accessor() && descriptor.value.is_none() => {}
            PropertyKey::Index(index) => self.replace_element(isolate, index, new)?,
            PropertyKey::Name(_) if keeps_attributes && current.is_writable() => {
                return self.overwrite(isolate, key, new.value, new.details);
            }
            PropertyKey::Name(name) => self.reconfigure(isolate, name, current, new),
        }
        Ok(Ok(()))
    }

    fn reconfigure(
        self,
        isolate: &Isolate,
        name: Name,
        current: OwnProperty,
        mut new: OwnProperty,
    ) {
        // A constructor's `prototype` stays where `new` looks for it.
        if current.details.contains(Details::VIRTUAL) && name == names::PROTOTYPE.name() {
            self.as_value()
                .expect::<crate::Function>()
                .set_prototype_property(isolate, new.value);
            new.details |= Details::VIRTUAL;
        }
        self.redefine_named(isolate, name, Some((new.details, new.value)));
    }

    pub fn delete(self, isolate: &mut Isolate, key: impl Into<PropertyKey>) -> JsResult<Outcome> {
        let key = key.into();
        if let Some(exotic) = self.exotic_for(isolate, key)? {
            return exotic.delete(isolate, self, key);
        }
        let Some(property) = self.find_own(isolate, key) else {
            return Ok(Ok(()));
        };
        if !property.is_configurable() || self.typed_array_for(isolate, key).is_some() {
            return Ok(Err(Refusal::Delete));
        }
        match key {
            PropertyKey::Name(name) => self.redefine_named(isolate, name, None),
            PropertyKey::Index(index) => {
                self.cast()
                    .into_iter()
                    .for_each(|arguments: MappedArguments| arguments.remove_alias(index));
                self.remove_element(isolate, index);
            }
        }
        Ok(Ok(()))
    }

    /// The keys, as `PropertyKey::pack` gives them: indices, then strings, then symbols.
    pub fn own_keys(self, isolate: &mut Isolate) -> JsResult<List> {
        if let Some(exotic) = self.exotic(isolate) {
            isolate.check_stack()?;
            return exotic.own_keys(isolate, self);
        }
        let shape = self.shape();
        let has_only_strings = || shape.owners().all(|owner| owner.key().is_string());
        if shape.instance_type() == InstanceType::Object
            && !shape.is_dictionary()
            && self.has_no_elements()
            && has_only_strings()
        {
            return Ok(
                crate::FixedArray::collect(isolate, shape.owners().map(crate::Shape::key)).into(),
            );
        }
        let implicit = self
            .cast()
            .map(|array: TypedArray| array.len())
            .or(self.indexed_string().map(|string| string.length() as usize));
        let implicit = u32::try_from(implicit.unwrap_or(0)).unwrap_or(u32::MAX);
        let mut indices = self.element_indices();
        if let Some(arguments) = self.cast::<MappedArguments>() {
            indices.extend(arguments.aliased_indices());
            indices.sort_unstable();
            indices.dedup();
        }
        let names = self.named_properties(isolate);
        let mut keys = List::with_capacity(
            isolate,
            implicit.saturating_add((indices.len() + names.len()) as u32),
        )?;
        // Only the object has kept the names alive, and nothing else need have it: it may be the
        // target of a proxy that was just revoked. From here on nothing collects.
        std::hint::black_box(self);
        for index in (0..implicit).chain(indices) {
            isolate.check_termination()?;
            keys.push(isolate, Value::integer(isolate, index))?;
        }
        for wants_symbols in [false, true] {
            for &(name, _) in &names {
                if name.as_symbol(isolate).is_some() == wants_symbols && !name.is_private(isolate) {
                    keys.push(isolate, name.to_value(isolate))?;
                }
            }
        }
        Ok(keys)
    }
}

/// Keeps a call from becoming a jump. Proxies can close a chain of prototypes into a ring, and a
/// look-up that goes round it ends only because the stack fills.
#[inline(always)]
fn in_a_frame<T>(result: T) -> T {
    std::hint::black_box(result)
}
