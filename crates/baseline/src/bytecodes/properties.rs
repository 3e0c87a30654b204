//! Named properties. The interpreter has the commonest monomorphic handlers inline, and baseline
//! code has the kind that the slot held when it was compiled.

use upshift_abi::Representation;
use upshift_abi::feedback::access;
use upshift_abi::handler::{self, Kind};

use crate::prelude::*;
use cache::*;

/// What a cache holds while its code is generated.
#[derive(Clone, Copy)]
pub(super) enum Cached {
    /// The code is for any function, or the site has not run.
    Unknown,
    One {
        code: u32,
        is_object: bool,
    },
    Polymorphic,
    Megamorphic,
}

fn field_offset(code: u32) -> i32 {
    (code >> handler::OFFSET_SHIFT) as i32
}

fn representation(code: u32) -> Representation {
    Representation::from_bits(code >> handler::TYPE_SHIFT)
}

/// Whether a handler of this kind needs neither a box nor a larger `PropertyArray`.
fn is_simple(code: u32, kind: Kind) -> bool {
    handler::is_kind(code, kind)
        && representation(code) != Representation::Double
        && code & handler::GROWS == 0
}

impl<T: Tier> Emitter<T> {
    pub(super) fn cached(&self, slot: Slot) -> Cached {
        let word = |offset| self.environment.feedback(slot, offset);
        match (word(access::SHAPE), word(access::HANDLER)) {
            (None | Some(Tagged::ZERO), _) | (_, None) => Cached::Unknown,
            (Some(immortal::POLYMORPHIC), _) => Cached::Polymorphic,
            (Some(immortal::MEGAMORPHIC), _) => Cached::Megamorphic,
            (_, Some(word)) if word.is_smi() => Cached::One {
                code: word.0,
                is_object: false,
            },
            (_, Some(object)) => match self.environment.read(object, layout::Handler::code) {
                Some(code) => Cached::One {
                    code: code.0,
                    is_object: true,
                },
                None => Cached::Unknown,
            },
        }
    }

    /// Whether the codes of all a polymorphic slot's handlers pass a test.
    pub(super) fn all_cached(&self, slot: Slot, test: impl Fn(u32) -> bool) -> bool {
        let read = |object, offset| self.environment.read(object, offset);
        let all = || {
            let pairs = self.environment.feedback(slot, access::HANDLER)?;
            let count = read(pairs, layout::WeakPairs::length)?.as_smi()?;
            (0..count).try_for_each(|index| {
                let pair = layout::WeakPairs::SIZE + index * layout::WeakPairs::ITEM_SIZE;
                let word = read(pairs, pair + access::HANDLER)?;
                let code = if word.is_smi() {
                    word
                } else {
                    read(word, layout::Handler::code)?
                };
                test(code.0).then_some(())
            })
        };
        all().is_some()
    }

    /// Loads the handler word for `OBJECT` into `HANDLER`, if the slot is in the expected state.
    pub(super) fn load_handler(&mut self, slot: Slot, other: Label) {
        if !matches!(self.cached(slot), Cached::Polymorphic) {
            let word = self.check_monomorphic(slot, other);
            return self.load(W32, HANDLER, word);
        }
        let address = T::slot(self, slot, SLOT);
        self.branch_if_smi(OBJECT, other);
        self.branch_unless_is(address.offset(access::SHAPE), immortal::POLYMORPHIC, other);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.load(W32, HANDLER, address.offset(access::HANDLER));
        self.scan_polymorphic(other);
    }

    /// Branches unless `OBJECT` has the slot's one shape. Gives the address of the handler word.
    pub(super) fn check_monomorphic(&mut self, slot: Slot, other: Label) -> Address {
        let address = T::slot(self, slot, SLOT);
        let expected = address.offset(access::SHAPE);
        if self.environment.feedback(slot, access::SHAPE) == Some(immortal::ANY_STRING_SHAPE) {
            self.branch_unless_string(OBJECT, other);
            self.branch_unless_is(expected, immortal::ANY_STRING_SHAPE, other);
        } else {
            self.branch_if_smi(OBJECT, other);
            self.load(W32, HANDLER, shape_of(OBJECT));
            self.branch(NotEqual, W32, HANDLER, expected, other);
        }
        address.offset(access::HANDLER)
    }

