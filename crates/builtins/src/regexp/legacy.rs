//! `RegExp.$1` and its kin. A match only notes where it was, and a getter runs it again.

use std::ops::Range;

use upshift_runtime::*;

use super::matcher::Matcher;
use super::program::Program;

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

#[inline(always)]
pub fn record(isolate: &Isolate, program: Program, subject: Flat, start: u32) {
    let realm = isolate.realm();
    // A store that is left out needs no barrier.
    if realm.last_regexp() != Some(program.0) {
        realm.set_last_regexp(Some(program.0));
    }
    if realm.last_subject() != subject.into() {
        realm.set_last_subject(subject.into());
    }
    realm.set_last_start(start as i32);
    realm.set_last_input(Value::ZERO);
}

fn checked_realm(isolate: &Isolate, call: &Call) -> JsResult<Realm> {
    Some(isolate.realm())
        .filter(|realm| realm.is_intrinsic(call.this, Intrinsic::RegExp))
        .ok_or_else(|| call.incompatible_receiver(isolate))
}

fn input(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let realm = checked_realm(isolate, call)?;
    let input = realm
        .last_input()
        .as_string()
        .or(realm.last_subject().as_string());
    Ok(input.unwrap_or(JsString::empty(isolate)).into())
}

fn set_input(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let realm = checked_realm(isolate, call)?;
    realm.set_last_input(call.argument(0).to_string(isolate)?.into());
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
    let realm = checked_realm(isolate, call)?;
    let Some(program) = realm.last_regexp().map(Program) else {
        return Ok(JsString::empty(isolate).into());
    };
    let mut matcher = Matcher::new(program, realm.last_subject().expect());
    matcher.find_quietly(isolate, realm.last_start() as u32)?;
    let range = select(&matcher).unwrap_or_default();
    Ok(matcher.subject.substring(isolate, range).into())
}
