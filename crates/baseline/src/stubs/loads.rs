//! Inline caches that load by name, and `in`.

use upshift_abi::feedback::access;
use upshift_abi::handler::{self, Kind};
use upshift_abi::{CellState, Details, Representation};

use super::Stubs;
use super::calls::ACCESSOR_RECEIVER;
use super::lookup::{ENTRY_DETAILS, ENTRY_VALUE, Search};
use crate::prelude::*;
use cache::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Load {
    Named,
    Super,
    Keyed,
}

/// The key of a keyed load, and the receiver of one from `super`.
const OPERAND: Register = ARGUMENT_3;

impl Emitter<Stubs> {
    pub(super) fn get_named(&mut self, load: Load, search: Search) {
        let miss = self.fallback(match load {
            Load::Super => Entry::GetNamedFromSuper,
            _ => Entry::GetNamed,
        });
        self.find_handler(search, false, miss);
        self.run_load_handler(load, miss);
    }

    pub(super) fn get_keyed(&mut self) {
        let miss = self.fallback(Entry::GetKeyed);
        let [heap_key, has_index] = self.labels();
        self.branch_unless_smi(OPERAND, heap_key);
        self.mov(W32, INDEX, OPERAND);
        self.bind(has_index);
        self.load_by_index(miss);

        self.bind(heap_key);
        self.classify_heap_key(OPERAND, has_index, miss);
        self.try_table();
        self.find_handler(Search::Name, false, miss);
        self.run_load_handler(Load::Keyed, miss);
    }

    /// A site with many keys goes straight to the dictionary of an object that serves as a table.
    /// It falls through for all else.
    fn try_table(&mut self) {
        const _: () = assert!(
            layout::Symbol::flags == layout::String::hash
                && smi(layout::symbol_flags::PRIVATE) as u32 == layout::string_hash::IS_INDEX
        );
        let other = self.new_label();
        let absent = self.slow_path(move |this| {
            this.branch_unless_is(
                narrow_field(SHAPE, layout::Shape::prototype),
                immortal::NULL,
                other,
            );
            // An index may be among the elements, and the lack of a private name is an error.
            let word = narrow_field(KEY, layout::String::hash);
            this.branch_test(NonZero, W32, word, layout::string_hash::IS_INDEX, other);
            this.return_constant(immortal::UNDEFINED);
        });
        self.branch_unless_is(SLOT.at(access::KEY), immortal::MEGAMORPHIC, other);
        self.branch_if_smi(OBJECT, other);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch_on_flags(Zero, SHAPE, ShapeFlags::DICTIONARY, other);
        self.branch_on_flags(
            NonZero,
            SHAPE,
            ShapeFlags::EXOTIC | ShapeFlags::UNIQUE,
            other,
        );
        self.probe_dictionary(absent);
        self.branch_test(NonZero, W32, ENTRY_DETAILS, Details::INDIRECT.bits(), other);
        self.load_tagged(ACCUMULATOR, ENTRY_VALUE);
        self.ret();
        self.bind(other);
    }

    fn run_load_handler(&mut self, load: Load, miss: Label) {
        let [not_plain_field, not_cell] = self.labels();
        let start = self.here();
        self.branch_test(NonZero, W32, HANDLER, u16::MAX, not_plain_field);
        self.shift_right_unsigned(W32, HANDLER, HANDLER, handler::OFFSET_SHIFT);
        self.load_tagged(ACCUMULATOR, OBJECT.indexed(HANDLER, 1, 0));
        self.ret();

        self.bind(not_plain_field);
        let not_out_of_line = self.new_label();
        self.and(W32, SPARE, HANDLER, u16::MAX);
        self.branch(NotEqual, W32, SPARE, handler::OUT_OF_LINE, not_out_of_line);
        self.shift_right_unsigned(W32, HANDLER, HANDLER, handler::OFFSET_SHIFT);
        self.add(
            W32,
            HANDLER,
            HANDLER,
            field(OBJECT, layout::Object::properties),
        );
        self.load_tagged(ACCUMULATOR, CAGE.indexed(HANDLER, 1, 0));
        self.ret();

        self.bind(not_out_of_line);
        self.open_handler(miss);
        self.branch(NotEqual, W32, HANDLER, handler::code(Kind::Cell), not_cell);
        self.return_cell(DATA, miss);

        self.bind(not_cell);
        let other = self.new_label();
        self.branch_test(NonZero, W32, HANDLER, handler::KIND_MASK, other);
        self.return_field();

        self.bind(other);
        let has_pair = self.slow_path(move |this| this.call_getter(load));
        let cell_accessor = self.slow_path(move |this| {
            this.load_cell(DATA, miss);
            this.jump(has_pair);
        });
        let field_accessor = self.slow_path(move |this| {
            let pair = this.locate_field();
            this.load_tagged(ACCUMULATOR, pair);
            this.jump(has_pair);
        });
        let dictionary = self.slow_path(move |this| {
            this.find_in_dictionary(load != Load::Keyed, start, miss);
            this.load_tagged(ACCUMULATOR, ENTRY_VALUE);
            this.ret();
        });
        let prototype = self.slow_path(move |this| this.return_function_prototype(miss));
        let length = self.slow_path(Self::return_typed_array_length);
        let proxy = self.slow_path(move |this| match load {
            Load::Named => this.call_trap(SLOT.at(access::KEY), OBJECT),
            Load::Super => this.call_trap(SLOT.at(access::KEY), OPERAND),
            Load::Keyed => this.call_trap(OPERAND, OBJECT),
        });
        let cases = [
            (Kind::Proxy, proxy),
            (Kind::Absent, self.returning(immortal::UNDEFINED)),
            (Kind::CellAccessor, cell_accessor),
            (Kind::FieldAccessor, field_accessor),
            (Kind::Dictionary, dictionary),
            (Kind::FunctionPrototype, prototype),
            (Kind::TypedArrayLength, length),
        ];
        self.switch_on_kind(&cases, miss);
    }

