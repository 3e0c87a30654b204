//! Integer comparisons at any width, each fused with the branch or value that it decides.

use super::{MacroAssembler, encodable, scratch_besides};
use crate::x64::{Arithmetic, Flags};
use crate::{Condition, Label, Operand, Register, Test, W8, W32, Width};

impl MacroAssembler {
    /// Branches if `left condition right`.
    #[inline]
    pub fn branch(
        &mut self,
        condition: Condition,
        width: Width,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        label: Label,
    ) {
        let flags = self.compare(condition, width, left.into(), right.into());
        self.encoder.jcc(flags, label);
    }

    /// Branches on whether `value & mask` is zero.
    #[inline]
    pub fn branch_test(
        &mut self,
        test: Test,
        width: Width,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
        label: Label,
    ) {
        self.test(width, value.into(), mask.into());
        self.encoder.jcc(test.into(), label);
    }

    /// Branches on the bit of `bits` whose number is `index` modulo the width, 32 or 64.
    pub fn branch_bit(
        &mut self,
        test: Test,
        width: Width,
        bits: impl Into<Operand>,
        index: Register,
        label: Label,
    ) {
        let bits = self.in_register(width, bits.into(), index);
        self.encoder.bt(width, bits.into(), index);
        let flags = if test == Test::Zero {
            Flags::ABOVE_OR_EQUAL
        } else {
            Flags::BELOW
        };
        self.encoder.jcc(flags, label);
    }

    /// Sets `to` to 1 if `left condition right`, and to 0 if not.
    pub fn compare_set(
        &mut self,
        condition: Condition,
        width: Width,
        to: Register,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) {
        let flags = self.compare(condition, width, left.into(), right.into());
        self.set_from_flags(flags, to);
    }

    /// Sets `to` to 1 if `value & mask` passes the test, and to 0 if not.
    pub fn test_set(
        &mut self,
        test: Test,
        width: Width,
        to: Register,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
    ) {
        self.test(width, value.into(), mask.into());
        self.set_from_flags(test.into(), to);
    }

    /// `to = if left condition right { chosen } else { otherwise }`, without a branch. The first
    /// width is the comparison's and the second the result's. Both choices are read.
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
        self.select_from_flags(flags, width, to, chosen.into(), otherwise.into());
    }

    fn select_from_flags(
        &mut self,
        mut flags: Flags,
        width: Width,
        to: Register,
        mut chosen: Operand,
        mut otherwise: Operand,
    ) {
        debug_assert!(width >= W32);
        if chosen == Operand::Register(to) {
            (flags, chosen, otherwise) = (flags.negated(), otherwise, chosen);
        }
        if otherwise != Operand::Register(to) {
            if chosen.uses(to) {
                chosen = self.in_register(width, chosen, otherwise).into();
            }
            self.move_keeping_flags(width, to, otherwise);
        }
        if let Operand::Immediate(_) = chosen {
            scratch_besides(to);
        }
        let chosen = self.place(width, chosen);
        self.encoder.cmov(flags, width, to, chosen);
    }

    pub(super) fn set_from_flags(&mut self, flags: Flags, to: Register) {
        self.encoder.set(flags, to);
        self.encoder.movzx(W8, to, to.into());
    }

    #[inline]
    fn compare(
        &mut self,
        mut condition: Condition,
        width: Width,
        mut left: Operand,
        mut right: Operand,
    ) -> Flags {
        if let Operand::Immediate(_) = left {
            (condition, left, right) = (condition.commuted(), right, left);
        }
        match (left, right) {
            // This sets the flags as a comparison with zero does, and is shorter.
            (Operand::Register(left), Operand::Immediate(0)) => {
                self.encoder.test(width, left.into(), left)
            }
            (Operand::Register(left), _) => self.apply(Arithmetic::Cmp, width, left, right),
            (Operand::Memory(left), _) => self.update_memory(Arithmetic::Cmp, width, left, right),
            (Operand::Immediate(left), Operand::Immediate(right)) => {
                return self.compare_constants(condition, width, left, right);
            }
            (Operand::Immediate(_), _) => unreachable!("a lone immediate is on the right"),
        }
        condition.into()
    }

    /// Two wide constants would need two temporaries, so their order is worked out here.
    #[cold]
    fn compare_constants(
        &mut self,
        condition: Condition,
        width: Width,
        left: i64,
        right: i64,
    ) -> Flags {
        use Condition::{Above, AboveOrEqual, Below, BelowOrEqual};
        let (left, right) = (width.sign_extend(left), width.sign_extend(right));
        let order = match condition {
            Below | BelowOrEqual | Above | AboveOrEqual => (left as u64).cmp(&(right as u64)),
            _ => left.cmp(&right),
        };
        let stand_in = self.in_register(W32, (order as i32 + 1).into(), 0);
        self.apply(Arithmetic::Cmp, W32, stand_in, 1.into());
        condition.into()
    }

    /// Leaves the zero flag set if `value & mask` is zero.
    #[inline]
    fn test(&mut self, width: Width, mut value: Operand, mut mask: Operand) {
        if let (Operand::Immediate(left), Operand::Immediate(right)) = (value, mask) {
            (value, mask) = ((left & right).into(), (-1).into());
        } else if matches!(
            (value, mask),
            (Operand::Immediate(_), _) | (_, Operand::Memory(_))
        ) {
            (value, mask) = (mask, value);
        }
        let place = self.place(width, value);
        if let Operand::Immediate(bits) = mask {
            if let Ok(byte) = u8::try_from(bits) {
                return self.encoder.test_immediate(W8, place, byte.into());
            }
            if let Some(bits) = encodable(width, bits) {
                return self.encoder.test_immediate(width, place, bits);
            }
        }
        let mask = self.in_register(width, mask, value);
        self.encoder.test(width, place, mask);
    }
}
