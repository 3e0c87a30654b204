//! The specification's operations on objects that are built on the internal methods.

use upshift_abi::{InstanceType, ShapeFlags};

use super::transition::Edge;
use crate::{
    Array, Blueprint, Descriptor, Dictionary, Intrinsic, Isolate, JsResult, JsString, List, Object,
    PropertyKey, Proxy, Shape, Table, Value, Variant, names,
};

/// The in-object properties of an object that starts empty.
pub(crate) const DEFAULT_IN_OBJECT: u16 = 4;

impl Object {
    /// `{}`.
    #[inline]
    pub fn new(isolate: &Isolate) -> Self {
        Self::allocate(isolate, isolate.realm().object_shape(isolate))
    }

    /// OrdinaryObjectCreate. An object without a prototype is taken for a table.
    pub fn with_prototype(isolate: &Isolate, prototype: Value) -> Self {
        let blueprint = Blueprint::new(InstanceType::Object);
        if !prototype.is_null() {
            let shape = Shape::root(isolate, prototype, blueprint.in_object(DEFAULT_IN_OBJECT));
            return Self::allocate(isolate, shape);
        }
        let shape = Shape::root(isolate, prototype, blueprint)
            .follow(isolate, Edge::Flags(ShapeFlags::DICTIONARY));
        let object = Self::allocate(isolate, shape);
        object.set_properties(Dictionary::with_room_for(isolate, 1).into());
        object
    }

    /// An object with a value for each key of a [`Realm::literal_shape`](crate::Realm::literal_shape).
    #[inline(always)]
    pub fn with_fields<const COUNT: usize>(
        isolate: &Isolate,
        shape: Shape,
        values: [Value; COUNT],
    ) -> Self {
        let object = Self::allocate(isolate, shape);
        (0..)
            .zip(values)
            .for_each(|(index, value)| object.set_field(index, value));
        object
    }

    /// An object of a builtin type, whose fields start as Smi 0.
    #[inline]
    pub fn of_type<T: crate::heap::types::Layout>(
        isolate: &Isolate,
        prototype: impl Into<Value>,
    ) -> T {
        T::assume(
            Self::allocate(
                isolate,
                Shape::root(isolate, prototype, Blueprint::new(T::TYPE)),
            )
            .into(),
        )
    }

    /// Set, which throws if the object refuses.
    #[inline]
    pub fn set(
        self,
        isolate: &mut Isolate,
        key: impl Into<PropertyKey>,
        value: impl Into<Value>,
    ) -> JsResult<()> {
        let key = key.into();
        self.set_with_receiver(isolate, key, value.into(), self.into())?
            .map_err(|refusal| refusal.throw(isolate, self, Some(key)))
    }

    #[inline]
    pub fn create_data_property_or_throw(
        self,
        isolate: &mut Isolate,
        key: impl Into<PropertyKey>,
        value: impl Into<Value>,
    ) -> JsResult<()> {
        let key = key.into();
        self.create_data_property(isolate, key, value)?
            .map_err(|refusal| refusal.throw(isolate, self, Some(key)))
    }

