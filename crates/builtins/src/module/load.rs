//! Finds modules through the host's loader, and keeps one record of each for a realm.

use std::cell::RefCell;
use std::sync::Arc;

use upshift_bytecode::Text;
use upshift_runtime::*;

use super::{Status, key_of, set_status, status, synthetic_names, table_name, template};

/// What an import asks for.
pub struct Request<'a> {
    pub specifier: &'a str,
    /// The name of the script that has the import.
    pub referrer: &'a str,
    /// The attribute `type`, which is the only one.
    pub module_type: Option<&'a str>,
}

/// What a module is made of.
pub enum Loaded {
    /// JavaScript, or JSON for an import that has that type.
    Text(Text),
    Json(Text),
    /// Its enumerable properties are the exports.
    Object(Object),
    /// The names of the exports, and a function that gives an object with them when the module is
    /// evaluated.
    Deferred(Vec<Text>, Value),
}

/// Where modules come from.
pub trait Loader: Send + Sync {
    /// The one key of the module that a request means.
    fn resolve(&self, isolate: &mut Isolate, request: &Request) -> JsResult<String>;
    fn load(&self, isolate: &mut Isolate, key: &str, request: &Request) -> JsResult<Loaded>;
    fn initialize_meta(&self, isolate: &mut Isolate, key: &str, meta: Object) -> JsResult<()>;
}

#[derive(Default)]
struct Installed(RefCell<Option<Arc<dyn Loader>>>);

pub fn set_loader(isolate: &Isolate, loader: Arc<dyn Loader>) {
    isolate.extension::<Installed>().0.replace(Some(loader));
}

pub(super) fn loader(isolate: &Isolate) -> Option<Arc<dyn Loader>> {
    isolate.extension::<Installed>().0.borrow().clone()
}

pub(super) fn name_of(isolate: &Isolate, script: Script) -> String {
    script
        .name()
        .as_string()
        .map(|name| name.to_rust_string(isolate))
        .unwrap_or_default()
}

/// Checks the attributes of an import, and gives its `type`.
pub(super) fn module_type(
    isolate: &Isolate,
    mut attributes: impl Iterator<Item = (String, String)>,
) -> JsResult<Option<String>> {
    attributes.try_fold(None, |_, (key, value)| match key.as_str() {
        "type" => Ok(Some(value)),
        _ => Err(isolate.syntax_error(format!("Import attribute \"{key}\" is not supported"))),
    })
}

/// The realm's modules, and the key that one has there.
fn registry(isolate: &Isolate, key: &str, module_type: Option<&str>) -> (Object, PropertyKey) {
    let realm = isolate.realm();
    let known = realm
        .modules()
        .unwrap_or_else(|| Object::with_prototype(isolate, Value::NULL));
    realm.set_modules(Some(known));
    let entry = PropertyKey::from_str(isolate, &format!("{module_type:?}:{key}"));
    (known, entry)
}

/// The module that a request means, which is fetched if it is new.
pub fn find(isolate: &mut Isolate, request: &Request) -> JsResult<Module> {
    let loader = loader(isolate);
    let key = match &loader {
        Some(loader) => loader.resolve(isolate, request)?,
        None => request.specifier.to_owned(),
    };
    let (known, entry) = registry(isolate, &key, request.module_type);
    if let Some(module) = known.own_data(isolate, entry) {
        return Ok(module.expect());
    }
    let loader = loader.ok_or_else(|| {
        isolate.type_error(format!(
            "Cannot import '{key}': this host does not load modules"
        ))
    })?;
    let module = match (loader.load(isolate, &key, request)?, request.module_type) {
        (Loaded::Json(text), _) | (Loaded::Text(text), Some("json")) => from_json(isolate, &text)?,
        (Loaded::Text(text), None) => {
            let name = JsString::new(isolate, &key).into();
            from_source(
                isolate,
                Script::new(isolate, text, name, ScriptKind::Module),
            )?
        }
        (Loaded::Text(_), Some(other)) => {
            let message = format!("Import attribute type \"{other}\" is unsupported");
            return Err(isolate.type_error(message));
        }
        (Loaded::Object(object), _) => from_object(isolate, object)?,
        (Loaded::Deferred(names, function), _) => {
            let module = synthetic(isolate, names, Status::Linked);
            module.set_generator(function);
            module
        }
    };
    // The loader may have run a script that imported the same module.
    let (known, entry) = registry(isolate, &key, request.module_type);
    if let Some(earlier) = known.own_data(isolate, entry) {
        return Ok(earlier.expect());
    }
    known.install(isolate, entry, module, Details::PLAIN);
    Ok(module)
}

/// Compiles a module, which later imports of its script's name get.
pub fn define(isolate: &mut Isolate, script: Script) -> JsResult<Module> {
    let module = from_source(isolate, script)?;
    let (known, entry) = registry(isolate, &name_of(isolate, script), None);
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

/// A module without a script, whose exports are undefined so far.
fn synthetic(isolate: &Isolate, names: Vec<Text>, status: Status) -> Module {
    let module = new_module(isolate, status);
    for name in &names {
        let name = table_name(isolate, key_of(isolate, name));
        if module.bindings().binding(isolate, name).is_none() {
            let cell = PropertyCell::new(isolate, Value::UNDEFINED);
            module.bindings().bind_cell(isolate, name, cell, true);
        }
    }
    module.set_data(Some(External::new(isolate, Arc::<[Text]>::from(names), 0)));
    module
}

/// Sets each export of a synthetic module to the property with its name.
pub(super) fn copy_exports(isolate: &mut Isolate, module: Module, from: Value) -> JsResult<()> {
    for name in synthetic_names(isolate, module).iter() {
        let key = key_of(isolate, name);
        let value = from.get(isolate, key)?;
        let binding = module.bindings().binding(isolate, table_name(isolate, key));
        binding.expect("it has each name").0.set(isolate, value);
    }
    Ok(())
}

fn from_object(isolate: &mut Isolate, object: Object) -> JsResult<Module> {
    let mut names = Vec::new();
    for key in crate::object::enumerable_keys(isolate, object)?.iter() {
        names.push(key.to_flat(isolate)?.units(isolate).into());
    }
    let module = synthetic(isolate, names, Status::Evaluated);
    copy_exports(isolate, module, object.into())?;
    Ok(module)
}

fn from_json(isolate: &mut Isolate, source: &Text) -> JsResult<Module> {
    let text = JsString::from_units(isolate, source.into()).flatten(isolate)?;
    let value = crate::json::parse_value(isolate, text)?;
    let exports = Object::new(isolate);
    exports.install(isolate, names::DEFAULT, value, Details::PLAIN);
    from_object(isolate, exports)
}

fn from_source(isolate: &mut Isolate, script: Script) -> JsResult<Module> {
    let template = isolate.compile_module(script)?;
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
    let referrer = name_of(isolate, module.script().expect("it has a template"));
    for (index, request) in (0..).zip(&template.requests) {
        let attributes = request.attributes.iter();
        let attributes = attributes.map(|(key, value)| (key.to_string(), value.to_string()));
        let module_type = module_type(isolate, attributes)?;
        let request = Request {
            specifier: &request.specifier.to_string(),
            referrer: &referrer,
            module_type: module_type.as_deref(),
        };
        let needed = find(isolate, &request)?;
        module.requested().set(index, needed);
        load_each(isolate, needed, found)?;
    }
    Ok(())
}
