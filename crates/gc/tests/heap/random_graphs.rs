//! Random operations on a heap and on a plain graph, which must agree after every collection:
//! on contents always, and after a major collection on exactly which objects are left.

use std::collections::{BTreeMap, BTreeSet};

use upshift_gc::{Collection, Generation, forget_slots, write_barrier_range};

use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    Immediate(u32),
    Node(u32),
}

struct Node {
    kind: Kind,
    shape: Value,
    slots: Vec<Value>,
    finalizable: bool,
}

struct Simulation {
    world: World,
    random: u64,
    /// Indexed by identity.
    nodes: Vec<Node>,
    /// The objects that the mutator may use: reachable at the last collection, or new.
    usable: Vec<(u32, Object)>,
    roots: Vec<Value>,
    pinned: Vec<(u32, Object)>,
    finalized: BTreeSet<u32>,
}

impl Simulation {
    fn below(&mut self, limit: usize) -> usize {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        (self.random >> 16) as usize % limit
    }

    fn pick(&mut self) -> (u32, Object) {
        let index = self.below(self.usable.len());
        self.usable[index]
    }

    fn pick_value(&mut self) -> (Value, u32) {
        if self.below(8) == 0 {
            let integer = self.random as u32 & !1;
            return (Value::Immediate(integer), integer);
        }
        let (identity, object) = self.pick();
        (Value::Node(identity), object.tagged())
    }

    fn allocate(&mut self) {
        let length = match self.below(200) {
            0 => 4000 + self.below(14_000),
            1..=8 => self.below(2000),
            _ => self.below(12),
        } & !1;
        let kind = [Kind::Weak, Kind::Ephemerons]
            .get(self.below(8))
            .map_or(Kind::Strong, |&kind| kind);
        let generation = if self.below(5) == 0 {
            Generation::Old
        } else {
            Generation::Young
        };
        let identity = self.nodes.len() as u32;
        let object = self.world.allocate(generation, kind, length, identity);
        self.usable.push((identity, object));
        let mut shape = Value::Immediate(IMMORTAL_SHAPE);
        let (other, candidate) = self.pick();
        if !candidate.is_young() && self.below(4) == 0 {
            write(object.0, candidate.tagged());
            shape = Value::Node(other);
        }
        let finalizable = self.below(3) == 0;
        if finalizable {
            // SAFETY: the object is new.
            unsafe { self.world.heap.register_finalizer(object.0) };
        }
        self.world.roots.table.push((identity, object.tagged()));
        let slots = vec![Value::Immediate(0); length];
        self.nodes.push(Node {
            kind,
            shape,
            slots,
            finalizable,
        });
    }

    fn store(&mut self) {
        let (identity, object) = self.pick();
        if object.length() > 0 {
            let index = self.below(object.length());
            let (value, word) = self.pick_value();
            object.set(index, word);
            self.nodes[identity as usize].slots[index] = value;
        }
    }

    fn reverse(&mut self) {
        let (identity, object) = self.pick();
        let words: Vec<u32> = (0..object.length())
            .rev()
            .map(|index| object.get(index))
            .collect();
        words
            .iter()
            .enumerate()
            .for_each(|(index, &word)| write(object.slot(index), word));
        // SAFETY: these are the object's slots.
        unsafe { write_barrier_range(object.slot(0), object.slot(words.len())) };
        self.nodes[identity as usize].slots.reverse();
    }

    fn shrink(&mut self) {
        let (identity, object) = self.pick();
        let (old_size, length) = (object.size(), self.below(object.length() + 1));
        let node = &mut self.nodes[identity as usize];
        let length = if node.kind == Kind::Ephemerons {
            length & !1
        } else {
            length
        };
        node.slots.truncate(length);
        object.write_header(read(object.0), node.kind, length, identity);
        // SAFETY: the header has the new size.
        unsafe { self.world.heap.shrink(object.0, old_size, object.size()) };
    }

