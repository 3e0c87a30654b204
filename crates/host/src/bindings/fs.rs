//! Files and folders. Every call blocks: the asynchronous forms only deliver the result later.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, IntoRawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use rustix::fs::{
    self as system, AtFlags, CWD, FileType, Gid, Mode, OFlags, RawMode, Timespec, Uid,
};
use upshift::{Bytes, Context, FromJs, IntoJs, Object, Result, Value};

use super::unchecked::Descriptor;
use super::{Data, FilePath, Outcome, outcome, text, within};

/// The most bytes that are read into one buffer, as in Node.
const LARGEST_FILE: u64 = (1 << 31) - 1;

/// A parameter that takes a path or a descriptor.
enum Target {
    Path(PathBuf),
    Open(Descriptor),
}

impl FromJs for Target {
    fn from_js(js: &mut Context, value: Value) -> Result<Self> {
        match value.as_number() {
            Some(_) => Descriptor::from_js(js, value).map(Self::Open),
            None => FilePath::from_js(js, value).map(|FilePath(path)| Self::Path(path)),
        }
    }
}

/// A name from the system, as bytes or as a string.
struct Name(Vec<u8>, bool);

impl IntoJs for Name {
    fn into_js(self, js: &mut Context) -> Result<Value> {
        match self {
            Self(bytes, true) => Data(bytes).into_js(js),
            Self(bytes, false) => text::from_utf8(js, &bytes),
        }
    }
}

fn named(path: io::Result<PathBuf>, as_bytes: Option<bool>) -> Outcome<Name> {
    Outcome(path.map(|path| Name(path.into_os_string().into_vec(), as_bytes == Some(true))))
}

fn mode(bits: u32) -> Mode {
    Mode::from_bits_retain(bits as RawMode)
}

fn link_flags(follows_links: bool) -> AtFlags {
    if follows_links {
        AtFlags::empty()
    } else {
        AtFlags::SYMLINK_NOFOLLOW
    }
}

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "open", |FilePath(path), flags: u32, bits: u32| {
        let flags = OFlags::from_bits_retain(flags) | OFlags::CLOEXEC;
        outcome(system::open(path, flags, mode(bits)).map(IntoRawFd::into_raw_fd))
    })?;
    binding.set_function(js, "close", |file: Descriptor| Outcome(file.close()))?;
    binding.set_function(js, "read", read)?;
    binding.set_function(js, "write", write)?;
    binding.set_function(js, "readBytes", |js: &mut Context, file: Target| {
        Outcome(read_all(js, file).map(Data))
    })?;
    binding.set_function(js, "readText", |js: &mut Context, file: Target| {
        Outcome(read_all(js, file).map(|bytes| Name(bytes, false)))
    })?;
    binding.set_function(js, "stat", stat)?;
    binding.set_function(js, "statfs", statfs)?;
    binding.set_function(js, "readdir", readdir)?;
    binding.set_function(js, "access", |FilePath(path), wanted: u32| {
        let wanted = system::Access::from_bits_retain(wanted as _);
        outcome(system::access(path, wanted))
    })?;
    binding.set_function(js, "mkdir", |FilePath(path), bits: u32| {
        outcome(system::mkdir(path, mode(bits)))
    })?;
    binding.set_function(js, "rmdir", |FilePath(path)| Outcome(fs::remove_dir(path)))?;
    binding.set_function(js, "unlink", |FilePath(path)| {
        Outcome(fs::remove_file(path))
    })?;
    binding.set_function(js, "rename", |FilePath(from), FilePath(to)| {
        Outcome(fs::rename(from, to))
    })?;
    binding.set_function(js, "link", |FilePath(from), FilePath(to)| {
        Outcome(fs::hard_link(from, to))
    })?;
    binding.set_function(js, "symlink", |FilePath(from), FilePath(to)| {
        outcome(system::symlink(from, to))
    })?;
    binding.set_function(js, "copy", |from: Descriptor, to: Descriptor| {
        Outcome(as_file(from).and_then(|mut from| io::copy(&mut from, &mut as_file(to)?)))
    })?;
    binding.set_function(js, "readlink", |FilePath(path), as_bytes: Option<bool>| {
        named(fs::read_link(path), as_bytes)
    })?;
    binding.set_function(js, "realpath", |FilePath(path), as_bytes: Option<bool>| {
        named(fs::canonicalize(path), as_bytes)
    })?;
    binding.set_function(js, "chmod", |file: Target, bits: u32| match file {
        Target::Path(path) => outcome(system::chmod(path, mode(bits))),
        Target::Open(file) => outcome(system::fchmod(file, mode(bits))),
    })?;
    binding.set_function(js, "chown", chown)?;
    binding.set_function(js, "utimes", utimes)?;
    binding.set_function(js, "ftruncate", |file: Descriptor, length: u64| {
        outcome(system::ftruncate(file, length))
    })?;
    binding.set_function(js, "fsync", |file: Descriptor| outcome(system::fsync(file)))
}

fn as_file(file: Descriptor) -> io::Result<File> {
    file.as_fd().try_clone_to_owned().map(File::from)
}

