//! Runs a few scripts from `tests/js/tiers`, which between them reach every tier.
//!
//! This is for `cargo xtask test-arm --short`. Without the command's libraries it builds in a
//! fraction of the time, and in one process an emulator translates the engine only once.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use upshift::Isolate;
use upshift::internal::runtime::Options;

/// As the modes of `docs/testing.md` with these names.
#[derive(Clone, Copy, Debug)]
enum Mode {
    Jitless,
    Baseline,
    Mid,
    Eager,
    Deopt,
}

/// Short ones: unoptimised and emulated, the engine is some hundreds of times slower.
const RUNS: [(&str, Mode); 10] = [
    ("crossings", Mode::Jitless),
    ("crossings", Mode::Baseline),
    ("crossings", Mode::Mid),
    ("crossings", Mode::Eager),
    ("osr-in-try-finally", Mode::Deopt),
    ("integer-overflow-at-31-and-32-bits", Mode::Mid),
    ("negative-zero-from-integers", Mode::Eager),
    ("escaped-objects-keep-identity", Mode::Eager),
    ("same-value-and-map-keys", Mode::Baseline),
    ("answers-that-rest-on-checks", Mode::Eager),
];

const PRINT: &str = "globalThis.print = (...values) => printLine(values.map(String).join(' '))";

fn scripts_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/js")
}

fn run(name: &str, mode: Mode) -> Result<(), Box<dyn Error>> {
    let script = scripts_root().join(format!("tiers/{name}.js"));
    let mut options = Options::default();
    let tiers = &mut options.tiers;
    (tiers.eager, tiers.predictable) = (true, true);
    match mode {
        Mode::Jitless => tiers.jitless = true,
        Mode::Baseline => (tiers.mid, tiers.top) = (false, false),
        Mode::Mid => tiers.top = false,
        Mode::Eager => {}
        Mode::Deopt => tiers.deopt_every_n_times = Some(97),
    }
    let mut js = Isolate::with_options(upshift::internal::options(options))?;
    let (sender, lines) = mpsc::channel();
    js.set_function("printLine", move |line: String| {
        _ = sender.send(line + "\n")
    })?;
    js.eval::<()>(PRINT)?;
    js.eval::<()>(fs::read_to_string(scripts_root().join("assert.js"))?)?;
    js.eval::<()>(fs::read_to_string(&script)?)?;
    js.run_jobs()?;
    let printed: String = lines.try_iter().collect();
    match fs::read_to_string(script.with_extension("out")) {
        Ok(expected) if expected != printed => Err(format!("it printed:\n{printed}").into()),
        _ => Ok(()),
    }
}

fn main() {
    std::thread::scope(|scope| {
        for (name, mode) in RUNS {
            scope.spawn(move || match run(name, mode) {
                Ok(()) => println!("{name} passed as {mode:?}"),
                Err(error) => panic!("{name} failed as {mode:?}: {error}"),
            });
        }
    });
}
