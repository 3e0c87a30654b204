//! The lexer: one token at a time, on the parser's demand.
//!
//! It keeps no look-ahead and no context. Where the grammar decides what characters mean (regular
//! expressions and template text) the parser asks for a rescan. The values of literals are computed
//! only when asked for, which the pre-parse of a lazy function seldom does.

mod characters;
mod literals;
mod token;
pub mod wording;

use characters::*;
pub(crate) use token::{Infix, Spelling, Token, TokenKind};

use crate::names::{self, Interner};
use crate::{Name, Source, Span};

/// Runs code that is generic over the code unit on the lexer's source.
macro_rules! with_units {
    ($lexer:expr, |$units:ident| $body:expr) => {
        match $lexer.source {
            $crate::Source::Latin1($units) => $body,
            $crate::Source::Utf16($units) => $body,
        }
    };
}
use with_units;

/// A malformed token: where, and why.
pub(crate) type LexError = (Span, &'static str);

const INVALID_TOKEN: &str = "Invalid or unexpected token";

fn error_at(start: usize, end: usize, message: &'static str) -> LexError {
    (Span::new(start as u32, end as u32), message)
}

pub(crate) struct Lexer<'s> {
    pub source: Source<'s>,
    pub token: Token,
    /// Where the token before the current one ended.
    pub previous_end: u32,
    pub interner: Interner,
    /// What is wrong with the last illegal token.
    pub error: LexError,
    /// How many more tokens the parser may take before it asks its meter.
    pub until_poll: u32,
    html_comments: bool,
    buffer: Vec<u8>,
}

impl<'s> Lexer<'s> {
    pub const TOKENS_PER_POLL: u32 = 4096;

