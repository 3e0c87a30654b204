//! Replacing the matches of a regexp or of a string.

use upshift_regexp::Flags;
use upshift_runtime::*;

use super::matcher::Matcher;
use super::program::Program;
use super::substitution::{self, Output, Part, splice};
use super::{
    LAST_INDEX, argument, exec, flags_of, pristine, read_flags, set_last_index, step_past,
};
use crate::string::search::find;

#[derive(Clone, Copy)]
enum Replacer {
    Function(Value),
    Template(Flat),
}

impl Replacer {
    #[inline]
    fn new(isolate: &mut Isolate, value: Value) -> JsResult<Self> {
        match value.is_callable() {
            true => Ok(Self::Function(value)),
            false => value.to_flat(isolate).map(Self::Template),
        }
    }
}

/// `RegExp.prototype[Symbol.replace]`.
pub fn replace(isolate: &mut Isolate, object: Object, arguments: &[Value]) -> JsResult<Value> {
    let subject = argument(arguments, 0).to_flat(isolate)?;
    let replacer = Replacer::new(isolate, argument(arguments, 1))?;
    if let Some(regexp) = pristine(isolate, object) {
        return replace_directly(isolate, regexp, subject, replacer);
    }
    let (_, flags) = read_flags(isolate, object)?;
    if flags.contains(Flags::GLOBAL) {
        set_last_index(isolate, object, 0)?;
    }
    let mut results = List::new(isolate);
    while let Some(result) = exec::run(isolate, object, subject)? {
        isolate.check_interrupts()?;
        results.push(isolate, result)?;
        if !flags.contains(Flags::GLOBAL) {
            break;
        }
        step_past(isolate, object, result, subject, flags)?;
    }
    let mut output = Output::new(subject);
    for result in results.iter() {
        replace_result(isolate, &mut output, result.expect(), subject, replacer)?;
    }
    output.finish(isolate)
}

/// Replaces what a result of `exec` says was matched, which may be anything.
fn replace_result(
    isolate: &mut Isolate,
    output: &mut Output,
    result: Object,
    subject: Flat,
    replacer: Replacer,
) -> JsResult<()> {
    let count = result.length_of_array_like(isolate)?;
    let matched = result.get_element(isolate, 0)?.to_string(isolate)?;
    let start =
        (result.get(isolate, names::INDEX)?.to_integer(isolate)? as u32).min(subject.length());
    let range = start..start + matched.length();
    let mut captures = List::new(isolate);
    captures.push(isolate, matched)?;
    for group in 1..count {
        isolate.check_interrupts()?;
        let mut capture = result.get_element(isolate, group as u32)?;
        if !capture.is_undefined() {
            capture = capture.to_string(isolate)?.into();
        }
        captures.push(isolate, capture)?;
    }
    let groups = Some(result.get(isolate, names::GROUPS)?).filter(|groups| !groups.is_undefined());
    // A match that lies behind an earlier one is worked out all the same, and then dropped.
    let mut dropped = None;
    let output = match start < output.position {
        true => dropped.insert(Output::new(subject)),
        false => output,
    };
    match replacer {
        Replacer::Function(function) => {
            let rest = [Value::smi(start as i32), subject.into()]
                .into_iter()
                .chain(groups);
            let replacement = call_replacer(isolate, function, captures.iter().chain(rest))?;
            output.skip(isolate, range)?;
            output.push(isolate, replacement)
        }
        Replacer::Template(template) => {
            let groups = groups.map(|groups| groups.to_object(isolate)).transpose()?;
            let parts =
                substitution::parse(template.units(isolate), captures.len(), groups.is_some());
            output.substitute(
                isolate,
                (template, parts.as_deref()),
                range,
                |isolate, output, part| {
                    let capture = match (part, groups) {
                        (Part::Named(name), Some(groups)) => {
                            let name = template.substring(isolate, name.clone());
                            groups.get(isolate, PropertyKey::from_string(isolate, name))?
                        }
                        (Part::Group(group), _) => captures.get(*group),
                        _ => Value::UNDEFINED,
                    };
                    if capture.is_undefined() {
                        return Ok(());
                    }
                    let capture = capture.to_string(isolate)?;
                    output.push(isolate, capture)
                },
            )
        }
    }
}

fn call_replacer(
    isolate: &mut Isolate,
    function: Value,
    arguments: impl Iterator<Item = Value>,
) -> JsResult<JsString> {
    let call = |isolate: &mut Isolate, arguments: &[Value]| {
        function.call(isolate, Value::UNDEFINED, arguments)
    };
    isolate.with_slice(arguments, call)?.to_string(isolate)
}

