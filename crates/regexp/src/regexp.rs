//! A regexp, and the choice of engine for each match.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use upshift_masm::CodeSpace;

use crate::bytecode::Program;
use crate::native::NativeCode;
use crate::subject::{Encoding, Unit, pair_around};
use crate::{Budget, Context, Flags, GroupName, MatchError, Subject, SyntaxError};
use crate::{compiler, interpreter, parser};

/// Both ends of a group that took no part in the match.
pub const UNMATCHED: u32 = u32::MAX;

/// Making machine code costs about as much as interpreting over this many units.
const HOT: usize = 4000;
/// What a call counts for, beyond the length of its subject.
const HEAT_PER_CALL: usize = 50;
/// After this many polls, a match that is being interpreted starts again in machine code.
const PATIENCE: u64 = 5000;

/// Checks a pattern's syntax without compiling it.
pub fn validate(pattern: &[u16], flags: Flags, budget: Budget) -> Result<(), SyntaxError> {
    parser::parse(pattern, flags, None, budget).map(drop)
}

/// A valid pattern, and the code that has been made for it so far.
///
/// Its machine code lives in the [`CodeSpace`] that it met first, so it belongs to one isolate.
#[derive(Debug)]
pub struct Regexp {
    pattern: Box<[u16]>,
    flags: Flags,
    group_count: usize,
    names: Vec<GroupName>,
    /// By [`Encoding`].
    compiled: [OnceLock<Box<Compiled>>; 2],
}

#[derive(Debug)]
struct Compiled {
    program: Program,
    heat: AtomicUsize,
    /// Holds `None` if machine code could not be made, so that it is not tried again.
    native: OnceLock<Option<NativeCode>>,
}

impl Compiled {
    fn size(&self) -> usize {
        let Program {
            instructions, sets, ..
        } = &self.program;
        let ranges = sets
            .iter()
            .map(|set| size_of_val(set.members.ranges()) + 16);
        size_of::<Self>()
            + size_of_val(&instructions[..])
            + size_of_val(&sets[..])
            + ranges.sum::<usize>()
    }

    fn tier_up(&self, code_space: &mut CodeSpace) -> Option<&NativeCode> {
        self.native
            .get_or_init(|| NativeCode::new(&self.program, code_space))
            .as_ref()
    }

    /// Leaves the captures in the scratch registers.
    fn run<U: Unit>(
        &self,
        subject: &[U],
        start: usize,
        context: &mut Context,
    ) -> Result<bool, MatchError> {
        loop {
            let registers = &mut context.scratch.registers;
            registers.clear();
            registers.resize(self.program.register_count, UNMATCHED);
            let mut patience = u64::MAX;
            match (self.native.get(), &mut context.code_space) {
                (Some(Some(native)), _) => {
                    let mut registers = std::mem::take(registers);
                    let result = native.run(subject, start, &mut registers, context);
                    context.scratch.registers = registers;
                    return result;
                }
                (None, Some(code_space)) => {
                    let heat = HEAT_PER_CALL + subject.len() - start;
                    if self.heat.fetch_add(heat, Ordering::Relaxed) + heat >= HOT {
                        context.code_bytes += self.tier_up(code_space).map_or(0, NativeCode::size);
                        continue;
                    }
                    patience = PATIENCE;
                }
                _ => {}
            }
            match interpreter::run(&self.program, subject, start, patience, context)? {
                Some(matched) => return Ok(matched),
                None => self.heat.store(HOT, Ordering::Relaxed),
            }
        }
    }
}

/// A match that needs nothing compiled, and so no code space and no budget.
pub struct Ready<'a> {
    program: &'a Program,
    native: &'a NativeCode,
    subject: &'a [u8],
}

impl Ready<'_> {
    #[inline(always)]
    pub fn exec(
        &self,
        start: usize,
        captures: &mut [u32],
        context: &mut Context,
    ) -> Result<bool, MatchError> {
        let start = self.program.earliest_start(self.subject.len(), start);
        if start.saturating_add(self.program.min_length) > self.subject.len() {
            return Ok(false);
        }
        let result = self.native.run(self.subject, start, captures, context);
        context.scratch.release_excess();
        result
    }
}

impl Program {
    /// Skips the starts that are too far from the end for a pattern that is anchored there.
    #[inline(always)]
    fn earliest_start(&self, length: usize, start: usize) -> usize {
        start.max(length.saturating_sub(self.max_distance_from_end))
    }
}

impl Regexp {
    /// Checks the pattern, and leaves compiling to the first match.
    pub fn new(pattern: &[u16], flags: Flags, budget: Budget) -> Result<Self, SyntaxError> {
        let (mut tree, _) = parser::parse(pattern, flags, None, budget)?;
        tree.names.sort_by_key(|name| name.groups[0]);
        Ok(Self {
            pattern: pattern.into(),
            flags,
            group_count: tree.group_count as usize,
            names: tree.names,
            compiled: Default::default(),
        })
    }

