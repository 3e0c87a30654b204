//! What the engine notes on request, so that a slow site can be traced to its origin: the line that
//! made each shape, that widened each array, and that relies on each fact.

mod layout;
mod profiler;
mod watching;

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use upshift_abi::view::Fact;
use upshift_abi::{Representation, Tagged};

pub use layout::Layout;
pub(crate) use profiler::Profiler;
pub use profiler::{Activity, Sample, SampledFrame};
pub use watching::{Input, InputFrame};

use crate::{
    AllocationSite, ClosureSite, Code, Event, Function, InstanceType, Isolate, Place, Shape, Value,
};

/// Finding the running line is slow. After so many notes of one origin, only one in so many is taken.
const NOTES_IN_FULL: u32 = 256;

/// Why a fact failed, in the program's terms.
#[derive(Clone, Debug)]
pub struct Change {
    pub subject: Subject,
    /// A bytecode that relied on the fact.
    pub site: Option<Place>,
    /// What was running.
    pub origin: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// If it holds the same kind of value as before, it was assigned for the first time.
    Field {
        key: String,
        held: Representation,
        holds: Representation,
    },
    Shape(Arc<Layout>),
    Prototype,
    /// A global or module variable, or a property of a prototype.
    Cell,
    ArrayKind(Arc<Layout>),
    Buffer,
}

struct Counter {
    runs: Box<Cell<f64>>,
    place: Place,
    not_inlined: Option<Place>,
}

/// All that it names is old, so it is held weakly, by its offset.
#[derive(Default)]
pub(crate) struct Diagnosis {
    /// For shapes and allocation sites: a function, and a position in its script.
    origins: FxHashMap<Tagged, (Tagged, u32)>,
    /// How often each of those has been noted.
    notes: FxHashMap<Tagged, u32>,
    layouts: FxHashMap<Tagged, Arc<Layout>>,
    /// For each piece of code.
    fact_sites: FxHashMap<Tagged, Vec<(Fact, Tagged, u32)>>,
    /// They stay for as long as the isolate, since code has their addresses.
    counters: Vec<Counter>,
    counter_numbers: FxHashMap<(Tagged, u32, bool), usize>,
    /// The allocation site of the array that a cache is looking at.
    array_site: Option<Tagged>,
    /// What the field that is being widened will hold.
    widening: Option<Representation>,
    /// A call has deoptimised, and the interpreter is about to make it.
    awaits_callee: bool,
}

impl Isolate {
    /// Has events tell causes and origins. Call it before any script runs.
    pub fn diagnose(&mut self) {
        self.diagnosis.get_or_insert_default();
    }

    #[inline]
    fn diagnosing<T>(&self, act: impl FnOnce(&mut Diagnosis) -> T) -> Option<T> {
        self.diagnosis
            .as_ref()
            .map(|diagnosis| act(&mut diagnosis.borrow_mut()))
    }

    pub(crate) fn sweep_diagnosis(&self, is_live: impl Fn(u32) -> bool) {
        self.diagnosing(|diagnosis| {
            diagnosis
                .origins
                .retain(|subject, (site, _)| is_live(subject.0) && is_live(site.0));
            diagnosis.notes.retain(|subject, _| is_live(subject.0));
            diagnosis.layouts.retain(|shape, _| is_live(shape.0));
            diagnosis.fact_sites.retain(|code, _| is_live(code.0));
            diagnosis
                .counter_numbers
                .retain(|(site, ..), _| is_live(site.0));
            diagnosis.array_site = None;
        });
    }

    fn place_at(&self, (site, position): (ClosureSite, u32)) -> Place {
        self.place_in_source(site, site.script().map(|script| (script, position)))
    }

    fn here(&self) -> Option<Place> {
        self.running_place().map(|place| self.place_at(place))
    }

    fn origin_of(&self, subject: Tagged) -> Option<Place> {
        let (site, position) =
            self.diagnosing(|diagnosis| diagnosis.origins.get(&subject).copied())??;
        Some(self.place_at((self.value(site).expect(), position)))
    }

    /// The running line has made a shape or an allocation site, or has moved an object to that shape.
    #[inline]
    pub(crate) fn note_origin(&self, subject: impl Into<Value>) {
        if self.diagnosis.is_some() {
            self.note_origin_of(subject.into().tagged());
        }
    }

