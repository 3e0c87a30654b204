//! The small enumerations and bit fields that shapes, dictionaries and cells hold.

use bitflags::bitflags;

macro_rules! elements_kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How an object stores its indexed properties. An ordinary object that is no array starts
        /// `HoleyAny`, and its backing store's length is its bound.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum ElementsKind {
            $($(#[$doc])* $name),*
        }

        impl ElementsKind {
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            /// Unlike a look-up in `ALL`, the match compiles to no load.
            #[inline(always)]
            #[allow(non_upper_case_globals)]
            pub fn from_byte(byte: u8) -> Self {
                $(const $name: u8 = ElementsKind::$name as u8;)*
                match byte {
                    $($name => Self::$name,)*
                    _ => unreachable!("no kind has this code"),
                }
            }
        }
    };
}

elements_kinds! {
    PackedSmi,
    HoleySmi,
    PackedDouble,
    HoleyDouble,
    PackedAny,
    HoleyAny,
    Dictionary,
    /// Only the runtime knows how: proxies, and typed arrays that are on resizable buffers or have
    /// 2³¹ elements or more.
    Exotic,
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    Float16,
    BigInt64,
    BigUint64,
}

impl ElementsKind {
    /// One of the six kinds with a flat backing store in the heap.
    #[inline]
    pub fn is_fast(self) -> bool {
        self <= Self::HoleyAny
    }

    /// Whether generated code accesses elements of this kind.
    #[inline]
    pub fn is_accessed_inline(self) -> bool {
        self.is_fast() || (Self::Int8..=Self::Float64).contains(&self)
    }

    #[inline]
    pub fn is_typed(self) -> bool {
        self >= Self::Int8
    }

    #[inline]
    pub fn is_smi(self) -> bool {
        self <= Self::HoleySmi
    }

    #[inline]
    pub fn is_double(self) -> bool {
        matches!(self, Self::PackedDouble | Self::HoleyDouble)
    }

    #[inline]
    pub fn is_holey(self) -> bool {
        self.is_fast() && self as u8 & 1 != 0
    }

    pub fn is_bigint(self) -> bool {
        self >= Self::BigInt64
    }

    /// For a fast kind.
    #[inline]
    pub fn holey(self) -> Self {
        Self::from_byte(self as u8 | 1)
    }

    /// For a fast kind.
    #[inline]
    pub fn packed(self) -> Self {
        Self::from_byte(self as u8 & !1)
    }

    /// The narrowest fast kind that holds all that the two do.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::from_byte(self.max(other) as u8 | (self as u8 | other as u8) & 1)
    }

    /// The base-two logarithm of the bytes that an element takes.
    #[inline]
    pub fn size_shift(self) -> u8 {
        use ElementsKind::*;
        match self {
            Int8 | Uint8 | Uint8Clamped => 0,
            Int16 | Uint16 | Float16 => 1,
            PackedDouble | HoleyDouble | Float64 | BigInt64 | BigUint64 => 3,
            _ => 2,
        }
    }
}

/// What a field has held so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Representation {
    Tagged,
    Smi,
    /// The field owns a `HeapNumber` and mutates it, so loads copy the number out.
    Double,
    HeapObject,
}

