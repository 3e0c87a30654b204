//! Runs many tests in one process, each in a realm of its own. An emulator takes far longer to start
//! a process than to run a test. Whatever does not pass here gets a process to itself after all.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use anyhow::Result;
use serde_json::json;

use super::run::{Runner, TIME_LIMIT, Test, judge};
use crate::process::{self, Finished};

const DRIVER: &str = include_str!("batch.js");

/// Modules are found from a file's own path, and agents belong to the whole process.
fn can_share_a_process(test: &Test) -> bool {
    let header = &test.header;
    let imports = header.negative.is_none() && header.needs("dynamic-import");
    !header.has("module") && !imports && !test.source.contains("$262.agent")
}

impl Runner {
    /// Tells for each test whether it passed. `scratch` is a file that this thread may write.
    pub fn run_together(&self, tests: &[Test], scratch: &Path) -> Result<Vec<bool>> {
        let runs: Vec<_> = (tests.iter().filter(|test| can_share_a_process(test)))
            .flat_map(|test| {
                let harness = self.harness_paths(&test.header);
                let files: Vec<_> = harness.chain([test.path.clone()]).collect();
                let modes = test.header.modes().iter();
                modes.map(move |is_strict| json!({ "files": files, "isStrict": is_strict }))
            })
            .collect();
        std::fs::write(scratch, format!("{DRIVER}runTests({});\n", json!(runs)))?;
        let mut command = self.command(&[]);
        command.arg(scratch);
        let mut results = split(&process::run(command, 10 * TIME_LIMIT)?).into_iter();
        let has_passed = |test: &Test| {
            let count = test.header.modes().len();
            can_share_a_process(test) && {
                let own = results.by_ref().take(count);
                own.filter(|run| judge(&test.header, run).is_none()).count() == count
            }
        };
        Ok(tests.iter().map(has_passed).collect())
    }
}

/// Each run that came to its end, as if it had been a process.
fn split(batch: &Finished) -> Vec<Finished> {
    let (mut runs, mut output) = (Vec::new(), String::new());
    for line in batch.output.lines() {
        match line.strip_prefix("@ ended ") {
            Some(code) => runs.push(Finished {
                // A wait status has the exit code in its second byte.
                status: code
                    .parse::<i32>()
                    .ok()
                    .map(|code| ExitStatus::from_raw(code << 8)),
                output: std::mem::take(&mut output),
                took: batch.took,
            }),
            None => output.extend([line, "\n"]),
        }
    }
    runs
}
