//! One method for each AArch64 instruction form that the engine uses.

use super::references::{Arm64, Branch, Reference};
use super::{Arithmetic, Binary, Flags, FloatBinary, FloatUnary, Logic, MoveWide, Transfer, Unary};
use super::{ArithmeticImmediate, BitMask, FloatImmediate, SP, ZERO};
use crate::buffer::SiteKind;
use crate::{FloatRegister, Label, Register, W32, W64, Width};

/// Encodes instructions exactly as asked. Operands come in the manual's order, destination first.
pub type Encoder = crate::assembler::Encoder<Arm64>;

pub(super) const NO_OP: u32 = 0xD503_201F;
/// `stp _, _, [sp, #-16]!`
const PUSH_PAIR: u32 = 0xA9BF_03E0;
/// `ldp _, _, [sp], #16`
const POP_PAIR: u32 = 0xA8C1_03E0;

/// The addresses that a load or a store can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A base, and an offset that [`Mode::fits`].
    Offset(Register, i32),
    /// A base, an index, and whether that is scaled by the size of the access.
    Indexed(Register, Register, bool),
}

impl Mode {
    /// An offset has nine bits and a sign, or counts up to 4095 whole items.
    #[inline]
    pub fn fits(transfer: Transfer, offset: i32) -> bool {
        (-256..256).contains(&offset) || is_whole_items(transfer, offset)
    }
}

#[inline]
fn is_whole_items(transfer: Transfer, offset: i32) -> bool {
    offset & !(0xFFF << transfer.shift()) == 0
}

/// A field in which 31 is the zero register.
#[inline(always)]
#[track_caller]
pub(super) fn or_zero(register: Register) -> u32 {
    debug_assert_ne!(register, SP, "this form can't name the stack pointer");
    u32::from(register.code() & 31)
}

/// A field in which 31 is the stack pointer.
#[inline(always)]
#[track_caller]
fn or_stack(register: Register) -> u32 {
    debug_assert_ne!(register, ZERO, "this form can't name the zero register");
    register.code().into()
}

/// An instruction that sets the flags may drop its result; another may write the stack pointer.
#[inline(always)]
fn destination(sets_flags: bool, register: Register) -> u32 {
    if sets_flags {
        or_zero(register)
    } else {
        or_stack(register)
    }
}

#[inline(always)]
fn float(register: FloatRegister) -> u32 {
    register.code().into()
}

#[inline(always)]
#[track_caller]
pub(super) fn sized(width: Width, word: u32) -> u32 {
    debug_assert!(width >= W32);
    u32::from(width == W64) << 31 | word
}

/// The fields of a destination and two sources, where most forms have them.
#[inline(always)]
fn three(to: Register, left: Register, right: Register) -> u32 {
    or_zero(right) << 16 | or_zero(left) << 5 | or_zero(to)
}

/// Arithmetic whose right operand is extended in the way that `option` numbers.
#[inline]
fn extended(
    operation: Arithmetic,
    to: Register,
    left: Register,
    right: Register,
    option: u32,
) -> u32 {
    let fields =
        or_zero(right) << 16 | or_stack(left) << 5 | destination(operation.sets_flags(), to);
    0x0B20_0000 | (operation as u32) << 29 | option << 13 | fields
}

// The words that far references need too.

pub(super) fn sign_extended(
    operation: Arithmetic,
    to: Register,
    left: Register,
    right: Register,
) -> u32 {
    sized(W64, extended(operation, to, left, right, 0b110))
}

#[inline]
pub(super) fn move_wide(
    operation: MoveWide,
    width: Width,
    to: Register,
    bits: u16,
    index: u32,
) -> u32 {
    let fields = index << 21 | u32::from(bits) << 5 | or_zero(to);
    sized(width, 0x1280_0000) | (operation as u32) << 29 | fields
}

#[inline]
pub(super) fn jump_to_register(links: bool, target: Register) -> u32 {
    0xD61F_0000 | u32::from(links) << 21 | or_zero(target) << 5
}

