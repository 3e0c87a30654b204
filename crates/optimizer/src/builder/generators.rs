//! Suspending and resuming. Both copy registers, so a generator's frame needs nothing special.

use upshift_abi::layout::{self, generator_state};
use upshift_bytecode::Register;
use upshift_ir::{Access, Alias, Value};

use super::Builder;
use crate::types::Type;

const POINT: Access = Access::tagged(layout::Generator::point, Alias::Internal);

fn saved(index: usize) -> Access {
    Access::tagged(layout::FixedArray::SIZE + 4 * index as i32, Alias::Internal)
}

impl Builder<'_> {
    fn generator_field(&mut self, offset: i32) -> Value {
        self.load(
            self.get(Register::NEW_TARGET),
            Access::tagged(offset, Alias::Internal),
        )
    }

    fn saved_registers(&self, locals: u32) -> impl Iterator<Item = (usize, Register)> + use<> {
        let parameters =
            (0..self.function().bytecode.registers.parameters).map(Register::parameter);
        [Register::CONTEXT, Register::THIS]
            .into_iter()
            .chain(parameters)
            .chain((0..locals).map(Register::local))
            .enumerate()
    }

    pub(super) fn suspend_generator(&mut self, locals: u32, point: u32) {
        let store = self.generator_field(layout::Generator::registers);
        for (index, register) in self.saved_registers(locals) {
            self.store(store, saved(index), self.get(register));
        }
        let point = self.smi(point as i32);
        self.store(self.get(Register::NEW_TARGET), POINT, point);
    }

    pub(super) fn resume_generator(&mut self, locals: u32) -> Value {
        let store = self.generator_field(layout::Generator::registers);
        for (index, register) in self.saved_registers(locals) {
            let value = self.load(store, saved(index));
            self.set(register, value);
        }
        let point = self.generator_field(layout::Generator::point);
        self.declare(point, Type::SMI);
        let running = self.smi(generator_state::RUNNING);
        self.store(self.get(Register::NEW_TARGET), POINT, running);
        point
    }

    pub(super) fn resume_value(&mut self) -> Value {
        self.generator_field(layout::Generator::value)
    }

    pub(super) fn resume_mode(&mut self) -> Value {
        let mode = self.generator_field(layout::Generator::mode);
        self.declare(mode, Type::SMI)
    }
}
