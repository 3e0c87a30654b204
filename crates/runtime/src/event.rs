//! What the engine does, as typed events. Every trace is a view of them, and with no sink they
//! cost one test.

use std::time::Duration;

use upshift_abi::optimized::{Listing, Reason};
use upshift_bytecode::Bytecode;
use upshift_gc::{Collection, Statistics};

use crate::{ClosureSite, Isolate, Location, Tier};

/// A function, or a bytecode in one.
#[derive(Clone, Debug)]
pub struct Place {
    pub function: String,
    /// The script's name and the place in it. None in a builtin.
    pub source: Option<(String, Location)>,
    pub bytecode_offset: Option<u32>,
}

#[derive(Debug)]
pub enum Event<'a> {
    /// A function has its bytecode, and is about to run for the first time.
    Compiled {
        place: Place,
        bytecode: &'a Bytecode,
    },
    /// The place has an offset if the code is for entering a loop.
    Optimizing {
        place: Place,
        tier: Tier,
        is_concurrent: bool,
    },
    /// `took` is the time on the isolate's thread, and then on the compiler's.
    Optimized {
        place: Place,
        tier: Tier,
        took: [Duration; 2],
        ir: &'a [Listing],
    },
    Abandoned {
        place: Place,
        tier: Tier,
        why: &'a str,
    },
    Installed {
        place: Place,
        tier: Tier,
        address: usize,
        size: usize,
    },
    /// A running loop moves into optimised code.
    EnteredLoop { place: Place },
    /// A frame of `function` left its optimised code at `place`. A lazy one has no reason.
    Deoptimized {
        function: Place,
        place: Place,
        reason: Option<Reason>,
    },
    /// Something that the function's optimised code took for granted has changed.
    Invalidated { place: Place, why: &'static str },
    Collected {
        collection: Collection,
        took: Duration,
        before: Statistics,
        after: Statistics,
    },
}

pub type EventSink = Box<dyn Fn(&Event) + Send>;

impl Isolate {
    pub fn observe(&mut self, sink: EventSink) {
        self.event_sink = Some(sink);
    }

    pub(crate) fn is_observed(&self) -> bool {
        self.event_sink.is_some()
    }

    #[inline]
    pub(crate) fn emit<'a>(&self, event: impl FnOnce() -> Event<'a>) {
        if let Some(sink) = &self.event_sink {
            sink(&event());
        }
    }

    pub(crate) fn place(&self, site: ClosureSite, bytecode_offset: Option<u32>) -> Place {
        let source = site
            .source_position(self, bytecode_offset.unwrap_or(0))
            .map(|(script, position)| {
                let name = script
                    .name()
                    .as_string()
                    .map_or_else(|| "<anonymous>".into(), |name| name.to_rust_string(self));
                (name, script.locate(self, position))
            });
        Place {
            function: site.debug_name(self),
            source,
            bytecode_offset,
        }
    }
}
