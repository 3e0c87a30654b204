//! The numerals that are traditional in some calendars' dates.

use icu_datetime::provider::fields::FieldNumericOverrides as Numerals;

/// None where digits are used after all.
pub fn spell(numerals: Numerals, number: u32) -> Option<String> {
    match numerals {
        Numerals::Jpnyear => (number == 1).then(|| "元".into()),
        Numerals::Hanidays => chinese_day(number),
        Numerals::Hebr => hebrew(number),
        _ => None,
    }
}

fn letter(letters: &str, ordinal: u32) -> Option<char> {
    letters.chars().nth(ordinal.checked_sub(1)? as usize)
}

fn chinese_day(day: u32) -> Option<String> {
    let tens = match day {
        20 => '二',
        30 => '三',
        _ => letter("初十廿", day.div_ceil(10))?,
    };
    let ones = letter("一二三四五六七八九十", (day - 1) % 10 + 1)?;
    Some([tens, ones].into_iter().collect())
}

/// Years are written without their thousands.
fn hebrew(number: u32) -> Option<String> {
    let (hundreds, rest) = (number % 1000 / 100, number % 100);
    // Fifteen and sixteen are nine and the rest, so as not to spell a name of God.
    let last_two = match rest {
        15 | 16 => [Some('ט'), letter("וז", rest - 14)],
        _ => [
            letter("יכלמנסעפצ", rest / 10),
            letter("אבגדהוזחט", rest % 10),
        ],
    };
    let mut letters = vec!['ת'; hundreds as usize / 4];
    letters.extend(letter("קרש", hundreds % 4));
    letters.extend(last_two.into_iter().flatten());
    match letters.len() {
        0 => return None,
        1 => letters.push('׳'),
        length => letters.insert(length - 1, '״'),
    }
    Some(letters.into_iter().collect())
}
