//! Changes of representation, made where a use needs one. A register keeps a value as it was
//! computed, and a conversion looks through those that came before it.

use upshift_abi::optimized::Reason;
use upshift_abi::{Tagged, layout};
use upshift_ir::Conversion::*;
use upshift_ir::{
    Accepts, Condition, Conversion, Narrowing, Op, Representation as Rep, Unboxed, Value,
};

use super::conditions::Question;
use super::{Builder, Flow};
use crate::ranges::Range;
use crate::types::Type;

impl Builder<'_> {
    fn conversion(&mut self, conversion: Conversion, value: Value) -> Value {
        self.pure(Op::Convert(conversion), &[value])
    }

    fn input(&self, value: Value) -> Value {
        self.graph.inputs(value)[0]
    }

    /// The same number as it was before it was boxed or widened.
    pub(super) fn unconverted(&self, value: Value) -> Value {
        match self.graph.op(value) {
            Some(
                Op::Convert(
                    TagSmi | TagInt32 | TagUint32 | TagFloat64 | Int32ToFloat64 | Uint32ToFloat64,
                )
                | Op::Narrow(Narrowing::Int32ToSmi),
            ) => self.unconverted(self.input(value)),
            _ => value,
        }
    }

    /// The number of a constant number or oddball.
    fn numeric_constant(&self, value: Value) -> Option<f64> {
        let oddball = || {
            self.as_object(value)
                .filter(|_| self.is(value, Type::ODDBALL))
        };
        self.as_number(value).or_else(|| {
            oddball().map(|oddball| self.heap.float(oddball, layout::HeapNumber::value))
        })
    }

    pub(super) fn tagged(&mut self, value: Value) -> Value {
        let representation = self.representation(value);
        if representation == Rep::Tagged {
            return self.materialize(value);
        }
        if let Some(number) = self
            .as_int32(value)
            .filter(|&number| Range::SMI.has(number.into()))
        {
            return self.constant(Tagged::from_smi(number));
        }
        match self.graph.op(value) {
            Some(Op::Convert(UntagSmi)) => return self.input(value),
            Some(Op::Unbox(Unboxed::Float64 | Unboxed::Int32, _))
                if self.is(self.input(value), Type::NUMBER) =>
            {
                return self.input(value);
            }
            Some(Op::Convert(Int32ToFloat64 | Uint32ToFloat64)) => {
                return self.tagged(self.input(value));
            }
            _ => {}
        }
        match representation {
            Rep::Float64 => self.conversion(TagFloat64, value),
            _ if self.range_of(value).is_within(Range::SMI) => self.conversion(TagSmi, value),
            Rep::Int32 => {
                let checked = self
                    .knowledge
                    .find(Op::Narrow(Narrowing::Int32ToSmi), &[value]);
                checked.unwrap_or_else(|| self.conversion(TagInt32, value))
            }
            Rep::Uint32 => self.conversion(TagUint32, value),
            _ => value,
        }
    }

    /// The integer that a tagged value has been checked to be.
    pub(super) fn known_int32(&self, value: Value) -> Option<Value> {
        let original = self.unconverted(value);
        if self.representation(original) == Rep::Int32 {
            return Some(original);
        }
        self.knowledge
            .find(Op::Unbox(Unboxed::Int32, Accepts::Number), &[value])
    }

    /// For a value that is known to be an integer of 32 bits, signed or not.
    pub(super) fn known_word32(&mut self, value: Value) -> Value {
        let original = self.unconverted(value);
        if self.representation(original).is_word32() {
            original
        } else if let Some(number) = self.as_int32(value) {
            self.int32(number)
        } else if self.representation(value) == Rep::Float64 {
            self.conversion(TruncateFloat64, value)
        } else if self.is(value, Type::SMI) {
            self.conversion(UntagSmi, value)
        } else {
            let checked = self.known_int32(value);
            checked.unwrap_or_else(|| {
                self.pure(Op::Unbox(Unboxed::Truncated, Accepts::Anything), &[value])
            })
        }
    }

    /// The same bits as an `Int32`.
    pub(super) fn signed(&mut self, word: Value) -> Value {
        match self.graph.op(word) {
            _ if self.representation(word) == Rep::Int32 => word,
            Some(Op::Convert(AsUint32)) => self.input(word),
            _ => self.conversion(AsInt32, word),
        }
    }

    pub(super) fn as_uint32(&mut self, word: Value) -> Value {
        if self.representation(word) == Rep::Uint32 {
            word
        } else {
            self.conversion(AsUint32, word)
        }
    }

    /// For a value that is known to be a number or an oddball.
    pub(super) fn known_float64(&mut self, value: Value) -> Value {
        self.unbox_float64(value, Accepts::Anything)
    }

    fn unbox_float64(&mut self, value: Value, accepts: Accepts) -> Value {
        if self.representation(value) == Rep::Float64 {
            return value;
        }
        if let Some(number) = self.numeric_constant(value) {
            return self.float64(number);
        }
        let original = self.unconverted(value);
        match self.representation(original) {
            Rep::Float64 => original,
            Rep::Int32 => self.conversion(Int32ToFloat64, original),
            Rep::Uint32 => self.conversion(Uint32ToFloat64, original),
            _ if self.is(value, Type::SMI) || self.known_int32(value).is_some() => {
                let integer = self.known_word32(value);
                self.conversion(Int32ToFloat64, integer)
            }
            _ => self.unbox(value, Unboxed::Float64, accepts),
        }
    }

    fn unbox(&mut self, value: Value, to: Unboxed, accepts: Accepts) -> Value {
        // Whichever check it made, the result is the same.
        let key = Op::Unbox(to, Accepts::Anything);
        let accepted = if accepts == Accepts::Number {
            Type::NUMBER
        } else {
            Type::NUMBER | Type::ODDBALL
        };
        if accepts == Accepts::Anything || self.is(value, accepted) {
            return self.pure(key, &[value]);
        }
        let number = self.append(Op::Unbox(to, accepts), &[value]);
        self.knowledge.remember(key, &[value], number);
        self.refine(value, accepted);
        number
    }

    fn accepts(&mut self, value: Value, oddballs: bool) -> Flow<Accepts> {
        match oddballs {
            false if self.may_be(value, Type::NUMBER) => Ok(Accepts::Number),
            true if self.may_be(value, Type::NUMBER | Type::ODDBALL) => {
                Ok(Accepts::NumberOrOddball)
            }
            _ => self.deoptimize(Reason::NotANumber),
        }
    }

    pub(super) fn checked_float64(&mut self, value: Value, oddballs: bool) -> Flow<Value> {
        let accepts = self.accepts(value, oddballs)?;
        Ok(self.unbox_float64(value, accepts))
    }

    /// A tagged value must be a Smi, unless it `may_be_boxed`.
    pub(super) fn checked_int32(&mut self, value: Value, may_be_boxed: bool) -> Flow<Value> {
        if let Some(number) = self.as_int32(value) {
            return Ok(self.int32(number));
        }
        let value = self.unconverted(value);
        Ok(match self.representation(value) {
            Rep::Int32 => value,
            Rep::Uint32 if self.range_of(value).is_within(Range::INT32) => self.signed(value),
            Rep::Uint32 => self.pure(Op::Narrow(Narrowing::Uint32ToInt32), &[value]),
            Rep::Float64 => self.pure(Op::Narrow(Narrowing::Float64ToInt32), &[value]),
            _ if self.is(value, Type::SMI) || self.known_int32(value).is_some() => {
                self.known_word32(value)
            }
            _ if may_be_boxed => {
                self.accepts(value, false)?;
                let integer = self.pure(Op::Unbox(Unboxed::Int32, Accepts::Number), &[value]);
                self.refine(value, Type::NUMBER);
                integer
            }
            _ => {
                self.guard(
                    Question::new(Condition::IsSmi, &[value]),
                    true,
                    Reason::NotASmi,
                )?;
                self.conversion(UntagSmi, value)
            }
        })
    }

    pub(super) fn checked_smi(&mut self, value: Value) -> Flow<Value> {
        let integer = self.checked_int32(value, false)?;
        if self.range_of(integer).is_within(Range::SMI) {
            return Ok(self.tagged(integer));
        }
        let smi = self.pure(Op::Narrow(Narrowing::Int32ToSmi), &[integer]);
        // A virtual object's field may be carried on as the plain integer, and must still fit.
        self.rely_on_integer(smi);
        Ok(smi)
    }

    /// An integer to compare, without sign, against a length.
    pub(super) fn checked_index(&mut self, value: Value, may_be_boxed: bool) -> Flow<Value> {
        let value = self.unconverted(value);
        match self.representation(value) {
            Rep::Uint32 => Ok(value),
            Rep::Float64 if value.is_operation() => {
                Ok(self.pure(Op::Narrow(Narrowing::Float64ToIndex), &[value]))
            }
            _ => self.checked_int32(value, may_be_boxed),
        }
    }

    /// ToInt32, as 32 bits of either representation. A tagged value must be of the type `expected`.
    pub(super) fn truncated(&mut self, value: Value, expected: Type) -> Flow<Value> {
        if let Some(number) = self.numeric_constant(value) {
            return Ok(self.int32((number % 4_294_967_296.0) as i64 as i32));
        }
        let value = self.unconverted(value);
        Ok(match self.representation(value) {
            Rep::Int32 | Rep::Uint32 => self.wrapped(value),
            Rep::Float64 => self
                .wrapped_float(value)
                .unwrap_or_else(|| self.conversion(TruncateFloat64, value)),
            _ if self.is(value, Type::SMI) || self.known_int32(value).is_some() => {
                self.known_word32(value)
            }
            _ if self.is(value, Type::BOOLEAN) => self.boolean_to_int32(value),
            _ if expected == Type::SMI => self.checked_int32(value, false)?,
            _ => {
                let accepts = self.accepts(value, expected.intersects(Type::ODDBALL))?;
                self.unbox(value, Unboxed::Truncated, accepts)
            }
        })
    }

    /// 0 or 1.
    pub(super) fn boolean_to_int32(&mut self, value: Value) -> Value {
        let (question, outcome) = self.truthiness(value);
        self.test_bit(question, outcome)
    }
}
