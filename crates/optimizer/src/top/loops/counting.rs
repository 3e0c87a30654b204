//! Counted loops, and values that are linear in the number of the turn.
//!
//! Such a value can be worked out for any turn before the loop starts. That is done with checked
//! arithmetic, so a value that passes at the first turn and at the last is exact at all between.

use smallvec::SmallVec;
use upshift_abi::optimized::Reason;
use upshift_ir::{
    BlockId, CheckedOp, Comparison, Condition, Graph, IntegerOp, Op, Representation, Value,
};

use super::{Loop, Plan};
use crate::ranges::Range;
use crate::top::assembler::{Join, Values};
use crate::top::copier::Copier;

const MOST_TERMS_DEEP: u32 = 5;

/// `phi + amount` or `phi - amount` on every turn, where the amount is from outside the loop.
#[derive(Clone, Copy)]
struct Step {
    rises: bool,
    amount: Value,
}

/// The test of a counted loop: it stays while `left < right`, or `<=`.
#[derive(Clone, Copy)]
pub struct Counter {
    comparison: Comparison,
    left: Value,
    right: Value,
    /// The variable on one side, which moves towards the other.
    pub phi: Value,
    step: Step,
}

/// The count, in the new graph.
pub struct Turns {
    /// The number of the last turn, counting from 0.
    pub last: Value,
    /// Where the code goes if there is no turn, and the phis' values there.
    skipped: Option<(BlockId, Values)>,
}

/// An operation as exact arithmetic. A shift's second input is still its count.
fn exact_op(graph: &Graph, value: Value) -> Option<CheckedOp> {
    Some(match graph.op(value)? {
        Op::Integer(IntegerOp::Add) | Op::Checked(CheckedOp::Add) => CheckedOp::Add,
        Op::Integer(IntegerOp::Subtract) | Op::Checked(CheckedOp::Subtract) => CheckedOp::Subtract,
        Op::Integer(IntegerOp::Multiply)
        | Op::Checked(CheckedOp::Multiply | CheckedOp::MultiplyLoosely) => {
            CheckedOp::MultiplyLoosely
        }
        Op::Integer(IntegerOp::ShiftLeft)
            if matches!(graph.as_int32(graph.inputs(value)[1]), Some(0..31)) =>
        {
            CheckedOp::MultiplyLoosely
        }
        _ => return None,
    })
}

impl Loop {
    fn is_signed_invariant(&self, graph: &Graph, value: Value) -> bool {
        !self.defines(value) && graph.representation(value) == Representation::Int32
    }

    fn step(&self, graph: &Graph, phi: Value) -> Option<Step> {
        (self.phis.contains(&phi) && graph.representation(phi) == Representation::Int32)
            .then_some(())?;
        let next = graph.inputs(phi)[1];
        let (rises, amount) = match (exact_op(graph, next)?, graph.inputs(next)) {
            (CheckedOp::Add, &[left, amount] | &[amount, left]) if left == phi => (true, amount),
            (CheckedOp::Subtract, &[left, amount]) if left == phi => (false, amount),
            _ => return None,
        };
        self.is_signed_invariant(graph, amount)
            .then_some(Step { rises, amount })
    }

    pub(super) fn is_linear(&self, graph: &Graph, value: Value) -> bool {
        self.is_linear_within(graph, value, MOST_TERMS_DEEP)
    }

    fn is_linear_within(&self, graph: &Graph, value: Value, depth: u32) -> bool {
        if self.is_signed_invariant(graph, value) || self.step(graph, value).is_some() {
            return true;
        }
        let Some(op) = exact_op(graph, value).filter(|_| depth > 0) else {
            return false;
        };
        let inputs = graph.inputs(value);
        let is_square =
            op == CheckedOp::MultiplyLoosely && inputs.iter().all(|&input| self.defines(input));
        !is_square
            && inputs
                .iter()
                .all(|&input| self.is_linear_within(graph, input, depth - 1))
    }

    /// None unless it is a small innermost loop whose turns can be counted in advance.
    pub(super) fn counter(&self, graph: &Graph, most_operations: usize) -> Option<Counter> {
        use Comparison::*;
        let is_suitable = self.is_innermost
            && self.may_speculate
            && !self.has_calls()
            && self.size <= most_operations;
        let test = self.test.filter(|_| is_suitable)?;
        let Condition::Word32(comparison) = graph.operation(test.branch).op.condition()? else {
            return None;
        };
        let (comparison, left, right) = match (comparison, test.stays_if, graph.inputs(test.branch))
        {
            (Less | LessOrEqual | Below, true, &[left, right]) => (comparison, left, right),
            (Less, false, &[left, right]) => (LessOrEqual, right, left),
            (LessOrEqual, false, &[left, right]) => (Less, right, left),
            _ => return None,
        };
        let is_left = self.defines(left);
        let (moving, bound) = if is_left {
            (left, right)
        } else {
            (right, left)
        };
        let phi = match exact_op(graph, moving) {
            Some(CheckedOp::Add | CheckedOp::Subtract)
                if !self.defines(graph.inputs(moving)[1]) =>
            {
                graph.inputs(moving)[0]
            }
            _ => moving,
        };
        let step = self.step(graph, phi)?;
        let amount = graph.as_int32(step.amount).unwrap_or(1);
        let approaches = ((amount > 0) == step.rises) == is_left && !matches!(amount, 0 | i32::MIN);
        let is_countable = approaches
            && self.is_signed_invariant(graph, bound)
            && self.is_linear(graph, moving)
            && (is_left || comparison != Below);
        is_countable.then_some(Counter {
            comparison,
            left,
            right,
            phi,
            step,
        })
    }

