//! Constant folding and algebra. The builder has done most of it; this is for what the other
//! reducers and the copies of loops bring to light.
//!
//! Constants move to the outside of wrapping sums, so `2 * (i + 1) + k` shares `2 * i + k` with its
//! neighbour in an unrolled loop, and the rest can become part of an address.

use upshift_ir::{
    CheckedOp, Comparison, Condition, Constant, Conversion, FloatOp, IntegerOp, Narrowing, Op,
    Representation, Unboxed, Value,
};

use super::{Assembler, Node, Reducer, answered, learn_nothing};
use crate::ranges::{Range, fold};

pub const FOLDING: Reducer = Reducer {
    name: "folding",
    reduce,
    learn: learn_nothing,
};

fn reduce(assembler: &mut Assembler, Node { op, inputs }: Node) -> Option<Value> {
    match op {
        Op::Integer(op) => integer(assembler, op, inputs[0], inputs[1]),
        Op::Checked(op) => match (op, assembler.graph.as_int32(inputs[1])?) {
            (CheckedOp::Add | CheckedOp::Subtract, 0)
            | (CheckedOp::Multiply | CheckedOp::MultiplyLoosely, 1) => {
                Some(signed(assembler, inputs[0]))
            }
            _ => None,
        },
        Op::Float(FloatOp::Divide) => divide_by_power_of_two(assembler, inputs[0], inputs[1]),
        Op::Convert(Conversion::UntagSmi) => untag(assembler, inputs[0]),
        Op::Unbox(Unboxed::Float64, _) => {
            Some(assembler.inputs_if(inputs[0], Op::Convert(Conversion::TagFloat64))?[0])
        }
        _ if op.condition() == Some(Condition::Word32(Comparison::Equal)) => {
            let is_tagged = |input| assembler.graph.representation(input) == Representation::Tagged;
            let is_decided = inputs[0] == inputs[1]
                || inputs
                    .iter()
                    .all(|&input| input.is_constant() && is_tagged(input));
            is_decided.then_some(())?;
            if !is_tagged(inputs[0]) {
                assembler.rely_on_integers(&inputs[..1]);
            }
            answered(assembler, op, inputs[0] == inputs[1])
        }
        _ => None,
    }
}

fn signed(assembler: &mut Assembler, word: Value) -> Value {
    match assembler.graph.representation(word) {
        Representation::Int32 => word,
        _ => assembler.emit(Op::Convert(Conversion::AsInt32), &[word]),
    }
}

fn with_constant(assembler: &mut Assembler, op: IntegerOp, left: Value, right: i32) -> Value {
    let right = assembler.int32(right);
    assembler.emit(Op::Integer(op), &[left, right])
}

/// The two parts of a wrapping sum with a constant.
fn split_sum(assembler: &Assembler, value: Value) -> Option<(Value, i32)> {
    let inputs = assembler.inputs_if(value, Op::Integer(IntegerOp::Add))?;
    Some((inputs[0], assembler.graph.as_int32(inputs[1])?))
}

fn integer(assembler: &mut Assembler, op: IntegerOp, left: Value, right: Value) -> Option<Value> {
    use IntegerOp::*;
    let graph = &assembler.graph;
    Some(match (op, graph.as_int32(left), graph.as_int32(right)) {
        (_, Some(left), Some(right)) => {
            let result = i32::try_from(fold(op, left, right) as i64).ok()?;
            assembler.int32(result)
        }
        (Add | Multiply | And | Or | Xor, Some(_), None) => {
            assembler.emit(Op::Integer(op), &[right, left])
        }
        (Add | Or | Xor | ShiftLeft | ShiftRight, _, Some(0)) | (Multiply | Divide, _, Some(1)) => {
            signed(assembler, left)
        }
        (Subtract, _, Some(constant)) => {
            with_constant(assembler, Add, left, constant.wrapping_neg())
        }
        (Multiply, _, Some(factor @ 2..)) if factor.count_ones() == 1 => {
            with_constant(assembler, ShiftLeft, left, factor.ilog2() as i32)
        }
        (Divide | Remainder, _, Some(divisor @ 2..))
            if divisor.count_ones() == 1 && assembler.range_of(left).is_within(Range::INDEX) =>
        {
            match op {
                Divide => with_constant(assembler, ShiftRight, left, divisor.ilog2() as i32),
                _ => with_constant(assembler, And, left, divisor - 1),
            }
        }
        (Add, _, Some(constant)) => {
            let (rest, inner) = split_sum(assembler, left)?;
            with_constant(assembler, Add, rest, inner.wrapping_add(constant))
        }
        (ShiftLeft | Multiply, _, Some(constant)) => {
            let (rest, inner) = split_sum(assembler, left)?;
            let scaled = with_constant(assembler, op, rest, constant);
            with_constant(assembler, Add, scaled, fold(op, inner, constant) as i32)
        }
        (Add, None, None) => {
            let (terms, constant) = match (split_sum(assembler, left), split_sum(assembler, right))
            {
                (Some((left, constant)), _) => ([left, right], constant),
                (_, Some((right, constant))) => ([left, right], constant),
                _ => return None,
            };
            let sum = assembler.emit(Op::Integer(Add), &terms);
            with_constant(assembler, Add, sum, constant)
        }
        _ => return None,
    })
}

/// The reciprocal of a power of two is exact, so multiplying by it rounds in the same way.
fn divide_by_power_of_two(
    assembler: &mut Assembler,
    dividend: Value,
    divisor: Value,
) -> Option<Value> {
    let Constant::Float64(bits) = assembler.graph.as_constant(divisor)? else {
        return None;
    };
    let reciprocal = f64::from_bits(bits).recip();
    (bits.trailing_zeros() >= f64::MANTISSA_DIGITS - 1 && reciprocal.is_normal()).then(|| {
        let factor = assembler
            .graph
            .constant(Constant::Float64(reciprocal.to_bits()));
        assembler.emit(Op::Float(FloatOp::Multiply), &[dividend, factor])
    })
}

fn untag(assembler: &mut Assembler, smi: Value) -> Option<Value> {
    if let Some(Constant::Tagged(constant)) = assembler.graph.as_constant(smi) {
        return Some(assembler.int32(constant.as_smi()?));
    }
    let is_tagging = matches!(
        assembler.graph.op(smi)?,
        Op::Convert(Conversion::TagSmi) | Op::Narrow(Narrowing::Int32ToSmi)
    );
    is_tagging.then(|| signed(assembler, assembler.graph.inputs(smi)[0]))
}
