//! Formatted text, which knows what each stretch of it is.

use upshift_runtime::*;

use crate::class::Record;

pub const LITERAL: &str = "literal";

/// A further property of a part, such as its `unit`, with its value.
pub type Note = (&'static str, &'static str);

pub const SHARED: Note = ("source", "shared");
pub const START: Note = ("source", "startRange");
pub const END: Note = ("source", "endRange");

#[derive(Clone, Copy, PartialEq)]
struct Span {
    kind: &'static str,
    note: Option<Note>,
    end: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Parts {
    text: String,
    spans: Vec<Span>,
}

impl Parts {
    /// With room for most numbers and dates.
    pub fn roomy() -> Self {
        Self {
            text: String::with_capacity(48),
            spans: Vec::with_capacity(16),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str, Option<Note>)> {
        self.spans.iter().scan(0, |start, span| {
            let text = &self.text[std::mem::replace(start, span.end)..span.end];
            Some((span.kind, text, span.note))
        })
    }

    /// Adds a part that `write` appends to the text. Neighbouring literals become one.
    #[inline]
    pub fn write(
        &mut self,
        kind: &'static str,
        note: Option<Note>,
        write: impl FnOnce(&mut String),
    ) {
        let start = self.text.len();
        write(&mut self.text);
        let end = self.text.len();
        match self.spans.last_mut() {
            _ if start == end => {}
            Some(last) if kind == LITERAL && last.kind == LITERAL && last.note == note => {
                last.end = end;
            }
            _ => self.spans.push(Span { kind, note, end }),
        }
    }

    pub fn push_noted(&mut self, kind: &'static str, text: &str, note: Option<Note>) {
        self.write(kind, note, |whole| whole.push_str(text));
    }

    pub fn push(&mut self, kind: &'static str, text: &str) {
        self.push_noted(kind, text, None);
    }

    /// Spaces and marks of direction at the text's ends become literals.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let is_filler =
            |it: char| it.is_whitespace() || matches!(it, '\u{61c}' | '\u{200e}' | '\u{200f}');
        let rest = text.trim_start_matches(is_filler);
        let core = rest.trim_end_matches(is_filler);
        self.push(LITERAL, &text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.push(LITERAL, &rest[core.len()..]);
    }

    /// Those of its parts that have no note get this one.
    pub fn append(&mut self, other: &Self, note: Option<Note>) {
        for (kind, text, own) in other.iter() {
            self.push_noted(kind, text, own.or(note));
        }
    }

    pub fn to_string(&self, isolate: &mut Isolate) -> JsResult<Value> {
        JsString::try_new(isolate, &self.text).map(Value::from)
    }

    pub fn to_array(&self, isolate: &mut Isolate) -> JsResult<Value> {
        let array = Array::empty(isolate);
        for (kind, text, note) in self.iter() {
            let mut record = Record::new(isolate);
            record.add("type", kind)?.add("value", text)?;
            if let Some((key, value)) = note {
                record.add(key, value)?;
            }
            let part = record.finish()?;
            array.push(isolate, part)?;
        }
        Ok(array.into())
    }
}

pub enum Piece<'a> {
    Text(&'a str),
    Argument(usize),
}

/// The pieces of one of CLDR's templates, such as `{1} at {0}`.
pub fn pieces(mut template: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        if let [b'{', digit @ b'0'..=b'9', b'}', ..] = template.as_bytes() {
            template = &template[3..];
            return Some(Piece::Argument(usize::from(digit - b'0')));
        }
        let first = template.chars().next()?.len_utf8();
        let length = template[first..].find('{');
        let text;
        (text, template) = template.split_at(length.map_or(template.len(), |it| first + it));
        Some(Piece::Text(text))
    })
}

pub fn fill(template: &str, arguments: &[&str]) -> String {
    let text = |piece| match piece {
        Piece::Text(text) => text,
        Piece::Argument(index) => arguments.get(index).copied().unwrap_or_default(),
    };
    pieces(template).map(text).collect()
}
