//! Time limits, interrupts and the memory limit, as the host sets and sees them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use upshift_runtime::{Collection, Deadline, JsResult, Signals, Termination};

use crate::{Context, Error, Result};

/// Stops an isolate's scripts from another thread. It may outlive the isolate.
///
/// ```
/// let mut js = upshift::Isolate::new()?;
/// let handle = js.interrupt_handle();
/// std::thread::spawn(move || handle.interrupt());
/// let error = js.eval::<()>("for (;;) try { for (;;); } catch {}").unwrap_err();
/// assert_eq!(error.kind(), upshift::ErrorKind::Interrupted);
/// assert_eq!(js.eval::<i32>("6 * 7")?, 42);
/// # Ok::<(), upshift::Error>(())
/// ```
#[derive(Clone)]
pub struct InterruptHandle(Arc<Signals>);

impl InterruptHandle {
    /// Makes the running call into the isolate fail with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted). If none is running, or it ends
    /// first, the next one fails, so an interrupt is never lost.
    pub fn interrupt(&self) {
        self.0.interrupt();
    }

    /// Takes back an interrupt that has not stopped anything yet.
    pub fn cancel(&self) {
        self.0.cancel_interrupt();
    }
}

impl fmt::Debug for InterruptHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("InterruptHandle")
            .finish_non_exhaustive()
    }
}

impl Context {
    /// What lets other threads stop this isolate's scripts.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(Arc::clone(self.raw().signals()))
    }

    /// Changes the [time limit](crate::Options::time_limit), from the next outermost call on.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.raw_mut().options.time_limit = limit;
    }

    /// Gives all the calls in a closure one time limit together. Any other limit holds too.
    ///
    /// Within a host function it stops only the scripts that the closure runs. The one that called
    /// the host function goes on.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let mut js = upshift::Isolate::new()?;
    /// let result = js.with_time_limit(Duration::from_millis(20), |js| {
    ///     js.eval::<()>("(async () => { for (;;) await 0; })()")?;
    ///     js.run_jobs()
    /// });
    /// assert_eq!(result.unwrap_err().kind(), upshift::ErrorKind::TimeLimit);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn with_time_limit<T>(
        &mut self,
        limit: Duration,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.with_deadline(Deadline::after(limit), run)
    }

    pub(crate) fn with_deadline<T>(
        &mut self,
        deadline: Option<Deadline>,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let is_nested = self.raw().is_entered();
        self.run(|js| {
            let outer = js.raw().deadline();
            let own = deadline.filter(|own| outer.is_none_or(|outer| own.time < outer.time));
            js.raw().set_deadline(own.or(outer))?;
            let result = js.call_out(|js| Ok(run(js)));
            js.raw().set_deadline(outer)?;
            let is_timed_out = matches!(js.raw().termination(), Some(Termination::TimeLimit(_)));
            match result {
                Err(thrown) if is_nested && own.is_some() && is_timed_out => {
                    let error = Error::caught(js, thrown);
                    js.raw().take_termination();
                    Ok(Err(error))
                }
                result => result,
            }
        })?
    }

    /// The bytes that count towards the memory limit now. That includes garbage, unless
    /// [`collect_garbage`](Self::collect_garbage) has just run.
    pub fn memory_usage(&self) -> usize {
        self.raw().memory_in_use()
    }

    /// The [memory limit](crate::Options::memory_limit) that is in force.
    pub fn memory_limit(&self) -> usize {
        self.raw().memory_limit()
    }

    /// What an outermost call does first.
    #[inline]
    pub(crate) fn start_limits(&mut self) -> JsResult<()> {
        if let Some(limit) = self.raw().options.time_limit {
            self.raw().set_deadline(Deadline::after(limit))?;
        }
        match self.raw().has_run_out_of_memory() {
            true => self.recover_memory(),
            false => Ok(()),
        }
    }

    /// A script that was stopped may have left the heap full. Later ones can still run, and let go
    /// of things, but each could add a little before it is stopped too. This ends that.
    #[cold]
    fn recover_memory(&mut self) -> JsResult<()> {
        let isolate = self.raw_mut();
        if !isolate.can_afford(0) {
            isolate.collect(Collection::Major);
        }
        isolate.check_limits(0)
    }

    /// What an outermost call does last.
    #[inline]
    pub(crate) fn end_limits<T>(&mut self, result: Result<T>) -> Result<T> {
        let isolate = self.raw();
        if isolate.deadline().is_some() {
            _ = isolate.set_deadline(None);
        }
        match isolate.is_terminating() {
            true => Err(self.end_termination(result.err())),
            false => result,
        }
    }

    #[cold]
    fn end_termination(&mut self, error: Option<Error>) -> Error {
        upshift_builtins::jobs::discard(self.raw());
        let termination = self.raw().take_termination().expect("it is terminating");
        self.discard_futures();
        let plain = Error::stopped(self, termination);
        error
            .filter(|error| error.kind() == plain.kind())
            .unwrap_or(plain)
    }
}
