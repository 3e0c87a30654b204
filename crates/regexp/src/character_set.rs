//! Sets of code points as sorted ranges, so that Unicode properties stay small and every set
//! operation is close to linear.

pub const MAX_CODE_POINT: u32 = 0x10_FFFF;

/// Inclusive ranges, ascending, that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CharacterSet(Vec<(u32, u32)>);

impl CharacterSet {
    /// From inclusive ranges in any order.
    pub fn new(ranges: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        // This sort merges ascending runs, which is all that a union needs.
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn range(first: u32, last: u32) -> Self {
        Self(vec![(first, last)])
    }

    pub fn single(character: u32) -> Self {
        Self::range(character, character)
    }

    pub fn digits() -> Self {
        Self::range(0x30, 0x39)
    }

    pub fn word_characters() -> Self {
        Self(vec![(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)])
    }

    pub fn line_terminators() -> Self {
        Self(vec![(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)])
    }

    pub fn white_space() -> Self {
        let singles = [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map(|one| (one, one));
        Self::new(
            singles
                .into_iter()
                .chain([(0x09, 0x0D), (0x2000, 0x200A), (0x2028, 0x2029)]),
        )
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The members, if there are one or two. A lone member comes twice.
    pub fn as_pair(&self) -> Option<[u32; 2]> {
        let mut members = self.iter();
        let first = members.next()?;
        let second = members.next().unwrap_or(first);
        members.next().is_none().then_some([first, second])
    }

    pub fn contains(&self, character: u32) -> bool {
        self.overlaps(character, character)
    }

    pub fn overlaps(&self, first: u32, last: u32) -> bool {
        let index = self.0.partition_point(|range| range.1 < first);
        self.0.get(index).is_some_and(|range| range.0 <= last)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.0.iter().chain(&other.0).copied())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.difference(&other.complement())
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Vec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(first, last) in &self.0 {
            if first > next {
                gaps.push((next, first - 1));
            }
            next = last + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        Self(gaps)
    }

    /// The members that are at most `highest`.
    pub fn up_to(mut self, highest: u32) -> Self {
        self.0
            .truncate(self.0.partition_point(|range| range.0 <= highest));
        if let Some(range) = self.0.last_mut() {
            range.1 = range.1.min(highest);
        }
        self
    }
}
