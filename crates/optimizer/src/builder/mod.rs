//! The graph builder. It interprets bytecode abstractly, with a value of the graph in each register,
//! and optimises as it goes: nothing is emitted that what it knows can answer.
//!
//! - What holds for good (types, pure operations, the outcomes of conditions) is scoped by the
//!   dominator tree: [`knowledge`]. What a store or a call may change (shapes, the contents of
//!   memory) travels with the registers and is intersected at merges: [`state`], [`merges`].
//! - Objects start out virtual, and are allocated where they first escape: [`virtuals`].
//! - A loop is built on optimistic assumptions, and built again if its back edge breaks them. That
//!   one mechanism unboxes its variables and carries facts and objects round it: [`loops`],
//!   [`carried`].
//!
//! The other modules each translate one subject's bytecodes.

mod arithmetic;
mod bytecodes;
mod calls;
mod carried;
mod comparisons;
mod conditions;
mod control;
mod conversions;
mod creation;
mod diagnosis;
mod elements;
mod frames;
mod generators;
mod inlining;
mod integers;
mod intrinsics;
mod iteration;
mod knowledge;
mod library;
mod loops;
mod memory;
mod merges;
mod methods;
mod presence;
mod properties;
mod spread;
mod state;
mod variables;
mod virtuals;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use upshift_abi::optimized::{Inlining, Options, Reason, Request, Tier};
use upshift_abi::view::{Fact, HeapView};
use upshift_abi::{InstanceType, Tagged, frame, immortal, layout};
use upshift_bytecode::{ConstantIndex, Register, Slot};
use upshift_ir::{Blame, BlockId, Constant, Effects, Graph, Op, Representation, Value};

use crate::function::Function;
use crate::heap::Heap;

use crate::types::Type;
use frames::Frame;
use knowledge::Knowledge;
use state::State;

/// Control does not get past this point: the block has been ended.
#[derive(Debug)]
struct Unreachable;

type Flow<T = ()> = Result<T, Unreachable>;

/// After so many failures a bytecode is compiled without speculation.
const MOST_FAILURES: u32 = 2;
/// Most graphs fit in so many operations, and never have to grow.
const EXPECTED_OPERATIONS: usize = 512;

struct Builder<'a> {
    heap: Heap<'a>,
    options: &'a Options,
    tier: Tier,
    graph: Graph,
    /// None where the code is unreachable.
    block: Option<BlockId>,
    state: State,
    /// States that are done with. Their memory serves the next branches.
    spare_states: Vec<State>,
    knowledge: Knowledge,
    /// The function being compiled, and then those that are being inlined.
    frames: Vec<Frame>,
    functions: FxHashMap<Tagged, Option<Rc<Function>>>,
    /// By inlining path and back edge.
    assumptions: FxHashMap<(u64, u32), loops::Assumptions>,
    /// The latest polymorphic loads of methods.
    dispatches: Vec<methods::Dispatch>,
    /// The keys that `for…in` has given, each with its list.
    enumerated: Vec<(Value, Value)>,
    /// The bytes of bytecode inlined so far.
    inlined_size: u32,
    /// Only if they are to be noted.
    inlinings: Vec<Inlining>,
    failed_loops: Vec<Blame>,
    /// When diagnosing: for each fact, the bytecode that it was assumed for.
    fact_origins: Vec<Blame>,
    origin: Blame,
}

pub struct Built<'a> {
    pub graph: Graph,
    pub heap: Heap<'a>,
    /// The loops at whose headers a speculation has failed.
    pub failed_loops: Vec<Blame>,
    pub fact_sites: Vec<(Fact, Tagged, u32)>,
    pub inlinings: Vec<Inlining>,
}

