//! Which registers are live before each instruction: backward data flow over bit sets.
//!
//! Only loops go backwards, so each sweep from the end carries facts round one more level of
//! nesting, and a function without loops needs one.

use crate::{Bytecode, Decoded, Effect, Instruction, Operand, Register, RegisterFile};

/// The registers, and the accumulator, whose values may still be read.
#[derive(Clone, Copy)]
pub struct LiveSet<'a> {
    bits: &'a [u64],
    registers: RegisterFile,
}

impl LiveSet<'_> {
    pub fn has_accumulator(self) -> bool {
        self.has_index(self.registers.count())
    }

    pub fn has(self, register: Register) -> bool {
        self.has_index(self.registers.index_of(register))
    }

    /// By the numbering of [`RegisterFile`], in which the accumulator comes last.
    #[inline]
    pub fn has_index(self, index: usize) -> bool {
        self.bits[index / 64] >> (index % 64) & 1 != 0
    }
}

pub struct Liveness {
    registers: RegisterFile,
    words: usize,
    /// For each offset at which an instruction starts, its index.
    index_at: Vec<u32>,
    sets: Vec<u64>,
}

impl Liveness {
    /// The closure, the context and `this` always count as live: stack traces and the runtime
    /// read them from the frame.
    pub fn analyse(bytecode: &Bytecode) -> Self {
        let instructions: Vec<Decoded> = bytecode.instructions().collect();
        let mut index_at = vec![instructions.len() as u32; bytecode.code.len() + 1];
        for (index, decoded) in instructions.iter().enumerate() {
            index_at[decoded.offset as usize] = index as u32;
        }
        let registers = bytecode.registers;
        let words = registers.count() / 64 + 1;
        let sets = vec![0; words * (instructions.len() + 1)];
        let mut liveness = Self {
            registers,
            words,
            index_at,
            sets,
        };
        let has_loops = instructions
            .iter()
            .any(|decoded| matches!(decoded.instruction, Instruction::JumpLoop { .. }));
        while liveness.sweep(bytecode, &instructions) && has_loops {}
        liveness
    }

    /// What is live just before the instruction at `offset`.
    pub fn before(&self, offset: u32) -> LiveSet<'_> {
        LiveSet {
            bits: &self.sets[self.range(offset)],
            registers: self.registers,
        }
    }

    fn range(&self, offset: u32) -> std::ops::Range<usize> {
        let start = self.index_at[offset as usize] as usize * self.words;
        start..start + self.words
    }

    fn sweep(&mut self, bytecode: &Bytecode, instructions: &[Decoded]) -> bool {
        let mut changed = false;
        let mut live = vec![0; self.words];
        for decoded in instructions.iter().rev() {
            self.live_after(bytecode, decoded, &mut live);
            self.step_back(bytecode, decoded, &mut live);
            let range = self.range(decoded.offset);
            changed |= self.sets[range.clone()] != live[..];
            self.sets[range].copy_from_slice(&live);
        }
        changed
    }

    fn merge(&self, offset: u32, live: &mut [u64]) {
        for (word, other) in live.iter_mut().zip(self.before(offset).bits) {
            *word |= other;
        }
    }

    fn live_after(&self, bytecode: &Bytecode, decoded: &Decoded, live: &mut [u64]) {
        live.fill(0);
        if decoded.instruction.opcode().flow().falls_through() {
            self.merge(decoded.next_offset, live);
        }
        decoded
            .instruction
            .for_each_target(bytecode, |target| self.merge(target, live));
    }

    fn step_back(&self, bytecode: &Bytecode, decoded: &Decoded, live: &mut [u64]) {
        let set = |live: &mut [u64], index: usize, value: bool| {
            live[index / 64] =
                live[index / 64] & !(1 << (index % 64)) | u64::from(value) << (index % 64);
        };
        let registers = self.registers;
        let instruction = decoded.instruction;
        let opcode = instruction.opcode();
        let accumulator = registers.count();
        let survives = LiveSet {
            bits: live,
            registers,
        }
        .has_accumulator()
            && !opcode.accumulator().is_written();
        instruction.for_each_write(registers, |register| {
            set(live, registers.index_of(register), false)
        });
        if opcode.effect() != Effect::Pure
            && let Some(handler) = bytecode.handler_at(decoded.offset)
        {
            self.merge(handler, live);
        }
        set(
            live,
            accumulator,
            survives || opcode.accumulator().is_read(),
        );
        instruction.for_each_read(registers, |register| {
            set(live, registers.index_of(register), true)
        });
        for register in [Register::CLOSURE, Register::CONTEXT, Register::THIS] {
            set(live, registers.index_of(register), true);
        }
    }
}

/// What a generator saves, in the order in which it keeps it.
fn saved_registers(file: RegisterFile, locals: u32) -> impl Iterator<Item = Register> {
    [Register::CONTEXT, Register::THIS]
        .into_iter()
        .chain((0..file.parameters).map(Register::parameter))
        .chain((0..locals).map(Register::local))
}

impl Instruction {
    /// Visits the offsets that the instruction may jump to.
    pub fn for_each_target(&self, bytecode: &Bytecode, mut visit: impl FnMut(u32)) {
        if let Self::Switch { table } = *self {
            return bytecode
                .jump_table(table)
                .targets
                .iter()
                .flatten()
                .for_each(|&target| visit(target));
        }
        self.for_each_operand(|operand| match operand {
            Operand::Target(target) => visit(target.0),
            Operand::LoopHeader(header) => visit(header.0),
            _ => {}
        });
    }

    /// Visits the registers that it reads, but for implicit uses of the context and the closure.
    pub fn for_each_read(&self, file: RegisterFile, mut visit: impl FnMut(Register)) {
        match *self {
            Self::SuspendGenerator { registers, .. } => {
                visit(Register::NEW_TARGET);
                saved_registers(file, registers).for_each(visit);
            }
            Self::ResumeGenerator { .. }
            | Self::LdaResumeValue {}
            | Self::LdaResumeMode {}
            | Self::ThrowIfNotConstructing {} => visit(Register::NEW_TARGET),
            Self::CreateMappedArguments { .. }
            | Self::CreateUnmappedArguments {}
            | Self::CreateRestArray { .. } => {
                (0..file.parameters)
                    .map(Register::parameter)
                    .for_each(visit);
            }
            _ => self.for_each_operand(|operand| match operand {
                Operand::Register(register) => visit(register),
                Operand::List(list) => list.iter().for_each(&mut visit),
                _ => {}
            }),
        }
    }

    /// Visits the registers that it writes.
    pub fn for_each_write(&self, file: RegisterFile, mut visit: impl FnMut(Register)) {
        match *self {
            Self::Star { destination } | Self::Mov { destination, .. } => visit(destination.0),
            Self::PopContext {} => visit(Register::CONTEXT),
            Self::ResumeGenerator { registers } => saved_registers(file, registers).for_each(visit),
            _ => {}
        }
    }
}
