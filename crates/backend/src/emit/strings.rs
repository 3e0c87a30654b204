//! Reading and making single characters.

use upshift_abi::entry::Entry;
use upshift_abi::{InstanceType, POINTER_TAG, immortal, layout};
use upshift_ir::{Callee, Value};
use upshift_masm::*;

use super::field;
use crate::Generator;
use crate::allocator::moves::Place;

/// Bits of a string's type, as they lie in its shape word.
const fn shape_bits(bits: u8) -> u32 {
    (bits as u32) << immortal::SHAPE_SHIFT
}

const UTF16: u32 = shape_bits(InstanceType::UTF16_BIT);
const ROPE: u32 = shape_bits(InstanceType::ROPE_BIT);
const SLICE: u32 = shape_bits(InstanceType::SLICE_BIT);
const UNITS: i32 = layout::String::SIZE - POINTER_TAG;

impl Generator<'_> {
    pub fn emit_code_unit_at(&mut self, string: Value, index: Value) {
        let (string, index, flat) = (
            self.register(string),
            self.register(index),
            self.temporary(),
        );
        let to = self.result(&[]);
        let (saved, done) = (self.registers_in_use(), self.masm.new_label());
        let other = self.slow_path(move |generator| {
            let masm = &mut generator.masm;
            let [rope, left, read, wide] = [(); 4].map(|()| masm.new_label());
            let shape = field(flat, layout::SHAPE);
            masm.mov(W64, flat, string);
            masm.mov(W32, to, index);
            let again = masm.here();
            masm.branch_test(Test::Zero, W32, shape, ROPE | SLICE, read);
            masm.branch_test(Test::NonZero, W32, shape, ROPE, rope);
            masm.shift_right_signed(W32, SCRATCH, field(flat, layout::Slice::start), 1);
            masm.add(W32, to, to, SCRATCH);
            masm.bind(left);
            const _: () = assert!(layout::Slice::parent == layout::Rope::left);
            masm.load(W32, flat, field(flat, layout::Slice::parent));
            masm.add(W64, flat, flat, CAGE);
            masm.bind(read);
            masm.branch_test(Test::NonZero, W32, shape, UTF16, wide);
            masm.load(W8, to, flat.indexed(to, 1, UNITS));
            masm.jump(done);
            masm.bind(wide);
            masm.load(W16, to, flat.indexed(to, 2, UNITS));
            masm.jump(done);
            masm.bind(rope);
            masm.branch(
                Condition::Equal,
                W32,
                field(flat, layout::Rope::right),
                immortal::EMPTY_STRING.0,
                left,
            );
            generator.call_preserving(
                saved,
                Callee::Entry(Entry::Flatten),
                &[Place::General(flat)],
                flat,
            );
            generator.masm.jump(again);
        });
        self.masm.branch_test(
            Test::NonZero,
            W32,
            field(string, layout::SHAPE),
            UTF16 | ROPE | SLICE,
            other,
        );
        self.masm.load(W8, to, string.indexed(index, 1, UNITS));
        self.masm.bind(done);
    }

    pub fn emit_string_from_code_unit(&mut self, input: Value) {
        let unit = self.register(input);
        let to = self.result(&[input]);
        let (saved, done) = (self.registers_in_use(), self.masm.new_label());
        let wide = self.slow_path(move |generator| {
            generator.call_preserving(
                saved,
                Callee::Entry(Entry::StringFromCodeUnit),
                &[Place::General(unit)],
                to,
            );
            generator.masm.jump(done);
        });
        self.masm.branch(Condition::Above, W32, unit, u8::MAX, wide);
        self.masm
            .shift_left(W32, to, unit, immortal::CHARACTER_SHIFT);
        self.masm.lea(
            W64,
            to,
            CAGE.indexed(to, 1, immortal::character(0).0 as i32),
        );
        self.masm.bind(done);
    }
}
