//! Short descriptions of values for error messages. They run no script.

use crate::*;

const LONGEST: usize = 100;

impl Value {
    pub fn describe(self, isolate: &Isolate) -> String {
        match self.or_undefined().variant() {
            Variant::Undefined => "undefined".into(),
            Variant::Null => "null".into(),
            Variant::Boolean(boolean) => boolean.to_string(),
            Variant::Number(number) => with_number_text(number, str::to_owned),
            Variant::String(string) => format!(
                "\"{}\"",
                abbreviate(string.flatten_from_reserve(isolate).units(isolate))
            ),
            Variant::Symbol(symbol) => symbol.describe(isolate),
            Variant::BigInt(bigint) => bigint.to_ibig().to_string(),
            Variant::Object(object) => match object.cast::<Function>() {
                Some(function) => function
                    .source_text(isolate)
                    .map_or_else(|| function.native_text(isolate), abbreviate),
                None if self.is::<Array>() => "[object Array]".into(),
                None => format!("#<{}>", object.class_name(isolate)),
            },
        }
    }
}

fn abbreviate(units: Units) -> String {
    if units.len() <= LONGEST {
        units.to_string()
    } else {
        format!("{}...", units.slice(0..LONGEST))
    }
}

impl Object {
    /// The name of its constructor, as far as that can be seen.
    pub fn class_name(self, isolate: &Isolate) -> String {
        let constructor = self
            .inherited_data(isolate, names::CONSTRUCTOR)
            .and_then(Value::as_object);
        let name = constructor
            .and_then(|constructor| constructor.own_data(isolate, names::NAME)?.as_string());
        name.filter(|name| !name.is_empty())
            .map_or_else(|| "Object".into(), |name| name.to_rust_string(isolate))
    }
}

impl Function {
    /// None for a builtin.
    pub fn source_text(self, isolate: &Isolate) -> Option<Units<'_>> {
        let script = self
            .site()
            .script()
            .filter(|script| !script.is_builtin(isolate))?;
        let range = &self.site().template(isolate)?.source;
        Some(
            script
                .source(isolate)
                .slice(range.start as usize..range.end as usize),
        )
    }

    /// What `toString` gives for a builtin.
    pub fn native_text(self, isolate: &Isolate) -> String {
        format!(
            "function {}() {{ [native code] }}",
            self.site().debug_name(isolate)
        )
    }
}

impl Isolate {
    /// The expression that gave a value which the running bytecode could not call or iterate over,
    /// as the source spells it, if that is a plain chain of names. Otherwise the value.
    pub fn describe_callee(&self, callee: Value) -> String {
        let is_in_script = self.running_site().is_some_and(|site| site.native_function().is_none());
        let position = self.running_position().filter(|_| is_in_script);
        let text = position.map(|(script, position)| member_chain(script.source(self), position as usize));
        text.filter(|text| !text.is_empty()).unwrap_or_else(|| callee.describe(self))
    }
}

/// The chain of names, calls and subscripts around a position, with arguments left out.
fn member_chain(source: Units, position: usize) -> String {
    let character = |index: usize| source.get(index).and_then(|unit| char::from_u32(unit.into())).unwrap_or(' ');
    let is_word = |index: usize| character(index).is_alphanumeric() || "_$#".contains(character(index));
    let skip_back = |from: usize, skips: &dyn Fn(usize) -> bool| (0..from).rfind(|&index| !skips(index)).map_or(0, |index| index + 1);
    let is_space = |index: usize| character(index).is_whitespace();
    let word_end = |from: usize| (from..).find(|&index| !is_word(index)).unwrap_or(from);
    let mut end = word_end(position);
    if source.slice(position..end) == Units::Latin1(b"new") {
        let start = (end..source.len()).find(|&index| !is_space(index)).unwrap_or(end);
        end = (start..).find(|&index| !is_word(index) && character(index) != '.').unwrap_or(start);
    }
    let mut pieces = Vec::new();
    while end > 0 && pieces.len() < LONGEST {
        let last = character(end - 1);
        let start = match last {
            ')' | ']' => {
                let mut depth = 0;
                let opens = |&index: &usize| {
                    depth += i32::from(")]".contains(character(index))) - i32::from("([".contains(character(index)));
                    depth == 0
                };
                let Some(start) = (0..end).rfind(opens) else { break };
                start
            }
            _ => skip_back(end, &is_word),
        };
        let follows_name = start > 0 && (is_word(start - 1) || ")]".contains(character(start - 1)));
        pieces.push(match last {
            ')' if follows_name => "(...)".into(),
            ')' => "(intermediate value)".into(),
            _ => abbreviate(source.slice(start..end)),
        });
        let before = skip_back(start, &is_space);
        if before > 0 && character(before - 1) == '.' && (before < 2 || character(before - 2) != '.') {
            let is_optional = before > 1 && character(before - 2) == '?';
            pieces.push(if is_optional { "?." } else { "." }.into());
            end = skip_back(before - 1 - usize::from(is_optional), &is_space);
        } else if follows_name && start < end {
            end = start;
        } else {
            break;
        }
    }
    pieces.reverse();
    pieces.concat()
}
