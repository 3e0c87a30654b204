//! Sequences and maps.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use upshift_runtime::{self as runtime, Array, JsResult, List, PropertyKey, TypedArray};

use super::{FromJs, IntoJs, Key, Raw, from_raw, into_raw};
use crate::{Context, Result, Value};

impl Context {
    pub(crate) fn new_list(&mut self, items: impl IntoIterator<Item: IntoJs>) -> JsResult<List> {
        let items = items.into_iter();
        let capacity = items.size_hint().0.try_into().unwrap_or(u32::MAX);
        let mut list = List::with_capacity(self.raw_mut(), capacity)?;
        for item in items {
            self.raw_mut().check_interrupts()?;
            let Raw(value) = item.into_raw(self)?;
            list.push(self.raw_mut(), value)?;
        }
        Ok(list)
    }

    fn new_array(&mut self, items: impl IntoIterator<Item: IntoJs>) -> JsResult<Raw> {
        let list = self.new_list(items)?;
        Ok(Raw(Array::from_list(self.raw(), list).into()))
    }

    fn new_record(
        &mut self,
        entries: impl IntoIterator<Item = (impl Key, impl IntoJs)>,
    ) -> JsResult<Raw> {
        let object = runtime::Object::new(self.raw());
        for (key, value) in entries {
            self.raw_mut().check_interrupts()?;
            let (Raw(value), key) = (value.into_raw(self)?, key.into_key(self)?);
            object.create_data_property_or_throw(self.raw_mut(), key, value)?;
        }
        Ok(Raw(object.into()))
    }

    /// The length of an array, a proxy for one, or a typed array.
    pub(crate) fn sequence_length(&mut self, value: runtime::Value) -> JsResult<Option<usize>> {
        Ok(match (value.cast::<Array>(), value.cast::<TypedArray>()) {
            (Some(array), _) => Some(array.len() as usize),
            (_, Some(array)) => Some(array.len()),
            _ if value.is_array(self.raw())? => {
                let proxy: runtime::Object = value.expect();
                Some(proxy.length_of_array_like(self.raw_mut())? as usize)
            }
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn item(&mut self, sequence: runtime::Value, index: usize) -> JsResult<Raw> {
        let isolate = self.raw_mut();
        isolate.check_interrupts()?;
        if let Some(array) = sequence.cast::<Array>()
            && index < array.len() as usize
            && array.shape().elements_kind().is_fast()
            && let item = array.fast_element(isolate, index as u32)
            && !item.is_hole()
        {
            return Ok(Raw(item));
        }
        let key = PropertyKey::from_integer(isolate, index as u64);
        sequence.get(isolate, key).map(Raw)
    }

    /// An object whose properties are all its contents, which those of a `Map` are not.
    pub(crate) fn record(&self, value: runtime::Value) -> JsResult<runtime::Object> {
        let is_opaque =
            value.is::<runtime::Map>() || value.is::<runtime::Set>() || value.is_callable();
        let object = value.as_object().filter(|_| !is_opaque);
        object.ok_or_else(|| self.mismatch("a plain object", value))
    }

    /// Converts `length` values.
    pub(crate) fn convert_each<T: FromJs>(
        &mut self,
        length: usize,
        item: impl Fn(&mut Self, usize) -> JsResult<Raw>,
    ) -> JsResult<Vec<T>> {
        self.copying(|js| {
            js.count_copy(length.saturating_mul(size_of::<T>()))?;
            let mut items = Vec::with_capacity(length);
            for index in 0..length {
                let item = item(js, index)?;
                items.push(T::from_raw(js, item)?);
            }
            Ok(items)
        })
    }

    fn entries<T: FromJs, Map: FromIterator<(String, T)>>(
        &mut self,
        value: runtime::Value,
    ) -> JsResult<Map> {
        let object = self.record(value)?;
        let keys = upshift_builtins::enumerable_keys(self.raw_mut(), object)?;
        self.copying(|js| {
            js.count_copy(2 * keys.len() as usize * size_of::<(String, T)>())?;
            let entries = keys.iter().map(|name| {
                js.raw_mut().check_interrupts()?;
                let key = name.to_property_key(js.raw_mut())?;
                let value = object.get(js.raw_mut(), key)?;
                Ok((
                    String::from_raw(js, Raw(name))?,
                    T::from_raw(js, Raw(value))?,
                ))
            });
            entries.collect()
        })
    }
}

impl<T: IntoJs> IntoJs for Vec<T> {
    into_raw!(|self, js| js.new_array(self));
}

impl<T: IntoJs, const N: usize> IntoJs for [T; N] {
    into_raw!(|self, js| js.new_array(self));
}

impl<T: IntoJs + Clone> IntoJs for &[T] {
    into_raw!(|self, js| js.new_array(self.iter().cloned()));
}

impl<T: FromJs> FromJs for Vec<T> {
    from_raw!(|js, value| {
        let length = js.sequence_length(value)?;
        let length = length.ok_or_else(|| js.mismatch("an array", value))?;
        js.convert_each(length, |js, index| js.item(value, index))
    });
}

impl<K: Key, T: IntoJs, S> IntoJs for HashMap<K, T, S> {
    into_raw!(|self, js| js.new_record(self));
}

impl<K: Key, T: IntoJs> IntoJs for BTreeMap<K, T> {
    into_raw!(|self, js| js.new_record(self));
}

impl<T: FromJs, S: BuildHasher + Default> FromJs for HashMap<String, T, S> {
    from_raw!(|js, value| js.entries(value));
}

impl<T: FromJs> FromJs for BTreeMap<String, T> {
    from_raw!(|js, value| js.entries(value));
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),+))*) => {$(
        impl<$($item: IntoJs),+> IntoJs for ($($item,)+) {
            into_raw!(|self, js| {
                let items = [$(self.$index.into_raw(js)?.0),+];
                Ok(Raw(Array::from_values(js.raw(), &items).into()))
            });
        }

        impl<$($item: FromJs),+> FromJs for ($($item,)+) {
            from_raw!(|js, value| {
                let length = [$($index),+].len();
                if js.sequence_length(value)? != Some(length) {
                    return Err(js.mismatch(&format!("an array of length {length}"), value));
                }
                Ok(($(js.item(value, $index).and_then(|item| $item::from_raw(js, item))?,)+))
            });
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
