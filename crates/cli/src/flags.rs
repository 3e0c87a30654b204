//! The command line's flags, in one table that also makes the help.
//!
//! They follow V8's: `--name` or `--name=value`, with underscores allowed for hyphens.

use std::ffi::OsString;
use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use upshift::internal::runtime::Options;

use crate::limits;
use crate::trace::Traces;

/// Something to run.
#[derive(Debug, PartialEq)]
pub enum Input {
    Script(PathBuf),
    Module(PathBuf),
    Code { source: String, prints_result: bool },
}

impl Input {
    fn file(path: OsString) -> Self {
        let path = PathBuf::from(path);
        if path.extension().is_some_and(|extension| extension == "mjs") {
            Self::Module(path)
        } else {
            Self::Script(path)
        }
    }
}

#[derive(Default)]
pub struct Command {
    pub options: Options,
    pub traces: Traces,
    pub is_shell: bool,
    pub is_strict: bool,
    pub hides_arguments: bool,
    pub ignores_rejections: bool,
    pub inputs: Vec<Input>,
    /// For the script.
    pub arguments: Vec<String>,
    /// Text to print in place of running anything.
    pub reply: Option<String>,
}

type Parsed = Result<(), String>;

enum Action {
    Switch(fn(&mut Command)),
    /// What the value is called in the help, and how to take it.
    Value(&'static str, fn(&mut Command, &str) -> Parsed),
}

use Action::{Switch, Value};

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("needs a positive whole number, not '{text}'"))
}

fn max_opt(command: &mut Command, text: &str) -> Parsed {
    let tier = text
        .parse::<u8>()
        .ok()
        .filter(|&tier| tier <= 3)
        .ok_or(format!("needs 0, 1, 2 or 3, not '{text}'"))?;
    command.options.tiers.baseline &= tier >= 1;
    command.options.tiers.mid &= tier >= 2;
    command.options.tiers.top &= tier >= 3;
    Ok(())
}

fn no_reducer(command: &mut Command, name: &str) -> Parsed {
    let names = upshift::internal::reducer_names();
    if !names.contains(&name) {
        return Err(format!("needs one of {}, not '{name}'", names.join(", ")));
    }
    command.options.tiers.disabled_reducers.push(name.into());
    Ok(())
}

#[rustfmt::skip]
const FLAGS: &[(&str, Action, &str)] = &[
    ("help", Switch(|command| command.reply = Some(help())), "print this text"),
    ("version", Switch(|command| command.reply = Some(format!("upshift {}\n", env!("CARGO_PKG_VERSION")))), "print the version"),
    ("shell", Switch(|command| command.is_shell = true), "run scripts in one global, with print, load, read and the like"),
    ("no-arguments", Switch(|command| command.hides_arguments = true), "leave out the shell's global `arguments`"),
    ("use-strict", Switch(|command| command.is_strict = true), "run the scripts named here in strict mode"),
    ("ignore-unhandled-promises", Switch(|command| command.ignores_rejections = true), "go on after a rejection that has no handler"),
    ("time-limit", Value("TIME", |command, text| limits::parse_time(text).map(|limit| command.options.time_limit = Some(limit))),
        "stop after this long, such as 500ms or 2s, with status 124"),
    ("memory-limit", Value("SIZE", |command, text| limits::parse_memory(text).map(|limit| command.options.memory_limit = Some(limit))),
        "stop at this much memory, such as 64MiB, with status 125"),
    ("max-opt", Value("0..3", max_opt), "the highest tier to use: 0 interpreter, 1 baseline, 2 mid, 3 top"),
    ("jitless", Switch(|command| command.options.tiers.jitless = true), "map no executable memory"),
    ("no-sparkplug", Switch(|command| command.options.tiers.baseline = false), "skip the baseline tier"),
    ("no-maglev", Switch(|command| command.options.tiers.mid = false), "skip the mid tier"),
    ("no-opt", Switch(|command| _ = max_opt(command, "2")), "use no tier above the mid tier, as --max-opt=2"),
    ("no-inlining", Switch(|command| command.options.tiers.inlining = false), "inline no functions into optimised code"),
    ("no-reducer", Value("NAME", no_reducer), "leave one reducer out of the top tier"),
    ("allow-natives-syntax", Switch(|command| command.options.allow_natives_syntax = true), "accept %OptimizeFunctionOnNextCall(f) and the other natives"),
    ("print-bytecode", Switch(|command| command.traces.bytecode = true), "print each function's bytecode when it is first called"),
    ("print-bytecode-filter", Value("NAME", |command, name| { command.traces.filter = Some(name.into()); Ok(()) }),
        "print only this function; NAME* matches a prefix, and -NAME the others"),
    ("print-ir", Switch(|command| (command.traces.ir, command.options.tiers.print_ir) = (true, true)), "print the IR of optimised code, with the same filter"),
    ("trace-baseline", Switch(|command| command.traces.baseline = true), "print each function that gets baseline code"),
    ("trace-opt", Switch(|command| command.traces.optimization = true), "print optimisations and on-stack replacements"),
    ("trace-deopt", Switch(|command| command.traces.deoptimization = true), "print deoptimisations and their reasons"),
    ("trace-gc", Switch(|command| command.traces.collection = true), "print each garbage collection"),
    ("perf-basic-prof", Switch(|command| command.traces.perf_map = true), "name generated code for perf, in /tmp/perf-PID.map"),
    ("predictable", Switch(|command| command.options.tiers.predictable = true), "optimise on the main thread, so that runs repeat"),
    ("eager-tiers", Switch(|command| (command.options.tiers.predictable, command.options.tiers.eager) = (true, true)), "that, and tier up after a call or two"),
    ("deopt-every-n-times", Value("N", |command, text| number(text).map(|count: NonZeroU32| command.options.tiers.deopt_every_n_times = Some(count.get()))),
        "make every Nth guard in optimised code fail"),
    ("gc-interval", Value("N", |command, text| number(text).map(|count: NonZeroU32| command.options.gc_interval = Some(count.get()))),
        "collect at every Nth chance, verify the heap and poison freed memory"),
];

