//! The walk over a function's bytecode, and its jumps. Only loops go backwards, so the order of
//! offsets builds every block after all its forward predecessors.

use upshift_abi::entry::Entry;
use upshift_abi::immortal;
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub::{
    GetKeyed, GetNamed, GetNamedMegamorphic, SetKeyed, SetNamed, SetNamedMegamorphic,
};
use upshift_abi::translation::Resume;
use upshift_bytecode::{ConstantIndex, Effect, Instruction, decode};
use upshift_ir::{
    BlockId, Callee, Class, Comparison, Condition, Conversion, Op, Representation, Value,
};

use super::conditions::Question;
use super::frames::Values;
use super::merges::{Cause, Edge, Join};
use super::{Builder, Flow, Unreachable};
use crate::effects::Writes;
use crate::types::Type;

impl Builder<'_> {
    /// Builds the current frame's bytecodes from `start` up to `end`.
    pub(super) fn build_range(&mut self, start: u32, end: u32) {
        let function = self.function().clone();
        let mut offset = start;
        while offset < end {
            if self.merge_pending(offset).is_err() {
                offset = self.frame().pending.keys().next().copied().unwrap_or(end);
                continue;
            }
            if let Some(index) = function.loop_at(offset, end) {
                self.build_loop(index);
                offset = function.loops[index].end;
                continue;
            }
            self.attribute_facts();
            let decoded = decode(&function.bytecode.code, offset);
            let frame = self.frame_mut();
            (frame.offset, frame.next_offset) = (offset, decoded.next_offset);
            (self.origin.site, self.origin.offset) = (function.site, offset);
            self.limit_virtuals();
            if let Instruction::JumpLoop { header, .. } = decoded.instruction {
                // OSR entered in the middle of this loop, so that much was its peeled turn.
                self.build_loop(
                    function
                        .loop_at(header.0, offset + 1)
                        .expect("each back edge has a loop"),
                );
            } else {
                let flow = self.visit(decoded.instruction);
                debug_assert_eq!(flow.is_ok(), self.block.is_some(), "{decoded:?}");
            }
            offset = decoded.next_offset;
        }
    }

    /// Joins the jumps to `offset` with what falls through to it.
    pub(super) fn merge_pending(&mut self, offset: u32) -> Flow {
        if self
            .frame()
            .pending
            .first_key_value()
            .is_none_or(|(&first, _)| first != offset)
        {
            return self.block.map(|_| ()).ok_or(Unreachable);
        }
        if self.block.is_some() {
            let edge = self.leave();
            self.send(edge, offset);
        }
        let edges = self.frame_mut().pending.remove(&offset);
        self.merge(edges.unwrap_or_default())
    }

    pub(super) fn send(&mut self, mut edge: Edge, target: u32) {
        // In an inlined function a jump to a return is a return, which its caller can thread.
        let instruction = decode(&self.function().bytecode.code, target).instruction;
        if self.frames.len() > 1 && matches!(instruction, Instruction::Return {}) {
            let result = edge.state.values[self.frame().accumulator()];
            edge.state.values.truncate(self.frame().base);
            edge.state.values.push(result);
            return self.frame_mut().returns.push(edge);
        }
        self.send_to_frame(edge, self.frames.len() - 1, target);
    }

    fn send_to_frame(&mut self, mut edge: Edge, depth: usize, target: u32) {
        let frame = &mut self.frames[depth];
        edge.state.values.truncate(frame.end);
        frame.clear_dead(&mut edge.state.values[frame.base..], target);
        frame.pending.entry(target).or_default().push(edge);
    }

    pub(super) fn jump(&mut self, target: u32) -> Flow {
        let edge = self.leave();
        self.send(edge, target);
        Err(Unreachable)
    }

    pub(super) fn jump_if(&mut self, question: Question, outcome: bool, target: u32) -> Flow {
        if let Some(edge) = self.split(question, !outcome) {
            self.send(edge, target);
        }
        self.block.map(|_| ()).ok_or(Unreachable)
    }

    /// The truth and the target of the next bytecode, if all it does with the result is jump on it.
    fn next_jump_on_result(&self) -> Option<(bool, u32)> {
        let function = self.function();
        let next = decode(&function.bytecode.code, self.frame().next_offset);
        let (truth, target) = match next.instruction {
            Instruction::JumpIfTruthy { target } | Instruction::JumpIfTrue { target } => {
                (true, target.0)
            }
            Instruction::JumpIfFalsy { target } | Instruction::JumpIfFalse { target } => {
                (false, target.0)
            }
            _ => return None,
        };
        let accumulator = function.bytecode.registers.count();
        let is_dead = |offset| !function.liveness.before(offset).has_index(accumulator);
        (is_dead(target) && is_dead(next.next_offset)).then_some((truth, target))
    }

    /// Joins paths whose results are the current bytecode's. If the next only jumps on that, each
    /// path takes the branch itself, so no boolean is made and tested again.
    pub(super) fn finish_bytecode(&mut self, paths: Join) -> Flow<Value> {
        let Some((truth, target)) = self.next_jump_on_result().filter(|_| paths.0.len() > 1) else {
            return self.finish(paths);
        };
        let mut join = Join::default();
        for edge in paths.0 {
            self.follow(edge);
            let result = self.state.values.pop().expect("each path has a result");
            let (question, outcome) = self.truthiness(result);
            let flow = self.jump_if(question, outcome == truth, target);
            // With this result the jump, when it is built, goes straight on.
            let result = flow.map(|()| self.boolean(!truth));
            self.arrive(&mut join, result);
        }
        self.finish(join)
    }

    pub(super) fn switch(&mut self, table: ConstantIndex) -> Flow {
        let function = self.function().clone();
        let table = function.bytecode.jump_table(table);
        let next = self.frame().next_offset;
        let mut value = self.accumulator();
        if let Some(number) = self.as_int32(value) {
            let case = usize::try_from(i64::from(number) - i64::from(table.first_case)).ok();
            return self.jump(
                case.and_then(|case| *table.targets.get(case)?)
                    .unwrap_or(next),
            );
        }
        if self.representation(value) == Representation::Int32
            || (self.failures() == 0 && self.may_be(value, Type::SMI))
        {
            value = self.checked_int32(value, false)?;
        } else {
            self.jump_if(Question::is(Class::Number, value), false, next)?;
            let number = self.known_float64(value);
            value = self.pure(Op::Convert(Conversion::TruncateFloat64), &[number]);
            let rounded = self.known_float64(value);
            let is_exact = Question::new(Condition::Float64(Comparison::Equal), &[number, rounded]);
            self.jump_if(is_exact, false, next)?;
        }
        let mut targets: Vec<u32> = table
            .targets
            .iter()
            .flatten()
            .copied()
            .filter(|&target| target != next)
            .collect();
        targets.push(next);
        targets.sort_unstable();
        targets.dedup();
        let successor = |target: &Option<u32>| {
            targets.partition_point(|&other| other < target.unwrap_or(next)) as u32
        };
        let cases = self
            .graph
            .case_table(table.targets.iter().map(successor).collect());
        let blocks: Vec<BlockId> = targets.iter().map(|_| self.graph.new_block()).collect();
        self.end_block(Op::Switch(table.first_case, cases), &[value], &blocks);
        for (block, target) in blocks.into_iter().zip(targets) {
            let state = self.copy_state();
            self.send(
                Edge {
                    block,
                    state,
                    cause: Cause::Jump,
                },
                target,
            );
        }
        Err(Unreachable)
    }

    pub(super) fn build_return(&mut self) -> Flow {
        let value = self.accumulator();
        if self.frames.len() == 1 {
            let value = self.tagged(value);
            self.end_block(Op::Return, &[value], &[]);
        } else {
            self.state.values.truncate(self.frame().base);
            self.state.values.push(value);
            let edge = self.leave();
            self.frame_mut().returns.push(edge);
        }
        Err(Unreachable)
    }

    /// A call that ends the current bytecode, and may run any script.
    pub(super) fn call(&mut self, callee: Callee, inputs: &[Value]) -> Value {
        self.call_with(callee, inputs, Writes::EVERYTHING, Resume::After)
    }

    /// The same for one that runs none, but may throw.
    pub(super) fn call_quietly(&mut self, callee: Callee, inputs: &[Value]) -> Value {
        self.call_with(callee, inputs, Writes::default(), Resume::After)
    }

    /// A call that only makes something.
    pub(super) fn call_without_state(
        &mut self,
        callee: Callee,
        inputs: &[Value],
        kind: Type,
    ) -> Value {
        let inputs = self.materialize_all(inputs);
        let result = self.append(Op::Call(callee), &inputs);
        self.declare(result, kind)
    }

    fn materialize_all(&mut self, inputs: &[Value]) -> Values {
        inputs
            .iter()
            .map(|&input| self.materialize(input))
            .collect()
    }

    /// The inputs have the representations that the callee takes.
    pub(super) fn call_with(
        &mut self,
        callee: Callee,
        inputs: &[Value],
        writes: Writes,
        resume: Resume,
    ) -> Value {
        if let Callee::Stub(
            GetNamed | GetNamedMegamorphic | SetNamed | SetNamedMegamorphic | GetKeyed | SetKeyed,
        ) = callee
        {
            self.count_runs(None);
        }
        let inputs = self.materialize_all(inputs);
        let state = self.frame_state(resume);
        let result = self.append_with_state(Op::Call(callee), &inputs, state);
        if writes != Writes::default() {
            self.state.forget(writes);
            self.state.checkpoint = Value::NONE;
        }
        let mut frames = self.frames.iter().enumerate().rev();
        let handler = frames.find_map(|(depth, frame)| {
            let bytecode = &frame.function.bytecode;
            let handler = bytecode.handler_at(frame.offset)?;
            // Liveness keeps nothing for the handler at a bytecode that can't throw.
            let opcode = decode(&bytecode.code, frame.offset).instruction.opcode();
            Some((opcode.effect() != Effect::Pure).then_some((depth, handler)))
        });
        // A handler that has never caught anything is reached by deoptimising.
        if let Some((depth, target)) = handler.flatten()
            && self
                .heap
                .has_caught(self.frames[depth].function.site, target)
        {
            let blocks = [self.graph.new_block(), self.graph.new_block()];
            self.end_block(Op::Catch, &[], &blocks);
            let mut state = self.copy_state();
            state.checkpoint = Value::NONE;
            // It stands for the exception until the edge is followed.
            state.values[self.frames[depth].accumulator()] = self.constant(immortal::EXCEPTION);
            self.send_to_frame(
                Edge {
                    block: blocks[1],
                    state,
                    cause: Cause::Exception,
                },
                depth,
                target,
            );
            self.bind(blocks[0]);
        }
        result
    }

    /// Calls an entry that always throws.
    pub(super) fn throw<T>(&mut self, entry: Entry, argument: Value) -> Flow<T> {
        let argument = self.tagged(argument);
        self.call_quietly(Callee::Entry(entry), &[argument]);
        self.end_block(Op::Unreachable, &[], &[]);
        Err(Unreachable)
    }

    /// Leaves the throwing to the interpreter until it has happened.
    pub(super) fn throw_if(
        &mut self,
        question: Question,
        outcome: bool,
        entry: Entry,
        argument: Value,
    ) -> Flow {
        if self.failures() == 0 {
            return self.guard(question, !outcome, Reason::WrongValue);
        }
        let other = self.split(question, outcome);
        if self.block.is_some() {
            _ = self.throw::<()>(entry, argument);
        }
        self.merge(other.into_iter().collect())
    }
}
