//! Walks a phase's old graph in order, and offers its operations to the assembler. Blocks that are
//! no longer reached drop out, and one whose only edge comes from the block before it joins that.

use std::ops::Range;

use smallvec::SmallVec;
use upshift_abi::optimized::Reason;
use upshift_ir::{BlockId, Effects, Graph, Op, Value};

use super::assembler::{Assembler, Join, Values};
use super::loops::{self, Loop, LoopRewriter, Plan};
use super::reducers::Reducer;

/// What a loop's rewriter has decided for an operation.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Copy,
    /// It has been copied before the loop.
    Hoisted,
    /// A check before the loop has shown that it can't fail.
    Proven,
}

/// What a copy of a loop's body does about the header's checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Whole,
    /// The loop is known to go on, and its limit word is checked elsewhere.
    Unchecked,
}

pub struct Copier<'a> {
    pub old: &'a Graph,
    pub new: Assembler<'a>,
    loops: &'a [Loop],
    rewriters: &'a [&'a LoopRewriter],
    /// For each old operation, its latest copy.
    copies: Vec<Value>,
    /// Descriptions are copied when they are used. A copy serves until the epoch changes, as it
    /// does whenever values get second copies.
    epochs: Vec<u32>,
    epoch: u32,
    pub fates: Vec<Fate>,
    /// For each old block.
    pub joins: Vec<Join>,
    /// A jump that is not emitted yet, since its target may follow, with its phis' values.
    pending_jump: Option<(BlockId, Values)>,
}

