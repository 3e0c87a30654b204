//! Concatenating and comparing strings. The runtime takes over where a rope has to be flattened, or
//! the encodings differ.

use upshift_abi::feedback::Seen;
use upshift_abi::{MAX_STRING_LENGTH, MIN_ROPE_LENGTH};

use super::Stubs;
use crate::prelude::*;
use crate::shared::heap::TOP;

/// Longer strings go to Rust, which compares them faster and notices a time limit.
const LONGEST_COMPARED: i32 = 4096;

const LEFT: Register = ARGUMENT_1;
const RIGHT: Register = ARGUMENT_2;
const LEFT_DATA: Register = ARGUMENT_0;
const RIGHT_DATA: Register = ARGUMENT_4;
const LEFT_SHAPE: Register = TEMPORARY_0;
const RIGHT_SHAPE: Register = TEMPORARY_1;

/// A bit of a string's type, as it appears in its shape word.
const fn shape_bit(type_bit: u8) -> u32 {
    (type_bit as u32) << immortal::SHAPE_SHIFT
}

const UTF16: u32 = shape_bit(InstanceType::UTF16_BIT);
const ROPE: u32 = shape_bit(InstanceType::ROPE_BIT);
const SLICE: u32 = shape_bit(InstanceType::SLICE_BIT);
const INTERNED: u32 = shape_bit(InstanceType::INTERNED_BIT);

/// A string that is too short to be a rope or a slice is copied as one block of this many bytes.
const BLOCK: i32 = 16;
const _: () = assert!(MIN_ROPE_LENGTH as i32 <= BLOCK);

const fn length_of(string: Register) -> Address {
    field(string, layout::String::length)
}

impl Emitter<Stubs> {
    /// Notes the class of an operand, unless it is no string.
    pub(super) fn note_string(&mut self, value: Register, other: Label) {
        let [interned, done] = self.labels();
        self.branch_unless_string(value, other);
        self.branch_test(NonZero, W32, shape_of(value), INTERNED, interned);
        self.note(Seen::OTHER_STRING);
        self.jump(done);
        self.bind(interned);
        self.note(Seen::INTERNED_STRING);
        self.bind(done);
    }

    pub(super) fn branch_if_utf16(&mut self, shape: Register, label: Label) {
        self.branch_test(NonZero, W32, shape, UTF16, label);
    }

    /// Finds a string's first code unit, and the shape of the flat string that holds it.
    pub(super) fn locate_characters(
        &mut self,
        data: Register,
        shape: Register,
        string: Register,
        unflattened: Label,
    ) {
        const _: () = assert!(layout::Rope::left == layout::Slice::parent);
        let done = self.new_label();
        let indirect = self.slow_path(move |this| {
            let slice = this.new_label();
            this.load_tagged(data, field(string, layout::Rope::left));
            this.load(W32, shape, shape_of(data));
            this.lea(W64, data, field(data, layout::String::SIZE));
            this.branch_test(NonZero, W32, shape_of(string), SLICE, slice);
            let right = field(string, layout::Rope::right);
            this.branch_unless_is(right, immortal::EMPTY_STRING, unflattened);
            this.jump(done);

            this.bind(slice);
            this.untag(SCRATCH, field(string, layout::Slice::start));
            this.add(W64, data, data, SCRATCH);
            this.branch_test(Zero, W32, shape, UTF16, done);
            this.add(W64, data, data, SCRATCH);
            this.jump(done);
        });
        self.load(W32, shape, shape_of(string));
        self.branch_test(NonZero, W32, shape, ROPE | SLICE, indirect);
        self.lea(W64, data, field(string, layout::String::SIZE));
        self.bind(done);
    }

    fn locate_both(&mut self, unflattened: Label) {
        self.locate_characters(LEFT_DATA, LEFT_SHAPE, LEFT, unflattened);
        self.locate_characters(RIGHT_DATA, RIGHT_SHAPE, RIGHT, unflattened);
    }

    fn locate_both_latin1(&mut self, other: Label) {
        self.locate_both(other);
        self.or(W32, LEFT_SHAPE, LEFT_SHAPE, RIGHT_SHAPE);
        self.branch_if_utf16(LEFT_SHAPE, other);
    }

