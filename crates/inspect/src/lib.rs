//! Views of the engine's events. Internal to Upshift.
//!
//! [`explain`] speaks in the program's own terms, and [`report`] puts that on a page beside all else
//! that is known. [`events`] is the events themselves, and [`v8`] has the formats that V8's tools read.

#![forbid(unsafe_code)]

pub mod events;
pub mod explain;
mod listing;
pub mod report;
mod shapes;
mod sources;
pub mod v8;

use std::io;
use std::time::Duration;

use upshift_runtime::{Event, Tier};

/// Something that listens to a run and writes about it.
pub trait View: Send {
    /// The time is from the start of the run.
    fn hear(&mut self, event: &Event, time: Duration) -> io::Result<()>;

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn tier_name(tier: Tier) -> &'static str {
    ["interpreter", "baseline", "mid", "top"][tier as usize]
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

/// Names and source come from scripts, so nothing in them may reach the terminal as a command.
fn as_text(text: &str) -> String {
    let is_command = |character: char| {
        character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown = |character| match character {
        '\t' => ' ',
        _ if is_command(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}
