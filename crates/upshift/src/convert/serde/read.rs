//! From values to `Deserialize`.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Unexpected, Visitor};
use upshift_runtime::{BigInt, JsString, List, Value, Variant};

use super::Fault;
use crate::convert::Raw;
use crate::convert::primitives::text_of;
use crate::value::contents;
use crate::{Context, FromJs};

/// What an allocation or a slot in a collection takes, beyond the value itself.
const OVERHEAD: usize = 16;
/// Derived code, and the dropping of its result, recurse without looking at the stack.
const MOST_DEPTH: u32 = 128;
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(super) fn from_value<T: DeserializeOwned>(js: &mut Context, value: Value) -> Result<T, Fault> {
    let stack = List::new(js.raw());
    T::deserialize(&mut Reader {
        js,
        stack,
        value,
        is_key: false,
        depth: 0,
    })
}

/// Reads `value`. The stack has the containers that it is within, and their keys.
struct Reader<'js> {
    js: &'js mut Context,
    stack: List,
    value: Value,
    /// Keys are strings, even those that stand for numbers and booleans.
    is_key: bool,
    depth: u32,
}

impl Reader<'_> {
    #[inline]
    fn select(&mut self, value: Value, is_key: bool) -> Result<&mut Self, Fault> {
        self.js.raw_mut().check_interrupts()?;
        (self.value, self.is_key) = (value, is_key);
        Ok(self)
    }

    #[inline]
    fn text(&mut self, string: JsString) -> Result<Cow<'_, str>, Fault> {
        self.js
            .count_copy(string.length() as usize * if string.is_utf16() { 3 } else { 1 })?;
        let flat = string.flatten(self.js.raw_mut())?;
        Ok(text_of(flat.units(self.js.raw())))
    }

    /// Lends the place on the stack that has the value.
    #[inline]
    fn within<T>(
        &mut self,
        read: impl FnOnce(&mut Self, u32) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == MOST_DEPTH {
            let message = format!("The value is circular, or nested more than {MOST_DEPTH} deep");
            return Err(self.js.raw().range_error(message).into());
        }
        let place = self.stack.len();
        self.stack.push(self.js.raw_mut(), self.value)?;
        self.depth += 1;
        let result = read(self, place);
        self.depth -= 1;
        self.stack.truncate(place);
        result
    }

    fn sequence<'de, V: Visitor<'de>>(
        &mut self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.within(|reader, place| {
            let mut items = Items {
                reader,
                place,
                left: 0..length,
            };
            let value = visitor.visit_seq(&mut items)?;
            match items.left.start {
                taken if taken == length => Ok(value),
                taken => Err(de::Error::invalid_length(
                    length,
                    &&*format!("{taken} elements"),
                )),
            }
        })
    }

    fn entries<T>(&mut self, read: impl FnOnce(Entries) -> Result<T, Fault>) -> Result<T, Fault> {
        let object = self.js.record(self.value)?;
        let keys = upshift_builtins::enumerable_keys(self.js.raw_mut(), object)?;
        self.within(|reader, place| {
            for slot in [keys.store().into(), Value::UNDEFINED, Value::UNDEFINED] {
                reader.stack.push(reader.js.raw_mut(), slot)?;
            }
            read(Entries {
                reader,
                place,
                left: 0..keys.len(),
            })
        })
    }

    fn bigint<'de, V: Visitor<'de>>(
        &mut self,
        bigint: BigInt,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match bigint.to_i128() {
            Some(integer) => visit_integer(integer, visitor),
            None if bigint.is_negative() != 0 => {
                visitor.visit_i128(i128::from_raw(self.js, Raw(self.value))?)
            }
            None => visitor.visit_u128(u128::from_raw(self.js, Raw(self.value))?),
        }
    }
}

fn visit_integer<'de, V: Visitor<'de>>(integer: i128, visitor: V) -> Result<V::Value, Fault> {
    match (integer.try_into(), integer.try_into()) {
        (Ok(natural), _) => visitor.visit_u64(natural),
        (_, Ok(negative)) => visitor.visit_i64(negative),
        _ => visitor.visit_i128(integer),
    }
}

