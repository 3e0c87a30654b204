//! The functions that write and read `%` escapes.

use upshift_runtime::*;

pub const FUNCTIONS: &[Property] = &[
    Property::method("decodeURI", 1, |isolate, call| {
        convert(isolate, call, |isolate, text, output| {
            decode(isolate, text, output, RESERVED)
        })
    }),
    Property::method("decodeURIComponent", 1, |isolate, call| {
        convert(isolate, call, |isolate, text, output| {
            decode(isolate, text, output, b"")
        })
    }),
    Property::method("encodeURI", 1, |isolate, call| {
        convert(isolate, call, |isolate, text, output| {
            encode(isolate, text, output, const { set_of(RESERVED) })
        })
    }),
    Property::method("encodeURIComponent", 1, |isolate, call| {
        convert(isolate, call, |isolate, text, output| {
            encode(isolate, text, output, 0)
        })
    }),
    Property::method("escape", 1, |isolate, call| convert(isolate, call, escape)),
    Property::method("unescape", 1, |isolate, call| {
        convert(isolate, call, unescape)
    }),
];

/// The characters that give a URI its structure.
const RESERVED: &[u8] = b";/?:@&=+$,#";
const PERCENT: u16 = b'%' as u16;

/// Runs a conversion, which gives None if its input is malformed.
fn convert(
    isolate: &mut Isolate,
    call: &Call,
    run: fn(&Isolate, Units, &mut StringBuilder) -> Option<()>,
) -> JsResult<Value> {
    let text = call.argument(0).to_flat(isolate)?;
    let mut output = StringBuilder::with_capacity(text.length() as usize);
    match run(isolate, text.units(isolate), &mut output) {
        Some(()) => output.finish(isolate).map(Value::from),
        None => {
            Err(isolate.throw(isolate.new_error(Intrinsic::URIErrorPrototype, "URI malformed")))
        }
    }
}

fn push_hex(output: &mut StringBuilder, prefix: &str, byte: u8) {
    let digits = [byte >> 4, byte & 15].map(|value| b"0123456789ABCDEF"[usize::from(value)]);
    prefix
        .bytes()
        .chain(digits)
        .for_each(|byte| output.push_unit(byte.into()));
}

fn read_hex(text: Units, start: usize, digits: usize) -> Option<u16> {
    (start..start + digits).try_fold(0, |value, index| {
        Some(value << 4 | char::from_u32(text.get(index)?.into())?.to_digit(16)? as u16)
    })
}

fn read_escaped_byte(text: Units, start: usize) -> Option<u8> {
    (text.get(start)? == PERCENT)
        .then(|| read_hex(text, start + 1, 2))?
        .map(|byte| byte as u8)
}

/// A bit for each of some ASCII characters.
const fn set_of(characters: &[u8]) -> u128 {
    match characters {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set_of(rest),
    }
}

fn encode(isolate: &Isolate, text: Units, output: &mut StringBuilder, kept: u128) -> Option<()> {
    const LETTERS: u128 = set_of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    let kept = kept | const { LETTERS | set_of(b"0123456789-_.!~*'()") };
    for character in char::decode_utf16(text.iter()) {
        if !output.may_grow(isolate) {
            break;
        }
        for byte in character.ok()?.encode_utf8(&mut [0; 4]).bytes() {
            if byte.is_ascii() && kept >> byte & 1 != 0 {
                output.push_unit(byte.into());
            } else {
                push_hex(output, "%", byte);
            }
        }
    }
    Some(())
}

fn decode(isolate: &Isolate, text: Units, output: &mut StringBuilder, kept: &[u8]) -> Option<()> {
    let mut index = 0;
    while let Some(unit) = text.get(index)
        && output.may_grow(isolate)
    {
        if unit != PERCENT || kept.contains(&read_escaped_byte(text, index)?) {
            output.push_unit(unit);
            index += 1;
            continue;
        }
        let mut buffer = [0; 4];
        let bytes =
            buffer.get_mut(..read_escaped_byte(text, index)?.leading_ones().max(1) as usize)?;
        for byte in &mut *bytes {
            *byte = read_escaped_byte(text, index)?;
            index += 3;
        }
        output.push_code_point(str::from_utf8(bytes).ok()?.chars().next()?.into());
    }
    Some(())
}

fn escape(isolate: &Isolate, text: Units, output: &mut StringBuilder) -> Option<()> {
    for unit in text.iter() {
        if !output.may_grow(isolate) {
            break;
        }
        match unit.to_be_bytes() {
            [0, byte] if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => {
                output.push_unit(unit)
            }
            [0, byte] => push_hex(output, "%", byte),
            [high, low] => {
                push_hex(output, "%u", high);
                push_hex(output, "", low);
            }
        }
    }
    Some(())
}

fn unescape(isolate: &Isolate, text: Units, output: &mut StringBuilder) -> Option<()> {
    let mut index = 0;
    while let Some(unit) = text.get(index)
        && output.may_grow(isolate)
    {
        let escaped = match text.get(index + 1) {
            _ if unit != PERCENT => None,
            Some(next) if next == b'u'.into() => read_hex(text, index + 2, 4).zip(Some(6)),
            _ => read_hex(text, index + 1, 2).zip(Some(3)),
        };
        let (unit, length) = escaped.unwrap_or((unit, 1));
        output.push_unit(unit);
        index += length;
    }
    Some(())
}
