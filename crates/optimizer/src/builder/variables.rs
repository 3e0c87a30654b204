//! Variables outside the frame: those in contexts, and those in property cells.

use upshift_abi::feedback::global;
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::translation::VirtualKind;
use upshift_abi::view::Fact;
use upshift_abi::{CellState, InstanceType, Tagged, immortal, layout};
use upshift_bytecode::{Register, Slot};
use upshift_ir::{Access, Alias, Callee, MemoryType, Value};

use super::frames::Values;
use super::{Builder, Flow};
use crate::types::Type;

const MOST_VIRTUAL_SLOTS: u32 = 40;

fn variable(index: u32) -> Access {
    Access::tagged(
        layout::Context::SIZE + 4 * index as i32,
        Alias::Variable(index),
    )
}

fn cell_value(cell: Tagged) -> Access {
    Access::tagged(layout::PropertyCell::value, Alias::Cell(cell.0))
}

fn cell_number(cell: Tagged) -> Access {
    Access::new(
        MemoryType::Float64,
        layout::PropertyCell::number,
        Alias::Cell(cell.0),
    )
}

impl Builder<'_> {
    pub(super) fn context_at(&mut self, depth: u32) -> Value {
        (0..depth).fold(self.get(Register::CONTEXT), |context, _| {
            self.load_immutable(context, layout::Context::parent)
        })
    }

    pub(super) fn load_variable(&mut self, depth: u32, index: u32, is_immutable: bool) -> Value {
        let (context, access) = (self.context_at(depth), variable(index));
        let settled = self
            .as_object(context)
            .filter(|_| is_immutable)
            .map(|context| self.heap.field(context, access.offset));
        match settled {
            Some(immortal::HOLE | immortal::UNDEFINED) | None => self.load(context, access),
            Some(value) => self.constant(value),
        }
    }

    pub(super) fn store_variable(&mut self, depth: u32, index: u32, value: Value) {
        let context = self.context_at(depth);
        self.store(context, variable(index), value);
    }

    fn new_context(&mut self, parent: Value, slots: &[Value]) -> Value {
        let header = [
            self.constant(immortal::shape(InstanceType::Context)),
            self.smi(slots.len() as i32),
            parent,
        ];
        self.new_virtual(
            VirtualKind::Words,
            &[&header, slots].concat(),
            Type::INTERNAL,
        )
    }

    pub(super) fn create_context(&mut self, slots: u32, holes: u32) -> Value {
        let parent = self.get(Register::CONTEXT);
        if slots > MOST_VIRTUAL_SLOTS {
            let inputs = [parent, self.int32(slots as i32), self.int32(holes as i32)];
            return self.call_without_state(
                Callee::Stub(Stub::CreateContext),
                &inputs,
                Type::INTERNAL,
            );
        }
        let initial = |index| {
            if index < holes {
                immortal::HOLE
            } else {
                immortal::UNDEFINED
            }
        };
        let slots: Values = (0..slots)
            .map(|index| self.constant(initial(index)))
            .collect();
        self.new_context(parent, &slots)
    }

    pub(super) fn clone_context(&mut self, slots: u32) -> Value {
        let context = self.get(Register::CONTEXT);
        if slots > MOST_VIRTUAL_SLOTS {
            return self.call_without_state(
                Callee::Stub(Stub::CloneContext),
                &[context],
                Type::INTERNAL,
            );
        }
        let slots: Values = (0..slots)
            .map(|index| self.load(context, variable(index)))
            .collect();
        let parent = self.context_at(1);
        self.new_context(parent, &slots)
    }

    pub(super) fn cell_state(&self, cell: Tagged) -> CellState {
        CellState::from_bits(self.heap.half_word(cell, layout::PropertyCell::state_bits))
    }

    /// Whether `load_cell` may be used.
    pub(super) fn can_load_cell(&self, cell: Tagged) -> bool {
        self.cell_state(cell) == CellState::Double
            || self.heap.field(cell, layout::PropertyCell::value) != immortal::HOLE
    }

    pub(super) fn load_cell(&mut self, cell: Tagged) -> Value {
        self.heap.assume(Fact::Cell(cell));
        let holder = self.constant(cell);
        match self.cell_state(cell) {
            CellState::Double => self.load(holder, cell_number(cell)),
            CellState::Constant | CellState::Initial => {
                self.constant(self.heap.field(cell, layout::PropertyCell::value))
            }
            state => {
                let value = self.load(holder, cell_value(cell));
                self.declare(
                    value,
                    if state == CellState::Smi {
                        Type::SMI
                    } else {
                        !Type::HOLE
                    },
                )
            }
        }
    }

    /// Whether `store_cell` may be used.
    pub(super) fn can_store_cell(&self, cell: Tagged) -> bool {
        let is_writable = self
            .heap
            .half_word(cell, layout::PropertyCell::is_read_only)
            == 0
            && self.can_load_cell(cell);
        match self.cell_state(cell) {
            CellState::Mutable => is_writable,
            CellState::Smi | CellState::Double => is_writable && self.may_speculate(),
            _ => false,
        }
    }

    pub(super) fn store_cell(&mut self, cell: Tagged, value: Value) -> Flow {
        self.heap.assume(Fact::Cell(cell));
        let holder = self.constant(cell);
        let (access, value) = match self.cell_state(cell) {
            CellState::Double => (cell_number(cell), self.checked_float64(value, false)?),
            CellState::Smi => (cell_value(cell), self.checked_smi(value)?),
            _ => (cell_value(cell), value),
        };
        self.store(holder, access, value);
        Ok(())
    }

    fn global_cell(&mut self, slot: Slot) -> Flow<Tagged> {
        if self.feedback(slot, global::HAS_RUN) == Tagged::ZERO {
            self.never_ran(Reason::NoGlobalFeedback)?;
        }
        Ok(self.feedback(slot, global::CELL))
    }

    pub(super) fn load_global(&mut self, slot: Slot) -> Flow<Value> {
        let cell = self.global_cell(slot)?;
        if self.can_load_cell(cell) {
            return Ok(self.load_cell(cell));
        }
        let slot = self.slot_address(slot);
        Ok(self.call(Callee::Stub(Stub::LdaGlobal), &[slot]))
    }

    pub(super) fn store_global(&mut self, value: Value, slot: Slot) -> Flow {
        let cell = self.global_cell(slot)?;
        if self.can_store_cell(cell) {
            return self.store_cell(cell, value);
        }
        let inputs = [self.tagged(value), self.slot_address(slot)];
        self.call(Callee::Stub(Stub::StaGlobal), &inputs);
        Ok(())
    }
}