fn read_all(js: &Context, target: Target) -> io::Result<Vec<u8>> {
    let file = match target {
        Target::Path(path) => File::open(path)?,
        Target::Open(file) => as_file(file)?,
    };
    let (most, code) = match crate::hooks::memory_limit(js).map(|limit| limit as u64) {
        Some(limit @ ..LARGEST_FILE) => (limit, libc::ENOMEM),
        _ => (LARGEST_FILE, libc::EFBIG),
    };
    let too_large = || io::Error::from_raw_os_error(code);
    let size = file.metadata()?.len();
    if size > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // A device or a pipe has no size, and may never end.
    match file.take(most + 1).read_to_end(&mut bytes)? as u64 {
        length if length <= most => Ok(bytes),
        _ => Err(too_large()),
    }
}

fn read(
    js: &mut Context,
    file: Descriptor,
    bytes: Bytes,
    start: usize,
    count: usize,
    position: Option<u64>,
) -> Result<Outcome<usize>> {
    let bytes = bytes.as_mut_slice(js)?;
    let range = within(bytes.len(), start, count)?;
    Ok(outcome(match position {
        Some(position) => rustix::io::pread(file, &mut bytes[range], position),
        None => rustix::io::read(file, &mut bytes[range]),
    }))
}

fn write(
    js: &mut Context,
    file: Descriptor,
    bytes: Bytes,
    start: usize,
    count: usize,
    position: Option<u64>,
) -> Result<Outcome<usize>> {
    let bytes = bytes.as_slice(js)?;
    let bytes = &bytes[within(bytes.len(), start, count)?];
    Ok(outcome(match position {
        Some(position) => rustix::io::pwrite(file, bytes, position),
        None => rustix::io::write(file, bytes),
    }))
}

/// The ten numbers of `fs.Stats`, and then its four times as seconds and nanoseconds.
fn stat(file: Target, follows_links: bool) -> Outcome<Vec<i64>> {
    use std::os::unix::fs::MetadataExt;
    let status = match file {
        Target::Path(path) if follows_links => fs::metadata(path),
        Target::Path(path) => fs::symlink_metadata(path),
        Target::Open(file) => as_file(file).and_then(|file| file.metadata()),
    };
    Outcome(status.map(|status| {
        let birth = status.created().ok();
        let birth = birth.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let birth = birth.unwrap_or_default();
        vec![
            status.dev() as i64,
            status.mode().into(),
            status.nlink() as i64,
            status.uid().into(),
            status.gid().into(),
            status.rdev() as i64,
            status.blksize() as i64,
            status.ino() as i64,
            status.size() as i64,
            status.blocks() as i64,
            status.atime(),
            status.atime_nsec(),
            status.mtime(),
            status.mtime_nsec(),
            status.ctime(),
            status.ctime_nsec(),
            birth.as_secs() as i64,
            birth.subsec_nanos().into(),
        ]
    }))
}

fn statfs(FilePath(path): FilePath) -> Outcome<[f64; 7]> {
    outcome(system::statfs(path).map(|status| {
        [
            status.f_type as f64,
            status.f_bsize as f64,
            status.f_blocks as f64,
            status.f_bfree as f64,
            status.f_bavail as f64,
            status.f_files as f64,
            status.f_ffree as f64,
        ]
    }))
}

/// The names in the order of their bytes, each with the type bits of its mode.
fn readdir(FilePath(path): FilePath, as_bytes: bool) -> Outcome<Vec<(Name, RawMode)>> {
    let list = || -> rustix::io::Result<_> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let folder = system::open(&path, flags, Mode::empty())?;
        let mut entries = Vec::new();
        for entry in system::Dir::read_from(&folder)? {
            let entry = entry?;
            let name = entry.file_name();
            let bits = match entry.file_type() {
                FileType::Unknown => system::statat(&folder, name, link_flags(false))?.st_mode,
                known => known.as_raw_mode(),
            };
            if name != c"." && name != c".." {
                entries.push((Name(name.to_bytes().into(), as_bytes), bits));
            }
        }
        entries.sort_by(|(left, _), (right, _)| left.0.cmp(&right.0));
        Ok(entries)
    };
    outcome(list())
}

/// An owner of -1 stays as it is.
fn chown(file: Target, user: i64, group: i64, follows_links: bool) -> Outcome<()> {
    let id = |id: i64| u32::try_from(id).ok().filter(|&id| id != u32::MAX);
    let (user, group) = (id(user).map(Uid::from_raw), id(group).map(Gid::from_raw));
    outcome(match file {
        Target::Path(path) => system::chownat(CWD, path, user, group, link_flags(follows_links)),
        Target::Open(file) => system::fchown(file, user, group),
    })
}

/// The times are in seconds, and are kept to the microsecond.
fn utimes(file: Target, accessed: f64, modified: f64, follows_links: bool) -> Outcome<()> {
    let time = |seconds: f64| {
        let microseconds = (seconds * 1e6).round() as i64;
        Timespec {
            tv_sec: microseconds.div_euclid(1_000_000),
            tv_nsec: microseconds.rem_euclid(1_000_000) * 1000,
        }
    };
    let times = system::Timestamps {
        last_access: time(accessed),
        last_modification: time(modified),
    };
    outcome(match file {
        Target::Path(path) => system::utimensat(CWD, path, &times, link_flags(follows_links)),
        Target::Open(file) => system::futimens(file, &times),
    })
}
