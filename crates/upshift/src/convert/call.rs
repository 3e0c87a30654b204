//! Keys, the arguments of calls, and the parameters of Rust functions.

use upshift_runtime::{self as runtime, Call, JsResult, PropertyKey};

use super::{FromJs, IntoJs, Raw};
use crate::{Context, Value};

/// The key of a property: a string, an integer, or a [`Value`] such as a symbol. Only this crate
/// implements it.
pub trait Key: IntoJs {
    #[doc(hidden)]
    #[inline]
    fn into_key(self, js: &mut Context) -> JsResult<PropertyKey> {
        self.into_raw(js)?.0.to_property_key(js.raw_mut())
    }
}

impl Key for &str {
    #[inline]
    fn into_key(self, js: &mut Context) -> JsResult<PropertyKey> {
        const LONGEST_UNCHECKED: usize = 256;
        if self.len() > LONGEST_UNCHECKED {
            return self.into_raw(js)?.0.to_property_key(js.raw_mut());
        }
        js.raw_mut().reserve_memory(0)?;
        Ok(PropertyKey::from_str(js.raw(), self))
    }
}

impl Key for String {}
impl Key for &String {}
impl Key for i32 {}
impl Key for u32 {}
impl Key for usize {}
impl Key for Value {}
impl Key for &Value {}

/// The arguments of a call: a tuple of up to twelve values that are [`IntoJs`], or any number in a
/// slice or a [`Rest`]. Only this crate implements it.
#[diagnostic::on_unimplemented(note = "arguments are a tuple: one argument is written `(value,)`")]
pub trait Arguments {
    #[doc(hidden)]
    fn lend<T>(
        self,
        js: &mut Context,
        run: impl FnOnce(&mut runtime::Isolate, &[runtime::Value]) -> JsResult<T>,
    ) -> JsResult<T>;
}

impl<I: IntoJs> Arguments for Rest<I> {
    fn lend<T>(
        self,
        js: &mut Context,
        run: impl FnOnce(&mut runtime::Isolate, &[runtime::Value]) -> JsResult<T>,
    ) -> JsResult<T> {
        let list = js.new_list(self.0)?;
        js.raw().check_stack_room(8 * list.len() as usize)?;
        js.raw_mut().with_slice(list.iter(), run)
    }
}

impl Arguments for &[Value] {
    fn lend<T>(
        self,
        js: &mut Context,
        run: impl FnOnce(&mut runtime::Isolate, &[runtime::Value]) -> JsResult<T>,
    ) -> JsResult<T> {
        Rest(self.iter().collect()).lend(js, run)
    }
}

/// A parameter of a [`HostFunction`] that takes `this`, and no argument.
#[derive(Clone, Debug)]
pub struct This<T>(pub T);

/// A parameter of a [`HostFunction`] that takes all the arguments that are left. It also serves as
/// the [`Arguments`] of a call.
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

/// What a closure may have as a parameter.
pub trait Parameter: Sized {
    /// What it adds to the function's `length`.
    const LENGTH: usize = 0;

    /// `next` is the index of the first argument that has not been taken.
    fn take(js: &mut Context, call: &Call, next: &mut usize) -> JsResult<Self>;
}

impl<T: FromJs> Parameter for T {
    const LENGTH: usize = T::IS_REQUIRED as usize;

    #[inline(always)]
    fn take(js: &mut Context, call: &Call, next: &mut usize) -> JsResult<Self> {
        *next += 1;
        T::from_raw(js, Raw(call.argument(*next - 1)))
    }
}

impl<T: FromJs> Parameter for This<T> {
    #[inline(always)]
    fn take(js: &mut Context, call: &Call, _: &mut usize) -> JsResult<Self> {
        T::from_raw(js, Raw(call.this.or_undefined())).map(Self)
    }
}

