//! Crossings between Rust and generated code, and the ways into an interpreter frame.

use upshift_abi::frame::Marker;
use upshift_masm::{CALLEE_SAVED, FLOAT_REGISTER_COUNT, REGISTER_COUNT};

use super::Stubs;
use crate::prelude::*;

/// Where an entry frame keeps the registers of the C caller.
const SAVED_BY_ENTRY: i32 = frame::OUTER_EXIT_FRAME - 8;

impl Emitter<Stubs> {
    pub(super) fn enter(&mut self) {
        let (receiver, arguments) = (ARGUMENT_4, ARGUMENT_5);
        self.enter_frame();
        self.push(Marker::Entry as u32);
        self.push(ARGUMENT_0.at(cage::EXIT_FRAME));
        for register in CALLEE_SAVED {
            self.push(register);
        }
        if CALLEE_SAVED.len() % 2 == 1 {
            self.push(0);
        }
        self.mov(W64, CAGE, ARGUMENT_0);
        for value in [call::CALLEE, call::NEW_TARGET, receiver] {
            self.load_tagged(value, value);
        }
        self.mov(W32, call::COUNT, call::COUNT);
        self.reserve_arguments(&[receiver, arguments]);
        self.store(W64, STACK_POINTER.at(0), receiver);
        self.mov(W32, TEMPORARY_0, call::COUNT);
        self.count_down(TEMPORARY_0, 1, |this| {
            this.load_tagged(ACCUMULATOR, arguments.indexed(TEMPORARY_0, 8, 0));
            this.store(W64, STACK_POINTER.indexed(TEMPORARY_0, 8, 8), ACCUMULATOR);
        });
        self.call(narrow_field(call::SITE, layout::ClosureSite::entry));
        self.leave_entry_frame();
    }

    pub(super) fn leave_with_exception(&mut self) {
        self.load_constant(ACCUMULATOR, immortal::EXCEPTION);
        self.leave_entry_frame();
    }

    fn leave_entry_frame(&mut self) {
        let outer = in_frame(frame::OUTER_EXIT_FRAME);
        self.store(W64, CAGE.at(cage::EXIT_FRAME), outer);
        for (index, register) in CALLEE_SAVED.into_iter().enumerate() {
            self.load(W64, register, in_frame(SAVED_BY_ENTRY - 8 * index as i32));
        }
        self.leave_frame();
        self.return_to_c();
    }

    pub(super) fn call_rust(&mut self, widens: bool) {
        self.enter_marked_frame(Marker::Exit);
        self.store(W64, CAGE.at(cage::EXIT_FRAME), FRAME_POINTER);
        self.mov(W64, ACCUMULATOR, ARGUMENT_0);
        self.lea(W64, ARGUMENT_0, CAGE.at(cage::ISOLATE));
        self.call_c(ACCUMULATOR);
        self.return_from_rust(widens);
    }

    pub(super) fn call_native(&mut self) {
        self.enter_frame();
        self.push(call::CALLEE);
        self.push(call::COUNT);
        self.push(call::NEW_TARGET);
        self.push(0);
        self.store(W64, CAGE.at(cage::EXIT_FRAME), FRAME_POINTER);
        self.mov(W64, ARGUMENT_1, FRAME_POINTER);
        self.call_directly(Entry::CallNative);
        self.return_from_rust(true);
    }

    fn return_from_rust(&mut self, widens: bool) {
        let unwind = self.slow_path(|this| {
            this.store(W64, CAGE.at(cage::EXIT_FRAME), FRAME_POINTER);
            this.call_directly(Entry::Unwind);
            this.jump_to_stub(Stub::Resume);
        });
        self.branch_if_is(ACCUMULATOR, immortal::EXCEPTION, unwind);
        if widens {
            self.load_tagged(ACCUMULATOR, ACCUMULATOR);
        }
        self.leave_frame();
        self.ret();
    }

