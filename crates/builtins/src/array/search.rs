//! The methods that look for an element.

use std::ops::Range;

use upshift_runtime::*;

use super::like::{ArrayLike, Cursor, Walk};
use crate::common::absolute_index;

pub fn at(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    match absolute_index(call.argument(0).to_integer(isolate)?, this.length) {
        Some(index) => this.get(isolate, index),
        None => Ok(Value::UNDEFINED),
    }
}

/// Compares whole blocks without a branch, which the compiler turns into vector instructions.
#[inline]
fn find_word(words: &[u32], wanted: u32) -> Option<usize> {
    let (blocks, _) = words.as_chunks::<16>();
    let is_clear = |block: &&[u32; 16]| {
        block
            .iter()
            .fold(true, |is_clear, &word| is_clear & (word != wanted))
    };
    let skipped = 16 * blocks.iter().take_while(is_clear).count();
    Some(skipped + words[skipped..].iter().position(|&word| word == wanted)?)
}

/// The first element of a fast array, in a range, that is `===` to the value.
fn find_fast(isolate: &Isolate, array: Array, mut range: Range<u32>, wanted: Value) -> Option<u32> {
    if let Some(doubles) = array.elements().cast::<DoubleArray>() {
        let wanted = Some(wanted.as_number()?);
        return range.find(|&index| doubles.get(index) == wanted);
    }
    let store: FixedArray = array.elements().expect();
    let word = match wanted.variant() {
        Variant::Number(number) if array.elements_kind().is_smi() => {
            Value::number(isolate, number + 0.0)
        }
        Variant::Number(number) => {
            return range.find(|&index| store.get(index).as_number() == Some(number));
        }
        Variant::String(string) => {
            let is_as_long = |other: &JsString| other.length() == string.length();
            let candidates = range.filter_map(|index| {
                Some((index, store.get(index).as_string().filter(is_as_long)?))
            });
            let found = isolate
                .paced(candidates)
                .find(|(_, other)| other.equals(isolate, string));
            return found.map(|(index, _)| index);
        }
        Variant::BigInt(_) => {
            return isolate
                .paced(range)
                .find(|&index| store.get(index).strict_equals(isolate, wanted));
        }
        _ => wanted,
    };
    let words = &store.words(isolate)[range.start as usize..range.end as usize];
    Some(range.start + find_word(words, word.tagged().0)? as u32)
}

fn index_or_minus_one(isolate: &Isolate, index: Option<u64>) -> Value {
    index.map_or(Value::smi(-1), |index| Value::integer(isolate, index))
}

/// The receiver, and where a search forwards starts in it.
fn start_of_search(isolate: &mut Isolate, call: &Call) -> JsResult<(ArrayLike, u64)> {
    let this = ArrayLike::this(isolate, call)?;
    match this.length {
        0 => Ok((this, 0)),
        length => Ok((
            this,
            call.argument(1).to_relative_index(isolate, length, 0)?,
        )),
    }
}

fn find_equal(
    isolate: &mut Isolate,
    this: ArrayLike,
    start: Cursor,
    count: u64,
    wanted: Value,
) -> JsResult<Option<u64>> {
    this.find_present(isolate, start, count, |isolate, index, value| {
        Ok(value.strict_equals(isolate, wanted).then_some(index))
    })
}

pub fn index_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let ((this, start), wanted) = (start_of_search(isolate, call)?, call.argument(0));
    let index = match this.readable() {
        Some(array) => find_fast(isolate, array, start as u32..array.len(), wanted).map(u64::from),
        None => find_equal(
            isolate,
            this,
            Cursor::Up(start),
            this.length - start,
            wanted,
        )?,
    };
    Ok(index_or_minus_one(isolate, index))
}

pub fn last_index_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, wanted) = (ArrayLike::this(isolate, call)?, call.argument(0));
    let mut end = this.length;
    if let (Some(from), 1..) = (call.arguments.get(1), end) {
        let from = from.to_integer(isolate)?;
        end = end.min((if from < 0.0 { from + end as f64 } else { from } + 1.0) as u64);
    }
    let index = match this.readable() {
        Some(array) => isolate.paced((0..end).rev()).find(|&index| {
            array
                .fast_element(isolate, index as u32)
                .strict_equals(isolate, wanted)
        }),
        None => find_equal(isolate, this, Cursor::Down(end), end, wanted)?,
    };
    Ok(index_or_minus_one(isolate, index))
}

pub fn includes(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let ((this, start), wanted) = (start_of_search(isolate, call)?, call.argument(0));
    // Only for these two does `includes` differ from `indexOf`.
    let is_special = wanted.is_undefined() || wanted.as_number().is_some_and(f64::is_nan);
    if let Some(array) = this.readable().filter(|_| !is_special) {
        return Ok(find_fast(isolate, array, start as u32..array.len(), wanted)
            .is_some()
            .into());
    }
    let mut next = start;
    for [index] in Walk::new(this.object, [Cursor::Up(start)], this.length - start) {
        if index > next && wanted.is_undefined()
            || this.get(isolate, index)?.same_value_zero(isolate, wanted)
        {
            return Ok(Value::TRUE);
        }
        next = index + 1;
    }
    Ok((next < this.length && wanted.is_undefined()).into())
}
