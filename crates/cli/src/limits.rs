//! `--time-limit` and `--memory-limit`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use upshift::Options;

use crate::output::Stream;
use crate::report;

pub const TIMED_OUT: u8 = 124;
/// How long the engine gets to stop by itself, and to say where the script stood.
const GRACE: Duration = Duration::from_millis(400);

const TIME_UNITS: &[(&str, f64)] = &[("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
const MEMORY_UNITS: &[(&str, f64)] = &[
    ("B", 1.0),
    ("KiB", 1024.0),
    ("MiB", 1_048_576.0),
    ("GiB", 1_073_741_824.0),
    ("KB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
];

/// A positive number with a unit.
fn quantity(text: &str, units: &[(&str, f64)]) -> Result<f64, String> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(&text[number.len()..]));
    match (number.parse::<f64>(), unit) {
        (Ok(number), Some((_, factor))) if number > 0.0 => Ok(number * factor),
        _ => {
            let names: Vec<_> = units.iter().map(|(name, _)| *name).collect();
            Err(format!(
                "needs a positive number and a unit ({}), not '{text}'",
                names.join(", ")
            ))
        }
    }
}

pub fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, TIME_UNITS)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| format!("is too long: '{text}'"))
}

/// It warns of a limit that is more than a heap can hold.
pub fn parse_memory(text: &str) -> Result<usize, String> {
    let bytes = quantity(text, MEMORY_UNITS)? as usize;
    if bytes > Options::MAX_MEMORY_LIMIT {
        let most = Options::MAX_MEMORY_LIMIT >> 20;
        _ = Stream::Error.write(&format!(
            "upshift: warning: --memory-limit={text} is capped at {most}MiB, the most that a heap holds\n"
        ));
    }
    Ok(bytes)
}

/// The engine and the thread that watches it may both notice the time limit. Only one ends the run.
pub fn is_first_to_report() -> bool {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    !IS_REPORTED.swap(true, Ordering::Relaxed)
}

/// Ends the process soon after the limit if the engine can't, as while it waits for input.
pub fn enforce_from_outside(limit: Duration) -> std::io::Result<()> {
    let end = move || {
        std::thread::sleep(limit.saturating_add(GRACE));
        if is_first_to_report() {
            let problem =
                format!("time limit of {limit:?} exceeded (in a call that had not returned)");
            report::fail(&problem, TIMED_OUT);
            std::process::exit(TIMED_OUT.into());
        }
    };
    std::thread::Builder::new().spawn(end).map(drop)
}
