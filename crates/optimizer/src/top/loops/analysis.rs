//! Finds the loops of a graph, with what their rewriters want to know.

use upshift_ir::{
    Blame, BlockId, CheckedOp, Comparison, Condition, Effects, Graph, IntegerOp, Op,
    Representation, Value,
};

use crate::effects::Writes;
use crate::ranges::Range;
use crate::top::assembler::Values;
use crate::top::copier::Copier;

/// How far the search for a variable's direction looks through sums and merges.
const MOST_STEPS: u32 = 6;

/// A header that ends with a branch out of the loop.
#[derive(Clone, Copy)]
pub struct Test {
    pub branch: Value,
    pub stays_if: bool,
    pub exit: BlockId,
}

pub struct Loop {
    pub header: BlockId,
    /// The places of its blocks in the graph's order, and the numbers of their operations.
    pub blocks: std::ops::Range<usize>,
    pub operations: std::ops::Range<usize>,
    /// Those of its blocks from which it can go round again.
    pub repeated: Vec<BlockId>,
    /// Those that every whole turn runs, in order.
    pub spine: Vec<BlockId>,
    pub phis: Values,
    /// The header's `StackCheck`, whose frame state is the start of a turn.
    pub check: Value,
    pub test: Option<Test>,
    /// The edges that leave it, the test's included.
    pub exits: usize,
    pub writes: Writes,
    /// Its operations that have code.
    pub size: usize,
    pub is_innermost: bool,
    /// Nothing that was checked before it, on its behalf, has failed yet.
    pub may_speculate: bool,
}

/// In the order of their headers.
pub fn find(graph: &Graph, failed: &[Blame]) -> Vec<Loop> {
    let mut places = vec![0; graph.block_count()];
    for (place, block) in graph.order().iter().enumerate() {
        places[block.index()] = place;
    }
    let headers = graph
        .order()
        .iter()
        .filter(|&&block| graph.block(block).is_loop_header);
    headers
        .map(|&header| Loop::new(graph, header, &places, failed))
        .collect()
}

impl Loop {
    fn new(graph: &Graph, header: BlockId, places: &[usize], failed: &[Blame]) -> Self {
        let back_edge = graph.block(header).predecessors[1];
        let blocks = places[header.index()]..places[back_edge.index()] + 1;
        let all = &graph.order()[blocks.clone()];
        let is_outside = |block: &BlockId| !blocks.contains(&places[block.index()]);
        let op = |value| graph.operation(value).op;

        let repeated = repeated_blocks(graph, all, |block| places[block.index()] - blocks.start);
        let mut writes = Writes::default();
        for value in repeated
            .iter()
            .flat_map(|&block| graph.live_operations(block))
        {
            writes.add(Writes::of_operation(op(value)));
        }
        let mut spine: Vec<_> = graph
            .dominators(back_edge)
            .take_while(|block| !is_outside(block))
            .collect();
        spine.reverse();

        let (branch, successors) = (
            graph.block(header).terminator(),
            &graph.block(header).successors,
        );
        let exit = successors
            .iter()
            .position(is_outside)
            .filter(|_| matches!(op(branch), Op::Branch(_)));
        let check = graph
            .live_operations(header)
            .find(|&value| op(value) == Op::StackCheck(false));
        let check = check.expect("each loop checks the limit word");
        let first = graph.block(header).operations().next().unwrap_or(branch);
        let operations = all.iter().flat_map(|&block| graph.live_operations(block));
        Self {
            header,
            operations: first.index()..graph.block(back_edge).terminator().index() + 1,
            repeated,
            spine,
            phis: graph.phis(header).collect(),
            check,
            test: exit.map(|index| Test {
                branch,
                stays_if: index == 1,
                exit: successors[index],
            }),
            exits: all
                .iter()
                .flat_map(|&block| &graph.block(block).successors)
                .filter(|block| is_outside(block))
                .count(),
            writes,
            size: operations
                .filter(|&value| op(value).effects() != Effects::Describes)
                .filter(|&value| !matches!(op(value), Op::Goto | Op::Retain))
                .count(),
            is_innermost: all[1..]
                .iter()
                .all(|&block| !graph.block(block).is_loop_header),
            may_speculate: !failed.contains(&graph.operation(check).origin),
            blocks,
        }
    }

