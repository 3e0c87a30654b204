//! Generators, whose object is in the frame in place of the new target.

use crate::prelude::*;

impl<T: Tier> Emitter<T> {
    pub(super) fn create_generator(&mut self) {
        self.load(W64, ARGUMENT_1, in_frame(frame::FUNCTION));
        self.call_entry(Entry::CreateGenerator);
    }

    pub(super) fn suspend_generator(&mut self, registers: u32, point: u32) {
        self.load_unsigned(ARGUMENT_1, registers);
        self.load_unsigned(ARGUMENT_2, point);
        self.call_leaf_stub(Stub::SuspendGenerator);
    }

    pub(super) fn resume_generator(&mut self, registers: u32) {
        self.load_unsigned(ARGUMENT_1, registers);
        self.call_leaf_stub(Stub::ResumeGenerator);
    }

    pub(super) fn load_generator_field(&mut self, offset: i32) {
        self.load(W64, ACCUMULATOR, in_frame(frame::NEW_TARGET));
        self.load_tagged(ACCUMULATOR, field(ACCUMULATOR, offset));
    }
}
