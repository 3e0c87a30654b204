//! Loops, built optimistically.
//!
//! The header assumes that each variable keeps the form and type that it came in with, and that the
//! body writes nothing. If the back edge shows otherwise, the assumptions widen, the graph is
//! truncated and the loop is built again. They only widen and are remembered, so an inner loop
//! does not start afresh when its outer one does.
//!
//! A small innermost loop has its first turn peeled off. The checks and loads of that turn dominate
//! the loop proper, which so loses all that are invariant.

use upshift_ir::{Op, Value};

use super::carried::Carried;
use super::merges::Edge;
use super::state::State;
use super::{Builder, Flow, knowledge};
use crate::effects::Writes;
use crate::function::Loop;

const MOST_PEELED_BYTES: u32 = 900;
const MOST_PEELED_OPERATIONS: usize = 700;

#[derive(Clone, Default, PartialEq)]
pub struct Assumptions {
    carried: Carried,
    writes: Writes,
    is_not_peeled: bool,
    /// The back edge turned out to be unreachable.
    runs_once: bool,
}

/// All that rebuilding has to undo.
struct Savepoint {
    graph: upshift_ir::Mark,
    knowledge: knowledge::Mark,
    block: upshift_ir::BlockId,
    state: State,
    facts: usize,
    inlined_size: u32,
}

impl Builder<'_> {
    /// Builds a loop from its header. Only its pending exits go on from there.
    pub(super) fn build_loop(&mut self, index: usize) {
        let function = self.function().clone();
        let found = &function.loops[index];
        let key = (self.frame().path, found.back_edge);
        let mut assumptions = self.assumptions.remove(&key).unwrap_or_default();
        assumptions.runs_once = false;

        let first_block = self.graph.block_count();
        let outer_writes = std::mem::take(&mut self.state.writes);

        self.prepare_header(found);
        if self.peel(found, &mut assumptions).is_ok() {
            loop {
                let savepoint = self.save();
                if self.try_loop(found, &mut assumptions).unwrap_or(true) {
                    break;
                }
                self.restore(savepoint);
                self.prepare_header(found);
            }
        }
        self.for_each_edge_list(|edges| {
            let exits = edges
                .iter_mut()
                .filter(|edge| edge.block.index() >= first_block);
            exits.for_each(|edge| edge.state.writes.add(outer_writes));
        });
        self.assumptions.insert(key, assumptions);
    }

    fn prepare_header(&mut self, found: &Loop) {
        let frame = self.frames.last_mut().expect("a frame is being built");
        frame.offset = found.header;
        frame.clear_dead(&mut self.state.values[frame.base..], found.header);
        self.state.snapshots = self
            .reachable_snapshots(&self.state, &[&self.state.values])
            .into_vec();
        self.origin.site = self.function().site;
        self.origin.offset = found.back_edge;
    }

    /// Builds one turn, up to the back edge.
    fn build_body(&mut self, found: &Loop) -> Flow {
        self.build_range(found.header, found.back_edge);
        self.merge_pending(found.back_edge)?;
        self.prepare_header(found);
        Ok(())
    }

    fn peel(&mut self, found: &Loop, assumptions: &mut Assumptions) -> Flow {
        if assumptions.is_not_peeled
            || !found.is_innermost
            || found.end - found.header > MOST_PEELED_BYTES
        {
            return Ok(());
        }
        let savepoint = self.save();
        self.build_body(found)?;
        assumptions.writes.add(self.state.writes);
        let built = savepoint.graph.operations..self.graph.operation_count();
        let has_loop =
            |index| self.graph.op(Value::operation(index)) == Some(Op::StackCheck(false));
        if built.len() > MOST_PEELED_OPERATIONS
            || self.state.writes == Writes::EVERYTHING
            || built.clone().any(has_loop)
        {
            assumptions.is_not_peeled = true;
            self.restore(savepoint);
            self.prepare_header(found);
        } else {
            self.inlined_size = savepoint.inlined_size;
        }
        Ok(())
    }

    /// Tells whether the assumptions held. It fails if the loop is never entered.
    fn try_loop(&mut self, found: &Loop, assumptions: &mut Assumptions) -> Flow<bool> {
        if assumptions.runs_once {
            self.build_body(found)?;
            // Knowing more has opened a path, so leave the second turn to the interpreter.
            return self.deoptimize(upshift_abi::optimized::Reason::WrongValue);
        }
        let mut header = self.enter_loop(found, &mut assumptions.carried, assumptions.writes)?;
        let block = self.graph.new_block();
        self.end_block(Op::Goto, &[], &[block]);
        self.bind(block);
        self.state.forget(assumptions.writes);
        self.state.checkpoint = Value::NONE;
        self.place_loop_phis(&mut header);
        self.append_stack_check(false);
        self.spend_budget(found.end - found.header, Some(found));
        if self.failures() > 0 {
            self.failed_loops.push(self.origin);
        }

        if self.build_body(found).is_err() {
            assumptions.runs_once = true;
            return Ok(false);
        }
        let before = assumptions.clone();
        assumptions.writes.add(self.state.writes);
        self.widen_carried(&header, &mut assumptions.carried);
        if *assumptions != before || !self.close_loop_phis(&header, &mut assumptions.carried) {
            return Ok(false);
        }
        self.end_block(Op::Goto, &[], &[block]);
        Ok(true)
    }

    fn save(&self) -> Savepoint {
        Savepoint {
            graph: self.graph.mark(),
            knowledge: self.knowledge.mark(),
            block: self.block.expect("a loop is reachable"),
            state: self.state.clone(),
            facts: self.heap.facts.len(),
            inlined_size: self.inlined_size,
        }
    }

    fn restore(&mut self, savepoint: Savepoint) {
        let mark = savepoint.graph;
        self.graph.truncate(mark);
        self.knowledge.truncate(savepoint.knowledge);
        self.knowledge.enter(&self.graph, savepoint.block);
        self.block = Some(savepoint.block);
        self.state = savepoint.state;
        self.heap.facts.truncate(savepoint.facts);
        self.fact_origins.truncate(savepoint.facts);
        self.inlined_size = savepoint.inlined_size;
        self.dispatches.clear();
        self.enumerated
            .retain(|(key, _)| key.index() < mark.operations);
        self.for_each_edge_list(|edges| edges.retain(|edge| edge.block.index() < mark.blocks));
        for frame in &mut self.frames {
            frame.pending.retain(|_, edges| !edges.is_empty());
            frame.described = Value::NONE;
        }
    }

    fn for_each_edge_list(&mut self, mut visit: impl FnMut(&mut Vec<Edge>)) {
        for frame in &mut self.frames {
            frame
                .pending
                .values_mut()
                .chain([&mut frame.returns])
                .for_each(&mut visit);
        }
    }
}
