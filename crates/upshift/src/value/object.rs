//! Objects and arrays.

use upshift_runtime::{self as runtime, JsResult, PropertyKey};

use super::{Function, Kind, Value};
use crate::convert::Raw;
use crate::{Arguments, Context, FromJs, HostFunction, IntoJs, Key, Result};

handle! {
    /// Any object. Its methods do what the same operation does in strict code, so they run getters,
    /// setters and proxy traps.
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// let point: upshift::Object = js.eval("({ x: 3, sum() { return this.x + this.y; } })")?;
    /// point.set(&mut js, "y", 4)?;
    /// assert_eq!(point.call_method::<i32>(&mut js, "sum", ())?, 7);
    /// assert_eq!(point.keys(&mut js)?, ["x", "sum", "y"]);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    Object(Value), "an object",
    Kind::Object | Kind::Array | Kind::Function | Kind::Promise | Kind::Bytes
}

impl Object {
    /// `{}`.
    pub fn new(js: &mut Context) -> Result<Self> {
        js.run(|js| {
            js.raw_mut().reserve_memory(0)?;
            Ok(Self::hold(js, runtime::Object::new(js.raw())))
        })
    }

    #[inline]
    pub(crate) fn open_object(&self, js: &Context) -> JsResult<runtime::Object> {
        self.open(js).map(runtime::Value::expect)
    }

    #[inline(always)]
    fn with_key<T>(
        &self,
        js: &mut Context,
        key: impl Key,
        run: impl FnOnce(&mut Context, runtime::Object, PropertyKey) -> JsResult<T>,
    ) -> Result<T> {
        js.run(|js| {
            let (object, key) = (self.open_object(js)?, key.into_key(js)?);
            run(js, object, key)
        })
    }

    /// `object[key]`.
    pub fn get<T: FromJs>(&self, js: &mut Context, key: impl Key) -> Result<T> {
        self.with_key(js, key, |js, object, key| {
            let value = object.get(js.raw_mut(), key)?;
            T::from_raw(js, Raw(value))
        })
    }

    /// `object[key] = value`.
    pub fn set(&self, js: &mut Context, key: impl Key, value: impl IntoJs) -> Result<()> {
        self.with_key(js, key, |js, object, key| {
            let Raw(value) = value.into_raw(js)?;
            object.set(js.raw_mut(), key, value)
        })
    }

    /// Sets a property to a Rust closure that has its name. See [`HostFunction`].
    pub fn set_function<Signature>(
        &self,
        js: &mut Context,
        name: &str,
        function: impl HostFunction<Signature>,
    ) -> Result<()> {
        let function = Function::new(js, name, function)?;
        self.set(js, name, &function)
    }

    /// `key in object`.
    pub fn has(&self, js: &mut Context, key: impl Key) -> Result<bool> {
        self.with_key(js, key, |js, object, key| {
            object.has_property(js.raw_mut(), key)
        })
    }

    /// `delete object[key]`.
    pub fn delete(&self, js: &mut Context, key: impl Key) -> Result<()> {
        self.with_key(js, key, |js, object, key| {
            object.delete_or_throw(js.raw_mut(), key)
        })
    }

    /// `Object.keys(object)`.
    pub fn keys(&self, js: &mut Context) -> Result<Vec<String>> {
        js.run(|js| {
            let object = self.open_object(js)?;
            let keys = upshift_builtins::enumerable_keys(js.raw_mut(), object)?;
            js.convert_each(keys.len() as usize, |_, index| {
                Ok(Raw(keys.get(index as u32)))
            })
        })
    }

    /// `object[key](...arguments)`.
    pub fn call_method<T: FromJs>(
        &self,
        js: &mut Context,
        key: impl Key,
        arguments: impl Arguments,
    ) -> Result<T> {
        self.with_key(js, key, |js, object, key| {
            let method = object.get(js.raw_mut(), key)?;
            if !method.is_callable() {
                let name = key.describe(js.raw());
                return Err(js.raw().type_error(format!("{name} is not a function")));
            }
            js.call(method, object.into(), arguments)
        })
    }
}

handle! {
    /// An array. Its elements are properties with numbers as keys.
    Array(Object), "an array", Kind::Array
}

impl Array {
    /// `[]`. To make one with contents, convert a `Vec`.
    pub fn new(js: &mut Context) -> Result<Self> {
        js.run(|js| {
            js.raw_mut().reserve_memory(0)?;
            Ok(Self::hold(js, runtime::Array::empty(js.raw())))
        })
    }

    /// `array.length`.
    pub fn length(&self, js: &mut Context) -> Result<usize> {
        js.run(|js| Ok(self.open(js)?.expect::<runtime::Array>().len() as usize))
    }

    /// `array[array.length] = value`.
    pub fn push(&self, js: &mut Context, value: impl IntoJs) -> Result<()> {
        let length = self.length(js)?;
        self.set(js, length, value)
    }
}