    /// Trims an object that only one root refers to, so that the root is all there is to update.
    fn trim(&mut self, root: usize) {
        let Value::Node(identity) = self.roots[root] else {
            return;
        };
        let object = self.world.root(root);
        if object.length() < 2 {
            let length = [40, 3000, 30_000][self.below(3)];
            let generation = [Generation::Young, Generation::Old][self.below(2)];
            return self.replace_queue(root, generation, length);
        }
        let most = [1, object.length()][self.below(2)];
        let count = 1 + self.below(most);
        let length = object.length() - count;
        // SAFETY: the header and the only reference are updated at once.
        let trimmed = Object(unsafe { self.world.heap.trim_left(object.0, 4 * count) });
        // SAFETY: the header takes the place of dropped slots.
        unsafe { forget_slots(trimmed.0, trimmed.slot(0)) };
        trimmed.write_header(IMMORTAL_SHAPE, Kind::Strong, length, identity);
        self.world.roots.precise[root] = trimmed.tagged();
        let slots = &mut self.nodes[identity as usize].slots;
        slots.drain(..count);
        for index in 0..length.min(6) {
            let (value, word) = self.pick_value();
            let index = if index % 2 == 0 {
                index
            } else {
                length - index
            };
            trimmed.set(index, word);
            self.nodes[identity as usize].slots[index] = value;
        }
    }

    fn replace_queue(&mut self, root: usize, generation: Generation, length: usize) {
        let identity = self.nodes.len() as u32;
        let object = self
            .world
            .allocate(generation, Kind::Strong, length, identity);
        // SAFETY: the object is new.
        unsafe { self.world.heap.register_finalizer(object.0) };
        self.nodes.push(Node {
            kind: Kind::Strong,
            shape: Value::Immediate(IMMORTAL_SHAPE),
            slots: vec![Value::Immediate(0); length],
            finalizable: true,
        });
        self.roots[root] = Value::Node(identity);
        self.world.roots.precise[root] = object.tagged();
    }

    fn choose_pins(&mut self) {
        let kept = self.below(self.pinned.len() + 1);
        self.pinned.truncate(kept);
        for _ in 0..self.below(8) {
            let pin = self.pick();
            self.pinned.push(pin);
        }
        self.world.roots.words.clear();
        for (_, object) in self.pinned.clone() {
            // Strictly inside, so that no neighbour is pinned and liveness stays exact.
            let address = object.0 + 1 + self.below(object.size() - 1);
            let word = [address, address << 32, address & 0xffff_ffff][self.below(3)];
            self.world.roots.words.push(word);
        }
    }

    fn reachable(&self, collection: Collection) -> BTreeSet<u32> {
        let mut live = BTreeSet::new();
        let mut stack = self.roots.clone();
        stack.extend(self.pinned.iter().map(|pin| Value::Node(pin.0)));
        let mut pairs = Vec::new();
        while !stack.is_empty() {
            while let Some(value) = stack.pop() {
                if let Value::Node(identity) = value
                    && live.insert(identity)
                {
                    let node = &self.nodes[identity as usize];
                    stack.push(node.shape);
                    match (collection, node.kind) {
                        (Collection::Minor | Collection::Finishing, _) | (_, Kind::Strong) => {
                            stack.extend(&node.slots)
                        }
                        (_, Kind::Ephemerons) => pairs.extend(node.slots.chunks(2)),
                        (_, Kind::Weak) => {}
                    }
                }
            }
            stack.extend(
                pairs
                    .extract_if(.., |pair| !is_dead(pair[0], &live))
                    .map(|pair| pair[1]),
            );
        }
        live
    }

    fn collect(&mut self, collection: Collection) {
        self.choose_pins();
        self.world.collect(collection);
        if collection == Collection::Finishing {
            self.adopt_cleared_references();
        }
        let live = self.reachable(collection);
        for &identity in &live {
            let node = &mut self.nodes[identity as usize];
            let (width, cleared) = if node.kind == Kind::Ephemerons {
                (2, TOMBSTONE)
            } else {
                (1, 0)
            };
            for entry in node
                .slots
                .chunks_mut(width)
                .filter(|entry| is_dead(entry[0], &live))
            {
                entry.fill(Value::Immediate(cleared));
            }
        }
        let found = self.compare_graphs();
        assert!(found.keys().eq(&live));

        for identity in FINALIZED.take() {
            assert!(!live.contains(&identity), "finalized while live");
            assert!(self.finalized.insert(identity), "finalized twice");
        }
        let table: BTreeMap<u32, u32> = self.world.roots.table.iter().copied().collect();
        let is_queue = |identity| self.roots[..QUEUES].contains(&Value::Node(identity));
        self.usable = found
            .into_iter()
            .filter(|&(identity, _)| !is_queue(identity))
            .collect();
        for (identity, object) in &self.usable {
            assert_eq!(table[identity], object.tagged());
        }
        if collection == Collection::Major {
            assert_eq!(table.len(), self.usable.len(), "garbage survived");
            for (identity, node) in (0..).zip(&self.nodes) {
                assert_eq!(
                    self.finalized.contains(&identity),
                    node.finalizable && !live.contains(&identity)
                );
            }
        }
        self.allocate();
    }

