//! Removes a store that a later one in its block overwrites before anything can see it: a load, the
//! deoptimiser or the collector. Adding three properties so changes the shape only once.

use smallvec::SmallVec;
use upshift_ir::{Access, Graph, Op, Value};

use crate::dead_code;

const MOST_PENDING_STORES: usize = 16;

pub fn remove(graph: &mut Graph) {
    let mut has_removed = false;
    // Going backwards: the places that are about to be overwritten.
    let mut pending = SmallVec::<[(Access, Value, Value); MOST_PENDING_STORES]>::new();
    for value in (0..graph.operation_count()).rev().map(Value::operation) {
        let operation = graph.operation(value);
        match operation.op {
            _ if !operation.is_live => {}
            Op::Store(access, _) => {
                let place = (access, graph.inputs(value)[0], graph.inputs(value)[1]);
                if pending.contains(&place) {
                    graph.operation_mut(value).is_live = false;
                    has_removed = true;
                } else if pending.len() < MOST_PENDING_STORES {
                    pending.push(place);
                }
            }
            Op::Retain => {}
            Op::Load(read) => pending.retain(|(access, ..)| access.alias != read.alias),
            op if op.is_required()
                || op.may_deoptimize()
                || op.may_collect()
                || op.condition().is_some() =>
            {
                pending.clear()
            }
            _ => {}
        }
    }
    if has_removed {
        dead_code::remove(graph);
    }
}
