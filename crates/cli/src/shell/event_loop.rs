//! What runs after the scripts: microtasks, timers in the order of their deadlines, and the ends
//! of asynchronous waits.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use upshift::internal::builtins::{clean_up_weak_references, jobs, promise, sleep};
use upshift::internal::runtime::*;

pub static FUNCTIONS: &[NativeFunction] = &[
    NativeFunction::new("setTimeout", 2, set_timeout),
    NativeFunction::new("clearTimeout", 1, clear_timeout),
    NativeFunction::new("queueMicrotask", 1, |isolate, call| {
        jobs::enqueue_call(isolate, call.argument(0).require_callable(isolate)?);
        Ok(Value::UNDEFINED)
    }),
];

/// About what a timer's entries in the tables take.
const TIMER_SIZE: usize = 192;

#[derive(Default)]
struct Timers {
    /// By deadline and then by id. Each has its function, and then the arguments.
    queue: RefCell<BTreeMap<(Instant, u32), (Retained, Charge)>>,
    deadlines: RefCell<HashMap<u32, Instant>>,
    last_id: Cell<u32>,
    /// Timers that one turn sets count from one moment, so their order is that of their delays.
    turn_started: Cell<Option<Instant>>,
}

fn set_timeout(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let callback = call.argument(0).require_callable(isolate)?;
    let milliseconds = call.argument(1).to_int32(isolate)?.max(0);
    let charge = Charge::new(isolate, TIMER_SIZE)?;
    let task = FixedArray::collect(
        isolate,
        (0..call.rest(2).len() + 1).map(|index| {
            if index == 0 {
                callback
            } else {
                call.argument(index + 1)
            }
        }),
    );
    let timers = isolate.extension::<Timers>();
    let now = timers.turn_started.get().unwrap_or_else(Instant::now);
    timers.turn_started.set(Some(now));
    timers.last_id.update(|id| id + 1);
    let (deadline, id) = (
        now + Duration::from_millis(milliseconds as u64),
        timers.last_id.get(),
    );
    timers
        .queue
        .borrow_mut()
        .insert((deadline, id), (isolate.retain(task), charge));
    timers.deadlines.borrow_mut().insert(id, deadline);
    Ok(Value::integer(isolate, id))
}

fn clear_timeout(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let id = call.argument(0).to_uint32(isolate)?;
    take_timer(isolate, id);
    Ok(Value::UNDEFINED)
}

fn take_timer(isolate: &Isolate, id: u32) -> Option<FixedArray> {
    let timers = isolate.extension::<Timers>();
    let deadline = timers.deadlines.borrow_mut().remove(&id)?;
    isolate
        .release(timers.queue.borrow_mut().remove(&(deadline, id))?.0)
        .cast()
}

/// Ends a turn. A rejection that still has no handler is thrown, unless those are to be ignored.
pub fn run_microtasks(isolate: &mut Isolate, ignores_rejections: bool) -> JsResult<()> {
    jobs::run(isolate)?;
    isolate.extension::<Timers>().turn_started.set(None);
    match promise::take_unhandled_rejection(isolate) {
        Some(reason) if !ignores_rejections => Err(isolate.throw(reason)),
        _ => Ok(()),
    }
}

/// Runs until nothing is left to wait for.
pub fn run(isolate: &mut Isolate, ignores_rejections: bool) -> JsResult<()> {
    loop {
        run_microtasks(isolate, ignores_rejections)?;
        clean_up_weak_references(isolate)?;
        run_microtasks(isolate, ignores_rejections)?;
        let timers = isolate.extension::<Timers>();
        let next = timers.queue.borrow().keys().next().copied();
        if sleep(isolate, next.map(|(deadline, _)| deadline)) {
            continue;
        }
        let Some((_, id)) = next else {
            return Ok(());
        };
        if let Some(task) = take_timer(isolate, id) {
            isolate.with_slice(task.iter(), |isolate, task| {
                task[0].call(isolate, Value::UNDEFINED, &task[1..])
            })?;
        }
    }
}
