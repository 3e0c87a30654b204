//! The wording of an operand, for messages such as "a.b is not a function".
//!
//! Scripts throw and catch these errors in loops, so this reads a few characters around the call
//! where parsing again would read the whole source. It gives up on what it cannot be sure of.

use super::characters::{is_identifier_part, is_line_terminator, is_white_space};
use crate::{Source, Span};

/// How far from the call to look, in code units.
const REACH: u32 = 200;
/// Words after which a bracket starts an expression instead of continuing one.
const OPERATOR_WORDS: &[&str] = &[
    "await",
    "case",
    "const",
    "let",
    "var",
    "delete",
    "do",
    "else",
    "in",
    "instanceof",
    "new",
    "of",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];

fn is_word(character: char) -> bool {
    is_identifier_part(character.into()) || character == '#'
}

fn is_space(character: char) -> bool {
    is_white_space(character.into()) || is_line_terminator(character.into())
}

fn leading(text: &str, accept: impl Fn(char) -> bool) -> &str {
    &text[..text
        .find(|character| !accept(character))
        .unwrap_or(text.len())]
}

/// The text before a position, and the text from it on.
fn around(source: Source, position: u32) -> (String, String) {
    let length = source.len() as u32;
    let position = position.min(length);
    let text =
        |start, end| String::from_utf16_lossy(&source.slice(Span::new(start, end)).to_utf16());
    (
        text(position.saturating_sub(REACH), position),
        text(position, length.min(position + REACH)),
    )
}

/// The callee of the call or `new` whose bytecode has this source position.
pub fn callee(source: Source, position: u32) -> Option<String> {
    let (before, after) = around(source, position);
    let word = leading(&after, is_word);
    if word == "new" && !before.ends_with('.') {
        let callee = after[word.len()..].trim_start_matches(is_space);
        let path = leading(callee, |character| is_word(character) || character == '.');
        return (!path.is_empty() && !callee[path.len()..].starts_with('[')).then(|| path.into());
    }
    let is_method = before.ends_with('.') && !before.ends_with("...") && !word.is_empty();
    describe_chain(&(before + word))
        .or_else(|| is_method.then(|| format!("(intermediate value).{word}")))
}

/// What is iterated over by the bytecode with this position, which is that of the operand itself
/// or of an array pattern.
pub fn iterable(source: Source, position: u32) -> Option<String> {
    let (before, after) = around(source, position);
    let assigned = after.strip_prefix('[').and_then(assigned_to_pattern);
    assigned.or_else(|| describe_chain(&(before + leading_chain(&after))))
}

/// Where a property is read by an object pattern.
pub enum Destructuring {
    Of(String),
    /// Of an argument, or of something that has no short wording.
    Unnamed,
}

/// Whether the read of a property at this position is the first of an outermost object pattern.
pub fn destructuring(source: Source, position: u32) -> Option<Destructuring> {
    let (before, after) = around(source, position);
    let mut before = before.trim_end_matches(is_space);
    if let Some(key) = before.strip_suffix(':') {
        before = key.trim_end_matches(is_word).trim_end_matches(is_space);
    }
    let outside = before.strip_suffix('{')?.trim_end_matches(is_space);
    (!outside.ends_with(':'))
        .then(|| assigned_to_pattern(&after).map_or(Destructuring::Unnamed, Destructuring::Of))
}

/// What follows the `=` after the pattern that `text` starts inside.
fn assigned_to_pattern(text: &str) -> Option<String> {
    let rest = text[closing_bracket(text)? + 1..].trim_start_matches(is_space);
    describe_chain(leading_chain(
        rest.strip_prefix('=')?.trim_start_matches(is_space),
    ))
}

/// The names, subscripts and calls that `text` starts with.
fn leading_chain(text: &str) -> &str {
    let mut end = 0;
    loop {
        end += leading(&text[end..], |character| {
            is_word(character) || character == '.'
        })
        .len();
        let inside = text[end..].strip_prefix(['(', '[']);
        match inside.and_then(closing_bracket) {
            Some(length) => end += length + 2,
            None if text[end..].starts_with("?.") => end += 2,
            None => return &text[..end],
        }
    }
}

/// Where the bracket that `text` starts inside closes.
fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// The chain of names, subscripts and calls that `text` ends with.
fn describe_chain(mut text: &str) -> Option<String> {
    let mut parts = Vec::new();
    loop {
        text = text.trim_end_matches(is_space);
        let rest = text.trim_end_matches(is_word);
        if text.ends_with([')', ']']) {
            let start = opening_bracket(text)?;
            parts.push(if text.ends_with(')') {
                "(...)"
            } else {
                &text[start..]
            });
            text = &text[..start];
        } else if text.ends_with('.') && !text.ends_with("...") {
            let start = text.len() - if text.ends_with("?.") { 2 } else { 1 };
            parts.push(&text[start..]);
            text = &text[..start];
        } else {
            let word = &text[rest.len()..];
            let is_property = rest.ends_with('.') && !rest.ends_with("...");
            if word.is_empty() || !is_property && OPERATOR_WORDS.contains(&word) {
                return None;
            }
            parts.push(word);
            if !is_property {
                return Some(parts.into_iter().rev().collect());
            }
            text = rest;
        }
    }
}

/// Where the bracket that ends `text` opens.
fn opening_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().rposition(|byte| {
        match byte {
            b')' | b']' => depth += 1,
            b'(' | b'[' => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
