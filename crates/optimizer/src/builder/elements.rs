//! Keyed access: elements of arrays, typed arrays and strings, and sites that see just one name.

use upshift_abi::entry::Entry;
use upshift_abi::feedback::access;
use upshift_abi::optimized::Reason;
use upshift_abi::plan::{Action, ElementAccess};
use upshift_abi::stub::Stub;
use upshift_abi::translation::VirtualKind;
use upshift_abi::view::Fact;
use upshift_abi::{ElementsKind, HOLE_NAN, Tagged, frame, handler, immortal, layout};
use upshift_bytecode::{Instruction, Slot, StoreMode, decode};
use upshift_ir::{
    Access, Alias, Barrier, Callee, Comparison, Condition, Constant, Conversion, FloatFunction,
    IntegerOp, MemoryType, Op, Representation, Value,
};

use super::conditions::Question;
use super::memory::Shapes;
use super::properties::{Case, is_primitive};
use super::{Builder, Flow};
use crate::effects::Writes;
use crate::types::Type;

pub const ELEMENTS: Access = Access::tagged(layout::Object::elements, Alias::Elements);
pub const LENGTH: Access = Access::tagged(layout::Array::length, Alias::Length);

pub fn item_access(kind: ElementsKind) -> Access {
    match kind.is_double() {
        true => Access::new(
            MemoryType::Float64,
            layout::DoubleArray::SIZE,
            Alias::DoubleElement,
        ),
        false => Access::tagged(layout::FixedArray::SIZE, Alias::Element),
    }
}

fn typed_access(kind: ElementsKind) -> Option<Access> {
    let memory = match kind {
        ElementsKind::Int8 => MemoryType::Int8,
        ElementsKind::Uint8 | ElementsKind::Uint8Clamped => MemoryType::Uint8,
        ElementsKind::Int16 => MemoryType::Int16,
        ElementsKind::Uint16 => MemoryType::Uint16,
        ElementsKind::Int32 => MemoryType::Int32,
        ElementsKind::Uint32 => MemoryType::Uint32,
        ElementsKind::Float32 => MemoryType::Float32,
        ElementsKind::Float64 => MemoryType::Float64,
        _ => return None,
    };
    Some(Access::new(memory, 0, Alias::TypedElement))
}

/// One way to do what both do, if there is one.
fn share(first: ElementAccess, second: ElementAccess, is_store: bool) -> Option<ElementAccess> {
    let (one, other) = (first.kind, second.kind);
    let is_alike =
        one.is_fast() && other.is_fast() && one.is_double() == other.is_double() && !is_store;
    let can_share = (one == other || is_alike)
        && (first.is_array, first.allows_absent) == (second.is_array, second.allows_absent);
    can_share.then(|| ElementAccess {
        kind: if one == other { one } else { one.union(other) },
        ..first
    })
}

