//! The common cases of the hottest small builtins, which would otherwise spend most of their time
//! crossing into Rust. Each leaves the call's registers alone until it can no longer give up, and
//! gives up by going on to `Stub::CallNative`.

use upshift_abi::ElementsKind;

use super::Stubs;
use crate::prelude::*;
use crate::shared::elements::{ARRAY_LENGTH, CAPACITY, DOUBLE_ELEMENT, TAGGED_ELEMENT};
use cache::{INDEX, OBJECT, SPARE};

const SECOND_ARGUMENT: Register = ARGUMENT_4;
const SHAPE: Register = ARGUMENT_0;
/// Keeps the callee while its register holds the receiver.
const CALLEE: Register = ARGUMENT_4;

impl Emitter<Stubs> {
    /// Loads words of the caller's, which lie where a frame would have them.
    pub(super) fn load_incoming(&mut self, words: &[(Register, i32)]) {
        self.enter_frame();
        for &(to, offset) in words {
            self.load(W64, to, in_frame(offset));
        }
        self.leave_frame();
    }

    /// Loads exactly `count` arguments: the first into the accumulator.
    pub(super) fn load_arguments(&mut self, count: usize) -> Label {
        let native = self.environment.label(Stub::CallNative);
        let words = [
            (ACCUMULATOR, frame::FIRST_ARGUMENT),
            (SECOND_ARGUMENT, frame::FIRST_ARGUMENT + 8),
        ];
        self.branch(NotEqual, W32, call::COUNT, count, native);
        self.load_incoming(&words[..count]);
        native
    }

    /// Loads the receiver into `OBJECT`, and any first argument into the accumulator.
    pub(super) fn load_receiver(&mut self, count: usize) -> Label {
        let native = self.environment.label(Stub::CallNative);
        let words = [
            (OBJECT, frame::RECEIVER),
            (ACCUMULATOR, frame::FIRST_ARGUMENT),
        ];
        self.branch(NotEqual, W32, call::COUNT, count, native);
        self.mov(W64, CALLEE, call::CALLEE);
        self.load_incoming(&words[..=count.min(1)]);
        self.slow_path(move |this| {
            this.mov(W64, call::CALLEE, CALLEE);
            this.jump(native);
        })
    }

    pub(super) fn math_abs(&mut self) {
        let native = self.load_arguments(1);
        self.unbox_number(FLOAT_0, ACCUMULATOR, native);
        self.abs_f64(FLOAT_0, FLOAT_0);
        self.jump_to_stub(Stub::BoxNumber);
    }

    pub(super) fn math_sqrt(&mut self) {
        let native = self.load_arguments(1);
        self.unbox_number(FLOAT_0, ACCUMULATOR, native);
        self.sqrt_f64(FLOAT_0, FLOAT_0);
        self.jump_to_stub(Stub::BoxNumber);
    }

    /// Truncation is the floor of a positive number.
    pub(super) fn math_floor(&mut self) {
        let native = self.load_arguments(1);
        let done = self.new_label();
        self.branch_if_smi(ACCUMULATOR, done);
        self.unbox_number(FLOAT_0, ACCUMULATOR, native);
        self.constant_f64(FLOAT_1, 0.0);
        self.branch_f64(FloatCondition::NotGreater, FLOAT_0, FLOAT_1, native);
        self.truncate_f64_to_i32(ACCUMULATOR, FLOAT_0, native);
        self.add_branch_overflow(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR, native);
        self.bind(done);
        self.ret();
    }

    /// `Math.min` for `Less`, and `Math.max` for `Greater`.
    pub(super) fn math_extreme(&mut self, wins: Condition) {
        let native = self.load_arguments(2);
        let both = (ACCUMULATOR, SECOND_ARGUMENT);
        let boxed = self.new_label();
        self.or(W32, SPARE, ACCUMULATOR, SECOND_ARGUMENT);
        self.branch_unless_smi(SPARE, boxed);
        self.select(wins, W32, both, W32, ACCUMULATOR, both);
        self.ret();

        self.bind(boxed);
        self.unbox_number(FLOAT_0, ACCUMULATOR, native);
        self.unbox_number(FLOAT_1, SECOND_ARGUMENT, native);
        match wins {
            Less => self.min_f64(FLOAT_0, FLOAT_0, FLOAT_1),
            _ => self.max_f64(FLOAT_0, FLOAT_0, FLOAT_1),
        }
        self.jump_to_stub(Stub::BoxNumber);
    }

    /// Loads the receiver's code unit at the argument into the accumulator.
    fn load_code_unit(&mut self) -> Label {
        let (data, shape) = (ARGUMENT_5, SPARE);
        let native = self.load_receiver(1);
        let done = self.new_label();
        let wide = self.slow_path(move |this| {
            this.load(W16, ACCUMULATOR, data.indexed(INDEX, 1, 0));
            this.jump(done);
        });
        self.branch_unless_string(OBJECT, native);
        self.branch_unless_smi(ACCUMULATOR, native);
        self.mov(W32, INDEX, ACCUMULATOR);
        let length = field(OBJECT, layout::String::length);
        self.branch(AboveOrEqual, W32, INDEX, length, native);
        self.locate_characters(data, shape, OBJECT, native);
        self.branch_if_utf16(shape, wide);
        self.untag(INDEX, INDEX);
        self.load(W8, ACCUMULATOR, data.indexed(INDEX, 1, 0));
        self.bind(done);
        native
    }

