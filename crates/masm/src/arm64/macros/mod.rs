//! The macro assembler for AArch64. This file holds calls and frames.
//!
//! What each operation means is said at its twin in [`crate::x64`]. Here an operand that an
//! instruction can't take goes to a temporary first: the left to `FIRST`, and the right to `SECOND`.

mod arithmetic;
mod compare;
mod float;
mod moves;

use super::references::Arm64;
use super::roles::{C_ARGUMENTS, FRAME_POINTER, RESULT};
use super::{Arithmetic, ArithmeticImmediate, Branch, FIRST, LINK, Mode, SP, Transfer};
use crate::assembler::Assembler;
use crate::{Assembled, Label, Register, Target, Test, W32, W64};

/// Emits CPU-neutral operations as machine code. The crate's documentation gives their rules.
pub type MacroAssembler = Assembler<Arm64>;

impl MacroAssembler {
    #[inline]
    pub fn label_address(&mut self, to: Register, label: Label) {
        self.encoder.adr(to, label);
    }

    pub fn jump_through_table(&mut self, index: Register, table: Label) {
        self.encoder.adr(FIRST, table);
        let entry = Mode::Indexed(FIRST, index, true);
        self.encoder
            .transfer(Transfer::LoadSigned(W32, W64), index.code(), entry);
        self.encoder
            .arithmetic(Arithmetic::Add, W64, FIRST, FIRST, index, 0);
        self.encoder.br(FIRST);
    }

    #[inline]
    pub fn jump(&mut self, target: impl Into<Target>) {
        self.check_pairs();
        match target.into() {
            Target::Label(label) => self.encoder.b(label),
            Target::Indirect(operand) => {
                let target = self.in_register(W64, operand, FIRST);
                self.encoder.br(target);
            }
        }
    }

    #[inline]
    pub fn call(&mut self, target: impl Into<Target>) {
        self.check_pairs();
        match target.into() {
            Target::Label(label) => self.encoder.bl(label),
            Target::Indirect(operand) => {
                let target = self.in_register(W64, operand, FIRST);
                self.encoder.blr(target);
            }
        }
    }

    #[inline]
    pub fn call_c(&mut self, target: impl Into<Target>) {
        self.call(target);
        self.mov(W64, RESULT, C_ARGUMENTS[0]);
    }

    #[inline]
    pub fn ret(&mut self) {
        self.check_pairs();
        self.encoder.ret();
    }

    pub fn return_to_c(&mut self) {
        self.mov(W64, C_ARGUMENTS[0], RESULT);
        self.ret();
    }

    #[inline]
    pub fn enter_frame(&mut self) {
        self.encoder.push_pair(FRAME_POINTER, LINK);
        self.copy(W64, FRAME_POINTER, SP);
    }

    #[inline]
    pub fn leave_frame(&mut self) {
        self.is_pair_open = false;
        self.copy(W64, SP, FRAME_POINTER);
        self.encoder.pop_pair(FRAME_POINTER, LINK);
    }

    pub fn take_return_address(&mut self, to: Register) {
        self.copy(W64, to, LINK);
    }

    pub fn put_return_address(&mut self, from: Register) {
        self.copy(W64, LINK, from);
    }

    pub fn reset_stack_pointer(&mut self) -> Label {
        self.is_pair_open = false;
        for (to, from) in [(FIRST, FRAME_POINTER), (SP, FIRST)] {
            self.encoder.arithmetic_immediate(
                Arithmetic::Sub,
                W64,
                to,
                from,
                ArithmeticImmediate::ZERO,
            );
        }
        self.here()
    }

    /// # Panics
    /// If the frame takes 16 MiB or more, which is far more than a function that is optimised has.
    pub fn patch_stack_reset(code: &mut Assembled, label: Label, frame_size: u32) {
        let end = code.offset_of(label) as usize;
        let (words, _) = code.bytes[end - 8..end].as_chunks_mut();
        for (word, part) in words
            .iter_mut()
            .zip([frame_size & !0xFFF, frame_size & 0xFFF])
        {
            let part = ArithmeticImmediate::new(part.into()).expect("the frame is below 16 MiB");
            *word = (u32::from_le_bytes(*word) | part.0 << 10).to_le_bytes();
        }
    }

    pub fn trap(&mut self) {
        self.encoder.udf();
    }

    #[inline]
    fn branch_on(&mut self, branch: Branch, label: Label) {
        self.check_pairs();
        self.encoder.branch(branch, label);
    }

    /// Follows each operation that may have computed the stack pointer. The CPU faults on an access
    /// through a misaligned one, but emulators don't, so a debug build's code traps by itself.
    #[inline]
    fn check_alignment(&mut self, written: Register) {
        if cfg!(debug_assertions) && written == SP {
            let aligned = self.new_label();
            self.copy(W64, FIRST, SP);
            self.branch_on(Branch::Bit(Test::Zero, FIRST, 3), aligned);
            self.trap();
            self.bind(aligned);
        }
    }
}