impl<T: FromJs> Parameter for Rest<T> {
    fn take(js: &mut Context, call: &Call, next: &mut usize) -> JsResult<Self> {
        let rest = call.rest(std::mem::replace(next, call.arguments.len()));
        js.convert_each(rest.len(), |_, index| Ok(Raw(rest[index])))
            .map(Self)
    }
}

/// A Rust function or closure that scripts can call. Only this crate implements it.
///
/// It is `Fn + Send + 'static`. Its first parameter may be `&mut Context`. Up to twelve more are
/// [`FromJs`], [`This`] or [`Rest`], and need their types written out. A missing argument is
/// `undefined`, which suits an `Option`. The result is [`IntoJs`], so an `Err` is thrown.
///
/// ```
/// use upshift::{Context, Function, Isolate, Rest};
///
/// let mut js = Isolate::new()?;
/// js.set_function("sum", |Rest(terms): Rest<f64>| terms.iter().sum::<f64>())?;
/// js.set_function("parse", |text: String, radix: Option<u32>| {
///     i64::from_str_radix(&text, radix.unwrap_or(10).clamp(2, 36))
/// })?;
/// js.set_function("twice", |js: &mut Context, step: Function, start: f64| {
///     let once: f64 = step.call(js, (start,))?;
///     step.call::<f64>(js, (once,))
/// })?;
/// assert_eq!(js.eval::<i32>("twice((x) => sum(x, 1, 2), parse('ff', 16))")?, 261);
/// # Ok::<(), upshift::Error>(())
/// ```
///
/// The closure is dropped when the function is collected. A handle that it captures is a root, so a
/// closure that can reach its own function stays until the isolate is dropped.
#[diagnostic::on_unimplemented(
    note = "a host function is `Fn + Send + 'static`, with typed parameters that are `FromJs` \
            (after an optional `&mut Context`) and a result that is `IntoJs`"
)]
pub trait HostFunction<Signature>: Send + 'static {
    #[doc(hidden)]
    const LENGTH: usize;

    #[doc(hidden)]
    fn invoke(&self, js: &mut Context, call: &Call) -> JsResult<runtime::Value>;
}

/// In a signature, stands for a first parameter `&mut Context`.
pub struct WithContext;

macro_rules! signatures {
    () => { signatures!(@); };
    ($first:ident $($rest:ident)*) => {
        signatures!(@ $first $($rest)*);
        signatures!($($rest)*);
    };
    (@ $($name:ident)*) => {
        #[allow(non_snake_case, unused_variables, reason = "each value is named after its type")]
        impl<$($name: IntoJs),*> Arguments for ($($name,)*) {
            #[inline(always)]
            fn lend<T>(
                self,
                js: &mut Context,
                run: impl FnOnce(&mut runtime::Isolate, &[runtime::Value]) -> JsResult<T>,
            ) -> JsResult<T> {
                let ($($name,)*) = self;
                let arguments = [$($name.into_raw(js)?.0),*];
                run(js.raw_mut(), &arguments)
            }
        }

        signatures!(@function (), js, (), (), $($name)*);
        signatures!(@function WithContext, js, (&mut Context,), (js,), $($name)*);
    };
    (@function $marker:ty, $js:ident, ($($leading:tt)*), ($($passed:tt)*), $($name:ident)*) => {
        #[allow(non_snake_case, unused_variables, reason = "each value is named after its type")]
        impl<Closure, Output, $($name),*> HostFunction<($marker, fn($($name),*) -> Output)> for Closure
        where
            Closure: Fn($($leading)* $($name),*) -> Output + Send + 'static,
            Output: IntoJs,
            $($name: Parameter,)*
        {
            const LENGTH: usize = 0 $(+ $name::LENGTH)*;

            #[inline(always)]
            fn invoke(&self, $js: &mut Context, call: &Call) -> JsResult<runtime::Value> {
                let next = &mut 0usize;
                $(let $name = $name::take($js, call, next)?;)*
                Ok(self($($passed)* $($name),*).into_raw($js)?.0)
            }
        }
    };
}

signatures!(A B C D E F G H I J K L);
