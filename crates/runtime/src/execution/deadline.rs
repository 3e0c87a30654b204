//! Time limits and interrupts, as the isolate's own thread sees them.
//!
//! An alarm only makes the isolate look at the clock. One that is early does no harm, so a run of
//! short calls keeps the alarm of the first, and a limit costs each call one reading of the clock.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::watchdog::{self, ALARM, INTERRUPT, Signals};
use crate::{Intrinsic, Isolate, JsResult, Termination};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline {
    pub time: Instant,
    /// For the message.
    pub limit: Duration,
}

impl Deadline {
    /// The end of a limit that starts now. None if that is too far off to count.
    pub fn after(limit: Duration) -> Option<Self> {
        let time = Instant::now().checked_add(limit)?;
        Some(Self { time, limit })
    }
}

#[derive(Default)]
pub(crate) struct Timekeeping {
    signals: Arc<Signals>,
    deadline: Cell<Option<Deadline>>,
    /// When the watchdog will raise the alarm, or has without being noticed yet.
    alarm: Cell<Option<Instant>>,
}

impl Drop for Timekeeping {
    fn drop(&mut self) {
        if let Some(time) = self.alarm.get() {
            watchdog::cancel_alarm(&self.signals, time);
        }
        // SAFETY: 0 is no address.
        unsafe { self.signals.set_limit_word(0) };
    }
}

impl Isolate {
    pub(crate) fn listen_for_signals(&self) {
        let address = self.limit_word().as_ptr() as usize;
        // SAFETY: the isolate drops its timekeeping before its heap.
        unsafe { self.signals().set_limit_word(address) };
    }

    pub fn signals(&self) -> &Arc<Signals> {
        &self.timekeeping.signals
    }

    #[inline]
    pub fn deadline(&self) -> Option<Deadline> {
        self.timekeeping.deadline.get()
    }

    /// Has scripts terminated at that time. It throws if time can't be kept.
    pub fn set_deadline(&self, deadline: Option<Deadline>) -> JsResult<()> {
        let Timekeeping { signals, alarm, .. } = &self.timekeeping;
        if let Some(Deadline { time, .. }) = deadline
            && alarm.get().is_none_or(|alarm| alarm > time)
        {
            watchdog::set_alarm(signals, time).map_err(|error| {
                let message = format!("Cannot start the thread that keeps time limits: {error}");
                self.throw(self.new_error(Intrinsic::ErrorPrototype, &message))
            })?;
            if let Some(later) = alarm.replace(Some(time)) {
                watchdog::cancel_alarm(signals, later);
            }
        }
        self.timekeeping.deadline.set(deadline);
        Ok(())
    }

    /// Turns what other threads have asked for into a termination.
    pub(super) fn notice_signals(&self) -> JsResult<()> {
        let flags = self.signals().take_flags();
        if flags & ALARM != 0
            && let Some(time) = self.timekeeping.alarm.take()
        {
            watchdog::cancel_alarm(self.signals(), time);
        }
        match self.deadline() {
            _ if flags & INTERRUPT != 0 => Err(self.terminate(Termination::Interrupted)),
            Some(deadline) if flags & ALARM != 0 => match deadline.time <= Instant::now() {
                true => Err(self.terminate(Termination::TimeLimit(deadline.limit))),
                false => self.set_deadline(Some(deadline)),
            },
            _ => Ok(()),
        }
    }
}