/// Integers.
impl Encoder {
    #[inline(always)]
    fn put(&mut self, word: u32) {
        self.buffer.put_word(word);
    }

    /// `to = left operation (right << shift)`. With the stack pointer, the shift is at most 4.
    #[inline]
    pub fn arithmetic(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Register,
        left: Register,
        right: Register,
        shift: u32,
    ) {
        let word = if to == SP || left == SP {
            debug_assert!(shift <= 4);
            extended(operation, to, left, right, width as u32)
        } else {
            0x0B00_0000 | (operation as u32) << 29 | three(to, left, right)
        };
        self.put(sized(width, word) | shift << 10);
    }

    /// On 64 bits, of which `right` gives 32 and a sign.
    pub fn arithmetic_sign_extended(
        &mut self,
        operation: Arithmetic,
        to: Register,
        left: Register,
        right: Register,
    ) {
        self.put(sign_extended(operation, to, left, right));
    }

    #[inline]
    pub fn arithmetic_immediate(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Register,
        left: Register,
        right: ArithmeticImmediate,
    ) {
        let fields = right.0 << 10 | or_stack(left) << 5 | destination(operation.sets_flags(), to);
        self.put(sized(width, 0x1100_0000) | (operation as u32) << 29 | fields);
    }

    #[inline]
    pub fn logic(
        &mut self,
        operation: Logic,
        width: Width,
        to: Register,
        left: Register,
        right: Register,
    ) {
        self.put(sized(width, 0x0A00_0000) | (operation as u32) << 29 | three(to, left, right));
    }

    #[inline]
    pub fn logic_immediate(
        &mut self,
        operation: Logic,
        width: Width,
        to: Register,
        left: Register,
        right: BitMask,
    ) {
        let fields = right.0 << 10 | or_zero(left) << 5 | destination(operation == Logic::Ands, to);
        self.put(sized(width, 0x1200_0000) | (operation as u32) << 29 | fields);
    }

    pub fn mvn(&mut self, width: Width, to: Register, from: Register) {
        self.put(sized(width, 0x2A20_0000) | three(to, ZERO, from));
    }

    /// `index` says which 16 bits of the register.
    #[inline]
    pub fn move_wide(
        &mut self,
        operation: MoveWide,
        width: Width,
        to: Register,
        bits: u16,
        index: u32,
    ) {
        self.put(move_wide(operation, width, to, bits, index));
    }

    /// Rotates right, keeps what came from the bits up to `top`, and fills in zeros or the sign.
    #[inline]
    fn bitfield(
        &mut self,
        is_signed: bool,
        width: Width,
        to: Register,
        from: Register,
        rotation: u32,
        top: u32,
    ) {
        let operation = if is_signed { 0x1300_0000 } else { 0x5300_0000 };
        let fields = rotation << 16 | top << 10 | or_zero(from) << 5 | or_zero(to);
        self.put(sized(width, operation) | u32::from(width == W64) << 22 | fields);
    }

    /// For 8 or 16 bits.
    pub fn zero_extend(&mut self, from_width: Width, to: Register, from: Register) {
        self.bitfield(false, W32, to, from, 0, from_width.bits() - 1);
    }

    pub fn sign_extend(
        &mut self,
        from_width: Width,
        to_width: Width,
        to: Register,
        from: Register,
    ) {
        self.bitfield(true, to_width, to, from, 0, from_width.bits() - 1);
    }

    /// A shift or rotation by a count from 1 to below the width.
    #[inline]
    pub fn shift_immediate(
        &mut self,
        operation: Binary,
        width: Width,
        to: Register,
        from: Register,
        count: u32,
    ) {
        let top = width.bits() - 1;
        match operation {
            Binary::Lsl => self.bitfield(false, width, to, from, width.bits() - count, top - count),
            Binary::Lsr => self.bitfield(false, width, to, from, count, top),
            Binary::Asr => self.bitfield(true, width, to, from, count, top),
            Binary::Ror => {
                let fields = u32::from(width == W64) << 22 | count << 10 | three(to, from, from);
                self.put(sized(width, 0x1380_0000) | fields);
            }
            Binary::Udiv | Binary::Sdiv => unreachable!("{operation:?} is no shift"),
        }
    }

