//! What can be saved on young objects until the collector may next run.
//!
//! Allocation folding gives several objects one bump of the pointer and one check of the limit.
//! The heap must be walkable whenever it is collected, so a group also ends where the code may be
//! left. And a store into an object that is still young needs no write barrier.

use smallvec::SmallVec;
use upshift_abi::translation::VirtualKind;
use upshift_ir::{Barrier, Op, Value, allocation_layout};

use super::{Assembler, Node, Reducer};

pub const ALLOCATIONS: Reducer = Reducer {
    name: "allocations",
    reduce: fold,
    learn: follow_group,
};
pub const BARRIERS: Reducer = Reducer {
    name: "barriers",
    reduce: remove_barrier,
    learn: follow_young,
};

const MOST_FOLDED_BYTES: u16 = 512;

#[derive(Default)]
pub struct Allocations {
    /// The allocation that the next one can be folded into, and its bytes so far.
    group: Option<(Value, u16)>,
    young: SmallVec<[Value; 4]>,
}

fn size(kind: VirtualKind, contents: &[Value]) -> u16 {
    let (header, item) = allocation_layout(kind);
    (header + item * contents.len() as i32)
        .try_into()
        .unwrap_or(u16::MAX)
}

fn fold(assembler: &mut Assembler, node: Node) -> Option<Value> {
    let (Op::Allocate(kind, false, _), Some((first, used))) =
        (node.op, assembler.allocations.group)
    else {
        return None;
    };
    let size = size(kind, node.inputs);
    let total = used
        .checked_add(size)
        .filter(|&total| total <= MOST_FOLDED_BYTES)?;
    if let Op::Allocate(_, _, spare) = &mut assembler.graph.operation_mut(first).op {
        *spare += size;
    }
    assembler.allocations.group = Some((first, total));
    Some(assembler.emit(
        Op::AllocateFolded(kind, used),
        &[&[first], node.inputs].concat(),
    ))
}

fn follow_group(assembler: &mut Assembler, node: Node, result: Value) {
    match node.op {
        Op::Allocate(kind, false, _) => {
            assembler.allocations.group = Some((result, size(kind, node.inputs)))
        }
        op if op.may_collect() || op.may_deoptimize() => assembler.allocations.group = None,
        _ => {}
    }
}

fn remove_barrier(assembler: &mut Assembler, node: Node) -> Option<Value> {
    let Op::Store(access, Barrier::Old | Barrier::Pointer | Barrier::Full) = node.op else {
        return None;
    };
    let is_young = assembler.allocations.young.contains(&node.inputs[0]);
    is_young.then(|| assembler.emit(Op::Store(access, Barrier::None), node.inputs))
}

fn follow_young(assembler: &mut Assembler, node: Node, result: Value) {
    let young = &mut assembler.allocations.young;
    if node.op.may_collect() {
        young.clear();
    }
    if let Op::Allocate(_, false, _) | Op::AllocateFolded(..) | Op::AllocateElements(_) = node.op {
        young.push(result);
    }
}
