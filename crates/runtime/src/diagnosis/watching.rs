//! The events that tell of every change to a cache or to the tree of shapes.

use std::ops::ControlFlow;

use crate::object::transition::Edge;
use crate::{CacheState, Event, Isolate, Place, Shape, ShapeFlags, Step, Value};

/// An interpreter's frame, as a deoptimisation finds it in an optimised one.
#[derive(Debug)]
pub struct InputFrame {
    pub place: Place,
    /// With the receiver.
    pub arguments: u32,
    pub locals: u32,
    /// The live ones.
    pub inputs: Vec<Input>,
}

#[derive(Debug)]
pub struct Input {
    pub number: u32,
    pub name: String,
    /// None for an object that was never allocated.
    pub value: Option<String>,
    pub location: String,
}

impl Isolate {
    /// The newest bytecode that is running, perhaps in a builtin.
    fn running_bytecode(&self) -> Option<Place> {
        let mut place = None;
        self.for_each_activation(|activation| {
            if activation.site.bytecode(self).is_none() {
                return ControlFlow::Continue(());
            }
            place = Some(self.place(activation.site, Some(activation.offset)));
            ControlFlow::Break(())
        });
        place
    }

    #[cold]
    pub(crate) fn note_cache_update(
        &self,
        [is_store, is_keyed]: [bool; 2],
        key: Option<Value>,
        [before, after]: [CacheState; 2],
        shape: Shape,
    ) {
        if let Some(place) = self.running_bytecode() {
            let layout = self.layout(shape);
            self.emit(|| Event::CacheUpdated {
                place,
                is_store,
                is_keyed,
                key: key.map(|key| self.key_text(key)),
                before,
                after,
                shape: self.address_of(shape),
                layout,
            });
        }
    }

    #[inline]
    pub(crate) fn note_new_shape(&self, parent: Shape, edge: Edge, shape: Shape) {
        self.note_origin(shape);
        if self.options.extras.shapes {
            self.emit(|| Event::ShapeMade {
                place: self.running_bytecode(),
                parent: self.address_of(parent),
                shape: self.address_of(shape),
                of: shape.instance_type(),
                step: match edge {
                    Edge::Property(name, _) => Step::Property(self.key_text(name.to_value(self))),
                    Edge::Elements(kind) => Step::Elements(kind),
                    Edge::Flags(flags) => Step::Flags(flags),
                    Edge::Prototype(_) => Step::Prototype,
                },
                is_unique: parent.has(ShapeFlags::UNIQUE),
            });
        }
    }

    pub(crate) fn note_deprecation(&self, shape: Shape) {
        if self.options.extras.shapes {
            self.emit(|| Event::ShapeDeprecated {
                place: self.running_bytecode(),
                shape: self.address_of(shape),
            });
        }
    }
}