    pub(super) fn string_char_code_at(&mut self) {
        self.load_code_unit();
        self.add(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR);
        self.ret();
    }

    pub(super) fn string_code_point_at(&mut self) {
        const FIRST_SURROGATE: u32 = 0xd800;
        let native = self.load_code_unit();
        self.branch(AboveOrEqual, W32, ACCUMULATOR, FIRST_SURROGATE, native);
        self.add(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR);
        self.ret();
    }

    /// `slice` and `substring`, which agree where their arguments are in order and within the string.
    pub(super) fn string_slice(&mut self) {
        let (start, end) = (INDEX, ARGUMENT_5);
        let native = self.slow_path(|this| {
            this.mov(W64, call::CALLEE, CALLEE);
            this.jump_to_stub(Stub::CallNative);
        });
        let has_end = self.new_label();
        self.mov(W64, CALLEE, call::CALLEE);
        self.branch(Equal, W32, call::COUNT, 0, native);
        self.load_incoming(&[(OBJECT, frame::RECEIVER), (start, frame::FIRST_ARGUMENT)]);
        self.branch_unless_string(OBJECT, native);
        let length = field(OBJECT, layout::String::length);
        self.load(W32, end, length);
        self.branch(Equal, W32, call::COUNT, 1, has_end);
        self.load_incoming(&[(end, frame::FIRST_ARGUMENT + 8)]);
        self.branch(Above, W32, end, length, native);
        self.bind(has_end);
        self.or(W32, SPARE, start, end);
        self.branch_unless_smi(SPARE, native);
        self.branch(Above, W32, start, end, native);
        self.mov(W32, start, start);
        self.sub(W32, end, end, start);
        self.return_substring(start, end, native);
    }

    pub(super) fn string_char_at(&mut self) {
        let native = self.load_code_unit();
        self.branch(Above, W32, ACCUMULATOR, u8::MAX, native);
        self.return_character();
    }

    pub(super) fn string_from_char_code(&mut self) {
        let native = self.load_arguments(1);
        self.branch_test(NonZero, W32, ACCUMULATOR, !smi(u8::MAX.into()), native);
        self.untag(ACCUMULATOR, ACCUMULATOR);
        self.return_character();
    }

    /// Branches unless the receiver is an array with fast elements whose length may change. Loads
    /// its shape and its backing store, and puts its length in `INDEX`.
    fn check_resizable_array(&mut self, other: Label) {
        let rigid = ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH | ShapeFlags::UNIQUE;
        self.branch_if_smi(OBJECT, other);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch_unless_type(SHAPE, InstanceType::Array, other);
        self.branch_on_flags(NonZero, SHAPE, rigid, other);
        self.load_backing_store();
        self.load(W32, INDEX, ARRAY_LENGTH);
    }

    /// Emits `case` for the three classes of fast elements, each as its holey kind.
    fn for_each_fast_kind(&mut self, other: Label, case: impl Fn(&mut Self, ElementsKind)) {
        use ElementsKind::{HoleyAny, HoleyDouble, HoleySmi};
        self.load(W8, SPARE, narrow_field(SHAPE, layout::Shape::elements_byte));
        self.or(W32, SPARE, SPARE, 1);
        for kind in [HoleyAny, HoleySmi, HoleyDouble] {
            let next = self.new_label();
            self.branch(NotEqual, W32, SPARE, kind as u8, next);
            case(self, kind);
            self.bind(next);
        }
        self.jump(other);
    }

    pub(super) fn array_push(&mut self) {
        const _: () = assert!(InstanceType::Object as u8 + 1 == InstanceType::Array as u8);
        let native = self.load_receiver(1);
        self.check_resizable_array(native);

        // A prototype with elements could have a setter for the index.
        let (link, chain_end) = (SPARE, self.new_label());
        self.mov(W32, link, SHAPE);
        let again = self.here();
        self.load(W32, link, narrow_field(link, layout::Shape::prototype));
        self.branch_if_is(link, immortal::NULL, chain_end);
        let elements = narrow_field(link, layout::Object::elements);
        self.branch_unless_is(elements, immortal::EMPTY_ARRAY, native);
        self.load(W32, link, narrow_field(link, layout::SHAPE));
        let instance_type = narrow_field(link, layout::Shape::type_byte);
        self.branch(
            BelowOrEqual,
            W8,
            instance_type,
            InstanceType::Array as u8,
            again,
        );
        self.jump(native);
        self.bind(chain_end);

        self.for_each_fast_kind(native, |this, kind| {
            this.branch(AboveOrEqual, W32, INDEX, CAPACITY, native);
            this.prepare_fast_element(kind, native);
            this.store_fast_element(kind);
            this.add(W32, ACCUMULATOR, INDEX, smi(1));
            this.store(W32, ARRAY_LENGTH, ACCUMULATOR);
            this.ret();
        });
    }