pub fn build<'a>(view: &'a dyn HeapView, request: &'a Request) -> Built<'a> {
    let mut builder = Builder {
        heap: Heap::new(view),
        options: &request.options,
        tier: request.tier,
        failed_loops: Vec::new(),
        fact_origins: Vec::new(),
        graph: Graph::with_capacity(EXPECTED_OPERATIONS),
        block: None,
        state: State::default(),
        spare_states: Vec::new(),
        knowledge: Knowledge::with_capacity(EXPECTED_OPERATIONS),
        frames: Vec::new(),
        functions: FxHashMap::default(),
        assumptions: FxHashMap::default(),
        dispatches: Vec::new(),
        enumerated: Vec::new(),
        inlined_size: 0,
        inlinings: Vec::new(),
        origin: Blame {
            site: request.site,
            offset: 0,
        },
    };
    let function = builder
        .analyse(request.site)
        .expect("a hot function has feedback");
    let entry = builder.graph.new_block();
    builder.bind(entry);
    builder.push_frame(function.clone(), 0, 1.0);
    builder.read_frame(&function, request);
    builder.build_range(
        request.osr_offset.unwrap_or(0),
        function.bytecode.code.len() as u32,
    );
    Built {
        fact_sites: builder.fact_sites(),
        graph: builder.graph,
        heap: builder.heap,
        failed_loops: builder.failed_loops,
        inlinings: builder.inlinings,
    }
}

