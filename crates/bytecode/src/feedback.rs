//! What each feedback slot is for. The runtime lays a feedback vector out from this.

use crate::ConstantIndex;

/// What a store does when the plain case does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StoreMode {
    /// An assignment that fails silently.
    Sloppy,
    /// An assignment that throws when it fails.
    Strict,
    /// Defines an own data property, as literals and class fields do; or initialises a binding.
    Define,
}

/// Accesses to the same global may share a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotKind {
    /// The name is a string constant or a `Constant::WellKnownSymbol`.
    LoadNamed {
        name: ConstantIndex,
    },
    StoreNamed {
        name: ConstantIndex,
        mode: StoreMode,
    },
    LoadKeyed,
    StoreKeyed {
        mode: StoreMode,
    },
    Has,
    /// In a module's code the name is looked for among the module's bindings first.
    LoadGlobal {
        name: ConstantIndex,
        inside_typeof: bool,
    },
    StoreGlobal {
        name: ConstantIndex,
        mode: StoreMode,
    },
    Call,
    Construct,
    InstanceOf,
    Arithmetic,
    Compare,
    Branch,
    Closure,
    Literal,
    Loop,
}

impl SlotKind {
    /// How many units of eight bytes the slot takes: the next slot's number is this much higher.
    pub fn units(self) -> u32 {
        use SlotKind::*;
        match self {
            LoadNamed { .. }
            | StoreNamed { .. }
            | LoadKeyed
            | StoreKeyed { .. }
            | Has
            | LoadGlobal { .. }
            | StoreGlobal { .. }
            | Construct
            | InstanceOf => 2,
            Call | Arithmetic | Compare | Branch | Closure | Literal | Loop => 1,
        }
    }
}
