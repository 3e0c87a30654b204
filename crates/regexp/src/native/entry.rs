//! The boundary between Rust and a regexp's machine code, in both directions.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicUsize;

use upshift_masm::{CodeSpace, InstalledCode};

use super::generator;
use crate::bytecode::Program;
use crate::context::Entry;
use crate::subject::{Encoding, Unit, match_again};
use crate::tree::Direction;
use crate::unicode::case::Folding;
use crate::{Context, MatchError};

/// Larger programs stay in bytecode: their machine code would take tens of megabytes.
const MAX_INSTRUCTIONS: usize = 1 << 18;

/// What a helper returns, in place of a position, when it finds nothing.
pub(super) const NOWHERE: usize = usize::MAX;

/// The ways that a back reference can compare, so that machine code can name one by its index.
pub(super) const FOLDINGS: [Option<Folding>; 3] =
    [None, Some(Folding::Legacy), Some(Folding::Unicode)];

/// What machine code reads through a pointer, and hands to the helpers.
#[repr(C)]
pub(super) struct State<'a, 'b> {
    pub registers: *mut u32,
    pub limit_word: &'a AtomicUsize,
    pub stack_start: *mut Entry,
    pub stack_end: *mut Entry,
    /// The first free entry. It is up to date only during a call to a helper.
    pub stack_top: *mut Entry,
    context: &'a mut Context<'b>,
    stop: Option<Stop>,
}

/// Why a helper ended the match.
enum Stop {
    Error(MatchError),
    /// A panic must not unwind through machine code, so it is carried round it.
    Panic(Box<dyn Any + Send>),
}

#[derive(Debug)]
pub struct NativeCode {
    code: InstalledCode,
    entry_offset: usize,
    encoding: Encoding,
    register_count: usize,
}

impl NativeCode {
    /// Gives nothing if the program is huge or executable memory is refused.
    pub fn new(program: &Program, code_space: &mut CodeSpace) -> Option<Self> {
        if program.instructions.len() > MAX_INSTRUCTIONS {
            return None;
        }
        let (bytes, entry_offset) = generator::generate(program);
        let code = code_space.install(&bytes).ok()?;
        Some(Self {
            code,
            entry_offset,
            encoding: program.encoding,
            register_count: program.register_count,
        })
    }

    pub fn size(&self) -> usize {
        self.code.size()
    }

    #[inline]
    pub fn register_count(&self) -> usize {
        self.register_count
    }

    /// The captures are the first of the `registers`.
    #[inline(always)]
    pub fn run<U: Unit>(
        &self,
        subject: &[U],
        start: usize,
        registers: &mut [u32],
        context: &mut Context,
    ) -> Result<bool, MatchError> {
        assert!(U::ENCODING == self.encoding && start <= subject.len());
        assert!(registers.len() >= self.register_count);
        let stack = context.scratch.stack.as_mut_ptr_range();
        let mut state = State {
            registers: registers.as_mut_ptr(),
            limit_word: context.limit_word(),
            stack_start: stack.start,
            stack_end: stack.end,
            stack_top: stack.start,
            context,
            stop: None,
        };
        // SAFETY: the generator gave the code this signature. It reads the subject only where the
        // bytecode has checked the bounds (the interpreter, which indexes safely, runs the same
        // bytecode), uses only the registers counted above, and checks for room before each push.
        let matched = unsafe {
            let entry: unsafe extern "C" fn(*mut State, *const U, usize, usize) -> bool =
                std::mem::transmute(self.code.address() + self.entry_offset);
            entry(&raw mut state, subject.as_ptr(), subject.len(), start)
        };
        match state.stop {
            None => Ok(matched),
            Some(Stop::Error(error)) => Err(error),
            Some(Stop::Panic(payload)) => panic::resume_unwind(payload),
        }
    }
}

/// Called when the stack is full. Returns whether to go on.
pub(super) extern "C" fn grow_stack(state: &mut State) -> bool {
    let scratch = &mut *state.context.scratch;
    let height = scratch.stack.len();
    state.stop = scratch.grow_stack().err().map(Stop::Error);
    let stack = scratch.stack.as_mut_ptr_range();
    (state.stack_start, state.stack_end) = (stack.start, stack.end);
    state.stack_top = stack.start.wrapping_add(height);
    state.stop.is_none()
}

/// Called when the limit word asks for an interrupt. Returns whether to go on.
pub(super) extern "C" fn interrupt(state: &mut State) -> bool {
    state.stop = match panic::catch_unwind(AssertUnwindSafe(|| state.context.poll())) {
        Ok(result) => result.err().map(Stop::Error),
        Err(payload) => Some(Stop::Panic(payload)),
    };
    state.stop.is_none()
}

/// The index of the first of two units at or after `from`.
///
/// # Safety
/// `subject` and `length` are those that the machine code was entered with.
pub(super) unsafe extern "C" fn find<U: Unit>(
    subject: *const U,
    length: usize,
    from: usize,
    first: u16,
    second: u16,
) -> usize {
    // SAFETY: they came from a slice that is still borrowed.
    let subject = unsafe { std::slice::from_raw_parts(subject, length) };
    U::find(&subject[from..], [first, second]).map_or(NOWHERE, |distance| from + distance)
}

/// The position past a repeat of the captured text.
///
/// # Safety
/// As for [`find`].
pub(super) unsafe extern "C" fn back_reference<U: Unit>(
    subject: *const U,
    length: usize,
    position: usize,
    captured: &[u32; 2],
    is_backward: bool,
    folding: usize,
) -> usize {
    // SAFETY: they came from a slice that is still borrowed.
    let subject = unsafe { std::slice::from_raw_parts(subject, length) };
    let direction = if is_backward {
        Direction::Backward
    } else {
        Direction::Forward
    };
    match_again(subject, position, *captured, direction, FOLDINGS[folding]).unwrap_or(NOWHERE)
}
