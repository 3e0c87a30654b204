//! Instruction selection: patterns of operations that one instruction does.

use upshift_abi::Tagged;
use upshift_ir::{Comparison, Condition, Constant, Conversion, Effects, IntegerOp, Op, Value};

use super::{Assembler, Node, Reducer, learn_nothing};
use crate::ranges::Range;
use crate::top::assembler::Values;

pub const SELECTION: Reducer = Reducer {
    name: "selection",
    reduce,
    learn: learn_nothing,
};

fn reduce(assembler: &mut Assembler, node: Node) -> Option<Value> {
    use IntegerOp::*;
    plain_bits(assembler, node).or_else(|| match node.op {
        Op::Integer(Or | Xor) => {
            let [first, second] = [node.inputs[0], node.inputs[1]];
            rotation(assembler, first, second).or_else(|| rotation(assembler, second, first))
        }
        _ => bit_test(assembler, node).or_else(|| compare_smi(assembler, node)),
    })
}

/// The machine does not tell signed from unsigned, so what only wants bits needs no conversion.
fn plain_bits(assembler: &mut Assembler, Node { op, inputs }: Node) -> Option<Value> {
    let wants_bits = matches!(
        op,
        Op::Integer(_) | Op::Checked(_) | Op::Load(_) | Op::Store(..) | Op::Convert(_)
    ) || op.condition().is_some();
    let graph = &assembler.graph;
    let is_cast = |&input: &Value| {
        matches!(
            graph.op(input),
            Some(Op::Convert(Conversion::AsInt32 | Conversion::AsUint32))
        )
    };
    (wants_bits && inputs.iter().any(is_cast)).then_some(())?;
    let uncast = |input: &Value| {
        if is_cast(input) {
            graph.inputs(*input)[0]
        } else {
            *input
        }
    };
    let inputs: Values = inputs.iter().map(uncast).collect();
    Some(assembler.emit(op, &inputs))
}

/// `x << n | x >>> 32 - n`
fn rotation(assembler: &mut Assembler, high: Value, low: Value) -> Option<Value> {
    let &[value, count] = assembler.inputs_if(high, Op::Integer(IntegerOp::ShiftLeft))? else {
        return None;
    };
    let &[same, rest] = assembler.inputs_if(low, Op::Integer(IntegerOp::ShiftRightUnsigned))?
    else {
        return None;
    };
    let bits = (assembler.graph.as_int32(count)? & 31) + (assembler.graph.as_int32(rest)? & 31);
    (value == same && bits == 32)
        .then(|| assembler.emit(Op::Integer(IntegerOp::RotateLeft), &[value, count]))
}

/// `(x & mask) === 0`
fn bit_test(assembler: &mut Assembler, Node { op, inputs }: Node) -> Option<Value> {
    let is_zero_test = op.condition()? == Condition::Word32(Comparison::Equal)
        && assembler.graph.as_int32(inputs[1]) == Some(0);
    let masked = Values::from_slice(
        assembler
            .inputs_if(inputs[0], Op::Integer(IntegerOp::And))
            .filter(|_| is_zero_test)?,
    );
    let op = match op {
        Op::Test(_, outcome) => Op::Test(Condition::NoBits, outcome),
        Op::TestBit(_, outcome) => Op::TestBit(Condition::NoBits, outcome),
        Op::Guard(_, outcome, reason) => Op::Guard(Condition::NoBits, outcome, reason),
        _ => Op::Branch(Condition::NoBits),
    };
    Some(assembler.emit(op, &masked))
}

/// A Smi that was untagged only just now, to be compared with a constant, need not be.
fn compare_smi(assembler: &mut Assembler, Node { op, inputs }: Node) -> Option<Value> {
    let Condition::Word32(_) = op.condition()? else {
        return None;
    };
    let graph = &assembler.graph;
    let side = usize::from(inputs[0].is_constant());
    let smi = assembler.inputs_if(inputs[side], Op::Convert(Conversion::UntagSmi))?[0];
    let constant = graph
        .as_int32(inputs[1 - side])
        .filter(|&constant| Range::SMI.has(constant.into()))?;
    let mut since = (inputs[side].index() + 1..graph.operation_count()).map(Value::operation);
    since
        .all(|value| graph.operation(value).op.effects() == Effects::Describes)
        .then_some(())?;
    let mut tagged = [smi; 2];
    tagged[1 - side] = assembler
        .graph
        .constant(Constant::Tagged(Tagged::from_smi(constant)));
    Some(assembler.emit(op, &tagged))
}
