//! Tests that steer the optimising tiers with V8's natives.
//!
//! - `tests/ir/builder/NAME.js` and `tests/ir/reducers/NAME.js` optimise a function called `test`,
//!   whose IR must be `NAME.ir`. Each reducer has such a file, and its IR must differ without it.
//! - `tests/natives/NAME.js` must print `NAME.out`.

use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};

use crate::{find_scripts, scripts_root, text, upshift};

const PRINT_IR: [&str; 2] = ["--print-ir", "--print-bytecode-filter=test"];

fn tests_root() -> PathBuf {
    scripts_root().join("..")
}

fn output(script: &Path, flags: &[&str]) -> Result<String, Failed> {
    let output = upshift()
        .args(["--allow-natives-syntax", "--predictable"])
        .args(flags)
        .arg("--shell")
        .args([
            &scripts_root().join("assert.js"),
            &tests_root().join("ir/optimize.js"),
            script,
        ])
        .output()?;
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(format!("{}\n{}", output.status, text(&output.stderr)).into()),
    }
}

fn compare(expected: &Path, actual: &str) -> Result<(), Failed> {
    let expected = std::fs::read_to_string(expected)?;
    match expected == actual {
        true => Ok(()),
        false => Err(format!("expected:\n{expected}\nprinted:\n{actual}").into()),
    }
}

fn check_snapshot(script: &Path) -> Result<String, Failed> {
    let (ir, snapshot) = (output(script, &PRINT_IR)?, script.with_extension("ir"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&snapshot, &ir)?;
    }
    compare(&snapshot, &ir).map(|()| ir)
}

fn check_reducer(name: &str) -> Result<(), Failed> {
    let script = tests_root().join(format!("ir/reducers/{name}.js"));
    let switched_off = format!("--no-reducer={name}");
    match check_snapshot(&script)? == output(&script, &[PRINT_IR[0], PRINT_IR[1], &switched_off])? {
        true => Err("the IR is the same without the reducer".into()),
        false => Ok(()),
    }
}

fn trials_in(folder: &str, check: fn(&Path) -> Result<(), Failed>) -> impl Iterator<Item = Trial> {
    let mut scripts = Vec::new();
    find_scripts(&tests_root().join(folder), &mut scripts);
    scripts.into_iter().map(move |script| {
        let name = format!("{folder}/{}", script.file_name().unwrap().display());
        Trial::test(name, move || check(&script))
    })
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let reducers = upshift::internal::reducer_names().into_iter();
    reducers
        .map(|name| Trial::test(format!("ir/reducers/{name}.js"), || check_reducer(name)))
        .chain(trials_in("ir/builder", |script| {
            check_snapshot(script).map(drop)
        }))
        .chain(trials_in("natives", |script| {
            compare(&script.with_extension("out"), &output(script, &[])?)
        }))
}
