//! The instructions that name a label, and the longer sequences for labels beyond their reach.
//!
//! A branch that doesn't reach is inverted, and skips a jump. A jump that doesn't reach computes its
//! target. Constants are built in registers, so there are no pools to keep within range.

use super::encoder::{self, NO_OP, or_zero, sized};
use super::{Arithmetic, CpuFeatures, FIRST, Flags, MoveWide, SECOND};
use crate::buffer::{Buffer, Cpu};
use crate::{Register, Test, W32, Width};

/// The size of the sequence that computes any address.
const FAR_ADDRESS: u8 = 16;
const FAR_JUMP: u8 = FAR_ADDRESS + 4;

const JUMP_REACH: i64 = 128 << 20;
const ADDRESS_REACH: i64 = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Arm64;

#[derive(Clone, Copy, Debug)]
pub enum Reference {
    Jump,
    Call,
    Branch(Branch),
    Address(Register),
}

/// What a conditional branch looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    Flags(Flags),
    Register(Test, Width, Register),
    Bit(Test, Register, u8),
}

impl Branch {
    fn negated(self) -> Self {
        match self {
            Self::Flags(flags) => Self::Flags(flags.negated()),
            Self::Register(test, width, register) => {
                Self::Register(test.negated(), width, register)
            }
            Self::Bit(test, register, bit) => Self::Bit(test.negated(), register, bit),
        }
    }

    fn reach(self) -> i64 {
        match self {
            Self::Bit(..) => 32 << 10,
            _ => 1 << 20,
        }
    }

    fn word(self, distance: i32) -> u32 {
        let if_set = |test| u32::from(test == Test::NonZero) << 24;
        let operation = match self {
            Self::Flags(flags) => 0x5400_0000 | u32::from(flags.0),
            Self::Register(test, width, register) => {
                sized(width, 0x3400_0000) | if_set(test) | or_zero(register)
            }
            Self::Bit(test, register, bit) => {
                let bit = u32::from(bit);
                0x3600_0000 | bit >> 5 << 31 | if_set(test) | (bit & 31) << 19 | or_zero(register)
            }
        };
        operation | in_words(distance, self.reach()) << 5
    }
}

/// A distance as the signed field of an instruction that has this reach.
fn in_words(distance: i32, reach: i64) -> u32 {
    debug_assert!((-reach..reach).contains(&distance.into()) && distance % 4 == 0);
    (distance as u32 & (2 * reach as u32 - 1)) >> 2
}

impl Buffer<Arm64> {
    #[inline(always)]
    pub(super) fn put_word(&mut self, word: u32) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    fn put_address(&mut self, to: Register, size: u8, distance: i32) {
        let adr = |distance| 0x1000_0000 | in_words(distance, ADDRESS_REACH) << 5 | or_zero(to);
        if size < FAR_ADDRESS {
            return self.put_word(adr(distance));
        }
        let half = |operation, index: u32| {
            encoder::move_wide(
                operation,
                W32,
                SECOND,
                (distance >> (16 * index)) as u16,
                index,
            )
        };
        self.put_word(adr(0));
        self.put_word(half(MoveWide::Movz, 0));
        self.put_word(half(MoveWide::Movk, 1));
        self.put_word(encoder::sign_extended(Arithmetic::Add, to, to, SECOND));
    }

    fn put_jump(&mut self, links: bool, size: u8, distance: i32) {
        if size < FAR_JUMP {
            let operation = 0x1400_0000 | u32::from(links) << 31;
            return self.put_word(operation | in_words(distance, JUMP_REACH));
        }
        self.put_address(FIRST, FAR_ADDRESS, distance);
        self.put_word(encoder::jump_to_register(links, FIRST));
    }
}

impl Cpu for Arm64 {
    type Features = CpuFeatures;
    type Reference = Reference;

    const INSTRUCTION_ALIGNMENT: u8 = 4;

    #[inline]
    fn largest_size(reference: Reference) -> u8 {
        match reference {
            Reference::Jump | Reference::Call => FAR_JUMP,
            Reference::Branch(_) => 4 + FAR_JUMP,
            Reference::Address(_) => FAR_ADDRESS,
        }
    }

    #[inline]
    fn size_across(reference: Reference, gap: i64, is_ahead: bool) -> u8 {
        // A distance counts from the start of its instruction, so it spans some of the site too.
        let is_within = |reach| gap + 8 < reach;
        match reference {
            Reference::Jump | Reference::Branch(_) if gap == 0 && is_ahead => 0,
            Reference::Jump | Reference::Call if is_within(JUMP_REACH) => 4,
            Reference::Branch(branch) if is_within(branch.reach()) => 4,
            Reference::Branch(_) if is_within(JUMP_REACH) => 8,
            Reference::Address(_) if is_within(ADDRESS_REACH) => 4,
            _ => Self::largest_size(reference),
        }
    }

    #[inline]
    fn put_reference(output: &mut Buffer<Self>, reference: Reference, size: u8, distance: i32) {
        match (reference, size) {
            (_, 0) => {}
            (Reference::Jump, _) => output.put_jump(false, size, distance),
            (Reference::Call, _) => output.put_jump(true, size, distance),
            (Reference::Branch(branch), 4) => output.put_word(branch.word(distance)),
            (Reference::Branch(branch), _) => {
                output.put_word(branch.negated().word(size.into()));
                output.put_jump(false, size - 4, distance - 4);
            }
            (Reference::Address(to), _) => output.put_address(to, size, distance),
        }
    }

    fn put_no_ops(output: &mut Buffer<Self>, size: usize) {
        (0..size / 4).for_each(|_| output.put_word(NO_OP));
    }
}