    /// Finds a plain entry, or goes back to `restart` with the handler for an absent key.
    fn find_in_dictionary(&mut self, is_named: bool, restart: Label, miss: Label) {
        let absent = self.slow_path(move |this| {
            this.mov(W32, HANDLER, DATA);
            this.branch(Equal, W32, HANDLER, 0, miss);
            this.jump(restart);
        });
        if is_named {
            self.load(W32, KEY, SLOT.at(access::KEY));
        }
        self.probe_dictionary(absent);
        self.branch_test(NonZero, W32, ENTRY_DETAILS, Details::INDIRECT.bits(), miss);
    }

    fn return_field(&mut self) {
        const DOUBLE: u32 = (Representation::Double as u32) << handler::TYPE_SHIFT;
        let [double, done] = self.labels();
        let value = self.locate_field();
        self.load_tagged(ACCUMULATOR, value);
        self.branch_test(NonZero, W32, HANDLER, DOUBLE, double);
        self.bind(done);
        self.ret();

        self.bind(double);
        self.branch_if_smi(ACCUMULATOR, done);
        self.branch(
            NotEqual,
            W32,
            shape_of(ACCUMULATOR),
            HEAP_NUMBER_SHAPE,
            done,
        );
        self.load_f64(FLOAT_0, field(ACCUMULATOR, layout::HeapNumber::value));
        self.jump_to_stub(Stub::BoxNumber);
    }

    fn return_cell(&mut self, cell: Register, miss: Label) {
        let hole = self.slow_path(move |this| {
            this.branch_unless_double_cell(cell, miss);
            this.load_f64(FLOAT_0, narrow_field(cell, layout::PropertyCell::number));
            this.jump_to_stub(Stub::BoxNumber);
        });
        self.load_cell(cell, hole);
        self.ret();
    }

    pub(super) fn branch_unless_double_cell(&mut self, cell: Register, label: Label) {
        self.load(
            W16,
            SPARE,
            narrow_field(cell, layout::PropertyCell::state_bits),
        );
        self.branch(NotEqual, W32, SPARE, CellState::Double as u32, label);
    }

    pub(super) fn load_global(&mut self) {
        let miss = self.fallback(Entry::LdaGlobal);
        self.load(W32, DATA, ARGUMENT_1.at(feedback::global::CELL));
        self.return_cell(DATA, miss);
    }

    /// The `AccessorPair` is in the accumulator.
    fn call_getter(&mut self, load: Load) {
        let no_getter = self.returning(immortal::UNDEFINED);
        let receiver = if load == Load::Super { OPERAND } else { OBJECT };
        self.mov(W64, ACCESSOR_RECEIVER, receiver);
        let getter = field(ACCUMULATOR, layout::AccessorPair::getter);
        self.load_tagged(call::CALLEE, getter);
        self.branch_if_is(call::CALLEE, immortal::UNDEFINED, no_getter);
        self.mov(W32, call::COUNT, 0);
        self.jump_to_stub(Stub::CallAccessor);
    }

    fn return_function_prototype(&mut self, miss: Label) {
        self.load_tagged(ACCUMULATOR, field(OBJECT, layout::Constructor::prototype));
        self.branch_if_is(ACCUMULATOR, immortal::HOLE, miss);
        self.ret();
    }

    fn return_typed_array_length(&mut self) {
        let detached = self.returning(Tagged::ZERO);
        let large = self.slow_path(|this| {
            this.i64_to_f64(FLOAT_0, ACCUMULATOR);
            this.jump_to_stub(Stub::BoxNumber);
        });
        self.load(W32, SPARE, field(OBJECT, layout::TypedArray::buffer));
        let flags = narrow_field(SPARE, layout::ArrayBuffer::flags);
        self.branch_test(
            NonZero,
            W32,
            flags,
            layout::buffer_flags::DETACHED,
            detached,
        );
        self.load(W64, ACCUMULATOR, field(OBJECT, layout::TypedArray::length));
        self.branch(Above, W64, ACCUMULATOR, upshift_abi::SMI_MAX, large);
        self.add(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR);
        self.ret();
    }

    pub(super) fn test_in(&mut self) {
        let miss = self.fallback(Entry::TestIn);
        let (present, absent) = (
            self.returning(immortal::TRUE),
            self.returning(immortal::FALSE),
        );
        let [heap_key, has_index] = self.labels();
        self.branch_unless_object(OBJECT, miss);
        self.branch_unless_smi(OPERAND, heap_key);
        self.mov(W32, INDEX, OPERAND);
        self.bind(has_index);
        self.has_index(present, absent, miss);

        self.bind(heap_key);
        self.classify_heap_key(OPERAND, has_index, miss);
        self.find_handler(Search::Name, false, miss);
        let start = self.here();
        self.open_handler(miss);
        let dictionary = self.slow_path(move |this| {
            this.find_in_dictionary(false, start, miss);
            this.jump(present);
        });
        let cell = self.slow_path(move |this| {
            let value = narrow_field(DATA, layout::PropertyCell::value);
            this.branch_unless_is(value, immortal::HOLE, present);
            this.branch_unless_double_cell(DATA, miss);
            this.jump(present);
        });
        let cases = [
            (Kind::Absent, absent),
            (Kind::Generic, miss),
            (Kind::Proxy, miss),
            (Kind::Dictionary, dictionary),
            (Kind::Cell, cell),
            (Kind::CellAccessor, cell),
        ];
        self.switch_on_kind(&cases, present);
    }
}
