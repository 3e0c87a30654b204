//! Steps that many builtins share.

use upshift_runtime::*;

/// A read-only property that holds one of the symbols in `names`.
macro_rules! well_known_symbol {
    ($key:literal, $symbol:ident) => {
        Property::new(
            $key,
            Initial::Computed(|isolate, _| names::$symbol.to_value(isolate)),
        )
        .with(Details::empty())
    };
}

pub(crate) use well_known_symbol;

/// `get [Symbol.species]`.
pub const SPECIES: Property = Property::getter("@@species", |_, call| Ok(call.this));

/// GetPrototypeFromConstructor for the new target, or for the callee where there is none.
#[inline]
pub fn prototype_for(isolate: &mut Isolate, call: &Call, default: Intrinsic) -> JsResult<Object> {
    match call.new_target {
        Some(target) if target != call.callee => target.prototype_for_instances(isolate, default),
        // A builtin constructor's `prototype` can't be changed.
        _ => Ok(isolate.intrinsic(default)),
    }
}

/// OrdinaryCreateFromConstructor, for a constructor that requires `new`.
#[inline]
pub fn create_instance<T: Layout>(
    isolate: &mut Isolate,
    call: &Call,
    default: Intrinsic,
) -> JsResult<T> {
    call.require_new(isolate)?;
    let prototype = prototype_for(isolate, call, default)?;
    Ok(Object::of_type(isolate, prototype))
}

/// What the constructor of a primitive's wrapper gives: the primitive itself if it was called.
pub fn wrap_if_constructed(
    isolate: &mut Isolate,
    call: &Call,
    default: Intrinsic,
    primitive: Value,
) -> JsResult<Value> {
    if call.new_target.is_none() {
        return Ok(primitive);
    }
    let prototype = prototype_for(isolate, call, default)?;
    Ok(Wrapper::with_prototype(isolate, prototype.into(), primitive).into())
}

/// ThisNumberValue and its kin: the receiver, or what it wraps, as `extract` finds it.
#[inline]
pub fn this_primitive<T>(
    isolate: &Isolate,
    call: &Call,
    type_name: &str,
    extract: impl Fn(Value) -> Option<T>,
) -> JsResult<T> {
    extract(call.this.cast().map_or(call.this, Wrapper::value)).ok_or_else(|| {
        let method = call.callee_name(isolate);
        isolate.type_error(format!("{method} requires that 'this' be a {type_name}"))
    })
}

/// RequireObjectCoercible, of the receiver.
#[inline]
pub fn coercible_this(isolate: &Isolate, call: &Call) -> JsResult<Value> {
    if call.this.is_nullish() {
        let method = call.callee_name(isolate);
        return Err(isolate.type_error(format!("{method} called on null or undefined")));
    }
    Ok(call.this)
}

/// The first argument, which must be an object.
#[inline]
pub fn object_argument(isolate: &Isolate, call: &Call) -> JsResult<Object> {
    call.argument(0).as_object().ok_or_else(|| {
        let method = call.callee_name(isolate);
        isolate.type_error(format!("{method} called on non-object"))
    })
}

/// A value in a message, where V8 puts no quotes round a string.
pub fn display(isolate: &Isolate, value: Value) -> String {
    let text = value.describe(isolate);
    if value.is_string() {
        text[1..text.len() - 1].to_owned()
    } else {
        text
    }
}

/// Joins strings, without copying long ones.
pub fn concatenate(isolate: &Isolate, parts: &[JsString]) -> JsResult<JsString> {
    parts
        .iter()
        .try_fold(JsString::empty(isolate), |whole, &part| {
            whole.concatenate(isolate, part)
        })
}

/// The first step of GroupBy: visits each item with what the callback makes of it.
pub fn for_each_group_key(
    isolate: &mut Isolate,
    call: &Call,
    mut visit: impl FnMut(&mut Isolate, Value, Value) -> JsResult<()>,
) -> JsResult<()> {
    let items = coercible_this(
        isolate,
        &Call {
            this: call.argument(0),
            ..*call
        },
    )?;
    let callback = call.argument(1).require_callable(isolate)?;
    let mut index = 0u64;
    items.for_each(isolate, |isolate, item| {
        let arguments = [item, Value::integer(isolate, index)];
        index += 1;
        let key = callback.call(isolate, Value::UNDEFINED, &arguments)?;
        visit(isolate, key, item)
    })
}

/// The index that `at` and `with` mean by an integer, if it is within the length.
#[inline]
pub fn absolute_index(relative: f64, length: u64) -> Option<u64> {
    let index = if relative < 0.0 {
        relative + length as f64
    } else {
        relative
    };
    (0.0..length as f64)
        .contains(&index)
        .then_some(index as u64)
}

/// SpeciesConstructor.
pub fn species_constructor(
    isolate: &mut Isolate,
    object: Object,
    default: Intrinsic,
) -> JsResult<Value> {
    let species = match object.get(isolate, names::CONSTRUCTOR)? {
        absent if absent.is_undefined() => Value::UNDEFINED,
        constructor if constructor.is_object() => {
            constructor.get(isolate, names::SYMBOL_SPECIES)?
        }
        _ => return Err(isolate.type_error("The .constructor property is not an object")),
    };
    if species.is_nullish() {
        return Ok(isolate.intrinsic(default).into());
    }
    if !species.is_constructor() {
        return Err(isolate.type_error("object.constructor[Symbol.species] is not a constructor"));
    }
    Ok(species)
}
