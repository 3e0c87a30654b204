//! The order of the blocks, and where in that order each value is defined and used.
//!
//! A value is taken to be live from its definition to its last use, or to the end of any loop that
//! uses it but does not define it. That is less exact than data flow, and takes two sweeps.

use upshift_ir::{BlockId, Condition, Conversion, Effects, Graph, Op, Value};

/// Operations take even positions. A frame state is read at the odd one after its operation, since
/// it must survive the writing of the result.
pub type Position = u32;

#[derive(Clone, Copy)]
pub struct Loop {
    pub start: Position,
    pub end: Position,
    /// Its blocks in the layout, header and back edge included.
    pub blocks: (usize, usize),
    pub parent: Option<usize>,
    pub is_innermost: bool,
    /// Every turn makes a call.
    pub always_calls: bool,
}

#[derive(Clone, Copy, Default)]
pub struct BlockInfo {
    pub start: Position,
    pub end: Position,
    pub innermost_loop: Option<usize>,
    /// It lies right after the branch that leads to it, and is only a jump or a deoptimisation.
    pub is_folded: bool,
}

pub struct Schedule {
    pub layout: Vec<BlockId>,
    pub blocks: Vec<BlockInfo>,
    pub loops: Vec<Loop>,
    calls: Vec<Position>,
    operations: usize,
    // For each value: the operations, and then the constants.
    defined: Vec<Position>,
    last_use: Vec<Position>,
    /// The phi that it flows into, if any.
    phi: Vec<Value>,
    /// Whether any use needs more than the low 32 bits of a tagged value.
    needs_address: Vec<bool>,
    /// Where its uses as an input start in `uses`.
    first_use: Vec<u32>,
    uses: Vec<Position>,
}

impl Schedule {
    pub fn new(graph: &Graph) -> Self {
        let values = graph.operation_count() + graph.constant_count();
        let mut schedule = Self {
            layout: Vec::with_capacity(graph.order().len()),
            blocks: vec![BlockInfo::default(); graph.block_count()],
            loops: Vec::new(),
            calls: Vec::new(),
            operations: graph.operation_count(),
            defined: vec![0; values],
            last_use: vec![0; values],
            phi: vec![Value::NONE; values],
            needs_address: vec![false; values],
            first_use: vec![0; values + 1],
            uses: Vec::new(),
        };
        schedule.lay_out(graph);
        schedule.number(graph);
        schedule.find_loops(graph);
        schedule.find_uses(graph);
        schedule
    }

    #[inline]
    pub fn id(&self, value: Value) -> usize {
        value.index()
            + if value.is_operation() {
                0
            } else {
                self.operations
            }
    }

    #[inline]
    pub fn defined(&self, value: Value) -> Position {
        self.defined[self.id(value)]
    }

    #[inline]
    pub fn last_use(&self, value: Value) -> Position {
        self.last_use[self.id(value)]
    }

    pub fn phi_of(&self, value: Value) -> Value {
        self.phi[self.id(value)]
    }

    pub fn needs_address(&self, value: Value) -> bool {
        self.needs_address[self.id(value)]
    }

    /// The next use as an input, counting a way round the enclosing loop.
    pub fn next_use(&self, value: Value, from: Position, enclosing: Option<usize>) -> Position {
        let id = self.id(value);
        let uses = &self.uses[self.first_use[id] as usize..self.first_use[id + 1] as usize];
        let index = uses.partition_point(|&position| position < from);
        let ahead = uses.get(index).copied().unwrap_or(Position::MAX);
        match enclosing.map(|index| &self.loops[index]) {
            Some(around)
                if self.defined[id] < around.start
                    && index > 0
                    && uses[index - 1] >= around.start =>
            {
                ahead.min(around.end)
            }
            _ => ahead,
        }
    }

    pub fn next_call(&self, from: Position) -> Position {
        let index = self.calls.partition_point(|&position| position < from);
        self.calls.get(index).copied().unwrap_or(Position::MAX)
    }

