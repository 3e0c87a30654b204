//! Inline caches for indices: every kind of elements, holes, growth and transitions.

use upshift_abi::ElementsKind;
use upshift_abi::handler::{self, Kind};

use super::Stubs;
use super::lookup::Search;
use crate::prelude::*;
use crate::shared::elements::{ARRAY_ELEMENT, ARRAY_LENGTH, CAPACITY, STORE, TAGGED_KINDS};
use cache::*;

impl Emitter<Stubs> {
    fn find_element_handler(&mut self, is_store: bool, miss: Label) {
        self.find_handler(Search::Index, is_store, miss);
        self.open_handler(miss);
    }

    /// Leaves the kind's bits in `SPARE`.
    fn branch_unless_for_elements(&mut self, other_kind: Label) {
        self.and(W32, SPARE, HANDLER, handler::KIND_MASK);
        self.branch(
            NotEqual,
            W32,
            SPARE,
            handler::code(Kind::Element),
            other_kind,
        );
    }

    /// Emits `case` for each kind. A packed kind shares the code of its holey one, and the commonest
    /// is reached without the table.
    fn switch_on_elements(
        &mut self,
        miss: Label,
        case: impl Fn(&mut Self, ElementsKind) + Copy + 'static,
    ) {
        let [holey_any, other] = self.labels();
        self.load_handler_type(SPARE);
        self.or(W32, KEY, SPARE, 1);
        self.branch(NotEqual, W32, KEY, ElementsKind::HoleyAny as u8, other);
        self.bind(holey_any);
        case(self, ElementsKind::HoleyAny);

        self.bind(other);
        let mut targets = [miss; ElementsKind::ALL.len()];
        for kind in ElementsKind::ALL.into_iter().rev() {
            targets[kind as usize] = match kind {
                ElementsKind::HoleyAny => holey_any,
                _ if !kind.is_accessed_inline() => miss,
                _ if kind.is_fast() && !kind.is_holey() => targets[kind.holey() as usize],
                _ => self.slow_path(move |this| case(this, kind)),
            };
        }
        self.switch_on(SPARE, &targets);
    }

    /// As `check_fast_bounds`, where the handler says whether the object is an array.
    fn check_bounds(&mut self, outside: Label) {
        let inside = self.new_label();
        let not_array = self.slow_path(move |this| {
            this.check_fast_bounds(false, outside);
            this.jump(inside);
        });
        self.branch_test(Zero, W32, HANDLER, handler::IS_ARRAY, not_array);
        self.check_fast_bounds(true, outside);
        self.bind(inside);
    }

    /// Labels that go to `absent` if the handler allows it: for any index, and for one that is not
    /// negative. A negative index is a name to all but typed arrays.
    fn if_allowed(&mut self, absent: Label, miss: Label) -> (Label, Label) {
        let any_index = self.slow_path(move |this| {
            this.branch_test(Zero, W32, HANDLER, handler::ALLOWS_ABSENT, miss);
            this.jump(absent);
        });
        let array_index = self.slow_path(move |this| {
            this.branch(Less, W32, INDEX, 0, miss);
            this.jump(any_index);
        });
        (any_index, array_index)
    }

    /// A label for a handler, with its kind in `SPARE`, that may be a proxy's.
    fn trap_by_index(&mut self, operand: Register, miss: Label) -> Label {
        self.slow_path(move |this| {
            this.branch(NotEqual, W32, SPARE, handler::code(Kind::Proxy), miss);
            this.call_trap(INDEX, operand);
        })
    }

    pub(super) fn load_by_index(&mut self, miss: Label) {
        let undefined = self.returning(immortal::UNDEFINED);
        let (outside_typed, absent) = self.if_allowed(undefined, miss);
        let proxy = self.trap_by_index(OBJECT, miss);
        let character = self.slow_path(move |this| {
            this.branch(NotEqual, W32, SPARE, handler::code(Kind::Character), proxy);
            this.load_character(absent, miss);
        });
        let as_float = self.environment.label(Stub::BoxNumber);
        let other = self.new_label();
        self.find_element_handler(false, miss);
        self.and(W32, SPARE, HANDLER, !TAGGED_KINDS);
        self.branch(NotEqual, W32, SPARE, ARRAY_ELEMENT, other);
        self.check_fast_bounds(true, absent);
        self.load_fast_element(ElementsKind::HoleyAny, absent, as_float);
        self.ret();

        self.bind(other);
        self.branch_unless_for_elements(character);
        self.switch_on_elements(miss, move |this, kind| {
            if kind.is_typed() {
                this.load_typed_element(kind, outside_typed, as_float);
            } else {
                this.check_bounds(absent);
                this.load_fast_element(kind, absent, as_float);
            }
            this.ret();
        });
    }

    fn load_character(&mut self, past_end: Label, miss: Label) {
        let (data, shape, unit) = (STORE, SPARE, ACCUMULATOR);
        let has_unit = self.new_label();
        let wide = self.slow_path(move |this| {
            this.load(W16, unit, data.indexed(INDEX, 1, 0));
            this.branch(BelowOrEqual, W32, unit, u8::MAX, has_unit);
            this.mov(W32, ARGUMENT_1, unit);
            this.jump_to_entry(Entry::StringFromCodeUnit);
        });
        let length = field(OBJECT, layout::String::length);
        self.branch(AboveOrEqual, W32, INDEX, length, past_end);
        self.locate_characters(data, shape, OBJECT, miss);
        self.branch_if_utf16(shape, wide);
        self.untag(INDEX, INDEX);
        self.load(W8, unit, data.indexed(INDEX, 1, 0));
        self.bind(has_unit);
        self.return_character();
    }

