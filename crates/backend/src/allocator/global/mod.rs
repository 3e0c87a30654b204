//! The top tier's register allocation, by `regalloc2`'s backtracking allocator.
//!
//! The emitters run twice. The first time their code is thrown away, and what they ask for is
//! recorded as the operands of a [`program`]. Once that is allocated, the [`walk`] runs them again
//! and gives them its answers. So no table of constraints can disagree with the code.
//!
//! Constants and the frame's own slots are not allocated at all: they are read where they are used.

mod liveness;
mod program;
mod record;
mod walk;

use regalloc2::{Allocation, Inst, Output, PReg, RegClass};
use upshift_ir::{Op, Value};

use super::moves::Place;
use super::{Unit, Units};
use crate::Generator;
use program::Program;
use record::Requests;

/// The state of either run.
pub struct Global {
    program: Program,
    /// None while recording.
    output: Option<Output>,
    /// For each instruction: the registers that hold anything during it.
    in_use: Vec<Units>,
    pub instruction: usize,
    requests: Requests,
}

fn register_of(unit: Unit) -> PReg {
    let class = if Units::FLOAT.has(unit) {
        RegClass::Float
    } else {
        RegClass::Int
    };
    PReg::new(unit.index(), class)
}

/// Each class has one more register than is allocated: the scratch register, for moves.
const SCRATCH_NUMBER: usize = super::units::UNITS;

/// None for a slot or a scratch register.
fn unit_of(allocation: Allocation) -> Option<Unit> {
    let number = allocation.as_reg()?.hw_enc();
    (number != SCRATCH_NUMBER).then_some(Unit(number as u8))
}

impl Global {
    pub fn registers_in_use(&self) -> Units {
        self.in_use
            .get(self.instruction)
            .copied()
            .unwrap_or_default()
    }

    /// Where the current instruction has a virtual register. None while recording. If it has it
    /// twice, the first lasts to its end and the second is in a register.
    fn allocations(&self, number: usize) -> Option<impl Iterator<Item = Allocation>> {
        let allocations = self
            .output
            .as_ref()?
            .inst_allocs(Inst::new(self.instruction));
        let pairs = self
            .program
            .operands_of(self.instruction)
            .iter()
            .zip(allocations);
        Some(pairs.filter_map(move |(operand, &allocation)| {
            (operand.vreg().vreg() == number).then_some(allocation)
        }))
    }

    /// While recording, any register will do that the operation has not been given yet.
    fn unit(&mut self, number: usize, class: Units) -> Unit {
        let allocated = self
            .allocations(number)
            .map(|mut all| all.find_map(unit_of).expect("it was to be in a register"));
        allocated.unwrap_or_else(|| self.requests.stand_in(class))
    }
}

impl Generator<'_> {
    fn global(&mut self) -> &mut Global {
        self.global.as_mut().expect("this is the top tier")
    }

    pub fn is_recording(&self) -> bool {
        self.global
            .as_ref()
            .is_some_and(|global| global.output.is_none())
    }

    /// Where a value always is, if it needs no allocation.
    fn fixed_place(&self, value: Value) -> Option<Place> {
        match self.graph.op(value) {
            Some(Op::FrameSlot(offset, _)) => Some(Place::Slot(offset)),
            Some(_) => None,
            None => self.graph.as_constant(value).map(Place::Constant),
        }
    }

    fn place_of_allocation(&self, allocation: Allocation) -> Place {
        match (allocation.as_stack(), unit_of(allocation)) {
            (Some(slot), _) => {
                Place::Slot(super::fixed_frame_bottom(self.graph) - 8 * (slot.index() as i32 + 1))
            }
            (_, Some(unit)) => unit.place(),
            _ if allocation == Allocation::reg(PReg::new(SCRATCH_NUMBER, RegClass::Int)) => {
                Place::General(upshift_masm::SCRATCH)
            }
            _ => Place::Float(upshift_masm::FLOAT_SCRATCH),
        }
    }

    pub(super) fn global_place(&self, value: Value) -> Place {
        self.fixed_place(value).unwrap_or_else(|| {
            let global = self.global.as_ref().expect("this is the top tier");
            let allocations = global.allocations(global.program.number_of(value));
            allocations.map_or(Place::Slot(0), |mut all| {
                self.place_of_allocation(all.next().expect("it was recorded"))
            })
        })
    }

    pub(super) fn global_input(&mut self, value: Value) -> Unit {
        let class = self.class_of(value);
        if let Some(place) = self.fixed_place(value) {
            let unit = self.global_temporary(class);
            self.emit_move(unit.place(), place);
            return unit;
        }
        let global = self.global();
        global.requests.in_registers.push(value);
        global.unit(global.program.number_of(value), class)
    }

    pub(super) fn global_temporary(&mut self, class: Units) -> Unit {
        let global = self.global();
        let number =
            global.program.first_temporary(global.instruction) + global.requests.temporaries.len();
        global.requests.temporaries.push(class);
        global.unit(number, class)
    }

    pub(super) fn global_result(&mut self, reusable_inputs: &[Value]) -> Unit {
        let (value, class) = (self.current, self.class_of(self.current));
        let global = self.global();
        global.requests.reusable.extend_from_slice(reusable_inputs);
        global.unit(global.program.number_of(value), class)
    }

    pub(super) fn global_result_over(&mut self, input: Value) -> Option<Unit> {
        self.fixed_place(input).is_none().then(|| {
            self.global().requests.overwritten = Some(input);
            self.global_result(&[input])
        })
    }

    pub(super) fn global_call(&mut self, clobbered: Units, result: Unit) {
        self.global().requests.call = Some((clobbered, result));
    }
}
