//! Escaping: of any text for use in a pattern, and of a pattern for use in a literal.

use upshift_runtime::*;

/// `RegExp.escape`.
pub fn escape(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let Some(text) = call.argument(0).as_string() else {
        return Err(isolate.type_error("input argument must be a string"));
    };
    let units = text.flatten(isolate)?.units(isolate);
    let mut escaped = StringBuilder::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter()) {
        if !escaped.may_grow(isolate) {
            break;
        }
        let code = decoded
            .clone()
            .map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from);
        let is_spelled_out = |character: char| {
            escaped.is_empty() && character.is_ascii_alphanumeric()
                || ",-=<>#&!%:;@~'`\"".contains(character)
                || u16::try_from(code).is_ok_and(is_whitespace)
        };
        match decoded {
            Ok(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => {
                escaped.push_str(&format!("\\{syntax}"))
            }
            Ok('\t'..='\r') => {
                escaped.push_str(["\\t", "\\n", "\\v", "\\f", "\\r"][code as usize - 9])
            }
            Ok(character) if !is_spelled_out(character) => escaped.push_code_point(code),
            _ if code <= 0xff => escaped.push_str(&format!("\\x{code:02x}")),
            _ => escaped.push_str(&format!("\\u{code:04x}")),
        }
    }
    escaped.finish(isolate).map(Value::from)
}

/// EscapeRegExpPattern.
pub fn pattern(isolate: &mut Isolate, source: Flat) -> JsResult<JsString> {
    let units = source.units(isolate);
    let mut escaped = StringBuilder::with_capacity(units.len());
    let (mut is_in_class, mut follows_backslash) = (false, false);
    for unit in units.iter() {
        if !escaped.may_grow(isolate) {
            break;
        }
        let letters = match unit {
            0x0a => "n",
            0x0d => "r",
            0x2028 => "u2028",
            0x2029 => "u2029",
            0x2f if !is_in_class => "/",
            _ => "",
        };
        if letters.is_empty() {
            escaped.push_unit(unit);
        } else {
            escaped.push_str(if follows_backslash { "" } else { "\\" });
            escaped.push_str(letters);
        }
        if !follows_backslash && (unit == b'['.into() || unit == b']'.into()) {
            is_in_class = unit == b'['.into();
        }
        follows_backslash = !follows_backslash && unit == b'\\'.into();
    }
    escaped.finish(isolate)
}
