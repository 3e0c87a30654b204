//! `JSON.stringify`, which writes straight into one buffer. A member that turns out to have no text
//! is taken back, and objects are read through their shapes for as long as they keep them.

use std::iter::successors;

use upshift_runtime::*;

use super::text::{Unit, is_special};
use crate::brand::Brand;
use crate::object::enumerable_keys;

const MAX_GAP: u32 = 10;

static NO_INHERITED_TO_JSON: Watch = Watch {
    id: WatchId::NoToJson,
    original: &[],
    absent: &[
        (Intrinsic::ObjectPrototype, names::TO_JSON),
        (Intrinsic::ArrayPrototype, names::TO_JSON),
    ],
};

/// An object that is being written, and those that it lies in.
struct Holder<'a> {
    object: Object,
    key: PropertyKey,
    outer: Option<&'a Holder<'a>>,
    depth: usize,
}

struct Serializer<'a> {
    isolate: &'a mut Isolate,
    realm: Realm,
    text: StringBuilder,
    replacer: Option<Value>,
    /// The only keys to write.
    allowed: Option<FixedArray>,
    gap: Option<Flat>,
}

pub fn stringify(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (value, replacer) = (call.argument(0), call.argument(1));
    let allowed = match replacer.as_object() {
        Some(list) if replacer.is_array(isolate)? => Some(allowed_keys(isolate, list)?),
        _ => None,
    };
    let mut serializer = Serializer {
        gap: gap(isolate, call.argument(2))?,
        realm: isolate.realm(),
        text: StringBuilder::with_capacity(256),
        replacer: replacer.is_callable().then_some(replacer),
        allowed,
        isolate,
    };
    let key = PropertyKey::from_string(serializer.isolate, JsString::empty(serializer.isolate));
    let object = Object::new(serializer.isolate);
    if serializer.replacer.is_some() {
        object.install(serializer.isolate, key, value, Details::PLAIN);
    }
    let wrapper = Holder {
        object,
        key,
        outer: None,
        depth: 0,
    };
    if !serializer.property(&wrapper, key, value)? {
        return Ok(Value::UNDEFINED);
    }
    serializer.text.finish(serializer.isolate).map(Value::from)
}

fn allowed_keys(isolate: &mut Isolate, list: Object) -> JsResult<FixedArray> {
    let (mut keys, seen) = (
        List::new(isolate),
        Object::with_prototype(isolate, Value::NULL),
    );
    for index in 0..list.length_of_array_like(isolate)? {
        isolate.check_interrupts()?;
        let item = list.get(isolate, PropertyKey::from_integer(isolate, index))?;
        let primitive = item.cast().map_or(item, Wrapper::value);
        if primitive.is_string() || primitive.is_number() {
            let name = item.to_string(isolate)?;
            let key = PropertyKey::from_string(isolate, name);
            if !seen.has_own_property(isolate, key)? {
                seen.set(isolate, key, true)?;
                keys.push(isolate, name)?;
            }
        }
    }
    Ok(keys.to_fixed_array(isolate))
}

/// A Number or String object is converted, and any other wrapper but a symbol's unwrapped.
fn unwrap(isolate: &mut Isolate, value: Value) -> JsResult<Value> {
    Ok(match value.cast().map(Wrapper::value) {
        Some(inner) if inner.is_number() => {
            let number = value.to_number(isolate)?;
            Value::number(isolate, number)
        }
        Some(inner) if inner.is_string() => value.to_string(isolate)?.into(),
        Some(inner) if !inner.is::<Symbol>() => inner,
        _ => value,
    })
}

fn gap(isolate: &mut Isolate, space: Value) -> JsResult<Option<Flat>> {
    let gap = match unwrap(isolate, space)?.variant() {
        Variant::Number(count) => {
            JsString::new(isolate, &" ".repeat((count as u32).min(MAX_GAP) as usize))
        }
        Variant::String(text) => text
            .flatten(isolate)?
            .substring(isolate, 0..text.length().min(MAX_GAP)),
        _ => return Ok(None),
    };
    Ok(Some(gap.flatten(isolate)?).filter(|gap| !gap.is_empty()))
}

/// QuoteJSONString.
#[inline(always)]
fn quote(isolate: &mut Isolate, text: &mut StringBuilder, string: Flat) -> JsResult<()> {
    /// So little can wait for the next look at the limits.
    const SHORT: usize = 64;
    match string.units(isolate) {
        Units::Latin1(bytes) if bytes.len() <= SHORT && u8::plain_length(bytes) == bytes.len() => {
            text.push_unit(b'"'.into());
            text.push_units(Units::Latin1(bytes));
            text.push_unit(b'"'.into());
            Ok(())
        }
        _ => quote_in_pieces(isolate, text, string),
    }
}

