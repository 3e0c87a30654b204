//! The methods of `String.prototype` that hand their work to a pattern's own method.

use upshift_regexp::Flags;
use upshift_runtime::*;

use super::{create, flags_of, iterator, pristine, protocols, replace, split};
use crate::common::coercible_this;
use crate::string::search::is_regexp;

pub const METHODS: &[Property] = &[
    Property::method("match", 1, |isolate, call| {
        with_regexp(
            isolate,
            call,
            (names::SYMBOL_MATCH, protocols::find_matches),
            "",
        )
    }),
    Property::method("matchAll", 1, |isolate, call| {
        require_global(
            isolate,
            call,
            "String.prototype.matchAll called with a non-global RegExp argument",
        )?;
        with_regexp(
            isolate,
            call,
            (names::SYMBOL_MATCH_ALL, iterator::create),
            "g",
        )
    }),
    Property::method("replace", 2, |isolate, call| replace(isolate, call, false)),
    Property::method("replaceAll", 2, |isolate, call| {
        require_global(
            isolate,
            call,
            "String.prototype.replaceAll called with a non-global RegExp argument",
        )?;
        replace(isolate, call, true)
    }),
    Property::method("search", 1, |isolate, call| {
        with_regexp(isolate, call, (names::SYMBOL_SEARCH, protocols::search), "")
    }),
    Property::method("split", 2, split),
];

/// The key of a method, and what regexps have there.
type Protocol = (
    PropertyKey,
    fn(&mut Isolate, Object, &[Value]) -> JsResult<Value>,
);

/// What the first argument's method gives, if it has one.
#[inline(always)]
fn delegate(
    isolate: &mut Isolate,
    call: &Call,
    (key, builtin): Protocol,
    arguments: &[Value],
) -> JsResult<Option<Value>> {
    coercible_this(isolate, call)?;
    let Some(pattern) = call.argument(0).as_object() else {
        return Ok(None);
    };
    if pristine(isolate, pattern).is_some() {
        return builtin(isolate, pattern, arguments).map(Some);
    }
    let method = pattern.as_value().get_method(isolate, key)?;
    method
        .map(|method| method.call(isolate, pattern.into(), arguments))
        .transpose()
}

/// For the methods that make a regexp of any other pattern.
#[inline(always)]
fn with_regexp(
    isolate: &mut Isolate,
    call: &Call,
    protocol: Protocol,
    flags: &str,
) -> JsResult<Value> {
    if let Some(result) = delegate(isolate, call, protocol, &[call.this])? {
        return Ok(result);
    }
    let subject = call.this.to_string(isolate)?;
    let regexp = create(
        isolate,
        call.argument(0),
        JsString::new(isolate, flags).into(),
    )?;
    regexp
        .as_value()
        .invoke(isolate, protocol.0, &[subject.into()])
}

fn require_global(isolate: &mut Isolate, call: &Call, message: &str) -> JsResult<()> {
    coercible_this(isolate, call)?;
    let pattern = call.argument(0);
    let is_global = if let Some(regexp) = pattern
        .as_object()
        .and_then(|object| pristine(isolate, object))
    {
        flags_of(regexp).contains(Flags::GLOBAL)
    } else if is_regexp(isolate, pattern)? {
        let letters = pattern.get(isolate, names::FLAGS)?;
        if letters.is_nullish() {
            return Err(isolate
                .type_error("The .flags property of the argument cannot be null or undefined"));
        }
        letters
            .to_flat(isolate)?
            .units(isolate)
            .iter()
            .any(|letter| letter == b'g'.into())
    } else {
        true
    };
    if is_global {
        Ok(())
    } else {
        Err(isolate.type_error(message))
    }
}

fn replace(isolate: &mut Isolate, call: &Call, is_global: bool) -> JsResult<Value> {
    let protocol: Protocol = (names::SYMBOL_REPLACE, replace::replace);
    if let Some(result) = delegate(isolate, call, protocol, &[call.this, call.argument(1)])? {
        return Ok(result);
    }
    let subject = call.this.to_flat(isolate)?;
    replace::replace_string(
        isolate,
        subject,
        call.argument(0),
        call.argument(1),
        is_global,
    )
}

fn split(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let protocol: Protocol = (names::SYMBOL_SPLIT, split::split);
    if let Some(result) = delegate(isolate, call, protocol, &[call.this, call.argument(1)])? {
        return Ok(result);
    }
    let subject = call.this.to_flat(isolate)?;
    split::split_at_string(isolate, subject, call.argument(0), call.argument(1))
}
