//! One method for each x86-64 instruction form that the engine uses.
//!
//! An instruction's prefixes, opcode and operand bytes are gathered in one machine word and stored
//! at once, because this is the baseline compiler's inner loop.

use super::references::{Reference, X64};
use super::{Arithmetic, BitScan, Flags, RAX, RBP, RSP, Shift, Sse, Unary};
use crate::buffer::SiteKind;
use crate::{Address, FloatOperand, FloatRegister, Label, Register, Rounding};
use crate::{W8, W16, W32, W64, Width};

/// What an instruction's ModRM byte names: a register of either file, by number, or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(u8),
    Memory(Address),
}

impl From<Register> for Place {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register.code())
    }
}

impl From<FloatRegister> for Place {
    #[inline]
    fn from(register: FloatRegister) -> Self {
        Self::Register(register.code())
    }
}

impl From<Address> for Place {
    #[inline]
    fn from(address: Address) -> Self {
        Self::Memory(address)
    }
}

impl From<FloatOperand> for Place {
    #[inline]
    fn from(operand: FloatOperand) -> Self {
        match operand {
            FloatOperand::Register(register) => register.into(),
            FloatOperand::Memory(address) => address.into(),
        }
    }
}

impl Place {
    /// The X and B bits of a REX prefix: the fourth bits of the register numbers.
    #[inline(always)]
    fn extension_bits(self) -> u8 {
        match self {
            Self::Register(code) => code >> 3,
            Self::Memory(address) => {
                address.base.code() >> 3 | address.index.map_or(0, |index| index.code() >> 3 << 1)
            }
        }
    }

    /// Without a REX prefix, byte registers 4 to 7 are `ah` to `bh`.
    #[inline(always)]
    fn byte_needs_rex(self) -> bool {
        matches!(self, Self::Register(4..))
    }
}

/// Up to eight bytes of an instruction, first byte lowest.
#[derive(Clone, Copy, Default)]
struct Bytes {
    bits: u64,
    count: usize,
}

impl Bytes {
    #[inline(always)]
    fn then(self, byte: u8) -> Self {
        self.then_if(true, byte)
    }

    #[inline(always)]
    fn then_if(self, present: bool, byte: u8) -> Self {
        let byte = if present { u64::from(byte) } else { 0 };
        Self {
            bits: self.bits | byte << (8 * self.count),
            count: self.count + usize::from(present),
        }
    }
}

/// All that precedes an instruction's operands.
#[derive(Clone, Copy)]
struct Opcode {
    /// A legacy prefix, or zero.
    prefix: u8,
    /// The REX prefix that is needed whatever the operands, or zero.
    rex: u8,
    /// One to three bytes, first byte highest, as manuals print them.
    code: u32,
}

const REX: u8 = 0x40;
const REX_W: u8 = 0x48;

impl Opcode {
    #[inline(always)]
    fn new(width: Width, code: u32) -> Self {
        let prefix = if width == W16 { 0x66 } else { 0 };
        Self {
            prefix,
            rex: if width == W64 { REX_W } else { 0 },
            code,
        }
    }

    /// An opcode whose byte form is `byte_code`, and whose wider forms are the next one up.
    #[inline(always)]
    fn sized(width: Width, byte_code: u32, place: Place) -> Self {
        Self::new(width, byte_code + u32::from(width != W8)).with_byte(width == W8, place)
    }

    /// From a mandatory prefix and the opcode after `0F`.
    #[inline(always)]
    fn prefixed(width: Width, prefix_and_code: u16) -> Self {
        let [prefix, code] = prefix_and_code.to_be_bytes();
        Self {
            prefix,
            ..Self::new(width, 0x0F00 | u32::from(code))
        }
    }

    #[inline(always)]
    fn with_byte(mut self, is_byte: bool, place: Place) -> Self {
        if is_byte && place.byte_needs_rex() {
            self.rex |= REX;
        }
        self
    }

