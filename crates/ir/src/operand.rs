//! The small values that operations are parameterised by.

use upshift_abi::entry::{Entry, MathEntry};
use upshift_abi::stub::Stub;
use upshift_abi::translation::VirtualKind;
use upshift_abi::{InstanceType, Tagged, layout};
use upshift_bytecode::TypeName;

use crate::ShapeSet;

/// How the machine holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Representation {
    /// The operation has no result.
    None,
    Tagged,
    Int32,
    Uint32,
    Float64,
    /// An address outside the heap.
    Word,
}

impl Representation {
    pub fn is_word32(self) -> bool {
        matches!(self, Self::Int32 | Self::Uint32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int32(i32),
    /// Its bits.
    Float64(u64),
    Word(u64),
    /// A Smi, or an object that does not move.
    Tagged(Tagged),
    /// An object that may move, by its index in the code's table of constants.
    Young(u32),
    /// The address at this offset in the cage.
    CageAddress(u32),
    /// The address at this offset from the frame pointer.
    FrameAddress(i32),
    /// Among a call's arguments: the address of its list.
    ListAddress,
}

impl Constant {
    pub fn representation(self) -> Representation {
        match self {
            Self::Int32(_) => Representation::Int32,
            Self::Float64(_) => Representation::Float64,
            Self::Tagged(_) | Self::Young(_) => Representation::Tagged,
            _ => Representation::Word,
        }
    }
}

/// Arithmetic on 32 bits that wraps, as under `| 0`. So dividing by zero gives zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    DivideUnsigned,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    RotateLeft,
    Min,
    Max,
}

/// Arithmetic that deoptimises unless its exact result is an `Int32`, which -0 is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CheckedOp {
    Add,
    Subtract,
    Multiply,
    /// It gives 0 for -0.
    MultiplyLoosely,
    Divide,
    Remainder,
}

impl CheckedOp {
    /// The operation that gives the same result wherever this one gives any.
    pub fn wrapping(self) -> IntegerOp {
        match self {
            Self::Add => IntegerOp::Add,
            Self::Subtract => IntegerOp::Subtract,
            Self::Multiply | Self::MultiplyLoosely => IntegerOp::Multiply,
            Self::Divide => IntegerOp::Divide,
            Self::Remainder => IntegerOp::Remainder,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFunction {
    Negate,
    Abs,
    Sqrt,
    RoundToFloat32,
    Floor,
    Ceil,
    Trunc,
    /// Halves go up.
    Round,
    /// Makes any NaN the usual one, which differs from the hole.
    Canonical,
}

/// A change of representation that can't fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    UntagSmi,
    /// The integer is known to fit.
    TagSmi,
    /// These three give a Smi if they can, and otherwise allocate.
    TagInt32,
    TagUint32,
    TagFloat64,
    Int32ToFloat64,
    Uint32ToFloat64,
    /// ToInt32.
    TruncateFloat64,
    /// The same bits.
    AsInt32,
    AsUint32,
    /// To the nearest of 0 to 255, ties to even.
    ClampFloat64,
    LeadingZeros,
}

/// A change of representation that deoptimises if it would change the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Narrowing {
    Int32ToSmi,
    Uint32ToInt32,
    Float64ToInt32,
    /// The same, but -0 gives 0.
    Float64ToIndex,
}

/// What a tagged number is unboxed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unboxed {
    Float64,
    /// Deoptimises unless it is exactly that.
    Int32,
    /// ToInt32.
    Truncated,
}

/// What unboxing lets through without deoptimising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Accepts {
    /// The value is known to be a number or an oddball.
    Anything,
    Number,
    NumberOrOddball,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    /// Unsigned, as is the next.
    Below,
    BelowOrEqual,
}

