//! Tells why a run ended badly.

use std::fmt::Write;

use upshift::ErrorKind;
use upshift::internal::runtime::{CapturedFrame, Error, Isolate, Script, Thrown, Value};

use crate::inspect;
use crate::limits::TIMED_OUT;
use crate::output::Stream;

const OUT_OF_MEMORY: u8 = 125;
/// What `sysexits.h` has for an internal error.
const ENGINE_FAULT: u8 = 70;
/// A minified line is cut down to this many code units on each side of the caret.
const EXCERPT_RADIUS: usize = 100;

/// Prints one line, and gives the status back.
pub fn fail(problem: &str, status: u8) -> u8 {
    _ = Stream::Error.write(&format!("upshift: {problem}\n"));
    status
}

/// Reports the pending exception or termination, and gives the exit status.
pub fn uncaught(isolate: &mut Isolate, thrown: Thrown) -> u8 {
    let location = isolate.throw_location();
    let exception = match isolate.catch(thrown) {
        Ok(exception) => exception,
        Err(thrown) => {
            let error = upshift::internal::caught(isolate, thrown);
            return match error.kind() {
                ErrorKind::Exit(status) => status as u8,
                ErrorKind::TimeLimit => fail(&error.to_string(), TIMED_OUT),
                ErrorKind::MemoryLimit => fail(&error.to_string(), OUT_OF_MEMORY),
                _ => fail(&error.to_string(), ENGINE_FAULT),
            };
        }
    };
    let mut text = location
        .or_else(|| made_at(isolate, exception))
        .map(|(script, position)| excerpt(isolate, script, position))
        .unwrap_or_default();
    let described =
        inspect::inspect(isolate, exception).unwrap_or_else(|_| exception.describe(isolate));
    _ = writeln!(
        text,
        "{}{described}",
        if exception.is::<Error>() {
            ""
        } else {
            "Uncaught "
        }
    );
    _ = Stream::Error.write(&text);
    1
}

fn made_at(isolate: &Isolate, exception: Value) -> Option<(Script, u32)> {
    CapturedFrame::all(exception.cast::<Error>()?.stack().cast()?)
        .find_map(|frame| frame.position(isolate))
}

/// The file, line and column, the line of source, and a caret.
fn excerpt(isolate: &Isolate, script: Script, position: u32) -> String {
    let name = script
        .name()
        .as_string()
        .map_or_else(|| "<anonymous>".into(), |name| name.to_rust_string(isolate));
    let (location, line) = (
        script.locate(isolate, position),
        script.line_at(isolate, position),
    );
    let column = (location.column as usize - 1).min(line.len());
    let start = column.saturating_sub(EXCERPT_RADIUS);
    // Control characters in a source must not reach the terminal as commands.
    let shown = |range| {
        line.slice(range).to_string().replace(
            |character: char| character.is_control() && character != '\t',
            "\u{fffd}",
        )
    };
    let indent: String = shown(start..column)
        .chars()
        .map(|character| if character == '\t' { '\t' } else { ' ' })
        .collect();
    format!(
        "{name}:{}:{}\n{}\n{indent}^\n\n",
        location.line,
        location.column,
        shown(start..line.len().min(column + EXCERPT_RADIUS))
    )
}
