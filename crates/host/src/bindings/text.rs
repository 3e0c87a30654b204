//! Text as bytes, for `Buffer`, `TextEncoder` and `TextDecoder`.

use std::cell::RefCell;

use encoding_rs::{DecoderResult, Encoding, mem};
use unicode_width::UnicodeWidthStr;
use upshift::{Bytes, Context, Function, Object, Result, Value};

use super::{Data, within};
use crate::hooks::{Units, new_string, with_units};

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "encodeUtf8", |data: Data| data)?;
    binding.set_function(js, "encodeLatin1", |js: &mut Context, text: Value| {
        with_units(js, &text, |units| {
            Data(units.iter().map(|unit| unit as u8).collect())
        })
    })?;
    binding.set_function(js, "encodeUtf16", |js: &mut Context, text: Value| {
        with_units(js, &text, |units| {
            Data(units.iter().flat_map(u16::to_le_bytes).collect())
        })
    })?;
    binding.set_function(js, "decodeUtf8", |js: &mut Context, Data(bytes)| {
        from_utf8(js, &bytes)
    })?;
    binding.set_function(js, "decodeLatin1", |js: &mut Context, Data(bytes)| {
        new_string(js, Units::Latin1(&bytes))
    })?;
    binding.set_function(js, "decodeUtf16", |js: &mut Context, Data(bytes)| {
        let pairs = bytes.as_chunks().0.iter();
        let units: Vec<u16> = pairs.copied().map(u16::from_le_bytes).collect();
        new_string(js, Units::Utf16(&units))
    })?;
    binding.set_function(js, "utf8Length", |js: &mut Context, text: Value| {
        with_units(js, &text, utf8_length)
    })?;
    binding.set_function(js, "writeUtf8", write_utf8)?;
    binding.set_function(js, "isUtf8", |js: &mut Context, bytes: Bytes| {
        bytes.as_slice(js).map(|all| str::from_utf8(all).is_ok())
    })?;
    binding.set_function(js, "compare", compare)?;
    binding.set_function(js, "search", search)?;
    binding.set_function(js, "width", |text: String| text.width())?;
    binding.set_function(js, "encodingName", |label: String| {
        Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::name)
    })?;
    binding.set_function(js, "createDecoder", create_decoder)
}

/// A lone surrogate becomes U+FFFD.
pub fn to_utf8(js: &mut Context, text: &Value) -> Result<String> {
    with_units(js, text, |units| match units {
        Units::Latin1(bytes) => mem::decode_latin1(bytes).into_owned(),
        Units::Utf16(units) => String::from_utf16_lossy(units),
    })
}

/// A malformed sequence becomes U+FFFD.
pub fn from_utf8(js: &mut Context, bytes: &[u8]) -> Result<Value> {
    if bytes.is_ascii() {
        return new_string(js, Units::Latin1(bytes));
    }
    let mut units = vec![0; bytes.len() + 1];
    let length = mem::convert_utf8_to_utf16(bytes, &mut units);
    new_string(js, Units::Utf16(&units[..length]))
}

fn utf8_length(units: Units) -> usize {
    match units {
        Units::Latin1(bytes) => bytes.len() + bytes.iter().filter(|&&byte| byte > 0x7f).count(),
        Units::Utf16(units) => char::decode_utf16(units.iter().copied())
            .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8())
            .sum(),
    }
}

/// Writes the whole characters that fit. Gives the code units read and the bytes written.
fn write_utf8(
    js: &mut Context,
    text: Value,
    target: Bytes,
    start: usize,
    room: usize,
) -> Result<(usize, usize)> {
    let (encoded, (read, written)) = with_units(js, &text, |units| {
        let mut encoded = vec![0; room.min(3 * units.len())];
        let counts = match units {
            Units::Latin1(bytes) => mem::convert_latin1_to_utf8_partial(bytes, &mut encoded),
            Units::Utf16(units) => mem::convert_utf16_to_utf8_partial(units, &mut encoded),
        };
        (encoded, counts)
    })?;
    let target = target.as_mut_slice(js)?;
    let range = within(target.len(), start, written)?;
    target[range].copy_from_slice(&encoded[..written]);
    Ok((read, written))
}

fn compare(js: &mut Context, left: Bytes, right: Bytes) -> Result<i32> {
    Ok(left.as_slice(js)?.cmp(right.as_slice(js)?) as i32)
}

/// The first match that starts at `from` or later; or, backwards, the last at `from` or earlier.
fn search(
    js: &mut Context,
    bytes: Bytes,
    Data(wanted): Data,
    from: usize,
    is_backwards: bool,
) -> Result<Option<usize>> {
    let bytes = bytes.as_slice(js)?;
    let from = from.min(bytes.len());
    Ok(if is_backwards {
        memchr::memmem::rfind(&bytes[..bytes.len().min(from + wanted.len())], &wanted)
    } else {
        memchr::memmem::find(&bytes[from..], &wanted).map(|index| from + index)
    })
}

/// Gives `decode(bytes, isLast)`, which gives undefined for malformed input if that is fatal.
fn create_decoder(
    js: &mut Context,
    label: String,
    is_fatal: bool,
    keeps_mark: bool,
) -> Result<Function> {
    let encoding = Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8);
    let state = RefCell::new(None);
    let decode = move |js: &mut Context, Data(bytes), is_last: bool| {
        let mut decoder = state.take().unwrap_or_else(|| match keeps_mark {
            true => encoding.new_decoder_without_bom_handling(),
            false => encoding.new_decoder_with_bom_removal(),
        });
        let mut units = vec![0; decoder.max_utf16_buffer_length(bytes.len()).unwrap_or(0)];
        let length = if is_fatal {
            match decoder.decode_to_utf16_without_replacement(&bytes, &mut units, is_last) {
                (DecoderResult::InputEmpty, _, length) => length,
                _ => return Ok(Value::UNDEFINED),
            }
        } else {
            decoder.decode_to_utf16(&bytes, &mut units, is_last).2
        };
        state.replace((!is_last).then_some(decoder));
        new_string(js, Units::Utf16(&units[..length]))
    };
    Function::new(js, "decode", decode)
}
