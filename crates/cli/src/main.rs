//! The `upshift` command.

#![forbid(unsafe_code)]

mod console;
mod files;
mod flags;
mod inspect;
mod output;
mod report;
mod shell;
mod trace;

use std::process::ExitCode;

use upshift::internal::runtime::{Isolate, JsResult, JsString};

use crate::flags::{Command, Input};
use crate::output::Stream;

/// The status for a wrong command line, as in Node.
const BAD_USAGE: u8 = 9;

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
    let status = isolate.enter(|isolate| {
        run_inputs(isolate, &command).unwrap_or_else(|thrown| report::uncaught(isolate, thrown))
    });
    // The process is ending, and the system frees a heap faster than its destructor does.
    std::mem::forget(isolate);
    status
}

fn run_inputs(isolate: &mut Isolate, command: &Command) -> JsResult<u8> {
    console::install(isolate);
    if command.is_shell {
        shell::install(isolate, &command.arguments);
    }
    for input in &command.inputs {
        match input {
            Input::Script(path) => match files::read_source(path) {
                Ok(source) => drop(isolate.run_script(
                    source,
                    JsString::new(isolate, &path.to_string_lossy()).into(),
                )?),
                Err(problem) => return Ok(report::fail(&problem, 1)),
            },
            Input::Code {
                source,
                prints_result,
            } => {
                let result = isolate.run_script(
                    source.as_str().into(),
                    JsString::new(isolate, "[eval]").into(),
                )?;
                if *prints_result {
                    console::log(isolate, Stream::Out, &[result])?;
                }
            }
        }
    }
    Ok(0)
}
