//! Lists the modules under `js/`, so that adding a file is all it takes to add one.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn find_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            find_files(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "js") {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=js");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("js");
    let mut files = Vec::new();
    find_files(&root, &mut files)?;
    files.sort();
    let mut table = String::from("&[\n");
    for file in files {
        let name = file.strip_prefix(&root)?.with_extension("");
        writeln!(table, "({name:?}, include_str!({file:?})),")?;
    }
    let output = Path::new(&env::var("OUT_DIR")?).join("sources.rs");
    Ok(fs::write(output, table + "]")?)
}
