//! The `Promise` constructor and its prototype. `state` has the abstract operations.

mod state;

pub use state::{
    Settlement, new_promise, resolve, settle, settlement_of, take_unhandled_rejection,
    take_unhandled_rejections,
};
pub(crate) use state::{adopt, attempt, awaiting, react, subscribe};
use upshift_runtime::*;

use crate::common::{SPECIES, prototype_for};

const SOURCE: &str = include_str!("promise.js");

pub(crate) static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Promise", 1, construct),
    &[&[
        Property::prototype(Intrinsic::PromisePrototype),
        Property::hosted("all", 1, SOURCE, "all"),
        Property::hosted("allSettled", 1, SOURCE, "allSettled"),
        Property::hosted("any", 1, SOURCE, "any"),
        Property::method("resolve", 1, |isolate, call| {
            coerce_with(isolate, object_receiver(isolate, call)?, call.argument(0))
        }),
        Property::method("withResolvers", 0, |isolate, call| {
            Capability::new(isolate, call.this).map(|capability| capability.to_object(isolate))
        }),
        Property::hosted("race", 1, SOURCE, "race"),
        Property::method("reject", 1, reject),
        Property::hosted("try", 1, SOURCE, "attempt"),
        SPECIES,
    ]],
);

pub(crate) static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::Promise),
    Property::method("then", 2, then),
    Property::hosted("catch", 1, SOURCE, "onRejection"),
    Property::hosted("finally", 1, SOURCE, "onSettlement"),
    Property::to_string_tag("Promise"),
]]);

pub(crate) const NATIVES: &[Property] = &[
    Property::method("newPromiseCapability", 1, |isolate, call| {
        Capability::new(isolate, call.argument(0)).map(|capability| capability.to_object(isolate))
    }),
    Property::method("promiseResolve", 2, |isolate, call| {
        coerce_with(isolate, call.argument(0), call.argument(1))
    }),
    Property::method("promiseSpecies", 1, |isolate, call| {
        species(isolate, call.argument(0).expect())
    }),
    Property::method("newAllRejectedError", 1, |isolate, call| {
        let error = isolate.new_error(
            Intrinsic::AggregateErrorPrototype,
            "All promises were rejected",
        );
        error.install(isolate, names::ERRORS, call.argument(0), Details::HIDDEN);
        Ok(error.into())
    }),
    Property::method("applyFunction", 3, |isolate, call| {
        let values = call.argument(2).to_argument_list(isolate)?;
        isolate.with_slice(values.iter(), |isolate, values| {
            call.argument(0).call(isolate, call.argument(1), values)
        })
    }),
    Property::hosted("combinePromises", 4, SOURCE, "combinePromises"),
];

static ORIGINAL_SPECIES: Watch = Watch {
    id: WatchId::PromiseSpecies,
    original: &[
        (Intrinsic::PromisePrototype, names::CONSTRUCTOR),
        (Intrinsic::Promise, names::SYMBOL_SPECIES),
    ],
    absent: &[],
};

/// Whether it is a promise whose `constructor` and species are known to be this realm's `Promise`.
#[inline(always)]
fn is_plain(isolate: &Isolate, promise: Object) -> bool {
    promise.shape() == state::plain_shape(isolate)
        && isolate.realm().holds(isolate, &ORIGINAL_SPECIES)
}

fn object_receiver(isolate: &Isolate, call: &Call) -> JsResult<Value> {
    if call.this.is_object() {
        Ok(call.this)
    } else {
        Err(isolate.type_error(format!(
            "{} called on non-object",
            call.callee_name(isolate)
        )))
    }
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if call.new_target.is_none() {
        return Err(isolate.type_error("Promise constructor cannot be invoked without 'new'"));
    }
    let executor = call.argument(0);
    if !executor.is_callable() {
        return Err(isolate.type_error(format!(
            "Promise resolver {} is not a function",
            executor.describe(isolate)
        )));
    }
    let promise = if call.new_target == Some(call.callee) {
        new_promise(isolate)
    } else {
        let prototype = prototype_for(isolate, call, Intrinsic::PromisePrototype)?;
        Object::of_type(isolate, prototype)
    };
    state::run_resolver(isolate, promise, executor, Value::UNDEFINED)?;
    Ok(promise.into())
}

