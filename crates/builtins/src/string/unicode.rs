//! The methods that need Unicode's tables. Changes of case use the root locale.

use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::CodePointSetData;
use icu_properties::props::{CaseIgnorable, Cased};
use upshift_runtime::*;

use super::this_flat;

pub(super) const METHODS: &[Property] = &[
    Property::method("isWellFormed", 0, |isolate, call| {
        Ok(is_well_formed(this_flat(isolate, call)?.units(isolate)).into())
    }),
    Property::method("toWellFormed", 0, to_well_formed),
    Property::method("localeCompare", 1, super::collation::locale_compare),
    Property::method("normalize", 0, normalize),
    Property::method("toLocaleLowerCase", 0, to_lower_case),
    Property::method("toLocaleUpperCase", 0, to_upper_case),
    Property::method("toLowerCase", 0, to_lower_case),
    Property::method("toUpperCase", 0, to_upper_case),
];

fn is_well_formed(units: Units) -> bool {
    matches!(units, Units::Latin1(_))
        || char::decode_utf16(units.iter()).all(|decoded| decoded.is_ok())
}

fn to_well_formed(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    if is_well_formed(string.units(isolate)) {
        return Ok(string.into());
    }
    let mut text = StringBuilder::new();
    let decoded = char::decode_utf16(string.units(isolate).iter());
    let characters = decoded.map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
    push_all(isolate, &mut text, characters);
    text.finish(isolate).map(Value::from)
}

#[inline]
fn push_all(isolate: &Isolate, text: &mut StringBuilder, characters: impl Iterator<Item = char>) {
    for character in characters {
        if !text.may_grow(isolate) {
            break;
        }
        text.push_code_point(character.into());
    }
}

/// `full` converts the character at an index.
#[inline]
fn convert_case<Converted: Iterator<Item = char>>(
    isolate: &mut Isolate,
    call: &Call,
    ascii: impl Fn(&u8) -> u8,
    full: impl Fn(Units, usize, char) -> Converted,
) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    if let Units::Latin1(bytes) = string.units(isolate)
        && bytes.is_ascii()
    {
        if bytes.iter().all(|byte| ascii(byte) == *byte) {
            return Ok(string.into());
        }
        isolate.reserve_memory(2 * string.length() as usize)?;
        let Units::Latin1(bytes) = string.units(isolate) else {
            unreachable!("a string keeps its width")
        };
        let converted: Vec<u8> = bytes.iter().map(ascii).collect();
        return Ok(JsString::from_units(isolate, Units::Latin1(&converted)).into());
    }
    let (units, mut index) = (string.units(isolate), 0);
    let mut text = StringBuilder::with_capacity(units.len());
    while index < units.len() && text.may_grow(isolate) {
        let unit = units.at(index);
        if unit < 0x80 {
            text.push_unit(ascii(&(unit as u8)).into());
            index += 1;
            continue;
        }
        let character = char::from_u32(super::code_point(units, index));
        match character {
            Some(character) => push_all(isolate, &mut text, full(units, index, character)),
            None => text.push_unit(unit),
        }
        index += character.map_or(1, char::len_utf16);
    }
    text.finish(isolate).map(Value::from)
}

/// Unicode's Final_Sigma: a cased letter comes before the index, and none after it.
fn ends_word(units: Units, index: usize) -> bool {
    let is_ignorable = |&code: &u32| CodePointSetData::new::<CaseIgnorable>().contains32(code);
    let is_cased = |code| CodePointSetData::new::<Cased>().contains32(code);
    // A pair reads as its code point from either half.
    let code_point = |at: usize| {
        let start = at - usize::from(at > 0 && (0xdc00..0xe000).contains(&units.at(at)));
        let first = char::decode_utf16(units.slice(start..units.len()).iter()).next();
        match first {
            Some(Ok(character)) if start + character.len_utf16() > at => character.into(),
            _ => units.at(at).into(),
        }
    };
    let before = (0..index)
        .rev()
        .map(code_point)
        .find(|code| !is_ignorable(code));
    let after = (index + 1..units.len())
        .map(code_point)
        .find(|code| !is_ignorable(code));
    before.is_some_and(is_cased) && !after.is_some_and(is_cased)
}

pub fn to_lower_case(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    convert_case(
        isolate,
        call,
        u8::to_ascii_lowercase,
        |units, index, character| match character {
            'Σ' if ends_word(units, index) => 'ς'.to_lowercase(),
            _ => character.to_lowercase(),
        },
    )
}

pub fn to_upper_case(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    convert_case(isolate, call, u8::to_ascii_uppercase, |_, _, character| {
        character.to_uppercase()
    })
}

fn normalize(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let form = match call.argument(0) {
        form if form.is_undefined() => "NFC".to_owned(),
        form => form.to_string(isolate)?.to_rust_string(isolate),
    };
    let (composing, decomposing) = match form.as_str() {
        "NFC" => (Some(ComposingNormalizer::new_nfc()), None),
        "NFKC" => (Some(ComposingNormalizer::new_nfkc()), None),
        "NFD" => (None, Some(DecomposingNormalizer::new_nfd())),
        "NFKD" => (None, Some(DecomposingNormalizer::new_nfkd())),
        _ => {
            return Err(isolate
                .range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."));
        }
    };
    if matches!(string.units(isolate), Units::Latin1(bytes) if bytes.is_ascii()) {
        return Ok(string.into());
    }
    // A normaliser holds a whole run of combining marks, and sorts it.
    isolate.reserve_external_memory(8 * string.length() as usize)?;
    let mut text = StringBuilder::new();
    let mut decoded = char::decode_utf16(isolate.paced(string.units(isolate).iter())).peekable();
    while text.may_grow(isolate) && decoded.peek().is_some() {
        let stretch = std::iter::from_fn(|| decoded.next_if(Result::is_ok)?.ok());
        if let Some(normalizer) = &composing {
            push_all(isolate, &mut text, normalizer.normalize_iter(stretch));
        } else if let Some(normalizer) = &decomposing {
            push_all(isolate, &mut text, normalizer.normalize_iter(stretch));
        }
        if let Some(Err(lone)) = decoded.next_if(Result::is_err) {
            text.push_unit(lone.unpaired_surrogate());
        }
    }
    drop(decoded);
    text.finish(isolate).map(Value::from)
}
