//! Short descriptions of values for error messages. They run no script.

use upshift_bytecodegen::Source;
use upshift_bytecodegen::wording::{self, Destructuring};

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
            Variant::BigInt(bigint) if bigint.length() as usize > LONGEST => {
                "<a very large BigInt>".into()
            }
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

    /// Such as `number 1`, or just `object`.
    fn describe_with_type(self, isolate: &Isolate) -> String {
        let kind = self.type_name().as_str();
        match self.is_object() || self.is_undefined() {
            true => kind.into(),
            false => format!("{kind} {}", self.describe(isolate)),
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
        let mut name = self.site().debug_name(isolate);
        // The text must parse, which that of the getter `RegExp["$&"]` would not.
        if name.contains(['&', '+', '`', '\'']) {
            name.clear();
        }
        format!("function {name}() {{ [native code] }}")
    }
}

impl Isolate {
    /// Asks the source around the running bytecode, unless a builtin is running.
    fn word_from_source<T>(&self, find: fn(Source, u32) -> Option<T>) -> Option<T> {
        self.running_site()
            .filter(|site| site.native_function().is_none())?;
        let (script, position) = self.running_position()?;
        find(script.source(self).into(), position)
    }

    /// The expression that gave a value which the running bytecode could not call, as the source
    /// spells it, if that is a plain chain of names. Otherwise the value.
    pub fn describe_callee(&self, callee: Value) -> String {
        self.word_from_source(wording::callee)
            .unwrap_or_else(|| callee.describe(self))
    }

    /// For a variable that is read in its dead zone.
    #[cold]
    pub fn uninitialized(&self, name: &str) -> Thrown {
        self.reference_error(match name {
            "this" => "Must call super constructor in derived class before accessing 'this' or \
                returning from derived constructor"
                .into(),
            _ => format!("Cannot access '{name}' before initialization"),
        })
    }

    /// For a value that a builtin was to call.
    #[cold]
    pub fn not_callable(&self, value: Value) -> Thrown {
        self.type_error(format!(
            "{} is not a function",
            value.describe_with_type(self)
        ))
    }

    #[cold]
    pub fn not_iterable(&self, value: Value) -> Thrown {
        self.type_error(match self.word_from_source(wording::iterable) {
            Some(text) => match text.strip_suffix("(...)") {
                Some(callee) => {
                    format!("{callee} is not a function or its return value is not iterable")
                }
                None => format!("{text} is not iterable"),
            },
            None => format!(
                "{} is not iterable (cannot read property Symbol(Symbol.iterator))",
                value.describe_with_type(self)
            ),
        })
    }

    /// For the running bytecode's read of a property of null or undefined.
    #[cold]
    pub(crate) fn cannot_read(&self, base: Value, key: &str) -> Thrown {
        let value = base.describe(self);
        let subject = match self.word_from_source(wording::destructuring) {
            Some(Destructuring::Of(text)) => text,
            Some(Destructuring::Unnamed) => base.describe_with_type(self),
            None => {
                return self.type_error(format!(
                    "Cannot read properties of {value} (reading '{key}')"
                ));
            }
        };
        self.type_error(format!(
            "Cannot destructure property '{key}' of '{subject}' as it is {value}."
        ))
    }
}
