//! The errors of `JSON.parse`, worded as V8 words them.

use upshift_runtime::*;

/// How many units of a long text are quoted on each side of the fault.
const CONTEXT: usize = 10;

/// An error with a description, such as "Unterminated string in".
#[cold]
pub fn described(isolate: &Isolate, text: Units, position: usize, description: &str) -> Thrown {
    let (mut line, mut line_start) = (1, 0);
    for (index, unit) in text.iter().enumerate().take(position) {
        if unit == 0x0a || unit == 0x0d && text.get(index + 1) != Some(0x0a) {
            (line, line_start) = (line + 1, index + 1);
        }
    }
    let column = position - line_start + 1;
    isolate.syntax_error(format!(
        "{description} JSON at position {position} (line {line} column {column})"
    ))
}

/// An error about whatever is at the position.
#[cold]
pub fn unexpected(isolate: &Isolate, text: Units, position: usize) -> Thrown {
    match text.get(position).map(u8::try_from) {
        None => return isolate.syntax_error("Unexpected end of JSON input"),
        Some(Ok(b'"')) => return described(isolate, text, position, "Unexpected string in"),
        Some(Ok(b'-' | b'0'..=b'9')) => {
            return described(isolate, text, position, "Unexpected number in");
        }
        _ => {}
    }
    let converted_by_mistake = ["undefined", "NaN", "Infinity", "[object Object]"];
    if converted_by_mistake
        .iter()
        .any(|known| text == Units::Latin1(known.as_bytes()))
    {
        return isolate.syntax_error(format!("\"{text}\" is not valid JSON"));
    }
    let is_long = text.len() > 2 * CONTEXT;
    let (before, start) = match is_long && position >= CONTEXT {
        true => ("...", position - CONTEXT),
        false => ("", 0),
    };
    let (after, end) = match is_long && position + CONTEXT < text.len() {
        true => ("...", position + CONTEXT),
        false => ("", text.len()),
    };
    let (token, quoted) = (text.slice(position..position + 1), text.slice(start..end));
    isolate.syntax_error(format!(
        "Unexpected token '{token}', {before}\"{quoted}\"{after} is not valid JSON"
    ))
}
