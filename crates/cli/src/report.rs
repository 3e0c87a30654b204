//! Tells why a run ended badly.

use upshift::{Error, ErrorKind};

use crate::limits::TIMED_OUT;
use crate::output::Stream;

const OUT_OF_MEMORY: u8 = 125;
/// What `sysexits.h` has for an internal error.
const ENGINE_FAULT: u8 = 70;

/// Prints one line, and gives the status back.
pub fn fail(problem: &str, status: u8) -> u8 {
    _ = Stream::Error.write(&format!("upshift: {problem}\n"));
    status
}

/// Reports what no script could catch, and gives the exit status.
pub fn stopped(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Exit(status) => status as u8,
        ErrorKind::MemoryLimit => fail(&error.to_string(), OUT_OF_MEMORY),
        ErrorKind::TimeLimit => fail(&error.to_string(), TIMED_OUT),
        ErrorKind::Internal | ErrorKind::Panic => fail(&error.to_string(), ENGINE_FAULT),
        _ => fail(error.message(), 1),
    }
}

/// The system has refused executable memory.
pub fn refusal(error: &std::io::Error) {
    let effect = "new code stays in the interpreter, as with --jitless";
    _ = Stream::Error.write(&format!(
        "upshift: no executable memory ({error}); {effect}\n"
    ));
}