impl Builder<'_> {
    fn analyse(&mut self, site: Tagged) -> Option<Rc<Function>> {
        let heap = &self.heap;
        self.functions
            .entry(site)
            .or_insert_with(|| Function::analyse(heap, site).map(Rc::new))
            .clone()
    }

    /// Gives the registers the values that they have on entry.
    fn read_frame(&mut self, function: &Function, request: &Request) {
        let file = function.bytecode.registers;
        let start = request.osr_offset.unwrap_or(0);
        for index in
            (0..file.count()).filter(|&index| function.liveness.before(start).has_index(index))
        {
            let register = file.register_at(index);
            if request.osr_offset.is_some() || register.as_local().is_none() {
                let slot = Op::FrameSlot(register.frame_offset(), Representation::Tagged);
                self.state.values[index] = self.append(slot, &[]);
            }
        }
        if let Some(closure) = request.closure {
            let closure = self.constant(closure);
            self.set(Register::CLOSURE, closure);
        }
        let closure = self.get(Register::CLOSURE);
        self.refine(closure, Type::OBJECT);
        if request.osr_offset.is_none() || !function.makes_contexts {
            let context = self.load_immutable(closure, layout::Function::context);
            self.set(Register::CONTEXT, context);
        }
        if request.osr_offset.is_some() {
            self.graph.osr_frame_size = Some(function.bytecode.frame_size());
        } else {
            self.append_stack_check(true);
            self.spend_budget(function.bytecode.code.len() as u32, None);
        }
    }

    fn argument_count(&mut self) -> Value {
        self.pure(
            Op::FrameSlot(frame::ARGUMENT_COUNT, Representation::Int32),
            &[],
        )
    }

    fn copy_state(&mut self) -> State {
        let mut copy = self.spare_states.pop().unwrap_or_default();
        copy.copy_from(&self.state);
        copy
    }

    fn bind(&mut self, block: BlockId) {
        self.graph.bind(block);
        self.block = Some(block);
        self.knowledge.enter(&self.graph, block);
    }

    /// Appends an operation as it is, with the checkpoint if it needs one.
    fn append(&mut self, op: Op, inputs: &[Value]) -> Value {
        let state = if op.may_deoptimize() {
            self.checkpoint()
        } else {
            Value::NONE
        };
        self.append_with_state(op, inputs, state)
    }

    fn append_with_state(&mut self, op: Op, inputs: &[Value], state: Value) -> Value {
        debug_assert!(self.block.is_some());
        let value = self.graph.append(op, inputs, state, self.origin);
        let summary = self.summarise(op, inputs);
        self.knowledge.summaries.push(summary);
        if op.effects() == Effects::Control {
            self.block = None;
        }
        value
    }

    /// Appends an operation whose result depends only on its inputs, unless a twin dominates it.
    fn pure(&mut self, op: Op, inputs: &[Value]) -> Value {
        self.knowledge.find(op, inputs).unwrap_or_else(|| {
            let value = self.append(op, inputs);
            self.knowledge.remember(op, inputs, value);
            value
        })
    }

    fn end_block(&mut self, op: Op, inputs: &[Value], successors: &[BlockId]) {
        let block = self.block.expect("a block is open");
        self.append(op, inputs);
        successors
            .iter()
            .for_each(|&successor| self.graph.add_edge(block, successor));
    }

    fn deoptimize<T>(&mut self, reason: Reason) -> Flow<T> {
        self.end_block(Op::Deoptimize(reason), &[], &[]);
        Err(Unreachable)
    }

    /// How often the current bytecode's speculations have failed.
    fn failures(&self) -> u32 {
        self.heap.failures(self.origin.site, self.origin.offset)
    }

    fn may_speculate(&self) -> bool {
        self.failures() < MOST_FAILURES
    }

    /// For a bytecode that has no feedback: leaves it to the interpreter, unless that has been tried.
    fn never_ran(&mut self, reason: Reason) -> Flow {
        if self.may_speculate() {
            self.deoptimize(reason)
        } else {
            Ok(())
        }
    }

    // ---- Constants

    fn constant(&mut self, value: Tagged) -> Value {
        if value.is_immortal() {
            return self.graph.constant(Constant::Tagged(value));
        }
        let index = self.heap.retain(value);
        let is_old = self.heap.is_old(value);
        self.graph.constant(if is_old {
            Constant::Tagged(value)
        } else {
            Constant::Young(index)
        })
    }

    fn undefined(&mut self) -> Value {
        self.constant(immortal::UNDEFINED)
    }

    fn boolean(&mut self, value: bool) -> Value {
        self.constant(if value {
            immortal::TRUE
        } else {
            immortal::FALSE
        })
    }

    fn smi(&mut self, value: i32) -> Value {
        self.constant(Tagged::from_smi(value))
    }

    fn int32(&mut self, value: i32) -> Value {
        self.graph.constant(Constant::Int32(value))
    }

    fn float64(&mut self, value: f64) -> Value {
        self.graph.constant(Constant::Float64(value.to_bits()))
    }

    fn number(&mut self, value: f64) -> Value {
        match exact_int32(value) {
            Some(integer) => self.int32(integer),
            None => self.float64(if value.is_nan() { f64::NAN } else { value }),
        }
    }

    /// The Smi or the object that a value is known to be.
    fn as_tagged(&self, value: Value) -> Option<Tagged> {
        match self.graph.as_constant(value)? {
            Constant::Tagged(tagged) => Some(tagged),
            Constant::Young(index) => Some(self.heap.constants[index as usize]),
            _ => None,
        }
    }

    fn as_object(&self, value: Value) -> Option<Tagged> {
        self.as_tagged(value).filter(|tagged| !tagged.is_smi())
    }

    fn as_number(&self, value: Value) -> Option<f64> {
        match self.graph.as_constant(value)? {
            Constant::Int32(integer) => Some(integer.into()),
            Constant::Float64(bits) => Some(f64::from_bits(bits)),
            _ => {
                let tagged = self.as_tagged(value)?;
                let is_boxed = self.heap.is_a(tagged, InstanceType::HeapNumber);
                let boxed = is_boxed.then(|| self.heap.float(tagged, layout::HeapNumber::value));
                tagged.as_smi().map(f64::from).or(boxed)
            }
        }
    }

    fn as_int32(&self, value: Value) -> Option<i32> {
        self.as_number(value).and_then(exact_int32)
    }

    fn representation(&self, value: Value) -> Representation {
        self.graph.representation(value)
    }

    // ---- The current function's feedback and constant pool

    fn function(&self) -> &Rc<Function> {
        &self.frame().function
    }

    fn feedback(&self, slot: Slot, word: i32) -> Tagged {
        self.heap
            .field(self.function().vector, Function::slot_offset(slot, word))
    }

    fn slot_address(&mut self, slot: Slot) -> Value {
        let start = self.function().vector.0 - 1;
        self.graph.constant(Constant::CageAddress(
            start + Function::slot_offset(slot, 0) as u32,
        ))
    }

    fn vector(&mut self) -> Value {
        self.constant(self.function().vector)
    }

    fn pool_constant(&mut self, index: ConstantIndex) -> Value {
        let pool = self
            .heap
            .field(self.function().vector, layout::FeedbackVector::constants);
        self.constant(self.heap.item(pool, index.0 as i32))
    }
}

fn exact_int32(value: f64) -> Option<i32> {
    let integer = value as i32;
    (f64::from(integer).to_bits() == value.to_bits()).then_some(integer)
}
