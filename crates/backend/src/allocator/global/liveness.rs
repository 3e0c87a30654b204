//! Which registers hold something at each instruction, so that a slow path saves only those.

use regalloc2::{Block, Edit, InstOrEdit, OperandKind, Output};

use super::program::Program;
use super::unit_of;
use crate::allocator::Units;

/// For each instruction: its operands' registers, and those that are live after it.
pub fn registers_in_use(program: &Program, output: &Output) -> Vec<Units> {
    let mut in_use = vec![Units::default(); program.instructions.len()];
    let mut live_in = vec![Units::default(); program.blocks.len()];
    let mut steps = Vec::new();
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (index, block) in program.blocks.iter().enumerate().rev() {
            let mut live = Units(
                block
                    .successors
                    .iter()
                    .fold(0, |live, successor| live | live_in[successor.index()].0),
            );
            steps.extend(output.block_insts_and_edits(program, Block::new(index)));
            for step in steps.drain(..).rev() {
                let (mut read, mut written) = (Units::default(), Units::default());
                match step {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        unit_of(from).inspect(|&unit| read.set(unit, true));
                        unit_of(to).inspect(|&unit| written.set(unit, true));
                    }
                    InstOrEdit::Inst(instruction) => {
                        let operands = program.operands_of(instruction.index());
                        for (operand, &allocation) in
                            operands.iter().zip(output.inst_allocs(instruction))
                        {
                            let units = if operand.kind() == OperandKind::Use {
                                &mut read
                            } else {
                                &mut written
                            };
                            unit_of(allocation).inspect(|&unit| units.set(unit, true));
                        }
                        in_use[instruction.index()] = Units(live.0 | read.0 | written.0);
                    }
                }
                live = Units(live.without(written).0 | read.0);
            }
            // Only a loop's header is read before it is written.
            let is_header = block
                .predecessors
                .iter()
                .any(|source| source.index() >= index);
            is_settled &= std::mem::replace(&mut live_in[index], live) == live || !is_header;
        }
    }
    in_use
}
