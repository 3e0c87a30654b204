//! Suspending and resuming. Both copy registers, so a generator's frame needs nothing special.
//! Only those that have changed, and are read again, are saved.

use upshift_abi::layout::{self, generator_state};
use upshift_bytecode::{Register, decode};
use upshift_ir::{Access, Alias, Op, Value};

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

    fn register_store(&mut self) -> Value {
        self.load_immutable(self.get(Register::NEW_TARGET), layout::Generator::registers)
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
        let (store, function) = (self.register_store(), self.function().clone());
        // A `Return` follows, and then the code that is resumed.
        let resumed = decode(&function.bytecode.code, self.frame().next_offset).next_offset;
        for (index, register) in self.saved_registers(locals) {
            let value = self.get(register);
            let is_unchanged = self.graph.op(value) == Some(Op::Load(saved(index)))
                && self.graph.inputs(value)[0] == store;
            if !is_unchanged && function.liveness.before(resumed).has(register) {
                self.store(store, saved(index), value);
            }
        }
        let point = self.smi(point as i32);
        self.store(self.get(Register::NEW_TARGET), POINT, point);
    }

    pub(super) fn resume_generator(&mut self, locals: u32) -> Value {
        let store = self.register_store();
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
