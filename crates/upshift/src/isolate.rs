//! Making and owning an isolate.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use upshift_builtins::zone;
use upshift_runtime as runtime;

use crate::{Context, Error, Result};

/// How an [`Isolate`] is set up.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    runtime: runtime::Options,
    clock: Option<Arc<dyn Fn() -> SystemTime + Send + Sync>>,
    random_seed: Option<u64>,
    time_zone: Option<String>,
    #[cfg(feature = "intl")]
    locale: Option<String>,
}

impl Options {
    /// The greatest memory limit, 3.5 GiB, which is also the default.
    pub const MAX_MEMORY_LIMIT: usize = runtime::MAX_HEAP_LIMIT;

    pub(crate) fn from_runtime(runtime: runtime::Options) -> Self {
        Self {
            runtime,
            ..Self::default()
        }
    }

    /// No limits, and all the compilers.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long each call from the host into the isolate may take, such as one [`Context::eval`] or
    /// one [`Context::run_jobs`], with the host functions that it calls. Past it the call fails with
    /// [`ErrorKind::TimeLimit`](crate::ErrorKind::TimeLimit).
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.runtime.time_limit = Some(limit);
        self
    }

    /// The most bytes that scripts may keep alive: objects, strings, buffers and code. Past it the
    /// call fails with [`ErrorKind::MemoryLimit`](crate::ErrorKind::MemoryLimit).
    ///
    /// A limit above [`Self::MAX_MEMORY_LIMIT`] is lowered to that, with a warning through the `log`
    /// crate.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        if bytes > Self::MAX_MEMORY_LIMIT {
            let most = Self::MAX_MEMORY_LIMIT >> 20;
            log::warn!(
                "a memory limit of {bytes} bytes is capped at {most}MiB, the most that a heap holds"
            );
        }
        self.runtime.memory_limit = Some(bytes);
        self
    }

    /// The most bytes of the calling thread's stack to use, which is just under 1 MiB by default.
    /// Less is used if the thread has less. Past it a script gets a `RangeError`.
    ///
    /// The size of a coroutine's own stack is not known, so there the default is 128 KiB, and this
    /// number must leave 64 KiB to spare.
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.runtime.stack_size = Some(bytes);
        self
    }

    /// Whether scripts may make code from strings. If not, `eval` and `Function` throw an
    /// `EvalError`. The host's own [`Context::eval`] always works.
    pub fn allow_eval(mut self, is_allowed: bool) -> Self {
        self.runtime.forbids_eval = !is_allowed;
        self
    }

    /// What tells `Date` the time, in place of the system's clock. Time limits do not use it.
    pub fn clock(mut self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        self.clock = Some(Arc::new(clock));
        self
    }

    /// The local time zone, by its IANA name, such as `Europe/Paris`. The default is what `TZ`
    /// says, or else the system's setting. [`Isolate::with_options`] fails if the name is unknown.
    pub fn time_zone(mut self, name: impl Into<String>) -> Self {
        self.time_zone = Some(name.into());
        self
    }

    /// The locale of scripts that name none, as a language tag such as `de-CH`. The default is what
    /// `LC_ALL`, `LC_MESSAGES` or `LANG` says, or else `en-US`. [`Isolate::with_options`] fails if
    /// the tag is malformed, or there is no data for its language.
    #[cfg(feature = "intl")]
    pub fn locale(mut self, tag: impl Into<String>) -> Self {
        self.locale = Some(tag.into());
        self
    }

    /// Makes `Math.random` give the same numbers in every run of one version of Upshift.
    pub fn random_seed(mut self, seed: u64) -> Self {
        self.random_seed = Some(seed);
        self
    }

    /// Whether to compile hot code to machine code. Without that, no executable memory is mapped.
    /// If the system refuses such memory, scripts are interpreted, with one warning through `log`.
    pub fn jit(mut self, is_enabled: bool) -> Self {
        let tiers = &mut self.runtime.tiers;
        tiers.jitless = !is_enabled;
        tiers.baseline = is_enabled;
        tiers.mid = is_enabled;
        self
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Options")
            .field("time_limit", &self.runtime.time_limit)
            .field("memory_limit", &self.runtime.memory_limit)
            .finish_non_exhaustive()
    }
}

/// An instance of the engine, with a heap of its own. Its methods are those of [`Context`].
///
/// It may move between threads, and any number of isolates run at once. Dropping it frees all its
/// memory, whatever handles are left.
pub struct Isolate(pub(crate) runtime::OwnedIsolate);

impl Isolate {
    /// An isolate with the default options. Fails if the system refuses the address space.
    pub fn new() -> Result<Self> {
        Self::with_options(Options::new())
    }

    /// An isolate with these options. Fails if one is invalid, or the system refuses the address
    /// space.
    pub fn with_options(mut options: Options) -> Result<Self> {
        options.runtime.tiers.on_refusal.get_or_insert(|error| {
            log::warn!("no executable memory ({error}); new code stays in the interpreter");
        });
        let isolate = crate::internal::new_isolate(options.runtime).map_err(|error| {
            Error::new(format!(
                "cannot reserve address space for the heap: {error}"
            ))
        })?;
        if let Some(seed) = options.random_seed {
            upshift_builtins::seed_random(&isolate, seed);
        }
        if let Some(name) = options.time_zone {
            let unknown = || Error::new(format!("there is no time zone named {name:?}"));
            zone::set_local(&isolate, zone::Zone::named(&name).ok_or_else(unknown)?);
        }
        #[cfg(feature = "intl")]
        if let Some(tag) = options.locale
            && !upshift_intl::set_default_locale(&isolate, &tag)
        {
            return Err(Error::new(format!("there is no locale named {tag:?}")));
        }
        if let Some(clock) = options.clock {
            let read = move |isolate: &mut _| Context::wrap_mut(isolate).call_out(|_| Ok(clock()));
            upshift_builtins::set_clock(&isolate, Arc::new(read));
        }
        Ok(Self(isolate))
    }
}

impl Deref for Isolate {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        Context::wrap(&self.0)
    }
}

impl DerefMut for Isolate {
    #[inline]
    fn deref_mut(&mut self) -> &mut Context {
        Context::wrap_mut(&mut self.0)
    }
}

impl fmt::Debug for Isolate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Isolate").finish_non_exhaustive()
    }
}
