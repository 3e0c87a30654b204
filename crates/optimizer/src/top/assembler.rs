//! Builds a phase's new graph. Every operation passes through the reducers, which keep what they
//! know here.

use smallvec::SmallVec;
use upshift_abi::Tagged;
use upshift_abi::optimized::Reason;
use upshift_ir::{Blame, BlockId, Condition, Constant, Effects, Graph, Op, Value};

use super::reducers::{Allocations, Reducer};
use crate::dead_code::rests_on_a_check;
use crate::effects::Writes;
use crate::ranges::{Range, result_range};
use crate::scoped::{Path, ScopedMap};

pub type Values = SmallVec<[Value; 8]>;

/// Bounds the cost of a block and of a look-up. The oldest facts make way.
const MOST_FACTS: usize = 32;

/// An operation that has been offered, and is not in the graph yet.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub op: Op,
    pub inputs: &'a [Value],
}

/// An operation's result, for as long as nothing writes what it depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Fact {
    pub op: Op,
    pub inputs: [Value; 2],
    pub result: Value,
    pub depends_on: Writes,
}

/// The edges to a block that is not bound yet, each with the values that it brings.
#[derive(Default)]
pub struct Join {
    block: Option<BlockId>,
    edges: Vec<SmallVec<[(Value, Range); 4]>>,
}

impl Join {
    /// For a successor of a branch, a switch or a catch.
    pub fn successor(block: BlockId) -> Self {
        Self {
            block: Some(block),
            edges: Vec::new(),
        }
    }

    pub fn is_reached(&self) -> bool {
        self.block.is_some()
    }
}

pub struct Assembler<'a> {
    pub graph: Graph,
    reducers: &'a [&'a Reducer],
    /// None between blocks.
    pub block: Option<BlockId>,
    /// The frame state and the origin of whatever is emitted next.
    pub state: Value,
    pub origin: Blame,

    pub path: Path,
    /// For each operation: its range where it is defined.
    ranges: Vec<Range>,
    /// Narrower ranges, further down a path.
    narrowed: ScopedMap<Value, Range>,
    pub results: ScopedMap<(Op, [Value; 3]), Value>,
    pub outcomes: ScopedMap<(Condition, [Value; 2]), bool>,
    pub facts: Vec<Fact>,
    /// The operations before this one have had a call since, on every path.
    pub first_since_call: usize,
    /// For each block, those two at its end.
    ends: Vec<(Vec<Fact>, usize)>,
    pub allocations: Allocations,
}

