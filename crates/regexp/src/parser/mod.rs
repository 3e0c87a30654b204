//! A recursive-descent parser for patterns, with the web's legacy syntax (Annex B).
//!
//! It runs once to check a pattern, skipping the work on sets, and again for each width of subject
//! that the pattern meets. This file parses disjunctions, terms and quantifiers.

mod classes;
mod escapes;
mod groups;

use std::collections::HashMap;

use crate::character_set::{CharacterSet, MAX_CODE_POINT};
use crate::subject::Encoding;
use crate::tree::{Direction, GroupName, Node, NodeId, Repeat, SetId, Sets, Tree, UNBOUNDED};
use crate::unicode::case::Folding;
use crate::unicode::{self, FIRST_ASTRAL, FIRST_LEAD, LAST_TRAIL};
use crate::{Budget, Flags, SyntaxError};

type Parsed<T> = Result<T, SyntaxError>;

/// The most nodes, and the most ranges in distinct sets, that a pattern may come to.
const MAX_SIZE: usize = 1 << 21;

/// With no `encoding`, the pattern is only checked, and just the tree's groups mean anything.
pub fn parse(
    pattern: &[u16],
    flags: Flags,
    encoding: Option<Encoding>,
    budget: Budget,
) -> Parsed<(Tree, Sets)> {
    let mut parser = Parser {
        pattern,
        position: 0,
        flags,
        encoding,
        budget,
        nodes: Vec::new(),
        sets: Sets::default(),
        group_count: 1,
        census: None,
        names: Vec::new(),
        name_indices: HashMap::new(),
        open_disjunctions: Vec::new(),
        has_back_references: false,
    };
    let root = parser.disjunction()?;
    if parser.peek().is_some() {
        return Err(SyntaxError::UnmatchedParenthesis);
    }
    if parser.names.iter().any(|name| name.groups.is_empty()) {
        return Err(SyntaxError::UnknownGroupName);
    }
    let Parser {
        nodes,
        sets,
        group_count,
        names,
        has_back_references,
        ..
    } = parser;
    Ok((
        Tree {
            nodes,
            root,
            group_count,
            names,
            has_back_references,
        },
        sets,
    ))
}

struct Parser<'a> {
    pattern: &'a [u16],
    position: usize,
    /// As the enclosing modifier groups have left them.
    flags: Flags,
    encoding: Option<Encoding>,
    budget: Budget<'a>,
    nodes: Vec<Node>,
    sets: Sets,
    group_count: u32,
    census: Option<groups::Census>,
    names: Vec<GroupName>,
    name_indices: HashMap<String, usize>,
    open_disjunctions: Vec<OpenDisjunction>,
    has_back_references: bool,
}

/// The numbers of the first group in a disjunction, and in its current alternative.
struct OpenDisjunction {
    first_group: u32,
    first_group_of_alternative: u32,
}

/// Reading.
impl Parser<'_> {
    /// The unit `distance` ahead, for comparing with syntax. A surrogate reads as U+FFFD.
    fn peek_at(&self, distance: usize) -> Option<char> {
        let &unit = self.pattern.get(self.position + distance)?;
        Some(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    fn looking_at(&self, text: &str) -> bool {
        text.char_indices()
            .all(|(distance, expected)| self.peek_at(distance) == Some(expected))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.looking_at(text);
        if found {
            self.position += text.len();
        }
        found
    }

    /// Consumes a character, which is a whole surrogate pair if `pairs` is set.
    fn take(&mut self, pairs: bool) -> Option<u32> {
        let unit = u32::from(*self.pattern.get(self.position)?);
        self.position += 1;
        if pairs
            && let Some(&trail) = self.pattern.get(self.position)
            && let Some(code_point) = unicode::combine(unit, trail.into())
        {
            self.position += 1;
            return Some(code_point);
        }
        Some(unit)
    }

    /// Runs `attempt`, and goes back to where it started if it finds nothing.
    fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        let result = attempt(self);
        if result.is_none() {
            self.position = start;
        }
        result
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.peek()?.to_digit(radix)?;
        self.position += 1;
        Some(digit)
    }

    /// One or more digits. The value saturates.
    fn number(&mut self, radix: u32) -> Option<u32> {
        let mut value = self.digit(radix)?;
        while let Some(digit) = self.digit(radix) {
            value = value.saturating_mul(radix).saturating_add(digit);
        }
        Some(value)
    }

    fn is_unicode(&self) -> bool {
        self.flags.is_either_unicode()
    }

    fn folding(&self) -> Option<Folding> {
        let folding = if self.is_unicode() {
            Folding::Unicode
        } else {
            Folding::Legacy
        };
        self.flags.contains(Flags::IGNORE_CASE).then_some(folding)
    }
}

