//! Bracketed classes, with the `v` flag's set operations and strings.
//!
//! Each operand is closed over case as it is read. Union, intersection, difference and complement
//! all keep a set closed, which gives the specification's results without canonicalising subjects.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::escapes::Place;
use super::{Parsed, Parser};
use crate::character_set::CharacterSet;
use crate::tree::{Node, NodeId};
use crate::{Flags, SyntaxError};

const SET_SYNTAX_CHARACTERS: &str = "()[]{}/-|";
const RESERVED_WHEN_DOUBLED: &str = "&!#$%*+,.:;<=>?@^`~";

#[derive(Default)]
pub(super) struct Class {
    pub characters: CharacterSet,
    /// The members that are not one character long, canonicalised if case is ignored.
    pub strings: BTreeSet<Vec<u32>>,
    /// Decided by syntax alone: it stays set when a subtraction removes every string.
    pub may_contain_strings: bool,
}

impl From<CharacterSet> for Class {
    fn from(characters: CharacterSet) -> Self {
        Self {
            characters,
            ..Self::default()
        }
    }
}

enum Operand {
    Character(u32),
    Class(Class),
}

/// Gathers a union, to sort it once at the end.
#[derive(Default)]
struct Union {
    /// Not yet closed over case.
    written: Vec<(u32, u32)>,
    closed: Vec<(u32, u32)>,
    /// How many of the closed ranges were left by the last merge.
    merged: usize,
    strings: BTreeSet<Vec<u32>>,
    may_contain_strings: bool,
}

impl Union {
    fn add(&mut self, operand: Operand) {
        match operand {
            Operand::Character(character) => self.written.push((character, character)),
            Operand::Class(class) => {
                self.closed.extend(class.characters.ranges());
                self.strings.extend(class.strings);
                self.may_contain_strings |= class.may_contain_strings;
                // A few characters can name a thousand ranges, so repeats must not pile up.
                if self.closed.len() > 2 * self.merged + 1024 {
                    self.closed = CharacterSet::new(self.closed.drain(..)).ranges().to_vec();
                    self.merged = self.closed.len();
                }
            }
        }
    }

    fn add_range(&mut self, first: u32, last: u32) -> Parsed<()> {
        if first > last {
            return Err(SyntaxError::RangeOutOfOrder);
        }
        self.written.push((first, last));
        Ok(())
    }

