//! Rewriters of whole loops. Each sees a loop of the old graph when the copier arrives before it,
//! and may emit code there, settle the fate of the loop's operations, or change the plan.

mod analysis;
mod counting;
mod hoisting;
mod predication;
mod unrolling;
mod unswitching;

use upshift_ir::{Effects, Op, Value};

pub use analysis::{Loop, find};
pub use hoisting::HOISTING;
pub use predication::{PREDICATION, emit_proven};
pub use unrolling::UNROLLING;
pub use unswitching::UNSWITCHING;

use super::assembler::{Node, Values};
use super::copier::Copier;
use super::reducers::fetch_inputs;
use crate::effects::Writes;
use counting::Turns;

pub struct LoopRewriter {
    pub name: &'static str,
    pub rewrite: fn(&mut Copier, &Loop, &mut Plan),
}

/// What is left to do for a loop.
pub struct Plan {
    /// The phis' first values.
    entries: Values,
    /// Once the turns are counted, the open block is reached only if there is at least one.
    turns: Option<Turns>,
    is_copied: bool,
}

impl Plan {
    pub fn new(entries: Values) -> Self {
        Self {
            entries,
            turns: None,
            is_copied: false,
        }
    }

    pub fn finish(mut self, copier: &mut Copier, found: &Loop) {
        if let Some(turns) = self.turns {
            self.entries = turns.rejoin(copier, found, &self.entries);
        }
        if !self.is_copied {
            copier.copy_loop(found, &self.entries);
        }
    }
}

/// Fetches before an innermost loop what it would otherwise fetch on every turn.
pub const PREFETCHING: LoopRewriter = LoopRewriter {
    name: "fetching",
    rewrite: prefetch,
};

fn prefetch(copier: &mut Copier, found: &Loop, _: &mut Plan) {
    let old = copier.old;
    let mut every_turn = found
        .spine
        .iter()
        .flat_map(|&block| old.live_operations(block));
    if every_turn.any(|value| Writes::of_operation(old.operation(value).op) == Writes::EVERYTHING) {
        copier.new.first_since_call = copier.new.graph.operation_count();
    }
    if !found.is_innermost || found.has_calls() {
        return;
    }
    for value in found
        .repeated
        .iter()
        .flat_map(|&block| old.live_operations(block))
    {
        let op = old.operation(value).op;
        if op.effects() != Effects::Describes && !matches!(op, Op::Phi(_)) {
            let outside = |&input: &Value| {
                if found.defines(input) {
                    Value::NONE
                } else {
                    copier.copy_of(input)
                }
            };
            let inputs: Values = old.inputs(value).iter().map(outside).collect();
            fetch_inputs(
                &mut copier.new,
                Node {
                    op,
                    inputs: &inputs,
                },
            );
        }
    }
}