/// What a function makes of the current match.
fn call_for_match(isolate: &mut Isolate, function: Value, matcher: &Matcher) -> JsResult<JsString> {
    const MOST_ON_STACK: usize = 12;
    let count = matcher.program.capture_count();
    let (start, subject) = (
        Value::smi(matcher.range().start as i32),
        matcher.subject.into(),
    );
    let groups = matcher.groups(isolate, |group| matcher.capture(isolate, group));
    let rest = &[start, subject, groups][..2 + usize::from(!groups.is_undefined())];
    let captures = (0..count).map(|group| matcher.capture(isolate, group));
    if count as usize + rest.len() > MOST_ON_STACK {
        let captures = FixedArray::collect(isolate, captures);
        return call_replacer(
            isolate,
            function,
            captures.iter().chain(rest.iter().copied()),
        );
    }
    let mut arguments = [Value::UNDEFINED; MOST_ON_STACK];
    for (argument, value) in arguments
        .iter_mut()
        .zip(captures.chain(rest.iter().copied()))
    {
        *argument = value;
    }
    let arguments = &arguments[..count as usize + rest.len()];
    function
        .call(isolate, Value::UNDEFINED, arguments)?
        .to_string(isolate)
}

/// The specification finds every match before it calls a function. Taking turns is the same to
/// that function, since it can change neither the subject nor the matcher's program.
fn replace_directly(
    isolate: &mut Isolate,
    regexp: RegExp,
    subject: Flat,
    replacer: Replacer,
) -> JsResult<Value> {
    let program = Program::of(regexp);
    let mut matcher = Matcher::new(program, subject);
    let is_global = flags_of(regexp).contains(Flags::GLOBAL);
    let is_found = if is_global {
        regexp.set_field(LAST_INDEX, Value::ZERO);
        matcher.find(isolate, 0)?
    } else {
        matcher.execute(isolate, regexp)?
    };
    if !is_found {
        return Ok(subject.into());
    }
    let template = match replacer {
        Replacer::Template(template) => template,
        Replacer::Function(function) if !is_global => {
            let replacement = call_for_match(isolate, function, &matcher)?;
            return splice(isolate, subject, matcher.range(), replacement);
        }
        Replacer::Function(function) => {
            let mut output = Output::new(subject);
            loop {
                let replacement = call_for_match(isolate, function, &matcher)?;
                output.skip(isolate, matcher.range())?;
                output.push(isolate, replacement)?;
                if !matcher.find_next(isolate)? {
                    return output.finish(isolate);
                }
            }
        }
    };
    let names = program.group_names();
    let parts = substitution::parse(
        template.units(isolate),
        program.capture_count(),
        names.length() > 0,
    );
    if parts.is_none() && !is_global {
        return splice(isolate, subject, matcher.range(), *template);
    }
    let mut output = Output::new(subject);
    if parts.is_none() {
        loop {
            output.skip(isolate, matcher.range())?;
            output.push_range(isolate, template, 0..template.length())?;
            if !matcher.find_next(isolate)? {
                return output.finish(isolate);
            }
        }
    }
    loop {
        output.substitute(
            isolate,
            (template, parts.as_deref()),
            matcher.range(),
            |isolate, output, part| {
                let group = match part {
                    Part::Group(group) => Some(*group),
                    Part::Named(name) => {
                        let name = template
                            .units(isolate)
                            .slice(name.start as usize..name.end as usize);
                        let index = names
                            .iter()
                            .position(|known| known.expect::<Flat>().units(isolate) == name);
                        index.and_then(|index| matcher.named_group(isolate, index))
                    }
                    _ => None,
                };
                let range = group.and_then(|group| matcher.group(group));
                output.push_range(isolate, subject, range.unwrap_or_default())?;
                Ok(())
            },
        )?;
        if !is_global || !matcher.find_next(isolate)? {
            return output.finish(isolate);
        }
    }
}

/// `String.prototype.replace` and `replaceAll`, for a pattern that is no regexp.
pub fn replace_string(
    isolate: &mut Isolate,
    subject: Flat,
    pattern: Value,
    replacer: Value,
    is_global: bool,
) -> JsResult<Value> {
    let pattern = pattern.to_flat(isolate)?;
    let replacer = Replacer::new(isolate, replacer)?;
    let find = |isolate: &Isolate, start: u32| {
        let index = find(
            subject.units(isolate),
            pattern.units(isolate),
            start as usize,
        )? as u32;
        Some(index..index + pattern.length())
    };
    let Some(mut range) = find(isolate, 0) else {
        return Ok(subject.into());
    };
    let parts = match replacer {
        Replacer::Template(template) => {
            match substitution::parse(template.units(isolate), 1, false) {
                None if !is_global => return splice(isolate, subject, range, *template),
                parts => parts,
            }
        }
        Replacer::Function(_) => None,
    };
    let mut output = Output::new(subject);
    loop {
        isolate.check_interrupts()?;
        match replacer {
            Replacer::Template(template) => {
                let push_match = |isolate: &mut Isolate, output: &mut Output, _: &Part| {
                    output.push(isolate, *pattern)
                };
                output.substitute(
                    isolate,
                    (template, parts.as_deref()),
                    range.clone(),
                    push_match,
                )?;
            }
            Replacer::Function(function) => {
                let arguments = [
                    pattern.into(),
                    Value::smi(range.start as i32),
                    subject.into(),
                ];
                let replacement = function
                    .call(isolate, Value::UNDEFINED, &arguments)?
                    .to_string(isolate)?;
                output.skip(isolate, range.clone())?;
                output.push(isolate, replacement)?;
            }
        }
        match is_global
            .then(|| find(isolate, range.end.max(range.start + 1)))
            .flatten()
        {
            Some(next) => range = next,
            None => return output.finish(isolate),
        }
    }
}
