//! Entries for calls and `new`.

use upshift_abi::feedback::call;
use upshift_abi::frame;
use upshift_abi::layout::site_flags;

use super::Registers;
use crate::cache::Slot;
use crate::execution::frames::Frame;
use crate::*;

pub(super) fn prepare_first_call(isolate: &mut Isolate, function: Value) -> JsResult<Value> {
    let site = function.expect::<Function>().site();
    site.prepare(isolate)?;
    isolate.serve_call_request(site, function);
    Ok(function)
}

#[inline(always)]
pub(super) fn call_native(isolate: &mut Isolate, pointer: usize) -> JsResult<Value> {
    let frame = Frame {
        pointer,
        return_slot: 0,
    };
    let callee = Function::assume(frame.value(frame::FUNCTION));
    let new_target = Some(frame.value(frame::NEW_TARGET))
        .filter(|value| !value.is_undefined())
        .map(Object::assume);
    let call = Call {
        this: frame.value(frame::RECEIVER),
        arguments: frame.arguments(),
        callee: *callee,
        new_target,
    };
    match callee.site().native_function().map(|native| &native.body) {
        Some(Body::Rust(body)) => body(isolate, &call),
        _ => unreachable!("only functions in Rust enter here"),
    }
}

pub(super) fn throw_not_callable(isolate: &mut Isolate, callee: Value) -> JsResult<Value> {
    Err(isolate.type_error(format!(
        "{} is not a function",
        isolate.describe_callee(callee)
    )))
}

pub(super) fn record_call(isolate: &mut Isolate, callee: Value, slot: Slot) -> Value {
    let site_of = |value: Value| value.cast().map(Function::site);
    let old = slot.get(call::TARGET);
    if old != callee {
        isolate.note_callee_change(old, callee);
    }
    // Closures of one site in JavaScript differ only in their contexts.
    match site_of(callee).filter(|site| !site.has_flag(site_flags::NATIVE)) {
        Some(site) if old != callee && (old == site.into() || site_of(old) == Some(site)) => {
            slot.set(call::TARGET, site)
        }
        _ => slot.see_value(call::TARGET, callee),
    }
    callee
}

pub(super) fn create_receiver(
    isolate: &mut Isolate,
    callee: Value,
    new_target: Value,
    slot: Slot,
) -> JsResult<Value> {
    let Some(site) = callee
        .as_object()
        .filter(|_| callee.is_constructor())
        .and_then(Object::call_site)
    else {
        return Err(isolate.type_error(format!(
            "{} is not a constructor",
            isolate.describe_callee(callee)
        )));
    };
    record_call(isolate, callee, slot);
    slot.see_value(call::NEW_TARGET, new_target);
    if site.has_flag(site_flags::NEEDS_RECEIVER) {
        return Object::for_new_target(isolate, new_target.expect()).map(Value::from);
    }
    let is_array = isolate.realm().is_intrinsic(callee, Intrinsic::Array)
        && slot.get(call::TARGET) == callee
        && slot.get(call::NEW_TARGET) == callee;
    if !is_array {
        slot.set(call::ALLOCATION_SITE, Value::ZERO);
    } else if slot.get(call::ALLOCATION_SITE).is_smi() {
        slot.set(
            call::ALLOCATION_SITE,
            AllocationSite::new(
                isolate,
                isolate
                    .realm()
                    .array_shape(isolate, ElementsKind::PackedSmi),
            ),
        );
        isolate.note_origin(slot.get(call::ALLOCATION_SITE));
    }
    Ok(Value::HOLE)
}

pub(super) fn construct_array(
    isolate: &mut Isolate,
    site: Value,
    arguments: Registers,
    count: u32,
) -> JsResult<Value> {
    let site: AllocationSite = site.expect();
    let Some(length) = (count == 1).then(|| arguments.get(0).as_number()).flatten() else {
        return Ok(site.new_array(isolate, arguments.iter(count)).into());
    };
    if f64::from(length as u32) != length {
        return Err(isolate.range_error("Invalid array length"));
    }
    let array = site.new_array(isolate, std::iter::empty());
    array.resize(isolate, length as u32)?;
    Ok(array.into())
}

pub(super) fn list_from_array_like(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    Ok(value.to_argument_list(isolate)?.store().into())
}
