//! Long work on borrowed memory, in steps between which a termination is noticed.
//!
//! These end early and silently. That is safe because every call into Rust throws when it returns
//! to a script that is being terminated, so nothing sees the partial result.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use crate::Isolate;

/// A multiple of every element's size, and a millisecond of work or so.
const PIECE: usize = 1 << 20;
/// The greatest weight that is sorted in one step.
const MOST_SORTED_AT_ONCE: usize = 1 << 20;

impl Isolate {
    /// The items, up to a termination.
    #[inline]
    pub fn paced<I: IntoIterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        let items = items.into_iter();
        items.take_while(|_| self.check_termination().is_ok())
    }

    /// Ranges that cover `0..length`, from either end, up to a termination.
    #[inline]
    pub fn pieces(&self, length: usize, is_backward: bool) -> impl Iterator<Item = Range<usize>> {
        let count = length.div_ceil(PIECE);
        self.paced(0..count).map(move |step| {
            let start = PIECE * if is_backward { count - 1 - step } else { step };
            start..length.min(start + PIECE)
        })
    }

    /// Sorts with `sort`, a part at a time, and merges the parts stably by the same `order`. An
    /// item's `weight` is about what comparing it costs, where 1 is for a word.
    pub fn sort_paced<T: Copy>(
        &self,
        items: &mut [T],
        sort: &impl Fn(&mut [T]),
        order: &impl Fn(&T, &T) -> Ordering,
        weight: &impl Fn(&T) -> usize,
    ) {
        if self.check_termination().is_err() || items.len() < 2 {
            return;
        }
        if items.len() <= MOST_SORTED_AT_ONCE
            && items.iter().map(weight).sum::<usize>() <= MOST_SORTED_AT_ONCE
        {
            return sort(items);
        }
        let middle = items.len() / 2;
        self.sort_paced(&mut items[..middle], sort, order, weight);
        self.sort_paced(&mut items[middle..], sort, order, weight);
        let left: Vec<T> = self.paced(items[..middle].iter().copied()).collect();
        let (mut taken, mut right) = (0, middle);
        while taken < left.len() && self.check_termination().is_ok() {
            let place = taken + right - middle;
            if right < items.len() && order(&items[right], &left[taken]).is_lt() {
                items[place] = items[right];
                right += 1;
            } else {
                items[place] = left[taken];
                taken += 1;
            }
        }
    }

    /// [`move_bytes`](crate::move_bytes), for any number of bytes.
    #[inline]
    pub fn move_bytes(&self, target: &[Cell<u8>], source: &[Cell<u8>]) {
        for piece in self.pieces(source.len(), target.as_ptr() > source.as_ptr()) {
            crate::move_bytes(&target[piece.clone()], &source[piece]);
        }
    }
}
