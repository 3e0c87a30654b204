//! Hash tables for named properties and for sparse elements.
//!
//! Linear probing suits generated code, and deleting by shifting entries back leaves no tombstones,
//! so an object used as a queue stays fast. Each named entry records its place in the order.

use upshift_abi::{Details, cage, layout};
use upshift_gc::Generation;

use crate::heap::types::{Layout, read, write, write_old};
use crate::{Dictionary, ElementDictionary, Isolate, JsResult, Value};

const MIN_CAPACITY: u32 = 4;

/// The position of an entry, until the table next changes.
#[derive(Clone, Copy, Debug)]
pub struct Entry(u32);

/// A table from a non-zero word to a value and its details.
pub trait Table: Layout {
    #[inline(always)]
    fn capacity(self) -> u32 {
        read::<u32>(self, layout::Dictionary::length) >> 1
    }

    #[inline(always)]
    fn len(self) -> u32 {
        read(self, layout::Dictionary::count)
    }

    fn is_empty(self) -> bool {
        self.len() == 0
    }

    fn with_room_for(isolate: &Isolate, count: u32) -> Self {
        let capacity = (count + count / 2 + 1)
            .next_power_of_two()
            .max(MIN_CAPACITY);
        let table: Self = isolate.allocate_zeroed(capacity, Generation::Young);
        write(table, layout::Dictionary::shift, 32 - capacity.ilog2());
        table
    }

    #[inline(always)]
    fn key_at(self, entry: Entry) -> u32 {
        read(self, offset(self, entry))
    }

    #[inline(always)]
    fn set_key_at(self, entry: Entry, key: u32) {
        write(self, offset(self, entry), key);
    }

    #[inline(always)]
    fn value_at(self, entry: Entry) -> Value {
        read(self, offset(self, entry) + 4)
    }

    #[inline(always)]
    fn details_at(self, entry: Entry) -> Details {
        Details::from_bits_retain(read(self, offset(self, entry) + 8))
    }

    #[inline(always)]
    fn set_at(self, entry: Entry, value: Value, details: Details) {
        write(self, offset(self, entry) + 4, value);
        write(self, offset(self, entry) + 8, details.bits());
    }

    #[inline(always)]
    fn find(self, key: u32) -> Option<Entry> {
        let entry = probe(self, key);
        (self.key_at(entry) != 0).then_some(entry)
    }

    fn entries(self) -> impl Iterator<Item = Entry> {
        (0..self.capacity())
            .map(Entry)
            .filter(move |&entry| self.key_at(entry) != 0)
    }

    /// Makes sure that the memory limit allows the next `insert`.
    #[inline]
    fn reserve_entry(self, isolate: &mut Isolate) -> JsResult<()> {
        let count = self.len() + 1;
        match count + count / 2 > self.capacity() {
            true => isolate.reserve_memory(2 * self.capacity() as usize * Self::ITEM_SIZE),
            false => Ok(()),
        }
    }

    /// Adds a key that is not there. Gives the table to use from now on.
    #[must_use]
    #[inline]
    fn insert(self, isolate: &Isolate, key: u32, value: Value, details: Details) -> Self {
        let count = self.len() + 1;
        let table = if count + count / 2 > self.capacity() {
            resize(isolate, self, count)
        } else {
            self
        };
        place(table, key, value, details);
        write(table, layout::Dictionary::count, count);
        table
    }

    /// Gives the table to use from now on.
    #[must_use]
    fn remove(self, isolate: &Isolate, entry: Entry) -> Self {
        let mask = self.capacity() - 1;
        let mut gap = entry;
        let mut next = Entry((gap.0 + 1) & mask);
        while self.key_at(next) != 0 {
            let from_home = next.0.wrapping_sub(home(self, self.key_at(next))) & mask;
            if from_home >= next.0.wrapping_sub(gap.0) & mask {
                self.set_key_at(gap, self.key_at(next));
                self.set_at(gap, self.value_at(next), self.details_at(next));
                gap = next;
            }
            next = Entry((next.0 + 1) & mask);
        }
        write(self, offset(self, gap), 0u32);
        self.set_at(gap, Value::ZERO, Details::empty());
        let count = self.len() - 1;
        write(self, layout::Dictionary::count, count);
        if self.capacity() > 32 && count < self.capacity() / 8 {
            resize(isolate, self, count)
        } else {
            self
        }
    }
}

impl Table for Dictionary {
    /// These keys are names, and so references.
    #[inline(always)]
    fn set_key_at(self, entry: Entry, key: u32) {
        write_old(self, offset(self, entry), key);
    }
}

impl Table for ElementDictionary {}

#[inline(always)]
fn offset<T: Table>(table: T, entry: Entry) -> i32 {
    assert!(entry.0 < table.capacity());
    (T::SIZE + entry.0 as usize * T::ITEM_SIZE) as i32
}

#[inline(always)]
fn home(table: impl Table, key: u32) -> u32 {
    key.wrapping_mul(cage::HASH_MULTIPLIER) >> read::<u32>(table, layout::Dictionary::shift)
}

/// The entry with the key, or the empty one where it would go.
#[inline(always)]
fn probe(table: impl Table, key: u32) -> Entry {
    let mut entry = Entry(home(table, key));
    while table.key_at(entry) != key && table.key_at(entry) != 0 {
        entry = Entry((entry.0 + 1) & (table.capacity() - 1));
    }
    entry
}

#[inline]
fn place(table: impl Table, key: u32, value: Value, details: Details) {
    let entry = probe(table, key);
    table.set_key_at(entry, key);
    table.set_at(entry, value, details);
}

#[inline(never)]
fn resize<T: Table>(isolate: &Isolate, old: T, count: u32) -> T {
    let new = T::with_room_for(isolate, count);
    for field in [
        layout::Dictionary::hash,
        layout::Dictionary::count,
        layout::Dictionary::next_order,
    ] {
        write(new, field, read::<u32>(old, field));
    }
    for entry in old.entries() {
        place(
            new,
            old.key_at(entry),
            old.value_at(entry),
            old.details_at(entry),
        );
    }
    new
}

impl Dictionary {
    /// The most properties that one object can have.
    pub(crate) const MOST_ENTRIES: u32 = Details::MAX_ORDER / 4 * 3;

    /// The entries in the order in which they were added.
    pub fn ordered(self) -> Vec<Entry> {
        const GAP: u32 = u32::MAX;
        // Unless many were deleted, the orders are nearly all the numbers up to the next one.
        if self.next_order() <= 4 * self.count() {
            let mut entries = vec![Entry(GAP); self.next_order() as usize];
            for entry in self.entries() {
                entries[self.details_at(entry).order() as usize] = entry;
            }
            entries.retain(|entry| entry.0 != GAP);
            return entries;
        }
        let mut entries: Vec<_> = self
            .entries()
            .map(|entry| (self.details_at(entry).order(), entry))
            .collect();
        entries.sort_unstable_by_key(|&(order, _)| order);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    #[must_use]
    #[inline]
    pub(crate) fn append(
        self,
        isolate: &Isolate,
        key: u32,
        value: Value,
        details: Details,
    ) -> Self {
        if self.next_order() == Details::MAX_ORDER {
            for (order, entry) in (0..).zip(self.ordered()) {
                self.set_at(
                    entry,
                    self.value_at(entry),
                    self.details_at(entry).with_order(order),
                );
            }
            self.set_next_order(self.count());
        }
        let order = self.next_order();
        self.set_next_order(order + 1);
        self.insert(isolate, key, value, details.with_order(order))
    }
}
