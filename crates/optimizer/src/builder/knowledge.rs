//! Facts that never stop being true: they hold in every block that their own block dominates.
//!
//! Each is noted with its block in a log, so branches copy nothing and a loop's rebuilding only
//! truncates. Dominance is one look at the path from the entry to the current block.

use rustc_hash::FxHashMap;
use upshift_abi::translation::VirtualKind;
use upshift_ir::{
    BlockId, Callee, Constant, Conversion, Graph, MemoryType, Narrowing, Op, Representation, Value,
};

use super::Builder;
use crate::types::{Range, Type};

/// What holds of a value wherever it exists.
#[derive(Clone, Copy)]
pub struct Summary {
    pub kind: Type,
    /// For an unboxed integer, or a tagged value in case it is a Smi.
    pub range: Range,
    /// The newest of its refinements, plus one.
    refinement: u32,
}

type Key = (Op, [Value; 2]);

#[derive(Clone, Copy)]
struct Scope {
    block: BlockId,
    depth: u32,
}

struct Note<Subject, Fact> {
    subject: Subject,
    fact: Fact,
    scope: Scope,
    /// The subject's previous note, plus one.
    previous: u32,
}

#[derive(Default)]
pub struct Knowledge {
    /// For each operation.
    pub summaries: Vec<Summary>,
    refinements: Vec<Note<Value, Type>>,
    newest: FxHashMap<Key, u32>,
    results: Vec<Note<Key, Value>>,
    path: Vec<BlockId>,
}

#[derive(Clone, Copy)]
pub struct Mark {
    operations: usize,
    refinements: usize,
    results: usize,
}

/// Looking further back would make a value that many branches test cost quadratic time.
const MOST_NOTES_SEARCHED: usize = 12;

fn key(op: Op, inputs: &[Value]) -> Key {
    (
        op,
        [0, 1].map(|index| inputs.get(index).copied().unwrap_or(Value::NONE)),
    )
}

impl Knowledge {
    pub fn enter(&mut self, graph: &Graph, block: BlockId) {
        self.path
            .resize(graph.block(block).depth as usize + 1, BlockId(u32::MAX));
        let mut next = Some(block);
        while let Some(block) = next {
            let place = &mut self.path[graph.block(block).depth as usize];
            if std::mem::replace(place, block) == block {
                break;
            }
            next = graph.block(block).dominator;
        }
    }

    fn scope(&self) -> Scope {
        let depth = self.path.len() - 1;
        Scope {
            block: self.path[depth],
            depth: depth as u32,
        }
    }

    fn search<Subject, Fact: Copy>(
        &self,
        notes: &[Note<Subject, Fact>],
        mut link: u32,
    ) -> Option<Fact> {
        for _ in 0..MOST_NOTES_SEARCHED {
            let note = &notes[link.checked_sub(1)? as usize];
            if self.path.get(note.scope.depth as usize) == Some(&note.scope.block) {
                return Some(note.fact);
            }
            link = note.previous;
        }
        None
    }

    pub fn find(&self, op: Op, inputs: &[Value]) -> Option<Value> {
        self.search(&self.results, *self.newest.get(&key(op, inputs))?)
    }

    pub fn remember(&mut self, op: Op, inputs: &[Value], result: Value) {
        let subject = key(op, inputs);
        let previous = self
            .newest
            .insert(subject, self.results.len() as u32 + 1)
            .unwrap_or(0);
        self.results.push(Note {
            subject,
            fact: result,
            scope: self.scope(),
            previous,
        });
    }

    pub fn mark(&self) -> Mark {
        Mark {
            operations: self.summaries.len(),
            refinements: self.refinements.len(),
            results: self.results.len(),
        }
    }

    pub fn truncate(&mut self, mark: Mark) {
        for note in self.refinements.drain(mark.refinements..).rev() {
            self.summaries[note.subject.index()].refinement = note.previous;
        }
        for note in self.results.drain(mark.results..).rev() {
            self.newest.insert(note.subject, note.previous);
        }
        self.summaries.truncate(mark.operations);
        self.path.clear();
    }
}

impl Builder<'_> {
    pub(super) fn type_of(&self, value: Value) -> Type {
        if value.is_operation() {
            let summary = &self.knowledge.summaries[value.index()];
            return self
                .knowledge
                .search(&self.knowledge.refinements, summary.refinement)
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
        let link = knowledge.refinements.len() as u32 + 1;
        let previous = std::mem::replace(&mut knowledge.summaries[value.index()].refinement, link);
        knowledge.refinements.push(Note {
            subject: value,
            fact: known & kind,
            scope: knowledge.scope(),
            previous,
        });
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
        use Conversion::*;
        let (kind, range) = match op.representation() {
            Representation::Int32 | Representation::Uint32 => {
                let range = self.integer_range(op, inputs);
                (
                    if range.is_within(Range::SMI) {
                        Type::SMI
                    } else {
                        Type::NUMBER
                    },
                    range,
                )
            }
            Representation::Float64 => (Type::NUMBER, Range::INT32),
            _ => match op {
                Op::Convert(TagSmi) | Op::Narrow(_) => {
                    (Type::SMI, self.range_of(inputs[0]).clamped_to(Range::SMI))
                }
                Op::Convert(_) | Op::Call(Callee::Math(_)) => (Type::NUMBER, Range::SMI),
                Op::Test(..) | Op::InheritsFrom => (Type::BOOLEAN, Range::SMI),
                Op::StringFromCodeUnit => (Type::STRING, Range::SMI),
                Op::Allocate(VirtualKind::Number, _) => (Type::HEAP_NUMBER, Range::SMI),
                Op::AllocateElements(_) | Op::GrowElements => (Type::INTERNAL, Range::SMI),
                _ => (Type::ANY, Range::SMI),
            },
        };
        Summary {
            kind,
            range,
            refinement: 0,
        }
    }

    fn integer_range(&self, op: Op, inputs: &[Value]) -> Range {
        let full = if op.representation() == Representation::Uint32 {
            Range::UINT32
        } else {
            Range::INT32
        };
        let input = |index: usize| self.range_of(inputs[index]);
        let range = match op {
            Op::Integer(op) => super::integers::wrapping_range(op, input(0), input(1)),
            Op::Checked(op) => {
                super::integers::exact_range(op, input(0), input(1)).clamped_to(full)
            }
            Op::Convert(Conversion::UntagSmi | Conversion::AsInt32 | Conversion::AsUint32) => {
                input(0)
            }
            Op::Convert(Conversion::ClampFloat64 | Conversion::LeadingZeros) => Range::new(0, 255),
            Op::Narrow(Narrowing::Uint32ToInt32) => input(0).clamped_to(Range::INDEX),
            Op::TestBit(..) => Range::new(0, 1),
            Op::CodeUnitAt => Range::new(0, 0xffff),
            Op::Load(access) => match access.memory {
                MemoryType::Int8 => Range::new(-0x80, 0x7f),
                MemoryType::Uint8 => Range::new(0, 0xff),
                MemoryType::Int16 => Range::new(-0x8000, 0x7fff),
                MemoryType::Uint16 => Range::new(0, 0xffff),
                _ => full,
            },
            _ => full,
        };
        if range.is_within(full) { range } else { full }
    }
}
