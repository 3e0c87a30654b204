//! `Date.parse`. The specification's format is tried first. Whatever is left is read as V8 reads
//! it, since programs rely on that: each number joins the date, the clock or the zone, by what stands
//! next to it.

use upshift_runtime::{Isolate, Units, is_whitespace};

use super::format::MONTHS;
use super::{calendar, zone};

/// Further digits of a number are ignored.
const MOST_DIGITS: usize = 9;

const ZONES: [(&[u8], i64); 12] = [
    (b"z", 0),
    (b"ut", 0),
    (b"utc", 0),
    (b"gmt", 0),
    (b"edt", -4),
    (b"est", -5),
    (b"cdt", -5),
    (b"cst", -6),
    (b"mdt", -6),
    (b"mst", -7),
    (b"pdt", -7),
    (b"pst", -8),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Number {
        value: i64,
        digits: usize,
    },
    /// From 1.
    Month(i64),
    /// `am` or `pm`, by its first hour.
    Half(i64),
    Zone {
        hours: i64,
        is_z: bool,
    },
    /// A `T`.
    TimeSeparator,
    OtherWord,
    Symbol(u8),
    Space,
    End,
}

struct Tokens<'a> {
    text: Units<'a>,
    position: usize,
    next: Token,
}

impl Tokens<'_> {
    fn take_while(&mut self, mut test: impl FnMut(u16) -> bool) -> Units<'_> {
        let start = self.position;
        while self.text.get(self.position).is_some_and(&mut test) {
            self.position += 1;
        }
        self.text.slice(start..self.position)
    }

    fn scan(&mut self) -> Token {
        let is_digit = |unit| (0x30..=0x39).contains(&unit);
        let is_letter = |unit| unit >= b'A'.into() && !is_whitespace(unit);
        match self.text.get(self.position) {
            None | Some(0) => Token::End,
            Some(unit) if is_digit(unit) => {
                let digits = self.take_while(is_digit);
                let significant = digits
                    .iter()
                    .skip_while(|&digit| digit == 0x30)
                    .take(MOST_DIGITS);
                let value =
                    significant.fold(0, |value, digit| 10 * value + i64::from(digit - 0x30));
                Token::Number {
                    value,
                    digits: digits.len(),
                }
            }
            Some(unit) if is_letter(unit) => word(self.take_while(is_letter)),
            Some(unit) if is_whitespace(unit) => {
                self.take_while(is_whitespace);
                Token::Space
            }
            Some(0x28) => {
                let mut depth = 0;
                self.take_while(|unit| {
                    let is_inside = depth > 0 || unit == 0x28;
                    depth += i32::from(unit == 0x28) - i32::from(unit == 0x29 && is_inside);
                    is_inside
                });
                Token::Symbol(b'(')
            }
            Some(unit) => {
                self.position += 1;
                Token::Symbol(unit as u8)
            }
        }
    }

    fn take(&mut self) -> Token {
        let following = self.scan();
        std::mem::replace(&mut self.next, following)
    }

    fn eat(&mut self, symbol: u8) -> bool {
        self.next == Token::Symbol(symbol) && self.take() != Token::End
    }

    /// Takes a number if it has this many digits and lies in the range.
    fn field(&mut self, width: usize, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        match self.next {
            Token::Number { value, digits } if digits == width && range.contains(&value) => {
                self.take();
                Some(value)
            }
            _ => None,
        }
    }

    /// Takes the digits of a fraction of a second.
    fn milliseconds(&mut self) -> Option<i64> {
        let Token::Number { value, digits } = self.take() else {
            return None;
        };
        Some(value * 1000 / 10i64.pow(digits.min(MOST_DIGITS) as u32))
    }
}

impl Token {
    fn sign(self) -> Option<i64> {
        match self {
            Self::Symbol(b'+') => Some(1),
            Self::Symbol(b'-') => Some(-1),
            _ => None,
        }
    }

    fn is_number(self) -> bool {
        matches!(self, Self::Number { .. })
    }

    fn is_z(self) -> bool {
        matches!(self, Self::Zone { is_z: true, .. })
    }
}

