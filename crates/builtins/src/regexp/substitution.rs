//! What replaces a match, and the string that is put together from replacements.

use std::ops::Range;

use upshift_runtime::*;

use crate::string::search::find;

/// A piece of a template such as `"<$1>"`.
#[derive(Clone)]
pub enum Part {
    /// A range of the template.
    Literal(Range<u32>),
    Before,
    After,
    /// The whole match is group 0.
    Group(u32),
    /// The range of the template that has a group's name.
    Named(Range<u32>),
}

/// The parsing half of GetSubstitution, done once for all matches. Gives None for a template
/// without a `$`, which stands for itself.
#[inline]
pub fn parse(template: Units, capture_count: u32, has_names: bool) -> Option<Vec<Part>> {
    let next = |byte, start| find(template, Units::Latin1(&[byte]), start);
    let mut search = next(b'$', 0)?;
    let digit = |index| {
        Some(u32::from(template.get(index)?).wrapping_sub(0x30)).filter(|&digit| digit < 10)
    };
    let (mut parts, mut literal_start, mut may_close) = (Vec::new(), 0, has_names);
    while let Some(dollar) = next(b'$', search) {
        let mut end = dollar + 2;
        let part = match template
            .get(dollar + 1)
            .and_then(|unit| u8::try_from(unit).ok())
        {
            Some(b'$') => Some(Part::Literal(dollar as u32..dollar as u32 + 1)),
            Some(b'&') => Some(Part::Group(0)),
            Some(b'`') => Some(Part::Before),
            Some(b'\'') => Some(Part::After),
            Some(b'<') if may_close => {
                let close = next(b'>', end);
                may_close = close.is_some();
                close.map(|close| {
                    end = close + 1;
                    Part::Named(dollar as u32 + 2..close as u32)
                })
            }
            _ => digit(dollar + 1).and_then(|first| {
                let both = digit(dollar + 2).map(|second| 10 * first + second);
                let both = both.filter(|&group| group < capture_count);
                end += usize::from(both.is_some());
                let group = both.unwrap_or(first);
                (1..capture_count)
                    .contains(&group)
                    .then_some(Part::Group(group))
            }),
        };
        search = dollar + 1;
        if let Some(part) = part {
            parts.extend([Part::Literal(literal_start as u32..dollar as u32), part]);
            (literal_start, search) = (end, end);
        }
    }
    parts.push(Part::Literal(literal_start as u32..template.len() as u32));
    parts.retain(|part| !matches!(part, Part::Literal(range) if range.is_empty()));
    Some(parts)
}

/// A subject with some of its ranges replaced, from left to right.
pub struct Output {
    subject: Flat,
    text: StringBuilder,
    /// The subject has been dealt with up to here.
    pub position: u32,
}

impl Output {
    #[inline]
    pub fn new(subject: Flat) -> Self {
        Self {
            subject,
            text: StringBuilder::with_capacity(subject.length() as usize + 32),
            position: 0,
        }
    }

    /// Copies what precedes a range and leaves the range out. Its replacement is pushed next.
    #[inline(always)]
    pub fn skip(&mut self, isolate: &mut Isolate, range: Range<u32>) -> JsResult<()> {
        self.push_range(
            isolate,
            self.subject,
            self.position..range.start.max(self.position),
        )?;
        self.position = range.end;
        Ok(())
    }

    #[inline(always)]
    pub fn push_range(
        &mut self,
        isolate: &mut Isolate,
        string: Flat,
        range: Range<u32>,
    ) -> JsResult<()> {
        self.text.push_range(isolate, string, range)
    }

    #[inline]
    pub fn push(&mut self, isolate: &mut Isolate, string: JsString) -> JsResult<()> {
        self.text.push_string(isolate, string)
    }

    /// The other half of GetSubstitution. `push_group` is given the parts that refer to groups.
    #[inline]
    pub fn substitute(
        &mut self,
        isolate: &mut Isolate,
        (template, parts): (Flat, Option<&[Part]>),
        matched: Range<u32>,
        mut push_group: impl FnMut(&mut Isolate, &mut Self, &Part) -> JsResult<()>,
    ) -> JsResult<()> {
        let (subject, length) = (self.subject, self.subject.length());
        self.skip(isolate, matched.clone())?;
        for part in parts.unwrap_or(&[Part::Literal(0..template.length())]) {
            isolate.check_termination()?;
            match part {
                Part::Literal(range) => self.push_range(isolate, template, range.clone())?,
                Part::Before => self.push_range(isolate, subject, 0..matched.start)?,
                Part::After => {
                    self.push_range(isolate, subject, matched.end.min(length)..length)?
                }
                Part::Group(_) | Part::Named(_) => push_group(isolate, self, part)?,
            }
        }
        Ok(())
    }

    #[inline]
    pub fn finish(mut self, isolate: &mut Isolate) -> JsResult<Value> {
        let length = self.subject.length();
        self.push_range(isolate, self.subject, self.position.min(length)..length)?;
        self.text.finish(isolate).map(Value::from)
    }
}

/// The subject with one range replaced. A long one is not copied.
pub fn splice(
    isolate: &Isolate,
    subject: Flat,
    range: Range<u32>,
    replacement: JsString,
) -> JsResult<Value> {
    let before = subject.substring(isolate, 0..range.start);
    let after = subject.substring(isolate, range.end..subject.length());
    before
        .concatenate(isolate, replacement)?
        .concatenate(isolate, after)
        .map(Value::from)
}
