//! The system calls that no crate can make safe: all the `unsafe` of this crate.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};

use upshift::{Context, Error, FromJs, Result, Value};

fn check(result: libc::c_int) -> io::Result<()> {
    match result {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// A file descriptor that a script owns.
#[derive(Clone, Copy)]
pub struct Descriptor(RawFd);

impl FromJs for Descriptor {
    fn from_js(js: &mut Context, value: Value) -> Result<Self> {
        match value.to(js)? {
            number @ 0.. => Ok(Self(number)),
            _ => Err(Error::range_error("A file descriptor can't be negative")),
        }
    }
}

impl AsFd for Descriptor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        // SAFETY: it is not -1. If it is not open the call fails with `EBADF`, and no memory of ours
        // is reached through a descriptor.
        unsafe { BorrowedFd::borrow_raw(self.0) }
    }
}

impl Descriptor {
    pub fn close(self) -> io::Result<()> {
        // SAFETY: as above.
        check(unsafe { libc::close(self.0) })
    }
}

/// The end of a pipe that gets each caught signal's number as a byte.
static SIGNAL_PIPE: AtomicI32 = AtomicI32::new(-1);

extern "C" fn note_signal(signal: libc::c_int) {
    let saved = errno::errno();
    let pipe = Descriptor(SIGNAL_PIPE.load(Ordering::Relaxed));
    // If the pipe is full, thousands of signals are waiting already.
    _ = rustix::io::write(pipe, &[signal as u8]);
    errno::set_errno(saved);
}

pub fn set_signal_pipe(pipe: OwnedFd) {
    SIGNAL_PIPE.store(pipe.into_raw_fd(), Ordering::Relaxed);
}

/// Sends a signal to the pipe, or gives it its default action again.
pub fn catch_signal(signal: i32, is_caught: bool) -> io::Result<()> {
    let handler = match (is_caught, signal) {
        (true, _) => note_signal as *const () as libc::sighandler_t,
        (false, libc::SIGPIPE) => libc::SIG_IGN,
        (false, _) => libc::SIG_DFL,
    };
    // SAFETY: the handler only calls `write`, which a signal handler may.
    match unsafe { libc::signal(signal, handler) } {
        libc::SIG_ERR => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Unlike the safe wrappers, it takes a process group and any signal, 0 included.
pub fn kill(process: i32, signal: i32) -> io::Result<()> {
    // SAFETY: it takes no pointers.
    check(unsafe { libc::kill(process, signal) })
}

/// Gives a child more descriptors than the standard three, and perhaps a session of its own.
pub fn prepare_child(command: &mut Command, extra: Vec<(OwnedFd, RawFd)>, is_detached: bool) {
    let prepare = move || {
        if is_detached {
            rustix::process::setsid()?;
        }
        for (source, target) in &extra {
            // SAFETY: the child has one thread, and is about to replace all that owns descriptors.
            check(unsafe { libc::dup2(source.as_raw_fd(), *target) })?;
        }
        Ok(())
    };
    // SAFETY: it neither allocates nor locks, so it may run between `fork` and `exec`.
    unsafe { command.pre_exec(prepare) };
}

/// The name, home folder and shell of the effective user.
pub fn user() -> io::Result<[String; 3]> {
    let (mut strings, mut found) = (vec![0; 1 << 16], std::ptr::null_mut());
    // SAFETY: zeroes are a valid `passwd`, and `strings` has the length that is passed. On success
    // the entry's pointers are to terminated strings in that.
    unsafe {
        let mut entry: libc::passwd = std::mem::zeroed();
        let (id, space) = (libc::geteuid(), strings.as_mut_ptr());
        let status = libc::getpwuid_r(id, &mut entry, space, strings.len(), &mut found);
        if found.is_null() {
            let code = if status == 0 { libc::ENOENT } else { status };
            return Err(io::Error::from_raw_os_error(code));
        }
        let fields = [entry.pw_name, entry.pw_dir, entry.pw_shell];
        Ok(fields.map(|field| CStr::from_ptr(field).to_string_lossy().into_owned()))
    }
}

/// What this process has used, in the order of the fields of `process.resourceUsage()`.
pub fn resource_usage() -> [i64; 16] {
    // SAFETY: zeroes are a valid `rusage`, which is all that the call writes to.
    let used = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut used);
        used
    };
    let microseconds = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec as libc::time_t;
    let units_per_kibibyte = if cfg!(target_os = "macos") { 1024 } else { 1 };
    [
        microseconds(used.ru_utime),
        microseconds(used.ru_stime),
        used.ru_maxrss / units_per_kibibyte,
        used.ru_ixrss,
        used.ru_idrss,
        used.ru_isrss,
        used.ru_minflt,
        used.ru_majflt,
        used.ru_nswap,
        used.ru_inblock,
        used.ru_oublock,
        used.ru_msgsnd,
        used.ru_msgrcv,
        used.ru_nsignals,
        used.ru_nvcsw,
        used.ru_nivcsw,
    ]
}
