//! The operating system: its numbers, and what `os` tells of it.

use std::ffi::CStr;

use upshift::{Context, Object, Result};

use super::{Outcome, unchecked};

macro_rules! constants {
    ($($(#[$only:meta])? $name:ident)*) => {
        [$($(#[$only])? (stringify!($name), libc::$name as i32)),*]
    };
}

macro_rules! errors {
    ($($(#[$only:meta])? $name:ident $description:literal,)*) => {
        [$($(#[$only])? (libc::$name, stringify!($name), $description)),*]
    };
}

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "errors", errors)?;
    binding.set_function(js, "signals", || {
        constants! {
            SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV
            SIGUSR2 SIGPIPE SIGALRM SIGTERM SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN
            SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH SIGIO SIGSYS
            #[cfg(target_os = "linux")] SIGSTKFLT
            #[cfg(target_os = "linux")] SIGPWR
        }
    })?;
    binding.set_function(js, "fileConstants", || {
        constants! {
            F_OK R_OK W_OK X_OK O_RDONLY O_WRONLY O_RDWR O_CREAT O_EXCL O_NOCTTY O_TRUNC
            O_APPEND O_DIRECTORY O_NOFOLLOW O_SYNC O_DSYNC O_NONBLOCK S_IFMT
            S_IFREG S_IFDIR S_IFCHR S_IFBLK S_IFIFO S_IFLNK S_IFSOCK S_IRWXU S_IRUSR S_IWUSR
            S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP S_IRWXO S_IROTH S_IWOTH S_IXOTH
            #[cfg(target_os = "linux")] O_NOATIME
            #[cfg(target_os = "linux")] O_DIRECT
        }
    })?;
    binding.set_function(js, "names", || {
        let names = rustix::system::uname();
        let text = |name: &CStr| name.to_string_lossy().into_owned();
        let (system, release) = (names.sysname(), names.release());
        [
            system,
            release,
            names.version(),
            names.machine(),
            names.nodename(),
        ]
        .map(text)
    })?;
    binding.set_function(js, "parallelism", || {
        std::thread::available_parallelism().map_or(1, usize::from)
    })?;
    binding.set_function(js, "user", || Outcome(unchecked::user()))
}

/// Programs match on these descriptions, so they are Node's and not the C library's.
fn errors() -> Vec<(i32, &'static str, &'static str)> {
    Vec::from(errors! {
        E2BIG "argument list too long",
        EACCES "permission denied",
        EADDRINUSE "address already in use",
        EADDRNOTAVAIL "address not available",
        EAFNOSUPPORT "address family not supported",
        EAGAIN "resource temporarily unavailable",
        EALREADY "connection already in progress",
        EBADF "bad file descriptor",
        EBUSY "resource busy or locked",
        ECANCELED "operation canceled",
        ECONNABORTED "software caused connection abort",
        ECONNREFUSED "connection refused",
        ECONNRESET "connection reset by peer",
        EDESTADDRREQ "destination address required",
        EEXIST "file already exists",
        EFAULT "bad address in system call argument",
        EFBIG "file too large",
        EHOSTUNREACH "host is unreachable",
        EINTR "interrupted system call",
        EINVAL "invalid argument",
        EIO "i/o error",
        EISCONN "socket is already connected",
        EISDIR "illegal operation on a directory",
        ELOOP "too many symbolic links encountered",
        EMFILE "too many open files",
        EMSGSIZE "message too long",
        ENAMETOOLONG "name too long",
        ENETDOWN "network is down",
        ENETUNREACH "network is unreachable",
        ENFILE "file table overflow",
        ENOBUFS "no buffer space available",
        ENODEV "no such device",
        ENOENT "no such file or directory",
        ENOMEM "not enough memory",
        #[cfg(target_os = "linux")] ENONET "machine is not on the network",
        ENOPROTOOPT "protocol not available",
        ENOSPC "no space left on device",
        ENOSYS "function not implemented",
        ENOTCONN "socket is not connected",
        ENOTDIR "not a directory",
        ENOTEMPTY "directory not empty",
        ENOTSOCK "socket operation on non-socket",
        ENOTSUP "operation not supported on socket",
        EOVERFLOW "value too large for defined data type",
        EPERM "operation not permitted",
        EPIPE "broken pipe",
        EPROTO "protocol error",
        EPROTONOSUPPORT "protocol not supported",
        EPROTOTYPE "protocol wrong type for socket",
        ERANGE "result too large",
        EROFS "read-only file system",
        ESHUTDOWN "cannot send after transport endpoint shutdown",
        ESPIPE "invalid seek",
        ESRCH "no such process",
        ETIMEDOUT "connection timed out",
        ETXTBSY "text file is busy",
        EXDEV "cross-device link not permitted",
        ENXIO "no such device or address",
        EMLINK "too many links",
        EHOSTDOWN "host is down",
        #[cfg(target_os = "linux")] EREMOTEIO "remote I/O error",
        ENOTTY "inappropriate ioctl for device",
        EILSEQ "illegal byte sequence",
        ESOCKTNOSUPPORT "socket type not supported",
        ENODATA "no data available",
        #[cfg(target_os = "linux")] EUNATCH "protocol driver not attached",
        ENOEXEC "exec format error",
    })
}
