//! Builtins written in JavaScript.
//!
//! A `.js` file holds function declarations that start and end in the first column. Each is cut out
//! and compiled alone, in strict mode, when it is first needed. So that the files stay valid
//! JavaScript, three spellings are rewritten on the way:
//!
//! - `$Name(…)` is `%Name(…)`: one of the bytecodes for builtins, such as `$Call`;
//! - `FIELD.Type.field` is the index of that word in the heap type, for `$LoadField`;
//! - `TYPE.Type` is its instance type, for `$HasInstanceType`.
//!
//! Their free names are the properties of [`NATIVES`], never the user's globals.

use std::fmt::Write;

use upshift_runtime::*;

use crate::{array, common, string};

pub static NATIVES: Declaration = Declaration {
    kind: Kind::Object,
    prototype: None,
    properties: &[
        COMMON,
        crate::collections::NATIVES,
        crate::disposal::NATIVES,
        crate::iterator::NATIVES,
        crate::typed_array::NATIVES,
        crate::promise::NATIVES,
        crate::proxy::NATIVES,
        crate::generator::NATIVES,
        array::NATIVES,
        array::SORT_NATIVES,
        array::iterator::NATIVES,
        string::iterator::NATIVES,
    ],
};

const COMMON: &[Property] = &[
    Property::new("undefined", Initial::Computed(|_, _| Value::UNDEFINED)).with(Details::empty()),
    Property::constant("NaN", f64::NAN),
    Property::constant("Infinity", f64::INFINITY),
    common::well_known_symbol!("symbolIterator", SYMBOL_ITERATOR),
    Property::method("throwTypeError", 1, |isolate, call| {
        let message = call.argument(0).to_string(isolate)?;
        Err(isolate.type_error(message.to_rust_string(isolate)))
    }),
    Property::method("throwNotCallable", 1, |isolate, call| {
        Err(isolate.not_callable(call.argument(0)))
    }),
    Property::method("throwNotIterable", 1, |isolate, call| {
        Err(isolate.not_iterable(call.argument(0)))
    }),
    Property::method("throwIncompatibleReceiver", 2, |isolate, call| {
        let method = call.argument(0).to_string(isolate)?.to_rust_string(isolate);
        let receiver = call.argument(1).describe(isolate);
        Err(isolate.type_error(format!(
            "Method {method} called on incompatible receiver {receiver}"
        )))
    }),
    Property::method("toIntegerOrInfinity", 1, |isolate, call| {
        let integer = call.argument(0).to_integer(isolate)?;
        Ok(Value::number(isolate, integer))
    }),
    Property::method("toLength", 1, |isolate, call| {
        let length = call.argument(0).to_length(isolate)?;
        Ok(Value::integer(isolate, length))
    }),
    Property::method("isConstructor", 1, |_, call| {
        Ok(call.argument(0).is_constructor().into())
    }),
];

/// The declaration of a function in a file, as an expression. Panics if there is none.
pub fn source(file: &'static str, function: &'static str) -> String {
    let mut rest = declaration(file, function).expect("the file declares the function");
    let mut text = String::with_capacity(rest.len() + 2);
    text.push('(');
    while let Some(start) = rest.find(['$', 'F', 'T']) {
        let (before, tail) = rest.split_at(start);
        let length = tail.find(|unit| !is_in_path(unit)).unwrap_or(tail.len());
        text.push_str(before);
        push_rewritten(&mut text, &tail[..length]);
        rest = &tail[length..];
    }
    text + rest + ")"
}

fn is_in_path(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '$' | '_' | '.')
}

fn declaration(file: &'static str, function: &str) -> Option<&'static str> {
    let start = file
        .match_indices(&format!(" {function}("))
        .find_map(|(name, _)| {
            let line = file[..name].rfind('\n').map_or(0, |newline| newline + 1);
            let keywords = file[line..name].trim_start_matches("async ");
            matches!(keywords, "function" | "function*").then_some(line)
        })?;
    Some(&file[start..start + file[start..].find("\n}")? + 2])
}

fn push_rewritten(text: &mut String, path: &str) {
    let layout = |name| layout_by_name(name).expect("the heap type exists");
    if let Some(name) = path.strip_prefix("TYPE.") {
        _ = write!(text, "{}", layout(name).0 as u8);
    } else if let Some((name, field)) = path
        .strip_prefix("FIELD.")
        .and_then(|rest| rest.split_once('.'))
    {
        let offset = match layout(name).1.iter().find(|(known, _)| *known == field) {
            Some(&(_, offset)) => offset,
            None if path == "FIELD.FixedArray.first" => upshift_abi::layout::FixedArray::SIZE,
            None => panic!("there is no {path}"),
        };
        _ = write!(text, "{}", offset / 4);
    } else if let Some(name) = path.strip_prefix('$').filter(|name| !name.is_empty()) {
        text.extend(["%", name]);
    } else {
        text.push_str(path);
    }
}

#[cfg(test)]
mod tests {
    const FILE: &str = "// first(x)\nfunction first(x) {\n  return second(x);\n}\n\n\
        async function second(x) {\n  if ($HasInstanceType(x, TYPE.Symbol)) {\n    \
        return `${$LoadField(x, FIELD.Array.length)}`;\n  }\n}\n";

    #[test]
    fn natives_have_distinct_names() {
        let mut seen = std::collections::HashSet::new();
        for property in super::NATIVES.properties.iter().copied().flatten() {
            assert!(
                seen.insert(property.key),
                "{} is declared twice",
                property.key
            );
        }
    }

    #[test]
    fn cuts_out_and_rewrites_a_declaration() {
        assert_eq!(
            super::source(FILE, "second"),
            "(async function second(x) {\n  if (%HasInstanceType(x, 10)) {\n    \
            return `${%LoadField(x, 3)}`;\n  }\n})"
        );
    }
}
