//! Conversions, which mostly find that there is nothing to do.

use crate::prelude::*;

impl<T: Tier> Emitter<T> {
    /// Passes the accumulator to an entry, if the check branches.
    pub(super) fn convert(&mut self, entry: Entry, check: impl FnOnce(&mut Self, Register, Label)) {
        let slow = self.alternative(move |this| {
            this.mov(W64, ARGUMENT_1, ACCUMULATOR);
            this.call_entry(entry);
        });
        check(self, ACCUMULATOR, slow);
    }

    pub(super) fn branch_unless_key(&mut self, value: Register, label: Label) {
        self.branch_if_smi(value, self.position.end);
        let last = immortal::shape(InstanceType::Symbol);
        self.branch(Above, W32, shape_of(value), last.0, label);
    }

    pub(super) fn type_of(&mut self) {
        self.mov(W64, ARGUMENT_1, ACCUMULATOR);
        self.call_leaf_stub(Stub::TypeOf);
    }
}