/// A PromiseCapability.
#[derive(Clone, Copy)]
struct Capability {
    promise: Value,
    resolve: Value,
    reject: Value,
}

static EXECUTOR: NativeFunction = NativeFunction::new("", 2, |isolate, call| {
    let functions: FixedArray = call.captured().expect();
    if functions.iter().any(|function| !function.is_undefined()) {
        return Err(isolate
            .type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    (0..2).for_each(|index| functions.set(index, call.argument(index as usize)));
    Ok(Value::UNDEFINED)
});

impl Capability {
    fn new(isolate: &mut Isolate, constructor: Value) -> JsResult<Self> {
        if isolate
            .realm()
            .is_intrinsic(constructor, Intrinsic::Promise)
        {
            let promise = new_promise(isolate);
            let [resolve, reject] = state::resolving_functions(isolate, promise);
            return Ok(Self {
                promise: promise.into(),
                resolve,
                reject,
            });
        }
        let functions = FixedArray::filled(isolate, 2, Value::UNDEFINED);
        let executor = Function::native(isolate, &EXECUTOR, functions);
        let promise = constructor
            .construct(isolate, &[executor.into()], constructor)?
            .into();
        if !functions.iter().all(Value::is_callable) {
            return Err(isolate.type_error("Promise resolve or reject function is not callable"));
        }
        Ok(Self {
            promise,
            resolve: functions.get(0),
            reject: functions.get(1),
        })
    }

    fn to_object(self, isolate: &Isolate) -> Value {
        let realm = isolate.realm();
        let shape = realm.cached(Cached::PromiseCapability, || {
            let keys =
                ["promise", "resolve", "reject"].map(|key| PropertyKey::from_str(isolate, key));
            realm.literal_shape(isolate, &keys)
        });
        Object::with_fields(isolate, shape, [self.promise, self.resolve, self.reject]).into()
    }
}

/// PromiseResolve, with this realm's `Promise`.
#[inline]
pub(crate) fn coerce(isolate: &mut Isolate, value: Value) -> JsResult<Promise> {
    match value.cast::<Promise>() {
        Some(promise) if is_plain(isolate, *promise) => Ok(promise),
        _ => coerce_with(isolate, isolate.intrinsic(Intrinsic::Promise).into(), value)
            .map(Value::expect),
    }
}

fn coerce_with(isolate: &mut Isolate, constructor: Value, value: Value) -> JsResult<Value> {
    let is_intrinsic = isolate
        .realm()
        .is_intrinsic(constructor, Intrinsic::Promise);
    if let Some(promise) = value.cast::<Promise>()
        && (is_intrinsic && is_plain(isolate, *promise)
            || promise.get(isolate, names::CONSTRUCTOR)? == constructor)
    {
        return Ok(value);
    }
    if is_intrinsic {
        let promise = new_promise(isolate);
        return resolve(isolate, promise, value).map(|()| promise.into());
    }
    let capability = Capability::new(isolate, constructor)?;
    capability
        .resolve
        .call(isolate, Value::UNDEFINED, &[value])?;
    Ok(capability.promise)
}

fn reject(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let capability = Capability::new(isolate, object_receiver(isolate, call)?)?;
    capability
        .reject
        .call(isolate, Value::UNDEFINED, &[call.argument(0)])?;
    Ok(capability.promise)
}

#[inline]
fn species(isolate: &mut Isolate, promise: Object) -> JsResult<Value> {
    if is_plain(isolate, promise) {
        Ok(isolate.intrinsic(Intrinsic::Promise).into())
    } else {
        crate::common::species_constructor(isolate, promise, Intrinsic::Promise)
    }
}

fn then(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let promise: Promise = call.this_as(isolate)?;
    let constructor = species(isolate, *promise)?;
    let (derived, taker) = if isolate
        .realm()
        .is_intrinsic(constructor, Intrinsic::Promise)
    {
        let derived = new_promise(isolate).into();
        (derived, derived)
    } else {
        let capability = Capability::new(isolate, constructor)?;
        (
            capability.promise,
            FixedArray::from_values(isolate, &[capability.resolve, capability.reject]).into(),
        )
    };
    let handlers = [0, 1].map(|index| {
        Some(call.argument(index))
            .filter(|handler| handler.is_callable())
            .unwrap_or(Value::UNDEFINED)
    });
    subscribe(isolate, promise, handlers, taker);
    Ok(derived)
}
