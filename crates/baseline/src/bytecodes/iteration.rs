//! The fast paths of `for…of` and `for…in`.

use crate::prelude::*;

impl<T: Tier> Emitter<T> {
    pub(super) fn test_fast_iterable(&mut self, slot: Slot) {
        self.mov(W64, ARGUMENT_1, ACCUMULATOR);
        self.load_slot_address(ARGUMENT_2, slot);
        self.call_stub(Stub::TestFastIterable);
    }

    pub(super) fn test_plain_iteration(&mut self) {
        let link = ARGUMENT_1;
        let in_doubt = self.alternative(|this| this.load_constant(ACCUMULATOR, immortal::FALSE));
        self.load(W64, link, in_frame(frame::VECTOR));
        self.load(W32, link, field(link, layout::FeedbackVector::realm));
        self.load(
            W32,
            link,
            narrow_field(link, layout::Realm::array_iteration),
        );
        self.branch_if_invalid(link, in_doubt);
        self.load_constant(ACCUMULATOR, immortal::TRUE);
    }

    /// The stub has the end of the array, since the index is out of bounds there.
    pub(super) fn get_iterated_element(&mut self, array: Local, slot: Slot) {
        self.load_local(cache::OBJECT, array);
        self.load_element(Stub::GetIteratedElement, slot);
    }

    pub(super) fn for_in_keys(&mut self) {
        self.mov(W64, ARGUMENT_1, ACCUMULATOR);
        self.call_stub(Stub::ForInKeys);
    }

    pub(super) fn for_in_next(&mut self, object: Local, keys: Local) {
        let (holder, list, index) = (ARGUMENT_1, ARGUMENT_2, ARGUMENT_3);
        let past_end = self.alternative(|this| this.load_constant(ACCUMULATOR, immortal::HOLE));
        let changed = self.alternative(|this| this.call_entry(Entry::ForInNext));
        self.load_local(list, keys);
        self.mov(W32, index, ACCUMULATOR);
        let length = field(list, layout::KeyList::length);
        self.branch(AboveOrEqual, W32, index, length, past_end);
        self.load_local(holder, object);
        self.load(W32, ARGUMENT_0, shape_of(holder));
        let guard = field(list, layout::KeyList::guard);
        self.branch(NotEqual, W32, ARGUMENT_0, guard, changed);
        self.load_tagged(ACCUMULATOR, item(list, layout::KeyList::SIZE, index));
    }
}