    #[cold]
    fn note_origin_of(&self, subject: Tagged) {
        let is_due = self.diagnosing(|diagnosis| {
            let count = diagnosis.notes.entry(subject).or_default();
            *count = count.wrapping_add(1);
            *count <= NOTES_IN_FULL || count.is_multiple_of(NOTES_IN_FULL)
        });
        if is_due == Some(true)
            && let Some((site, position)) = self.running_place()
        {
            self.diagnosing(|diagnosis| {
                diagnosis
                    .origins
                    .insert(subject, (site.as_value().tagged(), position))
            });
        }
    }

    #[inline]
    pub(crate) fn note_receiver(&self, object: crate::Object) {
        let site = || {
            object
                .properties()
                .cast::<AllocationSite>()
                .map(|site| site.as_value().tagged())
        };
        self.diagnosing(|diagnosis| diagnosis.array_site = site());
    }

    pub(crate) fn note_widening(&self, representation: Representation) {
        self.diagnosing(|diagnosis| diagnosis.widening = Some(representation));
    }

    pub(crate) fn note_wrong_callee(&self) {
        self.diagnosing(|diagnosis| diagnosis.awaits_callee = true);
    }

    pub(crate) fn note_fact_sites(&self, code: Code, sites: Vec<(Fact, Tagged, u32)>) {
        self.diagnosing(|diagnosis| diagnosis.fact_sites.insert(code.as_value().tagged(), sites));
    }

    /// A cache that knows `known` is about to learn `new`.
    pub(crate) fn note_cache_change(
        &self,
        key: Option<Value>,
        known: &[Shape],
        new: Shape,
        is_megamorphic: bool,
    ) {
        let is_notable = known.iter().any(|&shape| shape != new) || self.layout(new).is_dictionary;
        let Some(place) = is_notable.then(|| self.here()).flatten() else {
            return;
        };
        let is_shared = |step: Shape| {
            known
                .iter()
                .any(|shape| shape.lineage().any(|other| other == step))
        };
        let own: Vec<Shape> = new.lineage().take_while(|&step| !is_shared(step)).collect();
        let array_site = self.diagnosing(|diagnosis| diagnosis.array_site).flatten();
        // How an object is stored is more telling than where its first property came from.
        let by_storage = Some(new)
            .filter(|shape| shape.is_dictionary() || shape.instance_type() == InstanceType::Array);
        let shapes = by_storage
            .into_iter()
            .chain(own.into_iter().rev())
            .chain([new]);
        let has_its_kind = |&site: &Tagged| {
            self.value(site)
                .expect::<AllocationSite>()
                .object_shape()
                .elements_kind()
                >= new.elements_kind()
        };
        let mut subjects = array_site
            .filter(has_its_kind)
            .into_iter()
            .chain(shapes.map(|shape| shape.as_value().tagged()));
        self.emit(|| Event::CacheChanged {
            place,
            key: key.map(|key| self.key_text(key)),
            known: known.iter().map(|&shape| self.layout(shape)).collect(),
            new: self.layout(new),
            origin: subjects.find_map(|subject| self.origin_of(subject)),
            is_megamorphic,
        });
    }

    /// `known` is a call's feedback.
    #[inline]
    pub(crate) fn note_callee_change(&self, known: Value, new: Value) {
        let start = |value: Value| {
            let site = value.cast().or_else(|| value.cast().map(Function::site))?;
            let position = site.source_position(self, 0).zip(site.template(self));
            Some(self.place_in_source(
                site,
                position.map(|((script, _), template)| (script, template.source.start)),
            ))
        };
        if self.diagnosing(|diagnosis| std::mem::take(&mut diagnosis.awaits_callee)) == Some(true)
            && let Some(known) = start(known)
            && let Some(new) = start(new)
        {
            self.emit(|| Event::CalleeChanged { known, new });
        }
    }

