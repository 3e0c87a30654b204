//! Differential fuzzing: programs drawn from a grammar must do in every tier, and in Node, what
//! they do in the interpreter.

mod coverage;
mod grammar;
mod modes;
mod tree;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use self::coverage::Coverage;
use self::grammar::{Grammar, RuleId};
use self::modes::{INTERPRETER, MODES, Mode, NODE, Outcome, Program, Runner};
use self::tree::Tree;

pub const USAGE: &str = "\
cargo xtask fuzz tiers|parsers [--seed=N] [--programs=N] [--seconds=N] [--mode=NAME…] [--all-modes]
                               [--operations] [--no-shrink] [--patience=N] [--batch=N] [--binary=FILE]
    Compares generated programs in the interpreter with the same in other modes, which take turns
    unless there is --all-modes: steered, eager, mid, top, deopt, gc, baseline and node.
    --operations also lists the IR operations that were never compiled.
    For an emulator, --patience multiplies the time limits, and --batch has more programs than 25
    share a process.
";

const MOST_FAILURES: usize = 10;
const LONGEST_SHRINKING: Duration = Duration::from_secs(90);

fn folder() -> PathBuf {
    crate::project_root().join("xtask/fuzz")
}

struct Fuzzer {
    grammar: Grammar,
    start: RuleId,
    runner: Runner,
    shrinks: bool,
    coverage: Coverage,
    failures: usize,
}

pub fn main(mut arguments: lexopt::Parser) -> Result<()> {
    let (mut target, mut binary, mut modes) = (String::new(), None, Vec::new());
    let (mut seed, mut count, mut seconds) = (fastrand::u64(..1 << 40), 1000, u64::MAX);
    let (mut uses_all_modes, mut prints_ir, mut shrinks) = (false, false, true);
    let (mut patience, mut batch) = (NonZeroU32::MIN, 25);
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("seed") => seed = arguments.value()?.parse::<u64>()? % (1 << 52),
            Long("programs") => count = arguments.value()?.parse::<u32>()?.into(),
            Long("seconds") => seconds = arguments.value()?.parse()?,
            Long("mode") => {
                let name = arguments.value()?.string()?;
                let mode = MODES.into_iter().find(|mode| mode.name == name);
                modes.push(mode.with_context(|| format!("no mode is called {name}\n\n{USAGE}"))?);
            }
            Long("patience") => patience = arguments.value()?.parse()?,
            Long("batch") => batch = arguments.value()?.parse::<NonZeroU32>()?.get().into(),
            Long("all-modes") => uses_all_modes = true,
            Long("operations") => prints_ir = true,
            Long("no-shrink") => shrinks = false,
            Long("binary") => binary = Some(arguments.value()?.into()),
            Value(word) if target.is_empty() => target = word.string()?,
            other => bail!("{}\n\n{USAGE}", other.unexpected()),
        }
    }
    let grammar = Grammar::read(match target.as_str() {
        "tiers" => &["program", "statements", "expressions", "values"],
        "parsers" => &["parsers"],
        _ => bail!("name what to fuzz\n\n{USAGE}"),
    })?;
    if modes.is_empty() {
        modes = MODES.to_vec();
        if !has_recent_node() {
            println!("There is no Node 26 or later to compare with.");
            modes.retain(|mode| mode.name != NODE.name);
        }
    }
    let found = crate::target_folder().join("fuzz");
    std::fs::create_dir_all(&found)?;
    let mut fuzzer = Fuzzer {
        start: grammar.find("program")?,
        grammar,
        runner: Runner {
            binary: crate::upshift_binary(binary)?,
            harness: std::fs::read_to_string(folder().join("harness.js"))?,
            prints_ir,
            patience: patience.get(),
            scratch: found.join(format!("batch-{}.cjs", std::process::id())),
        },
        shrinks,
        coverage: Coverage::default(),
        failures: 0,
    };

    let (started, mut next) = (Instant::now(), seed);
    let mut turns = modes
        .chunks(if uses_all_modes { modes.len() } else { 2 })
        .cycle();
    while next < seed + count
        && started.elapsed().as_secs() < seconds
        && fuzzer.failures < MOST_FAILURES
    {
        let end = (next + batch).min(seed + count);
        fuzzer.compare(next..end, turns.next().expect("there is a mode"))?;
        next = end;
    }
    _ = std::fs::remove_file(&fuzzer.runner.scratch);
    let took = started.elapsed().as_secs();
    println!("{:8} programs from seed {seed}, in {took} s", next - seed);
    fuzzer.coverage.print(target == "tiers");
    ensure!(fuzzer.failures == 0, "{} failed", fuzzer.failures);
    let optimizes = |mode: &Mode| !["baseline", NODE.name].contains(&mode.name);
    ensure!(
        target != "tiers" || !optimizes(&modes[0]) || fuzzer.coverage.optimized() > 0,
        "no program was optimised"
    );
    Ok(())
}

