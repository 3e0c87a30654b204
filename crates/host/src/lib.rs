//! Node's modules, globals and event loop, on the `upshift` crate. Internal to Upshift.
//!
//! Nearly all of it is JavaScript, under `js/`. Rust supplies the `bindings`, which are thin
//! wrappers of system calls and crates, and drives the `event_loop`. Nothing is loaded until a
//! program touches it, so an empty program runs no JavaScript of ours.
//!
//! Only `hooks` reaches below the engine's public interface.

#![deny(unsafe_code)]

mod bindings;
mod event_loop;
mod hooks;
mod library;
mod modules;

use std::path::PathBuf;
use std::sync::OnceLock;

pub use hooks::excerpt;
use upshift::{Context, Promise, Result};

/// Where a program starts.
#[derive(Clone, Debug, Default)]
pub enum Entry {
    File(PathBuf),
    Code(String),
    StandardInput,
    /// The REPL on a terminal, and otherwise standard input.
    #[default]
    Unspecified,
}

/// A program, and how to run it.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub entry: Entry,
    /// What follows the script in `process.argv`.
    pub arguments: Vec<String>,
    /// The flags as they were written, for `process.execArgv`.
    pub flags: Vec<String>,
    /// The flags that the host acts on, as names without hyphens in front, and values.
    pub options: Vec<(&'static str, String)>,
}

#[derive(Default)]
struct Running(OnceLock<Program>);

impl Program {
    fn of(js: &Context) -> &Self {
        js.state::<Running>().0.get_or_init(Self::default)
    }

    /// Runs it until it has nothing left to wait for, and gives its exit status. It reports an
    /// uncaught exception itself; an error is a termination, which `process.exit` is too.
    pub fn run(self, js: &mut Context) -> Result<u8> {
        let plain_code = match &self.entry {
            Entry::Code(code) if self.options.is_empty() => Some(code.clone()),
            _ => None,
        };
        let has_file = matches!(self.entry, Entry::File(_));
        _ = js.state::<Running>().0.set(self);
        hooks::install_globals(js, !has_file)?;
        js.set_module_loader(modules::Loader);
        event_loop::run(js, |js| start(js, plain_code))
    }
}

/// The promise is that of an ES module's evaluation.
fn start(js: &mut Context, plain_code: Option<String>) -> Result<Option<Promise>> {
    // Code that is not a script may be a module or TypeScript, which the long way finds out.
    if let Some(Ok(script)) = plain_code.map(|code| hooks::compile_script(js, &code, "[eval]")) {
        let global = js.global();
        return script.call_with_this::<()>(js, global, ()).map(|()| None);
    }
    library::require_function(js, "internal/main")?.call(js, ())
}
