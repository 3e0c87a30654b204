//! The engines that can be measured, and how each runs several scripts in one global.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

const PEERS: [&str; 3] = ["node", "jsc", "qjs"];

pub struct Engine {
    /// Its name and its flags, as they were given.
    pub label: String,
    program: PathBuf,
}

fn on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

/// Upshift, and the peers that are on the `PATH`.
pub fn default_labels(has_c_version: bool) -> Vec<String> {
    ["upshift"]
        .into_iter()
        .chain(PEERS.into_iter().filter(|peer| on_path(peer).is_some()))
        .chain(on_path("cc").filter(|_| has_c_version).map(|_| "c"))
        .map(String::from)
        .collect()
}

impl Engine {
    pub fn new(label: String, upshift: &Path) -> Result<Self> {
        let program = match label.split_whitespace().next() {
            Some("upshift") => upshift.into(),
            Some("c") => super::timed::compile_kernels()?,
            Some(peer) if PEERS.contains(&peer) => {
                on_path(peer).with_context(|| format!("{peer} is not on the PATH"))?
            }
            _ => bail!("'{label}' does not start with upshift or one of {PEERS:?}"),
        };
        Ok(Self { label, program })
    }

    /// Whether it has Node's modules.
    pub fn runs_npm_code(&self) -> bool {
        matches!(self.name(), Some("upshift" | "node"))
    }

    fn name(&self) -> Option<&str> {
        self.label.split_whitespace().next()
    }

    /// The program and its flags.
    pub fn bare_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.label.split_whitespace().skip(1));
        command
    }

    pub fn command(&self, scripts: &[PathBuf]) -> Command {
        let mut command = self.bare_command();
        match self.name() {
            Some("upshift") => command.arg("--shell").args(scripts),
            Some("node") => command
                .arg(crate::project_root().join("benchmarks/node-shell.cjs"))
                .args(scripts),
            Some("qjs") => command
                .args(
                    scripts
                        .iter()
                        .flat_map(|script| ["--include".as_ref(), script.as_os_str()]),
                )
                .args(["--eval", "0"]),
            Some("c") => &mut command,
            _ => command.args(scripts),
        };
        command
    }
}
