//! The `console` object.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Instant;

use upshift::internal::runtime::*;

use super::inspect::inspect;
use super::{define, with_methods};
use crate::output::Stream;

static METHODS: &[NativeFunction] = &[
    NativeFunction::new("log", 0, to_output),
    NativeFunction::new("info", 0, to_output),
    NativeFunction::new("debug", 0, to_output),
    NativeFunction::new("error", 0, to_error),
    NativeFunction::new("warn", 0, to_error),
    NativeFunction::new("dir", 0, dir),
    NativeFunction::new("assert", 0, assert),
    NativeFunction::new("trace", 0, trace),
    NativeFunction::new("group", 0, group),
    NativeFunction::new("groupEnd", 0, group_end),
    NativeFunction::new("count", 0, count),
    NativeFunction::new("time", 0, time),
    NativeFunction::new("timeEnd", 0, time_end),
];

#[derive(Default)]
struct State {
    indent: Cell<usize>,
    counts: RefCell<HashMap<String, u64>>,
    timers: RefCell<HashMap<String, Instant>>,
}

pub fn install(isolate: &Isolate) {
    define(
        isolate,
        isolate.realm().global_object(),
        "console",
        with_methods(isolate, Object::new(isolate), METHODS),
    );
}

/// Joins values with spaces. A first string may place the others with `%s`, `%d` and the like.
fn format(isolate: &mut Isolate, values: &[Value]) -> JsResult<String> {
    let plain = |isolate: &mut Isolate, value: Value| match value.as_string() {
        Some(string) => Ok(string.to_rust_string(isolate)),
        None => inspect(isolate, value),
    };
    let Some((&first, rest)) = values.split_first() else {
        return Ok(String::new());
    };
    let (template, mut rest) = (plain(isolate, first)?, rest.iter().copied().peekable());
    let has_placeholders = first.is_string() && rest.peek().is_some();
    let mut text = String::new();
    let mut characters = template.chars().peekable();
    while let Some(character) = characters.next() {
        let placeholder = characters.next_if(|&next| {
            has_placeholders
                && character == '%'
                && (next == '%' || "sdifoOc".contains(next) && rest.peek().is_some())
        });
        let Some((placeholder, value)) = placeholder
            .filter(|&next| next != '%')
            .and_then(|next| Some((next, rest.next()?)))
        else {
            text.push(character);
            continue;
        };
        text += &match placeholder {
            'c' => String::new(),
            's' => plain(isolate, value)?,
            'd' | 'i' | 'f' if !value.is::<BigInt>() => {
                let parser = isolate.intrinsic(if placeholder == 'i' {
                    Intrinsic::ParseInt
                } else if placeholder == 'f' {
                    Intrinsic::ParseFloat
                } else {
                    Intrinsic::Number
                });
                let number = if value.is::<Symbol>() {
                    Value::number(isolate, f64::NAN)
                } else {
                    parser
                        .as_value()
                        .call(isolate, Value::UNDEFINED, &[value])?
                };
                inspect(isolate, number)?
            }
            _ => inspect(isolate, value)?,
        };
    }
    for value in rest {
        text.push(' ');
        text += &plain(isolate, value)?;
    }
    Ok(text)
}

fn print(isolate: &Isolate, stream: Stream, text: String) -> JsResult<Value> {
    match " ".repeat(isolate.extension::<State>().indent.get()) {
        indent if indent.is_empty() => stream.print(isolate, text),
        indent => stream.print(
            isolate,
            format!("{indent}{}", text.replace('\n', &format!("\n{indent}"))),
        ),
    }
}

pub fn log(isolate: &mut Isolate, stream: Stream, values: &[Value]) -> JsResult<Value> {
    let text = format(isolate, values)?;
    print(isolate, stream, text)
}

fn to_output(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    log(isolate, Stream::Out, call.arguments)
}

fn to_error(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    log(isolate, Stream::Error, call.arguments)
}

fn dir(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let text = inspect(isolate, call.argument(0))?;
    print(isolate, Stream::Out, text)
}

/// The heading, and the formatted values after a colon if there are any.
fn headed(isolate: &mut Isolate, heading: &str, values: &[Value]) -> JsResult<String> {
    Ok(if values.is_empty() {
        heading.into()
    } else {
        format!("{heading}: {}", format(isolate, values)?)
    })
}

fn assert(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if call.argument(0).to_boolean() {
        return Ok(Value::UNDEFINED);
    }
    let text = headed(isolate, "Assertion failed", call.rest(1))?;
    print(isolate, Stream::Error, text)
}

fn trace(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let heading = headed(isolate, "Trace", call.arguments)?;
    let error = Error::new(
        isolate,
        isolate.intrinsic(Intrinsic::ErrorPrototype),
        Some(call.callee),
    );
    let stack = error
        .get(isolate, names::STACK)?
        .to_string(isolate)?
        .to_rust_string(isolate);
    print(
        isolate,
        Stream::Error,
        heading + stack.find('\n').map_or("", |end| &stack[end..]),
    )
}

fn group(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if !call.arguments.is_empty() {
        to_output(isolate, call)?;
    }
    isolate
        .extension::<State>()
        .indent
        .update(|indent| indent + 2);
    Ok(Value::UNDEFINED)
}

fn group_end(isolate: &mut Isolate, _: &Call) -> JsResult<Value> {
    isolate
        .extension::<State>()
        .indent
        .update(|indent| indent.saturating_sub(2));
    Ok(Value::UNDEFINED)
}

fn label(isolate: &mut Isolate, call: &Call) -> JsResult<String> {
    match call.argument(0) {
        label if label.is_undefined() => Ok("default".into()),
        label => Ok(label.to_string(isolate)?.to_rust_string(isolate)),
    }
}

fn count(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let label = label(isolate, call)?;
    let count = *isolate
        .extension::<State>()
        .counts
        .borrow_mut()
        .entry(label.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1);
    print(isolate, Stream::Out, format!("{label}: {count}"))
}

fn time(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let label = label(isolate, call)?;
    isolate
        .extension::<State>()
        .timers
        .borrow_mut()
        .entry(label)
        .or_insert_with(Instant::now);
    Ok(Value::UNDEFINED)
}

fn time_end(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let label = label(isolate, call)?;
    let started = isolate
        .extension::<State>()
        .timers
        .borrow_mut()
        .remove(&label);
    match started {
        Some(started) => print(
            isolate,
            Stream::Out,
            format!("{label}: {:.3}ms", started.elapsed().as_secs_f64() * 1e3),
        ),
        None => print(
            isolate,
            Stream::Error,
            format!("Warning: No such label '{label}' for console.timeEnd()"),
        ),
    }
}
