//! Source text, positions in it, and the errors that point at them.

use std::fmt;

/// Source text, in either of the forms that a JavaScript string takes.
#[derive(Clone, Copy, Debug)]
pub enum Source<'s> {
    Latin1(&'s [u8]),
    /// Lone surrogates are allowed.
    Utf16(&'s [u16]),
}

impl<'s> Source<'s> {
    pub fn len(self) -> usize {
        match self {
            Source::Latin1(units) => units.len(),
            Source::Utf16(units) => units.len(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn slice(self, span: Span) -> Source<'s> {
        let range = span.start as usize..span.end as usize;
        match self {
            Source::Latin1(units) => Source::Latin1(&units[range]),
            Source::Utf16(units) => Source::Utf16(&units[range]),
        }
    }

    pub fn to_utf16(self) -> Vec<u16> {
        match self {
            Source::Latin1(units) => units.iter().map(|&unit| unit.into()).collect(),
            Source::Utf16(units) => units.to_vec(),
        }
    }
}

/// A range of the source, in code units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// To be thrown as a SyntaxError.
    Syntax,
    /// The source nests too deeply for the stack that is left: a RangeError.
    StackOverflow,
}

/// Why a source could not be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Span,
}

impl Error {
    pub fn syntax(span: Span, message: impl Into<String>) -> Error {
        Error {
            kind: ErrorKind::Syntax,
            message: message.into(),
            span,
        }
    }

    pub fn stack_overflow(position: u32) -> Error {
        Error {
            kind: ErrorKind::StackOverflow,
            message: "Maximum call stack size exceeded".into(),
            span: Span::new(position, position),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Whether the stack has grown down past the address `limit`.
#[inline(always)]
pub fn stack_exhausted(limit: usize) -> bool {
    let marker = 0u8;
    (&raw const marker).addr() < limit
}
