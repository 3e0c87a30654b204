//! Standard output and standard error. Nothing is held back, so a crash or a kill loses no output.

use std::io::{self, Write};

use upshift::internal::runtime::{Isolate, JsResult, Termination, Value};

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Error,
}

impl Stream {
    /// The text ends with a newline, which flushes it.
    pub fn write(self, text: &str) -> io::Result<()> {
        match self {
            Self::Out => io::stdout().write_all(text.as_bytes()),
            Self::Error => io::stderr().write_all(text.as_bytes()),
        }
    }

    /// Writes a line for a script. A reader that has gone ends the program quietly.
    pub fn print(self, isolate: &Isolate, mut line: String) -> JsResult<Value> {
        line.push('\n');
        match self.write(&line) {
            Ok(()) => Ok(Value::UNDEFINED),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Err(isolate.terminate(Termination::Exit(0)))
            }
            Err(error) => Err(isolate.terminate(Termination::Exit(
                crate::report::fail(&format!("cannot write the output: {error}"), 1).into(),
            ))),
        }
    }
}