    /// Branches unless `HANDLER` points to an object with this code.
    pub(super) fn check_handler_object(&mut self, code: u32, other: Label) {
        self.branch_if_smi(HANDLER, other);
        let actual = narrow_field(HANDLER, layout::Handler::code);
        self.branch(NotEqual, W32, actual, code, other);
    }

    /// The field of `OBJECT` that a known handler names.
    fn known_field(&mut self, code: u32) -> Address {
        if code & handler::OUT_OF_LINE == 0 {
            return OBJECT.at(field_offset(code));
        }
        self.load(W32, ARGUMENT_3, field(OBJECT, layout::Object::properties));
        CAGE.indexed(ARGUMENT_3, 1, field_offset(code))
    }

    pub(super) fn get_named(&mut self, object: Local, slot: Slot) {
        let call = move |this: &mut Self, stub| {
            this.load_slot_address(SLOT, slot);
            this.call_stub(stub);
        };
        let slow_path = |this: &mut Self| this.alternative(move |this| call(this, Stub::GetNamed));
        self.load_local_first(OBJECT, object);
        let is_cell = |code| handler::is_kind(code, Kind::Cell);
        let is_plain_field = |code| code as u16 == 0;
        match self.cached(slot) {
            Cached::Unknown => {
                let slow = slow_path(self);
                self.load_plain_field(slot, slow);
            }
            Cached::Polymorphic if self.all_cached(slot, is_plain_field) => {
                let slow = slow_path(self);
                self.load_plain_field(slot, slow);
            }
            Cached::One { code, is_object }
                if !is_object && handler::is_kind(code, Kind::Field) =>
            {
                let slow = slow_path(self);
                self.load_known_field(slot, code, slow);
            }
            Cached::One { code, .. } if is_cell(code) => {
                let slow = slow_path(self);
                self.load_handler(slot, slow);
                self.load_method(slow);
            }
            Cached::Polymorphic if self.all_cached(slot, is_cell) => {
                let slow = slow_path(self);
                self.load_handler(slot, slow);
                self.load_method(slow);
            }
            Cached::Megamorphic => call(self, Stub::GetNamedMegamorphic),
            _ => call(self, Stub::GetNamed),
        }
    }

    /// Runs a handler for any tagged in-object field. The interpreter tries a method next.
    fn load_plain_field(&mut self, slot: Slot, other: Label) {
        let not_field = match T::IS_SHARED {
            true => self.alternative(move |this| this.load_method(other)),
            false => other,
        };
        self.load_handler(slot, other);
        self.branch_test(NonZero, W32, HANDLER, u16::MAX, not_field);
        self.shift_right_unsigned(W32, HANDLER, HANDLER, handler::OFFSET_SHIFT);
        self.load_tagged(ACCUMULATOR, OBJECT.indexed(HANDLER, 1, 0));
    }

    fn load_known_field(&mut self, slot: Slot, code: u32, other: Label) {
        let word = self.check_monomorphic(slot, other);
        self.branch(NotEqual, W32, word, code, other);
        let value = self.known_field(code);
        self.load_tagged(ACCUMULATOR, value);
        if representation(code) == Representation::Double {
            let end = self.position.end;
            self.branch_if_smi(ACCUMULATOR, end);
            self.branch(NotEqual, W32, shape_of(ACCUMULATOR), HEAP_NUMBER_SHAPE, end);
            self.load_f64(FLOAT_0, field(ACCUMULATOR, layout::HeapNumber::value));
            self.call_stub(Stub::BoxNumber);
        }
    }

    /// Runs the handler if it loads from a cell, as those for a prototype's methods do.
    fn load_method(&mut self, other: Label) {
        self.check_handler_object(handler::code(Kind::Cell), other);
        self.open_handler_object(other);
        self.load_cell(DATA, other);
    }

    pub(super) fn get_named_from_super(&mut self, receiver: Local, slot: Slot) {
        self.mov(W64, OBJECT, ACCUMULATOR);
        self.load_slot_address(SLOT, slot);
        self.load_local(ARGUMENT_3, receiver);
        self.call_stub(Stub::GetNamedFromSuper);
    }

