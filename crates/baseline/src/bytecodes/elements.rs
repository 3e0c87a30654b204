//! Keyed access. What is inline is an element that is there, at a Smi index, for one kind of
//! handler. That needs no validity cell, since it does not depend on the prototypes.

use upshift_abi::ElementsKind;
use upshift_abi::handler::{self, Kind};

use super::properties::Cached;
use crate::prelude::*;
use crate::shared::elements::{ARRAY_ELEMENT, TAGGED_KINDS};
use cache::*;

/// Which handler a site inlines.
#[derive(Clone, Copy)]
enum Inlined {
    /// Any for an array whose elements are tagged.
    TaggedArrays,
    One {
        code: u32,
        is_object: bool,
    },
}

impl<T: Tier> Emitter<T> {
    fn inlined_element_handler(&self, slot: Slot) -> Option<Inlined> {
        match self.cached(slot) {
            Cached::Unknown if T::IS_SHARED => Some(Inlined::TaggedArrays),
            Cached::Polymorphic
                if self.all_cached(slot, |code| code & !TAGGED_KINDS == ARRAY_ELEMENT) =>
            {
                Some(Inlined::TaggedArrays)
            }
            Cached::One { code, is_object }
                if handler::is_kind(code, Kind::Element)
                    && handler::elements_kind(code).is_accessed_inline() =>
            {
                Some(Inlined::One { code, is_object })
            }
            _ => None,
        }
    }

    /// Branches unless the key is a Smi and the handler is the inlined one. Sets `INDEX`, and for
    /// `TaggedArrays` leaves the code in `HANDLER`.
    fn check_element_handler(
        &mut self,
        inlined: Inlined,
        (key, slot): (Register, Slot),
        is_store: bool,
        other: Label,
    ) {
        let check_no_transition = move |this: &mut Self| {
            if is_store {
                let transition = narrow_field(HANDLER, layout::Handler::data);
                this.branch(NotEqual, W32, transition, 0, other);
            }
        };
        self.branch_unless_smi(key, other);
        match inlined {
            Inlined::TaggedArrays => {
                self.load_handler(slot, other);
                let has_code = self.new_label();
                let object = self.slow_path(move |this| {
                    check_no_transition(this);
                    this.load(W32, HANDLER, narrow_field(HANDLER, layout::Handler::code));
                    this.jump(has_code);
                });
                self.branch_unless_smi(HANDLER, object);
                self.bind(has_code);
                self.and(W32, SPARE, HANDLER, !TAGGED_KINDS);
                self.branch(NotEqual, W32, SPARE, ARRAY_ELEMENT, other);
            }
            Inlined::One { code, is_object } if is_object => {
                self.load_handler(slot, other);
                self.check_handler_object(code, other);
                check_no_transition(self);
            }
            Inlined::One { code, .. } => {
                let word = self.check_monomorphic(slot, other);
                self.branch(NotEqual, W32, word, code, other);
            }
        }
        self.mov(W32, INDEX, key);
    }

    pub(super) fn get_keyed(&mut self, object: Local, slot: Slot) {
        self.load_local(OBJECT, object);
        self.load_element(Stub::GetKeyed, slot);
    }

    /// Loads from `OBJECT` with the key in the accumulator.
    pub(super) fn load_element(&mut self, stub: Stub, slot: Slot) {
        let key = ARGUMENT_3;
        let call_stub = move |this: &mut Self| {
            this.load_slot_address(SLOT, slot);
            this.call_stub(stub);
        };
        self.mov(W64, key, ACCUMULATOR);
        let Some(inlined) = self.inlined_element_handler(slot) else {
            return call_stub(self);
        };
        let slow = self.alternative(call_stub);
        self.check_element_handler(inlined, (key, slot), false, slow);
        let (kind, is_array) = match inlined {
            Inlined::TaggedArrays => (ElementsKind::HoleyAny, true),
            Inlined::One { code, .. } => {
                (handler::elements_kind(code), code & handler::IS_ARRAY != 0)
            }
        };
        let as_float = match kind.is_double() || kind >= ElementsKind::Int32 {
            true => self.alternative(|this| this.call_stub(Stub::BoxNumber)),
            false => slow,
        };
        if kind.is_typed() {
            return self.load_typed_element(kind, slow, as_float);
        }
        self.check_fast_bounds(is_array, slow);
        self.load_fast_element(kind, slow, as_float);
    }

    pub(super) fn set_keyed(&mut self, object: Local, key: Local, slot: Slot) {
        let call_stub = move |this: &mut Self| {
            this.load_slot_address(SLOT, slot);
            this.mov(W64, ARGUMENT_3, ACCUMULATOR);
            this.call_stub(Stub::SetKeyed);
        };
        self.load_local(OBJECT, object);
        self.load_local(ARGUMENT_4, key);
        let Some(inlined) = self.inlined_element_handler(slot) else {
            return call_stub(self);
        };
        let slow = self.alternative(call_stub);
        self.check_element_handler(inlined, (ARGUMENT_4, slot), true, slow);
        let Inlined::One { code, .. } = inlined else {
            return self.store_in_tagged_array(slow);
        };
        let kind = handler::elements_kind(code);
        if kind.is_typed() {
            return self.store_typed_element(kind, slow, slow);
        }
        self.check_fast_bounds(code & handler::IS_ARRAY != 0, slow);
        if kind.is_holey() {
            self.branch_if_hole(kind, slow);
        }
        self.prepare_fast_element(kind, slow);
        self.store_fast_element(kind);
    }

    fn store_in_tagged_array(&mut self, other: Label) {
        const TAKES_ANY: u32 = (ElementsKind::PackedAny as u32) << handler::TYPE_SHIFT;
        self.check_fast_bounds(true, other);
        self.branch_if_hole(ElementsKind::HoleyAny, other);
        let pointer = self.alternative(move |this| {
            this.branch_test(Zero, W32, HANDLER, TAKES_ANY, other);
            this.store_fast_element(ElementsKind::HoleyAny);
        });
        self.branch_unless_smi(ACCUMULATOR, pointer);
        self.store_fast_element(ElementsKind::HoleySmi);
    }
}