fn help() -> String {
    let mut text = String::from(
        "Usage: upshift [flags] FILE [ARGS]\n       upshift [flags] -e CODE | -p CODE\n       upshift [flags] --shell A.js B.js [--module M.js] [-- ARGS]\n\nFlags:\n",
    );
    let mut line = |flag: &str, meaning: &str| _ = writeln!(text, "  {flag:<30}{meaning}");
    line("-e CODE", "run CODE");
    line("-p CODE", "run CODE and print its value");
    line(
        "--module FILE",
        "run FILE as a module, as a FILE that ends in .mjs is",
    );
    for (name, action, meaning) in FLAGS {
        match action {
            Switch(_) => line(&format!("--{name}"), meaning),
            Value(value, _) => line(&format!("--{name}={value}"), meaning),
        }
    }
    text
}

impl Command {
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Self, String> {
        let mut command = Self::default();
        while let Some(word) = words.next() {
            match &*word.to_string_lossy() {
                "--" if command.inputs.is_empty() && !command.is_shell => {
                    command.inputs.extend(words.next().map(Input::file));
                    break;
                }
                "--" => break,
                flag @ ("-e" | "-p") => {
                    let source = words
                        .next()
                        .ok_or(format!("{flag} needs the code to run"))?
                        .to_string_lossy()
                        .into();
                    command.inputs.push(Input::Code {
                        source,
                        prints_result: flag == "-p",
                    });
                }
                "--module" => command.inputs.push(Input::Module(
                    words.next().ok_or("--module needs a file")?.into(),
                )),
                "-h" => command.apply("--help")?,
                "-v" => command.apply("--version")?,
                flag if flag.starts_with('-') => command.apply(flag)?,
                _ if command.is_shell => command.inputs.push(Input::file(word)),
                _ if command.inputs.is_empty() => {
                    command.inputs.push(Input::file(word));
                    break;
                }
                argument => {
                    command.arguments.push(argument.into());
                    break;
                }
            }
        }
        command
            .arguments
            .extend(words.map(|word| word.to_string_lossy().into_owned()));
        if command.inputs.is_empty() && command.reply.is_none() {
            return Err("nothing to run: give a file, or see --help".into());
        }
        Ok(command)
    }

    fn apply(&mut self, word: &str) -> Parsed {
        let (flag, value) = word
            .split_once('=')
            .map_or((word, None), |(flag, value)| (flag, Some(value)));
        let name = flag
            .strip_prefix("--")
            .unwrap_or_default()
            .replace('_', "-");
        let (_, action, _) = FLAGS
            .iter()
            .find(|(known, ..)| *known == name)
            .ok_or(format!("unknown flag {flag}: see --help"))?;
        match (action, value) {
            (Switch(set), None) => set(self),
            (Switch(_), Some(_)) => return Err(format!("{flag} takes no value")),
            (Value(_, set), Some(value)) => {
                set(self, value).map_err(|problem| format!("{flag} {problem}"))?
            }
            (Value(what, _), None) => return Err(format!("{flag} needs a value: {flag}={what}")),
        }
        Ok(())
    }
}