/// Building.
impl Parser<'_> {
    fn add(&mut self, node: Node) -> NodeId {
        if self.encoding.is_none() {
            return NodeId(0);
        }
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn add_unless_single(&mut self, make: fn(Vec<NodeId>) -> Node, items: Vec<NodeId>) -> NodeId {
        match items[..] {
            [only] => only,
            _ => self.add(make(items)),
        }
    }

    /// Interns the part of a set that a subject can contain.
    fn intern(&mut self, set: CharacterSet) -> SetId {
        let highest = match self.encoding {
            None => return SetId(0),
            Some(Encoding::Utf16) if self.is_unicode() => MAX_CODE_POINT,
            Some(encoding) => encoding.highest_unit(),
        };
        self.sets.intern(set.up_to(highest))
    }

    fn close_over_case(&self, set: CharacterSet) -> CharacterSet {
        match (self.encoding, self.folding()) {
            (Some(_), Some(folding)) => folding.close(&set),
            _ => set,
        }
    }

    /// The node for one character of a set that is already closed over case.
    fn set_node(&mut self, set: CharacterSet) -> NodeId {
        let needs_decoding = self.is_unicode()
            && self.encoding == Some(Encoding::Utf16)
            && (set.overlaps(FIRST_LEAD, LAST_TRAIL) || set.overlaps(FIRST_ASTRAL, MAX_CODE_POINT));
        if needs_decoding
            && let [(first @ FIRST_ASTRAL.., last)] = *set.ranges()
            && first == last
        {
            let halves = unicode::split(first).map(|half| {
                let half = self.intern(CharacterSet::single(half));
                self.add(Node::Unit(half))
            });
            return self.add(Node::Sequence(halves.into()));
        }
        let set = self.intern(set);
        self.add(if needs_decoding {
            Node::CodePoint(set)
        } else {
            Node::Unit(set)
        })
    }

    fn character_node(&mut self, character: u32) -> NodeId {
        if self.encoding.is_none() {
            return NodeId(0);
        }
        self.set_node(self.close_over_case(CharacterSet::single(character)))
    }
}

