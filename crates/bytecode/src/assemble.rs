//! Encodes instructions, each at the narrowest width that holds its operands.
//!
//! Jumps start narrow and widen until all of them fit. Widths only grow, so this ends; after a few
//! rounds the jumps that are near a limit widen at once, which keeps the time linear.

use crate::operand::*;
use crate::table::{EXTRA_WIDE, SHORT_STAR, SHORT_STAR_COUNT, WIDE};
use crate::{Flow, Instruction};

pub struct Assembled {
    pub code: Box<[u8]>,
    /// The offset of each instruction, and then the length of the code.
    pub offsets: Vec<u32>,
}

const EXACT_ROUNDS: u32 = 4;
/// No instruction grows by more than this factor when it is widened.
const MOST_GROWTH: u32 = 4;

/// Encodes `instructions`, whose jumps name their targets by index.
pub fn assemble(instructions: &[Instruction]) -> Assembled {
    let mut widths = Vec::with_capacity(instructions.len());
    let mut jumps = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        widths.push(width_for(instruction, |_| 0));
        if matches!(instruction.opcode().flow(), Flow::Branch | Flow::Jump) {
            jumps.push(index);
        }
    }
    let mut offsets = Vec::with_capacity(instructions.len() + 1);
    for round in 0.. {
        lay_out(instructions, &widths, &mut offsets);
        let margin = if round < EXACT_ROUNDS { 1 } else { MOST_GROWTH };
        let mut changed = false;
        for &index in &jumps {
            let origin = offsets[index] + u32::from(widths[index] > 1);
            let distance = |target: u32| {
                offsets[target as usize]
                    .abs_diff(origin)
                    .saturating_mul(margin)
            };
            let width = width_for(&instructions[index], distance);
            changed |= width > widths[index];
            widths[index] = widths[index].max(width);
        }
        if !changed {
            break;
        }
    }
    let mut code = Vec::with_capacity(offsets[instructions.len()] as usize);
    for (instruction, &width) in instructions.iter().zip(&widths) {
        encode(instruction, width, &offsets, &mut code);
    }
    Assembled {
        code: code.into(),
        offsets,
    }
}

fn lay_out(instructions: &[Instruction], widths: &[u8], offsets: &mut Vec<u32>) {
    offsets.clear();
    let mut offset = 0;
    for (instruction, &width) in instructions.iter().zip(widths) {
        offsets.push(offset);
        offset += 1;
        if short_star(instruction).is_none() {
            let fields: usize = instruction
                .opcode()
                .operands()
                .iter()
                .map(|kind| kind.fields())
                .sum();
            offset += u32::from(width > 1) + fields as u32 * u32::from(width);
        }
    }
    offsets.push(offset);
}

fn short_star(instruction: &Instruction) -> Option<u8> {
    let Instruction::Star { destination } = instruction else {
        return None;
    };
    let index = destination.0.as_local()?;
    (index < SHORT_STAR_COUNT.into()).then(|| SHORT_STAR + index as u8)
}

/// Visits each field's bits, and whether they are signed.
fn for_each_field(
    instruction: &Instruction,
    distance: impl Fn(u32) -> u32,
    mut visit: impl FnMut(u32, bool),
) {
    instruction.for_each_operand(|operand| match operand {
        Operand::Register(Register(value))
        | Operand::Output(Output(Register(value)))
        | Operand::Immediate(value) => visit(value as u32, true),
        Operand::List(list) => {
            visit(list.first.0 as u32, true);
            visit(list.count, false);
        }
        Operand::Constant(ConstantIndex(value))
        | Operand::Slot(Slot(value))
        | Operand::Index(value) => visit(value, false),
        Operand::Target(Target(index)) | Operand::LoopHeader(LoopHeader(index)) => {
            visit(distance(index), false)
        }
        Operand::TypeName(name) => visit(name as u32, false),
        Operand::Runtime(function) => visit(function as u32, false),
    });
}

fn width_for(instruction: &Instruction, distance: impl Fn(u32) -> u32) -> u8 {
    let mut magnitude = 0;
    for_each_field(instruction, distance, |bits, signed| {
        magnitude |= if signed {
            (bits ^ (bits as i32 >> 31) as u32) << 1
        } else {
            bits
        };
    });
    match magnitude {
        0..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}

fn encode(instruction: &Instruction, width: u8, offsets: &[u32], code: &mut Vec<u8>) {
    if let Some(byte) = short_star(instruction) {
        return code.push(byte);
    }
    match width {
        1 => {}
        2 => code.push(WIDE),
        _ => code.push(EXTRA_WIDE),
    }
    let origin = code.len() as u32;
    code.push(instruction.opcode() as u8);
    let distance = |target: u32| offsets[target as usize].abs_diff(origin);
    for_each_field(instruction, distance, |bits, _| match width {
        1 => code.push(bits as u8),
        _ => code.extend_from_slice(&bits.to_le_bytes()[..width.into()]),
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Instructions;

    #[test]
    fn operands_and_jumps_survive_every_width() {
        for filler in [0, 250, 253, 254, 255, 65_530, 65_534, 70_000] {
            for value in [0, -128, 128, -32_769, (1 << 30) - 1] {
                let last = filler as u32 + 3;
                let mut instructions = vec![
                    Instruction::JumpIfTrue {
                        target: Target(last),
                    },
                    Instruction::LdaSmi { value },
                    Instruction::Star {
                        destination: Output(Register::local(filler as u32)),
                    },
                ];
                instructions.extend(vec![Instruction::LdaZero {}; filler]);
                instructions.push(Instruction::JumpLoop {
                    header: LoopHeader(1),
                    slot: Slot(3),
                });
                let Assembled { code, offsets } = assemble(&instructions);
                let expected = instructions.iter().map(|instruction| {
                    instruction.map_operands(|operand| match operand {
                        Operand::Target(_) => Operand::Target(Target(offsets[last as usize])),
                        Operand::LoopHeader(_) => Operand::LoopHeader(LoopHeader(offsets[1])),
                        other => other,
                    })
                });
                assert!(
                    Instructions::new(&code, 0)
                        .map(|decoded| decoded.instruction)
                        .eq(expected)
                );
            }
        }
    }
}
