//! `%TypedArray%` and its twelve subclasses.

mod bulk;
mod construct;
mod encoding;
mod prototype;

pub use prototype::{NATIVES, PROTOTYPE, VALUES};
use upshift_runtime::*;

use crate::buffer::out_of_bounds;
use crate::common::SPECIES;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("TypedArray", 0, |isolate, _| {
        Err(isolate.type_error("Abstract class TypedArray not directly constructable"))
    }),
    &[&[
        Property::prototype(Intrinsic::TypedArrayPrototype),
        Property::method("of", 0, construct::of),
        Property::method("from", 1, construct::from),
        SPECIES,
    ]],
);

/// What goes with one kind of element.
pub struct Class {
    pub constructor: Declaration,
    pub prototype: Declaration,
    constructor_id: Intrinsic,
    prototype_id: Intrinsic,
    species: Watch,
}

macro_rules! classes {
    ($(
        $kind:ident, $size:literal, $name:ident, $prototype:ident, $species:ident
        $(, $statics:path, $methods:path)?;
    )*) => {
        static CLASSES: [Class; 12] = [$(Class {
            constructor: Declaration::function(
                NativeFunction::constructor(stringify!($name), 3, |isolate, call| {
                    construct::construct(isolate, call, ElementsKind::$kind)
                }),
                &[
                    &[
                        Property::prototype(Intrinsic::$prototype),
                        Property::constant("BYTES_PER_ELEMENT", $size),
                    ],
                    $($statics)?
                ],
            )
            .inheriting(Intrinsic::TypedArray),
            prototype: Declaration::object(&[
                &[
                    Property::intrinsic("constructor", Intrinsic::$name),
                    Property::constant("BYTES_PER_ELEMENT", $size),
                ],
                $($methods)?
            ])
            .inheriting(Intrinsic::TypedArrayPrototype),
            constructor_id: Intrinsic::$name,
            prototype_id: Intrinsic::$prototype,
            species: Watch {
                id: WatchId::$species,
                original: &[
                    (Intrinsic::$prototype, names::CONSTRUCTOR),
                    (Intrinsic::$name, names::SYMBOL_SPECIES),
                ],
                absent: &[],
            },
        }),*];
    };
}

// In the order of `ElementsKind`.
classes! {
    Int8, 1.0, Int8Array, Int8ArrayPrototype, Int8ArraySpecies;
    Uint8, 1.0, Uint8Array, Uint8ArrayPrototype, Uint8ArraySpecies, encoding::STATICS, encoding::METHODS;
    Uint8Clamped, 1.0, Uint8ClampedArray, Uint8ClampedArrayPrototype, Uint8ClampedArraySpecies;
    Int16, 2.0, Int16Array, Int16ArrayPrototype, Int16ArraySpecies;
    Uint16, 2.0, Uint16Array, Uint16ArrayPrototype, Uint16ArraySpecies;
    Int32, 4.0, Int32Array, Int32ArrayPrototype, Int32ArraySpecies;
    Uint32, 4.0, Uint32Array, Uint32ArrayPrototype, Uint32ArraySpecies;
    Float32, 4.0, Float32Array, Float32ArrayPrototype, Float32ArraySpecies;
    Float64, 8.0, Float64Array, Float64ArrayPrototype, Float64ArraySpecies;
    Float16, 2.0, Float16Array, Float16ArrayPrototype, Float16ArraySpecies;
    BigInt64, 8.0, BigInt64Array, BigInt64ArrayPrototype, BigInt64ArraySpecies;
    BigUint64, 8.0, BigUint64Array, BigUint64ArrayPrototype, BigUint64ArraySpecies;
}

#[inline]
pub fn class(kind: ElementsKind) -> &'static Class {
    &CLASSES[kind as usize - ElementsKind::Int8 as usize]
}

/// Whether it has no named properties, and the prototype that its kind starts with.
#[inline]
fn is_plain(realm: Realm, array: TypedArray) -> bool {
    let shape = array.shape();
    shape.property_count() == 0
        && !shape.is_dictionary()
        && realm.is_intrinsic(shape.prototype(), class(array.kind()).prototype_id)
}

#[inline]
fn require(isolate: &Isolate, value: Value) -> JsResult<TypedArray> {
    value
        .cast()
        .ok_or_else(|| isolate.type_error("this is not a typed array."))
}

/// The length of an array that must be attached and within its buffer.
#[inline]
pub fn checked_length(isolate: &Isolate, call: &Call, array: TypedArray) -> JsResult<usize> {
    array
        .checked_length()
        .ok_or_else(|| out_of_bounds(isolate, call))
}

/// ValidateTypedArray, and the length.
#[inline]
fn validate(isolate: &Isolate, call: &Call, value: Value) -> JsResult<(TypedArray, usize)> {
    let array = require(isolate, value)?;
    Ok((array, checked_length(isolate, call, array)?))
}

#[inline]
fn require_same_content(
    isolate: &Isolate,
    left: ElementsKind,
    right: ElementsKind,
) -> JsResult<()> {
    if left.is_bigint() != right.is_bigint() {
        return Err(
            isolate.type_error("Cannot mix BigInt and other types, use explicit conversions")
        );
    }
    Ok(())
}
