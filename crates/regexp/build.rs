//! Lists the emoji sequences behind the `RGI_*` properties, which ICU4X lacks, one to a line.
//!
//! Linking the `emojis` crate instead would add its names, and thousands of pointers for the loader
//! to relocate at every start.

use std::path::PathBuf;
use std::{env, fs, io};

/// The version of the ICU4X tables.
const UNICODE_VERSION: u32 = 17;

fn main() -> io::Result<()> {
    let sequences: Vec<&str> = emojis::iter()
        .flat_map(|emoji| emoji.skin_tones().map_or(vec![emoji], Iterator::collect))
        .filter(|emoji| emoji.emoji_version().major() <= UNICODE_VERSION)
        .map(emojis::Emoji::as_str)
        .collect();
    let directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(directory.join("emoji.txt"), sequences.join("\n"))
}
