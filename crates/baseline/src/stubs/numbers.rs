//! Numbers in and out of their boxes, with the feedback that operators record about them.

use upshift_abi::feedback::Seen;

use super::Stubs;
use crate::prelude::*;

/// The [`Seen`] bits of an operator's slot, until they are stored back.
pub(super) const SEEN: Register = ARGUMENT_5;
const SPARE: Register = TEMPORARY_1;

/// What an operator converts to numbers without the runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Accepts {
    Numbers,
    /// Also booleans, null and undefined.
    Oddballs,
}

impl Emitter<Stubs> {
    pub(super) fn note(&mut self, seen: Seen) {
        self.or(W32, SEEN, SEEN, seen.bits());
    }

    pub(super) fn initialize_number(&mut self, number: Register) {
        self.store(W32, shape_of(number), HEAP_NUMBER_SHAPE);
        self.store_f64(field(number, layout::HeapNumber::value), FLOAT_0);
    }

    /// Converts `FLOAT_0` if it is a 32-bit integer. The low bits of one's mantissa are zero, and
    /// looking at them turns most fractions away without the slow conversion there and back.
    fn convert_if_integer(&mut self, to: Register, other: Label) {
        const UNUSED_MANTISSA: u32 = (1 << (f64::MANTISSA_DIGITS - i32::BITS)) - 1;
        self.f64_to_bits(to, FLOAT_0);
        self.branch_test(NonZero, W32, to, UNUSED_MANTISSA, other);
        self.f64_to_i32_exact(to, FLOAT_0, other);
    }

    pub(super) fn box_number(&mut self) {
        let boxed = self.new_label();
        self.convert_if_integer(ACCUMULATOR, boxed);
        self.add_branch_overflow(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR, boxed);
        self.ret();
        self.bind(boxed);
        self.return_heap_number();
    }

    fn return_heap_number(&mut self) {
        let allocated = self.new_label();
        let full = self.slow_path(move |this| {
            this.f64_to_bits(SPARE, FLOAT_0);
            this.in_stub_frame(&[], |this| {
                this.mov(W32, ARGUMENT_1, layout::HeapNumber::SIZE);
                this.call_entry(Entry::Allocate);
            });
            this.bits_to_f64(FLOAT_0, SPARE);
            this.jump(allocated);
        });
        self.allocate(ACCUMULATOR, SPARE, layout::HeapNumber::SIZE, full);
        self.bind(allocated);
        self.initialize_number(ACCUMULATOR);
        self.ret();
    }

    /// Converts an operand to a double, and notes its class.
    pub(super) fn float_operand(
        &mut self,
        to: FloatRegister,
        value: Register,
        accepts: Accepts,
        other: Label,
    ) {
        let done = self.new_label();
        let smi = self.slow_path(move |this| {
            this.untag(SPARE, value);
            this.i32_to_f64(to, SPARE);
            this.note(Seen::SMI);
            this.jump(done);
        });
        self.branch_if_smi(value, smi);
        self.boxed_operand(to, value, accepts, other);
        self.bind(done);
    }

    fn boxed_operand(
        &mut self,
        to: FloatRegister,
        value: Register,
        accepts: Accepts,
        other: Label,
    ) {
        let done = self.new_label();
        let number = field(value, layout::HeapNumber::value);
        let classify = self.slow_path(move |this| {
            let fraction = this.new_label();
            this.f64_to_i32_exact(SPARE, to, fraction);
            this.note(Seen::INT32);
            this.jump(done);
            this.bind(fraction);
            this.note(Seen::NUMBER);
            this.jump(done);
        });
        let not_number = match accepts {
            Accepts::Numbers => other,
            Accepts::Oddballs => self.slow_path(move |this| {
                let nullish = this.new_label();
                this.branch(Above, W32, value, immortal::TRUE.0, other);
                this.load_f64(to, number);
                this.branch(Below, W32, value, immortal::FALSE.0, nullish);
                this.note(Seen::BOOLEAN);
                this.jump(done);
                this.bind(nullish);
                this.note(Seen::NULLISH);
                this.jump(done);
            }),
        };
        self.branch(
            NotEqual,
            W32,
            shape_of(value),
            HEAP_NUMBER_SHAPE,
            not_number,
        );
        self.load_f64(to, number);
        // `NUMBER` includes `INT32`, so once it is set there is nothing more to learn.
        self.branch_test(Zero, W32, SEEN, Seen::NUMBER.bits(), classify);
        self.bind(done);
    }

    /// Converts an operand by ToInt32, and notes its class.
    pub(super) fn integer_operand(&mut self, to: Register, value: Register, other: Label) {
        let done = self.new_label();
        let boxed = self.slow_path(move |this| {
            let not_finite = this.new_label();
            this.boxed_operand(FLOAT_0, value, Accepts::Oddballs, other);
            this.truncate_f64_to_i64(to, FLOAT_0, not_finite);
            this.jump(done);
            this.bind(not_finite);
            this.branch_f64(FloatCondition::Ordered, FLOAT_0, FLOAT_0, other);
            this.mov(W32, to, 0);
            this.jump(done);
        });
        self.branch_unless_smi(value, boxed);
        self.untag(to, value);
        self.note(Seen::SMI);
        self.bind(done);
    }

    /// Returns `FLOAT_0`, and stores the feedback.
    pub(super) fn return_float_result(&mut self, slot: Register) {
        let fraction = self.new_label();
        self.convert_if_integer(ARGUMENT_0, fraction);
        self.return_integer_result(slot);
        self.bind(fraction);
        self.return_boxed_result(Seen::NUMBER_RESULT, slot);
    }

    /// Returns the signed integer in `ARGUMENT_0`, and stores the feedback.
    pub(super) fn return_integer_result(&mut self, slot: Register) {
        let large = self.new_label();
        self.add_branch_overflow(W32, ACCUMULATOR, ARGUMENT_0, ARGUMENT_0, large);
        self.store(W32, slot.at(feedback::SEEN), SEEN);
        self.ret();
        self.bind(large);
        self.i32_to_f64(FLOAT_0, ARGUMENT_0);
        self.return_boxed_result(Seen::INT32_RESULT, slot);
    }

    pub(super) fn return_boxed_result(&mut self, class: Seen, slot: Register) {
        self.note(class);
        self.store(W32, slot.at(feedback::SEEN), SEEN);
        self.return_heap_number();
    }
}
