//! One self-contained page about a run. This gathers its data; the script in the page shows it,
//! and sets every string as text.

mod data;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use upshift_runtime::diagnosis::{Activity, Sample};
use upshift_runtime::{CacheState, Collection, Event, Place, Span, Tier};

use crate::explain::record::{Spot, spot};
use crate::{listing, milliseconds, shapes};

/// What a sample counts as: a tier, or else one of these.
const IN_RUNTIME: usize = 4;
const COMPILING: usize = 5;
const COLLECTING: usize = 6;
const WAITING: usize = 7;
const KINDS_OF_TIME: usize = 8;

const MOST_SHAPES: usize = 200_000;
const MOST_SHAPES_AT_A_SITE: usize = 9;
const MOST_MOMENTS: usize = 200_000;

struct Function {
    place: Place,
    own: [u64; KINDS_OF_TIME],
    with_callees: u64,
    deoptimizations: u64,
    bytecode: String,
    /// The latest of the mid tier and of the top tier: the IR after each phase, then the machine code.
    listings: BTreeMap<Tier, Vec<(&'static str, String)>>,
}

struct Cache {
    place: Place,
    is_store: bool,
    key: Option<String>,
    state: CacheState,
    shapes: Vec<String>,
}

struct ShapeNode {
    parent: Option<usize>,
    label: String,
    place: Option<Spot>,
    is_deprecated: bool,
}

/// Something on the timeline.
enum Moment {
    TierUp {
        function: usize,
        tier: Tier,
    },
    Deoptimization {
        function: usize,
        reason: &'static str,
        place: Option<Spot>,
    },
    Collection {
        is_major: bool,
        took: Duration,
    },
}

pub struct Report {
    title: String,
    started: Instant,
    functions: Vec<Function>,
    /// By the address of the site. A new function there takes the place of a dead one.
    function_numbers: HashMap<usize, usize>,
    /// Each one's time in milliseconds, and what it counts as.
    samples: Vec<(f64, usize)>,
    samples_by_line: HashMap<(String, u32), u64>,
    scripts: HashMap<String, Span>,
    moments: Vec<(f64, Moment)>,
    caches: HashMap<(Spot, bool), Cache>,
    shapes: Vec<ShapeNode>,
    shape_numbers: HashMap<usize, usize>,
}

fn program_spot(place: &Place) -> Option<Spot> {
    spot(place).filter(|(file, ..)| !file.starts_with("node:"))
}

impl Report {
    pub fn new(title: String, started: Instant) -> Self {
        Self {
            title,
            started,
            functions: Vec::new(),
            function_numbers: HashMap::new(),
            samples: Vec::new(),
            samples_by_line: HashMap::new(),
            scripts: HashMap::new(),
            moments: Vec::new(),
            caches: HashMap::new(),
            shapes: Vec::new(),
            shape_numbers: HashMap::new(),
        }
    }

    fn function(&mut self, place: &Place) -> usize {
        *self.function_numbers.entry(place.site).or_insert_with(|| {
            self.functions.push(Function {
                place: place.clone(),
                own: [0; KINDS_OF_TIME],
                with_callees: 0,
                deoptimizations: 0,
                bytecode: String::new(),
                listings: BTreeMap::new(),
            });
            self.functions.len() - 1
        })
    }

    fn sample(&mut self, sample: &Sample) {
        let newest = sample.frames.first();
        let kind = match (sample.activity, newest) {
            (Activity::Running, Some(frame)) => frame.tier as usize,
            (Activity::Running | Activity::InRuntime, _) => IN_RUNTIME,
            (Activity::Compiling, _) => COMPILING,
            (Activity::Collecting, _) => COLLECTING,
            (Activity::Waiting, _) => WAITING,
        };
        let time = sample.time.saturating_duration_since(self.started);
        self.samples.push((milliseconds(time), kind));
        let Some(newest) = newest.filter(|_| kind <= IN_RUNTIME) else {
            return;
        };
        let number = self.function(&newest.place);
        self.functions[number].own[kind] += 1;
        if let Some((file, line, _)) = sample
            .frames
            .iter()
            .find_map(|frame| program_spot(&frame.place))
        {
            *self.samples_by_line.entry((file, line)).or_default() += 1;
        }
        let stack: HashSet<usize> = sample
            .frames
            .iter()
            .map(|frame| self.function(&frame.place))
            .collect();
        stack
            .into_iter()
            .for_each(|number| self.functions[number].with_callees += 1);
    }

