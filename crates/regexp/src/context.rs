//! What a match borrows from its caller: memory, limits, and a way to be interrupted.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use upshift_masm::CodeSpace;

use crate::{MatchError, SyntaxError};

const DEFAULT_BACKTRACK_LIMIT: usize = 64 << 20;
const INITIAL_ENTRIES: usize = 256;
/// A larger stack is given back after the match that needed it.
const RETAINED_ENTRIES: usize = 1 << 15;

/// One entry of the backtrack stack. Each engine has its own meaning for `action`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Entry {
    pub action: u32,
    pub value: u32,
}

/// Memory that matches reuse, so that they need not allocate. One serves every regexp.
#[derive(Debug)]
pub struct Scratch {
    pub(crate) registers: Vec<u32>,
    /// Its length is the room available; the engines track the height.
    pub(crate) stack: Vec<Entry>,
    backtrack_limit: usize,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            registers: Vec::new(),
            stack: Vec::new(),
            backtrack_limit: DEFAULT_BACKTRACK_LIMIT,
        }
    }
}

impl Scratch {
    /// Caps the backtrack stack, in bytes. The default is 64 MiB.
    pub fn set_backtrack_limit(&mut self, bytes: usize) {
        // Heights are kept in 32-bit registers.
        self.backtrack_limit = bytes.min(u32::MAX as usize);
        self.stack
            .truncate(self.backtrack_limit / size_of::<Entry>());
    }

    /// The bytes held between matches.
    pub fn size(&self) -> usize {
        self.registers.capacity() * size_of::<u32>() + self.stack.capacity() * size_of::<Entry>()
    }

    #[cold]
    pub(crate) fn grow_stack(&mut self) -> Result<(), MatchError> {
        let room = self.stack.len();
        let wanted = (2 * room)
            .max(INITIAL_ENTRIES)
            .min(self.backtrack_limit / size_of::<Entry>());
        if wanted <= room || self.stack.try_reserve_exact(wanted - room).is_err() {
            return Err(MatchError::BacktrackLimit);
        }
        self.stack.resize(wanted, Entry::default());
        Ok(())
    }

    #[inline]
    pub(crate) fn release_excess(&mut self) {
        if self.stack.len() > RETAINED_ENTRIES {
            self.stack = Vec::new();
        }
    }
}

/// How a long match is interrupted.
pub struct Interrupts<'a> {
    /// Reads `usize::MAX` while an interrupt is asked for.
    pub limit_word: &'a AtomicUsize,
    /// Called at every poll until the word changes. `Break` ends the match.
    pub handler: &'a mut dyn FnMut() -> ControlFlow<()>,
}

/// What parsing and compiling a pattern may use.
#[derive(Clone, Copy, Default)]
pub struct Budget<'a> {
    /// The lowest address that the native stack may reach, with a few kilobytes to spare beneath it.
    /// Matching itself does not recurse.
    pub stack_limit: usize,
    /// It is asked at each step, with about how many bytes are in use. False makes the pattern count
    /// as too large.
    pub poll: Option<&'a dyn Fn(usize) -> bool>,
}

impl Budget<'_> {
    #[inline]
    pub(crate) fn check(self, bytes: usize) -> Result<(), SyntaxError> {
        let marker = 0_u8;
        match self.poll {
            _ if (&raw const marker).addr() < self.stack_limit => Err(SyntaxError::StackOverflow),
            Some(poll) if !poll(bytes) => Err(SyntaxError::TooLarge),
            _ => Ok(()),
        }
    }
}

/// The surroundings of a match. It is cheap to make one for each call.
pub struct Context<'a> {
    pub scratch: &'a mut Scratch,
    /// Where hot regexps put their machine code. Without one, no machine code is made.
    pub code_space: Option<&'a mut CodeSpace>,
    pub interrupts: Option<Interrupts<'a>>,
    pub budget: Budget<'a>,
    /// It grows by about the size of any code that the match had to make.
    pub code_bytes: usize,
}

impl<'a> Context<'a> {
    /// No machine code, no interrupts and no stack limit.
    #[inline]
    pub fn new(scratch: &'a mut Scratch) -> Self {
        Self {
            scratch,
            code_space: None,
            interrupts: None,
            budget: Budget::default(),
            code_bytes: 0,
        }
    }

    #[inline]
    pub(crate) fn limit_word(&self) -> &'a AtomicUsize {
        static NEVER: AtomicUsize = AtomicUsize::new(0);
        self.interrupts
            .as_ref()
            .map_or(&NEVER, |interrupts| interrupts.limit_word)
    }

    #[inline]
    pub(crate) fn poll(&mut self) -> Result<(), MatchError> {
        if let Some(interrupts) = &mut self.interrupts
            && interrupts.limit_word.load(Ordering::Relaxed) == usize::MAX
            && (interrupts.handler)().is_break()
        {
            return Err(MatchError::Interrupted);
        }
        Ok(())
    }
}
