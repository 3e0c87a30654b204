//! Integer arithmetic.

use super::MacroAssembler;
use crate::arm64::{
    Arithmetic, ArithmeticImmediate, Binary, BitMask, Branch, Flags, Logic, Transfer, Unary,
};
use crate::arm64::{FIRST, SECOND, THIRD, ZERO};
use crate::{Address, Label, Operand, Register, Test, W32, W64, Width};

/// Defines operations with two sources, each as a call of a method that takes an opcode first.
macro_rules! with_two_sources {
    ($($name:ident => $method:ident($operation:expr);)*) => {$(
        #[inline]
        pub fn $name(
            &mut self,
            width: Width,
            to: Register,
            left: impl Into<Operand>,
            right: impl Into<Operand>,
        ) {
            self.$method($operation, width, to, left.into(), right.into());
        }
    )*};
}

/// For a commutative operation: only its right operand can be an immediate.
#[inline]
pub(super) fn constant_last(left: Operand, right: Operand) -> (Operand, Operand) {
    match left {
        Operand::Immediate(_) => (right, left),
        _ => (left, right),
    }
}

/// Wrapping arithmetic, logic, shifts and division.
impl MacroAssembler {
    with_two_sources! {
        add => sum(Arithmetic::Add);
        sub => sum(Arithmetic::Sub);
        and => logic(Logic::And);
        or => logic(Logic::Orr);
        xor => logic(Logic::Eor);
        shift_left => shift(Binary::Lsl);
        shift_right_unsigned => shift(Binary::Lsr);
        shift_right_signed => shift(Binary::Asr);
        rotate_right => shift(Binary::Ror);
        div_signed => binary(Binary::Sdiv);
        div_unsigned => binary(Binary::Udiv);
        rem_signed => remainder(Binary::Sdiv);
        rem_unsigned => remainder(Binary::Udiv);
    }

    pub fn mul(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        let (left, right) = self.in_registers(width, left.into(), right.into());
        self.encoder.mul(width, to, left, right);
    }

    pub fn neg(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        let value = self.in_register(width, value.into(), FIRST);
        self.encoder
            .arithmetic(Arithmetic::Sub, width, to, ZERO, value, 0);
    }

    pub fn not(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        let value = self.in_register(width, value.into(), FIRST);
        self.encoder.mvn(width, to, value);
    }

    pub fn rotate_left(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        count: impl Into<Operand>,
    ) {
        match count.into() {
            Operand::Immediate(count) => self.rotate_right(width, to, value, count.wrapping_neg()),
            count => {
                self.neg(W32, SECOND, count);
                self.rotate_right(width, to, value, SECOND);
            }
        }
    }

    pub fn count_leading_zeros(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        self.unary(Unary::Clz, width, to, value.into());
    }

    pub fn count_trailing_zeros(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        self.unary(Unary::Rbit, width, to, value.into());
        self.encoder.unary(Unary::Clz, width, to, to);
    }

    pub fn reverse_bytes(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        self.unary(Unary::Rev, width, to, value.into());
    }

    #[inline]
    fn in_registers(
        &mut self,
        width: Width,
        left: Operand,
        right: Operand,
    ) -> (Register, Register) {
        (
            self.in_register(width, left, FIRST),
            self.in_register(width, right, SECOND),
        )
    }

    #[inline]
    pub(super) fn sum(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Register,
        left: Operand,
        right: Operand,
    ) {
        let (left, right) = match operation {
            Arithmetic::Add | Arithmetic::Adds => constant_last(left, right),
            Arithmetic::Sub | Arithmetic::Subs => (left, right),
        };
        let left = self.in_register_or_stack(width, left);
        match (operation, right) {
            (Arithmetic::Add, Operand::Immediate(value)) => {
                self.add_constant(width, to, left, value, SECOND)
            }
            (Arithmetic::Sub, Operand::Immediate(value)) => {
                self.add_constant(width, to, left, value.wrapping_neg(), SECOND)
            }
            (_, Operand::Immediate(value)) => {
                self.sum_with_constant(operation, width, to, left, value, SECOND)
            }
            _ => {
                let right = self.in_register(width, right, SECOND);
                self.encoder
                    .arithmetic(operation, width, to, left, right, 0);
            }
        }
        self.check_alignment(to);
    }

    /// Without flags to get right, a constant of 24 bits can be added in two steps.
    #[inline]
    pub(super) fn add_constant(
        &mut self,
        width: Width,
        to: Register,
        mut from: Register,
        value: i64,
        temporary: Register,
    ) {
        let mut value = width.sign_extend(value);
        if value == 0 {
            return self.copy(width, to, from);
        }
        let low = value % 0x1000;
        if value.unsigned_abs() < 1 << 24 && low != 0 && low != value {
            // Not in `to`: a signal may come at any time, so the stack pointer moves only once.
            self.sum_with_constant(
                Arithmetic::Add,
                width,
                temporary,
                from,
                value - low,
                temporary,
            );
            (from, value) = (temporary, low);
        }
        self.sum_with_constant(Arithmetic::Add, width, to, from, value, temporary);
    }

    #[inline]
    fn sum_with_constant(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Register,
        left: Register,
        value: i64,
        temporary: Register,
    ) {
        let value = width.sign_extend(value);
        if let Some(magnitude) = ArithmeticImmediate::new(value.unsigned_abs()) {
            let operation = if value < 0 {
                operation.opposite()
            } else {
                operation
            };
            return self
                .encoder
                .arithmetic_immediate(operation, width, to, left, magnitude);
        }
        debug_assert_ne!(left, temporary);
        self.constant(width, temporary, value);
        self.encoder
            .arithmetic(operation, width, to, left, temporary, 0);
    }

