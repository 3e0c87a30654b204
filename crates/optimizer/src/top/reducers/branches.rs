//! Branch and check elimination: a question is not asked again below a guard or a branch that has
//! answered it. Comparisons of integers also answer their mirror images.

use upshift_ir::{Comparison, Condition, Op, Value};

use super::{Assembler, Node, Reducer, answered, first_inputs};
use crate::ranges::Range;

pub const BRANCHES: Reducer = Reducer {
    name: "branches",
    reduce,
    learn,
};

/// One form for all ways of asking, and whether its answer is the opposite.
fn canonical(assembler: &Assembler, node: Node) -> Option<((Condition, [Value; 2]), bool)> {
    use Comparison::*;
    let [left, right] = first_inputs(node);
    let comparison = match node.op.condition()? {
        Condition::Word32(comparison) => comparison,
        // A store may change the answer, so it is left to load elimination.
        Condition::HasShape(_) => return None,
        Condition::Is { class, .. } => {
            return Some((
                (
                    Condition::Is {
                        class,
                        may_be_smi: true,
                    },
                    [left, right],
                ),
                false,
            ));
        }
        other => return Some(((other, [left, right]), false)),
    };
    // Where neither is negative, a loop's own test answers its bounds checks.
    let is_index = |value| {
        assembler.graph.representation(value).is_word32()
            && assembler.range_of(value).is_within(Range::INDEX)
    };
    let order = match comparison {
        Equal => {
            return Some((
                (Condition::Word32(Equal), [left.min(right), left.max(right)]),
                false,
            ));
        }
        Below | BelowOrEqual if !(is_index(left) && is_index(right)) => Below,
        _ => Less,
    };
    let is_strict = matches!(comparison, Less | Below);
    let inputs = if is_strict {
        [left, right]
    } else {
        [right, left]
    };
    Some(((Condition::Word32(order), inputs), !is_strict))
}

fn reduce(assembler: &mut Assembler, node: Node) -> Option<Value> {
    let (key, is_opposite) = canonical(assembler, node)?;
    let outcome = assembler.outcomes.get(&assembler.path, &key)?;
    answered(assembler, node.op, outcome != is_opposite)
}

fn learn(assembler: &mut Assembler, node: Node, _: Value) {
    if let Op::Guard(_, outcome, _) = node.op
        && let Some((key, is_opposite)) = canonical(assembler, node)
    {
        assembler
            .outcomes
            .insert(&assembler.path, key, outcome != is_opposite);
    }
}
