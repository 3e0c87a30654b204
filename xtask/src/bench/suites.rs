//! The benchmark suites. Outside ones are installed under `target/`, and never committed.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const OCTANE_PACKAGE: &str = "benchmark-octane@1.0.1";

/// Each program's name, and its files where they are not just the one of that name.
const OCTANE: [(&str, &[&str]); 15] = [
    ("richards", &[]),
    ("deltablue", &[]),
    ("crypto", &[]),
    ("raytrace", &[]),
    ("earley-boyer", &[]),
    ("regexp", &[]),
    ("splay", &[]),
    ("navier-stokes", &[]),
    ("pdfjs", &[]),
    ("mandreel", &[]),
    ("gbemu", &["gbemu-part1", "gbemu-part2"]),
    ("code-load", &[]),
    ("box2d", &[]),
    ("zlib", &["zlib", "zlib-data"]),
    (
        "typescript",
        &["typescript", "typescript-input", "typescript-compiler"],
    ),
];

/// Scripts for one process, which prints `score N`. A higher score is better.
pub struct Program {
    pub name: &'static str,
    pub scripts: Vec<PathBuf>,
}

pub fn programs(suite: &str, only_checks: bool) -> Result<Vec<Program>> {
    match suite {
        "octane" => octane(if only_checks {
            "octane-check.js"
        } else {
            "octane-driver.js"
        }),
        _ => bail!("there is no suite called {suite}: `cargo xtask` lists them"),
    }
}

fn octane(driver: &str) -> Result<Vec<Program>> {
    let prefix = crate::target_folder().join("suites");
    let folder = prefix.join("node_modules/benchmark-octane/lib/octane");
    if !folder.exists() {
        let install = Command::new("npm")
            .args(["install", "--no-save", "--ignore-scripts", "--prefix"])
            .arg(&prefix)
            .arg(OCTANE_PACKAGE)
            .status();
        ensure!(
            install
                .context("Octane is installed with npm, which cannot be run")?
                .success(),
            "npm could not install {OCTANE_PACKAGE}"
        );
    }
    let program = |(name, files): (&'static str, &[&str])| {
        let own = if files.is_empty() { &[name] } else { files };
        let scripts = ["base"]
            .iter()
            .chain(own)
            .map(|file| folder.join(format!("{file}.js")));
        Program {
            name,
            scripts: scripts
                .chain([crate::project_root().join("benchmarks").join(driver)])
                .collect(),
        }
    };
    Ok(OCTANE.map(program).into())
}
