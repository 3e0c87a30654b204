//! `cargo xtask`: the project's own tools.

mod arm;
mod bench;
mod fuzz;
mod process;
mod readers;
mod test262;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, bail, ensure};
use lexopt::Arg;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let mut arguments = lexopt::Parser::from_env();
    match arguments.next()? {
        Some(Arg::Value(task)) if task == "bench" => bench::main(arguments),
        Some(Arg::Value(task)) if task == "test262" => test262::main(arguments),
        Some(Arg::Value(task)) if task == "readers" => readers::main(arguments),
        Some(Arg::Value(task)) if task == "fuzz" => fuzz::main(arguments),
        Some(Arg::Value(task)) if task == "test-arm" => arm::main(arguments),
        _ => bail!(
            "name a task\n\n{}\n{}\n{}\n{}\n{}",
            bench::USAGE,
            test262::USAGE,
            fuzz::USAGE,
            arm::USAGE,
            readers::USAGE
        ),
    }
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is in the project")
}

fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| project_root().join("target"), PathBuf::from)
}

/// The binary to run: the one that was named, or else a fresh release build.
fn upshift_binary(named: Option<PathBuf>) -> Result<PathBuf> {
    if let Some(path) = named {
        return Ok(std::path::absolute(path)?);
    }
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "upshift-cli"])
        .current_dir(project_root())
        .status()?;
    ensure!(status.success(), "the build failed");
    Ok(target_folder().join("release/upshift"))
}
