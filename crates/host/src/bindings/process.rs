//! This process: how it was started, its clocks and its identity.

use std::ffi::OsStr;
use std::sync::LazyLock;
use std::time::Instant;
use std::{env, io};

use rustix::fs::Mode;
use rustix::process as system;
use upshift::{Context, Object, Result};

use super::{FilePath, Outcome, unchecked};
use crate::{Entry, Program};

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

fn text(text: impl AsRef<OsStr>) -> String {
    text.as_ref().to_string_lossy().into_owned()
}

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    LazyLock::force(&START);
    let program = Program::of(js).clone();
    let entry = match program.entry {
        Entry::File(path) => ("file", text(path)),
        Entry::Code(code) => ("code", code),
        Entry::StandardInput => ("stdin", String::new()),
        Entry::Unspecified => ("unspecified", String::new()),
    };
    binding.set(js, "entry", entry)?;
    binding.set(js, "arguments", program.arguments)?;
    binding.set(js, "flags", program.flags)?;
    binding.set(js, "options", program.options)?;
    binding.set(js, "version", env!("CARGO_PKG_VERSION"))?;
    binding.set(js, "system", (env::consts::OS, env::consts::ARCH))?;
    binding.set_function(js, "now", || START.elapsed().as_secs_f64() * 1e3)?;
    binding.set_function(js, "exit", |js: &mut Context, status: i32| {
        Err::<(), _>(js.exit(status))
    })?;
    binding.set_function(js, "executable", || {
        let name = env::args_os().next().map(text).unwrap_or_default();
        (env::current_exe().map_or(name.clone(), text), name)
    })?;
    binding.set_function(js, "environment", || {
        let pairs = env::vars_os().map(|(name, value)| (text(name), text(value)));
        pairs.collect::<Vec<_>>()
    })?;
    binding.set_function(js, "variable", |name: String| env::var_os(name).map(text))?;
    binding.set_function(js, "cwd", || Outcome(env::current_dir().map(text)))?;
    binding.set_function(js, "chdir", |FilePath(path)| {
        Outcome(env::set_current_dir(path))
    })?;
    binding.set_function(js, "umask", |mask: rustix::fs::RawMode| {
        system::umask(Mode::from_bits_retain(mask)).bits()
    })?;
    binding.set_function(js, "identity", identity)?;
    binding.set_function(js, "kill", |process: i32, signal: i32| {
        Outcome(unchecked::kill(process, signal))
    })?;
    binding.set_function(js, "resourceUsage", unchecked::resource_usage)?;
    binding.set_function(js, "pageSize", rustix::param::page_size)
}

/// The ids of the process and its parent, the real and effective user and group, and the groups.
fn identity() -> io::Result<([u32; 6], Vec<u32>)> {
    let ids = [
        std::process::id(),
        std::os::unix::process::parent_id(),
        system::getuid().as_raw(),
        system::geteuid().as_raw(),
        system::getgid().as_raw(),
        system::getegid().as_raw(),
    ];
    let groups = system::getgroups()?.into_iter().map(system::Gid::as_raw);
    Ok((ids, groups.collect()))
}
