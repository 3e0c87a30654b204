//! The Rust functions that generated code calls, and the C wrappers in its numbered table.

mod calls;
mod control;
mod creation;
mod globals;
mod iteration;
mod literals;
mod operators;
mod properties;

use std::panic::{AssertUnwindSafe, catch_unwind};

use upshift_abi::entry::{Entry, MathEntry};

use self::{
    calls::*, control::*, creation::*, globals::*, iteration::*, literals::*, operators::*,
    properties::*,
};
use crate::cache::Slot;
use crate::heap::types::Field;
use crate::{Isolate, JsResult, Value};

/// Values on the stack at falling addresses.
#[derive(Clone, Copy)]
struct Registers(usize);

impl Registers {
    #[inline]
    fn get(self, index: u32) -> Value {
        // SAFETY: generated code passes as many as the bytecode says.
        Value::from_bits(unsafe { u64::load(self.0 - 8 * index as usize) })
    }

    #[inline]
    fn iter(self, count: u32) -> impl ExactSizeIterator<Item = Value> {
        (0..count).map(move |index| self.get(index))
    }
}

/// Values on the stack at rising addresses.
#[derive(Clone, Copy)]
struct Arguments(usize);

impl Arguments {
    #[inline]
    fn slice<'a>(self, count: u32) -> &'a [Value] {
        // SAFETY: generated code passes that many, in a frame that outlives the call.
        unsafe { std::slice::from_raw_parts(self.0 as *const Value, count as usize) }
    }
}

#[rustfmt::skip]
macro_rules! argument {
    ($word:ident, Value) => { Value::from_bits($word) };
    ($word:ident, Slot) => { Slot::at($word as usize) };
    ($word:ident, Registers) => { Registers($word as usize) };
    ($word:ident, Arguments) => { Arguments($word as usize) };
    ($word:ident, $integer:ident) => { $word as $integer };
}

trait Returned {
    fn word(self, isolate: &Isolate) -> u64;
}

impl Returned for Value {
    #[inline(always)]
    fn word(self, _: &Isolate) -> u64 {
        self.bits()
    }
}

impl Returned for usize {
    fn word(self, _: &Isolate) -> u64 {
        self as u64
    }
}

impl Returned for JsResult<Value> {
    /// Code without loops or calls has no checks of its own, and a step that was cut short by a
    /// termination has no result to give.
    #[inline(always)]
    fn word(self, isolate: &Isolate) -> u64 {
        let result = self.and_then(|value| isolate.check_termination().map(|()| value));
        result.unwrap_or(Value::EXCEPTION).bits()
    }
}

/// A panic must not unwind through generated frames. It poisons the isolate instead.
#[cold]
fn poison(isolate: &Isolate, entry: Entry, payload: Box<dyn std::any::Any + Send>) -> u64 {
    _ = isolate.poison(payload);
    match entry {
        // Their stubs go on to `Stub::Resume`, which would jump to where it last did.
        Entry::Unwind | Entry::DeoptimizeEager | Entry::DeoptimizeLazy => isolate.unwind(),
        // Its callers can't throw, and would write past the end of the old array.
        Entry::GrowProperties => std::process::abort(),
        _ => {}
    }
    Value::EXCEPTION.bits()
}

macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:ident $function:ident($($parameter:ident: $type:ident),*) -> $result:ident;)*) => {
        fn install_wrappers(isolate: &Isolate) {$({
            extern "C" fn wrapper(isolate: &mut Isolate, $($parameter: u64),*) -> u64 {
                let result = catch_unwind(AssertUnwindSafe(|| self::$function(isolate, $(argument!($parameter, $type)),*).word(isolate)));
                result.unwrap_or_else(|payload| poison(isolate, Entry::$name, payload))
            }
            isolate.set_cage_word(Entry::$name.offset(), wrapper as *const () as usize);
        })*}
    };
}

macro_rules! math_wrappers {
    ($($(#[$doc:meta])* $name:ident $function:ident($($parameter:ident),*);)*) => {
        fn install_math(isolate: &Isolate) {$({
            extern "C" fn wrapper($($parameter: f64),*) -> f64 {
                math::$function($($parameter),*)
            }
            isolate.set_cage_word(MathEntry::$name.offset(), wrapper as *const () as usize);
        })*}
    };
}

upshift_abi::for_each_entry!(wrappers);
upshift_abi::for_each_math_entry!(math_wrappers);

/// The same functions as the builtins use, so that every tier rounds alike.
mod math {
    pub use libm::{
        acos, asin, atan, atan2, cbrt, ceil, cos, cosh, exp, expm1, floor, log, log1p, log2, log10,
        sin, sinh, tan, tanh, trunc,
    };

    pub use crate::number::{pow, remainder, sign};

    pub fn hypot(x: f64, y: f64) -> f64 {
        crate::number::hypot(&[x, y])
    }

    pub fn wrap_to_int32(number: f64) -> f64 {
        crate::number::wrap_to_int32(number).into()
    }
}

pub(crate) fn install(isolate: &Isolate) {
    install_wrappers(isolate);
    install_math(isolate);
}
