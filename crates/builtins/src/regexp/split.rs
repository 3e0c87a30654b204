//! Splitting, at a regexp or at a string.

use upshift_regexp::Flags;
use upshift_runtime::*;

use super::matcher::Matcher;
use super::program::Program;
use super::{
    advance, argument, exec, last_index, pristine_with_species, read_flags, set_last_index,
};
use crate::common::species_constructor;
use crate::string::search::find;

#[inline]
pub fn array_of_strings(isolate: &Isolate, strings: &List) -> Value {
    let shape = isolate
        .realm()
        .array_shape(isolate, ElementsKind::PackedAny);
    Array::from_store(isolate, shape, strings.store().into(), strings.len()).into()
}

/// The pieces so far, of which there are never more than the limit.
struct Pieces {
    list: List,
    limit: u32,
}

impl Pieces {
    #[inline]
    fn new(isolate: &mut Isolate, limit: Value) -> JsResult<Self> {
        let limit = if limit.is_undefined() {
            u32::MAX
        } else {
            limit.to_uint32(isolate)?
        };
        Ok(Self {
            list: List::new(isolate),
            limit,
        })
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.list.len() < self.limit
    }

    #[inline(always)]
    fn push(&mut self, isolate: &mut Isolate, piece: impl Into<Value>) -> JsResult<()> {
        if self.has_room() {
            self.list.push(isolate, piece)?;
        }
        isolate.check_interrupts()
    }

    /// Adds what follows the last separator.
    #[inline]
    fn finish(mut self, isolate: &mut Isolate, subject: Flat, start: u32) -> JsResult<Value> {
        self.push(isolate, subject.substring(isolate, start..subject.length()))?;
        Ok(array_of_strings(isolate, &self.list))
    }
}

/// `RegExp.prototype[Symbol.split]`.
pub fn split(isolate: &mut Isolate, object: Object, arguments: &[Value]) -> JsResult<Value> {
    let subject = argument(arguments, 0).to_flat(isolate)?;
    let limit = argument(arguments, 1);
    if let Some(regexp) = pristine_with_species(isolate, object).filter(|_| !limit.is_object()) {
        let pieces = Pieces::new(isolate, limit)?;
        return split_directly(isolate, Program::of(regexp), subject, pieces);
    }
    let constructor = species_constructor(isolate, object, Intrinsic::RegExp)?;
    let (letters, flags) = read_flags(isolate, object)?;
    let suffix = JsString::new(
        isolate,
        if flags.contains(Flags::STICKY) {
            ""
        } else {
            "y"
        },
    );
    let arguments = [object.into(), letters.concatenate(isolate, suffix)?.into()];
    let splitter = constructor.construct(isolate, &arguments, constructor)?;
    let mut pieces = Pieces::new(isolate, limit)?;
    if subject.is_empty() && pieces.has_room() && exec::run(isolate, splitter, subject)?.is_some() {
        return Ok(array_of_strings(isolate, &pieces.list));
    }
    let (mut start, mut index) = (0, 0);
    while index < subject.length() && pieces.has_room() {
        isolate.check_interrupts()?;
        set_last_index(isolate, splitter, index.into())?;
        let result = exec::run(isolate, splitter, subject)?;
        let end = match result {
            Some(_) => last_index(isolate, splitter)?.min(subject.length().into()) as u32,
            None => start,
        };
        let Some(result) = result.filter(|_| end != start) else {
            index = advance(isolate, subject, index.into(), flags) as u32;
            continue;
        };
        pieces.push(isolate, subject.substring(isolate, start..index))?;
        (start, index) = (end, end);
        let count = if pieces.has_room() {
            result.length_of_array_like(isolate)?
        } else {
            0
        };
        for group in (1..count).take((pieces.limit - pieces.list.len()) as usize) {
            let capture = result.get_element(isolate, group as u32)?;
            pieces.push(isolate, capture)?;
        }
    }
    pieces.finish(isolate, subject, start)
}

/// One search finds what the specification's sticky match at each position in turn would.
fn split_directly(
    isolate: &mut Isolate,
    mut program: Program,
    subject: Flat,
    mut pieces: Pieces,
) -> JsResult<Value> {
    let flags = program.flags();
    if flags.contains(Flags::STICKY) {
        program = Program::new(isolate, program.source(), flags.without(Flags::STICKY))?;
    }
    let mut matcher = Matcher::new(program, subject);
    if subject.is_empty() && matcher.find(isolate, 0)? {
        return Ok(array_of_strings(isolate, &pieces.list));
    }
    let (mut start, mut index) = (0, 0);
    while index < subject.length() && pieces.has_room() && matcher.find(isolate, index)? {
        let separator = matcher.range();
        if separator.start == subject.length() {
            break;
        }
        if separator.end == start {
            index = advance(isolate, subject, index.into(), flags) as u32;
            continue;
        }
        pieces.push(
            isolate,
            subject.substring(isolate, start..separator.start.max(start)),
        )?;
        for group in 1..program.capture_count() {
            pieces.push(isolate, matcher.capture(isolate, group))?;
        }
        (start, index) = (separator.end, separator.end);
    }
    pieces.finish(isolate, subject, start)
}

/// `String.prototype.split`, for a separator that is no regexp.
pub fn split_at_string(
    isolate: &mut Isolate,
    subject: Flat,
    separator: Value,
    limit: Value,
) -> JsResult<Value> {
    let mut pieces = Pieces::new(isolate, limit)?;
    if separator.is_undefined() {
        return pieces.finish(isolate, subject, 0);
    }
    let separator = separator.to_flat(isolate)?;
    if separator.is_empty() {
        let count = subject.length().min(pieces.limit);
        if !subject.is_utf16() && count <= upshift_abi::MAX_FAST_ELEMENTS {
            isolate.reserve_memory(4 * count as usize)?;
            // These strings exist already.
            let units = subject.units(isolate).slice(0..count as usize).iter();
            let characters = units.map(|unit| JsString::from_code_unit(isolate, unit).into());
            return Ok(array_of_strings(
                isolate,
                &FixedArray::collect(isolate, characters).into(),
            ));
        }
        pieces.list = List::with_capacity(isolate, count)?;
        for index in 0..count as usize {
            pieces.push(
                isolate,
                JsString::from_code_unit(isolate, subject.units(isolate).at(index)),
            )?;
        }
        return Ok(array_of_strings(isolate, &pieces.list));
    }
    let mut start = 0;
    while pieces.has_room()
        && let Some(index) = find(
            subject.units(isolate),
            separator.units(isolate),
            start as usize,
        )
    {
        pieces.push(isolate, subject.substring(isolate, start..index as u32))?;
        start = index as u32 + separator.length();
    }
    pieces.finish(isolate, subject, start)
}
