//! Runs a program under a time limit.

use std::io::Read;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

pub struct Finished {
    /// None if it was killed for taking too long.
    pub status: Option<ExitStatus>,
    /// Standard output and standard error, as they came.
    pub output: String,
    pub took: Duration,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn ending(&self) -> String {
        self.status
            .map_or_else(|| "timed out".into(), |status| status.to_string())
    }
}

pub fn run(mut command: Command, limit: Duration) -> Result<Finished> {
    let (mut reader, writer) = std::io::pipe()?;
    let started = Instant::now();
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {:?}", command.get_program()))?;
    // The command holds the pipe's writing end, which must close for the reading to end.
    drop(command);
    std::thread::scope(|scope| {
        let reading = scope.spawn(move || {
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes).map(|_| bytes)
        });
        let status = child.wait_timeout(limit)?;
        let took = started.elapsed();
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        let bytes = reading.join().expect("reading does not panic")?;
        Ok(Finished {
            status,
            output: String::from_utf8_lossy(&bytes).into_owned(),
            took,
        })
    })
}
