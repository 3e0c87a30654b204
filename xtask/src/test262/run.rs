//! Runs one test, each time in a process of its own so that a crash fails only that test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::header::Header;
use crate::process::{self, Finished};

const SKIPPED_FEATURES: &str = include_str!("../../../tests/test262/skipped-features.txt");
pub const TIME_LIMIT: Duration = Duration::from_secs(60);
/// A body that takes longer than this to repeat in the interpreter counts as unrepeatable, and so
/// the compiled tiers may have several times as long.
const REPEAT_LIMIT: Duration = Duration::from_secs(1);
const HOT_LIMIT: Duration = Duration::from_secs(15);
/// With `--eager-tiers`, enough calls to be optimised, to deoptimise and to be optimised again.
const HOT_CALLS: usize = 12;
const HOT_FUNCTION: &str = "hotTestBody";

pub struct Runner {
    pub binary: PathBuf,
    pub suite: PathBuf,
    pub flags: Vec<String>,
    /// Also run each test's body again and again as a function, so that it gets optimised.
    pub is_hot: bool,
}

pub struct Test {
    pub path: PathBuf,
    pub source: String,
    pub header: Header,
}

impl Test {
    pub fn read(suite: &Path, name: &str) -> Result<Self> {
        let path = suite.join("test").join(name);
        let source = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let header = Header::parse(&source).with_context(|| format!("cannot read {name}"))?;
        Ok(Self {
            path,
            source,
            header,
        })
    }

    pub fn is_skipped(&self) -> bool {
        self.header.has("CanBlockIsFalse")
            || SKIPPED_FEATURES
                .lines()
                .any(|feature| self.header.needs(feature))
    }
}

pub enum Verdict {
    Skipped,
    /// With the compiled tiers that its body is known to have run in, as the traces name them.
    Passed(BTreeSet<String>),
    Failed(String),
}

impl Runner {
    /// `scratch` is a file that this thread may write.
    pub fn run(&self, test: &Test, scratch: &Path) -> Result<Verdict> {
        let Test {
            path,
            source,
            header,
        } = test;
        for &is_strict in header.modes() {
            if let Some(problem) = judge(
                header,
                &self.launch(header, path, is_strict, &[], TIME_LIMIT)?,
            ) {
                return Ok(Verdict::Failed(format!(
                    "{}{problem}",
                    if is_strict { "strict: " } else { "" }
                )));
            }
        }
        let is_a_body = header.negative.is_none() && !header.has("module") && !header.has("raw");
        // Agents wait for each other, once.
        if self.is_hot && is_a_body && !source.contains("$262.agent") {
            return self.run_hot(header, source, scratch);
        }
        Ok(Verdict::Passed(BTreeSet::new()))
    }

    /// Some tests can't be repeated, or need to be global code. The interpreter tells which.
    fn run_hot(&self, header: &Header, source: &str, scratch: &Path) -> Result<Verdict> {
        // A loop would be optimised too, and would inline the body and hide which tier runs it.
        let calls = format!("print('[call]'); {HOT_FUNCTION}.call(this);\n").repeat(HOT_CALLS);
        let repeated = format!("function {HOT_FUNCTION}() {{ {source}\n}}\n{calls}");
        std::fs::write(scratch, repeated)?;
        let is_strict = header.modes()[0];
        let hot = self.launch(
            header,
            scratch,
            is_strict,
            &["--eager-tiers", "--trace-baseline", "--trace-opt"],
            HOT_LIMIT,
        )?;
        let Some(problem) = judge(header, &hot) else {
            return Ok(Verdict::Passed(tiers_called(&hot.output)));
        };
        let is_repeatable = judge(
            header,
            &self.launch(header, scratch, is_strict, &["--jitless"], REPEAT_LIMIT)?,
        )
        .is_none();
        Ok(if is_repeatable {
            Verdict::Failed(format!("hot: {problem}"))
        } else {
            Verdict::Passed(BTreeSet::new())
        })
    }

    fn launch(
        &self,
        header: &Header,
        test: &Path,
        is_strict: bool,
        more_flags: &[&str],
        limit: Duration,
    ) -> Result<Finished> {
        let mut command = self.command(more_flags);
        command
            .args(is_strict.then_some("--use-strict"))
            .args(self.harness_paths(header))
            .args(header.has("module").then_some("--module"))
            .arg(test);
        process::run(command, limit)
    }

    pub fn command(&self, more_flags: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .env("LC_ALL", "en_US")
            .args(&self.flags)
            .args(more_flags)
            .args(["--shell", "--no-arguments", "--ignore-unhandled-promises"]);
        command
    }

    pub fn harness_paths(&self, header: &Header) -> impl Iterator<Item = PathBuf> {
        (header.harness_files()).map(|file| self.suite.join("harness").join(file))
    }
}

/// The tiers whose code was the newest for the test's body when a call of it began.
fn tiers_called(trace: &str) -> BTreeSet<String> {
    let function = format!("<JSFunction {HOT_FUNCTION} (sfi");
    let (mut newest, mut tiers) = (None, BTreeSet::new());
    for line in trace.lines() {
        match line
            .strip_prefix("[completed compiling")
            .filter(|rest| rest.contains(&function))
            .and_then(|rest| rest.split_once("(target ")?.1.split_once(')'))
        {
            Some((tier, rest)) if !rest.starts_with(" OSR") => newest = Some(tier),
            _ if line == "[call]" => tiers.extend(newest.take().map(String::from)),
            _ => {}
        }
    }
    tiers
}

/// What is wrong with a run, if anything. A test that must not get past parsing starts by throwing
/// something else, so the type of the error tells the phase too.
pub fn judge(header: &Header, run: &Finished) -> Option<String> {
    let lines = || {
        run.output
            .lines()
            .filter(|line| !line.starts_with('[') && !line.starts_with("    at "))
    };
    let report = || {
        lines()
            .skip_while(|line| line.trim() != "^")
            .nth(2)
            .into_iter()
            .chain(lines().rfind(|line| {
                line.contains("message: ")
                    || line.starts_with("Test262:")
                    || line.starts_with("upshift:")
            }))
    };
    let is_right = match &header.negative {
        Some((_, error)) => {
            run.status.and_then(|status| status.code()) == Some(1)
                && lines().any(|line| {
                    line.trim_start_matches("Uncaught ")
                        .starts_with(error.as_str())
                })
        }
        None => {
            run.succeeded()
                && (!header.has("async")
                    || run.output.contains("Test262:AsyncTestComplete")
                        && !run.output.contains("Test262:AsyncTestFailure"))
        }
    };
    let expected = header
        .negative
        .as_ref()
        .map(|(phase, error)| format!("expected {error} at {phase}; "))
        .unwrap_or_default();
    (!is_right).then(|| {
        format!(
            "{expected}{}; {:.200}",
            run.ending(),
            report().collect::<String>()
        )
    })
}
