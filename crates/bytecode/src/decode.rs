//! Turns bytes back into instructions.

use crate::operand::*;
use crate::table::{EXTRA_WIDE, SHORT_STAR, WIDE};
use crate::{Instruction, Opcode, RuntimeFunction};

/// An instruction and the bytes that it takes, prefix included.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    pub offset: u32,
    pub next_offset: u32,
    pub instruction: Instruction,
}

pub(crate) struct Reader<'a> {
    code: &'a [u8],
    position: usize,
    opcode_offset: u32,
    width: usize,
}

impl Reader<'_> {
    #[inline]
    fn unsigned(&mut self) -> u32 {
        let bytes = &self.code[self.position..];
        self.position += self.width;
        match self.width {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    #[inline]
    fn signed(&mut self) -> i32 {
        let unused_bits = 32 - 8 * self.width;
        (self.unsigned() << unused_bits) as i32 >> unused_bits
    }

    #[inline(always)]
    pub(crate) fn operand(&mut self, kind: OperandKind) -> Operand {
        match kind {
            OperandKind::Register => Operand::Register(Register(self.signed())),
            OperandKind::Output => Operand::Output(Output(Register(self.signed()))),
            OperandKind::List => Operand::List(RegisterList {
                first: Register(self.signed()),
                count: self.unsigned(),
            }),
            OperandKind::Constant => Operand::Constant(ConstantIndex(self.unsigned())),
            OperandKind::Slot => Operand::Slot(Slot(self.unsigned())),
            OperandKind::Immediate => Operand::Immediate(self.signed()),
            OperandKind::Index => Operand::Index(self.unsigned()),
            OperandKind::Target => Operand::Target(Target(self.opcode_offset + self.unsigned())),
            OperandKind::LoopHeader => {
                Operand::LoopHeader(LoopHeader(self.opcode_offset - self.unsigned()))
            }
            OperandKind::TypeName => Operand::TypeName(TypeName::ALL[self.unsigned() as usize]),
            OperandKind::Runtime => {
                Operand::Runtime(RuntimeFunction::ALL[self.unsigned() as usize])
            }
        }
    }
}

/// Decodes the instruction that starts at `offset`.
pub fn decode(code: &[u8], offset: u32) -> Decoded {
    let (width, opcode_offset) = match code[offset as usize] {
        WIDE => (2, offset + 1),
        EXTRA_WIDE => (4, offset + 1),
        _ => (1, offset),
    };
    let position = opcode_offset as usize + 1;
    let mut reader = Reader {
        code,
        position,
        opcode_offset,
        width,
    };
    let byte = code[opcode_offset as usize];
    let instruction = match byte.checked_sub(SHORT_STAR) {
        Some(index) => Instruction::Star {
            destination: Output(Register::local(index.into())),
        },
        None => Instruction::read(Opcode::ALL[byte as usize], &mut reader),
    };
    Decoded {
        offset,
        next_offset: reader.position as u32,
        instruction,
    }
}

/// Walks bytecode forwards.
#[derive(Clone)]
pub struct Instructions<'a> {
    code: &'a [u8],
    offset: u32,
}

impl<'a> Instructions<'a> {
    pub fn new(code: &'a [u8], offset: u32) -> Self {
        Self { code, offset }
    }
}

impl Iterator for Instructions<'_> {
    type Item = Decoded;

    fn next(&mut self) -> Option<Decoded> {
        let decoded =
            ((self.offset as usize) < self.code.len()).then(|| decode(self.code, self.offset))?;
        self.offset = decoded.next_offset;
        Some(decoded)
    }
}