    /// Returns the string of the Latin-1 code unit in the accumulator.
    pub(super) fn return_character(&mut self) {
        let unit = ACCUMULATOR;
        self.shift_left(W32, unit, unit, immortal::CHARACTER_SHIFT);
        let first = immortal::character(0).0 as i32;
        self.lea(W64, ACCUMULATOR, CAGE.indexed(unit, 1, first));
        self.ret();
    }

    pub(super) fn get_iterated_element(&mut self) {
        let miss = self.fallback(Entry::GetIteratedElement);
        let finished = self.returning(immortal::HOLE);
        self.or(W32, SPARE, ARGUMENT_3, ARRAY_LENGTH);
        self.branch_unless_smi(SPARE, miss);
        self.mov(W32, INDEX, ARGUMENT_3);
        self.branch(GreaterOrEqual, W32, INDEX, ARRAY_LENGTH, finished);
        self.load_by_index(miss);
    }

    pub(super) fn has_index(&mut self, present: Label, absent: Label, miss: Label) {
        let (outside_typed, absent) = self.if_allowed(absent, miss);
        self.find_element_handler(false, miss);
        self.branch_unless_for_elements(miss);
        self.switch_on_elements(miss, move |this, kind| {
            if kind.is_typed() {
                this.locate_typed(kind, outside_typed);
            } else {
                this.check_bounds(absent);
                this.branch_if_hole(kind, absent);
            }
            this.jump(present);
        });
    }

    pub(super) fn store_by_index(&mut self, miss: Label) {
        let has_kind = self.new_label();
        let transition = self.slow_path(move |this| this.transition_elements(has_kind));
        let ignored = self.slow_path(|this| this.ret());
        let (outside_typed, _) = self.if_allowed(ignored, miss);
        let proxy = self.trap_by_index(ACCUMULATOR, miss);
        self.find_element_handler(true, miss);
        self.branch_unless_for_elements(proxy);
        self.branch(NotEqual, W32, DATA, 0, transition);
        self.bind(has_kind);
        self.switch_on_elements(miss, move |this, kind| {
            match kind.is_typed() {
                true => this.store_typed_element(kind, outside_typed, miss),
                false => this.store_or_append(kind, miss),
            }
            this.ret();
        });
    }

    /// Calls an entry on `OBJECT` and a second argument, keeping all that a keyed store needs. The
    /// result goes to `SPARE`.
    fn call_during_store(&mut self, entry: Entry, second: impl FnOnce(&mut Self)) {
        let saved = [ACCUMULATOR, OBJECT, SLOT, ARGUMENT_3, ARGUMENT_4, HANDLER];
        self.in_stub_frame(&saved, |this| {
            second(this);
            this.call_entry(entry);
            this.mov(W64, SPARE, ACCUMULATOR);
        });
    }

    fn transition_elements(&mut self, done: Label) {
        const DOUBLE_BIT: u8 = ElementsKind::PackedDouble as u8;
        let converts = self.new_label();
        self.load(W32, SPARE, shape_of(OBJECT));
        self.load(W8, SPARE, narrow_field(SPARE, layout::Shape::elements_byte));
        self.load_handler_type(KEY);
        self.xor(W32, SPARE, SPARE, KEY);
        self.branch_test(NonZero, W32, SPARE, DOUBLE_BIT, converts);
        self.store_shape(OBJECT, DATA, SPARE);
        self.jump(done);

        self.bind(converts);
        self.call_during_store(Entry::TransitionElements, |this| {
            this.load_tagged(ARGUMENT_2, DATA)
        });
        self.jump(done);
    }

    /// For a holey kind, and for its packed one.
    fn store_or_append(&mut self, kind: ElementsKind, miss: Label) {
        const HOLEY: u32 = 1 << handler::TYPE_SHIFT;
        let [store, has_room] = self.labels();
        let start = self.here();
        let (hole, _) = self.if_allowed(store, miss);
        let full = self.slow_path(move |this| {
            this.call_during_store(Entry::GrowElements, |this| this.untag(ARGUMENT_2, INDEX));
            this.branch_if_smi(SPARE, miss);
            this.jump(start);
        });
        let leaves_gap = self.slow_path(move |this| {
            this.branch_test(Zero, W32, HANDLER, HOLEY, miss);
            this.branch(AboveOrEqual, W32, INDEX, CAPACITY, miss);
            this.jump(has_room);
        });
        let append = self.slow_path(move |this| {
            this.branch_test(Zero, W32, HANDLER, handler::ALLOWS_ABSENT, miss);
            this.branch_test(Zero, W32, HANDLER, handler::IS_ARRAY, miss);
            this.branch(NotEqual, W32, INDEX, ARRAY_LENGTH, leaves_gap);
            this.branch(AboveOrEqual, W32, INDEX, CAPACITY, full);
            this.bind(has_room);
            this.add(W32, SPARE, INDEX, smi(1));
            this.store(W32, ARRAY_LENGTH, SPARE);
            this.jump(store);
        });
        self.prepare_fast_element(kind, miss);
        self.check_bounds(append);
        self.branch_if_hole(kind, hole);
        self.bind(store);
        self.store_fast_element(kind);
    }
}
