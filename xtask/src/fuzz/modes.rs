//! The ways to run a program, which must all agree, and the running of a batch in one of them.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

#[derive(Clone, Copy)]
pub struct Mode {
    pub name: &'static str,
    pub flags: &'static str,
}

const fn mode(name: &'static str, flags: &'static str) -> Mode {
    Mode { name, flags }
}

pub const INTERPRETER: Mode = mode("interpreter", "--jitless");
pub const NODE: Mode = mode("node", "--no-opt --no-maglev");

/// Each compiles on the main thread, so that a run repeats and a compiler's panic ends it.
pub const MODES: [Mode; 8] = [
    mode("steered", "--predictable --allow-natives-syntax"),
    mode("eager", "--eager-tiers"),
    mode("mid", "--eager-tiers --max-opt=2"),
    mode("top", "--eager-tiers --no-maglev"),
    mode("deopt", "--eager-tiers --deopt-every-n-times=61"),
    mode(
        "gc",
        "--eager-tiers --allow-natives-syntax --gc-interval=499",
    ),
    mode("baseline", "--eager-tiers --max-opt=1"),
    NODE,
];

/// A seed, and the text that it gave.
pub type Program = (u64, String);

pub struct Outcome {
    /// A digest of what the program observed, or else how its process ended.
    pub digest: Result<String, String>,
    pub trace: String,
}

pub struct Runner {
    pub binary: PathBuf,
    pub harness: String,
    pub prints_ir: bool,
    pub scratch: PathBuf,
    /// Multiplies the time limits.
    pub patience: u32,
}

impl Runner {
    /// A script that needs nothing else.
    pub fn script(&self, programs: &[Program], is_verbose: bool) -> String {
        let mut script = format!("{}\nrunPrograms([\n", self.harness);
        for (seed, text) in programs {
            script += &format!("[{seed}, function () {{{text}\n}}],\n");
        }
        script + &format!("], {is_verbose});\n")
    }

    /// Gives an outcome for each program. After one that ends its process, another process goes on.
    pub fn run(&self, mode: Mode, programs: &[Program]) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        while let rest @ [_, ..] = &programs[outcomes.len()..] {
            std::fs::write(&self.scratch, self.script(rest, false))?;
            let limit = Duration::from_secs(40 + rest.len() as u64) * self.patience;
            let finished = crate::process::run(self.command(mode), limit)?;
            let mut trace = String::new();
            for line in finished.output.lines() {
                match line.strip_prefix("@ ") {
                    Some(digest) => outcomes.push(Outcome {
                        digest: Ok(digest.into()),
                        trace: std::mem::take(&mut trace),
                    }),
                    None => trace.extend([line, "\n"]),
                }
            }
            if outcomes.len() < programs.len() || !finished.succeeded() {
                outcomes.truncate(programs.len() - 1);
                let panic = trace.lines().find(|line| line.contains("panicked at"));
                let place = panic.and_then(|line| line.split("panicked at").nth(1));
                outcomes.push(Outcome {
                    digest: Err(finished.ending() + place.unwrap_or_default()),
                    trace,
                });
            }
        }
        Ok(outcomes)
    }

    fn command(&self, mode: Mode) -> Command {
        let mut command = Command::new("node");
        if mode.name != NODE.name {
            command = Command::new(&self.binary);
            command.args([
                "--shell",
                &format!("--time-limit={}s", 20 * u64::from(self.patience)),
                "--trace-opt",
                "--trace-deopt",
            ]);
            command.args(self.prints_ir.then_some("--print-ir"));
        }
        command.args(mode.flags.split(' ')).arg(&self.scratch);
        command
    }
}
