//! The mid tier's one sweep over the blocks, and the jumps between them.

use upshift_ir::{BlockId, Condition as IrCondition, Op};
use upshift_masm::Label;

use super::checker::{self, Step};
use crate::Generator;
use crate::allocator::Unit;
use crate::allocator::moves::Move;

/// One way out of a branch.
struct Way {
    /// None for a deoptimisation.
    block: Option<BlockId>,
    label: Label,
    moves: Vec<Move>,
}

impl Generator<'_> {
    pub fn emit_in_one_sweep(&mut self, verify: bool) {
        self.allocator.steps = verify.then(Default::default);
        let (graph, schedule) = (self.graph, self.schedule);
        self.emit_prologue();
        let is_emitted = |block: &BlockId| !schedule.blocks[block.index()].is_folded;
        let mut blocks = schedule
            .layout
            .iter()
            .copied()
            .filter(is_emitted)
            .peekable();
        while let Some(block) = blocks.next() {
            self.enter_block(block);
            self.start_block(block);
            for value in self.operations_with_code(block) {
                self.start_operation(value);
                let next = blocks.peek().copied();
                match graph.operation(value).op {
                    Op::FrameSlot(offset, _) => self.result_in_frame(offset),
                    Op::Exception => self.forward_result_in(Unit::RESULT),
                    Op::Goto | Op::Catch => {
                        if let Some(&handler) = graph.block(block).successors.get(1) {
                            self.note(|| Step::Leave(handler, 0, Vec::new()));
                        }
                        let way = self.way_from(block, graph.block(block).successors[0]);
                        self.go(way, next);
                    }
                    Op::Branch(condition) => self.emit_branch(condition, block, next),
                    op @ Op::Switch(..) => {
                        self.emit_operation(op);
                        for &successor in &graph.block(block).successors {
                            self.pass_registers_to(successor);
                        }
                    }
                    op => self.emit_operation(op),
                }
                self.finish_operation();
            }
        }
        if let Some(steps) = self.allocator.steps.take() {
            checker::check(graph, &steps.into_inner());
        }
    }

    fn way_from(&mut self, from: BlockId, to: BlockId) -> Way {
        let block = self.graph.block(to);
        let mut moves = Vec::new();
        if self.schedule.blocks[to.index()].is_folded {
            let Op::Deoptimize(reason) = self.graph.operation(block.terminator()).op else {
                return self.way_from(to, block.successors[0]);
            };
            let branch = std::mem::replace(&mut self.current, block.terminator());
            let label = self.exit(reason);
            self.current = branch;
            return Way {
                block: None,
                label,
                moves,
            };
        } else if block.predecessors.len() > 1 {
            let edge = block.predecessors.iter().position(|&other| other == from);
            let edge = edge.unwrap_or(0);
            moves = self.unnoted(|this| this.plan_edge(to, edge));
            self.note(|| Step::Leave(to, edge, moves.clone()));
        } else {
            self.pass_registers_to(to);
        }
        Way {
            block: Some(to),
            label: self.labels[to.index()],
            moves,
        }
    }

    fn go(&mut self, way: Way, next: Option<BlockId>) {
        self.unnoted(|this| this.emit_moves(way.moves));
        if way.block.is_none() || way.block != next {
            self.masm.jump(way.label);
        }
    }

    fn emit_branch(&mut self, condition: IrCondition, block: BlockId, next: Option<BlockId>) {
        let question = self.question(condition, self.graph.inputs(self.current));
        let successors = &self.graph.block(block).successors;
        let yes = self.way_from(block, successors[0]);
        let no = self.way_from(block, successors[1]);
        let yes_follows = yes.block.is_some() && yes.block == next;
        let (taken, other, outcome) = if yes_follows {
            (no, yes, false)
        } else {
            (yes, no, true)
        };
        let loop_end = self
            .allocator
            .enclosing_loop
            .map(|index| self.schedule.loops[index].end);
        let start = taken
            .block
            .map(|block| self.schedule.blocks[block.index()].start);
        if taken.moves.is_empty() {
            self.jump_if(question, outcome, taken.label);
        } else if loop_end.is_some() && start > loop_end {
            let leave = self.slow_path(move |generator| generator.go(taken, None));
            self.jump_if(question, outcome, leave);
        } else {
            let stay = self.masm.new_label();
            self.jump_if(question, !outcome, stay);
            self.go(taken, None);
            self.masm.bind(stay);
        }
        self.go(other, next);
    }
}
