//! Flow-sensitive ranges. A comparison narrows its operands on each of its paths, which removes the
//! checks for overflow and bounds that can't fail there, as in `if (x < 42) return x + 1`.

use upshift_ir::{Comparison, Condition, Conversion, Narrowing, Op, Value};

use super::{Assembler, Node, Reducer, answered};
use crate::ranges::{Range, cannot_fail, compare};

pub const RANGES: Reducer = Reducer {
    name: "ranges",
    reduce,
    learn,
};

/// The comparison that an operation makes, if it is of integers, and their ranges.
fn comparison(assembler: &Assembler, node: Node) -> Option<(Comparison, Range, Range)> {
    let Condition::Word32(comparison) = node.op.condition()? else {
        return None;
    };
    let range = |index: usize| assembler.range_of(node.inputs[index]);
    let is_integer = |&input: &Value| assembler.graph.representation(input).is_word32();
    node.inputs
        .iter()
        .all(is_integer)
        .then(|| (comparison, range(0), range(1)))
}

fn reduce(assembler: &mut Assembler, node: Node) -> Option<Value> {
    use Conversion::*;
    let range = |index: usize| assembler.range_of(node.inputs[index]);
    let unchecked = match node.op {
        Op::Checked(op) if cannot_fail(op, range(0), range(1)) => Op::Integer(op.wrapping()),
        Op::Narrow(Narrowing::Int32ToSmi) | Op::Convert(TagInt32 | TagUint32)
            if range(0).is_within(Range::SMI) =>
        {
            Op::Convert(TagSmi)
        }
        Op::Narrow(Narrowing::Uint32ToInt32) if range(0).is_within(Range::INDEX) => {
            Op::Convert(AsInt32)
        }
        _ => {
            let (comparison, left, right) = comparison(assembler, node)?;
            let outcome = compare(comparison, left, right)?;
            assembler.rely_on_integers(node.inputs);
            return answered(assembler, node.op, outcome);
        }
    };
    // Folding may rearrange it into a form whose range is harder to see.
    let range = crate::ranges::result_range(unchecked, range);
    let result = assembler.emit(unchecked, node.inputs);
    assembler.narrow(result, range);
    Some(result)
}

fn learn(assembler: &mut Assembler, node: Node, _: Value) {
    use Comparison::*;
    let (Op::Guard(_, outcome, _), Some((comparison, first, second))) =
        (node.op, comparison(assembler, node))
    else {
        return;
    };
    let (mut left, mut right) = ((node.inputs[0], first), (node.inputs[1], second));
    if !outcome {
        (left, right) = (right, left);
    }
    // Now `left` is at least `gap` less than `right`.
    let gap = i64::from(matches!(comparison, Less | Below) == outcome);
    let is_unsigned = matches!(comparison, Below | BelowOrEqual);
    if is_unsigned && right.1.is_within(Range::INDEX) {
        left.1 = left.1.clamped_to(Range::INDEX);
    }
    if !left.1.union(right.1).is_within(if is_unsigned {
        Range::UINT32
    } else {
        Range::INT32
    }) {
        return;
    }
    let (narrow_left, narrow_right) = match comparison {
        Equal if outcome => (right.1, left.1),
        Equal => (left.1.without_end(right.1), right.1.without_end(left.1)),
        _ => (
            Range::new(left.1.min, (right.1.max - gap).max(left.1.min)),
            Range::new((left.1.min + gap).min(right.1.max), right.1.max),
        ),
    };
    assembler.narrow(left.0, narrow_left);
    assembler.narrow(right.0, narrow_right);
}
