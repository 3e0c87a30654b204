//! Makes a plain object from all its keys and values at once, as `JSON.parse` has them.

use std::ops::Range;

use upshift_abi::{Details, ShapeFlags};

use super::transition::Edge;
use crate::{FixedArray, Isolate, JsResult, Name, Object, PropertyKey, Shape};

/// An object with more properties is taken for a table.
const MOST_FIELDS: u32 = 127;
/// So is one with a new key where this many different ones have been seen.
const MOST_CHILDREN: u32 = 512;

impl Object {
    /// `range` has packed keys and their values in turn. `guess` is the shape of an earlier result,
    /// which saves the walk along the transitions if it is right.
    #[inline]
    pub fn from_pairs(
        isolate: &mut Isolate,
        items: FixedArray,
        range: Range<u32>,
        guess: Option<Shape>,
    ) -> JsResult<Self> {
        let count = range.len() as u32 / 2;
        let pairs = (0..count)
            .map(|index| range.start + 2 * index)
            .map(|at| (items.get(at), items.get(at + 1)));
        let suits = |shape: &Shape| {
            u32::from(shape.property_count()) == count
                && !shape.has(ShapeFlags::DEPRECATED)
                && shape
                    .owners()
                    .zip(pairs.clone())
                    .all(|(owner, (key, value))| {
                        owner.key() == key && value.fits(owner.details().representation())
                    })
        };
        let root = || {
            isolate
                .realm()
                .literal_root(isolate, if count > MOST_FIELDS { 0 } else { count })
        };
        let walk = || {
            pairs.clone().try_fold(root(), |shape, (key, value)| {
                let name: Name = PropertyKey::unpack(key).as_name()?;
                let edge = Edge::Property(
                    name,
                    Details::PLAIN.with_representation(value.representation()),
                );
                let is_possible = shape.child(isolate, edge).is_some()
                    || shape.fan_out() < MOST_CHILDREN && shape.find(isolate, name).is_none();
                is_possible.then(|| shape.follow(isolate, edge))
            })
        };
        let shape = guess
            .filter(suits)
            .or_else(|| (count <= MOST_FIELDS).then(walk)?);
        if let Some(shape) = shape.filter(|shape| shape.in_object_count() >= count) {
            let object = Self::allocate(isolate, shape);
            for (owner, (_, value)) in shape.owners().zip(pairs) {
                object.initialize_field(isolate, owner.field(), value);
            }
            return Ok(object);
        }
        let object = Self::allocate(isolate, root());
        if count > MOST_FIELDS {
            object.make_dictionary(isolate);
        }
        for (key, value) in pairs {
            isolate.check_interrupts()?;
            object.create_data_property_or_throw(isolate, PropertyKey::unpack(key), value)?;
        }
        Ok(object)
    }
}