impl Builder<'_> {
    /// Adds a shape to the cases, unless it has no plan that can be compiled. A string's kind is
    /// `Exotic`.
    pub(super) fn add_element_case(
        &mut self,
        cases: &mut Vec<Case<ElementAccess>>,
        shape: Tagged,
        store: Option<StoreMode>,
        wants_absent: bool,
    ) -> Option<()> {
        let plan = self
            .heap
            .plan_element(self.function().realm, shape, store, wants_absent);
        let action = match plan.action {
            Action::Element(action)
                if action.kind.is_fast() || typed_access(action.kind).is_some() =>
            {
                action
            }
            Action::Character { allows_absent } => ElementAccess {
                kind: ElementsKind::Exotic,
                is_array: false,
                allows_absent,
                transition: None,
            },
            _ => return None,
        };
        plan.validity
            .is_none_or(|cell| self.heap.assume_valid(cell))
            .then_some(())?;
        match cases
            .iter_mut()
            .find_map(|case| Some((share(case.action, action, store.is_some())?, case)))
        {
            Some((shared, case)) => {
                case.action = shared;
                case.shapes.push(shape);
            }
            None => cases.push(Case {
                shapes: Shapes::from_slice(&[shape]),
                action,
            }),
        }
        Some(())
    }

    /// The cases for a site that has seen only indices. For a store, it also moves the array to
    /// the kind that the cache would.
    pub(super) fn element_cases(
        &mut self,
        object: Value,
        slot: Slot,
        store: Option<StoreMode>,
    ) -> Flow<Option<Vec<Case<ElementAccess>>>> {
        let is_odd = self.feedback(slot, access::MODE).0 & access::SAW_ODD_KEY != 0;
        if is_odd || !self.may_check_shapes() {
            return Ok(None);
        }
        // A site that all callers share may be megamorphic, while this one's array is known.
        let (mut cached, is_megamorphic) = match self.cached_shapes(slot) {
            Some(cached) if cached.is_empty() => {
                return self.never_ran(Reason::NoKeyedFeedback).map(|()| None);
            }
            Some(cached) => (cached, false),
            None if self.known_shapes(object).is_some() => (Vec::new(), true),
            None => return Ok(None),
        };
        let parts = |this: &Self, word: Tagged| match word.is_smi() {
            true => (word.0, Tagged::ZERO),
            false => (
                this.heap.word(word, layout::Handler::code),
                this.heap.field(word, layout::Handler::data),
            ),
        };
        let has_handler =
            |kind| (cached.iter()).any(|&(_, word)| handler::is_kind(parts(self, word).0, kind));
        if has_handler(handler::Kind::Generic) || has_handler(handler::Kind::Proxy) {
            return Ok(None);
        }
        let wants_absent = is_megamorphic
            || cached
                .iter()
                .any(|&(_, word)| parts(self, word).0 & handler::ALLOWS_ABSENT != 0);
        if let Some(known) = self.known_shapes(object) {
            cached.retain(|(shape, _)| known.contains(shape));
            if cached.is_empty() {
                cached.extend(known.into_iter().map(|shape| (shape, Tagged::ZERO)));
            }
        }
        let (mut cases, mut transitions) = (Vec::new(), Vec::new());
        for (shape, word) in cached {
            let mut shape = self.heap.current_shape(shape);
            let target = parts(self, word).1;
            if store.is_some() && !target.is_smi() {
                transitions.push((std::mem::replace(&mut shape, target), target));
            }
            if self
                .add_element_case(&mut cases, shape, store, wants_absent)
                .is_none()
            {
                return Ok(None);
            }
        }
        transitions.sort_by_key(|&(from, _)| self.heap.elements_kind(from));
        for (from, to) in transitions {
            self.transition_elements(object, from, to)?;
        }
        Ok(Some(cases))
    }

    pub(super) fn transition_elements(&mut self, array: Value, from: Tagged, to: Tagged) -> Flow {
        self.check_heap_object(array)?;
        // From a deprecated shape the array would also migrate, which can break other assumptions.
        self.heap.assume(Fact::Current(from));
        let known = self.known_shapes(array);
        let keeps_store =
            self.heap.elements_kind(from).is_double() == self.heap.elements_kind(to).is_double();
        let inputs = [self.tagged(array), self.constant(from), self.constant(to)];
        self.append(Op::TransitionElements(keeps_store), &inputs);
        self.forget_shape(from);
        if !keeps_store {
            self.state.forget(Writes::of(Alias::Elements));
        }
        if let Some(known) = known {
            let shapes: Shapes = known
                .into_iter()
                .map(|shape| if shape == from { to } else { shape })
                .collect();
            self.note_shapes(inputs[0], &shapes);
        }
        Ok(())
    }

    pub(super) fn site_index(&mut self, key: Value, slot: Slot) -> Flow<Value> {
        self.checked_index(
            key,
            self.feedback(slot, access::MODE).0 & access::SAW_BOXED_INDEX != 0,
        )
    }

    /// The one name that a keyed site has seen, if it is worth checking for.
    pub(super) fn site_name(&mut self, key: Value, slot: Slot) -> Flow<Option<Tagged>> {
        let name = self.feedback(slot, access::KEY);
        if name == Tagged::ZERO && self.feedback(slot, access::SHAPE) == Tagged::ZERO {
            self.never_ran(Reason::NoKeyedFeedback)?;
        }
        let is_name = !name.is_smi() && name.0 >= immortal::ODDBALLS_END;
        Ok(
            (is_name && (self.failures() == 0 || self.as_tagged(key) == Some(name)))
                .then_some(name),
        )
    }

    /// `object[key] += value` converts its key once, before the load. An index needs none of that.
    pub(super) fn property_key(&mut self, key: Value) -> Flow<Value> {
        let kind = Type::SMI | Type::STRING | Type::SYMBOL;
        if self.is(key, kind) {
            return Ok(key);
        }
        let is_index = self
            .next_keyed_load()
            .is_some_and(|slot| self.feedback(slot, access::KEY) == immortal::ELEMENT_KEY);
        if is_index && self.is(key, Type::NUMBER) {
            return Ok(key);
        }
        let is_smi = Question::new(Condition::IsSmi, &[key]);
        if is_index && self.failures() == 0 {
            return self.guard(is_smi, true, Reason::NotASmi).map(|()| key);
        }
        self.convert_unless(is_smi, key, Entry::ToPropertyKey, kind)
    }

    /// The slot of a keyed load that follows, with only a copy of its key in between.
    fn next_keyed_load(&self) -> Option<Slot> {
        let code = &self.function().bytecode.code;
        let mut next = decode(code, self.frame().next_offset);
        if let Instruction::Star { .. } = next.instruction {
            next = decode(code, next.next_offset);
        }
        match next.instruction {
            Instruction::GetKeyed { slot, .. } => Some(slot),
            _ => None,
        }
    }

    pub(super) fn get_keyed(&mut self, object: Value, key: Value, slot: Slot) -> Flow<Value> {
        if let Some(name) = self.site_name(key, slot)? {
            if let Some(cases) = self.load_cases(object, name, slot, Reason::NoKeyedFeedback)? {
                self.check_constant(key, name, Reason::WrongName)?;
                return self.load_by_cases(object, object, name, cases);
            }
        } else if self.feedback(slot, access::KEY) == immortal::ELEMENT_KEY {
            if self.is_own_arguments(object) && self.failures() == 0 {
                return self.own_argument(key);
            }
            if let Some(cases) = self.element_cases(object, slot, None)? {
                let index = self.site_index(key, slot)?;
                return self.dispatch(object, cases, |this, case| {
                    this.load_element(object, index, case.action)
                });
            }
        }
        let inputs = [
            self.tagged(object),
            self.slot_address(slot),
            self.tagged(key),
        ];
        Ok(self.call(Callee::Stub(Stub::GetKeyed), &inputs))
    }

    pub(super) fn set_keyed(
        &mut self,
        object: Value,
        key: Value,
        value: Value,
        slot: Slot,
    ) -> Flow {
        if let Some(name) = self.site_name(key, slot)? {
            if let Some(cases) = self.store_cases(object, name, slot, Reason::NoKeyedFeedback)? {
                self.check_constant(key, name, Reason::WrongName)?;
                return self.store_by_cases(object, name, value, cases);
            }
        } else if self.feedback(slot, access::KEY) == immortal::ELEMENT_KEY
            && let Some(cases) = self.element_cases(object, slot, Some(self.store_mode(slot)))?
            && !cases.iter().any(|case| is_primitive(case.shapes[0]))
        {
            let index = self.site_index(key, slot)?;
            let store = |this: &mut Self, case: &Case<ElementAccess>| {
                this.store_element(object, index, value, case.action)?;
                Ok(this.undefined())
            };
            return self.dispatch(object, cases, store).map(|_| ());
        }
        let inputs = [
            self.tagged(object),
            self.slot_address(slot),
            self.tagged(value),
            self.tagged(key),
        ];
        self.call(Callee::Stub(Stub::SetKeyed), &inputs);
        Ok(())
    }

    /// Whether it is the outermost function's `arguments`, which nothing has needed to exist.
    pub(super) fn is_own_arguments(&self, object: Value) -> bool {
        matches!(
            self.contents(object),
            Some((
                VirtualKind::StrictArguments | VirtualKind::SloppyArguments,
                _
            ))
        )
    }

    fn own_argument(&mut self, key: Value) -> Flow<Value> {
        let (index, count) = (self.checked_index(key, false)?, self.argument_count());
        self.guard(
            Question::compare(Comparison::Below, index, count),
            true,
            Reason::OutOfBounds,
        )?;
        // The low half of a word of the stack is the value as the heap would hold it.
        let half = self.integer_with(IntegerOp::ShiftLeft, index, 1);
        let arguments = self
            .graph
            .constant(Constant::FrameAddress(frame::FIRST_ARGUMENT));
        Ok(self.pure(
            Op::Load(Access::tagged(0, Alias::Immutable)),
            &[arguments, half, Value::NONE],
        ))
    }

    /// What an index must be below.
    pub(super) fn element_bound(&mut self, object: Value, access: ElementAccess) -> Flow<Value> {
        Ok(match access.kind {
            ElementsKind::Exotic => {
                self.load_length(object, layout::String::length, Alias::FixedLength)
            }
            kind if kind.is_typed() => self.typed_array_length(object)?,
            _ if access.is_array => self.load_length(object, layout::Array::length, Alias::Length),
            _ => self.capacity(object),
        })
    }

    fn capacity(&mut self, object: Value) -> Value {
        let elements = self.load(object, ELEMENTS);
        self.load_length(elements, layout::FixedArray::length, Alias::Length)
    }

    pub(super) fn check_not_negative(&mut self, index: Value) -> Flow {
        let (index, zero) = (self.signed(index), self.int32(0));
        self.guard(
            Question::compare(Comparison::Less, index, zero),
            false,
            Reason::OutOfBounds,
        )
    }

    fn load_element(&mut self, object: Value, index: Value, access: ElementAccess) -> Flow<Value> {
        let bound = self.element_bound(object, access)?;
        let is_inside = Question::compare(Comparison::Below, index, bound);
        if !access.allows_absent {
            self.guard(is_inside, true, Reason::OutOfBounds)?;
            return self.load_item(object, index, access);
        }
        self.either(
            is_inside,
            |this| this.load_item(object, index, access),
            |this| {
                if !access.kind.is_typed() {
                    this.check_not_negative(index)?;
                }
                Ok(this.undefined())
            },
        )
    }

    /// The index is in bounds.
    pub(super) fn load_item(
        &mut self,
        object: Value,
        index: Value,
        access: ElementAccess,
    ) -> Flow<Value> {
        let kind = access.kind;
        if kind == ElementsKind::Exotic {
            let unit = self.pure(Op::CodeUnitAt, &[object, index]);
            return Ok(self.pure(Op::StringFromCodeUnit, &[unit]));
        }
        if let Some(item) = typed_access(kind) {
            let inputs = self.typed_location(object, index);
            return Ok(self.append(Op::Load(item), &inputs));
        }
        let elements = self.load(object, ELEMENTS);
        let value = self.load_indexed(elements, index, item_access(kind));
        if kind.is_holey() {
            let is_hole = self.is_hole(value, kind);
            if access.allows_absent {
                return self.either(
                    is_hole,
                    |this| Ok(this.undefined()),
                    |this| Ok(this.present(value, kind)),
                );
            }
            self.guard(is_hole, false, Reason::Hole)?;
        }
        Ok(self.present(value, kind))
    }

    pub(super) fn is_hole(&mut self, item: Value, kind: ElementsKind) -> Question {
        // A virtual store's item may be in any representation.
        if kind.is_double() && self.representation(item) == Representation::Float64 {
            return Question::new(Condition::Float64IsHole, &[item]);
        }
        self.is_constant(item, immortal::HOLE)
    }

    fn present(&mut self, item: Value, kind: ElementsKind) -> Value {
        self.refine(
            item,
            if kind.is_smi() {
                Type::SMI
            } else {
                !Type::HOLE
            },
        );
        item
    }

    fn typed_location(&mut self, array: Value, index: Value) -> [Value; 3] {
        let data = self.load(
            array,
            Access::new(MemoryType::Word, layout::TypedArray::data, Alias::Immutable),
        );
        // The code itself keeps a constant alive.
        [
            data,
            index,
            if array.is_constant() {
                Value::NONE
            } else {
                array
            },
        ]
    }

    /// Checks that a value suits a fast kind, and gives it as the backing store holds it.
    pub(super) fn element_value(&mut self, value: Value, kind: ElementsKind) -> Flow<Value> {
        if kind.is_smi() {
            return self.checked_smi(value);
        } else if !kind.is_double() {
            return Ok(value);
        }
        let number = self.checked_float64(value, false)?;
        Ok(match (self.as_number(number), self.graph.op(number)) {
            (Some(constant), _) if constant.is_nan() => self.float64(f64::NAN),
            // Arithmetic gives only quiet NaNs, which the hole is not.
            (Some(_), _) | (_, Some(Op::Float(_) | Op::Convert(_))) => number,
            _ => self.pure(Op::FloatFunction(FloatFunction::Canonical), &[number]),
        })
    }

    pub(super) fn hole(&mut self, kind: ElementsKind) -> Value {
        if kind.is_double() {
            self.graph.constant(Constant::Float64(HOLE_NAN))
        } else {
            self.constant(immortal::HOLE)
        }
    }

    fn store_element(
        &mut self,
        object: Value,
        index: Value,
        value: Value,
        access: ElementAccess,
    ) -> Flow {
        let kind = access.kind;
        if let Some(item) = typed_access(kind) {
            return self.store_typed_element(object, index, value, access, item);
        }
        let value = self.element_value(value, kind)?;
        let bound = self.element_bound(object, access)?;
        let is_inside = Question::compare(Comparison::Below, index, bound);
        let mut elements = self.load(object, ELEMENTS);
        if access.allows_absent && access.is_array {
            self.checkpoint();
            elements = self.either(
                is_inside,
                |_| Ok(elements),
                |this| this.extend(object, index, bound, kind),
            )?;
        } else {
            self.guard(is_inside, true, Reason::OutOfBounds)?;
            if kind.is_holey() && !access.allows_absent {
                let old = self.load_indexed(elements, index, item_access(kind));
                let is_hole = self.is_hole(old, kind);
                self.guard(is_hole, false, Reason::Hole)?;
            }
        }
        // A merge may have allocated the value, which the accumulator holds too.
        let value = if self.is_virtual(value) {
            self.accumulator()
        } else {
            value
        };
        self.store_indexed(elements, index, item_access(kind), value);
        Ok(())
    }

    /// Lengthens an array to take an index at or past its end. Gives its backing store.
    fn extend(
        &mut self,
        array: Value,
        index: Value,
        length: Value,
        kind: ElementsKind,
    ) -> Flow<Value> {
        let mut last = length;
        if kind.is_holey() {
            let capacity = self.capacity(array);
            let last_allocated = self.integer_with(IntegerOp::Subtract, capacity, 1);
            last = self.integer(IntegerOp::Max, length, last_allocated);
        }
        self.guard(
            Question::compare(Comparison::BelowOrEqual, index, last),
            true,
            Reason::OutOfBounds,
        )?;
        let elements = self.make_room(array, index);
        self.set_length_after(array, index);
        Ok(elements)
    }

    pub(super) fn make_room(&mut self, array: Value, index: Value) -> Value {
        let array = self.tagged(array);
        let elements = self.load(array, ELEMENTS);
        let grown = self.append(Op::GrowElements, &[array, elements, index]);
        self.note_written(array, ELEMENTS, grown);
        grown
    }

    /// Gives the new length.
    pub(super) fn set_length_after(&mut self, array: Value, index: Value) -> Value {
        let length = self.integer_with(IntegerOp::Add, index, 1);
        let length = self.pure(Op::Convert(Conversion::TagSmi), &[length]);
        self.store(array, LENGTH, length);
        length
    }

    fn store_typed_element(
        &mut self,
        array: Value,
        index: Value,
        value: Value,
        access: ElementAccess,
        item: Access,
    ) -> Flow {
        let is_lenient = self.failures() > 0;
        let value = match access.kind {
            ElementsKind::Float32 | ElementsKind::Float64 => {
                self.checked_float64(value, is_lenient || self.is(value, Type::ODDBALL))?
            }
            ElementsKind::Uint8Clamped if self.form_of(value) <= super::merges::Form::Int32 => {
                let integer = self.known_word32(value);
                let positive = self.integer_with(IntegerOp::Max, integer, 0);
                self.integer_with(IntegerOp::Min, positive, 255)
            }
            ElementsKind::Uint8Clamped => {
                let number = self.checked_float64(value, true)?;
                self.pure(Op::Convert(Conversion::ClampFloat64), &[number])
            }
            _ => self.truncated(value, Type::NUMBER | Type::ODDBALL)?,
        };
        let length = self.typed_array_length(array)?;
        let is_inside = Question::compare(Comparison::Below, index, length);
        let store = |this: &mut Self| {
            let [data, index, owner] = this.typed_location(array, index);
            this.append(Op::Store(item, Barrier::None), &[data, index, owner, value]);
            this.state.checkpoint = Value::NONE;
            Ok(this.undefined())
        };
        if access.allows_absent {
            self.either(is_inside, store, |this| Ok(this.undefined()))?;
        } else {
            self.guard(is_inside, true, Reason::OutOfBounds)?;
            store(self)?;
        }
        Ok(())
    }
}
