//! Runs a checkout of test262, and compares the result with the list of known failures.

mod batch;
mod header;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use self::run::{Runner, Test, Verdict};

pub const USAGE: &str = "\
cargo xtask test262 PATH [FILTER…] [--flags='FLAGS'] [--hot] [--sample=N] [--batch=N] [--binary=FILE]
    Runs the tests under PATH/test whose names contain a FILTER, with FLAGS for upshift.
    --hot also repeats each test until it is optimised; --sample runs every Nth test.
    --batch runs N tests in each process, for an emulator.
";

const FOLDERS: [&str; 5] = ["annexB", "built-ins", "harness", "intl402", "language"];
const KNOWN_FAILURES: [&str; 2] = [
    "tests/test262/known-failures.txt",
    "tests/test262/known-failures-intl402.txt",
];

pub fn main(mut arguments: lexopt::Parser) -> Result<()> {
    let (mut words, mut flags, mut binary, mut is_hot, mut sample) =
        (Vec::new(), Vec::new(), None, false, NonZeroUsize::MIN);
    let mut batch = NonZeroUsize::MIN;
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("flags") => flags.extend(
                arguments
                    .value()?
                    .string()?
                    .split_whitespace()
                    .map(String::from),
            ),
            Long("binary") => binary = Some(arguments.value()?.into()),
            Long("hot") => is_hot = true,
            Long("sample") => sample = arguments.value()?.parse()?,
            Long("batch") => batch = arguments.value()?.parse()?,
            Value(word) => words.push(word.string()?),
            other => bail!("{}\n\n{USAGE}", other.unexpected()),
        }
    }
    ensure!(
        !is_hot || batch.get() == 1,
        "--hot needs a process for each test, so it can't go with --batch"
    );
    let (suite, filters) = words.split_first().context(USAGE)?;
    let mut names = Vec::new();
    for folder in FOLDERS {
        find_tests(&Path::new(suite).join("test"), folder, &mut names)
            .with_context(|| format!("{suite} is not a checkout of test262"))?;
    }
    names.retain(|name| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)));
    names.sort();
    let names: Vec<String> = names.into_iter().step_by(sample.get()).collect();
    ensure!(!names.is_empty(), "no test matches");
    let runner = Runner {
        binary: crate::upshift_binary(binary)?,
        suite: PathBuf::from(suite),
        flags,
        is_hot,
    };
    let verdicts = run_all(&runner, &names, batch.get())?;
    print_table(&verdicts);
    compare_with_known(&verdicts)
}

fn find_tests(root: &Path, folder: &str, names: &mut Vec<String>) -> Result<()> {
    for entry in root.join(folder).read_dir()? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            find_tests(root, &name, names)?;
        } else if name.ends_with(".js") && !name.contains("_FIXTURE") {
            names.push(name);
        }
    }
    Ok(())
}

fn run_batch<'a>(
    runner: &Runner,
    names: &'a [String],
    scratch: &Path,
) -> Result<Vec<(&'a str, Verdict)>> {
    let (mut verdicts, mut wanted, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for name in names.iter().map(String::as_str) {
        let test = Test::read(&runner.suite, name)?;
        if test.is_skipped() {
            verdicts.push((name, Verdict::Skipped));
        } else {
            wanted.push(name);
            tests.push(test);
        }
    }
    let passed = match tests.len() {
        count @ (0 | 1) => vec![false; count],
        _ => runner.run_together(&tests, scratch)?,
    };
    for ((name, test), has_passed) in wanted.into_iter().zip(&tests).zip(passed) {
        verdicts.push(match has_passed {
            true => (name, Verdict::Passed(BTreeSet::new())),
            false => (name, runner.run(test, scratch)?),
        });
    }
    Ok(verdicts)
}

fn run_all<'a>(
    runner: &Runner,
    names: &'a [String],
    batch: usize,
) -> Result<BTreeMap<&'a str, Verdict>> {
    let (batches, next) = (names.chunks(batch).collect::<Vec<_>>(), AtomicUsize::new(0));
    std::fs::create_dir_all(crate::target_folder())?;
    let work = |worker: usize| {
        let scratch =
            crate::target_folder().join(format!("test262-{}-{worker}.js", std::process::id()));
        let claimed = std::iter::from_fn(|| batches.get(next.fetch_add(1, Ordering::Relaxed)));
        let verdicts: Result<Vec<_>> = claimed
            .map(|names| run_batch(runner, names, &scratch))
            .collect();
        _ = std::fs::remove_file(scratch);
        verdicts
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..std::thread::available_parallelism()?.get())
            .map(|worker| scope.spawn(move || work(worker)))
            .collect();
        let results: Result<Vec<_>> = workers
            .into_iter()
            .map(|worker| worker.join().expect("a worker panicked"))
            .collect();
        Ok(results?.into_iter().flatten().flatten().collect())
    })
}

