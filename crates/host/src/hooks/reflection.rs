//! The binding `engine`: what `util.inspect` and its like must see without running a script.

use std::time::{Duration, Instant};

use upshift::internal::builtins::zone::{self, Zone};
use upshift::internal::builtins::{self, jobs, promise};
use upshift::internal::runtime::*;
use upshift::{Context, Result, internal};
use upshift_bytecode::FunctionKind;

static FUNCTIONS: &[NativeFunction] = &[
    NativeFunction::new("typeOf", 1, |isolate, call| {
        let name = type_of(isolate, call.argument(0));
        Ok(PropertyKey::from_str(isolate, name).to_value(isolate))
    }),
    NativeFunction::new("namedKeys", 1, named_keys),
    NativeFunction::new("describeTemporal", 1, |isolate, call| {
        let text = internal::describe_temporal(isolate, call.argument(0));
        Ok(JsString::new(isolate, &text.unwrap_or_default()).into())
    }),
    NativeFunction::new("proxyParts", 1, |isolate, call| {
        let proxy: Proxy = call.argument(0).expect();
        let is_revoked = proxy.handler().is_null();
        let target = if is_revoked {
            Value::NULL
        } else {
            proxy.target()
        };
        Ok(Array::from_values(isolate, &[target, proxy.handler()]).into())
    }),
    NativeFunction::new("promiseState", 1, |isolate, call| {
        let promise: Promise = call.argument(0).expect();
        let (status, result) = match promise::settlement_of(promise) {
            None => ("pending", Value::UNDEFINED),
            Some(Ok(value)) => ("fulfilled", value),
            Some(Err(reason)) => ("rejected", reason),
        };
        let status = JsString::new(isolate, status).into();
        Ok(Array::from_values(isolate, &[status, result]).into())
    }),
    NativeFunction::new("iteratorItems", 1, iterator_items),
    NativeFunction::new("asyncContext", 0, |isolate, _| {
        Ok(jobs::continuation_data(isolate))
    }),
    NativeFunction::new("setAsyncContext", 1, |isolate, call| {
        jobs::set_continuation_data(isolate, call.argument(0));
        Ok(Value::UNDEFINED)
    }),
    // The bytes of the heap that are committed and in use, those outside it, and its limit.
    NativeFunction::new("heapSizes", 0, |isolate, _| {
        let heap = isolate.heap_statistics();
        let used = heap.young_bytes + heap.old_bytes;
        let sizes = [
            heap.committed_bytes,
            used,
            heap.external_bytes,
            heap.heap_limit,
        ];
        let sizes = sizes.map(|size| Value::number(isolate, size as f64));
        Ok(Array::from_values(isolate, &sizes).into())
    }),
];

pub fn install(js: &mut Context, binding: &upshift::Object) -> Result<()> {
    binding.set_function(js, "collectGarbage", Context::collect_garbage)?;
    binding.set_function(
        js,
        "setTimeZone",
        |js: &mut Context, name: Option<String>| {
            let zone = name.map_or_else(Zone::system, |name| Zone::from_variable(&name));
            zone::set_local(internal::isolate(js), zone);
        },
    )?;
    internal::enter(js, |isolate| {
        let binding: Object = internal::open(isolate, binding)?.expect();
        for native in FUNCTIONS {
            let key = PropertyKey::from_str(isolate, native.name);
            let function = Function::native(isolate, native, Value::UNDEFINED);
            binding.install(isolate, key, function, Details::PLAIN);
        }
        Ok(())
    })
}

pub fn is_handled(js: &mut Context, promise: &upshift::Promise) -> Result<bool> {
    internal::enter(js, |isolate| {
        let promise: Promise = internal::open(isolate, promise)?.expect();
        Ok(promise.is_handled() != 0)
    })
}

pub fn memory_limit(js: &Context) -> Option<usize> {
    internal::isolate(js).options.memory_limit
}

/// How much of a wait is left to it before the program's time limit.
pub fn within_time_limit(js: &Context, wait: Duration) -> Duration {
    let left = internal::deadline(js).map(|end| end.saturating_duration_since(Instant::now()));
    left.map_or(wait, |left| left.min(wait))
}

