//! The signatures of methods.

use std::cell::RefCell;

use upshift_runtime::{self as runtime, Call, External, JsResult};

use super::{Class, counted_bytes, in_use};
use crate::convert::{Parameter, WithContext};
use crate::{Context, IntoJs};

/// A Rust function or closure that is a method of a [`Class`]. Only this crate implements it.
///
/// Its first parameter is `&T` or `&mut T`, and the rest are those of a
/// [`HostFunction`](crate::HostFunction). A receiver of another type is a `TypeError`. So is one that
/// is borrowed in a way that conflicts, as when a method calls a script that calls it again.
#[diagnostic::on_unimplemented(
    note = "a method takes `&Self` or `&mut Self`, and then what a host function takes"
)]
pub trait Method<T, Signature>: Send + 'static {
    #[doc(hidden)]
    const LENGTH: usize;

    #[doc(hidden)]
    fn invoke(&self, js: &mut Context, call: &Call) -> JsResult<runtime::Value>;
}

/// In a signature, stands for a first parameter `&T`.
pub struct Shared;
/// In a signature, stands for a first parameter `&mut T`.
pub struct Exclusive;

impl Shared {
    #[inline(always)]
    fn lend<T: Class, R>(
        js: &mut Context,
        store: External,
        run: impl FnOnce(&T, &mut Context) -> R,
    ) -> JsResult<R> {
        let result = js.with_external(store, |js, cell: &RefCell<T>| {
            cell.try_borrow().ok().map(|this| run(&this, js))
        });
        result.flatten().ok_or_else(|| in_use::<T>().throw(js))
    }
}

impl Exclusive {
    #[inline(always)]
    fn lend<T: Class, R>(
        js: &mut Context,
        store: External,
        run: impl FnOnce(&mut T, &mut Context) -> R,
    ) -> JsResult<R> {
        let result = js.with_external(store, |js, cell: &RefCell<T>| {
            let mut this = cell.try_borrow_mut().ok()?;
            let result = run(&mut this, js);
            store.recount(js.raw(), counted_bytes(&*this));
            Some(result)
        });
        result.flatten().ok_or_else(|| in_use::<T>().throw(js))
    }
}

macro_rules! signatures {
    () => { signatures!(@); };
    ($first:ident $($rest:ident)*) => {
        signatures!(@ $first $($rest)*);
        signatures!($($rest)*);
    };
    (@ $($name:ident)*) => {
        signatures!(@method Shared, (), js, (&T,), (), $($name)*);
        signatures!(@method Shared, WithContext, js, (&T, &mut Context,), (js,), $($name)*);
        signatures!(@method Exclusive, (), js, (&mut T,), (), $($name)*);
        signatures!(@method Exclusive, WithContext, js, (&mut T, &mut Context,), (js,), $($name)*);
    };
    (@method $access:ident, $marker:ty, $js:ident, ($($leading:tt)*), ($($passed:tt)*), $($name:ident)*) => {
        #[allow(non_snake_case, unused_variables, reason = "each value is named after its type")]
        impl<T: Class, Closure, Output, $($name),*> Method<T, ($access, $marker, fn($($name),*) -> Output)> for Closure
        where
            Closure: Fn($($leading)* $($name),*) -> Output + Send + 'static,
            Output: IntoJs,
            $($name: Parameter,)*
        {
            const LENGTH: usize = 0 $(+ $name::LENGTH)*;

            #[inline(always)]
            fn invoke(&self, $js: &mut Context, call: &Call) -> JsResult<runtime::Value> {
                let (store, next) = ($js.store_of::<T>(call.this.or_undefined())?, &mut 0usize);
                $(let $name = $name::take($js, call, next)?;)*
                let result = $access::lend::<T, _>($js, store, |this, $js| self(this, $($passed)* $($name),*))?;
                Ok(result.into_raw($js)?.0)
            }
        }
    };
}

signatures!(A B C D E F G H I J K L);
