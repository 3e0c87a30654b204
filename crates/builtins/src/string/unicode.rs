//! The methods that need Unicode's tables. Those with a locale use the root locale.

use std::cmp::Ordering;
use std::sync::LazyLock;

use icu_collator::{Collator, CollatorBorrowed};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use upshift_runtime::*;

use super::this_flat;

pub(super) const METHODS: &[Property] = &[
    Property::method("isWellFormed", 0, |isolate, call| {
        Ok(is_well_formed(this_flat(isolate, call)?.units(isolate)).into())
    }),
    Property::method("toWellFormed", 0, to_well_formed),
    Property::method("localeCompare", 1, locale_compare),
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
    JsString::try_new(isolate, &string.to_rust_string(isolate)).map(Value::from)
}

/// Converts the well-formed stretches of a string, and keeps the lone surrogates between them.
fn convert_text(
    isolate: &mut Isolate,
    string: Flat,
    convert: impl Fn(&str) -> String,
) -> JsResult<Value> {
    let (mut result, mut stretch) = (StringBuilder::new(), String::new());
    for decoded in char::decode_utf16(string.units(isolate).iter()) {
        match decoded {
            Ok(character) => stretch.push(character),
            Err(lone) => {
                result.push_str(&convert(&std::mem::take(&mut stretch)));
                result.push_unit(lone.unpaired_surrogate());
            }
        }
    }
    result.push_str(&convert(&stretch));
    result.finish(isolate).map(Value::from)
}

#[inline]
fn convert_case(
    isolate: &mut Isolate,
    call: &Call,
    ascii: impl Fn(&u8) -> u8,
    full: fn(&str) -> String,
) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    isolate.reserve_memory(string.length() as usize)?;
    match string.units(isolate) {
        Units::Latin1(bytes) if bytes.is_ascii() => {
            if bytes.iter().all(|byte| ascii(byte) == *byte) {
                return Ok(string.into());
            }
            let converted: Vec<u8> = bytes.iter().map(ascii).collect();
            Ok(JsString::from_units(isolate, Units::Latin1(&converted)).into())
        }
        _ => convert_text(isolate, string, full),
    }
}

fn to_lower_case(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    convert_case(isolate, call, u8::to_ascii_lowercase, str::to_lowercase)
}

fn to_upper_case(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    convert_case(isolate, call, u8::to_ascii_uppercase, str::to_uppercase)
}

fn normalize(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let string = this_flat(isolate, call)?;
    let form = match call.argument(0) {
        form if form.is_undefined() => "NFC".to_owned(),
        form => form.to_string(isolate)?.to_rust_string(isolate),
    };
    let convert: fn(&str) -> String = match form.as_str() {
        "NFC" => |text| ComposingNormalizer::new_nfc().normalize(text).into(),
        "NFKC" => |text| ComposingNormalizer::new_nfkc().normalize(text).into(),
        "NFD" => |text| DecomposingNormalizer::new_nfd().normalize(text).into(),
        "NFKD" => |text| DecomposingNormalizer::new_nfkd().normalize(text).into(),
        _ => {
            return Err(isolate
                .range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."));
        }
    };
    match string.units(isolate) {
        Units::Latin1(bytes) if bytes.is_ascii() => Ok(string.into()),
        _ => convert_text(isolate, string, convert),
    }
}

static ROOT_COLLATOR: LazyLock<CollatorBorrowed<'static>> = LazyLock::new(|| {
    Collator::try_new(Default::default(), Default::default())
        .expect("the root collation is compiled in")
});

/// The place of each printable ASCII character in the root collation, whatever its case, or else 0.
static ASCII_RANKS: [u8; 256] = {
    let order = br##" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"##;
    let (mut ranks, mut rank) = ([0; 256], 0);
    while rank < order.len() {
        ranks[order[rank] as usize] = rank as u8 + 1;
        ranks[order[rank].to_ascii_uppercase() as usize] = rank as u8 + 1;
        rank += 1;
    }
    ranks
};

/// The root collation, if printable ASCII decides it. Case only breaks ties, with lower case first.
fn collate_ascii(left: &[u8], right: &[u8]) -> Option<Ordering> {
    let rank = |text: &[u8], index: usize| match text.get(index) {
        Some(&byte) => Some(ASCII_RANKS[usize::from(byte)]).filter(|&rank| rank != 0),
        None => Some(0),
    };
    for index in 0..left.len().max(right.len()) {
        let order = rank(left, index)?.cmp(&rank(right, index)?);
        if order.is_ne() {
            return Some(order);
        }
    }
    Some(right.cmp(left))
}

fn locale_compare(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (left, right) = (
        this_flat(isolate, call)?,
        call.argument(0).to_flat(isolate)?,
    );
    let order = match (left.units(isolate), right.units(isolate)) {
        (Units::Latin1(left), Units::Latin1(right)) => {
            collate_ascii(left, right).unwrap_or_else(|| ROOT_COLLATOR.compare_latin1(left, right))
        }
        (Units::Latin1(left), Units::Utf16(right)) => {
            ROOT_COLLATOR.compare_latin1_utf16(left, right)
        }
        (Units::Utf16(left), Units::Latin1(right)) => {
            ROOT_COLLATOR.compare_latin1_utf16(right, left).reverse()
        }
        (Units::Utf16(left), Units::Utf16(right)) => ROOT_COLLATOR.compare_utf16(left, right),
    };
    Ok(Value::smi(order as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ascii_collation_is_the_root_collation() {
        let endings: [&[u8]; 5] = [b"", b"a", b"A", b"b", b" 1"];
        let texts: Vec<_> = (b' '..=b'~')
            .flat_map(|first| endings.map(|ending| [&[first], ending].concat()))
            .collect();
        for left in &texts {
            for right in &texts {
                assert_eq!(
                    collate_ascii(left, right),
                    Some(ROOT_COLLATOR.compare_latin1(left, right))
                );
            }
        }
        assert_eq!(collate_ascii(b"a\x01b", b"ab"), None);
    }
}
