//! `RegExp.prototype[Symbol.matchAll]` and its iterators.

use upshift_regexp::Flags;
use upshift_runtime::*;

use super::program::Program;
use super::{
    allocate, argument, exec, flags_of, last_index, pristine_with_species, read_flags,
    set_last_index, step_past,
};
use crate::brand::Brand;
use crate::common::species_constructor;

/// Smi 0 once it is done.
const REGEXP: u32 = 0;
const SUBJECT: u32 = 1;
const FLAGS: u32 = 2;

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::method("next", 0, next),
    Property::to_string_tag("RegExp String Iterator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

pub(super) fn create(
    isolate: &mut Isolate,
    object: Object,
    arguments: &[Value],
) -> JsResult<Value> {
    let subject = argument(arguments, 0).to_flat(isolate)?;
    let (copy, flags) = if let Some(regexp) = pristine_with_species(isolate, object) {
        (
            *allocate(isolate, regexp.shape(), Program::of(regexp)),
            flags_of(regexp),
        )
    } else {
        let constructor = species_constructor(isolate, object, Intrinsic::RegExp)?;
        let (letters, flags) = read_flags(isolate, object)?;
        (
            constructor.construct(isolate, &[object.into(), letters.into()], constructor)?,
            flags,
        )
    };
    let index = last_index(isolate, object)?;
    set_last_index(isolate, copy, index)?;
    let state = [copy.into(), subject.into(), Value::smi(flags.bits().into())];
    let state = FixedArray::from_values(isolate, &state);
    let prototype = isolate.intrinsic(Intrinsic::RegExpStringIteratorPrototype);
    Ok(Brand::RegExpStringIterator
        .create(isolate, prototype, state)
        .into())
}

fn next(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let state: FixedArray = Brand::RegExpStringIterator
        .this(isolate, call)?
        .state()
        .expect();
    let subject = state.get(SUBJECT).expect();
    let flags = Flags::from_bits(state.get(FLAGS).as_smi().unwrap_or(0) as u8);
    let mut result = None;
    if let Some(regexp) = state.get(REGEXP).as_object() {
        result = exec::run(isolate, regexp, subject)?;
        match result.filter(|_| flags.contains(Flags::GLOBAL)) {
            Some(result) => _ = step_past(isolate, regexp, result, subject, flags)?,
            None => state.set(REGEXP, Value::ZERO),
        }
    }
    let value = result.map_or(Value::UNDEFINED, Value::from);
    Ok(Object::iterator_result(isolate, value, result.is_none()).into())
}
