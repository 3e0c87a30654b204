//! The `upshift` command.

#![forbid(unsafe_code)]

mod console;
mod event_loop;
mod files;
mod flags;
mod inspect;
mod limits;
mod modules;
mod output;
mod report;
mod shell;
mod trace;

use std::process::ExitCode;
use std::sync::Arc;

use upshift::internal::builtins::module::{self, Request};
use upshift::internal::builtins::promise::settlement_of;
use upshift::internal::runtime::{Deadline, Isolate, JsResult, JsString, Value};
use upshift_bytecode::Text;

use crate::flags::{Command, Input};
use crate::modules::FileLoader;
use crate::output::Stream;

// Exit statuses, as in Node.
const BAD_USAGE: u8 = 9;
const UNSETTLED_AWAIT: u8 = 13;

fn main() -> ExitCode {
    match Command::parse(std::env::args_os().skip(1)) {
        Ok(Command {
            reply: Some(text), ..
        }) => ExitCode::from(u8::from(Stream::Out.write(&text).is_err())),
        Ok(command) => ExitCode::from(run(command)),
        Err(problem) => ExitCode::from(report::fail(&problem, BAD_USAGE)),
    }
}

fn run(command: Command) -> u8 {
    let mut isolate = match upshift::internal::new_isolate(command.options.clone()) {
        Ok(isolate) => isolate,
        Err(error) => {
            return report::fail(
                &format!("cannot reserve address space for the heap: {error}"),
                1,
            );
        }
    };
    match command.traces.clone().into_sink() {
        Ok(sink) => sink.into_iter().for_each(|sink| isolate.observe(sink)),
        Err(error) => return report::fail(&format!("cannot write the map for perf: {error}"), 1),
    }
    let time_limit = command.options.time_limit;
    if let Some(Err(error)) = time_limit.map(limits::enforce_from_outside) {
        return report::fail(&format!("cannot keep the time limit: {error}"), 1);
    }
    let status = isolate.enter(|isolate| {
        isolate
            .set_deadline(time_limit.and_then(Deadline::after))
            .and_then(|()| run_inputs(isolate, &command))
            .unwrap_or_else(|thrown| report::uncaught(isolate, thrown))
    });
    // The process is ending, and the system frees a heap faster than its destructor does.
    std::mem::forget(isolate);
    status
}

fn install_common_globals(isolate: &Isolate) {
    console::install(isolate);
    shell::with_methods(
        isolate,
        isolate.realm().global_object(),
        event_loop::FUNCTIONS,
    );
}

fn run_inputs(isolate: &mut Isolate, command: &Command) -> JsResult<u8> {
    install_common_globals(isolate);
    module::set_loader(isolate, Arc::new(FileLoader));
    if command.is_shell {
        shell::install(
            isolate,
            (!command.hides_arguments).then_some(&command.arguments),
        );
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
