//! Reads the files that the command line or a script names.

use std::path::Path;

use upshift_bytecode::Text;

/// The error is a whole message.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))
}

pub fn read_text(path: &Path) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&read_bytes(path)?).into_owned())
}

/// Without a byte-order mark, which would hide a hashbang and shift the first line's columns.
pub fn read_source(path: &Path) -> Result<Text, String> {
    let text = read_text(path)?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).into())
}
