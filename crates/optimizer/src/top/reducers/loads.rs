//! Load elimination: a load gives what the last load or store at its address did, and a check of a
//! shape what the last one did, unless something in between may have written there.
//!
//! Unlike the builder it also follows typed arrays, which may all share their memory.

use upshift_ir::{Access, Alias, Condition, MemoryType, Op, Value};

use super::{Assembler, Node, Reducer, answered, first_inputs};
use crate::effects::Writes;
use crate::top::assembler::Fact;

pub const LOADS: Reducer = Reducer {
    name: "loads",
    reduce,
    learn,
};

fn reduce(assembler: &mut Assembler, node: Node) -> Option<Value> {
    if let Op::Load(_) = node.op {
        return assembler.find_fact(node.op, first_inputs(node));
    }
    let condition @ Condition::HasShape(_) = node.op.condition()? else {
        return None;
    };
    let outcome = assembler.find_fact(Op::Branch(condition), first_inputs(node))?;
    answered(
        assembler,
        node.op,
        assembler.graph.as_int32(outcome) == Some(1),
    )
}

fn learn(assembler: &mut Assembler, node: Node, result: Value) {
    let (op, result, alias) = match node.op {
        Op::Load(access) if !access.alias.is_immutable() => (node.op, result, access.alias),
        Op::Guard(condition @ Condition::HasShape(_), outcome, _) => (
            Op::Branch(condition),
            assembler.int32(outcome.into()),
            Alias::Shape,
        ),
        Op::Store(access, _) => {
            let (address, value) = (first_inputs(node), node.inputs[3]);
            assembler
                .facts
                .retain(|fact| !overwrites(access, address, fact));
            let is_kept_whole = matches!(
                access.memory,
                MemoryType::Tagged | MemoryType::Float64 | MemoryType::Int32 | MemoryType::Uint32
            );
            if !is_kept_whole
                || assembler.graph.representation(value) != access.memory.representation()
            {
                return;
            }
            (Op::Load(access), value, access.alias)
        }
        op => return assembler.forget(Writes::of_operation(op)),
    };
    assembler.note_fact(Fact {
        op,
        inputs: first_inputs(node),
        result,
        depends_on: Writes::of(alias),
    });
}

fn overwrites(access: Access, address: [Value; 2], fact: &Fact) -> bool {
    let Op::Load(known) = fact.op else {
        return access.alias == Alias::Shape;
    };
    let is_apart =
        fact.inputs == address && known.memory == access.memory && known.offset != access.offset;
    known.alias == access.alias && !is_apart
}