    pub fn define_property_or_throw(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<()> {
        self.define_own_property(isolate, key, descriptor)?
            .map_err(|refusal| refusal.throw(isolate, self, Some(key)))
    }

    pub fn delete_or_throw(
        self,
        isolate: &mut Isolate,
        key: impl Into<PropertyKey>,
    ) -> JsResult<()> {
        let key = key.into();
        self.delete(isolate, key)?
            .map_err(|refusal| refusal.throw(isolate, self, Some(key)))
    }

    #[inline]
    pub fn has_own_property(self, isolate: &mut Isolate, key: PropertyKey) -> JsResult<bool> {
        match key {
            PropertyKey::Name(name) if !self.shape().has(ShapeFlags::EXOTIC) => {
                Ok(self.find_named(isolate, name).is_some())
            }
            _ => Ok(self.get_own_property(isolate, key)?.is_some()),
        }
    }

    /// LengthOfArrayLike.
    #[inline]
    pub fn length_of_array_like(self, isolate: &mut Isolate) -> JsResult<u64> {
        match self.cast::<Array>() {
            Some(array) => Ok(array.len().into()),
            None => self.get(isolate, names::LENGTH)?.to_length(isolate),
        }
    }
}

impl Value {
    /// The prototype of a primitive that is neither null nor undefined.
    #[inline]
    pub fn primitive_prototype(self) -> Option<Intrinsic> {
        match self.variant() {
            Variant::Boolean(_) => Some(Intrinsic::BooleanPrototype),
            Variant::Number(_) => Some(Intrinsic::NumberPrototype),
            Variant::String(_) => Some(Intrinsic::StringPrototype),
            Variant::Symbol(_) => Some(Intrinsic::SymbolPrototype),
            Variant::BigInt(_) => Some(Intrinsic::BigIntPrototype),
            Variant::Undefined | Variant::Null | Variant::Object(_) => None,
        }
    }

    /// GetV.
    #[inline]
    pub fn get(self, isolate: &mut Isolate, key: impl Into<PropertyKey>) -> JsResult<Value> {
        match self.as_object() {
            Some(object) => object.get(isolate, key),
            None => self.get_from_primitive(isolate, key.into()),
        }
    }

    fn get_from_primitive(self, isolate: &mut Isolate, key: PropertyKey) -> JsResult<Value> {
        match (self.as_string(), key) {
            (Some(string), names::LENGTH) => return Ok(Value::smi(string.length() as i32)),
            (Some(string), PropertyKey::Index(index)) if index < string.length() => {
                let unit = string.flatten(isolate)?.units(isolate).at(index as usize);
                return Ok(JsString::from_code_unit(isolate, unit).into());
            }
            _ => {}
        }
        match self.primitive_prototype() {
            Some(prototype) => isolate
                .intrinsic(prototype)
                .get_with_receiver(isolate, key, self),
            None => Err(isolate.type_error(format!(
                "Cannot read properties of {} (reading '{}')",
                self.describe(isolate),
                key.describe(isolate)
            ))),
        }
    }

    /// GetMethod: None for null or undefined.
    #[inline]
    pub fn get_method(self, isolate: &mut Isolate, key: PropertyKey) -> JsResult<Option<Value>> {
        match self.get(isolate, key)? {
            method if method.is_nullish() => Ok(None),
            method => method.require_callable(isolate).map(Some),
        }
    }

    #[inline]
    pub fn require_callable(self, isolate: &Isolate) -> JsResult<Value> {
        if self.is_callable() {
            Ok(self)
        } else {
            Err(isolate.not_callable(self))
        }
    }

    pub fn invoke(
        self,
        isolate: &mut Isolate,
        key: PropertyKey,
        arguments: &[Value],
    ) -> JsResult<Value> {
        self.get(isolate, key)?.call(isolate, self, arguments)
    }

    /// IsArray, which looks through proxies.
    #[inline]
    pub fn is_array(mut self, isolate: &Isolate) -> JsResult<bool> {
        while let Some(proxy) = self.cast::<Proxy>() {
            if proxy.handler().is_null() {
                return Err(
                    isolate.type_error("Cannot perform 'IsArray' on a proxy that has been revoked")
                );
            }
            self = proxy.target();
        }
        Ok(self.is::<Array>())
    }

    /// CreateListFromArrayLike, for the arguments of a call.
    pub fn to_argument_list(self, isolate: &mut Isolate) -> JsResult<List> {
        let Some(object) = self.as_object() else {
            return Err(isolate.type_error("CreateListFromArrayLike called on non-object"));
        };
        let length = object.length_of_array_like(isolate)?;
        isolate.check_stack_room(8 * length as usize)?;
        let mut list = List::with_capacity(isolate, length as u32)?;
        for index in 0..length as u32 {
            let value = object.get_element(isolate, index)?;
            list.push(isolate, value)?;
        }
        Ok(list)
    }
}
