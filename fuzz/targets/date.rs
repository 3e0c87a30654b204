//! `Date.parse` gives a valid time or NaN, and reads back what a date prints.

#![no_main]

const CHECK: &str = "(text) => {
    const time = Date.parse(text);
    if (Number.isNaN(time)) return true;
    const date = new Date(time);
    const isPlainYear = date.getUTCFullYear() >= 100;
    return date.getTime() === time
        && Date.parse(date.toISOString()) === time
        && (!isPlainYear || Date.parse(date.toUTCString()) === time - date.getUTCMilliseconds());
}";

libfuzzer_sys::fuzz_target!(|text: &str| assert!(upshift_fuzz::call::<bool>(CHECK, text)));
