//! Equality, order, `typeof` and `instanceof`.

use upshift_abi::feedback::{Seen, instance_of};
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::view::Fact;
use upshift_abi::{InstanceType, Tagged, immortal, layout};
use upshift_bytecode::{Opcode, Slot, TypeName};
use upshift_ir::{
    Access, Alias, Callee, Class, Comparison, Condition, Narrowing, Op, Representation, Value,
};

use super::arithmetic::{INTEGERS, NUMBERS, ODDBALLS};
use super::conditions::Question;
use super::{Builder, Flow};
use crate::ranges::Range;
use crate::types::Type;

impl Builder<'_> {
    pub(super) fn identical(&mut self, left: Value, right: Value) -> Value {
        let (left, right) = if left.is_constant() {
            (right, left)
        } else {
            (left, right)
        };
        let [left, right] = [left, right].map(|value| {
            if self.is_virtual(value) {
                value
            } else {
                self.tagged(value)
            }
        });
        self.test(Question::same(left, right), true)
    }

    pub(super) fn equality(
        &mut self,
        opcode: Opcode,
        left: Value,
        right: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let is_strict = opcode == Opcode::TestStrictEqual;
        if is_strict && (self.is(left, Type::UNIQUE) || self.is(right, Type::UNIQUE)) {
            return Ok(self.identical(left, right));
        }
        let seen = self.seen(slot, [left, right], Reason::NoCompareFeedback)?;
        if NUMBERS.contains(seen)
            || (!is_strict
                && (NUMBERS | Seen::BOOLEAN).contains(seen)
                && self.failures() == 0
                && self.without_known_booleans(seen, [left, right]) != seen)
        {
            return self.compare_numbers(Comparison::Equal, left, right, seen - Seen::BOOLEAN);
        }
        let class = match seen {
            Seen::INTERNED_STRING => Some(Class::InternedString),
            Seen::OBJECT => Some(Class::Object),
            Seen::SYMBOL => Some(Class::Instance(InstanceType::Symbol)),
            Seen::BOOLEAN => Some(Class::TypeOf(TypeName::Boolean)),
            _ => None,
        };
        if let Some(class) = class {
            self.check_class(left, class)?;
            if !is_strict || class == Class::InternedString {
                self.check_class(right, class)?;
            }
            return Ok(self.identical(left, right));
        }
        let slot_address = self.slot_address(slot);
        if Seen::STRING.contains(seen) {
            self.check_class(left, Class::String)?;
            self.check_class(right, Class::String)?;
            return Ok(self.same_string(left, right, slot_address));
        }
        if is_strict {
            return Ok(self.test(
                Question::new(Condition::StrictlyEqual, &[left, right, slot_address]),
                true,
            ));
        }
        if (Seen::OBJECT | Seen::NULLISH).contains(seen) {
            return self.loosely_equal_objects(left, right);
        }
        Ok(self.generic_operator(Stub::TestEqual, &[left, right], slot, Type::BOOLEAN))
    }

    /// The code unit of a string that is known to have just one.
    fn only_code_unit(&mut self, string: Value) -> Option<Value> {
        if self.graph.op(string) == Some(Op::StringFromCodeUnit) {
            return Some(self.graph.inputs(string)[0]);
        }
        let constant = self.as_tagged(string)?;
        (0..=u8::MAX)
            .find(|&code| immortal::character(code) == constant)
            .map(|code| self.int32(code.into()))
    }

    fn same_string(&mut self, left: Value, right: Value, slot: Value) -> Value {
        if let (Some(left), Some(right)) = (self.only_code_unit(left), self.only_code_unit(right)) {
            return self.test(Question::same(left, right), true);
        }
        if self.is(left, Type::INTERNED_STRING) && self.is(right, Type::INTERNED_STRING) {
            return self.identical(left, right);
        }
        self.test(
            Question::new(Condition::SameString, &[left, right, slot]),
            true,
        )
    }

    /// Each side is an object, null or undefined.
    fn loosely_equal_objects(&mut self, left: Value, right: Value) -> Flow<Value> {
        self.checkpoint();
        let is_nullish = |value| Question::new(Condition::IsNullish, &[value]);
        let matches_null = |value| {
            move |this: &mut Self| Ok(this.test(Question::is(Class::Undetectable, value), true))
        };
        self.either(is_nullish(left), matches_null(right), |this| {
            this.either(is_nullish(right), matches_null(left), |this| {
                this.check_class(left, Class::Object)?;
                this.check_class(right, Class::Object)?;
                Ok(this.identical(left, right))
            })
        })
    }

    pub(super) fn relation(
        &mut self,
        opcode: Opcode,
        left: Value,
        right: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let seen = self.seen(slot, [left, right], Reason::NoCompareFeedback)?;
        let (comparison, first, second, stub) = match opcode {
            Opcode::TestLessThan => (Comparison::Less, left, right, Stub::TestLessThan),
            Opcode::TestGreaterThan => (Comparison::Less, right, left, Stub::TestGreaterThan),
            Opcode::TestLessThanOrEqual => (
                Comparison::LessOrEqual,
                left,
                right,
                Stub::TestLessThanOrEqual,
            ),
            _ => (
                Comparison::LessOrEqual,
                right,
                left,
                Stub::TestGreaterThanOrEqual,
            ),
        };
        if (NUMBERS | ODDBALLS).contains(seen) {
            return self.compare_numbers(comparison, first, second, seen);
        }
        if Seen::STRING.contains(seen) {
            self.check_class(left, Class::String)?;
            self.check_class(right, Class::String)?;
        }
        if let (Some(first), Some(second)) =
            (self.only_code_unit(first), self.only_code_unit(second))
        {
            return Ok(self.test(Question::compare(comparison, first, second), true));
        }
        Ok(self.generic_operator(stub, &[left, right], slot, Type::BOOLEAN))
    }

    /// The integer behind a value, from before any check that it is not too big for an `Int32`.
    fn widest_word(&mut self, value: Value) -> Option<Value> {
        if let Some(number) = self
            .as_number(value)
            .filter(|&number| f64::from(number as u32) == number)
        {
            let bits = self.int32(number as u32 as i32);
            return Some(if number > i32::MAX.into() {
                self.as_uint32(bits)
            } else {
                bits
            });
        }
        let word = self.exact_word(value)?;
        Some(match self.graph.op(word) {
            Some(Op::Narrow(Narrowing::Uint32ToInt32)) => self.graph.inputs(word)[0],
            _ => word,
        })
    }

    fn compare_numbers(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        seen: Seen,
    ) -> Flow<Value> {
        if let (Some(left), Some(right)) = (self.widest_word(left), self.widest_word(right)) {
            let both = self.range_of(left).union(self.range_of(right));
            let unsigned = match comparison {
                Comparison::Less => Comparison::Below,
                Comparison::LessOrEqual => Comparison::BelowOrEqual,
                equal => equal,
            };
            if both.is_within(Range::INT32) || both.is_within(Range::UINT32) {
                let comparison = if both.is_within(Range::INT32) {
                    comparison
                } else {
                    unsigned
                };
                return Ok(self.test(Question::compare(comparison, left, right), true));
            }
        }
        let is_float = |value| {
            self.representation(self.unconverted(value)) == Representation::Float64
                && self.as_int32(value).is_none()
        };
        if INTEGERS.contains(seen) && !is_float(left) && !is_float(right) {
            let (left, right) = (
                self.int32_operand(left, seen)?,
                self.int32_operand(right, seen)?,
            );
            return Ok(self.test(Question::compare(comparison, left, right), true));
        }
        let operands = [
            self.float64_operand(left, seen)?,
            self.float64_operand(right, seen)?,
        ];
        Ok(self.test(
            Question::new(Condition::Float64(comparison), &operands),
            true,
        ))
    }

    pub(super) fn type_name(&mut self, value: Value) -> Value {
        let is_known = |name: &TypeName| self.is(value, Type::bounds(Class::TypeOf(*name)).0);
        if let Some(name) = TypeName::ALL.into_iter().find(is_known) {
            return self.constant(immortal::type_name(name));
        }
        let value = self.tagged(value);
        self.call_without_state(Callee::Stub(Stub::TypeOf), &[value], Type::INTERNED_STRING)
    }

    /// The `prototype` of a constant function, if that is an object.
    pub(super) fn assume_prototype(&mut self, function: Tagged) -> Option<Tagged> {
        let prototype = self.heap.field(function, layout::Constructor::prototype);
        self.heap.is_object(prototype).then(|| {
            self.heap.assume(Fact::Prototype(prototype));
            prototype
        })
    }

    pub(super) fn instance_of(
        &mut self,
        value: Value,
        mut constructor: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let [target, shape, validity] = [
            instance_of::TARGET,
            instance_of::SHAPE,
            instance_of::VALIDITY,
        ]
        .map(|word| self.feedback(slot, word));
        if self.may_speculate() && !shape.is_smi() && self.heap.assume_valid(validity) {
            if self.heap.is_object(target) && self.as_object(constructor).is_none() {
                constructor = self.check_constant(constructor, target, Reason::WrongValue)?;
            }
            let function = self.as_object(constructor);
            if function.is_none_or(|function| self.heap.shape_of(function) == shape) {
                self.check_shapes(constructor, &[shape])?;
                if let Some(prototype) =
                    function.and_then(|function| self.assume_prototype(function))
                {
                    return Ok(self.inherits_from(value, prototype));
                }
                let prototype = self.load(
                    constructor,
                    Access::tagged(layout::Constructor::prototype, Alias::Internal),
                );
                self.check_class(prototype, Class::Object)?;
                let inputs = [self.tagged(value), self.tagged(prototype)];
                return Ok(self.append(Op::InheritsFrom, &inputs));
            }
        }
        let inputs = [
            self.tagged(value),
            self.tagged(constructor),
            self.slot_address(slot),
        ];
        let result = self.call(Callee::Stub(Stub::TestInstanceOf), &inputs);
        Ok(self.declare(result, Type::BOOLEAN))
    }

    fn inherits_from(&mut self, value: Value, prototype: Tagged) -> Value {
        if !self.may_be(value, Type::OBJECT) {
            return self.boolean(false);
        }
        let shapes = self.known_shapes(value).unwrap_or_default();
        let mut answers = shapes
            .iter()
            .map(|&shape| self.chain_has(shape, prototype))
            .collect::<Vec<_>>();
        answers.dedup();
        if let [Some(answer)] = answers[..] {
            return self.boolean(answer);
        }
        let inputs = [self.tagged(value), self.constant(prototype)];
        self.append(Op::InheritsFrom, &inputs)
    }

    fn chain_has(&mut self, shape: Tagged, prototype: Tagged) -> Option<bool> {
        let validity = self
            .heap
            .chain_validity(shape)
            .filter(|_| self.heap.instance_type(shape) != InstanceType::Proxy)?;
        self.heap.assume_valid(validity).then(|| {
            let next = |shape| {
                Some(self.heap.field(shape, layout::Shape::prototype))
                    .filter(|&object| self.heap.is_object(object))
            };
            std::iter::successors(next(shape), |&object| next(self.heap.shape_of(object)))
                .any(|object| object == prototype)
        })
    }

    pub(super) fn get_prototype(&mut self, object: Value) -> Value {
        if let Some([shape]) = self.known_shapes(object).as_deref() {
            return self.constant(self.heap.field(*shape, layout::Shape::prototype));
        }
        let shape = self.load_shape(object);
        self.load_immutable(shape, layout::Shape::prototype)
    }
}
