//! Loading modules. The rules are in `js/internal/modules/`; this is what they need of Rust.

mod exports;
mod resolve;
mod tokens;
#[cfg(feature = "typescript")]
mod typescript;

use upshift::{
    Context, Function, Module, ModuleLoader, ModuleRequest, ModuleSource, Object, Promise, Result,
    Source, Value,
};

use crate::{hooks, library};

/// Passes the engine's questions on to JavaScript.
pub struct Loader;

fn rules(js: &mut Context) -> Result<Object> {
    library::require(js, "internal/modules/esm")?.to(js)
}

impl ModuleLoader for Loader {
    fn resolve(&self, js: &mut Context, request: ModuleRequest) -> Result<String> {
        rules(js)?.call_method(js, "resolve", (request.specifier, request.referrer))
    }

    fn load(&self, js: &mut Context, name: &str, request: ModuleRequest) -> Result<ModuleSource> {
        let loaded: Value = rules(js)?.call_method(js, "load", (name, request.module_type))?;
        if loaded.is_string() {
            let text = crate::bindings::text::to_utf8(js, &loaded)?;
            return Ok(ModuleSource::Text(text));
        }
        let (names, evaluate): (Vec<String>, Function) = loaded.to(js)?;
        Ok(ModuleSource::Deferred { names, evaluate })
    }

    fn initialize_meta(&self, js: &mut Context, name: &str, meta: &Object) -> Result<()> {
        rules(js)?.call_method(js, "initializeMeta", (meta, name))
    }
}

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "resolve", resolve::resolve)?;
    binding.set_function(js, "link", link)?;
    binding.set_function(js, "findExports", |js: &mut Context, source: Value| {
        hooks::with_units(js, &source, exports::find)
    })?;
    #[cfg(feature = "typescript")]
    binding.set_function(js, "stripTypes", typescript::strip)?;
    Ok(())
}

/// Links the module with this URL, or one that is made from the source. Gives its namespace,
/// whether it awaits, and a function that starts it.
fn link(js: &mut Context, url: String, source: Option<String>) -> Result<(Object, bool, Function)> {
    let module = match source {
        Some(source) => Module::compile(js, Source::new(source).name(url))?,
        None => Module::load(js, &url)?,
    };
    let (namespace, is_async) = (module.namespace(js)?, module.is_async(js)?);
    let evaluate = move |js: &mut Context| -> Result<Promise> { module.evaluate(js) };
    Ok((
        namespace,
        is_async,
        Function::new(js, "evaluate", evaluate)?,
    ))
}
