//! Runs the generator, and writes its bytes as assembly with a symbol for each routine, so that
//! profilers and debuggers can name them.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let image = upshift_baseline::generate_interpreter();

    let mut assembly = String::from(
        ".pushsection .text.upshift_interpreter,\"ax\",%progbits\n.balign 64\n\
         .globl upshift_interpreter_code\n.hidden upshift_interpreter_code\n\
         upshift_interpreter_code:\n.fill 64, 1, 0\n",
    );
    let ends = image.routines.iter().skip(1).map(|routine| routine.offset);
    let ends = ends.chain([image.code.len() as u32]);
    for (routine, end) in image.routines.iter().zip(ends) {
        let name = format!("upshift_{}", routine.name);
        writeln!(assembly, ".type {name}, %function\n{name}:")?;
        for line in image.code[routine.offset as usize..end as usize].chunks(32) {
            let bytes: Vec<String> = line.iter().map(u8::to_string).collect();
            writeln!(assembly, ".byte {}", bytes.join(","))?;
        }
        writeln!(assembly, ".size {name}, . - {name}")?;
    }
    assembly.push_str(".popsection\n");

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
