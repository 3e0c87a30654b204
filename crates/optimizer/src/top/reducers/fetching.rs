//! Keeps in registers, from one call to the next, the values that otherwise live in memory:
//! arguments, constants that no instruction can hold, and whatever a call has spilled.
//!
//! The back end would load such a value at each use. A `Fetch` is a short-lived copy that serves
//! all the uses up to the next call.

use upshift_ir::{Callee, Constant, Op, Value};

use super::{Assembler, Node, Reducer};
use crate::effects::Writes;
use crate::top::assembler::{Fact, Values};

pub const FETCHING: Reducer = Reducer {
    name: "fetching",
    reduce,
    learn,
};

/// Gives an operation's inputs with those that are worth it fetched, if any are.
pub fn fetch_inputs(assembler: &mut Assembler, Node { op, inputs }: Node) -> Option<Values> {
    let copies_from_anywhere = matches!(
        op,
        Op::Fetch(_)
            | Op::Call(_)
            | Op::Allocate(..)
            | Op::AllocateFolded(..)
            | Op::Return
            | Op::Retain
    );
    let is_worth_fetching = |assembler: &Assembler, index: usize| {
        let (graph, input) = (&assembler.graph, inputs[index]);
        let is_owner = index == 2 && matches!(op, Op::Load(_) | Op::Store(..));
        let is_wide = matches!(
            graph.as_constant(input),
            Some(Constant::Float64(_) | Constant::Word(_) | Constant::Young(_))
        );
        let is_spilled = input.is_operation() && input.index() < assembler.first_since_call;
        !is_owner && (is_wide || is_spilled || matches!(graph.op(input), Some(Op::FrameSlot(..))))
    };
    if copies_from_anywhere || !(0..inputs.len()).any(|index| is_worth_fetching(assembler, index)) {
        return None;
    }
    let mut fetched = Values::from_slice(inputs);
    for (index, input) in fetched.iter_mut().enumerate() {
        if is_worth_fetching(assembler, index) {
            *input = fetch(assembler, *input);
        }
    }
    Some(fetched)
}

fn fetch(assembler: &mut Assembler, value: Value) -> Value {
    let (op, inputs) = (
        Op::Fetch(assembler.graph.representation(value)),
        [value, Value::NONE],
    );
    assembler.find_fact(op, inputs).unwrap_or_else(|| {
        let result = assembler.append(op, &[value]);
        assembler.note_fact(Fact {
            op,
            inputs,
            result,
            depends_on: Writes::REGISTERS,
        });
        result
    })
}

fn reduce(assembler: &mut Assembler, node: Node) -> Option<Value> {
    let inputs = fetch_inputs(assembler, node)?;
    Some(assembler.emit(node.op, &inputs))
}

fn learn(assembler: &mut Assembler, node: Node, result: Value) {
    if let Op::Call(callee) = node.op
        && !matches!(callee, Callee::Math(_) | Callee::Leaf(_))
    {
        assembler.first_since_call = result.index();
    }
    assembler.forget(Writes::of_operation(node.op));
}