impl<'a> Copier<'a> {
    pub fn new(
        old: &'a Graph,
        loops: &'a [Loop],
        rewriters: &'a [&'a LoopRewriter],
        reducers: &'a [&'a Reducer],
    ) -> Self {
        let count = old.operation_count();
        Self {
            old,
            new: Assembler::new(old.companion(), reducers),
            loops,
            rewriters,
            copies: vec![Value::NONE; count],
            epochs: vec![0; count],
            epoch: 1,
            fates: vec![Fate::Copy; count],
            joins: (0..old.block_count()).map(|_| Join::default()).collect(),
            pending_jump: None,
        }
    }

    pub fn run(mut self) -> Graph {
        let entry = self.new.graph.new_block();
        self.joins[self.old.order()[0].index()] = Join::successor(entry);
        self.copy_blocks(0..self.old.order().len());
        self.new.graph
    }

    /// The value in the new graph that stands for one of the old.
    pub fn copy_of(&mut self, value: Value) -> Value {
        let Some(op) = self.old.op(value) else {
            return value;
        };
        if op.effects() == Effects::Describes && self.epochs[value.index()] != self.epoch {
            let old = self.old;
            let inputs: SmallVec<[Value; 32]> = old
                .inputs(value)
                .iter()
                .map(|&input| self.copy_of(input))
                .collect();
            // An identity is the same in every state, since a caller's may be older than the epoch.
            if !(matches!(op, Op::Virtual) && self.copies[value.index()].is_some()) {
                self.copies[value.index()] = self.new.append(op, &inputs);
            }
            self.epochs[value.index()] = self.epoch;
        }
        self.copies[value.index()]
    }

    pub fn copies_of(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.copy_of(value)).collect()
    }

    /// Gives old values new copies.
    pub fn redefine(&mut self, values: &[Value], copies: &[Value]) {
        self.epoch += 1;
        for (value, &copy) in values.iter().zip(copies) {
            self.copies[value.index()] = copy;
        }
    }

    /// Has what is emitted next deoptimise as this old operation would.
    pub fn take_state_of(&mut self, value: Value) {
        let operation = self.old.operation(value);
        self.new.state = self.copy_of(operation.state);
        self.new.origin = operation.origin;
    }

    /// Copies an operation, with the assembler's frame state.
    pub fn copy_here(&mut self, value: Value) {
        let (op, inputs) = (
            self.old.operation(value).op,
            self.copies_of(self.old.inputs(value)),
        );
        self.copies[value.index()] = match self.fates[value.index()] {
            Fate::Proven => loops::emit_proven(&mut self.new, op, &inputs),
            _ => self.new.emit(op, &inputs),
        };
    }

    /// `places` are in the old graph's order of blocks.
    fn copy_blocks(&mut self, places: Range<usize>) {
        for &block in &self.old.order()[places] {
            if self.enter(block) {
                self.copy_block(block, Turn::Whole);
            }
        }
    }

    /// Tells whether the block is reached.
    fn enter(&mut self, block: BlockId) -> bool {
        let is_reached = self.joins[block.index()].is_reached();
        let values = match self
            .pending_jump
            .take_if(|(target, _)| *target == block && !is_reached)
        {
            Some((_, values)) => values,
            None if is_reached => {
                self.flush_jump();
                let phis: SmallVec<[Op; 8]> = self
                    .old
                    .phis(block)
                    .map(|phi| self.old.operation(phi).op)
                    .collect();
                let join = std::mem::take(&mut self.joins[block.index()]);
                self.new.bind_join(join, &phis)
            }
            None => return false,
        };
        for (phi, value) in self.old.phis(block).zip(values) {
            self.copies[phi.index()] = value;
        }
        true
    }

    fn flush_jump(&mut self) {
        if let Some((target, values)) = self.pending_jump.take() {
            self.new.goto(&mut self.joins[target.index()], &values);
        }
    }

    fn copy_block(&mut self, block: BlockId, turn: Turn) {
        let old = self.old;
        for value in old.live_operations(block) {
            let op = old.operation(value).op;
            let is_skipped = matches!(op, Op::Phi(_))
                || op.effects() == Effects::Describes
                || self.fates[value.index()] == Fate::Hoisted
                || (turn == Turn::Unchecked && op == Op::StackCheck(false));
            if is_skipped {
                continue;
            }
            self.take_state_of(value);
            if op.effects() == Effects::Control {
                self.copy_terminator(block, turn);
            } else {
                self.copy_here(value);
            }
        }
    }

    fn copy_terminator(&mut self, block: BlockId, turn: Turn) {
        let old = self.old;
        let (terminator, successors) =
            (old.block(block).terminator(), &old.block(block).successors);
        let (op, inputs) = (
            old.operation(terminator).op,
            self.copies_of(old.inputs(terminator)),
        );
        if let Op::Branch(condition) = op
            && let Some((index, reason)) = self.deoptimizing_successor(block)
        {
            self.take_state_of(old.block(successors[index]).terminator());
            self.new
                .emit(Op::Guard(condition, index == 1, reason), &inputs);
            return self.jump(block, successors[1 - index]);
        }
        let targets = match op {
            Op::Goto => return self.jump(block, successors[0]),
            Op::Branch(condition) if turn == Turn::Unchecked => {
                let stays_if = self.loop_at(block).test.expect("it is counted").stays_if;
                self.new.assume(condition, &inputs, stays_if);
                return self.jump(block, successors[usize::from(!stays_if)]);
            }
            Op::Branch(condition) => match self.new.branch(condition, &inputs) {
                Ok(targets) => SmallVec::from_buf(targets),
                Err(answer) => return self.jump(block, successors[usize::from(!answer)]),
            },
            _ => {
                let terminator = self.new.emit(op, &inputs);
                self.new.add_successors(terminator, successors.len())
            }
        };
        for (successor, target) in successors.iter().zip(targets) {
            self.joins[successor.index()] = Join::successor(target);
        }
    }

    /// A branch to code that has never run is a guard, unless it is a loop's test.
    fn deoptimizing_successor(&self, block: BlockId) -> Option<(usize, Reason)> {
        let (old, block) = (self.old, self.old.block(block));
        let successors = block.successors.iter().filter(|_| !block.is_loop_header);
        successors.enumerate().find_map(|(index, &successor)| {
            let mut ops = old
                .live_operations(successor)
                .map(|value| old.operation(value).op);
            match ops.find(|op| op.effects() != Effects::Describes)? {
                Op::Deoptimize(reason) if reason.is_soft() => Some((index, reason)),
                _ => None,
            }
        })
    }

    /// The open block goes on at an old block, which has no phis unless it comes `from` another.
    pub fn jump(&mut self, from: BlockId, to: BlockId) {
        let (old, target) = (self.old, self.old.block(to));
        let edge = target
            .predecessors
            .iter()
            .position(|&block| block == from)
            .unwrap_or(0);
        let values = old
            .phis(to)
            .map(|phi| self.copy_of(old.inputs(phi)[edge]))
            .collect();
        if target.is_loop_header && edge == 0 {
            self.rewrite_loop(self.loop_at(to), values);
        } else {
            self.pending_jump = Some((to, values));
        }
    }

    fn loop_at(&self, header: BlockId) -> &'a Loop {
        let check = self.old.block(header).terminator().index();
        &self.loops[self
            .loops
            .partition_point(|found| found.operations.start <= check)
            - 1]
    }

    fn rewrite_loop(&mut self, found: &Loop, entries: Values) {
        // What the rewriters put before the loop deoptimises to its first turn.
        self.redefine(&found.phis, &entries);
        self.take_state_of(found.check);
        let mut plan = Plan::new(entries);
        for rewriter in self.rewriters {
            (rewriter.rewrite)(self, found, &mut plan);
        }
        plan.finish(self, found);
    }

    /// Opens a loop in the new graph, with copies of the old one's phis, which it gives.
    pub fn open_loop(&mut self, found: &Loop, entries: &[Value]) -> (BlockId, Values) {
        let ranges: SmallVec<[_; 8]> = (found.phis.iter().zip(entries))
            .map(|(&phi, &entry)| found.phi_range(self, phi, entry))
            .collect();
        let header = self.new.open_loop(found.writes);
        let mut phis = Values::from_slice(entries);
        for ((copy, &phi), range) in phis.iter_mut().zip(&found.phis).zip(ranges) {
            if found.changes(self.old, phi) {
                *copy = self.new.phi(self.old.operation(phi).op, &[*copy; 2], range);
            }
        }
        self.redefine(&found.phis, &phis);
        (header, phis)
    }

    pub fn close_loop(&mut self, found: &Loop, header: BlockId, values: Option<Values>) {
        let changing = |values: Values| -> Values {
            let pairs = found.phis.iter().zip(values);
            pairs
                .filter(|&(&phi, _)| found.changes(self.old, phi))
                .map(|(_, value)| value)
                .collect()
        };
        self.new.close_loop(header, values.map(changing).as_deref());
    }

    /// Copies a loop's body once. Gives the phis' next values, unless it never gets that far.
    pub fn copy_turn(&mut self, found: &Loop, turn: Turn) -> Option<Values> {
        self.copy_block(found.header, turn);
        self.copy_blocks(found.blocks.start + 1..found.blocks.end);
        let back_edge = self
            .pending_jump
            .take_if(|(target, _)| *target == found.header);
        self.flush_jump();
        back_edge.map(|(_, values)| values)
    }

    pub fn copy_loop(&mut self, found: &Loop, entries: &[Value]) {
        let (header, _) = self.open_loop(found, entries);
        let values = self.copy_turn(found, Turn::Whole);
        self.close_loop(found, header, values);
    }
}
