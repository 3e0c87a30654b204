//! The top tier's phases. Each copies the graph into a new one, through a stack of reducers that
//! are fused into that one traversal.
//!
//! - The [`copier`] walks the old graph, and offers each operation to the [`assembler`].
//! - There the [`reducers`] see it in turn. One may answer with a value, or emit other operations,
//!   which enter at the top of the stack again. What none of them changes is appended.
//! - The [`loops`] modules decide how a whole loop is copied: what goes before it, and how many
//!   times its body is copied. The reducers then clean up after them.

mod assembler;
mod copier;
mod dead_stores;
mod loops;
mod reducers;

use upshift_ir::{Blame, Graph};

use copier::Copier;
use loops::LoopRewriter;
use reducers::*;

const DEAD_STORES: &str = "dead-stores";

pub struct Phase {
    pub name: &'static str,
    /// It is skipped in a graph without loops.
    needs_loops: bool,
    starts_with_dead_stores: bool,
    rewriters: &'static [LoopRewriter],
    reducers: &'static [Reducer],
}

pub const PHASES: [Phase; 3] = [
    // Nothing here may use what is only true further down a path, since code still moves.
    Phase {
        name: "motion",
        needs_loops: true,
        starts_with_dead_stores: false,
        rewriters: &[loops::HOISTING, loops::UNSWITCHING],
        reducers: &[FOLDING, BRANCHES, NUMBERING, LOADS],
    },
    Phase {
        name: "optimization",
        needs_loops: false,
        starts_with_dead_stores: false,
        rewriters: &[loops::PREDICATION, loops::UNROLLING],
        reducers: &[FOLDING, RANGES, BRANCHES, ADDRESSING, NUMBERING, LOADS],
    },
    Phase {
        name: "selection",
        needs_loops: false,
        starts_with_dead_stores: true,
        rewriters: &[loops::PREFETCHING],
        reducers: &[SELECTION, FETCHING, ALLOCATIONS, BARRIERS],
    },
];

/// The names by which parts of the top tier can be switched off.
pub fn reducer_names() -> Vec<&'static str> {
    let mut names = vec![DEAD_STORES];
    for phase in &PHASES {
        names.extend(phase.rewriters.iter().map(|rewriter| rewriter.name));
        names.extend(phase.reducers.iter().map(|reducer| reducer.name));
    }
    names.sort_unstable();
    names.dedup();
    names
}

impl Phase {
    /// Tells whether it ran.
    pub fn run(&self, graph: &mut Graph, failed_loops: &[Blame], disabled: &[String]) -> bool {
        let is_on = |name: &str| disabled.iter().all(|disabled| disabled != name);
        if self.starts_with_dead_stores && is_on(DEAD_STORES) {
            dead_stores::remove(graph);
        }
        let loops = loops::find(graph, failed_loops);
        if self.needs_loops && loops.iter().all(|found| found.has_calls()) {
            return false;
        }
        let mut rewriters: Vec<_> = self
            .rewriters
            .iter()
            .filter(|rewriter| is_on(rewriter.name))
            .collect();
        let reducers: Vec<_> = self
            .reducers
            .iter()
            .filter(|reducer| is_on(reducer.name))
            .collect();
        *graph = Copier::new(graph, &loops, &rewriters, &reducers).run();
        // Unswitching makes more loops, in which what only one arm did is done on every turn.
        if rewriters
            .pop_if(|last| last.name == loops::UNSWITCHING.name)
            .is_some()
        {
            let copies = loops::find(graph, failed_loops);
            if copies.len() > loops.len() {
                *graph = Copier::new(graph, &copies, &rewriters, &reducers).run();
            }
        }
        true
    }
}
