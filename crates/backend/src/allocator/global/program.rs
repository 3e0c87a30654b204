//! The graph as `regalloc2` wants to see it: numbered blocks of instructions with operands.

use regalloc2::{
    Block, Function, Inst, InstRange, MachineEnv, Operand, PReg, PRegSet, RegClass, VReg,
};
use smallvec::SmallVec;
use upshift_ir::Value;

use super::{SCRATCH_NUMBER, register_of};
use crate::allocator::Units;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Operation(Value),
    /// Puts a value that has a fixed place where a phi can take it from.
    PhiInput(Value),
}

pub struct Instruction {
    pub kind: Kind,
    pub operands: std::ops::Range<usize>,
    pub first_temporary: usize,
    pub clobbers: Units,
    /// If it ends its block: how many successors that has.
    pub successors: Option<usize>,
}

#[derive(Default)]
pub struct ProgramBlock {
    pub instructions: std::ops::Range<usize>,
    pub predecessors: SmallVec<[Block; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub parameters: Vec<VReg>,
    /// For its successor's parameters.
    pub arguments: Vec<VReg>,
    pub is_cold: bool,
}

#[derive(Default)]
pub struct Program {
    /// In the order of the schedule's layout.
    pub blocks: Vec<ProgramBlock>,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand>,
    /// For each operation with a result, its virtual register.
    pub numbers: Vec<u32>,
    pub register_count: usize,
}

impl Program {
    pub fn number_of(&self, value: Value) -> usize {
        self.numbers[value.index()] as usize
    }

    pub fn operands_of(&self, instruction: usize) -> &[Operand] {
        &self.operands[self.instructions[instruction].operands.clone()]
    }

    pub fn first_temporary(&self, instruction: usize) -> usize {
        let recorded = self.instructions.get(instruction);
        recorded.map_or(self.register_count, |recorded| recorded.first_temporary)
    }
}

fn register_set(units: Units) -> PRegSet {
    units.map(register_of).fold(PRegSet::empty(), PRegSet::with)
}

pub fn machine() -> MachineEnv {
    let scratch = |class| Some(PReg::new(SCRATCH_NUMBER, class));
    MachineEnv {
        preferred_regs_by_class: [Units::GENERAL, Units::FLOAT, Units::default()].map(register_set),
        non_preferred_regs_by_class: [PRegSet::empty(); 3],
        scratch_by_class: [scratch(RegClass::Int), scratch(RegClass::Float), None],
        fixed_stack_slots: Vec::new(),
    }
}

impl Function for Program {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let range = &self.blocks[block.index()].instructions;
        InstRange::new(Inst::new(range.start), Inst::new(range.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }

    fn is_ret(&self, instruction: Inst) -> bool {
        self.instructions[instruction.index()].successors == Some(0)
    }

    fn is_branch(&self, instruction: Inst) -> bool {
        self.instructions[instruction.index()].successors > Some(0)
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, instruction: Inst) -> &[Operand] {
        self.operands_of(instruction.index())
    }

    fn inst_clobbers(&self, instruction: Inst) -> PRegSet {
        register_set(self.instructions[instruction.index()].clobbers)
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
