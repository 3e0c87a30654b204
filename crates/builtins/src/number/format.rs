//! Finite numbers that are not negative, as text.
//!
//! Rust prints exact decimal digits, but rounds a tie to even where JavaScript rounds it up. So we
//! ask for one digit more and round that; only if it is a 5 do we need the digits in full.

use upshift_runtime::UBig;

/// No double has more decimal places than this.
const ALL_PLACES: usize = 1074;

/// Cuts digits, which may have a point among them, to a length. Gives whether that carried out.
fn round_half_up(digits: &mut String, length: usize) -> bool {
    let goes_up = digits[length..].trim_start_matches('.') >= "5";
    let mut bytes = digits.as_bytes()[..length].to_vec();
    let carries = goes_up
        && bytes
            .iter_mut()
            .rev()
            .filter(|byte| **byte != b'.')
            .all(|digit| {
                *digit = if *digit == b'9' { b'0' } else { *digit + 1 };
                *digit == b'0'
            });
    *digits = bytes.into_iter().map(char::from).collect();
    carries
}

/// `toFixed` in integer arithmetic, which is exact for the sizes that programs print.
fn fixed_small(number: f64, places: usize) -> Option<String> {
    let shift = 1075u32
        .checked_sub((number.to_bits() >> 52) as u32)
        .filter(|shift| (1..128).contains(shift))?;
    let significand = number.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let scaled = u128::from(significand) * u128::from(10u64.checked_pow(places as u32)?);
    let rounded = u64::try_from(((scaled >> (shift - 1)) + 1) >> 1).ok()?;
    let mut text = small_integer(rounded, 10, places + 1);
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    Some(text)
}

/// Writes the digits at the end of the buffer, which starts full of zero digits.
#[inline]
pub fn integer_digits(
    buffer: &mut [u8; 64],
    mut integer: u64,
    radix: u32,
    least_digits: usize,
) -> &[u8] {
    let (mut start, radix) = (buffer.len(), u64::from(radix));
    while integer > 0 {
        // Division by a variable is slow, and the usual radices need none.
        let quotient = match radix {
            10 => integer / 10,
            _ if radix.is_power_of_two() => integer >> radix.trailing_zeros(),
            _ => integer / radix,
        };
        start -= 1;
        buffer[start] =
            b"0123456789abcdefghijklmnopqrstuvwxyz"[(integer - quotient * radix) as usize];
        integer = quotient;
    }
    &buffer[start.min(buffer.len() - least_digits)..]
}

fn small_integer(integer: u64, radix: u32, least_digits: usize) -> String {
    let mut buffer = [b'0'; 64];
    String::from_utf8_lossy(integer_digits(&mut buffer, integer, radix, least_digits)).into_owned()
}

pub fn fixed(number: f64, places: usize) -> String {
    if let Some(text) = fixed_small(number, places) {
        return text;
    }
    let mut text = format!("{number:.*}", places + 1);
    if text.ends_with('5') {
        // Past its last binary place a number has only zeros.
        let exact = (52 - libm::ilogb(number)).clamp(places as i32 + 1, ALL_PLACES as i32);
        text = format!("{number:.*}", exact as usize);
    }
    let point = text.find('.').expect("there is a decimal place");
    if round_half_up(&mut text, point + places + usize::from(places > 0)) {
        text.insert(0, '1');
    }
    text
}

/// The digits and the exponent in Rust's scientific notation.
fn split_scientific(text: &str) -> (String, i32) {
    let (digits, exponent) = text.split_once('e').expect("there is an exponent");
    (
        digits.replace('.', ""),
        exponent.parse().expect("it is an integer"),
    )
}

/// That many significant digits, and the decimal exponent of the first.
fn significant_digits(number: f64, count: usize) -> (String, i32) {
    let (mut digits, mut exponent) = split_scientific(&format!("{number:.count$e}"));
    if digits.ends_with('5') {
        (digits, exponent) = split_scientific(&format!("{number:.ALL_PLACES$e}"));
    }
    if round_half_up(&mut digits, count) {
        digits.replace_range(..1, "1");
        exponent += 1;
    }
    (digits, exponent)
}

fn scientific((mut digits, exponent): (String, i32)) -> String {
    if digits.len() > 1 {
        digits.insert(1, '.');
    }
    format!("{digits}e{exponent:+}")
}

/// Without a count of places, as many as tell the number from its neighbours.
pub fn exponential(number: f64, places: Option<usize>) -> String {
    scientific(match places {
        Some(places) => significant_digits(number, places + 1),
        None => split_scientific(&format!("{number:e}")),
    })
}

pub fn with_precision(number: f64, precision: usize) -> String {
    let (mut digits, exponent) = significant_digits(number, precision);
    if exponent < -6 || exponent >= precision as i32 {
        return scientific((digits, exponent));
    }
    if exponent < 0 {
        return format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize));
    }
    if exponent + 1 < precision as i32 {
        digits.insert(exponent as usize + 1, '.');
    }
    digits
}

/// Writes digits of the fraction until they tell the number from its neighbours.
pub fn in_radix(number: f64, radix: u32) -> String {
    if f64::from(number as u32) == number {
        return small_integer(number as u64, radix, 1);
    }
    let (mut whole, mut fraction) = (number.trunc(), number.fract());
    let mut tolerance = (0.5 * (number.next_up() - number)).max(f64::from_bits(1));
    let mut places: Vec<u32> = Vec::new();
    while fraction >= tolerance {
        fraction *= f64::from(radix);
        tolerance *= f64::from(radix);
        let digit = fraction as u32;
        places.push(digit);
        fraction -= f64::from(digit);
        let is_nearer_above = fraction > 0.5 || fraction == 0.5 && digit % 2 == 1;
        if is_nearer_above && fraction + tolerance > 1.0 {
            while places.pop_if(|digit| *digit + 1 == radix).is_some() {}
            match places.last_mut() {
                Some(digit) => *digit += 1,
                None => whole += 1.0,
            }
            break;
        }
    }
    let whole = UBig::try_from(whole).expect("it is a whole number");
    let mut text = whole.in_radix(radix as _).to_string();
    if !places.is_empty() {
        text.push('.');
        text.extend(
            places
                .into_iter()
                .filter_map(|digit| char::from_digit(digit, radix)),
        );
    }
    text
}

/// Puts commas in an integer, which may have a sign.
pub fn group_thousands(integer: &str) -> String {
    let digits = integer.trim_start_matches('-');
    let mut text = integer[..integer.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Any number, as the default locale, American English, writes it.
pub fn localized(number: f64) -> String {
    if number.is_nan() {
        return "NaN".into();
    }
    let sign = if number.is_sign_negative() { "-" } else { "" };
    if number.is_infinite() {
        return format!("{sign}∞");
    }
    let mut text = number.abs().to_string();
    if let Some(point) = text.find('.').filter(|point| text.len() > point + 4)
        && round_half_up(&mut text, point + 4)
    {
        text.insert(0, '1');
    }
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    format!(
        "{sign}{}{}",
        group_thousands(whole),
        fraction.trim_end_matches(['0', '.'])
    )
}
