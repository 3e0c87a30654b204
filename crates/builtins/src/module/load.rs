//! Finds modules through the host's loader, and keeps one record of each for a realm.

use std::cell::RefCell;
use std::sync::Arc;

use upshift_bytecode::Text;
use upshift_runtime::*;

use super::{Status, key_of, set_status, status, template};

/// Where modules come from. Errors are messages for the script.
pub trait Loader: Send + Sync {
    /// The one key of the module that a specifier means in the script with this name.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, String>;
    fn load(&self, key: &str) -> Result<Text, String>;
    /// For `import.meta.url`.
    fn url(&self, key: &str) -> String;
}

#[derive(Default)]
struct Installed(RefCell<Option<Arc<dyn Loader>>>);

pub fn set_loader(isolate: &Isolate, loader: Arc<dyn Loader>) {
    isolate.extension::<Installed>().0.replace(Some(loader));
}

pub(super) fn loader(isolate: &Isolate) -> JsResult<Arc<dyn Loader>> {
    isolate
        .extension::<Installed>()
        .0
        .borrow()
        .clone()
        .ok_or_else(|| isolate.type_error("This host does not load modules"))
}

fn not_found(isolate: &Isolate, problem: &str) -> Thrown {
    isolate.throw(isolate.new_error(Intrinsic::ErrorPrototype, problem))
}

pub(super) fn name_of(isolate: &Isolate, script: Script) -> String {
    script
        .name()
        .as_string()
        .map(|name| name.to_rust_string(isolate))
        .unwrap_or_default()
}

/// Checks the attributes of an import. The only one is `type: "json"`.
pub(super) fn asks_for_json(
    isolate: &Isolate,
    mut attributes: impl Iterator<Item = (String, String)>,
) -> JsResult<bool> {
    attributes.try_fold(false, |_, (key, value)| {
        match (key.as_str(), value.as_str()) {
            ("type", "json") => Ok(true),
            ("type", _) => {
                Err(isolate.type_error(format!("Import attribute type \"{value}\" is unsupported")))
            }
            _ => Err(isolate.syntax_error(format!("Import attribute \"{key}\" is not supported"))),
        }
    })
}

pub(super) fn find(
    isolate: &mut Isolate,
    referrer: Option<Script>,
    specifier: &str,
    is_json: bool,
) -> JsResult<Module> {
    let referrer = referrer
        .map(|script| name_of(isolate, script))
        .unwrap_or_default();
    let key = loader(isolate)?
        .resolve(specifier, &referrer)
        .map_err(|problem| not_found(isolate, &problem))?;
    fetch(isolate, &key, is_json)
}

pub(super) fn fetch(isolate: &mut Isolate, key: &str, is_json: bool) -> JsResult<Module> {
    let realm = isolate.realm();
    let known = realm
        .modules()
        .unwrap_or_else(|| Object::with_prototype(isolate, Value::NULL));
    realm.set_modules(Some(known));
    let entry = PropertyKey::from_str(
        isolate,
        &format!("{}:{key}", if is_json { "json" } else { "source" }),
    );
    if let Some(module) = known.own_data(isolate, entry) {
        return Ok(module.expect());
    }
    let source = loader(isolate)?
        .load(key)
        .map_err(|problem| not_found(isolate, &problem))?;
    let module = if is_json {
        from_json(isolate, &source)?
    } else {
        from_source(isolate, source, key)?
    };
    known.install(isolate, entry, module, Details::PLAIN);
    Ok(module)
}

fn new_module(isolate: &Isolate, status: Status) -> Module {
    let (bindings, parents) = (Object::new_bindings(isolate), Array::empty(isolate));
    let module: Module = isolate.allocate_record();
    module.set_bindings(bindings);
    module.set_requested(FixedArray::empty(isolate));
    module.set_error(Value::HOLE);
    module.set_async_parents(parents);
    module.set_cycle_root(Some(module));
    set_status(module, status);
    module
}

fn from_json(isolate: &mut Isolate, source: &Text) -> JsResult<Module> {
    let text = JsString::from_units(isolate, source.into()).flatten(isolate)?;
    let value = crate::json::parse_value(isolate, text)?;
    let module = new_module(isolate, Status::Evaluated);
    module.bindings().bind_cell(
        isolate,
        names::DEFAULT.name(),
        PropertyCell::new(isolate, value),
        false,
    );
    Ok(module)
}

fn from_source(isolate: &mut Isolate, source: Text, key: &str) -> JsResult<Module> {
    let (script, template) = isolate.compile_module(source, JsString::new(isolate, key).into())?;
    let module = new_module(isolate, Status::New);
    for binding in &template.bindings {
        let cell = PropertyCell::new(
            isolate,
            if binding.has_dead_zone {
                Value::HOLE
            } else {
                Value::UNDEFINED
            },
        );
        module.bindings().bind_cell(
            isolate,
            key_of(isolate, &binding.name).name(),
            cell,
            !binding.is_constant,
        );
    }
    script.set_module(module.into());
    script.set_bindings(Some(module.bindings()));
    module.set_script(Some(script));
    module.set_data(Some(External::new(isolate, Arc::new(template), 0)));
    Ok(module)
}

/// Finds all that a module needs. After a failure each is as new, so that a later try looks again.
pub(super) fn load_graph(isolate: &mut Isolate, root: Module) -> JsResult<()> {
    let mut found = List::new(isolate);
    let result = load_each(isolate, root, &mut found);
    if result.is_err() {
        found
            .iter()
            .for_each(|module| set_status(module.expect(), Status::New));
    }
    result
}

fn load_each(isolate: &mut Isolate, module: Module, found: &mut List) -> JsResult<()> {
    let Some(template) = template(isolate, module).filter(|_| status(module) == Status::New) else {
        return Ok(());
    };
    isolate.check_stack()?;
    set_status(module, Status::Unlinked);
    found.push(isolate, module)?;
    module.set_requested(FixedArray::filled(
        isolate,
        template.requests.len() as u32,
        Value::ZERO,
    ));
    for (index, request) in (0..).zip(&template.requests) {
        let is_json = asks_for_json(
            isolate,
            request
                .attributes
                .iter()
                .map(|(key, value)| (key.to_string(), value.to_string())),
        )?;
        let needed = find(
            isolate,
            module.script(),
            &request.specifier.to_string(),
            is_json,
        )?;
        module.requested().set(index, needed);
        load_each(isolate, needed, found)?;
    }
    Ok(())
}