    #[inline]
    pub(super) fn logic(
        &mut self,
        operation: Logic,
        width: Width,
        to: Register,
        left: Operand,
        right: Operand,
    ) {
        let (left, right) = constant_last(left, right);
        let left = self.in_register(width, left, FIRST);
        if let Operand::Immediate(value) = right
            && let Some(mask) = BitMask::new(width, value as u64)
        {
            self.encoder
                .logic_immediate(operation, width, to, left, mask);
        } else {
            let right = self.in_register_or_zero(width, right, SECOND);
            self.encoder.logic(operation, width, to, left, right);
        }
        self.check_alignment(to);
    }

    #[inline]
    fn shift(
        &mut self,
        operation: Binary,
        width: Width,
        to: Register,
        value: Operand,
        count: Operand,
    ) {
        match count {
            Operand::Immediate(count) => match count as u32 % width.bits() {
                0 => self.mov(width, to, value),
                count => {
                    let value = self.in_register(width, value, FIRST);
                    self.encoder
                        .shift_immediate(operation, width, to, value, count);
                }
            },
            _ => {
                let value = self.in_register(width, value, FIRST);
                let count = self.in_register(W32, count, SECOND);
                self.encoder.binary(operation, width, to, value, count);
            }
        }
    }

    fn unary(&mut self, operation: Unary, width: Width, to: Register, value: Operand) {
        let value = self.in_register(width, value, FIRST);
        self.encoder.unary(operation, width, to, value);
    }

    fn binary(
        &mut self,
        operation: Binary,
        width: Width,
        to: Register,
        left: Operand,
        right: Operand,
    ) {
        let (left, right) = self.in_registers(width, left, right);
        self.encoder.binary(operation, width, to, left, right);
    }

    fn remainder(
        &mut self,
        division: Binary,
        width: Width,
        to: Register,
        left: Operand,
        right: Operand,
    ) {
        let (left, right) = self.in_registers(width, left, right);
        self.encoder.binary(division, width, THIRD, left, right);
        self.encoder.msub(width, to, THIRD, right, left);
    }
}

/// Signed arithmetic that branches on overflow.
impl MacroAssembler {
    #[inline]
    pub fn add_branch_overflow(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        overflow: Label,
    ) {
        self.sum(Arithmetic::Adds, width, to, left.into(), right.into());
        self.branch_on(Branch::Flags(Flags::OVERFLOW), overflow);
    }

    #[inline]
    pub fn sub_branch_overflow(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        overflow: Label,
    ) {
        self.sum(Arithmetic::Subs, width, to, left.into(), right.into());
        self.branch_on(Branch::Flags(Flags::OVERFLOW), overflow);
    }

    /// Multiplication sets no flags. It fits if the upper half of the whole product is only a sign.
    pub fn mul_branch_overflow(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        overflow: Label,
    ) {
        let (left, right) = self.in_registers(width, left.into(), right.into());
        if width == W32 {
            self.encoder.smull(THIRD, left, right);
            self.copy(W32, to, THIRD);
            self.encoder
                .arithmetic_sign_extended(Arithmetic::Subs, ZERO, THIRD, THIRD);
        } else {
            self.encoder.smulh(THIRD, left, right);
            self.encoder.mul(W64, to, left, right);
            self.encoder
                .shift_immediate(Binary::Asr, W64, FIRST, to, 63);
            self.encoder
                .arithmetic(Arithmetic::Subs, W64, ZERO, THIRD, FIRST, 0);
        }
        self.branch_on(Branch::Flags(Flags::EQUAL.negated()), overflow);
    }

    pub fn neg_branch_overflow(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        overflow: Label,
    ) {
        let value = self.in_register(width, value.into(), FIRST);
        self.encoder
            .arithmetic(Arithmetic::Subs, width, to, ZERO, value, 0);
        self.branch_on(Branch::Flags(Flags::OVERFLOW), overflow);
    }
}

/// Updates of memory in place.
impl MacroAssembler {
    #[inline]
    pub fn add_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Self::add, width, address, value.into());
    }

    #[inline]
    pub fn sub_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Self::sub, width, address, value.into());
    }

    #[inline]
    pub fn and_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Self::and, width, address, value.into());
    }

    #[inline]
    pub fn or_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Self::or, width, address, value.into());
    }

    #[inline]
    pub fn sub_memory_branch_negative(
        &mut self,
        width: Width,
        address: Address,
        value: impl Into<Operand>,
        negative: Label,
    ) {
        self.sub_memory(width, address, value);
        let sign = width.bits() as u8 - 1;
        self.branch_on(Branch::Bit(Test::NonZero, FIRST, sign), negative);
    }

    /// Leaves the new value in `FIRST`.
    #[inline]
    fn update_memory(
        &mut self,
        operation: impl FnOnce(&mut Self, Width, Register, Register, Operand),
        width: Width,
        address: Address,
        mut value: Operand,
    ) {
        if let Operand::Memory(_) = value {
            value = self.in_register(width, value, SECOND).into();
        }
        let mode = self.reach(Transfer::Load(width), address, THIRD);
        self.encoder
            .transfer(Transfer::Load(width), FIRST.code(), mode);
        operation(self, width.max(W32), FIRST, FIRST, value);
        self.encoder
            .transfer(Transfer::Store(width), FIRST.code(), mode);
    }
}
