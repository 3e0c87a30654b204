//! `RegExp.prototype[Symbol.match]` and `[Symbol.search]`.

use upshift_regexp::Flags;
use upshift_runtime::*;

use super::matcher::Matcher;
use super::program::Program;
use super::{
    LAST_INDEX, argument, exec, flags_of, pristine, read_flags, set_last_index, step_past,
};

pub fn find_matches(isolate: &mut Isolate, object: Object, arguments: &[Value]) -> JsResult<Value> {
    let subject = argument(arguments, 0).to_flat(isolate)?;
    let pristine = pristine(isolate, object);
    let flags = match pristine {
        Some(regexp) => flags_of(regexp),
        None => read_flags(isolate, object)?.1,
    };
    if !flags.contains(Flags::GLOBAL) {
        return Ok(exec::run(isolate, object, subject)?.map_or(Value::NULL, Value::from));
    }
    let mut matches = List::new(isolate);
    if let Some(regexp) = pristine {
        regexp.set_field(LAST_INDEX, Value::ZERO);
        let mut matcher = Matcher::new(Program::of(regexp), subject);
        let mut is_found = matcher.find(isolate, 0)?;
        while is_found {
            matches.push(isolate, matcher.capture(isolate, 0))?;
            is_found = matcher.find_next(isolate)?;
        }
    } else {
        set_last_index(isolate, object, 0)?;
        while let Some(result) = exec::run(isolate, object, subject)? {
            isolate.check_interrupts()?;
            let matched = step_past(isolate, object, result, subject, flags)?;
            matches.push(isolate, matched)?;
        }
    }
    if matches.is_empty() {
        return Ok(Value::NULL);
    }
    Ok(super::split::array_of_strings(isolate, &matches))
}

pub fn search(isolate: &mut Isolate, object: Object, arguments: &[Value]) -> JsResult<Value> {
    let subject = argument(arguments, 0).to_flat(isolate)?;
    if let Some(regexp) = pristine(isolate, object) {
        let mut matcher = Matcher::new(Program::of(regexp), subject);
        let is_found = matcher.find(isolate, 0)?;
        return Ok(Value::smi(if is_found {
            matcher.range().start as i32
        } else {
            -1
        }));
    }
    let previous = object.get(isolate, names::LAST_INDEX)?;
    if !previous.same_value(isolate, Value::ZERO) {
        set_last_index(isolate, object, 0)?;
    }
    let result = exec::run(isolate, object, subject)?;
    if !object
        .get(isolate, names::LAST_INDEX)?
        .same_value(isolate, previous)
    {
        object.set(isolate, names::LAST_INDEX, previous)?;
    }
    result.map_or(Ok(Value::smi(-1)), |result| {
        result.get(isolate, names::INDEX)
    })
}
