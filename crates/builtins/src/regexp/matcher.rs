//! Runs a program over one subject, and keeps the positions of its groups off the heap.

use std::ops::{ControlFlow, Range};

use upshift_regexp::{Budget, Context, Flags, Interrupts, MatchError, Subject, UNMATCHED};
use upshift_runtime::*;

use super::program::{Program, invalid_pattern, may_go_on};
use super::{LAST_INDEX, advance, last_index, legacy, set_last_index};

const INLINE_POSITIONS: usize = 32;

/// It holds values, so it stays on the stack.
pub struct Matcher {
    pub program: Program,
    pub subject: Flat,
    inline: [u32; INLINE_POSITIONS],
    /// Used instead by a pattern with many groups.
    spilled: Vec<u32>,
}

impl Matcher {
    #[inline]
    pub fn new(program: Program, subject: Flat) -> Self {
        let mut matcher = Self {
            program,
            subject,
            inline: [0; INLINE_POSITIONS],
            spilled: Vec::new(),
        };
        matcher.use_program(program);
        matcher
    }

    #[inline]
    fn use_program(&mut self, program: Program) {
        self.program = program;
        let count = 2 * program.capture_count() as usize;
        if count > INLINE_POSITIONS {
            self.spilled = vec![0; count];
        }
    }

    /// Looks for a match from `start` on, and leaves no trace in `RegExp.lastMatch`.
    #[inline(always)]
    pub fn find_quietly(&mut self, isolate: &Isolate, start: u32) -> JsResult<bool> {
        let engine = self.program.engine(isolate);
        if let Units::Latin1(bytes) = self.subject.units(isolate)
            && let Some(ready) = engine.ready_for(bytes, INLINE_POSITIONS)
        {
            let outcome = with_context(
                isolate,
                #[inline(always)]
                |context| ready.exec(start as usize, &mut self.inline, context),
            );
            return outcome.map_err(|error| failure(isolate, self.program, error));
        }
        self.find_by_any_means(isolate, start)
    }

    /// It may compile the pattern.
    #[inline(never)]
    fn find_by_any_means(&mut self, isolate: &Isolate, start: u32) -> JsResult<bool> {
        let subject = match self.subject.units(isolate) {
            Units::Latin1(bytes) => Subject::Latin1(bytes),
            Units::Utf16(units) => Subject::Utf16(units),
        };
        let (program, engine) = (self.program, self.program.engine(isolate));
        let positions = if self.spilled.is_empty() {
            &mut self.inline[..]
        } else {
            &mut self.spilled
        };
        let outcome = with_context(isolate, |plain| {
            let mut code_space = isolate.code_space();
            let interrupts = plain.interrupts.as_mut().map(|interrupts| Interrupts {
                limit_word: interrupts.limit_word,
                handler: &mut *interrupts.handler,
            });
            let mut context = Context {
                code_space: code_space.as_deref_mut(),
                interrupts,
                budget: Budget {
                    stack_limit: isolate.stack_limit(),
                    poll: Some(&|bytes| may_go_on(isolate, bytes)),
                },
                ..Context::new(plain.scratch)
            };
            let outcome = engine.exec(subject, start as usize, positions, &mut context);
            if context.code_bytes > 0 {
                program.count_code(isolate, context.code_bytes);
            }
            outcome
        });
        outcome.map_err(|error| failure(isolate, program, error))
    }

    #[inline(never)]
    pub fn find(&mut self, isolate: &Isolate, start: u32) -> JsResult<bool> {
        let is_found = start <= self.subject.length() && self.find_quietly(isolate, start)?;
        if is_found {
            legacy::record(isolate, self.program, self.subject, self.range().start);
        }
        Ok(is_found)
    }

    /// Looks for the match after the last, as a global regexp does.
    #[inline(always)]
    pub fn find_next(&mut self, isolate: &mut Isolate) -> JsResult<bool> {
        isolate.check_interrupts()?;
        let Range { start, mut end } = self.range();
        if start == end {
            end = advance(isolate, self.subject, end.into(), self.program.flags()) as u32;
        }
        self.find(isolate, end)
    }