    #[inline(always)]
    fn bytes(self, extension_bits: u8) -> Bytes {
        let rex = self.rex | extension_bits;
        Bytes::default()
            .then_if(self.prefix != 0, self.prefix)
            .then_if(rex != 0, REX | rex)
            .then_if(self.code > 0xFFFF, (self.code >> 16) as u8)
            .then_if(self.code > 0xFF, (self.code >> 8) as u8)
            .then(self.code as u8)
    }
}

/// Encodes instructions exactly as asked. Operands come in Intel's order, destination first.
pub type Encoder = crate::assembler::Encoder<X64>;

impl Encoder {
    #[inline(always)]
    fn put(&mut self, bytes: Bytes) {
        self.buffer.put(bytes.bits, bytes.count);
    }

    /// An immediate of this width. A 64-bit instruction sign-extends four bytes.
    #[inline(always)]
    fn put_immediate(&mut self, width: Width, value: i32) {
        self.buffer.put(value as u64, width.min(W32).bytes().into());
    }

    /// Emits `head`, then ModRM with `field` in its middle, then any SIB and displacement.
    #[inline(always)]
    fn put_operands(&mut self, head: Bytes, field: u8, place: Place) {
        let field = (field & 7) << 3;
        let address = match place {
            Place::Register(code) => return self.put(head.then(0xC0 | field | code & 7)),
            Place::Memory(address) => address,
        };
        debug_assert_ne!(address.index, Some(RSP));
        let base = address.base.code() & 7;
        // `rbp` and `r13` with no displacement would mean an address without a base.
        let (mode, displacement_size) = match address.displacement {
            0 if base != RBP.code() => (0x00, 0),
            -128..=127 => (0x40, 1),
            _ => (0x80, 4),
        };
        // `rsp` as ModRM's base announces a SIB byte, and as SIB's index stands for no index.
        let has_sib = address.index.is_some() || base == RSP.code();
        let index = address.index.unwrap_or(RSP).code() & 7;
        let sib = (address.scale.trailing_zeros() as u8) << 6 | index << 3 | base;
        let modrm = mode | field | if has_sib { RSP.code() } else { base };
        self.put(head.then(modrm).then_if(has_sib, sib));
        self.buffer
            .put(address.displacement as u64, displacement_size);
    }

    #[inline]
    fn emit(&mut self, opcode: Opcode, field: u8, place: Place) {
        let head = opcode.bytes(field >> 3 << 2 | place.extension_bits());
        self.put_operands(head, field, place);
    }

    /// A sized instruction whose two operands are both `width` wide.
    #[inline]
    fn emit_sized(&mut self, width: Width, byte_code: u32, register: Register, place: Place) {
        let opcode = Opcode::sized(width, byte_code, place).with_byte(width == W8, register.into());
        self.emit(opcode, register.code(), place);
    }

    /// An instruction with its register in the opcode's low bits.
    #[inline]
    fn emit_short(&mut self, width: Width, code: u32, register: Register) {
        let opcode = Opcode::new(width, code | u32::from(register.code() & 7));
        self.put(opcode.bytes(register.code() >> 3));
    }

    /// The VEX form of `opcode`, in which `second` is one more source register.
    fn emit_vex(&mut self, opcode: Opcode, field: u8, second: u8, place: Place) {
        let prefix = match opcode.prefix {
            0x66 => 1,
            0xF3 => 2,
            0xF2 => 3,
            _ => 0,
        };
        let map = match opcode.code >> 8 {
            0x0F38 => 2,
            0x0F3A => 3,
            _ => 1,
        };
        let wide = opcode.rex == REX_W;
        let inverted_extensions = !(field >> 3 << 2 | place.extension_bits()) << 5;
        let tail = (!second & 15) << 3 | prefix;
        let head = if map == 1 && !wide && place.extension_bits() == 0 {
            Bytes::default()
                .then(0xC5)
                .then(inverted_extensions & 0x80 | tail)
        } else {
            Bytes::default()
                .then(0xC4)
                .then(inverted_extensions | map)
                .then(u8::from(wide) << 7 | tail)
        };
        self.put_operands(head.then(opcode.code as u8), field, place);
    }
}