    pub(super) fn set_named(&mut self, object: Local, slot: Slot) {
        let call = move |this: &mut Self, stub| {
            this.load_slot_address(SLOT, slot);
            this.mov(W64, ARGUMENT_3, ACCUMULATOR);
            this.call_stub(stub);
        };
        let slow_path = |this: &mut Self| this.alternative(move |this| call(this, Stub::SetNamed));
        self.load_local(OBJECT, object);
        match self.cached(slot) {
            Cached::Unknown if T::IS_SHARED => {
                let slow = slow_path(self);
                let word = self.check_monomorphic(slot, slow);
                self.store_any_field(word, slow);
            }
            Cached::One { code, is_object } if !is_object && is_simple(code, Kind::Field) => {
                let slow = slow_path(self);
                let word = self.check_monomorphic(slot, slow);
                self.branch(NotEqual, W32, word, code, slow);
                self.store_known_field(code, slow);
            }
            Cached::One { code, .. } if is_simple(code, Kind::Transition) => {
                let slow = slow_path(self);
                // Only the stub has a barrier for the shape.
                self.branch_if_marking(slow);
                self.load_handler(slot, slow);
                self.check_handler_object(code, slow);
                self.open_handler_object(slow);
                self.branch_on_flags(NonZero, DATA, ShapeFlags::DEPRECATED, slow);
                self.store_known_field(code, slow);
                self.store(W32, shape_of(OBJECT), DATA);
            }
            Cached::Megamorphic => call(self, Stub::SetNamedMegamorphic),
            _ => call(self, Stub::SetNamed),
        }
    }

    /// Runs a handler for an in-object field that takes any value, or values with this one's tag.
    fn store_any_field(&mut self, word: Address, other: Label) {
        const SMI: u32 = (Representation::Smi as u32) << handler::TYPE_SHIFT;
        const HEAP_OBJECT: u32 = (Representation::HeapObject as u32) << handler::TYPE_SHIFT;
        let (low_half, fitting) = (ARGUMENT_3, ARGUMENT_4);
        let fits = self.new_label();
        self.load(W16, low_half, word);
        self.load(W16, HANDLER, word.offset(2));
        self.branch(Equal, W32, low_half, 0, fits);
        self.and(W32, fitting, ACCUMULATOR, POINTER_TAG);
        self.shift_left(W32, fitting, fitting, (HEAP_OBJECT - SMI).ilog2());
        self.add(W32, fitting, fitting, SMI);
        self.branch(NotEqual, W32, low_half, fitting, other);
        self.bind(fits);
        self.store_with_barrier(OBJECT.indexed(HANDLER, 1, 0), ACCUMULATOR, HANDLER);
    }

    fn store_known_field(&mut self, code: u32, unsuited: Label) {
        let field = self.known_field(code);
        match representation(code) {
            Representation::Smi => {
                self.branch_unless_smi(ACCUMULATOR, unsuited);
                return self.store(W32, field, ACCUMULATOR);
            }
            Representation::HeapObject => self.branch_if_smi(ACCUMULATOR, unsuited),
            _ => {}
        }
        match handler::is_kind(code, Kind::Transition) {
            true => self.store_in_new_object(field),
            false => self.store_with_barrier(field, ACCUMULATOR, HANDLER),
        }
    }

    pub(super) fn delete(&mut self, object: Local, is_strict: bool) {
        self.load_local(ARGUMENT_1, object);
        self.mov(W64, ARGUMENT_2, ACCUMULATOR);
        self.mov(W32, ARGUMENT_3, u32::from(is_strict));
        self.call_entry(Entry::Delete);
    }

    pub(super) fn test_in(&mut self, key: Local, slot: Slot) {
        self.mov(W64, OBJECT, ACCUMULATOR);
        self.load_slot_address(SLOT, slot);
        self.load_local(ARGUMENT_3, key);
        self.call_stub(Stub::TestIn);
    }

    pub(super) fn get_prototype(&mut self) {
        self.load(W32, ACCUMULATOR, shape_of(ACCUMULATOR));
        let prototype = narrow_field(ACCUMULATOR, layout::Shape::prototype);
        self.load_tagged(ACCUMULATOR, prototype);
    }

    pub(super) fn load_field(&mut self, object: Local, index: u32) {
        self.load_local(OBJECT, object);
        let word = self.indexed_word(field(OBJECT, 0), index, ARGUMENT_2);
        self.load_tagged(ACCUMULATOR, word);
    }

    pub(super) fn store_field(&mut self, object: Local, index: u32) {
        self.load_local(OBJECT, object);
        let word = self.indexed_word(field(OBJECT, 0), index, ARGUMENT_2);
        self.store_with_barrier(word, ACCUMULATOR, ARGUMENT_0);
    }
}
