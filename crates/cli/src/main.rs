//! The `upshift` command.

#![forbid(unsafe_code)]

mod diagnose;
mod flags;
mod limits;
mod output;
mod report;
mod shell;
mod trace;

use std::process::ExitCode;

use upshift::{Error, Isolate, Result, internal};

use crate::diagnose::Diagnosis;
use crate::flags::Command;
use crate::output::Stream;

/// As in Node.
const BAD_USAGE: u8 = 9;

fn main() -> ExitCode {
    ExitCode::from(match Command::parse(std::env::args_os().skip(1)) {
        Ok(Command {
            reply: Some(text), ..
        }) => Stream::Out.write(&text).is_err().into(),
        Ok(command) => match Diagnosis::start(&command.wishes) {
            Ok(diagnosis) => {
                let ran = run(command, diagnosis.as_ref());
                if !limits::is_first_to_report() {
                    // The other thread is ending the process.
                    loop {
                        std::thread::park();
                    }
                }
                let status = ran.unwrap_or_else(|error| report::stopped(&error));
                diagnosis.map_or(status, |diagnosis| diagnosis.finish(status))
            }
            Err(problem) => report::fail(&problem, 1),
        },
        Err(problem) => report::fail(&problem, BAD_USAGE),
    })
}

fn run(mut command: Command, diagnosis: Option<&Diagnosis>) -> Result<u8> {
    command.options.tiers.on_refusal = Some(report::refusal);
    let isolate = Isolate::with_options(internal::options(command.options.clone()))?;
    // The process is ending, and the system frees a heap faster than its destructor does.
    let js = &mut **Box::leak(Box::new(isolate));
    let sink = command.traces.clone().into_sink();
    let sink =
        sink.map_err(|error| Error::new(format!("cannot write the map for perf: {error}")))?;
    if let Some(limit) = command.options.time_limit {
        let enforced = limits::enforce_from_outside(limit);
        enforced.map_err(|error| Error::new(format!("cannot keep the time limit: {error}")))?;
    }
    // It is all one call, since the time limit starts again with each.
    internal::enter(js, |isolate| {
        if let Some(diagnosis) = diagnosis {
            isolate.diagnose();
            isolate.observe(diagnosis.sink(sink));
        } else if let Some(sink) = sink {
            isolate.observe(sink);
        }
        let status = if command.is_shell {
            shell::run(isolate, &command)
        } else {
            let ran = command.into_program().run(internal::context(isolate));
            ran.map_err(|error| internal::throw(isolate, error))
        };
        isolate.report_counts();
        status
    })
}
