//! `JSON.parse` takes what `serde_json` does, and `JSON.stringify` gives that back.

#![no_main]

use serde_json::Value;

const ROUND_TRIP: &str = "(text) => {
    let value;
    try { value = JSON.parse(text); } catch { return undefined; }
    const written = JSON.stringify(value);
    if (JSON.stringify(JSON.parse(text, (_, item) => item)) !== written) throw new Error('a reviver changes it');
    return written;
}";

/// JavaScript has only doubles, and `serde_json` may read their last bit otherwise.
fn are_alike(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Number(first), Value::Number(second)) => {
            let [first, second] = [first, second].map(|number| number.as_f64().unwrap());
            (first - second).abs() <= first.abs() * 1e-14 + f64::MIN_POSITIVE
        }
        (Value::Array(first), Value::Array(second)) => {
            first.len() == second.len()
                && first
                    .iter()
                    .zip(second)
                    .all(|(first, second)| are_alike(first, second))
        }
        (Value::Object(first), Value::Object(second)) => {
            first.len() == second.len()
                && first.iter().all(|(key, first)| {
                    second
                        .get(key)
                        .is_some_and(|second| are_alike(first, second))
                })
        }
        _ => first == second,
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let written: Option<String> = upshift_fuzz::call(ROUND_TRIP, text);
    // Skipping a value checks only the grammar, so it takes huge numbers and lone surrogates too.
    assert_eq!(
        written.is_some(),
        serde_json::from_str::<Box<serde_json::value::RawValue>>(text).is_ok()
    );
    if let Some((Ok(expected), Ok(found))) =
        written.map(|written| (serde_json::from_str(text), serde_json::from_str(&written)))
    {
        assert!(are_alike(&expected, &found), "{found}");
    }
});