#[inline(never)]
fn quote_in_pieces(isolate: &mut Isolate, text: &mut StringBuilder, string: Flat) -> JsResult<()> {
    text.make_room(isolate, string.length() as usize, string.is_utf16())?;
    let string = string.units(isolate);
    text.push_unit(b'"'.into());
    let mut position = 0;
    loop {
        let rest = string.slice(position..string.len());
        let length = match rest {
            Units::Latin1(bytes) => u8::plain_length(bytes),
            Units::Utf16(units) => {
                let is_plain =
                    |&&unit: &&u16| !is_special(unit) && !(0xd800..0xe000).contains(&unit);
                units.iter().take_while(is_plain).count()
            }
        };
        text.push_units(rest.slice(0..length));
        if length == rest.len() {
            text.push_unit(b'"'.into());
            return Ok(());
        }
        if isolate.check_termination().is_err() || !text.may_grow(isolate) {
            return isolate.check_termination();
        }
        position += length + escape_first(text, rest.slice(length..rest.len()));
    }
}

/// Writes a character that is special or has surrogates, and says how many units it has.
#[inline(never)]
fn escape_first(text: &mut StringBuilder, rest: Units) -> usize {
    match char::decode_utf16(rest.iter()).next() {
        Some(Ok('"')) => text.push_str("\\\""),
        Some(Ok('\\')) => text.push_str("\\\\"),
        Some(Ok('\u{8}')) => text.push_str("\\b"),
        Some(Ok('\t')) => text.push_str("\\t"),
        Some(Ok('\n')) => text.push_str("\\n"),
        Some(Ok('\u{c}')) => text.push_str("\\f"),
        Some(Ok('\r')) => text.push_str("\\r"),
        Some(Ok('\u{10000}'..)) => {
            text.push_units(rest.slice(0..2));
            return 2;
        }
        _ => text.push_str(&format!("\\u{:04x}", rest.at(0))),
    }
    1
}

