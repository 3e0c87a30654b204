//! Ignoring case. Sets are closed under case when they are compiled, so that only back references
//! canonicalise while matching.

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::character_set::CharacterSet;

const LONG_S: u32 = 0x17F;
const KELVIN_SIGN: u32 = 0x212A;

/// The specification's two notions of "the same but for case".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// Without `u` or `v`: by upper case, where that is one unit and does not cross into ASCII.
    Legacy,
    /// By simple case folding.
    Unicode,
}

impl Folding {
    pub fn canonicalize(self, code_point: u32) -> u32 {
        let Some(character) = char::from_u32(code_point) else {
            return code_point;
        };
        match self {
            Self::Unicode => CaseMapper::new().simple_fold(character).into(),
            Self::Legacy if character.is_ascii() => character.to_ascii_uppercase().into(),
            Self::Legacy => {
                let mut buffer = [0; 4];
                let text = character.encode_utf8(&mut buffer);
                let upper =
                    CaseMapper::new().uppercase_to_string(text, &LanguageIdentifier::UNKNOWN);
                let mut units = upper.encode_utf16();
                match (units.next(), units.next()) {
                    (Some(unit @ 0x80..), None) => unit.into(),
                    _ => code_point,
                }
            }
        }
    }

    pub fn are_equivalent(self, left: u32, right: u32) -> bool {
        if left | right < 0x80 {
            return (left as u8).eq_ignore_ascii_case(&(right as u8));
        }
        left == right || self.equivalents_in(left, left).any(|other| other == right)
    }

    /// The set, with everything that is equivalent to one of its members.
    pub fn close(self, set: &CharacterSet) -> CharacterSet {
        let mut ranges = set.ranges().to_vec();
        for &(first, last) in set.ranges() {
            if last < 0x80 {
                self.add_ascii_equivalents(first, last, &mut ranges);
            } else {
                let outside = self
                    .equivalents_in(first, last)
                    .filter(|other| !(first..=last).contains(other));
                ranges.extend(outside.map(|other| (other, other)));
            }
        }
        CharacterSet::new(ranges)
    }

    /// Most patterns are ASCII, and need not pay for building the table.
    fn add_ascii_equivalents(self, first: u32, last: u32, ranges: &mut Vec<(u32, u32)>) {
        for (lowest, highest) in [(b'A', b'Z'), (b'a', b'z')] {
            let (first, last) = (first.max(lowest.into()), last.min(highest.into()));
            if first > last {
                continue;
            }
            ranges.push((first ^ 0x20, last ^ 0x20));
            for (letter, other) in [(b'k', KELVIN_SIGN), (b's', LONG_S)] {
                if self == Self::Unicode && (first | 0x20..=last | 0x20).contains(&letter.into()) {
                    ranges.push((other, other));
                }
            }
        }
    }

    fn equivalents_in(self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        static LEGACY: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Legacy.pairs());
        static UNICODE: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Unicode.pairs());
        let pairs: &[_] = if self == Self::Legacy {
            &LEGACY
        } else {
            &UNICODE
        };
        let start = pairs.partition_point(|pair| pair.0 < first);
        pairs[start..]
            .iter()
            .take_while(move |pair| pair.0 <= last)
            .map(|pair| pair.1)
    }

    /// Every ordered pair of distinct, equivalent characters, sorted.
    fn pairs(self) -> Vec<(u32, u32)> {
        let cased = CodePointSetData::new::<ChangesWhenCasemapped>()
            .iter_ranges()
            .flatten();
        let mut members: Vec<_> = cased.map(|one| (self.canonicalize(one), one)).collect();
        members.sort_unstable();
        let mut pairs = Vec::new();
        for class in members.chunk_by(|left, right| left.0 == right.0) {
            for &(_, one) in class {
                pairs.extend(
                    class
                        .iter()
                        .filter(|other| other.1 != one)
                        .map(|other| (one, other.1)),
                );
            }
        }
        pairs.sort_unstable();
        pairs
    }
}