    /// Works out a linear value for a turn, whose number is in the new graph.
    pub(super) fn value_at(
        &self,
        copier: &mut Copier,
        entries: &[Value],
        value: Value,
        turn: Value,
    ) -> Value {
        let old = copier.old;
        if !self.defines(value) {
            return copier.copy_of(value);
        }
        if let Some(Step { rises, amount }) = self.step(old, value) {
            let entry = entries[self
                .phis
                .iter()
                .position(|&phi| phi == value)
                .expect("it is a phi")];
            let amount = copier.copy_of(amount);
            if copier.new.graph.as_int32(turn) == Some(0) {
                return entry;
            }
            let distance = copier
                .new
                .emit(Op::Checked(CheckedOp::MultiplyLoosely), &[turn, amount]);
            let op = if rises {
                CheckedOp::Add
            } else {
                CheckedOp::Subtract
            };
            return copier.new.emit(Op::Checked(op), &[entry, distance]);
        }
        let mut inputs =
            [0, 1].map(|index| self.value_at(copier, entries, old.inputs(value)[index], turn));
        if let (Some(Op::Integer(IntegerOp::ShiftLeft)), Some(count)) =
            (old.op(value), old.as_int32(old.inputs(value)[1]))
        {
            inputs[1] = copier.new.int32(1 << count);
        }
        copier.new.emit(
            Op::Checked(exact_op(old, value).expect("it is linear")),
            &inputs,
        )
    }
}

impl Plan {
    /// Counts the turns, unless that has been done. None if there are certainly none.
    pub(super) fn count(
        &mut self,
        copier: &mut Copier,
        found: &Loop,
        counter: Counter,
    ) -> Option<&Turns> {
        if self.turns.is_none() {
            self.turns = Turns::count(copier, found, &self.entries, counter);
        }
        self.turns.as_ref()
    }
}

impl Turns {
    fn count(
        copier: &mut Copier,
        found: &Loop,
        entries: &[Value],
        counter: Counter,
    ) -> Option<Self> {
        let [zero, one] = [0, 1].map(|integer| copier.new.int32(integer));
        let sides = [counter.left, counter.right];
        let [left, right] = sides.map(|side| found.value_at(copier, entries, side, zero));
        let skipped = match copier
            .new
            .branch(Condition::Word32(counter.comparison), &[left, right])
        {
            Err(false) => return None,
            Err(true) => None,
            Ok([entered, skipped]) => {
                copier.new.bind(entered);
                Some((skipped, Values::from_slice(entries)))
            }
        };

        let amount = copier.copy_of(counter.step.amount);
        let new = &mut copier.new;
        let at_most = Op::Guard(
            Condition::Word32(Comparison::LessOrEqual),
            true,
            Reason::Overflow,
        );
        let speed = match copier.old.as_int32(counter.step.amount) {
            Some(constant) => new.int32(constant.abs()),
            None => {
                new.emit(at_most, &[one, amount]);
                amount
            }
        };
        if counter.comparison == Comparison::Below {
            new.emit(at_most, &[zero, right]);
        }
        let gap = if counter.comparison == Comparison::LessOrEqual {
            zero
        } else {
            one
        };
        let distance = new.emit(Op::Checked(CheckedOp::Subtract), &[right, left]);
        let distance = new.emit(Op::Integer(IntegerOp::Subtract), &[distance, gap]);
        new.narrow(distance, Range::INDEX);
        let last = new.emit(Op::Integer(IntegerOp::Divide), &[distance, speed]);

        // The test that ends the loop must be exact too.
        let count = new.emit(Op::Checked(CheckedOp::Add), &[last, one]);
        let ends = sides.map(|side| found.value_at(copier, entries, side, count));
        copier.new.emit(Op::Retain, &ends);
        Some(Self { last, skipped })
    }

    /// Joins the path that has no turn. Gives the phis' values for the loop that follows.
    pub(super) fn rejoin(self, copier: &mut Copier, found: &Loop, entries: &[Value]) -> Values {
        let Some((skipped, first_entries)) = self.skipped else {
            return Values::from_slice(entries);
        };
        let mut join = Join::default();
        copier.new.goto(&mut join, entries);
        copier.new.bind(skipped);
        copier.new.goto(&mut join, &first_entries);
        let phis: SmallVec<[Op; 8]> = found
            .phis
            .iter()
            .map(|&phi| copier.old.operation(phi).op)
            .collect();
        copier.new.bind_join(join, &phis)
    }
}
