//! Entries for interrupts, tiering, allocation and exceptions.

use upshift_abi::{Tagged, immortal};
use upshift_bytecode::RuntimeFunction;

use super::Registers;
use crate::cache::Slot;
use crate::execution::ThrowPosition;
use crate::*;

pub(super) fn stack_check(isolate: &mut Isolate, extra_bytes: usize) -> JsResult<Value> {
    isolate
        .serve_interrupts(extra_bytes)
        .map(|()| Value::UNDEFINED)
}

pub(super) fn unwind(isolate: &mut Isolate) -> usize {
    isolate.unwind();
    0
}

pub(super) fn budget_at_return(isolate: &mut Isolate, vector: Value, result: Value) -> Value {
    isolate.spend_budget(vector.expect(), None);
    result
}

pub(super) fn budget_at_loop(
    isolate: &mut Isolate,
    vector: Value,
    slot: Slot,
    header_offset: u32,
) -> usize {
    isolate.spend_budget_at_loop(vector.expect(), slot, header_offset)
}

pub(super) fn mid_budget(
    isolate: &mut Isolate,
    vector: Value,
    slot: Slot,
    header_offset: u32,
) -> Value {
    let at_loop = (slot.address() != 0).then_some((slot, header_offset));
    isolate.spend_mid_budget(vector.expect(), at_loop).into()
}

fn allocate_in(isolate: &mut Isolate, size: u32, generation: Generation) -> JsResult<Value> {
    isolate.collect_if_due()?;
    let placeholder: Tagged = immortal::shape(InstanceType::Marker);
    Ok(isolate.allocate_raw(placeholder, size as usize, generation))
}

pub(super) fn allocate(isolate: &mut Isolate, size: u32) -> JsResult<Value> {
    allocate_in(isolate, size, Generation::Young)
}

pub(super) fn allocate_old(isolate: &mut Isolate, size: u32) -> JsResult<Value> {
    allocate_in(isolate, size, Generation::Old)
}

pub(super) fn deoptimize_eager(isolate: &mut Isolate) -> usize {
    isolate.deoptimize_eagerly();
    0
}

pub(super) fn deoptimize_lazy(isolate: &mut Isolate) -> usize {
    isolate.deoptimize_lazily();
    0
}

pub(super) fn throw(isolate: &mut Isolate, exception: Value) -> JsResult<Value> {
    Err(isolate.throw(exception))
}

pub(super) fn rethrow(isolate: &mut Isolate, exception: Value) -> JsResult<Value> {
    let thrown = isolate.throw(exception);
    isolate.throw_position.set(ThrowPosition::Unknown);
    Err(thrown)
}

pub(super) fn throw_uninitialized(isolate: &mut Isolate, name: Value) -> JsResult<Value> {
    Err(isolate.uninitialized(&name.expect::<JsString>().to_rust_string(isolate)))
}

pub(super) fn throw_not_constructing(isolate: &mut Isolate, function: Value) -> JsResult<Value> {
    let name = function.expect::<Function>().site().debug_name(isolate);
    Err(isolate.type_error(match name.as_str() {
        "" => "Class constructors cannot be invoked without 'new'".into(),
        _ => format!("Class constructor {name} cannot be invoked without 'new'"),
    }))
}

pub(super) fn throw_not_iterator_result(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    Err(isolate.not_iterator_result(value))
}

pub(super) fn call_runtime(
    isolate: &mut Isolate,
    function: u32,
    arguments: Registers,
    count: u32,
    context: Value,
) -> JsResult<Value> {
    let function = RuntimeFunction::ALL[function as usize];
    let run = |isolate: &mut Isolate, arguments: &[Value]| {
        (isolate.library.call_runtime)(isolate, function, arguments, context)
    };
    let mut few = [Value::UNDEFINED; 6];
    let Some(few) = few.get_mut(..count as usize) else {
        return isolate.with_slice(arguments.iter(count), run);
    };
    few.iter_mut()
        .zip(arguments.iter(count))
        .for_each(|(place, value)| *place = value);
    run(isolate, few)
}
