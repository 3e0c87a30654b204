//! Futures as promises, and promises as futures.
//!
//! An isolate keeps its futures itself, and polls them when it is awaited. So nothing is spawned,
//! and any executor serves.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{self, Poll};
use std::time::{Duration, Instant};

use futures_util::stream::{FuturesUnordered, StreamExt};
use upshift_builtins::promise;
use upshift_runtime::{Charge, Deadline, JsResult};

use crate::convert::{Raw, into_raw};
use crate::{Context, Error, FromJs, IntoJs, Isolate, Promise, Resolver, Result, Value};

/// After this many futures in a row the executor gets a turn.
const MOST_PER_POLL: usize = 64;
/// What a future costs beyond itself: its node in the set, and the handle of its promise.
const OVERHEAD: usize = 192;

/// A future that becomes a promise. Return one from a host function to make that asynchronous.
///
/// It makes progress while the host awaits [`Isolate::wait_for`] or [`Isolate::wait_until_idle`], and
/// is dropped unfinished with the isolate, or when a limit stops a script. An `Err` as its output rejects the promise.
///
/// ```
/// use upshift::{Async, Isolate};
///
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// let mut js = Isolate::new()?;
/// js.set_function("lookUp", |name: String| Async(async move { name.len() }))?;
/// let promise = js.eval("(async () => 6 * (await lookUp('upshift')))()")?;
/// assert_eq!(js.wait_for::<u32>(&promise).await?, 42);
/// # Ok::<(), upshift::Error>(()) }).unwrap();
/// ```
#[derive(Debug)]
pub struct Async<F>(pub F);

/// Settles the promise of a future that has finished.
type Completion = Box<dyn FnOnce(&mut Context) -> JsResult<()>>;

#[derive(Default)]
struct Futures(RefCell<FuturesUnordered<Pin<Box<dyn Future<Output = Completion> + Send>>>>);

impl<F: Future<Output: IntoJs + 'static> + Send + 'static> IntoJs for Async<F> {
    into_raw!(|self, js| {
        let charge = Charge::new(js.raw_mut(), size_of::<F>() + OVERHEAD)?;
        let promise = promise::new_promise(js.raw());
        let resolver = Resolver(Promise::hold(js, promise));
        let future = async move {
            let output = self.0.await;
            drop(charge);
            Box::new(|js: &mut Context| resolver.settle(js, |js| output.into_raw(js))) as Completion
        };
        js.state::<Futures>().0.borrow().push(Box::pin(future));
        Ok(Raw(promise.into()))
    });
}

impl Context {
    pub(crate) fn discard_futures(&self) {
        drop(self.state::<Futures>().0.take());
    }

    /// Runs jobs and settles promises until `goal` gives a result. None if nothing is left to do.
    fn poll_until<T>(
        &mut self,
        task: &mut task::Context,
        goal: impl Fn(&mut Self) -> JsResult<Option<T>>,
    ) -> JsResult<Poll<Option<T>>> {
        for _ in 0..MOST_PER_POLL {
            if let Some(result) = goal(self)? {
                return Ok(Poll::Ready(Some(result)));
            }
            let next =
                self.call_out(|js| Ok(js.state::<Futures>().0.borrow_mut().poll_next_unpin(task)))?;
            match next {
                Poll::Ready(Some(complete)) => complete(self)?,
                Poll::Ready(None) => return Ok(Poll::Ready(None)),
                Poll::Pending => return Ok(Poll::Pending),
            }
        }
        task.waker().wake_by_ref();
        Ok(Poll::Pending)
    }
}

impl Isolate {
    /// Runs jobs and [`Async`] futures until a promise is settled, and gives its value, or the reason
    /// as an error. It is an error too if nothing is left that could settle it.
    ///
    /// The time limit counts all the time that this runs, and none that it waits. An interrupt ends
    /// either. If it is dropped, the futures stay in the isolate for the next wait.
    pub async fn wait_for<T: FromJs>(&mut self, promise: &Promise) -> Result<T> {
        let value = self.drive(|js| promise.advance(js)).await?;
        value.ok_or_else(|| Error::new("The promise is pending, and nothing is left to settle it"))
    }

    /// Runs jobs and [`Async`] futures until there are none, as [`wait_for`](Self::wait_for) does.
    pub async fn wait_until_idle(&mut self) -> Result<()> {
        self.drive(|js| js.drain_jobs().map(|()| None::<()>))
            .await
            .map(drop)
    }

    async fn drive<T>(
        &mut self,
        goal: impl Fn(&mut Context) -> JsResult<Option<T>> + Sync,
    ) -> Result<Option<T>> {
        let mut spent = Duration::ZERO;
        poll_fn(|task| {
            self.raw().signals().set_waker(task.waker());
            let started = Instant::now();
            let deadline = self.raw().options.time_limit.and_then(|limit| {
                let time = started.checked_add(limit.saturating_sub(spent))?;
                Some(Deadline { time, limit })
            });
            let polled = self.with_deadline(deadline, |js| {
                js.run(|js| match deadline {
                    // Turns may each be too short for an alarm to land in one.
                    Some(Deadline { limit, .. }) if spent >= limit => Err(js
                        .raw()
                        .terminate(upshift_runtime::Termination::TimeLimit(limit))),
                    _ => js.poll_until(task, &goal),
                })
            });
            spent += started.elapsed();
            polled.map_or_else(|error| Poll::Ready(Err(error)), |poll| poll.map(Ok))
        })
        .await
    }
}
