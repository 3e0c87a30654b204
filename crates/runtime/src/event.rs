//! What the engine does, as typed events. Every trace is a view of them, and with no sink they
//! cost one test.

use std::sync::Arc;
use std::time::Duration;

use upshift_abi::optimized::{Listing, Reason};
use upshift_bytecode::Bytecode;
use upshift_gc::{Collection, Statistics};

use crate::diagnosis::{Change, Layout};
use crate::{ClosureSite, Isolate, Location, Script, Tier};

/// A function, or a bytecode in one.
#[derive(Clone, Debug)]
pub struct Place {
    pub function: String,
    /// The script's name and the place in it. None in a builtin.
    pub source: Option<(String, Location)>,
    pub bytecode_offset: Option<u32>,
    /// Only while diagnosing.
    pub excerpt: Option<Excerpt>,
}

/// A line of source, or the part of a long one that is near a place.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub before: String,
    pub after: String,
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
        /// Only while diagnosing: the call that the function was in.
        caller: Option<Place>,
        is_osr: bool,
        /// The code had done a good deal of work.
        had_settled: bool,
    },
    /// Something that the function's optimised code took for granted has changed.
    Invalidated {
        place: Place,
        why: &'static str,
        had_settled: bool,
        /// Only while diagnosing, and unless it was the engine's own doing.
        change: Option<Change>,
    },
    /// A hot function has to stay in a low tier.
    NotOptimized { place: Place, why: &'static str },

    // These come only while diagnosing.
    /// A site that had met `known` has met one more shape. A keyed site's key is none.
    CacheChanged {
        place: Place,
        key: Option<String>,
        known: Vec<Arc<Layout>>,
        new: Arc<Layout>,
        /// Where the new shape parted from the known ones.
        origin: Option<Place>,
        is_megamorphic: bool,
    },
    /// The call that has just deoptimised knew one function and met another. They start here.
    CalleeChanged { known: Place, new: Place },
    /// At the end: how often optimised code ran a slow site, or a call that was too large to inline.
    Counted {
        place: Place,
        runs: u64,
        not_inlined: Option<Place>,
    },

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
        let position = site.source_position(self, bytecode_offset.unwrap_or(0));
        Place {
            bytecode_offset,
            ..self.place_in_source(site, position)
        }
    }

    pub(crate) fn place_in_source(
        &self,
        site: ClosureSite,
        position: Option<(Script, u32)>,
    ) -> Place {
        let source = position.map(|(script, position)| {
            let name = script
                .name()
                .as_string()
                .map_or_else(|| "<anonymous>".into(), |name| name.to_rust_string(self));
            (name, script.locate(self, position))
        });
        let quoted = position.filter(|_| self.diagnosis.is_some());
        Place {
            function: site.debug_name(self),
            source,
            bytecode_offset: None,
            excerpt: quoted.map(|(script, position)| self.excerpt(script, position as usize)),
        }
    }

    fn excerpt(&self, script: Script, position: usize) -> Excerpt {
        const MOST_UNITS: usize = 72;
        let source = script.source(self);
        let on_the_line = |unit: &u16| !crate::execution::script::ends_line(*unit);
        let before: Vec<u16> = source
            .slice(position.saturating_sub(MOST_UNITS)..position)
            .iter()
            .collect();
        let start = before
            .iter()
            .rposition(|unit| !on_the_line(unit))
            .map_or(0, |end| end + 1);
        let after = source.slice(position..source.len()).iter().take(MOST_UNITS);
        Excerpt {
            before: String::from_utf16_lossy(&before[start..]),
            after: String::from_utf16_lossy(&after.take_while(on_the_line).collect::<Vec<_>>()),
        }
    }
}