    /// The builder makes the edges into a merge just before it. They belong after their sources.
    fn lay_out(&mut self, graph: &Graph) {
        let mut is_placed = vec![false; graph.block_count()];
        for &id in graph.order() {
            if is_placed[id.index()] {
                continue;
            }
            self.layout.push(id);
            let block = graph.block(id);
            let exit = graph.operation(block.terminator()).op;
            for &successor in &block.successors {
                let is_folded = matches!(exit, Op::Branch(_)) && is_bare(graph, successor);
                if is_folded || (exit == Op::Goto && only_converts(graph, successor)) {
                    self.blocks[successor.index()].is_folded = is_folded;
                    is_placed[successor.index()] = true;
                    self.layout.push(successor);
                }
            }
        }
    }

    fn number(&mut self, graph: &Graph) {
        let mut position = 2;
        for &block in &self.layout {
            let start = position;
            for value in graph.live_operations(block) {
                let op = graph.operation(value).op;
                if op.effects() != Effects::Describes {
                    position += 2;
                    self.defined[value.index()] = position;
                }
                if matches!(op, Op::Call(_)) {
                    self.calls.push(position);
                }
            }
            let info = &mut self.blocks[block.index()];
            (info.start, info.end) = (start, position);
            position += 2;
        }
    }

    fn find_loops(&mut self, graph: &Graph) {
        let mut current: Option<usize> = None;
        for (index, &id) in self.layout.iter().enumerate() {
            let block = graph.block(id);
            if block.is_loop_header {
                if let Some(parent) = current {
                    self.loops[parent].is_innermost = false;
                }
                let back_edge = block.predecessors[1];
                let calls = |block: &BlockId| {
                    let info = self.blocks[block.index()];
                    self.next_call(info.start) <= info.end
                };
                let always_calls = std::iter::successors(Some(back_edge), |&block| {
                    graph.block(block).dominator.filter(|_| block != id)
                })
                .any(|block| calls(&block));
                self.loops.push(Loop {
                    start: self.blocks[id.index()].start,
                    end: self.blocks[back_edge.index()].end,
                    blocks: (index, index),
                    parent: current,
                    is_innermost: true,
                    always_calls,
                });
                current = Some(self.loops.len() - 1);
            }
            self.blocks[id.index()].innermost_loop = current;
            if let Some(open) = current
                && self.loops[open].end == self.blocks[id.index()].end
            {
                self.loops[open].blocks.1 = index;
                current = self.loops[open].parent;
            }
        }
    }

    /// Goes backwards, so the first use that it meets is the last, and each frame state needs only
    /// one visit.
    fn find_uses(&mut self, graph: &Graph) {
        let mut uses: Vec<(u32, Position)> = Vec::with_capacity(graph.operation_count() * 2);
        let mut described = Vec::new();
        for index in (0..self.layout.len()).rev() {
            let id = self.layout[index];
            let info = self.blocks[id.index()];
            if let [successor] = graph.block(id).successors[..] {
                let predecessors = &graph.block(successor).predecessors;
                let edge = predecessors
                    .iter()
                    .position(|&block| block == id)
                    .unwrap_or(0);
                for phi in graph.phis(successor) {
                    let input = graph.inputs(phi)[edge];
                    let input_id = self.id(input);
                    self.note_use(input, info.end, info.innermost_loop);
                    uses.push((input_id as u32, info.end));
                    self.phi[input_id] = phi;
                    self.needs_address[input_id] = true;
                }
            }
            for value in graph.live_operations(id).rev() {
                let operation = graph.operation(value);
                if matches!(operation.op, Op::Phi(_))
                    || operation.op.effects() == Effects::Describes
                {
                    continue;
                }
                let position = self.defined[value.index()];
                described.push(operation.state);
                while let Some(part) = described.pop() {
                    if part.is_operation()
                        && self.note_use(part, position + 1, info.innermost_loop)
                        && graph.operation(part).op.effects() == Effects::Describes
                    {
                        described.extend_from_slice(graph.inputs(part));
                    }
                }
                for (index, &input) in graph.inputs(value).iter().enumerate() {
                    if !input.is_some() {
                        continue;
                    }
                    let input_id = self.id(input);
                    self.note_use(input, position, info.innermost_loop);
                    let is_owner =
                        index == 2 && matches!(operation.op, Op::Load(_) | Op::Store(..));
                    if !is_owner {
                        uses.push((input_id as u32, position));
                        self.needs_address[input_id] |= needs_address(graph, value, index);
                    }
                }
            }
        }
        self.sort_uses(&uses);
    }

