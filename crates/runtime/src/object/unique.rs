//! Unique objects: prototypes, the global object and other singletons.
//!
//! Each has a dictionary and a shape of its own. A validity cell stands for which properties it and
//! its prototypes have, and a property cell for what one of them holds. So assigning to a method
//! disturbs only the code that uses that method.

use upshift_abi::view::Fact;
use upshift_abi::{CellState, Details, ShapeFlags, immortal};

use super::dictionary::{Entry, Table};
use crate::{HeapType, Isolate, Object, PropertyCell, Shape, UniqueInfo, ValidityCell, Value};

/// Caches do not look along longer prototype chains.
const MOST_CACHED_PROTOTYPES: usize = 64;

impl Object {
    #[inline]
    pub fn make_unique(self, isolate: &Isolate) -> UniqueInfo {
        self.shape()
            .info()
            .unwrap_or_else(|| self.become_unique(isolate, 1))
    }

    pub(crate) fn become_unique(self, isolate: &Isolate, expected_additions: u32) -> UniqueInfo {
        if !self.shape().is_dictionary() {
            self.move_fields_to_dictionary(isolate, expected_additions);
        }
        let info: UniqueInfo = isolate.allocate_old_record();
        info.set_object(self);
        let shape = self.shape().copy(isolate);
        shape.set_flag_bits(
            ((shape.flags() - ShapeFlags::DEPRECATED)
                | ShapeFlags::DICTIONARY
                | ShapeFlags::UNIQUE)
                .bits(),
        );
        shape.set_descriptors(None);
        shape.set_property_count(0);
        shape.set_field_count(0);
        shape.set_info(Some(info));
        self.change_shape(isolate, shape);
        info
    }

    /// Tells the caches that a unique object's set of properties is about to change.
    #[inline]
    pub(crate) fn invalidate_layout(self, isolate: &Isolate) {
        if let Some(info) = self.shape().info()
            && let Some(cell) = info.validity()
        {
            info.set_validity(None);
            cell.invalidate(isolate);
        }
    }

    /// The cell of a unique object's data or accessor property, which is made if need be.
    pub(crate) fn cell_at(self, isolate: &Isolate, entry: Entry) -> PropertyCell {
        let value = self.entry_contents(isolate, entry);
        let details = self.dictionary().details_at(entry);
        if details.contains(Details::IN_CELL) {
            return PropertyCell::assume(value);
        }
        let cell = PropertyCell::new(isolate, value);
        self.dictionary()
            .set_at(entry, cell.into(), details | Details::IN_CELL);
        cell
    }
}

impl Shape {
    /// A cell that is valid while the unique object with this shape, and its prototypes, keep
    /// their sets of properties. None if the chain has a proxy or is very long.
    pub(crate) fn own_validity(self, isolate: &Isolate) -> Option<ValidityCell> {
        self.validity_within(isolate, MOST_CACHED_PROTOTYPES)
    }

    /// The same for the prototypes alone, of any shape.
    pub(crate) fn chain_validity(self, isolate: &Isolate) -> Option<ValidityCell> {
        match self.prototype().as_object() {
            Some(prototype) => prototype.shape().own_validity(isolate),
            None => Some(ValidityCell::always_valid(isolate)),
        }
    }

    fn validity_within(self, isolate: &Isolate, depth: usize) -> Option<ValidityCell> {
        let info = self
            .info()
            .filter(|_| depth > 0 && !self.has(ShapeFlags::EXOTIC))?;
        if let Some(cell) = info.validity().filter(|cell| cell.is_valid()) {
            return Some(cell);
        }
        let above = match self.prototype().as_object() {
            Some(prototype) => Some(prototype.shape().validity_within(isolate, depth - 1)?),
            None => None,
        };
        let cell = ValidityCell::new(isolate);
        if let Some(above) = above {
            isolate.depend(above.fact(), cell.into());
        }
        info.set_validity(Some(cell));
        Some(cell)
    }
}

impl ValidityCell {
    pub(crate) fn new(isolate: &Isolate) -> Self {
        isolate.allocate_old_record()
    }

    pub(crate) fn always_valid(isolate: &Isolate) -> Self {
        Self::assume(isolate.value(immortal::ALWAYS_VALID))
    }

    #[inline(always)]
    pub fn is_valid(self) -> bool {
        self.invalid() == 0
    }

    pub(crate) fn fact(self) -> Fact {
        Fact::Valid(self.as_value().tagged())
    }

    pub(crate) fn invalidate(self, isolate: &Isolate) {
        if self.is_valid() {
            self.set_invalid(1);
            isolate.invalidate(self.fact());
        }
    }
}

impl PropertyCell {
    /// With the hole, a binding in its temporal dead zone.
    pub fn new(isolate: &Isolate, value: Value) -> Self {
        let cell: Self = isolate.allocate_old_record();
        cell.set_value(value);
        let state = if value.is_hole() || value.is_undefined() {
            CellState::Initial
        } else {
            CellState::Constant
        };
        cell.set_state_bits(state as u16);
        cell
    }

    #[inline(always)]
    pub fn state(self) -> CellState {
        CellState::from_bits(self.state_bits())
    }

    pub(crate) fn fact(self) -> Fact {
        Fact::Cell(self.as_value().tagged())
    }

    /// The hole if it is uninitialised.
    #[inline]
    pub fn get(self, isolate: &Isolate) -> Value {
        if self.state() == CellState::Double {
            Value::number(isolate, self.number())
        } else {
            self.value()
        }
    }

    pub fn set(self, isolate: &Isolate, value: Value) {
        let (state, old) = (self.state(), self.value());
        let next = match state {
            CellState::Initial | CellState::Constant if old == value => return,
            CellState::Initial if value.is_undefined() => CellState::Initial,
            CellState::Initial => CellState::Constant,
            CellState::Constant | CellState::Smi if old.is_smi() && value.is_smi() => {
                CellState::Smi
            }
            CellState::Constant | CellState::Smi if old.is_number() && value.is_number() => {
                CellState::Double
            }
            CellState::Double if value.is_number() => CellState::Double,
            _ => CellState::Mutable,
        };
        if next != state || state == CellState::Initial {
            self.set_state_bits(next as u16);
            isolate.invalidate(self.fact());
        }
        match value.as_number().filter(|_| next == CellState::Double) {
            Some(number) => {
                self.set_number(number);
                self.set_value(Value::HOLE);
            }
            None => self.set_value(value),
        }
    }

    /// Makes everything that has cached the cell look the property up again.
    pub(crate) fn kill(self, isolate: &Isolate) {
        self.set_state_bits(CellState::Dead as u16);
        self.set_value(Value::HOLE);
        isolate.invalidate(self.fact());
    }
}
