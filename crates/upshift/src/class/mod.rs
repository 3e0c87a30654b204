//! Rust types as classes.

mod builder;
mod method;

use std::any::TypeId;
use std::cell::{Ref, RefCell, RefMut};
use std::marker::PhantomData;

pub use builder::ClassBuilder;
pub use method::Method;
use upshift_builtins::Brand;
use upshift_runtime::{self as runtime, External, JsResult, PropertyKey, names};

use crate::convert::{Raw, from_raw, into_raw};
use crate::value::FOREIGN_HANDLE;
use crate::{Context, Error, FromJs, Function, IntoJs, Object, Result, Value};

/// A Rust type whose values are objects to scripts. One is dropped when its object is collected, or
/// with the isolate.
///
/// ```
/// use upshift::{Class, ClassBuilder, Isolate};
///
/// struct Counter(u32);
///
/// impl Class for Counter {
///     const NAME: &str = "Counter";
///
///     fn define(class: &mut ClassBuilder<Self>) {
///         class
///             .constructor(|start: Option<u32>| Counter(start.unwrap_or(0)))
///             .method("add", |this: &mut Self, step: u32| this.0 += step)
///             .getter("value", |this: &Self| this.0);
///     }
/// }
///
/// let mut js = Isolate::new()?;
/// js.set_class::<Counter>()?;
/// assert_eq!(js.eval::<u32>("const c = new Counter(40); c.add(2); c.value")?, 42);
/// # Ok::<(), upshift::Error>(())
/// ```
///
/// A handle in a value is a root, so a value that can reach its own object stays until the isolate
/// is dropped. Keep such a link in a property of the object instead.
pub trait Class: Sized + Send + 'static {
    /// What scripts call it.
    const NAME: &'static str;

    /// Says what members it has. It runs once for each realm that uses the class.
    fn define(class: &mut ClassBuilder<Self>);

    /// The bytes that a value owns outside itself, which count towards the memory limit. It is asked
    /// when the object is made, and after each method that takes `&mut Self`.
    fn owned_bytes(&self) -> usize {
        0
    }
}

fn counted_bytes<T: Class>(value: &T) -> usize {
    value.owned_bytes().saturating_add(size_of::<T>())
}

/// The classes that an isolate has met. A realm has each one's constructor at the same index.
#[derive(Default)]
struct Classes(RefCell<Vec<TypeId>>);

impl Context {
    /// Makes a class a global, under its name.
    pub fn set_class<T: Class>(&mut self) -> Result<()> {
        let constructor = Function::of_class::<T>(self)?;
        self.set_global(T::NAME, constructor)
    }

    fn constructor_of<T: Class>(&mut self) -> JsResult<runtime::Object> {
        let index = {
            let mut known = self.state::<Classes>().0.borrow_mut();
            let index = known.iter().position(|id| *id == TypeId::of::<T>());
            index.unwrap_or_else(|| {
                known.push(TypeId::of::<T>());
                known.len() - 1
            })
        };
        let (key, realm) = (PropertyKey::Index(index as u32), self.raw().realm());
        let table = realm.host_classes();
        let table = table
            .unwrap_or_else(|| runtime::Object::with_prototype(self.raw(), runtime::Value::NULL));
        realm.set_host_classes(Some(table));
        if let Some(constructor) = table.get(self.raw_mut(), key)?.as_object() {
            return Ok(constructor);
        }
        let constructor = builder::build::<T>(self)?;
        table.set(self.raw_mut(), key, constructor)?;
        Ok(constructor)
    }

    /// The store of an instance of this class.
    #[inline]
    fn store_of<T: Class>(&self, value: runtime::Value) -> JsResult<External> {
        let store = Brand::Host
            .check(value)
            .map(|object| object.state().expect::<External>());
        let store = store.filter(|store| store.try_get::<RefCell<T>>(self.raw()).is_some());
        store.ok_or_else(|| self.mismatch(&format!("an instance of {}", T::NAME), value))
    }
}

fn in_use<T: Class>() -> Error {
    Error::type_error(format!(
        "This {} is in use by a call that has not returned",
        T::NAME
    ))
}

impl Function {
    /// The constructor that a class has in the current realm.
    pub fn of_class<T: Class>(js: &mut Context) -> Result<Self> {
        js.run(|js| {
            js.constructor_of::<T>()
                .map(|constructor| Self::hold(js, constructor))
        })
    }
}

/// A new instance.
impl<T: Class> IntoJs for T {
    into_raw!(|self, js| {
        let bytes = js.call_out(|_| Ok(counted_bytes(&self)))?;
        js.raw_mut().reserve_external_memory(bytes)?;
        let prototype = js
            .constructor_of::<T>()?
            .get(js.raw_mut(), names::PROTOTYPE)?;
        let store = External::new(js.raw(), RefCell::new(self), bytes);
        Ok(Raw(Brand::Host
            .create(js.raw(), prototype.expect(), store)
            .into()))
    });
}

/// The handle of an object that has a value of a [`Class`] inside.
pub struct Instance<T>(Object, PhantomData<fn() -> T>);

impl<T: Class> Instance<T> {
    /// Moves a value into a new object.
    pub fn new(js: &mut Context, value: T) -> Result<Self> {
        js.run(|js| {
            value
                .into_raw(js)
                .and_then(|object| Self::from_raw(js, object))
        })
    }

    /// The value. It fails while that is borrowed mutably, as by a method that is running.
    pub fn borrow<'a>(&self, js: &'a Context) -> Result<Ref<'a, T>> {
        self.cell(js)?.try_borrow().map_err(|_| in_use::<T>())
    }

    /// The value, to change. It fails while that is borrowed at all.
    pub fn borrow_mut<'a>(&self, js: &'a Context) -> Result<RefMut<'a, T>> {
        self.cell(js)?.try_borrow_mut().map_err(|_| in_use::<T>())
    }

    fn cell<'a>(&self, js: &'a Context) -> Result<&'a RefCell<T>> {
        let object = self
            .try_open(js)
            .ok_or_else(|| Error::type_error(FOREIGN_HANDLE))?;
        let store: External = object.expect::<runtime::Branded>().state().expect();
        Ok(store.get(js.raw()))
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: Class> std::fmt::Debug for Instance<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "[{}]", T::NAME)
    }
}

impl<T> std::ops::Deref for Instance<T> {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl<T> From<Instance<T>> for Value {
    fn from(instance: Instance<T>) -> Self {
        instance.0.into()
    }
}

impl<T: Class> FromJs for Instance<T> {
    from_raw!(|js, value| js
        .store_of::<T>(value)
        .map(|_| Self(Object::hold(js, value), PhantomData)));
}

impl<T> IntoJs for Instance<T> {
    into_raw!(|self, js| self.open(js).map(Raw));
}

impl<T> IntoJs for &Instance<T> {
    into_raw!(|self, js| self.open(js).map(Raw));
}
