//! The instructions that name a label, in their short and long forms.

use super::{CpuFeatures, Flags};
use crate::buffer::{Buffer, Cpu};

const SHORT_JUMP_SIZE: u8 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct X64;

#[derive(Clone, Copy, Debug)]
pub enum Reference {
    Jump,
    Branch(Flags),
    /// The last four bytes of an instruction: the distance from their end to the label.
    Relative,
}

impl Cpu for X64 {
    type Features = CpuFeatures;
    type Reference = Reference;

    const INSTRUCTION_ALIGNMENT: u8 = 1;

    #[inline]
    fn largest_size(reference: Reference) -> u8 {
        match reference {
            Reference::Jump => 5,
            Reference::Branch(_) => 6,
            Reference::Relative => 4,
        }
    }

    #[inline]
    fn size_across(reference: Reference, gap: i64, is_ahead: bool) -> u8 {
        match (reference, gap, is_ahead) {
            (Reference::Relative, ..) => 4,
            (_, 0, true) => 0,
            // The distance counts from the end of the jump, so a jump back spans itself too.
            (_, ..=127, true) | (_, ..=126, false) => SHORT_JUMP_SIZE,
            _ => Self::largest_size(reference),
        }
    }

    #[inline]
    fn put_reference(output: &mut Buffer<Self>, reference: Reference, size: u8, distance: i32) {
        let from_end = u64::from((distance - i32::from(size)) as u32);
        let bits = match (reference, size) {
            (Reference::Jump, SHORT_JUMP_SIZE) => 0xEB | from_end << 8,
            (Reference::Jump, _) => 0xE9 | from_end << 8,
            (Reference::Branch(flags), SHORT_JUMP_SIZE) => {
                0x70 | u64::from(flags.0) | from_end << 8
            }
            (Reference::Branch(flags), _) => 0x800F | u64::from(flags.0) << 8 | from_end << 16,
            (Reference::Relative, _) => from_end,
        };
        output.put(bits, size.into());
    }

    fn put_no_ops(output: &mut Buffer<Self>, mut size: usize) {
        /// The recommended no-op of each length from 1 to 8, first byte lowest.
        const NO_OPS: [u64; 8] = [
            0x90,
            0x9066,
            0x1F0F,
            0x40_1F0F,
            0x44_1F0F,
            0x441F_0F66,
            0x80_1F0F,
            0x84_1F0F,
        ];
        while size > 0 {
            let length = size.min(NO_OPS.len());
            output.put(NO_OPS[length - 1], length);
            size -= length;
        }
    }
}
