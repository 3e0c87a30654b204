//! The modules that are written in JavaScript. Each is compiled when it is first required.
//!
//! One is a function body in strict mode, with `exports`, `require`, `module` and `binding`. It
//! never uses the globals that Node adds, which a program may replace.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use upshift::{Context, Error, Function, Object, Result, Source, Value};

use crate::bindings;

static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// A folder to read in place of `js/`, so that an edit there needs no rebuild.
const LIVE_SOURCES: Option<&str> = option_env!("UPSHIFT_LIVE_SOURCES");

const PARAMETERS: [&str; 4] = ["exports", "require", "module", "binding"];

#[derive(Default)]
struct Library {
    modules: RefCell<HashMap<String, Object>>,
    bindings: RefCell<HashMap<String, Object>>,
    /// `require` and `binding`.
    functions: OnceCell<(Function, Function)>,
}

fn source_of(name: &str) -> Option<Cow<'static, str>> {
    if let Some(folder) = LIVE_SOURCES {
        let source = std::fs::read_to_string(format!("{folder}/{name}.js"));
        return source.ok().map(Cow::Owned);
    }
    let (_, source) = SOURCES.iter().find(|(known, _)| *known == name)?;
    Some(Cow::Borrowed(source))
}

/// The exports of a module.
pub fn require(js: &mut Context, name: &str) -> Result<Value> {
    let known = js.state::<Library>().modules.borrow().get(name).cloned();
    if let Some(module) = known {
        return module.get(js, "exports");
    }
    let Some(source) = source_of(name) else {
        return require_function(js, "internal/unsupported_modules")?.call(js, (name,));
    };
    let (module, exports) = (Object::new(js)?, Object::new(js)?);
    module.set(js, "exports", &exports)?;
    let modules = &js.state::<Library>().modules;
    modules.borrow_mut().insert(name.into(), module.clone());
    // A full stack can stop it half way, and then the next use must start again.
    if let Err(error) = evaluate(js, name, &source, &module, exports) {
        js.state::<Library>().modules.borrow_mut().remove(name);
        return Err(error);
    }
    module.get(js, "exports")
}

/// The exports of a module that is one function.
pub fn require_function(js: &mut Context, name: &str) -> Result<Function> {
    require(js, name)?.to(js)
}

fn evaluate(
    js: &mut Context,
    name: &str,
    source: &str,
    module: &Object,
    exports: Object,
) -> Result<()> {
    let source = Source::new(["'use strict';\n", source].concat());
    let source = source.name(format!("node:{name}")).offset(-1, 0);
    let body = js.compile_function(&PARAMETERS, source)?;
    let (require, binding) = functions(js)?;
    body.call(js, (exports, require, module, binding))
}

fn functions(js: &mut Context) -> Result<(Function, Function)> {
    if let Some(functions) = js.state::<Library>().functions.get() {
        return Ok(functions.clone());
    }
    let require = |js: &mut Context, name: String| require(js, &name);
    let made = (
        Function::new(js, "require", require)?,
        Function::new(js, "binding", binding)?,
    );
    Ok(js.state::<Library>().functions.get_or_init(|| made).clone())
}

fn binding(js: &mut Context, name: String) -> Result<Object> {
    if let Some(known) = js.state::<Library>().bindings.borrow().get(&name) {
        return Ok(known.clone());
    }
    let install =
        bindings::find(&name).ok_or_else(|| Error::new(format!("no binding is called {name}")))?;
    let object = Object::new(js)?;
    install(js, &object)?;
    let bindings = &js.state::<Library>().bindings;
    bindings.borrow_mut().insert(name, object.clone());
    Ok(object)
}
