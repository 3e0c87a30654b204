//! The words of feedback slots. Each unit of eight bytes is a weak word and then a strong one.
//! All start as zero unless it is said otherwise, and a weak word goes back to zero when its
//! target dies. Generated code only writes Smis here; the entries write all else.

use bitflags::bitflags;

/// Named and keyed loads and stores, and `in`.
pub mod access {
    /// Zero, the one shape seen, `POLYMORPHIC` or `MEGAMORPHIC`.
    pub const SHAPE: i32 = 0;
    /// The handler; when polymorphic, `WeakPairs` of shapes and handlers.
    pub const HANDLER: i32 = 4;
    /// Flags, set from the start.
    pub const MODE: i32 = 8;
    /// The name, from the start. A keyed site has zero at first, then the one key (`ELEMENT_KEY`
    /// for indices) that its handlers are for, and `MEGAMORPHIC` after a second key. A site that
    /// is megamorphic for its shapes alone keeps its key.
    pub const KEY: i32 = 12;

    /// Above the flags, the mode has the slot's number, which leads back to the vector.
    pub const NUMBER_SHIFT: u32 = 8;
    pub const STRICT: u32 = 2;
    pub const DEFINE: u32 = 4;
    pub const INSIDE_TYPEOF: u32 = 8;
    /// A keyed site has seen an index that is a `HeapNumber`.
    pub const SAW_BOXED_INDEX: u32 = 16;
    /// A keyed site has seen an index that is a string, or a key that is neither number nor name.
    pub const SAW_ODD_KEY: u32 = 32;

    /// The most shapes that a polymorphic site records. They have at most four handlers.
    pub const MOST_SHAPES: u32 = 8;
    pub const MOST_HANDLERS: usize = 4;
}

/// `LdaGlobal` and `StaGlobal`. They have `access::MODE` and `access::KEY` too.
pub mod global {
    /// Zero until it has run, then `MEGAMORPHIC`.
    pub const HAS_RUN: i32 = 0;
    /// The `PropertyCell`; `EMPTY_CELL` at first, and where there is none to be had.
    pub const CELL: i32 = 4;
}

/// Calls, and the first unit of a construct slot.
pub mod call {
    /// Zero, the one callee, the one `ClosureSite` of all callees, or `MEGAMORPHIC`.
    pub const TARGET: i32 = 0;
    /// A Smi, which may wrap: how often it ran. `FeedbackVector::calls` counts the function's calls.
    pub const COUNT: i32 = 4;
    /// For a construct slot: zero, the one new target, or `MEGAMORPHIC`.
    pub const NEW_TARGET: i32 = 8;
    /// For a construct slot whose target is `Array`: its `AllocationSite`.
    pub const ALLOCATION_SITE: i32 = 12;
}

pub mod instance_of {
    /// Zero, the one right operand, or `MEGAMORPHIC`.
    pub const TARGET: i32 = 0;
    /// The shape of a plain constructor that inherits the default `Symbol.hasInstance`…
    pub const SHAPE: i32 = 8;
    /// …for as long as this `ValidityCell` is valid.
    pub const VALIDITY: i32 = 12;
}

/// The `ClosureSite` of a `Closure` slot, the `AllocationSite` of an object's or array's `Literal`
/// slot, and the result of `GetTemplateObject`. For a `Loop` slot, the `Code` to enter by OSR.
pub const PAYLOAD: i32 = 4;
/// The [`Seen`] bits of an `Arithmetic`, `Compare` or `Branch` slot.
pub const SEEN: i32 = 0;

bitflags! {
    /// The classes of operands and results that an operation has met. Bit 0 is clear, as in a Smi.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Seen: u32 {
        const SMI = 1 << 1;
        /// A `HeapNumber` whose value is a 32-bit integer, and not -0.
        const INT32 = 1 << 2;
        /// Any other `HeapNumber`.
        const NUMBER = 1 << 3;
        /// A result that is a 32-bit integer but no Smi.
        const INT32_RESULT = 1 << 4;
        /// A numeric result that is no 32-bit integer.
        const NUMBER_RESULT = 1 << 5;
        const BOOLEAN = 1 << 6;
        const NULLISH = 1 << 7;
        const INTERNED_STRING = 1 << 8;
        const OTHER_STRING = 1 << 9;
        const SYMBOL = 1 << 10;
        const BIGINT = 1 << 11;
        const OBJECT = 1 << 12;
    }
}

impl Seen {
    /// For a `Branch` slot.
    pub const TRUE: Self = Self::SMI;
    pub const FALSE: Self = Self::INT32;
    pub const STRING: Self = Self::INTERNED_STRING.union(Self::OTHER_STRING);
}
