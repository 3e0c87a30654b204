//! Inline caches that store by name. The value stays in the accumulator, which is the result.

use upshift_abi::feedback::access;
use upshift_abi::handler::{self, Kind};
use upshift_abi::{CellState, Details, Representation};

use super::Stubs;
use super::calls::ACCESSOR_RECEIVER;
use super::lookup::{ENTRY_DETAILS, ENTRY_VALUE, Search};
use crate::prelude::*;
use cache::*;

const VALUE: Register = ARGUMENT_3;
/// The key of a keyed store.
const ANY_KEY: Register = ARGUMENT_4;
/// What goes in the field: the value, or a new box for it.
const STORED: Register = TEMPORARY_2;

impl Emitter<Stubs> {
    pub(super) fn set_named(&mut self, search: Search) {
        let miss = self.fallback(Entry::SetNamed);
        self.mov(W64, ACCUMULATOR, VALUE);
        self.find_handler(search, true, miss);
        self.run_store_handler(true, miss);
    }

    pub(super) fn set_keyed(&mut self) {
        let miss = self.fallback(Entry::SetKeyed);
        let [heap_key, has_index] = self.labels();
        self.mov(W64, ACCUMULATOR, VALUE);
        self.branch_unless_smi(ANY_KEY, heap_key);
        self.mov(W32, INDEX, ANY_KEY);
        self.bind(has_index);
        self.store_by_index(miss);

        self.bind(heap_key);
        self.classify_heap_key(ANY_KEY, has_index, miss);
        self.find_handler(Search::Name, true, miss);
        self.run_store_handler(false, miss);
    }

    fn run_store_handler(&mut self, is_named: bool, miss: Label) {
        let [not_field, not_transition] = self.labels();
        self.open_handler(miss);
        self.and(W32, SPARE, HANDLER, handler::KIND_MASK);
        self.branch(NotEqual, W32, SPARE, handler::code(Kind::Field), not_field);
        self.store_in_field(miss);

        self.bind(not_field);
        let transition = handler::code(Kind::Transition);
        self.branch(NotEqual, W32, SPARE, transition, not_transition);
        self.add_field(miss);

        self.bind(not_transition);
        let cell = self.slow_path(move |this| this.store_in_cell(DATA, miss));
        let has_pair = self.slow_path(move |this| this.call_setter(miss));
        let cell_accessor = self.slow_path(move |this| {
            this.load(W32, SPARE, narrow_field(DATA, layout::PropertyCell::value));
            this.branch_if_is(SPARE, immortal::HOLE, miss);
            this.jump(has_pair);
        });
        let field_accessor = self.slow_path(move |this| {
            let pair = this.locate_field();
            this.load(W32, SPARE, pair);
            this.jump(has_pair);
        });
        let dictionary = self.slow_path(move |this| this.store_in_dictionary(is_named, miss));
        let proxy = self.slow_path(move |this| match is_named {
            true => this.call_trap(SLOT.at(access::KEY), VALUE),
            false => this.call_trap(ANY_KEY, VALUE),
        });
        let cases = [
            (Kind::Proxy, proxy),
            (Kind::Cell, cell),
            (Kind::CellAccessor, cell_accessor),
            (Kind::FieldAccessor, field_accessor),
            (Kind::Dictionary, dictionary),
        ];
        self.switch_on_kind(&cases, miss);
    }

    /// Falls through if the field takes the accumulator as it is. Overwrites `KEY`.
    fn check_representation(&mut self, double: Label, miss: Label) {
        self.load_handler_type(KEY);
        self.check_fits_field(ACCUMULATOR, KEY, double, miss);
    }

    pub(super) fn check_fits_field(
        &mut self,
        value: Register,
        representation: Register,
        double: Label,
        unsuited: Label,
    ) {
        const _: () = assert!(Representation::Smi as u8 + 2 == Representation::HeapObject as u8);
        let fits = self.new_label();
        let is = |expected: Representation| expected as u32;
        self.branch(Equal, W32, representation, is(Representation::Tagged), fits);
        self.branch(
            Equal,
            W32,
            representation,
            is(Representation::Double),
            double,
        );
        // The upper bit of the representation is now the tag that it takes.
        self.shift_right_unsigned(W32, representation, representation, 1);
        self.xor(W32, representation, representation, value);
        self.branch_test(NonZero, W32, representation, POINTER_TAG, unsuited);
        self.bind(fits);
    }

    /// Loads the representation of the field that a shape, given as a cage offset, adds.
    pub(super) fn load_representation(&mut self, to: Register, shape: Register) {
        let details = narrow_field(shape, layout::Shape::detail_bits);
        self.shift_right_unsigned(W32, to, details, Details::PAYLOAD_SHIFT);
        self.and(W32, to, to, 3);
    }

