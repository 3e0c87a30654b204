//! Membership tests: a comparison or two for a simple set, a byte table for the rest of Latin-1,
//! and a binary search in code for what lies above.

use upshift_masm::Condition::{Above, AboveOrEqual, Below, BelowOrEqual, Equal, NotEqual};
use upshift_masm::{Label, W8, W32};

use super::generator::{CHARACTER, CODE, Generator, TEMPORARY};
use crate::character_set::CharacterSet;
use crate::tree::SetId;

const TABLE_SIZE: u32 = 256;
/// Up to this many ranges are searched in line. More share one routine for the set.
const INLINE_RANGES: usize = 4;

impl Generator<'_> {
    /// Branches if [`CHARACTER`], which is at most `highest`, is in the set or not as `member` says.
    pub(super) fn branch_on_set(&mut self, id: SetId, highest: u32, member: bool, target: Label) {
        let set = &self.program.set(id).members;
        if self.branch_on_simple_set(set, member, target)
            || self.branch_on_simple_set(&set.complement().up_to(highest), !member, target)
        {
            return;
        }
        let done = self.masm.new_label();
        if highest >= TABLE_SIZE {
            let (inside, outside) = if member {
                (target, done)
            } else {
                (done, target)
            };
            let wide = &set.ranges()[set.ranges().partition_point(|range| range.1 < TABLE_SIZE)..];
            let wide_case = match *wide {
                [] => outside,
                [(first, last)] if first <= TABLE_SIZE && last >= highest => inside,
                _ => self.defer(move |generator| generator.search_wide(id, wide, inside, outside)),
            };
            self.masm
                .branch(AboveOrEqual, W32, CHARACTER, TABLE_SIZE, wide_case);
        }
        let entry = CODE.indexed(CHARACTER, 1, self.table_offset(id));
        self.masm
            .branch(if member { NotEqual } else { Equal }, W8, entry, 0, target);
        self.masm.bind(done);
    }

    /// Emits the test, if it takes a single branch.
    fn branch_on_simple_set(&mut self, set: &CharacterSet, member: bool, target: Label) -> bool {
        let (equal, within) = if member {
            (Equal, BelowOrEqual)
        } else {
            (NotEqual, Above)
        };
        match (set.ranges(), set.as_pair()) {
            ([], _) if member => {}
            ([], _) => self.masm.jump(target),
            (_, Some([first, second])) if first == second => {
                self.masm.branch(equal, W32, CHARACTER, first, target)
            }
            (&[(first, last)], _) => {
                self.masm.sub(W32, TEMPORARY, CHARACTER, first);
                self.masm
                    .branch(within, W32, TEMPORARY, last - first, target);
            }
            (_, Some([first, second])) if (first ^ second).is_power_of_two() => {
                self.masm.or(W32, TEMPORARY, CHARACTER, first ^ second);
                self.masm.branch(equal, W32, TEMPORARY, second, target);
            }
            _ => return false,
        }
        true
    }

    /// Tables go in front of the code, the first one nearest, so that their offsets are known now.
    fn table_offset(&mut self, id: SetId) -> i32 {
        let bitmap = self.program.set(id).latin1;
        let count = self.tables.len();
        let index = *self.tables.entry(bitmap).or_insert(count);
        -((index as i32 + 1) * TABLE_SIZE as i32)
    }

    /// The bytes that must precede the code.
    pub(super) fn table_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.tables.len() * TABLE_SIZE as usize];
        for (bitmap, &index) in &self.tables {
            let table = &mut bytes[(self.tables.len() - 1 - index) * TABLE_SIZE as usize..]
                [..TABLE_SIZE as usize];
            for (unit, entry) in table.iter_mut().enumerate() {
                *entry = (bitmap[unit / 64] >> (unit % 64) & 1) as u8;
            }
        }
        bytes
    }

    fn search_wide(&mut self, id: SetId, ranges: &[(u32, u32)], inside: Label, outside: Label) {
        if ranges.len() <= INLINE_RANGES {
            return self.binary_search(ranges, inside, outside);
        }
        let routine = *self
            .search_routines
            .entry(id)
            .or_insert_with(|| self.masm.new_label());
        self.masm.call(routine);
        self.masm.branch(Equal, W32, TEMPORARY, 0, outside);
        self.masm.jump(inside);
        if !self.masm.is_bound(routine) {
            let results = [self.masm.new_label(), self.masm.new_label()];
            self.masm.bind(routine);
            self.binary_search(ranges, results[1], results[0]);
            for (result, label) in results.into_iter().enumerate() {
                self.masm.bind(label);
                self.masm.mov(W32, TEMPORARY, result);
                self.masm.ret();
            }
        }
    }

    fn binary_search(&mut self, ranges: &[(u32, u32)], inside: Label, outside: Label) {
        let (lower, rest) = ranges.split_at(ranges.len() / 2);
        let Some((&(first, last), higher)) = rest.split_first() else {
            return self.masm.jump(outside);
        };
        let below = if lower.is_empty() {
            outside
        } else {
            self.masm.new_label()
        };
        self.masm.branch(Below, W32, CHARACTER, first, below);
        self.masm.branch(BelowOrEqual, W32, CHARACTER, last, inside);
        self.binary_search(higher, inside, outside);
        if !lower.is_empty() {
            self.masm.bind(below);
            self.binary_search(lower, inside, outside);
        }
    }
}
