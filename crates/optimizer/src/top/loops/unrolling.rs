//! Unrolling. A small counted loop gets a copy in front of it that runs several turns for each test
//! and each check of the limit word. The loop itself then runs those that are left.

use upshift_ir::{CheckedOp, Comparison, Condition, IntegerOp, Op};

use super::{Loop, LoopRewriter, Plan};
use crate::top::copier::{Copier, Turn};

pub const UNROLLING: LoopRewriter = LoopRewriter {
    name: "unrolling",
    rewrite,
};

/// A bigger loop gains little, and its copies crowd the registers.
const MOST_OPERATIONS: usize = 26;
const COPIES: i32 = 4;

fn rewrite(copier: &mut Copier, found: &Loop, plan: &mut Plan) {
    // With branches in the body, the test is a small part of a turn.
    let is_straight = found.only_exit().is_some() && found.spine.len() == found.blocks.len();
    let Some(counter) = found
        .counter(copier.old, MOST_OPERATIONS)
        .filter(|_| is_straight)
    else {
        return;
    };
    let Some(last) = plan.count(copier, found, counter).map(|turns| turns.last) else {
        return;
    };

    let [one, whole_rounds] = [1, -COPIES].map(|integer| copier.new.int32(integer));
    let count = copier.new.emit(Op::Checked(CheckedOp::Add), &[last, one]);
    let unrolled = copier
        .new
        .emit(Op::Integer(IntegerOp::And), &[count, whole_rounds]);
    let end = found.value_at(copier, &plan.entries, counter.phi, unrolled);

    let (header, phis) = copier.open_loop(found, &plan.entries);
    copier.take_state_of(found.check);
    copier.copy_here(found.check);
    let inputs = [copier.copy_of(counter.phi), end];
    let branch = copier
        .new
        .append(Op::Branch(Condition::Word32(Comparison::Equal)), &inputs);
    let successors = copier.new.add_successors(branch, 2);

    copier.new.bind(successors[1]);
    let values = (0..COPIES).try_fold(phis.clone(), |values, _| {
        copier.redefine(&found.phis, &values);
        copier.copy_turn(found, Turn::Unchecked)
    });
    copier.close_loop(found, header, values);
    copier.new.bind(successors[0]);
    plan.entries = phis;
}
