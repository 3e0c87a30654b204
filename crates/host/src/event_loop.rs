//! Drives a program: one task, then its ticks and jobs, then the next task.
//!
//! JavaScript chooses the tasks (`js/internal/loop/`). Rust calls each, so an exception arrives here
//! with the place where it was thrown, and a program that schedules nothing loads no loop.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{Write, stderr};

use upshift::{Context, Error, ErrorKind, Function, Object, Promise, PromiseState, Result, Value};

use crate::{hooks, library};

// Exit statuses, as in Node.
const HANDLER_FAILED: u8 = 7;
const UNSETTLED_AWAIT: u8 = 13;

/// What the JavaScript side has registered.
#[derive(Default)]
struct Loop {
    /// Runs the queue of `process.nextTick`. It is here only while that has something.
    ticks: Cell<Option<Function>>,
    /// Runs one task, and gives false if there will be no more.
    next_task: RefCell<Option<Function>>,
    /// Has `beforeExit()`, `exit(status)` and `leave(status)`, once there is a `process` to listen on.
    ending: RefCell<Option<Object>>,
    rejections: RefCell<VecDeque<(Promise, Value)>>,
    /// Those that were reported, if the program wants to hear of a late handler.
    reported: RefCell<Vec<Promise>>,
    /// The evaluation of the main module, until that settles.
    entry: RefCell<Option<Promise>>,
}

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "requestTicks", |js: &mut Context, run: Function| {
        js.state::<Loop>().ticks.set(Some(run));
    })?;
    binding.set_function(js, "setTaskRunner", |js: &mut Context, run: Function| {
        js.state::<Loop>().next_task.replace(Some(run));
    })?;
    binding.set_function(js, "setEnding", |js: &mut Context, ending: Object| {
        js.state::<Loop>().ending.replace(Some(ending));
    })?;
    binding.set_function(
        js,
        "watchForHandler",
        |js: &mut Context, promise: Promise| {
            js.state::<Loop>().reported.borrow_mut().push(promise);
        },
    )?;
    binding.set_function(js, "queueJob", |js: &mut Context, job: Function| {
        js.queue_job(&job)
    })
}

pub fn run(
    js: &mut Context,
    start: impl FnOnce(&mut Context) -> Result<Option<Promise>>,
) -> Result<u8> {
    js.on_unhandled_rejection(|js, promise, reason| {
        let rejections = &js.state::<Loop>().rejections;
        rejections.borrow_mut().push_back((promise, reason));
        Ok(())
    });
    if let Some(Some(evaluation)) = guard(js, start)? {
        js.state::<Loop>().entry.replace(Some(evaluation));
        // Node runs a module from within a job, so its jobs come before its ticks.
        guard(js, Context::run_jobs)?;
    }
    finish_task(js)?;
    run_tasks(js)?;
    while notify(js, "beforeExit", 0)?.is_some() {
        finish_task(js)?;
        if !run_tasks(js)? {
            break;
        }
    }
    let is_unsettled = js.state::<Loop>().entry.borrow().is_some();
    if is_unsettled {
        _ = writeln!(stderr(), "Warning: Detected unsettled top-level await");
    }
    let status = if is_unsettled { UNSETTLED_AWAIT } else { 0 };
    if notify(js, "exit", status)?.is_some() {
        guard(js, Context::run_jobs)?;
    }
    notify(js, "leave", status)?;
    Ok(status)
}

/// Gives whether there were any.
fn run_tasks(js: &mut Context) -> Result<bool> {
    let mut has_run = false;
    let Some(next_task) = js.state::<Loop>().next_task.borrow().clone() else {
        return Ok(false);
    };
    while guard(js, |js| next_task.call(js, ()))? != Some(false) {
        has_run = true;
        finish_task(js)?;
    }
    Ok(has_run)
}

/// Runs ticks and jobs until neither is left, and only then judges a rejection to be unhandled.
fn finish_task(js: &mut Context) -> Result<()> {
    loop {
        while let Some(ticks) = js.state::<Loop>().ticks.take() {
            if guard(js, |js| ticks.call::<()>(js, ()))?.is_none() {
                js.state::<Loop>().ticks.set(Some(ticks));
            }
        }
        while guard(js, Context::run_jobs)?.is_none() {}
        let ticks = js.state::<Loop>().ticks.take();
        if ticks.is_some() {
            js.state::<Loop>().ticks.set(ticks);
        } else if !report_entry(js)? && !report_rejections(js)? {
            return Ok(());
        }
    }
}

/// Gives whether the main module has just failed.
fn report_entry(js: &mut Context) -> Result<bool> {
    let Some(entry) = js.state::<Loop>().entry.take() else {
        return Ok(false);
    };
    match entry.state(js)? {
        PromiseState::Pending => _ = js.state::<Loop>().entry.replace(Some(entry)),
        PromiseState::Fulfilled(_) => {}
        PromiseState::Rejected(reason) => {
            let error = Error::from_value(js, &reason);
            report(js, "uncaught", error, None)?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Gives whether there were any.
fn report_rejections(js: &mut Context) -> Result<bool> {
    let mut has_reported = false;
    for promise in js.state::<Loop>().reported.take() {
        if hooks::is_handled(js, &promise)? {
            report(js, "handled", Error::new(""), Some(promise))?;
            has_reported = true;
        } else {
            js.state::<Loop>().reported.borrow_mut().push(promise);
        }
    }
    for (promise, reason) in js.state::<Loop>().rejections.take() {
        if !hooks::is_handled(js, &promise)? {
            let error = Error::from_value(js, &reason);
            report(js, "unhandled", error, Some(promise))?;
            has_reported = true;
        }
    }
    Ok(has_reported)
}

/// None if there is no `process`, or if a listener threw and another dealt with that.
fn notify(js: &mut Context, event: &str, status: u8) -> Result<Option<()>> {
    let Some(ending) = js.state::<Loop>().ending.borrow().clone() else {
        return Ok(None);
    };
    guard(js, |js| ending.call_method(js, event, (status,)))
}

/// None if it threw, and the program has chosen to go on.
fn guard<T>(js: &mut Context, run: impl FnOnce(&mut Context) -> Result<T>) -> Result<Option<T>> {
    match run(js) {
        Ok(value) => Ok(Some(value)),
        Err(error) => report(js, "uncaught", error, None).map(|()| None),
    }
}

/// Offers an exception to the program's listeners. Without one, that prints it and exits.
fn report(js: &mut Context, method: &str, error: Error, promise: Option<Promise>) -> Result<()> {
    if error.kind() != ErrorKind::Exception {
        return Err(error);
    }
    let place = hooks::place_of(js, &error)?;
    let failures: Object = match library::require(js, "internal/process/failures") {
        Ok(failures) => failures.to(js)?,
        // The program has broken a builtin that the report needs.
        Err(other) if other.kind() == ErrorKind::Exception => return Err(give_up(js, &error, 1)),
        Err(other) => return Err(other),
    };
    let reported = failures.call_method(js, method, (error, place, promise));
    match reported {
        // A listener for rejections may throw like any other code.
        Err(error) if method != "uncaught" => report(js, "uncaught", error, None),
        Err(error) if error.kind() == ErrorKind::Exception => {
            Err(give_up(js, &error, HANDLER_FAILED))
        }
        result => result,
    }
}

fn give_up(js: &mut Context, error: &Error, status: u8) -> Error {
    _ = writeln!(stderr(), "{error:?}");
    js.exit(status.into())
}
