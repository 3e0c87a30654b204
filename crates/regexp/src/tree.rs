//! A parsed pattern, with flags and case already folded into its sets.
//!
//! Nodes live in one vector, children before their parents. So analysis is a forward loop, and
//! neither it nor dropping the tree recurses.

use std::collections::HashMap;
use std::ops::{Index, Range};

use crate::character_set::CharacterSet;
use crate::unicode::case::Folding;

/// The `max` of a repetition with no upper bound.
pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SetId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug)]
pub enum Node {
    /// One unit of the subject.
    Unit(SetId),
    /// One code point of a UTF-16 subject, from a set with surrogates or astral members.
    CodePoint(SetId),
    Sequence(Vec<NodeId>),
    Alternatives(Vec<NodeId>),
    Capture {
        group: u32,
        body: NodeId,
    },
    Repeat(Repeat),
    Look(Look),
    /// `^` or `$`: in this direction, the subject ends or has one of these line terminators.
    Edge {
        direction: Direction,
        terminators: SetId,
    },
    WordBoundary {
        word: SetId,
        negated: bool,
    },
    BackReference {
        to: Referent,
        folding: Option<Folding>,
    },
}

#[derive(Debug)]
pub struct Repeat {
    pub body: NodeId,
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
    /// The groups inside the body.
    pub groups: Range<u32>,
}

#[derive(Debug)]
pub struct Look {
    pub body: NodeId,
    pub direction: Direction,
    pub negated: bool,
    /// The groups inside the body.
    pub groups: Range<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Referent {
    Group(u32),
    /// An index into the tree's names.
    Name(usize),
}

/// A name, and the numbers of the groups that bear it. At most one of them takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupName {
    pub name: String,
    pub groups: Vec<u32>,
}

/// Distinct sets, so that each gets one table however often it is used.
#[derive(Debug, Default)]
pub struct Sets {
    pub list: Vec<CharacterSet>,
    ids: HashMap<CharacterSet, SetId>,
    /// How many ranges the sets have in all.
    pub range_count: usize,
}

impl Sets {
    pub fn intern(&mut self, set: CharacterSet) -> SetId {
        *self.ids.entry(set).or_insert_with_key(|set| {
            self.range_count += set.ranges().len();
            self.list.push(set.clone());
            SetId(self.list.len() as u32 - 1)
        })
    }
}

impl Index<SetId> for Sets {
    type Output = CharacterSet;

    fn index(&self, id: SetId) -> &CharacterSet {
        &self.list[id.0 as usize]
    }
}

#[derive(Debug)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub root: NodeId,
    /// Counts the whole match, which is group 0.
    pub group_count: u32,
    /// In order of first mention.
    pub names: Vec<GroupName>,
    pub has_back_references: bool,
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}
