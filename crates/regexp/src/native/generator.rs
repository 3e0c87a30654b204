//! Emits the machine code for each instruction.
//!
//! A backtrack entry's action is an offset into the code. Backtracking loads the entry's value as
//! the position and jumps there: a choice simply carries on, and a saved register's stub stores the
//! "position" back and backtracks again.

use std::collections::HashMap;
use std::mem::offset_of;

use upshift_masm::Condition::{Above, AboveOrEqual, Below, Equal, NotEqual};
use upshift_masm::{
    Address, C_ARGUMENTS, CpuFeatures, FIRST_PRESERVED, GENERAL, Label, MacroAssembler, RESULT,
    Register, W8, W16, W32, W64, Width,
};

use super::entry::{self, FOLDINGS, NOWHERE, State};
use crate::bytecode::{self, Instruction, Program, Target};
use crate::character_set::MAX_CODE_POINT;
use crate::context::Entry;
use crate::subject::Encoding;
use crate::tree::{Direction, SetId, UNBOUNDED};
use crate::unicode::{FIRST_ASTRAL, FIRST_LEAD, FIRST_TRAIL};

// These survive a call to a helper.
const STATE: Register = GENERAL[FIRST_PRESERVED];
const SUBJECT: Register = GENERAL[FIRST_PRESERVED + 1];
const LENGTH: Register = GENERAL[FIRST_PRESERVED + 2];
const POSITION: Register = GENERAL[FIRST_PRESERVED + 3];
const PRESERVED: [Register; 4] = [STATE, SUBJECT, LENGTH, POSITION];
// These are reloaded after one.
const STACK_TOP: Register = GENERAL[3];
const REGISTERS: Register = GENERAL[5];
const LIMIT_WORD: Register = GENERAL[6];
pub(super) const CODE: Register = GENERAL[7];
// These live within one instruction.
pub(super) const CHARACTER: Register = GENERAL[0];
pub(super) const TEMPORARY: Register = GENERAL[1];
const SPAN_END: Register = GENERAL[2];
const SPAN_MINIMUM: Register = GENERAL[4];

const ENTRY_SIZE: i32 = size_of::<Entry>() as i32;
const ENTRY_ACTION: Address = STACK_TOP.at(offset_of!(Entry, action) as i32);
const ENTRY_VALUE: Address = STACK_TOP.at(offset_of!(Entry, value) as i32);

macro_rules! state {
    ($field:ident) => {
        STATE.at(offset_of!(State, $field) as i32)
    };
}

/// The address of a helper that is generic over the subject's unit.
macro_rules! helper_for {
    ($encoding:expr, $name:ident) => {
        match $encoding {
            Encoding::Latin1 => entry::$name::<u8> as *const (),
            Encoding::Utf16 => entry::$name::<u16> as *const (),
        }
    };
}

fn slot(register: bytecode::Register) -> Address {
    REGISTERS.at(4 * register.0 as i32)
}

type Deferred<'a> = Box<dyn FnOnce(&mut Generator<'a>) + 'a>;

pub(super) struct Generator<'a> {
    pub masm: MacroAssembler,
    pub program: &'a Program,
    /// The index of each bitmap's byte table.
    pub tables: HashMap<[u64; 4], usize>,
    pub search_routines: HashMap<SetId, Label>,
    /// One for each instruction.
    labels: Vec<Label>,
    restore_stubs: Vec<Option<Label>>,
    /// Rare paths, which go after all the instructions.
    deferred: Vec<(Label, Deferred<'a>)>,
    start: Label,
    give_up: Label,
    grow_stack: Label,
    interrupt: Label,
}

/// The code, and the offset of its entry point.
pub(super) fn generate(program: &Program) -> (Vec<u8>, usize) {
    let mut masm = MacroAssembler::new(CpuFeatures::detect());
    let mut generator = Generator {
        program,
        tables: HashMap::new(),
        search_routines: HashMap::new(),
        labels: program
            .instructions
            .iter()
            .map(|_| masm.new_label())
            .collect(),
        restore_stubs: vec![None; program.register_count],
        deferred: Vec::new(),
        start: masm.here(),
        give_up: masm.new_label(),
        grow_stack: masm.new_label(),
        interrupt: masm.new_label(),
        masm,
    };
    generator.enter();
    for (index, &instruction) in program.instructions.iter().enumerate() {
        generator.masm.bind(generator.labels[index]);
        generator.instruction(instruction);
    }
    while let Some((label, emit)) = generator.deferred.pop() {
        generator.masm.bind(label);
        emit(&mut generator);
    }
    generator.helper_routine(generator.grow_stack, entry::grow_stack);
    generator.helper_routine(generator.interrupt, entry::interrupt);
    generator.masm.bind(generator.give_up);
    generator.leave(false);

    let mut bytes = generator.table_bytes();
    let entry_offset = bytes.len();
    bytes.extend(generator.masm.finish().bytes);
    (bytes, entry_offset)
}

