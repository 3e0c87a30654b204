//! Starting other programs.

use std::io::{self, Write};
use std::os::fd::{AsFd, IntoRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use upshift::{Context, Object, Result};

use super::unchecked::{self, Descriptor};
use super::{Outcome, outcome};

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "spawn", spawn)?;
    binding.set_function(js, "endWriting", |socket: Descriptor| {
        outcome(rustix::net::shutdown(socket, rustix::net::Shutdown::Write))
    })
}

/// Gives the process's id, and a pipe that gets two bytes when it ends: its status and its signal.
fn spawn(js: &mut Context, options: Object) -> Result<Outcome<(u32, i32)>> {
    let mut command = Command::new(options.get::<String>(js, "file")?);
    command.arg0(options.get::<String>(js, "argv0")?);
    command.args(options.get::<Vec<String>>(js, "args")?);
    command.env_clear();
    command.envs(options.get::<Vec<(String, String)>>(js, "env")?);
    if let Some(folder) = options.get::<Option<String>>(js, "cwd")? {
        command.current_dir(folder);
    }
    if let Some(user) = options.get(js, "uid")? {
        command.uid(user);
    }
    if let Some(group) = options.get(js, "gid")? {
        command.gid(group);
    }
    let (files, is_detached) = (options.get(js, "files")?, options.get(js, "detached")?);
    Ok(Outcome(start(command, files, is_detached)))
}

fn start(
    mut command: Command,
    files: Vec<Option<Descriptor>>,
    is_detached: bool,
) -> io::Result<(u32, i32)> {
    let standard = |index: usize| -> io::Result<Stdio> {
        Ok(match files.get(index) {
            Some(Some(file)) => file.as_fd().try_clone_to_owned()?.into(),
            _ => Stdio::null(),
        })
    };
    command.stdin(standard(0)?);
    command.stdout(standard(1)?);
    command.stderr(standard(2)?);
    let mut extra = Vec::new();
    for (target, file) in (0..).zip(&files).skip(3) {
        if let Some(file) = file {
            // Above all the targets, so that placing one does not overwrite another.
            let copy = rustix::io::fcntl_dupfd_cloexec(file, files.len() as i32)?;
            extra.push((copy, target));
        }
    }
    // Without that, the standard library has a way that copies no page tables.
    if is_detached || !extra.is_empty() {
        unchecked::prepare_child(&mut command, extra, is_detached);
    }
    let (reader, mut writer) = io::pipe()?;
    let mut child = command.spawn()?;
    let id = child.id();
    std::thread::Builder::new().spawn(move || {
        let status = child.wait()?;
        let ending = [status.code(), status.signal()];
        writer.write_all(&ending.map(|number| number.unwrap_or(0) as u8))
    })?;
    Ok((id, reader.into_raw_fd()))
}
