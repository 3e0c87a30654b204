//! Decides which objects optimised code allocates old, so that no scavenge has to copy them.
//!
//! It goes by the shape, which serves constructors and literals alike and needs no note in the
//! object. Each decision discards code, so a shape is pretenured at most once.

use rustc_hash::FxHashMap;
use upshift_abi::view::Fact;
use upshift_abi::{InstanceType, Tagged};

use crate::{Generation, Isolate, Shape};

/// A scavenge gives about a thousand samples in all, so it takes several to settle a shape.
const SAMPLES_TO_START: u32 = 1024;
const SAMPLES_TO_STOP: u32 = 64;

#[derive(Default)]
struct Record {
    generation: Option<Generation>,
    sampled: u32,
    survived: u32,
}

/// By shape. A record's generation is none until something has been decided.
#[derive(Default)]
pub(crate) struct Pretenuring {
    records: FxHashMap<u32, Record>,
    changed: Vec<u32>,
}

impl Pretenuring {
    pub fn note(&mut self, shape: Shape, generation: Generation, survived: bool) {
        // Arrays of all lifetimes share their shapes.
        if shape.instance_type() != InstanceType::Object {
            return;
        }
        let word = shape.as_value().tagged().0;
        let record = self.records.entry(word).or_default();
        let enough = match (record.generation, generation) {
            (None, Generation::Young) => SAMPLES_TO_START,
            (Some(Generation::Old), Generation::Old) => SAMPLES_TO_STOP,
            _ => return,
        };
        record.sampled += 1;
        record.survived += u32::from(survived);
        if record.sampled < enough {
            return;
        }
        let sixteenths = 16 * record.survived / enough;
        (record.sampled, record.survived) = (0, 0);
        record.generation = Some(match generation {
            Generation::Young if sixteenths >= 15 => Generation::Old,
            Generation::Old if sixteenths == 0 => Generation::Young,
            _ => return,
        });
        self.changed.push(word);
    }

    pub fn sweep(&mut self, is_live: impl Fn(u32) -> bool) {
        self.records.retain(|&shape, _| is_live(shape));
    }
}

impl Isolate {
    /// The stress mode pretenures a third of all shapes, since its heaps never give cause.
    pub(crate) fn is_pretenured(&self, shape: Tagged) -> bool {
        let pretenuring = self.roots.pretenuring.borrow();
        match pretenuring.records.get(&shape.0) {
            _ if self.options.gc_interval.is_some() => shape.0.is_multiple_of(3),
            record => record.is_some_and(|record| record.generation == Some(Generation::Old)),
        }
    }

    /// Discards the code that the last collection's decisions have outdated.
    pub(super) fn apply_pretenuring(&self) {
        let changed = std::mem::take(&mut self.roots.pretenuring.borrow_mut().changed);
        (changed.into_iter()).for_each(|shape| self.invalidate(Fact::Generation(Tagged(shape))));
    }
}
