//! The deoptimiser turns one optimised frame into the interpreter frames that it stood for.
//!
//! An eager deoptimisation comes from a failed guard. A lazy one comes when a call returns into
//! code that became invalid meanwhile, whose return address was redirected for that. The new frames
//! are built in a buffer, since they overlap the stack that this code runs on.

use upshift_abi::feedback::PAYLOAD;
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::translation::{
    self, Location, Representation, Resume, Translation, TranslationId, VirtualKind,
};
use upshift_abi::{Tagged, cage, frame};
use upshift_bytecode::{Register, decode};

use super::MachineCode;
use crate::cache::Slot;
use crate::execution::frames::{Frame, Running};
use crate::heap::types::write;
use crate::object::arguments;
use crate::{ClosureSite, Code, DoubleArray, Event, Generation, HeapNumber, Isolate, Value};

impl Isolate {
    /// Sends calls to the highest tier that the function has code for.
    pub(super) fn enter_best_code(&self, site: ClosureSite) {
        let baseline = || Some(site.tiers(self).baseline.as_ref()?.memory.address());
        let entry = site.optimized().map(Code::entry).or_else(baseline);
        site.set_entry(entry.unwrap_or_else(|| self.stub_address(Stub::Interpret)));
    }

    /// Stops new calls and loops from entering the code.
    pub(super) fn discard(&self, code: Code) {
        code.set_is_discarded(1);
        let site = code.site();
        if site.optimized() == Some(code) {
            site.set_optimized(None);
            self.enter_best_code(site);
        }
        if code.loop_slot() != 0 {
            let slot = Slot::at(code.loop_slot());
            for word in [PAYLOAD, Slot::WAITING_CODE]
                .into_iter()
                .filter(|&word| slot.get(word) == code.into())
            {
                slot.set(word, Value::ZERO);
            }
        }
        self.back_off(site);
    }

    /// Has each frame of these `Code` objects deoptimised when its call returns.
    pub(super) fn redirect_frames(&self, invalid: &[Tagged]) {
        for frame in self.frames() {
            let address = frame.return_address();
            if let Some(code) = self.code_at(address)
                && invalid.contains(&code.owner)
                && code
                    .compiled()
                    .call_at((address - code.memory.address()) as u32)
                    .is_some()
            {
                self.tiering
                    .redirected
                    .borrow_mut()
                    .insert(frame.pointer, address);
                frame.redirect(self.stub_address(Stub::DeoptimizeLazy));
            }
        }
    }

    pub(crate) fn original_return_address(&self, frame: Frame) -> Option<usize> {
        self.tiering
            .redirected
            .borrow()
            .get(&frame.pointer)
            .copied()
    }

    /// For frames that are gone, up to the one with this frame pointer.
    pub(crate) fn forget_redirections_below(&self, pointer: usize) {
        let mut redirected = self.tiering.redirected.borrow_mut();
        while redirected
            .first_key_value()
            .is_some_and(|(&lowest, _)| lowest <= pointer)
        {
            redirected.pop_first();
        }
    }

    pub(super) fn reset_deopt_countdown(&self) {
        let count = self.options.tiers.deopt_every_n_times.unwrap_or(0);
        self.set_cage_word(
            cage::DEOPT_COUNTDOWN,
            count.saturating_sub(1).min(i32::MAX as u32),
        );
    }

    fn deoptimizing_frame(&self) -> (Frame, std::sync::Arc<MachineCode>, u32) {
        let (frame, site) = self
            .frames()
            .find_map(|frame| Some((frame, frame.site()?)))
            .expect("optimised code called");
        match frame.running(self, site) {
            Running::Optimized {
                return_offset,
                code,
            } => (frame, code, return_offset),
            _ => unreachable!("only optimised code deoptimises"),
        }
    }

    pub(crate) fn deoptimize_eagerly(&self) {
        let (frame, code, return_offset) = self.deoptimizing_frame();
        let exit = code
            .compiled()
            .exit_at(return_offset)
            .expect("each guard has an exit");
        let (object, blamed): (Code, ClosureSite) = (
            self.value(code.owner).expect(),
            self.value(exit.site).expect(),
        );
        self.emit(|| Event::Deoptimized {
            function: self.place(object.site(), None),
            place: self.place(blamed, Some(exit.bytecode_offset)),
            reason: Some(exit.reason),
            caller: self.diagnosis.as_ref().and_then(|_| {
                let frames = code.compiled().translations.get(exit.translation).frames;
                let inlined = frames
                    .iter()
                    .map(|frame| (self.value(frame.header.site).expect(), frame.header.offset));
                self.calling_place(blamed, &inlined.collect::<Vec<_>>())
            }),
            is_osr: object.loop_slot() != 0,
            had_settled: self.has_settled(object),
            bailout: self.describe_bailout(
                frame,
                &code,
                return_offset,
                &code.compiled().translations.get(exit.translation),
            ),
        });
        if matches!(
            exit.reason,
            Reason::WrongCallTarget | Reason::WrongFeedbackCell
        ) {
            self.note_wrong_callee();
        }
        if exit.reason == Reason::Countdown {
            self.reset_deopt_countdown();
        } else if object.is_discarded() == 0 && exit.reason.discards() {
            *blamed
                .tiers(self)
                .failures
                .entry(exit.bytecode_offset)
                .or_default() += 1;
            self.discard(object);
        }
        self.rebuild(
            frame,
            &code,
            &code.compiled().translations.get(exit.translation),
            Value::UNDEFINED,
        );
    }

