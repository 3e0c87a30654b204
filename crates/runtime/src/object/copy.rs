//! Copying all of an object's properties at once, as spreading and `Object.assign` do.
//!
//! Where the properties go depends only on the two shapes. So the first copy between a pair of
//! shapes takes the long way, and a small cache lets the later ones just move the values.

use upshift_abi::cage::HASH_MULTIPLIER;

use crate::*;

const CACHE_BITS: u32 = 8;
const MOST_CLONED_ELEMENTS: u32 = 1 << 14;

// The items of a recipe.
const TARGET: u32 = 0;
const SOURCE: u32 = 1;
const RESULT: u32 = 2;
/// Valid while assigning to the target is the same as defining on it.
const ASSIGNABLE: u32 = 3;
/// For each of the source's properties, its owner in the result.
const FIRST_OWNER: u32 = 4;

fn cache_index(target: Shape, source: Shape) -> u32 {
    let [target, source] = [target, source].map(|shape| shape.as_value().tagged().0);
    target
        .wrapping_add(source << 3)
        .wrapping_mul(HASH_MULTIPLIER)
        >> (32 - CACHE_BITS)
}

impl Object {
    /// The shape of an ordinary object all of whose properties are plain fields.
    #[inline]
    fn regular_shape(self, isolate: &Isolate) -> Option<Shape> {
        self.shape_if_regular_but_for_elements(isolate)
            .filter(|_| self.capacity() == 0)
    }

    #[inline]
    fn shape_if_regular_but_for_elements(self, isolate: &Isolate) -> Option<Shape> {
        self.migrate(isolate);
        let shape = self.shape();
        let is_regular = (shape.flags() - ShapeFlags::UNSTABLE - ShapeFlags::ADDS_PROPERTY)
            .is_empty()
            && shape.instance_type() == InstanceType::Object;
        is_regular.then_some(shape)
    }

    /// `{ ...this }`, if that can have this object's shape.
    #[inline]
    pub(crate) fn try_clone(self, isolate: &Isolate) -> Option<Self> {
        let shape = self.shape_if_regular_but_for_elements(isolate)?;
        let capacity = self.capacity();
        // A larger store is left to a path that looks at the limits.
        (shape.elements_kind() == ElementsKind::HoleyAny && capacity <= MOST_CLONED_ELEMENTS)
            .then_some(())?;
        let realm = isolate.realm();
        if !realm.is_intrinsic(shape.prototype(), Intrinsic::ObjectPrototype) || is_tracked(shape) {
            return None;
        }
        let copy = Self::allocate(isolate, shape);
        copy.reserve_fields(isolate, shape);
        if capacity > 0 {
            let elements: FixedArray = self.elements().expect();
            copy.set_elements(
                elements
                    .copy_with_length(isolate, 0..capacity, capacity)
                    .into(),
            );
        }
        for field in shape.owners().map(Shape::field) {
            copy.initialize_field(isolate, field, self.read_field(isolate, field));
        }
        Some(copy)
    }

    #[inline]
    fn reserve_fields(self, isolate: &Isolate, shape: Shape) {
        if let Some(count @ 1..) =
            u32::from(shape.field_count()).checked_sub(shape.in_object_count())
        {
            self.reserve_out_of_line(isolate, count);
        }
    }

    /// Defines or assigns all of `source`'s properties, and gives true, if no script could notice.
    #[inline]
    pub fn try_merge(self, isolate: &Isolate, source: Self, assigns: bool) -> bool {
        let (Some(before), Some(from)) =
            (self.regular_shape(isolate), source.regular_shape(isolate))
        else {
            return false;
        };
        let cache = isolate.root(Root::MergeCache).cast::<FixedArray>();
        let recipe = cache.and_then(|cache| cache.get(cache_index(before, from)).cast());
        let is_apt = |recipe: &FixedArray| {
            recipe.get(TARGET) == before.into()
                && recipe.get(SOURCE) == from.into()
                && (!assigns
                    || recipe
                        .get(ASSIGNABLE)
                        .cast()
                        .is_some_and(ValidityCell::is_valid))
        };
        recipe
            .filter(is_apt)
            .is_some_and(|recipe| self.follow_recipe(isolate, source, recipe))
            || self.merge_and_learn(isolate, source, assigns)
    }

    /// Giving up halfway does no harm, since the long way stores the same values again.
    #[inline]
    fn follow_recipe(self, isolate: &Isolate, source: Self, recipe: FixedArray) -> bool {
        let result = Shape::assume(recipe.get(RESULT));
        if result.has(ShapeFlags::DEPRECATED) {
            return false;
        }
        self.reserve_fields(isolate, result);
        for (index, owner) in (FIRST_OWNER..).zip(source.shape().owners()) {
            let field = Shape::assume(recipe.get(index)).field();
            let value = source.field_value(isolate, owner);
            if !value.fits(field.representation) {
                return false;
            }
            self.initialize_field(isolate, field, value);
        }
        self.set_shape(result);
        true
    }

    #[inline(never)]
    fn merge_and_learn(self, isolate: &Isolate, source: Self, assigns: bool) -> bool {
        let (before, from) = (self.shape(), source.shape());
        let assignable = assigns
            .then(|| assignable_keys(isolate, before, from))
            .flatten();
        if self == source || assigns && assignable.is_none() {
            return false;
        }
        for owner in from.owners() {
            let value = source.field_value(isolate, owner);
            if !self.try_repeat_addition(isolate, owner.name(), value) {
                self.install(isolate, owner.name().into(), value, Details::PLAIN);
            }
        }
        let result = self.shape();
        if result.is_dictionary() || before.has(ShapeFlags::DEPRECATED) {
            return true;
        }
        let length = FIRST_OWNER + u32::from(from.property_count());
        let recipe = FixedArray::filled(isolate, length, Value::ZERO);
        recipe.set(TARGET, before);
        recipe.set(SOURCE, from);
        recipe.set(RESULT, result);
        recipe.set(ASSIGNABLE, assignable.map_or(Value::ZERO, Value::from));
        for (index, owner) in (FIRST_OWNER..).zip(from.owners()) {
            recipe.set(
                index,
                result
                    .find(isolate, owner.name())
                    .expect("it was just stored"),
            );
        }
        let cache = isolate.root(Root::MergeCache).cast().unwrap_or_else(|| {
            let cache = FixedArray::filled(isolate, 1 << CACHE_BITS, Value::ZERO);
            isolate.set_root(Root::MergeCache, cache);
            cache
        });
        cache.set(cache_index(before, from), recipe);
        true
    }
}

/// Whether slack tracking may yet shrink the objects that `new` has made with this shape.
fn is_tracked(shape: Shape) -> bool {
    shape.in_object_count() == u32::from(super::receiver::GENEROUS_IN_OBJECT)
}

/// A cell that is valid while no prototype of `target` has a say in assigning the keys of `source`.
fn assignable_keys(isolate: &Isolate, target: Shape, source: Shape) -> Option<ValidityCell> {
    let validity = target.chain_validity(isolate)?;
    let mut chain = std::iter::successors(target.prototype().as_object(), |object| {
        object.shape().prototype().as_object()
    });
    let is_silent = |prototype: Object| {
        prototype.elements_kind().is_fast()
            && source.owners().all(|owner| {
                let found = prototype.find_named(isolate, owner.name());
                found.is_none_or(|(_, details)| details.contains(Details::WRITABLE))
            })
    };
    chain.all(is_silent).then_some(validity)
}
