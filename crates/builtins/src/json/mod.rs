//! `JSON`.

mod parse;
mod revive;
mod stringify;
mod syntax_error;
mod text;

use upshift_runtime::*;

use crate::brand::Brand;

pub static JSON: Declaration = Declaration::object(&[&[
    Property::method("parse", 2, parse),
    Property::method("stringify", 3, stringify::stringify),
    Property::method("rawJSON", 1, raw_json),
    Property::method("isRawJSON", 1, |_, call| {
        Ok(Brand::RawJson.check(call.argument(0)).is_some().into())
    }),
    Property::to_string_tag("JSON"),
]]);

fn parse(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let text = call.argument(0).to_flat(isolate)?;
    let reviver = call.argument(1);
    if !reviver.is_callable() {
        return parse_value(isolate, text);
    }
    let record = parse::parse::<true>(isolate, text)?;
    revive::revive(isolate, text, record.expect(), reviver)
}

pub fn parse_value(isolate: &mut Isolate, text: Flat) -> JsResult<Value> {
    parse::parse::<false>(isolate, text)
}

fn raw_json(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let text = call.argument(0).to_flat(isolate)?;
    let units = text.units(isolate);
    let is_refused = |unit: u16| b"\t\n\r [{".map(u16::from).contains(&unit);
    if units.get(0).is_none_or(is_refused) || is_refused(units.at(units.len() - 1)) {
        return Err(isolate.syntax_error("Invalid value for JSON.rawJSON"));
    }
    parse_value(isolate, text)?;
    let raw: Branded = Object::of_type(isolate, Value::NULL);
    raw.set_brand(Brand::RawJson as i32);
    raw.set_state(text.into());
    raw.install(
        isolate,
        PropertyKey::from_str(isolate, "rawJSON"),
        text,
        Details::PLAIN,
    );
    crate::object::restrict(isolate, raw.into(), crate::object::Integrity::Frozen)
}
