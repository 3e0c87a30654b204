//! Integer moves between registers, memory and the stack.

use super::{MacroAssembler, encodable, scratch_besides};
use crate::x64::Arithmetic;
use crate::x64::roles::SCRATCH;
use crate::{Address, Operand, Register, W8, W16, W32, W64, Width};

impl MacroAssembler {
    /// Copies the low `width` bits of a register, constant or memory, and zero-extends them.
    #[inline]
    pub fn mov(&mut self, width: Width, to: Register, from: impl Into<Operand>) {
        match from.into() {
            Operand::Immediate(0) => self.encoder.arithmetic(Arithmetic::Xor, W32, to, to.into()),
            from => self.move_keeping_flags(width, to, from),
        }
    }

    #[inline]
    pub(super) fn move_keeping_flags(&mut self, width: Width, to: Register, from: Operand) {
        let place = match from {
            Operand::Immediate(value) => {
                let mask = u64::MAX >> (64 - width.bits());
                return self.encoder.mov_immediate(to, value & mask as i64);
            }
            Operand::Register(from) if from == to && width == W64 => return,
            Operand::Register(from) => from.into(),
            Operand::Memory(address) => address.into(),
        };
        match width {
            W8 | W16 => self.encoder.movzx(width, to, place),
            W32 | W64 => self.encoder.mov(width, to, place),
        }
    }

    /// Prepares `to` for a two-address instruction, which will clear the upper half itself.
    #[inline]
    pub(super) fn move_unless_same(&mut self, width: Width, to: Register, from: Operand) {
        if from != Operand::Register(to) {
            self.mov(width, to, from);
        }
    }

    /// Loads `width` bits and zero-extends them.
    #[inline]
    pub fn load(&mut self, width: Width, to: Register, from: Address) {
        self.mov(width, to, from);
    }

    /// Copies or loads `from_width` bits, and sign-extends them to `to_width`, 32 or 64.
    #[inline]
    pub fn sign_extend(
        &mut self,
        from_width: Width,
        to_width: Width,
        to: Register,
        from: impl Into<Operand>,
    ) {
        match from.into() {
            Operand::Immediate(value) => self.mov(to_width, to, from_width.sign_extend(value)),
            from if from_width >= to_width => self.mov(to_width, to, from),
            from => {
                let place = self.place(from_width, from);
                self.encoder.movsx(from_width, to_width, to, place);
            }
        }
    }

    /// Stores the low `width` bits of a register, constant or other memory.
    #[inline]
    pub fn store(&mut self, width: Width, to: Address, from: impl Into<Operand>) {
        let from = from.into();
        if let Operand::Immediate(value) = from
            && let Some(value) = encodable(width, value)
        {
            return self.encoder.mov_store_immediate(width, to, value);
        }
        let from = self.in_register(width, from, to);
        self.encoder.mov_store(width, to, from);
    }

    /// Computes an address without reading it. At 32 bits, this is wrapping arithmetic.
    #[inline]
    pub fn lea(&mut self, width: Width, to: Register, address: Address) {
        self.encoder.lea(width, to, address);
    }

    /// Exchanges all 64 bits of two registers.
    pub fn swap(&mut self, first: Register, second: Register) {
        self.encoder.xchg(W64, first, second);
    }

    /// Pushes 64 bits.
    #[inline]
    pub fn push(&mut self, value: impl Into<Operand>) {
        self.is_pair_open ^= true;
        match value.into() {
            Operand::Register(register) => self.encoder.push(register),
            Operand::Memory(address) => self.encoder.push_memory(address),
            Operand::Immediate(value) => match encodable(W64, value) {
                Some(value) => self.encoder.push_immediate(value),
                None => {
                    self.encoder.mov_immediate(SCRATCH, value);
                    self.encoder.push(SCRATCH);
                }
            },
        }
    }

    #[inline]
    pub fn pop(&mut self, to: Register) {
        self.is_pair_open ^= true;
        self.encoder.pop(to);
    }

    /// Sets bit `index % 8` of the byte `index / 8` past `bitmap`. All 64 bits of the index count,
    /// and the bitmap is a whole number of 64-bit words.
    pub fn set_bit(&mut self, bitmap: Address, index: Register) {
        self.encoder.bts(W64, bitmap.into(), index);
    }

    /// Loads `width` bits from the byte `index * scale` past a label, and zero-extends them.
    pub fn load_from_table(
        &mut self,
        width: Width,
        to: Register,
        table: crate::Label,
        index: Register,
        scale: u8,
    ) {
        let base = scratch_besides(index);
        self.label_address(base, table);
        self.load(width, to, base.indexed(index, scale, 0));
    }
}