impl<'a> Assembler<'a> {
    pub fn new(graph: Graph, reducers: &'a [&'a Reducer]) -> Self {
        Self {
            graph,
            reducers,
            block: None,
            state: Value::NONE,
            origin: Blame {
                site: Tagged::ZERO,
                offset: 0,
            },
            path: Path::default(),
            ranges: Vec::new(),
            narrowed: ScopedMap::default(),
            results: ScopedMap::default(),
            outcomes: ScopedMap::default(),
            facts: Vec::new(),
            first_since_call: 0,
            ends: Vec::new(),
            allocations: Allocations::default(),
        }
    }

    /// Offers an operation to the reducers. Gives its result, which is none if it has gone.
    pub fn emit(&mut self, op: Op, inputs: &[Value]) -> Value {
        let (node, reducers) = (Node { op, inputs }, self.reducers);
        if let Some(result) = reducers
            .iter()
            .find_map(|reducer| (reducer.reduce)(self, node))
        {
            return result;
        }
        let result = self.append(op, inputs);
        self.learn(node, result);
        result
    }

    /// Goes past the reducers.
    pub fn append(&mut self, op: Op, inputs: &[Value]) -> Value {
        let needs_state = op.may_deoptimize() || matches!(op, Op::Call(_) | Op::StackCheck(_));
        let state = if needs_state { self.state } else { Value::NONE };
        let range = result_range(op, |index| self.range_of(inputs[index]));
        self.ranges.push(range);
        let result = self.graph.append(op, inputs, state, self.origin);
        if op.effects() == Effects::Control {
            let block = self.block.take().expect("a block is open").index();
            self.ends
                .resize(self.ends.len().max(block + 1), Default::default());
            self.ends[block] = (std::mem::take(&mut self.facts), self.first_since_call);
        }
        result
    }

    fn learn(&mut self, node: Node, result: Value) {
        for reducer in self.reducers {
            (reducer.learn)(self, node, result);
        }
    }

    /// Tells the reducers that a condition has this outcome here, without any check.
    pub fn assume(&mut self, condition: Condition, inputs: &[Value], outcome: bool) {
        let op = Op::Guard(condition, outcome, Reason::WrongValue);
        self.learn(Node { op, inputs }, Value::NONE);
    }

    pub fn int32(&mut self, integer: i32) -> Value {
        self.graph.constant(Constant::Int32(integer))
    }

    /// The inputs of a value, if this operation made it.
    pub fn inputs_if(&self, value: Value, op: Op) -> Option<&[Value]> {
        (self.graph.op(value)? == op).then(|| self.graph.inputs(value))
    }

    // ---- Ranges

    /// For an integer, or for a tagged value in case it is a Smi.
    pub fn range_of(&self, value: Value) -> Range {
        match self.graph.as_constant(value) {
            Some(Constant::Int32(integer)) => Range::only(integer.into()),
            Some(Constant::Tagged(tagged)) => tagged
                .as_smi()
                .map_or(Range::SMI, |smi| Range::only(smi.into())),
            Some(_) => Range::SMI,
            None => self
                .narrowed
                .get(&self.path, &value)
                .unwrap_or_else(|| self.ranges[value.index()]),
        }
    }

    /// Notes that from here on an integer lies in a range.
    pub fn narrow(&mut self, value: Value, range: Range) {
        let known = self.range_of(value);
        if value.is_operation() && !known.is_within(range) {
            self.narrowed
                .insert(&self.path, value, range.clamped_to(known));
        }
    }

    /// Keeps the checks that these integers' ranges rest on, for an answer that does not use them.
    pub fn rely_on_integers(&mut self, integers: &[Value]) {
        for &integer in integers {
            if rests_on_a_check(&self.graph, integer) {
                self.append(Op::Retain, &[integer]);
            }
        }
    }

    // ---- Facts

    pub fn find_fact(&self, op: Op, inputs: [Value; 2]) -> Option<Value> {
        let fact = self
            .facts
            .iter()
            .rfind(|fact| fact.inputs == inputs && fact.op == op);
        fact.map(|fact| fact.result)
    }

    pub fn note_fact(&mut self, fact: Fact) {
        if self.facts.len() == MOST_FACTS {
            self.facts.drain(..MOST_FACTS / 4);
        }
        self.facts.push(fact);
    }

    pub fn forget(&mut self, writes: Writes) {
        if writes != Writes::default() {
            self.facts.retain(|fact| !writes.overlaps(fact.depends_on));
        }
    }

    // ---- Control

    pub fn bind(&mut self, block: BlockId) {
        self.graph.bind(block);
        self.block = Some(block);
        self.path.enter(&self.graph, block);
        self.allocations = Allocations::default();

        let Some((&first, others)) = self.graph.block(block).predecessors.split_first() else {
            return;
        };
        (self.facts, self.first_since_call) = self.ends[first.index()].clone();
        for other in others {
            let (facts, first_since_call) = &self.ends[other.index()];
            self.facts.retain(|fact| facts.contains(fact));
            self.first_since_call = self.first_since_call.min(*first_since_call);
        }
        let source = self.graph.block(first);
        if let Op::Branch(condition) = self.graph.operation(source.terminator()).op {
            let inputs = Values::from_slice(self.graph.inputs(source.terminator()));
            self.assume(condition, &inputs, source.successors[0] == block);
        }
    }

    /// Gives the block, which has just been ended, some new successors.
    pub fn add_successors(&mut self, terminator: Value, count: usize) -> SmallVec<[BlockId; 2]> {
        let source = self.graph.operation(terminator).block;
        let add = |_| {
            let block = self.graph.new_block();
            self.graph.add_edge(source, block);
            block
        };
        (0..count).map(add).collect()
    }

    /// Gives the blocks for true and for false, or else the answer, and then the block stays open.
    pub fn branch(&mut self, condition: Condition, inputs: &[Value]) -> Result<[BlockId; 2], bool> {
        let branch = self.emit(Op::Branch(condition), inputs);
        if let Some(answer) = self.graph.as_int32(branch) {
            return Err(answer != 0);
        }
        let successors = self.add_successors(branch, 2);
        Ok([successors[0], successors[1]])
    }

    fn jump(&mut self, target: BlockId) {
        let source = self.block.expect("a block is open");
        self.append(Op::Goto, &[]);
        self.graph.add_edge(source, target);
    }

    pub fn goto(&mut self, join: &mut Join, values: &[Value]) {
        join.edges.push(
            values
                .iter()
                .map(|&value| (value, self.range_of(value)))
                .collect(),
        );
        let target = *join.block.get_or_insert_with(|| self.graph.new_block());
        self.jump(target);
    }

    /// Goes on where the edges meet. `phis` has the phi for each of their values, in case it differs.
    pub fn bind_join(&mut self, join: Join, phis: &[Op]) -> Values {
        self.bind(join.block.expect("it is reached"));
        let merge = |(column, &op): (usize, &Op)| {
            let inputs: Values = join.edges.iter().map(|edge| edge[column].0).collect();
            if inputs.iter().all(|&input| input == inputs[0]) {
                return inputs[0];
            }
            let ranges = join.edges.iter().map(|edge| edge[column].1);
            self.phi(
                op,
                &inputs,
                ranges.reduce(Range::union).unwrap_or(Range::SAFE),
            )
        };
        phis.iter().enumerate().map(merge).collect()
    }

    pub fn phi(&mut self, op: Op, inputs: &[Value], range: Range) -> Value {
        let phi = self.append(op, inputs);
        self.ranges[phi.index()] = range.clamped_to(self.ranges[phi.index()]);
        phi
    }

    /// Goes on in the header of a new loop. Its phis come next, with their first input twice.
    pub fn open_loop(&mut self, writes: Writes) -> BlockId {
        let header = self.graph.new_block();
        self.jump(header);
        self.bind(header);
        self.forget(writes);
        header
    }

    /// `values` has the phis' second inputs, unless the back edge is unreachable.
    pub fn close_loop(&mut self, header: BlockId, values: Option<&[Value]>) {
        let phis: Values = self.graph.phis(header).collect();
        let Some(values) = values else {
            return phis
                .into_iter()
                .for_each(|phi| self.graph.drop_last_input(phi));
        };
        for (phi, &value) in phis.into_iter().zip(values) {
            self.graph.inputs_mut(phi)[1] = value;
        }
        self.jump(header);
    }
}
