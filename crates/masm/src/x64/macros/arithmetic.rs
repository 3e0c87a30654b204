//! Integer arithmetic: three-address operations on a two-address CPU with fixed-register quirks.

use super::{MacroAssembler, encodable, scratch_besides};
use crate::x64::roles::{SCRATCH, STACK_POINTER};
use crate::x64::{Arithmetic, BitScan, Flags, RAX, RCX, RDX, Shift, Unary};
use crate::{Address, Label, Operand, Register, W32, W64, Width};

/// Wrapping arithmetic and logic.
impl MacroAssembler {
    #[inline]
    pub fn add(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        let (left, right) = (left.into(), right.into());
        if !self.add_by_lea(width, to, left, right) {
            self.binary(Arithmetic::Add, width, to, left, right);
        }
    }

    #[inline]
    pub fn sub(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        match right.into() {
            Operand::Immediate(value) => self.add(width, to, left, value.wrapping_neg()),
            right => self.binary(Arithmetic::Sub, width, to, left.into(), right),
        }
    }

    #[inline]
    pub fn and(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.binary(Arithmetic::And, width, to, left.into(), right.into());
    }

    #[inline]
    pub fn or(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.binary(Arithmetic::Or, width, to, left.into(), right.into());
    }

    #[inline]
    pub fn xor(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.binary(Arithmetic::Xor, width, to, left.into(), right.into());
    }

    #[inline]
    pub fn mul(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.multiply(width, to, left.into(), right.into());
    }

    #[inline]
    pub fn neg(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        self.move_unless_same(width, to, value.into());
        self.encoder.unary(Unary::Neg, width, to.into());
    }

    #[inline]
    pub fn not(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        self.move_unless_same(width, to, value.into());
        self.encoder.unary(Unary::Not, width, to.into());
    }

    /// `lea` adds into a third register in one instruction.
    #[inline]
    fn add_by_lea(&mut self, width: Width, to: Register, left: Operand, right: Operand) -> bool {
        let address = match (left, right) {
            (Operand::Register(left), _) if left == to => return false,
            (Operand::Register(left), Operand::Register(right))
                if right != to && right != STACK_POINTER =>
            {
                left.indexed(right, 1, 0)
            }
            (Operand::Register(left), Operand::Immediate(value)) => match encodable(width, value) {
                Some(value) => left.at(value),
                None => return false,
            },
            _ => return false,
        };
        self.encoder.lea(width, to, address);
        true
    }

    /// Computes `to = left operation right`, and leaves the operation's flags.
    #[inline]
    fn binary(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Register,
        mut left: Operand,
        mut right: Operand,
    ) {
        debug_assert!(width >= W32);
        if operation != Arithmetic::Sub && better_swapped(to, left, right) {
            (left, right) = (right, left);
        }
        let result = self.start_two_address(width, to, left, right);
        self.apply(operation, width, result, right);
        self.move_keeping_flags(W64, to, result.into());
    }

    /// Puts `left` in `to`, or in the scratch register if that would destroy `right`.
    #[inline]
    fn start_two_address(
        &mut self,
        width: Width,
        to: Register,
        left: Operand,
        right: Operand,
    ) -> Register {
        if left == Operand::Register(to) {
            return to;
        }
        let result = if right.uses(to) {
            scratch_besides(right)
        } else {
            to
        };
        self.move_unless_same(width, result, left);
        result
    }

    /// The two-address instruction `to operation= value`.
    #[inline]
    pub(super) fn apply(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Register,
        value: Operand,
    ) {
        let place = match value {
            Operand::Immediate(constant) => match encodable(width, constant) {
                Some(constant) => {
                    return self.encoder.arithmetic_immediate(
                        operation,
                        width,
                        to.into(),
                        constant,
                    );
                }
                None => self.in_register(width, value, to).into(),
            },
            _ => self.place(width, value),
        };
        self.encoder.arithmetic(operation, width, to, place);
    }

    fn multiply(&mut self, width: Width, to: Register, mut left: Operand, mut right: Operand) {
        if better_swapped(to, left, right) {
            (left, right) = (right, left);
        }
        if let Operand::Immediate(value) = right
            && let Some(value) = encodable(width, value)
        {
            let left = self.place(width, left);
            return self.encoder.imul_immediate(width, to, left, value);
        }
        let result = self.start_two_address(width, to, left, right);
        let right = match right {
            Operand::Memory(address) => address.into(),
            _ => self.in_register(width, right, result).into(),
        };
        self.encoder.imul(width, result, right);
        self.move_keeping_flags(W64, to, result.into());
    }
}

