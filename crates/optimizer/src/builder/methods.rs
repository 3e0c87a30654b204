//! Polymorphic methods. The load notes which function each shape has, and the call gives each its
//! own case, which may be inlined.

use upshift_abi::plan::Action;
use upshift_abi::view::Fact;
use upshift_abi::{CellState, InstanceType, Tagged};
use upshift_bytecode::{Instruction, decode};
use upshift_ir::{Blame, Op, Representation, Value};

use super::calls::Call;
use super::merges::Join;
use super::properties::Case;
use super::{Builder, Flow};

/// A method that was loaded from a receiver with several shapes: for each, which function it is.
pub struct Dispatch {
    pub callee: Value,
    pub receiver: Value,
    pub cases: Vec<Case<Tagged>>,
    /// The state's count before the load.
    pub shape_changes: u32,
    /// The load has checked nothing, and `callee` only stands in. This is the load to blame.
    pub deferred: Option<Blame>,
}

impl Builder<'_> {
    pub(super) fn note_dispatch(&mut self, dispatch: Dispatch) {
        // Only the calls whose arguments are still being evaluated matter.
        if self.dispatches.len() == 8 {
            self.dispatches.remove(0);
        }
        self.dispatches.push(dispatch);
    }

    /// Whether all that happens to the current bytecode's result is that it is called, and nothing
    /// before that has an effect or a frame state.
    fn is_called_at_once(&self) -> bool {
        use Instruction::*;
        let function = self.function();
        let first = decode(&function.bytecode.code, self.frame().next_offset);
        let Star { destination } = first.instruction else {
            return false;
        };
        let (held, mut next) = (destination.0, first);
        let next_merge = self
            .frame()
            .pending
            .keys()
            .next()
            .copied()
            .unwrap_or(u32::MAX);
        let mut is_in_accumulator = true;
        loop {
            next = decode(&function.bytecode.code, next.next_offset);
            match next.instruction {
                CallMethod { callee, .. }
                | CallMethod0 { callee, .. }
                | CallMethod1 { callee, .. }
                | CallMethod2 { callee, .. } => {
                    let is_dead_afterwards = !function
                        .liveness
                        .before(next.next_offset)
                        .has_index(function.bytecode.registers.index_of(held));
                    return callee == held && is_dead_afterwards && next.offset < next_merge;
                }
                Mov { source, .. } | Ldar { source } if source == held => return false,
                Star { .. } if is_in_accumulator => return false,
                Mov { .. } | Star { .. } => {}
                Ldar { .. }
                | LdaZero {}
                | LdaSmi { .. }
                | LdaConstant { .. }
                | LdaUndefined {}
                | LdaNull {}
                | LdaTrue {}
                | LdaFalse {} => is_in_accumulator = false,
                _ => return false,
            }
        }
    }

    /// Leaves the choice among constant methods to the call, so that the shape is only tested once.
    pub(super) fn defer_method(&mut self, receiver: Value, cases: &[Case]) -> Option<Value> {
        let method = |case: &Case| match case.action {
            Action::Cell(cell) if self.cell_state(cell) == CellState::Constant => Some(cell),
            _ => None,
        };
        let cells: Vec<Tagged> = cases.iter().map(method).collect::<Option<_>>()?;
        (cases.len() > 1 && !self.is_virtual(receiver) && self.is_called_at_once()).then_some(())?;
        let mut methods = Vec::new();
        for (case, cell) in cases.iter().zip(cells) {
            let value = self.load_cell(cell);
            let action = self
                .as_object(value)
                .filter(|&method| self.heap.is_a(method, InstanceType::Function))?;
            methods.push(Case {
                shapes: case.shapes.clone(),
                action,
            });
        }
        self.checkpoint();
        let undefined = self.undefined();
        let callee = self.append(Op::Fetch(Representation::Tagged), &[undefined]);
        self.note_dispatch(Dispatch {
            callee,
            receiver,
            cases: methods,
            shape_changes: self.state.shape_changes,
            deferred: Some(self.origin),
        });
        Some(callee)
    }

    /// Whether the receiver still has the shape that chose its method. The code comes to rely on it.
    fn has_kept_shape(&mut self, dispatch: &Dispatch) -> bool {
        let shapes = dispatch.cases.iter().flat_map(|case| &case.shapes);
        let is_known = self.known_shapes(dispatch.receiver).is_some_and(|known| {
            known.len() == shapes.clone().count()
                && shapes.clone().all(|shape| known.contains(shape))
        });
        if !is_known || dispatch.shape_changes == self.state.shape_changes {
            return is_known;
        }
        // It may have gone from one of them to another.
        let are_stable = shapes.clone().all(|&shape| self.heap.is_stable(shape));
        if are_stable {
            shapes.for_each(|&shape| self.heap.assume(Fact::Stable(shape)));
        }
        are_stable
    }

    /// Gives each of a polymorphic method's functions its own call, which may be inlined.
    pub(super) fn call_each(&mut self, dispatch: &Dispatch, mut call: Call) -> Flow<Value> {
        call.frequency /= dispatch.cases.len() as f32;
        let is_unchanged = dispatch.receiver == call.arguments[0] && self.has_kept_shape(dispatch);
        let origin = self.origin;
        let build = |this: &mut Self, case: &Case<Tagged>| {
            let load = std::mem::replace(&mut this.origin, origin);
            let callee = this.constant(case.action);
            let result = this.call_value(Call {
                callee,
                ..call.clone()
            });
            this.origin = load;
            result
        };
        if is_unchanged || dispatch.deferred.is_some() {
            self.origin = dispatch.deferred.unwrap_or(origin);
            let cases = dispatch.cases.iter().map(|case| Case {
                shapes: case.shapes.clone(),
                action: case.action,
            });
            return self.dispatch(dispatch.receiver, cases.collect(), |this, case| {
                build(this, case)
            });
        }
        let (last, others) = dispatch.cases.split_last().expect("a dispatch has cases");
        let mut join = Join::default();
        let mut build_others = |this: &mut Self| {
            others.iter().try_for_each(|case| {
                let question = this.is_constant(dispatch.callee, case.action);
                this.case(&mut join, question, |this| build(this, case))
            })
        };
        let result = build_others(self).and_then(|()| build(self, last));
        self.arrive(&mut join, result);
        self.finish(join)
    }
}
