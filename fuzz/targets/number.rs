//! The readers of numbers agree with each other and with Rust's, and read back what is printed.

#![no_main]

const READ: &str = "(text) => {
    const [number, prefix] = [Number(text), parseFloat(text)];
    const radix = 2 + (text.length % 35);
    const integer = parseInt(text, radix);
    if (!Object.is(Number(String(prefix)), prefix + 0)) throw new Error('a double changed');
    if (Number.isSafeInteger(integer) && parseInt(integer.toString(radix), radix) !== integer) throw new Error('an integer changed');
    let big;
    try { big = BigInt(text); } catch { return number; }
    if (Number(big) !== number) throw new Error('BigInt reads it otherwise');
    return number;
}";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let number: f64 = upshift_fuzz::call(READ, text);
    // Rust also has words, such as `inf`.
    if let Ok(expected) = text.parse::<f64>()
        && text.contains(|character: char| character.is_ascii_digit())
    {
        assert_eq!(number.to_bits(), expected.to_bits());
    }
});
