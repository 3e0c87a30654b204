//! What is known of a value: the classes that it may be in, and the range of an integer.

use bitflags::bitflags;
use upshift_abi::{InstanceType, SMI_MAX, SMI_MIN};
use upshift_bytecode::TypeName;
use upshift_ir::Class;

bitflags! {
    /// An unboxed number has the type that it would have when boxed.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Type: u16 {
        const SMI = 1;
        const HEAP_NUMBER = 1 << 1;
        const INTERNED_STRING = 1 << 2;
        const OTHER_STRING = 1 << 3;
        const SYMBOL = 1 << 4;
        const BIGINT = 1 << 5;
        const BOOLEAN = 1 << 6;
        const NULL = 1 << 7;
        const UNDEFINED = 1 << 8;
        const HOLE = 1 << 9;
        const OBJECT = 1 << 10;
        /// A context, a backing store or the like.
        const INTERNAL = 1 << 11;

        const NUMBER = Self::SMI.bits() | Self::HEAP_NUMBER.bits();
        const STRING = Self::INTERNED_STRING.bits() | Self::OTHER_STRING.bits();
        const NULLISH = Self::NULL.bits() | Self::UNDEFINED.bits();
        const ODDBALL = Self::NULLISH.bits() | Self::BOOLEAN.bits();
        /// Equal only to themselves.
        const UNIQUE = Self::ODDBALL.bits() | Self::SYMBOL.bits() | Self::OBJECT.bits() | Self::HOLE.bits();
    }
}

impl Type {
    pub const ANY: Self = Self::all();

    pub fn is(self, other: Self) -> bool {
        other.contains(self)
    }

    pub fn of_instance(instance_type: InstanceType) -> Self {
        match instance_type {
            // A string may be interned in place, so one that is not yet is just a string.
            InstanceType::InternedLatin1 | InstanceType::InternedUtf16 => Self::INTERNED_STRING,
            _ if instance_type.is_string() => Self::STRING,
            _ if instance_type.is_object() => Self::OBJECT,
            InstanceType::HeapNumber => Self::HEAP_NUMBER,
            InstanceType::Symbol => Self::SYMBOL,
            InstanceType::BigInt => Self::BIGINT,
            InstanceType::Boolean => Self::BOOLEAN,
            InstanceType::Null => Self::NULL,
            InstanceType::Undefined => Self::UNDEFINED,
            InstanceType::Marker => Self::HOLE,
            _ => Self::INTERNAL,
        }
    }

    /// The types whose values are all in the class, and those that have some value in it.
    pub fn bounds(class: Class) -> (Self, Self) {
        let exactly = |members| (members, members);
        match class {
            Class::Number | Class::TypeOf(TypeName::Number) => exactly(Self::NUMBER),
            Class::String | Class::TypeOf(TypeName::String) => exactly(Self::STRING),
            Class::InternedString => (Self::INTERNED_STRING, Self::STRING),
            Class::Object => exactly(Self::OBJECT),
            Class::Undetectable => (Self::NULLISH, Self::NULLISH | Self::OBJECT),
            Class::TypeOf(TypeName::Undefined) => (Self::UNDEFINED, Self::UNDEFINED | Self::OBJECT),
            Class::TypeOf(TypeName::Object) => (Self::NULL, Self::NULL | Self::OBJECT),
            Class::TypeOf(TypeName::Function) => (Self::empty(), Self::OBJECT),
            Class::TypeOf(TypeName::Boolean) => exactly(Self::BOOLEAN),
            Class::TypeOf(TypeName::Symbol) | Class::Instance(InstanceType::Symbol) => {
                exactly(Self::SYMBOL)
            }
            Class::TypeOf(TypeName::BigInt) => exactly(Self::BIGINT),
            Class::Instance(instance_type) => (Self::empty(), Self::of_instance(instance_type)),
        }
    }
}

/// The integers from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub const SMI: Self = Self::new(SMI_MIN as i64, SMI_MAX as i64);
    pub const LENGTH: Self = Self::new(0, SMI_MAX as i64);
    pub const INT32: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub const INDEX: Self = Self::new(0, i32::MAX as i64);
    pub const UINT32: Self = Self::new(0, u32::MAX as i64);
    /// Where doubles are exact.
    pub const SAFE: Self = Self::new(-(1 << 53), 1 << 53);

    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub fn has(self, value: i64) -> bool {
        Self::only(value).is_within(self)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Never empty, which only unreachable code would make it.
    pub fn clamped_to(self, other: Self) -> Self {
        Self::new(
            self.min.clamp(other.min, other.max),
            self.max.clamp(other.min, other.max),
        )
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(
            self.min.saturating_add(other.min),
            self.max.saturating_add(other.max),
        )
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(
            self.min.saturating_sub(other.max),
            self.max.saturating_sub(other.min),
        )
    }

    pub fn times(self, other: Self) -> Self {
        let corners = [self.min, self.max].map(|factor| {
            Self::only(factor.saturating_mul(other.min))
                .union(Self::only(factor.saturating_mul(other.max)))
        });
        corners[0].union(corners[1])
    }
}