    fn store_in_field(&mut self, miss: Label) {
        let double = self.slow_path(move |this| {
            this.load_representation(KEY, DATA);
            this.branch(NotEqual, W32, KEY, Representation::Double as u32, miss);
            this.unbox_number(FLOAT_0, ACCUMULATOR, miss);
            let number = this.locate_field();
            this.load(W32, SPARE, number);
            this.store_f64(narrow_field(SPARE, layout::HeapNumber::value), FLOAT_0);
            this.ret();
        });
        self.check_representation(double, miss);
        let field = self.locate_field();
        self.store_with_barrier(field, ACCUMULATOR, SPARE);
        self.ret();
    }

    fn add_field(&mut self, miss: Label) {
        let [has_value, has_room] = self.labels();
        let double = self.slow_path(move |this| {
            this.unbox_number(FLOAT_0, ACCUMULATOR, miss);
            this.allocate(STORED, SPARE, layout::HeapNumber::SIZE, miss);
            this.initialize_number(STORED);
            this.jump(has_value);
        });
        let grow = self.slow_path(move |this| {
            let saved = [ACCUMULATOR, OBJECT, HANDLER, DATA];
            this.in_stub_frame(&saved, |this| {
                this.shift_right_unsigned(W32, ARGUMENT_2, HANDLER, handler::OFFSET_SHIFT);
                this.add(W32, ARGUMENT_2, ARGUMENT_2, POINTER_TAG);
                this.call_directly(Entry::GrowProperties);
            });
            this.jump(has_room);
        });
        self.branch_on_flags(NonZero, DATA, ShapeFlags::DEPRECATED, miss);
        self.check_representation(double, miss);
        self.mov(W32, STORED, ACCUMULATOR);
        self.bind(has_value);
        self.branch_test(NonZero, W32, HANDLER, handler::GROWS, grow);
        self.bind(has_room);
        self.store_shape(OBJECT, DATA, SPARE);
        let field = self.locate_field();
        self.store_with_barrier(field, STORED, SPARE);
        self.ret();
    }

    fn store_in_cell(&mut self, cell: Register, miss: Label) {
        let [other, not_double] = self.labels();
        self.store_cell(cell, other);
        self.ret();

        self.bind(other);
        let is_read_only = narrow_field(cell, layout::PropertyCell::is_read_only);
        self.branch(NotEqual, W16, is_read_only, 0, miss);
        self.branch_unless_double_cell(cell, not_double);
        self.unbox_number(FLOAT_0, ACCUMULATOR, miss);
        self.store_f64(narrow_field(cell, layout::PropertyCell::number), FLOAT_0);
        self.ret();

        // Storing the value that is there changes nothing.
        self.bind(not_double);
        self.branch(Equal, W32, SPARE, CellState::Dead as u32, miss);
        let value = narrow_field(cell, layout::PropertyCell::value);
        self.branch(NotEqual, W32, ACCUMULATOR, value, miss);
        self.ret();
    }

    pub(super) fn store_global(&mut self) {
        let miss = self.fallback(Entry::StaGlobal);
        self.mov(W64, ACCUMULATOR, ARGUMENT_1);
        self.load(W32, DATA, ARGUMENT_2.at(feedback::global::CELL));
        self.store_in_cell(DATA, miss);
    }

    /// The offset of the `AccessorPair` is in `SPARE`.
    fn call_setter(&mut self, miss: Label) {
        self.load(
            W32,
            SPARE,
            narrow_field(SPARE, layout::AccessorPair::setter),
        );
        self.branch_if_is(SPARE, immortal::UNDEFINED, miss);
        self.mov(W64, ACCESSOR_RECEIVER, OBJECT);
        self.load_tagged(call::CALLEE, SPARE);
        self.mov(W32, call::COUNT, 1);
        self.jump_to_stub(Stub::CallAccessor);
    }

    fn store_in_dictionary(&mut self, is_named: bool, miss: Label) {
        self.branch_test(NonZero, W32, SLOT.at(access::MODE), access::DEFINE, miss);
        if is_named {
            self.load(W32, KEY, SLOT.at(access::KEY));
        }
        self.probe_dictionary(miss);
        let relevant = Details::INDIRECT | Details::WRITABLE;
        self.and(W32, KEY, ENTRY_DETAILS, relevant.bits());
        self.branch(NotEqual, W32, KEY, Details::WRITABLE.bits(), miss);
        self.store_with_barrier(ENTRY_VALUE, ACCUMULATOR, SPARE);
        self.ret();
    }
}
