//! Scripts: source text, and positions in it.

use std::cell::Cell;
use std::sync::OnceLock;

use upshift_bytecode::Text;

use crate::{ClosureSite, External, Isolate, Script, Units, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptKind {
    Classic,
    Module,
    /// From `eval` or `Function`.
    Dynamic,
    Builtin,
}

pub struct ScriptData {
    pub source: Text,
    pub kind: ScriptKind,
    /// Added to every line number, and to the columns of the first line.
    pub offsets: Cell<(i32, i32)>,
    line_starts: OnceLock<Vec<u32>>,
}

/// A place in a script. Both count from 1, the column in code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

pub fn ends_line(unit: u16) -> bool {
    matches!(unit, 0x0a | 0x0d | 0x2028 | 0x2029)
}

impl Script {
    /// `name` is a string, or undefined.
    pub fn new(isolate: &Isolate, source: Text, name: Value, kind: ScriptKind) -> Self {
        let size = match &source {
            Text::Latin1(bytes) => bytes.len(),
            Text::Utf16(units) => 2 * units.len(),
        };
        let script: Self = isolate.allocate_old_record();
        script.set_name(name);
        script.set_data(External::new(
            isolate,
            ScriptData {
                source,
                kind,
                offsets: Cell::default(),
                line_starts: OnceLock::new(),
            },
            size,
        ));
        script
    }

    pub fn contents(self, isolate: &Isolate) -> &ScriptData {
        self.data().get(isolate)
    }

    pub fn source(self, isolate: &Isolate) -> Units<'_> {
        (&self.contents(isolate).source).into()
    }

    pub fn is_builtin(self, isolate: &Isolate) -> bool {
        self.contents(isolate).kind == ScriptKind::Builtin
    }

    /// A position as it is reported.
    pub fn locate(self, isolate: &Isolate, position: u32) -> Location {
        let Location { line, column } = self.locate_in_text(isolate, position);
        let (lines, columns) = self.contents(isolate).offsets.get();
        Location {
            line: line.saturating_add_signed(lines),
            column: column.saturating_add_signed(if line == 1 { columns } else { 0 }),
        }
    }

    /// A position in the text alone, whatever the script's offsets.
    pub fn locate_in_text(self, isolate: &Isolate, position: u32) -> Location {
        let source = self.source(isolate);
        let starts = self.contents(isolate).line_starts.get_or_init(|| {
            let is_break = |&index: &usize| {
                ends_line(source.at(index))
                    && (source.at(index), source.get(index + 1)) != (0x0d, Some(0x0a))
            };
            let starts: Vec<u32> = std::iter::once(0)
                .chain(
                    (0..source.len())
                        .filter(is_break)
                        .map(|index| index as u32 + 1),
                )
                .collect();
            self.data().count_more(isolate, size_of_val(&*starts));
            starts
        });
        let line = starts.partition_point(|&start| start <= position);
        Location {
            line: line as u32,
            column: position - starts[line - 1] + 1,
        }
    }

    /// The name that a `//# sourceURL=` comment among its last lines gives it.
    pub fn source_url(self, isolate: &Isolate) -> Option<String> {
        let mut rest = self.source(isolate);
        while !rest.is_empty() {
            let start = rest.iter().rposition(ends_line).map_or(0, |end| end + 1);
            let line = rest.slice(start..rest.len());
            if line
                .iter()
                .find(|&unit| unit > b' '.into())
                .is_some_and(|first| first != b'/'.into())
            {
                return None;
            }
            if let Some(url) = line.to_string().trim().strip_prefix("//# sourceURL=") {
                return Some(url.into());
            }
            rest = rest.slice(0..start.saturating_sub(1));
        }
        None
    }

    /// The line that has this position, without its ending.
    pub fn line_at(self, isolate: &Isolate, position: u32) -> Units<'_> {
        let source = self.source(isolate);
        let rest = source.slice(
            (position + 1 - self.locate_in_text(isolate, position).column) as usize..source.len(),
        );
        rest.slice(0..rest.iter().position(ends_line).unwrap_or(rest.len()))
    }
}

impl ClosureSite {
    /// The script and the position of the bytecode that covers an offset. None for a builtin.
    pub fn source_position(self, isolate: &Isolate, offset: u32) -> Option<(Script, u32)> {
        let script = self.script().filter(|script| !script.is_builtin(isolate))?;
        let position = self
            .bytecode(isolate)
            .and_then(|bytecode| bytecode.position_at(offset));
        Some((
            script,
            position.unwrap_or(self.template(isolate)?.source.start),
        ))
    }
}
