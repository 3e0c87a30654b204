//! The `upshift` command.

#![forbid(unsafe_code)]

mod flags;
mod limits;
mod output;
mod report;
mod shell;
mod watch;

use std::process::ExitCode;

use upshift::{Error, Isolate, Result, internal};

use crate::flags::Command;
use crate::output::Stream;
use crate::watch::Watch;

/// As in Node.
const BAD_USAGE: u8 = 9;

fn main() -> ExitCode {
    ExitCode::from(match Command::parse(std::env::args_os().skip(1)) {
        Ok(Command {
            reply: Some(text), ..
        }) => Stream::Out.write(&text).is_err().into(),
        Ok(Command {
            log_to_summarize: Some(path),
            ..
        }) => match watch::summarize(&path) {
            Ok(text) => Stream::Out.write(&text).is_err().into(),
            Err(problem) => report::fail(&problem, 1),
        },
        Ok(command) => match Watch::start(&command.wishes, command.title()) {
            Ok(watch) => {
                let ran = run(command, &watch);
                if !limits::is_first_to_report() {
                    // The other thread is ending the process.
                    loop {
                        std::thread::park();
                    }
                }
                let status = ran.unwrap_or_else(|error| report::stopped(&error));
                watch.finish(status)
            }
            Err(problem) => report::fail(&problem, 1),
        },
        Err(problem) => report::fail(&problem, BAD_USAGE),
    })
}

fn run(mut command: Command, watch: &Watch) -> Result<u8> {
    command.wishes.configure(&mut command.options);
    command.options.tiers.on_refusal = Some(report::refusal);
    let isolate = Isolate::with_options(internal::options(command.options.clone()))?;
    // The process is ending, and the system frees a heap faster than its destructor does.
    let js = &mut **Box::leak(Box::new(isolate));
    if let Some(limit) = command.options.time_limit {
        let enforced = limits::enforce_from_outside(limit);
        enforced.map_err(|error| Error::new(format!("cannot keep the time limit: {error}")))?;
    }
    // It is all one call, since the time limit starts again with each.
    internal::enter(js, |isolate| {
        let watched = watch.over(isolate, |isolate| {
            if command.is_shell {
                shell::run(isolate, &command)
            } else {
                let ran = command.into_program().run(internal::context(isolate));
                ran.map_err(|error| internal::throw(isolate, error))
            }
        });
        watched.map_err(|error| {
            internal::throw(
                isolate,
                Error::new(format!("cannot start the profiler: {error}")),
            )
        })?
    })
}
