//! Settling promises, and running their reactions.
//!
//! A reaction has two *handlers*, each a function, undefined, or the generator of an `await`. It
//! also has a *taker* of the handler's result: a promise, a pair of functions, or undefined.

use upshift_runtime::*;

use crate::generator;
use crate::jobs::{self, Job};

/// A value, or the reason for a rejection.
pub type Settlement = Result<Value, Value>;

const PENDING: i32 = 0;
const FULFILLED: i32 = 1;
const REJECTED: i32 = 2;

// The items of a reaction. The list runs from the newest.
const NEXT: u32 = 0;
const ON_FULFILLED: u32 = 1;
const ON_REJECTED: u32 = 2;
const TAKER: u32 = 3;
/// It is left out if there is none.
const CONTINUATION_DATA: u32 = 4;

#[inline(always)]
pub(super) fn plain_shape(isolate: &Isolate) -> Shape {
    isolate.realm().cached(Cached::Promise, || {
        Shape::root(
            isolate,
            isolate.intrinsic(Intrinsic::PromisePrototype),
            Blueprint::new(InstanceType::Promise),
        )
    })
}

#[inline]
pub fn new_promise(isolate: &Isolate) -> Promise {
    Object::allocate(isolate, plain_shape(isolate))
        .as_value()
        .expect()
}

/// None while it is pending.
pub fn settlement_of(promise: Promise) -> Option<Settlement> {
    match promise.state() {
        PENDING => None,
        FULFILLED => Some(Ok(promise.result())),
        _ => Some(Err(promise.result())),
    }
}

/// Turns an exception into a reason. A termination goes on.
#[inline]
pub(crate) fn attempt<T>(isolate: &Isolate, result: JsResult<T>) -> JsResult<Result<T, Value>> {
    result.map_or_else(
        |thrown| isolate.catch(thrown).map(Err),
        |value| Ok(Ok(value)),
    )
}

#[inline]
fn schedule(
    isolate: &Isolate,
    [on_fulfilled, on_rejected]: [Value; 2],
    taker: Value,
    settlement: Settlement,
    data: Value,
) {
    match settlement {
        Ok(value) => jobs::enqueue(isolate, Job::Fulfill, [on_fulfilled, value, taker], data),
        Err(reason) => jobs::enqueue(isolate, Job::Reject, [on_rejected, reason, taker], data),
    }
}

/// FulfillPromise or RejectPromise, for one that is pending.
pub fn settle(isolate: &Isolate, promise: Promise, settlement: Settlement) {
    promise.set_state(if settlement.is_ok() {
        FULFILLED
    } else {
        REJECTED
    });
    promise.set_result(settlement.unwrap_or_else(|reason| reason));
    let (mut newest, mut oldest) = (promise.reactions(), Value::ZERO);
    promise.set_reactions(Value::ZERO);
    while let Some(reaction) = newest.cast::<FixedArray>() {
        newest = reaction.get(NEXT);
        reaction.set(NEXT, std::mem::replace(&mut oldest, reaction.into()));
    }
    while let Some(reaction) = oldest.cast::<FixedArray>() {
        let data = match reaction.length() {
            CONTINUATION_DATA => Value::ZERO,
            _ => reaction.get(CONTINUATION_DATA),
        };
        schedule(
            isolate,
            [reaction.get(ON_FULFILLED), reaction.get(ON_REJECTED)],
            reaction.get(TAKER),
            settlement,
            data,
        );
        oldest = reaction.get(NEXT);
    }
    if settlement.is_err() && promise.is_handled() == 0 {
        let earlier = unhandled_rejections(isolate)
            .next()
            .map_or(Value::ZERO, Value::from);
        isolate.set_root(
            Root::RejectedPromises,
            FixedArray::from_values(isolate, &[earlier, promise.into()]),
        );
    }
}

/// The links, each of the one before and a promise, whose promises still have no handler.
fn unhandled_rejections(isolate: &Isolate) -> impl Iterator<Item = FixedArray> {
    let links = std::iter::successors(
        isolate.root(Root::RejectedPromises).cast(),
        |link: &FixedArray| link.get(0).cast(),
    );
    links.filter(|link| link.get(1).expect::<Promise>().is_handled() == 0)
}

/// The reason of the first promise that was rejected since the last call, and has no handler yet.
pub fn take_unhandled_rejection(isolate: &Isolate) -> Option<Value> {
    let first = unhandled_rejections(isolate).last();
    isolate.set_root(Root::RejectedPromises, Value::ZERO);
    Some(first?.get(1).expect::<Promise>().result())
}

/// All the promises that were rejected since the last call and have no handler, oldest first.
pub fn take_unhandled_rejections(isolate: &Isolate) -> FixedArray {
    let newest_first: Vec<_> = unhandled_rejections(isolate).collect();
    isolate.set_root(Root::RejectedPromises, Value::ZERO);
    FixedArray::collect(isolate, newest_first.iter().rev().map(|link| link.get(1)))
}

/// What a promise's resolve function does.
pub fn resolve(isolate: &mut Isolate, promise: Promise, resolution: Value) -> JsResult<()> {
    let then = match resolution.as_object() {
        None => Ok(Value::UNDEFINED),
        Some(_) if resolution == promise.into() => {
            Err(isolate.type_error("Chaining cycle detected for promise #<Promise>"))
        }
        Some(thenable) => thenable.get(isolate, names::THEN),
    };
    match attempt(isolate, then)? {
        Ok(then) if then.is_callable() => {
            let data = jobs::continuation_data(isolate);
            jobs::enqueue(
                isolate,
                Job::Adopt,
                [promise.into(), resolution, then],
                data,
            )
        }
        Ok(_) => settle(isolate, promise, Ok(resolution)),
        Err(reason) => settle(isolate, promise, Err(reason)),
    }
    Ok(())
}

