//! ES modules, and the loader that the host supplies.

use std::fmt;
use std::sync::Arc;

use upshift_builtins::module::{self, Loaded, Request};
use upshift_runtime::{self as runtime, Handle, JsResult, ScriptKind};

use crate::{Context, Function, Object, Promise, Result, Source};

/// What an `import` asks for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModuleRequest<'a> {
    /// The string in the import.
    pub specifier: &'a str,
    /// The name of the module or script that has the import. It is empty if there is none.
    pub referrer: &'a str,
    /// The `type` in `with { type: "…" }`. Any other attribute is a `SyntaxError`.
    pub module_type: Option<&'a str>,
}

/// What a module is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ModuleSource {
    /// JavaScript; or JSON, if the import has the type `json`. Any other type is a `TypeError`.
    Text(String),
    /// JSON whatever the import says. Its value is the default export.
    Json(String),
    /// An object whose enumerable properties are the exports.
    Object(Object),
    /// Exports whose values are not known until the module's turn comes.
    Deferred {
        /// The names of the exports.
        names: Vec<String>,
        /// It is called when the module is evaluated, and returns an object with those properties.
        evaluate: Function,
    },
}

/// Where modules come from. Without a loader, an import finds only what [`Module::compile`] made.
///
/// ```
/// use upshift::{Context, Error, Isolate, ModuleLoader, ModuleRequest, ModuleSource, Result};
///
/// struct Library;
///
/// impl ModuleLoader for Library {
///     fn load(&self, _: &mut Context, name: &str, _: ModuleRequest) -> Result<ModuleSource> {
///         Ok(ModuleSource::Text(match name {
///             "circle" => "import { pi } from 'pi'; export const turn = 2 * pi".into(),
///             "pi" => "export const pi = 3".into(),
///             _ => return Err(Error::new(format!("there is no module {name:?}"))),
///         }))
///     }
/// }
///
/// let mut js = Isolate::new()?;
/// js.set_module_loader(Library);
/// assert_eq!(js.import("circle")?.get::<i32>(&mut js, "turn")?, 6);
/// # Ok::<(), Error>(())
/// ```
pub trait ModuleLoader: Send + Sync + 'static {
    /// The name of the module that a request means, such as its full path. A realm loads each name
    /// once for each type. By default it is the specifier.
    fn resolve(&self, js: &mut Context, request: ModuleRequest) -> Result<String> {
        _ = js;
        Ok(request.specifier.into())
    }

    /// The module with a name that [`resolve`](Self::resolve) gave for this request.
    fn load(&self, js: &mut Context, name: &str, request: ModuleRequest) -> Result<ModuleSource>;

    /// Fills a module's `import.meta`, when that is first used. By default `url` is its name.
    fn initialize_meta(&self, js: &mut Context, name: &str, meta: &Object) -> Result<()> {
        meta.set(js, "url", name)
    }
}

struct Adapter<L>(L);

fn public<'a>(request: &Request<'a>) -> ModuleRequest<'a> {
    ModuleRequest {
        specifier: request.specifier,
        referrer: request.referrer,
        module_type: request.module_type,
    }
}

impl<L: ModuleLoader> module::Loader for Adapter<L> {
    fn resolve(&self, isolate: &mut runtime::Isolate, request: &Request) -> JsResult<String> {
        Context::wrap_mut(isolate).call_host(|js| self.0.resolve(js, public(request)))
    }

    fn load(
        &self,
        isolate: &mut runtime::Isolate,
        name: &str,
        request: &Request,
    ) -> JsResult<Loaded> {
        let js = Context::wrap_mut(isolate);
        let source = js.call_host(|js| self.0.load(js, name, public(request)))?;
        Ok(match source {
            ModuleSource::Text(text) => Loaded::Text(text.as_str().into()),
            ModuleSource::Json(text) => Loaded::Json(text.as_str().into()),
            ModuleSource::Object(object) => Loaded::Object(object.open_object(js)?),
            ModuleSource::Deferred { names, evaluate } => Loaded::Deferred(
                names.iter().map(|name| name.as_str().into()).collect(),
                evaluate.open(js)?,
            ),
        })
    }

