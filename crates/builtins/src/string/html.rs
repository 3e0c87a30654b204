//! Annex B's methods that wrap a string in an HTML element.

use upshift_runtime::*;

use super::this_flat;

macro_rules! elements {
    ($($method:literal => $tag:literal $attribute:literal,)*) => {
        &[$(Property::method($method, !$attribute.is_empty() as u32, |isolate, call| {
            create_html(isolate, call, $tag, $attribute)
        })),*]
    };
}

pub(super) const METHODS: &[Property] = elements! {
    "anchor" => "a" "name",
    "big" => "big" "",
    "blink" => "blink" "",
    "bold" => "b" "",
    "fixed" => "tt" "",
    "fontcolor" => "font" "color",
    "fontsize" => "font" "size",
    "italics" => "i" "",
    "link" => "a" "href",
    "small" => "small" "",
    "strike" => "strike" "",
    "sub" => "sub" "",
    "sup" => "sup" "",
};

fn create_html(isolate: &mut Isolate, call: &Call, tag: &str, attribute: &str) -> JsResult<Value> {
    let contents = this_flat(isolate, call)?;
    let mut html = StringBuilder::new();
    html.push_str(&format!("<{tag}"));
    if !attribute.is_empty() {
        html.push_str(&format!(" {attribute}=\""));
        for unit in call.argument(0).to_flat(isolate)?.units(isolate).iter() {
            if !html.may_grow(isolate) {
                break;
            }
            match u8::try_from(unit) {
                Ok(b'"') => html.push_str("&quot;"),
                _ => html.push_unit(unit),
            }
        }
        html.push_str("\"");
    }
    html.push_str(">");
    html.push_string(isolate, *contents)?;
    html.push_str(&format!("</{tag}>"));
    html.finish(isolate).map(Value::from)
}
