//! What the JavaScript modules get from `binding(name)`.
//!
//! A binding trusts its caller to have checked the arguments as Node does; a wrong one is still only
//! a `TypeError`. A system call that fails gives the negative of its `errno`, and JavaScript makes
//! the error.

mod child;
mod crypto;
mod fs;
mod io;
mod process;
mod system;
pub mod text;
mod unchecked;
mod url;
mod zlib;

use std::ffi::OsString;
use std::ops::Range;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use upshift::{Bytes, Context, Error, FromJs, IntoJs, Object, Result, Value};

use crate::{event_loop, hooks, modules};

type Install = fn(&mut Context, &Object) -> Result<()>;

pub fn find(name: &str) -> Option<Install> {
    Some(match name {
        "child" => child::install,
        "crypto" => crypto::install,
        "engine" => hooks::install,
        "fs" => fs::install,
        "io" => io::install,
        "loop" => event_loop::install,
        "modules" => modules::install,
        "process" => process::install,
        "scripts" => hooks::install_scripts,
        "system" => system::install,
        "text" => text::install,
        "url" => url::install,
        "zlib" => zlib::install,
        _ => return None,
    })
}

/// The result of a system call.
struct Outcome<T>(std::io::Result<T>);

fn outcome<T>(result: Result<T, impl Into<std::io::Error>>) -> Outcome<T> {
    Outcome(result.map_err(Into::into))
}

impl<T: IntoJs> IntoJs for Outcome<T> {
    fn into_js(self, js: &mut Context) -> Result<Value> {
        match self.0 {
            Ok(value) => value.into_js(js),
            Err(error) => Ok((-error.raw_os_error().unwrap_or(libc::EINVAL)).into()),
        }
    }
}

/// A parameter that takes a path as a string or as bytes.
struct FilePath(PathBuf);

impl FromJs for FilePath {
    fn from_js(js: &mut Context, value: Value) -> Result<Self> {
        let Data(bytes) = Data::from_js(js, value)?;
        Ok(Self(OsString::from_vec(bytes).into()))
    }
}

/// Bytes: a `Uint8Array` as a result; as a parameter, a copy of any view or of a string's UTF-8.
struct Data(Vec<u8>);

impl FromJs for Data {
    fn from_js(js: &mut Context, value: Value) -> Result<Self> {
        if value.is_string() {
            return text::to_utf8(js, &value).map(|text| Self(text.into()));
        }
        Ok(Self(value.to::<Bytes>(js)?.as_slice(js)?.to_vec()))
    }
}

impl IntoJs for Data {
    fn into_js(self, js: &mut Context) -> Result<Value> {
        Bytes::new(js, self.0).map(Value::from)
    }
}

/// A range within bytes that a script may have shrunk since it was checked.
fn within(length: usize, start: usize, count: usize) -> Result<Range<usize>> {
    match start.checked_add(count) {
        Some(end) if end <= length => Ok(start..end),
        _ => Err(Error::range_error(
            "Attempt to access memory outside buffer bounds",
        )),
    }
}
