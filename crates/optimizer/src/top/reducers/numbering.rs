//! Value numbering: an operation whose result depends on its inputs alone is replaced by a twin that
//! dominates it.

use upshift_ir::IntegerOp::{Add, And, Multiply, Or, Xor};
use upshift_ir::{Condition, Effects, Op, Value};

use super::{Assembler, Node, Reducer, first_inputs};

pub const NUMBERING: Reducer = Reducer {
    name: "numbering",
    reduce,
    learn,
};

fn key(node: Node) -> Option<(Op, [Value; 3])> {
    let is_pure = node.op.effects() == Effects::Pure || matches!(node.op, Op::Unbox(..));
    let may_change = matches!(node.op.condition(), Some(Condition::HasShape(_)));
    let mut inputs = first_inputs(node);
    if matches!(node.op, Op::Integer(Add | Multiply | And | Or | Xor)) {
        inputs[..2].sort_unstable();
    }
    (is_pure && !may_change).then_some((node.op, inputs))
}

fn reduce(assembler: &mut Assembler, node: Node) -> Option<Value> {
    assembler.results.get(&assembler.path, &key(node)?)
}

fn learn(assembler: &mut Assembler, node: Node, result: Value) {
    if let Some(key) = key(node) {
        assembler.results.insert(&assembler.path, key, result);
    }
}