/// Whether a commutative operation takes fewer instructions with its operands exchanged.
#[inline]
fn better_swapped(to: Register, left: Operand, right: Operand) -> bool {
    matches!(left, Operand::Immediate(_)) || (right.uses(to) && left != Operand::Register(to))
}

/// Signed arithmetic that branches on overflow. `to` holds the wrapped result either way, so a
/// source that the branch needs must be in another register.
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
        self.binary(Arithmetic::Add, width, to, left.into(), right.into());
        self.encoder.jcc(Flags::OVERFLOW, overflow);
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
        self.binary(Arithmetic::Sub, width, to, left.into(), right.into());
        self.encoder.jcc(Flags::OVERFLOW, overflow);
    }

    #[inline]
    pub fn mul_branch_overflow(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        overflow: Label,
    ) {
        self.mul(width, to, left, right);
        self.encoder.jcc(Flags::OVERFLOW, overflow);
    }

    #[inline]
    pub fn neg_branch_overflow(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        overflow: Label,
    ) {
        self.neg(width, to, value);
        self.encoder.jcc(Flags::OVERFLOW, overflow);
    }
}

/// Updates of memory in place, at any width. They are not atomic.
impl MacroAssembler {
    #[inline]
    pub fn add_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Arithmetic::Add, width, address, value.into());
    }

    #[inline]
    pub fn sub_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Arithmetic::Sub, width, address, value.into());
    }

    #[inline]
    pub fn and_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Arithmetic::And, width, address, value.into());
    }

    #[inline]
    pub fn or_memory(&mut self, width: Width, address: Address, value: impl Into<Operand>) {
        self.update_memory(Arithmetic::Or, width, address, value.into());
    }

    /// Subtracts from memory, and branches if the stored result is negative: for budgets.
    #[inline]
    pub fn sub_memory_branch_negative(
        &mut self,
        width: Width,
        address: Address,
        value: impl Into<Operand>,
        negative: Label,
    ) {
        self.sub_memory(width, address, value);
        self.encoder.jcc(Flags::SIGN, negative);
    }

    #[inline]
    pub(super) fn update_memory(
        &mut self,
        operation: Arithmetic,
        width: Width,
        address: Address,
        value: Operand,
    ) {
        if let Operand::Immediate(value) = value
            && let Some(value) = encodable(width, value)
        {
            return self
                .encoder
                .arithmetic_immediate(operation, width, address.into(), value);
        }
        let value = self.in_register(width, value, address);
        self.encoder
            .arithmetic_store(operation, width, address, value);
    }
}

/// Shifts and bit counts. A shift's count is taken modulo the width, as JavaScript's is.
impl MacroAssembler {
    /// Shifts zeros in from the right.
    #[inline]
    pub fn shift_left(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        count: impl Into<Operand>,
    ) {
        self.shift(Shift::Shl, width, to, value.into(), count.into());
    }

    /// Shifts zeros in from the left.
    #[inline]
    pub fn shift_right_unsigned(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        count: impl Into<Operand>,
    ) {
        self.shift(Shift::Shr, width, to, value.into(), count.into());
    }

    /// Shifts copies of the sign in from the left.
    #[inline]
    pub fn shift_right_signed(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        count: impl Into<Operand>,
    ) {
        self.shift(Shift::Sar, width, to, value.into(), count.into());
    }

    /// Moves the high bits round to the low end.
    #[inline]
    pub fn rotate_left(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        count: impl Into<Operand>,
    ) {
        self.shift(Shift::Rol, width, to, value.into(), count.into());
    }

    /// Moves the low bits round to the high end.
    #[inline]
    pub fn rotate_right(
        &mut self,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        count: impl Into<Operand>,
    ) {
        self.shift(Shift::Ror, width, to, value.into(), count.into());
    }

    #[inline]
    fn shift(
        &mut self,
        operation: Shift,
        width: Width,
        to: Register,
        value: Operand,
        count: Operand,
    ) {
        let Operand::Immediate(count) = count else {
            return self.shift_by_variable(operation, width, to, value, count);
        };
        match count as u8 % width.bits() as u8 {
            0 => self.mov(width, to, value),
            1 if operation == Shift::Shl && matches!(value, Operand::Register(_)) => {
                self.add(width, to, value, value)
            }
            count => {
                self.move_unless_same(width, to, value);
                self.encoder
                    .shift_immediate(operation, width, to.into(), count);
            }
        }
    }

