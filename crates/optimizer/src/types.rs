//! What is known of a value: the classes that it may be in.

use bitflags::bitflags;
use upshift_abi::InstanceType;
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