    pub fn has_calls(&self) -> bool {
        self.writes.overlaps(Writes::REGISTERS)
    }

    pub fn defines(&self, value: Value) -> bool {
        value.is_operation() && self.operations.contains(&value.index())
    }

    pub fn changes(&self, graph: &Graph, phi: Value) -> bool {
        let inputs = graph.inputs(phi);
        inputs[1] != phi && inputs[1] != inputs[0]
    }

    /// Its test, if nothing else leads out of it. Only the header's values are then used afterwards.
    pub fn only_exit(&self) -> Option<Test> {
        self.test.filter(|_| self.exits == 1)
    }

    /// A variable that only rises is never less than its first value, and the other way round.
    pub fn phi_range(&self, copier: &mut Copier, phi: Value, entry: Value) -> Range {
        let change = (copier.old.representation(phi) == Representation::Int32)
            .then(|| self.change(copier, phi, copier.old.inputs(phi)[1], MOST_STEPS))
            .flatten();
        let Some(change) = change else {
            return Range::SAFE;
        };
        let first = copier.new.range_of(entry);
        Range::new(
            if change.min >= 0 {
                first.min
            } else {
                Range::INT32.min
            },
            if change.max <= 0 {
                first.max
            } else {
                Range::INT32.max
            },
        )
    }

    /// The range of `value - phi`, where no step between them can wrap.
    fn change(&self, copier: &mut Copier, phi: Value, value: Value, steps: u32) -> Option<Range> {
        let (graph, steps) = (copier.old, steps.checked_sub(1)?);
        if value == phi {
            return Some(Range::only(0));
        }
        let (op, inputs) = (
            graph.op(value).filter(|_| self.defines(value))?,
            graph.inputs(value),
        );
        match op {
            Op::Checked(op @ (CheckedOp::Add | CheckedOp::Subtract))
                if !self.defines(inputs[1]) =>
            {
                let step = copier.copy_of(inputs[1]);
                let (before, step) = (
                    self.change(copier, phi, inputs[0], steps)?,
                    copier.new.range_of(step),
                );
                Some(if op == CheckedOp::Add {
                    before.plus(step)
                } else {
                    before.minus(step)
                })
            }
            Op::Integer(IntegerOp::Add)
                if inputs[0] == phi && graph.as_int32(inputs[1]) == Some(1) =>
            {
                // It comes round only while it is less than something, so there is room for one more.
                let test = self.test.filter(|test| test.stays_if)?;
                let is_less =
                    graph.op(test.branch) == Some(Op::Branch(Condition::Word32(Comparison::Less)));
                (is_less && graph.inputs(test.branch)[0] == phi).then_some(Range::only(1))
            }
            Op::Phi(_)
                if !graph.block(graph.operation(value).block).is_loop_header
                    && inputs.len() <= 4 =>
            {
                let mut changes = inputs
                    .iter()
                    .map(|&input| self.change(copier, phi, input, steps));
                changes.try_fold(Range::only(0), |all, change| Some(all.union(change?)))
            }
            _ => None,
        }
    }
}

/// Those of a loop's blocks that lead to its last. `number` gives a block's place among them.
fn repeated_blocks(
    graph: &Graph,
    all: &[BlockId],
    number: impl Fn(BlockId) -> usize,
) -> Vec<BlockId> {
    let mut is_repeated = vec![false; all.len()];
    let mut pending = vec![all[all.len() - 1]];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_repeated[number(block)], true) && block != all[0] {
            pending.extend_from_slice(&graph.block(block).predecessors);
        }
    }
    all.iter()
        .copied()
        .filter(|&block| is_repeated[number(block)])
        .collect()
}
