//! Where an exception was thrown, with the line of source.

use upshift::internal::runtime::{Isolate, Script};
use upshift::{Context, Error, Result, internal};

/// A minified line is cut down to this many code units on each side of the caret.
const EXCERPT_RADIUS: usize = 100;

/// The script's name, the line, the column and the [`excerpt`].
pub type Place = (String, u32, u32, String);

pub fn place_of(js: &mut Context, error: &Error) -> Result<Option<Place>> {
    let Some(position) = error.position() else {
        return Ok(None);
    };
    internal::enter(js, |isolate| {
        let thrown = internal::throw(isolate, error.clone());
        let location = isolate.throw_location();
        isolate.catch(thrown)?;
        Ok(location.map(|(script, offset)| {
            let text = excerpt(isolate, script, offset);
            (position.name.clone(), position.line, position.column, text)
        }))
    })
}

/// The file, line and column, the line of source, and a caret.
pub fn excerpt(isolate: &Isolate, script: Script, position: u32) -> String {
    let name = script
        .name()
        .as_string()
        .map_or_else(|| "<anonymous>".into(), |name| name.to_rust_string(isolate));
    let (location, line) = (
        script.locate(isolate, position),
        script.line_at(isolate, position),
    );
    let column = (script.locate_in_text(isolate, position).column as usize - 1).min(line.len());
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
