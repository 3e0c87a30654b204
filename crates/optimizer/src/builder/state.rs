//! What the builder carries along each path: the registers, and the facts that effects can undo.

use upshift_ir::{Access, Alias, ShapeSet, Value};

use crate::effects::Writes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KnownShapes {
    pub object: Value,
    pub set: ShapeSet,
    /// No object has ever left any of them.
    pub is_stable: bool,
    /// Something may have changed the shape since it was seen, so the fact rests on stability.
    pub is_stale: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KnownLoad {
    pub base: Value,
    pub index: Value,
    pub access: Access,
    /// In any representation.
    pub value: Value,
}

/// Bounds the cost of a branch and of a look-up. The oldest facts make way.
const MOST_FACTS: usize = 48;

#[derive(Clone)]
pub struct State {
    /// For each frame: its registers, its accumulator and its further arguments.
    pub values: Vec<Value>,
    /// The current snapshot of each virtual object.
    pub snapshots: Vec<Value>,
    /// The virtual objects that the current bytecode has allocated, and what they became.
    pub allocated: Vec<(Value, Value)>,
    pub shapes: Vec<KnownShapes>,
    pub loads: Vec<KnownLoad>,
    /// A frame state since which nothing observable has happened, or none.
    pub checkpoint: Value,
    /// Since the header of the innermost loop.
    pub writes: Writes,
    /// Rises whenever an object's shape may have changed.
    pub shape_changes: u32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            snapshots: Vec::new(),
            allocated: Vec::new(),
            shapes: Vec::new(),
            loads: Vec::new(),
            checkpoint: Value::NONE,
            writes: Writes::default(),
            shape_changes: 0,
        }
    }
}

fn push_bounded<T>(facts: &mut Vec<T>, fact: T) {
    if facts.len() == MOST_FACTS {
        facts.drain(..MOST_FACTS / 4);
    }
    facts.push(fact);
}

impl State {
    /// As `clone_from`, but it keeps its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.snapshots.clone_from(&other.snapshots);
        self.allocated.clone_from(&other.allocated);
        self.shapes.clone_from(&other.shapes);
        self.loads.clone_from(&other.loads);
        (self.checkpoint, self.writes) = (other.checkpoint, other.writes);
        self.shape_changes = other.shape_changes;
    }

    pub fn shapes_of(&self, object: Value) -> Option<KnownShapes> {
        self.shapes
            .iter()
            .rfind(|known| known.object == object)
            .copied()
    }

    pub fn note_shapes(&mut self, known: KnownShapes) {
        self.shapes.retain(|other| other.object != known.object);
        push_bounded(&mut self.shapes, known);
    }

    pub fn find_load(&self, base: Value, index: Value, access: Access) -> Option<Value> {
        let is_same = |known: &&KnownLoad| {
            known.base == base && known.access == access && known.index == index
        };
        self.loads.iter().rfind(is_same).map(|known| known.value)
    }

    pub fn note_load(&mut self, known: KnownLoad) {
        push_bounded(&mut self.loads, known);
    }

    pub fn forget(&mut self, writes: Writes) {
        self.writes.add(writes);
        self.loads
            .retain(|known| !writes.touches(known.access.alias));
        if writes.touches(Alias::Shape) {
            self.shape_changes += 1;
            self.shapes.retain_mut(|known| {
                known.is_stale = true;
                known.is_stable
            });
        }
    }
}