/// The methods for types whose values are parsed from the text of a key.
macro_rules! scalars {
    ($($method:ident $visit:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            if self.is_key && let Ok(parsed) = self.text(self.value.expect())?.parse() {
                return visitor.$visit(parsed);
            }
            self.deserialize_any(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.variant() {
            Variant::Undefined | Variant::Null => visitor.visit_unit(),
            Variant::Boolean(boolean) => visitor.visit_bool(boolean),
            Variant::Number(number) => match number as i64 {
                integer
                    if (integer as f64).to_bits() == number.to_bits()
                        && number.abs() <= MAX_SAFE_INTEGER =>
                {
                    visit_integer(integer.into(), visitor)
                }
                _ => visitor.visit_f64(number),
            },
            Variant::String(string) => match self.text(string)? {
                Cow::Borrowed(text) => visitor.visit_str(text),
                Cow::Owned(text) => visitor.visit_string(text),
            },
            Variant::BigInt(bigint) => self.bigint(bigint, visitor),
            Variant::Object(_) if self.value.is_callable() => Err(de::Error::invalid_type(
                Unexpected::Other("function"),
                &visitor,
            )),
            Variant::Object(_) => match self.js.sequence_length(self.value)? {
                Some(length) => self.sequence(length, visitor),
                None if contents(self.js.raw(), self.value).is_some() => {
                    self.deserialize_bytes(visitor)
                }
                None => self.entries(|entries| visitor.visit_map(entries)),
            },
            _ => Err(de::Error::invalid_type(
                Unexpected::Other("symbol"),
                &visitor,
            )),
        }
    }

    scalars! {
        deserialize_bool visit_bool deserialize_f32 visit_f32 deserialize_f64 visit_f64
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Some(length) = contents(self.js.raw(), self.value).map(|(_, bytes)| bytes.len()) else {
            return self.deserialize_any(visitor);
        };
        self.js.count_copy(length)?;
        let (_, bytes) = contents(self.js.raw(), self.value).expect("it is the same value");
        visitor.visit_byte_buf(
            bytes
                .iter()
                .take(length)
                .map(std::cell::Cell::get)
                .collect(),
        )
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.is_nullish() {
            true => visitor.visit_none(),
            false => visitor.visit_some(self.select(self.value, self.is_key)?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self.select(self.value, self.is_key)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Some(string) = self.value.as_string() {
            return visitor.visit_enum(de::value::StrDeserializer::new(&self.text(string)?));
        }
        if !self.value.is_object() {
            return self.deserialize_any(visitor);
        }
        self.entries(|entries| match entries.left.len() {
            1 => visitor.visit_enum(de::value::MapAccessDeserializer::new(entries)),
            keys => Err(de::Error::invalid_length(
                keys,
                &"an object with one variant as its key",
            )),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        char str string unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

struct Items<'a, 'js> {
    reader: &'a mut Reader<'js>,
    place: u32,
    left: Range<usize>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let (Some(index), reader) = (self.left.next(), &mut *self.reader) else {
            return Ok(None);
        };
        reader.js.count_copy(size_of::<S::Value>())?;
        let Raw(item) = reader.js.item(reader.stack.get(self.place), index)?;
        let read = seed.deserialize(reader.select(item, false)?);
        read.map(Some)
            .map_err(|fault| fault.within(|| format!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left.len())
    }
}

/// From `place` on, the stack has the object, its keys, and the key and the value of one property.
struct Entries<'a, 'js> {
    reader: &'a mut Reader<'js>,
    place: u32,
    left: Range<u32>,
}

const KEYS: u32 = 1;
const KEY: u32 = 2;
const VALUE: u32 = 3;

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let (reader, place) = (&mut *self.reader, self.place);
        for index in &mut self.left {
            let keys: upshift_runtime::FixedArray = reader.stack.get(place + KEYS).expect();
            let name = keys.get(index);
            let key = name.to_property_key(reader.js.raw_mut())?;
            let value = reader.stack.get(place).get(reader.js.raw_mut(), key)?;
            if !value.is_undefined() {
                reader.stack.set(place + KEY, name);
                reader.stack.set(place + VALUE, value);
                return seed.deserialize(reader.select(name, true)?).map(Some);
            }
        }
        Ok(None)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (reader, place) = (&mut *self.reader, self.place);
        reader.js.count_copy(size_of::<S::Value>() + OVERHEAD)?;
        let value = reader.stack.get(place + VALUE);
        let read = seed.deserialize(reader.select(value, false)?);
        read.map_err(|fault| {
            let (isolate, name) = (reader.js.raw(), reader.stack.get(place + KEY));
            fault.within(|| format!(".{}", name.expect::<JsString>().to_rust_string(isolate)))
        })
    }
}