    fn finish(self, parser: &Parser) -> Class {
        let written = parser.close_over_case(CharacterSet::new(self.written));
        Class {
            characters: CharacterSet::new(
                self.closed
                    .into_iter()
                    .chain(written.ranges().iter().copied()),
            ),
            strings: self.strings,
            may_contain_strings: self.may_contain_strings,
        }
    }
}

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Parsed<NodeId> {
        let class = self.bracketed_class()?;
        Ok(self.class_node(class))
    }

    /// Longer strings are tried first, then single characters, then the empty string.
    pub(super) fn class_node(&mut self, class: Class) -> NodeId {
        let characters = self.set_node(class.characters);
        if class.strings.is_empty() {
            return characters;
        }
        let mut strings = Vec::from_iter(class.strings);
        strings.sort_by_key(|string| Reverse(string.len()));
        let mut alternatives = Vec::new();
        for string in &strings {
            let items = string
                .iter()
                .map(|&character| self.character_node(character))
                .collect();
            alternatives.push(self.add(Node::Sequence(items)));
        }
        alternatives.insert(
            strings.partition_point(|string| !string.is_empty()),
            characters,
        );
        self.add(Node::Alternatives(alternatives))
    }

    pub(super) fn class_of_strings(&self, strings: impl IntoIterator<Item = Vec<u32>>) -> Class {
        let mut union = Union::default();
        let canonicalize = |character| {
            self.folding()
                .map_or(character, |folding| folding.canonicalize(character))
        };
        for string in strings {
            if let [character] = string[..] {
                union.add(Operand::Character(character));
            } else {
                union
                    .strings
                    .insert(string.into_iter().map(canonicalize).collect());
                union.may_contain_strings = true;
            }
        }
        union.finish(self)
    }

    fn bracketed_class(&mut self) -> Parsed<Class> {
        self.check_budget()?;
        self.position += 1;
        let negated = self.eat("^");
        let class = if self.flags.contains(Flags::UNICODE_SETS) {
            self.set_expression()?
        } else {
            self.class_ranges()?
        };
        match (negated, class.may_contain_strings) {
            (false, _) => Ok(class),
            (true, false) => Ok(class.characters.complement().into()),
            (true, true) => Err(SyntaxError::NegatedClassWithStrings),
        }
    }

    /// The contents of a class without the `v` flag, and its `]`.
    fn class_ranges(&mut self) -> Parsed<Class> {
        let mut union = Union::default();
        while !self.eat("]") {
            self.check_budget()?;
            let first = self.class_atom()?;
            if self.looking_at("-]") || !self.eat("-") {
                union.add(first);
                continue;
            }
            match (first, self.class_atom()?) {
                (Operand::Character(first), Operand::Character(last)) => {
                    union.add_range(first, last)?
                }
                _ if self.is_unicode() => return Err(SyntaxError::InvalidClass),
                (first, last) => {
                    for operand in [first, Operand::Character('-'.into()), last] {
                        union.add(operand);
                    }
                }
            }
        }
        Ok(union.finish(self))
    }

    fn class_atom(&mut self) -> Parsed<Operand> {
        if !self.eat("\\") {
            return self
                .take(self.is_unicode())
                .map(Operand::Character)
                .ok_or(SyntaxError::UnterminatedClass);
        }
        match self.class_escape(Place::Class)? {
            Some(class) => Ok(Operand::Class(class)),
            None => self.character_escape(Place::Class).map(Operand::Character),
        }
    }

    /// The contents of a class with the `v` flag, and its `]`.
    fn set_expression(&mut self) -> Parsed<Class> {
        if self.eat("]") {
            return Ok(Class::default());
        }
        let mut operand = self.set_operand()?;
        if let Some(operator) = self.set_operator() {
            return self.set_operations(operand, operator);
        }
        let mut union = Union::default();
        loop {
            if self.set_operator().is_none() && self.eat("-") {
                let Operand::Character(first) = operand else {
                    return Err(SyntaxError::InvalidClass);
                };
                let Operand::Character(last) = self.set_operand()? else {
                    return Err(SyntaxError::InvalidClass);
                };
                union.add_range(first, last)?;
            } else {
                union.add(operand);
            }
            if self.eat("]") {
                return Ok(union.finish(self));
            }
            if self.set_operator().is_some() {
                return Err(SyntaxError::InvalidSetOperation);
            }
            if self.looking_at("-") {
                return Err(SyntaxError::InvalidClass);
            }
            operand = self.set_operand()?;
        }
    }

    fn set_operator(&self) -> Option<&'static str> {
        ["&&", "--"]
            .into_iter()
            .find(|operator| self.looking_at(operator))
    }

    /// A chain of intersections, or one of subtractions. The two do not mix.
    fn set_operations(&mut self, first: Operand, operator: &str) -> Parsed<Class> {
        let intersects = operator == "&&";
        let mut result = self.operand_class(first);
        while !self.eat("]") {
            self.peek().ok_or(SyntaxError::UnterminatedClass)?;
            if !self.eat(operator) {
                return Err(SyntaxError::InvalidSetOperation);
            }
            if intersects && self.looking_at("&") {
                return Err(SyntaxError::InvalidClassCharacter);
            }
            let operand = self.set_operand()?;
            let other = self.operand_class(operand);
            result
                .strings
                .retain(|string| other.strings.contains(string) == intersects);
            if intersects {
                result.characters = result.characters.intersection(&other.characters);
                result.may_contain_strings &= other.may_contain_strings;
            } else {
                result.characters = result.characters.difference(&other.characters);
            }
        }
        Ok(result)
    }

    fn operand_class(&self, operand: Operand) -> Class {
        match operand {
            Operand::Character(character) => {
                self.close_over_case(CharacterSet::single(character)).into()
            }
            Operand::Class(class) => class,
        }
    }

    fn set_operand(&mut self) -> Parsed<Operand> {
        self.check_budget()?;
        if self.looking_at("[") {
            self.bracketed_class().map(Operand::Class)
        } else if self.eat("\\q{") {
            self.string_disjunction().map(Operand::Class)
        } else if self.looking_at("\\") {
            self.class_atom()
        } else {
            self.set_character().map(Operand::Character)
        }
    }

    fn string_disjunction(&mut self) -> Parsed<Class> {
        let (mut strings, mut current) = (Vec::new(), Vec::new());
        while !self.eat("}") {
            if self.eat("|") {
                strings.push(std::mem::take(&mut current));
            } else {
                current.push(self.set_character()?);
            }
        }
        strings.push(current);
        Ok(self.class_of_strings(strings))
    }

    fn set_character(&mut self) -> Parsed<u32> {
        if self.eat("\\") {
            return self.character_escape(Place::Class);
        }
        match self.peek() {
            Some(next) if SET_SYNTAX_CHARACTERS.contains(next) => {
                Err(SyntaxError::InvalidClassCharacter)
            }
            Some(next) if RESERVED_WHEN_DOUBLED.contains(next) && self.peek_at(1) == Some(next) => {
                Err(SyntaxError::InvalidSetOperation)
            }
            _ => self.take(true).ok_or(SyntaxError::UnterminatedClass),
        }
    }
}
