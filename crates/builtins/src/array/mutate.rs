//! The methods that change an array.

use upshift_runtime::*;

use super::like::{ArrayLike, Cursor, Walk};
use super::{copy, plain_fast, species_create, store};

/// The receiver, if it is a fast array that can take the arguments as further elements.
#[inline]
fn writable_this(call: &Call) -> Option<Array> {
    call.this.cast().filter(|array: &Array| {
        array.is_fast_for_writing()
            && store::fits(u64::from(array.len()) + call.arguments.len() as u64)
    })
}

pub(super) fn checked_length(isolate: &Isolate, length: u64) -> JsResult<u64> {
    if length > MAX_SAFE_INTEGER {
        return Err(isolate.type_error("Invalid array length"));
    }
    Ok(length)
}

fn put_items(isolate: &mut Isolate, this: ArrayLike, start: u64, items: &[Value]) -> JsResult<()> {
    (start..)
        .zip(items)
        .try_for_each(|(index, &item)| this.put(isolate, index, Some(item)))
}

pub fn push(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if let Some(array) = writable_this(call) {
        return store::push_all(isolate, array, call.arguments).map(|()| array.length());
    }
    let this = ArrayLike::this(isolate, call)?;
    let length = checked_length(isolate, this.length + call.arguments.len() as u64)?;
    put_items(isolate, this, this.length, call.arguments)?;
    this.set_length(isolate, length)?;
    Ok(Value::integer(isolate, length))
}

pub fn pop(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if let Some(array) = writable_this(call).filter(|array| !array.is_empty()) {
        let last = array.fast_element(isolate, array.len() - 1);
        array.resize(isolate, array.len() - 1)?;
        return Ok(last.or_undefined());
    }
    let this = ArrayLike::this(isolate, call)?;
    let Some(index) = this.length.checked_sub(1) else {
        return this.set_length(isolate, 0).map(|()| Value::UNDEFINED);
    };
    let last = this.get(isolate, index)?;
    this.put(isolate, index, None)?;
    this.set_length(isolate, index).map(|()| last)
}

pub fn shift(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if let Some(array) = writable_this(call).filter(|array| !array.is_empty()) {
        let first = array.fast_element(isolate, 0);
        return store::splice(isolate, array, 0..1, &[]).map(|()| first.or_undefined());
    }
    let this = ArrayLike::this(isolate, call)?;
    let Some(rest) = this.length.checked_sub(1) else {
        return this.set_length(isolate, 0).map(|()| Value::UNDEFINED);
    };
    let first = this.get(isolate, 0)?;
    this.move_elements(isolate, 1, 0, rest, false)?;
    this.put(isolate, rest, None)?;
    this.set_length(isolate, rest).map(|()| first)
}

pub fn unshift(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if let Some(array) = writable_this(call) {
        return store::splice(isolate, array, 0..0, call.arguments).map(|()| array.length());
    }
    let (this, count) = (ArrayLike::this(isolate, call)?, call.arguments.len() as u64);
    let length = checked_length(isolate, this.length + count)?;
    if count > 0 {
        this.move_elements(isolate, 0, count, this.length, true)?;
        put_items(isolate, this, 0, call.arguments)?;
    }
    this.set_length(isolate, length)?;
    Ok(Value::integer(isolate, length))
}

/// The elements that the arguments of `splice` or `toSpliced` say to remove.
pub(super) fn spliced_range(
    isolate: &mut Isolate,
    call: &Call,
    length: u64,
) -> JsResult<(u64, u64)> {
    let start = call.argument(0).to_relative_index(isolate, length, 0)?;
    let count = match call.arguments {
        [] => 0,
        [_] => length,
        [_, count, ..] => count.to_length(isolate)?,
    };
    Ok((start, length.min(start + count)))
}

pub fn splice(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, items) = (ArrayLike::this(isolate, call)?, call.rest(2));
    let (start, end) = spliced_range(isolate, call, this.length)?;
    let new_end = start + items.len() as u64;
    let length = checked_length(isolate, new_end + (this.length - end))?;
    if let Some(array) = this.writable()
        && plain_fast(isolate, array.into()).is_some()
        && store::fits(length)
    {
        let range = start as u32..end as u32;
        let removed = store::slice(isolate, array, range.clone())?;
        return store::splice(isolate, array, range, items).map(|()| removed.into());
    }
    let removed = species_create(isolate, this.object, end - start)?;
    copy::define_range(isolate, removed, 0, this, start..end)?;
    removed.set(isolate, names::LENGTH, Value::integer(isolate, end - start))?;
    if new_end != end {
        this.move_elements(isolate, end, new_end, this.length - end, new_end > end)?;
    }
    this.delete_elements(
        isolate,
        Cursor::Down(this.length),
        end.saturating_sub(new_end),
    )?;
    put_items(isolate, this, start, items)?;
    this.set_length(isolate, length).map(|()| removed.into())
}

pub fn reverse(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    if let Some(array) = this.writable() {
        store::reverse(array);
        return Ok(array.into());
    }
    let ends = [Cursor::Up(0), Cursor::Down(this.length)];
    for [low, high] in Walk::new(this.object, ends, this.length / 2) {
        let (lower, upper) = (
            this.get_if_present(isolate, low)?,
            this.get_if_present(isolate, high)?,
        );
        if lower.is_some() || upper.is_some() {
            this.put(isolate, low, upper)?;
            this.put(isolate, high, lower)?;
        }
    }
    Ok(this.object.into())
}

pub fn fill(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, value) = (ArrayLike::this(isolate, call)?, call.argument(0));
    let start = call
        .argument(1)
        .to_relative_index(isolate, this.length, 0)?;
    let end = call
        .argument(2)
        .to_relative_index(isolate, this.length, this.length)?;
    for index in start..end {
        // A sparse array becomes fast part of the way through.
        if let Some(array) = this.writable() {
            store::fill(isolate, array, index as u32..end as u32, value);
            break;
        }
        this.put(isolate, index, Some(value))?;
    }
    Ok(this.object.into())
}

pub fn copy_within(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let to = call
        .argument(0)
        .to_relative_index(isolate, this.length, 0)?;
    let from = call
        .argument(1)
        .to_relative_index(isolate, this.length, 0)?;
    let end = call
        .argument(2)
        .to_relative_index(isolate, this.length, this.length)?;
    let count = end.saturating_sub(from).min(this.length - to);
    match this.writable() {
        Some(array) => store::copy(
            isolate,
            array,
            to as u32,
            array,
            from as u32..(from + count) as u32,
        ),
        None => this.move_elements(isolate, from, to, count, from < to && to < from + count)?,
    }
    Ok(this.object.into())
}
