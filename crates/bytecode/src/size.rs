//! About how much memory compiled code takes, for the memory limit.

use crate::{Bytecode, Constant, FunctionTemplate, Text};

/// What an allocation costs beyond its contents, with the counts of an `Arc`.
const BOX: usize = 32;
/// What a function that is not compiled yet has, with its share of the scopes around it.
const LAZY_BODY: usize = 128;

fn text_size(text: &Text) -> usize {
    BOX + match text {
        Text::Latin1(bytes) => bytes.len(),
        Text::Utf16(units) => 2 * units.len(),
    }
}

fn constant_size(constant: &Constant) -> usize {
    let owned = match constant {
        Constant::String(text) => text_size(text),
        Constant::BigInt { digits, .. } => BOX + digits.len(),
        Constant::Function(function) => {
            let names = text_size(&function.name) + text_size(&function.inferred_name);
            BOX + size_of::<FunctionTemplate>() + names + LAZY_BODY
        }
        Constant::Object(object) => {
            let properties = object.properties.iter().map(|(key, value)| {
                text_size(key) + value.as_ref().map_or(size_of::<Constant>(), constant_size)
            });
            2 * BOX + properties.sum::<usize>()
        }
        Constant::Array(items) => BOX + items.iter().map(constant_size).sum::<usize>(),
        Constant::Template(parts) => parts.iter().map(|(_, raw)| BOX + 2 * text_size(raw)).sum(),
        Constant::ParameterMap(slots) => BOX + size_of_val(&**slots),
        Constant::JumpTable(table) => BOX + size_of_val(&*table.targets),
        Constant::Scope(_) => LAZY_BODY,
        _ => 0,
    };
    size_of::<Constant>() + owned
}

impl Bytecode {
    /// With its constants, but without the bytecode of the functions among them.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + 5 * BOX
            + self.code.len()
            + self.constants.iter().map(constant_size).sum::<usize>()
            + size_of_val(&*self.slots)
            + size_of_val(&*self.handlers)
            + size_of_val(&*self.positions)
    }
}