/// Moves.
impl Encoder {
    #[inline]
    pub fn mov(&mut self, width: Width, to: Register, from: Place) {
        self.emit_sized(width, 0x8A, to, from);
    }

    #[inline]
    pub fn mov_store(&mut self, width: Width, to: Address, from: Register) {
        self.emit_sized(width, 0x88, from, to.into());
    }

    #[inline]
    pub fn mov_store_immediate(&mut self, width: Width, to: Address, value: i32) {
        self.emit(Opcode::sized(width, 0xC6, to.into()), 0, to.into());
        self.put_immediate(width, value);
    }

    /// The shortest `mov` that leaves these 64 bits.
    #[inline]
    pub fn mov_immediate(&mut self, to: Register, value: i64) {
        if u32::try_from(value).is_ok() {
            self.emit_short(W32, 0xB8, to);
            self.put_immediate(W32, value as i32);
        } else if let Ok(value) = i32::try_from(value) {
            self.emit(Opcode::new(W64, 0xC7), 0, to.into());
            self.put_immediate(W32, value);
        } else {
            self.emit_short(W64, 0xB8, to);
            self.buffer.put(value as u64, 8);
        }
    }

    /// Zero-extends 8 or 16 bits.
    #[inline]
    pub fn movzx(&mut self, from_width: Width, to: Register, from: Place) {
        debug_assert!(from_width < W32);
        let opcode = Opcode::new(W32, 0x0FB6 + from_width as u32);
        self.emit(opcode.with_byte(from_width == W8, from), to.code(), from);
    }

    #[inline]
    pub fn movsx(&mut self, from_width: Width, to_width: Width, to: Register, from: Place) {
        debug_assert!(from_width < to_width);
        let code = if from_width == W32 {
            0x63
        } else {
            0x0FBE + from_width as u32
        };
        self.emit(
            Opcode::new(to_width, code).with_byte(from_width == W8, from),
            to.code(),
            from,
        );
    }

    #[inline]
    pub fn lea(&mut self, width: Width, to: Register, address: Address) {
        self.emit(Opcode::new(width, 0x8D), to.code(), address.into());
    }

    #[inline]
    pub fn lea_label(&mut self, to: Register, label: Label) {
        let head = Opcode::new(W64, 0x8D).bytes(to.code() >> 3 << 2);
        self.put(head.then((to.code() & 7) << 3 | RBP.code()));
        self.buffer
            .put_site(SiteKind::Reference(Reference::Relative, label));
    }

    pub fn xchg(&mut self, width: Width, first: Register, second: Register) {
        self.emit_sized(width, 0x86, second, first.into());
    }

    pub fn cmov(&mut self, flags: Flags, width: Width, to: Register, from: Place) {
        self.emit(
            Opcode::new(width, 0x0F40 | u32::from(flags.0)),
            to.code(),
            from,
        );
    }

    pub fn set(&mut self, flags: Flags, to: Register) {
        let opcode = Opcode::new(W32, 0x0F90 | u32::from(flags.0));
        self.emit(opcode.with_byte(true, to.into()), 0, to.into());
    }

    #[inline]
    pub fn push(&mut self, from: Register) {
        self.emit_short(W32, 0x50, from);
    }

    #[inline]
    pub fn push_memory(&mut self, from: Address) {
        self.emit(Opcode::new(W32, 0xFF), 6, from.into());
    }

    #[inline]
    pub fn push_immediate(&mut self, value: i32) {
        let (code, width) = if i8::try_from(value).is_ok() {
            (0x6A, W8)
        } else {
            (0x68, W32)
        };
        self.buffer.put(code, 1);
        self.put_immediate(width, value);
    }

    #[inline]
    pub fn pop(&mut self, to: Register) {
        self.emit_short(W32, 0x58, to);
    }
}