    /// Tells whether this is the value's last use.
    #[inline]
    fn note_use(&mut self, value: Value, position: Position, mut enclosing: Option<usize>) -> bool {
        let id = self.id(value);
        if self.last_use[id] != 0 {
            return false;
        }
        self.last_use[id] = position;
        while let Some(around) = enclosing.map(|index| &self.loops[index])
            && self.defined[id] < around.start
        {
            self.last_use[id] = around.end + 1;
            enclosing = around.parent;
        }
        true
    }

    /// A counting sort of uses that come in falling order.
    fn sort_uses(&mut self, uses: &[(u32, Position)]) {
        for &(id, _) in uses {
            self.first_use[id as usize] += 1;
        }
        let mut total = 0;
        for end in &mut self.first_use {
            total += *end;
            *end = total;
        }
        self.uses = vec![0; uses.len()];
        for &(id, position) in uses {
            self.first_use[id as usize] -= 1;
            self.uses[self.first_use[id as usize] as usize] = position;
        }
    }
}

/// For each block: whether it only leads to a deoptimisation or a throw, or only follows a catch.
pub fn cold_blocks(graph: &Graph) -> Vec<bool> {
    let mut is_cold = vec![false; graph.block_count()];
    for &id in graph.order().iter().rev() {
        let block = graph.block(id);
        let returns = graph.op(block.terminator()) == Some(Op::Return);
        is_cold[id.index()] = !returns && block.successors.iter().all(|next| is_cold[next.index()]);
    }
    for &id in &graph.order()[1..] {
        let is_cold_edge = |&source: &BlockId| {
            let block = graph.block(source);
            let is_catch = graph.op(block.terminator()) == Some(Op::Catch);
            is_cold[source.index()] || (is_catch && block.successors[1] == id)
        };
        is_cold[id.index()] |= graph.block(id).predecessors.iter().all(is_cold_edge);
    }
    is_cold
}

fn leads_to_forward_merge(graph: &Graph, id: BlockId) -> bool {
    let block = graph.block(id);
    let is_merge = |target: BlockId| {
        graph.block(target).predecessors.len() > 1 && !graph.block(target).is_loop_header
    };
    block.predecessors.len() == 1 && matches!(block.successors[..], [target] if is_merge(target))
}

fn only_converts(graph: &Graph, id: BlockId) -> bool {
    let mut body = graph.live_operations(id).rev().skip(1);
    leads_to_forward_merge(graph, id) && body.all(|value| !graph.operation(value).op.is_required())
}

fn is_bare(graph: &Graph, id: BlockId) -> bool {
    let mut ops = graph
        .live_operations(id)
        .map(|value| graph.operation(value).op);
    match ops.find(|op| op.effects() != Effects::Describes) {
        Some(Op::Goto) => leads_to_forward_merge(graph, id),
        first => matches!(first, Some(Op::Deoptimize(_))),
    }
}

fn needs_address(graph: &Graph, user: Value, input: usize) -> bool {
    let op = graph.operation(user).op;
    match op {
        Op::Load(_) | Op::Store(..) => {
            // An address has room for the cage and one more register.
            let index = graph.inputs(user)[1];
            input == 0 && index.is_some() && !matches!(graph.as_int32(index), Some(0..0x1_0000))
        }
        Op::AllocateFolded(..) => input == 0,
        Op::Convert(Conversion::UntagSmi) | Op::Allocate(..) => false,
        _ => !matches!(
            op.condition(),
            Some(
                Condition::Word32(_)
                    | Condition::IsSmi
                    | Condition::IsNullish
                    | Condition::HasShape(_)
                    | Condition::Is { .. }
            )
        ),
    }
}
