//! Values as `console.log` shows them, in Node's notation. Getters and proxy traps are not run.

use upshift::internal::builtins::promise::settlement_of;
use upshift::internal::runtime::*;

/// Objects nested deeper than this are only named.
const DEPTH: usize = 2;
const MOST_ITEMS: usize = 100;
const LINE_WIDTH: usize = 80;

pub fn inspect(isolate: &mut Isolate, value: Value) -> JsResult<String> {
    Inspector {
        ancestors: List::new(isolate),
        cycles: List::new(isolate),
        charge: Charge::default(),
    }
    .value(isolate, value)
}

struct Inspector {
    ancestors: List,
    /// The objects that were met inside themselves, numbered from 1.
    cycles: List,
    charge: Charge,
}

fn quote(text: &str) -> String {
    let mark = ['\'', '"', '`']
        .into_iter()
        .find(|&mark| !text.contains(mark))
        .unwrap_or('\'');
    let escape = |character: char| match character {
        '\n' | '\t' | '\r' | '\\' => character.escape_default().collect(),
        _ if character == mark => format!("\\{mark}"),
        _ if character.is_control() => format!("\\x{:02X}", u32::from(character)),
        _ => String::from(character),
    };
    format!(
        "{mark}{}{mark}",
        text.chars().map(escape).collect::<String>()
    )
}

