//! Edges, and the merging of their states into phis.
//!
//! Each edge has a block of its own, which is only filled in when the merge is reached. By then all
//! of a phi's inputs are known, so it gets its best representation at once, and each edge converts
//! its value and allocates the virtual objects that can't stay virtual.

use smallvec::SmallVec;
use upshift_ir::{BlockId, Op, Representation, Value};

use super::conditions::Question;
use super::frames::Values;
use super::state::{KnownShapes, State};
use super::{Builder, Flow, Unreachable};
use crate::ranges::Range;
use crate::types::Type;

pub struct Edge {
    /// Not bound yet.
    pub block: BlockId,
    pub state: State,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Jump,
    /// A branch got this answer.
    Answer(Question, bool),
    /// A call threw.
    Exception,
}

/// How a value would best be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// From 0 to 2³¹ - 1, so either integer representation will do.
    Index,
    Int32,
    Uint32,
    TaggedNumber,
    Float64,
    Tagged,
}

impl Form {
    pub fn join(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Int32, Self::Uint32) => Self::Float64,
            (_, wider) => wider,
        }
    }

    pub fn representation(self) -> Representation {
        match self {
            Self::Index | Self::Int32 => Representation::Int32,
            Self::Uint32 => Representation::Uint32,
            Self::Float64 => Representation::Float64,
            Self::TaggedNumber | Self::Tagged => Representation::Tagged,
        }
    }
}

/// Something that differs between the edges.
#[derive(Clone, Copy)]
enum Place {
    Value(usize),
    /// An input of a virtual object's snapshot.
    Field(Value, usize),
}

struct Column {
    place: Place,
    form: Form,
    /// All its inputs are tagged already, so unboxing would only add work.
    is_tagged: bool,
    inputs: Values,
    kind: Type,
    range: Option<Range>,
    shapes: Option<KnownShapes>,
}

/// A result for each of several paths through one bytecode.
#[derive(Default)]
pub struct Join(pub Vec<Edge>);

