//! Virtual objects: partial escape analysis as the graph is built.
//!
//! A new object is only a snapshot of its fields. Loads read that and stores make another, until it
//! is passed to something that needs it to exist. Then it is allocated whole, with no barrier and no
//! store overwritten. If that never happens, only the deoptimiser ever makes it.

use upshift_abi::entry::Entry;
use upshift_abi::translation::VirtualKind;
use upshift_abi::view::Fact;
use upshift_abi::{HOLE_NAN, InstanceType, frame, immortal, layout};
use upshift_ir::{Access, Alias, Barrier, Callee, Constant, Op, Value};

use super::Builder;
use super::frames::Values;
use super::state::State;
use crate::types::Type;

/// Each one makes every frame state bigger, so beyond this the oldest are allocated.
const MOST_VIRTUAL_OBJECTS: usize = 24;

impl Builder<'_> {
    pub(super) fn is_virtual(&self, value: Value) -> bool {
        matches!(self.graph.op(value), Some(Op::Virtual))
    }

    /// What a virtual object has become, if the current bytecode has allocated it.
    pub(super) fn resolve(&self, value: Value) -> Value {
        let allocated = self
            .state
            .allocated
            .iter()
            .find(|(object, _)| *object == value);
        allocated.map_or(value, |&(_, real)| real)
    }

    /// None if it is not virtual there.
    pub(super) fn snapshot_in(&self, state: &State, object: Value) -> Value {
        let snapshot = state
            .snapshots
            .iter()
            .rfind(|&&snapshot| self.graph.inputs(snapshot)[0] == object);
        snapshot.copied().unwrap_or(Value::NONE)
    }

    /// Whether a phi can't stand for this one of an object's contents: a shape, or a double's hole.
    pub(super) fn is_fixed_word(&self, state: &State, object: Value, index: usize) -> bool {
        match self.contents_in(state, object) {
            Some((VirtualKind::Words, _)) => index == 0,
            Some((_, contents)) => matches!(
                self.graph.as_constant(contents[index]),
                Some(Constant::Tagged(immortal::HOLE) | Constant::Float64(HOLE_NAN))
            ),
            None => false,
        }
    }

    /// The contents of two virtual objects, each in its state, if phis can make up the difference.
    pub(super) fn alike_contents(
        &self,
        states: [&State; 2],
        objects: [Value; 2],
    ) -> Option<[&[Value]; 2]> {
        let (kind, first) = self.contents_in(states[0], objects[0])?;
        let (other_kind, second) = self.contents_in(states[1], objects[1])?;
        let may_differ =
            |index| (0..2).all(|side| !self.is_fixed_word(states[side], objects[side], index));
        let is_alike = kind == other_kind
            && first.len() == second.len()
            && (0..first.len()).all(|index| first[index] == second[index] || may_differ(index));
        is_alike.then_some([first, second])
    }

    /// The kind and the contents of an object that is still virtual.
    pub(super) fn contents(&self, object: Value) -> Option<(VirtualKind, &[Value])> {
        self.contents_in(&self.state, object)
    }

    pub(super) fn contents_in(
        &self,
        state: &State,
        object: Value,
    ) -> Option<(VirtualKind, &[Value])> {
        if !self.is_virtual(object) {
            return None;
        }
        let snapshot = self.snapshot_in(state, object);
        match self.graph.op(snapshot)? {
            Op::Snapshot(kind) => Some((kind, &self.graph.inputs(snapshot)[1..])),
            _ => None,
        }
    }

    pub(super) fn reachable_snapshots(&self, state: &State, roots: &[&[Value]]) -> Values {
        let mut found = Values::new();
        if state.snapshots.is_empty() {
            return found;
        }
        let visit = |values: &[Value], found: &mut Values| {
            for &object in values.iter().filter(|&&value| self.is_virtual(value)) {
                let snapshot = self.snapshot_in(state, object);
                if !found.contains(&snapshot) {
                    found.push(snapshot);
                }
            }
        };
        roots.iter().for_each(|values| visit(values, &mut found));
        let mut next = 0;
        while let Some(&snapshot) = found.get(next) {
            visit(&self.graph.inputs(snapshot)[1..], &mut found);
            next += 1;
        }
        found
    }

    /// The contents may be in any representation.
    pub(super) fn new_virtual(
        &mut self,
        kind: VirtualKind,
        contents: &[Value],
        class: Type,
    ) -> Value {
        let object = self.append(Op::Virtual, &[]);
        self.declare(object, class);
        let inputs: Values = [object]
            .into_iter()
            .chain(contents.iter().map(|&value| self.resolve(value)))
            .collect();
        let snapshot = self.append(Op::Snapshot(kind), &inputs);
        self.state.snapshots.push(snapshot);
        object
    }

    /// Whether an object with these contents should start old.
    fn is_pretenured(&mut self, kind: VirtualKind, contents: &[Value]) -> bool {
        let shape = (contents.first())
            .filter(|_| kind == VirtualKind::Words)
            .and_then(|&shape| self.as_object(shape))
            .filter(|&shape| self.heap.instance_type(shape) == InstanceType::Object);
        shape.is_some_and(|shape| {
            self.heap.assume(Fact::Generation(shape));
            self.heap.is_pretenured(shape)
        })
    }

    /// Call this between bytecodes.
    pub(super) fn limit_virtuals(&mut self) {
        if self.state.snapshots.len() > MOST_VIRTUAL_OBJECTS {
            let frame = self.frames.last().expect("a frame is being built");
            frame.clear_dead(&mut self.state.values[frame.base..], frame.offset);
            self.state.snapshots = self
                .reachable_snapshots(&self.state, &[&self.state.values])
                .into_vec();
            while self.state.snapshots.len() > MOST_VIRTUAL_OBJECTS * 2 / 3 {
                self.materialize(self.graph.inputs(self.state.snapshots[0])[0]);
            }
        }
        self.state.allocated.clear();
    }

    fn update_snapshot(&mut self, position: usize, change: impl FnOnce(&mut [Value])) {
        let old = self.state.snapshots[position];
        let mut inputs = Values::from_slice(self.graph.inputs(old));
        change(&mut inputs);
        self.state.snapshots[position] = self.append(self.graph.operation(old).op, &inputs);
    }

    pub(super) fn set_virtual_field(&mut self, object: Value, index: usize, value: Value) {
        let value = self.resolve(value);
        let position = self
            .state
            .snapshots
            .iter()
            .rposition(|&snapshot| self.graph.inputs(snapshot)[0] == object);
        self.update_snapshot(position.expect("the object is virtual"), |inputs| {
            inputs[1 + index] = value
        });
    }

    /// Makes sure that a value exists at run time.
    pub(super) fn materialize(&mut self, value: Value) -> Value {
        if !self.is_virtual(value) {
            return value;
        }
        let mut cycles = Vec::new();
        let real = self.allocate(value, false, &mut cycles);
        for (holder, index, object) in cycles {
            let inputs = [
                self.resolve(holder),
                Value::NONE,
                Value::NONE,
                self.resolve(object),
            ];
            let access = Access::tagged(4 * index as i32, Alias::Internal);
            self.append(Op::Store(access, Barrier::Pointer), &inputs);
        }
        real
    }

    /// `cycles` gets the fields that refer to an object whose allocation is under way.
    fn allocate(
        &mut self,
        object: Value,
        holder_is_old: bool,
        cycles: &mut Vec<(Value, usize, Value)>,
    ) -> Value {
        let Some((kind, contents)) = self.contents(object) else {
            return self.resolve(object);
        };
        let mut contents = Values::from_slice(contents);
        let is_old = holder_is_old || self.is_pretenured(kind, &contents);
        let snapshot = self.snapshot_in(&self.state, object);
        self.state.snapshots.retain(|&other| other != snapshot);
        for (index, value) in contents.iter_mut().enumerate() {
            if self.is_virtual(*value) {
                *value = self.allocate(*value, is_old, cycles);
            }
            *value = if self.is_virtual(*value) {
                cycles.push((object, index, *value));
                self.undefined()
            } else if kind == VirtualKind::Words {
                self.tagged(*value)
            } else if self.as_tagged(*value) == Some(immortal::HOLE) {
                self.graph.constant(Constant::Float64(HOLE_NAN))
            } else {
                self.known_float64(*value)
            };
        }
        let real = match kind {
            VirtualKind::StrictArguments | VirtualKind::SloppyArguments => {
                self.allocate_own_arguments(kind)
            }
            _ => self.append(Op::Allocate(kind, is_old, 0), &contents),
        };
        self.declare(real, self.type_of(object));
        if kind == VirtualKind::Words
            && self.is(real, Type::OBJECT)
            && let Some(shape) = self.as_object(contents[0])
        {
            self.note_shapes(real, &[shape]);
        }
        self.rename(object, real);
        self.state.allocated.push((object, real));
        real
    }

    /// Makes all that refers to a virtual object refer to another value.
    pub(super) fn rename(&mut self, object: Value, name: Value) {
        let replace = |values: &mut [Value]| {
            values
                .iter_mut()
                .filter(|value| **value == object)
                .for_each(|value| *value = name)
        };
        replace(&mut self.state.values);
        for position in 0..self.state.snapshots.len() {
            if self
                .graph
                .inputs(self.state.snapshots[position])
                .contains(&object)
            {
                self.update_snapshot(position, replace);
            }
        }
    }

    fn allocate_own_arguments(&mut self, kind: VirtualKind) -> Value {
        let arguments = self
            .graph
            .constant(Constant::FrameAddress(frame::FIRST_ARGUMENT));
        let count = self.argument_count();
        let (Some(map), VirtualKind::SloppyArguments) =
            (self.frames[0].function.parameter_map, kind)
        else {
            return self.append(
                Op::Call(Callee::Entry(Entry::CreateUnmappedArguments)),
                &[arguments, count],
            );
        };
        let (closure, map) = (self.state.values[0], self.int32(map.0 as i32));
        let context = self.load_immutable(closure, layout::Function::context);
        self.append(
            Op::Call(Callee::Entry(Entry::CreateMappedArguments)),
            &[arguments, count, closure, context, map],
        )
    }
}
