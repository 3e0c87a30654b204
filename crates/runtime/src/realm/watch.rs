//! Watches tell a fast path, in one load, that no script has changed the builtins that it skips.
//!
//! Each is about a few properties in one realm, and is checked anew after any change near them. So
//! a polyfill turns off only the paths that it really affects.

use upshift_abi::{CellState, Details, ShapeFlags};

use crate::object::named::Place;
use crate::{Intrinsic, Isolate, PropertyKey, Realm, ValidityCell, Value, names};

#[derive(Clone, Copy, Debug)]
pub enum WatchId {
    ArrayIteration,
    ArraySpecies,
    ArrayConcat,
    Int8ArraySpecies,
    Uint8ArraySpecies,
    Uint8ClampedArraySpecies,
    Int16ArraySpecies,
    Uint16ArraySpecies,
    Int32ArraySpecies,
    Uint32ArraySpecies,
    Float32ArraySpecies,
    Float64ArraySpecies,
    Float16ArraySpecies,
    BigInt64ArraySpecies,
    BigUint64ArraySpecies,
    RegExpExec,
    RegExpMethods,
    RegExpSpecies,
    PromiseSpecies,
    MapIteration,
    SetIteration,
    NoToJson,
    Last,
}

pub struct Watch {
    pub id: WatchId,
    /// Own properties that must be as the realm started with them.
    pub original: &'static [(Intrinsic, PropertyKey)],
    /// Keys that neither the object nor its prototypes may have.
    pub absent: &'static [(Intrinsic, PropertyKey)],
}

static ARRAY_ITERATION: Watch = Watch {
    id: WatchId::ArrayIteration,
    original: &[
        (Intrinsic::ArrayPrototype, names::SYMBOL_ITERATOR),
        (Intrinsic::ArrayIteratorPrototype, names::NEXT),
    ],
    absent: &[(Intrinsic::ArrayIteratorPrototype, names::RETURN)],
};

impl Realm {
    #[inline(always)]
    pub fn holds(self, isolate: &Isolate, watch: &Watch) -> bool {
        self.watches()
            .get(watch.id as u32)
            .cast()
            .is_some_and(ValidityCell::is_valid)
            || self.establish(isolate, watch).is_some()
    }

    #[inline(never)]
    fn establish(self, isolate: &Isolate, watch: &Watch) -> Option<ValidityCell> {
        let mut facts = Vec::new();
        for &(holder, key) in watch.original {
            let mut holder = self.intrinsic(isolate, holder);
            // All builtin getters of the species do the same, so an inherited one will serve.
            while key == names::SYMBOL_SPECIES && holder.find_named(isolate, key.name()).is_none() {
                facts.push(holder.shape().own_validity(isolate)?.fact());
                holder = holder.shape().prototype().as_object()?;
            }
            let (Place::Entry(entry), details) = holder.find_named(isolate, key.name())? else {
                return None;
            };
            let cell = holder.cell_at(isolate, entry);
            if details.contains(Details::MUTATED) || cell.state() != CellState::Constant {
                return None;
            }
            facts.push(cell.fact());
        }
        for &(holder, key) in watch.absent {
            let holder = self.intrinsic(isolate, holder);
            facts.push(holder.shape().own_validity(isolate)?.fact());
            let mut chain = std::iter::successors(Some(holder), |object| {
                object.shape().prototype().as_object()
            });
            if chain.any(|object| object.find_named(isolate, key.name()).is_some()) {
                return None;
            }
        }
        let cell = ValidityCell::new(isolate);
        facts
            .into_iter()
            .for_each(|fact| isolate.depend(fact, cell.into()));
        self.watches().set(watch.id as u32, cell);
        Some(cell)
    }

    /// Whether iterating over the value is the same as reading an array's elements in turn.
    #[inline]
    pub fn is_fast_iterable(self, isolate: &Isolate, value: Value) -> bool {
        let Some(array) = value.cast::<crate::Array>() else {
            return false;
        };
        let shape = array.shape();
        let is_plain = shape.prototype() == self.array_prototype()
            && shape.elements_kind().is_fast()
            && !shape.has(ShapeFlags::DICTIONARY);
        if !is_plain
            || shape.property_count() > 1
                && shape.find(isolate, names::SYMBOL_ITERATOR.name()).is_some()
        {
            return false;
        }
        if !self.array_iteration().is_valid()
            && let Some(cell) = self.establish(isolate, &ARRAY_ITERATION)
        {
            self.set_array_iteration(cell);
        }
        self.array_iteration().is_valid()
    }
}
