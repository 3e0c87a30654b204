//! The heap verifier. It finds a missing barrier or root at the next collection, rather than at
//! some later use of the freed memory.

use super::mark::Marker;
use crate::cage::{Cage, block_range, flag, is_pointer};
use crate::layout::{BLOCK_SIZE, EMBEDDER_SIZE, HEAP_START};
use crate::space::{Spaces, Span, objects_in};
use crate::{Collection, ObjectModel, Roots, Tracer};

/// What the old slots held when they were last verified during this marking, from the heap's start
/// on. Each word is inverted, so that zero means unknown.
#[derive(Default)]
pub(super) struct EarlierValues(Vec<u32>);

impl EarlierValues {
    fn replace(&mut self, slot: u32, value: u32) -> Option<u32> {
        let index = (slot as usize - HEAP_START) / 4;
        self.0.resize(self.0.len().max(index + 1), 0);
        Some(!std::mem::replace(&mut self.0[index], !value)).filter(|&earlier| earlier != u32::MAX)
    }
}

/// What a marking that is under way adds to the checks.
pub(super) struct Marking<'a> {
    pub marker: &'a Marker,
    pub earlier: &'a mut EarlierValues,
    /// The program has run since the last verification, and not the collector.
    pub has_program_run: bool,
}

/// Panics unless every reachable slot points at an object, and is remembered if it needs to be.
pub(super) fn verify<M: ObjectModel>(
    spaces: &mut Spaces,
    mut marking: Option<Marking>,
    hits: &[Span],
    roots: &mut impl Roots,
) {
    let cage = spaces.cage;
    if let Some(Marking {
        earlier,
        has_program_run: false,
        ..
    }) = &mut marking
    {
        // What is out of reach now may have been changed by the collector, and be hit again later.
        earlier.0.clear();
    }
    let mut untraced = OffsetSet::new(spaces);
    (marking.iter().flat_map(|marking| marking.marker.pending()))
        .for_each(|object| untraced.insert(object));
    let mut verifier = Verifier {
        cage,
        objects: all_objects::<M>(spaces),
        visited: OffsetSet::new(spaces),
        stack: Vec::new(),
        holder: None,
        is_holder_traced: false,
        marking,
    };
    hits.iter()
        .for_each(|object| verifier.visit(object.start + 1, 0));
    roots.trace(Collection::Major, &mut verifier);
    while let Some(object) = verifier.stack.pop() {
        verifier.holder = Some(object);
        verifier.is_holder_traced = cage.is_reached(object) && !untraced.contains(object);
        let (address, shape) = (cage.address(object), cage.load(object));
        verifier.check(is_pointer(shape), "is no shape", shape, address);
        verifier.old_value(shape);
        verifier.slot(address);
        // SAFETY: `visit` has checked that this is an object.
        let (traced, size) = unsafe { (M::trace(address, &mut verifier), M::size(address)) };
        assert_eq!(
            traced, size,
            "`trace` and `size` disagree on the object at {object:#x}"
        );
    }
}

fn all_objects<M: ObjectModel>(spaces: &mut Spaces) -> OffsetSet {
    let cage = spaces.cage;
    let mut objects = OffsetSet::new(spaces);
    for span in spaces.old.spans(cage).chain(&spaces.young.log.spans) {
        for object in objects_in::<M>(cage, span.clone()) {
            let fits = !object.is_empty() && object.end <= span.end;
            assert!(
                fits,
                "heap verification: the object at {object:#x?} has a wrong size"
            );
            objects.insert(object.start);
        }
    }
    for block in spaces.old_blocks() {
        let mut rest = block_range(block);
        while !rest.is_empty()
            && let Some(object) = cage.previous_mark(rest.end - 1)
        {
            objects.insert(object);
            rest.end = object;
        }
    }
    spaces
        .large
        .starts()
        .for_each(|object| objects.insert(object));
    objects
}

