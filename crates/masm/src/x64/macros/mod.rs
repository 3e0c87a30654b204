//! The macro assembler for x86-64. This file holds labels, data, calls and frames.

mod arithmetic;
mod compare;
mod float;
mod moves;

use super::buffer::SiteKind;
use super::{Arithmetic, Encoder, Place};
use crate::{Assembled, CODE_ALIGNMENT, CpuFeatures, Label, Operand, Register, Target, Width};
use crate::{FRAME_POINTER, SCRATCH, STACK_POINTER, W32, W64};

/// Emits CPU-neutral operations as machine code. The crate's documentation gives their rules.
#[derive(Debug)]
pub struct MacroAssembler {
    encoder: Encoder,
    features: CpuFeatures,
}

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
    pub fn new(features: CpuFeatures) -> Self {
        Self::with_capacity(features, 1024)
    }

    /// Starts with room for `bytes` of code.
    pub fn with_capacity(features: CpuFeatures, bytes: usize) -> Self {
        let mut encoder = Encoder::default();
        encoder.buffer.bytes.reserve(bytes);
        Self { encoder, features }
    }

    pub fn features(&self) -> CpuFeatures {
        self.features
    }

    /// An upper bound on the size so far. It is no position: those are labels.
    #[inline]
    pub fn size_bound(&self) -> usize {
        self.encoder.buffer.bytes.len()
    }

    /// Resolves labels, shortens jumps, and drops jumps to the next instruction.
    ///
    /// # Panics
    /// If a label was used but never bound.
    pub fn finish(self) -> Assembled {
        self.encoder.finish()
    }

    /// As [`Self::finish`], but every jump keeps its full size.
    pub fn finish_without_shortening(self) -> Assembled {
        self.encoder.buffer.finish(0)
    }

    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.encoder.new_label()
    }

    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.encoder.bind(label);
    }

    /// A new label, bound here. Right after a call, it is the return address.
    #[inline]
    pub fn here(&mut self) -> Label {
        let label = self.new_label();
        self.bind(label);
        label
    }

    #[inline]
    pub fn is_bound(&self, label: Label) -> bool {
        self.encoder.buffer.is_bound(label)
    }

    /// Pads with no-ops to a power of two, at most 128, from the start of the code. Installed code
    /// starts at a multiple of [`CODE_ALIGNMENT`].
    pub fn align(&mut self, alignment: usize) {
        assert!(alignment.is_power_of_two() && alignment <= 4 * CODE_ALIGNMENT);
        self.encoder
            .buffer
            .put_site(SiteKind::Padding(alignment as u8));
    }

    pub fn data(&mut self, bytes: &[u8]) {
        self.encoder.buffer.bytes.extend_from_slice(bytes);
    }

    /// Emits `label - base` as 32 bits of data.
    pub fn data_distance(&mut self, label: Label, base: Label) {
        self.encoder
            .buffer
            .put_site(SiteKind::Distance(label, base));
    }

    #[inline]
    pub fn label_address(&mut self, to: Register, label: Label) {
        self.encoder.lea_label(to, label);
    }

    /// Emits the data of a table for [`Self::jump_through_table`], and binds `table` to it.
    pub fn jump_table(&mut self, table: Label, targets: &[Label]) {
        self.align(4);
        self.bind(table);
        for &target in targets {
            self.data_distance(target, table);
        }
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
        match target.into() {
            Target::Label(label) => self.encoder.jmp(label),
            Target::Indirect(operand) => {
                let place = self.place(W64, operand);
                self.encoder.jmp_indirect(place);
            }
        }
    }

    /// Calls. For a C function, the stack pointer must be a multiple of 16.
    #[inline]
    pub fn call(&mut self, target: impl Into<Target>) {
        match target.into() {
            Target::Label(label) => self.encoder.call(label),
            Target::Indirect(operand) => {
                let place = self.place(W64, operand);
                self.encoder.call_indirect(place);
            }
        }
    }

    #[inline]
    pub fn ret(&mut self) {
        self.encoder.ret();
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
    /// and the size to [`Assembled::patch_stack_reset`].
    pub fn reset_stack_pointer(&mut self) -> Label {
        self.lea(
            crate::W64,
            crate::STACK_POINTER,
            crate::FRAME_POINTER.at(i32::MIN),
        );
        self.here()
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

impl Assembled {
    /// Completes a [`MacroAssembler::reset_stack_pointer`].
    pub fn patch_stack_reset(&mut self, label: Label, frame_size: u32) {
        let end = self.offset_of(label) as usize;
        self.bytes[end - 4..end].copy_from_slice(&frame_size.wrapping_neg().to_le_bytes());
    }
}
