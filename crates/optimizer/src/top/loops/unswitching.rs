//! Unswitching: a branch whose question is the same on every turn is asked once, before the loop,
//! and each answer gets its own copy. Branch elimination removes the branch from both.

use smallvec::SmallVec;
use upshift_ir::{Condition, Effects, Op, Representation, Value};

use super::{Loop, LoopRewriter, Plan};
use crate::top::assembler::{Join, Values};
use crate::top::copier::{Copier, Fate};

pub const UNSWITCHING: LoopRewriter = LoopRewriter {
    name: "unswitching",
    rewrite,
};

const MOST_OPERATIONS: usize = 150;

/// A branch that is invariant, and safe to take anywhere since it reads no memory.
fn find_branch(copier: &Copier, found: &Loop) -> Option<(Condition, Value)> {
    let old = copier.old;
    let is_invariant =
        |&input: &Value| !found.defines(input) || copier.fates[input.index()] == Fate::Hoisted;
    found.spine[1..].iter().find_map(|&block| {
        let branch = old.block(block).terminator();
        let condition = old.operation(branch).op.condition()?;
        let is_safe = matches!(
            condition,
            Condition::Word32(_)
                | Condition::Float64(_)
                | Condition::IsSmi
                | Condition::IsNullish
                | Condition::IsTruthy { .. }
                | Condition::NoBits
        );
        (is_safe && old.inputs(branch).iter().all(is_invariant)).then_some((condition, branch))
    })
}

fn rewrite(copier: &mut Copier, found: &Loop, plan: &mut Plan) {
    let is_small = found.is_innermost && found.size <= MOST_OPERATIONS && !found.has_calls();
    let (true, Some(test), Some((condition, branch))) =
        (is_small, found.only_exit(), find_branch(copier, found))
    else {
        return;
    };
    let old = copier.old;
    let inputs = copier.copies_of(old.inputs(branch));
    let Ok(versions) = copier.new.branch(condition, &inputs) else {
        return;
    };

    let has_result = |&value: &Value| {
        let op = old.operation(value).op;
        op.representation() != Representation::None && op.effects() != Effects::Describes
    };
    let results: Values = old
        .live_operations(found.header)
        .filter(has_result)
        .collect();
    let mut after = Join::default();
    for version in versions {
        copier.new.bind(version);
        copier.copy_loop(found, &plan.entries);
        let exit = std::mem::take(&mut copier.joins[test.exit.index()]);
        if exit.is_reached() {
            copier.new.bind_join(exit, &[]);
            let values = copier.copies_of(&results);
            copier.new.goto(&mut after, &values);
        }
    }
    if after.is_reached() {
        let phis: SmallVec<[Op; 8]> = results
            .iter()
            .map(|&value| Op::Phi(old.representation(value)))
            .collect();
        let merged = copier.new.bind_join(after, &phis);
        copier.redefine(&results, &merged);
        copier.jump(found.header, test.exit);
    }
    plan.is_copied = true;
}
