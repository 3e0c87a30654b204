//! Loops, built optimistically.
//!
//! The header assumes that each variable keeps the form and type that it came in with, and that the
//! body writes nothing. If the back edge shows otherwise, the assumptions widen, the graph is
//! truncated and the loop is built again. They only widen and are remembered, so an inner loop
//! does not start afresh when its outer one does.
//!
//! A small innermost loop has its first turn peeled off. The checks and loads of that turn dominate
//! the loop proper, which so loses all that are invariant.

use upshift_ir::{Conversion, Op, Representation, Value};

use super::frames::Values;
use super::merges::{Edge, Form};
use super::state::{State, Writes};
use super::{Builder, Flow, Unreachable, knowledge};
use crate::function::Loop;
use crate::types::{Range, Type};

const MOST_PEELED_BYTES: u32 = 900;
const MOST_PEELED_OPERATIONS: usize = 700;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Variable {
    form: Form,
    kind: Type,
    /// It comes in as anything, but the loop makes it a number, so it is checked on entry.
    is_speculated: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Assumptions {
    /// By register.
    variables: Vec<Option<Variable>>,
    writes: Writes,
    /// The body changes or allocates an object that was virtual on entry.
    disturbs_virtuals: bool,
    is_not_peeled: bool,
    /// The back edge turned out to be unreachable.
    runs_once: bool,
}

/// All that rebuilding has to undo.
struct Savepoint {
    graph: upshift_ir::Mark,
    knowledge: knowledge::Mark,
    block: upshift_ir::BlockId,
    state: State,
    facts: usize,
    inlined_size: u32,
}

impl Builder<'_> {
    /// Builds a loop from its header. Only its pending exits go on from there.
    pub(super) fn build_loop(&mut self, index: usize) {
        let function = self.function().clone();
        let found = &function.loops[index];
        let key = (self.frame().path, found.back_edge);
        let mut assumptions = self.assumptions.remove(&key).unwrap_or_default();
        assumptions.runs_once = false;
        assumptions.variables.resize(found.assigned.len(), None);
        let first_block = self.graph.block_count();
        let outer_writes = std::mem::take(&mut self.state.writes);

        self.prepare_header(found);
        if self.peel(found, &mut assumptions).is_ok() {
            loop {
                let savepoint = self.save();
                if self.try_loop(found, &mut assumptions).unwrap_or(true) {
                    break;
                }
                self.restore(savepoint);
                self.prepare_header(found);
            }
        }
        self.for_each_edge_list(|edges| {
            let exits = edges
                .iter_mut()
                .filter(|edge| edge.block.index() >= first_block);
            exits.for_each(|edge| edge.state.writes.add(outer_writes));
        });
        self.assumptions.insert(key, assumptions);
    }

    fn prepare_header(&mut self, found: &Loop) {
        let frame = self.frames.last_mut().expect("a frame is being built");
        frame.offset = found.header;
        frame.clear_dead(&mut self.state.values[frame.base..], found.header);
        self.state.snapshots = self
            .reachable_snapshots(&self.state, &[&self.state.values])
            .into_vec();
        self.origin.site = self.function().site;
        self.origin.offset = found.back_edge;
    }

    /// Builds one turn, up to the back edge.
    fn build_body(&mut self, found: &Loop) -> Flow {
        self.build_range(found.header, found.back_edge);
        self.merge_pending(found.back_edge)?;
        self.prepare_header(found);
        Ok(())
    }

    fn peel(&mut self, found: &Loop, assumptions: &mut Assumptions) -> Flow {
        if assumptions.is_not_peeled
            || !found.is_innermost
            || found.end - found.header > MOST_PEELED_BYTES
        {
            return Ok(());
        }
        let savepoint = self.save();
        self.build_body(found)?;
        assumptions.writes.add(self.state.writes);
        let built = savepoint.graph.operations..self.graph.operation_count();
        let has_loop =
            |index| self.graph.op(Value::operation(index)) == Some(Op::StackCheck(false));
        if built.len() > MOST_PEELED_OPERATIONS
            || self.state.writes == Writes::EVERYTHING
            || built.clone().any(has_loop)
        {
            assumptions.is_not_peeled = true;
            self.restore(savepoint);
            self.prepare_header(found);
        } else {
            self.inlined_size = savepoint.inlined_size;
        }
        Ok(())
    }

    /// Tells whether the assumptions held. It fails if the loop is never entered.
    fn try_loop(&mut self, found: &Loop, assumptions: &mut Assumptions) -> Flow<bool> {
        if assumptions.runs_once {
            self.build_body(found)?;
            // Knowing more has opened a path, so leave the second turn to the interpreter.
            return self.deoptimize(upshift_abi::optimized::Reason::WrongValue);
        }
        let base = self.frame().base;
        let is_variable =
            |&index: &usize| found.assigned[index] && self.state.values[base + index].is_some();
        let variables: Vec<usize> = (0..found.assigned.len()).filter(is_variable).collect();
        let entries = self.enter_loop(&variables, assumptions)?;
        let header = self.graph.new_block();
        self.end_block(Op::Goto, &[], &[header]);
        self.bind(header);
        let mut phis = Values::new();
        for (&index, entry) in variables.iter().zip(entries) {
            let variable = assumptions.variables[index].expect("entering sets it");
            let phi = self.append(Op::Phi(variable.form.representation()), &[entry, entry]);
            if variable.form >= Form::TaggedNumber {
                self.declare(phi, variable.kind);
            } else if variable.form == Form::Index {
                self.declare_range(phi, Range::INDEX);
            }
            self.state.values[base + index] = phi;
            phis.push(phi);
        }
        self.state.forget(assumptions.writes);
        self.state.checkpoint = Value::NONE;
        let snapshots = self.state.snapshots.clone();
        self.append_stack_check(false);

        if self.build_body(found).is_err() {
            assumptions.runs_once = true;
            return Ok(false);
        }
        let before = assumptions.clone();
        assumptions.writes.add(self.state.writes);
        assumptions.disturbs_virtuals |= snapshots
            .iter()
            .any(|snapshot| !self.state.snapshots.contains(snapshot));
        for (&index, &phi) in variables.iter().zip(&phis) {
            self.widen(
                &mut assumptions.variables[index],
                self.state.values[base + index],
                phi,
            );
        }
        if *assumptions != before {
            return Ok(false);
        }
        for (&index, &phi) in variables.iter().zip(&phis) {
            let value = self.convert(self.state.values[base + index], self.representation(phi));
            self.graph.inputs_mut(phi)[1] = value;
        }
        if snapshots
            .iter()
            .any(|snapshot| !self.state.snapshots.contains(snapshot))
        {
            assumptions.disturbs_virtuals = true;
            return Ok(false);
        }
        self.end_block(Op::Goto, &[], &[header]);
        Ok(true)
    }

    /// Gives the variables' first values, in the forms that the header assumes.
    fn enter_loop(&mut self, variables: &[usize], assumptions: &mut Assumptions) -> Flow<Values> {
        let base = self.frame().base;
        if assumptions.disturbs_virtuals {
            while let Some(&snapshot) = self.state.snapshots.last() {
                self.materialize(self.graph.inputs(snapshot)[0]);
            }
        }
        let mut entries = Values::new();
        for &index in variables {
            let mut value = self.state.values[base + index];
            let assumed = &mut assumptions.variables[index];
            if let Some(variable) = assumed.filter(|variable| variable.is_speculated)
                && self.representation(value) == Representation::Tagged
                && self.may_be(value, Type::NUMBER)
            {
                value = match variable.form {
                    Form::Index | Form::Int32 => self.checked_int32(value, true)?,
                    Form::Tagged => value,
                    _ => self.checked_float64(value, false)?,
                };
            }
            let variable = self.join_variable(*assumed, value);
            *assumed = Some(variable);
            entries.push(self.convert(value, variable.form.representation()));
        }
        Ok(entries)
    }

    fn join_variable(&self, assumed: Option<Variable>, value: Value) -> Variable {
        let (form, mut kind) = (self.form_of(value), self.type_of(value));
        // Finer distinctions are seldom worth another pass.
        for class in [Type::NUMBER, Type::STRING] {
            if kind.intersects(class) {
                kind |= class;
            }
        }
        match assumed {
            None => Variable {
                form,
                kind,
                is_speculated: false,
            },
            Some(assumed) => Variable {
                form: assumed.form.join(form),
                kind: assumed.kind | kind,
                ..assumed
            },
        }
    }

    fn widen(&self, assumed: &mut Option<Variable>, value: Value, phi: Value) {
        let mut variable = self.join_variable(*assumed, value);
        let entry = self.graph.inputs(phi)[0];
        if variable.form.representation() == Representation::Tagged
            && !variable.is_speculated
            && entry.is_operation()
            && self.may_be(entry, Type::NUMBER)
            && self.may_speculate()
            && let Ok(Some(form)) = self.computed_form(value, phi, 4)
        {
            variable = Variable {
                form: form.join(Form::Int32),
                kind: Type::NUMBER,
                is_speculated: true,
            };
        }
        *assumed = Some(variable);
    }

    /// The form of the numbers that the loop computes for a variable, if that is all it does to it.
    fn computed_form(&self, value: Value, phi: Value, depth: u32) -> Flow<Option<Form>> {
        use Conversion::*;
        match self.graph.op(value) {
            _ if value == phi => Ok(None),
            Some(Op::Convert(TagSmi | TagInt32 | TagUint32 | TagFloat64)) => {
                Ok(Some(self.form_of(self.graph.inputs(value)[0])))
            }
            Some(Op::Phi(Representation::Tagged)) if depth > 0 && value > phi => {
                let mut inputs = self.graph.inputs(value).iter();
                inputs.try_fold(None, |joined: Option<Form>, &input| {
                    let form = self.computed_form(input, phi, depth - 1)?;
                    Ok(joined.into_iter().chain(form).reduce(Form::join))
                })
            }
            _ => match self.form_of(value) {
                Form::Tagged | Form::TaggedNumber => Err(Unreachable),
                form => Ok(Some(form)),
            },
        }
    }

    fn save(&self) -> Savepoint {
        Savepoint {
            graph: self.graph.mark(),
            knowledge: self.knowledge.mark(),
            block: self.block.expect("a loop is reachable"),
            state: self.state.clone(),
            facts: self.heap.facts.len(),
            inlined_size: self.inlined_size,
        }
    }

    fn restore(&mut self, savepoint: Savepoint) {
        let mark = savepoint.graph;
        self.graph.truncate(mark);
        self.knowledge.truncate(savepoint.knowledge);
        self.knowledge.enter(&self.graph, savepoint.block);
        self.block = Some(savepoint.block);
        self.state = savepoint.state;
        self.heap.facts.truncate(savepoint.facts);
        self.inlined_size = savepoint.inlined_size;
        self.dispatches.clear();
        self.for_each_edge_list(|edges| edges.retain(|edge| edge.block.index() < mark.blocks));
        for frame in &mut self.frames {
            frame.pending.retain(|_, edges| !edges.is_empty());
            frame.described = Value::NONE;
        }
    }

    fn for_each_edge_list(&mut self, mut visit: impl FnMut(&mut Vec<Edge>)) {
        for frame in &mut self.frames {
            frame
                .pending
                .values_mut()
                .chain([&mut frame.returns])
                .for_each(&mut visit);
        }
    }
}
