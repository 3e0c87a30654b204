//! `toLocaleLowerCase` and `toLocaleUpperCase`.

use icu_casemap::CaseMapper;
use icu_locale::LanguageIdentifier;
use upshift_builtins::common::coercible_this;
use upshift_builtins::text;
use upshift_runtime::*;

use crate::locale::{default_locale, read_list};

/// The languages that have rules of their own.
const TAILORED: [&str; 5] = ["az", "el", "hy", "lt", "tr"];
/// The most bytes of working memory for each code unit: it may become three characters.
const BYTES_PER_UNIT: usize = 16;

pub fn to_lower_case(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    transform(isolate, call, text::to_lower_case, |text, language| {
        CaseMapper::new().lowercase_to_string(text, language).into()
    })
}

pub fn to_upper_case(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    transform(isolate, call, text::to_upper_case, |text, language| {
        CaseMapper::new().uppercase_to_string(text, language).into()
    })
}

/// TransformCase.
fn transform(
    isolate: &mut Isolate,
    call: &Call,
    in_root: Native,
    tailored: fn(&str, &LanguageIdentifier) -> String,
) -> JsResult<Value> {
    let string = coercible_this(isolate, call)?.to_flat(isolate)?;
    let requested = read_list(isolate, call.argument(0))?;
    let language = match requested.first() {
        Some(first) => &first.tag.base.language,
        None => default_locale(isolate).language(),
    };
    if !TAILORED.contains(&language) {
        let this = string.into();
        return in_root(isolate, &Call { this, ..*call });
    }
    let language = language.parse().expect("it is a language");
    isolate.reserve_external_memory(BYTES_PER_UNIT * string.length() as usize)?;
    let mut result = StringBuilder::new();
    let mut decoded = char::decode_utf16(string.units(isolate).iter()).peekable();
    while result.may_grow(isolate) && decoded.peek().is_some() {
        let stretch: String = std::iter::from_fn(|| decoded.next_if(Result::is_ok)?.ok()).collect();
        result.push_str(&tailored(&stretch, &language));
        if let Some(Err(lone)) = decoded.next() {
            result.push_unit(lone.unpaired_surrogate());
        }
    }
    drop(decoded);
    result.finish(isolate).map(Value::from)
}
