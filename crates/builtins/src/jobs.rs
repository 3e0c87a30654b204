//! The queue of microtasks: a ring of fixed-size jobs in one array, so queueing allocates nothing.

use std::cell::Cell;

use upshift_runtime::*;

use crate::promise;

const WORDS: u32 = 4;
const FIRST_CAPACITY: u32 = 16;
const MOST_JOBS_AFTER_INTERRUPT: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) enum Job {
    /// With a handler, its argument and what takes its result.
    Fulfill,
    Reject,
    /// With a promise, a thenable and its `then`.
    Adopt,
    /// With a function.
    Call,
    /// With the continuation data of the job that follows, which has none otherwise.
    Continue,
}

/// In jobs. The ring itself is `Root::Microtasks`.
#[derive(Default)]
struct Ring {
    head: Cell<u32>,
    count: Cell<u32>,
}

/// A value of the host's that each job inherits from the code that asked for the job, by `then`,
/// `await` or `enqueue_call`. It is Smi 0 if there is none, and costs nothing then.
#[inline]
pub fn continuation_data(isolate: &Isolate) -> Value {
    isolate.root(Root::ContinuationData)
}

#[inline]
pub fn set_continuation_data(isolate: &Isolate, data: Value) {
    isolate.set_root(Root::ContinuationData, data);
}

#[inline]
pub(crate) fn enqueue(isolate: &Isolate, job: Job, operands: [Value; 3], data: Value) {
    if data != Value::ZERO {
        push(isolate, Job::Continue, [data, Value::ZERO, Value::ZERO]);
    }
    push(isolate, job, operands);
}

fn push(isolate: &Isolate, job: Job, operands: [Value; 3]) {
    let ring = isolate.extension::<Ring>();
    let mut store = isolate
        .root(Root::Microtasks)
        .cast()
        .unwrap_or_else(|| FixedArray::empty(isolate));
    if ring.count.get() * WORDS == store.length() {
        let grown = FixedArray::filled(
            isolate,
            (2 * store.length()).max(FIRST_CAPACITY * WORDS),
            Value::ZERO,
        );
        let split = ring.head.replace(0) * WORDS;
        grown.copy_from(0, store, split..store.length());
        grown.copy_from(store.length() - split, store, 0..split);
        isolate.set_root(Root::Microtasks, grown);
        store = grown;
    }
    let start = ((ring.head.get() + ring.count.get()) * WORDS) & (store.length() - 1);
    store.set(start, Value::smi(job as i32));
    (start + 1..)
        .zip(operands)
        .for_each(|(index, operand)| store.set(index, operand));
    ring.count.update(|count| count + 1);
}

fn dequeue(isolate: &Isolate) -> Option<(Job, [Value; 3])> {
    let ring = isolate.extension::<Ring>();
    ring.count.set(ring.count.get().checked_sub(1)?);
    let store: FixedArray = isolate.root(Root::Microtasks).expect();
    let start = ring.head.get() * WORDS;
    ring.head
        .set(((start + WORDS) & (store.length() - 1)) / WORDS);
    let job = [
        Job::Fulfill,
        Job::Reject,
        Job::Adopt,
        Job::Call,
        Job::Continue,
    ][store.get(start).as_smi()? as usize];
    let operands = [1, 2, 3].map(|offset| store.get(start + offset));
    store.clear(start..start + WORDS, Value::ZERO);
    Some((job, operands))
}

/// Has the function called, without arguments, after the jobs that are queued already.
pub fn enqueue_call(isolate: &Isolate, function: impl Into<Value>) {
    enqueue(
        isolate,
        Job::Call,
        [function.into(), Value::ZERO, Value::ZERO],
        continuation_data(isolate),
    );
}

/// Forgets the jobs that are waiting, and the rejections that have not been reported.
pub fn discard(isolate: &Isolate) {
    let ring = isolate.extension::<Ring>();
    ring.head.set(0);
    ring.count.set(0);
    isolate.set_root(Root::Microtasks, Value::ZERO);
    isolate.set_root(Root::RejectedPromises, Value::ZERO);
}

/// Runs jobs until there are none, or until one throws.
pub fn run(isolate: &mut Isolate) -> JsResult<()> {
    isolate.check_termination()?;
    let outer_data = continuation_data(isolate);
    let result = run_each(isolate);
    set_continuation_data(isolate, outer_data);
    isolate.set_root(Root::RunningJob, Value::ZERO);
    result
}

fn run_each(isolate: &mut Isolate) -> JsResult<()> {
    let (mut data, mut jobs_since_interrupt) = (Value::ZERO, 0);
    while let Some((job, [first, second, third])) = dequeue(isolate) {
        set_continuation_data(isolate, std::mem::replace(&mut data, Value::ZERO));
        isolate.set_root(Root::RunningJob, Value::ZERO);
        match job {
            Job::Fulfill => promise::react(isolate, first, Ok(second), third)?,
            Job::Reject => promise::react(isolate, first, Err(second), third)?,
            Job::Adopt => promise::adopt(isolate, first.expect(), second, third)?,
            Job::Call => drop(first.call(isolate, Value::UNDEFINED, &[])?),
            Job::Continue => {
                data = first;
                continue;
            }
        }
        // An interrupt that is left to a script's own check can say where the script stood.
        jobs_since_interrupt += u32::from(isolate.has_interrupt());
        if jobs_since_interrupt == MOST_JOBS_AFTER_INTERRUPT {
            jobs_since_interrupt = 0;
            isolate.check_interrupts()?;
        }
    }
    Ok(())
}