    fn shift_by_variable(
        &mut self,
        operation: Shift,
        width: Width,
        to: Register,
        value: Operand,
        count: Operand,
    ) {
        if self.features.bmi2
            && !matches!(operation, Shift::Rol | Shift::Ror)
            && !matches!((value, count), (Operand::Immediate(_), Operand::Memory(_)))
        {
            let count = self.in_register(W32, count, value);
            let value = match value {
                Operand::Memory(address) => address.into(),
                _ => self.in_register(width, value, count).into(),
            };
            return self.encoder.shiftx(operation, width, to, value, count);
        }
        // The count has to be in `cl`, and `rcx` has to be put back unless it is the destination.
        if to != RCX && !count.uses(to) {
            self.move_unless_same(width, to, value);
            if count == Operand::Register(RCX) {
                return self.encoder.shift_by_cl(operation, width, to.into());
            }
            debug_assert_ne!(to, SCRATCH);
            self.mov(W64, scratch_besides(count), RCX);
            self.mov(W32, RCX, count);
            self.encoder.shift_by_cl(operation, width, to.into());
            return self.mov(W64, RCX, SCRATCH);
        }
        self.mov(width, scratch_besides(count), value);
        self.move_unless_same(W32, to, count);
        if to != RCX {
            self.swap(to, RCX);
        }
        self.encoder.shift_by_cl(operation, width, SCRATCH.into());
        self.mov(W64, RCX, to);
        self.mov(width, to, SCRATCH);
    }

    /// Gives the width for zero.
    pub fn count_leading_zeros(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        let value = self.place(width, value.into());
        if self.features.lzcnt {
            return self.encoder.bit_scan(BitScan::Lzcnt, width, to, value);
        }
        // `bsr` gives the highest bit's index, whose complement is the count.
        self.encoder.bit_scan(BitScan::Bsr, width, to, value);
        self.replace_if_scanned_zero(to, 2 * width.bits() - 1);
        self.xor(W32, to, to, width.bits() - 1);
    }

    /// Gives the width for zero.
    pub fn count_trailing_zeros(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        let value = self.place(width, value.into());
        if self.features.bmi1 {
            return self.encoder.bit_scan(BitScan::Tzcnt, width, to, value);
        }
        self.encoder.bit_scan(BitScan::Bsf, width, to, value);
        self.replace_if_scanned_zero(to, width.bits());
    }

    fn replace_if_scanned_zero(&mut self, to: Register, replacement: u32) {
        let replacement = self.in_register(W32, replacement.into(), to);
        self.encoder.cmov(Flags::EQUAL, W32, to, replacement.into());
    }

    pub fn reverse_bytes(&mut self, width: Width, to: Register, value: impl Into<Operand>) {
        debug_assert!(width >= W32);
        self.move_unless_same(width, to, value.into());
        self.encoder.bswap(width, to);
    }
}

/// Division, rounding towards zero. The caller rules out a zero divisor and, if signed, the least
/// integer divided by -1: both trap.
impl MacroAssembler {
    #[inline]
    pub fn div_signed(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.divide(Unary::Idiv, RAX, width, to, left.into(), right.into());
    }

    #[inline]
    pub fn div_unsigned(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.divide(Unary::Div, RAX, width, to, left.into(), right.into());
    }

    #[inline]
    pub fn rem_signed(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.divide(Unary::Idiv, RDX, width, to, left.into(), right.into());
    }

    #[inline]
    pub fn rem_unsigned(
        &mut self,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        self.divide(Unary::Div, RDX, width, to, left.into(), right.into());
    }

    /// The CPU divides `rdx:rax`, and leaves the quotient in `rax` and the remainder in `rdx`.
    fn divide(
        &mut self,
        operation: Unary,
        result: Register,
        width: Width,
        to: Register,
        mut left: Operand,
        right: Operand,
    ) {
        let divisor = match right {
            Operand::Register(register) if register != RAX && register != RDX => register,
            _ => {
                self.mov(width, scratch_besides(left), right);
                SCRATCH
            }
        };
        let saved = [RAX, RDX].into_iter().filter(|&register| register != to);
        for register in saved.clone() {
            self.push(register);
            if let Operand::Memory(address) = &mut left
                && address.base == STACK_POINTER
            {
                *address = address.offset(8);
            }
        }
        self.move_unless_same(width, RAX, left);
        match operation {
            Unary::Idiv => self.encoder.extend_dividend(width),
            _ => self.mov(W32, RDX, 0),
        }
        self.encoder.unary(operation, width, divisor.into());
        self.move_unless_same(width, to, result.into());
        for register in saved.rev() {
            self.pop(register);
        }
    }
}
