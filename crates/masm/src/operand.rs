//! Registers, addresses and constants: small `Copy` values that convert into operands.

use crate::Label;

/// How many bits an operation reads or writes. Arithmetic in registers takes 32 or 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    W8,
    W16,
    W32,
    W64,
}

impl Width {
    pub const fn bytes(self) -> u8 {
        1 << self as u8
    }

    pub const fn bits(self) -> u32 {
        8 << self as u32
    }

    /// The low bits of `value`, read as a signed number of this width.
    #[inline]
    pub const fn sign_extend(self, value: i64) -> i64 {
        let unused = 64 - self.bits();
        value << unused >> unused
    }
}

/// A general register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u8);

impl Register {
    /// The register with this hardware number, which is below [`crate::REGISTER_COUNT`].
    pub const fn from_code(code: u8) -> Self {
        Self(code)
    }

    #[inline]
    pub const fn code(self) -> u8 {
        self.0
    }

    /// The memory at this register plus `displacement`.
    #[inline]
    pub const fn at(self, displacement: i32) -> Address {
        Address {
            base: self,
            index: None,
            scale: 1,
            displacement,
        }
    }

    /// The memory at this register plus `index * scale + displacement`. All 64 bits of the index
    /// count, the index is not the stack pointer, and the scale is 1, 2, 4 or 8.
    #[inline]
    pub const fn indexed(self, index: Register, scale: u8, displacement: i32) -> Address {
        debug_assert!(matches!(scale, 1 | 2 | 4 | 8));
        Address {
            base: self,
            index: Some(index),
            scale,
            displacement,
        }
    }
}

/// A floating-point register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloatRegister(u8);

impl FloatRegister {
    /// The register with this hardware number, which is below [`crate::FLOAT_REGISTER_COUNT`].
    pub const fn from_code(code: u8) -> Self {
        Self(code)
    }

    /// The registers with consecutive numbers from `first` on.
    pub(crate) const fn sequence<const COUNT: usize>(first: u8) -> [Self; COUNT] {
        let mut registers = [Self(first); COUNT];
        let mut index = 0;
        while index < COUNT {
            registers[index].0 += index as u8;
            index += 1;
        }
        registers
    }

    #[inline]
    pub const fn code(self) -> u8 {
        self.0
    }
}

/// `base + index * scale + displacement`. Made by [`Register::at`] and [`Register::indexed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Register,
    pub index: Option<Register>,
    pub scale: u8,
    pub displacement: i32,
}

impl Address {
    /// The address `bytes` further on.
    #[inline]
    pub const fn offset(mut self, bytes: i32) -> Self {
        self.displacement += bytes;
        self
    }

    #[inline]
    pub fn uses(self, register: Register) -> bool {
        self.base == register || self.index == Some(register)
    }
}

/// A source of an integer. Only as many bits of an immediate count as the operation is wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    Immediate(i64),
    Memory(Address),
}

impl Operand {
    /// Whether reading the operand reads `register`.
    #[inline]
    pub fn uses(self, register: Register) -> bool {
        match self {
            Self::Register(own) => own == register,
            Self::Immediate(_) => false,
            Self::Memory(address) => address.uses(register),
        }
    }
}

/// A source of a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOperand {
    Register(FloatRegister),
    Memory(Address),
}

/// Where a call or jump goes: to a label, or to the address that an operand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Label(Label),
    Indirect(Operand),
}

macro_rules! conversions {
    ($($from:ty => $to:ty: |$value:ident| $body:expr;)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from($value: $from) -> Self {
                $body
            }
        }
    )*};
}

conversions! {
    Register => Operand: |register| Self::Register(register);
    Address => Operand: |address| Self::Memory(address);
    i8 => Operand: |value| Self::Immediate(value.into());
    u8 => Operand: |value| Self::Immediate(value.into());
    i16 => Operand: |value| Self::Immediate(value.into());
    u16 => Operand: |value| Self::Immediate(value.into());
    i32 => Operand: |value| Self::Immediate(value.into());
    u32 => Operand: |value| Self::Immediate(value.into());
    i64 => Operand: |value| Self::Immediate(value);
    u64 => Operand: |value| Self::Immediate(value as i64);
    isize => Operand: |value| Self::Immediate(value as i64);
    usize => Operand: |value| Self::Immediate(value as i64);
    FloatRegister => FloatOperand: |register| Self::Register(register);
    Address => FloatOperand: |address| Self::Memory(address);
    Label => Target: |label| Self::Label(label);
    Operand => Target: |operand| Self::Indirect(operand);
    Register => Target: |register| Self::Indirect(register.into());
    Address => Target: |address| Self::Indirect(address.into());
    usize => Target: |address| Self::Indirect(address.into());
}
