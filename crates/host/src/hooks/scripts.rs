//! The binding `scripts`: compiling apart from running, and realms for `vm`.

use std::time::Duration;

use upshift::internal::runtime::{self, JsString, Script, ScriptKind};
use upshift::internal::{self, Text};
use upshift::{Context, ErrorKind, Function, Object, Realm, Result, Value};

use super::JsText;

/// What to add to each line number, and to the columns of the first line.
type Offsets = Option<(i32, i32)>;

pub fn install_scripts(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "compileScript", compile_in_this_realm)?;
    binding.set_function(js, "compileFunction", compile_function)?;
    binding.set_function(js, "checkModule", check_module)?;
    binding.set_function(js, "createRealm", create_realm)?;
    binding.set_function(js, "setGlobalThis", set_global_this)?;
    binding.set_function(js, "runWithin", run_within)?;
    binding.set_function(js, "attempt", attempt)
}

fn script(isolate: &runtime::Isolate, text: Text, name: &str, kind: ScriptKind) -> Script {
    Script::new(isolate, text, JsString::new(isolate, name).into(), kind)
}

/// A function that runs the script, when it is called with the global object as `this`.
pub fn compile_script(js: &mut Context, source: &str, name: &str) -> Result<Function> {
    compile_in_this_realm(js, JsText(source.into()), name.into(), None)
}

fn compile_in_this_realm(
    js: &mut Context,
    JsText(text): JsText,
    name: String,
    offsets: Offsets,
) -> Result<Function> {
    let function = internal::enter(js, |isolate| {
        let script = script(isolate, text, &name, ScriptKind::Classic);
        let offsets = offsets.unwrap_or_default();
        script.contents(isolate).offsets.set(offsets);
        let function = isolate.compile_classic(script, false)?;
        Ok(internal::hold(isolate, function))
    })?;
    function.to(js)
}

fn compile_function(
    js: &mut Context,
    JsText(text): JsText,
    name: String,
    parameters: Vec<String>,
    offsets: Offsets,
) -> Result<Function> {
    let (lines, columns) = offsets.unwrap_or_default();
    let parameters: Vec<&str> = parameters.iter().map(String::as_str).collect();
    let source = internal::source(text).name(name).offset(lines, columns);
    js.compile_function(&parameters, source)
}

/// Throws if the source is not an ES module.
fn check_module(js: &mut Context, JsText(text): JsText, name: String) -> Result<()> {
    internal::enter(js, |isolate| {
        let script = script(isolate, text, &name, ScriptKind::Module);
        isolate.compile_module(script).map(drop)
    })
}

/// Gives the new global object, and this binding as functions of that realm. What its scripts
/// declare with `var` and `function` goes to `variables`.
fn create_realm(
    js: &mut Context,
    variables: Option<Object>,
    has_eval: bool,
) -> Result<(Object, Object)> {
    let realm = Realm::new(js)?;
    if let Some(variables) = variables {
        internal::set_variable_holder(js, &realm, &variables)?;
    }
    internal::allow_eval(js, &realm, has_eval)?;
    realm.enter(js, |js| {
        let binding = Object::new(js)?;
        install_scripts(js, &binding)?;
        Ok((js.global(), binding))
    })
}

/// Makes this object the `this` of the current realm's scripts and sloppy functions.
fn set_global_this(js: &mut Context, view: Object) -> Result<()> {
    internal::enter(js, |isolate| {
        let view = internal::open(isolate, &view)?.expect();
        isolate.realm().set_global_this(view);
        Ok(())
    })
}

/// Gives the result in an array, or nothing if the time ran out.
fn run_within(js: &mut Context, milliseconds: u32, run: Function) -> Result<Option<[Value; 1]>> {
    let limit = Duration::from_millis(milliseconds.into());
    match js.with_time_limit(limit, |js| run.call(js, ())) {
        Err(error) if error.kind() == ErrorKind::TimeLimit => Ok(None),
        result => result.map(|value| Some([value])),
    }
}

/// `try { return run(); } catch (error) { onFailure(error); throw error; }`, except that the
/// exception keeps the place where it was first thrown.
fn attempt(js: &mut Context, run: Function, on_failure: Function) -> Result<Value> {
    run.call(js, ()).or_else(|error: upshift::Error| {
        on_failure.call::<()>(js, (error.clone(),))?;
        Err(error)
    })
}
