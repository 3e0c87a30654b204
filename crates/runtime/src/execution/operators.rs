//! The operators, for operands of any type.

use std::cmp::Ordering;

use upshift_abi::layout::site_flags;
use upshift_bytecode::Opcode;

use crate::*;

impl Value {
    /// `===`.
    #[inline]
    pub fn strict_equals(self, isolate: &Isolate, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => left == right,
            _ => self.same_non_number(isolate, other),
        }
    }

    pub fn same_value(self, isolate: &Isolate, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => {
                left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
            }
            _ => self.same_non_number(isolate, other),
        }
    }

    #[inline]
    pub fn same_value_zero(self, isolate: &Isolate, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(left), Some(right)) => left == right || left.is_nan() && right.is_nan(),
            _ => self.same_non_number(isolate, other),
        }
    }

    #[inline]
    fn same_non_number(self, isolate: &Isolate, other: Self) -> bool {
        self == other
            || self
                .as_string()
                .zip(other.as_string())
                .is_some_and(|(left, right)| left.equals(isolate, right))
            || self
                .cast::<BigInt>()
                .zip(other.cast())
                .is_some_and(|(left, right)| left.compare(right).is_eq())
    }

    /// `==`.
    pub fn loosely_equals(self, isolate: &mut Isolate, other: Self) -> JsResult<bool> {
        use Variant as V;
        match (self.variant(), other.variant()) {
            (V::Undefined | V::Null, _) => Ok(other.is_loosely_null()),
            (_, V::Undefined | V::Null) => Ok(self.is_loosely_null()),
            (V::Object(_), V::Object(_)) | (V::String(_), V::String(_)) => {
                Ok(self.strict_equals(isolate, other))
            }
            (V::Object(object), _) => object
                .to_primitive(isolate, Hint::Default)?
                .loosely_equals(isolate, other),
            (_, V::Object(_)) => other.loosely_equals(isolate, self),
            (V::Symbol(_), _) | (_, V::Symbol(_)) => Ok(self == other),
            _ => Ok(self.compare(isolate, other)? == Some(Ordering::Equal)),
        }
    }

    /// The order that `<` and its kin go by. None if either side is NaN.
    pub fn compare(self, isolate: &mut Isolate, other: Self) -> JsResult<Option<Ordering>> {
        use Variant as V;
        let left = self.to_primitive(isolate, Hint::Number)?;
        let right = other.to_primitive(isolate, Hint::Number)?;
        Ok(match (left.variant(), right.variant()) {
            (V::String(left), V::String(right)) => {
                let (left, right) = (left.flatten(isolate)?, right.flatten(isolate)?);
                Some(left.units(isolate).cmp(&right.units(isolate)))
            }
            (V::BigInt(left), V::BigInt(right)) => Some(left.compare(right)),
            (V::BigInt(left), V::String(text)) => BigInt::parse(text.flatten(isolate)?, isolate)?
                .map(|right| left.to_ibig().cmp(&right)),
            (V::BigInt(left), _) => left.compare_number(right.to_number(isolate)?),
            (_, V::BigInt(_)) => right.compare(isolate, left)?.map(Ordering::reverse),
            _ => left
                .to_number(isolate)?
                .partial_cmp(&right.to_number(isolate)?),
        })
    }

    /// One of the bytecodes from `Add` to `ShiftRightUnsigned`.
    pub fn binary(
        mut self,
        isolate: &mut Isolate,
        opcode: Opcode,
        mut other: Self,
    ) -> JsResult<Value> {
        if opcode == Opcode::Add {
            self = self.to_primitive(isolate, Hint::Default)?;
            other = other.to_primitive(isolate, Hint::Default)?;
            if self.is_string() || other.is_string() {
                let (left, right) = (self.to_string(isolate)?, other.to_string(isolate)?);
                return Ok(left.concatenate(isolate, right)?.into());
            }
        }
        match (
            self.to_numeric(isolate)?.variant(),
            other.to_numeric(isolate)?.variant(),
        ) {
            (Variant::Number(left), Variant::Number(right)) => {
                Ok(Value::number(isolate, arithmetic(opcode, left, right)))
            }
            (Variant::BigInt(left), Variant::BigInt(right)) => {
                Ok(left.binary(isolate, opcode, right)?.into())
            }
            _ => {
                Err(isolate
                    .type_error("Cannot mix BigInt and other types, use explicit conversions"))
            }
        }
    }

    /// One of the bytecodes from `Increment` to `ToNumeric`.
    pub fn unary(self, isolate: &mut Isolate, opcode: Opcode) -> JsResult<Value> {
        if opcode == Opcode::ToNumber {
            let number = self.to_number(isolate)?;
            return Ok(Value::number(isolate, number));
        }
        let numeric = self.to_numeric(isolate)?;
        let (opcode, right) = match opcode {
            Opcode::Increment => (Opcode::Add, 1),
            Opcode::Decrement => (Opcode::Add, -1),
            Opcode::Negate => (Opcode::Multiply, -1),
            Opcode::BitNot => (Opcode::BitXor, -1),
            _ => return Ok(numeric),
        };
        let right = if numeric.is::<BigInt>() {
            BigInt::from_i128(isolate, right.into()).into()
        } else {
            Value::smi(right)
        };
        numeric.binary(isolate, opcode, right)
    }

    /// `instanceof`.
    pub fn instance_of(self, isolate: &mut Isolate, target: Self) -> JsResult<bool> {
        if !target.is_object() {
            return Err(isolate.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match target.get_method(isolate, names::SYMBOL_HAS_INSTANCE)? {
            Some(method) if !method.is_default_has_instance() => {
                Ok(method.call(isolate, target, &[self])?.to_boolean())
            }
            None if !target.is_callable() => {
                Err(isolate.type_error("Right-hand side of 'instanceof' is not callable"))
            }
            _ => target.ordinary_has_instance(isolate, self),
        }
    }

    pub(crate) fn is_default_has_instance(self) -> bool {
        self.cast().map(Function::site).is_some_and(|site| {
            site.has_flag(site_flags::NATIVE)
                && site.holder_intrinsic() == Intrinsic::FunctionPrototype
                && site
                    .native_function()
                    .is_some_and(|native| native.name == "@@hasInstance")
        })
    }

    pub fn ordinary_has_instance(self, isolate: &mut Isolate, value: Self) -> JsResult<bool> {
        if let Some(bound) = self.cast::<BoundFunction>() {
            isolate.check_stack()?;
            return value.instance_of(isolate, bound.target());
        }
        let Some(object) = value.as_object().filter(|_| self.is_callable()) else {
            return Ok(false);
        };
        let prototype = self.get(isolate, names::PROTOTYPE)?;
        if !prototype.is_object() {
            return Err(isolate.type_error(format!(
                "Function has non-object prototype '{}' in instanceof check",
                prototype.describe(isolate)
            )));
        }
        object.inherits_from(isolate, prototype)
    }
}

impl Object {
    /// Whether `prototype` is on its prototype chain.
    pub fn inherits_from(mut self, isolate: &mut Isolate, prototype: Value) -> JsResult<bool> {
        while let Some(next) = self.get_prototype_of(isolate)?.as_object() {
            if prototype == next.into() {
                return Ok(true);
            }
            isolate.check_interrupts()?;
            self = next;
        }
        Ok(false)
    }
}

fn arithmetic(opcode: Opcode, left: f64, right: f64) -> f64 {
    let (bits, other) = (wrap_to_int32(left), wrap_to_int32(right));
    match opcode {
        Opcode::Add => left + right,
        Opcode::Subtract => left - right,
        Opcode::Multiply => left * right,
        Opcode::Divide => left / right,
        Opcode::Remainder => remainder(left, right),
        Opcode::Exponentiate => pow(left, right),
        Opcode::BitOr => (bits | other).into(),
        Opcode::BitXor => (bits ^ other).into(),
        Opcode::BitAnd => (bits & other).into(),
        Opcode::ShiftLeft => bits.wrapping_shl(other as u32).into(),
        Opcode::ShiftRight => bits.wrapping_shr(other as u32).into(),
        Opcode::ShiftRightUnsigned => (bits as u32).wrapping_shr(other as u32).into(),
        _ => unreachable!("{opcode:?} is no binary operator"),
    }
}