/// The pair shares an array that holds the promise, until either is first called.
fn claim(call: &Call) -> Option<Promise> {
    let shared: FixedArray = call.captured().expect();
    let promise = shared.get(0).cast();
    shared.set(0, Value::UNDEFINED);
    promise
}

static RESOLVE: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    claim(call)
        .map_or(Ok(()), |promise| {
            resolve(isolate, promise, call.argument(0))
        })
        .map(|()| Value::UNDEFINED)
});

static REJECT: NativeFunction = NativeFunction::new("", 1, |isolate, call| {
    claim(call)
        .into_iter()
        .for_each(|promise| settle(isolate, promise, Err(call.argument(0))));
    Ok(Value::UNDEFINED)
});

pub(super) fn resolving_functions(isolate: &Isolate, promise: Promise) -> [Value; 2] {
    let shared = FixedArray::from_values(isolate, &[promise.into()]);
    let make = |native| Function::native(isolate, native, shared).into();
    [make(&RESOLVE), make(&REJECT)]
}

/// Calls an executor or a `then` with resolving functions, and rejects if it throws.
pub(super) fn run_resolver(
    isolate: &mut Isolate,
    promise: Promise,
    resolver: Value,
    this: Value,
) -> JsResult<()> {
    let functions = resolving_functions(isolate, promise);
    let result = resolver.call(isolate, this, &functions);
    match attempt(isolate, result)? {
        Ok(_) => Ok(()),
        Err(reason) => functions[1]
            .call(isolate, Value::UNDEFINED, &[reason])
            .map(drop),
    }
}

/// NewPromiseResolveThenableJob.
pub(crate) fn adopt(
    isolate: &mut Isolate,
    promise: Promise,
    thenable: Value,
    then: Value,
) -> JsResult<()> {
    let site = then.cast().map(Function::site).filter(|site| {
        site.holder_intrinsic() == Intrinsic::PromisePrototype && site.realm() == isolate.realm()
    });
    let is_original = site
        .and_then(ClosureSite::native_function)
        .is_some_and(|native| native.name == "then");
    match thenable.cast::<Promise>() {
        Some(source) if is_original && super::is_plain(isolate, *source) => {
            subscribe(isolate, source, [Value::UNDEFINED; 2], promise.into())
        }
        _ => run_resolver(isolate, promise, then, thenable)?,
    }
    Ok(())
}

/// PerformPromiseThen.
#[inline]
pub(crate) fn subscribe(isolate: &Isolate, promise: Promise, handlers: [Value; 2], taker: Value) {
    promise.set_is_handled(1);
    let data = jobs::continuation_data(isolate);
    if let Some(settlement) = settlement_of(promise) {
        return schedule(isolate, handlers, taker, settlement, data);
    }
    let items = [promise.reactions(), handlers[0], handlers[1], taker, data];
    let length = CONTINUATION_DATA as usize + usize::from(data != Value::ZERO);
    promise.set_reactions(FixedArray::from_values(isolate, &items[..length]).into());
}

/// NewPromiseReactionJob.
pub(crate) fn react(
    isolate: &mut Isolate,
    handler: Value,
    mut settlement: Settlement,
    taker: Value,
) -> JsResult<()> {
    if let Some(generator) = handler.cast() {
        isolate.set_root(Root::RunningJob, generator);
        return generator::resume_awaiting(isolate, generator, settlement);
    }
    isolate.set_root(Root::RunningJob, taker);
    if !handler.is_undefined() {
        let result = handler.call(
            isolate,
            Value::UNDEFINED,
            &[settlement.unwrap_or_else(|reason| reason)],
        );
        settlement = attempt(isolate, result)?;
    }
    match (
        taker.cast::<Promise>(),
        taker.cast::<FixedArray>(),
        settlement,
    ) {
        (Some(promise), _, Ok(value)) => resolve(isolate, promise, value)?,
        (Some(promise), _, Err(_)) => settle(isolate, promise, settlement),
        (_, Some(functions), Ok(value) | Err(value)) => drop(
            functions
                .get(settlement.is_err().into())
                .call(isolate, Value::UNDEFINED, &[value])?,
        ),
        (None, None, _) => {}
    }
    Ok(())
}

/// The async function that is next to hear of a failure of `start`, a promise or an async
/// function's generator, as long as each promise on the way has only one reaction.
pub(crate) fn awaiting(start: Value) -> Option<Generator> {
    /// Promises can wait for each other in a ring.
    const MOST_LINKS: usize = 64;
    let mut link = start.cast().map_or(start, Generator::driver);
    for _ in 0..MOST_LINKS {
        let reaction: FixedArray = link.cast::<Promise>()?.reactions().cast()?;
        let handler = reaction.get(ON_REJECTED);
        if !reaction.get(NEXT).is_smi() {
            return None;
        }
        if let Some(generator) = handler.cast() {
            return Some(generator);
        }
        let rejects = handler.cast::<Function>().filter(|function| {
            function
                .site()
                .native_function()
                .is_some_and(|native| std::ptr::eq(native, &REJECT))
        });
        link = match rejects {
            Some(function) => function.context().expect::<FixedArray>().get(0),
            None => reaction.get(TAKER),
        };
    }
    None
}
