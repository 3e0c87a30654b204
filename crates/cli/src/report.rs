//! Tells why a run ended badly.

use std::fmt::Write;

use upshift::internal::runtime::{
    CapturedFrame, Error, Isolate, Script, Termination, Thrown, Value,
};

use crate::inspect;
use crate::output::Stream;

const TIMED_OUT: u8 = 124;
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
    let Ok(exception) = isolate.catch(thrown) else {
        return match isolate.take_termination() {
            Some(Termination::Exit(status)) => status as u8,
            Some(Termination::Panicked(message) | Termination::HostPanicked(message)) => {
                fail(&format!("internal error: {message}"), ENGINE_FAULT)
            }
            Some(stop @ (Termination::TimeLimit(_) | Termination::Interrupted)) => {
                fail(&upshift::Error::from(stop).to_string(), TIMED_OUT)
            }
            Some(Termination::OutOfMemory) | None => {
                fail("the JavaScript heap is out of memory", OUT_OF_MEMORY)
            }
        };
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
