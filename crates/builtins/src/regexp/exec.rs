//! `exec` and `test`.

use upshift_regexp::Flags;
use upshift_runtime::*;

use super::matcher::Matcher;
use super::program::Program;
use super::{EXEC, plain_under, this_object};
use crate::common::display;

pub fn exec(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let regexp = call.this_as(isolate)?;
    let subject = call.argument(0).to_flat(isolate)?;
    Ok(builtin_exec(isolate, regexp, subject)?.map_or(Value::NULL, Value::from))
}

pub fn test(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = this_object(isolate, call)?;
    let subject = call.argument(0).to_flat(isolate)?;
    let is_found = match plain_under(isolate, object, &EXEC) {
        Some(regexp) => Matcher::new(Program::of(regexp), subject).execute(isolate, regexp)?,
        None => run(isolate, object, subject)?.is_some(),
    };
    Ok(is_found.into())
}

/// RegExpExec.
pub fn run(isolate: &mut Isolate, object: Object, subject: Flat) -> JsResult<Option<Object>> {
    if let Some(regexp) = plain_under(isolate, object, &EXEC) {
        return builtin_exec(isolate, regexp, subject);
    }
    let exec = object.get(isolate, names::EXEC)?;
    if exec.is_callable() {
        let result = exec.call(isolate, object.into(), &[subject.into()])?;
        if !result.is_object() && !result.is_null() {
            let result = display(isolate, result);
            return Err(isolate.type_error(format!("{result} is not an object or null")));
        }
        return Ok(result.as_object());
    }
    let Some(regexp) = object.cast() else {
        let receiver = object.as_value().describe(isolate);
        return Err(isolate.type_error(format!(
            "Method RegExp.prototype.exec called on incompatible receiver {receiver}"
        )));
    };
    builtin_exec(isolate, regexp, subject)
}

/// RegExpBuiltinExec.
pub fn builtin_exec(
    isolate: &mut Isolate,
    regexp: RegExp,
    subject: Flat,
) -> JsResult<Option<Object>> {
    let mut matcher = Matcher::new(Program::of(regexp), subject);
    Ok(matcher
        .execute(isolate, regexp)?
        .then(|| *result(isolate, &matcher)))
}

fn result_shape(isolate: &Isolate) -> Shape {
    let prototype = isolate.intrinsic(Intrinsic::ArrayPrototype).into();
    let keys = [names::INDEX, names::INPUT, names::GROUPS];
    let bare = Shape::array(
        isolate,
        prototype,
        ElementsKind::PackedAny,
        keys.len() as u16,
    );
    keys.into_iter().fold(bare, |shape, key| {
        shape.with_property(isolate, key, Details::PLAIN)
    })
}

#[inline]
fn result(isolate: &Isolate, matcher: &Matcher) -> Array {
    let count = matcher.program.capture_count();
    let captures = FixedArray::collect(
        isolate,
        (0..count).map(|group| matcher.capture(isolate, group)),
    );
    let shape = isolate
        .realm()
        .cached(Cached::RegExpResult, || result_shape(isolate));
    let array = Array::from_store(isolate, shape, captures.into(), count);
    array.set_field(0, Value::smi(matcher.range().start as i32));
    array.set_field(1, matcher.subject);
    array.set_field(2, matcher.groups(isolate, |group| captures.get(group)));
    if matcher.program.flags().contains(Flags::HAS_INDICES) {
        array.install(
            isolate,
            names::INDICES,
            indices(isolate, matcher),
            Details::PLAIN,
        );
    }
    array
}

/// MakeMatchIndicesIndexPairArray.
#[inline(never)]
fn indices(isolate: &Isolate, matcher: &Matcher) -> Array {
    let pair = |group| {
        matcher.group(group).map_or(Value::UNDEFINED, |range| {
            let ends = [range.start, range.end].map(|end| Value::smi(end as i32));
            Array::from_values(isolate, &ends).into()
        })
    };
    let shape = isolate
        .realm()
        .array_shape(isolate, ElementsKind::PackedAny);
    let array = Array::collect(
        isolate,
        shape,
        (0..matcher.program.capture_count()).map(pair),
    );
    let groups = matcher.groups(isolate, |group| array.fast_element(isolate, group));
    array.install(isolate, names::GROUPS, groups, Details::PLAIN);
    array
}