    pub(super) fn compare_strings_for_equality(
        &mut self,
        equal: Label,
        unequal: Label,
        other: Label,
    ) {
        let (bytes, word) = (ARGUMENT_5, ACCUMULATOR);
        let [has_size, tail] = self.labels();
        self.load(W32, bytes, length_of(LEFT));
        self.branch(NotEqual, W32, bytes, length_of(RIGHT), unequal);
        self.branch(Above, W32, bytes, smi(LONGEST_COMPARED), other);
        self.locate_both(other);
        self.xor(W32, RIGHT_SHAPE, RIGHT_SHAPE, LEFT_SHAPE);
        self.branch_if_utf16(RIGHT_SHAPE, other);
        self.branch_if_utf16(LEFT_SHAPE, has_size);
        self.untag(bytes, bytes);
        self.bind(has_size);

        let differs = move |this: &mut Self, width| {
            this.load(width, word, LEFT_DATA.indexed(bytes, 1, 0));
            this.branch(
                NotEqual,
                width,
                word,
                RIGHT_DATA.indexed(bytes, 1, 0),
                unequal,
            );
        };
        let again = self.here();
        self.branch(Below, W32, bytes, 8, tail);
        self.sub(W32, bytes, bytes, 8);
        differs(self, W64);
        self.jump(again);
        self.bind(tail);
        self.count_down(bytes, 1, |this| differs(this, W8));
        self.jump(equal);
    }

    /// Gives two integers that are ordered as the strings are.
    pub(super) fn find_string_order(&mut self, other: Label) -> (Register, Register) {
        let (left, right, shorter, index) = (LEFT_SHAPE, RIGHT_SHAPE, ARGUMENT_5, ACCUMULATOR);
        let [by_length, done] = self.labels();
        self.branch(Above, W32, length_of(LEFT), smi(LONGEST_COMPARED), other);
        self.locate_both_latin1(other);
        self.load(W32, left, length_of(LEFT));
        self.load(W32, right, length_of(RIGHT));
        self.select(Below, W32, (left, right), W32, shorter, (left, right));
        self.untag(shorter, shorter);
        self.mov(W32, index, 0);
        let again = self.here();
        self.branch(Equal, W32, index, shorter, by_length);
        self.load(W8, left, LEFT_DATA.indexed(index, 1, 0));
        self.load(W8, right, RIGHT_DATA.indexed(index, 1, 0));
        self.add(W32, index, index, 1);
        self.branch(Equal, W32, left, right, again);
        self.jump(done);
        self.bind(by_length);
        self.load(W32, left, length_of(LEFT));
        self.load(W32, right, length_of(RIGHT));
        self.bind(done);
        (left, right)
    }

    pub(super) fn concatenate(&mut self) {
        let (length, shape) = (ARGUMENT_3, LEFT_SHAPE);
        let generic = self.fallback(Entry::Concatenate);
        let short = self.slow_path(move |this| this.concatenate_short(length, generic));
        for (empty, other) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
            let only_other = self.slow_path(move |this| {
                this.mov(W64, ACCUMULATOR, other);
                this.ret();
            });
            self.branch(Equal, W32, length_of(empty), 0, only_other);
        }
        self.add(W32, length, length_of(LEFT), length_of(RIGHT));
        self.branch(Below, W32, length, smi(MIN_ROPE_LENGTH as i32), short);
        self.branch(Above, W32, length, smi(MAX_STRING_LENGTH as i32), generic);