    pub fn pattern(&self) -> &[u16] {
        &self.pattern
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of groups, counting the whole match as group 0.
    pub fn capture_count(&self) -> usize {
        self.group_count
    }

    /// The distinct names, in the order of their first groups.
    pub fn group_names(&self) -> &[GroupName] {
        &self.names
    }

    /// About how many bytes the regexp holds, apart from machine code. It grows as code is made.
    pub fn size(&self) -> usize {
        let programs = self
            .compiled
            .iter()
            .filter_map(OnceLock::get)
            .map(|compiled| compiled.size());
        size_of::<Self>() + size_of_val(&*self.pattern) + programs.sum::<usize>()
    }

    /// Makes machine code for subjects as wide as this one now, not once the regexp is hot. Returns
    /// whether there is machine code.
    pub fn tier_up(&self, subject: Subject, context: &mut Context) -> Result<bool, MatchError> {
        let encoding = match subject {
            Subject::Latin1(_) => Encoding::Latin1,
            Subject::Utf16(_) => Encoding::Utf16,
        };
        let compiled = self.compiled(encoding, context)?;
        Ok(context
            .code_space
            .as_mut()
            .is_some_and(|space| compiled.tier_up(space).is_some()))
    }

    /// Finds the first match at or after `start`; with the `y` flag, only at `start`. With `u` or
    /// `v`, a start inside a surrogate pair means the start of the pair.
    ///
    /// On a match, `captures` gets the start and end of as many groups as it has room for, or
    /// [`UNMATCHED`] twice. Nothing else in it keeps its value: with room to spare, machine code
    /// works in it, which saves a copy.
    #[inline]
    pub fn exec(
        &self,
        subject: Subject,
        start: usize,
        captures: &mut [u32],
        context: &mut Context,
    ) -> Result<bool, MatchError> {
        let result = match subject {
            Subject::Latin1(units) => self.search(units, start, captures, context),
            Subject::Utf16(units) => self.search(units, start, captures, context),
        };
        context.scratch.release_excess();
        result
    }

    /// A shorter way to [`Self::exec`], if there is machine code for Latin-1 that can work in so many
    /// captures.
    #[inline(always)]
    pub fn ready_for<'a>(&'a self, subject: &'a [u8], captures: usize) -> Option<Ready<'a>> {
        let compiled = self.compiled[Encoding::Latin1 as usize].get()?;
        let native = compiled.native.get()?.as_ref()?;
        let fits = native.register_count() <= captures && i32::try_from(subject.len()).is_ok();
        fits.then_some(Ready {
            program: &compiled.program,
            native,
            subject,
        })
    }

    #[inline(always)]
    fn search<U: Unit>(
        &self,
        subject: &[U],
        mut start: usize,
        captures: &mut [u32],
        context: &mut Context,
    ) -> Result<bool, MatchError> {
        if i32::try_from(subject.len()).is_err() {
            return Err(MatchError::SubjectTooLong);
        }
        let compiled = self.compiled(U::ENCODING, context)?;
        let program = &compiled.program;
        start = compiled.program.earliest_start(subject.len(), start);
        if self.flags.is_either_unicode() && pair_around(subject, start).is_some() {
            start -= 1;
        }
        if start.saturating_add(program.min_length) > subject.len() {
            return Ok(false);
        }
        match compiled.native.get() {
            Some(Some(native)) if native.register_count() <= captures.len() => {
                native.run(subject, start, captures, context)
            }
            _ => self.run_and_copy(compiled, subject, start, captures, context),
        }
    }

    #[inline(never)]
    fn run_and_copy<U: Unit>(
        &self,
        compiled: &Compiled,
        subject: &[U],
        start: usize,
        captures: &mut [u32],
        context: &mut Context,
    ) -> Result<bool, MatchError> {
        let is_found = compiled.run(subject, start, context)?;
        if is_found {
            let count = captures.len().min(2 * self.group_count);
            captures[..count].copy_from_slice(&context.scratch.registers[..count]);
        }
        Ok(is_found)
    }

    #[inline]
    fn compiled(&self, encoding: Encoding, context: &mut Context) -> Result<&Compiled, MatchError> {
        match self.compiled[encoding as usize].get() {
            Some(compiled) => Ok(compiled),
            None => self
                .compile(encoding, context.budget)
                .inspect(|compiled| context.code_bytes += compiled.size())
                .map_err(MatchError::Compile),
        }
    }

    #[cold]
    fn compile(&self, encoding: Encoding, budget: Budget) -> Result<&Compiled, SyntaxError> {
        let mut program = compiler::compile(&self.pattern, self.flags, encoding, budget)?;
        program.instructions.shrink_to_fit();
        let compiled = Compiled {
            program,
            heat: AtomicUsize::new(0),
            native: OnceLock::new(),
        };
        Ok(self.compiled[encoding as usize].get_or_init(|| Box::new(compiled)))
    }
}
