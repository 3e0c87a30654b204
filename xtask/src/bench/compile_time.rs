//! How long the optimising tiers take, as `--trace-opt` reports it: on Octane's hot functions beside
//! V8's compilers, and on a function that is made ten times as large.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::engines::Engine;
use super::{TIME_LIMIT, suites};
use crate::process;

/// Each tier's name, and its name in a trace.
const TIERS: [(&str, &str); 2] = [("mid", "MAGLEV"), ("top", "TURBOFAN_JS")];

/// Milliseconds, by the function's name and the tier's name in a trace.
type Times = BTreeMap<(String, String), f64>;

/// A line such as `[completed compiling <JSFunction a.f> (target MAGLEV) - took 0.1, 0.2 ms]`.
/// Code for OSR is left out, and so are functions without a name.
fn parse(line: &str) -> Option<((String, String), f64)> {
    let (_, rest) = line
        .strip_prefix("[completed compiling")?
        .split_once("<JSFunction ")?;
    let name = rest.split([' ', '>']).next()?.rsplit('.').next()?;
    let (tier, times) = rest.split_once("(target ")?.1.split_once(") - took ")?;
    let times = times
        .strip_suffix(" ms]")?
        .split(", ")
        .map(|time| time.parse::<f64>().ok());
    (!name.starts_with('(')).then_some(((name.into(), tier.into()), times.sum::<Option<f64>>()?))
}

/// Each function's least time over the runs. `combine` makes one time of a run's compilations.
fn times(
    engine: &Engine,
    scripts: &[PathBuf],
    runs: usize,
    combine: fn(f64, f64) -> f64,
) -> Result<Times> {
    let mut least = Times::new();
    for _ in 0..runs {
        let run = process::run(engine.command(scripts), TIME_LIMIT)?;
        ensure!(
            run.succeeded(),
            "{} failed ({})",
            engine.label,
            run.ending()
        );
        let mut times = Times::new();
        for (key, time) in run.output.lines().filter_map(parse) {
            times
                .entry(key)
                .and_modify(|earlier| *earlier = combine(*earlier, time))
                .or_insert(time);
        }
        for (key, time) in times {
            least
                .entry(key)
                .and_modify(|least| *least = least.min(time))
                .or_insert(time);
        }
    }
    Ok(least)
}

pub fn measure(upshift: &Path, runs: usize) -> Result<()> {
    let ours = Engine::new("upshift --trace-opt --allow-natives-syntax".into(), upshift)?;
    let node = Engine::new("node --trace-opt".into(), upshift)?;
    let mut pairs: Vec<(String, f64, f64)> = Vec::new();
    for program in suites::programs("octane", false)? {
        // A function's last compilation has the most feedback.
        let [ours, theirs] =
            [&ours, &node].map(|engine| times(engine, &program.scripts, runs, |_, last| last));
        let theirs = theirs?;
        let paired =
            |(key, time): ((String, String), f64)| Some((key.1.clone(), time, *theirs.get(&key)?));
        pairs.extend(ours?.into_iter().filter_map(paired));
    }
    println!(
        "| tier | functions that both compiled | Upshift, ms | V8, ms | ratio |\n| --- | ---: | ---: | ---: | ---: |"
    );
    for (tier, target) in TIERS {
        let of_tier = || pairs.iter().filter(|pair| pair.0 == target);
        let (ours, theirs): (f64, f64) = (
            of_tier().map(|pair| pair.1).sum(),
            of_tier().map(|pair| pair.2).sum(),
        );
        println!(
            "| {tier} | {} | {ours:.0} | {theirs:.0} | {:.2} |",
            of_tier().count(),
            ours / theirs
        );
    }

    let script = crate::project_root().join("benchmarks/compile-scaling.js");
    let scaled = times(&ours, &[script], runs, f64::min)?;
    println!(
        "\n| tier | 40 steps, ms | 400 steps, ms | growth of the time for one step |\n| --- | ---: | ---: | ---: |"
    );
    for (tier, target) in TIERS {
        let time = |name: &str| {
            scaled
                .get(&(name.into(), target.into()))
                .with_context(|| format!("{name} did not reach the {tier} tier"))
        };
        let (small, large) = (time("small")?, time("large")?);
        println!(
            "| {tier} | {small:.2} | {large:.2} | {:.2} |",
            large / small / 10.0
        );
    }
    Ok(())
}
