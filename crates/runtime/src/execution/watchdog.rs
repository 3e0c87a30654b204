//! How other threads get an isolate's attention, and the one thread that keeps time for all.
//!
//! Scripts never read a clock. Whoever wants one stopped raises a flag and trips the limit word.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Instant;

pub(super) const INTERRUPT: u8 = 1;
pub(super) const ALARM: u8 = 2;

/// What an isolate shares with the threads that may stop it.
#[derive(Default)]
pub struct Signals {
    flags: AtomicU8,
    listener: Mutex<Listener>,
}

#[derive(Default)]
struct Listener {
    /// The address of the isolate's limit word, or 0 once the isolate has gone.
    limit_word: usize,
    waker: Option<Waker>,
}

/// No holder of these locks leaves their contents half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Signals {
    /// Stops the running script, or else the next one.
    pub fn interrupt(&self) {
        self.raise(INTERRUPT);
        let waker = lock(&self.listener).waker.take();
        waker.into_iter().for_each(Waker::wake);
    }

    /// Takes back an interrupt that has not stopped anything yet.
    pub fn cancel_interrupt(&self) {
        self.flags.fetch_and(!INTERRUPT, SeqCst);
    }

    /// Has the next interrupt wake a task.
    pub fn set_waker(&self, waker: &Waker) {
        let _previous = lock(&self.listener).waker.replace(waker.clone());
    }

    fn raise(&self, flag: u8) {
        self.flags.fetch_or(flag, SeqCst);
        let listener = lock(&self.listener);
        if listener.limit_word != 0 {
            // SAFETY: the isolate clears the address, under this lock, before it unmaps the word.
            unsafe { AtomicUsize::from_ptr(listener.limit_word as *mut usize) }
                .store(usize::MAX, SeqCst);
        }
    }

    pub(super) fn take_flags(&self) -> u8 {
        match self.flags.load(SeqCst) {
            0 => 0,
            _ => self.flags.swap(0, SeqCst),
        }
    }

    /// # Safety
    /// The address is 0, or that of a word which stays mapped until this is called again.
    pub(super) unsafe fn set_limit_word(&self, address: usize) {
        lock(&self.listener).limit_word = address;
    }
}

struct Alarms {
    /// By time, and then by the address of the signals. An isolate has one at most.
    pending: BTreeMap<(Instant, usize), Arc<Signals>>,
    is_watched: bool,
    /// When the thread will wake by itself.
    next_look: Option<Instant>,
}

static ALARMS: Mutex<Alarms> = Mutex::new(Alarms {
    pending: BTreeMap::new(),
    is_watched: false,
    next_look: None,
});
static CHANGED: Condvar = Condvar::new();

/// Has [`ALARM`] raised at a time. It fails if the system refuses a thread.
pub(super) fn set_alarm(signals: &Arc<Signals>, time: Instant) -> io::Result<()> {
    let mut alarms = lock(&ALARMS);
    if !alarms.is_watched {
        let thread = std::thread::Builder::new().name("upshift-watchdog".into());
        thread.spawn(watch)?;
        alarms.is_watched = true;
    }
    let key = (time, Arc::as_ptr(signals).addr());
    alarms.pending.insert(key, Arc::clone(signals));
    if alarms.next_look.is_none_or(|look| time < look) {
        CHANGED.notify_one();
    }
    Ok(())
}

pub(super) fn cancel_alarm(signals: &Arc<Signals>, time: Instant) {
    let key = (time, Arc::as_ptr(signals).addr());
    lock(&ALARMS).pending.remove(&key);
}

fn watch() {
    let mut alarms = lock(&ALARMS);
    loop {
        let now = Instant::now();
        for (_, signals) in alarms.pending.extract_if(..=(now, usize::MAX), |_, _| true) {
            signals.raise(ALARM);
        }
        alarms.next_look = alarms.pending.keys().next().map(|&(time, _)| time);
        alarms = match alarms.next_look {
            Some(time) => {
                let waited = CHANGED.wait_timeout(alarms, time - now);
                waited.unwrap_or_else(PoisonError::into_inner).0
            }
            None => CHANGED.wait(alarms).unwrap_or_else(PoisonError::into_inner),
        };
    }
}
