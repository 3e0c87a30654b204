//! Builtin objects that are too rare to have a heap type of their own.

use upshift_runtime::*;

/// What a `Branded` object is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brand {
    AsyncFromSyncIterator,
    CallSite,
    RawJson,
    RegExpStringIterator,
    IteratorWrapper,
    DisposableStack,
    AsyncDisposableStack,
    /// An instance of one of the host's classes.
    Host,
    /// An object of `Intl`, whose state tells its class.
    Intl,

    // Temporal's classes.
    Duration,
    Instant,
    PlainDate,
    PlainDateTime,
    PlainMonthDay,
    PlainTime,
    PlainYearMonth,
    ZonedDateTime,
}

impl Brand {
    pub fn create(self, isolate: &Isolate, prototype: Object, state: impl Into<Value>) -> Branded {
        let object: Branded = Object::of_type(isolate, prototype);
        object.set_brand(self as i32);
        object.set_state(state.into());
        object
    }

    /// The value, if it has this brand.
    #[inline]
    pub fn check(self, value: Value) -> Option<Branded> {
        value
            .cast::<Branded>()
            .filter(|object| object.brand() == self as i32)
    }

    /// The receiver, or a TypeError if it lacks this brand.
    #[inline]
    pub fn this(self, isolate: &Isolate, call: &Call) -> JsResult<Branded> {
        self.check(call.this)
            .ok_or_else(|| call.incompatible_receiver(isolate))
    }
}
