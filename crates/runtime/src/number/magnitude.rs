//! Schoolbook arithmetic on magnitudes of a few thousand bits at most, which is what cryptography and hashing
//! mostly use. It works on the stack: at these sizes, a library's allocations cost more than its sums.

use std::cmp::Ordering;

/// Little-endian words. Those from `length` on are zero.
pub struct Magnitude<const ROOM: usize> {
    words: [u64; ROOM],
    length: usize,
}

impl<const ROOM: usize> Magnitude<ROOM> {
    pub const ZERO: Self = Self {
        words: [0; ROOM],
        length: 0,
    };

    #[inline]
    pub fn set(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        self.length = words.len();
        self.words
            .iter_mut()
            .zip(words)
            .for_each(|(place, word)| *place = word);
    }

    /// Without leading zeros.
    #[inline]
    pub fn words(&self) -> &[u64] {
        let words = &self.words[..self.length];
        &words[..words
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1)]
    }

    /// Sets itself to `words << bits`, which must fit with a word to spare.
    #[inline]
    pub fn shift_left(&mut self, words: &[u64], bits: usize) {
        let (skipped, mut carry) = (bits / 64, 0);
        for (place, &word) in self.words[skipped..].iter_mut().zip(words) {
            let wide = u128::from(word) << (bits % 64);
            (*place, carry) = (wide as u64 | carry, (wide >> 64) as u64);
        }
        self.length = skipped + words.len() + 1;
        self.words[self.length - 1] = carry;
    }
}

pub fn compare(left: &[u64], right: &[u64]) -> Ordering {
    (left.len().cmp(&right.len())).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Each operation is for a result that is still zero. It and the operands need a word to spare.
impl<const ROOM: usize> Magnitude<ROOM> {
    #[inline]
    pub fn combine(&mut self, left: &Self, right: &Self, mut step: impl FnMut(u64, u64) -> u64) {
        self.length = left.length.max(right.length) + 1;
        for index in 0..self.length {
            self.words[index] = step(left.words[index], right.words[index]);
        }
    }

    #[inline]
    pub fn add(&mut self, left: &Self, right: &Self) {
        let mut carry = false;
        self.combine(left, right, |left, right| {
            let sum;
            (sum, carry) = left.carrying_add(right, carry);
            sum
        });
    }

    #[inline]
    pub fn subtract(&mut self, larger: &Self, smaller: &Self) {
        let mut borrow = false;
        self.combine(larger, smaller, |left, right| {
            let difference;
            (difference, borrow) = left.borrowing_sub(right, borrow);
            difference
        });
    }

    pub fn multiply(&mut self, left: &[u64], right: &[u64]) {
        self.length = left.len() + right.len();
        for (index, &factor) in left.iter().enumerate() {
            let mut carry = 0;
            for (place, &word) in self.words[index..].iter_mut().zip(right) {
                (*place, carry) = factor.carrying_mul_add(word, *place, carry);
            }
            self.words[index + right.len()] = carry;
        }
    }

    pub fn shift_right(&mut self, words: &[u64], bits: usize) {
        let words = words.get(bits / 64..).unwrap_or_default();
        self.length = words.len();
        for (index, &word) in words.iter().enumerate() {
            let above = words.get(index + 1).copied().unwrap_or(0);
            self.words[index] = (join(above, word) >> (bits % 64)) as u64;
        }
    }

    /// The quotient, or else the remainder, by Knuth's algorithm D. The divisor is not zero.
    pub fn divide(&mut self, dividend: &[u64], divisor: &[u64], wants_quotient: bool) {
        let size = divisor.len();
        if dividend.len() < size {
            return self.set(
                dividend
                    .iter()
                    .copied()
                    .take(if wants_quotient { 0 } else { size }),
            );
        }
        let shift = divisor[size - 1].leading_zeros() as usize;
        let (mut rest, mut scaled) = (Self::ZERO, Self::ZERO);
        rest.shift_left(dividend, shift);
        scaled.shift_left(divisor, shift);
        let scaled = &scaled.words[..size];
        for index in (0..=dividend.len() - size).rev() {
            let digit = divide_step(&mut rest.words[index..=index + size], scaled);
            self.words[index] = if wants_quotient { digit } else { 0 };
        }
        match wants_quotient {
            true => self.length = dividend.len() - size + 1,
            false => self.shift_right(&rest.words[..size], shift),
        }
    }
}

#[inline]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Takes the divisor, whose top bit is set, from `rest` as often as it fits, and gives how often.
/// `rest` has one word more, and the answer fits in a word.
#[inline]
fn divide_step(rest: &mut [u64], divisor: &[u64]) -> u64 {
    let (top, lower) = rest
        .split_last_mut()
        .expect("it is longer than the divisor");
    let leading = divisor[divisor.len() - 1];
    // The guess is at most two too large.
    let mut digit = match *top < leading {
        true => (join(*top, lower[lower.len() - 1]) / u128::from(leading)) as u64,
        false => u64::MAX,
    };
    let mut carry = 0;
    for (place, &word) in lower.iter_mut().zip(divisor) {
        let (low, high) = digit.carrying_mul(word, carry);
        let (difference, borrow) = place.overflowing_sub(low);
        (*place, carry) = (difference, high + u64::from(borrow));
    }
    *top = top.wrapping_sub(carry);
    while *top != 0 {
        let mut carry = false;
        for (place, &word) in lower.iter_mut().zip(divisor) {
            (*place, carry) = place.carrying_add(word, carry);
        }
        *top = top.wrapping_add(carry.into());
        digit -= 1;
    }
    digit
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;

    use super::*;

    const MOST_WORDS: usize = 16;
    type Number = Magnitude<{ 2 * MOST_WORDS + 1 }>;

    #[test]
    fn agrees_with_the_library() {
        let mut state = 1u64;
        let mut random = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            state ^ state >> 33
        };
        // Extreme words are what carries and wrong guesses come from.
        let mut operand = || {
            let mut operand = Number::ZERO;
            let length = 1 + random() as usize % MOST_WORDS;
            operand.set(
                (0..length).map(|_| [0, 1, 1 << 63, u64::MAX, random()][random() as usize % 5]),
            );
            operand
        };
        let run = |operation: &dyn Fn(&mut Number)| {
            let mut outcome = Number::ZERO;
            operation(&mut outcome);
            UBig::from_words(outcome.words())
        };
        for bits in (0..1024).cycle().take(5000) {
            let (left, right) = (operand(), operand());
            let (x, y) = (left.words(), right.words());
            let (a, b) = (UBig::from_words(x), UBig::from_words(y));
            assert_eq!(compare(x, y), a.cmp(&b));
            assert_eq!(run(&|to| to.add(&left, &right)), &a + &b);
            assert_eq!(run(&|to| to.multiply(x, y)), &a * &b);
            assert_eq!(run(&|to| to.shift_left(x, bits)), &a << bits);
            assert_eq!(run(&|to| to.shift_right(x, bits)), &a >> bits);
            if a >= b {
                assert_eq!(run(&|to| to.subtract(&left, &right)), &a - &b);
            }
            if !y.is_empty() {
                assert_eq!(run(&|to| to.divide(x, y, true)), &a / &b);
                assert_eq!(run(&|to| to.divide(x, y, false)), &a % &b);
            }
        }
    }
}
