//! Removes operations whose results nothing needs, by marking from those that must stay.
//!
//! The builder leaves much for this: a test whose branch asks the question itself, a checked sum
//! whose only use was truncated, a number that was boxed and unboxed again.

use upshift_ir::{Callee, Graph, Op, Value};

/// A function that calls no other and is no bigger than this fits in the stack's reserve.
const MOST_UNCHECKED_OPERATIONS: usize = 400;

/// How far `rests_on_a_check` looks before it assumes so.
const MOST_OPERATIONS_DEEP: u32 = 3;

/// Whether a number is an integer in its range only thanks to a check, which goes if the number is
/// unused. Whatever is concluded from that range without using the number must `Retain` it.
pub fn rests_on_a_check(graph: &Graph, value: Value) -> bool {
    rests_within(graph, value, MOST_OPERATIONS_DEEP)
}

fn rests_within(graph: &Graph, value: Value, depth: u32) -> bool {
    match graph.op(value) {
        Some(Op::Checked(_) | Op::Narrow(_) | Op::Phi(_)) => true,
        Some(Op::Integer(_) | Op::Convert(_)) => {
            let mut inputs = graph.inputs(value).iter();
            depth == 0 || inputs.any(|&input| rests_within(graph, input, depth - 1))
        }
        _ => false,
    }
}

pub fn remove(graph: &mut Graph) {
    let values = (0..graph.operation_count()).map(Value::operation);
    let may_recurse = |value| {
        let operation = graph.operation(value);
        matches!(operation.op, Op::Call(callee) if operation.state.is_some() && !matches!(callee, Callee::Entry(_)))
    };
    let is_leaf = graph.operation_count() <= MOST_UNCHECKED_OPERATIONS
        && graph.unoptimized_frame_size <= 1024
        && !values.clone().any(may_recurse);
    let mut pending = Vec::new();
    for value in values {
        let operation = graph.operation_mut(value);
        operation.is_live &=
            operation.op.is_required() && !(is_leaf && operation.op == Op::StackCheck(true));
        if operation.is_live {
            pending.push(value);
        }
    }
    while let Some(value) = pending.pop() {
        let count = graph.inputs(value).len();
        for index in 0..=count {
            let input = graph.inputs(value).get(index).copied();
            let input = input.unwrap_or(graph.operation(value).state);
            if input.is_operation() && !graph.operation(input).is_live {
                graph.operation_mut(input).is_live = true;
                pending.push(input);
            }
        }
    }
}
