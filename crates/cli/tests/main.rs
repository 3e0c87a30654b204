//! Runs every script under `tests/js` in each tier and stress mode, and tests the command line.
//!
//! A script runs with `--shell`, after `tests/js/assert.js`, and must exit with 0. If there is a
//! `.out` file beside it, it must also print exactly that. A `.mjs` file runs as a module, and
//! folders called `fixtures` are not searched.

mod command_line;
mod explain;
#[cfg(target_os = "linux")]
mod memory;
mod node;
mod optimizer;
mod runaway;
mod v8_formats;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use libtest_mimic::{Arguments, Failed, Trial};

const MODES: &[(&str, &[&str])] = &[
    ("default", &[]),
    ("jitless", &["--jitless"]),
    ("baseline", &["--eager-tiers", "--max-opt=1"]),
    ("predictable", &["--predictable"]),
    ("mid", &["--eager-tiers", "--max-opt=2"]),
    ("eager", &["--eager-tiers"]),
    ("deopt", &["--eager-tiers", "--deopt-every-n-times=97"]),
    ("gc", &["--eager-tiers", "--gc-interval=1009"]),
];

/// Scripts in this folder fill the heap or the stack, and run in only a few modes.
const HEAVY_FOLDER: &str = "limits";
const HEAVY_MODES: [&str; 3] = ["default", "jitless", "eager"];

fn scripts_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/js")
}

/// The emulator that Cargo runs these tests in, if it does, and its arguments.
fn emulator() -> Option<String> {
    let runner = std::env::var("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER");
    runner.ok().filter(|_| cfg!(target_arch = "aarch64"))
}

fn upshift() -> Command {
    let emulator = emulator().unwrap_or_default();
    let mut words = emulator
        .split_whitespace()
        .chain([env!("CARGO_BIN_EXE_upshift")]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).env("LC_ALL", "en_US");
    command
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn find_scripts(folder: &Path, scripts: &mut Vec<PathBuf>) {
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() && !path.ends_with("fixtures") {
            find_scripts(&path, scripts);
        } else if path
            .extension()
            .is_some_and(|extension| extension == "js" || extension == "mjs")
            && folder != scripts_root()
        {
            scripts.push(path);
        }
    }
}

fn run_script(script: &Path, flags: &[&str]) -> Result<(), Failed> {
    let Output {
        status,
        stdout,
        stderr,
    } = upshift()
        .args(flags)
        .arg("--shell")
        .arg(scripts_root().join("assert.js"))
        .arg(script)
        .output()?;
    if !status.success() {
        return Err(format!("{status}\n{}{}", text(&stdout), text(&stderr)).into());
    }
    match std::fs::read(script.with_extension("out")) {
        Ok(expected) if expected != stdout => Err(format!(
            "expected:\n{}\nprinted:\n{}",
            text(&expected),
            text(&stdout)
        )
        .into()),
        _ => Ok(()),
    }
}

fn main() {
    let mut scripts = Vec::new();
    find_scripts(&scripts_root(), &mut scripts);
    scripts.sort();
    let mut trials = command_line::all();
    trials.extend(node::all());
    #[cfg(target_os = "linux")]
    trials.extend(memory::trials());
    trials.extend(optimizer::trials());
    trials.extend(explain::trials());
    trials.extend(v8_formats::all());
    trials.extend(runaway::trials());
    for script in scripts {
        let name = script.strip_prefix(scripts_root()).unwrap().to_owned();
        for &(mode, flags) in MODES
            .iter()
            .filter(|(mode, _)| HEAVY_MODES.contains(mode) || !name.starts_with(HEAVY_FOLDER))
        {
            let script = script.clone();
            trials.push(Trial::test(
                format!("{}::{mode}", name.display()),
                move || run_script(&script, flags),
            ));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
