//! The queue of microtasks: a ring of fixed-size jobs in one array, so queueing allocates nothing.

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

/// Where the first job is and how much is in use, both in words, follow the jobs.
const TRAILER: u32 = 2;

/// It is `Root::Microtasks`.
#[derive(Clone, Copy)]
struct Ring(FixedArray);

impl Ring {
    #[inline(always)]
    fn of(isolate: &Isolate) -> Option<Self> {
        isolate.root(Root::Microtasks).cast().map(Self)
    }

    /// A power of two.
    #[inline(always)]
    fn capacity(self) -> u32 {
        self.0.length() - TRAILER
    }

    /// Where the first job is, and how much is in use.
    #[inline(always)]
    fn extent(self) -> [u32; 2] {
        let [head, used] = self.0.get_many(self.capacity());
        [head.tagged().0 >> 1, used.tagged().0 >> 1]
    }

    #[inline(always)]
    fn set_extent(self, head: u32, used: u32) {
        self.0.set_many(
            self.capacity(),
            [Value::smi(head as i32), Value::smi(used as i32)],
        );
    }

    /// Replaces the ring, which is full or absent, with a larger one. None if that is past the memory
    /// limit, whose termination discards all jobs anyway.
    #[cold]
    fn grow(isolate: &Isolate) -> Option<Self> {
        let old = Self::of(isolate);
        let capacity = old.map_or(FIRST_CAPACITY * WORDS, |old| 2 * old.capacity());
        if !isolate.may_take(4 * capacity as usize) {
            return None;
        }
        let grown = Self(FixedArray::filled(isolate, capacity + TRAILER, Value::ZERO));
        if let Some(old) = old {
            let [head, used] = old.extent();
            grown.0.copy_from(0, old.0, head..used);
            grown.0.copy_from(used - head, old.0, 0..head);
            grown.set_extent(0, used);
        }
        isolate.set_root(Root::Microtasks, grown.0);
        Some(grown)
    }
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

fn push(isolate: &Isolate, job: Job, [first, second, third]: [Value; 3]) {
    let ring = Ring::of(isolate).filter(|ring| ring.extent()[1] < ring.capacity());
    let Some(ring) = ring.or_else(|| Ring::grow(isolate)) else {
        return;
    };
    let [head, used] = ring.extent();
    let start = (head + used) & (ring.capacity() - 1);
    ring.set_extent(head, used + WORDS);
    ring.0
        .set_many(start, [Value::smi(job as i32), first, second, third]);
}

#[inline(always)]
fn dequeue(isolate: &Isolate) -> Option<(Job, [Value; 3])> {
    const JOBS: [Job; 5] = [
        Job::Fulfill,
        Job::Reject,
        Job::Adopt,
        Job::Call,
        Job::Continue,
    ];
    let ring = Ring::of(isolate)?;
    let [head, used] = ring.extent();
    ring.set_extent(
        (head + WORDS) & (ring.capacity() - 1),
        used.checked_sub(WORDS)?,
    );
    let [job, first, second, third] = ring.0.get_many(head);
    ring.0.set_many(head, [Value::ZERO; WORDS as usize]);
    Some((JOBS[job.as_smi()? as usize], [first, second, third]))
}

/// Whether no job is waiting.
#[inline]
pub(crate) fn is_idle(isolate: &Isolate) -> bool {
    Ring::of(isolate).is_none_or(|ring| ring.extent()[1] == 0)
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