    pub(crate) fn deoptimize_lazily(&self) {
        let (frame, code, return_offset) = self.deoptimizing_frame();
        let translation = code
            .translation_at_call(return_offset)
            .expect("only such frames are redirected");
        self.report_lazy(frame, &code, &translation);
        let result = self
            .cage_word::<u32>(cage::SAVED_REGISTERS + 8 * i32::from(upshift_masm::RESULT.code()));
        self.rebuild(frame, &code, &translation, self.value(Tagged(result)));
        self.forget_redirections_below(frame.pointer);
    }

    /// Rebuilds the frames out to one that catches the exception, if any does.
    pub(crate) fn deoptimize_to_handler(
        &self,
        frame: Frame,
        code: &MachineCode,
        id: TranslationId,
        exception: Value,
    ) -> bool {
        let mut translation = code.compiled().translations.get(id);
        while let Some(last) = translation.frames.last_mut() {
            let site: ClosureSite = self.value(last.header.site).expect();
            let bytecode = site.bytecode(self).expect("it is running");
            let Some(handler) = bytecode.handler_at(last.header.offset) else {
                translation.frames.pop();
                continue;
            };
            site.note_caught(self, handler);
            (last.header.offset, last.header.resume) = (handler, Resume::At);
            last.values
                .retain(|&(number, _)| number as usize != bytecode.registers.count());
            self.report_lazy(frame, code, &translation);
            let object: Code = self.value(code.owner).expect();
            if object.is_discarded() == 0 {
                self.discard(object);
            }
            self.rebuild(frame, code, &translation, exception);
            return true;
        }
        false
    }

    fn report_lazy(&self, frame: Frame, code: &MachineCode, translation: &Translation) {
        let place = |frame: &translation::Frame, offset| {
            self.place(self.value(frame.header.site).expect(), offset)
        };
        if let (Some(outermost), Some(innermost)) =
            (translation.frames.first(), translation.frames.last())
        {
            self.emit(|| Event::Deoptimized {
                function: place(outermost, None),
                place: place(innermost, Some(innermost.header.offset)),
                reason: None,
                caller: None,
                is_osr: false,
                had_settled: false,
                bailout: {
                    let address = self
                        .original_return_address(frame)
                        .unwrap_or_else(|| frame.return_address());
                    let return_offset = address.saturating_sub(code.memory.address()) as u32;
                    self.describe_bailout(frame, code, return_offset, translation)
                },
            });
        }
    }

    /// None for an object that was never allocated.
    pub(crate) fn read_location(
        &self,
        frame: Frame,
        code: &MachineCode,
        value: translation::Value,
    ) -> Option<Value> {
        let bits: u64 = match value.location {
            Location::Register(number) => {
                self.cage_word(cage::SAVED_REGISTERS + 8 * i32::from(number))
            }
            Location::FloatRegister(number) => {
                self.cage_word(cage::SAVED_FLOAT_REGISTERS + 8 * i32::from(number))
            }
            Location::Stack(offset) => frame.word(offset),
            Location::Literal(bits) => bits,
            Location::Constant(index) => {
                return Some(
                    self.value(code.owner)
                        .expect::<Code>()
                        .constants()
                        .get(index),
                );
            }
            Location::Object(_) => return None,
        };
        Some(match value.representation {
            Representation::Tagged => self.value(Tagged(bits as u32)),
            Representation::Int32 => Value::integer(self, bits as i32),
            Representation::Uint32 => Value::integer(self, bits as u32),
            Representation::Float64 => Value::number(self, f64::from_bits(bits)),
        })
    }

