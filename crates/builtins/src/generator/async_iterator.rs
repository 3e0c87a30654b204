//! The prototype of async iterators, and the wrapper that makes a synchronous iterator into one.

use upshift_runtime::*;

use super::Mode;
use crate::brand::Brand;
use crate::promise::{self, attempt};

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::method("@@asyncIterator", 0, |_, call| Ok(call.this)),
    Property::method("@@asyncDispose", 0, dispose),
]]);

pub static FROM_SYNC_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::method("next", 1, |isolate, call| {
        forward(isolate, call, Mode::Next)
    }),
    Property::method("return", 1, |isolate, call| {
        forward(isolate, call, Mode::Return)
    }),
    Property::method("throw", 1, |isolate, call| {
        forward(isolate, call, Mode::Throw)
    }),
]])
.inheriting(Intrinsic::AsyncIteratorPrototype);

/// The iterator of GetIterator(iterable, async).
pub fn get(isolate: &mut Isolate, iterable: Value) -> JsResult<Value> {
    let not_iterable = |isolate: &Isolate| {
        isolate.type_error(format!(
            "{} is not async iterable",
            isolate.describe_callee(iterable)
        ))
    };
    if iterable.is_nullish() {
        return Err(not_iterable(isolate));
    }
    if let Some(method) = iterable.get_method(isolate, names::SYMBOL_ASYNC_ITERATOR)? {
        let iterator = method.call(isolate, iterable, &[])?;
        return if iterator.is_object() {
            Ok(iterator)
        } else {
            Err(isolate.type_error("Result of the Symbol.asyncIterator method is not an object"))
        };
    }
    let method = iterable
        .get_method(isolate, names::SYMBOL_ITERATOR)?
        .ok_or_else(|| not_iterable(isolate))?;
    let record = IteratorRecord::from_method(isolate, iterable, method)?;
    Ok(from_sync(isolate, record).into())
}

/// CreateAsyncFromSyncIterator.
pub fn from_sync(isolate: &Isolate, record: IteratorRecord) -> Branded {
    let state = FixedArray::from_values(isolate, &[record.iterator.into(), record.next]);
    Brand::AsyncFromSyncIterator.create(
        isolate,
        isolate.intrinsic(Intrinsic::AsyncFromSyncIteratorPrototype),
        state,
    )
}

fn record_in(state: Value) -> IteratorRecord {
    let state: FixedArray = state.expect();
    IteratorRecord {
        iterator: state.get(0).expect(),
        next: state.get(1),
    }
}

/// Runs steps that settle a new promise, and rejects it if they throw.
fn promising(
    isolate: &mut Isolate,
    steps: impl FnOnce(&mut Isolate, Promise) -> JsResult<()>,
) -> JsResult<Value> {
    let promise = promise::new_promise(isolate);
    let result = steps(isolate, promise);
    if let Err(reason) = attempt(isolate, result)? {
        promise::settle(isolate, promise, Err(reason));
    }
    Ok(promise.into())
}

static WRAP_RESULT: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    Ok(Object::iterator_result(isolate, call.argument(0), call.captured().to_boolean()).into())
});

static CLOSE_AND_THROW: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    Err(record_in(call.captured()).close_after(isolate, isolate.throw(call.argument(0))))
});

static GIVE_UNDEFINED: NativeFunction = NativeFunction::new("", 1, |_, _| Ok(Value::UNDEFINED));

fn forward(isolate: &mut Isolate, call: &Call, mode: Mode) -> JsResult<Value> {
    let state = Brand::AsyncFromSyncIterator.this(isolate, call)?.state();
    let record = record_in(state);
    let iterator = record.iterator.as_value();
    promising(isolate, |isolate, promise| {
        let method = match mode {
            Mode::Next => Some(record.next),
            Mode::Return => iterator.get_method(isolate, names::RETURN)?,
            Mode::Throw => iterator.get_method(isolate, names::THROW)?,
        };
        let Some(method) = method else {
            if mode == Mode::Return {
                return promise::resolve(
                    isolate,
                    promise,
                    Object::iterator_result(isolate, call.argument(0), true).into(),
                );
            }
            record.close(isolate)?;
            return Err(isolate.type_error("The iterator does not provide a 'throw' method"));
        };
        let result = method.call(
            isolate,
            iterator,
            &call.arguments[..call.arguments.len().min(1)],
        )?;
        let result = result
            .as_object()
            .ok_or_else(|| isolate.not_iterator_result(result))?;
        let is_done = result.get(isolate, names::DONE)?.to_boolean();
        let value = result.get(isolate, names::VALUE)?;
        let closes = !is_done && mode != Mode::Return;
        let awaited = promise::coerce(isolate, value).map_err(|thrown| {
            if closes {
                record.close_after(isolate, thrown)
            } else {
                thrown
            }
        })?;
        let on_rejected = if closes {
            Function::native(isolate, &CLOSE_AND_THROW, state).into()
        } else {
            Value::UNDEFINED
        };
        promise::subscribe(
            isolate,
            awaited,
            [
                Function::native(isolate, &WRAP_RESULT, is_done).into(),
                on_rejected,
            ],
            promise.into(),
        );
        Ok(())
    })
}

fn dispose(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    promising(isolate, |isolate, promise| {
        let Some(method) = call.this.get_method(isolate, names::RETURN)? else {
            return promise::resolve(isolate, promise, Value::UNDEFINED);
        };
        let result = method.call(isolate, call.this, &[])?;
        let awaited = promise::coerce(isolate, result)?;
        promise::subscribe(
            isolate,
            awaited,
            [
                Function::native(isolate, &GIVE_UNDEFINED, Value::ZERO).into(),
                Value::UNDEFINED,
            ],
            promise.into(),
        );
        Ok(())
    })
}
