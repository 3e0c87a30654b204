//! Scripts that never end, or take all memory, against `--time-limit` and `--memory-limit`.
//!
//! The limits are small, to keep this short. `cargo xtask bench limits` runs the same scripts with
//! larger ones, and measures how well they hold.

use std::path::Path;

use libtest_mimic::Trial;

use crate::{MODES, scripts_root, text, upshift};

/// For each kind of script: the flag, the status and the message.
const KINDS: [(&str, &str, i32, &str); 2] = [
    (
        "time",
        "--time-limit=60ms",
        124,
        "time limit of 60ms exceeded",
    ),
    (
        "memory",
        "--memory-limit=12MiB",
        125,
        "memory limit of 12MiB exceeded",
    ),
];

fn assert_stops(script: &Path, flags: &[&str], status: i32, message: &str) -> String {
    let output = upshift()
        .args(flags)
        .arg("--shell")
        .arg(script)
        .output()
        .unwrap();
    let error = text(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{error}");
    assert!(
        error.contains(message) && error.lines().count() == 1,
        "{error}"
    );
    error
}

fn limits_are_checked_and_capped() {
    let run = |flag| {
        upshift()
            .args([flag, "--shell", "-e", "0"])
            .output()
            .unwrap()
    };
    for flag in ["--time-limit=5", "--time-limit=-1s", "--memory-limit=lots"] {
        let output = run(flag);
        assert_eq!(output.status.code(), Some(9));
        assert!(text(&output.stderr).contains("a positive number and a unit"));
    }
    let output = run("--memory-limit=8GiB");
    assert!(output.status.success() && text(&output.stderr).contains("capped at 3584MiB"));
}

fn the_message_says_where() {
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, "const kept = [];\nfor (;;) kept.push([]);").unwrap();
    let error = assert_stops(
        script.path(),
        &["--memory-limit=12MiB", "--max-opt=1"],
        125,
        "exceeded",
    );
    assert!(
        error.contains(&format!("{}:2:", script.path().display())),
        "{error}"
    );
}

pub fn trials() -> Vec<Trial> {
    let folder = scripts_root().join("../runaway");
    let mut trials = vec![Trial::test("runaway::flags", || {
        limits_are_checked_and_capped();
        the_message_says_where();
        Ok(())
    })];
    for (kind, flag, status, message) in KINDS {
        for script in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = script.file_name().unwrap().to_string_lossy().into_owned();
            let modes = MODES.iter().filter(|(mode, _)| *mode != "gc");
            for &(mode, flags) in modes.filter(|_| name.starts_with(&format!("{kind}-"))) {
                let script = script.clone();
                trials.push(Trial::test(format!("runaway/{name}::{mode}"), move || {
                    assert_stops(&script, &[&[flag], flags].concat(), status, message);
                    Ok(())
                }));
            }
        }
        let lines = std::fs::read_to_string(folder.join(format!("{kind}.txt"))).unwrap();
        for (number, line) in (1..).zip(lines.lines()) {
            if line.is_empty() || line.starts_with("//") {
                continue;
            }
            let source = format!("const k = []; {line}");
            trials.push(Trial::test(
                format!("runaway/{kind}.txt:{number}"),
                move || {
                    let script = tempfile::NamedTempFile::new()?;
                    std::fs::write(&script, source)?;
                    assert_stops(script.path(), &[flag], status, message);
                    Ok(())
                },
            ));
        }
    }
    trials
}
