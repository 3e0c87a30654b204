//! The way into the engine.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use upshift_builtins as builtins;
use upshift_runtime::{self as runtime, Collection, JsResult, Termination};

use crate::{Error, Function, HostFunction, IntoJs, Object, Result};

/// An isolate in use: what an [`Isolate`](crate::Isolate) derefs to, and what a Rust function gets
/// when a script calls it.
///
/// It exists only behind a reference, as `str` does.
// Being unsized, it can't be swapped out of a function that borrows it. And it stays on its thread,
// whose stack the running script is on.
#[repr(transparent)]
pub struct Context(PhantomData<*const ()>, [runtime::Isolate]);

impl Context {
    #[inline(always)]
    pub(crate) fn raw(&self) -> &runtime::Isolate {
        &self.1[0]
    }

    #[inline(always)]
    pub(crate) fn raw_mut(&mut self) -> &mut runtime::Isolate {
        &mut self.1[0]
    }

    /// Runs code that may hold raw values, and turns what it throws into an error.
    #[inline(always)]
    pub(crate) fn run<T>(&mut self, run: impl FnOnce(&mut Self) -> JsResult<T>) -> Result<T> {
        let is_outermost = !self.raw().is_entered();
        let result = self.raw_mut().enter(|isolate| {
            let js = Self::wrap_mut(isolate);
            let attempt = catch_unwind(AssertUnwindSafe(|| {
                let mut checked = || {
                    if is_outermost {
                        js.start_limits()?;
                    }
                    js.raw().check_termination()
                };
                let result = checked().and_then(|()| run(js));
                result.map_err(|thrown| Error::caught(js, thrown))
            }));
            attempt.unwrap_or_else(|payload| Err(js.poison(payload)))
        });
        if is_outermost {
            self.end_limits(result)
        } else {
            result
        }
    }

    /// Makes several calls count as one for the time limit.
    pub(crate) fn as_one_call<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.run(|js| {
            let result = run(js);
            js.raw().check_termination().map(|()| result)
        })?
    }

    #[cold]
    fn poison(&self, payload: Box<dyn Any + Send>) -> Error {
        _ = self.raw().poison(payload);
        self.raw().termination().expect("it is poisoned").into()
    }

    /// Runs the host's code from within the engine, and throws its error. A panic stops the script.
    #[inline(always)]
    pub(crate) fn call_out<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> JsResult<T>,
    ) -> JsResult<T> {
        self.raw().check_termination()?;
        let result = catch_unwind(AssertUnwindSafe(|| run(self)))
            .unwrap_or_else(|payload| Err(self.raw().host_panicked(payload)));
        // The host may have dropped an error that nothing is allowed to catch.
        self.raw().check_termination()?;
        result
    }

    /// The same for code that uses the public interface.
    pub(crate) fn call_host<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> JsResult<T> {
        self.call_out(|js| run(js).map_err(|error| error.throw(js)))
    }

    /// The global object of the current realm.
    pub fn global(&self) -> Object {
        Object::hold(self, self.raw().realm().global_object())
    }

    /// Sets a property of the global object.
    pub fn set_global(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        self.global().set(self, name, value)
    }

    /// Makes a Rust closure a global function. See [`HostFunction`].
    pub fn set_function<Signature>(
        &mut self,
        name: &str,
        function: impl HostFunction<Signature>,
    ) -> Result<()> {
        self.global().set_function(self, name, function)
    }

    /// Runs promise reactions and other jobs, until there are none or one throws. They run at no
    /// other time.
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// js.eval::<()>("var x = 1; Promise.resolve(2).then((value) => { x = value; })")?;
    /// assert_eq!(js.eval::<i32>("x")?, 1);
    /// js.run_jobs()?;
    /// assert_eq!(js.eval::<i32>("x")?, 2);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn run_jobs(&mut self) -> Result<()> {
        self.run(Self::drain_jobs)
    }

    pub(crate) fn drain_jobs(&mut self) -> JsResult<()> {
        builtins::jobs::run(self.raw_mut())?;
        builtins::clean_up_weak_references(self.raw_mut())?;
        builtins::jobs::run(self.raw_mut())?;
        while self.report_rejections()? {
            builtins::jobs::run(self.raw_mut())?;
        }
        Ok(())
    }

    /// Has a function called after the jobs that are waiting, as `queueMicrotask` does.
    pub fn queue_job(&mut self, function: &Function) -> Result<()> {
        self.run(|js| {
            builtins::jobs::enqueue_call(js.raw(), function.open(js)?);
            Ok(())
        })
    }

    /// Stops all the scripts that are running, which can't catch it. Return the error from the host
    /// function. The outermost call fails with [`ErrorKind::Exit`](crate::ErrorKind::Exit).
    pub fn exit(&mut self, status: i32) -> Error {
        if self.raw().is_entered() {
            _ = self.raw().terminate(Termination::Exit(status));
        }
        Termination::Exit(status).into()
    }

    /// The isolate's one value of a type, for state that host functions share. It is made on first
    /// use, and dropped with the isolate.
    ///
    /// ```
    /// # use {std::cell::Cell, upshift::Context};
    /// #[derive(Default)]
    /// struct Hits(Cell<u32>);
    ///
    /// let mut js = upshift::Isolate::new()?;
    /// js.set_function("hit", |js: &mut Context| js.state::<Hits>().0.update(|hits| hits + 1))?;
    /// js.eval::<()>("hit(); hit()")?;
    /// assert_eq!(js.state::<Hits>().0.get(), 2);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn state<T: Any + Send + Default>(&self) -> &T {
        self.raw().extension()
    }

    /// Frees all that is unreachable now. The engine does this by itself when it needs to.
    pub fn collect_garbage(&mut self) {
        // Without entering, so that no stale word on the stack is taken for a root.
        let isolate = self.raw_mut();
        if !isolate.is_terminating() {
            isolate.collect(Collection::Major);
        }
    }
}
