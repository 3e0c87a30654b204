//! Modules. A graph is loaded through the host, linked by sharing property cells, and evaluated.

mod evaluate;
mod link;
mod load;
mod namespace;

use std::sync::Arc;

pub use load::{Loader, set_loader};
pub(crate) use namespace::NamespaceMethods;
use upshift_bytecode::{ModuleTemplate, Text};
use upshift_runtime::*;

use crate::promise::{self, attempt};
use crate::{jobs, object};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    /// The modules that it asks for have not all been found.
    New,
    Unlinked,
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

fn status(module: Module) -> Status {
    use Status::*;
    [
        New,
        Unlinked,
        Linked,
        Evaluating,
        EvaluatingAsync,
        Evaluated,
    ][module.status() as usize]
}

fn set_status(module: Module, status: Status) {
    module.set_status(status as i32);
}

/// None for a module that was made from a value.
fn template(isolate: &Isolate, module: Module) -> Option<Arc<ModuleTemplate>> {
    Some(Arc::clone(module.data()?.get(isolate)))
}

fn requested(module: Module, index: u32) -> Module {
    module.requested().get(index).expect()
}

fn key_of(isolate: &Isolate, name: &Text) -> PropertyKey {
    PropertyKey::from_units(isolate, name.into())
}

/// Tables of cells have only names, and an export may be called "0".
fn table_name(isolate: &Isolate, key: PropertyKey) -> Name {
    match key {
        PropertyKey::Name(name) => name,
        PropertyKey::Index(index) => PropertyKey::from_str(isolate, &format!("\0{index}")).name(),
    }
}

/// Loads, links and starts the module with this key, as `Loader::resolve` would give it. The promise
/// tells when it has finished.
pub fn run(isolate: &mut Isolate, key: &str) -> JsResult<Promise> {
    let module = load::fetch(isolate, key, false)?;
    start(isolate, module)
}

fn start(isolate: &mut Isolate, module: Module) -> JsResult<Promise> {
    load::load_graph(isolate, module)?;
    link::link(isolate, module)?;
    evaluate::evaluate(isolate, module)
}

/// The script that the running code came from, through any number of evals.
fn referrer(isolate: &Isolate) -> Option<Script> {
    let script = isolate.running_script()?;
    if script.contents(isolate).kind == ScriptKind::Dynamic {
        script.module().cast()
    } else {
        Some(script)
    }
}

pub(crate) fn meta(isolate: &mut Isolate) -> JsResult<Value> {
    let script = referrer(isolate).expect("only a module has `import.meta`");
    let module: Module = script.module().expect();
    if module.meta().is_none() {
        let meta = Object::with_prototype(isolate, Value::NULL);
        let url = load::loader(isolate)?.url(&load::name_of(isolate, script));
        meta.install(
            isolate,
            PropertyKey::from_str(isolate, "url"),
            JsString::new(isolate, &url),
            Details::PLAIN,
        );
        module.set_meta(Some(meta));
    }
    Ok(module.meta().map_or(Value::UNDEFINED, Value::from))
}

/// `import(specifier, options)`.
pub(crate) fn import(isolate: &mut Isolate, specifier: Value, options: Value) -> JsResult<Value> {
    let promise = promise::new_promise(isolate);
    let referrer = referrer(isolate).map_or(Value::UNDEFINED, Value::from);
    let request = specifier
        .to_string(isolate)
        .and_then(|specifier| Ok((specifier, import_is_json(isolate, options)?)));
    match attempt(isolate, request)? {
        Ok((specifier, is_json)) => {
            let captured = FixedArray::from_values(
                isolate,
                &[promise.into(), referrer, specifier.into(), is_json.into()],
            );
            jobs::enqueue_call(
                isolate,
                Function::native(isolate, &CONTINUE_IMPORT, captured),
            );
        }
        Err(reason) => promise::settle(isolate, promise, Err(reason)),
    }
    Ok(promise.into())
}

fn import_is_json(isolate: &mut Isolate, options: Value) -> JsResult<bool> {
    let object = |isolate: &Isolate, value: Value, what: &str| match value.as_object() {
        None if !value.is_undefined() => {
            Err(isolate.type_error(format!("The {what} of import() must be an object")))
        }
        object => Ok(object),
    };
    let Some(options) = object(isolate, options, "second argument")? else {
        return Ok(false);
    };
    let with = options.get(isolate, PropertyKey::from_str(isolate, "with"))?;
    let Some(with) = object(isolate, with, "'with' option")? else {
        return Ok(false);
    };
    let mut attributes = Vec::new();
    for key in object::enumerable_keys(isolate, with)?.iter() {
        let key = key.to_property_key(isolate)?;
        let value = with
            .get(isolate, key)?
            .as_string()
            .ok_or_else(|| isolate.type_error("Import attribute values must be strings"))?;
        attributes.push((key.describe(isolate), value.to_rust_string(isolate)));
    }
    load::asks_for_json(isolate, attributes.into_iter())
}

static CONTINUE_IMPORT: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    let captured: FixedArray = call.captured().expect();
    let (promise, specifier) = (
        captured.get(0),
        captured.get(2).expect::<JsString>().to_rust_string(isolate),
    );
    let module = load::find(
        isolate,
        captured.get(1).cast(),
        &specifier,
        captured.get(3).to_boolean(),
    );
    let started = module.and_then(|module| Ok((module, start(isolate, module)?)));
    match attempt(isolate, started)? {
        Ok((module, evaluation)) => promise::subscribe(
            isolate,
            evaluation,
            [
                Function::native(isolate, &GIVE_NAMESPACE, module).into(),
                Value::UNDEFINED,
            ],
            promise,
        ),
        Err(reason) => promise::settle(isolate, promise.expect(), Err(reason)),
    }
    Ok(Value::UNDEFINED)
});

static GIVE_NAMESPACE: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    Ok(namespace::cell_of(isolate, call.captured().expect())?.get(isolate))
});
