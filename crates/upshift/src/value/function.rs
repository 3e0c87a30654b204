//! Calls in both directions.

use upshift_runtime::{
    self as runtime, Call, Descriptor, Details, External, JsResult, JsString, NativeFunction, names,
};

use super::{Kind, Object, Value};
use crate::convert::Raw;
use crate::{Arguments, Context, FromJs, HostFunction, IntoJs, Result};

handle! {
    /// Anything that can be called.
    Function(Object), "a function", Kind::Function
}

/// What a function in Rust closes over.
pub(crate) type Body = Box<dyn Fn(&mut Context, &Call) -> JsResult<runtime::Value> + Send>;

static HOST_FUNCTION: NativeFunction = NativeFunction::new("", 0, call_body);
static HOST_CONSTRUCTOR: NativeFunction = NativeFunction::constructor("", 0, call_body);

#[inline]
fn call_body(isolate: &mut runtime::Isolate, call: &Call) -> JsResult<runtime::Value> {
    Context::wrap_mut(isolate)
        .with_external(call.captured().expect(), |js, body: &Body| {
            js.call_out(|js| body(js, call))
        })
        .expect("a host function captures its body")
}

impl Context {
    /// A function with this `name` and `length`.
    pub(crate) fn new_function(
        &mut self,
        name: &str,
        length: usize,
        is_constructor: bool,
        body: Body,
    ) -> JsResult<runtime::Function> {
        let isolate = self.raw_mut();
        let name = JsString::try_new(isolate, name)?.into();
        let size = size_of_val(&*body);
        let body = External::new(isolate, body, size);
        let native = if is_constructor {
            &HOST_CONSTRUCTOR
        } else {
            &HOST_FUNCTION
        };
        let function = runtime::Function::native(isolate, native, body);
        let length = runtime::Value::integer(isolate, length);
        for (key, value) in [(names::LENGTH, length), (names::NAME, name)] {
            let descriptor = Descriptor::data(value, Details::CONFIGURABLE);
            function.define_property_or_throw(isolate, key, descriptor)?;
        }
        Ok(function)
    }

    #[inline(always)]
    pub(crate) fn call<T: FromJs>(
        &mut self,
        function: runtime::Value,
        this: runtime::Value,
        arguments: impl Arguments,
    ) -> JsResult<T> {
        let result = arguments.lend(self, |isolate, arguments| {
            function.enter(isolate, runtime::Value::UNDEFINED, this, arguments)
        })?;
        T::from_raw(self, Raw(result))
    }
}

impl Function {
    /// A Rust closure as a function. See [`HostFunction`].
    pub fn new<Signature, F: HostFunction<Signature>>(
        js: &mut Context,
        name: &str,
        function: F,
    ) -> Result<Self> {
        js.run(|js| {
            let body = Box::new(move |js: &mut Context, call: &Call| function.invoke(js, call));
            let function = js.new_function(name, F::LENGTH, false, body)?;
            Ok(Self::hold(js, function))
        })
    }

    /// `function(...arguments)`. The arguments are a tuple, such as `()`, `(1,)` or `("a", true)`.
    #[inline]
    pub fn call<T: FromJs>(&self, js: &mut Context, arguments: impl Arguments) -> Result<T> {
        self.call_with_this(js, (), arguments)
    }

    /// `function.call(this, ...arguments)`.
    #[inline]
    pub fn call_with_this<T: FromJs>(
        &self,
        js: &mut Context,
        this: impl IntoJs,
        arguments: impl Arguments,
    ) -> Result<T> {
        js.run(|js| {
            let (function, Raw(this)) = (self.open(js)?, this.into_raw(js)?);
            js.call(function, this, arguments)
        })
    }

    /// `new function(...arguments)`.
    pub fn construct<T: FromJs>(&self, js: &mut Context, arguments: impl Arguments) -> Result<T> {
        js.run(|js| {
            let function = self.open(js)?;
            let object = arguments.lend(js, |isolate, arguments| {
                function.construct(isolate, arguments, function)
            })?;
            T::from_raw(js, Raw(object.into()))
        })
    }
}
