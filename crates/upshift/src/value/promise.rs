//! Promises.

use std::cell::Cell;

use upshift_builtins::promise;
use upshift_runtime::{self as runtime, JsResult};

use super::{Kind, Object, Value};
use crate::convert::Raw;
use crate::{Context, Error, FromJs, IntoJs, Result};

handle! {
    /// A promise. Its reactions run in [`Context::run_jobs`].
    Promise(Object), "a promise", Kind::Promise
}

/// How a promise stands.
#[derive(Clone, Debug)]
pub enum PromiseState {
    /// It is not settled.
    Pending,
    /// With its value.
    Fulfilled(Value),
    /// With the reason.
    Rejected(Value),
}

/// The right to settle a promise that [`Promise::new`] made.
#[derive(Debug)]
pub struct Resolver(pub(crate) Promise);

impl Promise {
    /// A pending promise, and what settles it.
    pub fn new(js: &mut Context) -> Result<(Self, Resolver)> {
        js.run(|js| {
            js.raw_mut().reserve_memory(0)?;
            let promise = Self::hold(js, promise::new_promise(js.raw()));
            Ok((promise.clone(), Resolver(promise)))
        })
    }

    /// How it stands now.
    pub fn state(&self, js: &mut Context) -> Result<PromiseState> {
        js.run(|js| {
            Ok(match promise::settlement_of(self.open(js)?.expect()) {
                None => PromiseState::Pending,
                Some(Ok(value)) => PromiseState::Fulfilled(Value::hold(js, value)),
                Some(Err(reason)) => PromiseState::Rejected(Value::hold(js, reason)),
            })
        })
    }

    /// Runs the jobs, and gives its value, or the reason as an error. It is an error too if the
    /// promise is still pending then.
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// let promise: upshift::Promise = js.eval("(async () => 2 * (await 21))()")?;
    /// assert_eq!(promise.finish::<i32>(&mut js)?, 42);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn finish<T: FromJs>(&self, js: &mut Context) -> Result<T> {
        let outcome = js.run(|js| self.advance(js))?;
        outcome.ok_or_else(|| Error::new("The promise is pending, and no job is left to settle it"))
    }

    /// Runs the jobs, and gives its value if it has one by then. It throws the reason.
    pub(crate) fn advance<T: FromJs>(&self, js: &mut Context) -> JsResult<Option<T>> {
        let promise: runtime::Promise = self.open(js)?.expect();
        promise.set_is_handled(1);
        js.drain_jobs()?;
        match promise::settlement_of(promise) {
            None => Ok(None),
            Some(Ok(value)) => T::from_raw(js, Raw(value)).map(Some),
            Some(Err(reason)) => Err(js.raw().throw(reason)),
        }
    }
}

impl Resolver {
    /// Resolves the promise. An `Err`, or a value that does not convert, rejects it.
    pub fn resolve(self, js: &mut Context, value: impl IntoJs) -> Result<()> {
        js.run(|js| self.settle(js, |js| value.into_raw(js)))
    }

    /// Rejects the promise.
    pub fn reject(self, js: &mut Context, reason: Error) -> Result<()> {
        self.resolve(js, Err::<(), _>(reason))
    }

    pub(crate) fn settle(
        self,
        js: &mut Context,
        outcome: impl FnOnce(&mut Context) -> JsResult<Raw>,
    ) -> JsResult<()> {
        let promise = self.0.open(js)?.expect();
        match outcome(js) {
            Ok(Raw(value)) => promise::resolve(js.raw_mut(), promise, value),
            Err(thrown) => {
                promise::settle(js.raw(), promise, Err(js.raw().catch(thrown)?));
                Ok(())
            }
        }
    }
}

type Hook = Box<dyn FnMut(&mut Context, Promise, Value) -> Result<()> + Send>;

/// It is empty while the hook runs.
#[derive(Default)]
struct RejectionHook(Cell<Option<Hook>>);

impl Context {
    /// Says what to do about each promise that is rejected and has no handler when the jobs have
    /// run. The hook gets the promise and the reason, and its error ends [`Self::run_jobs`]. Without
    /// a hook such rejections are ignored.
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// js.on_unhandled_rejection(|js, _, reason| Err(upshift::Error::from_value(js, &reason)));
    /// js.eval::<()>("Promise.reject(new Error('lost'))")?;
    /// assert_eq!(js.run_jobs().unwrap_err().message(), "lost");
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn on_unhandled_rejection(
        &mut self,
        hook: impl FnMut(&mut Self, Promise, Value) -> Result<()> + Send + 'static,
    ) {
        self.state::<RejectionHook>().0.set(Some(Box::new(hook)));
    }

    /// Gives whether the hook ran.
    pub(crate) fn report_rejections(&mut self) -> JsResult<bool> {
        let rejected = promise::take_unhandled_rejections(self.raw());
        if rejected.length() == 0 {
            return Ok(false);
        }
        let Some(mut hook) = self.state::<RejectionHook>().0.take() else {
            return Ok(false);
        };
        let result = rejected
            .iter()
            .map(runtime::Value::expect::<runtime::Promise>)
            .filter(|promise| promise.is_handled() == 0)
            .try_for_each(|promise| {
                let reason = Value::hold(self, promise.result());
                self.call_host(|js| hook(js, Promise::hold(js, promise), reason))
            });
        let place = &self.state::<RejectionHook>().0;
        place.set(place.take().or(Some(hook)));
        result.map(|()| true)
    }
}
