//! Groups of every kind, their names, and references to them.

use super::{Parsed, Parser};
use crate::tree::{Direction, GroupName, Look, Node, NodeId, Referent};
use crate::unicode::properties::{is_identifier_part, is_identifier_start};
use crate::{Flags, SyntaxError};

/// Counts the whole match, as V8's limit does.
const MAX_GROUPS: u32 = 1 << 15;

/// What the whole pattern has, which decides how `\1` and `\k` read even before the group.
#[derive(Clone, Copy)]
pub(super) struct Census {
    pub captures: u32,
    pub has_names: bool,
}

impl Parser<'_> {
    pub(super) fn group(&mut self) -> Parsed<NodeId> {
        self.position += 1;
        if !self.eat("?") {
            return self.capture();
        }
        for (opening, direction, negated) in [
            ("=", Direction::Forward, false),
            ("!", Direction::Forward, true),
            ("<=", Direction::Backward, false),
            ("<!", Direction::Backward, true),
        ] {
            if self.eat(opening) {
                let first_group = self.group_count;
                let body = self.group_body()?;
                let groups = first_group..self.group_count;
                return Ok(self.add(Node::Look(Look {
                    body,
                    direction,
                    negated,
                    groups,
                })));
            }
        }
        if self.eat("<") {
            self.declare_name()?;
            return self.capture();
        }
        let outer_flags = self.flags;
        self.modifiers()?;
        let body = self.group_body();
        self.flags = outer_flags;
        body
    }

    fn group_body(&mut self) -> Parsed<NodeId> {
        let body = self.disjunction()?;
        self.eat(")")
            .then_some(body)
            .ok_or(SyntaxError::UnterminatedGroup)
    }

    fn capture(&mut self) -> Parsed<NodeId> {
        let group = self.group_count;
        if group == MAX_GROUPS {
            return Err(SyntaxError::TooManyCaptures);
        }
        self.group_count += 1;
        let body = self.group_body()?;
        Ok(self.add(Node::Capture { group, body }))
    }

    /// Applies the `ims-ims:` of a group. A plain `(?:` has none.
    fn modifiers(&mut self) -> Parsed<()> {
        let (mut seen, mut removing) = (Flags::NONE, false);
        while !self.eat(":") {
            let letter = self.peek().ok_or(SyntaxError::InvalidGroup)?;
            self.position += 1;
            match (letter, Flags::from_letter(letter)) {
                ('-', _) if removing => return Err(SyntaxError::MultipleFlagDashes),
                ('-', _) => removing = true,
                ('i' | 'm' | 's', Some(flag)) => {
                    if seen.contains(flag) {
                        return Err(SyntaxError::RepeatedFlag);
                    }
                    seen = seen | flag;
                    self.flags = if removing {
                        self.flags.without(flag)
                    } else {
                        self.flags | flag
                    };
                }
                _ => return Err(SyntaxError::InvalidGroup),
            }
        }
        if removing && seen == Flags::NONE {
            return Err(SyntaxError::InvalidFlagGroup);
        }
        Ok(())
    }

    /// Gives the next group the name that follows. Groups may share a name if they lie in different
    /// alternatives, and one that is so placed against the last namesake is against all of them.
    fn declare_name(&mut self) -> Parsed<()> {
        let index = self.name()?;
        let groups = &mut self.names[index].groups;
        if let Some(&namesake) = groups.last() {
            let enclosing = self
                .open_disjunctions
                .partition_point(|open| open.first_group <= namesake);
            if namesake >= self.open_disjunctions[enclosing - 1].first_group_of_alternative {
                return Err(SyntaxError::DuplicateGroupName);
            }
        }
        groups.push(self.group_count);
        Ok(())
    }

    /// Reads `name>`, and returns the name's index.
    fn name(&mut self) -> Parsed<usize> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let code_point = if self.eat("\\u") {
                Some(
                    self.unicode_escape(true)
                        .ok_or(SyntaxError::InvalidUnicodeEscape)?,
                )
            } else {
                self.take(true)
            };
            let is_allowed = if name.is_empty() {
                is_identifier_start
            } else {
                is_identifier_part
            };
            let character = code_point
                .and_then(char::from_u32)
                .filter(|&one| is_allowed(one));
            name.push(character.ok_or(SyntaxError::InvalidGroupName)?);
        }
        Ok(*self.name_indices.entry(name).or_insert_with_key(|name| {
            self.names.push(GroupName {
                name: name.clone(),
                groups: Vec::new(),
            });
            self.names.len() - 1
        }))
    }

    /// Reads a back reference after its backslash, if that is what the escape is.
    pub(super) fn back_reference(&mut self) -> Parsed<Option<NodeId>> {
        let to = match self.peek() {
            Some('1'..='9') => {
                let captures = self.census().captures;
                match self.attempt(|parser| parser.number(10).filter(|&group| group <= captures)) {
                    Some(group) => Referent::Group(group),
                    None if self.is_unicode() => return Err(SyntaxError::InvalidEscape),
                    None => return Ok(None),
                }
            }
            Some('k') if self.is_unicode() || self.census().has_names => {
                if !self.eat("k<") {
                    return Err(SyntaxError::InvalidNamedReference);
                }
                Referent::Name(self.name()?)
            }
            _ => return Ok(None),
        };
        self.has_back_references = true;
        Ok(Some(self.add(Node::BackReference {
            to,
            folding: self.folding(),
        })))
    }

    pub(super) fn census(&mut self) -> Census {
        if let Some(census) = self.census {
            return census;
        }
        let resume = std::mem::take(&mut self.position);
        let mut census = Census {
            captures: 0,
            has_names: false,
        };
        let mut class_depth = 0_usize;
        while let Some(character) = self.peek() {
            self.position += 1;
            match character {
                '\\' => self.position += 1,
                '[' if class_depth == 0 || self.flags.contains(Flags::UNICODE_SETS) => {
                    class_depth += 1
                }
                ']' => class_depth = class_depth.saturating_sub(1),
                '(' if class_depth == 0 => {
                    let is_named =
                        self.looking_at("?<") && !matches!(self.peek_at(2), Some('=' | '!'));
                    census.has_names |= is_named;
                    census.captures += u32::from(is_named || !self.looking_at("?"));
                }
                _ => {}
            }
        }
        self.position = resume;
        *self.census.insert(census)
    }
}
