//! Calls of JavaScript, stubs and Rust: those that the allocator knows of, and those that slow
//! paths make behind its back.

use upshift_abi::entry::{Entry, MathEntry};
use upshift_abi::stub::Stub;
use upshift_abi::{ShapeFlags, cage, frame, immortal, layout};
use upshift_ir::{Callee, Constant, Value};
use upshift_masm::*;

use super::{field, field_in_cage};
use crate::Generator;
use crate::allocator::moves::{Move, Place};
use crate::allocator::{Unit, Units};
use crate::exits::CallRecord;

const CALLEE: Register = C_ARGUMENTS[1];
const NEW_TARGET: Register = C_ARGUMENTS[2];
const COUNT: Register = C_ARGUMENTS[3];

impl Generator<'_> {
    pub fn emit_call(&mut self, callee: Callee, inputs: &[Value]) {
        let clobbered = match callee {
            Callee::Leaf(_) | Callee::Math(_) => Units::VOLATILE,
            _ => Units::ALL,
        };
        let result = if let Callee::Math(_) = callee {
            Unit::FLOAT_RESULT
        } else {
            Unit::RESULT
        };
        let dynamic = matches!(callee, Callee::Unknown | Callee::Forward)
            .then(|| (self.register(inputs[0]), self.temporary(), self.temporary()));
        self.prepare_call(clobbered, result);
        let record = self.call_record(clobbered);
        match (callee, dynamic) {
            (
                Callee::Site {
                    site,
                    parameter_count,
                },
                _,
            ) => {
                let count = inputs.len() - 3;
                let words = (count.max(parameter_count as usize) + 1).next_multiple_of(2);
                if count < parameter_count as usize {
                    self.push_undefined(words - 1 - count);
                } else if words > count + 1 {
                    self.masm.push(CAGE);
                }
                self.push_arguments(inputs);
                self.pass_callee(inputs, Vec::new());
                self.masm.mov(W32, COUNT, count);
                let entry = self.field_of_constant(site, layout::ClosureSite::entry);
                self.masm.call(entry);
                self.record_call(record);
                self.masm.add(W64, STACK_POINTER, STACK_POINTER, 8 * words);
            }
            (_, Some((function, site, counter))) => {
                self.load_site(site, function, record);
                let count = if callee == Callee::Forward {
                    self.push_own_arguments(site, counter, inputs[2], record);
                    Place::Slot(frame::ARGUMENT_COUNT)
                } else {
                    self.pad_arguments(site, counter, inputs.len() - 3, record);
                    self.push_arguments(inputs);
                    Place::Constant(Constant::Int32(inputs.len() as i32 - 3))
                };
                let moves = vec![
                    (Place::General(RESULT), Place::General(site)),
                    (Place::General(COUNT), count),
                ];
                self.pass_callee(inputs, moves);
                self.masm
                    .call(field_in_cage(RESULT, layout::ClosureSite::entry));
                self.record_call(record);
                self.reset_stack();
            }
            (Callee::Math(entry), _) => {
                let targets = C_FLOAT_ARGUMENTS.map(Place::Float).into_iter();
                self.emit_moves(
                    targets
                        .zip(inputs.iter().map(|&input| self.place_of(input)))
                        .collect(),
                );
                self.masm.call_c(CAGE.at(entry.offset()));
            }
            (
                Callee::EntryWithList {
                    entry,
                    registers,
                    is_rising,
                },
                _,
            ) => {
                self.call_with_list(entry, inputs.split_at(registers.into()), is_rising, record);
            }
            _ => {
                let places: Vec<Place> = inputs.iter().map(|&input| self.place_of(input)).collect();
                self.call_routine(callee, &places);
                self.record_call(record);
            }
        }
        self.finish_call(clobbered, result);
    }

    fn call_record(&mut self, clobbered: Units) -> Option<CallRecord> {
        let operation = self.graph.operation(self.current);
        if !operation.state.is_some() {
            return None;
        }
        let before = self.moment();
        self.forget(clobbered);
        let translation = self.translate(Units::default());
        self.return_to(before);
        let successors = &self.graph.block(operation.block).successors;
        let handler = self
            .graph
            .is_caught(self.current)
            .then(|| self.labels[successors[1].index()]);
        Some(CallRecord {
            translation,
            handler,
        })
    }

    fn push_value(&mut self, value: Value) {
        match self.place_of(value) {
            Place::General(register) => self.masm.push(register),
            Place::Slot(slot) => self.masm.push(FRAME_POINTER.at(slot)),
            Place::Constant(Constant::Tagged(smi)) if smi.is_smi() => self.masm.push(smi.0 as i32),
            other => {
                self.emit_move(Place::General(SCRATCH), other);
                self.masm.push(SCRATCH);
            }
        }
    }

    fn push_undefined(&mut self, count: usize) {
        self.load_tagged(SCRATCH, immortal::UNDEFINED);
        (0..count).for_each(|_| self.masm.push(SCRATCH));
    }

    fn push_arguments(&mut self, inputs: &[Value]) {
        inputs[2..]
            .iter()
            .rev()
            .for_each(|&input| self.push_value(input));
    }

    fn pass_callee(&mut self, inputs: &[Value], mut moves: Vec<Move>) {
        moves.push((Place::General(CALLEE), self.place_of(inputs[0])));
        moves.push((Place::General(NEW_TARGET), self.place_of(inputs[1])));
        self.emit_moves(moves);
    }

    fn load_site(&mut self, site: Register, function: Register, record: Option<CallRecord>) {
        let throw = self.slow_path(move |generator| {
            generator.call_routine(
                Callee::Entry(Entry::ThrowNotCallable),
                &[Place::General(function)],
            );
            generator.record_call(record);
            generator.masm.trap();
        });
        self.masm.branch_test(Test::Zero, W8, function, 1, throw);
        self.masm.load(W32, site, field(function, layout::SHAPE));
        let flags = field_in_cage(site, layout::Shape::flag_bits);
        self.masm
            .branch_test(Test::Zero, W8, flags, ShapeFlags::CALLABLE.bits(), throw);
        self.masm
            .load(W32, site, field(function, layout::Function::site));
    }

    /// Throws unless so many more words fit on the stack.
    fn check_room(&mut self, words: Register, record: Option<CallRecord>) {
        let throw = self.slow_path(move |generator| {
            let never_fits = Place::Constant(Constant::Word(u32::MAX.into()));
            generator.call_routine(Callee::Entry(Entry::StackCheck), &[never_fits]);
            generator.record_call(record);
            generator.masm.trap();
        });
        let masm = &mut self.masm;
        masm.load(W64, SCRATCH, CAGE.at(cage::STACK_LIMIT));
        masm.lea(W64, SCRATCH, SCRATCH.indexed(words, 8, 0));
        masm.branch(Condition::Below, W64, STACK_POINTER, SCRATCH, throw);
    }

    /// Pushes undefined in pairs, which keeps the alignment, until `missing` is used up.
    fn push_missing(&mut self, missing: Register) {
        let again = self.masm.here();
        self.push_undefined(2);
        self.masm.sub(W32, missing, missing, 2);
        self.masm.branch(Condition::Greater, W32, missing, 0, again);
    }

    fn pad_arguments(
        &mut self,
        site: Register,
        counter: Register,
        count: usize,
        record: Option<CallRecord>,
    ) {
        let parameters = field_in_cage(site, layout::ClosureSite::parameter_count);
        let padded = self.masm.new_label();
        let pad = self.slow_path(move |generator| {
            generator.masm.sub(W32, counter, parameters, count);
            generator.check_room(counter, record);
            generator.push_missing(counter);
            generator.masm.jump(padded);
        });
        self.masm
            .branch(Condition::Above, W32, parameters, count, pad);
        self.masm.bind(padded);
        if count.is_multiple_of(2) {
            self.push_undefined(1);
        }
    }

    /// Copies the frame's arguments and receiver in pairs, and then replaces the receiver.
    fn push_own_arguments(
        &mut self,
        site: Register,
        counter: Register,
        receiver: Value,
        record: Option<CallRecord>,
    ) {
        let count = FRAME_POINTER.at(frame::ARGUMENT_COUNT);
        let [padded, pairs, done] = [(); 3].map(|()| self.masm.new_label());
        let parameters = field_in_cage(site, layout::ClosureSite::parameter_count);
        self.masm.add(W32, counter, parameters, count);
        self.check_room(counter, record);
        self.masm.sub(W32, counter, parameters, count);
        self.masm
            .branch(Condition::LessOrEqual, W32, counter, 0, padded);
        self.push_missing(counter);
        self.masm.bind(padded);
        self.masm.load(W32, counter, count);
        let word = FRAME_POINTER.indexed(counter, 8, frame::RECEIVER);
        self.masm.branch_test(Test::NonZero, W32, counter, 1, pairs);
        self.push_undefined(1);
        self.masm.push(word);
        self.masm.sub(W32, counter, counter, 1);
        self.masm.branch(Condition::Less, W32, counter, 0, done);
        self.masm.bind(pairs);
        self.masm.push(word);
        self.masm.push(word.offset(-8));
        self.masm.sub(W32, counter, counter, 2);
        self.masm.branch(Condition::Greater, W32, counter, 0, pairs);
        self.masm.bind(done);
        self.emit_move(Place::General(SCRATCH), self.place_of(receiver));
        self.masm.store(W64, STACK_POINTER.at(0), SCRATCH);
    }

    fn call_with_list(
        &mut self,
        entry: Entry,
        (arguments, list): (&[Value], &[Value]),
        is_rising: bool,
        record: Option<CallRecord>,
    ) {
        if list.len() % 2 == 1 {
            self.masm.push(CAGE);
        }
        if is_rising {
            list.iter().rev().for_each(|&value| self.push_value(value));
        } else {
            list.iter().for_each(|&value| self.push_value(value));
        }
        let mut moves = Vec::new();
        let mut list_register = RESULT;
        for (&register, &argument) in C_ARGUMENTS[1..].iter().zip(arguments) {
            match self.place_of(argument) {
                Place::Constant(Constant::ListAddress) => list_register = register,
                place => moves.push((Place::General(register), place)),
            }
        }
        self.emit_moves(moves);
        let first = if is_rising {
            0
        } else {
            8 * (list.len() as i32 - 1)
        };
        self.masm.lea(W64, list_register, STACK_POINTER.at(first));
        self.call_routine(Callee::Entry(entry), &[]);
        self.record_call(record);
        self.masm.add(
            W64,
            STACK_POINTER,
            STACK_POINTER,
            8 * list.len().next_multiple_of(2),
        );
    }

    /// Calls a stub, an entry or a leaf.
    pub(super) fn call_routine(&mut self, callee: Callee, arguments: &[Place]) {
        let targets = C_ARGUMENTS[1..]
            .iter()
            .map(|&register| Place::General(register));
        self.emit_moves(targets.zip(arguments.iter().copied()).collect());
        match callee {
            Callee::Stub(stub) => self.masm.call(CAGE.at(stub.offset())),
            Callee::Entry(entry) => {
                self.masm.load(W64, C_ARGUMENTS[0], CAGE.at(entry.offset()));
                self.masm.call(CAGE.at(Stub::CallRust.offset()));
            }
            Callee::Leaf(entry) => {
                self.masm.lea(W64, C_ARGUMENTS[0], CAGE.at(cage::ISOLATE));
                self.masm.call_c(CAGE.at(entry.offset()));
            }
            _ => unreachable!("{callee:?} is no routine"),
        }
    }

    /// Saves registers at falling addresses, where the collector sees them.
    pub(super) fn push_registers(&mut self, saved: Units) {
        for unit in saved {
            match unit.place() {
                Place::Float(register) => {
                    self.masm.f64_to_bits(SCRATCH, register);
                    self.masm.push(SCRATCH);
                }
                Place::General(register) => self.masm.push(register),
                _ => {}
            }
        }
        if saved.count() % 2 == 1 {
            self.masm.push(CAGE);
        }
    }

    /// Leaves the scratch registers alone.
    pub(super) fn pop_registers(&mut self, saved: Units) {
        let words = saved.count().next_multiple_of(2) as i32;
        for (index, unit) in (1..).zip(saved) {
            let address = STACK_POINTER.at(8 * (words - index));
            match unit.place() {
                Place::Float(register) => self.masm.load_f64(register, address),
                Place::General(register) => self.masm.load(W64, register, address),
                _ => {}
            }
        }
        self.masm.add(W64, STACK_POINTER, STACK_POINTER, 8 * words);
    }

    /// A call from a slow path, of something that runs no script.
    pub fn call_preserving(
        &mut self,
        saved: Units,
        callee: Callee,
        arguments: &[Place],
        result: Register,
    ) {
        self.push_registers(saved);
        self.call_routine(callee, arguments);
        self.masm.mov(W64, SCRATCH, RESULT);
        self.pop_registers(saved);
        self.masm.mov(W64, result, SCRATCH);
    }

    pub fn call_math_preserving(
        &mut self,
        saved: Units,
        entry: MathEntry,
        argument: FloatRegister,
        result: FloatRegister,
    ) {
        self.push_registers(saved);
        self.masm.move_f64(C_FLOAT_ARGUMENTS[0], argument);
        self.masm.call_c(CAGE.at(entry.offset()));
        self.masm.move_f64(FLOAT_SCRATCH, C_FLOAT_RESULT);
        self.pop_registers(saved);
        self.masm.move_f64(result, FLOAT_SCRATCH);
    }
}
