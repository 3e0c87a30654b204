//! Checks a graph's invariants, so that a fault shows in the phase that made it.

use std::ops::Range;

use upshift_abi::translation::VirtualKind;

use crate::Representation as Rep;
use crate::{BlockId, Callee, Condition, Conversion, Effects, Graph, Narrowing, Op, Value};

/// Says what is wrong with the first operation that breaks an invariant.
pub fn verify(graph: &Graph) -> Result<(), String> {
    let tree = DominatorTree::new(graph);
    for &id in graph.order() {
        let block = graph.block(id);
        if block.operations().next().is_none() {
            return Err(format!("{id:?} is empty"));
        }
        for value in graph.live_operations(id) {
            check(graph, &tree, id, value).map_err(|fault| {
                let (op, inputs) = (graph.operation(value).op, graph.inputs(value));
                format!("{value:?} = {op:?} {inputs:?} in {id:?}: {fault}")
            })?;
        }
    }
    Ok(())
}

/// For each block, the numbers that a walk of the tree gives to it and to those it dominates.
struct DominatorTree(Vec<Range<u32>>);

impl DominatorTree {
    fn new(graph: &Graph) -> Self {
        let parent = |block: &BlockId| graph.block(*block).dominator.map(BlockId::index);
        let mut sizes = vec![1; graph.block_count()];
        for block in graph.order().iter().rev() {
            parent(block).inspect(|&parent| sizes[parent] += sizes[block.index()]);
        }
        let mut spans = vec![0..0; graph.block_count()];
        for block in graph.order() {
            // A span grows as its children take their numbers.
            let start = parent(block).map_or(0, |parent| {
                spans[parent].end += sizes[block.index()];
                spans[parent].end - sizes[block.index()]
            });
            spans[block.index()] = start..start + 1;
        }
        Self(spans)
    }

    fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.0[dominator.index()].contains(&self.0[block.index()].start)
    }
}

fn check(graph: &Graph, tree: &DominatorTree, id: BlockId, value: Value) -> Result<(), String> {
    let block = graph.block(id);
    let operation = graph.operation(value);
    let (op, inputs) = (operation.op, graph.inputs(value));
    let is_phi = matches!(op, Op::Phi(_));
    if (op.effects() == Effects::Control) != (value == block.terminator()) {
        return Err("a block ends with its one control operation".into());
    }
    let merges = |&successor: &BlockId| graph.block(successor).predecessors.len() > 1;
    if value == block.terminator() && op != Op::Goto && block.successors.iter().any(merges) {
        return Err("an edge to a merge is not split".into());
    }
    if is_phi && inputs.len() != block.predecessors.len() {
        return Err("a phi has one input for each predecessor".into());
    }
    if op.may_deoptimize() && !operation.state.is_some() {
        return Err("it has no frame state".into());
    }
    for (index, &input) in inputs.iter().chain([&operation.state]).enumerate() {
        if !input.is_operation() {
            continue;
        }
        let definition = graph.operation(input);
        let user = if is_phi {
            block.predecessors[index]
        } else {
            id
        };
        let is_earlier = is_phi || input < value;
        // A description has no code, and serves wherever its values are the same.
        let is_in_scope = [op, definition.op]
            .iter()
            .any(|op| op.effects() == Effects::Describes)
            || tree.dominates(definition.block, user);
        if !definition.is_live || !is_earlier || !is_in_scope {
            return Err(format!("{input:?} is not available"));
        }
        if matches!(definition.op, Op::Virtual) && op.effects() != Effects::Describes {
            return Err(format!("{input:?} is virtual"));
        }
    }
    check_described(graph, tree, id, operation.state)?;
    for (index, &input) in inputs.iter().enumerate() {
        let actual = graph.representation(input);
        if let Some(expected) = expected_input(op, index)
            && expected != actual
            && !(expected.is_word32() && actual.is_word32())
        {
            return Err(format!("{input:?} is {actual:?}, not {expected:?}"));
        }
    }
    Ok(())
}

/// What a description refers to must be there where it is used.
fn check_described(
    graph: &Graph,
    tree: &DominatorTree,
    user: BlockId,
    part: Value,
) -> Result<(), String> {
    match graph.op(part) {
        Some(op) if op.effects() == Effects::Describes => {
            let mut inputs = graph.inputs(part).iter();
            inputs.try_for_each(|&input| check_described(graph, tree, user, input))
        }
        Some(_) if !tree.dominates(graph.operation(part).block, user) => {
            Err(format!("{part:?}, in its frame state, is not available"))
        }
        _ => Ok(()),
    }
}

/// The representation of an input, where only one will do.
fn expected_input(op: Op, index: usize) -> Option<Rep> {
    use Conversion::*;
    Some(match op {
        Op::Phi(representation) | Op::Fetch(representation) => representation,
        Op::Convert(UntagSmi) | Op::Unbox(..) | Op::Return | Op::InheritsFrom => Rep::Tagged,
        Op::AllocateFolded(..) if index == 0 => Rep::Tagged,
        Op::Allocate(VirtualKind::Words, ..)
        | Op::AllocateFolded(VirtualKind::Words, _)
        | Op::Migrate
        | Op::TransitionElements(_) => Rep::Tagged,
        Op::Call(Callee::Site { .. } | Callee::Unknown | Callee::Forward) => Rep::Tagged,
        Op::Convert(TagFloat64 | TruncateFloat64 | ClampFloat64)
        | Op::Narrow(Narrowing::Float64ToInt32 | Narrowing::Float64ToIndex)
        | Op::Float(_)
        | Op::FloatFunction(_)
        | Op::Allocate(..)
        | Op::AllocateFolded(..)
        | Op::Call(Callee::Math(_)) => Rep::Float64,
        Op::Integer(_) | Op::Checked(_) | Op::Convert(_) | Op::Narrow(_) => Rep::Int32,
        Op::Switch(..) | Op::StringFromCodeUnit | Op::AllocateElements(_) => Rep::Int32,
        Op::CodeUnitAt => [Rep::Tagged, Rep::Int32][index],
        Op::GrowElements => [Rep::Tagged, Rep::Tagged, Rep::Int32][index],
        Op::Store(access, _) if index == 3 => access.memory.representation(),
        Op::Test(condition, _)
        | Op::TestBit(condition, _)
        | Op::Guard(condition, ..)
        | Op::Branch(condition) => match condition {
            Condition::Word32(_) => return None,
            Condition::NoBits => Rep::Int32,
            Condition::Float64(_) | Condition::Float64IsTruthy | Condition::Float64IsHole => {
                Rep::Float64
            }
            _ if index < 2 => Rep::Tagged,
            _ => Rep::Word,
        },
        _ => return None,
    })
}
