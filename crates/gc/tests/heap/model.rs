//! An object model for tests: a shape, a kind and length, an untagged identity, and slots.

use std::cell::RefCell;

use upshift_gc::*;

pub const HEADER: usize = 12;
pub const IMMORTAL_SHAPE: u32 = 65;
pub const TOMBSTONE: u32 = 129;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Strong,
    Weak,
    /// Pairs of a key and a value.
    Ephemerons,
}

thread_local! {
    /// The identities of the objects that were finalized.
    pub static FINALIZED: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub fn read(address: usize) -> u32 {
    // SAFETY: tests pass addresses of live objects.
    unsafe { (address as *const u32).read() }
}

#[inline]
pub fn write(address: usize, value: u32) {
    // SAFETY: as in `read`.
    unsafe { (address as *mut u32).write(value) }
}

/// The address of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object(pub usize);

impl Object {
    #[inline]
    pub fn tagged(self) -> u32 {
        self.0 as u32 + 1
    }

    #[inline]
    pub fn length(self) -> usize {
        read(self.0 + 4) as usize >> 3
    }

    #[inline]
    pub fn size(self) -> usize {
        HEADER + 4 * self.length()
    }

    pub fn identity(self) -> u32 {
        read(self.0 + 8)
    }

    #[inline]
    pub fn slot(self, index: usize) -> usize {
        self.0 + HEADER + 4 * index
    }

    pub fn get(self, index: usize) -> u32 {
        read(self.slot(index))
    }

    #[inline]
    pub fn set(self, index: usize, value: u32) {
        write(self.slot(index), value);
        // SAFETY: tests pass live objects.
        unsafe { write_barrier(self.slot(index), value) };
    }

    pub fn is_young(self) -> bool {
        // SAFETY: as in `set`.
        unsafe { is_young(self.0) }
    }

    #[inline]
    pub fn write_header(self, shape: u32, kind: Kind, length: usize, identity: u32) {
        write(self.0, shape);
        write(self.0 + 4, (length as u32) << 3 | (kind as u32) << 1);
        write(self.0 + 8, identity);
    }
}

pub struct Model;

// SAFETY: the header describes the object exactly.
unsafe impl ObjectModel for Model {
    const TOMBSTONE: u32 = TOMBSTONE;

    #[inline]
    unsafe fn size(object: usize) -> usize {
        Object(object).size()
    }

    #[inline(always)]
    unsafe fn trace(address: usize, tracer: &mut impl Tracer) -> usize {
        let object = Object(address);
        let length = object.length();
        match read(address + 4) >> 1 & 3 {
            0 => tracer.slots(object.slot(0), object.slot(length)),
            1 => (0..length).for_each(|index| tracer.weak_slot(object.slot(index))),
            _ => (0..length / 2).for_each(|pair| {
                tracer.ephemeron(object.slot(2 * pair), object.slot(2 * pair + 1))
            }),
        }
        HEADER + 4 * length
    }

    unsafe fn finalize(object: usize) -> usize {
        FINALIZED.with_borrow_mut(|finalized| finalized.push(Object(object).identity()));
        1
    }
}

#[derive(Default)]
pub struct TestRoots {
    pub precise: Vec<u32>,
    pub by_value: Vec<u32>,
    pub words: Vec<usize>,
    /// An off-heap weak table: identities and values.
    pub table: Vec<(u32, u32)>,
    pub samples: Vec<(Generation, bool)>,
}

// SAFETY: the slots hold valid values, and stay in place during a collection.
unsafe impl Roots for TestRoots {
    fn trace(&mut self, _: Collection, tracer: &mut impl Tracer) {
        self.precise
            .iter_mut()
            .for_each(|root| tracer.slot(&raw mut *root as usize));
        self.by_value
            .iter()
            .for_each(|&value| tracer.old_value(value));
    }

    fn conservative_ranges(&mut self, scan: &mut impl FnMut(&[usize])) {
        scan(&self.words);
    }

    fn sweep(&mut self, liveness: &Liveness) {
        self.table
            .retain_mut(|(_, value)| liveness.new_value(*value).map(|new| *value = new).is_some());
    }

    fn sampled(&mut self, _: u32, generation: Generation, survived: bool) {
        self.samples.push((generation, survived));
    }
}

pub struct World {
    pub heap: Heap<Model>,
    pub roots: TestRoots,
}

impl World {
    pub fn new(options: Options) -> Self {
        let heap = Heap::new(options).unwrap();
        Self {
            heap,
            roots: TestRoots::default(),
        }
    }

    /// A heap that verifies and poisons.
    pub fn checked() -> Self {
        Self::new(Options {
            verify: true,
            poison: true,
            ..Options::default()
        })
    }

    #[inline]
    pub fn allocate(
        &self,
        generation: Generation,
        kind: Kind,
        length: usize,
        identity: u32,
    ) -> Object {
        let object = Object(
            self.heap
                .try_allocate(HEADER + 4 * length, generation)
                .unwrap(),
        );
        object.write_header(IMMORTAL_SHAPE, kind, length, identity);
        (0..length).for_each(|index| write(object.slot(index), 0));
        object
    }

    #[inline]
    pub fn young(&self, length: usize) -> Object {
        self.allocate(Generation::Young, Kind::Strong, length, 0)
    }

    pub fn object(&self, value: u32) -> Object {
        Object(self.heap.base() + value as usize - 1)
    }

    pub fn root(&self, index: usize) -> Object {
        self.object(self.roots.precise[index])
    }

    pub fn collect(&mut self, collection: Collection) {
        // SAFETY: objects are initialised as they are allocated, and tests keep their roots.
        unsafe { self.heap.collect(collection, None, &mut self.roots) };
    }

    #[inline]
    pub fn collect_if_requested(&mut self) {
        while let Some(collection) = self.heap.requested_collection() {
            self.collect(collection);
        }
    }
}
