//! Addressing modes: in `a[i + 1]` the constant becomes part of the address. The index is known to
//! be in bounds, so this is right whenever `i` itself is not negative.

use upshift_ir::{Access, CheckedOp, IntegerOp, Op, Value};

use super::{Assembler, Node, Reducer, learn_nothing};
use crate::ranges::Range;
use crate::top::assembler::Values;

pub const ADDRESSING: Reducer = Reducer {
    name: "addressing",
    reduce,
    learn: learn_nothing,
};

const MOST_ITEMS: u32 = 1 << 16;

fn reduce(assembler: &mut Assembler, Node { op, inputs }: Node) -> Option<Value> {
    let (Op::Load(access) | Op::Store(access, _)) = op else {
        return None;
    };
    let graph = &assembler.graph;
    let (Op::Integer(IntegerOp::Add) | Op::Checked(CheckedOp::Add)) = graph.op(inputs[1])? else {
        return None;
    };
    let terms = graph.inputs(inputs[1]);
    let items = graph
        .as_int32(terms[1])
        .filter(|items| items.unsigned_abs() < MOST_ITEMS)?;
    assembler
        .range_of(terms[0])
        .is_within(Range::INDEX)
        .then_some(())?;

    let offset = access
        .offset
        .checked_add(items * i32::from(access.memory.size()))?;
    let access = Access { offset, ..access };
    let mut inputs = Values::from_slice(inputs);
    inputs[1] = terms[0];
    let op = match op {
        Op::Store(_, barrier) => Op::Store(access, barrier),
        _ => Op::Load(access),
    };
    Some(assembler.emit(op, &inputs))
}
