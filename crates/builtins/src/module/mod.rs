//! Modules. A graph is loaded through the host, linked by sharing property cells, and evaluated.

mod evaluate;
mod link;
mod load;
mod namespace;

use std::collections::HashSet;
use std::sync::Arc;

pub use evaluate::evaluate;
pub use load::{Loaded, Loader, Request, define, find, set_loader};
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
    module.data()?.try_get(isolate).cloned()
}

/// The exports of a module that has no template.
fn synthetic_names(isolate: &Isolate, module: Module) -> Arc<[Text]> {
    Arc::clone(module.data().expect("a module has data").get(isolate))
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

/// Loads and links all that a module needs.
pub fn prepare(isolate: &mut Isolate, module: Module) -> JsResult<()> {
    load::load_graph(isolate, module)?;
    link::link(isolate, module)
}

/// Prepares and starts a module. The promise tells when it has finished.
pub fn start(isolate: &mut Isolate, module: Module) -> JsResult<Promise> {
    prepare(isolate, module)?;
    evaluate(isolate, module)
}

/// For a module that is prepared.
pub fn namespace_of(isolate: &Isolate, module: Module) -> JsResult<Value> {
    Ok(namespace::cell_of(isolate, module)?.get(isolate))
}

/// Whether its body, or that of one in its cycle, is on the stack.
pub fn is_evaluating(module: Module) -> bool {
    status(module) == Status::Evaluating
}

/// Whether a prepared module, or any that it needs, has a top-level `await`.
pub fn is_async(isolate: &Isolate, root: Module) -> bool {
    let (mut pending, mut seen) = (vec![root], HashSet::new());
    while let Some(module) = pending.pop() {
        if evaluate::has_await(isolate, module) {
            return true;
        }
        let needed = module.requested().iter();
        let unseen = needed.filter(|needed| seen.insert(needed.tagged().0));
        pending.extend(unseen.map(Value::expect::<Module>));
    }
    false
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
        module.set_meta(Some(meta));
        if let Some(loader) = load::loader(isolate) {
            loader.initialize_meta(isolate, &load::name_of(isolate, script), meta)?;
        }
    }
    Ok(module.meta().map_or(Value::UNDEFINED, Value::from))
}

/// `import(specifier, options)`.
pub(crate) fn import(isolate: &mut Isolate, specifier: Value, options: Value) -> JsResult<Value> {
    let promise = promise::new_promise(isolate);
    let referrer = referrer(isolate).map_or(Value::UNDEFINED, Value::from);
    let request = specifier
        .to_string(isolate)
        .and_then(|specifier| Ok((specifier, import_type(isolate, options)?)));
    match attempt(isolate, request)? {
        Ok((specifier, module_type)) => {
            let captured = FixedArray::from_values(
                isolate,
                &[promise.into(), referrer, specifier.into(), module_type],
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

/// A string, or undefined.
fn import_type(isolate: &mut Isolate, options: Value) -> JsResult<Value> {
    let object = |isolate: &Isolate, value: Value, what: &str| match value.as_object() {
        None if !value.is_undefined() => {
            Err(isolate.type_error(format!("The {what} of import() must be an object")))
        }
        object => Ok(object),
    };
    let Some(options) = object(isolate, options, "second argument")? else {
        return Ok(Value::UNDEFINED);
    };
    let with = options.get(isolate, PropertyKey::from_str(isolate, "with"))?;
    let Some(with) = object(isolate, with, "'with' option")? else {
        return Ok(Value::UNDEFINED);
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
    let module_type = load::module_type(isolate, attributes.into_iter())?;
    Ok(module_type.map_or(Value::UNDEFINED, |text| {
        JsString::new(isolate, &text).into()
    }))
}

static CONTINUE_IMPORT: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    let captured: FixedArray = call.captured().expect();
    let (promise, specifier) = (
        captured.get(0),
        captured.get(2).expect::<JsString>().to_rust_string(isolate),
    );
    let referrer = captured.get(1).cast();
    let referrer = referrer.map(|script| load::name_of(isolate, script));
    let module_type = captured.get(3).as_string();
    let module_type = module_type.map(|text| text.to_rust_string(isolate));
    let request = Request {
        specifier: &specifier,
        referrer: &referrer.unwrap_or_default(),
        module_type: module_type.as_deref(),
    };
    let module = find(isolate, &request);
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
    namespace_of(isolate, call.captured().expect())
});
