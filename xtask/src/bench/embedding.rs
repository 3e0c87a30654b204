//! The suites that measure what an embedder gets: its costs, and how well limits hold.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::{project_root, target_folder};

/// For each kind of script: the flag, the status, the unit of its figure, and the most that may be.
const KINDS: [(&str, &str, i32, &str, u128); 2] = [
    ("time", "--time-limit=500ms", 124, "ms", 1000),
    ("memory", "--memory-limit=64MiB", 125, "MiB", 110),
];

pub fn compare_engines() -> Result<()> {
    let status = Command::new(env!("CARGO"))
        .args(["run", "--release", "--target-dir"])
        .arg(target_folder().join("embed"))
        .current_dir(project_root().join("benchmarks/embed"))
        .status()?;
    ensure!(status.success(), "the benchmark failed");
    Ok(())
}

/// The name and the source of each script of a kind.
fn runaway_scripts(kind: &str) -> Result<Vec<(String, String)>> {
    let (folder, mut scripts) = (project_root().join("tests/runaway"), Vec::new());
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.starts_with(&format!("{kind}-")) {
            let source = std::fs::read_to_string(folder.join(&name))?;
            scripts.push((name, source));
        }
    }
    let lines = std::fs::read_to_string(folder.join(format!("{kind}.txt")))?;
    for (number, line) in (1..).zip(lines.lines()) {
        if !line.is_empty() && !line.starts_with("//") {
            scripts.push((
                format!("{kind}.txt:{number}"),
                format!("const k = []; {line}"),
            ));
        }
    }
    Ok(scripts)
}

/// Milliseconds or resident MiB. None unless the engine itself stopped it with this status.
fn measure(
    upshift: &Path,
    flag: &str,
    status: i32,
    unit: &str,
    source: &str,
) -> Result<Option<u128>> {
    let started = Instant::now();
    let mut command = Command::new(upshift);
    let mut child = command
        .args([flag, "--shell", "-e", source])
        .stderr(Stdio::piped())
        .spawn()?;
    let mut error = String::new();
    child
        .stderr
        .take()
        .expect("it is piped")
        .read_to_string(&mut error)?;
    let used = child.wait4()?;
    let is_stopped = used.status.code() == Some(status) && !error.contains("had not returned");
    Ok(is_stopped.then(|| match unit {
        "ms" => started.elapsed().as_millis(),
        _ => (used.rusage.maxrss >> 20).into(),
    }))
}

pub fn measure_limits(binary: Option<PathBuf>) -> Result<()> {
    let (upshift, mut failures) = (crate::upshift_binary(binary)?, 0);
    println!("| limit | scripts | median | worst |\n| --- | ---: | ---: | --- |");
    for (kind, flag, status, unit, most) in KINDS {
        let mut figures = Vec::new();
        for (name, source) in runaway_scripts(kind)? {
            let figure = measure(&upshift, flag, status, unit, &source)?;
            match figure {
                Some(figure) if figure < most => {}
                Some(figure) => eprintln!("{name} took {figure} {unit}"),
                None => eprintln!("{name} was not stopped by the engine"),
            }
            failures += usize::from(figure.is_none_or(|figure| figure >= most));
            figures.extend(figure.map(|figure| (figure, name)));
        }
        figures.sort();
        if let Some((worst, name)) = figures.last() {
            let (count, median) = (figures.len(), figures[figures.len() / 2].0);
            println!("| `{flag}` | {count} | {median} {unit} | {worst} {unit} ({name}) |");
        }
    }
    ensure!(
        failures == 0,
        "{failures} scripts went too far past their limit"
    );
    Ok(())
}
