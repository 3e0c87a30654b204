//! The graph as text. Values and blocks are numbered in order, and the caller names heap objects,
//! so the text does not change with addresses or with what was removed.

use std::fmt::{self, Write};

use upshift_abi::Tagged;
use upshift_abi::optimized::{ListedBlock, ListedNode};

use crate::{Access, Alias, BlockId, Callee, Condition, Constant, Effects, Graph, Op, Value};

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NONE => formatter.write_str("_"),
            _ if self.is_constant() => write!(formatter, "c{}", self.index()),
            _ => write!(formatter, "v{}", self.index()),
        }
    }
}

impl fmt::Debug for BlockId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "b{}", self.0)
    }
}

struct Printer<'a> {
    graph: &'a Graph,
    name: &'a dyn Fn(Constant) -> String,
    value_numbers: Vec<u32>,
    block_numbers: Vec<usize>,
}

impl Graph {
    fn printer<'a>(&'a self, name: &'a dyn Fn(Constant) -> String) -> Printer<'a> {
        let mut printer = Printer {
            graph: self,
            name,
            value_numbers: vec![0; self.operation_count()],
            block_numbers: vec![0; self.block_count()],
        };
        let mut next = 0;
        for (number, &block) in self.order().iter().enumerate() {
            printer.block_numbers[block.index()] = number;
            for value in self.live_operations(block) {
                printer.value_numbers[value.index()] = next;
                next += u32::from(printer.has_result(value));
            }
        }
        printer
    }

    /// `name` describes tagged and young constants.
    pub fn to_text(&self, name: &dyn Fn(Constant) -> String) -> String {
        let (printer, mut text) = (self.printer(name), String::new());
        for &block in self.order() {
            printer
                .block(&mut text, block)
                .expect("writing to a string can't fail");
        }
        text
    }

    /// The same as data, with the frame states, for a viewer of graphs.
    pub fn to_blocks(&self, name: &dyn Fn(Constant) -> String) -> Vec<ListedBlock> {
        let printer = self.printer(name);
        let listed = |&id: &BlockId| {
            let block = self.block(id);
            let predecessors = block.predecessors.iter();
            ListedBlock {
                is_loop_header: block.is_loop_header,
                predecessors: predecessors
                    .map(|from| printer.block_numbers[from.index()])
                    .collect(),
                nodes: self
                    .live_operations(id)
                    .map(|value| printer.node(value))
                    .collect(),
            }
        };
        self.order().iter().map(listed).collect()
    }
}

impl Printer<'_> {
    fn node(&self, value: Value) -> ListedNode {
        let operation = self.graph.operation(value);
        let inputs = || self.graph.inputs(value).iter().chain([&operation.state]);
        let constants = inputs().filter(|input| input.is_constant());
        let words = constants.map(|&constant| self.value(constant));
        let operations = inputs().filter(|input| input.is_operation());
        ListedNode {
            id: value.index(),
            text: words.fold(self.op(operation.op), |text, word| text + " " + &word),
            effects: format!("{:?}", operation.op.effects()),
            representation: format!("{:?}", operation.op.representation()),
            inputs: operations.map(|input| input.index()).collect(),
            origin: (operation.origin.site, operation.origin.offset),
        }
    }

    fn has_result(&self, value: Value) -> bool {
        self.graph.representation(value) != crate::Representation::None
    }

    fn blocks(&self, blocks: &[BlockId]) -> String {
        let names = blocks
            .iter()
            .map(|block| format!("b{}", self.block_numbers[block.index()]));
        names.collect::<Vec<_>>().join(", ")
    }

    fn block(&self, text: &mut String, id: BlockId) -> fmt::Result {
        let block = self.graph.block(id);
        write!(text, "{}:", self.blocks(&[id]))?;
        if block.predecessors.len() > 1 {
            let kind = if block.is_loop_header {
                "loop"
            } else {
                "merge"
            };
            write!(text, " {kind} of {}", self.blocks(&block.predecessors))?;
        }
        for value in self.graph.live_operations(id) {
            let operation = self.graph.operation(value);
            if operation.op.effects() == Effects::Describes {
                continue;
            }
            text.push_str("\n  ");
            if self.has_result(value) {
                write!(text, "{} = ", self.value(value))?;
            }
            text.push_str(&self.op(operation.op));
            let inputs = self
                .graph
                .inputs(value)
                .iter()
                .filter(|input| input.is_some());
            for (index, &input) in inputs.enumerate() {
                write!(
                    text,
                    "{} {}",
                    if index > 0 { "," } else { "" },
                    self.value(input)
                )?;
            }
            if operation.state.is_some() {
                write!(text, " @{}", operation.origin.offset)?;
            }
        }
        if !block.successors.is_empty() {
            write!(text, " -> {}", self.blocks(&block.successors))?;
        }
        writeln!(text)
    }

    fn value(&self, value: Value) -> String {
        match self.graph.as_constant(value) {
            None => format!("v{}", self.value_numbers[value.index()]),
            Some(Constant::Int32(number)) => number.to_string(),
            Some(Constant::Float64(bits)) => format!("{:?}", f64::from_bits(bits)),
            Some(Constant::Word(_) | Constant::CageAddress(_)) => "<address>".into(),
            Some(Constant::FrameAddress(offset)) => format!("<frame {offset:+}>"),
            Some(Constant::ListAddress) => "<list>".into(),
            Some(object) => (self.name)(object),
        }
    }

    fn object(&self, object: Tagged) -> String {
        (self.name)(Constant::Tagged(object))
    }

    fn op(&self, op: Op) -> String {
        let not = |outcome| if outcome { "" } else { "not " };
        match op {
            Op::Test(condition, outcome) => {
                format!("Test({}{})", not(outcome), self.condition(condition))
            }
            Op::Guard(condition, outcome, _) => {
                format!("Guard({}{})", not(outcome), self.condition(condition))
            }
            Op::Branch(condition) => format!("Branch({})", self.condition(condition)),
            Op::Load(access) => format!("Load({})", self.access(access)),
            Op::Store(access, barrier) => {
                format!("Store({}, barrier {barrier:?})", self.access(access))
            }
            Op::Call(Callee::Site { site, .. }) => format!("Call({})", self.object(site)),
            Op::Allocate(kind, is_old, spare) => {
                let old = if is_old { ", old" } else { "" };
                let spare = if spare > 0 {
                    format!(", {spare} spare")
                } else {
                    String::new()
                };
                format!("Allocate({kind:?}{old}{spare})")
            }
            op => format!("{op:?}"),
        }
    }

    fn condition(&self, condition: Condition) -> String {
        match condition {
            Condition::HasShape(set) => {
                let shapes = self.graph.shapes(set).iter();
                let mut names: Vec<_> = shapes.map(|&shape| self.object(shape)).collect();
                names.sort();
                format!("HasShape {}", names.join(" "))
            }
            Condition::Is { class, .. } => format!("Is {class:?}"),
            Condition::IsTruthy { .. } => "IsTruthy".into(),
            condition => format!("{condition:?}"),
        }
    }

    fn access(&self, access: Access) -> String {
        let alias = match access.alias {
            Alias::Property(key) | Alias::ConstantProperty(key) => self.object(Tagged(key)),
            Alias::Cell(_) => "Cell".into(),
            alias => format!("{alias:?}"),
        };
        format!("{:?} {:+} {alias}", access.memory, access.offset)
    }
}
