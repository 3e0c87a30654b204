//! The specification's type conversions.

use upshift_abi::{Details, InstanceType};
use upshift_bytecode::TypeName;

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Value {
    #[inline]
    pub fn to_boolean(self) -> bool {
        if let Some(boolean) = self.as_boolean() {
            return boolean;
        }
        match self.variant() {
            Variant::Number(number) => number != 0.0 && !number.is_nan(),
            Variant::String(string) => !string.is_empty(),
            Variant::BigInt(bigint) => !bigint.is_zero(),
            _ => !self.is_loosely_null(),
        }
    }

    /// What `typeof` gives.
    pub fn type_name(self) -> TypeName {
        match self.variant() {
            Variant::Null => TypeName::Object,
            _ if self.is_loosely_null() => TypeName::Undefined,
            Variant::Boolean(_) => TypeName::Boolean,
            Variant::Number(_) => TypeName::Number,
            Variant::String(_) => TypeName::String,
            Variant::Symbol(_) => TypeName::Symbol,
            Variant::BigInt(_) => TypeName::BigInt,
            _ if self.is_callable() => TypeName::Function,
            _ => TypeName::Object,
        }
    }

    #[inline]
    pub fn to_primitive(self, isolate: &mut Isolate, hint: Hint) -> JsResult<Value> {
        match self.as_object() {
            Some(object) => object.to_primitive(isolate, hint),
            None => Ok(self),
        }
    }

    #[inline(always)]
    pub fn to_number(self, isolate: &mut Isolate) -> JsResult<f64> {
        match self.as_number() {
            Some(number) => Ok(number),
            None => self.convert_to_number(isolate),
        }
    }

    fn convert_to_number(self, isolate: &mut Isolate) -> JsResult<f64> {
        Ok(match self.variant() {
            Variant::Undefined => f64::NAN,
            Variant::Null => 0.0,
            Variant::Boolean(boolean) => boolean.into(),
            Variant::Number(number) => number,
            Variant::String(string) => {
                isolate.check_termination()?;
                number::parse(string.flatten(isolate)?.units(isolate))
            }
            Variant::Symbol(_) => {
                return Err(isolate.type_error("Cannot convert a Symbol value to a number"));
            }
            Variant::BigInt(_) => {
                return Err(isolate.type_error("Cannot convert a BigInt value to a number"));
            }
            Variant::Object(object) => object
                .to_primitive(isolate, Hint::Number)?
                .to_number(isolate)?,
        })
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(self, isolate: &mut Isolate) -> JsResult<Value> {
        let primitive = self.to_primitive(isolate, Hint::Number)?;
        if primitive.is_number() || primitive.is::<BigInt>() {
            return Ok(primitive);
        }
        let number = primitive.to_number(isolate)?;
        Ok(Value::number(isolate, number))
    }

    #[inline]
    pub fn to_int32(self, isolate: &mut Isolate) -> JsResult<i32> {
        self.as_smi()
            .map_or_else(|| self.to_number(isolate).map(number::wrap_to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, isolate: &mut Isolate) -> JsResult<u32> {
        Ok(self.to_int32(isolate)? as u32)
    }

    /// ToIntegerOrInfinity.
    #[inline]
    pub fn to_integer(self, isolate: &mut Isolate) -> JsResult<f64> {
        if let Some(integer) = self.as_smi() {
            return Ok(integer.into());
        }
        let number = self.to_number(isolate)?;
        Ok(if number.is_nan() {
            0.0
        } else {
            number.trunc() + 0.0
        })
    }

    #[inline]
    pub fn to_length(self, isolate: &mut Isolate) -> JsResult<u64> {
        match self.as_smi() {
            Some(integer) => Ok(integer.max(0) as u64),
            None => Ok((self.to_integer(isolate)? as u64).min(MAX_SAFE_INTEGER)),
        }
    }

    /// ToIndex, which throws a RangeError with this message.
    pub fn to_index(self, isolate: &mut Isolate, message: &str) -> JsResult<u64> {
        let integer = self.to_integer(isolate)?;
        if (0.0..=MAX_SAFE_INTEGER as f64).contains(&integer) {
            Ok(integer as u64)
        } else {
            Err(isolate.range_error(message))
        }
    }

    /// An index that counts from the end if it is negative, clamped to `0..=length`, as `slice` takes.
    #[inline]
    pub fn to_relative_index(
        self,
        isolate: &mut Isolate,
        length: u64,
        if_undefined: u64,
    ) -> JsResult<u64> {
        let integer = match self.as_smi() {
            Some(integer) => integer.into(),
            None if self.is_undefined() => return Ok(if_undefined),
            None => self.to_integer(isolate)? as i64,
        };
        Ok(if integer < 0 {
            length.saturating_sub(integer.unsigned_abs())
        } else {
            length.min(integer as u64)
        })
    }

    pub fn to_bigint(self, isolate: &mut Isolate) -> JsResult<BigInt> {
        let primitive = self.to_primitive(isolate, Hint::Number)?;
        let message = |isolate: &Isolate| {
            format!(
                "Cannot convert {} to a BigInt",
                primitive.describe(isolate).trim_matches('"')
            )
        };
        match primitive.variant() {
            Variant::BigInt(bigint) => Ok(bigint),
            Variant::Boolean(boolean) => Ok(BigInt::from_i128(isolate, boolean.into())),
            Variant::String(string) => match BigInt::parse(string.flatten(isolate)?, isolate)? {
                Some(value) => BigInt::new(isolate, &value),
                None => Err(isolate.syntax_error(message(isolate))),
            },
            _ => Err(isolate.type_error(message(isolate))),
        }
    }

    #[inline(always)]
    pub fn to_string(self, isolate: &mut Isolate) -> JsResult<JsString> {
        match self.as_string() {
            Some(string) => Ok(string),
            None => self.convert_to_string(isolate),
        }
    }

    /// ToString, ready to be read.
    #[inline(always)]
    pub fn to_flat(self, isolate: &mut Isolate) -> JsResult<Flat> {
        self.to_string(isolate)?.flatten(isolate)
    }

    fn convert_to_string(self, isolate: &mut Isolate) -> JsResult<JsString> {
        Ok(match self.variant() {
            Variant::Undefined => isolate
                .value(upshift_abi::immortal::type_name(TypeName::Undefined))
                .expect(),
            Variant::Null => names::NULL.to_value(isolate).expect(),
            Variant::Boolean(boolean) => if boolean { names::TRUE } else { names::FALSE }
                .to_value(isolate)
                .expect(),
            Variant::Number(number) => JsString::from_number(isolate, number),
            Variant::String(string) => string,
            Variant::Symbol(_) => {
                return Err(isolate.type_error("Cannot convert a Symbol value to a string"));
            }
            Variant::BigInt(bigint) => {
                let digits = bigint.to_text(isolate, 10)?;
                JsString::try_new(isolate, &digits)?
            }
            Variant::Object(object) => object
                .to_primitive(isolate, Hint::String)?
                .to_string(isolate)?,
        })
    }

    #[inline(always)]
    pub fn to_object(self, isolate: &Isolate) -> JsResult<Object> {
        self.as_object().map_or_else(|| self.wrap(isolate), Ok)
    }

    fn wrap(self, isolate: &Isolate) -> JsResult<Object> {
        match self.primitive_prototype() {
            Some(prototype) => Ok(*Wrapper::with_prototype(
                isolate,
                isolate.intrinsic(prototype).into(),
                self,
            )),
            None => Err(isolate.type_error("Cannot convert undefined or null to object")),
        }
    }
}

impl Object {
    pub fn to_primitive(self, isolate: &mut Isolate, hint: Hint) -> JsResult<Value> {
        let Some(method) = self
            .as_value()
            .get_method(isolate, names::SYMBOL_TO_PRIMITIVE)?
        else {
            return self.ordinary_to_primitive(isolate, hint);
        };
        let hint = [names::DEFAULT, names::NUMBER, names::STRING][hint as usize];
        let result = method.call(isolate, self.into(), &[hint.to_value(isolate)])?;
        if result.is_object() {
            Err(no_primitive(isolate))
        } else {
            Ok(result)
        }
    }

    pub fn ordinary_to_primitive(self, isolate: &mut Isolate, hint: Hint) -> JsResult<Value> {
        let keys = if hint == Hint::String {
            [names::TO_STRING, names::VALUE_OF]
        } else {
            [names::VALUE_OF, names::TO_STRING]
        };
        for key in keys {
            let method = self.get(isolate, key)?;
            if method.is_callable() {
                let result = method.call(isolate, self.into(), &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(no_primitive(isolate))
    }
}

fn no_primitive(isolate: &Isolate) -> Thrown {
    isolate.type_error("Cannot convert object to primitive value")
}

impl Wrapper {
    pub fn with_prototype(isolate: &Isolate, prototype: Value, primitive: Value) -> Self {
        let shape = Shape::root(
            isolate,
            prototype,
            Blueprint::new(InstanceType::Wrapper).in_object(1),
        );
        let wrapper = Self::assume(Object::allocate(isolate, shape).into());
        wrapper.set_value(primitive);
        if let Some(string) = primitive.as_string() {
            wrapper.install(
                isolate,
                names::LENGTH,
                Value::smi(string.length() as i32),
                Details::empty(),
            );
        }
        wrapper
    }
}