        self.allocate(ACCUMULATOR, shape, layout::Rope::SIZE, generic);
        self.or(W32, shape, shape_of(LEFT), shape_of(RIGHT));
        self.and(W32, shape, shape, UTF16);
        self.add(
            W32,
            shape,
            shape,
            immortal::shape(InstanceType::RopeLatin1).0,
        );
        self.initialize_string(shape.into(), length);
        self.store(W32, field(ACCUMULATOR, layout::Rope::left), LEFT);
        self.store(W32, field(ACCUMULATOR, layout::Rope::right), RIGHT);
        self.ret();
    }

    /// Returns a part of the string in `ARGUMENT_1`, from a start and a length that are
    /// zero-extended Smis. It changes only `ARGUMENT_0`, `TEMPORARY_0` and `TEMPORARY_1` before it gives up.
    pub(super) fn return_substring(&mut self, start: Register, length: Register, other: Label) {
        let (data, shape, spare) = (LEFT_DATA, LEFT_SHAPE, RIGHT_SHAPE);
        let empty = self.returning(immortal::EMPTY_STRING);
        let whole = self.slow_path(|this| {
            this.mov(W64, ACCUMULATOR, LEFT);
            this.ret();
        });
        let [long, several, has_parent] = self.labels();
        self.branch(Equal, W32, length, 0, empty);
        self.branch(Equal, W32, length, length_of(LEFT), whole);
        self.locate_characters(data, shape, LEFT, other);
        self.branch(AboveOrEqual, W32, length, smi(MIN_ROPE_LENGTH as i32), long);

        self.branch_if_utf16(shape, other);
        self.untag(spare, start);
        self.add(W64, data, data, spare);
        self.branch(NotEqual, W32, length, smi(1), several);
        self.load(W8, ACCUMULATOR, data.at(0));
        self.return_character();
        self.bind(several);
        self.load_block(FLOAT_0, data, spare, other);
        self.reserve(ACCUMULATOR, spare, layout::String::SIZE + BLOCK, other);
        self.store_128(field(ACCUMULATOR, layout::String::SIZE), FLOAT_0);
        self.return_short_string(length, spare);

        self.bind(long);
        self.allocate(ACCUMULATOR, spare, layout::Slice::SIZE, other);
        self.and(W32, shape, shape, UTF16);
        self.add(
            W32,
            shape,
            shape,
            immortal::shape(InstanceType::SliceLatin1).0,
        );
        self.initialize_string(shape.into(), length);
        self.mov(W32, data, LEFT);
        self.branch_test(Zero, W32, shape_of(LEFT), ROPE | SLICE, has_parent);
        self.load(W32, data, field(LEFT, layout::Slice::parent));
        self.branch_test(Zero, W32, shape_of(LEFT), SLICE, has_parent);
        self.add(W32, start, start, field(LEFT, layout::Slice::start));
        self.bind(has_parent);
        self.store(W32, field(ACCUMULATOR, layout::Slice::parent), data);
        self.store(W32, field(ACCUMULATOR, layout::Slice::start), start);
        self.ret();
    }

    /// Reads `BLOCK` bytes, however few the string has, unless that would leave their page.
    fn load_block(&mut self, to: FloatRegister, data: Register, spare: Register, other: Label) {
        const SMALLEST_PAGE: i32 = 4096;
        self.and(W32, spare, data, SMALLEST_PAGE - 1);
        self.branch(Above, W32, spare, SMALLEST_PAGE - BLOCK, other);
        self.load_128(to, data.at(0));
    }

    /// Gives the reserved Latin-1 string in the accumulator its header, and takes the room it needs.
    fn return_short_string(&mut self, length: Register, spare: Register) {
        let shape = immortal::shape(InstanceType::FlatLatin1);
        self.initialize_string(shape.0.into(), length);
        self.untag(spare, length);
        let first = layout::String::SIZE - POINTER_TAG;
        self.lea(W64, spare, ACCUMULATOR.indexed(spare, 1, first + 3));
        self.and(W64, spare, spare, -4);
        self.store(W64, TOP, spare);
        self.ret();
    }

    fn initialize_string(&mut self, shape: Operand, length: Register) {
        self.store(W32, shape_of(ACCUMULATOR), shape);
        self.store(W32, length_of(ACCUMULATOR), length);
        self.store(W32, field(ACCUMULATOR, layout::String::hash), 0);
    }

    /// Copies each string as one block. The writes stay within the free room.
    fn concatenate_short(&mut self, length: Register, generic: Label) {
        let spare = LEFT_SHAPE;
        self.locate_both_latin1(generic);
        self.load_block(FLOAT_0, LEFT_DATA, spare, generic);
        self.load_block(FLOAT_1, RIGHT_DATA, spare, generic);
        self.reserve(
            ACCUMULATOR,
            spare,
            layout::String::SIZE + 2 * BLOCK,
            generic,
        );
        let first = layout::String::SIZE - POINTER_TAG;
        self.store_128(ACCUMULATOR.at(first), FLOAT_0);
        self.untag(spare, length_of(LEFT));
        self.store_128(ACCUMULATOR.indexed(spare, 1, first), FLOAT_1);
        self.return_short_string(length, spare);
    }
}
