//! Objects at fixed offsets in the cage, which generated code uses as immediates.

use crate::cage::IMMORTAL_START;
use crate::{InstanceType, Tagged};

#[inline]
const fn small_object(index: u32) -> Tagged {
    Tagged(IMMORTAL_START + 16 * index + 1)
}

// The oddballs have their numeric value where a `HeapNumber` has. The three falsy ones come
// first, and null and undefined differ in one bit.
pub const UNDEFINED: Tagged = small_object(0);
pub const NULL: Tagged = small_object(1);
pub const FALSE: Tagged = small_object(2);
/// `FALSE` plus 16.
pub const TRUE: Tagged = small_object(3);
pub const HOLE: Tagged = small_object(4);
/// What an entry returns when it has thrown.
pub const EXCEPTION: Tagged = small_object(5);
/// States of a feedback slot.
pub const POLYMORPHIC: Tagged = small_object(6);
pub const MEGAMORPHIC: Tagged = small_object(7);
/// Stands for every array index, where a cache wants a key.
pub const ELEMENT_KEY: Tagged = small_object(8);
/// No oddball or marker lies at or above this.
pub const ODDBALLS_END: u32 = small_object(9).0;

/// A `FixedArray` of length 0, which is also the empty backing store of doubles.
pub const EMPTY_ARRAY: Tagged = small_object(9);
pub const EMPTY_STRING: Tagged = small_object(10);
pub const NAN: Tagged = small_object(11);
pub const ALWAYS_VALID: Tagged = small_object(12);
pub const NEVER_VALID: Tagged = small_object(13);
/// A dead `PropertyCell`, which the slot of a global starts with.
pub const EMPTY_CELL: Tagged = small_object(14);

pub const SHAPE_SHIFT: u32 = 6;
/// Aligned so that a string's shape word, shifted by `SHAPE_SHIFT`, ends in its type's bits.
const SHAPES: u32 = IMMORTAL_START + 0x400;

/// The shape of everything with this type, which is not that of a JavaScript object.
#[inline]
pub const fn shape(instance_type: InstanceType) -> Tagged {
    Tagged(SHAPES + ((instance_type as u32) << SHAPE_SHIFT) + 1)
}

/// A shape word below this is a string's.
pub const STRING_SHAPES_END: u32 = shape(InstanceType::Symbol).0;
/// A shape word at or above this is a JavaScript object's.
pub const OBJECT_SHAPES_START: u32 = shape(InstanceType::Object).0;
/// The shape that caches record for every string. For a Smi they record `HeapNumber`'s.
pub const ANY_STRING_SHAPE: Tagged = shape(InstanceType::InternedLatin1);

const CHARACTERS: u32 = SHAPES + 0xc00;
pub const CHARACTER_SHIFT: u32 = 4;

/// The interned string of one Latin-1 character.
#[inline]
pub const fn character(code: u8) -> Tagged {
    Tagged(CHARACTERS + ((code as u32) << CHARACTER_SHIFT) + 1)
}

const TYPE_NAMES: u32 = CHARACTERS + (256 << CHARACTER_SHIFT);

/// The interned string that `typeof` gives.
#[inline]
pub const fn type_name(name: upshift_bytecode::TypeName) -> Tagged {
    Tagged(TYPE_NAMES + 24 * name as u32 + 1)
}

/// Where the runtime's own well-known strings and symbols start.
pub const RUNTIME_NAMES: u32 = TYPE_NAMES + 24 * 8;

const _: () =
    assert!(OBJECT_SHAPES_START <= CHARACTERS && crate::layout::Shape::SIZE <= 1 << SHAPE_SHIFT);