/// Frames, helpers and the backtrack stack.
impl<'a> Generator<'a> {
    pub(super) fn defer(&mut self, emit: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.masm.new_label();
        self.deferred.push((label, Box::new(emit)));
        label
    }

    fn enter(&mut self) {
        self.masm.enter_frame();
        for (register, argument) in PRESERVED.into_iter().zip(C_ARGUMENTS) {
            self.masm.push(register);
            self.masm.mov(W64, register, argument);
        }
        self.reload();
        for index in 0..self.program.register_count as i32 {
            self.masm
                .store(W32, REGISTERS.at(4 * index), crate::UNMATCHED);
        }
    }

    fn leave(&mut self, matched: bool) {
        self.masm.mov(W32, RESULT, u8::from(matched));
        for register in PRESERVED.into_iter().rev() {
            self.masm.pop(register);
        }
        self.masm.leave_frame();
        self.masm.return_to_c();
    }

    fn reload(&mut self) {
        self.masm.load(W64, STACK_TOP, state!(stack_top));
        self.masm.load(W64, REGISTERS, state!(registers));
        self.masm.load(W64, LIMIT_WORD, state!(limit_word));
        self.masm.label_address(CODE, self.start);
    }

    fn call_helper(&mut self, helper: *const (), pass_arguments: impl FnOnce(&mut MacroAssembler)) {
        self.masm.store(W64, state!(stack_top), STACK_TOP);
        pass_arguments(&mut self.masm);
        self.masm.call_c(helper as usize);
        self.reload();
    }

    /// Calls a helper that takes the subject and returns a position, and branches if it has none.
    fn call_subject_helper(
        &mut self,
        helper: *const (),
        otherwise: Label,
        pass_others: impl FnOnce(&mut MacroAssembler),
    ) {
        self.call_helper(helper, |masm| {
            pass_others(masm);
            masm.mov(W64, C_ARGUMENTS[0], SUBJECT);
            masm.mov(W64, C_ARGUMENTS[1], LENGTH);
        });
        self.masm.branch(Equal, W64, RESULT, NOWHERE, otherwise);
    }

    fn helper_routine(&mut self, label: Label, helper: extern "C" fn(&mut State) -> bool) {
        self.masm.bind(label);
        self.masm.enter_frame();
        self.call_helper(helper as *const (), |masm| {
            masm.mov(W64, C_ARGUMENTS[0], STATE)
        });
        self.masm.leave_frame();
        self.masm.ret();
    }

    /// A rare path that runs a helper's routine and comes back to `resume`, unless told to stop.
    fn detour(&mut self, routine: Label, resume: Label) -> Label {
        self.defer(move |generator| {
            generator.masm.call(routine);
            generator.masm.branch(NotEqual, W8, RESULT, 0, resume);
            generator.masm.jump(generator.give_up);
        })
    }

    fn poll(&mut self) {
        let resume = self.masm.new_label();
        let interrupted = self.detour(self.interrupt, resume);
        self.masm
            .branch(Equal, W64, LIMIT_WORD.at(0), usize::MAX, interrupted);
        self.masm.bind(resume);
    }

    fn push(&mut self, action: Label, value: impl Into<upshift_masm::Operand>) {
        let resume = self.masm.new_label();
        let full = self.detour(self.grow_stack, resume);
        self.masm
            .branch(AboveOrEqual, W64, STACK_TOP, state!(stack_end), full);
        self.masm.bind(resume);
        self.masm.label_address(TEMPORARY, action);
        self.masm.sub(W32, TEMPORARY, TEMPORARY, CODE);
        self.masm.store(W32, ENTRY_ACTION, TEMPORARY);
        self.masm.store(W32, ENTRY_VALUE, value);
        self.masm.add(W64, STACK_TOP, STACK_TOP, ENTRY_SIZE);
    }