    pub(super) fn resume(&mut self) {
        let (words, index) = (ARGUMENT_1, ARGUMENT_2);
        self.load(W64, STACK_POINTER, CAGE.at(cage::RESUME_STACK_POINTER));
        self.load(W64, words, CAGE.at(cage::RESUME_WORDS));
        self.load(W32, index, CAGE.at(cage::RESUME_WORD_COUNT));
        self.count_down(index, 1, |this| {
            let word = words.indexed(index, 8, 0);
            this.store(W64, STACK_POINTER.indexed(index, 8, 0), word);
        });
        self.load(W64, FRAME_POINTER, CAGE.at(cage::RESUME_FRAME_POINTER));
        self.load_tagged(ACCUMULATOR, CAGE.at(cage::RESUME_VALUE));
        self.jump(CAGE.at(cage::RESUME_ADDRESS));
    }

    pub(super) fn first_call(&mut self) {
        let saved = [call::CALLEE, call::NEW_TARGET, call::COUNT];
        self.in_stub_frame(&saved, |this| this.call_entry(Entry::PrepareFirstCall));
        self.load(W32, call::SITE, field(call::CALLEE, layout::Function::site));
        self.jump(narrow_field(call::SITE, layout::ClosureSite::entry));
    }

    pub(super) fn interpret(&mut self) {
        let bottom = TEMPORARY_1;
        self.load(W32, call::SITE, field(call::CALLEE, layout::Function::site));
        self.load_tagged(
            VECTOR,
            narrow_field(call::SITE, layout::ClosureSite::vector),
        );
        self.push_fixed_frame();
        let code = field(VECTOR, layout::FeedbackVector::code);
        self.load(W64, PROGRAM_COUNTER, code);
        self.push(PROGRAM_COUNTER);
        let size = field(VECTOR, layout::FeedbackVector::frame_size);
        self.load(W32, ARGUMENT_0, size);
        self.sub(W64, bottom, FRAME_POINTER, ARGUMENT_0);
        self.check_frame_fits(bottom);
        self.load_constant(ACCUMULATOR, immortal::UNDEFINED);
        self.fill_frame(bottom);
        self.dispatch(0, W8);
    }

    pub(super) fn resume_interpreter(&mut self, distance: i32) {
        self.restore_frame_from_vector();
        self.load(W64, PROGRAM_COUNTER, in_frame(frame::BYTECODE_ADDRESS));
        self.dispatch(distance, W8);
    }

    pub(super) fn return_to_interpreter_after_store(&mut self) {
        self.load(W64, VECTOR, in_frame(frame::VECTOR));
        let size = field(VECTOR, layout::FeedbackVector::frame_size);
        self.load(W32, ARGUMENT_1, size);
        self.sub(W64, ARGUMENT_0, FRAME_POINTER, ARGUMENT_1);
        self.load(W64, ACCUMULATOR, ARGUMENT_0.at(-8));
        self.jump_to_stub(Stub::ReturnToInterpreter);
    }

    pub(super) fn resume_baseline(&mut self) {
        self.restore_frame_from_vector();
        self.jump(in_frame(frame::BYTECODE_ADDRESS));
    }

    pub(super) fn deoptimize(&mut self, entry: Entry) {
        let start = self.here();
        for code in 0..REGISTER_COUNT as u8 {
            let place = CAGE.at(cage::SAVED_REGISTERS + 8 * i32::from(code));
            self.store(W64, place, Register::from_code(code));
        }
        for code in 0..FLOAT_REGISTER_COUNT as u8 {
            let place = CAGE.at(cage::SAVED_FLOAT_REGISTERS + 8 * i32::from(code));
            self.store_f64(place, FloatRegister::from_code(code));
        }
        if entry == Entry::DeoptimizeLazy {
            // The stub was returned to, so the exit frame gets back the address that led here.
            self.label_address(ARGUMENT_0, start);
            self.put_return_address(ARGUMENT_0);
        }
        self.enter_marked_frame(Marker::Exit);
        self.and(W64, STACK_POINTER, STACK_POINTER, -16);
        self.store(W64, CAGE.at(cage::EXIT_FRAME), FRAME_POINTER);
        self.call_directly(entry);
        self.jump_to_stub(Stub::Resume);
    }
}
