//! Feedback vectors and their slots.

use upshift_abi::feedback::{Seen, access, global};
use upshift_abi::{feedback, immortal, layout};
use upshift_bytecode::{Bytecode, SlotKind, StoreMode};

use crate::heap::types::Field;
use crate::{ClosureSite, FeedbackVector, FixedArray, Generation, HeapType, Isolate, Name, Value};

/// The address of a slot. Vectors are old, and one lives while its function runs.
#[derive(Clone, Copy)]
pub(crate) struct Slot(usize);

impl Slot {
    /// In a `Loop` slot: finished code, which the loop enters when it next runs out of budget.
    pub const WAITING_CODE: i32 = 0;

    #[inline(always)]
    pub fn at(address: usize) -> Self {
        Self(address)
    }

    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn get(self, word: i32) -> Value {
        // SAFETY: the offsets come from `abi::feedback`, for a slot of the right kind.
        unsafe { Value::load(self.0 + word as usize) }
    }

    #[inline(always)]
    pub fn set(self, word: i32, value: impl Into<Value>) {
        // SAFETY: as above.
        unsafe { value.into().store(self.0 + word as usize) }
    }

    /// Sets bits, which keep the word a Smi.
    #[inline(always)]
    pub fn add_bits(self, word: i32, bits: u32) {
        self.set(
            word,
            Value::from_bits((self.get(word).tagged().0 | bits).into()),
        );
    }

    #[inline]
    pub fn see(self, seen: Seen) {
        self.add_bits(feedback::SEEN, seen.bits());
    }

    /// Widens a weak word from nothing, to one value, to `MEGAMORPHIC`.
    #[inline]
    pub fn see_value(self, word: i32, value: Value) {
        let old = self.get(word);
        if old != value {
            self.set(
                word,
                if old == Value::ZERO && !value.is_smi() {
                    value
                } else {
                    Value::MEGAMORPHIC
                },
            );
        }
    }

    /// For an access or a global, as are the next two.
    #[inline(always)]
    pub fn has_mode(self, flag: u32) -> bool {
        self.get(access::MODE).tagged().0 & flag != 0
    }

    #[inline(always)]
    pub fn name(self) -> Name {
        Name::of(self.get(access::KEY))
    }

    #[inline]
    pub fn vector(self) -> FeedbackVector {
        let number = self.get(access::MODE).tagged().0 >> access::NUMBER_SHIFT;
        FeedbackVector::assume(Value::from_bits(
            (self.0 - 8 * number as usize - layout::FeedbackVector::SIZE as usize + 1) as u64,
        ))
    }
}

fn mode_flags(mode: StoreMode) -> u32 {
    match mode {
        StoreMode::Sloppy => 0,
        StoreMode::Strict => access::STRICT,
        StoreMode::Define => access::STRICT | access::DEFINE,
    }
}

impl FeedbackVector {
    pub(crate) fn new(
        isolate: &Isolate,
        site: ClosureSite,
        bytecode: &Bytecode,
        constants: FixedArray,
    ) -> Self {
        let vector: Self = isolate.allocate_zeroed(
            bytecode.slots.iter().map(|kind| kind.units()).sum(),
            Generation::Old,
        );
        vector.set_budget(isolate.first_budget(site));
        vector.set_frame_size(bytecode.frame_size());
        vector.set_code(bytecode.code.as_ptr() as usize);
        vector.set_constants(constants);
        vector.set_site(site);
        vector.set_realm(site.realm());
        for (number, kind) in bytecode.numbered_slots() {
            let slot = Slot(
                vector.as_value().address()
                    + layout::FeedbackVector::SIZE as usize
                    + 8 * number.0 as usize,
            );
            let (name, flags) = match kind {
                SlotKind::LoadNamed { name } => (Some(name), 0),
                SlotKind::LoadGlobal {
                    name,
                    inside_typeof,
                } => (
                    Some(name),
                    if inside_typeof {
                        access::INSIDE_TYPEOF
                    } else {
                        0
                    },
                ),
                SlotKind::StoreNamed { name, mode } | SlotKind::StoreGlobal { name, mode } => {
                    (Some(name), mode_flags(mode))
                }
                SlotKind::StoreKeyed { mode } => (None, mode_flags(mode)),
                SlotKind::LoadKeyed | SlotKind::Has => (None, 0),
                _ => continue,
            };
            assert!(
                number.0.leading_zeros() >= access::NUMBER_SHIFT,
                "a function has too many feedback slots"
            );
            slot.add_bits(access::MODE, flags | number.0 << access::NUMBER_SHIFT);
            slot.set(
                access::KEY,
                name.map_or(Value::ZERO, |name| constants.get(name.0)),
            );
            if matches!(
                kind,
                SlotKind::LoadGlobal { .. } | SlotKind::StoreGlobal { .. }
            ) {
                slot.set(global::CELL, isolate.value(immortal::EMPTY_CELL));
            }
        }
        vector
    }
}
