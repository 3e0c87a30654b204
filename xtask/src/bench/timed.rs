//! The suites whose programs time themselves: numeric kernels, performance cliffs and pauses. Each
//! also prints a checksum, on which the engines must agree.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::engines::Engine;
use super::{Selection, TIME_LIMIT};
use crate::process;

/// One measurement: its name, its milliseconds and its checksum.
type Row = (String, f64, String);

fn benchmark(name: &str) -> PathBuf {
    crate::project_root().join("benchmarks").join(name)
}

fn scratch(name: &str) -> Result<PathBuf> {
    let folder = crate::target_folder().join("suites");
    std::fs::create_dir_all(&folder)?;
    Ok(folder.join(name))
}

fn output_of(command: Command) -> Result<String> {
    let description = format!("{command:?}");
    let run = process::run(command, TIME_LIMIT)?;
    ensure!(
        run.succeeded(),
        "{description} failed ({}):\n{:.2000}",
        run.ending(),
        run.output
    );
    Ok(run.output)
}

/// Builds the kernels in C, without fused multiplication, which would change their checksums.
pub fn compile_kernels() -> Result<PathBuf> {
    let program = scratch("kernels")?;
    let mut compile = Command::new("cc");
    compile
        .args(["-O2", "-ffp-contract=off", "-o"])
        .arg(&program);
    compile.arg(benchmark("kernels.c")).arg("-lm");
    output_of(compile).map(|_| program)
}

fn rows_of(line: &str, suite: &str) -> Result<Vec<Row>> {
    let row =
        |name: &str, time: &str, checksum: &str| Ok((name.into(), time.parse()?, checksum.into()));
    match (suite, &*line.split(' ').collect::<Vec<_>>()) {
        ("kernels", [name, time, checksum]) | ("cliffs", [name, _, time, checksum]) => {
            [row(name, time, checksum)].into_iter().collect()
        }
        ("pauses", [longest, total, checksum]) => [
            row("longest pause", longest, checksum),
            row("total", total, checksum),
        ]
        .into_iter()
        .collect(),
        _ => bail!("{suite} printed a line that is not a measurement: {line}"),
    }
}

/// A script that gives the next one its `arguments`, which not every engine's shell has.
fn with_argument(argument: Option<&str>) -> Result<Vec<PathBuf>> {
    let prelude = scratch(&format!("arguments-{}.js", argument.unwrap_or("none")))?;
    std::fs::write(
        &prelude,
        format!("globalThis.arguments = {:?};", argument.as_slice()),
    )?;
    Ok(vec![prelude, benchmark("cliffs.js")])
}

/// The scripts of each process that the suite takes. Some cliffs change global state.
fn processes(selection: &Selection, engine: &Engine) -> Result<Vec<Vec<PathBuf>>> {
    if selection.suite != "cliffs" {
        return Ok(vec![vec![benchmark(&format!("{}.js", selection.suite))]]);
    }
    let listing = output_of(engine.command(&with_argument(None)?))?;
    let names = selection.apply(listing.lines().map(String::from).collect(), String::as_str)?;
    names.iter().map(|name| with_argument(Some(name))).collect()
}

/// For each measurement, its name and each engine's least time.
fn least_times(
    suite: &str,
    engines: &[Engine],
    scripts: &[PathBuf],
    runs: usize,
) -> Result<Vec<(String, Vec<f64>)>> {
    let mut table: Vec<(String, String, Vec<f64>)> = Vec::new();
    for (column, engine) in (0..runs).flat_map(|_| engines.iter().enumerate()) {
        for line in output_of(engine.command(scripts))?.lines() {
            for (name, time, checksum) in rows_of(line, suite)? {
                if table.iter().all(|(known, ..)| *known != name) {
                    table.push((
                        name.clone(),
                        checksum.clone(),
                        vec![f64::NAN; engines.len()],
                    ));
                }
                let row = table.iter_mut().find(|(known, ..)| *known == name);
                let (_, agreed, times) = row.context("the row was added")?;
                ensure!(
                    checksum == *agreed,
                    "{} gives {checksum} for {name}, and not {agreed}",
                    engine.label
                );
                times[column] = times[column].min(time);
            }
        }
    }
    Ok(table
        .into_iter()
        .map(|(name, _, times)| (name, times))
        .collect())
}

pub fn measure(selection: &Selection, engines: &[Engine], runs: usize) -> Result<()> {
    let times = engines
        .iter()
        .map(|engine| format!("`{}`, ms", engine.label));
    let ratios = engines[1..]
        .iter()
        .map(|engine| format!("speed to `{}`", engine.label));
    let headings: Vec<String> = times.chain(ratios).collect();
    println!("| program | {} |", headings.join(" | "));
    println!("| --- |{}", " ---: |".repeat(headings.len()));
    let mut all = Vec::new();
    for scripts in processes(selection, &engines[0])? {
        let rows = least_times(selection.suite, engines, &scripts, runs)?;
        let rows = if selection.suite == "cliffs" {
            rows
        } else {
            selection.apply(rows, |(name, _)| name)?
        };
        for (name, times) in rows {
            print_row(&name, &times);
            all.push(times);
        }
    }
    if selection.suite != "pauses" {
        let mean = |column: usize| {
            (all.iter().map(|times| times[column].ln()).sum::<f64>() / all.len() as f64).exp()
        };
        print_row(
            "**geometric mean**",
            &(0..engines.len()).map(mean).collect::<Vec<_>>(),
        );
    }
    Ok(())
}

fn print_row(name: &str, times: &[f64]) {
    let ratios = times[1..]
        .iter()
        .map(|time| format!("{:.2}", time / times[0]));
    let cells: Vec<String> = times
        .iter()
        .map(|time| format!("{time:.1}"))
        .chain(ratios)
        .collect();
    println!("| {name} | {} |", cells.join(" | "));
}
