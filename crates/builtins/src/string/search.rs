//! The methods that look for one string in another.

use std::hash::{BuildHasher, RandomState};

use memchr::memmem;
use upshift_runtime::*;

use super::{clamped, this_flat};

/// A longer pattern's table would take more memory than is worth counting.
const LONGEST_TABLE: usize = 1 << 14;

pub(super) const METHODS: &[Property] = &[
    Property::method("endsWith", 1, ends_with),
    Property::method("includes", 1, includes),
    Property::method("indexOf", 1, index_of),
    Property::method("lastIndexOf", 1, last_index_of),
    Property::method("startsWith", 1, starts_with),
];

/// StringIndexOf, in linear time.
pub fn find(text: Units, pattern: Units, start: usize) -> Option<usize> {
    if start + pattern.len() > text.len() {
        return None;
    }
    let found = match (text.slice(start..text.len()), pattern) {
        _ if pattern.is_empty() => Some(0),
        (Units::Latin1(text), Units::Latin1(&[byte])) => find_byte(text, byte),
        (Units::Latin1(text), Units::Latin1(pattern)) => find_bytes(text, pattern),
        (Units::Utf16(text), _) => find_in_utf16(text, pattern),
        (text, _) => find_units(text.iter(), pattern.iter()),
    };
    found.map(|offset| start + offset)
}

/// `memchr` would look at a short text byte by byte too, after two calls.
#[inline(always)]
fn find_byte(text: &[u8], wanted: u8) -> Option<usize> {
    match text.len() {
        ..16 => text.iter().position(|&byte| byte == wanted),
        _ => memchr::memchr(wanted, text),
    }
}

/// Most searches end at one of the first places with the right first byte, sooner than `memmem`
/// has prepared itself.
fn find_bytes(text: &[u8], pattern: &[u8]) -> Option<usize> {
    let mut start = 0;
    for _ in 0..4 {
        start += find_byte(&text[start..], pattern[0])?;
        if Units::Latin1(text[start..].get(..pattern.len())?) == Units::Latin1(pattern) {
            return Some(start);
        }
        start += 1;
    }
    Some(start + memmem::find(&text[start..], pattern)?)
}

/// Tries each place of the pattern's first unit, for as long as that costs no more than the text
/// passed over.
fn find_in_utf16(text: &[u16], pattern: Units) -> Option<usize> {
    let last = text.len() - pattern.len();
    let (mut start, mut compared) = (0, 0);
    while compared <= start + 64 {
        start += upshift_regexp::find_utf16(text.get(start..=last)?, [pattern.at(0); 2])?;
        let pairs = text[start..].iter().zip(pattern.iter());
        let matched = pairs.take_while(|&(&unit, wanted)| unit == wanted).count();
        if matched == pattern.len() {
            return Some(start);
        }
        start += 1;
        compared += matched;
    }
    let rest = Some(&text[start..]).filter(|_| start <= last)?;
    Some(start + find_units(rest.iter().copied(), pattern.iter())?)
}

/// The Knuth–Morris–Pratt search, for a pattern that is not empty.
fn find_units(
    mut text: impl Iterator<Item = u16> + Clone,
    mut pattern: impl ExactSizeIterator<Item = u16> + Clone,
) -> Option<usize> {
    if pattern.len() > LONGEST_TABLE {
        return find_by_hash(text, pattern);
    }
    if pattern.len() == 1 {
        let wanted = pattern.next()?;
        return text.position(|unit| unit == wanted);
    }
    // Each unit, with the length of the longest proper prefix that also ends there.
    let mut table: Vec<(u16, usize)> = Vec::with_capacity(pattern.len());
    let advance = |table: &[(u16, usize)], mut matched: usize, unit: u16| {
        while matched > 0 && table[matched].0 != unit {
            matched = table[matched - 1].1;
        }
        matched + usize::from(table[matched].0 == unit)
    };
    for unit in pattern {
        let prefix = table
            .last()
            .map_or(0, |&(_, matched)| advance(&table, matched, unit));
        table.push((unit, prefix));
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = advance(&table, matched, unit);
        matched == table.len()
    })?;
    Some(last + 1 - table.len())
}

