//! The objects that `new` makes, and slack tracking.
//!
//! Nobody knows how many properties a constructor's objects will get. The first few are made with
//! room to spare; then all their shapes, and they themselves, shrink to what was used.

use upshift_abi::layout::{self, site_flags};
use upshift_abi::{InstanceType, ShapeFlags};
use upshift_gc::Generation;

use crate::heap::types::write;
use crate::{Blueprint, Function, Intrinsic, Isolate, JsResult, Object, Shape, Value, WeakArray};

const TRACKED_OBJECTS: u32 = 7;
pub(super) const GENEROUS_IN_OBJECT: u16 = 96;
/// Room for objects that have no property yet, as while a constructor recurses.
const LEAST_IN_OBJECT: u16 = 2;

impl Object {
    /// OrdinaryCreateFromConstructor, for a base constructor in JavaScript.
    pub fn for_new_target(isolate: &mut Isolate, new_target: Object) -> JsResult<Self> {
        let prototype = new_target.prototype_for_instances(isolate, Intrinsic::ObjectPrototype)?;
        let info = prototype.make_unique(isolate);
        let shape = info.instance_shape().unwrap_or_else(|| {
            let shape = Shape::new_root(
                isolate,
                prototype.into(),
                Blueprint::new(InstanceType::Object).in_object(GENEROUS_IN_OBJECT),
            );
            shape.set_tracked(Some(
                isolate.allocate_zeroed(TRACKED_OBJECTS + 1, Generation::Young),
            ));
            info.set_instance_shape(Some(shape));
            shape
        });
        if let Some(tracked) = shape.tracked() {
            // Item 0 counts, since the others are cleared as their objects die.
            let count = tracked.get(0).as_smi().unwrap_or(0) + 1;
            if count as u32 <= TRACKED_OBJECTS {
                let object = Self::allocate(isolate, shape);
                tracked.set(0, Value::smi(count));
                tracked.set(count as u32, object);
                return Ok(object);
            }
            shape.finish_tracking(isolate, tracked);
        }
        if let Some(function) = new_target.cast::<Function>()
            && function.site().has_flag(site_flags::HAS_PROTOTYPE)
            && function.prototype_property(isolate) == prototype.into()
        {
            write(function, layout::Constructor::instance_shape, shape);
        }
        Ok(Self::allocate(isolate, shape))
    }
}

impl Shape {
    fn finish_tracking(self, isolate: &Isolate, tracked: WeakArray) {
        self.set_tracked(None);
        let objects: Vec<Object> = tracked.iter().filter_map(Value::as_object).collect();
        // A deprecated shape is out of the tree, and one migration may deprecate another's shape.
        let is_behind = |object: &&Object| object.shape().has(ShapeFlags::DEPRECATED);
        while let Some(object) = objects.iter().find(is_behind) {
            object.migrate(isolate);
        }
        let shapes = self.subtree();
        let used = shapes
            .iter()
            .map(|shape| shape.field_count())
            .max()
            .unwrap_or(0);
        let kept = if used == 0 {
            LEAST_IN_OBJECT
        } else {
            used.min(GENEROUS_IN_OBJECT)
        };
        let (old_size, new_size) = (self.instance_size(), self.header_size() + 4 * kept);
        shapes
            .iter()
            .for_each(|shape| shape.set_instance_size(new_size));
        for object in objects
            .into_iter()
            .filter(|object| object.shape().instance_size() != old_size)
        {
            // SAFETY: the object had the old size, and its shape now gives the new one.
            unsafe {
                isolate.heap.shrink(
                    object.as_value().address(),
                    old_size.into(),
                    new_size.into(),
                )
            };
        }
    }
}
