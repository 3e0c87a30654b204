//! Compiled patterns, which all regexps with the same source and flags share through a cache.

use upshift_regexp::{Budget, Flags, Regexp, SyntaxError};
use upshift_runtime::*;

/// The cache is direct-mapped, so it needs no policy and can't grow.
const CACHE_SIZE: u32 = 512;
/// Roughly what checking a pattern takes for each of its units.
const BYTES_PER_UNIT: usize = 16;
const MOST_BACKTRACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Program(pub RegExpProgram);

impl Program {
    pub fn new(isolate: &mut Isolate, source: Flat, flags: Flags) -> JsResult<Self> {
        let cache = isolate.root(Root::RegExpCache).cast().unwrap_or_else(|| {
            let cache = FixedArray::filled(isolate, CACHE_SIZE, Value::ZERO);
            isolate.set_root(Root::RegExpCache, cache);
            cache
        });
        let slot = (source.hash(isolate) + u32::from(flags.bits())) % CACHE_SIZE;
        if let Some(known) = cache.get(slot).cast().map(Self)
            && known.flags() == flags
            && known.source().equals(isolate, *source)
        {
            return Ok(known);
        }
        isolate.reserve_external_memory(source.length() as usize * BYTES_PER_UNIT)?;
        let backtrack_bytes = MOST_BACKTRACK_BYTES.min(isolate.memory_limit() / 4);
        isolate
            .regexp_scratch
            .borrow_mut()
            .set_backtrack_limit(backtrack_bytes);
        let budget = Budget {
            stack_limit: isolate.stack_limit(),
            poll: Some(&|bytes| may_go_on(isolate, bytes)),
        };
        let pattern: Vec<u16> = source.units(isolate).iter().collect();
        let engine = Regexp::new(&pattern, flags, budget)
            .map_err(|error| invalid_pattern(isolate, source, flags, error))?;
        let names = engine.group_names().iter();
        let names = FixedArray::collect(
            isolate,
            names.map(|group| isolate.intern_str(&group.name).into()),
        );
        let (count, size) = (engine.capture_count() as i32, engine.size());
        let engine = External::new(isolate, engine, size);
        let program: RegExpProgram = isolate.allocate_record();
        program.set_engine(engine);
        program.set_source(source.into());
        program.set_flags(flags.bits().into());
        program.set_capture_count(count);
        program.set_group_names(names);
        cache.set(slot, program);
        Ok(Self(program))
    }

    #[inline]
    pub fn of(regexp: RegExp) -> Self {
        Self(regexp.program())
    }

    #[inline]
    pub fn install(self, regexp: RegExp) {
        regexp.set_source(self.0.source());
        regexp.set_flags(self.flags().bits().into());
        regexp.set_program(self.0);
    }

    #[inline]
    pub fn engine(self, isolate: &Isolate) -> &Regexp {
        self.0.engine().get(isolate)
    }

    pub fn count_code(self, isolate: &Isolate, bytes: usize) {
        self.0.engine().count_more(isolate, bytes);
    }

    pub fn source(self) -> Flat {
        self.0.source().expect()
    }

    #[inline]
    pub fn flags(self) -> Flags {
        Flags::from_bits(self.0.flags() as u8)
    }

    #[inline]
    pub fn capture_count(self) -> u32 {
        self.0.capture_count() as u32
    }

    #[inline]
    pub fn group_names(self) -> FixedArray {
        self.0.group_names()
    }
}

/// Whether compiling a pattern may go on, with this much memory.
pub fn may_go_on(isolate: &Isolate, bytes: usize) -> bool {
    isolate.check_termination().is_ok() && isolate.may_take(bytes)
}

#[cold]
pub fn invalid_pattern(
    isolate: &Isolate,
    source: Flat,
    flags: Flags,
    error: SyntaxError,
) -> Thrown {
    if let Err(terminated) = isolate.check_termination() {
        return terminated;
    }
    let (source, message) = (source.units(isolate), error.message());
    isolate.syntax_error(format!(
        "Invalid regular expression: /{source}/{flags}: {message}"
    ))
}
