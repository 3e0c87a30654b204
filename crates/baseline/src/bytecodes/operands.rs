//! Moving operands to and from machine registers.

use upshift_abi::feedback::Seen;

use crate::prelude::*;

impl<T: Tier> Emitter<T> {
    pub(super) fn load_local(&mut self, to: Register, local: Local) {
        let address = T::local(self, local, to);
        self.load(W64, to, address);
    }

    /// The same, while the accumulator is as the bytecode found it. It may save a trip through memory.
    pub(super) fn load_local_first(&mut self, to: Register, local: Local) {
        match self.environment.is_in_accumulator(local) {
            true => self.mov(W64, to, ACCUMULATOR),
            false => self.load_local(to, local),
        }
    }

    pub(super) fn store_local(&mut self, local: Local, value: Register) {
        let address = T::local(self, local, ARGUMENT_0);
        self.store(W64, address, value);
    }

    pub(super) fn move_local(&mut self, source: Local, destination: Local) {
        self.load_local(ARGUMENT_1, source);
        self.store_local(destination, ARGUMENT_1);
    }

    pub(super) fn load_local_address(&mut self, to: Register, local: Local) {
        let address = T::local(self, local, to);
        self.lea(W64, to, address);
    }

    pub(super) fn load_slot_address(&mut self, to: Register, slot: Slot) {
        let address = T::slot(self, slot, to);
        self.lea(W64, to, address);
    }

    pub(super) fn load_unsigned(&mut self, to: Register, operand: u32) {
        let value = T::unsigned(self, operand, to);
        self.move_operand(to, value);
    }

    pub(super) fn load_smi(&mut self, to: Register, operand: i32) {
        let value = T::smi(self, operand, to);
        self.move_operand(to, value);
    }

    /// Moves a register, or the low 32 bits of an immediate.
    pub(super) fn move_operand(&mut self, to: Register, value: Operand) {
        match value {
            Operand::Immediate(_) => self.mov(W32, to, value),
            _ => self.mov(W64, to, value),
        }
    }

    /// The four-byte word with the index in an operand, counting from `first`.
    pub(super) fn indexed_word(&mut self, first: Address, index: u32, spare: Register) -> Address {
        match T::unsigned(self, index, spare) {
            Operand::Immediate(index) => first.offset(4 * index as i32),
            _ => first.base.indexed(spare, 4, first.displacement),
        }
    }

    /// What a slot has seen for certain.
    pub(super) fn seen(&self, slot: Slot) -> Seen {
        let bits = self.environment.feedback(slot, feedback::SEEN);
        Seen::from_bits_retain(bits.map_or(0, |bits| bits.0))
    }

    pub(super) fn record_smi(&mut self, slot: Slot) {
        if !self.seen(slot).contains(Seen::SMI) {
            let address = T::slot(self, slot, ARGUMENT_3);
            self.or_memory(W32, address.offset(feedback::SEEN), Seen::SMI.bits());
        }
    }

    /// A slow path that does all the rest of the bytecode's work.
    pub(super) fn alternative(&mut self, generate: impl FnOnce(&mut Self) + 'static) -> Label {
        self.slow_path(|this| {
            generate(this);
            T::finish(this);
        })
    }
}
