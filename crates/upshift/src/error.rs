//! Errors, in both directions.

use std::fmt;

use upshift_runtime::{
    self as runtime, CapturedFrame, Handle, Intrinsic, Termination, Thrown, names,
};

use crate::{Context, Value};

/// The result of anything that may run a script.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. All but the first stop every script on the stack, and no script can catch them.
/// They also discard the jobs and the futures that were waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Something was thrown, by a script, the engine or the host.
    Exception,
    /// A time limit was reached.
    TimeLimit,
    /// An [`InterruptHandle`](crate::InterruptHandle) was used.
    Interrupted,
    /// The memory limit was reached.
    MemoryLimit,
    /// The host called [`Context::exit`] with this status.
    Exit(i32),
    /// A host function panicked. The isolate can go on.
    Panic,
    /// The engine panicked. Every later call into this isolate fails in the same way.
    Internal,
}

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The script's name, or `<anonymous>`.
    pub name: String,
    /// From 1.
    pub line: u32,
    /// From 1, in UTF-16 code units.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.name, self.line, self.column)
    }
}

/// An exception, or another reason for which a script stopped.
///
/// A host function throws by returning one. An exception that it passes on with `?` reaches the
/// script as the value that was thrown.
///
/// ```
/// use upshift::{Isolate, Source};
///
/// let source = Source::new("\nthrow new RangeError('too big')").name("check.js");
/// let error = Isolate::new()?.eval::<()>(source).unwrap_err();
/// assert_eq!((error.name(), error.message()), (Some("RangeError"), "too big"));
/// assert_eq!(error.to_string(), "RangeError: too big (at check.js:2:1)");
/// assert_eq!(error.stack(), Some("RangeError: too big\n    at check.js:2:7"));
/// # Ok::<(), upshift::Error>(())
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    name: Option<String>,
    message: String,
    stack: Option<String>,
    position: Option<Position>,
    value: Option<Value>,
    /// The script and the offset of `position`, to throw it again from there.
    origin: Option<(Handle, u32)>,
}

