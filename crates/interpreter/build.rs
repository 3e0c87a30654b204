//! Runs the generator, and writes its bytes as assembly with a symbol for each routine, so that
//! profilers and debuggers can name them.

use std::error::Error;
use std::fmt::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use upshift_baseline::Image;
use upshift_masm::{ARCHITECTURE, arm64};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("CARGO_CFG_TARGET_ARCH")?;
    if target != ARCHITECTURE {
        println!(
            "cargo::error=the interpreter would be for {ARCHITECTURE}, not {target}: \
             turn on just one of this crate's features, as the `upshift` crate does"
        );
        return Ok(());
    }
    let image = upshift_baseline::generate_interpreter();
    let assembly = assembly(&image, env::var("CARGO_CFG_TARGET_VENDOR")? == "apple")?;

    let tables = format!(
        "const CODE_SIZE: usize = {};\n\
         static STUB_OFFSETS: [u32; {}] = {:?};\n\
         static HANDLER_OFFSETS: [u32; {}] = {:?};\n",
        image.code.len(),
        image.stubs.len(),
        image.stubs,
        image.handlers.len(),
        image.handlers,
    );

    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("interpreter.s"), assembly)?;
    fs::write(folder.join("offsets.rs"), tables)?;
    Ok(())
}

fn assembly(image: &Image, is_mach_o: bool) -> Result<String, fmt::Error> {
    let (section, start, hidden) = match is_mach_o {
        true => (
            "__TEXT,__text,regular,pure_instructions",
            "_upshift_interpreter_code",
            ".private_extern",
        ),
        false => (
            ".text.upshift_interpreter,\"ax\",%progbits",
            "upshift_interpreter_code",
            ".hidden",
        ),
    };
    let mut text = format!(".pushsection {section}\n.balign 64\n");
    writeln!(
        text,
        ".globl {start}\n{hidden} {start}\n{start}:\n.fill 64, 1, 0"
    )?;
    let ends = image.routines.iter().skip(1).map(|routine| routine.offset);
    let ends = ends.chain([image.code.len() as u32]);
    for (routine, end) in image.routines.iter().zip(ends) {
        let name = format!("upshift_{}", routine.name);
        let code = directives(&image.code[routine.offset as usize..end as usize]);
        if is_mach_o {
            // The linker may move or drop what follows any other kind of symbol.
            write!(text, ".alt_entry _{name}\n_{name}:\n{code}")?;
        } else {
            writeln!(
                text,
                ".type {name}, %function\n{name}:\n{code}.size {name}, . - {name}"
            )?;
        }
    }
    Ok(text + ".popsection\n")
}

/// On AArch64, tools take bytes for data and don't disassemble them.
fn directives(code: &[u8]) -> String {
    let line = |bytes: &[u8]| {
        let (directive, numbers): (_, Vec<String>) = if ARCHITECTURE == arm64::ARCHITECTURE {
            let words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            (".inst", words.map(|word| word.to_string()).collect())
        } else {
            (".byte", bytes.iter().map(u8::to_string).collect())
        };
        format!("{directive} {}\n", numbers.join(","))
    };
    code.chunks(32).map(line).collect()
}