fn key_text(isolate: &Isolate, key: PropertyKey) -> String {
    let text = key.describe(isolate);
    let is_identifier = text.starts_with(|first: char| !first.is_ascii_digit())
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_identifier || key.as_symbol(isolate).is_some() {
        text
    } else {
        quote(&text)
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Inspector {
    fn value(&mut self, isolate: &mut Isolate, mut value: Value) -> JsResult<String> {
        isolate.check_termination()?;
        while let Some(proxy) = value.cast::<Proxy>() {
            value = proxy.target();
        }
        let object = match value.variant() {
            Variant::Number(number) if number == 0.0 && number.is_sign_negative() => {
                return Ok("-0".into());
            }
            Variant::String(string) => {
                // The text is copied at each level on its way out.
                let bytes = self.charge.bytes() + 3 * string.length() as usize;
                self.charge.raise_to(isolate, bytes)?;
                return Ok(quote(&string.to_rust_string(isolate)));
            }
            Variant::BigInt(bigint) => return Ok(bigint.to_text(isolate, 10)? + "n"),
            Variant::Object(object) => object,
            _ => return Ok(value.describe(isolate)),
        };
        let cycle_number = |cycles: &List| {
            cycles
                .iter()
                .position(|other| other == value)
                .map(|index| index + 1)
        };
        if self.ancestors.iter().any(|ancestor| ancestor == value) {
            if cycle_number(&self.cycles).is_none() {
                self.cycles.push(isolate, value)?;
            }
            return Ok(format!(
                "[Circular *{}]",
                cycle_number(&self.cycles).unwrap_or(0)
            ));
        }
        self.ancestors.push(isolate, value)?;
        let text = self.object(isolate, object)?;
        self.ancestors.pop();
        Ok(cycle_number(&self.cycles)
            .map_or_else(|| text.clone(), |number| format!("<ref *{number}> {text}")))
    }

    fn object(&mut self, isolate: &mut Isolate, object: Object) -> JsResult<String> {
        let (value, class) = (object.as_value(), object.class_name(isolate));
        let atom = self.atom(isolate, object)?;
        if self.ancestors.len() as usize > DEPTH + 1 {
            return Ok(atom.unwrap_or_else(|| format!("[{class}]")));
        }
        let length = object
            .cast()
            .map(|array: Array| array.len() as usize)
            .or(object.cast().map(TypedArray::len));
        let mut items = match length {
            Some(length) => self.elements(isolate, object, length)?,
            None => self.contents(isolate, object)?,
        };
        let size = length.or((value.is::<Map>() || value.is::<Set>()).then_some(items.len()));
        self.properties(
            isolate,
            object,
            length.is_some() || value.is::<Wrapper>(),
            &mut items,
        )?;
        let prefix = match (atom, size) {
            (Some(atom), _) if items.is_empty() => return Ok(atom),
            (Some(atom), _) => atom + " ",
            _ if value.is::<ModuleNamespace>() => "[Module: null prototype] ".into(),
            _ if object.shape().prototype().is_null() => format!("[{class}: null prototype] "),
            _ if class == if length.is_some() { "Array" } else { "Object" } => String::new(),
            (_, Some(size)) => format!("{class}({size}) "),
            _ => class + " ",
        };
        let (open, close) = if length.is_some() {
            ('[', ']')
        } else {
            ('{', '}')
        };
        let width = prefix.len()
            + items.iter().map(|item| item.len() + 2).sum::<usize>()
            + 2 * self.ancestors.len() as usize;
        Ok(match () {
            _ if items.is_empty() => format!("{prefix}{open}{close}"),
            _ if width <= LINE_WIDTH && !items.iter().any(|item| item.contains('\n')) => {
                format!("{prefix}{open} {} {close}", items.join(", "))
            }
            _ => format!(
                "{prefix}{open}\n  {}\n{close}",
                items.join(",\n").replace('\n', "\n  ")
            ),
        })
    }

    /// The text of an object that is more than a list of properties.
    fn atom(&mut self, isolate: &mut Isolate, object: Object) -> JsResult<Option<String>> {
        let value = object.as_value();
        let text = |isolate: &mut Isolate, value: Value| {
            Ok(value.to_string(isolate)?.to_rust_string(isolate))
        };
        Ok(Some(match object.shape().instance_type() {
            _ if value.is_callable() => {
                let name = object
                    .own_data(isolate, names::NAME)
                    .and_then(Value::as_string)
                    .map(|name| name.to_rust_string(isolate))
                    .filter(|name| !name.is_empty());
                let is_class = object
                    .cast::<Function>()
                    .and_then(|function| function.source_text(isolate))
                    .is_some_and(|source| source.iter().take(5).eq(b"class".map(u16::from)));
                match (is_class && value.is_constructor(), name) {
                    (true, name) => format!("[class {}]", name.as_deref().unwrap_or("(anonymous)")),
                    (false, Some(name)) => format!("[{}: {name}]", object.class_name(isolate)),
                    (false, None) => format!("[{} (anonymous)]", object.class_name(isolate)),
                }
            }
            InstanceType::Error => {
                let stack = object.get(isolate, names::STACK)?;
                text(isolate, if stack.is_string() { stack } else { value })?
            }
            InstanceType::RegExp => text(isolate, value)?,
            InstanceType::Date if value.expect::<Date>().time().is_nan() => "Invalid Date".into(),
            InstanceType::Date => {
                let iso =
                    value.invoke(isolate, PropertyKey::from_str(isolate, "toISOString"), &[])?;
                text(isolate, iso)?
            }
            InstanceType::Wrapper => format!(
                "[{}: {}]",
                object.class_name(isolate),
                self.value(isolate, value.expect::<Wrapper>().value())?
            ),
            _ => return Ok(None),
        }))
    }

    fn elements(
        &mut self,
        isolate: &mut Isolate,
        object: Object,
        length: usize,
    ) -> JsResult<Vec<String>> {
        let indices = if object.as_value().is::<TypedArray>() {
            (0..length.min(MOST_ITEMS) as u32).collect()
        } else {
            object.element_indices()
        };
        let (mut items, mut next) = (Vec::new(), 0);
        for &index in indices.iter().take(MOST_ITEMS) {
            if index as usize > next {
                items.push(format!("<{}>", plural(index as usize - next, "empty item")));
            }
            items.extend(
                object
                    .find_own(isolate, index.into())
                    .map(|property| self.property(isolate, property))
                    .transpose()?,
            );
            next = index as usize + 1;
        }
        match length - next {
            0 => {}
            rest if indices.len() >= MOST_ITEMS => {
                items.push(format!("... {}", plural(rest, "more item")))
            }
            rest => items.push(format!("<{}>", plural(rest, "empty item"))),
        }
        Ok(items)
    }

    /// What a collection or a promise holds.
    fn contents(&mut self, isolate: &mut Isolate, object: Object) -> JsResult<Vec<String>> {
        let (value, mut items) = (object.as_value(), Vec::new());
        match object.shape().instance_type() {
            InstanceType::Set => value.for_each(isolate, |isolate, item| {
                self.value(isolate, item).map(|text| items.push(text))
            })?,
            InstanceType::Map => value.for_each(isolate, |isolate, entry| {
                let (key, item) = (entry.get(isolate, 0)?, entry.get(isolate, 1)?);
                items.push(format!(
                    "{} => {}",
                    self.value(isolate, key)?,
                    self.value(isolate, item)?
                ));
                Ok(())
            })?,
            InstanceType::WeakMap | InstanceType::WeakSet => items.push("<items unknown>".into()),
            InstanceType::Promise => items.push(match settlement_of(value.expect()) {
                None => "<pending>".into(),
                Some(Ok(result)) => self.value(isolate, result)?,
                Some(Err(reason)) => format!("<rejected> {}", self.value(isolate, reason)?),
            }),
            _ => {}
        }
        Ok(items)
    }

    fn properties(
        &mut self,
        isolate: &mut Isolate,
        object: Object,
        skips_indices: bool,
        items: &mut Vec<String>,
    ) -> JsResult<()> {
        let keys = match skips_indices {
            true => FixedArray::collect(
                isolate,
                object
                    .named_properties(isolate)
                    .into_iter()
                    .map(|(name, _)| name.to_value(isolate)),
            )
            .into(),
            false => object.own_keys(isolate)?,
        };
        for key in keys.iter().map(PropertyKey::unpack) {
            if !key.is_private(isolate)
                && let Some(property) = object
                    .get_own_property(isolate, key)?
                    .filter(|property| property.is_enumerable())
            {
                items.push(format!(
                    "{}: {}",
                    key_text(isolate, key),
                    self.property(isolate, property)?
                ));
            }
        }
        Ok(())
    }

    fn property(&mut self, isolate: &mut Isolate, property: OwnProperty) -> JsResult<String> {
        Ok(
            match property
                .accessors()
                .map(|pair| (pair.getter().is_callable(), pair.setter().is_callable()))
            {
                None => self.value(isolate, property.value)?,
                Some((true, true)) => "[Getter/Setter]".into(),
                Some((true, false)) => "[Getter]".into(),
                Some((false, _)) => "[Setter]".into(),
            },
        )
    }
}
