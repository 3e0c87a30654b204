//! The hash table of a `Map` or a `Set`, which keeps entries in the order of their insertion.
//!
//! It is Tyler Close's deterministic table: entries are appended to an array, and buckets chain
//! through them. Deleting leaves a gap, and a full table is copied without its gaps into a new one.
//! An iterator that still has the old table counts the entries before its position, and so finds
//! its place in the new. The words are laid out in [`upshift_abi::layout::ordered_table`].

use upshift_abi::layout::ordered_table::*;

use crate::*;

const LEAST_CAPACITY: u32 = 4;
const MOST_CAPACITY: u32 = 1 << 24;

/// `WIDTH` is the number of words in an entry. A position is the index of an entry's first word.
#[derive(Clone, Copy)]
pub struct OrderedTable<const WIDTH: u32>(pub FixedArray);

pub type MapTable = OrderedTable<MAP_WIDTH>;
pub type SetTable = OrderedTable<SET_WIDTH>;

/// A key in the form that tables hold it in, with its hash.
#[derive(Clone, Copy)]
pub struct HashedKey {
    pub value: Value,
    hash: u32,
}

#[inline(always)]
fn scramble(bits: u64) -> u32 {
    ((bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34) as u32
}

impl HashedKey {
    #[inline(always)]
    pub fn new(isolate: &Isolate, value: Value) -> Self {
        let hash = if let Some(integer) = value.as_smi() {
            hash_smi(integer)
        } else if let Some(string) = value.as_string() {
            string.hash(isolate)
        } else if let Some(object) = value.as_object() {
            object.identity_hash(isolate) as u32
        } else {
            return Self::of_rare(isolate, value);
        };
        Self { value, hash }
    }

    fn of_rare(isolate: &Isolate, value: Value) -> Self {
        let hash = match value.variant() {
            Variant::Number(number) if number.is_nan() => 0,
            Variant::Number(number) => match number as i32 {
                integer @ upshift_abi::SMI_MIN..=upshift_abi::SMI_MAX
                    if f64::from(integer) == number =>
                {
                    return Self::new(isolate, Value::smi(integer));
                }
                _ => scramble(number.to_bits()),
            },
            Variant::Symbol(symbol) => symbol.hash() as u32 & HASH_MASK,
            Variant::BigInt(bigint) => bigint.iter().fold(bigint.is_negative(), |hash, word| {
                scramble(word.wrapping_add(u64::from(hash) << 17))
            }),
            _ => scramble(value.tagged().0.into()),
        };
        Self { value, hash }
    }
}

impl<const WIDTH: u32> OrderedTable<WIDTH> {
    /// A table with no room, since many collections stay empty.
    #[inline]
    pub fn new(isolate: &Isolate) -> Self {
        Self::with_capacity(isolate, 0)
    }

    /// The capacity is 0 or a power of two.
    #[inline]
    fn with_capacity(isolate: &Isolate, capacity: u32) -> Self {
        let buckets = capacity.max(1);
        let table = Self(FixedArray::filled(
            isolate,
            HEADER + capacity * WIDTH + buckets,
            Value::ZERO,
        ));
        table.set_word(END, HEADER);
        table.set_word(FIRST, HEADER);
        table.set_word(BUCKET_MASK, buckets - 1);
        table
    }

    #[inline(always)]
    fn word(self, index: u32) -> u32 {
        self.0.get(index).tagged().0 >> 1
    }

    #[inline(always)]
    fn set_word(self, index: u32, word: u32) {
        self.0.set(index, Value::smi(word as i32));
    }

    #[inline(always)]
    fn bucket(self, hash: u32) -> u32 {
        self.0.length() - 1 - (hash & self.word(BUCKET_MASK))
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.word(COUNT)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn key_at(self, position: u32) -> Value {
        self.0.get(position + KEY)
    }

    /// In a set, the value is the key.
    #[inline(always)]
    pub fn value_at(self, position: u32) -> Value {
        self.0.get(position + WIDTH - 1)
    }

    /// The positions of the entries, for as long as the table does not change.
    pub fn positions(self) -> impl Iterator<Item = u32> {
        let mut next = self.word(FIRST);
        std::iter::from_fn(move || {
            self.live_from(next)
                .inspect(|position| next = position + WIDTH)
        })
    }

    /// The first entry at or after a position.
    #[inline(always)]
    fn live_from(self, mut position: u32) -> Option<u32> {
        while position < self.word(END) {
            if self.0.get(position + HASH) != Value::smi(DELETED) {
                return Some(position);
            }
            position += WIDTH;
        }
        None
    }

    /// The position of the key's entry, and the word that links to it.
    #[inline(always)]
    fn find_link(self, isolate: &Isolate, key: HashedKey) -> Option<(u32, u32)> {
        let mut link = self.bucket(key.hash);
        loop {
            let position = Some(self.word(link)).filter(|&position| position != 0)?;
            let other = self.key_at(position);
            if other == key.value
                || self.word(position + HASH) == key.hash && is_same_key(isolate, other, key.value)
            {
                return Some((position, link));
            }
            link = position + NEXT;
        }
    }

    #[inline(always)]
    pub fn find(self, isolate: &Isolate, key: HashedKey) -> Option<u32> {
        self.find_link(isolate, key).map(|(position, _)| position)
    }

    /// Adds an entry, or changes its value. Gives the table to use from now on.
    #[inline(always)]
    pub fn insert(mut self, isolate: &mut Isolate, key: HashedKey, value: Value) -> JsResult<Self> {
        if let Some(position) = self.find(isolate, key) {
            if WIDTH == MAP_WIDTH {
                self.0.set(position + VALUE, value);
            }
            return Ok(self);
        }
        if self.word(END) + WIDTH > self.bucket(u32::MAX) {
            self = self.make_room(isolate)?;
        }
        self.append(key, value);
        Ok(self)
    }

    #[inline(always)]
    fn append(self, key: HashedKey, value: Value) {
        let (position, bucket) = (self.word(END), self.bucket(key.hash));
        self.set_word(position + HASH, key.hash);
        self.set_word(position + NEXT, self.word(bucket));
        self.0.set(position + KEY, key.value);
        if WIDTH == MAP_WIDTH {
            self.0.set(position + VALUE, value);
        }
        self.set_word(bucket, position);
        self.set_word(END, position + WIDTH);
        self.set_word(COUNT, self.len() + 1);
    }

    #[inline(never)]
    fn make_room(self, isolate: &mut Isolate) -> JsResult<Self> {
        // Copying is most of the cost of filling a table, so those of a middling size grow faster.
        let spare = if (16..1024).contains(&self.len()) {
            self.len() + 1
        } else {
            self.len() / 2
        };
        let capacity = (self.len() + spare).next_power_of_two().max(LEAST_CAPACITY);
        if capacity > MOST_CAPACITY {
            let name = if WIDTH == MAP_WIDTH { "Map" } else { "Set" };
            return Err(isolate.range_error(format!("{name} maximum size exceeded")));
        }
        isolate.reserve_memory(4 * (capacity * (WIDTH + 1)) as usize)?;
        Ok(self.hand_over(isolate, self.compacted(isolate, capacity)))
    }

    fn compacted(self, isolate: &Isolate, capacity: u32) -> Self {
        let table = Self::with_capacity(isolate, capacity);
        for position in self.positions() {
            let (value, hash) = (self.key_at(position), self.word(position + HASH));
            table.append(HashedKey { value, hash }, self.value_at(position));
        }
        table
    }

    /// Another table with the same entries.
    pub fn copy(self, isolate: &Isolate) -> Self {
        self.compacted(isolate, self.len().next_power_of_two())
    }

    /// Tells any iterators where the entries have gone.
    fn hand_over(self, isolate: &Isolate, successor: Self) -> Self {
        if !self.0.get(VIEW).is_smi() {
            self.0.set(SUCCESSOR, successor.view(isolate));
        }
        successor
    }

    /// If the key is there, removes it and gives the table to use from now on.
    #[inline]
    pub fn remove(self, isolate: &Isolate, key: HashedKey) -> Option<Self> {
        let (position, link) = self.find_link(isolate, key)?;
        self.set_word(link, self.word(position + NEXT));
        self.0.set(position + HASH, Value::smi(DELETED));
        self.0.set(position + KEY, Value::ZERO);
        self.0.set(position + WIDTH - 1, Value::ZERO);
        self.set_word(COUNT, self.len() - 1);
        // So a queue or a cache finds its oldest entry at once.
        if position == self.word(FIRST) {
            self.set_word(FIRST, self.positions().next().unwrap_or(self.word(END)));
        }
        let capacity = self.word(BUCKET_MASK) + 1;
        if capacity > 64 && self.len() < capacity / 16 {
            return Some(self.hand_over(isolate, self.compacted(isolate, capacity / 4)));
        }
        Some(self)
    }

    /// Gives the empty table to use from now on.
    #[must_use]
    pub fn cleared(self, isolate: &Isolate) -> Self {
        self.set_word(END, HEADER);
        self.hand_over(isolate, Self::new(isolate))
    }

    /// An object whose elements are the table's words, for iterators written in JavaScript.
    pub fn view(self, isolate: &Isolate) -> Object {
        self.0.get(VIEW).as_object().unwrap_or_else(|| {
            let shape = Shape::root(isolate, Value::NULL, Blueprint::new(InstanceType::Object));
            let view = Object::allocate(isolate, shape);
            view.set_elements(self.0.into());
            self.0.set(VIEW, view);
            view
        })
    }

    /// The position in this table's successor that stands for one in this table.
    pub fn moved_position(self, position: u32) -> u32 {
        HEADER
            + WIDTH
                * self
                    .positions()
                    .take_while(|&earlier| earlier < position)
                    .count() as u32
    }

    /// Visits the keys while scripts may change the collection.
    pub fn live_keys(self, isolate: &Isolate) -> impl Iterator<Item = Value> + use<WIDTH> {
        self.view(isolate);
        let (mut table, mut next) = (self, HEADER);
        std::iter::from_fn(move || {
            let position;
            (table, position) = table.resume(next)?;
            next = position + WIDTH;
            Some(table.key_at(position))
        })
    }

    /// The current table, and the entry in it that an iterator at this position comes to next.
    #[inline(always)]
    fn resume(mut self, mut position: u32) -> Option<(Self, u32)> {
        while let Some(view) = self.0.get(SUCCESSOR).as_object() {
            (self, position) = (
                Self(view.elements().expect()),
                self.moved_position(position),
            );
        }
        Some((self, self.live_from(position)?))
    }
}

macro_rules! iterator_step {
    ($iterator:ident, $width:ident) => {
        impl $iterator {
            /// What its `next` does, for Rust code.
            #[inline(always)]
            pub fn step(self, isolate: &Isolate) -> Option<Value> {
                let table =
                    OrderedTable::<$width>(self.iterated().as_object()?.elements().expect());
                let Some((table, position)) = table.resume(self.index().as_smi()? as u32) else {
                    self.set_iterated(Value::UNDEFINED);
                    return None;
                };
                if self.iterated() != table.0.get(VIEW) {
                    self.set_iterated(table.0.get(VIEW));
                }
                self.set_index(Value::smi((position + $width) as i32));
                let entry = [table.key_at(position), table.value_at(position)];
                let part = entry.get(self.kind() as usize).copied();
                Some(part.unwrap_or_else(|| Array::from_values(isolate, &entry).into()))
            }
        }
    };
}

iterator_step!(MapIterator, MAP_WIDTH);
iterator_step!(SetIterator, SET_WIDTH);

#[inline(never)]
fn is_same_key(isolate: &Isolate, left: Value, right: Value) -> bool {
    left.same_value_zero(isolate, right)
}

impl Map {
    #[inline(always)]
    pub fn entries(self) -> MapTable {
        OrderedTable(self.table())
    }
}

impl Set {
    #[inline(always)]
    pub fn entries(self) -> SetTable {
        OrderedTable(self.table())
    }
}
