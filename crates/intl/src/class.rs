//! What the classes of `Intl` have in common.
//!
//! An instance's state is an array: its Rust value, and then its bound function once that is made.

use std::sync::Arc;

use upshift_builtins::Brand;
use upshift_builtins::common::prototype_for;
use upshift_runtime::*;

use crate::cache::Shared;
use crate::locale;

/// About what a formatter owns, which counts towards the memory limit.
const FORMATTER_BYTES: usize = 2048;

/// The Rust value of an instance.
pub trait Class: Shared + Sized {
    const PROTOTYPE: Intrinsic;

    /// Reads the constructor's two arguments.
    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>>;

    fn owned_bytes(&self) -> usize {
        FORMATTER_BYTES
    }
}

pub const SUPPORTED_LOCALES_OF: Property =
    Property::method("supportedLocalesOf", 1, locale::supported_locales_of);

/// The locales and the options, which start at this index.
pub fn arguments_from(call: &Call, first: usize) -> [Value; 2] {
    [call.argument(first), call.argument(first + 1)]
}

/// The first two arguments, neither of which may be undefined.
pub fn range_arguments(isolate: &Isolate, call: &Call) -> JsResult<[Value; 2]> {
    let ends = arguments_from(call, 0);
    if ends.iter().any(|end| end.is_undefined()) {
        let method = call.callee_name(isolate);
        return Err(isolate.type_error(format!("{method} needs a start and an end")));
    }
    Ok(ends)
}

pub fn wrap<T: Class>(isolate: &Isolate, prototype: Object, value: Arc<T>) -> Value {
    let bytes = value.owned_bytes();
    let external = External::new(isolate, value, bytes);
    let state = FixedArray::from_values(isolate, &[external.into(), Value::UNDEFINED]);
    Brand::Intl.create(isolate, prototype, state).into()
}

/// A constructor that needs `new`.
pub fn construct<T: Class>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    call.require_new(isolate)?;
    call_or_construct::<T>(isolate, call)
}

pub fn call_or_construct<T: Class>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let prototype = prototype_for(isolate, call, T::PROTOTYPE)?;
    let value = T::create(isolate, arguments_from(call, 0))?;
    Ok(wrap(isolate, prototype, value))
}

pub fn state_of(value: Value) -> Option<FixedArray> {
    Brand::Intl.check(value)?.state().cast()
}

#[inline]
pub fn borrow<T: Shared>(isolate: &Isolate, value: Value) -> Option<&Arc<T>> {
    state_of(value)?.get(0).cast::<External>()?.try_get(isolate)
}

/// The receiver's Rust value, or a TypeError if it is of another class.
pub fn this<T: Shared>(isolate: &Isolate, call: &Call) -> JsResult<Arc<T>> {
    let value = borrow(isolate, call.this).cloned();
    value.ok_or_else(|| call.incompatible_receiver(isolate))
}

/// The function that `format` or `compare` gives, which is the same each time.
pub fn bound<T: Class>(
    isolate: &Isolate,
    call: &Call,
    native: &'static NativeFunction,
) -> JsResult<Value> {
    this::<T>(isolate, call)?;
    let state = state_of(call.this).expect("it is an instance");
    if state.get(1).is_undefined() {
        state.set(1, Function::native(isolate, native, call.this));
    }
    Ok(state.get(1))
}

/// The Rust value of the instance that the callee is bound to.
#[inline]
pub fn captured<'a, T: Class>(isolate: &'a Isolate, call: &Call) -> &'a Arc<T> {
    borrow(isolate, call.captured()).expect("it is bound to an instance")
}

/// The first edition let a constructor initialise an object that it had not made. That lives on for
/// two classes, as a property that holds the real instance.
pub mod legacy {
    use super::*;

    fn fallback_symbol(isolate: &Isolate) -> PropertyKey {
        let make = || {
            let description = JsString::new(isolate, "IntlLegacyConstructedSymbol");
            Symbol::new(isolate, description.into(), 0)
        };
        let realm = isolate.realm();
        realm.cached(Cached::IntlFallbackSymbol, make).into()
    }

    /// ChainNumberFormat and ChainDateTimeFormat.
    pub fn construct<T: Class>(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
        let instance = call_or_construct::<T>(isolate, call)?;
        if call.new_target.is_none()
            && let Some(this) = call.this.as_object()
            && Value::from(call.callee).ordinary_has_instance(isolate, call.this)?
        {
            let descriptor = Descriptor::data(instance, Details::empty());
            this.define_property_or_throw(isolate, fallback_symbol(isolate), descriptor)?;
            return Ok(call.this);
        }
        Ok(instance)
    }

    /// UnwrapNumberFormat and UnwrapDateTimeFormat: the call, with the real instance as receiver.
    pub fn unwrap<'a, T: Class>(
        isolate: &mut Isolate,
        call: &Call<'a>,
        constructor: Intrinsic,
    ) -> JsResult<Call<'a>> {
        let mut this = call.this;
        if borrow::<T>(isolate, this).is_none()
            && Value::from(isolate.intrinsic(constructor)).ordinary_has_instance(isolate, this)?
        {
            this = this.get(isolate, fallback_symbol(isolate))?;
        }
        Ok(Call { this, ..*call })
    }
}

/// A fresh object, filled in order.
pub struct Record<'a> {
    isolate: &'a mut Isolate,
    object: Object,
}

impl<'a> Record<'a> {
    pub fn new(isolate: &'a mut Isolate) -> Self {
        let object = Object::new(isolate);
        Self { isolate, object }
    }

    /// Adds nothing for a `None`.
    pub fn add(&mut self, key: &str, value: impl ToValue) -> JsResult<&mut Self> {
        let value = value.to_value(self.isolate);
        if !value.is_undefined() {
            let key = PropertyKey::from_str(self.isolate, key);
            self.object
                .create_data_property_or_throw(self.isolate, key, value)?;
        }
        Ok(self)
    }

    pub fn finish(&self) -> JsResult<Value> {
        Ok(self.object.into())
    }
}

pub trait ToValue {
    fn to_value(self, isolate: &Isolate) -> Value;
}

impl ToValue for Value {
    fn to_value(self, _: &Isolate) -> Value {
        self
    }
}

impl ToValue for bool {
    fn to_value(self, _: &Isolate) -> Value {
        self.into()
    }
}

impl ToValue for i16 {
    fn to_value(self, _: &Isolate) -> Value {
        Value::smi(self.into())
    }
}

impl ToValue for &str {
    fn to_value(self, isolate: &Isolate) -> Value {
        JsString::new(isolate, self).into()
    }
}

impl ToValue for String {
    fn to_value(self, isolate: &Isolate) -> Value {
        self.as_str().to_value(isolate)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(self, isolate: &Isolate) -> Value {
        self.map_or(Value::UNDEFINED, |value| value.to_value(isolate))
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(self, isolate: &Isolate) -> Value {
        // Nothing collects while the values are in Rust's memory, as the isolate is only borrowed.
        let values = Vec::from_iter(self.into_iter().map(|value| value.to_value(isolate)));
        Array::from_values(isolate, &values).into()
    }
}
