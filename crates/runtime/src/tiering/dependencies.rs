//! Who must hear when a fact stops being true: optimised code, and validity cells.
//!
//! Everything here is old, so one table outside the heap can hold it weakly by its offset.

use rustc_hash::FxHashMap;
use upshift_abi::Tagged;
use upshift_abi::view::Fact;

use crate::{ClosureSite, Code, Event, Isolate, Object, ValidityCell, Value};

#[derive(Default)]
pub(crate) struct Dependencies(FxHashMap<Fact, Vec<Tagged>>);

fn subject_and_change(fact: Fact) -> (Tagged, &'static str) {
    match fact {
        Fact::Valid(cell) => (cell, "prototype chain or closure changed"),
        Fact::Stable(shape) => (shape, "dependent stable map changed"),
        Fact::Field(shape) => (shape, "dependent field representation or constness changed"),
        Fact::Current(shape) => (shape, "dependent map deprecated"),
        Fact::Cell(cell) => (cell, "dependent property cell changed"),
        Fact::Site(site) => (site, "dependent allocation site changed"),
        Fact::Generation(shape) => (shape, "dependent allocation site tenuring changed"),
        Fact::Prototype(info) => (info, "dependent function prototype changed"),
        Fact::NoDetachedBuffers => (Tagged::ZERO, "an array buffer was detached"),
        Fact::NoUndetectableObjects => (Tagged::ZERO, "an undetectable object was made"),
    }
}

impl Dependencies {
    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.0.capacity() * size_of::<(Fact, Vec<Tagged>)>() + 32 * self.0.len()
    }

    pub fn sweep(&mut self, is_live: impl Fn(u32) -> bool) {
        self.0.retain(|&fact, dependents| {
            dependents.retain(|dependent| is_live(dependent.0));
            !dependents.is_empty() && is_live(subject_and_change(fact).0.0)
        });
    }
}

impl Isolate {
    /// `dependent` is a `Code` or a `ValidityCell`.
    pub(crate) fn depend(&self, mut fact: Fact, dependent: Value) {
        if let Fact::Prototype(object) = &mut fact {
            // A prototype may move, and its info does not.
            *object = self
                .value(*object)
                .expect::<Object>()
                .make_unique(self)
                .as_value()
                .tagged();
        }
        self.dependencies
            .borrow_mut()
            .0
            .entry(fact)
            .or_default()
            .push(dependent.tagged());
    }

    /// A `Fact::Prototype` names the prototype's `UniqueInfo` here.
    #[inline]
    pub(crate) fn invalidate(&self, fact: Fact) {
        self.tiering
            .failed_facts
            .update(|count| count.wrapping_add(1));
        let dependents = self.dependencies.borrow_mut().0.remove(&fact);
        if let Some(dependents) = dependents {
            self.notify(fact, dependents);
        }
    }

    /// Does some work, and gives its result unless any fact stopped being true meanwhile.
    pub(crate) fn if_facts_survive<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let failed = self.tiering.failed_facts.get();
        let result = work();
        (self.tiering.failed_facts.get() == failed).then_some(result)
    }

    #[inline(never)]
    fn notify(&self, fact: Fact, dependents: Vec<Tagged>) {
        let mut dependents: Vec<_> = dependents
            .into_iter()
            .map(|dependent| (dependent, fact))
            .collect();
        let mut invalid_code = Vec::new();
        while let Some((dependent, relied_on)) = dependents.pop() {
            if let Some(cell) = self.value(dependent).cast::<ValidityCell>() {
                cell.set_invalid(1);
                let further = self.dependencies.borrow_mut().0.remove(&cell.fact());
                dependents.extend(
                    further
                        .into_iter()
                        .flatten()
                        .map(|dependent| (dependent, cell.fact())),
                );
                continue;
            }
            let code: Code = self.value(dependent).expect();
            if code.is_discarded() == 0 {
                self.emit(|| Event::Invalidated {
                    place: self.place(code.site(), None),
                    code: self.range_of(code),
                    why: subject_and_change(fact).1,
                    had_settled: self.has_settled(code),
                    change: self.describe_change(code, fact, relied_on),
                });
                self.discard(code);
            }
            invalid_code.push(dependent);
        }
        if !invalid_code.is_empty() {
            self.redirect_frames(&invalid_code);
        }
    }

    pub(crate) fn drop_specialized_code(&self, site: ClosureSite) {
        self.invalidate(site.single_closure_fact());
    }
}
