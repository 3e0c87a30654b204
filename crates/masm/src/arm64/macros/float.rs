//! Floating point, and 16-byte moves.

use super::MacroAssembler;
use crate::arm64::{Arithmetic, Branch, Flags, FloatBinary, FloatImmediate, FloatUnary, Transfer};
use crate::arm64::{FIRST, SECOND, ZERO};
use crate::{Address, FloatCondition, FloatOperand, FloatRegister, Label, Operand, Register};
use crate::{Condition, Rounding, W32, W64};

/// The macro assembler's own. No operand is this.
const TEMPORARY: FloatRegister = FloatRegister::from_code(30);

const ORDERED: Flags = Flags::OVERFLOW.negated();

// What a conditional comparison can set the flags to.
const ZERO_FLAG: u32 = 0b0100;
const OVERFLOW_FLAG: u32 = 0b0001;

/// Moves.
impl MacroAssembler {
    #[inline]
    pub fn move_f64(&mut self, to: FloatRegister, from: impl Into<FloatOperand>) {
        match from.into() {
            FloatOperand::Register(from) if from == to => {}
            FloatOperand::Register(from) => self.encoder.float_unary(FloatUnary::Fmov, to, from),
            FloatOperand::Memory(from) => self.load_f64(to, from),
        }
    }

    #[inline]
    pub fn load_f64(&mut self, to: FloatRegister, from: Address) {
        self.transfer(Transfer::LoadFloat(W64), to.code(), from, FIRST);
    }

    #[inline]
    pub fn store_f64(&mut self, to: Address, from: FloatRegister) {
        self.transfer(Transfer::StoreFloat(W64), from.code(), to, FIRST);
    }

    pub fn constant_f64(&mut self, to: FloatRegister, value: f64) {
        if let Some(value) = FloatImmediate::new(value) {
            return self.encoder.fmov_immediate(to, value);
        }
        let bits = self.in_register_or_zero(W64, value.to_bits().into(), FIRST);
        self.bits_to_f64(to, bits);
    }

    pub fn swap_f64(&mut self, first: FloatRegister, second: FloatRegister) {
        self.move_f64(TEMPORARY, first);
        self.move_f64(first, second);
        self.move_f64(second, TEMPORARY);
    }

    pub fn load_f32(&mut self, to: FloatRegister, from: Address) {
        self.transfer(Transfer::LoadFloat(W32), to.code(), from, FIRST);
        self.encoder.float_unary(FloatUnary::Widen, to, to);
    }

    pub fn store_f32(&mut self, to: Address, from: FloatRegister) {
        self.encoder
            .float_unary(FloatUnary::Narrow, TEMPORARY, from);
        self.transfer(Transfer::StoreFloat(W32), TEMPORARY.code(), to, FIRST);
    }

    pub fn load_128(&mut self, to: FloatRegister, from: Address) {
        self.transfer(Transfer::Load128, to.code(), from, FIRST);
    }

    pub fn store_128(&mut self, to: Address, from: FloatRegister) {
        self.transfer(Transfer::Store128, from.code(), to, FIRST);
    }

    pub fn bits_to_f64(&mut self, to: FloatRegister, from: Register) {
        self.encoder.fmov_from_general(to, from);
    }

    pub fn f64_to_bits(&mut self, to: Register, from: FloatRegister) {
        self.encoder.fmov_to_general(to, from);
    }

    fn in_float_register(&mut self, operand: FloatOperand) -> FloatRegister {
        match operand {
            FloatOperand::Register(register) => register,
            FloatOperand::Memory(address) => {
                self.load_f64(TEMPORARY, address);
                TEMPORARY
            }
        }
    }
}

/// Arithmetic.
impl MacroAssembler {
    pub fn add_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(FloatBinary::Fadd, to, left, right.into());
    }

    pub fn sub_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(FloatBinary::Fsub, to, left, right.into());
    }

    pub fn mul_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(FloatBinary::Fmul, to, left, right.into());
    }

    pub fn div_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(FloatBinary::Fdiv, to, left, right.into());
    }

    pub fn min_f64(&mut self, to: FloatRegister, left: FloatRegister, right: FloatRegister) {
        self.encoder
            .float_binary(FloatBinary::Fmin, to, left, right);
    }

    pub fn max_f64(&mut self, to: FloatRegister, left: FloatRegister, right: FloatRegister) {
        self.encoder
            .float_binary(FloatBinary::Fmax, to, left, right);
    }

    pub fn sqrt_f64(&mut self, to: FloatRegister, value: impl Into<FloatOperand>) {
        self.unary_f64(FloatUnary::Fsqrt, to, value.into());
    }

    pub fn abs_f64(&mut self, to: FloatRegister, value: FloatRegister) {
        self.encoder.float_unary(FloatUnary::Fabs, to, value);
    }

    pub fn neg_f64(&mut self, to: FloatRegister, value: FloatRegister) {
        self.encoder.float_unary(FloatUnary::Fneg, to, value);
    }

    pub fn round_f64(
        &mut self,
        rounding: Rounding,
        to: FloatRegister,
        value: impl Into<FloatOperand>,
    ) {
        self.unary_f64(rounding.into(), to, value.into());
    }

    pub fn round_to_f32(&mut self, to: FloatRegister, value: impl Into<FloatOperand>) {
        self.unary_f64(FloatUnary::Narrow, to, value.into());
        self.encoder.float_unary(FloatUnary::Widen, to, to);
    }

    fn unary_f64(&mut self, operation: FloatUnary, to: FloatRegister, value: FloatOperand) {
        let value = self.in_float_register(value);
        self.encoder.float_unary(operation, to, value);
    }

    fn binary_f64(
        &mut self,
        operation: FloatBinary,
        to: FloatRegister,
        left: FloatRegister,
        right: FloatOperand,
    ) {
        let right = self.in_float_register(right);
        self.encoder.float_binary(operation, to, left, right);
    }
}

