//! Entries for operators and conversions, which also record what they were given.

use std::cmp::Ordering;

use upshift_abi::feedback::{Seen, instance_of};
use upshift_bytecode::Opcode;

use crate::cache::Slot;
use crate::*;

fn is_int32(number: f64) -> bool {
    f64::from(number as i32).to_bits() == number.to_bits()
}

fn classify(value: Value) -> Seen {
    match value.variant() {
        _ if value.is_smi() => Seen::SMI,
        Variant::Number(number) if is_int32(number) => Seen::INT32,
        Variant::Number(_) => Seen::NUMBER,
        Variant::Undefined | Variant::Null => Seen::NULLISH,
        Variant::Boolean(_) => Seen::BOOLEAN,
        Variant::String(string) if string.is_interned() => Seen::INTERNED_STRING,
        Variant::String(_) => Seen::OTHER_STRING,
        Variant::Symbol(_) => Seen::SYMBOL,
        Variant::BigInt(_) => Seen::BIGINT,
        Variant::Object(_) => Seen::OBJECT,
    }
}

fn see_result(slot: Slot, result: Value) -> Value {
    if let Some(number) = result.cast::<HeapNumber>() {
        slot.see(if is_int32(number.value()) {
            Seen::INT32_RESULT
        } else {
            Seen::NUMBER_RESULT
        });
    }
    result
}

pub(super) fn binary(
    isolate: &mut Isolate,
    left: Value,
    right: Value,
    slot: Slot,
    opcode: u32,
) -> JsResult<Value> {
    if let (Some(left), Some(right)) = (left.cast::<BigInt>(), right.cast()) {
        slot.see(Seen::BIGINT);
        return Ok(left
            .binary(isolate, Opcode::ALL[opcode as usize], right)?
            .into());
    }
    slot.see(classify(left) | classify(right));
    Ok(see_result(
        slot,
        left.binary(isolate, Opcode::ALL[opcode as usize], right)?,
    ))
}

pub(super) fn unary(
    isolate: &mut Isolate,
    operand: Value,
    slot: Slot,
    opcode: u32,
) -> JsResult<Value> {
    slot.see(classify(operand));
    Ok(see_result(
        slot,
        operand.unary(isolate, Opcode::ALL[opcode as usize])?,
    ))
}

pub(super) fn compare(
    isolate: &mut Isolate,
    left: Value,
    right: Value,
    slot: Slot,
    opcode: u32,
) -> JsResult<Value> {
    let bigints = left.cast::<BigInt>().zip(right.cast());
    let order = bigints.map(|(left, right)| left.compare(right));
    slot.see(order.map_or_else(|| classify(left) | classify(right), |_| Seen::BIGINT));
    let holds = match Opcode::ALL[opcode as usize] {
        Opcode::TestEqual | Opcode::TestStrictEqual if order.is_some() => Ordering::is_eq,
        Opcode::TestEqual => return left.loosely_equals(isolate, right).map(Value::from),
        Opcode::TestStrictEqual => return Ok(left.strict_equals(isolate, right).into()),
        Opcode::TestLessThan => Ordering::is_lt,
        Opcode::TestGreaterThan => Ordering::is_gt,
        Opcode::TestLessThanOrEqual => Ordering::is_le,
        _ => Ordering::is_ge,
    };
    let order = if order.is_some() {
        order
    } else {
        left.compare(isolate, right)?
    };
    Ok(order.is_some_and(holds).into())
}

/// The cell that guards a plain constructor's inheriting the default `Symbol.hasInstance`, which
/// is itself neither writable nor configurable.
fn default_has_instance(isolate: &Isolate, constructor: Function) -> Option<ValidityCell> {
    let shape = constructor.shape();
    let is_plain = shape.has(ShapeFlags::UNIQUE) || !shape.is_dictionary();
    let validity = if shape.has(ShapeFlags::UNIQUE) {
        shape.own_validity(isolate)
    } else {
        shape.chain_validity(isolate)
    };
    let mut chain = std::iter::successors(Some(*constructor), |object| {
        object.shape().prototype().as_object()
    });
    let holder = chain.find(|object| {
        object
            .find_named(isolate, names::SYMBOL_HAS_INSTANCE.name())
            .is_some()
    })?;
    validity.filter(|_| {
        is_plain
            && constructor
                .site()
                .realm()
                .is_intrinsic(holder, Intrinsic::FunctionPrototype)
            && constructor.find_own(isolate, names::PROTOTYPE).is_some()
    })
}

pub(super) fn test_instance_of(
    isolate: &mut Isolate,
    value: Value,
    constructor: Value,
    slot: Slot,
) -> JsResult<Value> {
    slot.see_value(instance_of::TARGET, constructor);
    if let Some(function) = constructor.cast::<Function>()
        && function.expose_prototype(isolate)
        && let Some(validity) = default_has_instance(isolate, function)
    {
        slot.set(instance_of::SHAPE, function.shape());
        slot.set(instance_of::VALIDITY, validity);
    }
    value.instance_of(isolate, constructor).map(Value::from)
}

pub(super) fn to_string(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    value.to_string(isolate).map(Value::from)
}

pub(super) fn to_property_key(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    let key = value.to_property_key(isolate)?;
    Ok(Some(key.pack(isolate))
        .filter(|packed| !packed.is::<HeapNumber>())
        .unwrap_or_else(|| key.to_value(isolate)))
}

pub(super) fn to_object(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    value.to_object(isolate).map(Value::from)
}

pub(super) fn convert_receiver(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    if value.is_nullish() {
        Ok(isolate.realm().global_this().into())
    } else {
        to_object(isolate, value)
    }
}

pub(super) fn concatenate(isolate: &mut Isolate, left: Value, right: Value) -> JsResult<Value> {
    left.expect::<JsString>()
        .concatenate(isolate, right.expect())
        .map(Value::from)
}

pub(super) fn flatten(isolate: &mut Isolate, string: Value) -> JsResult<Value> {
    string
        .expect::<JsString>()
        .flatten(isolate)
        .map(Value::from)
}

pub(super) fn string_from_code_unit(isolate: &mut Isolate, unit: u32) -> Value {
    JsString::from_code_unit(isolate, unit as u16).into()
}