/// A question that a test, a guard or a branch asks about its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// Compares 32 bits: two integers, two Smis, or any two tagged values for identity.
    Word32(Comparison),
    Float64(Comparison),
    /// Whether two integers have no bit in common.
    NoBits,
    Float64IsTruthy,
    Float64IsHole,
    IsSmi,
    /// Exactly null or undefined.
    IsNullish,
    /// Without `may_be_undetectable`, every object is.
    IsTruthy {
        may_be_undetectable: bool,
    },
    /// (left, right, feedback slot), where both are strings.
    SameString,
    /// The same for any two values.
    StrictlyEqual,
    /// `may_be_smi` is false if the value is known to be a heap object.
    Is {
        class: Class,
        may_be_smi: bool,
    },
    /// Asked of a heap object. It alone may have another answer later.
    HasShape(ShapeSet),
}

/// A set of values that their shapes tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Number,
    String,
    InternedString,
    Object,
    /// Loosely equal to null.
    Undetectable,
    TypeOf(TypeName),
    Instance(InstanceType),
}

/// What a load or a store moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryType {
    Tagged,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    Word,
}

impl MemoryType {
    pub fn size(self) -> u8 {
        match self {
            Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 => 2,
            Self::Tagged | Self::Int32 | Self::Uint32 | Self::Float32 => 4,
            Self::Float64 | Self::Word => 8,
        }
    }

    pub fn representation(self) -> Representation {
        match self {
            Self::Tagged => Representation::Tagged,
            Self::Uint32 => Representation::Uint32,
            Self::Float32 | Self::Float64 => Representation::Float64,
            Self::Word => Representation::Word,
            _ => Representation::Int32,
        }
    }
}

/// Accesses of different classes never touch the same memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alias {
    /// Never changes once the object can be seen.
    Immutable,
    /// The same for the length of a string, a typed array or a list of keys.
    FixedLength,
    Shape,
    /// An object's `properties` word.
    Properties,
    /// An object's `elements` word.
    Elements,
    /// An array's `length`.
    Length,
    /// An item of a backing store.
    Element,
    DoubleElement,
    TypedElement,
    /// Any other field of the engine's own.
    Internal,
    /// The property with this key, or the number that it owns.
    Property(u32),
    /// The same for one that is never assigned once it has been added.
    ConstantProperty(u32),
    /// The context slot with this index.
    Variable(u32),
    /// The property cell at this offset in the cage.
    Cell(u32),
}

impl Alias {
    pub fn is_immutable(self) -> bool {
        matches!(
            self,
            Self::Immutable | Self::FixedLength | Self::ConstantProperty(_)
        )
    }
}

/// The memory at base + index × size + offset. A tagged base counts from the object's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub memory: MemoryType,
    pub offset: i32,
    pub alias: Alias,
}

impl Access {
    pub const fn new(memory: MemoryType, offset: i32, alias: Alias) -> Self {
        Self {
            memory,
            offset,
            alias,
        }
    }

    pub const fn tagged(offset: i32, alias: Alias) -> Self {
        Self::new(MemoryType::Tagged, offset, alias)
    }
}

/// Whether a store has to tell the collector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    None,
    /// The value is known not to be young, so it matters only during marking.
    Old,
    /// The value is known not to be a Smi.
    Pointer,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// (callee, new target, receiver, arguments…), where the callee has this site.
    Site {
        site: Tagged,
        parameter_count: u32,
    },
    /// The same for any value. Throws unless it is callable.
    Unknown,
    /// (callee, new target, receiver), with the running function's own arguments.
    Forward,
    Stub(Stub),
    Entry(Entry),
    /// An entry whose first `registers` inputs are its arguments, and whose others make a list,
    /// at falling addresses unless `is_rising`.
    EntryWithList {
        entry: Entry,
        registers: u8,
        is_rising: bool,
    },
    Leaf(Entry),
    Math(MathEntry),
}

/// The bytes before the contents of an allocation, and those of each of its contents.
pub fn allocation_layout(kind: VirtualKind) -> (i32, i32) {
    match kind {
        VirtualKind::Number => (layout::HeapNumber::value, 8),
        VirtualKind::Doubles => (layout::DoubleArray::SIZE, 8),
        _ => (0, 4),
    }
}