    /// Allocates all the objects before it fills any, since they may refer to each other.
    fn materialize(
        &self,
        frame: Frame,
        code: &MachineCode,
        translation: &Translation,
    ) -> Vec<Value> {
        let plain = |value| {
            self.read_location(frame, code, value)
                .expect("a shape or a number is never virtual")
        };
        let allocate = |object: &translation::VirtualObject| match object.kind {
            VirtualKind::Words => self.allocate_raw(
                plain(object.values[0]).tagged(),
                4 * object.values.len(),
                Generation::Young,
            ),
            VirtualKind::Number => HeapNumber::new(
                self,
                plain(object.values[0]).as_number().unwrap_or(f64::NAN),
            )
            .into(),
            VirtualKind::Doubles => {
                let doubles = DoubleArray::holes(self, object.values.len() as u32);
                for (index, &value) in (0..).zip(&object.values) {
                    plain(value)
                        .as_number()
                        .into_iter()
                        .for_each(|number| doubles.set(index, number));
                }
                doubles.into()
            }
            VirtualKind::StrictArguments => arguments::unmapped(self, frame.arguments()).into(),
            VirtualKind::SloppyArguments => arguments::mapped(
                self,
                frame.arguments(),
                frame.value(frame::FUNCTION),
                Value::ZERO,
                &[],
            )
            .into(),
        };
        let objects: Vec<Value> = translation.objects.iter().map(allocate).collect();
        for (&object, description) in objects
            .iter()
            .zip(&translation.objects)
            .filter(|(_, description)| description.kind == VirtualKind::Words)
        {
            for (offset, &value) in (0..).step_by(4).zip(&description.values) {
                write(object, offset, self.resolve(frame, code, &objects, value));
            }
        }
        objects
    }

    fn resolve(
        &self,
        frame: Frame,
        code: &MachineCode,
        objects: &[Value],
        value: translation::Value,
    ) -> Value {
        match value.location {
            Location::Object(index) => objects[index as usize],
            _ => self
                .read_location(frame, code, value)
                .expect("it is not virtual"),
        }
    }

    /// Prepares `Stub::Resume`. `result` is the accumulator unless the innermost frame lists one.
    fn rebuild(&self, frame: Frame, code: &MachineCode, translation: &Translation, result: Value) {
        let objects = self.materialize(frame, code, translation);
        let widen = |value: Value| self.value(value.tagged()).bits();
        let undefined = widen(Value::UNDEFINED);
        // The new stack, from just below the optimised frame's pointer downwards.
        let mut words: Vec<u64> = Vec::new();
        let mut pointer = frame.pointer;
        let mut outermost_arguments = Vec::new();
        let mut return_stub = None;
        let mut accumulator = result;
        for (depth, inlined) in translation.frames.iter().enumerate() {
            let header = inlined.header;
            let site: ClosureSite = self.value(header.site).expect();
            let (bytecode, vector) = site
                .bytecode(self)
                .zip(site.vector())
                .expect("it is running");
            let file = bytecode.registers;
            let extra_arguments = header.argument_count.saturating_sub(file.parameters) as usize;
            let mut values = vec![undefined; file.count() + 1 + extra_arguments];
            values[file.count()] = widen(result);
            for &(number, value) in &inlined.values {
                if number as usize != file.count() || header.resume != Resume::After {
                    values[number as usize] = widen(self.resolve(frame, code, &objects, value));
                }
            }
            let register = |register: Register| values[file.index_of(register)];
            let parameters = std::iter::once(Register::THIS)
                .chain((0..file.parameters).map(Register::parameter));
            let mut arguments: Vec<u64> = parameters.map(register).collect();
            let mut argument_count = frame.word(frame::ARGUMENT_COUNT);
            if let Some(stub) = return_stub {
                arguments.extend(&values[file.count() + 1..]);
                arguments.resize(arguments.len().next_multiple_of(2), undefined);
                words.extend(arguments.iter().rev());
                words.extend([self.stub_address(stub) as u64, pointer as u64]);
                pointer = frame.pointer - 8 * words.len();
                argument_count = header.argument_count.into();
            } else {
                outermost_arguments = arguments;
            }

            let is_innermost = depth + 1 == translation.frames.len();
            let offset = match header.resume {
                Resume::At => header.offset,
                _ => decode(&bytecode.code, header.offset).next_offset - u32::from(!is_innermost),
            };
            let start = words.len();
            words.resize(start + vector.frame_size() as usize / 8, undefined);
            let mut set = |offset: i32, word: u64| words[start + (-offset / 8 - 1) as usize] = word;
            for local in [Register::CLOSURE, Register::NEW_TARGET, Register::CONTEXT]
                .into_iter()
                .chain((0..file.locals).map(Register::local))
            {
                set(local.frame_offset(), register(local));
            }
            set(frame::ARGUMENT_COUNT, argument_count);
            set(frame::VECTOR, vector.as_value().bits());
            set(
                frame::BYTECODE_ADDRESS,
                (vector.code() + offset as usize) as u64,
            );
            accumulator = Value::from_bits(values[file.count()]);
            return_stub = Some(Stub::ReturnToInterpreter);
            if header.resume == Resume::AfterStore && !is_innermost {
                words.extend([accumulator.bits(), undefined]);
                return_stub = Some(Stub::ReturnToInterpreterAfterStore);
            }
        }
        (frame::RECEIVER..)
            .step_by(8)
            .zip(outermost_arguments)
            .for_each(|(offset, word)| frame.set_word(offset, word));
        words.reverse();
        self.prepare_resume(
            pointer,
            frame.pointer - 8 * words.len(),
            self.stub_address(Stub::ResumeInterpreter),
            accumulator,
            &words,
        );
        self.tiering.rebuilt.replace(words);
    }
}