fn word(letters: Units) -> Token {
    let lower = |unit: u16| u8::try_from(unit).unwrap_or(0).to_ascii_lowercase();
    let word: Vec<u8> = letters.iter().take(4).map(lower).collect();
    let starts_word = |month: &&str| {
        word.get(..3)
            .is_some_and(|start| start.eq_ignore_ascii_case(month.as_bytes()))
    };
    match (
        &word[..],
        MONTHS.iter().position(starts_word),
        ZONES.iter().find(|zone| zone.0 == word),
    ) {
        (_, Some(month), _) => Token::Month(month as i64 + 1),
        (_, _, Some(&(name, hours))) => Token::Zone {
            hours,
            is_z: name == b"z",
        },
        (b"am", ..) => Token::Half(0),
        (b"pm", ..) => Token::Half(12),
        (b"t", ..) => Token::TimeSeparator,
        _ => Token::OtherWord,
    }
}

/// What has been read so far.
#[derive(Default)]
struct Parts {
    date: Vec<i64>,
    named_month: Option<i64>,
    is_iso: bool,
    /// Hour, minute, second and millisecond. It is complete once it has all four.
    clock: Vec<i64>,
    half: Option<i64>,
    zone_sign: Option<i64>,
    zone_hours: Option<i64>,
    zone_minutes: Option<i64>,
}

/// NaN for a text that is no date. The result has yet to be clipped.
pub fn parse(isolate: &Isolate, text: Units) -> f64 {
    let mut tokens = Tokens {
        text,
        position: 0,
        next: Token::End,
    };
    tokens.take();
    let mut parts = Parts::default();
    let first_unread = parts.read_iso(&mut tokens);
    first_unread
        .and_then(|token| parts.read_legacy(token, &mut tokens))
        .and_then(|()| parts.time(isolate))
        .unwrap_or(f64::NAN)
}

impl Parts {
    fn set_zone(&mut self, sign: i64, hours: Option<i64>, minutes: Option<i64>) {
        (self.zone_sign, self.zone_hours, self.zone_minutes) = (Some(sign), hours, minutes);
    }

    /// Reads as much as is in the specification's format, and gives the token after that.
    fn read_iso(&mut self, tokens: &mut Tokens) -> Option<Token> {
        if let Some(sign) = tokens.next.sign() {
            let token = tokens.take();
            let Some(year) = tokens.field(6, 0..=999_999) else {
                return Some(token);
            };
            self.date
                .push((sign > 0 || year > 0).then_some(sign * year)?);
        } else {
            self.date.extend(tokens.field(4, 0..=9999));
        }
        for (count, highest) in [(1, 12), (2, 31)] {
            if self.date.len() == count && tokens.eat(b'-') {
                let Some(value) = tokens.field(2, 1..=highest) else {
                    return Some(tokens.take());
                };
                self.date.push(value);
            }
        }
        match tokens.take() {
            token if self.date.is_empty() => return Some(token),
            Token::End => self.set_zone(1, None, None),
            Token::TimeSeparator => self.read_iso_clock(tokens)?,
            token => return Some(token),
        }
        self.is_iso = true;
        Some(Token::End)
    }

    fn read_iso_clock(&mut self, tokens: &mut Tokens) -> Option<()> {
        self.clock.push(tokens.field(2, 0..=24)?);
        tokens.eat(b':').then_some(())?;
        self.clock.push(tokens.field(2, 0..=59)?);
        if tokens.eat(b':') {
            self.clock.push(tokens.field(2, 0..=59)?);
            if tokens.eat(b'.') {
                self.clock.push(tokens.milliseconds()?);
            }
        }
        if tokens.next.is_z() {
            tokens.take();
            self.set_zone(1, None, None);
        } else if let Some(sign) = tokens.next.sign() {
            tokens.take();
            let (hours, minutes) = match tokens.field(4, 0..=2359) {
                Some(both) => (both / 100, both % 100),
                None => (
                    tokens.field(2, 0..=23).filter(|_| tokens.eat(b':'))?,
                    tokens.field(2, 0..=59)?,
                ),
            };
            self.set_zone(sign, Some(hours), Some((minutes < 60).then_some(minutes)?));
        }
        (tokens.next == Token::End).then_some(())
    }

