//! The command line's flags, in one table that also makes the help.
//!
//! They follow V8's: `--name` or `--name=value`, with underscores allowed for hyphens.

use std::ffi::OsString;
use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use upshift::internal::runtime::Options;
use upshift_host::{Entry, Program};

use crate::limits;
use crate::watch::Wishes;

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
    pub wishes: Wishes,
    summarizes: bool,
    pub log_to_summarize: Option<PathBuf>,
    pub is_shell: bool,
    pub is_strict: bool,
    pub hides_arguments: bool,
    pub ignores_rejections: bool,
    pub inputs: Vec<Input>,
    /// For the script.
    pub arguments: Vec<String>,
    /// The flags as they were written.
    pub flags: Vec<String>,
    /// Those that are for Node's side of the program, by name.
    pub host_options: Vec<(&'static str, String)>,
    /// Text to print in place of running anything.
    pub reply: Option<String>,
}

type Parsed = Result<(), String>;

enum Action {
    Switch(fn(&mut Command)),
    /// What the value is called in the help, and how to take it.
    Value(&'static str, fn(&mut Command, &str) -> Parsed),
    /// A value that may be any text.
    Text(&'static str, fn(&mut Command, &str)),
    /// A switch that the host acts on.
    Host,
    /// A value that the host acts on, and what it is called. It may also be the next word.
    HostValue(&'static str),
}

use Action::{Host, HostValue, Switch, Text, Value};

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

fn interval(command: &mut Command, text: &str) -> Parsed {
    let microseconds: NonZeroU32 = number(text)?;
    command.wishes.interval = Some(Duration::from_micros(microseconds.get().into()));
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
    ("v8-options", Switch(|command| command.reply = Some(help())), "the same"),
    ("version", Switch(|command| command.reply = Some(format!("upshift {}\n", env!("CARGO_PKG_VERSION")))), "print the version"),
    ("shell", Switch(|command| command.is_shell = true), "run scripts in one global, with print, load, read and the like"),
    ("no-arguments", Switch(|command| command.hides_arguments = true), "leave out the shell's global `arguments`"),
    ("use-strict", Switch(|command| command.is_strict = true), "run the scripts named here in strict mode"),
    ("ignore-unhandled-promises", Switch(|command| command.ignores_rejections = true), "go on after a rejection that has no handler"),
    ("time-limit", Value("TIME", |command, text| limits::parse_time(text).map(|limit| command.options.time_limit = Some(limit))),
        "stop after this long, such as 500ms or 2s, with status 124"),
    ("memory-limit", Value("SIZE", |command, text| limits::parse_memory(text).map(|limit| command.options.memory_limit = Some(limit))),
        "stop at this much memory, such as 64MiB, with status 125"),
    ("max-old-space-size", Value("MIB", |command, text| limits::parse_memory(&format!("{text}MiB")).map(|limit| command.options.memory_limit = Some(limit))),
        "Node's name for --memory-limit"),
    ("stack-size", Value("KIB", |command, text| number(text).map(|size: NonZeroU32| command.options.stack_size = Some(1024 * size.get() as usize))),
        "use this much of the thread's stack, if it has that"),
    ("check", Host, "only check the syntax; also -c"),
    ("interactive", Host, "start the REPL, even if the input is not a terminal; also -i"),
    ("input-type", HostValue("commonjs|module"), "what kind of code -e or standard input has"),
    ("require", HostValue("MODULE"), "require this first; also -r"),
    ("import", HostValue("MODULE"), "import this first"),
    ("conditions", HostValue("NAME"), "match this condition too in `exports` and `imports`; also -C"),
    ("preserve-symlinks", Host, "name a module by the path that it was found at"),
    ("env-file", HostValue("FILE"), "read environment variables from this file"),
    ("enable-source-maps", Host, "map stack traces through source maps"),
    ("experimental-strip-types", Switch(|_| {}), "run TypeScript files without their types, as is the default"),
    ("no-warnings", Host, "print no warnings"),
    ("no-deprecation", Host, "print no warnings of deprecation"),
    ("expose-gc", Host, "add the global function gc"),
    ("stack-trace-limit", HostValue("N"), "keep this many frames in an error's stack"),
    ("max-opt", Value("0..3", max_opt), "the highest tier to use: 0 interpreter, 1 baseline, 2 mid, 3 top"),
    ("jitless", Switch(|command| command.options.tiers.jitless = true), "map no executable memory"),
    ("no-sparkplug", Switch(|command| command.options.tiers.baseline = false), "skip the baseline tier"),
    ("no-maglev", Switch(|command| command.options.tiers.mid = false), "skip the mid tier"),
    ("no-opt", Switch(|command| _ = max_opt(command, "2")), "use no tier above the mid tier, as --max-opt=2"),
    ("no-inlining", Switch(|command| command.options.tiers.inlining = false), "inline no functions into optimised code"),
    ("max-inlined-bytecode-size", Value("BYTES", |command, text| number(text).map(|size| command.options.tiers.most_inlined_size = Some(size))),
        "inline no function with more bytecode"),
    ("max-optimized-bytecode-size", Value("BYTES", |command, text| number(text).map(|size| command.options.tiers.most_optimized_size = Some(size))),
        "optimise no function with more bytecode"),
    ("no-reducer", Value("NAME", no_reducer), "leave one reducer out of the top tier"),
    ("allow-natives-syntax", Switch(|command| command.options.allow_natives_syntax = true), "accept %OptimizeFunctionOnNextCall(f) and the other natives"),
    ("explain", Switch(|command| command.wishes.explains = true), "after the run, say what made it slow"),
    ("report", Text("FILE", |command, path| command.wishes.report = Some(path.into())), "write a page of HTML about the run"),
    ("events", Text("FILE", |command, path| command.wishes.events = Some(path.into())), "write the engine's events as lines of JSON"),
    ("fail-on", Value("KINDS", |command, kinds| command.wishes.guard.forbid(kinds)),
        "exit with 3 after a deopt, or a polymorphic, megamorphic, dictionary, not-inlined or not-optimized site"),
    ("fail-filter", Text("NAME", |command, name| command.wishes.guard.filters.push(name.into())), "only in this function, or in files whose paths have this"),
    ("print-bytecode", Switch(|command| command.wishes.traces.bytecode = true), "print each function's bytecode when it is first called"),
    ("print-bytecode-filter", Text("NAME", |command, name| command.wishes.traces.filter.0 = Some(name.into())),
        "print only this function; NAME* matches a prefix, and -NAME the others"),
    ("print-ir", Switch(|command| command.wishes.traces.ir = true), "print the IR of optimised code, with the same filter"),
    ("print-opt-code", Switch(|command| command.wishes.traces.code = true), "print optimised machine code, beside its bytecode"),
    ("print-opt-code-filter", Text("NAME", |command, name| command.wishes.traces.code_filter.0 = Some(name.into())), "only for this function"),
    ("trace-baseline", Switch(|command| command.wishes.traces.baseline = true), "print each function that gets baseline code"),
    ("trace-opt", Switch(|command| command.wishes.traces.optimization = true), "print optimisations"),
    ("trace-osr", Switch(|command| command.wishes.traces.osr = true), "print on-stack replacements"),
    ("trace-turbo-inlining", Switch(|command| command.wishes.traces.inlining = true), "print which calls are inlined, and why others are not"),
    ("trace-deopt", Switch(|command| command.wishes.traces.deoptimization = true), "print deoptimisations and their reasons"),
    ("trace-deopt-verbose", Switch(|command| (command.wishes.traces.deoptimization, command.wishes.traces.is_verbose) = (true, true)), "that, with the frames' values"),
    ("trace-gc", Switch(|command| command.wishes.traces.collection = true), "print each garbage collection"),
    ("trace-turbo", Switch(|command| command.wishes.turbolizer = true), "write each optimisation's graphs for Turbolizer, to turbo-NAME-N.json"),
    ("trace-turbo-filter", Text("NAME", |command, name| command.wishes.turbolizer_filter.0 = Some(name.into())), "only for this function"),
    ("log-ic", Switch(|command| command.wishes.logged.caches = true), "log changes to inline caches, in V8's format; also --trace-ic"),
    ("log-maps", Switch(|command| command.wishes.logged.shapes = true), "log new shapes; also --trace-maps"),
    ("log-deopt", Switch(|command| command.wishes.logged.deoptimizations = true), "log deoptimisations"),
    ("log-code", Switch(|command| command.wishes.logged.code = true), "log new code and its source; also --log-source-code"),
    ("prof", Switch(|command| command.wishes.logged.ticks = true), "log samples of the stack"),
    ("logfile", Text("FILE", |command, name| command.wishes.log_name = Some(name.into())), "the log's name, in place of isolate-0x0-PID-v8.log"),
    ("no-logfile-per-isolate", Switch(|command| command.wishes.has_plain_log_name = true), "name the log v8.log"),
    ("prof-process", Switch(|command| command.summarizes = true), "take FILE as a log, and sum its samples by function and tier"),
    ("cpu-prof", Switch(|command| command.wishes.cpu_profile = true), "write a profile for DevTools, to CPU.PID.cpuprofile"),
    ("cpu-prof-name", Text("FILE", |command, name| command.wishes.cpu_profile_name = Some(name.into())), "the profile's name"),
    ("cpu-prof-dir", Text("FOLDER", |command, path| command.wishes.cpu_profile_folder = Some(path.into())), "the profile's folder"),
    ("cpu-prof-interval", Value("MICROSECONDS", interval), "the time between samples; also --prof-sampling-interval"),
    ("perf-basic-prof", Switch(|command| command.wishes.perf_map = true), "name generated code for perf, in /tmp/perf-PID.map"),
    ("predictable", Switch(|command| command.options.tiers.predictable = true), "optimise on the main thread, so that runs repeat"),
    ("eager-tiers", Switch(|command| (command.options.tiers.predictable, command.options.tiers.eager) = (true, true)), "that, and tier up after a call or two"),
    ("deopt-every-n-times", Value("N", |command, text| number(text).map(|count: NonZeroU32| command.options.tiers.deopt_every_n_times = Some(count.get()))),
        "make every Nth guard in optimised code fail"),
    ("gc-interval", Value("N", |command, text| number(text).map(|count: NonZeroU32| command.options.gc_interval = Some(count.get()))),
        "collect at every Nth chance, verify the heap and poison freed memory"),
];

fn help() -> String {
    let mut text = String::from(
        "Usage: upshift [flags] FILE [ARGS]\n       upshift [flags] -e CODE | -p CODE [ARGS]\n       upshift [flags] [- [ARGS]]      (standard input, or the REPL on a terminal)\n       upshift [flags] --shell A.js B.js [--module M.js] [-- ARGS]\n\nFlags:\n",
    );
    let mut line = |flag: &str, meaning: &str| _ = writeln!(text, "  {flag:<34} {meaning}");
    line("-e CODE", "run CODE; also --eval");
    line("-p CODE", "run CODE and print its value; also --print");
    line(
        "--module FILE",
        "run FILE as a module, as a FILE that ends in .mjs is",
    );
    for (name, action, meaning) in FLAGS {
        match action {
            Switch(_) | Host => line(&format!("--{name}"), meaning),
            Value(value, _) | Text(value, _) | HostValue(value) => {
                line(&format!("--{name}={value}"), meaning)
            }
        }
    }
    text
}

/// The usual form of a flag that has two.
fn spelled_out(word: &str) -> &str {
    match word {
        "-h" => "--help",
        "-v" => "--version",
        "-c" => "--check",
        "-i" => "--interactive",
        "-r" => "--require",
        "-C" => "--conditions",
        "-e" => "--eval",
        "-p" | "-pe" => "--print",
        "--trace-ic" => "--log-ic",
        "--trace-maps" => "--log-maps",
        "--log-source-code" => "--log-code",
        "--prof-sampling-interval" => "--cpu-prof-interval",
        _ => word,
    }
}

fn text(word: OsString) -> String {
    word.to_string_lossy().into_owned()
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
                "--module" => command.inputs.push(Input::Module(
                    words.next().ok_or("--module needs a file")?.into(),
                )),
                flag if flag.starts_with('-') && flag != "-" => command.apply(flag, &mut words)?,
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
        command.arguments.extend(words.map(text));
        if command.summarizes {
            let Some(Input::Script(path)) = command.inputs.pop() else {
                return Err("--prof-process needs the file of a log".into());
            };
            command.log_to_summarize = Some(path);
        }
        match (command.is_shell, command.host_options.first()) {
            _ if command.reply.is_some() => Ok(command),
            (true, _) if command.inputs.is_empty() => {
                Err("nothing to run: give a file, or see --help".into())
            }
            (true, Some((name, _))) if *name != "expose-gc" => {
                Err(format!("--{name} does not go with --shell"))
            }
            (false, _) if command.inputs.len() > 1 => {
                Err("only --shell runs more than one script".into())
            }
            _ => Ok(command),
        }
    }

    fn apply(&mut self, word: &str, rest: &mut impl Iterator<Item = OsString>) -> Parsed {
        self.flags.push(word.into());
        let (flag, value) = word
            .split_once('=')
            .map_or((word, None), |(flag, value)| (flag, Some(value)));
        let hyphenated = flag.replace('_', "-");
        let name = spelled_out(&hyphenated)
            .strip_prefix("--")
            .unwrap_or_default();
        let mut next_word = |flags: &mut Vec<String>, what: &str| {
            let next = rest
                .next()
                .map(text)
                .inspect(|next| flags.push(next.clone()));
            next.ok_or(format!("{flag} needs {what}"))
        };
        if name == "eval" || name == "print" {
            let mut source = value.map(String::from);
            // `-p -e CODE` is `-p CODE`.
            while source
                .as_deref()
                .is_none_or(|next| spelled_out(next) == "--eval")
            {
                source = Some(next_word(&mut self.flags, "the code to run")?);
            }
            self.inputs.push(Input::Code {
                source: source.unwrap_or_default(),
                prints_result: name == "print",
            });
            return Ok(());
        }
        let (name, action, _) = FLAGS
            .iter()
            .find(|(known, ..)| *known == name)
            .ok_or(format!("unknown flag {flag}: see --help"))?;
        match (action, value) {
            (Switch(set), None) => set(self),
            (Host, None) => self.host_options.push((name, String::new())),
            (Switch(_) | Host, Some(_)) => return Err(format!("{flag} takes no value")),
            (Value(_, set), Some(value)) => {
                set(self, value).map_err(|problem| format!("{flag} {problem}"))?
            }
            (Text(_, set), Some(value)) => set(self, value),
            (Value(what, _) | Text(what, _), None) => {
                return Err(format!("{flag} needs a value: {flag}={what}"));
            }
            (HostValue(_), Some(value)) => self.host_options.push((name, value.into())),
            (HostValue(what), None) => {
                let value = next_word(&mut self.flags, &format!("a value: {flag}={what}"))?;
                self.host_options.push((name, value));
            }
        }
        Ok(())
    }

    /// What to call the program.
    pub fn title(&self) -> String {
        match self.inputs.last() {
            Some(Input::Script(path) | Input::Module(path)) => path.display().to_string(),
            _ => "upshift".into(),
        }
    }

    /// What to run when there is no `--shell`.
    pub fn into_program(mut self) -> Program {
        let input = self.inputs.pop();
        let prints_result =
            matches!(input, Some(Input::Code { prints_result, .. }) if prints_result);
        let switches = [
            ("print", prints_result),
            ("module", matches!(input, Some(Input::Module(_)))),
            ("use-strict", self.is_strict),
            ("ignore-unhandled-promises", self.ignores_rejections),
        ];
        let switches = switches.into_iter().filter(|&(_, is_on)| is_on);
        let switches = switches.map(|(name, _)| (name, String::new()));
        Program {
            entry: match input {
                Some(Input::Script(path)) if path.as_os_str() == "-" => Entry::StandardInput,
                Some(Input::Script(path) | Input::Module(path)) => Entry::File(path),
                Some(Input::Code { source, .. }) => Entry::Code(source),
                None => Entry::Unspecified,
            },
            arguments: self.arguments,
            flags: self.flags,
            options: self.host_options.into_iter().chain(switches).collect(),
        }
    }
}
