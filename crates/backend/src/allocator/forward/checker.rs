//! An independent check of the mid tier's allocation, for when the compiler verifies its work.
//!
//! The sweep notes what it does to registers and slots, and where it says that each value is. The
//! checker runs those steps on symbols along all paths, sharing none of the allocator's tables.

use upshift_ir::{BlockId, Constant, Graph, Value};

use crate::Generator;
use crate::allocator::moves::{Move, Place};

pub enum Step {
    Enter(BlockId),
    Read(Value, Place),
    Define(Value, Place),
    Move(Move),
    Clobber(Place),
    /// A way out of the block, with its parallel moves and its number among the predecessors.
    Leave(BlockId, usize, Vec<Move>),
}

#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Value(Value),
    Constant(Constant),
}

/// A place may hold several symbols at once, such as a phi and its input.
type Contents = Vec<(Place, Symbol)>;

/// Checking takes time for each step and each place.
const MOST_CHECKED_STEPS: usize = 20_000;

impl Generator<'_> {
    pub(super) fn note(&self, step: impl FnOnce() -> Step) {
        if let Some(steps) = &self.allocator.steps {
            steps.borrow_mut().push(step());
        }
    }

    pub fn note_move(&self, to: Place, from: Place) {
        self.note(|| Step::Move((to, from)));
    }

    /// For what the checker is told in another way.
    pub(super) fn unnoted<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let steps = self.allocator.steps.take();
        let result = run(self);
        self.allocator.steps = steps;
        result
    }
}

fn symbol(graph: &Graph, value: Value) -> Symbol {
    (graph.as_constant(value)).map_or(Symbol::Value(value), Symbol::Constant)
}

fn apply(contents: &mut Contents, moves: &[Move]) {
    let mut moved = Contents::new();
    for &(to, from) in moves {
        if let Place::Constant(constant) = from {
            moved.push((to, Symbol::Constant(constant)));
        }
        let held = contents.iter().filter(|(place, _)| *place == from);
        moved.extend(held.map(|&(_, symbol)| (to, symbol)));
    }
    contents.retain(|(place, _)| moves.iter().all(|(to, _)| to != place));
    contents.extend(moved);
}

fn define_phis(graph: &Graph, contents: &mut Contents, block: BlockId, edge: usize) {
    let mut defined = Contents::new();
    for phi in graph.phis(block) {
        let input = symbol(graph, graph.inputs(phi)[edge]);
        let places = contents.iter().filter(|(_, held)| *held == input);
        defined.extend(places.map(|&(place, _)| (place, Symbol::Value(phi))));
    }
    for phi in graph.phis(block) {
        contents.retain(|(_, held)| *held != Symbol::Value(phi));
    }
    contents.extend(defined);
}

/// Panics if a value is read from a place that does not have it on every path.
pub fn check(graph: &Graph, steps: &[Step]) {
    let mut entries: Vec<Option<Contents>> = vec![None; graph.block_count()];
    let mut has_changed = steps.len() <= MOST_CHECKED_STEPS;
    while std::mem::take(&mut has_changed) {
        let mut contents = Contents::new();
        for step in steps {
            match *step {
                Step::Enter(block) => contents = entries[block.index()].clone().unwrap_or_default(),
                Step::Read(_, Place::Constant(_)) => {}
                Step::Read(value, place) => assert!(
                    contents.contains(&(place, symbol(graph, value))),
                    "{value:?} is not in {place:?}"
                ),
                Step::Define(value, place) => {
                    contents.retain(|held| held.0 != place && held.1 != Symbol::Value(value));
                    contents.push((place, Symbol::Value(value)));
                }
                Step::Move(one) => apply(&mut contents, &[one]),
                Step::Clobber(place) => contents.retain(|held| held.0 != place),
                Step::Leave(block, edge, ref moves) => {
                    let mut arriving = contents.clone();
                    apply(&mut arriving, moves);
                    define_phis(graph, &mut arriving, block, edge);
                    let entry = entries[block.index()].get_or_insert_with(|| arriving.clone());
                    let before = entry.len();
                    entry.retain(|held| arriving.contains(held));
                    // Only a back edge arrives at a block that this pass has left behind.
                    has_changed |= entry.len() < before && graph.block(block).is_loop_header;
                }
            }
        }
    }
}
