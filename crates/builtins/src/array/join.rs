//! `join` and `toLocaleString`.

use upshift_abi::MAX_STRING_LENGTH;
use upshift_runtime::*;

use super::like::{ArrayLike, Cursor, Walk};

pub fn join(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let separator = match call.argument(0) {
        separator if separator.is_undefined() => isolate.intern_str(","),
        separator => separator.to_flat(isolate)?,
    };
    join_with(isolate, this, separator, None)
}

pub fn to_locale_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ArrayLike::this(isolate, call)?;
    let arguments = [call.argument(0), call.argument(1)];
    join_with(isolate, this, isolate.intern_str(","), Some(&arguments))
}

/// As in every browser, an array that contains itself joins to the empty string there.
fn join_with(
    isolate: &mut Isolate,
    this: ArrayLike,
    separator: Flat,
    locale_arguments: Option<&[Value]>,
) -> JsResult<Value> {
    let outer = isolate.root(Root::JoinStack);
    let mut in_progress =
        std::iter::successors(outer.cast(), |link: &FixedArray| link.get(1).cast());
    if this.length == 0 || in_progress.any(|link| link.get(0) == this.object.into()) {
        return Ok(JsString::empty(isolate).into());
    }
    if (this.length - 1).saturating_mul(separator.length().into()) > MAX_STRING_LENGTH.into() {
        return Err(isolate.invalid_string_length());
    }
    isolate.check_stack()?;
    isolate.set_root(
        Root::JoinStack,
        FixedArray::from_values(isolate, &[this.object.into(), outer]),
    );
    let result = build(isolate, this, separator, locale_arguments);
    isolate.set_root(Root::JoinStack, outer);
    result.map(Value::from)
}

fn build(
    isolate: &mut Isolate,
    this: ArrayLike,
    separator: Flat,
    locale_arguments: Option<&[Value]>,
) -> JsResult<JsString> {
    let mut text = StringBuilder::with_capacity(16 * this.length.min(1 << 16) as usize);
    let mut separators = 0;
    let mut separate = |isolate: &mut Isolate, text: &mut StringBuilder, index: u64| {
        let mut places = std::mem::replace(&mut separators, index)..index;
        match separator.length() {
            0 => text.check(isolate),
            length => places.try_for_each(|_| text.push_range(isolate, separator, 0..length)),
        }
    };
    for [index] in Walk::new(this.object, [Cursor::Up(0)], this.length) {
        separate(isolate, &mut text, index)?;
        let mut value = match this.readable() {
            Some(array) => array.fast_element(isolate, index as u32).or_undefined(),
            None => this.get(isolate, index)?,
        };
        if value.is_nullish() {
            continue;
        }
        if let Some(arguments) = locale_arguments {
            value = value.invoke(isolate, names::TO_LOCALE_STRING, arguments)?;
        }
        if let Some(number) = value.as_number() {
            with_number_text(number, |digits| {
                text.push_units(Units::Latin1(digits.as_bytes()))
            });
            continue;
        }
        let string = value.to_string(isolate)?;
        if this.length == 1 {
            return Ok(string);
        }
        text.push_string(isolate, string)?;
    }
    separate(isolate, &mut text, this.length - 1)?;
    text.finish(isolate)
}
