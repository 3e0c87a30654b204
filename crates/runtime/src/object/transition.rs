//! The transition tree: its edges, the widening of fields, and deprecation.
//!
//! Every change to a shared shape is an edge, so any shape can be rebuilt by replaying the edges
//! from its root. Edges are weak. A shape keeps its first child in a field, and others in a table.

use upshift_abi::view::Fact;
use upshift_abi::{Details, ElementsKind, Representation, ShapeFlags, cage};
use upshift_gc::Generation;

use crate::{Isolate, Name, Object, Shape, Value, WeakArray};

#[derive(Clone, Copy)]
pub(crate) enum Edge {
    /// The details have the representation that the field needs at least.
    Property(Name, Details),
    Elements(ElementsKind),
    Flags(ShapeFlags),
    Prototype(Value),
}

/// Tells the keys of `Flags` edges from those of `Elements` edges.
const FLAGS_KEY: i32 = 1 << 16;

impl Edge {
    /// What the child has as its key, which never moves, and as its kind of details.
    #[inline]
    fn label(self, isolate: &Isolate) -> (Value, Details) {
        let key = match self {
            Self::Property(name, details) => {
                return (name.to_value(isolate), details & Details::KIND);
            }
            Self::Elements(kind) => Value::smi(kind as i32),
            Self::Flags(flags) => Value::smi(FLAGS_KEY | i32::from(flags.bits())),
            Self::Prototype(prototype) => prototype
                .as_object()
                .map_or(Value::NULL, |object| object.make_unique(isolate).into()),
        };
        (key, Details::empty())
    }
}

/// The slots that a key may be in. Item 0 of a table counts those that were ever used. A slot that
/// never was holds undefined, and one whose shape has gone holds zero.
fn probe(table: WeakArray, key: Value) -> impl Iterator<Item = u32> {
    let mask = table.length() - 2;
    let start = key.tagged().0.wrapping_mul(cage::HASH_MULTIPLIER) >> 12;
    (0..=mask).map(move |step| 1 + (start.wrapping_add(step) & mask))
}

impl Shape {
    /// The edge from its parent.
    pub(crate) fn edge(self) -> Edge {
        match self.key().as_smi() {
            _ if self.has(ShapeFlags::ADDS_PROPERTY) => Edge::Property(self.name(), self.details()),
            Some(code) if code & FLAGS_KEY != 0 => {
                Edge::Flags(ShapeFlags::from_bits_retain(code as u16))
            }
            Some(kind) => Edge::Elements(ElementsKind::from_byte(kind as u8)),
            None => Edge::Prototype(self.prototype()),
        }
    }