/// Integer arithmetic.
impl Encoder {
    #[inline]
    pub fn arithmetic(&mut self, operation: Arithmetic, width: Width, to: Register, from: Place) {
        self.emit_sized(width, (operation as u32) << 3 | 2, to, from);
    }

    #[inline]
    pub fn arithmetic_store(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Address,
        from: Register,
    ) {
        self.emit_sized(width, (operation as u32) << 3, from, to.into());
    }

    #[inline]
    pub fn arithmetic_immediate(
        &mut self,
        operation: Arithmetic,
        width: Width,
        to: Place,
        value: i32,
    ) {
        if width != W8 && i8::try_from(value).is_ok() {
            self.emit(Opcode::new(width, 0x83), operation as u8, to);
            return self.put_immediate(W8, value);
        }
        if to == RAX.into() {
            self.put(Opcode::sized(width, (operation as u32) << 3 | 4, to).bytes(0));
        } else {
            self.emit(Opcode::sized(width, 0x80, to), operation as u8, to);
        }
        self.put_immediate(width, value);
    }

    #[inline]
    pub fn test(&mut self, width: Width, value: Place, mask: Register) {
        self.emit_sized(width, 0x84, mask, value);
    }

    #[inline]
    pub fn test_immediate(&mut self, width: Width, value: Place, mask: i32) {
        if value == RAX.into() {
            self.put(Opcode::sized(width, 0xA8, value).bytes(0));
        } else {
            self.emit(Opcode::sized(width, 0xF6, value), 0, value);
        }
        self.put_immediate(width, mask);
    }

    #[inline]
    pub fn unary(&mut self, operation: Unary, width: Width, place: Place) {
        self.emit(Opcode::sized(width, 0xF6, place), operation as u8, place);
    }

    pub fn imul(&mut self, width: Width, to: Register, from: Place) {
        self.emit(Opcode::new(width, 0x0FAF), to.code(), from);
    }

    pub fn imul_immediate(&mut self, width: Width, to: Register, from: Place, value: i32) {
        let (code, size) = if i8::try_from(value).is_ok() {
            (0x6B, W8)
        } else {
            (0x69, width)
        };
        self.emit(Opcode::new(width, code), to.code(), from);
        self.put_immediate(size, value);
    }

    /// `cdq` or `cqo`: fills `rdx` with the sign of `rax`.
    pub fn extend_dividend(&mut self, width: Width) {
        self.put(Opcode::new(width, 0x99).bytes(0));
    }

    #[inline]
    pub fn shift_immediate(&mut self, operation: Shift, width: Width, place: Place, count: u8) {
        let code = if count == 1 { 0xD0 } else { 0xC0 };
        self.emit(Opcode::sized(width, code, place), operation as u8, place);
        self.buffer.put(count.into(), usize::from(count != 1));
    }

    pub fn shift_by_cl(&mut self, operation: Shift, width: Width, place: Place) {
        self.emit(Opcode::sized(width, 0xD2, place), operation as u8, place);
    }

    /// `shlx`, `shrx` or `sarx`, from BMI2. There is no such rotation.
    pub fn shiftx(
        &mut self,
        operation: Shift,
        width: Width,
        to: Register,
        from: Place,
        count: Register,
    ) {
        let prefix = match operation {
            Shift::Shl => 0x66,
            Shift::Sar => 0xF3,
            Shift::Shr => 0xF2,
            Shift::Rol | Shift::Ror => unreachable!("rotations take their count in cl"),
        };
        let opcode = Opcode {
            prefix,
            ..Opcode::new(width, 0x0F_38F7)
        };
        self.emit_vex(opcode, to.code(), count.code(), from);
    }

    pub fn bit_scan(&mut self, operation: BitScan, width: Width, to: Register, from: Place) {
        self.emit(Opcode::prefixed(width, operation as u16), to.code(), from);
    }

