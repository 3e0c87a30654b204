//! From `Serialize` to values. Writing one pushes it on a stack, where its container finds it.

use serde::ser::{self, Serialize};
use upshift_runtime::{Array, List, Object, PropertyKey, Value};

use super::Fault;
use crate::convert::Raw;
use crate::{Context, IntoJs, Key};

type Written = Result<(), Fault>;

pub(super) fn to_value(js: &mut Context, value: &impl Serialize) -> Result<Value, Fault> {
    let stack = List::new(js.raw());
    Writer { js, stack }.value_of(value)
}

struct Writer<'js> {
    js: &'js mut Context,
    stack: List,
}

impl<'js> Writer<'js> {
    #[inline]
    fn push(&mut self, value: impl Into<Value>) -> Written {
        Ok(self.stack.push(self.js.raw_mut(), value)?)
    }

    #[inline]
    fn convert(&mut self, value: impl IntoJs) -> Written {
        let Raw(value) = value.into_raw(self.js)?;
        self.push(value)
    }

    #[inline]
    fn write(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        self.js.raw_mut().check_interrupts()?;
        value.serialize(self)
    }

    #[inline]
    fn pop(&mut self) -> Value {
        self.stack.pop().expect("a value was written")
    }

    #[inline]
    fn value_of(&mut self, value: &(impl Serialize + ?Sized)) -> Result<Value, Fault> {
        self.write(value).map(|()| self.pop())
    }

    #[inline]
    fn define(&mut self, object: Object, key: PropertyKey, value: Value) -> Written {
        let isolate = self.js.raw_mut();
        if !key
            .as_name()
            .is_some_and(|name| object.try_repeat_addition(isolate, name, value))
        {
            object.create_data_property_or_throw(isolate, key, value)?;
        }
        Ok(())
    }

    /// Wraps the last value as `{ variant: value }`.
    fn tag(&mut self, variant: Option<&str>) -> Written {
        let Some(variant) = variant else {
            return Ok(());
        };
        let (key, object) = (variant.into_key(self.js)?, Object::new(self.js.raw()));
        let value = self.pop();
        self.define(object, key, value)?;
        self.push(object)
    }

    fn sequence(&mut self, variant: Option<&'static str>) -> Result<Container<'_, 'js>, Fault> {
        Ok(Container {
            start: self.stack.len(),
            writer: self,
            variant,
        })
    }

    fn record(
        &mut self,
        variant: Option<&'static str>,
        fields: usize,
    ) -> Result<Container<'_, 'js>, Fault> {
        let (isolate, start) = (self.js.raw(), self.stack.len());
        let shape = isolate.realm().literal_root(isolate, fields as u32);
        self.push(Object::allocate(isolate, shape))?;
        Ok(Container {
            start,
            writer: self,
            variant,
        })
    }
}

/// An array, whose items are on the stack from `start` on, or the object that is there.
struct Container<'a, 'js> {
    writer: &'a mut Writer<'js>,
    start: u32,
    variant: Option<&'static str>,
}

impl Container<'_, '_> {
    #[inline]
    fn set(&mut self, key: Value, value: &(impl Serialize + ?Sized)) -> Written {
        let key = key.to_property_key(self.writer.js.raw_mut())?;
        self.set_by_key(key, value)
    }

    #[inline]
    fn set_by_key(&mut self, key: PropertyKey, value: &(impl Serialize + ?Sized)) -> Written {
        let value = self
            .writer
            .value_of(value)
            .map_err(|fault| fault.within(|| format!(".{}", key.describe(self.writer.js.raw()))))?;
        self.writer
            .define(self.writer.stack.get(self.start).expect(), key, value)
    }

    fn end_sequence(self) -> Written {
        let Writer { js, stack } = self.writer;
        let mut items = List::with_capacity(js.raw_mut(), stack.len() - self.start)?;
        (self.start..stack.len())
            .try_for_each(|index| items.push(js.raw_mut(), stack.get(index)))?;
        let array = Array::from_list(js.raw(), items);
        stack.truncate(self.start);
        self.writer.push(array)?;
        self.writer.tag(self.variant)
    }
}

macro_rules! primitives {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Written {
            self.convert(value)
        }
    )*};
}

impl<'a, 'js> ser::Serializer for &'a mut Writer<'js> {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Container<'a, 'js>;
    type SerializeTuple = Container<'a, 'js>;
    type SerializeTupleStruct = Container<'a, 'js>;
    type SerializeTupleVariant = Container<'a, 'js>;
    type SerializeMap = Container<'a, 'js>;
    type SerializeStruct = Container<'a, 'js>;
    type SerializeStructVariant = Container<'a, 'js>;

    primitives! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str)
        serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        let array = self.js.new_bytes(bytes.to_vec())?;
        self.push(array)
    }

    fn serialize_none(self) -> Written {
        self.push(Value::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.write(value)
    }

    fn serialize_unit(self) -> Written {
        self.push(Value::NULL)
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        self.push(Value::NULL)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Written {
        self.push(self.js.raw().intern_str(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        self.write(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Written {
        self.write(value)?;
        self.tag(Some(variant))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'a, 'js>, Fault> {
        self.sequence(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'a, 'js>, Fault> {
        self.sequence(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Container<'a, 'js>, Fault> {
        self.sequence(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Container<'a, 'js>, Fault> {
        self.sequence(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Container<'a, 'js>, Fault> {
        self.record(None, 0)
    }

    fn serialize_struct(self, _: &str, fields: usize) -> Result<Container<'a, 'js>, Fault> {
        self.record(None, fields)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        fields: usize,
    ) -> Result<Container<'a, 'js>, Fault> {
        self.record(Some(variant), fields)
    }
}

macro_rules! sequences {
    ($($trait:ident $method:ident)*) => {$(
        impl ser::$trait for Container<'_, '_> {
            type Ok = ();
            type Error = Fault;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
                let index = self.writer.stack.len() - self.start;
                let written = self.writer.write(value);
                written.map_err(|fault| fault.within(|| format!("[{index}]")))
            }

            fn end(self) -> Written {
                self.end_sequence()
            }
        }
    )*};
}

sequences! {
    SerializeSeq serialize_element
    SerializeTuple serialize_element
    SerializeTupleStruct serialize_field
    SerializeTupleVariant serialize_field
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Container<'_, '_> {
            type Ok = ();
            type Error = Fault;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Written {
                let key = name.into_key(self.writer.js)?;
                self.set_by_key(key, value)
            }

            fn end(self) -> Written {
                self.writer.tag(self.variant)
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Container<'_, '_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        self.writer.write(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        match self.writer.pop() {
            key if key.is_object() || key.is_nullish() => Err(Fault::mismatch(
                "a map's key must be a string, a number or a boolean",
            )),
            key => self.set(key, value),
        }
    }

    fn end(self) -> Written {
        Ok(())
    }
}