struct OffsetSet(Vec<u64>);

impl OffsetSet {
    fn new(spaces: &Spaces) -> Self {
        Self(vec![0; spaces.blocks.opened().len() * BLOCK_SIZE / 256])
    }

    fn position(offset: u32) -> (usize, u64) {
        ((offset as usize - HEAP_START) / 256, 1 << (offset / 4 % 64))
    }

    fn insert(&mut self, offset: u32) {
        let (index, bit) = Self::position(offset);
        self.0[index] |= bit;
    }

    fn contains(&self, offset: u32) -> bool {
        let (index, bit) = Self::position(offset);
        offset.is_multiple_of(4) && self.0.get(index).is_some_and(|word| word & bit != 0)
    }
}

struct Verifier<'a> {
    cage: Cage,
    objects: OffsetSet,
    visited: OffsetSet,
    stack: Vec<u32>,
    /// The object being traced, or none for the roots.
    holder: Option<u32>,
    /// The marker is done with the holder, and finds nothing more in it without the barrier.
    is_holder_traced: bool,
    marking: Option<Marking<'a>>,
}

impl Verifier<'_> {
    fn check(&self, condition: bool, problem: &str, value: u32, slot: usize) {
        if condition {
            return;
        }
        let place = match self.holder {
            Some(object) => format!(
                "at byte {} of the object at {object:#x} with shape {:#x}",
                slot.saturating_sub(self.cage.address(object)),
                self.cage.load(object),
            ),
            None => format!("in the root at {slot:#x}"),
        };
        panic!("heap verification: {value:#x} {place} {problem}");
    }

    fn visit(&mut self, value: u32, slot: usize) {
        if !is_pointer(value) || value < EMBEDDER_SIZE as u32 {
            return;
        }
        let object = value - 1;
        let is_object = object >= HEAP_START as u32 && self.objects.contains(object);
        self.check(is_object, "points at no object", value, slot);
        if !self.visited.contains(object) {
            self.visited.insert(object);
            self.stack.push(object);
        }
    }

    /// Checks a slot of either strength, and gives its value.
    fn any_slot(&mut self, slot: usize) -> u32 {
        let cage = self.cage;
        // SAFETY: the model and the embedder report readable slots.
        let value = unsafe { (slot as *const u32).read() };
        self.visit(value, slot);
        if let Some(holder) = self.holder {
            let is_inside = cage.address(slot as u32) == slot;
            self.check(is_inside, "is in a slot outside the cage", value, slot);
            if !cage.is_young(holder) {
                let was_written = self.marking.as_mut().is_some_and(|marking| {
                    let earlier = marking.earlier.replace(slot as u32, value);
                    marking.has_program_run && earlier.is_some_and(|earlier| earlier != value)
                });
                if is_pointer(value)
                    && cage.is_watched(value)
                    && (was_written || cage.is_young(value))
                {
                    let is_remembered = cage.is_remembered(slot as u32);
                    self.check(is_remembered, "missed the write barrier", value, slot);
                }
            }
        }
        value
    }
}

impl Tracer for Verifier<'_> {
    fn slot(&mut self, slot: usize) {
        let (cage, value) = (self.cage, self.any_slot(slot));
        if self.is_holder_traced && is_pointer(value) && cage.flags_at(value) & flag::OLD != 0 {
            let is_known = cage.is_reached(value) || cage.is_remembered(slot as u32);
            self.check(is_known, "is hidden from the marker", value, slot);
        }
    }

    fn weak_slot(&mut self, slot: usize) {
        self.any_slot(slot);
    }

    fn ephemeron(&mut self, key_slot: usize, value_slot: usize) {
        self.any_slot(key_slot);
        self.any_slot(value_slot);
    }

    fn old_value(&mut self, value: u32) {
        let is_young = is_pointer(value) && self.cage.is_young(value);
        self.check(!is_young, "must be old", value, 0);
        self.visit(value, 0);
    }
}
