//! What follows a backslash: one character, or a class of them.

use super::classes::Class;
use super::{Parsed, Parser};
use crate::character_set::{CharacterSet, MAX_CODE_POINT};
use crate::tree::NodeId;
use crate::unicode::{self, properties};
use crate::{Flags, SyntaxError};

const SYNTAX_CHARACTERS: &str = r"^$\.*+?()[]{}|/";
const SET_PUNCTUATORS: &str = "&-!#%,:;<=>@`~";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Atom,
    Class,
}

impl Parser<'_> {
    pub(super) fn atom_escape(&mut self) -> Parsed<NodeId> {
        self.position += 1;
        if let Some(reference) = self.back_reference()? {
            return Ok(reference);
        }
        if let Some(class) = self.class_escape(Place::Atom)? {
            return Ok(self.class_node(class));
        }
        let character = self.character_escape(Place::Atom)?;
        Ok(self.character_node(character))
    }

    pub(super) fn word_characters(&self) -> CharacterSet {
        self.close_over_case(CharacterSet::word_characters())
    }

    /// `\d`, `\p{…}` and their like, closed over case.
    pub(super) fn class_escape(&mut self, place: Place) -> Parsed<Option<Class>> {
        let letter = self.peek().ok_or(SyntaxError::EscapeAtEnd)?;
        let negated = letter.is_ascii_uppercase();
        let set = match letter.to_ascii_lowercase() {
            'd' => CharacterSet::digits(),
            's' => CharacterSet::white_space(),
            'w' => self.word_characters(),
            'p' if self.is_unicode() => {
                self.position += 1;
                return self.property(negated).map(Some).ok_or(match place {
                    Place::Atom => SyntaxError::InvalidPropertyName,
                    Place::Class => SyntaxError::InvalidClassPropertyName,
                });
            }
            _ => return Ok(None),
        };
        self.position += 1;
        Ok(Some(if negated { set.complement() } else { set }.into()))
    }

    fn property(&mut self, negated: bool) -> Option<Class> {
        self.eat("{").then_some(())?;
        let mut text = String::new();
        while !self.eat("}") {
            text.push(self.peek()?);
            self.position += 1;
        }
        let has_set_notation = self.flags.contains(Flags::UNICODE_SETS);
        let Some(set) = properties::code_points(&text) else {
            let strings = properties::strings(&text).filter(|_| has_set_notation && !negated)?;
            let strings = strings
                .iter()
                .map(|string| string.chars().map(u32::from).collect());
            return Some(Class {
                may_contain_strings: true,
                ..self.class_of_strings(strings)
            });
        };
        // `v` ignores case before it negates, and `u` after.
        let set = match (negated, has_set_notation) {
            (false, _) => self.close_over_case(set),
            (true, true) => self.close_over_case(set).complement(),
            (true, false) => self.close_over_case(set.complement()),
        };
        Some(set.into())
    }

    pub(super) fn character_escape(&mut self, place: Place) -> Parsed<u32> {
        let letter = self.peek().ok_or(SyntaxError::EscapeAtEnd)?;
        let is_unicode = self.is_unicode();
        let unit = u32::from(self.pattern[self.position]);
        self.position += 1;
        let identity_or = |error| if is_unicode { Err(error) } else { Ok(unit) };
        match letter {
            'b' if place == Place::Class => Ok(0x08),
            't' => Ok(0x09),
            'n' => Ok(0x0A),
            'v' => Ok(0x0B),
            'f' => Ok(0x0C),
            'r' => Ok(0x0D),
            'c' => self.control_escape(place),
            '0' if !matches!(self.peek(), Some('0'..='9')) => Ok(0),
            '0'..='7' if is_unicode => Err(SyntaxError::InvalidDecimalEscape),
            '0'..='7' => Ok(self.legacy_octal(unit - u32::from('0'))),
            'x' => self
                .hexadecimal(2)
                .map_or(identity_or(SyntaxError::InvalidEscape), Ok),
            'u' => self
                .unicode_escape(is_unicode)
                .map_or(identity_or(SyntaxError::InvalidUnicodeEscape), Ok),
            'k' if self.census().has_names => Err(SyntaxError::InvalidEscape),
            '-' if place == Place::Class => Ok(unit),
            _ if SYNTAX_CHARACTERS.contains(letter) => Ok(unit),
            _ if place == Place::Class
                && self.flags.contains(Flags::UNICODE_SETS)
                && SET_PUNCTUATORS.contains(letter) =>
            {
                Ok(unit)
            }
            _ => identity_or(SyntaxError::InvalidEscape),
        }
    }

    fn control_escape(&mut self, place: Place) -> Parsed<u32> {
        let is_lenient = place == Place::Class && !self.is_unicode();
        match self.peek() {
            Some(next)
                if next.is_ascii_alphabetic()
                    || (is_lenient && matches!(next, '0'..='9' | '_')) =>
            {
                self.position += 1;
                Ok(u32::from(next) % 32)
            }
            _ if self.is_unicode() => Err(SyntaxError::InvalidUnicodeEscape),
            // The backslash stands for itself, and the `c` is read again.
            _ => {
                self.position -= 1;
                Ok('\\'.into())
            }
        }
    }

    /// Up to three digits, as long as the value stays below 256.
    fn legacy_octal(&mut self, mut value: u32) -> u32 {
        for _ in 0..2 {
            if value < 32
                && let Some(digit) = self.digit(8)
            {
                value = value * 8 + digit;
            }
        }
        value
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        self.attempt(|parser| {
            (0..digits).try_fold(0, |value, _| Some(value * 16 + parser.digit(16)?))
        })
    }

    /// What follows `\u`. With `code_points`, braces and escaped surrogate pairs count too.
    pub(super) fn unicode_escape(&mut self, code_points: bool) -> Option<u32> {
        if code_points && self.eat("{") {
            return self
                .number(16)
                .filter(|&value| value <= MAX_CODE_POINT && self.eat("}"));
        }
        let unit = self.hexadecimal(4)?;
        let pair = self.attempt(|parser| {
            (code_points && parser.eat("\\u")).then_some(())?;
            unicode::combine(unit, parser.hexadecimal(4)?)
        });
        Some(pair.unwrap_or(unit))
    }
}
