//! What the engine does, as typed events. Every trace is a view of them, and with no sink they
//! cost one test.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use upshift_abi::optimized::{Compiled, Listing, Origin, Reason};
use upshift_bytecode::{Bytecode, Text};
use upshift_gc::{Collection, Statistics};

use crate::diagnosis::{Change, InputFrame, Layout, Sample};
use crate::{ClosureSite, Isolate, Location, Script, Tier};

/// The events, and the parts of events, that cost time to make and so come only on request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    pub notes: upshift_abi::optimized::Notes,
    /// `Event::CacheUpdated`.
    pub caches: bool,
    /// `Event::ShapeMade` and `Event::ShapeDeprecated`.
    pub shapes: bool,
    /// `Bailout::frames`.
    pub frames: bool,
}

/// A function, or a bytecode in one.
#[derive(Clone, Debug)]
pub struct Place {
    pub function: String,
    /// The address of its `ClosureSite`, which tells functions apart for as long as they live.
    pub site: usize,
    /// The script's name and the place in it. None in a builtin.
    pub source: Option<(String, Location)>,
    pub span: Option<Span>,
    pub bytecode_offset: Option<u32>,
    /// Where that bytecode, or else the function's first, is in memory; 0 if it has none.
    pub bytecode_address: usize,
}

/// A place in the text of a script, in code units.
#[derive(Clone, Debug)]
pub struct Span {
    /// The script's address.
    pub script: usize,
    pub text: Text,
    pub position: u32,
    pub function: Range<u32>,
    pub function_start: Location,
}

/// Tells the places of the bytecodes that optimised code names.
#[derive(Clone, Copy)]
pub struct Locator<'a>(pub(crate) &'a Isolate);

/// A piece of machine code.
#[derive(Clone, Copy, Debug)]
pub struct CodeRange {
    pub tier: Tier,
    /// Both are 0 while it is being compiled.
    pub address: usize,
    pub size: usize,
}

/// How a frame left its code, in the machine's terms.
#[derive(Debug)]
pub struct Bailout {
    pub code: CodeRange,
    /// Its number among the code's exits, or among its calls.
    pub exit: usize,
    pub return_offset: u32,
    pub frame_pointer: usize,
    pub frame_size: u32,
    /// Where the function that was running had been inlined, from the outermost call.
    pub inlined_at: Vec<Place>,
    pub frames: Vec<InputFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CacheState {
    Uninitialized,
    Monomorphic,
    Polymorphic,
    Megamorphic,
}

/// What sets a new shape apart from its parent.
#[derive(Clone, Debug)]
pub enum Step {
    Property(String),
    Elements(crate::ElementsKind),
    Flags(crate::ShapeFlags),
    Prototype,
}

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
    /// `took` is the time for building the graph, for the rest of compiling, and for installing.
    Optimized {
        place: Place,
        tier: Tier,
        took: [Duration; 3],
        ir: &'a [Listing],
        /// The code, which is about to be installed at `address`.
        compiled: &'a Compiled,
        address: usize,
        locator: Locator<'a>,
    },
    /// Only on request: what became of a call while `function` was being optimised.
    Inlined {
        function: Place,
        call: Place,
        callee: Place,
        refusal: Option<&'static str>,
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
    EnteredLoop {
        place: Place,
    },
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
        bailout: Bailout,
    },
    /// Something that the function's optimised code took for granted has changed.
    Invalidated {
        place: Place,
        code: CodeRange,
        why: &'static str,
        had_settled: bool,
        /// Only while diagnosing, and unless it was the engine's own doing.
        change: Option<Change>,
    },
    /// A hot function has to stay in a low tier.
    NotOptimized {
        place: Place,
        why: &'static str,
    },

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
    CalleeChanged {
        known: Place,
        new: Place,
    },
    /// At the end: how often optimised code ran a slow site, or a call that was too large to inline.
    Counted {
        place: Place,
        runs: u64,
        not_inlined: Option<Place>,
    },

    // These come only on request.
    /// A cache has learnt a shape. The key is none for an index.
    CacheUpdated {
        place: Place,
        is_store: bool,
        is_keyed: bool,
        key: Option<String>,
        before: CacheState,
        after: CacheState,
        shape: usize,
        layout: Arc<Layout>,
    },
    /// Shapes go by their addresses. `is_unique` says that it is a changed copy, outside the tree.
    ShapeMade {
        place: Option<Place>,
        parent: usize,
        shape: usize,
        of: crate::InstanceType,
        step: Step,
        is_unique: bool,
    },
    ShapeDeprecated {
        place: Option<Place>,
        shape: usize,
    },
    /// Samples come late, but before any code that they name is freed.
    Sampled(&'a Sample),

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
            self.deliver(sink, &event());
        }
    }

    /// Events come from the middle of steps that must finish, such as a deoptimisation. So a panic in
    /// the sink only starts a termination.
    #[cold]
    fn deliver(&self, sink: &EventSink, event: &Event) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| sink(event))) {
            _ = self.host_panicked(payload);
        }
    }

    pub(crate) fn place(&self, site: ClosureSite, bytecode_offset: Option<u32>) -> Place {
        let offset = bytecode_offset.unwrap_or(0);
        let place = self.place_in_source(site, site.source_position(self, offset));
        Place {
            bytecode_offset,
            bytecode_address: place.bytecode_address + offset as usize,
            ..place
        }
    }

    pub(crate) fn place_in_source(
        &self,
        site: ClosureSite,
        position: Option<(Script, u32)>,
    ) -> Place {
        let source = position.map(|(script, position)| {
            let name = script.name().as_string();
            let name = name.map_or_else(|| "<anonymous>".into(), |name| name.to_rust_string(self));
            (name, script.locate(self, position))
        });
        let span = position
            .zip(site.template(self))
            .map(|((script, position), template)| Span {
                script: self.address_of(script),
                text: script.contents(self).source.clone(),
                position,
                function: template.source.clone(),
                function_start: script.locate(self, template.source.start),
            });
        Place {
            function: site.debug_name(self),
            site: self.address_of(site),
            source,
            span,
            bytecode_offset: None,
            bytecode_address: site
                .bytecode(self)
                .map_or(0, |bytecode| bytecode.code.as_ptr().addr()),
        }
    }

    /// For an old object, which never moves.
    pub(crate) fn address_of(&self, object: impl Into<crate::Value>) -> usize {
        self.base() + object.into().tagged().0 as usize
    }
}

impl<'a> Locator<'a> {
    pub fn place(self, (site, offset): Origin) -> Place {
        self.0.place(self.0.value(site).expect(), Some(offset))
    }

    pub fn bytecode(self, (site, _): Origin) -> Option<&'a Bytecode> {
        self.0
            .value(site)
            .expect::<ClosureSite>()
            .bytecode(self.0)
            .map(|bytecode| &**bytecode)
    }
}
