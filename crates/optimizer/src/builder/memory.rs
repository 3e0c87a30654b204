//! Loads, stores and shape checks, of which only those that are needed are emitted.

use smallvec::SmallVec;
use upshift_abi::optimized::Reason;
use upshift_abi::translation::VirtualKind;
use upshift_abi::view::Fact;
use upshift_abi::{Tagged, immortal, layout};
use upshift_ir::{Access, Alias, Barrier, Condition, Constant, MemoryType, Op, Value};

use super::conditions::Question;
use super::state::{KnownLoad, KnownShapes};
use super::{Builder, Flow};
use crate::effects::Writes;

use crate::types::Type;

pub type Shapes = SmallVec<[Tagged; 4]>;

impl Builder<'_> {
    /// Which of a virtual object's contents an access means.
    fn virtual_field(&self, object: Value, index: Value, access: Access) -> Option<usize> {
        let (kind, contents) = self.contents(object)?;
        let index = if index.is_some() {
            self.as_int32(index)?
        } else {
            0
        };
        let (memory, start) = match kind {
            VirtualKind::Words => (MemoryType::Tagged, 0),
            VirtualKind::Number => (MemoryType::Float64, layout::HeapNumber::value),
            VirtualKind::Doubles => (MemoryType::Float64, layout::DoubleArray::SIZE),
            _ => return None,
        };
        let field = usize::try_from(
            ((access.offset - start) / i32::from(memory.size())).checked_add(index)?,
        )
        .ok()?;
        (access.memory == memory && field < contents.len()).then_some(field)
    }

    pub(super) fn load(&mut self, base: Value, access: Access) -> Value {
        self.load_indexed(base, Value::NONE, access)
    }

    pub(super) fn load_immutable(&mut self, base: Value, offset: i32) -> Value {
        self.load(base, Access::tagged(offset, Alias::Immutable))
    }

    /// The result may be in any representation, since it may be what was stored.
    pub(super) fn load_indexed(&mut self, base: Value, index: Value, access: Access) -> Value {
        if let Some(field) = self.virtual_field(base, index, access) {
            return self
                .contents(base)
                .map_or(Value::NONE, |(_, contents)| contents[field]);
        }
        let base = self.tagged(base);
        let inputs = [base, index, Value::NONE];
        if access.alias.is_immutable() {
            return match (self.as_object(base), access.memory) {
                (Some(object), MemoryType::Tagged) => {
                    self.constant(self.heap.field(object, access.offset))
                }
                (Some(object), MemoryType::Float64) => {
                    self.float64(self.heap.float(object, access.offset))
                }
                (Some(object), MemoryType::Int32) => {
                    self.int32(self.heap.word(object, access.offset) as i32)
                }
                (Some(object), MemoryType::Word) => self
                    .graph
                    .constant(Constant::Word(self.heap.read(object, access.offset, 8))),
                (None, MemoryType::Tagged)
                    if access.alias == Alias::Immutable
                        && matches!(
                            self.graph.op(base),
                            Some(Op::Allocate(VirtualKind::Words, ..))
                        )
                        && self.is_initial(base, access) =>
                {
                    self.graph.inputs(base)[access.offset as usize / 4]
                }
                _ => self.pure(Op::Load(access), &inputs),
            };
        }
        self.state
            .find_load(base, index, access)
            .unwrap_or_else(|| {
                let value = self.append(Op::Load(access), &inputs);
                self.state.note_load(KnownLoad {
                    base,
                    index,
                    access,
                    value,
                });
                value
            })
    }

    /// False where a word was allocated as undefined, since a cycle may have filled it in since.
    fn is_initial(&self, object: Value, access: Access) -> bool {
        let word = self.graph.inputs(object).get(access.offset as usize / 4);
        word.is_some_and(|&word| self.as_tagged(word) != Some(immortal::UNDEFINED))
    }

    /// Loads a Smi that is not negative, and unboxes it.
    pub(super) fn load_length(&mut self, base: Value, offset: i32, alias: Alias) -> Value {
        if let Some((VirtualKind::Doubles, contents)) = self.contents(base) {
            return self.int32(contents.len() as i32);
        }

        let length = self.load(base, Access::tagged(offset, alias));
        self.declare(length, Type::SMI);

        self.known_word32(length)
    }

    pub(super) fn store(&mut self, base: Value, access: Access, value: Value) {
        self.store_indexed(base, Value::NONE, access, value);
    }

    /// Boxes the value if the memory is tagged. Otherwise it has the memory's representation.
    pub(super) fn store_indexed(
        &mut self,
        base: Value,
        index: Value,
        access: Access,
        value: Value,
    ) {
        if let Some(field) = self.virtual_field(base, index, access) {
            return self.set_virtual_field(base, field, value);
        }
        let base = self.tagged(base);
        let is_tagged = access.memory == MemoryType::Tagged;
        let stored = if is_tagged { self.tagged(value) } else { value };
        let constant = match self.graph.as_constant(stored) {
            Some(Constant::Tagged(constant)) => Some(constant),
            _ => None,
        };
        let barrier = if !is_tagged
            || constant.is_some_and(Tagged::is_immortal)
            || self.is(stored, Type::SMI | Type::ODDBALL | Type::HOLE)
        {
            Barrier::None
        } else if constant.is_some() {
            Barrier::Old
        } else if self.may_be(stored, Type::SMI) {
            Barrier::Full
        } else {
            Barrier::Pointer
        };
        self.append(
            Op::Store(access, barrier),
            &[base, index, Value::NONE, stored],
        );
        self.state.checkpoint = Value::NONE;
        if access.alias.is_immutable() {
            self.knowledge.remember(Op::Load(access), &[base], stored);
        } else {
            self.note_item_written(base, index, access, stored);
        }
    }

    pub(super) fn note_written(&mut self, base: Value, access: Access, value: Value) {
        self.note_item_written(self.resolve(base), Value::NONE, access, value);
    }

    fn note_item_written(&mut self, base: Value, index: Value, access: Access, value: Value) {
        self.state.writes.add(Writes::of(access.alias));
        let differ = |first: Value, second: Value| {
            first != second && first.is_constant() && second.is_constant()
        };
        self.state.loads.retain(|known| {
            known.access.alias != access.alias
                || differ(known.base, base)
                || differ(known.index, index)
                || (known.access.offset != access.offset
                    && matches!(
                        access.alias,
                        Alias::Properties | Alias::Length | Alias::Internal
                    ))
        });
        self.state.note_load(KnownLoad {
            base,
            index,
            access,
            value,
        });
    }

    // ---- Shapes

    pub(super) fn load_shape(&mut self, object: Value) -> Value {
        self.load(object, Access::tagged(layout::SHAPE, Alias::Shape))
    }

    pub(super) fn note_shapes(&mut self, object: Value, shapes: &[Tagged]) {
        let set = self.graph.shape_set(shapes);
        let is_stable = shapes.iter().all(|&shape| self.heap.is_stable(shape));
        self.state.note_shapes(KnownShapes {
            object,
            set,
            is_stable,
            is_stale: false,
        });
    }

    /// The shapes that a JavaScript object may have now. The code comes to rely on the answer.
    pub(super) fn known_shapes(&mut self, object: Value) -> Option<Shapes> {
        let object = self.resolve(object);
        if let Some((kind, contents)) = self.contents(object) {
            let shape = contents.first().filter(|_| kind == VirtualKind::Words)?;
            return self
                .as_object(*shape)
                .map(|shape| Shapes::from_slice(&[shape]));
        }
        let (shapes, is_stale) = match self.state.shapes_of(object) {
            Some(known) => (
                Shapes::from_slice(self.graph.shapes(known.set)),
                known.is_stale,
            ),
            None => {
                let shape = self.heap.shape_of(
                    self.as_object(object)
                        .filter(|&object| self.heap.is_object(object))?,
                );
                self.heap
                    .is_stable(shape)
                    .then(|| (Shapes::from_slice(&[shape]), true))?
            }
        };
        if is_stale {
            shapes
                .iter()
                .for_each(|&shape| self.heap.assume(Fact::Stable(shape)));
        }
        Some(shapes)
    }

    /// The value must be known not to be a Smi.
    pub(super) fn has_shape(&mut self, object: Value, shapes: &[Tagged]) -> Question {
        for &shape in shapes {
            self.heap.retain(shape);
        }
        Question::new(
            Condition::HasShape(self.graph.shape_set(shapes)),
            &[self.resolve(object)],
        )
    }

    pub(super) fn check_shapes(&mut self, object: Value, shapes: &[Tagged]) -> Flow {
        self.check_heap_object(object)?;
        let question = self.has_shape(object, shapes);
        self.guard(question, true, Reason::WrongShape)
    }

    /// Notes that any object may have left this shape.
    pub(super) fn forget_shape(&mut self, from: Tagged) {
        self.state.writes.add(Writes::of(Alias::Shape));
        self.state.shape_changes += 1;
        self.state
            .loads
            .retain(|known| known.access.alias != Alias::Shape);
        let graph = &self.graph;
        self.state
            .shapes
            .retain(|known| !graph.shapes(known.set).contains(&from));
    }

    /// `from` has the shapes that the object may have had.
    pub(super) fn store_shape(&mut self, object: Value, from: &[Tagged], to: Tagged) {
        let shape = self.constant(to);
        self.store(object, Access::tagged(layout::SHAPE, Alias::Shape), shape);
        let object = self.resolve(object);
        if !self.is_virtual(object) {
            from.iter().for_each(|&shape| self.forget_shape(shape));
            self.note_shapes(object, &[to]);
        }
    }
}
