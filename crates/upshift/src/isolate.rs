//! Making and owning an isolate.

use std::fmt;
use std::ops::{Deref, DerefMut};

use upshift_runtime as runtime;

use crate::{Context, Error, Result};

/// How an [`Isolate`] is set up.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) runtime: runtime::Options,
}

impl Options {
    /// No limits, and all the compilers.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most bytes that scripts may keep alive: objects, strings, buffers and code. Past it the
    /// call fails with [`ErrorKind::MemoryLimit`](crate::ErrorKind::MemoryLimit).
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.runtime.memory_limit = Some(bytes);
        self
    }

    /// The most bytes of the calling thread's stack to use, which is just under 1 MiB by default.
    /// Less is used if the thread has less. Past it a script gets a `RangeError`.
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.runtime.stack_size = Some(bytes);
        self
    }

    /// Whether to compile hot code to machine code. Without that, no executable memory is mapped.
    pub fn jit(mut self, is_enabled: bool) -> Self {
        let tiers = &mut self.runtime.tiers;
        tiers.jitless = !is_enabled;
        tiers.baseline = is_enabled;
        tiers.mid = is_enabled;
        self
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

    /// An isolate with these options. Fails if the system refuses the address space.
    pub fn with_options(options: Options) -> Result<Self> {
        crate::internal::new_isolate(options.runtime)
            .map(Self)
            .map_err(|error| {
                Error::new(format!(
                    "cannot reserve address space for the heap: {error}"
                ))
            })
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
