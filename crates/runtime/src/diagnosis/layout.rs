//! A shape in the program's own terms.

use std::sync::Arc;

use crate::{ElementsKind, Function, InstanceType, Isolate, PropertyKey, Shape, ShapeFlags, Value};

const MOST_KEYS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Its constructor's name, or its type if it is a primitive.
    pub class: String,
    /// Equal only for the same prototype.
    pub prototype: u32,
    /// In order.
    pub keys: Vec<String>,
    /// For an array, typed or not.
    pub elements: Option<ElementsKind>,
    pub is_dictionary: bool,
    pub is_primitive: bool,
}

impl Isolate {
    pub(super) fn key_text(&self, key: Value) -> String {
        key.as_string()
            .map_or_else(|| key.describe(self), |text| text.to_rust_string(self))
    }

    pub(super) fn layout(&self, shape: Shape) -> Arc<Layout> {
        let id = shape.as_value().tagged();
        self.diagnosing(|diagnosis| diagnosis.layouts.get(&id).cloned())
            .flatten()
            .unwrap_or_else(|| {
                let layout = Arc::new(self.describe_shape(shape));
                self.diagnosing(|diagnosis| diagnosis.layouts.insert(id, Arc::clone(&layout)));
                layout
            })
    }

    fn describe_shape(&self, shape: Shape) -> Layout {
        let instance_type = shape.instance_type();
        let is_primitive = !instance_type.is_object();
        let prototype = Some(shape)
            .filter(|_| !is_primitive)
            .and_then(|shape| shape.prototype().as_object());
        let constructor = prototype.and_then(|prototype| {
            prototype.own_data(self, PropertyKey::from_str(self, "constructor"))
        });
        let class = match constructor.and_then(Value::cast::<Function>) {
            Some(constructor) => constructor.site().debug_name(self),
            None if instance_type.is_string() => "string".into(),
            None if instance_type == InstanceType::HeapNumber => "number".into(),
            None if is_primitive => format!("{instance_type:?}").to_lowercase(),
            None => "Object".into(),
        };
        let is_array = matches!(
            instance_type,
            InstanceType::Array | InstanceType::TypedArray
        );
        let is_shared = !is_primitive && !shape.has(ShapeFlags::UNIQUE);
        let owners = is_shared.then(|| shape.owners()).into_iter().flatten();
        let keys = owners
            .skip(usize::from(instance_type == InstanceType::Array))
            .take(MOST_KEYS);
        Layout {
            class,
            prototype: prototype.map_or(0, |prototype| {
                prototype.make_unique(self).as_value().tagged().0
            }),
            keys: keys.map(|owner| self.key_text(owner.key())).collect(),
            elements: is_array.then(|| shape.elements_kind()),
            is_dictionary: is_shared
                && (shape.is_dictionary() || shape.elements_kind() == ElementsKind::Dictionary),
            is_primitive,
        }
    }
}
