//! `RegExp.$1` and its kin. A match only notes where it was, and a getter runs it again.

use std::ops::Range;

use upshift_runtime::*;

use super::matcher::Matcher;
use super::program::Program;

const PROGRAM: u32 = 0;
const SUBJECT: u32 = 1;
const START: u32 = 2;
/// What was assigned to `RegExp.input` since the match, or Smi 0.
const INPUT: u32 = 3;

macro_rules! statics {
    ($($($key:literal)* => $part:expr,)*) => {
        pub const STATICS: &[Property] = &[
            Property::accessors("input", input, Some(set_input)),
            Property::accessors("$_", input, Some(set_input)),
            $($(Property::getter($key, |isolate, call| part(isolate, call, $part)),)*)*
        ];
    };
}

statics! {
    "lastMatch" "$&" => |found| found.group(0),
    "lastParen" "$+" => |found| group(found, found.program.capture_count().max(2) - 1),
    "leftContext" "$`" => |found| Some(0..found.range().start),
    "rightContext" "$'" => |found| Some(found.range().end..found.subject.length()),
    "$1" => |found| group(found, 1),
    "$2" => |found| group(found, 2),
    "$3" => |found| group(found, 3),
    "$4" => |found| group(found, 4),
    "$5" => |found| group(found, 5),
    "$6" => |found| group(found, 6),
    "$7" => |found| group(found, 7),
    "$8" => |found| group(found, 8),
    "$9" => |found| group(found, 9),
}

#[inline]
fn last_match(isolate: &Isolate) -> FixedArray {
    let make = || FixedArray::filled(isolate, INPUT + 1, Value::ZERO);
    isolate.realm().cached(Cached::RegExpLastMatch, make)
}

#[inline]
pub fn record(isolate: &Isolate, program: Program, subject: Flat, start: u32) {
    let last = last_match(isolate);
    if last.get(PROGRAM) != program.0.into() {
        last.set(PROGRAM, program.0);
    }
    if last.get(SUBJECT) != subject.into() {
        last.set(SUBJECT, subject);
    }
    last.set(START, Value::smi(start as i32));
    last.set(INPUT, Value::ZERO);
}

fn checked_last_match(isolate: &Isolate, call: &Call) -> JsResult<FixedArray> {
    if !isolate.realm().is_intrinsic(call.this, Intrinsic::RegExp) {
        return Err(call.incompatible_receiver(isolate));
    }
    Ok(last_match(isolate))
}

fn input(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let last = checked_last_match(isolate, call)?;
    let input = last
        .get(INPUT)
        .as_string()
        .or(last.get(SUBJECT).as_string());
    Ok(input.unwrap_or(JsString::empty(isolate)).into())
}

fn set_input(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let last = checked_last_match(isolate, call)?;
    last.set(INPUT, call.argument(0).to_string(isolate)?);
    Ok(Value::UNDEFINED)
}

fn group(found: &Matcher, index: u32) -> Option<Range<u32>> {
    (index < found.program.capture_count()).then(|| found.group(index))?
}

fn part(
    isolate: &mut Isolate,
    call: &Call,
    select: fn(&Matcher) -> Option<Range<u32>>,
) -> JsResult<Value> {
    let last = checked_last_match(isolate, call)?;
    let Some(program) = last.get(PROGRAM).cast().map(Program) else {
        return Ok(JsString::empty(isolate).into());
    };
    let mut matcher = Matcher::new(program, last.get(SUBJECT).expect());
    matcher.find_quietly(isolate, last.get(START).as_smi().unwrap_or(0) as u32)?;
    let range = select(&matcher).unwrap_or_default();
    Ok(matcher.subject.substring(isolate, range).into())
}