impl Representation {
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        [Self::Tagged, Self::Smi, Self::Double, Self::HeapObject][bits as usize & 3]
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Smi, Self::Double) | (Self::Double, Self::Smi) => Self::Double,
            _ => Self::Tagged,
        }
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ShapeFlags: u16 {
        const CALLABLE = 1;
        const CONSTRUCTOR = 1 << 1;
        /// Falsy, loosely equal to null, and "undefined" to `typeof`. Null and undefined have it.
        const UNDETECTABLE = 1 << 2;
        /// The named properties are in a `Dictionary`.
        const DICTIONARY = 1 << 3;
        /// A dictionary shape that only one object has, whose properties can live in cells.
        const UNIQUE = 1 << 4;
        /// A field went from Smi to Double. Objects move to the new shape as they are met.
        const DEPRECATED = 1 << 5;
        /// Some object has left this shape for another.
        const UNSTABLE = 1 << 6;
        const NOT_EXTENSIBLE = 1 << 7;
        /// No property or element is configurable, whatever its details say.
        const SEALED = 1 << 8;
        /// Nor writable.
        const FROZEN = 1 << 9;
        /// A proxy or a module namespace: the shape says nothing of properties or prototype.
        const EXOTIC = 1 << 10;
        /// Its prototype can't be changed.
        const FIXED_PROTOTYPE = 1 << 11;
        /// The edge from its parent adds a property.
        const ADDS_PROPERTY = 1 << 12;
        /// An array whose `length` is read-only.
        const FIXED_LENGTH = 1 << 13;
        /// Some edge on its path does something other than add a plain, public property.
        const IRREGULAR = 1 << 14;
        /// It has an accessor or a read-only property that can't be configured.
        const PINNED = 1 << 15;
    }

    /// What there is to know about a property besides its key and value. Bit 0 is clear, so the
    /// collector takes the word for a Smi.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Details: u32 {
        const WRITABLE = 1 << 1;
        const ENUMERABLE = 1 << 2;
        const CONFIGURABLE = 1 << 3;
        /// The value is an `AccessorPair`.
        const ACCESSOR = 1 << 4;
        /// Looks like a data property, but the runtime computes it: an array's `length`, say.
        const VIRTUAL = 1 << 5;
        /// In a unique object's dictionary: the value is a `PropertyCell`.
        const IN_CELL = 1 << 6;
        /// In a unique object's dictionary: a builtin that nothing has touched yet.
        const LAZY = 1 << 7;
        /// In a shape: the field was assigned after it was added. In a unique object's dictionary:
        /// it no longer is what the realm started with.
        const MUTATED = 1 << 8;
        /// In a shape: the representation and the field's index. In a dictionary: the order.
        const _ = !0;
    }
}

impl Details {
    /// What assignment creates.
    pub const PLAIN: Self = Self::WRITABLE
        .union(Self::ENUMERABLE)
        .union(Self::CONFIGURABLE);
    /// What builtin methods have.
    pub const HIDDEN: Self = Self::WRITABLE.union(Self::CONFIGURABLE);
    /// The bits that tell one transition from another.
    pub const KIND: Self = Self::PLAIN.union(Self::ACCESSOR).union(Self::VIRTUAL);
    /// A dictionary entry without any of these holds its value directly.
    pub const INDIRECT: Self = Self::ACCESSOR
        .union(Self::VIRTUAL)
        .union(Self::IN_CELL)
        .union(Self::LAZY);

    pub const PAYLOAD_SHIFT: u32 = 9;
    pub const FIELD_INDEX_SHIFT: u32 = 16;
    pub const MAX_ORDER: u32 = u32::MAX >> Self::PAYLOAD_SHIFT;

    #[inline]
    pub fn representation(self) -> Representation {
        Representation::from_bits(self.bits() >> Self::PAYLOAD_SHIFT)
    }

    pub fn with_representation(self, representation: Representation) -> Self {
        Self::from_bits_retain(
            self.bits() & !(3 << Self::PAYLOAD_SHIFT)
                | (representation as u32) << Self::PAYLOAD_SHIFT,
        )
    }

    #[inline]
    pub fn field_index(self) -> u32 {
        self.bits() >> Self::FIELD_INDEX_SHIFT
    }

    pub fn with_field_index(self, index: u32) -> Self {
        Self::from_bits_retain(self.bits() & 0xffff | index << Self::FIELD_INDEX_SHIFT)
    }

    #[inline]
    pub fn order(self) -> u32 {
        self.bits() >> Self::PAYLOAD_SHIFT
    }

    #[inline]
    pub fn with_order(self, order: u32) -> Self {
        Self::from_bits_retain(
            self.bits() & ((1 << Self::PAYLOAD_SHIFT) - 1) | order << Self::PAYLOAD_SHIFT,
        )
    }
}

/// What a `PropertyCell` has held so far. Only the runtime changes the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum CellState {
    /// Anything may be stored.
    Mutable,
    /// Smis may be stored.
    Smi,
    /// Numbers may be stored, unboxed, in `number`.
    Double,
    /// It has had one value.
    Constant,
    /// It has the hole, or the undefined that a `var` starts with.
    Initial,
    /// The property was deleted or redefined.
    Dead,
}

impl CellState {
    #[inline]
    pub fn from_bits(bits: u16) -> Self {
        [
            Self::Mutable,
            Self::Smi,
            Self::Double,
            Self::Constant,
            Self::Initial,
            Self::Dead,
        ][usize::from(bits)]
    }
}
