//! The constant pool and the feedback slots, and which of their entries are shared.

use rustc_hash::FxHashMap;
use upshift_syntax::Name;
use upshift_syntax::scope::VariableId;

use super::*;

/// Identifies a constant that needs only one entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ConstantKey {
    Name(Name),
    NumberBits(u64),
    Symbol(WellKnownSymbol),
}

/// Sites with the same kind of slot and the same key would learn the same, so they share a slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SlotKey {
    Global,
    /// A property of the value of this variable.
    Receiver(VariableId),
}

#[derive(Default)]
pub(super) struct Pool {
    pub constants: Vec<Constant>,
    constant_indices: FxHashMap<ConstantKey, ConstantIndex>,
    pub slots: Vec<SlotKind>,
    next_slot: u32,
    shared_slots: FxHashMap<(SlotKind, SlotKey), Slot>,
}

// Unreachable code is never emitted, so it is given any index and takes no room.
impl Builder {
    pub fn constant(&mut self, constant: Constant) -> ConstantIndex {
        if self.is_unreachable {
            return ConstantIndex(0);
        }
        self.pool.constants.push(constant);
        ConstantIndex(self.pool.constants.len() as u32 - 1)
    }

    pub fn shared_constant(
        &mut self,
        key: ConstantKey,
        make: impl FnOnce() -> Constant,
    ) -> ConstantIndex {
        if self.is_unreachable {
            return ConstantIndex(0);
        }
        let Pool {
            constants,
            constant_indices,
            ..
        } = &mut self.pool;
        *constant_indices.entry(key).or_insert_with(|| {
            constants.push(make());
            ConstantIndex(constants.len() as u32 - 1)
        })
    }

    pub fn slot(&mut self, kind: SlotKind) -> Slot {
        let slot = Slot(self.pool.next_slot);
        if self.is_reachable() {
            self.pool.slots.push(kind);
            self.pool.next_slot += kind.units();
        }
        slot
    }

    pub fn shared_slot(&mut self, kind: SlotKind, key: Option<SlotKey>) -> Slot {
        if let Some(key) = key.filter(|_| self.is_reachable()) {
            let next = Slot(self.pool.next_slot);
            let slot = *self.pool.shared_slots.entry((kind, key)).or_insert(next);
            if slot != next {
                return slot;
            }
        }
        self.slot(kind)
    }

    /// A jump table whose cases are not known yet.
    pub fn reserve_table(&mut self) -> ConstantIndex {
        self.pool.constants.push(Constant::Undefined);
        ConstantIndex(self.pool.constants.len() as u32 - 1)
    }

    pub fn fill_table(&mut self, table: ConstantIndex, first_case: i32, cases: &[Option<Label>]) {
        let targets = cases.iter().map(|case| case.map(|label| label.0)).collect();
        self.pool.constants[table.0 as usize] = Constant::JumpTable(JumpTable {
            first_case,
            targets,
        });
    }
}