/// Waits until the deadline, or until an `Atomics.waitAsync` ends.
pub fn sleep(js: &mut Context, deadline: Instant) -> Result<()> {
    internal::enter(js, |isolate| {
        builtins::sleep(isolate, Some(deadline));
        Ok(())
    })
}

/// The names are those of `util.types`.
fn type_of(isolate: &Isolate, value: Value) -> &'static str {
    let Some(object) = value.as_object() else {
        return "Primitive";
    };
    match object.shape().instance_type() {
        InstanceType::Array => "Array",
        InstanceType::Arguments | InstanceType::MappedArguments => "ArgumentsObject",
        InstanceType::ArrayBuffer if value.expect::<ArrayBuffer>().is_shared() => {
            "SharedArrayBuffer"
        }
        InstanceType::ArrayBuffer => "ArrayBuffer",
        InstanceType::DataView => "DataView",
        InstanceType::Date => "Date",
        InstanceType::Error => "NativeError",
        InstanceType::Generator => "GeneratorObject",
        InstanceType::Map => "Map",
        InstanceType::MapIterator => "MapIterator",
        InstanceType::ModuleNamespace => "ModuleNamespaceObject",
        InstanceType::Promise => "Promise",
        InstanceType::Proxy => "Proxy",
        InstanceType::RegExp => "RegExp",
        InstanceType::Set => "Set",
        InstanceType::SetIterator => "SetIterator",
        InstanceType::TypedArray => "TypedArray",
        InstanceType::WeakMap => "WeakMap",
        InstanceType::WeakRef => "WeakRef",
        InstanceType::WeakSet => "WeakSet",
        InstanceType::Wrapper => match value.expect::<Wrapper>().value().variant() {
            Variant::Boolean(_) => "BooleanObject",
            Variant::Number(_) => "NumberObject",
            Variant::String(_) => "StringObject",
            Variant::Symbol(_) => "SymbolObject",
            _ => "BigIntObject",
        },
        InstanceType::Branded if internal::describe_temporal(isolate, value).is_some() => {
            "Temporal"
        }
        _ if value.is_callable() => function_type(isolate, value),
        _ => "Object",
    }
}

fn function_type(isolate: &Isolate, value: Value) -> &'static str {
    let site = value.cast().map(Function::site);
    let site = site.filter(|site| site.native_function().is_none());
    let Some(template) = site.and_then(|site| site.template(isolate)) else {
        return "Function";
    };
    match (template.kind, template.is_async, template.is_generator) {
        (FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor, ..) => "Class",
        (_, true, true) => "AsyncGeneratorFunction",
        (_, true, false) => "AsyncFunction",
        (_, false, true) => "GeneratorFunction",
        (_, false, false) => "Function",
    }
}

/// The own keys of an array or a typed array, other than its indices, which may be millions.
fn named_keys(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object: Object = call.argument(0).expect();
    let keys = Array::empty(isolate);
    if call.argument(0).is::<Array>() {
        keys.push(isolate, names::LENGTH.to_value(isolate))?;
    }
    let mut names: Vec<Name> = object
        .named_properties(isolate)
        .into_iter()
        .map(|(name, _)| name)
        .filter(|&name| !name.is_private(isolate))
        .filter(|&name| !call.argument(0).is::<Array>() || name != names::LENGTH.name())
        .collect();
    names.sort_by_key(|name| name.as_symbol(isolate).is_some());
    for name in names {
        keys.push(isolate, name.to_value(isolate))?;
    }
    Ok(keys.into())
}

/// What an iterator of a map or a set has yet to give, and whether those are pairs.
fn iterator_items(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let items = Array::empty(isolate);
    macro_rules! look_ahead {
        ($iterator:expr) => {{
            let iterator = $iterator;
            let (iterated, index) = (iterator.iterated(), iterator.index());
            while let Some(item) = iterator.step(isolate) {
                items.push(isolate, item)?;
            }
            iterator.set_iterated(iterated);
            iterator.set_index(index);
            iterator.kind() == IterationKind::Entries as i32
        }};
    }
    let are_pairs = match call.argument(0).cast::<MapIterator>() {
        Some(iterator) => look_ahead!(iterator),
        None => look_ahead!(call.argument(0).expect::<SetIterator>()),
    };
    Ok(Array::from_values(isolate, &[items.into(), are_pairs.into()]).into())
}
