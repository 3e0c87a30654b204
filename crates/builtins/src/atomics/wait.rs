//! Waiting on shared memory, and waking those that wait.
//!
//! One table for the whole process lists the waiters on each address, in order. To wake one is to
//! post its number to its mailbox. A blocked thread has a mailbox for the occasion, and an isolate
//! has one for all its promises, which the host's event loop watches through [`sleep`].

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use upshift_runtime::*;

use super::{Access, array_argument};
use crate::common::display;
use crate::promise;

/// How often a sleeper looks for what no one tells it: an interrupt, or that all others have gone.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// About what a waiter's entries take, in all the tables that have one.
const WAITER_SIZE: usize = 512;

static TABLE: Mutex<Table> = Mutex::new(Table {
    waiters: BTreeMap::new(),
    count: 0,
});

struct Table {
    waiters: BTreeMap<Ticket, Arc<Mailbox>>,
    count: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Ticket {
    address: usize,
    number: u64,
}

#[derive(Default)]
struct Mailbox {
    woken: Mutex<Vec<Ticket>>,
    signal: Condvar,
}

/// No holder of these locks leaves their contents half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mailbox {
    /// Sleeps until there is mail or the deadline comes, but for one interval at most. Says whether
    /// either has happened.
    fn watch(&self, deadline: Option<Instant>) -> bool {
        let left = deadline.map_or(Duration::MAX, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        });
        let waited =
            self.signal
                .wait_timeout_while(lock(&self.woken), left.min(POLL_INTERVAL), |woken| {
                    woken.is_empty()
                });
        !waited.unwrap_or_else(PoisonError::into_inner).0.is_empty() || left <= POLL_INTERVAL
    }
}

/// A place in the table, which is given up when this is dropped.
struct Waiter {
    ticket: Ticket,
    deadline: Option<Instant>,
    _charge: Charge,
}

impl Waiter {
    /// Leaves the table, and says how the wait ended.
    fn leave(&self) -> &'static str {
        match lock(&TABLE).waiters.remove(&self.ticket) {
            Some(_) => "timed-out",
            None => "ok",
        }
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.leave();
    }
}

/// An isolate's calls of `waitAsync` that have yet to end.
#[derive(Default)]
struct Promised {
    mailbox: Arc<Mailbox>,
    /// Each has its promise, and its buffer, so that the address is not used again meanwhile.
    waits: RefCell<HashMap<Ticket, (Waiter, Retained, Retained)>>,
    deadlines: RefCell<BTreeSet<(Instant, Ticket)>>,
}

fn waitable_array(isolate: &Isolate, call: &Call) -> JsResult<TypedArray> {
    let is_waitable = |kind| matches!(kind, ElementsKind::Int32 | ElementsKind::BigInt64);
    array_argument(isolate, call, is_waitable, "an int32 or BigInt64")
}

/// The first half of DoWait: a waiter and its buffer, or else the result.
fn enlist(
    isolate: &mut Isolate,
    call: &Call,
    mailbox: &Arc<Mailbox>,
) -> JsResult<Result<(Waiter, ArrayBuffer), &'static str>> {
    let array = waitable_array(isolate, call)?;
    if !array.buffer().is_shared() {
        return Err(isolate.type_error(format!(
            "{} is not a shared typed array.",
            display(isolate, array.into())
        )));
    }
    let access = Access::in_array(isolate, call, array)?;
    let expected = access.operand(isolate, call.argument(2))?;
    let milliseconds = call.argument(3).to_number(isolate)?;
    // NaN means for ever, as does anything too long to count.
    let timeout = Duration::try_from_secs_f64(if milliseconds < 0.0 {
        0.0
    } else {
        milliseconds / 1e3
    })
    .ok();
    let _charge = Charge::new(isolate, WAITER_SIZE)?;
    let element = access.bytes(isolate, call)?;
    let mut table = lock(&TABLE);
    if (AtomicOperation::Load.apply(element) ^ expected) << (64 - 8 * element.len()) != 0 {
        return Ok(Err("not-equal"));
    }
    if milliseconds <= 0.0 {
        return Ok(Err("timed-out"));
    }
    table.count += 1;
    let ticket = Ticket {
        address: element.as_ptr() as usize,
        number: table.count,
    };
    table.waiters.insert(ticket, Arc::clone(mailbox));
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    Ok(Ok((
        Waiter {
            ticket,
            deadline,
            _charge,
        },
        array.buffer(),
    )))
}

