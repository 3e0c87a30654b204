//! Runs a piece of code on chosen registers and memory, and reports all of them afterwards.

use std::mem::offset_of;

use upshift_masm::*;

/// Points at [`State::memory`] while the code runs.
pub const MEMORY: Register = CAGE;

#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct State {
    pub memory: [u64; 4],
    pub registers: [u64; REGISTER_COUNT],
    pub floats: [u64; FLOAT_REGISTER_COUNT],
}

impl State {
    /// Every bit pattern differs, so that a stray write shows.
    pub fn new() -> Self {
        let pattern = |index: usize| (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self {
            memory: std::array::from_fn(pattern),
            registers: std::array::from_fn(|index| pattern(index + 4)),
            floats: std::array::from_fn(|index| pattern(index + 20)),
        }
    }

    pub fn register(&mut self, register: Register) -> &mut u64 {
        &mut self.registers[usize::from(register.code())]
    }

    pub fn float(&mut self, register: FloatRegister) -> &mut u64 {
        &mut self.floats[usize::from(register.code())]
    }

    /// The value of an operand, whose memory is always [`State::memory`].
    pub fn read(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Register(register) => self.registers[usize::from(register.code())],
            Operand::Immediate(value) => value as u64,
            Operand::Memory(address) => self.memory[address.displacement as usize / 8],
        }
    }
}

pub fn feature_sets() -> [CpuFeatures; 2] {
    [CpuFeatures::baseline(), CpuFeatures::detect()]
}

pub struct Program(InstalledCode);

impl Program {
    /// `body` may branch to the label that it is given.
    pub fn new(
        space: &mut CodeSpace,
        features: CpuFeatures,
        body: impl FnOnce(&mut MacroAssembler, Label),
    ) -> Self {
        let slot = |field: usize, code: u8| MEMORY.at(field as i32 + 8 * i32::from(code));
        let general = GENERAL.map(|one| (one, slot(offset_of!(State, registers), one.code())));
        let floats = FLOATS.map(|one| (one, slot(offset_of!(State, floats), one.code())));
        let mut masm = MacroAssembler::new(features);
        masm.enter_frame();
        for register in CALLEE_SAVED {
            masm.push(register);
            masm.push(0);
        }
        masm.mov(W64, MEMORY, C_ARGUMENTS[0]);
        general
            .iter()
            .for_each(|&(register, slot)| masm.load(W64, register, slot));
        floats
            .iter()
            .for_each(|&(register, slot)| masm.load_f64(register, slot));
        let (taken, done) = (masm.new_label(), masm.new_label());
        body(&mut masm, taken);
        masm.store(W64, STACK_POINTER.at(0), 0);
        masm.jump(done);
        masm.bind(taken);
        masm.store(W64, STACK_POINTER.at(0), 1);
        masm.bind(done);
        general
            .iter()
            .for_each(|&(register, slot)| masm.store(W64, slot, register));
        floats
            .iter()
            .for_each(|&(register, slot)| masm.store_f64(slot, register));
        masm.load(W64, RESULT, STACK_POINTER.at(0));
        for register in CALLEE_SAVED.into_iter().rev() {
            masm.pop(SCRATCH);
            masm.pop(register);
        }
        masm.leave_frame();
        masm.return_to_c();
        Self(space.install(&masm.finish().bytes).unwrap())
    }

    /// The state afterwards, and whether the body branched.
    pub fn run(&self, before: &State) -> (State, bool) {
        let mut state = before.clone();
        // SAFETY: the code follows the C convention, and touches only the state.
        let function: extern "C" fn(&mut State) -> bool =
            unsafe { std::mem::transmute(self.0.address()) };
        let branched = function(&mut state);
        (state, branched)
    }
}

/// Runs `body` once, with baseline features.
pub fn run(before: &State, body: impl FnOnce(&mut MacroAssembler, Label)) -> (State, bool) {
    Program::new(&mut CodeSpace::new(), CpuFeatures::baseline(), body).run(before)
}
