//! CLDR's date patterns, such as `MMM d, y`, and skeletons, which are their fields without an
//! order.

use icu_datetime::provider::fields::FieldNumericOverrides;

use crate::parts::{Piece, pieces};

/// What a field shows, from the largest down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Era,
    Year,
    Month,
    Weekday,
    Day,
    DayPeriod,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
}

const UNIT_COUNT: usize = Unit::Zone as usize + 1;

impl Unit {
    pub fn of_letter(letter: u8) -> Option<Self> {
        Some(match letter {
            b'G' => Self::Era,
            b'y' | b'Y' | b'u' | b'U' | b'r' => Self::Year,
            b'M' | b'L' => Self::Month,
            b'E' | b'e' | b'c' => Self::Weekday,
            b'd' => Self::Day,
            b'a' | b'b' | b'B' => Self::DayPeriod,
            b'h' | b'H' | b'k' | b'K' => Self::Hour,
            b'm' => Self::Minute,
            b's' => Self::Second,
            b'S' => Self::Fraction,
            b'z' | b'v' | b'O' => Self::Zone,
            _ => return None,
        })
    }

    pub fn is_of_date(self) -> bool {
        self <= Self::Day
    }
}

/// A run of one letter.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub unit: Unit,
    pub letter: u8,
    pub width: u8,
    /// Some calendars write a field's number in letters.
    pub numerals: Option<FieldNumericOverrides>,
}

impl Field {
    /// In a skeleton, leaves the width to the pattern.
    pub const ANY_WIDTH: u8 = 0;

    pub fn new(letter: u8, width: u8) -> Option<Self> {
        Some(Self {
            unit: Unit::of_letter(letter)?,
            letter,
            width,
            numerals: None,
        })
    }

    pub fn is_numeric(self) -> bool {
        match self.unit {
            Unit::Era | Unit::Weekday | Unit::DayPeriod | Unit::Zone => false,
            Unit::Month => self.width < 3,
            _ => self.letter != b'U',
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Item {
    Literal(String),
    Field(Field),
}

#[derive(Clone, Default, PartialEq)]
pub struct Pattern(pub Vec<Item>);

impl Pattern {
    pub fn parse(mut text: &str) -> Self {
        let mut pattern = Self::default();
        let mut is_quoted = false;
        while let Some(first) = text.chars().next() {
            let mut length = first.len_utf8();
            if text.starts_with("''") {
                length = 2;
                pattern.push_character('\'');
            } else if first == '\'' {
                is_quoted = !is_quoted;
            } else if first.is_ascii_alphabetic() && !is_quoted {
                length = text.len() - text.trim_start_matches(first).len();
                (pattern.0).extend(Field::new(first as u8, length as u8).map(Item::Field));
            } else {
                pattern.push_character(first);
            }
            text = &text[length..];
        }
        pattern
    }

    pub fn push_character(&mut self, character: char) {
        // CLDR has a narrow space before "PM". It broke so many sites that browsers write a plain
        // one.
        let character = if character == '\u{202f}' {
            ' '
        } else {
            character
        };
        match self.0.last_mut() {
            Some(Item::Literal(text)) => text.push(character),
            _ => self.0.push(Item::Literal(character.into())),
        }
    }

    /// A template, such as `{1} 'at' {0}`, with patterns as its arguments.
    pub fn compose(template: &str, arguments: &[&Self]) -> Self {
        let items = |piece| match piece {
            Piece::Text(text) => Self::parse(text).0,
            Piece::Argument(index) => arguments.get(index).map_or(Vec::new(), |it| it.0.clone()),
        };
        Self(pieces(template).flat_map(items).collect())
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.iter().filter_map(|item| match item {
            Item::Field(field) => Some(*field),
            Item::Literal(_) => None,
        })
    }

    pub fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.0.iter_mut().filter_map(|item| match item {
            Item::Field(field) => Some(field),
            Item::Literal(_) => None,
        })
    }

    pub fn skeleton(&self) -> Skeleton {
        self.fields().collect()
    }
}

/// At most one field for each unit. "AM" and "PM" are not among them, since the hour implies those.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Skeleton([Option<Field>; UNIT_COUNT]);

impl Skeleton {
    pub fn parse(text: &str) -> Self {
        let runs = text.as_bytes().chunk_by(u8::eq);
        runs.filter_map(|run| Field::new(run[0], run.len() as u8))
            .collect()
    }

    pub fn get(&self, unit: Unit) -> Option<Field> {
        self.0[unit as usize]
    }

    pub fn has(&self, unit: Unit) -> bool {
        self.get(unit).is_some()
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = Field> + use<> {
        self.0.into_iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    pub fn only(&self, is_kept: impl Fn(Unit) -> bool) -> Self {
        self.fields().filter(|it| is_kept(it.unit)).collect()
    }

    /// With the other's fields for the units that this lacks.
    pub fn or(&self, other: Self) -> Self {
        self.fields().chain(other.fields()).collect()
    }
}

impl FromIterator<Field> for Skeleton {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        let mut skeleton = Self::default();
        for field in fields.into_iter().filter(|field| field.letter != b'a') {
            skeleton.0[field.unit as usize].get_or_insert(field);
        }
        skeleton
    }
}
