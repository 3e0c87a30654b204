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
        let is_in_script = self
            .running_site()
            .is_some_and(|site| site.native_function().is_none());
        let position = self.running_position().filter(|_| is_in_script);
        let text = position.and_then(|(script, position)| {
            upshift_bytecodegen::describe_callee(script.source(self).into(), position)
        });
        text.unwrap_or_else(|| callee.describe(self))
    }
}
