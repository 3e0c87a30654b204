//! Has outside tools read our logs and profiles, and a browser our report.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

pub const USAGE: &str = "\
cargo xtask readers [--binary=FILE]
    Gives logs and profiles to node, CPUpro and DevTools' importer, and opens a report in chromium.
";

const PACKAGES: [&str; 4] = [
    "v8-deopt-parser@0.4.0",
    "playwright-core@1.64.1",
    "cpupro@0.7.0",
    "@paulirish/trace_engine@0.0.71",
];

pub fn main(mut arguments: lexopt::Parser) -> Result<()> {
    let mut binary = None;
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("binary") => binary = Some(arguments.value()?.into()),
            other => bail!("{}\n\n{USAGE}", other.unexpected()),
        }
    }
    let upshift = crate::upshift_binary(binary)?;
    let folder = crate::target_folder().join("readers");
    let mut install = Command::new("npm");
    install
        .args([
            "install",
            "--silent",
            "--no-save",
            "--ignore-scripts",
            "--prefix",
        ])
        .arg(&folder)
        .args(PACKAGES);
    ensure!(
        install.status().context("npm cannot be run")?.success(),
        "npm could not install the readers"
    );
    // From there it finds the packages.
    for file in ["check.mjs", "program.js"] {
        std::fs::copy(
            crate::project_root().join("xtask/readers").join(file),
            folder.join(file),
        )?;
    }
    let checked = Command::new("node")
        .arg("check.mjs")
        .arg(upshift)
        .current_dir(&folder)
        .status();
    ensure!(
        checked.context("node cannot be run")?.success(),
        "a reader failed"
    );
    Ok(())
}