/// The Rabin–Karp search, which needs no table. Its base is random, so no input makes it slow.
fn find_by_hash(
    mut text: impl Iterator<Item = u16> + Clone,
    pattern: impl ExactSizeIterator<Item = u16> + Clone,
) -> Option<usize> {
    const PRIME: u64 = (1 << 61) - 1;
    let reduce = |sum: u64| if sum >= PRIME { sum - PRIME } else { sum };
    let times = |left: u64, right: u64| {
        let product = u128::from(left) * u128::from(right);
        reduce((product as u64 & PRIME) + (product >> 61) as u64)
    };
    let base = RandomState::new().hash_one(()) % PRIME;
    let append = |hash, unit: u16| reduce(times(hash, base) + u64::from(unit));
    let (mut wanted, mut hash, mut top, mut window) = (0, 0, 1, text.clone());
    for unit in pattern.clone() {
        (wanted, hash, top) = (
            append(wanted, unit),
            append(hash, text.next()?),
            times(top, base),
        );
    }
    let mut start = 0;
    while hash != wanted || !window.clone().take(pattern.len()).eq(pattern.clone()) {
        hash = reduce(append(hash, text.next()?) + PRIME - times(top, window.next()?.into()));
        start += 1;
    }
    Some(start)
}

fn find_last(text: Units, pattern: Units) -> Option<usize> {
    match (text, pattern) {
        _ if pattern.is_empty() => Some(text.len()),
        (Units::Latin1(text), Units::Latin1(&[byte])) => memchr::memrchr(byte, text),
        (Units::Latin1(text), Units::Latin1(pattern)) => memmem::rfind(text, pattern),
        _ => {
            Some(text.len() - find_units(text.iter().rev(), pattern.iter().rev())? - pattern.len())
        }
    }
}

fn index_or_minus_one(index: Option<usize>) -> Value {
    Value::smi(index.map_or(-1, |index| index as i32))
}

fn index_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (text, pattern) = (
        this_flat(isolate, call)?,
        call.argument(0).to_flat(isolate)?,
    );
    let start = clamped(isolate, call.argument(1), text.length(), 0)?;
    Ok(index_or_minus_one(find(
        text.units(isolate),
        pattern.units(isolate),
        start as usize,
    )))
}

fn last_index_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (text, pattern) = (
        this_flat(isolate, call)?,
        call.argument(0).to_flat(isolate)?,
    );
    // `min` ignores NaN, as the specification wants.
    let latest = call
        .argument(1)
        .to_number(isolate)?
        .min(text.length().into()) as u32;
    let end = text.length().min(latest + pattern.length());
    Ok(index_or_minus_one(find_last(
        text.units(isolate).slice(0..end as usize),
        pattern.units(isolate),
    )))
}

/// IsRegExp.
pub fn is_regexp(isolate: &mut Isolate, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else {
        return Ok(false);
    };
    let matcher = object.get(isolate, names::SYMBOL_MATCH)?;
    Ok(if matcher.is_undefined() {
        value.is::<RegExp>()
    } else {
        matcher.to_boolean()
    })
}

/// The receiver, and the string to look for, which must not be a regexp.
#[inline(always)]
fn text_and_pattern(isolate: &mut Isolate, call: &Call) -> JsResult<(Flat, Flat)> {
    let text = this_flat(isolate, call)?;
    if call.argument(0).is_object() && is_regexp(isolate, call.argument(0))? {
        let method = call.callee_name(isolate);
        return Err(isolate.type_error(format!(
            "First argument to {method} must not be a regular expression"
        )));
    }
    Ok((text, call.argument(0).to_flat(isolate)?))
}

fn includes(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (text, pattern) = text_and_pattern(isolate, call)?;
    let start = clamped(isolate, call.argument(1), text.length(), 0)?;
    Ok(
        find(text.units(isolate), pattern.units(isolate), start as usize)
            .is_some()
            .into(),
    )
}

#[inline(always)]
fn is_at(isolate: &Isolate, text: Flat, pattern: Flat, start: u32) -> bool {
    let end = start + pattern.length();
    end <= text.length()
        && text.units(isolate).slice(start as usize..end as usize) == pattern.units(isolate)
}

fn starts_with(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (text, pattern) = text_and_pattern(isolate, call)?;
    let start = clamped(isolate, call.argument(1), text.length(), 0)?;
    Ok(is_at(isolate, text, pattern, start).into())
}

fn ends_with(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (text, pattern) = text_and_pattern(isolate, call)?;
    let end = clamped(isolate, call.argument(1), text.length(), text.length())?;
    let start = end.checked_sub(pattern.length());
    Ok(start
        .is_some_and(|start| is_at(isolate, text, pattern, start))
        .into())
}
