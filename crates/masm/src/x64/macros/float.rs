//! Floating point, and 16-byte moves.
//!
//! Scalar SSE instructions keep the upper half of their destination, and so wait for whatever wrote
//! it last. Conversions clear the destination first, and moves copy the whole register.

use super::{MacroAssembler, scratch_besides};
use crate::x64::roles::{FLOAT_SCRATCH, SCRATCH};
use crate::x64::{Arithmetic, Flags, Sse};
use crate::{Address, FloatCondition, FloatOperand, FloatRegister, Label, Operand, Register};
use crate::{Condition, Rounding, W32, W64};

/// The float scratch register, to be written while `live` still has to be read.
#[track_caller]
fn float_scratch_besides(live: impl Into<FloatOperand>) -> FloatRegister {
    debug_assert!(
        live.into() != FLOAT_SCRATCH.into(),
        "this form needs the float scratch register"
    );
    FLOAT_SCRATCH
}

/// Moves.
impl MacroAssembler {
    #[inline]
    pub fn move_f64(&mut self, to: FloatRegister, from: impl Into<FloatOperand>) {
        match from.into() {
            FloatOperand::Register(from) if from == to => {}
            FloatOperand::Register(from) => self.encoder.sse(Sse::Movaps, to, from.into()),
            FloatOperand::Memory(from) => self.load_f64(to, from),
        }
    }

    #[inline]
    pub fn load_f64(&mut self, to: FloatRegister, from: Address) {
        self.encoder.sse(Sse::Movsd, to, from.into());
    }

    #[inline]
    pub fn store_f64(&mut self, to: Address, from: FloatRegister) {
        self.encoder.sse(Sse::MovsdStore, from, to.into());
    }

    pub fn constant_f64(&mut self, to: FloatRegister, value: f64) {
        match value.to_bits() {
            0 => self.encoder.sse(Sse::Xorps, to, to.into()),
            bits => {
                self.mov(W64, SCRATCH, bits);
                self.bits_to_f64(to, SCRATCH);
            }
        }
    }

    pub fn swap_f64(&mut self, first: FloatRegister, second: FloatRegister) {
        float_scratch_besides(first);
        self.move_f64(float_scratch_besides(second), first);
        self.move_f64(first, second);
        self.move_f64(second, FLOAT_SCRATCH);
    }

    /// Loads an `f32` and widens it.
    pub fn load_f32(&mut self, to: FloatRegister, from: Address) {
        self.encoder.sse(Sse::Movss, to, from.into());
        self.encoder.sse(Sse::Cvtss2sd, to, to.into());
    }

    /// Rounds an `f64` to an `f32` and stores that.
    pub fn store_f32(&mut self, to: Address, from: FloatRegister) {
        self.in_place(Sse::Cvtsd2ss, FLOAT_SCRATCH, from.into());
        self.encoder.sse(Sse::MovssStore, FLOAT_SCRATCH, to.into());
    }

    /// Loads 16 bytes, aligned or not.
    pub fn load_128(&mut self, to: FloatRegister, from: Address) {
        self.encoder.sse(Sse::Movups, to, from.into());
    }

    /// Stores 16 bytes, aligned or not.
    pub fn store_128(&mut self, to: Address, from: FloatRegister) {
        self.encoder.sse(Sse::MovupsStore, from, to.into());
    }

    pub fn bits_to_f64(&mut self, to: FloatRegister, from: Register) {
        self.encoder.movq_to_xmm(to, from);
    }

    pub fn f64_to_bits(&mut self, to: Register, from: FloatRegister) {
        self.encoder.movq_from_xmm(to, from);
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
        self.binary_f64(Sse::Addsd, to, left, right.into());
    }