    fn read_legacy(&mut self, mut token: Token, tokens: &mut Tokens) -> Option<()> {
        let mut has_number = !self.date.is_empty();
        loop {
            let is_utc = self.zone_sign.is_some()
                && self.zone_hours.unwrap_or(0) == 0
                && self.zone_minutes.unwrap_or(0) == 0;
            match token {
                Token::End => return Some(()),
                Token::Number { value, .. } => {
                    has_number = true;
                    self.read_number(value, tokens)?;
                }
                Token::Half(hour) if !self.clock.is_empty() => self.half = Some(hour),
                Token::Month(month) => {
                    self.named_month = Some(month);
                    tokens.eat(b'-');
                }
                Token::Zone { hours, .. } if has_number => {
                    self.set_zone(if hours < 0 { -1 } else { 1 }, Some(hours.abs()), Some(0));
                }
                // Only the words before the first number, such as a weekday, may mean nothing.
                Token::Half(_) | Token::Zone { .. } | Token::TimeSeparator | Token::OtherWord => {
                    (!has_number && !tokens.next.is_number()).then_some(())?;
                }
                Token::Symbol(b'+' | b'-') if is_utc || !self.clock.is_empty() => {
                    has_number = true;
                    self.read_offset(token.sign()?, tokens)?;
                }
                Token::Symbol(b'+' | b'-' | b')') if has_number => return None,
                Token::Symbol(_) | Token::Space => {}
            }
            token = tokens.take();
        }
    }

    fn read_offset(&mut self, sign: i64, tokens: &mut Tokens) -> Option<()> {
        let (value, digits) = match tokens.next {
            Token::Number { value, digits } => {
                tokens.take();
                (value, digits)
            }
            _ => (0, 0),
        };
        match digits {
            _ if tokens.next == Token::Symbol(b':') => self.set_zone(sign, Some(value), None),
            1 | 2 => self.set_zone(sign, Some(value), Some(0)),
            3 | 4 => self.set_zone(sign, Some(value / 100), Some(value % 100)),
            _ => return None,
        }
        Some(())
    }

    fn read_number(&mut self, value: i64, tokens: &mut Tokens) -> Option<()> {
        let continues_clock = matches!((self.clock.len(), value), (1 | 2, 0..60) | (3, 0..1000));
        if tokens.eat(b':') {
            let skips_minutes = tokens.eat(b':');
            (self.clock.len() < if skips_minutes { 1 } else { 4 }).then_some(())?;
            self.clock.push(value);
            if skips_minutes {
                self.clock.push(0);
            } else {
                tokens.eat(b'.');
            }
        } else if tokens.eat(b'.') && continues_clock {
            self.clock.extend([value, tokens.milliseconds()?]);
            self.clock.resize(4, 0);
        } else if self.zone_hours.is_some() && self.zone_minutes.is_none() && value < 60 {
            self.zone_minutes = Some(value);
        } else if continues_clock {
            self.clock.push(value);
            self.clock.resize(4, 0);
            let next = tokens.next;
            (matches!(next, Token::End | Token::Space) || next.is_z() || next.sign().is_some())
                .then_some(())?;
        } else {
            (self.date.len() < 3).then(|| self.date.push(value))?;
            tokens.eat(b'-');
        }
        Some(())
    }

    fn time(&self, isolate: &Isolate) -> Option<f64> {
        let is_day = |number| (1..=31).contains(&number);
        let [second, third] = [1, 2].map(|index| self.date.get(index).copied().unwrap_or(1));
        let (year, month, day) = match (*self.date.first()?, self.named_month) {
            (first, None) if self.is_iso || !is_day(first) => (first, second, third),
            (first, None) => (third, first, second),
            (first, Some(month)) if is_day(first) => (second, month, first),
            (first, Some(month)) => (first, month, second),
        };
        let year = match year {
            0..50 if !self.is_iso => 2000 + year,
            50..100 if !self.is_iso => 1900 + year,
            _ => year,
        };
        let [mut hour, minute, second, millisecond] =
            [0, 1, 2, 3].map(|index| self.clock.get(index).copied().unwrap_or(0));
        if let Some(half) = self.half {
            hour = (hour <= 12).then_some(hour % 12 + half)?;
        }
        let is_clock = matches!(
            (hour, minute, second, millisecond),
            (0..24, 0..60, 0..60, 0..1000) | (24, 0, 0, 0)
        );
        (is_clock && is_day(day) && (1..=12).contains(&month)).then_some(())?;
        let time = calendar::join(
            [year, month - 1, day, hour, minute, second, millisecond].map(|part| part as f64),
        );
        let minutes = 60 * self.zone_hours.unwrap_or(0) + self.zone_minutes.unwrap_or(0);
        Some(match self.zone_sign {
            Some(sign) => time - (sign * minutes * 60_000) as f64,
            None => zone::local(isolate).to_utc(time),
        })
    }
}