    /// `failed` is the fact that changed, and `relied_on` the one that the code knows it by.
    pub(crate) fn describe_change(
        &self,
        code: Code,
        failed: Fact,
        relied_on: Fact,
    ) -> Option<Change> {
        let widening = self.diagnosing(|diagnosis| diagnosis.widening)?;
        let shape = |shape| self.value(shape).expect::<Shape>();
        let subject = match failed {
            Fact::Field(owner) => {
                let held = shape(owner).details().representation();
                Subject::Field {
                    key: self.key_text(shape(owner).key()),
                    held,
                    holds: widening.unwrap_or(held),
                }
            }
            Fact::Valid(cell) if self.value(cell).is::<ClosureSite>() => return None,
            Fact::Valid(_) | Fact::Prototype(_) => Subject::Prototype,
            Fact::Stable(left) | Fact::Current(left) => Subject::Shape(self.layout(shape(left))),
            Fact::Cell(_) => Subject::Cell,
            Fact::Site(site) => Subject::ArrayKind(
                self.layout(self.value(site).expect::<AllocationSite>().object_shape()),
            ),
            Fact::NoDetachedBuffers => Subject::Buffer,
            Fact::Generation(_) | Fact::NoUndetectableObjects => return None,
        };
        let sites = self.diagnosing(|diagnosis| {
            let sites = diagnosis
                .fact_sites
                .get(&code.as_value().tagged())
                .into_iter()
                .flatten();
            let is_it = |fact: Fact| {
                fact == relied_on
                    || matches!((fact, relied_on), (Fact::Prototype(_), Fact::Prototype(_)))
            };
            sites
                .filter(|&&(fact, ..)| is_it(fact))
                .map(|&(_, site, offset)| (site, offset))
                .collect::<Vec<_>>()
        })?;
        let mut places = sites
            .into_iter()
            .map(|(site, offset)| self.place(self.value(site).expect(), Some(offset)));
        Some(Change {
            subject,
            site: places.find(|place| place.source.is_some()),
            origin: self.here(),
        })
    }

    /// The call that the deoptimising function was in: the nearest in a script, if it was inlined.
    pub(crate) fn calling_place(
        &self,
        blamed: ClosureSite,
        inlined: &[(ClosureSite, u32)],
    ) -> Option<Place> {
        self.diagnosis.as_ref()?;
        let callers = inlined.iter().take_while(|&&(site, _)| site != blamed);
        let places = callers.map(|&(site, offset)| self.place(site, Some(offset)));
        places
            .filter(|place| place.source.is_some())
            .last()
            .or_else(|| {
                let mut outer = Vec::new();
                self.for_each_activation(|activation| {
                    outer.push(self.place(activation.site, Some(activation.offset)));
                    let is_found = outer.len() > 1 && outer[outer.len() - 1].source.is_some();
                    if is_found {
                        std::ops::ControlFlow::Break(())
                    } else {
                        std::ops::ControlFlow::Continue(())
                    }
                });
                outer.into_iter().skip(1).last()
            })
    }

    pub(crate) fn counter(
        &self,
        site: ClosureSite,
        offset: u32,
        not_inlined: Option<ClosureSite>,
    ) -> Option<u64> {
        let place = Some(self.place(site, Some(offset))).filter(|place| place.source.is_some())?;
        let not_inlined = not_inlined.map(|callee| self.place(callee, None));
        self.diagnosing(
            |Diagnosis {
                 counters,
                 counter_numbers,
                 ..
             }| {
                let key = (site.as_value().tagged(), offset, not_inlined.is_some());
                let number = *counter_numbers.entry(key).or_insert_with(|| {
                    counters.push(Counter {
                        runs: Box::default(),
                        place,
                        not_inlined,
                    });
                    counters.len() - 1
                });
                counters[number].runs.as_ptr() as u64
            },
        )
    }

    /// Emits `Event::Counted` for each site that has run since the last time.
    pub fn report_counts(&self) {
        let counted = self.diagnosing(|diagnosis| {
            let counters = diagnosis
                .counters
                .iter()
                .filter(|counter| counter.runs.get() > 0.0);
            let event = |counter: &Counter| Event::Counted {
                place: counter.place.clone(),
                runs: counter.runs.take() as u64,
                not_inlined: counter.not_inlined.clone(),
            };
            counters.map(event).collect::<Vec<_>>()
        });
        counted
            .into_iter()
            .flatten()
            .for_each(|event| self.emit(|| event));
    }
}
