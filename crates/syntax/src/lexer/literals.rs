//! Numbers, strings, templates and regular expressions: finding their ends, and their values.

use super::characters::*;
use super::{INVALID_TOKEN, LexError, Lexer, Spelling, TokenKind, error_at, with_units};
use crate::{Name, Span, names};

/// The text of a template up to a substitution or the closing backtick.
pub(crate) struct TemplateText {
    /// The value, or the bad escape that leaves it without one.
    pub cooked: Result<Name, LexError>,
    pub raw: Name,
    pub is_last: bool,
}

/// The meaning of a backslash and what follows it.
struct Escape {
    /// `None` for a line continuation.
    code: Option<u32>,
    end: usize,
    spelling: Spelling,
}

fn digit<U: Unit>(source: &[U], position: usize, radix: u32) -> Option<u32> {
    char::from(byte(source, position)).to_digit(radix)
}

fn hexadecimal<U: Unit>(source: &[U], start: usize, length: usize) -> Option<u32> {
    (start..start + length).try_fold(0, |code, at| Some(code * 16 + digit(source, at, 16)?))
}

/// Reads `\uXXXX` or `\u{X}`, and gives the code point and the end.
pub(super) fn unicode_escape<U: Unit>(
    source: &[U],
    start: usize,
) -> Result<(u32, usize), LexError> {
    let invalid = error_at(
        start,
        (start + 2).min(source.len()),
        "Invalid Unicode escape sequence",
    );
    if byte(source, start + 1) != b'u' {
        return Err(invalid);
    }
    if byte(source, start + 2) != b'{' {
        return Ok((hexadecimal(source, start + 2, 4).ok_or(invalid)?, start + 6));
    }
    let (mut code, mut position) = (0, start + 3);
    while let Some(digit) = digit(source, position, 16) {
        code = code * 16 + digit;
        position += 1;
        if code > 0x10_ffff {
            return Err(error_at(start, position, "Undefined Unicode code-point"));
        }
    }
    if position == start + 3 || byte(source, position) != b'}' {
        return Err(invalid);
    }
    Ok((code, position + 1))
}

fn escape<U: Unit>(source: &[U], start: usize) -> Result<Escape, LexError> {
    let mut end = start + 2;
    let mut spelling = Spelling::Escaped;
    let unit = at(source, start + 1);
    let code = match byte(source, start + 1) {
        b'b' => 8,
        b't' => 9,
        b'n' => 10,
        b'v' => 11,
        b'f' => 12,
        b'r' => 13,
        b'x' => {
            let invalid = error_at(start, end, "Invalid hexadecimal escape sequence");
            end += 2;
            hexadecimal(source, start + 2, 2).ok_or(invalid)?
        }
        b'u' => {
            let code;
            (code, end) = unicode_escape(source, start)?;
            code
        }
        b'0' if !byte(source, end).is_ascii_digit() => 0,
        first @ b'0'..=b'7' => {
            spelling = Spelling::OctalEscape;
            let limit = start + if first <= b'3' { 4 } else { 3 };
            let mut code = u32::from(first - b'0');
            while let Some(digit) = digit(source, end, 8).filter(|_| end < limit) {
                code = code * 8 + digit;
                end += 1;
            }
            code
        }
        b'8' | b'9' => {
            spelling = Spelling::EightOrNineEscape;
            unit
        }
        _ if unit == END => return Err(error_at(start, start + 1, INVALID_TOKEN)),
        _ if is_line_terminator(unit) => {
            end += usize::from(unit == 0x0d && at(source, end) == 0x0a);
            return Ok(Escape {
                code: None,
                end,
                spelling,
            });
        }
        _ => unit,
    };
    Ok(Escape {
        code: Some(code),
        end,
        spelling,
    })
}

/// Skips digits, with single underscores between them, and gives the end.
fn digits<U: Unit>(source: &[U], start: usize, radix: u32) -> Result<usize, LexError> {
    let mut position = start;
    while digit(source, position, radix).is_some() {
        position += 1;
        if byte(source, position) == b'_' {
            position += 1;
            if digit(source, position, radix).is_none() {
                let message = match byte(source, position) {
                    b'_' => "Only one underscore is allowed as numeric separator",
                    _ => "Numeric separators are not allowed at the end of numeric literals",
                };
                return Err(error_at(position - 1, position, message));
            }
        }
    }
    Ok(position)
}

fn radix_prefix<U: Unit>(source: &[U], start: usize) -> Option<u32> {
    match (
        byte(source, start),
        byte(source, start + 1).to_ascii_lowercase(),
    ) {
        (b'0', b'x') => Some(16),
        (b'0', b'o') => Some(8),
        (b'0', b'b') => Some(2),
        _ => None,
    }
}