    fn moment(&mut self, time: Duration, moment: Moment) {
        if self.moments.len() < MOST_MOMENTS {
            self.moments.push((milliseconds(time), moment));
        }
    }

    fn deoptimization(
        &mut self,
        time: Duration,
        function: &Place,
        reason: &'static str,
        place: Option<&Place>,
    ) {
        let function = self.function(function);
        self.functions[function].deoptimizations += 1;
        let place = place.and_then(program_spot);
        self.moment(
            time,
            Moment::Deoptimization {
                function,
                reason,
                place,
            },
        );
    }

    fn shape(&mut self, address: usize, node: ShapeNode) -> usize {
        self.shapes.push(node);
        self.shape_numbers.insert(address, self.shapes.len() - 1);
        self.shapes.len() - 1
    }

    pub fn hear(&mut self, event: &Event, time: Duration) {
        match *event {
            Event::Compiled {
                ref place,
                bytecode,
            } => {
                self.function_numbers.remove(&place.site);
                let number = self.function(place);
                self.functions[number].bytecode = bytecode.to_string();
                if let Some(((file, ..), span)) = program_spot(place).zip(place.span.as_ref()) {
                    self.scripts.entry(file).or_insert_with(|| span.clone());
                }
            }
            Event::Installed {
                ref place, tier, ..
            } => {
                let function = self.function(place);
                self.moment(time, Moment::TierUp { function, tier });
            }
            Event::Optimized {
                ref place,
                tier,
                ir,
                compiled,
                address,
                locator,
                ..
            } => {
                let phases = ir
                    .iter()
                    .map(|listing| (listing.phase, listing.text.clone()));
                let code = (
                    "machine code",
                    listing::machine_code(compiled, address, locator),
                );
                let number = self.function(place);
                self.functions[number]
                    .listings
                    .insert(tier, phases.chain([code]).collect());
            }
            Event::Deoptimized {
                ref function,
                ref place,
                reason: Some(reason),
                ..
            } if reason.discards() => {
                self.deoptimization(time, function, reason.text(), Some(place));
            }
            Event::Invalidated {
                ref place,
                why,
                ref change,
                ..
            } => {
                let origin = change.as_ref().and_then(|change| change.origin.as_ref());
                self.deoptimization(time, place, why, origin);
            }
            Event::Collected {
                collection, took, ..
            } => {
                let is_major = collection == Collection::Major;
                self.moment(
                    time.saturating_sub(took),
                    Moment::Collection { is_major, took },
                );
            }
            Event::Sampled(sample) => self.sample(sample),
            Event::CacheUpdated {
                ref place,
                is_store,
                ref key,
                after,
                shape,
                ref layout,
                ..
            } => {
                let Some(spot) = program_spot(place) else {
                    return;
                };
                let new = || Cache {
                    place: place.clone(),
                    is_store,
                    key: key.clone(),
                    state: after,
                    shapes: Vec::new(),
                };
                let cache = self.caches.entry((spot, is_store)).or_insert_with(new);
                cache.state = cache.state.max(after);
                if cache.shapes.len() < MOST_SHAPES_AT_A_SITE {
                    cache.shapes.push(shapes::describe(layout));
                }
                // Only now is it known what class a tree of shapes is for.
                let ancestors =
                    std::iter::successors(self.shape_numbers.get(&shape).copied(), |&number| {
                        self.shapes[number].parent
                    });
                if let Some(root) = ancestors.last() {
                    self.shapes[root].label.clone_from(&layout.class);
                }
            }
            Event::ShapeMade {
                ref place,
                parent,
                shape,
                of,
                ref step,
                is_unique: false,
            } if self.shapes.len() < MOST_SHAPES => {
                let place = place.as_ref().and_then(program_spot);
                let node = |parent, label| ShapeNode {
                    parent,
                    label,
                    place: place.clone(),
                    is_deprecated: false,
                };
                let known = self.shape_numbers.get(&parent).copied();
                let parent =
                    known.unwrap_or_else(|| self.shape(parent, node(None, format!("{of:?}"))));
                self.shape(shape, node(Some(parent), shapes::describe_step(step)));
            }
            Event::ShapeDeprecated { shape, .. } => {
                if let Some(&number) = self.shape_numbers.get(&shape) {
                    self.shapes[number].is_deprecated = true;
                }
            }
            _ => {}
        }
    }
}
