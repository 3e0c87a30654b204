//! Inline allocation and the write barrier, as `upshift_gc::layout` prescribes them.

use upshift_gc::layout::*;

use crate::prelude::*;

pub const TOP: Address = CAGE.at(YOUNG_TOP);
pub const LIMIT: Address = CAGE.at(YOUNG_LIMIT);

impl<E: Environment> Emitter<E> {
    /// Finds room for a young object without taking it: `to` is tagged, and `end` is the new top.
    /// The size may be in `end`.
    pub fn reserve(&mut self, to: Register, end: Register, size: impl Into<Operand>, full: Label) {
        self.load(W64, to, TOP);
        self.add(W64, end, to, size);
        self.branch(Above, W64, end, LIMIT, full);
        self.add(W64, to, to, POINTER_TAG);
    }

    pub fn allocate(&mut self, to: Register, end: Register, size: impl Into<Operand>, full: Label) {
        self.reserve(to, end, size, full);
        self.store(W64, TOP, end);
    }

    /// Stores into an object that may be old. `spare` may be part of the address.
    pub fn store_with_barrier(&mut self, slot: Address, value: Register, spare: Register) {
        self.store(W32, slot, value);
        let done = self.new_label();
        // A Smi can pass for watched here. Weeding it out later saves the common case a branch.
        let watched = self.slow_path(move |this| {
            if E::IS_SHARED {
                this.lea(W32, spare, slot);
                this.remember(spare, value, done);
            } else {
                debug_assert_eq!(value, ACCUMULATOR);
                this.lea(W32, ARGUMENT_0, slot);
                this.call_leaf_stub(Stub::WriteBarrier);
            }
            this.jump(done);
        });
        self.branch_on_block(NonZero, value, WATCHED_FLAG, watched);
        self.bind(done);
    }

    /// Stores the accumulator in an object that is likely to be young. Overwrites `ARGUMENT_0`.
    pub fn store_in_new_object(&mut self, slot: Address) {
        let done = self.new_label();
        let old = self.slow_path(move |this| {
            this.lea(W32, ARGUMENT_0, slot);
            this.call_leaf_stub(Stub::WriteBarrier);
            this.jump(done);
        });
        self.store(W32, slot, ACCUMULATOR);
        self.branch_on_block(Zero, slot.index.unwrap_or(slot.base), YOUNG_FLAG, old);
        self.bind(done);
    }

    /// Changes the shape of an object that may be old.
    pub fn store_shape(&mut self, object: Register, shape: Register, spare: Register) {
        self.store(W32, shape_of(object), shape);
        let done = self.new_label();
        let marking = self.slow_path(move |this| {
            this.lea(W32, spare, shape_of(object));
            this.remember(spare, shape, done);
            this.jump(done);
        });
        self.branch_if_marking(marking);
        self.bind(done);
    }

    pub fn branch_if_marking(&mut self, label: Label) {
        self.branch_test(NonZero, W8, CAGE.at(IS_MARKING), 1, label);
    }

    /// Remembers the slot at an offset, which is overwritten, if it needs that for a watched value.
    pub fn remember(&mut self, slot: Register, value: Register, needless: Label) {
        self.branch_on_block(NonZero, slot, YOUNG_FLAG, needless);
        self.branch_if_smi(value, needless);
        self.store(W8, CAGE.indexed(SCRATCH, 1, DIRTY_BLOCKS), 1);
        self.shift_right_unsigned(W32, slot, slot, 2);
        self.set_bit(CAGE.at(REMEMBERED_BITMAP), slot);
    }

    /// Leaves the number of the block in the scratch register.
    pub fn branch_on_block(
        &mut self,
        test: upshift_masm::Test,
        offset: Register,
        flag: u8,
        label: Label,
    ) {
        self.shift_right_unsigned(W32, SCRATCH, offset, BLOCK_SHIFT);
        let flags = CAGE.indexed(SCRATCH, 1, BLOCK_FLAGS);
        self.branch_test(test, W8, flags, flag, label);
    }
}