    pub fn new(source: Source<'s>, html_comments: bool) -> Lexer<'s> {
        Lexer {
            source,
            until_poll: Self::TOKENS_PER_POLL,
            token: Token {
                kind: TokenKind::End,
                after_newline: false,
                spelling: Spelling::Plain,
                start: 0,
                end: 0,
                name: Name::EMPTY,
            },
            previous_end: 0,
            interner: Interner::new(),
            error: (Span::default(), INVALID_TOKEN),
            html_comments,
            buffer: Vec::new(),
        }
    }

    /// Reads the first token of a program, after its hashbang line if it has one.
    pub fn start(&mut self) {
        let start = with_units!(self, |source| {
            let first = usize::from(at(source, 0) == 0xfeff);
            if byte(source, first) == b'#' && byte(source, first + 1) == b'!' {
                skip_until(source, first, is_line_terminator)
            } else {
                0
            }
        });
        self.seek(start as u32);
    }

    /// Carries on as if a token had ended at `position`.
    pub fn seek(&mut self, position: u32) {
        self.token.end = position;
        self.advance();
    }

    #[inline]
    pub fn advance(&mut self) {
        self.previous_end = self.token.end;
        with_units!(self, |source| self.scan(source));
    }

    /// The token after the current one.
    pub fn peek(&mut self) -> Token {
        self.look_ahead(|lexer| {
            lexer.advance();
            lexer.token
        })
    }

    /// Lets `look` advance, then returns to the current token.
    pub fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.token, self.previous_end, self.error);
        let result = look(self);
        (self.token, self.previous_end, self.error) = saved;
        result
    }

    #[inline(never)]
    fn scan<U: Unit>(&mut self, source: &[U]) {
        use TokenKind::*;
        let mut position = self.token.end as usize;
        self.token.after_newline = position == 0;
        self.token.spelling = Spelling::Plain;
        let (kind, end) = loop {
            let next = |offset: usize| byte(source, position + offset);
            // The token `plain`, or `assigning` if an equals sign follows its `length` units.
            let or_assign = |length: usize, plain, assigning| match next(length) {
                b'=' => (assigning, position + length + 1),
                _ => (plain, position + length),
            };
            break match next(0) {
                b' ' | b'\t' => {
                    position += 1;
                    continue;
                }
                b'\n' | b'\r' => {
                    self.token.after_newline = true;
                    position = skip_until(source, position + 1, |unit| unit != 0x20);
                    continue;
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => self.word(source, position),
                b'0'..=b'9' => self.number(source, position),
                b'"' | b'\'' => self.string(source, position),
                b'(' => (LeftParen, position + 1),
                b')' => (RightParen, position + 1),
                b'{' => (LeftBrace, position + 1),
                b'}' => (RightBrace, position + 1),
                b'[' => (LeftBracket, position + 1),
                b']' => (RightBracket, position + 1),
                b';' => (Semicolon, position + 1),
                b',' => (Comma, position + 1),
                b':' => (Colon, position + 1),
                b'~' => (Tilde, position + 1),
                b'`' => (Backtick, position + 1),
                b'.' => match next(1) {
                    b'0'..=b'9' => self.number(source, position),
                    b'.' if next(2) == b'.' => (Ellipsis, position + 3),
                    _ => (Dot, position + 1),
                },
                b'=' => match next(1) {
                    b'=' => or_assign(2, Equal, StrictEqual),
                    b'>' => (Arrow, position + 2),
                    _ => (Assign, position + 1),
                },
                b'!' => match next(1) {
                    b'=' => or_assign(2, NotEqual, StrictNotEqual),
                    _ => (Not, position + 1),
                },
                b'?' => match next(1) {
                    b'?' => or_assign(2, Coalesce, CoalesceAssign),
                    b'.' if !next(2).is_ascii_digit() => (QuestionDot, position + 2),
                    _ => (Question, position + 1),
                },
                b'+' => match next(1) {
                    b'+' => (Increment, position + 2),
                    _ => or_assign(1, Plus, PlusAssign),
                },
                b'-' => match next(1) {
                    b'-' if next(2) == b'>' && self.token.after_newline && self.html_comments => {
                        position = skip_until(source, position, is_line_terminator);
                        continue;
                    }
                    b'-' => (Decrement, position + 2),
                    _ => or_assign(1, Minus, MinusAssign),
                },
                b'*' => match next(1) {
                    b'*' => or_assign(2, Exponent, ExponentAssign),
                    _ => or_assign(1, Star, StarAssign),
                },
                b'%' => or_assign(1, Percent, PercentAssign),
                b'^' => or_assign(1, BitXor, BitXorAssign),
                b'&' => match next(1) {
                    b'&' => or_assign(2, And, AndAssign),
                    _ => or_assign(1, BitAnd, BitAndAssign),
                },
                b'|' => match next(1) {
                    b'|' => or_assign(2, Or, OrAssign),
                    _ => or_assign(1, BitOr, BitOrAssign),
                },
                b'<' => match next(1) {
                    b'<' => or_assign(2, ShiftLeft, ShiftLeftAssign),
                    b'!' if next(2) == b'-' && next(3) == b'-' && self.html_comments => {
                        position = skip_until(source, position, is_line_terminator);
                        continue;
                    }
                    _ => or_assign(1, Less, LessEqual),
                },
                b'>' => match (next(1), next(2)) {
                    (b'>', b'>') => or_assign(3, ShiftRightUnsigned, ShiftRightUnsignedAssign),
                    (b'>', _) => or_assign(2, ShiftRight, ShiftRightAssign),
                    _ => or_assign(1, Greater, GreaterEqual),
                },
                b'/' => match next(1) {
                    b'/' => {
                        position = skip_until(source, position + 2, is_line_terminator);
                        continue;
                    }
                    b'*' => match self.block_comment(source, position + 2) {
                        Some(end) => {
                            position = end;
                            continue;
                        }
                        None => self.illegal(error_at(position, source.len(), INVALID_TOKEN)),
                    },
                    _ => or_assign(1, Slash, SlashAssign),
                },
                b'#' => match self.unusual_word(source, position, position + 1) {
                    (Illegal, end) => (Illegal, end),
                    (_, end) => (PrivateName, end),
                },
                _ => match at(source, position) {
                    END => (End, position),
                    unit if is_white_space(unit) || is_line_terminator(unit) => {
                        self.token.after_newline |= is_line_terminator(unit);
                        position += 1;
                        continue;
                    }
                    _ => self.unusual_word(source, position, position),
                },
            };
        };
        self.token.kind = kind;
        self.token.start = position as u32;
        self.token.end = end as u32;
    }

    #[cold]
    fn illegal(&mut self, error: LexError) -> (TokenKind, usize) {
        self.error = error;
        (TokenKind::Illegal, error.0.end as usize)
    }

    /// Skips the rest of a comment, and gives its end.
    fn block_comment<U: Unit>(&mut self, source: &[U], start: usize) -> Option<usize> {
        let mut position = start;
        let end = loop {
            position = skip_until(source, position + 1, |unit| unit == u32::from(b'/'));
            if position >= source.len() {
                return None;
            }
            if byte(source, position - 1) == b'*' {
                break position + 1;
            }
        };
        if !self.token.after_newline {
            let mut text = source[start..end].iter();
            self.token.after_newline = text.any(|&unit| is_line_terminator(unit.into()));
        }
        Some(end)
    }

    #[inline(always)]
    fn word<U: Unit>(&mut self, source: &[U], start: usize) -> (TokenKind, usize) {
        let end = skip_until(source, start + 1, |unit| !is_ascii_word(unit));
        let following = at(source, end);
        if following == u32::from(b'\\') || (0x80..END).contains(&following) {
            return self.unusual_word(source, start, start);
        }
        let name = self
            .interner
            .intern(U::ascii(&source[start..end], &mut self.buffer));
        self.token.name = name;
        (name.token_kind(), end)
    }

    /// A word that may have escapes or characters beyond ASCII. A private name has its `#` between
    /// `start` and `first`.
    #[inline(never)]
    fn unusual_word<U: Unit>(
        &mut self,
        source: &[U],
        start: usize,
        first: usize,
    ) -> (TokenKind, usize) {
        self.buffer.clear();
        self.buffer
            .extend((start..first).map(|position| byte(source, position)));
        let mut position = first;
        loop {
            let allowed = if position == first {
                is_identifier_start
            } else {
                is_identifier_part
            };
            let (mut code, length) = code_point(source, position);
            if code == u32::from(b'\\') {
                self.token.spelling = Spelling::Escaped;
                let backslash = position;
                (code, position) = match literals::unicode_escape(source, backslash) {
                    Ok(escape) => escape,
                    Err(error) => return self.illegal(error),
                };
                if !allowed(code) {
                    return self.illegal(error_at(backslash, position, INVALID_TOKEN));
                }
            } else if allowed(code) {
                position += length;
            } else if position == first {
                return self.illegal(error_at(start, start + length, INVALID_TOKEN));
            } else {
                break;
            }
            names::encode(code, &mut self.buffer);
        }
        self.token.name = self.interner.intern(&self.buffer);
        match self.token.spelling {
            Spelling::Plain => (self.token.name.token_kind(), position),
            _ => (TokenKind::Identifier, position),
        }
    }
}