    pub fn unary(&mut self, operation: Unary, width: Width, to: Register, from: Register) {
        // Reversing all of 64 bits has the next number.
        let number = operation as u32 + u32::from(operation == Unary::Rev && width == W64);
        self.put(sized(width, 0x5AC0_0000) | number << 10 | or_zero(from) << 5 | or_zero(to));
    }

    #[inline]
    pub fn binary(
        &mut self,
        operation: Binary,
        width: Width,
        to: Register,
        left: Register,
        right: Register,
    ) {
        self.put(sized(width, 0x1AC0_0000) | (operation as u32) << 10 | three(to, left, right));
    }

    pub fn mul(&mut self, width: Width, to: Register, left: Register, right: Register) {
        self.put(sized(width, 0x1B00_7C00) | three(to, left, right));
    }

    /// `to = from - left * right`.
    pub fn msub(
        &mut self,
        width: Width,
        to: Register,
        left: Register,
        right: Register,
        from: Register,
    ) {
        self.put(sized(width, 0x1B00_8000) | or_zero(from) << 10 | three(to, left, right));
    }

    /// The whole product of two signed 32-bit numbers.
    pub fn smull(&mut self, to: Register, left: Register, right: Register) {
        self.put(0x9B20_7C00 | three(to, left, right));
    }

    /// The upper half of the product of two signed 64-bit numbers.
    pub fn smulh(&mut self, to: Register, left: Register, right: Register) {
        self.put(0x9B40_7C00 | three(to, left, right));
    }

    pub fn csel(
        &mut self,
        width: Width,
        to: Register,
        chosen: Register,
        otherwise: Register,
        flags: Flags,
    ) {
        let fields = u32::from(flags.0) << 12 | three(to, chosen, otherwise);
        self.put(sized(width, 0x1A80_0000) | fields);
    }

    pub fn cset(&mut self, to: Register, flags: Flags) {
        self.put(0x1A80_0400 | u32::from(flags.negated().0) << 12 | three(to, ZERO, ZERO));
    }

    /// If the flags hold, compares 64 bits with a constant from -31 to 31. If not, the flags become
    /// the four bits of `otherwise`: negative, zero, carry and overflow.
    pub fn ccmp(&mut self, left: Register, right: i32, otherwise: u32, flags: Flags) {
        let operation = if right < 0 { 0xBA40_0800 } else { 0xFA40_0800 };
        let fields = right.unsigned_abs() << 16 | u32::from(flags.0) << 12 | or_zero(left) << 5;
        self.put(operation | fields | otherwise);
    }
}

/// Memory.
impl Encoder {
    /// `number` is that of a register of the kind that the transfer names.
    #[inline]
    pub fn transfer(&mut self, transfer: Transfer, number: u8, mode: Mode) {
        let (base, rest) = match mode {
            Mode::Offset(base, offset) if is_whole_items(transfer, offset) => {
                (base, 1 << 24 | (offset as u32) >> transfer.shift() << 10)
            }
            Mode::Offset(base, offset) => {
                debug_assert!(Mode::fits(transfer, offset));
                (base, (offset as u32 & 0x1FF) << 12)
            }
            Mode::Indexed(base, index, is_scaled) => (
                base,
                0x20_6800 | or_zero(index) << 16 | u32::from(is_scaled) << 12,
            ),
        };
        self.put(
            0x3800_0000 | transfer.bits() | rest | or_stack(base) << 5 | u32::from(number & 31),
        );
    }

    #[inline]
    pub fn push_pair(&mut self, lower: Register, upper: Register) {
        self.put(PUSH_PAIR | or_zero(upper) << 10 | or_zero(lower));
    }

    /// The two registers differ.
    #[inline]
    pub fn pop_pair(&mut self, lower: Register, upper: Register) {
        debug_assert_ne!(lower, upper);
        self.put(POP_PAIR | or_zero(upper) << 10 | or_zero(lower));
    }

