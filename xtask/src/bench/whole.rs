//! The suites that time a whole process: npm libraries at work, growing input, and an empty program.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use super::TIME_LIMIT;
use super::engines::Engine;
use crate::process;

/// An empty program ends so soon that one run says little.
const STARTS_PER_RUN: usize = 200;

/// A program in `benchmarks/workloads`, which must print the `.out` file beside it.
pub struct Driver {
    pub name: String,
    file: PathBuf,
    expected: String,
}

/// The least that several runs have taken.
#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

/// Installs the libraries, if that is still to do.
pub fn drivers() -> Result<Vec<Driver>> {
    let folder = crate::project_root().join("benchmarks/workloads");
    // npm writes this last.
    if !folder.join("node_modules/.package-lock.json").exists() {
        let mut install = Command::new("npm");
        install.args([
            "ci",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--loglevel=error",
        ]);
        let status = install.current_dir(&folder).status();
        let status = status.context("the workloads are installed with npm, which cannot be run")?;
        ensure!(status.success(), "npm could not install the workloads");
    }
    let mut drivers = Vec::new();
    for entry in folder.read_dir()? {
        let file = entry?.path();
        let output = file.with_extension("out");
        if file != output && output.exists() {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            drivers.push(Driver {
                name: name.into(),
                expected: std::fs::read_to_string(output)?,
                file,
            });
        }
    }
    drivers.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(drivers)
}

impl Driver {
    fn command(&self, engine: &Engine) -> Command {
        let mut command = engine.bare_command();
        command.arg(&self.file);
        command.current_dir(self.file.parent().unwrap_or(Path::new(".")));
        command
    }
}

pub fn check(engines: &[Engine], drivers: &[Driver]) -> Result<()> {
    for engine in engines {
        for driver in drivers {
            let run = process::run(driver.command(engine), TIME_LIMIT)?;
            ensure!(
                run.succeeded() && run.output == driver.expected,
                "{} is wrong on {} ({}). It printed:\n{:.2000}\nin place of:\n{}",
                engine.label,
                driver.name,
                run.ending(),
                run.output,
                driver.expected
            );
        }
        let count = drivers.len();
        println!(
            "{}: all {count} workloads print what they should",
            engine.label
        );
    }
    Ok(())
}

fn cost_of(mut command: Command, expected: &str) -> Result<Cost> {
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let started = Instant::now();
    let mut child = command.spawn()?;
    let mut output = String::new();
    child
        .stdout
        .take()
        .context("it has a pipe")?
        .read_to_string(&mut output)?;
    let ended = child.wait4()?;
    let milliseconds = started.elapsed().as_secs_f64() * 1e3;
    ensure!(
        ended.status.success() && output == expected,
        "{command:?} went wrong ({}), and printed:\n{output:.2000}",
        ended.status
    );
    let mebibytes = ended.rusage.maxrss as f64 / f64::from(1 << 20);
    Ok(Cost {
        milliseconds,
        mebibytes,
    })
}

/// Runs the engines in turn, so that a slow spell of the machine falls on them all.
fn least_costs(
    engines: &[Engine],
    runs: usize,
    run: impl Fn(&Engine) -> Result<Cost>,
) -> Result<Vec<Cost>> {
    let mut least = engines.iter().map(&run).collect::<Result<Vec<_>>>()?;
    for _ in 1..runs {
        for (least, engine) in least.iter_mut().zip(engines) {
            let cost = run(engine)?;
            least.milliseconds = least.milliseconds.min(cost.milliseconds);
            least.mebibytes = least.mebibytes.min(cost.mebibytes);
        }
    }
    Ok(least)
}

pub fn measure(engines: &[Engine], drivers: &[Driver], runs: usize) -> Result<()> {
    let costs = engines
        .iter()
        .map(|engine| format!("`{}`, ms | MiB", engine.label));
    let ratios = engines[1..]
        .iter()
        .map(|engine| format!("speed to `{}`", engine.label));
    let headings: Vec<String> = costs.chain(ratios).collect();
    println!("| program | {} |", headings.join(" | "));
    println!("| --- |{}", " ---: |".repeat(3 * engines.len() - 1));
    let mut means = vec![
        Cost {
            milliseconds: 1.0,
            mebibytes: 1.0
        };
        engines.len()
    ];
    for driver in drivers {
        let run = |engine: &Engine| cost_of(driver.command(engine), &driver.expected);
        let costs = least_costs(engines, runs, run)?;
        print_row(&driver.name, &costs);
        let share = (drivers.len() as f64).recip();
        for (mean, cost) in means.iter_mut().zip(costs) {
            mean.milliseconds *= cost.milliseconds.powf(share);
            mean.mebibytes *= cost.mebibytes.powf(share);
        }
    }
    print_row("**geometric mean**", &means);
    Ok(())
}

fn print_row(name: &str, costs: &[Cost]) {
    let cells = costs
        .iter()
        .map(|cost| format!("{:.0} | {:.0}", cost.milliseconds, cost.mebibytes));
    let ratios = costs[1..]
        .iter()
        .map(|cost| format!("{:.2}", cost.milliseconds / costs[0].milliseconds));
    println!(
        "| {name} | {} |",
        cells.chain(ratios).collect::<Vec<_>>().join(" | ")
    );
}

/// Runs each task at its base size and at ten times that.
pub fn measure_scaling(engines: &[Engine], runs: usize) -> Result<()> {
    let command = |engine: &Engine, arguments: &[&str]| {
        let mut command = engine.bare_command();
        command.arg(crate::project_root().join("benchmarks/scaling.cjs"));
        command.args(arguments);
        command
    };
    let names = process::run(command(&engines[0], &[]), TIME_LIMIT)?;
    ensure!(
        names.succeeded(),
        "the tasks are not listed: {}",
        names.output
    );
    println!("| task | engine | ms | MiB | time at ten times | memory at ten times |");
    println!("| --- | --- | ---: | ---: | ---: | ---: |");
    for name in names.output.lines() {
        let costs = |factor| {
            least_costs(engines, runs, |engine| {
                cost_of(command(engine, &[name, factor]), "true\n")
            })
        };
        for ((engine, base), large) in engines.iter().zip(costs("1")?).zip(costs("10")?) {
            println!(
                "| {name} | `{}` | {:.0} | {:.0} | {:.1}× | {:.1}× |",
                engine.label,
                base.milliseconds,
                base.mebibytes,
                large.milliseconds / base.milliseconds,
                large.mebibytes / base.mebibytes
            );
        }
    }
    Ok(())
}

/// Memory is left out: the system counts a child's peak from its parent's, which is the larger here.
pub fn measure_start_up(engines: &[Engine], runs: usize) -> Result<()> {
    let costs = least_costs(engines, runs * STARTS_PER_RUN, |engine| {
        let mut command = engine.bare_command();
        command.args(["-e", "0"]);
        cost_of(command, "")
    })?;
    println!("| engine | `-e 0`, ms | `{}` takes |", engines[0].label);
    println!("| --- | ---: | ---: |");
    for (engine, cost) in engines.iter().zip(&costs) {
        let ratio = costs[0].milliseconds / cost.milliseconds;
        println!(
            "| `{}` | {:.2} | {ratio:.2}× |",
            engine.label, cost.milliseconds
        );
    }
    Ok(())
}