    pub fn bt(&mut self, width: Width, bits: Place, index: Register) {
        self.emit(Opcode::new(width, 0x0FA3), index.code(), bits);
    }

    pub fn bts(&mut self, width: Width, bits: Place, index: Register) {
        self.emit(Opcode::new(width, 0x0FAB), index.code(), bits);
    }

    pub fn bswap(&mut self, width: Width, register: Register) {
        self.emit_short(width, 0x0FC8, register);
    }
}

/// Control flow.
impl Encoder {
    #[inline]
    pub fn jmp(&mut self, label: Label) {
        self.buffer
            .put_site(SiteKind::Reference(Reference::Jump, label));
    }

    #[inline]
    pub fn jcc(&mut self, flags: Flags, label: Label) {
        self.buffer
            .put_site(SiteKind::Reference(Reference::Branch(flags), label));
    }

    #[inline]
    pub fn jmp_indirect(&mut self, target: Place) {
        self.emit(Opcode::new(W32, 0xFF), 4, target);
    }

    #[inline]
    pub fn call(&mut self, label: Label) {
        self.buffer.put(0xE8, 1);
        self.buffer
            .put_site(SiteKind::Reference(Reference::Relative, label));
    }

    #[inline]
    pub fn call_indirect(&mut self, target: Place) {
        self.emit(Opcode::new(W32, 0xFF), 2, target);
    }

    #[inline]
    pub fn leave(&mut self) {
        self.buffer.put(0xC9, 1);
    }

    #[inline]
    pub fn ret(&mut self) {
        self.buffer.put(0xC3, 1);
    }

    pub fn ud2(&mut self) {
        self.buffer.put(0x0B0F, 2);
    }
}

/// Floating point.
impl Encoder {
    /// For the `Store` operations, `place` is the destination.
    #[inline]
    pub fn sse(&mut self, operation: Sse, register: FloatRegister, place: Place) {
        self.emit(
            Opcode::prefixed(W32, operation as u16),
            register.code(),
            place,
        );
    }

    /// The three-operand form of an operation that computes from two sources.
    pub fn avx(&mut self, operation: Sse, to: FloatRegister, left: FloatRegister, right: Place) {
        self.emit_vex(
            Opcode::prefixed(W32, operation as u16),
            to.code(),
            left.code(),
            right,
        );
    }

    /// Shifts each half of the register.
    pub fn shift_halves(&mut self, is_left: bool, register: FloatRegister, count: u8) {
        let extension = if is_left { 6 } else { 2 };
        self.emit(Opcode::prefixed(W32, 0x6673), extension, register.into());
        self.put_immediate(W8, count.into());
    }

    pub fn cvtsi2sd(&mut self, width: Width, to: FloatRegister, from: Place) {
        self.emit(Opcode::prefixed(width, 0xF22A), to.code(), from);
    }

    pub fn cvttsd2si(&mut self, width: Width, to: Register, from: Place) {
        self.emit(Opcode::prefixed(width, 0xF22C), to.code(), from);
    }

    pub fn movq_to_xmm(&mut self, to: FloatRegister, from: Register) {
        self.emit(Opcode::prefixed(W64, 0x666E), to.code(), from.into());
    }

    pub fn movq_from_xmm(&mut self, to: Register, from: FloatRegister) {
        self.emit(Opcode::prefixed(W64, 0x667E), from.code(), to.into());
    }

    /// From SSE4.1.
    pub fn roundsd(&mut self, rounding: Rounding, to: FloatRegister, from: Place) {
        const SUPPRESS_INEXACT: i32 = 8;
        let mode = match rounding {
            Rounding::TiesToEven => 0,
            Rounding::Floor => 1,
            Rounding::Ceiling => 2,
            Rounding::Truncate => 3,
        };
        self.emit(
            Opcode {
                prefix: 0x66,
                rex: 0,
                code: 0x0F_3A0B,
            },
            to.code(),
            from,
        );
        self.put_immediate(W8, mode | SUPPRESS_INEXACT);
    }
}