impl Builder<'_> {
    /// Ends the block with a jump.
    pub(super) fn leave(&mut self) -> Edge {
        let block = self.graph.new_block();
        self.end_block(Op::Goto, &[], &[block]);
        Edge {
            block,
            state: std::mem::take(&mut self.state),
            cause: Cause::Jump,
        }
    }

    pub(super) fn follow(&mut self, edge: Edge) {
        self.bind(edge.block);
        let finished = std::mem::replace(&mut self.state, edge.state);
        if finished.values.capacity() > 0 {
            self.spare_states.push(finished);
        }
        match edge.cause {
            Cause::Jump => {}
            Cause::Answer(question, outcome) => self.learn(question, outcome),
            Cause::Exception => {
                let exception = self.append(Op::Exception, &[]);
                if self.accumulator().is_some() {
                    self.set_accumulator(exception);
                }
            }
        }
    }

    /// Ends one path, unless it has ended already.
    pub(super) fn arrive(&mut self, join: &mut Join, result: Flow<Value>) {
        if let Ok(value) = result {
            self.state.values.push(self.resolve(value));
            join.0.push(self.leave());
        }
    }

    pub(super) fn finish(&mut self, join: Join) -> Flow<Value> {
        self.merge(join.0)?;
        self.state.values.pop().ok_or(Unreachable)
    }

    pub(super) fn form_of(&self, value: Value) -> Form {
        let integer = || {
            if self.range_of(value).is_within(Range::INDEX) {
                Form::Index
            } else {
                Form::Int32
            }
        };
        match self.representation(value) {
            Representation::Uint32 if integer() != Form::Index => Form::Uint32,
            Representation::Int32 | Representation::Uint32 => integer(),
            _ if self.as_int32(value).is_some() || self.is(value, Type::SMI) => integer(),
            Representation::Float64 => Form::Float64,
            _ if self.known_int32(value).is_some() => Form::Int32,
            _ if self.is(value, Type::NUMBER) => Form::TaggedNumber,
            _ => Form::Tagged,
        }
    }

    /// Converts without any check, to a representation that the value's form allows.
    pub(super) fn convert(&mut self, value: Value, to: Representation) -> Value {
        match to {
            Representation::Tagged => self.tagged(value),
            Representation::Float64 => self.known_float64(value),
            Representation::Uint32 => {
                let word = self.known_word32(value);
                self.as_uint32(word)
            }
            _ => {
                let word = self.known_word32(value);
                self.signed(word)
            }
        }
    }

    /// Goes on in a block that all the edges lead to.
    pub(super) fn merge(&mut self, mut edges: Vec<Edge>) -> Flow {
        if edges.len() < 2 {
            self.follow(edges.pop().ok_or(Unreachable)?);
            return Ok(());
        }
        for edge in edges
            .iter_mut()
            .filter(|edge| !edge.state.snapshots.is_empty())
        {
            edge.state.snapshots = self
                .reachable_snapshots(&edge.state, &[&edge.state.values])
                .into_vec();
        }
        let edges = self.unify_virtuals(edges);
        let escaping = self.escaping_at_merge(&edges);
        let mut columns = self.find_columns(&edges, &escaping);
        let target = self.graph.new_block();
        let mut merged: Option<State> = None;
        for edge in edges {
            self.follow(edge);
            for &object in &escaping {
                self.materialize(object);
            }
            for column in &mut columns {
                self.feed(column, merged.is_none());
            }
            self.end_block(Op::Goto, &[], &[target]);
            let state = std::mem::take(&mut self.state);
            match &mut merged {
                None => merged = Some(state),
                Some(merged) => {
                    self.intersect(merged, &state);
                    self.spare_states.push(state);
                }
            }
        }
        self.bind(target);
        self.state = merged.unwrap_or_default();
        self.state.allocated.clear();
        self.place_phis(&columns);
        Ok(())
    }

    /// Where the edges have different virtual objects that are alike, gives them the first edge's
    /// name. They then merge field by field, as one object would.
    fn unify_virtuals(&mut self, mut edges: Vec<Edge>) -> Vec<Edge> {
        if edges.iter().any(|edge| edge.state.snapshots.is_empty()) {
            return edges;
        }
        let others = edges.split_off(1);
        for mut edge in others {
            let first = &edges[0].state;
            let mut pairs = Vec::new();
            for (&name, &object) in first.values.iter().zip(&edge.state.values) {
                self.pair_strangers([first, &edge.state], [name, object], &mut pairs);
            }
            if !pairs.is_empty() {
                self.follow(edge);
                pairs
                    .into_iter()
                    .for_each(|[name, object]| self.rename(object, name));
                edge = self.leave();
            }
            edges.push(edge);
        }
        edges
    }

    /// Pairs two virtual objects, and their parts, if each is in only its own state.
    fn pair_strangers(
        &self,
        states: [&State; 2],
        objects: [Value; 2],
        pairs: &mut Vec<[Value; 2]>,
    ) {
        let is_stranger = |side: usize| {
            let (object, other) = (objects[side], states[1 - side]);
            !self.snapshot_in(other, object).is_some()
                && other
                    .allocated
                    .iter()
                    .all(|&(allocated, _)| allocated != object)
                && pairs.iter().all(|pair| pair[side] != object)
        };
        if let Some([first, second]) = self.alike_contents(states, objects)
            && is_stranger(0)
            && is_stranger(1)
        {
            pairs.push(objects);
            for (&first, &second) in first.iter().zip(second) {
                self.pair_strangers(states, [first, second], pairs);
            }
        }
    }

    fn read_place(&self, state: &State, place: Place) -> Value {
        match place {
            Place::Value(index) => state.values[index],
            Place::Field(object, index) => {
                self.graph.inputs(self.snapshot_in(state, object))[index]
            }
        }
    }

    /// The values, and the fields of virtual objects outside `escaping`, that need phis.
    fn differing_places(&self, edges: &[Edge], escaping: &[Value]) -> Vec<Place> {
        let first = &edges[0].state;
        let fields = first
            .snapshots
            .iter()
            .map(|&snapshot| self.graph.inputs(snapshot));
        let fields = fields
            .filter(|inputs| !escaping.contains(&inputs[0]))
            .filter(|inputs| {
                edges
                    .iter()
                    .all(|edge| self.snapshot_in(&edge.state, inputs[0]).is_some())
            })
            .flat_map(|inputs| (1..inputs.len()).map(|index| Place::Field(inputs[0], index)));
        let differs = |&place: &Place| {
            let value = self.read_place(first, place);
            escaping.contains(&value)
                || edges.iter().any(|edge| {
                    let is_thrown = matches!((edge.cause, place), (Cause::Exception, Place::Value(index))
                        if index == self.frame().accumulator() && value.is_some());
                    is_thrown || self.read_place(&edge.state, place) != value
                })
        };
        // Most registers are the same on every edge, which is quickly seen.
        let is_plain = escaping.is_empty()
            && edges
                .iter()
                .all(|edge| !matches!(edge.cause, Cause::Exception));
        let may_differ = |&index: &usize| {
            !is_plain
                || edges[1..]
                    .iter()
                    .any(|edge| edge.state.values[index] != first.values[index])
        };
        (0..first.values.len())
            .filter(may_differ)
            .map(Place::Value)
            .chain(fields)
            .filter(differs)
            .collect()
    }

    /// An object stays virtual only if every edge has it in the same places, with the same shape.
    fn escaping_at_merge(&self, edges: &[Edge]) -> Vec<Value> {
        let mut escaping = Vec::new();
        if edges.iter().all(|edge| edge.state.snapshots.is_empty()) {
            return escaping;
        }
        loop {
            let before = escaping.len();
            let mut found = Values::new();
            for place in self.differing_places(edges, &escaping) {
                match place {
                    Place::Field(object, index)
                        if edges
                            .iter()
                            .any(|edge| self.is_fixed_word(&edge.state, object, index - 1)) =>
                    {
                        found.push(object)
                    }
                    _ => found.extend(edges.iter().map(|edge| self.read_place(&edge.state, place))),
                }
            }
            for &snapshot in edges.iter().flat_map(|edge| &edge.state.snapshots) {
                let inputs = self.graph.inputs(snapshot);
                if escaping.contains(&inputs[0]) {
                    found.extend_from_slice(&inputs[1..]);
                }
            }
            for value in found {
                if self.is_virtual(value) && !escaping.contains(&value) {
                    escaping.push(value);
                }
            }
            if escaping.len() == before {
                return escaping;
            }
        }
    }

    fn find_columns(&mut self, edges: &[Edge], escaping: &[Value]) -> Vec<Column> {
        let column = |place| Column {
            place,
            form: Form::Index,
            is_tagged: true,
            inputs: Values::new(),
            kind: Type::empty(),
            range: None,
            shapes: None,
        };
        let mut columns: Vec<Column> = self
            .differing_places(edges, escaping)
            .into_iter()
            .map(column)
            .collect();
        for edge in edges
            .iter()
            .filter(|_| !columns.is_empty())
            .collect::<SmallVec<[_; 4]>>()
        {
            self.knowledge
                .enter(&self.graph, self.graph.block(edge.block).predecessors[0]);
            for column in &mut columns {
                let value = self.read_place(&edge.state, column.place);
                column.form = column.form.join(self.form_of(value));
                column.is_tagged &= self.representation(value) == Representation::Tagged;
            }
        }
        columns
    }

    /// Gives a column the current edge's input.
    fn feed(&mut self, column: &mut Column, is_first: bool) {
        let mut value = self.read_place(&self.state, column.place);
        if !value.is_some() {
            // The bytecode that is being built has overwritten it on this path, so it is dead.
            column.kind = Type::ANY;
            column.shapes = None;
            return column.inputs.push(value);
        }
        value = self.convert(value, column.representation());
        column.inputs.push(value);
        column.kind |= self.type_of(value);
        let range = self.range_of(value);
        column.range = Some(column.range.map_or(range, |others| others.union(range)));
        column.shapes = match (column.shapes, self.state.shapes_of(value)) {
            (_, shapes) if is_first => shapes,
            (Some(others), Some(shapes)) => self.join_shapes(others, shapes),
            _ => None,
        };
    }

    fn join_shapes(&mut self, first: KnownShapes, second: KnownShapes) -> Option<KnownShapes> {
        let set = if first.set == second.set {
            first.set
        } else {
            let all = [self.graph.shapes(first.set), self.graph.shapes(second.set)].concat();
            self.graph.shape_set(&all)
        };
        let (is_stable, is_stale) = (
            first.is_stable && second.is_stable,
            first.is_stale || second.is_stale,
        );
        let is_useful = self.graph.shapes(set).len() <= 8 && (is_stable || !is_stale);
        is_useful.then_some(KnownShapes {
            object: first.object,
            set,
            is_stable,
            is_stale,
        })
    }

    fn intersect(&mut self, merged: &mut State, other: &State) {
        merged.writes.add(other.writes);
        merged.shape_changes = merged.shape_changes.max(other.shape_changes);
        if merged.checkpoint != other.checkpoint {
            merged.checkpoint = Value::NONE;
        }
        let mut at = 0;
        merged.loads.retain(|known| {
            // Both keep their facts in the order of learning them.
            let found = other.loads[at..]
                .iter()
                .position(|candidate| candidate == known);
            found.inspect(|skipped| at += skipped + 1).is_some()
        });
        merged.shapes.retain_mut(|known| {
            let joined = other
                .shapes_of(known.object)
                .and_then(|shapes| self.join_shapes(*known, shapes));
            joined.inspect(|&joined| *known = joined).is_some()
        });
    }

    fn place_phis(&mut self, columns: &[Column]) {
        let mut results = Values::new();
        for (index, column) in columns.iter().enumerate() {
            let twin = columns[..index]
                .iter()
                .position(|other| other.inputs == column.inputs);
            results.push(match twin {
                Some(twin) => results[twin],
                None if column.inputs.contains(&Value::NONE) => Value::NONE,
                None if column.inputs.iter().all(|&input| input == column.inputs[0]) => {
                    column.inputs[0]
                }
                None => {
                    let phi = self.append(Op::Phi(column.representation()), &column.inputs);
                    self.declare(phi, column.kind);
                    self.declare_range(phi, column.range.unwrap_or(Range::INT32));
                    if let Some(shapes) = column.shapes {
                        self.state.note_shapes(KnownShapes {
                            object: phi,
                            ..shapes
                        });
                    }
                    phi
                }
            });
        }
        for (column, result) in columns.iter().zip(results) {
            match column.place {
                Place::Value(index) => self.state.values[index] = result,
                Place::Field(object, index) => self.set_virtual_field(object, index - 1, result),
            }
        }
    }
}

impl Column {
    fn representation(&self) -> Representation {
        if self.is_tagged {
            Representation::Tagged
        } else {
            self.form.representation()
        }
    }
}
