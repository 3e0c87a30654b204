//! Optimised code as text, each stretch under the bytecode that it came from.

use std::collections::HashMap;
use std::fmt::Write;

use upshift_abi::optimized::{Compiled, Origin};
use upshift_runtime::Locator;

use crate::as_text;

/// Gives each bytecode's offset and its text.
pub fn bytecode_lines(listing: &str) -> impl Iterator<Item = (u32, &str)> {
    listing.lines().filter_map(|line| {
        let (offset, text) = line.split_once(" : ")?;
        Some((offset.trim().parse().ok()?, text))
    })
}

/// The code was or will be at `address`.
pub fn machine_code(compiled: &Compiled, address: usize, locator: Locator) -> String {
    let mut bytecodes: HashMap<_, HashMap<u32, String>> = HashMap::new();
    let mut describe = |origin: Origin| {
        let lines = bytecodes.entry(origin.0).or_insert_with(|| {
            let listing = locator
                .bytecode(origin)
                .map(ToString::to_string)
                .unwrap_or_default();
            bytecode_lines(&listing)
                .map(|(offset, text)| (offset, text.into()))
                .collect()
        });
        let place = locator.place(origin);
        let position = place.source.map_or("builtin".into(), |(_, at)| {
            format!("{}:{}", at.line, at.column)
        });
        let bytecode = lines.get(&origin.1).map_or("", String::as_str);
        as_text(&format!(
            "{} <{position}> @{} {bytecode}",
            place.function, origin.1
        ))
    };

    let instructions = upshift_masm::disassemble(&compiled.bytes);
    let ends = instructions
        .iter()
        .skip(1)
        .map(|&(offset, _)| offset)
        .chain([compiled.bytes.len()]);
    let mut origins = compiled.origins.iter().peekable();
    let mut text = String::new();
    for (&(offset, ref instruction), end) in instructions.iter().zip(ends) {
        let passed =
            std::iter::from_fn(|| origins.next_if(|&&(start, _)| start as usize <= offset));
        if let Some(&(_, origin)) = passed.last() {
            let heading = origin.map_or_else(|| "exits and constants".into(), &mut describe);
            _ = writeln!(text, "{:22}-- {heading} --", "");
        }
        let bytes: String = compiled.bytes[offset..end]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        _ = write!(
            text,
            "{:#x} {offset:5x}  {bytes:<20} {instruction}",
            address + offset
        );
        if let Some(exit) = compiled.exit_at(end as u32) {
            _ = write!(
                text,
                "    ;; deopt: {}, at @{}",
                exit.reason.text(),
                exit.bytecode_offset
            );
        }
        text.push('\n');
    }
    text
}
