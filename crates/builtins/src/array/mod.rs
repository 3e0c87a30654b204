//! `Array`. Each method works on any array-like object, and has a path for fast arrays beside it.

mod copy;
pub mod iterator;
pub mod join;
mod like;
mod mutate;
mod search;
mod sort;
mod store;

use upshift_runtime::*;

use crate::common::{SPECIES, prototype_for, well_known_symbol};
use crate::object;
use like::Cursor;

const CALLBACKS: &str = include_str!("callbacks.js");
const STATICS: &str = include_str!("statics.js");

const fn with_callback(name: &'static str) -> Property {
    Property::hosted(name, 1, CALLBACKS, name)
}

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Array", 1, construct),
    &[&[
        Property::prototype(Intrinsic::ArrayPrototype),
        Property::hosted("isArray", 1, STATICS, "isArray"),
        Property::hosted("from", 1, STATICS, "from"),
        Property::hosted("fromAsync", 1, STATICS, "fromAsync"),
        Property::method("of", 0, of),
        SPECIES,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration {
    kind: Kind::Array,
    ..Declaration::object(&[&[
        Property::intrinsic("constructor", Intrinsic::Array),
        Property::method("at", 1, search::at),
        Property::method("concat", 1, copy::concat),
        Property::method("copyWithin", 2, mutate::copy_within),
        Property::method("fill", 1, mutate::fill),
        with_callback("find"),
        with_callback("findIndex"),
        with_callback("findLast"),
        with_callback("findLastIndex"),
        Property::method("lastIndexOf", 1, search::last_index_of),
        Property::method("pop", 0, mutate::pop),
        Property::method("push", 1, mutate::push),
        Property::method("reverse", 0, mutate::reverse),
        Property::method("shift", 0, mutate::shift),
        Property::method("unshift", 1, mutate::unshift),
        Property::method("slice", 2, copy::slice),
        Property::hosted("sort", 1, sort::SOURCE, "sort"),
        Property::method("splice", 2, mutate::splice),
        Property::method("includes", 1, search::includes),
        Property::method("indexOf", 1, search::index_of),
        Property::method("join", 1, join::join),
        Property::method("keys", 0, |isolate, call| {
            iterator::of_this(isolate, call, IterationKind::Keys)
        }),
        Property::method("entries", 0, |isolate, call| {
            iterator::of_this(isolate, call, IterationKind::Entries)
        }),
        Property::intrinsic("values", Intrinsic::ArrayPrototypeValues),
        with_callback("forEach"),
        with_callback("filter"),
        Property::method("flat", 0, copy::flat),
        with_callback("flatMap"),
        with_callback("map"),
        with_callback("every"),
        with_callback("some"),
        with_callback("reduce"),
        with_callback("reduceRight"),
        Property::method("toReversed", 0, copy::to_reversed),
        Property::hosted("toSorted", 1, sort::SOURCE, "toSorted"),
        Property::method("toSpliced", 2, copy::to_spliced),
        Property::method("with", 2, copy::with),
        Property::method("toLocaleString", 0, join::to_locale_string),
        Property::intrinsic("toString", Intrinsic::ArrayPrototypeToString),
        Property::intrinsic("@@iterator", Intrinsic::ArrayPrototypeValues),
        Property::new("@@unscopables", Initial::Computed(unscopables)).with(Details::CONFIGURABLE),
    ]])
};

pub use sort::NATIVES as SORT_NATIVES;

pub static TO_STRING: Declaration = Declaration::function(
    NativeFunction::new("toString", 0, |isolate, call| {
        let array = call.this.to_object(isolate)?;
        match array.get(isolate, names::JOIN)? {
            join if join.is_callable() => join.call(isolate, array.into(), &[]),
            _ => object::to_string(isolate, call),
        }
    }),
    &[],
);

pub const NATIVES: &[Property] = &[
    Property::intrinsic("Array", Intrinsic::Array),
    well_known_symbol!("arrayAsyncIterator", SYMBOL_ASYNC_ITERATOR),
    // Loops in JavaScript skip runs of holes only in something longer than this.
    Property::constant("LONG_ARRAY", 65536.0),
    Property::hosted("isAnyArray", 1, STATICS, "isArray"),
    Property::method("isProxyOfArray", 1, |isolate, call| {
        call.argument(0).is_array(isolate).map(Value::from)
    }),
    Property::method("arrayReceiver", 2, |isolate, call| {
        if call.argument(0).is_nullish() {
            let method = call
                .argument(1)
                .expect::<JsString>()
                .to_rust_string(isolate);
            return Err(isolate.type_error(format!(
                "Array.prototype.{method} called on null or undefined"
            )));
        }
        call.argument(0).to_object(isolate).map(Value::from)
    }),
    Property::method("arraySpeciesCreate", 2, |isolate, call| {
        let length = call.argument(1).to_length(isolate)?;
        species_create(isolate, call.argument(0).expect(), length).map(Value::from)
    }),
    // An empty array with room for a fast array's elements, if that has no species of its own.
    Property::method("plainArrayLike", 1, |isolate, call| {
        match plain_fast(isolate, call.argument(0)) {
            Some(array) => {
                Ok(Array::with_capacity(isolate, ElementsKind::PackedSmi, array.len())?.into())
            }
            None => Ok(Value::UNDEFINED),
        }
    }),
    Property::method("arrayWithRoom", 1, |isolate, call| {
        let length = call.argument(0).to_length(isolate)?;
        store::with_room(isolate, ElementsKind::PackedSmi, length).map(Value::from)
    }),
    Property::method("copyIfFastIterable", 1, |isolate, call| {
        match call.argument(0).cast::<Array>() {
            Some(array)
                if array.is_fast_for_reading()
                    && isolate.realm().is_fast_iterable(isolate, array.into()) =>
            {
                store::dense_copy(isolate, array).map(Value::from)
            }
            _ => Ok(Value::UNDEFINED),
        }
    }),
    Property::method("collectIterable", 2, |isolate, call| {
        let array = Array::empty(isolate);
        let iterator = IteratorRecord::from_method(isolate, call.argument(0), call.argument(1))?;
        iterator.for_each(isolate, |isolate, value| array.push(isolate, value))?;
        Ok(array.into())
    }),
    Property::method("holesAfter", 3, |isolate, call| {
        let (index, length) = (
            call.argument(1).to_length(isolate)?,
            call.argument(2).to_length(isolate)?,
        );
        let holes = like::absent_run(
            call.argument(0).expect(),
            &[Cursor::Up(index + 1)],
            length - index - 1,
        );
        Ok(Value::integer(isolate, holes))
    }),
    Property::method("holesBefore", 2, |isolate, call| {
        let index = call.argument(1).to_length(isolate)?;
        let holes = like::absent_run(call.argument(0).expect(), &[Cursor::Down(index)], index);
        Ok(Value::integer(isolate, holes))
    }),
];

fn unscopables(isolate: &Isolate, _: Realm) -> Value {
    let names = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap \
                 includes keys toReversed toSorted toSpliced values";
    let object = Object::with_prototype(isolate, Value::NULL);
    for name in names.split(' ') {
        object.install(
            isolate,
            PropertyKey::from_str(isolate, name),
            true,
            Details::PLAIN,
        );
    }
    object.into()
}

fn invalid_length(isolate: &Isolate) -> Thrown {
    isolate.range_error("Invalid array length")
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let shape = match call.new_target {
        Some(target) if target != call.callee => {
            let prototype = prototype_for(isolate, call, Intrinsic::ArrayPrototype)?;
            Shape::array(isolate, prototype.into(), ElementsKind::PackedSmi, 0)
        }
        _ => isolate
            .realm()
            .array_shape(isolate, ElementsKind::PackedSmi),
    };
    let (Some(length), 1) = (call.argument(0).as_number(), call.arguments.len()) else {
        return Ok(Array::collect(isolate, shape, call.arguments.iter().copied()).into());
    };
    if f64::from(length as u32) != length {
        return Err(invalid_length(isolate));
    }
    let array = Array::collect(isolate, shape, std::iter::empty());
    array.resize(isolate, length as u32)?;
    Ok(array.into())
}

fn of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if !call.this.is_constructor() || isolate.realm().is_intrinsic(call.this, Intrinsic::Array) {
        return Ok(Array::from_values(isolate, call.arguments).into());
    }
    let length = Value::integer(isolate, call.arguments.len());
    let array = call.this.construct(isolate, &[length], call.this)?;
    for (index, &item) in (0u32..).zip(call.arguments) {
        array.create_data_property_or_throw(isolate, index, item)?;
    }
    array.set(isolate, names::LENGTH, length)?;
    Ok(array.into())
}

static DEFAULT_SPECIES: Watch = Watch {
    id: WatchId::ArraySpecies,
    original: &[
        (Intrinsic::ArrayPrototype, names::CONSTRUCTOR),
        (Intrinsic::Array, names::SYMBOL_SPECIES),
    ],
    absent: &[],
};

/// Whether an array inherits straight from `Array.prototype`, and does not itself have the key.
#[inline]
fn inherits_key(isolate: &Isolate, array: Array, key: PropertyKey) -> bool {
    let shape = array.shape();
    shape.prototype() == isolate.realm().array_prototype()
        && !shape.is_dictionary()
        && (shape.property_count() == 1 || shape.find(isolate, key.name()).is_none())
}

/// The value, if it is an array that is fast for reading and whose species is `Array`.
#[inline]
fn plain_fast(isolate: &Isolate, value: Value) -> Option<Array> {
    value.cast().filter(|&array: &Array| {
        array.is_fast_for_reading()
            && inherits_key(isolate, array, names::CONSTRUCTOR)
            && isolate.realm().holds(isolate, &DEFAULT_SPECIES)
    })
}

/// ArraySpeciesCreate.
fn species_create(isolate: &mut Isolate, original: Object, length: u64) -> JsResult<Object> {
    let mut constructor = Value::UNDEFINED;
    if plain_fast(isolate, original.into()).is_none() && original.as_value().is_array(isolate)? {
        constructor = original.get(isolate, names::CONSTRUCTOR)?;
    }
    if let Some(object) = constructor.as_object() {
        let realm = match constructor.is_constructor() {
            true => object.function_realm(isolate)?,
            false => isolate.realm(),
        };
        let is_foreign_array =
            realm != isolate.realm() && realm.is_intrinsic(object, Intrinsic::Array);
        constructor = match is_foreign_array {
            true => Value::UNDEFINED,
            false => object.get(isolate, names::SYMBOL_SPECIES)?,
        };
        if constructor.is_null() {
            constructor = Value::UNDEFINED;
        }
    }
    if constructor.is_undefined() {
        let length = u32::try_from(length).map_err(|_| invalid_length(isolate))?;
        return Ok(*Array::with_length(isolate, length)?);
    }
    if !constructor.is_constructor() {
        return Err(isolate.type_error("object.constructor[Symbol.species] is not a constructor"));
    }
    constructor.construct(isolate, &[Value::integer(isolate, length)], constructor)
}
