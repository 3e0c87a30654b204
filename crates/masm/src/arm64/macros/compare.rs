//! Integer comparisons at any width, each fused with the branch or value that it decides.

use super::MacroAssembler;
use super::arithmetic::constant_last;
use crate::arm64::{Arithmetic, Binary, Branch, FIRST, Flags, Logic, SECOND, Transfer, ZERO};
use crate::{Condition, Label, Operand, Register, Test, W32, Width};

fn low_bits(width: Width, value: i64) -> u64 {
    value as u64 & u64::MAX >> (64 - width.bits())
}

impl MacroAssembler {
    #[inline]
    pub fn branch(
        &mut self,
        condition: Condition,
        width: Width,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        label: Label,
    ) {
        use Condition::{Equal, GreaterOrEqual, Less, NotEqual};
        let (left, right) = (left.into(), right.into());
        let sign = 1_u64 << (width.bits() - 1);
        match (condition, right) {
            (Equal, Operand::Immediate(0)) => self.branch_test(Test::Zero, width, left, -1, label),
            (NotEqual, Operand::Immediate(0)) => {
                self.branch_test(Test::NonZero, width, left, -1, label)
            }
            (Less, Operand::Immediate(0)) => {
                self.branch_test(Test::NonZero, width, left, sign, label)
            }
            (GreaterOrEqual, Operand::Immediate(0)) => {
                self.branch_test(Test::Zero, width, left, sign, label)
            }
            _ => {
                let flags = self.compare(condition, width, left, right);
                self.branch_on(Branch::Flags(flags), label);
            }
        }
    }

    #[inline]
    pub fn branch_test(
        &mut self,
        test: Test,
        width: Width,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
        label: Label,
    ) {
        let (value, mask) = constant_last(value.into(), mask.into());
        let branch = match mask {
            Operand::Immediate(mask) if low_bits(width, mask).is_power_of_two() => {
                let value = self.in_register(width, value, FIRST);
                Branch::Bit(test, value, mask.trailing_zeros() as u8)
            }
            Operand::Immediate(mask) if low_bits(width, !mask) == 0 => {
                let value = self.widened(false, width, value, FIRST);
                Branch::Register(test, width.max(W32), self.in_register(width, value, FIRST))
            }
            _ => {
                self.test(width, value, mask);
                Branch::Flags(test.into())
            }
        };
        self.branch_on(branch, label);
    }

    pub fn branch_bit(
        &mut self,
        test: Test,
        width: Width,
        bits: impl Into<Operand>,
        index: Register,
        label: Label,
    ) {
        let bits = self.in_register(width, bits.into(), FIRST);
        self.encoder.binary(Binary::Lsr, width, FIRST, bits, index);
        self.branch_on(Branch::Bit(test, FIRST, 0), label);
    }

    pub fn compare_set(
        &mut self,
        condition: Condition,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        let flags = self.compare(condition, width, left.into(), right.into());
        self.encoder.cset(to, flags);
    }

    pub fn test_set(
        &mut self,
        test: Test,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
    ) {
        self.test(width, value.into(), mask.into());
        self.encoder.cset(to, test.into());
    }

    pub fn select(
        &mut self,
        condition: Condition,
        compare_width: Width,
        (left, right): (impl Into<Operand>, impl Into<Operand>),
        width: Width,
        to: Register,
        (chosen, otherwise): (impl Into<Operand>, impl Into<Operand>),
    ) {
        let flags = self.compare(condition, compare_width, left.into(), right.into());
        let chosen = self.in_register_or_zero(width, chosen.into(), FIRST);
        let otherwise = self.in_register_or_zero(width, otherwise.into(), SECOND);
        self.encoder.csel(width, to, chosen, otherwise, flags);
    }

    #[inline]
    fn compare(
        &mut self,
        mut condition: Condition,
        width: Width,
        mut left: Operand,
        mut right: Operand,
    ) -> Flags {
        use Condition::{Greater, GreaterOrEqual, Less, LessOrEqual};
        if let Operand::Immediate(_) = left {
            (condition, left, right) = (condition.commuted(), right, left);
        }
        let is_signed = matches!(condition, Less | LessOrEqual | Greater | GreaterOrEqual);
        let left = self.widened(is_signed, width, left, FIRST);
        let right = self.widened(is_signed, width, right, SECOND);
        self.sum(Arithmetic::Subs, width.max(W32), ZERO, left, right);
        condition.into()
    }

    /// Leaves the zero flag set if `value & mask` is zero.
    #[inline]
    fn test(&mut self, width: Width, value: Operand, mask: Operand) {
        let (value, mask) = constant_last(value, mask);
        let value = self.in_register(width, value, FIRST);
        let mask = self.widened(false, width, mask, SECOND);
        self.logic(Logic::Ands, width.max(W32), ZERO, value.into(), mask);
    }

    /// No instruction compares fewer than 32 bits, so a narrower operand is extended first.
    #[inline]
    fn widened(
        &mut self,
        is_signed: bool,
        width: Width,
        operand: Operand,
        temporary: Register,
    ) -> Operand {
        match (operand, is_signed) {
            _ if width >= W32 => return operand,
            (Operand::Immediate(value), true) => return width.sign_extend(value).into(),
            (Operand::Immediate(value), false) => return low_bits(width, value).into(),
            (Operand::Register(from), true) => {
                self.encoder.sign_extend(width, W32, temporary, from)
            }
            (Operand::Register(from), false) => self.encoder.zero_extend(width, temporary, from),
            (Operand::Memory(from), true) => self.transfer(
                Transfer::LoadSigned(width, W32),
                temporary.code(),
                from,
                temporary,
            ),
            (Operand::Memory(_), false) => _ = self.in_register(width, operand, temporary),
        }
        temporary.into()
    }
}
