//! The unwinder. Calls between JavaScript functions never check for exceptions: a throw walks the
//! frames to a handler, or to the entry frame, and goes on there.

use upshift_abi::stub::Stub;
use upshift_abi::{cage, frame};

use super::ThrowPosition;
use super::frames::{Frame, Running};
use crate::{ClosureSite, Isolate, Root, Value};

/// Room for what an entry frame has saved.
const ENTRY_FRAME_SIZE: u32 = 128;

impl Isolate {
    /// Prepares `Stub::Resume` to go on in a frame that stays where it is.
    fn resume_in(&self, frame: Frame, frame_size: u32, address: usize, value: Value) {
        self.prepare_resume(
            frame.pointer,
            frame.pointer - frame_size as usize,
            address,
            value,
            &[],
        );
    }

    /// `words` must stay where they are until the stub has copied them.
    pub(crate) fn prepare_resume(
        &self,
        frame_pointer: usize,
        stack_pointer: usize,
        address: usize,
        value: Value,
        words: &[u64],
    ) {
        self.set_cage_word(cage::RESUME_FRAME_POINTER, frame_pointer);
        self.set_cage_word(cage::RESUME_STACK_POINTER, stack_pointer);
        self.set_cage_word(cage::RESUME_ADDRESS, address);
        self.set_cage_word(cage::RESUME_VALUE, self.value(value.tagged()).bits());
        self.set_cage_word(cage::RESUME_WORDS, words.as_ptr() as usize);
        self.set_cage_word(cage::RESUME_WORD_COUNT, words.len());
    }

    #[inline]
    pub(crate) fn stub_address(&self, stub: Stub) -> usize {
        self.cage_word(stub.offset())
    }

    pub(crate) fn unwind(&self) {
        for frame in self.frames() {
            if frame.is_entry() {
                self.note_throw_position();
                self.forget_redirections_below(frame.pointer);
                return self.resume_in(
                    frame,
                    ENTRY_FRAME_SIZE,
                    self.stub_address(Stub::LeaveWithException),
                    Value::EXCEPTION,
                );
            }
            if !self.is_terminating()
                && let Some(site) = frame.site()
                && self.enter_handler(frame, site)
            {
                self.forget_redirections_below(frame.pointer);
                return self.set_root(Root::Exception, Value::ZERO);
            }
        }
        unreachable!("every stack of generated frames starts with an entry frame");
    }

    /// After a panic the frames' functions can't be read: it may have stopped a collection halfway.
    fn note_throw_position(&self) {
        if self.throw_position.get() == ThrowPosition::Pending
            && !self.is_poisoned()
            && let Some((script, position)) = self.running_position()
        {
            self.set_root(Root::ThrowScript, script);
            self.throw_position.set(ThrowPosition::At(position));
        }
    }

    /// Gives whether the frame has a handler for where it stands.
    fn enter_handler(&self, frame: Frame, site: ClosureSite) -> bool {
        let exception = self.root(Root::Exception);
        let (Some(bytecode), Some(vector)) = (site.bytecode(self), site.vector()) else {
            return false;
        };
        let (offset, baseline) = match frame.running(self, site) {
            Running::Native => return false,
            Running::Interpreter { offset } => (offset, None),
            Running::Baseline { offset, code } => (offset, Some(code)),
            Running::Optimized {
                return_offset,
                code,
            } => {
                let compiled = code.compiled();
                let Some(call) = compiled.call_at(return_offset) else {
                    return false;
                };
                return match call
                    .handler
                    .filter(|_| self.original_return_address(frame).is_none())
                {
                    Some(handler) => {
                        self.resume_in(
                            frame,
                            compiled.frame_size,
                            code.memory.address() + handler as usize,
                            exception,
                        );
                        true
                    }
                    None => self.deoptimize_to_handler(frame, &code, call.translation, exception),
                };
            }
        };
        let Some(handler) = bytecode.handler_at(offset) else {
            return false;
        };
        site.note_caught(self, handler);
        let (stub, address) = match baseline {
            Some(code) => (Stub::ResumeBaseline, code.address_of_bytecode(handler)),
            None => (Stub::ResumeInterpreter, vector.code() + handler as usize),
        };
        frame.set_word(frame::BYTECODE_ADDRESS, address as u64);
        self.resume_in(
            frame,
            vector.frame_size(),
            self.stub_address(stub),
            exception,
        );
        true
    }
}