    pub fn sub_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(Sse::Subsd, to, left, right.into());
    }

    pub fn mul_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(Sse::Mulsd, to, left, right.into());
    }

    pub fn div_f64(
        &mut self,
        to: FloatRegister,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        self.binary_f64(Sse::Divsd, to, left, right.into());
    }

    /// `Math.min`: NaN wins, and -0 is less than 0.
    pub fn min_f64(&mut self, to: FloatRegister, left: FloatRegister, right: FloatRegister) {
        self.extreme(Sse::Minsd, Sse::Orps, to, left, right);
    }

    /// `Math.max`: NaN wins, and 0 is greater than -0.
    pub fn max_f64(&mut self, to: FloatRegister, left: FloatRegister, right: FloatRegister) {
        self.extreme(Sse::Maxsd, Sse::Andps, to, left, right);
    }

    pub fn sqrt_f64(&mut self, to: FloatRegister, value: impl Into<FloatOperand>) {
        self.in_place(Sse::Sqrtsd, to, value.into());
    }

    pub fn abs_f64(&mut self, to: FloatRegister, value: FloatRegister) {
        self.mask_f64(Sse::Andps, to, value, (false, 1));
    }

    pub fn neg_f64(&mut self, to: FloatRegister, value: FloatRegister) {
        self.mask_f64(Sse::Xorps, to, value, (true, 63));
    }

    /// Rounds to a whole number.
    ///
    /// # Panics
    /// Unless [`crate::CpuFeatures::supports_rounding`].
    pub fn round_f64(
        &mut self,
        rounding: Rounding,
        to: FloatRegister,
        value: impl Into<FloatOperand>,
    ) {
        assert!(
            self.features.supports_rounding(),
            "the CPU features lack rounding"
        );
        self.move_f64(to, value);
        self.encoder.roundsd(rounding, to, to.into());
    }

    /// `Math.fround`: rounds to the nearest `f32`, and widens that again.
    pub fn round_to_f32(&mut self, to: FloatRegister, value: impl Into<FloatOperand>) {
        self.in_place(Sse::Cvtsd2ss, to, value.into());
        self.encoder.sse(Sse::Cvtss2sd, to, to.into());
    }

    fn in_place(&mut self, operation: Sse, to: FloatRegister, value: FloatOperand) {
        self.move_f64(to, value);
        self.encoder.sse(operation, to, to.into());
    }

    /// The mask is all ones, shifted. That is quicker than bringing it from a general register.
    fn mask_f64(
        &mut self,
        operation: Sse,
        to: FloatRegister,
        value: FloatRegister,
        (is_left, count): (bool, u8),
    ) {
        let register = if to == value {
            float_scratch_besides(value)
        } else {
            to
        };
        self.encoder.sse(Sse::Pcmpeqd, register, register.into());
        self.encoder.shift_halves(is_left, register, count);
        self.binary_f64(operation, to, value, register.into());
    }

    fn binary_f64(
        &mut self,
        operation: Sse,
        to: FloatRegister,
        left: FloatRegister,
        mut right: FloatOperand,
    ) {
        if self.features.avx {
            return self.encoder.avx(operation, to, left, right.into());
        }
        if right == to.into() && left != to {
            if !matches!(operation, Sse::Subsd | Sse::Divsd) {
                return self.encoder.sse(operation, to, left.into());
            }
            float_scratch_besides(to);
            self.move_f64(float_scratch_besides(left), right);
            right = FLOAT_SCRATCH.into();
        }
        self.move_f64(to, left);
        self.encoder.sse(operation, to, right.into());
    }

    /// `minsd` and `maxsd` are right only for ordered, unequal operands. Equal ones may differ in
    /// sign, which `merge_signs` settles, and adding yields a NaN if either is one.
    fn extreme(
        &mut self,
        operation: Sse,
        merge_signs: Sse,
        to: FloatRegister,
        left: FloatRegister,
        right: FloatRegister,
    ) {
        let [unequal, unordered, done] = [(); 3].map(|()| self.new_label());
        self.encoder.sse(Sse::Ucomisd, left, right.into());
        self.encoder.jcc(Flags::NOT_EQUAL, unequal);
        self.encoder.jcc(Flags::PARITY, unordered);
        self.binary_f64(merge_signs, to, left, right.into());
        self.jump(done);
        self.bind(unordered);
        self.add_f64(to, left, right);
        self.jump(done);
        self.bind(unequal);
        self.binary_f64(operation, to, left, right.into());
        self.bind(done);
    }
}

/// Comparisons.
impl MacroAssembler {
    /// Branches if `left condition right`.
    pub fn branch_f64(
        &mut self,
        condition: FloatCondition,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
        label: Label,
    ) {
        let flags = self.compare_f64(condition, left, right.into());
        match condition {
            FloatCondition::Equal => {
                let unordered = self.new_label();
                self.encoder.jcc(Flags::PARITY, unordered);
                self.encoder.jcc(flags, label);
                self.bind(unordered);
            }
            FloatCondition::NotEqual => {
                self.encoder.jcc(flags, label);
                self.encoder.jcc(Flags::PARITY, label);
            }
            _ => self.encoder.jcc(flags, label),
        }
    }

    /// Sets `to` to 1 if `left condition right`, and to 0 if not.
    pub fn compare_set_f64(
        &mut self,
        condition: FloatCondition,
        to: Register,
        left: FloatRegister,
        right: impl Into<FloatOperand>,
    ) {
        let flags = self.compare_f64(condition, left, right.into());
        self.set_from_flags(flags, to);
        let (parity, combine) = match condition {
            FloatCondition::Equal => (Flags::PARITY.negated(), Arithmetic::And),
            FloatCondition::NotEqual => (Flags::PARITY, Arithmetic::Or),
            _ => return,
        };
        self.set_from_flags(parity, scratch_besides(to));
        self.apply(combine, W32, to, SCRATCH.into());
    }

