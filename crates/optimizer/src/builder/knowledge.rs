//! Facts that never stop being true: they hold in every block that their own block dominates.

use upshift_abi::translation::VirtualKind;
use upshift_ir::{BlockId, Constant, Conversion, Graph, Op, Representation, Value};

use super::Builder;
use crate::ranges::{Range, result_range};
use crate::scoped::{Notes, Path, ScopedMap};
use crate::types::Type;

/// What holds of a value wherever it exists.
#[derive(Clone, Copy)]
pub struct Summary {
    pub kind: Type,
    /// For an unboxed integer, or a tagged value in case it is a Smi.
    pub range: Range,
    /// The newest of its refinements, plus one.
    refinement: u32,
}

#[derive(Default)]
pub struct Knowledge {
    /// For each operation.
    pub summaries: Vec<Summary>,
    refinements: Notes<Value, Type>,
    results: ScopedMap<(Op, [Value; 2]), Value>,
    path: Path,
}

#[derive(Clone, Copy)]
pub struct Mark {
    operations: usize,
    refinements: usize,
    results: usize,
}

fn key(op: Op, inputs: &[Value]) -> (Op, [Value; 2]) {
    (
        op,
        [0, 1].map(|index| inputs.get(index).copied().unwrap_or(Value::NONE)),
    )
}

impl Knowledge {
    pub fn with_capacity(operations: usize) -> Self {
        Self {
            summaries: Vec::with_capacity(operations),
            results: ScopedMap::with_capacity(operations / 4),
            ..Self::default()
        }
    }

    pub fn enter(&mut self, graph: &Graph, block: BlockId) {
        self.path.enter(graph, block);
    }

    pub fn find(&self, op: Op, inputs: &[Value]) -> Option<Value> {
        self.results.get(&self.path, &key(op, inputs))
    }

    pub fn remember(&mut self, op: Op, inputs: &[Value], result: Value) {
        self.results.insert(&self.path, key(op, inputs), result);
    }

    pub fn mark(&self) -> Mark {
        Mark {
            operations: self.summaries.len(),
            refinements: self.refinements.count(),
            results: self.results.count(),
        }
    }

    pub fn truncate(&mut self, mark: Mark) {
        for (value, previous) in self.refinements.undo(mark.refinements) {
            self.summaries[value.index()].refinement = previous;
        }
        self.results.truncate(mark.results);
        self.summaries.truncate(mark.operations);
        self.path = Path::default();
    }
}

impl Builder<'_> {
    pub(super) fn type_of(&self, value: Value) -> Type {
        if value.is_operation() {
            let summary = &self.knowledge.summaries[value.index()];
            return self
                .knowledge
                .refinements
                .search(&self.knowledge.path, summary.refinement)
                .unwrap_or(summary.kind);
        }
        match (self.graph.as_constant(value), self.as_object(value)) {
            (_, Some(object)) => {
                Type::of_instance(self.heap.instance_type(self.heap.shape_of(object)))
            }
            (Some(Constant::Tagged(_)), _) => Type::SMI,
            (Some(Constant::Int32(number)), _) if Range::SMI.has(number.into()) => Type::SMI,
            (Some(Constant::Int32(_) | Constant::Float64(_)), _) => Type::NUMBER,
            _ => Type::ANY,
        }
    }

    pub(super) fn is(&self, value: Value, kind: Type) -> bool {
        self.type_of(value).is(kind)
    }

    pub(super) fn may_be(&self, value: Value, kind: Type) -> bool {
        self.type_of(value).intersects(kind)
    }

    /// Notes that from here on the value is of this type.
    pub(super) fn refine(&mut self, value: Value, kind: Type) {
        let known = self.type_of(value);
        if !value.is_operation() || known.is(kind) {
            return;
        }
        let knowledge = &mut self.knowledge;
        let newest = &mut knowledge.summaries[value.index()].refinement;
        knowledge
            .refinements
            .push(&knowledge.path, value, known & kind, newest);
    }

    /// Gives a type to a result that has it wherever it exists.
    pub(super) fn declare(&mut self, value: Value, kind: Type) -> Value {
        if value.is_operation() && value.index() + 1 == self.graph.operation_count() {
            self.knowledge.summaries[value.index()].kind &= kind;
        }
        self.refine(value, kind);
        value
    }

    pub(super) fn declare_range(&mut self, value: Value, range: Range) {
        if value.is_operation() {
            let is_integer = self.representation(value).is_word32();
            let summary = &mut self.knowledge.summaries[value.index()];
            summary.range = summary.range.clamped_to(range);
            if is_integer && summary.range.is_within(Range::SMI) {
                summary.kind = Type::SMI;
            }
        }
    }

    pub(super) fn range_of(&self, value: Value) -> Range {
        if value.is_operation() {
            return self.knowledge.summaries[value.index()].range;
        }
        self.as_int32(value)
            .map_or(Range::INT32, |number| Range::only(number.into()))
    }

    pub(super) fn summarise(&self, op: Op, inputs: &[Value]) -> Summary {
        let range = result_range(op, |index| self.range_of(inputs[index]));
        let kind = match (op.representation(), op) {
            (Representation::Int32 | Representation::Uint32, _) if range.is_within(Range::SMI) => {
                Type::SMI
            }
            (Representation::Int32 | Representation::Uint32 | Representation::Float64, _) => {
                Type::NUMBER
            }
            (_, Op::Convert(Conversion::TagSmi) | Op::Narrow(_)) => Type::SMI,
            (_, Op::Convert(_)) => Type::NUMBER,
            (_, Op::Test(..) | Op::InheritsFrom) => Type::BOOLEAN,
            (_, Op::StringFromCodeUnit) => Type::STRING,
            (
                _,
                Op::Allocate(VirtualKind::Number, ..) | Op::AllocateElements(_) | Op::GrowElements,
            ) => Type::INTERNAL,
            _ => Type::ANY,
        };
        Summary {
            kind,
            range,
            refinement: 0,
        }
    }
}
