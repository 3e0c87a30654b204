//! Runs a suite on several engines in turn, and prints each one's best score and the ratios.

mod compile_time;
mod embedding;
mod engines;
mod suites;
mod timed;
mod whole;

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use lexopt::prelude::*;

use self::engines::Engine;
use self::suites::Program;
use crate::process;

pub const USAGE: &str = "\
cargo xtask bench [SUITE] [--engine='NAME FLAGS']… [--only=A,B] [--skip=A,B] [--runs=N] [--check] [--binary=FILE]
    Runs SUITE (octane, workloads, scaling, start-up, kernels, cliffs or pauses) on each engine: upshift,
    node, jsc, qjs or, for kernels, c; by default on all that are found.
    Ratios are the first engine's speed over each other's. --check runs only the programs' own checks.
cargo xtask bench compile-time [--runs=N] [--binary=FILE]
    Measures the optimising tiers' own time, beside node's, and as a function grows.
cargo xtask bench embed
    Measures the costs of embedding, beside rquickjs (which needs a C compiler) and boa_engine.
cargo xtask bench limits [--binary=FILE]
    Measures how far the scripts in tests/runaway get past their limits.
";

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn main(mut arguments: lexopt::Parser) -> Result<()> {
    let (mut suite, mut labels, mut binary, mut only_checks) =
        (String::from("octane"), Vec::new(), None, false);
    let (mut only, mut skipped, mut runs) = (Vec::new(), Vec::new(), 3);
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("engine") => labels.push(arguments.value()?.string()?),
            Long("only") => only.extend(arguments.value()?.string()?.split(',').map(String::from)),
            Long("skip") => {
                skipped.extend(arguments.value()?.string()?.split(',').map(String::from))
            }
            Long("runs") => runs = arguments.value()?.parse::<NonZeroUsize>()?.get(),
            Long("check") => only_checks = true,
            Long("binary") => binary = Some(arguments.value()?.into()),
            Value(name) => suite = name.string()?,
            other => bail!("{}\n\n{USAGE}", other.unexpected()),
        }
    }
    match suite.as_str() {
        "embed" => return embedding::compare_engines(),
        "limits" => return embedding::measure_limits(binary),
        "compile-time" => return compile_time::measure(&crate::upshift_binary(binary)?, runs),
        _ => {}
    }
    let are_named = !labels.is_empty();
    let engines = || -> Result<Vec<Engine>> {
        let upshift = crate::upshift_binary(binary)?;
        let labels = if are_named {
            labels
        } else {
            engines::default_labels(suite == "kernels")
        };
        labels
            .into_iter()
            .map(|label| Engine::new(label, &upshift))
            .collect()
    };
    let with_node_modules = |mut engines: Vec<Engine>| {
        engines.retain(|engine| are_named || engine.runs_npm_code());
        engines
    };
    let selection = Selection {
        suite: &suite,
        only,
        skipped,
    };
    match suite.as_str() {
        "kernels" | "cliffs" | "pauses" => {
            timed::measure(&selection, &engines()?, if only_checks { 1 } else { runs })
        }
        "start-up" => whole::measure_start_up(&engines()?, runs),
        "scaling" => whole::measure_scaling(&with_node_modules(engines()?), runs),
        "workloads" => {
            let drivers = selection.apply(whole::drivers()?, |driver| &driver.name)?;
            let engines = with_node_modules(engines()?);
            if only_checks {
                whole::check(&engines, &drivers)
            } else {
                whole::measure(&engines, &drivers, runs)
            }
        }
        _ => {
            let programs = suites::programs(&suite, only_checks)?;
            let programs = selection.apply(programs, |program| program.name)?;
            if only_checks {
                check(&engines()?, &programs)
            } else {
                measure(&engines()?, &programs, runs)
            }
        }
    }
}

/// What `--only` and `--skip` leave of a suite.
struct Selection<'a> {
    suite: &'a str,
    only: Vec<String>,
    skipped: Vec<String>,
}

impl Selection<'_> {
    fn apply<T>(&self, mut programs: Vec<T>, name_of: fn(&T) -> &str) -> Result<Vec<T>> {
        for name in self.only.iter().chain(&self.skipped) {
            let is_known = programs.iter().any(|program| name_of(program) == name);
            ensure!(is_known, "{} has no program called {name}", self.suite);
        }
        programs.retain(|program| {
            let is_in = |names: &[String]| names.iter().any(|name| name == name_of(program));
            (self.only.is_empty() || is_in(&self.only)) && !is_in(&self.skipped)
        });
        Ok(programs)
    }
}

fn score(engine: &Engine, program: &Program) -> Result<f64> {
    let run = process::run(engine.command(&program.scripts), TIME_LIMIT)?;
    match run
        .output
        .lines()
        .find_map(|line| line.strip_prefix("score ")?.parse().ok())
    {
        Some(score) if run.succeeded() => Ok(score),
        _ => bail!(
            "{} failed on {} after {:.1?} ({}):\n{:.2000}",
            engine.label,
            program.name,
            run.took,
            run.ending(),
            run.output
        ),
    }
}

fn check(engines: &[Engine], programs: &[Program]) -> Result<()> {
    for engine in engines {
        programs
            .iter()
            .try_for_each(|program| score(engine, program).map(drop))?;
        println!(
            "{}: all {} programs pass their checks",
            engine.label,
            programs.len()
        );
    }
    Ok(())
}

fn measure(engines: &[Engine], programs: &[Program], runs: usize) -> Result<()> {
    let ratios = engines[1..]
        .iter()
        .map(|engine| format!("ratio to `{}`", engine.label));
    let headings: Vec<String> = engines
        .iter()
        .map(|engine| format!("`{}`", engine.label))
        .chain(ratios)
        .collect();
    println!(
        "| program | {} |\n| --- |{}",
        headings.join(" | "),
        " ---: |".repeat(headings.len())
    );
    let mut logarithms = vec![0.0; engines.len()];
    for program in programs {
        // A failure leaves NaN, which shows in that engine's mean.
        let mut best = vec![f64::NAN; engines.len()];
        for _ in 0..runs {
            for (best, engine) in best.iter_mut().zip(engines) {
                *best = best.max(
                    score(engine, program)
                        .inspect_err(|error| eprintln!("{error}"))
                        .unwrap_or(f64::NAN),
                );
            }
        }
        print_row(program.name, &best);
        logarithms
            .iter_mut()
            .zip(best)
            .for_each(|(sum, score)| *sum += score.ln());
    }
    let means: Vec<f64> = logarithms
        .iter()
        .map(|sum| (sum / programs.len() as f64).exp())
        .collect();
    print_row("**geometric mean**", &means);
    ensure!(
        !means[0].is_nan(),
        "{} did not finish every program",
        engines[0].label
    );
    Ok(())
}

fn print_row(name: &str, scores: &[f64]) {
    let ratios = scores[1..]
        .iter()
        .map(|score| format!("{:.2}", scores[0] / score));
    let cells: Vec<String> = scores
        .iter()
        .map(|score| format!("{score:.0}"))
        .chain(ratios)
        .collect();
    println!("| {name} | {} |", cells.join(" | "));
}
