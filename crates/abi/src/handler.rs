//! Handlers: plans as inline caches hold them.
//!
//! A handler word is either a *code*, which looks like a Smi, or points to a `Handler` object with
//! a code, a validity cell to check first, and data. A load or store of a tagged in-object field
//! has a code whose low half is zero, so the hottest case is one test.

use crate::plan::{Action, ElementAccess, Field};
use crate::{ElementsKind, POINTER_TAG, Representation, Tagged};

/// The variants of [`Action`], and what the `data` of their `Handler` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    /// A load of a Double field copies the value if it is still a `HeapNumber`. A store to one has
    /// the field's owner as data, and misses unless the owner's details still say Double.
    Field,
    /// Data: the cell.
    Cell,
    /// Data: the new shape.
    Transition,
    Absent,
    /// Data: the shape to move to first, or Smi 0.
    Element,
    /// Data: the cell. It misses if the cell is dead.
    CellAccessor,
    FieldAccessor,
    /// Data: the handler word to go on with.
    Dictionary,
    FunctionPrototype,
    TypedArrayLength,
    Character,
    /// Data: the cell.
    Proxy,
    /// Call the entry, as for a miss.
    Generic,
}

pub const KIND_SHIFT: u32 = 1;
pub const KIND_MASK: u32 = 0xf << KIND_SHIFT;
pub const OUT_OF_LINE: u32 = 1 << 5;
pub const GROWS: u32 = 1 << 6;
pub const IS_ARRAY: u32 = 1 << 5;
pub const ALLOWS_ABSENT: u32 = 1 << 6;
/// The second byte is a field's `Representation`, or the `ElementsKind`. Loads say Tagged for all
/// but Double.
pub const TYPE_SHIFT: u32 = 8;
/// The high half is the field's offset from the tagged pointer.
pub const OFFSET_SHIFT: u32 = 16;

#[inline]
pub const fn code(kind: Kind) -> u32 {
    (kind as u32) << KIND_SHIFT
}

#[inline]
pub fn is_kind(word: u32, kind: Kind) -> bool {
    word & KIND_MASK == code(kind)
}

#[inline]
pub fn elements_kind(word: u32) -> ElementsKind {
    ElementsKind::from_byte((word >> TYPE_SHIFT) as u8)
}

#[inline]
fn flag(bit: u32, is_set: bool) -> u32 {
    if is_set { bit } else { 0 }
}

#[inline]
fn field_bits(field: Field, is_store: bool) -> u32 {
    let matters = is_store || field.representation == Representation::Double;
    flag(OUT_OF_LINE, field.is_out_of_line)
        | flag((field.representation as u32) << TYPE_SHIFT, matters)
        | ((field.offset - POINTER_TAG) as u32) << OFFSET_SHIFT
}

/// The code and the data for an action. The runtime supplies a dictionary action's data.
pub fn encode(action: &Action, is_store: bool) -> (u32, Option<Tagged>) {
    match *action {
        Action::Field(field) => {
            let rechecks = is_store && field.representation == Representation::Double;
            (
                code(Kind::Field) | field_bits(field, is_store),
                field.owner.filter(|_| rechecks),
            )
        }
        Action::Cell(cell) => (code(Kind::Cell), Some(cell)),
        Action::CellAccessor(cell) => (code(Kind::CellAccessor), Some(cell)),
        Action::FieldAccessor(field) => {
            (code(Kind::FieldAccessor) | field_bits(field, false), None)
        }
        Action::Absent => (code(Kind::Absent), None),
        Action::Dictionary(_) => (code(Kind::Dictionary), None),
        Action::Transition {
            shape,
            field,
            grows,
        } => (
            code(Kind::Transition) | field_bits(field, true) | flag(GROWS, grows),
            Some(shape),
        ),
        Action::FunctionPrototype => (code(Kind::FunctionPrototype), None),
        Action::TypedArrayLength => (code(Kind::TypedArrayLength), None),
        Action::Element(ElementAccess {
            kind,
            is_array,
            allows_absent,
            transition,
        }) => {
            let flags = flag(IS_ARRAY, is_array) | flag(ALLOWS_ABSENT, allows_absent);
            (
                code(Kind::Element) | flags | (kind as u32) << TYPE_SHIFT,
                transition,
            )
        }
        Action::Character { allows_absent } => (
            code(Kind::Character) | flag(ALLOWS_ABSENT, allows_absent),
            None,
        ),
        Action::Proxy(cell) => (code(Kind::Proxy), Some(cell)),
        Action::Generic => (code(Kind::Generic), None),
    }
}