/// Older ones lack some of what the programs use.
fn has_recent_node() -> bool {
    let test = "process.exitCode = parseInt(process.versions.node) >= 26 ? 0 : 1";
    let status = std::process::Command::new("node")
        .args(["-e", test])
        .status();
    status.is_ok_and(|status| status.success())
}

/// How a program failed, in words that stay the same while it is shrunk.
fn symptom(expected: &Outcome, actual: &Outcome) -> Option<String> {
    match (&expected.digest, &actual.digest) {
        (Err(ending), _) => Some(format!("in the interpreter, {ending}")),
        (_, Err(ending)) => Some(ending.clone()),
        (expected, actual) => (expected != actual).then(|| "a different result".into()),
    }
}

impl Fuzzer {
    fn tree(&self, seed: u64) -> Tree {
        Tree::generate(&self.grammar, self.start, seed)
    }

    fn compare(&mut self, seeds: std::ops::Range<u64>, modes: &[Mode]) -> Result<()> {
        let programs: Vec<Program> =
            (seeds.map(|seed| (seed, self.tree(seed).text(&self.grammar)))).collect();
        let expected = self.runner.run(INTERPRETER, &programs)?;
        let mut has_failed = vec![false; programs.len()];
        for &mode in modes {
            for (index, actual) in self.runner.run(mode, &programs)?.iter().enumerate() {
                let seed = programs[index].0;
                self.coverage.note(seed, mode.name, &actual.trace);
                if let Some(symptom) = symptom(&expected[index], actual)
                    && !std::mem::replace(&mut has_failed[index], true)
                {
                    self.failures += 1;
                    println!("seed {seed}, mode {}: {symptom}", mode.name);
                    self.save(mode, &programs[..=index], &symptom)?;
                }
            }
        }
        Ok(())
    }

    /// Writes out the last program, which failed, or the whole batch if it does not fail alone.
    fn save(&self, mode: Mode, batch: &[Program], wanted: &str) -> Result<()> {
        let (seed, text) = batch.last().expect("a program failed");
        let started = Instant::now();
        let fails = |text: &str| -> Result<bool> {
            if started.elapsed() > LONGEST_SHRINKING {
                return Ok(false);
            }
            let alone = [(*seed, text.to_owned())];
            let expected = self.runner.run(INTERPRETER, &alone)?;
            let actual = self.runner.run(mode, &alone)?;
            Ok(symptom(&expected[0], &actual[0]).as_deref() == Some(wanted))
        };
        let script = if fails(text)? {
            let mut tree = self.tree(*seed);
            if self.shrinks {
                tree.shrink(&self.grammar, fails)?;
            }
            (self.runner).script(&[(*seed, tree.text(&self.grammar))], true)
        } else {
            println!("    only after the programs before it");
            self.runner.script(batch, false)
        };
        let path = self.runner.scratch.with_file_name(format!("{seed}.cjs"));
        std::fs::write(&path, script)?;
        match mode.name == NODE.name {
            true => println!("    node {}", path.display()),
            false => println!("    upshift --shell {} {}", mode.flags, path.display()),
        }
        Ok(())
    }
}