/// The grammar.
impl Parser<'_> {
    fn check_budget(&self) -> Parsed<()> {
        self.budget
            .check(2 * size_of_val(&*self.nodes) + 16 * self.sets.range_count)
    }

    fn disjunction(&mut self) -> Parsed<NodeId> {
        self.check_budget()?;
        let first_group = self.group_count;
        let mut alternatives = Vec::new();
        loop {
            self.open_disjunctions.push(OpenDisjunction {
                first_group,
                first_group_of_alternative: self.group_count,
            });
            let alternative = self.alternative()?;
            if self.encoding.is_some() || alternatives.is_empty() {
                alternatives.push(alternative);
            }
            self.open_disjunctions.pop();
            if !self.eat("|") {
                return Ok(self.add_alternatives(alternatives));
            }
        }
    }

    /// `a|b|[c-e]` becomes one set, which needs no backtracking.
    fn add_alternatives(&mut self, alternatives: Vec<NodeId>) -> NodeId {
        let unit_set = |id: &NodeId| match self.nodes.get(id.0 as usize) {
            Some(&Node::Unit(set)) => Some(self.sets[set].ranges()),
            _ => None,
        };
        if alternatives.len() > 1
            && let Some(sets) = alternatives
                .iter()
                .map(unit_set)
                .collect::<Option<Vec<_>>>()
        {
            let set = self.intern(CharacterSet::new(sets.concat()));
            return self.add(Node::Unit(set));
        }
        self.add_unless_single(Node::Alternatives, alternatives)
    }

    fn alternative(&mut self) -> Parsed<NodeId> {
        let mut terms = Vec::new();
        while !matches!(self.peek(), None | Some('|' | ')')) {
            let term = match self.assertion() {
                Some(assertion) => assertion,
                None => self.quantified_atom()?,
            };
            self.check_budget()?;
            if self.nodes.len().max(self.sets.range_count) > MAX_SIZE {
                return Err(SyntaxError::TooLarge);
            }
            if self.encoding.is_some() {
                terms.push(term);
            }
        }
        Ok(self.add_unless_single(Node::Sequence, terms))
    }

    fn assertion(&mut self) -> Option<NodeId> {
        let (length, node) = match (self.peek()?, self.peek_at(1)) {
            ('^', _) => (1, self.edge(Direction::Backward)),
            ('$', _) => (1, self.edge(Direction::Forward)),
            ('\\', Some(letter @ ('b' | 'B'))) => {
                let word = self.intern(self.word_characters());
                (
                    2,
                    Node::WordBoundary {
                        word,
                        negated: letter == 'B',
                    },
                )
            }
            _ => return None,
        };
        self.position += length;
        Some(self.add(node))
    }

    fn edge(&mut self, direction: Direction) -> Node {
        let terminators = self.line_terminators_if(self.flags.contains(Flags::MULTILINE));
        Node::Edge {
            direction,
            terminators: self.intern(terminators),
        }
    }

    fn line_terminators_if(&self, condition: bool) -> CharacterSet {
        if condition {
            CharacterSet::line_terminators()
        } else {
            CharacterSet::default()
        }
    }

    fn quantified_atom(&mut self) -> Parsed<NodeId> {
        let first_group = self.group_count;
        let is_lookbehind = self.looking_at("(?<=") || self.looking_at("(?<!");
        let is_lookahead = self.looking_at("(?=") || self.looking_at("(?!");
        let body = self.atom()?;
        let Some((min, max)) = self.quantifier()? else {
            return Ok(body);
        };
        if is_lookbehind || (is_lookahead && self.is_unicode()) {
            return Err(SyntaxError::InvalidQuantifier);
        }
        let greedy = !self.eat("?");
        let groups = first_group..self.group_count;
        Ok(self.add(Node::Repeat(Repeat {
            body,
            min,
            max,
            greedy,
            groups,
        })))
    }

    fn quantifier(&mut self) -> Parsed<Option<(u32, u32)>> {
        let bounds = match self.peek() {
            Some('*') => (0, UNBOUNDED),
            Some('+') => (1, UNBOUNDED),
            Some('?') => (0, 1),
            Some('{') => {
                return match self.attempt(Self::braced_bounds) {
                    Some((min, max)) if min > max => Err(SyntaxError::QuantifierOutOfOrder),
                    None if self.is_unicode() => Err(SyntaxError::IncompleteQuantifier),
                    bounds => Ok(bounds),
                };
            }
            _ => return Ok(None),
        };
        self.position += 1;
        Ok(Some(bounds))
    }

    fn braced_bounds(&mut self) -> Option<(u32, u32)> {
        self.position += 1;
        let min = self.number(10)?;
        let max = if self.eat(",") {
            self.number(10).unwrap_or(UNBOUNDED)
        } else {
            min
        };
        self.eat("}").then_some((min, max))
    }

    fn atom(&mut self) -> Parsed<NodeId> {
        match self.peek() {
            Some('(') => self.group(),
            Some('[') => self.class(),
            Some('\\') => self.atom_escape(),
            Some('.') => {
                self.position += 1;
                let excluded = self.line_terminators_if(!self.flags.contains(Flags::DOT_ALL));
                Ok(self.set_node(excluded.complement()))
            }
            Some('*' | '+' | '?') => Err(SyntaxError::NothingToRepeat),
            Some('{') if self.attempt(Self::braced_bounds).is_some() => {
                Err(SyntaxError::NothingToRepeat)
            }
            Some('{' | '}' | ']') if self.is_unicode() => Err(SyntaxError::LoneQuantifierBrackets),
            _ => {
                let character = self.take(self.is_unicode()).expect("a term is not empty");
                Ok(self.character_node(character))
            }
        }
    }
}
