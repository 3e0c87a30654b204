//! What sets the two tiers apart: where a bytecode's operands come from, and how control gets from
//! one bytecode to the next.

pub mod baseline;
pub mod interpreter;

use upshift_bytecode::{ConstantIndex, LoopHeader, Target};

use crate::prelude::*;

/// Where a test goes.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub if_true: Label,
    pub if_false: Label,
    /// The answer whose label follows the test, so that it needs no jump.
    pub next: bool,
}

impl Outcome {
    pub fn negated(self) -> Self {
        Self {
            if_true: self.if_false,
            if_false: self.if_true,
            next: !self.next,
        }
    }
}

/// A source of operands. Where one has to be decoded, it goes to the register `spare`.
pub trait Tier: Environment + Sized {
    fn local(this: &mut Emitter<Self>, local: Local, spare: Register) -> Address;

    /// Whether the bytecode starts with this register's value in the accumulator, for certain.
    fn is_in_accumulator(&self, local: Local) -> bool;

    /// The first word of a feedback slot.
    fn slot(this: &mut Emitter<Self>, slot: Slot, spare: Register) -> Address;

    /// An index or a count: an immediate, or zero-extended in `spare`.
    fn unsigned(this: &mut Emitter<Self>, operand: u32, spare: Register) -> Operand;

    /// An immediate operand, tagged.
    fn smi(this: &mut Emitter<Self>, operand: i32, spare: Register) -> Operand;

    /// Overwrites `ARGUMENT_0` too.
    fn constant(this: &mut Emitter<Self>, to: Register, index: ConstantIndex);

    /// A field of the feedback vector.
    fn vector_field(&self, offset: i32) -> Address;

    /// A word of a slot as it is now, if the code is for one function. It may choose between fast
    /// paths, but only `Seen` bits are sure to stay.
    fn feedback(&self, slot: Slot, word: i32) -> Option<Tagged>;

    /// A word of an object that `feedback` has led to.
    fn read(&self, object: Tagged, offset: i32) -> Option<Tagged>;

    /// Goes on to the next bytecode.
    fn finish(this: &mut Emitter<Self>);

    /// Ends a test that has put this answer in the accumulator.
    fn finish_test(this: &mut Emitter<Self>, answer: bool);

    /// Takes over the conditional jump after a test, if nothing else needs the answer.
    fn fuse_jump(this: &mut Emitter<Self>) -> Option<Outcome>;

    /// A label that leads to a jump's target.
    fn target(this: &mut Emitter<Self>, target: Target) -> Label;

    fn jump(this: &mut Emitter<Self>, target: Target);

    /// The bytes from a loop's header to its back edge.
    fn loop_size(this: &mut Emitter<Self>, header: LoopHeader, spare: Register) -> Operand;

    fn jump_back(this: &mut Emitter<Self>, header: LoopHeader);

    /// The offset of the running bytecode.
    fn offset(this: &mut Emitter<Self>, spare: Register) -> Operand;

    /// Jumps through a table for the raw integer in `ARGUMENT_1`, or goes on to the next bytecode.
    fn switch(this: &mut Emitter<Self>, table: ConstantIndex);

    /// Pops the arguments of a JavaScript call, and reloads the pinned registers.
    fn restore_frame(this: &mut Emitter<Self>);
}
