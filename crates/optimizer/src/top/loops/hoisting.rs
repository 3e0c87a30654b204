//! Invariant code motion, for what peeling has not removed: outer loops and large ones.
//!
//! Only what every turn runs is moved. A check that moves may fail although the loop would have run
//! no turn; that is held against the loop, whose checks then stay.
//!
//! The graph does not say which check makes a load safe. So nothing that reads memory moves past a
//! check that stays on every turn's way, if that check is about a tagged value from outside the loop.
//! Nor does it move past any check of its own inputs: two arms may each check an object, so that
//! nothing checks it after they meet, and a constant's shape can change like any other.

use rustc_hash::FxHashSet;
use upshift_ir::{Alias, Condition, Effects, Graph, Op, Representation, Value};

use super::{Loop, LoopRewriter, Plan};
use crate::top::copier::{Copier, Fate};

pub const HOISTING: LoopRewriter = LoopRewriter {
    name: "hoisting",
    rewrite,
};

fn rewrite(copier: &mut Copier, found: &Loop, _: &mut Plan) {
    // Across a call, a value would only move from the code to the stack.
    if found.has_calls() {
        return;
    }
    let old = copier.old;
    let mut may_read = !found.writes.touches(Alias::Shape);
    let mut checked = FxHashSet::default();
    let mut spine = found.spine.iter().peekable();
    for &block in &old.order()[found.blocks.clone()] {
        let is_on_spine = spine.next_if_eq(&&block).is_some();
        for value in old.live_operations(block) {
            let (op, inputs) = (old.operation(value).op, old.inputs(value));
            let is_invariant = |&input: &Value| {
                !found.defines(input) || copier.fates[input.index()] == Fate::Hoisted
            };
            if copier.fates[value.index()] == Fate::Hoisted {
                continue;
            }
            let is_safe = may_read && inputs.first().is_none_or(|first| !checked.contains(first));
            if is_on_spine
                && inputs.iter().all(is_invariant)
                && may_move(old, found, value, is_safe)
            {
                copier.copy_here(value);
                copier.fates[value.index()] = Fate::Hoisted;
                continue;
            }
            if op.may_deoptimize() || op.condition().is_some() {
                checked.extend(
                    inputs
                        .first()
                        .filter(|&&first| old.representation(first) == Representation::Tagged)
                        .copied(),
                );
            }
            if !is_on_spine {
                continue;
            }
            let next = spine.peek().map(|&&next| old.block(next));
            let decides_the_rest = next.is_some_and(|next| next.predecessors.len() == 1);
            let is_about_outside = |input: &Value| {
                input.is_operation()
                    && is_invariant(input)
                    && old.representation(*input) == Representation::Tagged
            };
            may_read &= match op {
                Op::Switch(..) => !decides_the_rest,
                Op::Branch(_) => !(decides_the_rest && inputs.iter().any(is_about_outside)),
                _ => !(op.may_deoptimize() && inputs.iter().any(is_about_outside)),
            };
        }
    }
}

fn may_move(graph: &Graph, found: &Loop, value: Value, may_read: bool) -> bool {
    let op = graph.operation(value).op;
    if op.may_collect() || (op.may_deoptimize() && !found.may_speculate) {
        return false;
    }
    match op {
        Op::Integer(_)
        | Op::Checked(_)
        | Op::Float(_)
        | Op::FloatFunction(_)
        | Op::Convert(_)
        | Op::Narrow(_) => true,
        Op::Load(access) => {
            may_read && !graph.inputs(value)[1].is_some() && !found.writes.touches(access.alias)
        }
        Op::Unbox(..) => may_read,
        _ if op.effects() == Effects::Control => false,
        _ => op.condition().is_some_and(|condition| {
            may_read || matches!(condition, Condition::Word32(_) | Condition::IsSmi)
        }),
    }
}
