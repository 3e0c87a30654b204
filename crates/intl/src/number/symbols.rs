//! A locale's digits and signs.

use crate::data::Available;
use crate::locale::NumberLocale;

pub struct Symbols {
    locale: Available,
    table: String,
    pub digits: [char; 10],
    pub decimal: &'static str,
    pub group: &'static str,
    pub minus: &'static str,
    pub plus: &'static str,
    pub percent: &'static str,
}

impl Symbols {
    pub fn new(locale: &NumberLocale) -> Self {
        let system = locale.system();
        let table = format!("numbers.{system}");
        let get = |key| locale.data().get(&[&table, "numbers"], key);
        let mut digits = Available::ROOT.get(&["digits"], system).chars();
        Self {
            locale: locale.data(),
            digits: std::array::from_fn(|_| digits.next().expect("a system has ten digits")),
            decimal: get("decimal"),
            group: get("group"),
            minus: get("minusSign"),
            plus: get("plusSign"),
            percent: get("percentSign"),
            table,
        }
    }

    /// A rarer sign, or a pattern.
    pub fn find(&self, key: &str) -> Option<&'static str> {
        self.locale.find(&[&self.table, "numbers"], key)
    }

    pub fn get(&self, key: &str) -> &'static str {
        self.find(key).unwrap_or_default()
    }

    /// Writes at least `width` digits.
    pub fn write_integer(&self, text: &mut String, number: u32, width: u32) {
        let length = width.max(number.checked_ilog10().unwrap_or(0) + 1);
        let digit = |place| self.digits[(number / 10u32.pow(place) % 10) as usize];
        text.extend((0..length).rev().map(digit));
    }
}