/// The value of digits in a radix that is a power of two, rounded once.
fn power_of_two_value(digits: &[u8], radix: u32) -> f64 {
    let bits = radix.trailing_zeros();
    let (mut leading, mut dropped_bits) = (0u64, 0u32);
    for digit in digits
        .iter()
        .filter_map(|&digit| char::from(digit).to_digit(radix))
    {
        if leading >> 60 == 0 {
            leading = leading << bits | u64::from(digit);
        } else {
            // The lowest bit lies below the rounding point, and breaks ties for the dropped ones.
            leading |= u64::from(digit != 0);
            dropped_bits = (dropped_bits + bits).min(1024);
        }
    }
    leading as f64 * 2f64.powi(dropped_bits as i32)
}

impl Lexer<'_> {
    pub(super) fn number<U: Unit>(&mut self, source: &[U], start: usize) -> (TokenKind, usize) {
        self.scan_number(source, start)
            .unwrap_or_else(|error| self.illegal(error))
    }

    fn scan_number<U: Unit>(
        &mut self,
        source: &[U],
        start: usize,
    ) -> Result<(TokenKind, usize), LexError> {
        let invalid = |end| error_at(start, end, INVALID_TOKEN);
        let mut end;
        let mut may_be_bigint = true;
        if let Some(radix) = radix_prefix(source, start) {
            end = digits(source, start + 2, radix)?;
            if end == start + 2 {
                return Err(invalid(end));
            }
        } else {
            if byte(source, start) == b'0' {
                end = skip_until(source, start, |unit| !(0x30..=0x39).contains(&unit));
                if byte(source, end) == b'_' {
                    let message = "Numeric separator can not be used after leading 0";
                    return Err(error_at(end, end + 1, message));
                }
                if end > start + 1 {
                    may_be_bigint = false;
                    let octal = (start..end).all(|position| byte(source, position) < b'8');
                    self.token.spelling = if octal {
                        Spelling::OctalNumber
                    } else {
                        Spelling::LeadingZero
                    };
                }
            } else {
                end = digits(source, start, 10)?;
            }
            if self.token.spelling != Spelling::OctalNumber {
                let integer_end = end;
                if byte(source, end) == b'.' {
                    end = digits(source, end + 1, 10)?;
                }
                if matches!(byte(source, end), b'e' | b'E') {
                    let first = end + 1 + usize::from(matches!(byte(source, end + 1), b'+' | b'-'));
                    end = digits(source, first, 10)?;
                    if end == first {
                        return Err(invalid(end));
                    }
                }
                may_be_bigint &= end == integer_end;
            }
        }
        let is_bigint = may_be_bigint && byte(source, end) == b'n';
        end += usize::from(is_bigint);
        let (following, _) = code_point(source, end);
        if is_ascii_word(following)
            || following == u32::from(b'\\')
            || following >= 0x80 && is_identifier_start(following)
        {
            return Err(invalid(end));
        }
        Ok((
            if is_bigint {
                TokenKind::BigInt
            } else {
                TokenKind::Number
            },
            end,
        ))
    }

    /// Puts the current number or BigInt token in the buffer, without separators or suffix.
    fn buffer_digits(&mut self) {
        self.buffer.clear();
        with_units!(self, |source| self.buffer.extend(
            (self.token.start..self.token.end)
                .map(|position| byte(source, position as usize))
                .filter(|&byte| byte != b'_' && byte != b'n')
        ));
    }

    pub fn number_value(&mut self) -> f64 {
        self.buffer_digits();
        let text = &self.buffer[..];
        if let Some(radix) = radix_prefix(text, 0) {
            power_of_two_value(&text[2..], radix)
        } else if self.token.spelling == Spelling::OctalNumber {
            power_of_two_value(text, 8)
        } else {
            str::from_utf8(text)
                .ok()
                .and_then(|text| text.parse().ok())
                .unwrap_or(f64::NAN)
        }
    }

    /// The digits of the current BigInt token, with their radix prefix if they have one.
    pub fn bigint_digits(&mut self) -> Name {
        self.buffer_digits();
        self.interner.intern(&self.buffer)
    }

    pub(super) fn string<U: Unit>(&mut self, source: &[U], start: usize) -> (TokenKind, usize) {
        let quote = at(source, start);
        let mut position = start + 1;
        loop {
            position = skip_until(source, position, |unit| {
                unit == quote || matches!(unit, 0x5c | 0x0a | 0x0d)
            });
            match at(source, position) {
                unit if unit == quote => return (TokenKind::String, position + 1),
                0x5c => match escape(source, position) {
                    Ok(escape) => {
                        position = escape.end;
                        if self.token.spelling.strict_mode_error().is_none() {
                            self.token.spelling = escape.spelling;
                        }
                    }
                    Err(error) => return self.illegal(error),
                },
                _ => return self.illegal(error_at(start, position, INVALID_TOKEN)),
            }
        }
    }

    /// The value of the current string token.
    pub fn string_value(&mut self) -> Name {
        let (start, end) = (self.token.start as usize + 1, self.token.end as usize - 1);
        with_units!(self, |source| self.text_value(source, start, end, true))
    }

    /// Interns the source text of `span` as it is, but for line breaks.
    pub fn raw_text(&mut self, span: Span) -> Name {
        let (start, end) = (span.start as usize, span.end as usize);
        with_units!(self, |source| self.text_value(source, start, end, false))
    }

    /// Interns text whose escapes are known to be valid. CR and CRLF become LF.
    fn text_value<U: Unit>(&mut self, source: &[U], start: usize, end: usize, cook: bool) -> Name {
        let plain = |&unit: &U| !matches!(unit.into(), 0x0d | 0x5c | 0x80..);
        if source[start..end].iter().all(plain) {
            return self
                .interner
                .intern(U::ascii(&source[start..end], &mut self.buffer));
        }
        self.buffer.clear();
        let mut position = start;
        while position < end {
            let mut code = Some(at(source, position));
            position += 1;
            if code == Some(0x0d) {
                code = Some(0x0a);
                position += usize::from(at(source, position) == 0x0a);
            } else if code == Some(0x5c)
                && cook
                && let Ok(escape) = escape(source, position - 1)
            {
                (code, position) = (escape.code, escape.end);
            }
            if let Some(code) = code {
                names::encode(code, &mut self.buffer);
            }
        }
        self.interner.intern(&self.buffer)
    }

    /// Reads the template text after the current token, a backtick or a closing brace, and moves to
    /// the token after it. Without `values` the text is only checked.
    pub fn template_text(&mut self, values: bool) -> Result<TemplateText, LexError> {
        with_units!(self, |source| self.scan_template_text(source, values))
    }

    fn scan_template_text<U: Unit>(
        &mut self,
        source: &[U],
        values: bool,
    ) -> Result<TemplateText, LexError> {
        let start = self.token.end as usize;
        let mut position = start;
        let mut bad_escape = None;
        let is_last = loop {
            position = skip_until(source, position, |unit| matches!(unit, 0x60 | 0x24 | 0x5c));
            match byte(source, position) {
                b'`' => break true,
                b'$' if byte(source, position + 1) == b'{' => break false,
                b'$' => position += 1,
                b'\\' => {
                    let forbidden = |message| Some(error_at(position, position + 2, message));
                    bad_escape = bad_escape.or(match escape(source, position) {
                        Ok(Escape {
                            spelling: Spelling::OctalEscape,
                            ..
                        }) => {
                            forbidden("Octal escape sequences are not allowed in template strings")
                        }
                        Ok(Escape {
                            spelling: Spelling::EightOrNineEscape,
                            ..
                        }) => forbidden("\\8 and \\9 are not allowed in template strings"),
                        other => other.err(),
                    });
                    position += 2;
                }
                _ => {
                    return Err(error_at(
                        source.len(),
                        source.len(),
                        "Unexpected end of input",
                    ));
                }
            }
        };
        let mut value = |cook| {
            if values {
                self.text_value(source, start, position, cook)
            } else {
                Name::EMPTY
            }
        };
        let cooked = bad_escape.map_or_else(|| Ok(value(true)), Err);
        let raw = value(false);
        self.seek(position as u32 + if is_last { 1 } else { 2 });
        Ok(TemplateText {
            cooked,
            raw,
            is_last,
        })
    }

    /// Extends the current token, which begins with a slash, to a regular expression literal.
    /// Gives the pattern and the flags.
    pub fn regular_expression(&mut self) -> Result<(Span, Span), LexError> {
        with_units!(self, |source| self.scan_regular_expression(source))
    }

    fn scan_regular_expression<U: Unit>(&mut self, source: &[U]) -> Result<(Span, Span), LexError> {
        let start = self.token.start as usize;
        let mut position = start + 1;
        let (mut in_class, mut escaped) = (false, false);
        loop {
            let unit = at(source, position);
            if unit == END || is_line_terminator(unit) {
                return Err(error_at(
                    start,
                    position,
                    "Invalid regular expression: missing /",
                ));
            }
            match byte(source, position) {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
            position += 1;
        }
        let flags = position + 1;
        let end = skip_until(source, flags, |unit| {
            !is_identifier_part(unit) && unit != 0x5c
        });
        let mut seen = Vec::new();
        for flag in (flags..end).map(|position| byte(source, position)) {
            // The two Unicode modes exclude each other.
            let group = if flag == b'v' { b'u' } else { flag };
            if !b"dgimsuy".contains(&group) || seen.contains(&group) {
                return Err(error_at(flags, end, "Invalid regular expression flags"));
            }
            seen.push(group);
        }
        self.token.end = end as u32;
        Ok((
            Span::new(start as u32 + 1, position as u32),
            Span::new(flags as u32, end as u32),
        ))
    }
}