pub(super) fn wait(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mailbox = Arc::default();
    let result = match enlist(isolate, call, &mailbox)? {
        Ok((waiter, _)) => {
            while !mailbox.watch(waiter.deadline) {
                isolate.check_interrupts()?;
            }
            waiter.leave()
        }
        Err(result) => result,
    };
    Ok(isolate.intern_str(result).into())
}

pub(super) fn wait_async(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mailbox = Arc::clone(&isolate.extension::<Promised>().mailbox);
    let value: Value = match enlist(isolate, call, &mailbox)? {
        Ok((waiter, buffer)) => {
            let (promise, promised) = (
                promise::new_promise(isolate),
                isolate.extension::<Promised>(),
            );
            let ticket = waiter.ticket;
            promised
                .deadlines
                .borrow_mut()
                .extend(waiter.deadline.map(|deadline| (deadline, ticket)));
            promised.waits.borrow_mut().insert(
                ticket,
                (waiter, isolate.retain(promise), isolate.retain(buffer)),
            );
            promise.into()
        }
        Err(result) => isolate.intern_str(result).into(),
    };
    let result = Object::new(isolate);
    result.install(
        isolate,
        PropertyKey::from_str(isolate, "async"),
        value.is_object(),
        Details::PLAIN,
    );
    result.install(isolate, names::VALUE, value, Details::PLAIN);
    Ok(result.into())
}

pub(super) fn notify(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let array = waitable_array(isolate, call)?;
    let access = Access::in_array(isolate, call, array)?;
    let count = match call.argument(2) {
        absent if absent.is_undefined() => usize::MAX,
        count => count.to_integer(isolate)? as usize,
    };
    if !array.buffer().is_shared() {
        return Ok(Value::ZERO);
    }
    let address = access.bytes(isolate, call)?.as_ptr() as usize;
    let tickets = Ticket { address, number: 0 }..Ticket {
        address,
        number: u64::MAX,
    };
    let mut woken = 0;
    for (ticket, mailbox) in lock(&TABLE)
        .waiters
        .extract_if(tickets, |_, _| true)
        .take(count)
    {
        lock(&mailbox.woken).push(ticket);
        mailbox.signal.notify_one();
        woken += 1;
    }
    isolate.extension::<Promised>().end_woken(isolate);
    Ok(Value::integer(isolate, woken))
}

impl Promised {
    fn end(&self, isolate: &Isolate, ticket: Ticket) {
        let Some((waiter, promise, buffer)) = self.waits.borrow_mut().remove(&ticket) else {
            return;
        };
        if let Some(deadline) = waiter.deadline {
            self.deadlines.borrow_mut().remove(&(deadline, ticket));
        }
        let result = isolate.intern_str(waiter.leave()).into();
        isolate.release(buffer);
        promise::settle(isolate, isolate.release(promise).expect(), Ok(result));
    }

    fn may_be_woken(&self, isolate: &Isolate) -> bool {
        let waits = self.waits.borrow();
        waits.values().any(|(_, _, buffer)| {
            isolate
                .retained(buffer)
                .expect::<ArrayBuffer>()
                .has_other_owners(isolate)
        })
    }

    /// Says whether there were any.
    fn end_woken(&self, isolate: &Isolate) -> bool {
        let woken = std::mem::take(&mut *lock(&self.mailbox.woken));
        woken.iter().for_each(|&ticket| self.end(isolate, ticket));
        !woken.is_empty()
    }
}

/// How an event loop waits: until the deadline, or until a promise of `waitAsync` is settled, which
/// makes it give true, as a termination does. Without a deadline it gives false once none can be settled any more.
pub fn sleep(isolate: &Isolate, deadline: Option<Instant>) -> bool {
    let promised = isolate.extension::<Promised>();
    loop {
        let timeout = promised.deadlines.borrow().first().copied();
        let timeout =
            timeout.filter(|&(timeout, _)| deadline.is_none_or(|deadline| timeout <= deadline));
        let until = timeout.map(|(timeout, _)| timeout).or(deadline);
        let is_over =
            until.is_none() && !promised.may_be_woken(isolate) || promised.mailbox.watch(until);
        if promised.end_woken(isolate) || isolate.check_termination().is_err() {
            return true;
        }
        if is_over {
            return timeout
                .inspect(|&(_, ticket)| promised.end(isolate, ticket))
                .is_some();
        }
    }
}
