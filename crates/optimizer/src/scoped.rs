//! Facts that hold in every block that their own block dominates.
//!
//! Each is noted with its block in a log, so a branch copies nothing, and undoing only truncates.
//! Dominance is one look at the path from the entry to the current block.

use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};
use upshift_ir::{BlockId, Graph};

/// Looking further back would make a value that many branches test cost quadratic time.
const MOST_NOTES_SEARCHED: usize = 12;

/// The current block's dominators, by depth.
#[derive(Default)]
pub struct Path(Vec<BlockId>);

impl Path {
    pub fn enter(&mut self, graph: &Graph, block: BlockId) {
        self.0
            .resize(graph.block(block).depth as usize + 1, BlockId(u32::MAX));
        for block in graph.dominators(block) {
            let place = &mut self.0[graph.block(block).depth as usize];
            if std::mem::replace(place, block) == block {
                break;
            }
        }
    }
}

/// The number of a note plus one, or 0 for none.
pub type Link = u32;

struct Note<Subject, Fact> {
    subject: Subject,
    fact: Fact,
    block: BlockId,
    depth: u32,
    /// The subject's previous note.
    previous: Link,
}

/// The log. Its user keeps the link to each subject's newest note.
pub struct Notes<Subject, Fact>(Vec<Note<Subject, Fact>>);

impl<Subject, Fact> Default for Notes<Subject, Fact> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Subject, Fact: Copy> Notes<Subject, Fact> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, path: &Path, subject: Subject, fact: Fact, newest: &mut Link) {
        let depth = path.0.len() - 1;
        let previous = std::mem::replace(newest, self.0.len() as Link + 1);
        self.0.push(Note {
            subject,
            fact,
            block: path.0[depth],
            depth: depth as u32,
            previous,
        });
    }

    /// The newest fact that holds here.
    #[inline]
    pub fn search(&self, path: &Path, mut link: Link) -> Option<Fact> {
        for _ in 0..MOST_NOTES_SEARCHED {
            let note = &self.0[link.checked_sub(1)? as usize];
            if path.0.get(note.depth as usize) == Some(&note.block) {
                return Some(note.fact);
            }
            link = note.previous;
        }
        None
    }

    /// Leaves `count` notes, and gives the subject of each other with the link to go back to.
    pub fn undo(&mut self, count: usize) -> impl Iterator<Item = (Subject, Link)> {
        self.0
            .drain(count..)
            .rev()
            .map(|note| (note.subject, note.previous))
    }
}

pub struct ScopedMap<Key, Fact> {
    newest: FxHashMap<Key, Link>,
    notes: Notes<Key, Fact>,
}

impl<Key, Fact> Default for ScopedMap<Key, Fact> {
    fn default() -> Self {
        Self {
            newest: FxHashMap::default(),
            notes: Notes::default(),
        }
    }
}

impl<Key: Copy + Eq + Hash, Fact: Copy> ScopedMap<Key, Fact> {
    pub fn with_capacity(facts: usize) -> Self {
        Self {
            newest: FxHashMap::with_capacity_and_hasher(facts, FxBuildHasher),
            notes: Notes(Vec::with_capacity(facts)),
        }
    }

    pub fn get(&self, path: &Path, key: &Key) -> Option<Fact> {
        self.notes.search(path, *self.newest.get(key)?)
    }

    pub fn insert(&mut self, path: &Path, key: Key, fact: Fact) {
        self.notes
            .push(path, key, fact, self.newest.entry(key).or_default());
    }

    pub fn count(&self) -> usize {
        self.notes.count()
    }

    pub fn truncate(&mut self, count: usize) {
        self.newest.extend(self.notes.undo(count));
    }
}
