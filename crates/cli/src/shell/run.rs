//! Runs the scripts and modules of `--shell`, one after another in one global.

use std::sync::Arc;

use upshift::internal::builtins::module::{self, Request};
use upshift::internal::builtins::promise::settlement_of;
use upshift::internal::runtime::{
    CapturedFrame, Error, Isolate, JsResult, JsString, Script, Thrown, Value,
};
use upshift_bytecode::Text;

use super::modules::FileLoader;
use super::{console, event_loop, files, inspect};
use crate::flags::{Command, Input};
use crate::output::Stream;
use crate::report;

/// As in Node.
const UNSETTLED_AWAIT: u8 = 13;

/// Gives the exit status, unless the isolate was terminated.
pub fn run(isolate: &mut Isolate, command: &Command) -> JsResult<u8> {
    run_inputs(isolate, command).or_else(|thrown| report_uncaught(isolate, thrown))
}

/// Reports the pending exception, and gives the exit status. A termination goes on.
pub(super) fn report_uncaught(isolate: &mut Isolate, thrown: Thrown) -> JsResult<u8> {
    let location = isolate.throw_location();
    let exception = isolate.catch(thrown)?;
    let excerpt = location
        .or_else(|| made_at(isolate, exception))
        .map(|(script, position)| upshift_host::excerpt(isolate, script, position))
        .unwrap_or_default();
    let described =
        inspect::inspect(isolate, exception).unwrap_or_else(|_| exception.describe(isolate));
    let label = if exception.is::<Error>() {
        ""
    } else {
        "Uncaught "
    };
    _ = Stream::Error.write(&format!("{excerpt}{label}{described}\n"));
    Ok(1)
}

fn made_at(isolate: &Isolate, exception: Value) -> Option<(Script, u32)> {
    CapturedFrame::all(exception.cast::<Error>()?.stack().cast()?)
        .find_map(|frame| frame.position(isolate))
}

pub(super) fn install_common_globals(isolate: &Isolate) {
    console::install(isolate);
    super::with_methods(
        isolate,
        isolate.realm().global_object(),
        event_loop::FUNCTIONS,
    );
}

fn run_inputs(isolate: &mut Isolate, command: &Command) -> JsResult<u8> {
    install_common_globals(isolate);
    module::set_loader(isolate, Arc::new(FileLoader));
    super::install(
        isolate,
        (!command.hides_arguments).then_some(&command.arguments),
    );
    if command
        .host_options
        .iter()
        .any(|(name, _)| *name == "expose-gc")
    {
        super::with_methods(isolate, isolate.realm().global_object(), super::COLLECT);
    }
    for input in &command.inputs {
        let status = match input {
            Input::Script(path) => match files::read_source(path) {
                Ok(source) => {
                    run_script(isolate, command, source, &path.to_string_lossy()).map(|_| 0)?
                }
                Err(problem) => report::fail(&problem, 1),
            },
            Input::Module(path) => run_module(isolate, command, &path.to_string_lossy())?,
            Input::Code {
                source,
                prints_result,
            } => {
                let result = run_script(isolate, command, source.as_str().into(), "[eval]")?;
                if *prints_result {
                    console::log(isolate, Stream::Out, &[result])?;
                }
                0
            }
        };
        if status != 0 {
            return Ok(status);
        }
    }
    event_loop::run(isolate, command.ignores_rejections).map(|()| 0)
}

fn run_script(
    isolate: &mut Isolate,
    command: &Command,
    source: Text,
    name: &str,
) -> JsResult<Value> {
    let function = isolate.compile_script(
        source,
        JsString::new(isolate, name).into(),
        command.is_strict,
    )?;
    function
        .as_value()
        .call(isolate, isolate.realm().global_object().into(), &[])
}

fn run_module(isolate: &mut Isolate, command: &Command, path: &str) -> JsResult<u8> {
    let evaluation = match FileLoader::find(path, "") {
        Ok(key) => {
            let request = Request {
                specifier: &key,
                referrer: "",
                module_type: None,
            };
            let module = module::find(isolate, &request)?;
            module::start(isolate, module)?
        }
        Err(problem) => return Ok(report::fail(&problem, 1)),
    };
    evaluation.set_is_handled(1);
    if !matches!(settlement_of(evaluation), Some(Err(_))) {
        event_loop::run(isolate, command.ignores_rejections)?;
    }
    match settlement_of(evaluation) {
        Some(Ok(_)) => Ok(0),
        Some(Err(reason)) => Err(isolate.throw(reason)),
        None => Ok(report::fail(
            &format!("a top-level await in {path:?} never settled"),
            UNSETTLED_AWAIT,
        )),
    }
}
