//! What the engine does with the scripts, for a host that wants to know.

use std::fmt;
use std::time::Instant;

use serde_json::Value;

use crate::{Isolate, Position};

/// A change of tier, a deoptimisation, a cache that met another shape, or a collection.
///
/// It displays as one line of JSON, in the format of `upshift --events`.
#[derive(Clone, Debug)]
pub struct Event(Value);

impl Event {
    /// `tier-up`, `deopt`, `invalidation`, `cache`, `count` or `collection`. There may be more in time.
    pub fn kind(&self) -> &str {
        self.0["event"].as_str().unwrap_or_default()
    }

    /// Where it happened.
    pub fn site(&self) -> Option<Position> {
        self.position("at")
    }

    /// The line that caused it, such as the one that made the other shape.
    pub fn origin(&self) -> Option<Position> {
        self.position("origin")
    }

    fn position(&self, field: &str) -> Option<Position> {
        let place = &self.0[field];
        let number = |name: &str| place[name].as_u64()?.try_into().ok();
        Some(Position {
            name: place["file"].as_str()?.into(),
            line: number("line")?,
            column: number("column")?,
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Isolate {
    /// Calls `listener` with each event from now on, in place of any earlier listener. Origins are
    /// known only for what scripts do afterwards. Scripts run somewhat slower meanwhile. If the
    /// listener panics, the running call or else the next fails with
    /// [`ErrorKind::Panic`](crate::ErrorKind::Panic).
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// let (sender, events) = std::sync::mpsc::channel();
    /// js.subscribe(move |event| _ = sender.send(event));
    /// js.eval::<()>(
    ///     "const width = (box) => box.width;
    ///      width({ width: 1, height: 2 });
    ///      width({ height: 2, width: 1 });",
    /// )?;
    /// let event = events.try_iter().find(|event| event.kind() == "cache").unwrap();
    /// assert_eq!((event.site().unwrap().line, event.origin().unwrap().line), (1, 3));
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn subscribe(&mut self, listener: impl Fn(Event) + Send + 'static) {
        let started = Instant::now();
        self.0.diagnose();
        self.0.observe(Box::new(move |event| {
            if let Some(json) = upshift_inspect::events::to_json(event, started.elapsed()) {
                listener(Event(json));
            }
        }));
    }

    /// Sends the listener a `count` event for each slow site that optimised code has run since the
    /// last call.
    pub fn report_counts(&mut self) {
        self.0.report_counts();
    }
}
