//! Hoists bounds and overflow checks out of counted loops. An index that is linear in the turn is
//! in bounds on every turn if it is on the first and on the last, so it is checked just there.
//!
//! If that fails, so would the loop have, unless it left early. Either way the failure is held
//! against the loop, which keeps its checks the next time.

use upshift_ir::Comparison::{Below, BelowOrEqual, Less, LessOrEqual};
use upshift_ir::{CheckedOp, Condition, Graph, Op, Value};

use super::{Loop, LoopRewriter, Plan};
use crate::ranges::result_range;
use crate::top::assembler::Assembler;
use crate::top::copier::{Copier, Fate};

pub const PREDICATION: LoopRewriter = LoopRewriter {
    name: "predication",
    rewrite,
};

const MOST_OPERATIONS: usize = 200;

fn can_prove(graph: &Graph, found: &Loop, value: Value) -> bool {
    let inputs = graph.inputs(value);
    match graph.operation(value).op {
        // It stands for a path that the loop has not taken yet, and may well take later.
        Op::Guard(_, _, reason) if reason.is_soft() => false,
        // These hold for an interval of indices.
        Op::Guard(Condition::Word32(Less | LessOrEqual), ..)
        | Op::Guard(Condition::Word32(Below | BelowOrEqual), true, _) => {
            found.is_linear(graph, inputs[0]) && !found.defines(inputs[1])
        }
        Op::Checked(CheckedOp::Add | CheckedOp::Subtract | CheckedOp::MultiplyLoosely) => {
            found.is_linear(graph, value)
        }
        // Any other factor may give -0 in the middle.
        Op::Checked(CheckedOp::Multiply) => {
            matches!(graph.as_int32(inputs[1]), Some(1..)) && found.is_linear(graph, value)
        }
        _ => false,
    }
}

fn rewrite(copier: &mut Copier, found: &Loop, plan: &mut Plan) {
    let old = copier.old;
    let Some(counter) = found.counter(old, MOST_OPERATIONS) else {
        return;
    };
    let body = found.spine[1..]
        .iter()
        .flat_map(|&block| old.live_operations(block));
    let checks: Vec<Value> = body.filter(|&value| can_prove(old, found, value)).collect();
    // A lone increment is checked more cheaply where it is.
    if checks.len() < 2 {
        return;
    }
    let Some(last) = plan.count(copier, found, counter).map(|turns| turns.last) else {
        return;
    };
    for turn in [copier.new.int32(0), last] {
        for &check in &checks {
            let op = old.operation(check).op;
            if let Op::Guard(..) = op {
                let inputs = [0, 1].map(|index| {
                    found.value_at(copier, &plan.entries, old.inputs(check)[index], turn)
                });
                copier.new.emit(op, &inputs);
            } else {
                let result = found.value_at(copier, &plan.entries, check, turn);
                copier.new.emit(Op::Retain, &[result]);
            }
            copier.fates[check.index()] = Fate::Proven;
        }
    }
}

/// Emits what is left of a check that can't fail, and notes what it would have shown.
pub fn emit_proven(assembler: &mut Assembler, op: Op, inputs: &[Value]) -> Value {
    let checked = match op {
        Op::Checked(checked) => checked,
        Op::Guard(condition, outcome, _) => {
            assembler.assume(condition, inputs, outcome);
            return Value::NONE;
        }
        _ => unreachable!("{op:?} can't be proven"),
    };
    let range = result_range(op, |index| assembler.range_of(inputs[index]));
    let result = assembler.emit(Op::Integer(checked.wrapping()), inputs);
    assembler.narrow(result, range);
    result
}
