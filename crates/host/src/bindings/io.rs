//! The standard streams, pipes and terminals, and waiting for them.

use std::cell::RefCell;
use std::io;
use std::os::fd::{IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::termios::{self, OptionalActions, OutputModes, Termios};
use upshift::{Context, Object, Result};

use super::unchecked::{self, Descriptor};
use super::{Data, Outcome, outcome};
use crate::hooks;

/// The terminal's settings from before raw mode.
#[derive(Default)]
struct Cooked(RefCell<Option<Termios>>);

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "print", |file: Descriptor, Data(bytes)| {
        outcome(write_all(file, &bytes))
    })?;
    binding.set_function(js, "mayHaveColors", |file: Descriptor| {
        termios::isatty(file) || std::env::var_os("FORCE_COLOR").is_some()
    })?;
    binding.set_function(js, "isTerminal", |file: Descriptor| termios::isatty(file))?;
    binding.set_function(js, "windowSize", |file: Descriptor| {
        outcome(termios::tcgetwinsize(file).map(|size| (size.ws_col, size.ws_row)))
    })?;
    binding.set_function(js, "setRawMode", set_raw_mode)?;
    binding.set_function(js, "wait", wait)?;
    binding.set_function(js, "channel", || Outcome(channel()))?;
    binding.set_function(js, "openSignalPipe", || Outcome(open_signal_pipe()))?;
    binding.set_function(js, "catchSignal", |signal: i32, is_caught: bool| {
        Outcome(unchecked::catch_signal(signal, is_caught))
    })
}

/// Nothing is held back, so a crash or a kill loses no output. It waits even if another process has
/// made the descriptor non-blocking.
fn write_all(file: Descriptor, mut bytes: &[u8]) -> rustix::io::Result<()> {
    while !bytes.is_empty() {
        match rustix::io::write(file, bytes) {
            Ok(count) => bytes = &bytes[count..],
            Err(Errno::AGAIN) => _ = poll(&mut [PollFd::new(&file, PollFlags::OUT)], None),
            Err(Errno::INTR) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn set_raw_mode(js: &mut Context, file: Descriptor, is_raw: bool) -> Outcome<()> {
    let mut cooked = js.state::<Cooked>().0.borrow_mut();
    outcome(termios::tcgetattr(file).and_then(|current| {
        let mut wanted = cooked.get_or_insert(current).clone();
        if is_raw {
            wanted.make_raw();
            wanted.output_modes |= OutputModes::OPOST | OutputModes::ONLCR;
        }
        termios::tcsetattr(file, OptionalActions::Drain, &wanted)
    }))
}

/// Waits until a descriptor can be read or, if its flag says so, written. Gives the indices of those
/// that can, which are none after the timeout or a signal.
fn wait(
    js: &mut Context,
    watched: Vec<(Descriptor, bool)>,
    milliseconds: f64,
) -> Result<Vec<usize>> {
    const LONGEST_MILLISECONDS: f64 = i32::MAX as f64;
    let timeout = Duration::from_secs_f64(milliseconds.clamp(0.0, LONGEST_MILLISECONDS) / 1e3);
    let timeout = hooks::within_time_limit(js, timeout);
    if watched.is_empty() {
        return hooks::sleep(js, Instant::now() + timeout).map(|()| Vec::new());
    }
    let mut entries = Vec::new();
    for (file, is_for_writing) in &watched {
        let flags = [PollFlags::IN, PollFlags::OUT][usize::from(*is_for_writing)];
        entries.push(PollFd::new(file, flags));
    }
    match poll(&mut entries, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(io::Error::from(error).into()),
    }
    hooks::sleep(js, Instant::now())?;
    let is_ready = |index: &usize| !entries[*index].revents().is_empty();
    Ok((0..entries.len()).filter(is_ready).collect())
}

/// Two connected sockets. The first never blocks, and the second is for a child.
fn channel() -> io::Result<(i32, i32)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    Ok((ours.into_raw_fd(), theirs.into_raw_fd()))
}

fn open_signal_pipe() -> io::Result<i32> {
    let (reader, writer) = UnixStream::pair()?;
    writer.set_nonblocking(true)?;
    unchecked::set_signal_pipe(OwnedFd::from(writer));
    Ok(reader.into_raw_fd())
}