    /// If the last instruction pushed a pair, makes it push this register as the lower word.
    #[inline]
    pub(super) fn complete_push(&mut self, lower: Register) -> bool {
        let Some(last) = self.buffer.bytes.last_chunk_mut() else {
            return false;
        };
        let word = u32::from_le_bytes(*last) & !31;
        let is_push = word & !(31 << 10) == PUSH_PAIR;
        if is_push {
            *last = (word | or_zero(lower)).to_le_bytes();
        }
        is_push
    }
}

/// Doubles.
impl Encoder {
    pub fn float_unary(&mut self, operation: FloatUnary, to: FloatRegister, from: FloatRegister) {
        let is_double = u32::from(operation != FloatUnary::Widen);
        self.put(
            0x1E20_4000 | is_double << 22 | (operation as u32) << 15 | float(from) << 5 | float(to),
        );
    }

    pub fn float_binary(
        &mut self,
        operation: FloatBinary,
        to: FloatRegister,
        left: FloatRegister,
        right: FloatRegister,
    ) {
        let fields = float(right) << 16 | float(left) << 5 | float(to);
        self.put(0x1E60_0800 | (operation as u32) << 12 | fields);
    }

    pub fn fcmp(&mut self, left: FloatRegister, right: FloatRegister) {
        self.put(0x1E60_2000 | float(right) << 16 | float(left) << 5);
    }

    /// As [`Self::ccmp`].
    pub fn fccmp(
        &mut self,
        left: FloatRegister,
        right: FloatRegister,
        otherwise: u32,
        flags: Flags,
    ) {
        let fields = float(right) << 16 | u32::from(flags.0) << 12 | float(left) << 5;
        self.put(0x1E60_0400 | fields | otherwise);
    }

    pub fn fmov_immediate(&mut self, to: FloatRegister, value: FloatImmediate) {
        self.put(0x1E60_1000 | value.0 << 13 | float(to));
    }

    pub fn fmov_from_general(&mut self, to: FloatRegister, from: Register) {
        self.put(0x9E67_0000 | or_zero(from) << 5 | float(to));
    }

    pub fn fmov_to_general(&mut self, to: Register, from: FloatRegister) {
        self.put(0x9E66_0000 | float(from) << 5 | or_zero(to));
    }

    pub fn scvtf(&mut self, width: Width, to: FloatRegister, from: Register) {
        self.put(sized(width, 0x1E62_0000) | or_zero(from) << 5 | float(to));
    }

    pub fn ucvtf(&mut self, width: Width, to: FloatRegister, from: Register) {
        self.put(sized(width, 0x1E63_0000) | or_zero(from) << 5 | float(to));
    }

    /// Rounds towards zero and saturates. NaN gives zero.
    pub fn fcvtzs(&mut self, width: Width, to: Register, from: FloatRegister) {
        self.put(sized(width, 0x1E78_0000) | float(from) << 5 | or_zero(to));
    }
}

/// Control. A form that names a far label overwrites `x16` and `x17`.
impl Encoder {
    #[inline]
    fn put_reference(&mut self, reference: Reference, label: Label) {
        self.buffer.put_site(SiteKind::Reference(reference, label));
    }

    #[inline]
    pub fn b(&mut self, label: Label) {
        self.put_reference(Reference::Jump, label);
    }

    #[inline]
    pub fn bl(&mut self, label: Label) {
        self.put_reference(Reference::Call, label);
    }

    #[inline]
    pub fn branch(&mut self, branch: Branch, label: Label) {
        self.put_reference(Reference::Branch(branch), label);
    }

    pub fn adr(&mut self, to: Register, label: Label) {
        self.put_reference(Reference::Address(to), label);
    }

    #[inline]
    pub fn br(&mut self, target: Register) {
        self.put(jump_to_register(false, target));
    }

    #[inline]
    pub fn blr(&mut self, target: Register) {
        self.put(jump_to_register(true, target));
    }

    #[inline]
    pub fn ret(&mut self) {
        self.put(0xD65F_03C0);
    }

    pub fn udf(&mut self) {
        self.put(0);
    }
}
