//! The registers of the frames being built, and the frame states that describe them.
//!
//! A guard does not describe its own bytecode: it reuses the *checkpoint*, the last state since which
//! nothing observable has happened, and the interpreter repeats the work in between. So there are
//! few states, and they keep no intermediate results alive.

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;
use upshift_abi::translation::{FrameHeader, Resume};
use upshift_bytecode::{Register, RegisterList};
use upshift_ir::{Op, Value};

use super::Builder;
use super::merges::Edge;
use crate::function::{Function, Loop};

pub type Values = SmallVec<[Value; 8]>;

pub struct Frame {
    pub function: Rc<Function>,
    /// Where its values start and end in the state.
    pub base: usize,
    pub end: usize,
    pub argument_count: u32,
    /// The bytecode being built.
    pub offset: u32,
    pub next_offset: u32,
    /// How it goes on after the call that is being inlined.
    pub resume: Resume,
    /// Jumps to bytecodes that have not been built yet.
    pub pending: BTreeMap<u32, Vec<Edge>>,
    pub returns: Vec<Edge>,
    /// Its latest description as a caller.
    pub described: Value,
    /// How often it runs for each run of the outermost function.
    pub frequency: f32,
    /// A hash of the calls that lead to it.
    pub path: u64,
}

impl Frame {
    pub fn accumulator(&self) -> usize {
        self.base + self.function.bytecode.registers.count()
    }

    /// Clears the values that nothing reads from the bytecode at `offset` on.
    pub fn clear_dead(&self, values: &mut [Value], offset: u32) {
        self.clear_dead_at_either(values, offset, None);
    }

    fn clear_dead_at_either(&self, values: &mut [Value], offset: u32, other: Option<u32>) {
        let liveness = &self.function.liveness;
        let (live, also_live) = (
            liveness.before(offset),
            liveness.before(other.unwrap_or(offset)),
        );
        let (registers, arguments) = values.split_at_mut(self.accumulator() + 1 - self.base);
        // The closure, the new target, the context and `this` come first.
        for (index, value) in registers.iter_mut().enumerate() {
            if !matches!(index, 0 | 2 | 3) && !live.has_index(index) && !also_live.has_index(index)
            {
                *value = Value::NONE;
            }
        }
        if self.function.reads_arguments_at < Some(offset) {
            arguments.fill(Value::NONE);
        }
    }

    pub fn clear_dead_for(&self, values: &mut [Value], resume: Resume) {
        if resume == Resume::At {
            return self.clear_dead(values, self.offset);
        }
        self.clear_dead_at_either(
            values,
            self.next_offset,
            self.function.bytecode.handler_at(self.offset),
        );
        if resume == Resume::After {
            values[self.accumulator() - self.base] = Value::NONE;
        }
    }
}

impl Builder<'_> {
    pub(super) fn frame(&self) -> &Frame {
        self.frames.last().expect("a frame is being built")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a frame is being built")
    }

    /// Its values start as undefined.
    pub(super) fn push_frame(
        &mut self,
        function: Rc<Function>,
        argument_count: u32,
        frequency: f32,
    ) {
        let file = function.bytecode.registers;
        let base = self.state.values.len();
        let end = base + file.count() + 1 + argument_count.saturating_sub(file.parameters) as usize;
        let undefined = self.undefined();
        self.state.values.resize(end, undefined);
        self.heap.retain(function.site);
        self.heap.retain(function.vector);
        let call = self
            .frames
            .last()
            .map_or(0, |caller| caller.path ^ u64::from(caller.offset));
        let path = (call ^ u64::from(function.site.0) << 32)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(23);
        self.frames.push(Frame {
            function,
            base,
            end,
            argument_count,
            offset: 0,
            next_offset: 0,
            resume: Resume::After,
            pending: BTreeMap::new(),
            returns: Vec::new(),
            described: Value::NONE,
            frequency,
            path,
        });
        // Besides its values, a frame has a few words of its own.
        let size = 8 * (end + 8 * self.frames.len()) as u32;
        self.graph.unoptimized_frame_size = self.graph.unoptimized_frame_size.max(size);
    }

    fn index_of(&self, register: Register) -> usize {
        let frame = self.frame();
        frame.base + frame.function.bytecode.registers.index_of(register)
    }

    pub(super) fn get(&self, register: Register) -> Value {
        self.state.values[self.index_of(register)]
    }

    pub(super) fn get_list(&self, list: RegisterList) -> Values {
        list.iter().map(|register| self.get(register)).collect()
    }

    pub(super) fn set(&mut self, register: Register, value: Value) {
        let index = self.index_of(register);
        self.state.values[index] = self.resolve(value);
    }

    pub(super) fn accumulator(&self) -> Value {
        self.state.values[self.frame().accumulator()]
    }

    pub(super) fn set_accumulator(&mut self, value: Value) {
        let index = self.frame().accumulator();
        self.state.values[index] = self.resolve(value);
    }

    /// A state to deoptimise with. The current bytecode must not have done anything yet.
    pub(super) fn checkpoint(&mut self) -> Value {
        if !self.state.checkpoint.is_some() {
            self.state.checkpoint = self.frame_state(Resume::At);
        }
        self.state.checkpoint
    }

    pub(super) fn frame_state(&mut self, resume: Resume) -> Value {
        let innermost = self.frames.len() - 1;
        let mut inputs = SmallVec::<[Value; 64]>::new();
        let mut parent = Value::NONE;
        for depth in 0..innermost {
            let frame = &self.frames[depth];
            inputs.clear();
            inputs.push(parent);
            inputs.extend_from_slice(&self.state.values[frame.base..frame.end]);
            parent = frame.described;
            if !parent.is_some() || self.graph.inputs(parent) != &inputs[..] {
                parent = self.append(
                    Op::FrameState(frame_header(frame, frame.resume), 0),
                    &inputs,
                );
                self.frames[depth].described = parent;
            }
        }
        let frame = self.frame();
        inputs.clear();
        inputs.push(parent);
        inputs.extend_from_slice(&self.state.values[frame.base..frame.end]);
        frame.clear_dead_for(&mut inputs[1..], resume);
        let snapshots = self.reachable_snapshots(
            &self.state,
            &[&self.state.values[..frame.base], &inputs[1..]],
        );
        inputs.extend_from_slice(&snapshots);
        self.append(
            Op::FrameState(frame_header(frame, resume), snapshots.len() as u16),
            &inputs,
        )
    }

    pub(super) fn append_stack_check(&mut self, is_entry: bool) {
        let state = self.checkpoint();
        self.append_with_state(Op::StackCheck(is_entry), &[], state);
    }

    /// Counts bytes of bytecode towards the top tier, on entry or at a loop's header.
    pub(super) fn spend_budget(&mut self, bytes: u32, at_loop: Option<&Loop>) {
        if !self.options.spends_budget {
            return;
        }
        let vector = self.constant(self.frames[0].function.vector);
        let (slot, header) = match at_loop.filter(|_| self.frames.len() == 1) {
            Some(found) => (self.slot_address(found.slot), found.header),
            None => (Value::NONE, 0),
        };
        let state = self.checkpoint();
        self.append_with_state(Op::SpendBudget(bytes, header), &[vector, slot], state);
    }
}

fn frame_header(frame: &Frame, resume: Resume) -> FrameHeader {
    FrameHeader {
        site: frame.function.site,
        offset: frame.offset,
        resume,
        argument_count: frame.argument_count,
    }
}
