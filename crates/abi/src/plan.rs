//! Access plans: what one look-up of a key on a shape found, as plain data.
//!
//! Caches encode a plan as a [`handler`](crate::handler), and the graph builder lowers the same
//! plan, so the rules of property access are written once. A plan holds for a receiver with the
//! shape, while its validity cell is valid. All the objects that it names are old.

use crate::{ElementsKind, Representation, Tagged};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Guards the prototypes, and a unique receiver's own properties.
    pub validity: Option<Tagged>,
    pub action: Action,
}

/// Where a property's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// In the receiver's `PropertyArray`, rather than in the receiver.
    pub is_out_of_line: bool,
    /// From the start of either.
    pub offset: i32,
    pub representation: Representation,
    /// No object has had it assigned since it was added.
    pub is_constant: bool,
    /// The shape that added it, for `Fact::Field`. None for the engine's own fields, such as the
    /// `length` of an array or a string.
    pub owner: Option<Tagged>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Load or store a field.
    Field(Field),
    /// Load or store a `PropertyCell`, by its state.
    Cell(Tagged),
    /// Call the getter or setter of the `AccessorPair` in a cell. That half is callable.
    CellAccessor(Tagged),
    /// The same for a pair in a field, where that half may be undefined.
    FieldAccessor(Field),
    /// A load finds nothing.
    Absent,
    /// Probe the receiver's `Dictionary` for a plain entry. If the key is not there a load goes on
    /// with the inner action, and a store calls the runtime.
    Dictionary(Option<Box<Action>>),
    /// A store adds a field and moves to a new shape, which must not be deprecated. If `grows`, the
    /// `PropertyArray` is full or missing.
    Transition {
        shape: Tagged,
        field: Field,
        grows: bool,
    },
    /// Load `Constructor::prototype`, unless it is the hole.
    FunctionPrototype,
    /// Load `TypedArray::length`, or 0 if the buffer is detached.
    TypedArrayLength,
    Element(ElementAccess),
    /// Load a character of a string, or undefined past its end if that is allowed.
    Character {
        allows_absent: bool,
    },
    /// Call the builtin in this cell, which runs a proxy's `get` or `set` trap: see `Stub::CallTrap`.
    Proxy(Tagged),
    /// Only the runtime can do it.
    Generic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ElementAccess {
    /// After any transition.
    pub kind: ElementsKind,
    /// The bound is `Array::length`, rather than the backing store's length.
    pub is_array: bool,
    /// A load gives undefined for a hole or a non-negative index past the bound, and for any index
    /// outside a typed array, where a store does nothing. A store may fill a hole, and append at
    /// `length` to an array (to a holey one also beyond it, within the backing store).
    /// Without this, all of those miss.
    pub allows_absent: bool,
    /// A store first moves the array to this shape, with `Entry::TransitionElements`. Between
    /// kinds with the same backing store, writing the shape word does as well.
    pub transition: Option<Tagged>,
}
