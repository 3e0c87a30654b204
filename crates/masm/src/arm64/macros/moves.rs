//! Integer moves between registers, memory and the stack, and the ways to reach an address.

use super::MacroAssembler;
use crate::arm64::{
    Arithmetic, ArithmeticImmediate, Binary, BitMask, Logic, Mode, MoveWide, Transfer,
};
use crate::arm64::{FIRST, SECOND, SP, THIRD, ZERO};
use crate::{Address, Label, Operand, Register, W8, W16, W32, W64, Width};

impl MacroAssembler {
    #[inline]
    pub fn mov(&mut self, width: Width, to: Register, from: impl Into<Operand>) {
        match from.into() {
            from if to == SP => {
                let from = self.in_register(width, from, FIRST);
                self.copy(W64, SP, from);
                self.check_alignment(SP);
            }
            Operand::Register(from) => self.copy(width, to, from),
            Operand::Immediate(value) => self.constant(width, to, value),
            Operand::Memory(from) => self.transfer(Transfer::Load(width), to.code(), from, FIRST),
        }
    }

    #[inline]
    pub fn load(&mut self, width: Width, to: Register, from: Address) {
        self.mov(width, to, from);
    }

    #[inline]
    pub fn sign_extend(
        &mut self,
        from_width: Width,
        to_width: Width,
        to: Register,
        from: impl Into<Operand>,
    ) {
        match from.into() {
            Operand::Immediate(value) => self.constant(to_width, to, from_width.sign_extend(value)),
            from if from_width >= to_width => self.mov(to_width, to, from),
            Operand::Register(from) => self.encoder.sign_extend(from_width, to_width, to, from),
            Operand::Memory(from) => self.transfer(
                Transfer::LoadSigned(from_width, to_width),
                to.code(),
                from,
                FIRST,
            ),
        }
    }

    #[inline]
    pub fn store(&mut self, width: Width, to: Address, from: impl Into<Operand>) {
        let from = self.in_register_or_zero(width, from.into(), SECOND);
        self.transfer(Transfer::Store(width), from.code(), to, FIRST);
    }

    #[inline]
    pub fn lea(&mut self, width: Width, to: Register, address: Address) {
        let Address {
            mut base,
            displacement,
            ..
        } = address;
        if let Some(index) = address.index {
            let sum = if displacement == 0 { to } else { FIRST };
            self.encoder.arithmetic(
                Arithmetic::Add,
                width,
                sum,
                base,
                index,
                address.scale.ilog2(),
            );
            base = sum;
        }
        if address.index.is_none() || displacement != 0 {
            self.add_constant(width, to, base, displacement.into(), SECOND);
        }
        self.check_alignment(to);
    }

    pub fn swap(&mut self, first: Register, second: Register) {
        self.copy(W64, FIRST, first);
        self.copy(W64, first, second);
        self.copy(W64, second, FIRST);
    }

    /// The first of a pair makes room for both. The second joins its instruction if it follows at once.
    #[inline]
    pub fn push(&mut self, value: impl Into<Operand>) {
        let value = self.in_register_or_zero(W64, value.into(), FIRST);
        if !self.is_pair_open {
            self.encoder.push_pair(ZERO, value);
        } else if !self.encoder.complete_push(value) {
            self.encoder
                .transfer(Transfer::Store(W64), value.code(), Mode::Offset(SP, 0));
        }
        self.is_pair_open ^= true;
    }

    #[inline]
    pub fn pop(&mut self, to: Register) {
        if self.is_pair_open {
            self.encoder.pop_pair(ZERO, to);
        } else {
            self.load(W64, to, SP.at(0));
        }
        self.is_pair_open ^= true;
    }

    pub fn set_bit(&mut self, bitmap: Address, index: Register) {
        let (word, bit, bits) = (FIRST, SECOND, THIRD);
        self.lea(W64, word, bitmap);
        self.encoder
            .shift_immediate(Binary::Lsr, W64, bits, index, 6);
        self.encoder
            .arithmetic(Arithmetic::Add, W64, word, word, bits, 3);
        self.constant(W64, bit, 1);
        self.encoder.binary(Binary::Lsl, W64, bit, bit, index);
        self.encoder
            .transfer(Transfer::Load(W64), bits.code(), Mode::Offset(word, 0));
        self.encoder.logic(Logic::Orr, W64, bits, bits, bit);
        self.encoder
            .transfer(Transfer::Store(W64), bits.code(), Mode::Offset(word, 0));
    }

    pub fn load_from_table(
        &mut self,
        width: Width,
        to: Register,
        table: Label,
        index: Register,
        scale: u8,
    ) {
        self.label_address(THIRD, table);
        self.load(width, to, THIRD.indexed(index, scale, 0));
    }
}

