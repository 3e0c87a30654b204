//! The buffer of operations, the blocks and their dominator tree.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use upshift_abi::Tagged;

use crate::{Constant, Op, Representation};

/// An operation, standing for its result, or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    /// An absent input, or a dead register.
    pub const NONE: Self = Self(u32::MAX);
    const CONSTANT_BIT: u32 = 1 << 31;

    #[inline]
    pub fn operation(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn is_operation(self) -> bool {
        self.0 < Self::CONSTANT_BIT
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        !self.is_operation() && self.is_some()
    }

    #[inline]
    pub fn is_some(self) -> bool {
        self != Self::NONE
    }

    /// Its place among the operations, or among the constants.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT_BIT) as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl BlockId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A sorted list of shapes. Equal lists have the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeSet(u32);

/// The bytecode that a failed speculation is held against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blame {
    pub site: Tagged,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub op: Op,
    inputs: Range<u32>,
    /// A `FrameState`, or none.
    pub state: Value,
    pub origin: Blame,
    pub block: BlockId,
    /// Cleared when dead code is removed.
    pub is_live: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    operations: Range<u32>,
    pub predecessors: SmallVec<[BlockId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
    /// None for the entry.
    pub dominator: Option<BlockId>,
    /// In the dominator tree.
    pub depth: u32,
    pub is_loop_header: bool,
}

impl Block {
    pub fn operations(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        self.operations.clone().map(Value)
    }

    pub fn terminator(&self) -> Value {
        Value(self.operations.end - 1)
    }
}

/// A moment in the building of a graph, to go back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub operations: usize,
    pub blocks: usize,
    inputs: usize,
    bound: usize,
}

#[derive(Default)]
pub struct Graph {
    operations: Vec<Operation>,
    inputs: Vec<Value>,
    blocks: Vec<Block>,
    /// The blocks in the order of their operations. A dominator comes before what it dominates.
    order: Vec<BlockId>,
    constants: Vec<Constant>,
    constant_values: FxHashMap<Constant, Value>,
    shape_sets: Vec<Box<[Tagged]>>,
    shape_set_numbers: FxHashMap<Box<[Tagged]>, ShapeSet>,
    case_tables: Vec<Box<[u32]>>,
    /// For code that is entered by OSR: the size of the interpreter's frame.
    pub osr_frame_size: Option<u32>,
    /// The most stack that the frames of a deoptimisation take.
    pub unoptimized_frame_size: u32,
}

impl Graph {
    pub fn operation_count(&self) -> usize {
        self.operations.len()
    }

    pub fn constant_count(&self) -> usize {
        self.constants.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    #[inline]
    pub fn block(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }

    #[inline]
    pub fn operation(&self, value: Value) -> &Operation {
        &self.operations[value.0 as usize]
    }

    #[inline]
    pub fn operation_mut(&mut self, value: Value) -> &mut Operation {
        &mut self.operations[value.0 as usize]
    }

    /// None for a constant.
    #[inline]
    pub fn op(&self, value: Value) -> Option<Op> {
        self.operations
            .get(value.0 as usize)
            .map(|operation| operation.op)
    }

    #[inline]
    pub fn inputs(&self, value: Value) -> &[Value] {
        let range = &self.operation(value).inputs;
        &self.inputs[range.start as usize..range.end as usize]
    }

    pub fn inputs_mut(&mut self, value: Value) -> &mut [Value] {
        let range = self.operation(value).inputs.clone();
        &mut self.inputs[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        value.is_constant().then(|| self.constants[value.index()])
    }

    /// The integer that an `Int32` constant is.
    #[inline]
    pub fn as_int32(&self, value: Value) -> Option<i32> {
        match self.as_constant(value)? {
            Constant::Int32(integer) => Some(integer),
            _ => None,
        }
    }

    #[inline]
    pub fn representation(&self, value: Value) -> Representation {
        match self.op(value) {
            Some(op) => op.representation(),
            None => self
                .as_constant(value)
                .map_or(Representation::None, Constant::representation),
        }
    }

    /// The operations of a block that have not been removed.
    pub fn live_operations(&self, block: BlockId) -> impl DoubleEndedIterator<Item = Value> {
        self.block(block)
            .operations()
            .filter(|&value| self.operation(value).is_live)
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self.block(block)
            .operations()
            .take_while(|&value| matches!(self.operation(value).op, Op::Phi(_)))
            .filter(|&value| self.operation(value).is_live)
    }

    /// Whether an operation is the call that its block's `Catch` follows.
    pub fn is_caught(&self, value: Value) -> bool {
        let next = self.operations.get(value.index() + 1);
        next.is_some_and(|next| next.op == Op::Catch)
    }

    pub fn shapes(&self, set: ShapeSet) -> &[Tagged] {
        &self.shape_sets[set.0 as usize]
    }

    /// For each case of a `Switch`, which of its successors it goes to.
    pub fn cases(&self, table: u32) -> &[u32] {
        &self.case_tables[table as usize]
    }

    /// The block, its dominator, and so on up to the entry.
    pub fn dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.block(block).dominator)
    }

