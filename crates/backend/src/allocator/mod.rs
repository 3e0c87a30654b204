//! What the emitters ask of a register allocator, and its two answers: [`forward`] for the mid tier,
//! and [`global`] for the top.
//!
//! An operation asks for its inputs, then for temporaries and its result, and only then emits code
//! or makes an exit. What it asks for must not depend on the answers.

pub mod forward;
pub mod global;
pub mod moves;
mod units;

use upshift_abi::frame;
use upshift_ir::{Constant, Graph, Op, Representation, Value};
use upshift_masm::*;

pub use units::{Unit, Units};

use crate::Generator;
use moves::Place;

/// Where the values were at some operation, for a slow path that is emitted later.
pub enum Moment {
    Forward(Box<forward::Registers>),
    Global(usize),
}

/// Spill slots go below this offset from the frame pointer.
fn fixed_frame_bottom(graph: &Graph) -> i32 {
    graph
        .osr_frame_size
        .map_or(frame::NEW_TARGET, |size| -(size as i32))
}

impl Generator<'_> {
    pub fn frame_size(&self) -> u32 {
        self.allocator
            .lowest_slot
            .unsigned_abs()
            .next_multiple_of(16)
    }

    fn class_of(&self, value: Value) -> Units {
        match self.graph.representation(value) {
            Representation::Float64 => Units::FLOAT,
            _ => Units::GENERAL,
        }
    }

    /// Where a value can be read from now.
    pub fn place_of(&self, value: Value) -> Place {
        match self.global {
            Some(_) => self.global_place(value),
            None => self.forward_place(value),
        }
    }

    fn input(&mut self, value: Value) -> Unit {
        match self.global {
            Some(_) => self.global_input(value),
            None => self.load(value),
        }
    }

    pub fn register(&mut self, value: Value) -> Register {
        self.input(value).general()
    }

    pub fn float_register(&mut self, value: Value) -> FloatRegister {
        self.input(value).float()
    }

    /// The slot of a value that is best read straight from there.
    fn slot_to_read(&self, value: Value) -> Option<Address> {
        let slot = match (&self.global, self.graph.op(value)?) {
            (Some(_), Op::FrameSlot(offset, _)) => offset,
            (None, _) => match self.forward_place(value) {
                Place::Slot(slot) if !self.is_worth_loading(value) => slot,
                _ => return None,
            },
            _ => return None,
        };
        Some(FRAME_POINTER.at(slot))
    }

    /// The low 32 bits of a value, wherever they are.
    pub fn operand(&mut self, value: Value) -> Operand {
        match (self.graph.as_constant(value), self.slot_to_read(value)) {
            (Some(Constant::Int32(number)), _) => number.into(),
            (Some(Constant::Tagged(tagged)), _) => tagged.0.into(),
            (_, Some(slot)) => slot.into(),
            _ => self.register(value).into(),
        }
    }

    pub fn float_operand(&mut self, value: Value) -> FloatOperand {
        match self.slot_to_read(value) {
            Some(slot) => slot.into(),
            None => self.float_register(value).into(),
        }
    }

    fn temporary_in(&mut self, class: Units) -> Unit {
        match self.global {
            Some(_) => self.global_temporary(class),
            None => self.take(class),
        }
    }

    pub fn temporary(&mut self) -> Register {
        self.temporary_in(Units::GENERAL).general()
    }

    pub fn float_temporary(&mut self) -> FloatRegister {
        self.temporary_in(Units::FLOAT).float()
    }

    fn result_unit(&mut self, reusable_inputs: &[Value]) -> Unit {
        match self.global {
            Some(_) => self.global_result(reusable_inputs),
            None => self.forward_result(reusable_inputs),
        }
    }

    /// It may be the register of one of `reusable_inputs`, but of no other input.
    pub fn result(&mut self, reusable_inputs: &[Value]) -> Register {
        self.result_unit(reusable_inputs).general()
    }

    pub fn float_result(&mut self, reusable_inputs: &[Value]) -> FloatRegister {
        self.result_unit(reusable_inputs).float()
    }

    pub fn result_place(&mut self, reusable_inputs: &[Value]) -> Place {
        self.result_unit(reusable_inputs).place()
    }

    /// Whether nothing needs the value once the current operation has read it.
    pub fn dies_here(&self, value: Value) -> bool {
        value.is_operation() && self.schedule.last_use(value) <= self.allocator.position
    }

    /// Takes over an input's register if only this operation's frame state needs it afterwards.
    /// The exit must then undo the operation.
    pub fn result_over(&mut self, input: Value) -> Option<Register> {
        (self.schedule.last_use(input) <= self.allocator.position + 1).then_some(())?;
        let unit = match self.global {
            Some(_) => self.global_result_over(input)?,
            None => self
                .unit_of(input)
                .inspect(|&unit| self.forward_result_in(unit))?,
        };
        Some(unit.general())
    }

    /// Call this before a call that overwrites these registers, and `finish_call` after it.
    pub fn prepare_call(&mut self, clobbered: Units, result: Unit) {
        match self.global {
            Some(_) => self.global_call(clobbered, result),
            None => self.spill_for_call(clobbered),
        }
    }

    pub fn finish_call(&mut self, clobbered: Units, result: Unit) {
        if self.global.is_none() {
            self.forward_after_call(clobbered, result);
        }
    }

    /// What a slow path of the current operation has to preserve.
    pub fn registers_in_use(&self) -> Units {
        match &self.global {
            Some(global) => global.registers_in_use(),
            None => self.forward_registers_in_use(),
        }
    }

    pub fn moment(&self) -> Moment {
        match &self.global {
            Some(global) => Moment::Global(global.instruction),
            None => Moment::Forward(Box::new(self.allocator.registers.clone())),
        }
    }

    pub fn return_to(&mut self, moment: Moment) {
        match (moment, &mut self.global) {
            (Moment::Global(instruction), Some(global)) => global.instruction = instruction,
            (Moment::Forward(registers), _) => self.restore_registers(*registers),
            _ => unreachable!("a moment is its own allocator's"),
        }
    }
}