/// Operands and addresses. None of these changes the flags.
impl MacroAssembler {
    /// The operand in a register that any instruction can name: its own, or `temporary`.
    #[inline]
    pub(super) fn in_register(
        &mut self,
        width: Width,
        operand: Operand,
        temporary: Register,
    ) -> Register {
        match operand {
            Operand::Register(SP) => self.copy(W64, temporary, SP),
            Operand::Register(register) => return register,
            Operand::Immediate(value) => self.constant(width, temporary, value),
            Operand::Memory(address) => {
                self.transfer(Transfer::Load(width), temporary.code(), address, temporary)
            }
        }
        temporary
    }

    #[inline]
    pub(super) fn in_register_or_zero(
        &mut self,
        width: Width,
        operand: Operand,
        temporary: Register,
    ) -> Register {
        match operand {
            Operand::Immediate(0) => ZERO,
            _ => self.in_register(width, operand, temporary),
        }
    }

    /// For the left operand of an addition or a subtraction, which may be the stack pointer.
    #[inline]
    pub(super) fn in_register_or_stack(&mut self, width: Width, operand: Operand) -> Register {
        match operand {
            Operand::Register(register) => self.readable(register),
            _ => self.in_register(width, operand, FIRST),
        }
    }

    /// The stack pointer is a word too low while a pair is open.
    #[inline]
    fn readable(&self, register: Register) -> Register {
        if register == SP {
            self.check_pairs();
        }
        register
    }

    #[inline]
    pub(super) fn copy(&mut self, width: Width, to: Register, from: Register) {
        match width {
            W64 if to == from => {}
            W8 | W16 => self.encoder.zero_extend(width, to, from),
            _ if to == SP || self.readable(from) == SP => self.encoder.arithmetic_immediate(
                Arithmetic::Add,
                width,
                to,
                from,
                ArithmeticImmediate::ZERO,
            ),
            _ => self.encoder.logic(Logic::Orr, width, to, ZERO, from),
        }
    }

    /// Builds the low `width` bits of a constant, sixteen at a time unless they make a bit mask.
    pub(super) fn constant(&mut self, width: Width, to: Register, value: i64) {
        let value = value as u64 & u64::MAX >> (64 - width.bits());
        let width = if value >> 32 == 0 { W32 } else { W64 };
        let halves = (0..width.bits() / 16).map(|index| (index, (value >> (16 * index)) as u16));
        let unlike = |filler| halves.clone().filter(move |&(_, half)| half != filler);
        let (first, filler) = match unlike(u16::MAX).count() < unlike(0).count() {
            true => (MoveWide::Movn, u16::MAX),
            false => (MoveWide::Movz, 0),
        };
        if unlike(filler).count() > 1
            && let Some(mask) = BitMask::new(width, value)
        {
            return self
                .encoder
                .logic_immediate(Logic::Orr, width, to, ZERO, mask);
        }
        let mut needed = unlike(filler);
        let (index, half) = needed.next().unwrap_or((0, filler));
        self.encoder
            .move_wide(first, width, to, half ^ filler, index);
        for (index, half) in needed {
            self.encoder
                .move_wide(MoveWide::Movk, width, to, half, index);
        }
    }

    #[inline]
    pub(super) fn transfer(
        &mut self,
        transfer: Transfer,
        number: u8,
        address: Address,
        temporary: Register,
    ) {
        let mode = self.reach(transfer, address, temporary);
        self.encoder.transfer(transfer, number, mode);
    }

    /// Computes as much of an address in `temporary` as the instruction has no room for.
    #[inline]
    pub(super) fn reach(
        &mut self,
        transfer: Transfer,
        address: Address,
        temporary: Register,
    ) -> Mode {
        let (mut base, mut offset) = (self.readable(address.base), address.displacement);
        if !Mode::fits(transfer, offset) {
            let is_addend =
                |part: i32| ArithmeticImmediate::new(part.unsigned_abs().into()).is_some();
            let low = offset & 0xFFF;
            let low = if Mode::fits(transfer, low) && is_addend(offset - low) {
                low
            } else {
                0
            };
            if address.index.is_none() && !is_addend(offset - low) {
                self.constant(W64, temporary, offset.into());
                return Mode::Indexed(base, temporary, false);
            }
            self.add_constant(W64, temporary, base, (offset - low).into(), temporary);
            (base, offset) = (temporary, low);
        }
        let Some(index) = address.index else {
            return Mode::Offset(base, offset);
        };
        let shift = address.scale.ilog2();
        if offset == 0 && (shift == 0 || shift == transfer.shift()) {
            return Mode::Indexed(base, index, shift != 0);
        }
        self.encoder
            .arithmetic(Arithmetic::Add, W64, temporary, base, index, shift);
        Mode::Offset(temporary, offset)
    }
}