    /// Marking in steps may keep what is only weakly held. It must not clear a reference to more.
    fn adopt_cleared_references(&mut self) {
        let live = self.reachable(Collection::Major);
        let table: BTreeMap<u32, u32> = self.world.roots.table.iter().copied().collect();
        for (identity, node) in (0..).zip(&mut self.nodes) {
            let (width, cleared) = match node.kind {
                Kind::Strong => continue,
                Kind::Weak => (1, 0),
                Kind::Ephemerons => (2, TOMBSTONE),
            };
            if !table.contains_key(&identity) {
                continue;
            }
            for entry in node.slots.chunks_mut(width) {
                if matches!(entry[0], Value::Node(target) if !table.contains_key(&target)) {
                    assert!(is_dead(entry[0], &live), "a live object was freed");
                    entry.fill(Value::Immediate(cleared));
                }
            }
        }
    }

    fn compare_graphs(&self) -> BTreeMap<u32, Object> {
        let mut found = BTreeMap::new();
        let mut stack: Vec<_> = self
            .roots
            .iter()
            .copied()
            .zip(self.world.roots.precise.clone())
            .collect();
        stack.extend(
            self.pinned
                .iter()
                .map(|&(identity, object)| (Value::Node(identity), object.tagged())),
        );
        while let Some((value, word)) = stack.pop() {
            let Value::Node(identity) = value else {
                assert_eq!(value, Value::Immediate(word));
                continue;
            };
            let (object, node) = (self.world.object(word), &self.nodes[identity as usize]);
            assert_eq!(
                (object.identity(), object.length()),
                (identity, node.slots.len())
            );
            if let Some(earlier) = found.insert(identity, object) {
                assert_eq!(earlier, object, "copied twice");
                continue;
            }
            stack.push((node.shape, read(object.0)));
            stack.extend(
                node.slots
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| (value, object.get(index))),
            );
        }
        found
    }
}

fn is_dead(value: Value, live: &BTreeSet<u32>) -> bool {
    matches!(value, Value::Node(identity) if !live.contains(&identity))
}

/// The first roots hold the objects that get trimmed.
const QUEUES: usize = 3;
const ROOTS: usize = 64;

fn simulate(seed: u64, marks_in_steps: bool) {
    let mut simulation = Simulation {
        world: World::checked(),
        random: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        nodes: Vec::new(),
        usable: Vec::new(),
        roots: vec![Value::Immediate(0); ROOTS],
        pinned: Vec::new(),
        finalized: BTreeSet::new(),
    };
    simulation.world.roots.precise = vec![0; ROOTS];
    (0..QUEUES).for_each(|root| simulation.replace_queue(root, Generation::Young, 0));
    simulation.allocate();
    for _ in 0..25_000 {
        match simulation.below(1000) {
            0 => simulation.collect(Collection::Major),
            1..=4 => simulation.collect(Collection::Minor),
            5 if marks_in_steps => simulation.collect(Collection::Finishing),
            6..=9 if marks_in_steps => {
                let step = 1 << simulation.below(18);
                simulation.world.heap.start_marking(step);
            }
            5..25 => simulation.shrink(),
            25..40 => simulation.reverse(),
            40..60 => {
                let root = simulation.below(QUEUES);
                simulation.trim(root);
            }
            60..90 => {
                let root = QUEUES + simulation.below(ROOTS - QUEUES);
                (simulation.roots[root], simulation.world.roots.precise[root]) =
                    simulation.pick_value();
            }
            90..350 => simulation.allocate(),
            _ => simulation.store(),
        }
    }
    let Simulation {
        world,
        nodes,
        finalized,
        ..
    } = simulation;
    drop(world);
    let mut finalized: Vec<u32> = finalized.into_iter().chain(FINALIZED.take()).collect();
    finalized.sort_unstable();
    let registered = (0..).zip(&nodes).filter(|(_, node)| node.finalizable);
    assert!(registered.map(|(identity, _)| identity).eq(finalized));
}

#[test]
fn the_heap_agrees_with_a_plain_graph() {
    for seed in 1..=6 {
        println!("seed {seed}");
        simulate(seed, false);
    }
}

#[test]
fn marking_in_steps_loses_nothing() {
    for seed in 1..=8 {
        println!("seed {seed}");
        simulate(seed, true);
    }
}