    fn common_dominator(&self, mut first: BlockId, mut second: BlockId) -> BlockId {
        while first != second {
            if self.block(first).depth < self.block(second).depth {
                std::mem::swap(&mut first, &mut second);
            }
            first = self
                .block(first)
                .dominator
                .expect("the entry dominates every block");
        }
        first
    }
}

/// Building.
impl Graph {
    pub fn with_capacity(operations: usize) -> Self {
        Self {
            operations: Vec::with_capacity(operations),
            inputs: Vec::with_capacity(4 * operations),
            blocks: Vec::with_capacity(operations / 4),
            order: Vec::with_capacity(operations / 4),
            constants: Vec::with_capacity(operations / 8),
            constant_values: FxHashMap::with_capacity_and_hasher(operations / 8, FxBuildHasher),
            ..Self::default()
        }
    }

    /// An empty graph to copy this one into. Constants, shapes and cases keep their numbers.
    pub fn companion(&self) -> Self {
        Self {
            operations: Vec::with_capacity(self.operations.len()),
            inputs: Vec::with_capacity(self.inputs.len()),
            blocks: Vec::with_capacity(self.blocks.len()),
            order: Vec::with_capacity(self.order.len()),
            constants: self.constants.clone(),
            constant_values: self.constant_values.clone(),
            shape_sets: self.shape_sets.clone(),
            shape_set_numbers: self.shape_set_numbers.clone(),
            case_tables: self.case_tables.clone(),
            ..*self
        }
    }

    /// For a phi of a loop whose back edge turned out to be unreachable.
    pub fn drop_last_input(&mut self, value: Value) {
        self.operation_mut(value).inputs.end -= 1;
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        *self.constant_values.entry(constant).or_insert_with(|| {
            self.constants.push(constant);
            Value((self.constants.len() - 1) as u32 | Value::CONSTANT_BIT)
        })
    }

    pub fn shape_set(&mut self, shapes: &[Tagged]) -> ShapeSet {
        let mut sorted = SmallVec::<[Tagged; 8]>::from_slice(shapes);
        sorted.sort_unstable();
        sorted.dedup();
        if let Some(&set) = self.shape_set_numbers.get(&sorted[..]) {
            return set;
        }
        let set = ShapeSet(self.shape_sets.len() as u32);
        self.shape_sets.push(sorted[..].into());
        self.shape_set_numbers.insert(sorted[..].into(), set);
        set
    }

    pub fn case_table(&mut self, cases: Vec<u32>) -> u32 {
        self.case_tables.push(cases.into());
        self.case_tables.len() as u32 - 1
    }

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn add_edge(&mut self, from: BlockId, to: BlockId) {
        self.blocks[from.index()].successors.push(to);
        let target = &mut self.blocks[to.index()];
        target.predecessors.push(from);
        target.is_loop_header |= !target.operations.is_empty();
    }

    /// Makes `block` the one that operations are appended to. All its forward edges are there.
    pub fn bind(&mut self, block: BlockId) {
        let predecessors = self.block(block).predecessors.iter().copied();
        let dominator = predecessors.reduce(|first, second| self.common_dominator(first, second));
        let depth = dominator.map_or(0, |dominator| self.block(dominator).depth + 1);
        let start = self.operations.len() as u32;
        let bound = &mut self.blocks[block.index()];
        (bound.dominator, bound.depth, bound.operations) = (dominator, depth, start..start);
        self.order.push(block);
    }

    #[inline]
    pub fn append(&mut self, op: Op, inputs: &[Value], state: Value, origin: Blame) -> Value {
        let block = *self.order.last().expect("a block is bound");
        let start = self.inputs.len() as u32;
        self.inputs.extend_from_slice(inputs);
        self.operations.push(Operation {
            op,
            inputs: start..self.inputs.len() as u32,
            state,
            origin,
            block,
            is_live: true,
        });
        self.blocks[block.index()].operations.end += 1;
        Value::operation(self.operations.len() - 1)
    }

    pub fn mark(&self) -> Mark {
        Mark {
            operations: self.operations.len(),
            blocks: self.blocks.len(),
            inputs: self.inputs.len(),
            bound: self.order.len(),
        }
    }

    /// Forgets all that was built since `mark`, and reopens the block that was being built then.
    /// No other block from before the mark may have been bound or given an edge meanwhile.
    pub fn truncate(&mut self, mark: Mark) {
        self.operations.truncate(mark.operations);
        self.inputs.truncate(mark.inputs);
        self.blocks.truncate(mark.blocks);
        self.order.truncate(mark.bound);
        let open = &mut self.blocks[self.order[mark.bound - 1].index()];
        open.operations.end = mark.operations as u32;
        open.successors.clear();
    }
}