    pub(super) fn array_pop(&mut self) {
        let native = self.load_receiver(0);
        self.check_resizable_array(native);
        self.for_each_fast_kind(native, |this, kind| {
            this.branch(Equal, W32, INDEX, 0, native);
            this.sub(W32, INDEX, INDEX, smi(1));
            this.branch_if_hole(kind, native);
            this.store(W32, ARRAY_LENGTH, INDEX);
            if kind.is_double() {
                this.load_f64(FLOAT_0, DOUBLE_ELEMENT);
                this.store(W64, DOUBLE_ELEMENT, upshift_abi::HOLE_NAN);
                return this.jump_to_stub(Stub::BoxNumber);
            }
            this.load_tagged(ACCUMULATOR, TAGGED_ELEMENT);
            this.store(W32, TAGGED_ELEMENT, immortal::HOLE.0);
            this.ret();
        });
    }

    /// `indexOf`, or else `includes`, in a short array without holes, while identity decides.
    pub(super) fn array_search(&mut self, gives_index: bool) {
        /// Rust compares several at a time.
        const MOST_ELEMENTS: i32 = 32;
        let (element, wanted, length) = (SPARE, ACCUMULATOR, TEMPORARY_0);
        let native = self.load_receiver(1);
        let (absent, found) = match gives_index {
            true => (
                self.returning(Tagged::from_smi(-1)),
                self.slow_path(|this| {
                    this.mov(W32, ACCUMULATOR, INDEX);
                    this.ret();
                }),
            ),
            false => (
                self.returning(immortal::FALSE),
                self.returning(immortal::TRUE),
            ),
        };
        let [by_identity, integer, string] = self.labels();
        self.branch_if_smi(OBJECT, native);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch_unless_type(SHAPE, InstanceType::Array, native);
        self.load(W8, SHAPE, narrow_field(SHAPE, layout::Shape::elements_byte));
        self.branch_test(
            NonZero,
            W32,
            SHAPE,
            !(ElementsKind::PackedAny as u8),
            native,
        );
        self.load(W32, length, ARRAY_LENGTH);
        self.branch(Above, W32, length, smi(MOST_ELEMENTS), native);
        self.load_backing_store();
        self.mov(W32, INDEX, 0);
        self.branch_if_smi(wanted, integer);
        self.branch(
            Below,
            W32,
            shape_of(wanted),
            immortal::STRING_SHAPES_END,
            string,
        );
        self.branch(
            AboveOrEqual,
            W32,
            shape_of(wanted),
            immortal::OBJECT_SHAPES_START,
            by_identity,
        );
        self.jump(native);

        // `check` sees each element that is not the very value, and may give up.
        let scan = |this: &mut Self, check: &dyn Fn(&mut Self, Label)| {
            let (next, again) = (this.new_label(), this.here());
            this.branch(Equal, W32, INDEX, length, absent);
            this.load(W32, element, TAGGED_ELEMENT);
            this.branch(Equal, W32, element, wanted, found);
            check(this, next);
            this.bind(next);
            this.add(W32, INDEX, INDEX, smi(1));
            this.jump(again);
        };
        // Among other values, a number may be boxed.
        self.bind(integer);
        self.branch(NotEqual, W32, SHAPE, ElementsKind::PackedSmi as u8, native);
        self.bind(by_identity);
        scan(self, &|_, _| {});

        self.bind(string);
        scan(self, &|this, differs| {
            let (shape, interned) = (
                narrow_field(element, layout::SHAPE),
                immortal::ANY_STRING_SHAPE.0,
            );
            this.branch_if_smi(element, differs);
            this.branch(
                AboveOrEqual,
                W32,
                shape,
                immortal::STRING_SHAPES_END,
                differs,
            );
            this.load(W32, SHAPE, field(wanted, layout::String::length));
            this.branch(
                NotEqual,
                W32,
                SHAPE,
                narrow_field(element, layout::String::length),
                differs,
            );
            this.branch(Below, W32, shape, interned, native);
            this.branch(Below, W32, shape_of(wanted), interned, native);
        });
    }

    pub(super) fn array_is_array(&mut self) {
        let native = self.load_arguments(1);
        let (no, other_type) = (self.returning(immortal::FALSE), self.new_label());
        self.branch_if_smi(ACCUMULATOR, no);
        self.load(W32, SHAPE, shape_of(ACCUMULATOR));
        self.branch_unless_type(SHAPE, InstanceType::Array, other_type);
        self.return_constant(immortal::TRUE);
        self.bind(other_type);
        self.branch_unless_type(SHAPE, InstanceType::Proxy, no);
        self.jump(native);
    }
}
