//! A hash table whose keys are weak, by linear probing. An empty place has Smi 0 as its key. One
//! whose key was deleted, or died, has the hole until the table is next rebuilt.

use upshift_abi::layout::symbol_flags;
use upshift_runtime::*;

const LEAST_CAPACITY: u32 = 8;
const MOST_CAPACITY: u32 = 1 << 26;

/// A value that can be held weakly: an object, or a symbol that is not in the registry.
#[derive(Clone, Copy)]
pub struct WeakKey(Value);

impl WeakKey {
    #[inline]
    pub fn new(value: Value) -> Option<Self> {
        let is_free_symbol = || {
            value
                .cast()
                .is_some_and(|symbol: Symbol| symbol.flags() & symbol_flags::REGISTERED == 0)
        };
        (value.is_object() || is_free_symbol()).then_some(Self(value))
    }

    #[inline]
    fn hash(self, isolate: &Isolate) -> u32 {
        match self.0.as_object() {
            Some(object) => object.identity_hash(isolate) as u32,
            None => self.0.expect::<Symbol>().hash() as u32,
        }
    }
}

#[derive(Clone, Copy)]
pub struct WeakTable(pub EphemeronTable);

impl WeakTable {
    pub fn new(isolate: &Isolate) -> Self {
        Self(isolate.allocate_zeroed(LEAST_CAPACITY, Generation::Young))
    }

    /// The place of the key, or else the empty one that it would take.
    #[inline]
    fn probe(self, isolate: &Isolate, key: WeakKey) -> Result<u32, u32> {
        let mask = self.0.length() - 1;
        let mut place = key.hash(isolate) & mask;
        loop {
            match self.0.pair(place).0 {
                other if other == key.0 => return Ok(place),
                other if other.is_smi() => return Err(place),
                _ => place = (place + 1) & mask,
            }
        }
    }

    #[inline]
    pub fn get(self, isolate: &Isolate, key: WeakKey) -> Option<Value> {
        self.probe(isolate, key)
            .ok()
            .map(|place| self.0.pair(place).1)
    }

    pub fn remove(self, isolate: &Isolate, key: WeakKey) -> Option<Value> {
        let place = self.probe(isolate, key).ok()?;
        let value = self.0.pair(place).1;
        self.0.set_pair(place, Value::HOLE, Value::HOLE);
        Some(value)
    }

    /// Gives the table to use from now on.
    #[inline]
    pub fn insert(mut self, isolate: &mut Isolate, key: WeakKey, value: Value) -> JsResult<Self> {
        if self.0.used() as u32 >= self.0.length() / 8 * 5 {
            self = self.rebuilt(isolate)?;
        }
        self.put(isolate, key, value);
        Ok(self)
    }

    #[inline]
    fn put(self, isolate: &Isolate, key: WeakKey, value: Value) {
        let place = self.probe(isolate, key).unwrap_or_else(|empty| {
            self.0.set_used(self.0.used() + 1);
            empty
        });
        self.0.set_pair(place, key.0, value);
    }

    fn entries(self) -> impl Iterator<Item = (Value, Value)> {
        let pairs = (0..self.0.length()).map(move |place| self.0.pair(place));
        pairs.filter(|(key, _)| !key.is_smi() && !key.is_hole())
    }

    #[inline(never)]
    fn rebuilt(self, isolate: &mut Isolate) -> JsResult<Self> {
        let capacity = (2 * self.entries().count() as u32)
            .next_power_of_two()
            .max(LEAST_CAPACITY);
        if capacity > MOST_CAPACITY {
            return Err(isolate.range_error("Weak collection maximum size exceeded"));
        }
        isolate.reserve_memory(8 * capacity as usize)?;
        let table = Self(isolate.allocate_zeroed(capacity, Generation::Young));
        self.entries()
            .for_each(|(key, value)| table.put(isolate, WeakKey(key), value));
        Ok(table)
    }
}
