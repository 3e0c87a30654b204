//! Builds for AArch64 Linux, and runs the tests under `qemu-user`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use lexopt::Parser;
use lexopt::prelude::*;

pub const USAGE: &str = "\
cargo xtask test-arm [--short] [--toolchain=FOLDER] [--test262=PATH] [--programs=N]
    Builds for AArch64 Linux, and under qemu-user runs the project's tests, Octane's and the workloads'
    checks, N generated programs (1000) and any test262. --short runs only a few tests of the tiers.
    FOLDER/bin has a cargo and a rustc for that target, if the usual ones lack it.
";

const TARGET: &str = "aarch64-unknown-linux-gnu";
const LINKER: &str = "aarch64-linux-gnu-gcc";
/// That CPU has nothing beyond ARMv8.0.
const EMULATOR: &str = "qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu";

pub fn main(mut arguments: Parser) -> Result<()> {
    let (mut is_short, mut toolchain, mut test262, mut programs) = (false, None, None, 1000_u32);
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("short") => is_short = true,
            Long("toolchain") => toolchain = Some(std::path::absolute(arguments.value()?)?),
            Long("test262") => test262 = Some(arguments.value()?.string()?),
            Long("programs") => programs = arguments.value()?.parse()?,
            other => bail!("{}\n\n{USAGE}", other.unexpected()),
        }
    }
    for (tool, packages) in [
        (LINKER, "gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"),
        ("qemu-aarch64", "qemu-user"),
    ] {
        let found = Command::new(tool).arg("--version").output();
        found.with_context(|| format!("cannot run {tool}: on Debian, install {packages}"))?;
    }
    let cargo = |arguments: &str| cross_cargo(toolchain.as_ref(), arguments);
    if is_short {
        return cargo("run --profile=unoptimized --package=bare");
    }
    cargo("test --workspace --exclude=xtask --exclude=bare --no-fail-fast")?;

    // The emulator is slow enough without an unoptimised engine.
    cargo("build --release --package=upshift-cli")?;
    let binary = format!("--binary={}", emulated_command()?.display());
    let with = |words: &[&str]| Parser::from_args([words, &[binary.as_str()]].concat());
    for suite in ["octane", "workloads"] {
        crate::bench::main(with(&[suite, "--check", "--engine=upshift"]))?;
    }
    crate::fuzz::main(with(&[
        "tiers",
        "--patience=30",
        "--batch=250",
        &format!("--programs={programs}"),
    ]))?;
    test262.map_or(Ok(()), |path| {
        crate::test262::main(with(&[&path, "--batch=1000"]))
    })
}

/// Apart from the usual one, since another compiler would rebuild the build scripts there.
fn build_folder() -> PathBuf {
    crate::target_folder().join("cross")
}

fn cross_cargo(toolchain: Option<&PathBuf>, arguments: &str) -> Result<()> {
    let tool = |name| toolchain.map(|folder| folder.join("bin").join(name));
    let mut command = Command::new(tool("cargo").unwrap_or(env!("CARGO").into()));
    let setting = |name| {
        format!(
            "CARGO_TARGET_{}_{name}",
            TARGET.replace('-', "_").to_uppercase()
        )
    };
    command
        .args(arguments.split(' '))
        .args(["--quiet", "--target", TARGET])
        .env("CARGO_TARGET_DIR", std::path::absolute(build_folder())?)
        .env(setting("LINKER"), LINKER)
        .env(setting("RUNNER"), EMULATOR)
        .envs(tool("rustc").map(|path| ("RUSTC", path)))
        .envs(tool("rustdoc").map(|path| ("RUSTDOC", path)))
        .current_dir(crate::project_root());
    let status = command.status();
    let status =
        status.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(status.success(), "cargo {arguments} failed for {TARGET}");
    Ok(())
}

/// A script that runs the `upshift` beside it in the emulator.
fn emulated_command() -> Result<PathBuf> {
    let path = build_folder().join(TARGET).join("release/upshift-emulated");
    fs::write(
        &path,
        format!("#!/bin/sh\nexec {EMULATOR} \"${{0%-emulated}}\" \"$@\"\n"),
    )?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    Ok(path)
}
