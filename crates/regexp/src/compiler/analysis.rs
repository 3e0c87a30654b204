//! Facts about each node: how long its matches are, and what they can start with.
//!
//! Knowing what can come next lets the compiler leave out most choices, and choices are what
//! makes a backtracking matcher slow.

use std::ops::{BitOr, Index};

use crate::character_set::{CharacterSet, MAX_CODE_POINT};
use crate::subject::Encoding;
use crate::tree::{Direction, Look, Node, NodeId, Sets, Tree, UNBOUNDED};

/// What may be next in the subject. It errs on the side of allowing more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Next {
    pub latin1: [u64; 4],
    /// Any unit above 255.
    pub wide: bool,
    pub end: bool,
}

impl Next {
    pub const ANYTHING: Self = Self {
        latin1: [u64::MAX; 4],
        wide: true,
        end: true,
    };

    pub fn of(set: &CharacterSet) -> Self {
        let mut latin1 = [0; 4];
        for &(first, last) in set.ranges().iter().take_while(|range| range.0 < 256) {
            for (word, base) in latin1.iter_mut().zip([0, 64, 128, 192]) {
                if first < base + 64 && last >= base {
                    *word |= u64::MAX << first.saturating_sub(base)
                        & u64::MAX >> (base + 63).saturating_sub(last);
                }
            }
        }
        Self {
            latin1,
            wide: set.overlaps(256, MAX_CODE_POINT),
            end: false,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.latin1
            .iter()
            .zip(other.latin1)
            .any(|(own, other)| own & other != 0)
            || (self.wide && other.wide)
            || (self.end && other.end)
    }

    pub fn latin1_members(self) -> impl Iterator<Item = u8> {
        self.latin1
            .into_iter()
            .zip([0, 64, 128, 192])
            .flat_map(|(mut word, base)| {
                std::iter::from_fn(move || {
                    let member = (word != 0).then(|| base + word.trailing_zeros() as u8);
                    word &= word.wrapping_sub(1);
                    member
                })
            })
    }

    pub fn to_set(self, encoding: Encoding) -> CharacterSet {
        let narrow = self.latin1_members().map(|unit| (unit.into(), unit.into()));
        CharacterSet::new(narrow.chain(self.wide.then_some((256, MAX_CODE_POINT))))
            .up_to(encoding.highest_unit())
    }
}

impl BitOr for Next {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            latin1: std::array::from_fn(|word| self.latin1[word] | other.latin1[word]),
            wide: self.wide || other.wide,
            end: self.end || other.end,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// In units. Both lengths saturate at [`UNBOUNDED`].
    pub min_length: u32,
    pub max_length: u32,
    /// Matching forward, the node needs one of these next, unless it is `transparent`.
    pub first: Next,
    /// The node may match without looking at what is next.
    pub transparent: bool,
    /// Every match starts at the start of the subject.
    pub anchored_at_start: bool,
    /// Every match ends at the end of the subject.
    pub anchored_at_end: bool,
}

impl Facts {
    /// What may be next before this node, given what may be next after it.
    pub fn before(&self, after: Next) -> Next {
        if self.transparent {
            self.first | after
        } else {
            self.first
        }
    }

    fn empty() -> Self {
        Self {
            transparent: true,
            ..Self::default()
        }
    }

    fn then(self, next: Self) -> Self {
        Self {
            min_length: self.min_length.saturating_add(next.min_length),
            max_length: self.max_length.saturating_add(next.max_length),
            first: self.before(next.first),
            transparent: self.transparent && next.transparent,
            anchored_at_start: self.anchored_at_start
                || (self.max_length == 0 && next.anchored_at_start),
            anchored_at_end: next.anchored_at_end || (next.max_length == 0 && self.anchored_at_end),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            min_length: self.min_length.min(other.min_length),
            max_length: self.max_length.max(other.max_length),
            first: self.first | other.first,
            transparent: self.transparent || other.transparent,
            anchored_at_start: self.anchored_at_start && other.anchored_at_start,
            anchored_at_end: self.anchored_at_end && other.anchored_at_end,
        }
    }
}

pub struct Analysis(Vec<Facts>);

impl Index<NodeId> for Analysis {
    type Output = Facts;

    fn index(&self, id: NodeId) -> &Facts {
        &self.0[id.0 as usize]
    }
}

impl Analysis {
    pub fn new(tree: &Tree, sets: &Sets) -> Self {
        let mut analysis = Self(Vec::with_capacity(tree.nodes.len()));
        for node in &tree.nodes {
            analysis.0.push(analysis.facts_of(node, sets));
        }
        analysis
    }

    fn facts_of(&self, node: &Node, sets: &Sets) -> Facts {
        let character = |set, max_length| Facts {
            min_length: 1,
            max_length,
            first: Next::of(&sets[set]),
            ..Facts::default()
        };
        match *node {
            Node::Unit(set) => character(set, 1),
            Node::CodePoint(set) => character(set, 2),
            Node::Sequence(ref items) => items
                .iter()
                .map(|&item| self[item])
                .fold(Facts::empty(), Facts::then),
            Node::Alternatives(ref items) => items
                .iter()
                .map(|&item| self[item])
                .reduce(Facts::or)
                .unwrap_or_default(),
            Node::Capture { body, .. } => self[body],
            Node::Repeat(ref repeat) => {
                let body = self[repeat.body];
                Facts {
                    min_length: body.min_length.saturating_mul(repeat.min),
                    max_length: body.max_length.saturating_mul(repeat.max),
                    ..if repeat.min == 0 {
                        body.or(Facts::empty())
                    } else {
                        body
                    }
                }
            }
            Node::Edge {
                direction: Direction::Backward,
                terminators,
            } => Facts {
                anchored_at_start: sets[terminators].is_empty(),
                ..Facts::empty()
            },
            Node::Edge {
                direction: Direction::Forward,
                terminators,
            } => Facts {
                first: Next {
                    end: true,
                    ..Next::of(&sets[terminators])
                },
                anchored_at_end: sets[terminators].is_empty(),
                ..Facts::default()
            },
            Node::Look(Look {
                body,
                direction: Direction::Forward,
                negated: false,
                ..
            }) if !self[body].transparent => Facts {
                first: self[body].first,
                ..Facts::default()
            },
            Node::Look(_) | Node::WordBoundary { .. } => Facts::empty(),
            Node::BackReference { .. } => Facts {
                max_length: UNBOUNDED,
                first: Next::ANYTHING,
                ..Facts::empty()
            },
        }
    }
}
