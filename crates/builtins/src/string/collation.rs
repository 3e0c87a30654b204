//! The locale and the options of `localeCompare`, as ECMA-402 has them.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_locale_core::Locale;
use upshift_runtime::*;

fn text_of(isolate: &mut Isolate, value: Value) -> JsResult<Option<String>> {
    if value.is_undefined() {
        return Ok(None);
    }
    Ok(Some(value.to_string(isolate)?.to_rust_string(isolate)))
}

fn option(isolate: &mut Isolate, options: Value, name: &str) -> JsResult<Value> {
    if options.is_undefined() {
        return Ok(options);
    }
    options.get(isolate, PropertyKey::from_str(isolate, name))
}

/// What the option's word stands for, or else the default, which is first.
fn choice<T: Copy>(
    isolate: &mut Isolate,
    options: Value,
    name: &str,
    choices: &[(&str, T)],
) -> JsResult<T> {
    let value = option(isolate, options, name)?;
    let Some(word) = text_of(isolate, value)? else {
        return Ok(choices[0].1);
    };
    let chosen = choices.iter().find(|(known, _)| *known == word);
    chosen.map(|(_, meaning)| *meaning).ok_or_else(|| {
        isolate.range_error(format!(
            "Value {word} out of range for Intl.Collator options property {name}"
        ))
    })
}

/// None if the call asks for nothing but the root order.
pub fn requested(
    isolate: &mut Isolate,
    call: &Call,
) -> JsResult<Option<CollatorBorrowed<'static>>> {
    let (mut locales, options) = (call.argument(1), call.argument(2));
    if locales.is_undefined() && options.is_undefined() {
        return Ok(None);
    }
    if locales.is::<Array>() {
        locales = locales.get(isolate, 0)?;
    }
    let locale = text_of(isolate, locales)?.map_or(Ok(Locale::UNKNOWN), |tag| tag.parse());
    let locale =
        locale.map_err(|_| isolate.range_error("Incorrect locale information provided"))?;

    let mut preferences = CollatorPreferences::from(&locale);
    if option(isolate, options, "numeric")?.to_boolean() {
        preferences.numeric_ordering = Some(CollationNumericOrdering::True);
    }
    let cases = [
        ("false", preferences.case_first),
        ("upper", Some(CollationCaseFirst::Upper)),
        ("lower", Some(CollationCaseFirst::Lower)),
    ];
    preferences.case_first = choice(isolate, options, "caseFirst", &cases)?;

    let sensitivities = [
        ("variant", (Strength::Tertiary, CaseLevel::Off)),
        ("accent", (Strength::Secondary, CaseLevel::Off)),
        ("case", (Strength::Primary, CaseLevel::On)),
        ("base", (Strength::Primary, CaseLevel::Off)),
    ];
    let (strength, case_level) = choice(isolate, options, "sensitivity", &sensitivities)?;
    let mut settings = CollatorOptions::default();
    (settings.strength, settings.case_level) = (Some(strength), Some(case_level));
    if option(isolate, options, "ignorePunctuation")?.to_boolean() {
        settings.alternate_handling = Some(AlternateHandling::Shifted);
    }
    Ok(Collator::try_new(preferences, settings).ok())
}