    fn pop_and_resume(&mut self) {
        self.masm.sub(W64, STACK_TOP, STACK_TOP, ENTRY_SIZE);
        self.masm.load(W32, TEMPORARY, ENTRY_ACTION);
        self.masm.load(W32, POSITION, ENTRY_VALUE);
        self.masm.add(W64, TEMPORARY, TEMPORARY, CODE);
        self.masm.jump(TEMPORARY);
    }

    fn restore_stub(&mut self, register: bytecode::Register) -> Label {
        let index = register.0 as usize;
        let stub = self.restore_stubs[index].unwrap_or_else(|| {
            self.defer(move |generator| {
                generator.masm.store(W32, slot(register), POSITION);
                generator.pop_and_resume();
            })
        });
        *self.restore_stubs[index].insert(stub)
    }
}

/// Instructions.
impl Generator<'_> {
    fn label(&self, target: Target) -> Label {
        self.labels[target.0 as usize]
    }

    fn instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Jump(target) => self.masm.jump(self.label(target)),
            Instruction::Fork(target) => self.push(self.label(target), POSITION),
            Instruction::Backtrack => {
                self.poll();
                self.pop_and_resume();
            }
            Instruction::Poll => self.poll(),
            Instruction::Succeed => self.leave(true),
            Instruction::GiveUp => self.leave(false),

            Instruction::Require {
                count,
                direction,
                otherwise,
            } => self.require(count, direction, self.label(otherwise)),
            Instruction::Literal {
                offset,
                count,
                value,
                ignored,
                otherwise,
            } => {
                let (width, units) = (self.width_of(count), self.unit_at(offset));
                if ignored == 0 && width != W16 {
                    return self
                        .masm
                        .branch(NotEqual, width, units, value, self.label(otherwise));
                }
                self.masm.load(width, CHARACTER, units);
                if ignored != 0 {
                    self.masm.or(W32, CHARACTER, CHARACTER, ignored);
                }
                self.masm
                    .branch(NotEqual, W32, CHARACTER, value, self.label(otherwise));
            }
            Instruction::InSet {
                offset,
                set,
                otherwise,
            } => self.branch_on_unit(offset, set, false, self.label(otherwise)),
            Instruction::Peek {
                direction,
                set,
                at_edge,
                otherwise,
            } => {
                let (otherwise, passed) = (self.label(otherwise), self.masm.new_label());
                self.require(1, direction, if at_edge { passed } else { otherwise });
                self.branch_on_unit(next_offset(direction), set, false, otherwise);
                self.masm.bind(passed);
            }
            Instruction::IfInsidePair(target) => {
                let outside = self.masm.new_label();
                self.load_surrogate(TEMPORARY, Direction::Forward, outside);
                self.load_surrogate(TEMPORARY, Direction::Backward, outside);
                self.masm.jump(self.label(target));
                self.masm.bind(outside);
            }

            Instruction::Advance(distance) => self.advance(distance),
            Instruction::CodePoint {
                set,
                direction,
                otherwise,
            } => self.code_point(set, direction, self.label(otherwise)),
            Instruction::Span {
                set,
                min,
                max,
                otherwise,
            } => self.span(set, min, max, self.label(otherwise)),
            Instruction::BackReference {
                group,
                direction: Direction::Forward,
                folding: None,
                otherwise,
            } => self.exact_back_reference(group, self.label(otherwise)),
            Instruction::BackReference {
                group,
                direction,
                folding,
                otherwise,
            } => {
                let helper = helper_for!(self.program.encoding, back_reference);
                let folding = FOLDINGS
                    .iter()
                    .position(|&one| one == folding)
                    .expect("all are listed");
                self.call_subject_helper(helper, self.label(otherwise), |masm| {
                    masm.lea(
                        W64,
                        C_ARGUMENTS[3],
                        slot(bytecode::Register::start_of(group)),
                    );
                    masm.mov(W64, C_ARGUMENTS[2], POSITION);
                    masm.mov(
                        W32,
                        C_ARGUMENTS[4],
                        u8::from(direction == Direction::Backward),
                    );
                    masm.mov(W32, C_ARGUMENTS[5], folding);
                });
                self.masm.mov(W64, POSITION, RESULT);
            }
            Instruction::Skip {
                offset,
                stride,
                set,
                otherwise,
            } => self.skip(offset, stride, set, self.label(otherwise)),
            Instruction::Find {
                offset,
                units,
                otherwise,
            } => self.find(offset, units, self.label(otherwise)),

            Instruction::Save(register) => {
                let stub = self.restore_stub(register);
                self.push(stub, slot(register));
            }
            Instruction::StorePosition {
                register,
                offset: 0,
            } => self.masm.store(W32, slot(register), POSITION),
            Instruction::StorePosition { register, offset } => {
                self.masm.add(W32, TEMPORARY, POSITION, offset);
                self.masm.store(W32, slot(register), TEMPORARY);
            }
            Instruction::LoadPosition(register) => self.masm.load(W32, POSITION, slot(register)),
            Instruction::Store { register, value } => self.masm.store(W32, slot(register), value),
            Instruction::Increment(register) => self.masm.add_memory(W32, slot(register), 1),
            Instruction::IfAt { register, target } => {
                self.masm
                    .branch(Equal, W32, POSITION, slot(register), self.label(target))
            }
            Instruction::IfBelow {
                register,
                bound,
                target,
            } => self
                .masm
                .branch(Below, W32, slot(register), bound, self.label(target)),
            Instruction::MarkStack(register) => {
                self.masm
                    .sub(W64, TEMPORARY, STACK_TOP, state!(stack_start));
                self.masm.store(W32, slot(register), TEMPORARY);
            }
            Instruction::CutStack(register) => {
                self.masm.load(W32, STACK_TOP, slot(register));
                self.masm
                    .add(W64, STACK_TOP, STACK_TOP, state!(stack_start));
            }
        }
    }

    fn width_of(&self, units: u8) -> Width {
        match units * self.program.encoding.unit_size() {
            1 => W8,
            2 => W16,
            _ => W32,
        }
    }

    fn unit_at(&self, offset: i32) -> Address {
        let size = self.program.encoding.unit_size();
        SUBJECT.indexed(POSITION, size, offset * i32::from(size))
    }

    fn advance(&mut self, distance: i32) {
        self.masm.add(W64, POSITION, POSITION, distance);
    }

    fn require(&mut self, count: u32, direction: Direction, otherwise: Label) {
        match (direction, count) {
            (Direction::Backward, _) => self.masm.branch(Below, W32, POSITION, count, otherwise),
            (Direction::Forward, 1) => {
                self.masm
                    .branch(AboveOrEqual, W64, POSITION, LENGTH, otherwise)
            }
            (Direction::Forward, _) => {
                self.masm.add(W64, TEMPORARY, POSITION, count);
                self.masm.branch(Above, W64, TEMPORARY, LENGTH, otherwise);
            }
        }
    }

    fn branch_on_unit(&mut self, offset: i32, set: SetId, member: bool, target: Label) {
        self.masm
            .load(self.width_of(1), CHARACTER, self.unit_at(offset));
        self.branch_on_set(set, self.program.encoding.highest_unit(), member, target);
    }

    /// Loads the ten bits of the trail surrogate ahead or the lead surrogate behind, or branches.
    fn load_surrogate(&mut self, to: Register, direction: Direction, otherwise: Label) {
        self.require(1, direction, otherwise);
        self.masm
            .load(W16, to, self.unit_at(next_offset(direction)));
        let first = if direction == Direction::Forward {
            FIRST_TRAIL
        } else {
            FIRST_LEAD
        };
        self.surrogate_bits(to, to, first, otherwise);
    }

    fn surrogate_bits(&mut self, to: Register, unit: Register, first: u32, otherwise: Label) {
        self.masm.sub(W32, to, unit, first);
        self.masm.branch(AboveOrEqual, W32, to, 1 << 10, otherwise);
    }

    fn code_point(&mut self, set: SetId, direction: Direction, otherwise: Label) {
        let (near, far) = (SPAN_END, TEMPORARY);
        let (step, near_kind, lead, trail) = match direction {
            Direction::Forward => (1, FIRST_LEAD, near, far),
            Direction::Backward => (-1, FIRST_TRAIL, far, near),
        };
        let decoded = self.masm.new_label();
        self.require(1, direction, otherwise);
        self.masm
            .load(W16, CHARACTER, self.unit_at(next_offset(direction)));
        self.advance(step);
        self.surrogate_bits(near, CHARACTER, near_kind, decoded);
        self.load_surrogate(far, direction, decoded);
        self.advance(step);
        self.masm.shift_left(W32, lead, lead, 10);
        self.masm
            .lea(W32, CHARACTER, lead.indexed(trail, 1, FIRST_ASTRAL as i32));
        self.masm.bind(decoded);
        self.branch_on_set(set, MAX_CODE_POINT, false, otherwise);
    }

    fn span(&mut self, set: SetId, min: u32, max: u32, otherwise: Label) {
        if min > 0 {
            self.masm.add(W64, SPAN_MINIMUM, POSITION, min);
        }
        let end = if max == UNBOUNDED { LENGTH } else { SPAN_END };
        if max != UNBOUNDED {
            self.masm.add(W64, end, POSITION, max);
            self.masm
                .select(Above, W64, (end, LENGTH), W64, end, (LENGTH, end));
        }
        if self.program.set(set).members.ranges() == [(0, self.program.encoding.highest_unit())] {
            self.masm.mov(W64, POSITION, end);
        } else {
            let done = self.masm.new_label();
            self.masm.branch(AboveOrEqual, W64, POSITION, end, done);
            let again = self.masm.here();
            self.branch_on_unit(0, set, false, done);
            self.advance(1);
            self.masm.branch(Below, W64, POSITION, end, again);
            self.masm.bind(done);
        }
        if min > 0 {
            self.masm
                .branch(Below, W64, POSITION, SPAN_MINIMUM, otherwise);
        }
    }

    /// The usual kind of back reference is short and fails early, so a call would dominate it.
    fn exact_back_reference(&mut self, group: u32, otherwise: Label) {
        let (cursor, end, done) = (SPAN_MINIMUM, SPAN_END, self.masm.new_label());
        let (width, size) = (self.width_of(1), self.program.encoding.unit_size());
        self.masm
            .load(W32, cursor, slot(bytecode::Register::start_of(group)));
        self.masm
            .load(W32, end, slot(bytecode::Register::end_of(group)));
        self.masm.branch(Equal, W32, end, crate::UNMATCHED, done);
        // An unmatched start is above any end.
        self.masm.branch(AboveOrEqual, W32, cursor, end, done);
        let again = self.masm.here();
        self.require(1, Direction::Forward, otherwise);
        self.masm
            .load(width, CHARACTER, SUBJECT.indexed(cursor, size, 0));
        self.masm
            .branch(NotEqual, width, CHARACTER, self.unit_at(0), otherwise);
        self.advance(1);
        self.masm.add(W32, cursor, cursor, 1);
        self.masm.branch(Below, W32, cursor, end, again);
        self.masm.bind(done);
    }

    fn skip(&mut self, offset: u16, stride: u16, set: SetId, otherwise: Label) {
        let found = self.masm.new_label();
        self.require(u32::from(offset) + 1, Direction::Forward, otherwise);
        self.masm.sub(W64, SPAN_END, LENGTH, offset);
        let again = self.masm.here();
        self.branch_on_unit(offset.into(), set, true, found);
        self.advance(stride.into());
        self.masm.branch(Below, W64, POSITION, SPAN_END, again);
        self.masm.jump(otherwise);
        self.masm.bind(found);
    }

    fn find(&mut self, offset: u16, [first, second]: [u16; 2], otherwise: Label) {
        let found = self.masm.new_label();
        self.require(u32::from(offset) + 1, Direction::Forward, otherwise);
        self.masm
            .load(self.width_of(1), CHARACTER, self.unit_at(offset.into()));
        self.masm.branch(Equal, W32, CHARACTER, first, found);
        self.call_subject_helper(
            helper_for!(self.program.encoding, find),
            otherwise,
            |masm| {
                masm.add(W64, C_ARGUMENTS[2], POSITION, offset);
                masm.mov(W32, C_ARGUMENTS[3], first);
                masm.mov(W32, C_ARGUMENTS[4], second);
            },
        );
        self.masm.sub(W64, POSITION, RESULT, offset);
        self.masm.bind(found);
    }
}

/// The offset of the next unit in a direction.
fn next_offset(direction: Direction) -> i32 {
    match direction {
        Direction::Forward => 0,
        Direction::Backward => -1,
    }
}