    /// RegExpBuiltinExec, up to the making of its result.
    #[inline(always)]
    pub fn execute(&mut self, isolate: &mut Isolate, regexp: RegExp) -> JsResult<bool> {
        // `lastIndex` can't be deleted, and while it is a Smi reading it has no effect.
        let index = match regexp.get_field(LAST_INDEX).as_smi() {
            Some(index) if !regexp.shape().is_dictionary() => index.max(0) as u64,
            _ => last_index(isolate, *regexp)?,
        };
        // Converting `lastIndex` may have compiled the regexp again.
        if regexp.program() != self.program.0 {
            self.use_program(Program::of(regexp));
        }
        let flags = self.program.flags();
        if !flags.contains(Flags::GLOBAL) && !flags.contains(Flags::STICKY) {
            return self.find(isolate, 0);
        }
        let is_found = self.find(isolate, index.try_into().unwrap_or(u32::MAX))?;
        let end = if is_found { self.range().end } else { 0 };
        set_last_index(isolate, *regexp, end.into())?;
        Ok(is_found)
    }

    /// Of the whole match.
    #[inline]
    pub fn range(&self) -> Range<u32> {
        self.group(0).unwrap_or_default()
    }

    #[inline(always)]
    pub fn group(&self, index: u32) -> Option<Range<u32>> {
        let positions = if self.spilled.is_empty() {
            &self.inline[..]
        } else {
            &self.spilled
        };
        let index = 2 * index as usize;
        (positions[index] != UNMATCHED).then(|| positions[index]..positions[index + 1])
    }

    /// What a group matched, or undefined.
    #[inline]
    pub fn capture(&self, isolate: &Isolate, index: u32) -> Value {
        let text = |range| self.subject.substring(isolate, range).into();
        self.group(index).map_or(Value::UNDEFINED, text)
    }

    /// The group that took part among those with the name at this index.
    pub fn named_group(&self, isolate: &Isolate, name: usize) -> Option<u32> {
        let groups = &self.program.engine(isolate).group_names()[name].groups;
        groups
            .iter()
            .copied()
            .find(|&group| self.group(group).is_some())
    }

    /// A `groups` object with a value for each named group, or undefined if the pattern has none.
    #[inline]
    pub fn groups(&self, isolate: &Isolate, value_of: impl Fn(u32) -> Value) -> Value {
        let names = self.program.group_names();
        if names.length() == 0 {
            return Value::UNDEFINED;
        }
        let blueprint =
            Blueprint::new(InstanceType::Object).in_object(names.length().min(64) as u16);
        let groups = Object::allocate(isolate, Shape::root(isolate, Value::NULL, blueprint));
        for (index, name) in names.iter().enumerate() {
            let value = self
                .named_group(isolate, index)
                .map_or(Value::UNDEFINED, &value_of);
            groups.install(
                isolate,
                PropertyKey::from_string(isolate, name.expect()),
                value,
                Details::PLAIN,
            );
        }
        groups.into()
    }
}

/// Lends what a match needs once its code exists.
#[inline(always)]
fn with_context<T>(isolate: &Isolate, run: impl FnOnce(&mut Context) -> T) -> T {
    let mut scratch = isolate.regexp_scratch.borrow_mut();
    let interrupts = Interrupts {
        limit_word: isolate.limit_word(),
        handler: &mut || match isolate.check_termination() {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        },
    };
    run(&mut Context {
        interrupts: Some(interrupts),
        ..Context::new(&mut scratch)
    })
}

#[cold]
fn failure(isolate: &Isolate, program: Program, error: MatchError) -> Thrown {
    match (isolate.check_termination(), error) {
        (Err(terminated), _) => terminated,
        (_, MatchError::Compile(error)) => {
            invalid_pattern(isolate, program.source(), program.flags(), error)
        }
        _ => isolate.range_error(error.to_string()),
    }
}