impl Error {
    /// Throws an `Error` with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::named("Error", message)
    }

    /// Throws a `TypeError` with this message.
    pub fn type_error(message: impl fmt::Display) -> Self {
        Self::named("TypeError", message)
    }

    /// Throws a `RangeError` with this message.
    pub fn range_error(message: impl fmt::Display) -> Self {
        Self::named("RangeError", message)
    }

    /// Throws this value. It runs no script to describe it.
    pub fn from_value(js: &mut Context, value: &Value) -> Self {
        let thrown = js.run(|js| Err::<(), _>(js.raw().throw(value.open(js)?)));
        thrown.expect_err("it was just thrown")
    }

    pub(crate) fn named(name: &str, message: impl fmt::Display) -> Self {
        let mut error = Self::of_kind(ErrorKind::Exception, message.to_string());
        error.0.name = Some(name.into());
        error
    }

    fn of_kind(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details {
            kind,
            name: None,
            message,
            stack: None,
            position: None,
            value: None,
            origin: None,
        }))
    }

    /// Whether it is an exception, or which limit was reached.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The `name` of an error object, such as `TypeError`.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The `message` of an error object. Anything else is described.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The `stack` of an error object, in V8's format.
    pub fn stack(&self) -> Option<&str> {
        self.0.stack.as_deref()
    }

    /// Where it was thrown, or where the script stood when it was stopped.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }

    /// What a script threw.
    pub fn value(&self) -> Option<&Value> {
        self.0.value.as_ref()
    }

    /// Takes the pending exception, or describes the termination.
    #[cold]
    pub(crate) fn caught(js: &mut Context, thrown: Thrown) -> Self {
        let isolate = js.raw();
        let mut origin = isolate.throw_location();
        let mut error = match isolate.catch(thrown) {
            Ok(exception) => {
                origin = origin.or_else(|| made_at(isolate, exception));
                Self::describe(js, exception)
            }
            Err(_) => Self::stopped(js, isolate.termination().expect("it was not caught")),
        };
        if let Some((script, offset)) = origin {
            let runtime::Location { line, column } = script.locate(isolate, offset);
            let name = script.name().as_string();
            let name = name.map_or("<anonymous>".into(), |name| name.to_rust_string(isolate));
            error.0.position = Some(Position { name, line, column });
            error.0.origin = Some((isolate.new_handle(script), offset));
        }
        error
    }

    pub(crate) fn stopped(js: &Context, termination: Termination) -> Self {
        let mut error = Self::from(termination);
        if error.kind() == ErrorKind::MemoryLimit {
            let limit = js.memory_limit();
            let mut units = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter();
            let exact = units.find(|(shift, _)| limit.trailing_zeros() >= *shift);
            let (shift, unit) = exact.unwrap_or((0, "B"));
            error.0.message = format!("memory limit of {}{unit} exceeded", limit >> shift);
        }
        error
    }

    /// It reads data properties only, so that a script can't see an error pass through the host.
    fn describe(js: &Context, exception: runtime::Value) -> Self {
        let isolate = js.raw();
        let text = |value: runtime::Value| Some(value.as_string()?.to_rust_string(isolate));
        let property = |key| text(exception.as_object()?.inherited_data(isolate, key)?);
        let mut error = match property(names::MESSAGE) {
            Some(message) => Self::named(&property(names::NAME).unwrap_or("Error".into()), message),
            None => Self::of_kind(
                ErrorKind::Exception,
                text(exception).unwrap_or_else(|| exception.describe(isolate)),
            ),
        };
        error.0.stack = upshift_builtins::stack_text(isolate, exception, &error.summary());
        error.0.value = Some(Value::hold(js, exception));
        error
    }

    fn summary(&self) -> String {
        match (self.name(), self.message()) {
            (None | Some(""), text) | (Some(text), "") => text.into(),
            (Some(name), message) => format!("{name}: {message}"),
        }
    }

    /// Makes it the pending exception. One from another isolate is thrown as a copy.
    #[cold]
    pub(crate) fn throw(self, js: &Context) -> Thrown {
        let isolate = js.raw();
        if let Err(thrown) = isolate.check_termination() {
            return thrown;
        }
        let exception = self.to_exception(js);
        let origin = self.0.origin.as_ref();
        match origin.and_then(|(script, offset)| Some((isolate.open_handle(script)?, *offset))) {
            Some((script, offset)) => isolate.throw_at(exception, script.expect(), offset),
            None => isolate.throw(exception),
        }
    }

    pub(crate) fn to_exception(&self, js: &Context) -> runtime::Value {
        if let Some(value) = self.value().and_then(|value| value.try_open(js)) {
            return value;
        }
        let prototype = match self.name() {
            Some("TypeError") => Intrinsic::TypeErrorPrototype,
            Some("RangeError") => Intrinsic::RangeErrorPrototype,
            Some("SyntaxError") => Intrinsic::SyntaxErrorPrototype,
            Some("ReferenceError") => Intrinsic::ReferenceErrorPrototype,
            _ => Intrinsic::ErrorPrototype,
        };
        js.raw().new_error(prototype, self.message()).into()
    }
}

/// Where an error object was constructed.
fn made_at(isolate: &runtime::Isolate, error: runtime::Value) -> Option<(runtime::Script, u32)> {
    CapturedFrame::all(error.cast::<runtime::Error>()?.stack().cast()?)
        .find_map(|frame| frame.position(isolate))
}

#[doc(hidden)]
impl From<Termination> for Error {
    fn from(termination: Termination) -> Self {
        let (kind, message) = match termination {
            Termination::OutOfMemory => (ErrorKind::MemoryLimit, "memory limit exceeded".into()),
            Termination::TimeLimit(limit) => (
                ErrorKind::TimeLimit,
                format!("time limit of {limit:?} exceeded"),
            ),
            Termination::Interrupted => (ErrorKind::Interrupted, "interrupted".into()),
            Termination::Exit(status) => (ErrorKind::Exit(status), format!("exit({status})")),
            Termination::HostPanicked(message) => (
                ErrorKind::Panic,
                format!("a host function panicked: {message}"),
            ),
            Termination::Panicked(message) => {
                (ErrorKind::Internal, format!("internal error: {message}"))
            }
        };
        Self::of_kind(kind, message)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl From<Box<dyn std::error::Error + Send + Sync>> for Error {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        error.downcast().map_or_else(Self::new, |error| *error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.summary())?;
        match self.position() {
            Some(position) => write!(formatter, " (at {position})"),
            None => Ok(()),
        }
    }
}

/// What `unwrap`, and a `main` that fails, print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self}")?;
        let lines = self.stack().into_iter().flat_map(str::lines);
        lines
            .filter(|line| line.starts_with("    at "))
            .try_for_each(|frame| write!(formatter, "\n{frame}"))
    }
}

impl std::error::Error for Error {}
