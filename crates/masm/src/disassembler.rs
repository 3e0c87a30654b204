//! Machine code as text, for the CPU that the crate is compiled for.

/// The offset and the text of each instruction. Bytes that don't decode become `.byte` lines.
pub fn disassemble(code: &[u8]) -> Vec<(usize, String)> {
    let mut lines = Vec::new();
    let mut offset = 0;
    while offset < code.len() {
        let rest = &code[offset..];
        let (size, text) = decode(rest).unwrap_or_else(|| {
            let bytes = rest.iter().take(SHORTEST_INSTRUCTION);
            let bytes: Vec<String> = bytes.map(|byte| format!("{byte:#04x}")).collect();
            (bytes.len(), format!(".byte {}", bytes.join(", ")))
        });
        lines.push((offset, text));
        offset += size;
    }
    lines
}

const SHORTEST_INSTRUCTION: usize = if cfg!(target_arch = "aarch64") { 4 } else { 1 };

#[cfg(target_arch = "x86_64")]
fn decode(code: &[u8]) -> Option<(usize, String)> {
    use yaxpeax_arch::LengthedInstruction;

    let decoder = yaxpeax_x86::long_mode::InstDecoder::default();
    let instruction = decoder.decode_slice(code).ok()?;
    Some((
        instruction.len().to_const() as usize,
        instruction.to_string(),
    ))
}

#[cfg(target_arch = "aarch64")]
fn decode(code: &[u8]) -> Option<(usize, String)> {
    use yaxpeax_arch::{Decoder, U8Reader};

    let decoder = yaxpeax_arm::armv8::a64::InstDecoder::default();
    let instruction = decoder.decode(&mut U8Reader::new(code)).ok()?;
    Some((SHORTEST_INSTRUCTION, instruction.to_string()))
}
