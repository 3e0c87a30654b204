//! The instructions that both engines run.
//!
//! The machine has a position in the subject, 32-bit registers, and a backtrack stack. The first
//! registers hold each group's start and end. A stack entry is either a choice to resume or a
//! register's old value, so backtracking pops and undoes until it meets a choice.
//!
//! The instructions are low-level, so that translating them to machine code takes no thought.

use crate::character_set::CharacterSet;
use crate::subject::Encoding;
use crate::tree::{Direction, SetId};
use crate::unicode::case::Folding;

/// The index of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub u32);

impl Register {
    pub const fn start_of(group: u32) -> Self {
        Self(2 * group)
    }

    pub const fn end_of(group: u32) -> Self {
        Self(2 * group + 1)
    }
}

/// Offsets count units from the position. A test that fails jumps to `otherwise`, and leaves the
/// position alone unless it says that it moves.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Jump(Target),
    /// Pushes the choice of resuming there, at the current position.
    Fork(Target),
    /// Polls, then resumes the latest choice. There always is one.
    Backtrack,
    /// Serves an interrupt, if one is asked for.
    Poll,
    Succeed,
    GiveUp,

    /// Tests that the subject has `count` more units in a direction.
    Require {
        count: u32,
        direction: Direction,
        otherwise: Target,
    },
    /// Tests that 1, 2 or 4 units, packed first lowest and or-ed with `ignored`, equal `value`.
    /// A `Require` must cover them.
    Literal {
        offset: i32,
        count: u8,
        value: u32,
        ignored: u32,
        otherwise: Target,
    },
    /// Tests one unit, which a `Require` must cover.
    InSet {
        offset: i32,
        set: SetId,
        otherwise: Target,
    },
    /// Tests the next unit in a direction. If there is none, `at_edge` is the result.
    Peek {
        direction: Direction,
        set: SetId,
        at_edge: bool,
        otherwise: Target,
    },
    /// Jumps if the position splits a surrogate pair.
    IfInsidePair(Target),

    /// Moves by a distance that is known to stay in the subject.
    Advance(i32),
    /// Moves over one code point of the set. It may move even if it fails.
    CodePoint {
        set: SetId,
        direction: Direction,
        otherwise: Target,
    },
    /// Moves forward over up to `max` units of the set, and tests that there were `min`.
    Span {
        set: SetId,
        min: u32,
        max: u32,
        otherwise: Target,
    },
    /// Moves over a group's text. It may move even if it fails.
    BackReference {
        group: u32,
        direction: Direction,
        folding: Option<Folding>,
        otherwise: Target,
    },
    /// Moves forward in strides until the unit at `offset` is in the set. Failure must give up.
    Skip {
        offset: u16,
        stride: u16,
        set: SetId,
        otherwise: Target,
    },
    /// Moves forward until the unit at `offset` is one of two. Failure must give up.
    Find {
        offset: u16,
        units: [u16; 2],
        otherwise: Target,
    },

    /// Pushes a register's value, for backtracking to restore.
    Save(Register),
    StorePosition {
        register: Register,
        offset: u32,
    },
    LoadPosition(Register),
    Store {
        register: Register,
        value: u32,
    },
    Increment(Register),
    /// Jumps if the position equals the register.
    IfAt {
        register: Register,
        target: Target,
    },
    IfBelow {
        register: Register,
        bound: u32,
        target: Target,
    },
    /// Stores the height of the backtrack stack.
    MarkStack(Register),
    /// Drops the entries above a marked height, undoing nothing.
    CutStack(Register),
}

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        use Instruction::*;
        match self {
            Jump(target)
            | Fork(target)
            | IfInsidePair(target)
            | IfAt { target, .. }
            | IfBelow { target, .. } => Some(target),
            Require { otherwise, .. }
            | Literal { otherwise, .. }
            | InSet { otherwise, .. }
            | Peek { otherwise, .. }
            | CodePoint { otherwise, .. }
            | Span { otherwise, .. }
            | BackReference { otherwise, .. }
            | Skip { otherwise, .. }
            | Find { otherwise, .. } => Some(otherwise),
            Backtrack
            | Poll
            | Succeed
            | GiveUp
            | Advance(_)
            | Save(_)
            | StorePosition { .. }
            | LoadPosition(_)
            | Store { .. }
            | Increment(_)
            | MarkStack(_)
            | CutStack(_) => None,
        }
    }
}

/// A set, with a bitmap of its members below 256.
#[derive(Debug)]
pub struct IndexedSet {
    pub latin1: [u64; 4],
    pub members: CharacterSet,
}

impl IndexedSet {
    #[inline]
    pub fn contains(&self, character: u32) -> bool {
        match self.latin1.get(character as usize / 64) {
            Some(word) => word >> (character % 64) & 1 != 0,
            None => self.members.contains(character),
        }
    }
}

/// A pattern compiled for one encoding. It searches from the position that it starts at.
#[derive(Debug)]
pub struct Program {
    pub encoding: Encoding,
    pub instructions: Vec<Instruction>,
    pub sets: Vec<IndexedSet>,
    pub register_count: usize,
    /// No match is shorter.
    pub min_length: usize,
    /// No match starts further from the end of the subject.
    pub max_distance_from_end: usize,
}

impl Program {
    #[inline]
    pub fn set(&self, id: SetId) -> &IndexedSet {
        &self.sets[id.0 as usize]
    }
}
