//! The macro assembler for x86-64. This file holds calls and frames.
//!
//! What each operation means is said here, and holds for every CPU.

mod arithmetic;
mod compare;
mod float;
mod moves;

use super::references::X64;
use super::roles::{FRAME_POINTER, SCRATCH, STACK_POINTER};
use super::{Arithmetic, Place};
use crate::assembler::Assembler;
use crate::{Assembled, Label, Operand, Register, Target, W32, W64, Width};

/// Emits CPU-neutral operations as machine code. The crate's documentation gives their rules.
pub type MacroAssembler = Assembler<X64>;

/// The immediate that stands for `value` in an instruction of this width, if one does.
#[inline]
fn encodable(width: Width, value: i64) -> Option<i32> {
    i32::try_from(width.sign_extend(value)).ok()
}

/// The scratch register, to be written while `live` still has to be read.
#[inline]
#[track_caller]
fn scratch_besides(live: impl Into<Operand>) -> Register {
    debug_assert!(
        !live.into().uses(SCRATCH),
        "this form needs the scratch register for itself"
    );
    SCRATCH
}

impl MacroAssembler {
    #[inline]
    pub fn label_address(&mut self, to: Register, label: Label) {
        self.encoder.lea_label(to, label);
    }

    /// Jumps to a table's entry. All 64 bits of `index` must be in range, and it is overwritten.
    pub fn jump_through_table(&mut self, index: Register, table: Label) {
        let base = scratch_besides(index);
        self.encoder.lea_label(base, table);
        self.encoder
            .movsx(W32, W64, index, base.indexed(index, 4, 0).into());
        self.encoder
            .arithmetic(Arithmetic::Add, W64, base, index.into());
        self.encoder.jmp_indirect(base.into());
    }

    #[inline]
    pub fn jump(&mut self, target: impl Into<Target>) {
        self.check_pairs();
        match target.into() {
            Target::Label(label) => self.encoder.jmp(label),
            Target::Indirect(operand) => {
                let place = self.place(W64, operand);
                self.encoder.jmp_indirect(place);
            }
        }
    }

    /// Calls generated code. A routine that calls must have a frame, which keeps its return address.
    #[inline]
    pub fn call(&mut self, target: impl Into<Target>) {
        self.check_pairs();
        match target.into() {
            Target::Label(label) => self.encoder.call(label),
            Target::Indirect(operand) => {
                let place = self.place(W64, operand);
                self.encoder.call_indirect(place);
            }
        }
    }

    /// Calls a C function, and leaves its integer result in [`crate::RESULT`].
    #[inline]
    pub fn call_c(&mut self, target: impl Into<Target>) {
        self.call(target);
    }

    #[inline]
    pub fn ret(&mut self) {
        self.check_pairs();
        self.encoder.ret();
    }

    /// Returns [`crate::RESULT`] to a C function.
    pub fn return_to_c(&mut self) {
        self.ret();
    }

    /// Opens a frame on entry to a function. The frame pointer then points at the caller's, with
    /// the return address 8 bytes above it, and the stack is aligned as it was before the call.
    #[inline]
    pub fn enter_frame(&mut self) {
        self.encoder.push(FRAME_POINTER);
        self.encoder.mov(W64, FRAME_POINTER, STACK_POINTER.into());
    }

    /// Undoes [`Self::enter_frame`], wherever the stack pointer is.
    #[inline]
    pub fn leave_frame(&mut self) {
        self.is_pair_open = false;
        self.encoder.leave();
    }

    /// On entry to a routine, moves the return address to a register, which leaves the stack as it
    /// was before the call.
    pub fn take_return_address(&mut self, to: Register) {
        self.encoder.pop(to);
    }

    /// Undoes [`Self::take_return_address`], wherever the stack pointer is.
    pub fn put_return_address(&mut self, from: Register) {
        self.encoder.push(from);
    }

    /// Puts the stack pointer at the bottom of a frame whose size is not known yet. Give the label
    /// and the size to [`Self::patch_stack_reset`].
    pub fn reset_stack_pointer(&mut self) -> Label {
        self.is_pair_open = false;
        self.lea(W64, STACK_POINTER, FRAME_POINTER.at(i32::MIN));
        self.here()
    }

    /// Completes a [`Self::reset_stack_pointer`].
    pub fn patch_stack_reset(code: &mut Assembled, label: Label, frame_size: u32) {
        let end = code.offset_of(label) as usize;
        code.bytes[end - 4..end].copy_from_slice(&frame_size.wrapping_neg().to_le_bytes());
    }

    /// Stops the process: for code that must not be reached.
    pub fn trap(&mut self) {
        self.encoder.ud2();
    }

    /// The operand as a register or memory. An immediate goes to the scratch register.
    #[inline]
    fn place(&mut self, width: Width, operand: Operand) -> Place {
        match operand {
            Operand::Register(register) => register.into(),
            Operand::Memory(address) => address.into(),
            Operand::Immediate(_) => {
                self.move_keeping_flags(width, SCRATCH, operand);
                SCRATCH.into()
            }
        }
    }

    /// The operand in a register: its own, or the scratch register, which `live` must not use.
    #[inline]
    fn in_register(
        &mut self,
        width: Width,
        operand: Operand,
        live: impl Into<Operand>,
    ) -> Register {
        if let Operand::Register(register) = operand {
            return register;
        }
        self.move_keeping_flags(width, scratch_besides(live), operand);
        SCRATCH
    }
}
