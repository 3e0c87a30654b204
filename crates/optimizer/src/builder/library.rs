//! More builtins that the builder expands in place: conversions, tests, `at` and `DataView`.

use upshift_abi::optimized::Reason;
use upshift_abi::{InstanceType, Tagged, immortal, layout};
use upshift_ir::{
    Access, Alias, Barrier, Class, Comparison, Condition, FloatFunction, FloatOp, IntegerOp,
    MemoryType, Op, Value,
};

use super::calls::Call;
use super::conditions::Question;
use super::merges::Form;
use super::{Builder, Flow};
use crate::ranges::Range;
use crate::types::Type;

const FIRST_SURROGATE: i32 = 0xd800;

/// What the name of a `DataView`'s method says after `get` or `set`, if that is a small integer.
fn integer_type(name: &str) -> Option<MemoryType> {
    Some(match name {
        "Int8" => MemoryType::Int8,
        "Uint8" => MemoryType::Uint8,
        "Int16" => MemoryType::Int16,
        "Uint16" => MemoryType::Uint16,
        "Int32" => MemoryType::Int32,
        "Uint32" => MemoryType::Uint32,
        _ => return None,
    })
}

impl Builder<'_> {
    pub(super) fn library_call(
        &mut self,
        holder: &str,
        name: &str,
        call: &Call,
    ) -> Flow<Option<Value>> {
        let (receiver, arguments) = (call.arguments[0], &call.arguments[1..]);
        let has_failed = self.failures() > 0;
        let (yes, no) = (
            self.constant(immortal::TRUE),
            self.constant(immortal::FALSE),
        );
        let result = match (holder, name, arguments) {
            ("Global", "Boolean", &[value]) => {
                let (question, outcome) = self.truthiness(value);
                Ok(self.test(question, outcome))
            }
            ("Global", "Object", &[value]) => self.either(
                Question::is(Class::Object, value),
                |_| Ok(value),
                |this| Ok(this.call_plainly(call)),
            ),
            ("Global", "String", &[value]) if self.is(value, Type::STRING) => Ok(value),
            ("Global", "Number", &[value]) if self.is(value, Type::NUMBER) => Ok(value),
            ("Global", "Number" | "parseInt", &[value]) => self.if_integer(value, value, call),
            ("Global", "parseInt", &[value, radix]) if self.as_int32(radix) == Some(10) => {
                self.if_integer(value, value, call)
            }
            ("Number", "isInteger" | "isFinite" | "isNaN", &[value])
            | ("Global", "isFinite", &[value])
                if self.form_of(value) == Form::Float64 =>
            {
                let number = self.known_float64(value);
                Ok(self.classify(name, number))
            }
            ("StringPrototype", "startsWith" | "endsWith", &[affix]) if !has_failed => {
                return self.has_affix(receiver, affix, name == "startsWith");
            }
            ("DatePrototype", "getTime" | "valueOf", []) if !has_failed => {
                self.check_class(receiver, Class::Instance(InstanceType::Date))?;
                let time = Access::new(MemoryType::Float64, layout::Date::time, Alias::Internal);
                Ok(self.load(receiver, time))
            }
            ("Number", "isInteger" | "isSafeInteger" | "isFinite", &[value])
            | ("Global", "isFinite", &[value]) => self.if_integer(value, yes, call),
            ("Number", "isNaN", &[value]) => self.if_integer(value, no, call),
            ("Object", "is", &[left, right])
                if self.is(left, Type::UNIQUE) || self.is(right, Type::UNIQUE) =>
            {
                Ok(self.identical(left, right))
            }
            ("Object", "is", &[left, right]) => {
                let question = Question::same(self.tagged(left), self.tagged(right));
                self.either(question, |_| Ok(yes), |this| Ok(this.call_plainly(call)))
            }
            ("StringPrototype", "codePointAt", &[index]) if !has_failed => {
                let (unit, limit) = (
                    self.character(receiver, index, false)?,
                    self.int32(FIRST_SURROGATE),
                );
                self.either(
                    Question::compare(Comparison::Below, unit, limit),
                    |_| Ok(unit),
                    |this| Ok(this.call_plainly(call)),
                )
            }
            ("ArrayPrototype", "at", &[index]) if !has_failed => {
                return self.array_at(receiver, index);
            }
            ("DataViewPrototype", _, [_, ..]) if !has_failed => {
                return self.view_access(name, call);
            }
            _ => return Ok(None),
        };
        result.map(Some)
    }

    /// The answer if the value is a small integer, and otherwise what the builtin says.
    fn if_integer(&mut self, value: Value, answer: Value, call: &Call) -> Flow<Value> {
        if self.form_of(value) <= Form::Int32 {
            self.rely_on_integer(value);
            return Ok(answer);
        }
        let question = Question::new(Condition::IsSmi, &[self.tagged(value)]);
        self.either(question, |_| Ok(answer), |this| Ok(this.call_plainly(call)))
    }

    /// `isNaN`, `isFinite` or `isInteger`. An infinity less itself is NaN.
    fn classify(&mut self, name: &str, number: Value) -> Value {
        let equal =
            |left, right| Question::new(Condition::Float64(Comparison::Equal), &[left, right]);
        let whole = match name {
            "isNaN" => return self.test(equal(number, number), false),
            "isFinite" => number,
            _ => self.pure(Op::FloatFunction(FloatFunction::Trunc), &[number]),
        };
        let (rest, zero) = (
            self.float(FloatOp::Subtract, number, whole),
            self.float64(0.0),
        );
        self.test(equal(rest, zero), true)
    }

    /// `startsWith` or `endsWith` a short constant, which is compared a unit at a time.
    fn has_affix(&mut self, string: Value, affix: Value, is_prefix: bool) -> Flow<Option<Value>> {
        const MOST_UNITS: i32 = 4;
        let is_apt = |&affix: &Tagged| {
            self.heap.is_a(affix, InstanceType::InternedLatin1)
                && self.heap.length(affix) <= MOST_UNITS
        };
        let Some(affix) = self.as_object(affix).filter(is_apt) else {
            return Ok(None);
        };
        self.check_class(string, Class::String)?;
        let (count, zero) = (self.heap.length(affix), self.int32(0));
        let length = self.load_length(string, layout::String::length, Alias::FixedLength);
        let needed = self.int32(count);
        let compare = |this: &mut Self| {
            let start = if is_prefix {
                zero
            } else {
                this.integer(IntegerOp::Subtract, length, needed)
            };
            let mut difference = zero;
            for offset in 0..count {
                let wanted = this.heap.read(affix, layout::String::SIZE + offset, 1) as i32;
                let index = this.integer_with(IntegerOp::Add, start, offset);
                let unit = this.pure(Op::CodeUnitAt, &[string, index]);
                let bits = this.integer_with(IntegerOp::Xor, unit, wanted);
                difference = this.integer(IntegerOp::Or, difference, bits);
            }
            Ok(this.test(Question::same(difference, zero), true))
        };
        let fits = Question::compare(Comparison::BelowOrEqual, needed, length);
        self.either(fits, compare, |this| Ok(this.boolean(false)))
            .map(Some)
    }

    fn array_at(&mut self, array: Value, index: Value) -> Flow<Option<Value>> {
        let mut cases = Vec::new();
        let is_known = self.known_shapes(array).is_some_and(|shapes| {
            (shapes.into_iter()).all(|shape| {
                self.add_element_case(&mut cases, shape, None, true)
                    .is_some()
            })
        });
        if !is_known
            || cases.is_empty()
            || !cases
                .iter()
                .all(|case| case.action.is_array && case.action.allows_absent)
        {
            return Ok(None);
        }
        let relative = self.checked_int32(index, false)?;
        let result = self.dispatch(array, cases, |this, case| {
            let length = this.element_bound(array, case.action)?;
            let sign = this.integer_with(IntegerOp::ShiftRight, relative, 31);
            let base = this.integer(IntegerOp::And, length, sign);
            let index = this.integer(IntegerOp::Add, base, relative);
            this.either(
                Question::compare(Comparison::Below, index, length),
                |this| this.load_item(array, index, case.action),
                |this| Ok(this.undefined()),
            )
        });
        result.map(Some)
    }

    /// Moves an integer a byte at a time, which serves any alignment and either order.
    fn view_access(&mut self, name: &str, call: &Call) -> Flow<Option<Value>> {
        let (view, arguments) = (call.arguments[0], &call.arguments[1..]);
        let is_store = name.starts_with("set");
        let is_little_endian = match arguments.get(1 + usize::from(is_store)) {
            None => Some(false),
            Some(&flag) => match self.as_tagged(flag) {
                Some(immortal::TRUE) => Some(true),
                Some(immortal::FALSE | immortal::UNDEFINED) => Some(false),
                _ => None,
            },
        };
        let Some(memory) = name
            .get(3..)
            .and_then(integer_type)
            .filter(|_| arguments.len() > usize::from(is_store))
        else {
            return Ok(None);
        };
        self.check_class(view, Class::Instance(InstanceType::DataView))?;
        let index = self.checked_index(arguments[0], false)?;
        let stored = match is_store {
            true => Some(self.truncated(arguments[1], Type::NUMBER)?),
            false => None,
        };
        self.check_attached(view, layout::DataView::buffer)?;
        let field = |memory, offset| Access::new(memory, offset, Alias::Immutable);
        let length = self.load(
            view,
            field(MemoryType::Int32, layout::DataView::fixed_length),
        );
        self.declare_range(length, Range::INDEX);
        let last = self.integer_with(IntegerOp::Add, index, i32::from(memory.size()) - 1);
        for end in [index, last] {
            self.guard(
                Question::compare(Comparison::Below, end, length),
                true,
                Reason::OutOfBounds,
            )?;
        }
        let data = self.load(view, field(MemoryType::Word, layout::DataView::data));
        let place = [
            data,
            index,
            if view.is_constant() {
                Value::NONE
            } else {
                view
            },
        ];
        let access = |this: &mut Self, is_little_endian| {
            Ok(this.move_bytes(place, memory, is_little_endian, stored))
        };
        let result = match is_little_endian {
            Some(is_little_endian) => access(self, is_little_endian),
            None => {
                let (question, outcome) = self.truthiness(arguments[1 + usize::from(is_store)]);
                self.either(
                    question,
                    |this| access(this, outcome),
                    |this| access(this, !outcome),
                )
            }
        };
        result.map(Some)
    }

    fn move_bytes(
        &mut self,
        place: [Value; 3],
        memory: MemoryType,
        is_little_endian: bool,
        stored: Option<Value>,
    ) -> Value {
        let size = i32::from(memory.size());
        let is_signed = matches!(
            memory,
            MemoryType::Int8 | MemoryType::Int16 | MemoryType::Int32
        );
        let mut word = self.int32(0);
        for weight in 0..size {
            let offset = if is_little_endian {
                weight
            } else {
                size - 1 - weight
            };
            let byte = if is_signed && weight == size - 1 {
                MemoryType::Int8
            } else {
                MemoryType::Uint8
            };
            let access = Access::new(byte, offset, Alias::TypedElement);
            if let Some(value) = stored {
                let part = self.integer_with(IntegerOp::ShiftRight, value, 8 * weight);
                self.append(
                    Op::Store(access, Barrier::None),
                    &[place[0], place[1], place[2], part],
                );
                self.state.checkpoint = Value::NONE;
            } else {
                let part = self.append(Op::Load(access), &place);
                let part = self.integer_with(IntegerOp::ShiftLeft, part, 8 * weight);
                word = self.integer(IntegerOp::Or, word, part);
            }
        }
        match memory {
            _ if stored.is_some() => self.undefined(),
            MemoryType::Uint32 => self.as_uint32(word),
            _ => word,
        }
    }
}