impl Serializer<'_> {
    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.text.push_unit(byte.into());
    }

    #[inline(always)]
    fn push_ascii(&mut self, text: &str) {
        self.text.push_units(Units::Latin1(text.as_bytes()));
    }

    #[inline]
    fn lacks_to_json(&self, object: Object) -> bool {
        let (shape, realm) = (object.shape(), self.realm);
        (realm.is_intrinsic(shape.prototype(), Intrinsic::ObjectPrototype)
            || realm.is_intrinsic(shape.prototype(), Intrinsic::ArrayPrototype))
            && !shape.has(ShapeFlags::DICTIONARY | ShapeFlags::EXOTIC)
            && shape.find(self.isolate, names::TO_JSON.name()).is_none()
            && realm.holds(self.isolate, &NO_INHERITED_TO_JSON)
    }

    /// What `toJSON` and the replacer make of a value.
    #[inline(never)]
    fn replaced(&mut self, holder: &Holder, key: PropertyKey, mut value: Value) -> JsResult<Value> {
        let isolate = &mut *self.isolate;
        if value.is_object() || value.is::<BigInt>() {
            let method = value.get(isolate, names::TO_JSON)?;
            if method.is_callable() {
                value = method.call(isolate, value, &[key.to_value(isolate)])?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = replacer.call(
                isolate,
                holder.object.into(),
                &[key.to_value(isolate), value],
            )?;
        }
        unwrap(isolate, value)
    }

    /// SerializeJSONProperty, given the value. Says whether that has any text.
    #[inline(always)]
    fn property(&mut self, holder: &Holder, key: PropertyKey, mut value: Value) -> JsResult<bool> {
        self.isolate.check_interrupts()?;
        self.text.check(self.isolate)?;
        if let (Some(integer), None) = (value.as_smi(), self.replacer) {
            with_integer_text(integer, |digits| self.push_ascii(digits));
            return Ok(true);
        }
        let may_change = match value.as_object() {
            Some(object) => value.is::<Wrapper>() || !self.lacks_to_json(object),
            None => value.is::<BigInt>(),
        };
        if may_change || self.replacer.is_some() {
            value = self.replaced(holder, key, value)?;
        }
        match value.variant() {
            Variant::String(string) => {
                let string = string.flatten(self.isolate)?;
                quote(self.isolate, &mut self.text, string)?
            }
            Variant::Number(number) if number.is_finite() => {
                with_number_text(number, |digits| self.push_ascii(digits))
            }
            Variant::Number(_) | Variant::Null => self.push_ascii("null"),
            Variant::Boolean(true) => self.push_ascii("true"),
            Variant::Boolean(false) => self.push_ascii("false"),
            Variant::BigInt(_) => {
                return Err(self
                    .isolate
                    .type_error("Do not know how to serialize a BigInt"));
            }
            Variant::Object(object) if !value.is_callable() => {
                self.container(holder, key, object)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(never)]
    fn container(&mut self, outer: &Holder, key: PropertyKey, object: Object) -> JsResult<()> {
        if let Some(raw) = Brand::RawJson.check(object.into()) {
            return self.text.push_string(self.isolate, raw.state().expect());
        }
        if successors(Some(outer), |holder| holder.outer).any(|holder| holder.object == object) {
            return Err(circular_error(self.isolate, outer, key, object));
        }
        let holder = Holder {
            object,
            key,
            outer: Some(outer),
            depth: outer.depth + 1,
        };
        let is_array = object.as_value().is_array(self.isolate)?;
        self.push(if is_array { b'[' } else { b'{' });
        let start = self.text.len();
        if is_array {
            self.elements(&holder)?;
        } else {
            self.members(&holder, start)?;
        }
        if self.text.len() > start {
            self.new_line(outer.depth);
        }
        self.push(if is_array { b']' } else { b'}' });
        Ok(())
    }

    #[inline(always)]
    fn new_line(&mut self, depth: usize) {
        if let Some(gap) = self.gap {
            self.push(b'\n');
            (0..depth).for_each(|_| self.text.push_units(gap.units(self.isolate)));
        }
    }

    fn elements(&mut self, holder: &Holder) -> JsResult<()> {
        let length = match holder.object.cast::<Array>() {
            Some(array) => array.len().into(),
            None => holder.object.length_of_array_like(self.isolate)?,
        };
        // Each element takes a character and a comma at least.
        if 2 * length > upshift_abi::MAX_STRING_LENGTH.into() {
            return Err(self.isolate.invalid_string_length());
        }
        for index in 0..length as u32 {
            if index > 0 {
                self.push(b',');
            }
            self.new_line(holder.depth);
            let element = holder.object.get_element(self.isolate, index)?;
            if !self.property(holder, index.into(), element)? {
                self.push_ascii("null");
            }
        }
        Ok(())
    }

    /// `start` is where the first member goes.
    fn members(&mut self, holder: &Holder, start: usize) -> JsResult<()> {
        let object = holder.object;
        let keys = match (
            self.allowed,
            crate::object::telling_shape(self.isolate, object),
        ) {
            (Some(allowed), _) => List::from(allowed),
            (None, None) => enumerable_keys(self.isolate, object)?,
            (None, Some(shape)) => {
                for owner in shape.owners() {
                    let (key, details) = (owner.name().into(), owner.details());
                    if let Some(name) = owner
                        .key()
                        .cast()
                        .filter(|_| details.contains(Details::ENUMERABLE))
                    {
                        let value = match object.shape() == shape
                            && !details.intersects(Details::ACCESSOR | Details::VIRTUAL)
                        {
                            true => object.field_value(self.isolate, owner),
                            false => object.get(self.isolate, key)?,
                        };
                        self.member(holder, start, (key, name), value)?;
                    }
                }
                return Ok(());
            }
        };
        for name in keys.iter() {
            let name = name.to_flat(self.isolate)?;
            let key = PropertyKey::from_string(self.isolate, *name);
            let value = object.get(self.isolate, key)?;
            self.member(holder, start, (key, name), value)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn member(
        &mut self,
        holder: &Holder,
        start: usize,
        (key, name): (PropertyKey, Flat),
        value: Value,
    ) -> JsResult<()> {
        let before = self.text.len();
        if before > start {
            self.push(b',');
        }
        self.new_line(holder.depth);
        quote(self.isolate, &mut self.text, name)?;
        self.push(b':');
        if self.gap.is_some() {
            self.push(b' ');
        }
        if !self.property(holder, key, value)? {
            self.text.truncate(before);
        }
        Ok(())
    }
}

#[cold]
fn circular_error(isolate: &Isolate, holder: &Holder, key: PropertyKey, object: Object) -> Thrown {
    let edge = |key: PropertyKey| match key {
        PropertyKey::Index(index) => format!("index {index}"),
        PropertyKey::Name(_) => format!("property '{}'", key.describe(isolate)),
    };
    let node = |object: Object| format!("object with constructor '{}'", object.class_name(isolate));
    let circle = successors(Some(holder), |holder| holder.outer)
        .take_while(|holder| holder.object != object);
    let mut steps: Vec<_> = circle
        .map(|holder| {
            format!(
                "\n    |     {} -> {}",
                edge(holder.key),
                node(holder.object)
            )
        })
        .collect();
    steps.reverse();
    if steps.len() > 2 {
        steps.splice(1..steps.len() - 1, ["\n    |     ...".to_owned()]);
    }
    isolate.type_error(format!(
        "Converting circular structure to JSON\n    --> starting at {}{}\n    --- {} closes the circle",
        node(object),
        steps.concat(),
        edge(key)
    ))
}