    fn initialize_meta(
        &self,
        isolate: &mut runtime::Isolate,
        name: &str,
        meta: runtime::Object,
    ) -> JsResult<()> {
        let js = Context::wrap_mut(isolate);
        let meta = Object::hold(js, meta);
        js.call_host(|js| self.0.initialize_meta(js, name, &meta))
    }
}

/// A module that is linked, with all that it imports. It may not have run yet.
#[derive(Clone)]
pub struct Module(pub(crate) Handle);

impl Module {
    /// Gets a module from the loader, as an import without a referrer does.
    pub fn load(js: &mut Context, specifier: &str) -> Result<Self> {
        js.run(|js| {
            let request = Request {
                specifier,
                referrer: "",
                module_type: None,
            };
            let module = module::find(js.raw_mut(), &request)?;
            Self::prepare(js, module)
        })
    }

    /// Makes a module from source. Later imports that resolve to the source's name get this module.
    pub fn compile(js: &mut Context, source: impl Into<Source>) -> Result<Self> {
        let source = source.into();
        js.run(|js| {
            let script = source.to_script(js, ScriptKind::Module)?;
            let module = module::define(js.raw_mut(), script)?;
            Self::prepare(js, module)
        })
    }

    fn prepare(js: &mut Context, module: runtime::Module) -> JsResult<Self> {
        module::prepare(js.raw_mut(), module)?;
        Ok(Self(js.raw().new_handle(module)))
    }

    /// Runs it and its imports, as far as they go without jobs and unless they have run. The promise
    /// is settled already, unless the module [is asynchronous](Self::is_async). Its rejection does
    /// not count as unhandled.
    pub fn evaluate(&self, js: &mut Context) -> Result<Promise> {
        js.run(|js| {
            let module = js.open(&self.0)?.expect();
            if module::is_evaluating(module) {
                return Err(js
                    .raw()
                    .type_error("Cannot evaluate a module that is running"));
            }
            let promise = module::evaluate(js.raw_mut(), module)?;
            promise.set_is_handled(1);
            Ok(Promise::hold(js, promise))
        })
    }

    /// Runs it to its end, with the jobs that that takes, and gives its exports. It fails if the
    /// module awaits something that no job settles.
    pub fn run(&self, js: &mut Context) -> Result<Object> {
        js.as_one_call(|js| {
            self.evaluate(js)?.finish::<()>(js)?;
            self.namespace(js)
        })
    }

    /// Its exports, as `import * as namespace` gives them.
    pub fn namespace(&self, js: &mut Context) -> Result<Object> {
        js.run(|js| {
            let namespace = module::namespace_of(js.raw(), js.open(&self.0)?.expect())?;
            Ok(Object::hold(js, namespace))
        })
    }

    /// Whether it, or any module that it imports, has a top-level `await`.
    pub fn is_async(&self, js: &mut Context) -> Result<bool> {
        js.run(|js| Ok(module::is_async(js.raw(), js.open(&self.0)?.expect())))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Module").finish_non_exhaustive()
    }
}

impl Context {
    /// Says where `import` and `import()` find modules, in all realms.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader) {
        module::set_loader(self.raw(), Arc::new(Adapter(loader)));
    }

    /// Gives a module's exports: [`Module::load`] and then [`Module::run`].
    pub fn import(&mut self, specifier: &str) -> Result<Object> {
        self.as_one_call(|js| Module::load(js, specifier)?.run(js))
    }

    /// Runs source as a module and gives its exports: [`Module::compile`] and then [`Module::run`].
    pub fn eval_module(&mut self, source: impl Into<Source>) -> Result<Object> {
        let source = source.into();
        self.as_one_call(|js| Module::compile(js, source)?.run(js))
    }
}