/// Comparisons.
impl MacroAssembler {
    pub fn branch_f64(
        &mut self,
        condition: FloatCondition,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
        label: Label,
    ) {
        let flags = self.compare_f64(condition, left, right.into());
        self.branch_on(Branch::Flags(flags), label);
    }

    pub fn compare_set_f64(
        &mut self,
        condition: FloatCondition,
        to: Register,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        let flags = self.compare_f64(condition, left, right.into());
        self.encoder.cset(to, flags);
    }

    /// A NaN sets the flags for carry and overflow, so it passes for "above" and for "less".
    fn compare_f64(
        &mut self,
        condition: FloatCondition,
        left: FloatRegister,
        right: FloatOperand,
    ) -> Flags {
        use FloatCondition::*;
        let right = self.in_float_register(right);
        self.encoder.fcmp(left, right);
        if let LessOrGreater | EqualOrUnordered = condition {
            self.encoder.fccmp(left, right, ZERO_FLAG, ORDERED);
        }
        match condition {
            Equal | EqualOrUnordered => Flags::EQUAL,
            NotEqual | LessOrGreater => Flags::EQUAL.negated(),
            Less => Flags::NEGATIVE,
            NotLess => Flags::NEGATIVE.negated(),
            LessOrEqual => Flags::ABOVE.negated(),
            NotLessOrEqual => Flags::ABOVE,
            Greater => Flags::GREATER,
            NotGreater => Flags::GREATER.negated(),
            GreaterOrEqual => Flags::LESS.negated(),
            NotGreaterOrEqual => Flags::LESS,
            Ordered => ORDERED,
            Unordered => ORDERED.negated(),
        }
    }
}

/// Conversions.
impl MacroAssembler {
    pub fn i32_to_f64(&mut self, to: FloatRegister, from: impl Into<Operand>) {
        let from = self.in_register(W32, from.into(), FIRST);
        self.encoder.scvtf(W32, to, from);
    }

    pub fn u32_to_f64(&mut self, to: FloatRegister, from: impl Into<Operand>) {
        let from = self.in_register(W32, from.into(), FIRST);
        self.encoder.ucvtf(W32, to, from);
    }

    pub fn i64_to_f64(&mut self, to: FloatRegister, from: impl Into<Operand>) {
        let from = self.in_register(W64, from.into(), FIRST);
        self.encoder.scvtf(W64, to, from);
    }

    pub fn truncate_f64_to_i32(&mut self, to: Register, from: FloatRegister, failure: Label) {
        self.branch_f64(FloatCondition::Unordered, from, from, failure);
        self.encoder.fcvtzs(W64, FIRST, from);
        self.copy(W32, to, FIRST);
        self.encoder
            .arithmetic_sign_extended(Arithmetic::Subs, ZERO, FIRST, FIRST);
        self.branch_on(Branch::Flags(Flags::EQUAL.negated()), failure);
    }

    pub fn truncate_f64_to_i64(&mut self, to: Register, from: FloatRegister, failure: Label) {
        self.encoder.fcvtzs(W64, to, from);
        // One flag gathers all three failures: NaN, and saturation at either end.
        self.encoder.fcmp(from, from);
        for step in [1, -1] {
            self.encoder
                .ccmp(to, step, OVERFLOW_FLAG, Flags::OVERFLOW.negated());
        }
        self.branch_on(Branch::Flags(Flags::OVERFLOW), failure);
    }

    pub fn f64_to_i32_exact(&mut self, to: Register, from: FloatRegister, failure: Label) {
        self.convert_and_back(to, from);
        // Comparing bits catches fractions, NaN and -0 with one branch.
        self.f64_to_bits(FIRST, TEMPORARY);
        self.f64_to_bits(SECOND, from);
        self.branch(Condition::NotEqual, W64, FIRST, SECOND, failure);
    }

    pub fn f64_to_i32_exact_or_minus_zero(
        &mut self,
        to: Register,
        from: FloatRegister,
        failure: Label,
    ) {
        self.convert_and_back(to, from);
        self.branch_f64(FloatCondition::NotEqual, TEMPORARY, from, failure);
    }

    fn convert_and_back(&mut self, to: Register, from: FloatRegister) {
        self.encoder.fcvtzs(W32, to, from);
        self.encoder.scvtf(W32, TEMPORARY, to);
    }
}
