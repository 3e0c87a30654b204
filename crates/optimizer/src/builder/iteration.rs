//! `for…of` over plain arrays, and `for…in`.

use upshift_abi::entry::Entry;
use upshift_abi::feedback::{SEEN, Seen};
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::{ElementsKind, InstanceType, Tagged, immortal, layout};
use upshift_bytecode::{Instruction, Slot, decode};
use upshift_ir::{Access, Alias, Callee, Class, Comparison, MemoryType, Value};

use super::calls::Call;
use super::conditions::Question;
use super::{Builder, Flow, Unreachable};
use crate::types::Type;

pub const ELEMENTS_KIND: Access = Access::new(
    MemoryType::Uint8,
    layout::Shape::elements_byte,
    Alias::Immutable,
);

impl Builder<'_> {
    pub(super) fn test_fast_iterable(&mut self, value: Value, slot: Slot) -> Flow<Value> {
        let seen = Seen::from_bits_truncate(self.feedback(slot, SEEN).0);
        let is_array = Question::is(Class::Instance(InstanceType::Array), value);
        if seen == Seen::FALSE && self.may_speculate() {
            self.guard(is_array, false, Reason::WrongInstanceType)?;
            return Ok(self.boolean(false));
        }
        if seen == Seen::TRUE && self.may_speculate() && self.assume_plain_iteration() {
            self.check_plain_array(value)?;
            return Ok(self.boolean(true));
        }
        self.either(
            is_array,
            |this| {
                let inputs = [this.tagged(value), this.slot_address(slot)];
                let is_fast = this.call_quietly(Callee::Entry(Entry::TestFastIterable), &inputs);
                Ok(this.declare(is_fast, Type::BOOLEAN))
            },
            |this| Ok(this.boolean(false)),
        )
    }

    /// Whether iterating over a plain array just reads its items. The code comes to rely on it.
    pub(super) fn assume_plain_iteration(&mut self) -> bool {
        let cell = self
            .heap
            .field(self.function().realm, layout::Realm::array_iteration);
        self.heap.assume_valid(cell)
    }

    pub(super) fn check_plain_array(&mut self, array: Value) -> Flow {
        let is_array = Question::is(Class::Instance(InstanceType::Array), array);
        self.guard(is_array, true, Reason::WrongInstanceType)?;
        let prototype = self
            .heap
            .field(self.function().realm, layout::Realm::array_prototype);
        let is_plain = |this: &Self, shape: Tagged| {
            this.heap.field(shape, layout::Shape::prototype) == prototype
                && this.heap.half_word(shape, layout::Shape::property_count) == 1
                && this.heap.elements_kind(shape).is_fast()
        };
        if self
            .known_shapes(array)
            .is_some_and(|shapes| shapes.iter().all(|&shape| is_plain(self, shape)))
        {
            return Ok(());
        }
        let shape = self.load_shape(array);
        let actual = self.load_immutable(shape, layout::Shape::prototype);
        self.check_constant(actual, prototype, Reason::WrongShape)?;
        let count = self.load(
            shape,
            Access::new(
                MemoryType::Uint16,
                layout::Shape::property_count,
                Alias::Immutable,
            ),
        );
        let kind = self.load(shape, ELEMENTS_KIND);
        let (one, last_fast) = (self.int32(1), self.int32(ElementsKind::HoleyAny as i32));
        self.guard(Question::same(count, one), true, Reason::WrongShape)?;
        self.guard(
            Question::compare(Comparison::LessOrEqual, kind, last_fast),
            true,
            Reason::WrongShape,
        )
    }

    /// Where the bytecode that follows jumps if the accumulator is the hole. Going there at once
    /// saves merging the hole with the items, and so boxing them.
    fn end_of_iteration(&mut self, is_inside: Question) -> Flow<bool> {
        let function = self.function().clone();
        let next = decode(&function.bytecode.code, self.frame().next_offset);
        let Instruction::JumpIfHole { target } = next.instruction else {
            return Ok(false);
        };
        if let Some(mut edge) = self.split(is_inside, true) {
            edge.state.values[self.frame().accumulator()] = self.constant(immortal::HOLE);
            self.send(edge, target.0);
        }
        self.block.map(|_| true).ok_or(Unreachable)
    }

    fn item_or_hole(
        &mut self,
        is_inside: Question,
        item: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        self.checkpoint();
        if self.end_of_iteration(is_inside)? {
            return item(self);
        }
        self.either(is_inside, item, |this| Ok(this.constant(immortal::HOLE)))
    }

    pub(super) fn iterated_element(
        &mut self,
        array: Value,
        index: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let cases = self.element_cases(array, slot, None)?;
        if let Some(cases) = cases.filter(|cases| cases.iter().all(|case| case.action.is_array)) {
            let index = self.checked_index(index, false)?;
            return self.dispatch(array, cases, |this, case| {
                let length = this.element_bound(array, case.action)?;
                this.item_or_hole(
                    Question::compare(Comparison::Below, index, length),
                    |this| this.load_item(array, index, case.action),
                )
            });
        }
        let inputs = [
            self.tagged(array),
            self.slot_address(slot),
            self.tagged(index),
        ];
        Ok(self.call(Callee::Stub(Stub::GetIteratedElement), &inputs))
    }

    pub(super) fn for_in_keys(&mut self, object: Value) -> Value {
        let keys = self.call(Callee::Stub(Stub::ForInKeys), &[object]);
        self.declare(keys, Type::INTERNAL)
    }

    pub(super) fn for_in_next(&mut self, object: Value, keys: Value, index: Value) -> Flow<Value> {
        self.refine(index, Type::SMI);
        let (index, length) = (
            self.known_word32(index),
            self.load_length(keys, layout::KeyList::length, Alias::FixedLength),
        );
        let key = self.item_or_hole(
            Question::compare(Comparison::Below, index, length),
            |this| {
                let is_intact = this.has_all_keys(object, keys);
                let key = |this: &mut Self| {
                    let key = this.load_indexed(
                        keys,
                        index,
                        Access::tagged(layout::KeyList::SIZE, Alias::Element),
                    );
                    Ok(this.declare(key, Type::STRING))
                };
                this.either(is_intact, key, |this| {
                    let inputs = [object, keys, this.tagged(index)];
                    let key = this.call(Callee::Entry(Entry::ForInNext), &inputs);
                    Ok(this.declare(key, Type::STRING | Type::UNDEFINED))
                })
            },
        )?;
        self.enumerated.push((key, keys));
        Ok(key)
    }

    /// Whether a heap object has the shape that a list of keys was made from.
    fn has_all_keys(&mut self, object: Value, keys: Value) -> Question {
        Question::same(
            self.load_shape(object),
            self.load_immutable(keys, layout::KeyList::guard),
        )
    }

    /// `hasOwnProperty` of a key that `for…in` has just given.
    pub(super) fn has_enumerated_key(&mut self, call: &Call) -> Flow<Option<Value>> {
        let &[object, key] = &call.arguments[..] else {
            return Ok(None);
        };
        let found = self
            .enumerated
            .iter()
            .rfind(|&&(enumerated, _)| enumerated == key);
        let Some(&(_, keys)) = found.filter(|_| self.failures() == 0 && !self.is_virtual(object))
        else {
            return Ok(None);
        };
        self.check_heap_object(object)?;
        let is_intact = self.has_all_keys(object, keys);
        let result = self.either(
            is_intact,
            |this| Ok(this.boolean(true)),
            |this| Ok(this.call_plainly(call)),
        )?;
        self.refine(result, Type::BOOLEAN);
        Ok(Some(result))
    }
}