    /// A NaN sets the flags for equal, below and parity all at once. So "less" is asked as "above"
    /// with the operands exchanged, and only `Equal` and `NotEqual` must look at parity as well.
    fn compare_f64(
        &mut self,
        condition: FloatCondition,
        left: FloatRegister,
        right: FloatOperand,
    ) -> Flags {
        use FloatCondition::*;
        match (
            matches!(condition, Less | NotLess | LessOrEqual | NotLessOrEqual),
            right,
        ) {
            (false, _) => self.encoder.sse(Sse::Ucomisd, left, right.into()),
            (true, FloatOperand::Register(right)) => {
                self.encoder.sse(Sse::Ucomisd, right, left.into())
            }
            (true, FloatOperand::Memory(right)) => {
                self.load_f64(float_scratch_besides(left), right);
                self.encoder.sse(Sse::Ucomisd, FLOAT_SCRATCH, left.into());
            }
        }
        match condition {
            Equal | EqualOrUnordered => Flags::EQUAL,
            NotEqual | LessOrGreater => Flags::NOT_EQUAL,
            Less | Greater => Flags::ABOVE,
            NotLess | NotGreater => Flags::BELOW_OR_EQUAL,
            LessOrEqual | GreaterOrEqual => Flags::ABOVE_OR_EQUAL,
            NotLessOrEqual | NotGreaterOrEqual => Flags::BELOW,
            Ordered => Flags::PARITY.negated(),
            Unordered => Flags::PARITY,
        }
    }
}

/// Conversions. One that branches has overwritten its destination.
impl MacroAssembler {
    pub fn i32_to_f64(&mut self, to: FloatRegister, from: impl Into<Operand>) {
        let from = self.place(W32, from.into());
        self.constant_f64(to, 0.0);
        self.encoder.cvtsi2sd(W32, to, from);
    }

    pub fn u32_to_f64(&mut self, to: FloatRegister, from: impl Into<Operand>) {
        self.mov(W32, SCRATCH, from);
        self.i64_to_f64(to, SCRATCH);
    }

    pub fn i64_to_f64(&mut self, to: FloatRegister, from: impl Into<Operand>) {
        let from = self.place(W64, from.into());
        self.constant_f64(to, 0.0);
        self.encoder.cvtsi2sd(W64, to, from);
    }

    /// Rounds towards zero, and branches for NaN or a result that is no `i32`.
    pub fn truncate_f64_to_i32(&mut self, to: Register, from: FloatRegister, failure: Label) {
        let wide = scratch_besides(to);
        self.encoder.cvttsd2si(W64, wide, from.into());
        self.sign_extend(W32, W64, to, wide);
        self.branch(Condition::NotEqual, W64, to, wide, failure);
        self.mov(W32, to, wide);
    }

    /// Rounds towards zero, and branches for NaN or a magnitude of 2^63 or more. The low half of
    /// the result is JavaScript's `ToInt32`.
    pub fn truncate_f64_to_i64(&mut self, to: Register, from: FloatRegister, failure: Label) {
        self.encoder.cvttsd2si(W64, to, from.into());
        // Failure gives the least integer, the only one from which 1 cannot be subtracted.
        self.apply(Arithmetic::Cmp, W64, to, 1.into());
        self.encoder.jcc(Flags::OVERFLOW, failure);
    }

    /// Converts, and branches unless the value is exactly an `i32`, which -0 is not.
    pub fn f64_to_i32_exact(&mut self, to: Register, from: FloatRegister, failure: Label) {
        self.convert_and_back(to, from);
        // Comparing bits catches fractions, NaN and -0 with one branch.
        self.encoder.sse(Sse::Xorps, FLOAT_SCRATCH, from.into());
        self.f64_to_bits(scratch_besides(to), FLOAT_SCRATCH);
        self.branch(Condition::NotEqual, W64, SCRATCH, 0, failure);
    }

    /// As [`Self::f64_to_i32_exact`], but -0 converts to 0.
    pub fn f64_to_i32_exact_or_minus_zero(
        &mut self,
        to: Register,
        from: FloatRegister,
        failure: Label,
    ) {
        self.convert_and_back(to, from);
        self.branch_f64(FloatCondition::NotEqual, FLOAT_SCRATCH, from, failure);
    }

    fn convert_and_back(&mut self, to: Register, from: FloatRegister) {
        self.encoder.cvttsd2si(W32, to, from.into());
        self.i32_to_f64(float_scratch_besides(from), to);
    }
}