/// The folders whose rows count a test. Temporal and the parts of `intl402` have their own too.
fn rows_of(name: &str) -> impl Iterator<Item = &str> {
    let is_detailed = name.starts_with("intl402/") || name.starts_with("built-ins/Temporal/");
    let folders = name.match_indices('/').map(|(end, _)| &name[..=end]);
    folders.take(if is_detailed { 2 } else { 1 })
}

fn print_table(verdicts: &BTreeMap<&str, Verdict>) {
    let count = |prefix: &str, test: &dyn Fn(&Verdict) -> bool| {
        verdicts
            .iter()
            .filter(|(name, verdict)| name.starts_with(prefix) && test(verdict))
            .count()
    };
    let ran = |prefix| count(prefix, &|verdict| !matches!(verdict, Verdict::Skipped));
    let passed = |prefix| count(prefix, &|verdict| matches!(verdict, Verdict::Passed(_)));
    let percent = |prefix, part: usize| 100.0 * part as f64 / ran(prefix) as f64;
    println!("| folder | run | passed | share | skipped |\n| --- | --- | --- | --- | --- |");
    let folders: BTreeSet<&str> = verdicts.keys().flat_map(|name| rows_of(name)).collect();
    for prefix in folders
        .into_iter()
        .chain([""])
        .filter(|&prefix| ran(prefix) > 0)
    {
        let skipped = count(prefix, &|_| true) - ran(prefix);
        println!(
            "| {} | {} | {} | {:.2}% | {skipped} |",
            if prefix.is_empty() {
                "all"
            } else {
                prefix.trim_end_matches('/')
            },
            ran(prefix),
            passed(prefix),
            percent(prefix, passed(prefix))
        );
    }
    let mut tiers = BTreeMap::<&str, usize>::new();
    for verdict in verdicts.values() {
        if let Verdict::Passed(reached) = verdict {
            reached
                .iter()
                .for_each(|tier| *tiers.entry(tier).or_default() += 1);
        }
    }
    for (tier, tests) in tiers {
        println!(
            "The test's own body ran as {tier} code in {:.1}% of the tests.",
            percent("", tests)
        );
    }
}

/// A list has a name on each line, under a comment that gives the cause.
fn compare_with_known(verdicts: &BTreeMap<&str, Verdict>) -> Result<()> {
    let mut list = String::new();
    for file in KNOWN_FAILURES {
        list += &std::fs::read_to_string(crate::project_root().join(file))?;
        list.push('\n');
    }
    let known: BTreeSet<&str> = list.lines().filter(|line| !line.starts_with('#')).collect();
    let mut surprises = 0;
    for (name, verdict) in verdicts {
        match verdict {
            Verdict::Failed(problem) if !known.contains(name) => {
                println!("FAILED {name}: {problem}")
            }
            Verdict::Passed(_) if known.contains(name) => {
                println!("PASSED {name}, though it is a known failure")
            }
            _ => continue,
        }
        surprises += 1;
    }
    ensure!(
        surprises == 0,
        "{surprises} results differ from the known failures in tests/test262"
    );
    Ok(())
}