    /// This shape, its parent, and so on to the root.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |shape| shape.parent())
    }

    /// The root, and the shapes from there to this one.
    pub(crate) fn path(self) -> (Self, Vec<Self>) {
        let mut path: Vec<_> = self.lineage().collect();
        let root = path.pop().unwrap_or(self);
        path.reverse();
        (root, path)
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let others = self.transitions().into_iter().flat_map(WeakArray::iter);
        self.transition()
            .into_iter()
            .chain(others.filter_map(Value::cast))
    }

    /// This shape and all its descendants.
    pub(crate) fn subtree(self) -> Vec<Self> {
        let mut shapes = vec![self];
        let mut next = 0;
        while let Some(&shape) = shapes.get(next) {
            shapes.extend(shape.children());
            next += 1;
        }
        shapes
    }

    /// Roughly how many children it has.
    pub(crate) fn fan_out(self) -> u32 {
        self.transitions()
            .and_then(|table| table.get(0).as_smi())
            .unwrap_or(0) as u32
    }

    #[inline]
    pub(crate) fn child(self, isolate: &Isolate, edge: Edge) -> Option<Self> {
        let (key, kind) = edge.label(isolate);
        let matches = |child: &Self| child.key() == key && child.details() & Details::KIND == kind;
        self.transition().filter(matches).or_else(|| {
            let table = self.transitions()?;
            let items = probe(table, key).map(|slot| table.get(slot));
            items
                .take_while(|item| !item.is_undefined())
                .filter_map(Value::cast)
                .find(matches)
        })
    }

    fn attach(self, isolate: &Isolate, child: Self) {
        if self.transition().is_none() {
            return self.set_transition(Some(child));
        }
        let has_room = |table: &WeakArray| 2 * (self.fan_out() + 1) < table.length();
        let table = self.transitions().filter(has_room).unwrap_or_else(|| {
            let others: Vec<_> = self.children().skip(1).collect();
            let capacity = (3 * others.len() as u32).next_power_of_two().max(4);
            let table: WeakArray = isolate.allocate_zeroed(capacity + 1, Generation::Old);
            (1..=capacity).for_each(|slot| table.set(slot, Value::UNDEFINED));
            others
                .into_iter()
                .for_each(|other| other.insert_into(table));
            self.set_transitions(Some(table));
            table
        });
        child.insert_into(table);
    }

    fn insert_into(self, table: WeakArray) {
        let slot = probe(table, self.key()).find(|&slot| table.get(slot).is_undefined());
        table.set(slot.expect("a transition table is never full"), self);
        table.set(0, Value::smi(table.get(0).as_smi().unwrap_or(0) + 1));
    }

    fn detach(self, child: Self) {
        if self.transition() == Some(child) {
            self.set_transition(None);
        } else if let Some(table) = self.transitions()
            && let Some(slot) =
                probe(table, child.key()).find(|&slot| table.get(slot) == child.into())
        {
            table.set(slot, Value::ZERO);
        }
    }

    /// The shape at the end of an edge, which is made or widened as needed. A unique shape has no
    /// edges, and gives a changed copy.
    #[inline]
    pub(crate) fn follow(self, isolate: &Isolate, edge: Edge) -> Self {
        match (self.child(isolate, edge), edge) {
            (Some(child), Edge::Property(_, wanted)) if !child.covers(wanted) => {
                child.widen(isolate, wanted)
            }
            (Some(child), _) => child,
            (None, _) => self.new_child(isolate, edge),
        }
    }

    #[inline(never)]
    fn new_child(self, isolate: &Isolate, edge: Edge) -> Self {
        let child = self.copy(isolate);
        child.set_key(edge.label(isolate).0);
        match edge {
            Edge::Property(_, details) => {
                child.add_flags(ShapeFlags::ADDS_PROPERTY);
                if !details.intersects(Details::CONFIGURABLE | Details::WRITABLE) {
                    child.add_flags(ShapeFlags::PINNED);
                }
                child.set_detail_bits(details.with_field_index(self.field_count().into()).bits());
                child.set_field_count(
                    self.field_count() + u16::from(!details.contains(Details::VIRTUAL)),
                );
                child.append_descriptor(isolate);
            }
            Edge::Elements(kind) => child.set_elements_byte(kind as u8),
            Edge::Flags(flags) => child.add_flags(flags),
            Edge::Prototype(prototype) => child.set_prototype(prototype),
        }
        if !matches!(edge, Edge::Property(name, details)
            if details & Details::KIND == Details::PLAIN && !name.is_private(isolate))
        {
            child.add_flags(ShapeFlags::IRREGULAR);
        }
        isolate.note_new_shape(self, edge, child);
        // Generated code moves objects along edges without telling the runtime.
        self.mark_unstable(isolate);
        if !self.has(ShapeFlags::UNIQUE) {
            child.set_parent(Some(self));
            self.attach(isolate, child);
        }
        child
    }

    #[inline]
    fn covers(self, wanted: Details) -> bool {
        let details = self.details();
        details.representation().union(wanted.representation()) == details.representation()
            && details.contains(wanted & Details::MUTATED)
    }

    /// Widens the field that this shape adds, and gives its owner from now on. Smi to Double
    /// changes how the field is stored, so it takes a new branch of the tree.
    pub(crate) fn widen(self, isolate: &Isolate, wanted: Details) -> Self {
        let old = self.details();
        let representation = old.representation().union(wanted.representation());
        let new = (old | wanted & Details::MUTATED).with_representation(representation);
        if new == old {
            return self;
        }
        isolate.note_widening(representation);
        isolate.invalidate(Fact::Field(self.as_value().tagged()));
        if (old.representation(), representation) != (Representation::Smi, Representation::Double) {
            self.set_detail_bits(new.bits());
            return self;
        }
        let parent = self.parent().expect("a field's owner has a parent");
        parent.detach(self);
        for shape in self.subtree() {
            shape.add_flags(ShapeFlags::DEPRECATED);
            isolate.note_deprecation(shape);
            shape.mark_unstable(isolate);
            isolate.invalidate(Fact::Current(shape.as_value().tagged()));
        }
        parent.new_child(isolate, Edge::Property(self.name(), new))
    }

    /// The shape that takes the place of this one, if it is deprecated.
    #[inline]
    pub fn current(self, isolate: &Isolate) -> Self {
        if self.has(ShapeFlags::DEPRECATED) {
            self.replay(isolate, Some)
        } else {
            self
        }
    }

    /// Follows this shape's edges from its root again, as `edit` changes or drops them.
    #[inline(never)]
    pub(crate) fn replay(self, isolate: &Isolate, edit: impl FnMut(Edge) -> Option<Edge>) -> Self {
        let (root, path) = self.path();
        path.into_iter()
            .map(Self::edge)
            .filter_map(edit)
            .fold(root, |shape, edge| shape.follow(isolate, edge))
    }

    /// The shape with one more data property, whose field holds anything. For builtins that fill
    /// objects of a known shape with [`Object::set_field`].
    pub fn with_property(
        self,
        isolate: &Isolate,
        key: crate::PropertyKey,
        attributes: Details,
    ) -> Self {
        self.follow(
            isolate,
            Edge::Property(key.name(), attributes | Details::MUTATED),
        )
    }

    /// Kinds hang side by side under one parent, so the order of changes does not matter.
    pub fn with_elements_kind(self, isolate: &Isolate, kind: ElementsKind) -> Self {
        if self.elements_kind() == kind {
            return self;
        }
        self.mark_unstable(isolate);
        let base = self
            .parent()
            .filter(|_| matches!(self.edge(), Edge::Elements(_)))
            .unwrap_or(self);
        if base.elements_kind() == kind {
            base
        } else {
            base.follow(isolate, Edge::Elements(kind))
        }
    }
}

impl Object {
    /// Takes an edge that adds no property.
    pub(crate) fn transition(self, isolate: &Isolate, edge: Edge) {
        self.migrate(isolate);
        self.invalidate_layout(isolate);
        let shape = match edge {
            Edge::Elements(kind) => self.shape().with_elements_kind(isolate, kind),
            _ => self.shape().follow(isolate, edge),
        };
        isolate.note_origin(shape);
        self.change_shape(isolate, shape);
    }
}
