//! The outer loop, which picks the positions to attempt a match at.
//!
//! Most of a search is spent where nothing matches. So the compiler works out which units can stand
//! at each of a match's first few offsets, and scans for the most telling: with `memchr` if an
//! offset allows one or two units, and otherwise in strides, as Boyer and Moore do.

use super::{BACKTRACK, Compiled, Compiler, Next, Site};
use crate::bytecode::{Instruction, Register, Target};
use crate::tree::{Direction, Node, NodeId, Repeat, SetId, UNBOUNDED};

const PREFIX_LENGTH: usize = 8;
const PREFIX_MAX_DEPTH: u32 = 16;
const PREFIX_MAX_VISITS: u32 = 4096;

/// The sum of [`frequency`] above which a scan would stop too often to pay.
const COMMON: u32 = 900;

/// A rough guess at how often a unit occurs in prose, source code and JSON, in thousandths.
fn frequency(unit: u8) -> u32 {
    match unit {
        b' ' => 120,
        b'e' | b't' | b'a' | b'o' | b'i' | b'n' | b's' | b'r' => 45,
        b'j' | b'q' | b'x' | b'z' => 3,
        b'a'..=b'z' | b'\n' | b'.' | b',' | b'"' => 14,
        b'(' | b')' | b':' | b';' | b'=' | b'/' | b'-' | b'0' | b'1' => 6,
        b'\\' | b'^' | b'~' | b'`' | b'%' | b'@' | b'#' | b'J' | b'Q' | b'X' | b'Z' => 1,
        b'!'..=b'~' => 3,
        _ => 0,
    }
}

fn total_frequency(next: Next) -> u32 {
    next.latin1_members().map(frequency).sum::<u32>() + 20 * u32::from(next.wide)
}

/// The units that can stand at each offset from the start of a match.
struct Prefix {
    units: [Next; PREFIX_LENGTH],
    visits: u32,
}

/// A set of offsets below [`PREFIX_LENGTH`], as bits.
type Offsets = u8;

impl Prefix {
    fn allow(&mut self, offsets: Offsets, next: Next) {
        for (offset, units) in self.units.iter_mut().enumerate() {
            if offsets >> offset & 1 != 0 {
                *units = *units | next;
            }
        }
    }

    /// Allows anything from the lowest of the offsets on, so that nothing further matters.
    fn lose_track(&mut self, offsets: Offsets) -> Offsets {
        self.allow(offsets | offsets.wrapping_neg(), Next::ANYTHING);
        0
    }
}

impl Compiler<'_> {
    pub(super) fn search(&mut self, is_sticky: bool) -> Compiled {
        let (root, start) = (self.tree.root, Register::start_of(0));
        let facts = self.analysis[root];
        let (exhausted, retry, give_up) = (self.new_label(), self.new_label(), self.new_label());
        let is_single_attempt = is_sticky || facts.anchored_at_start;

        // The choice at the bottom of the stack, which ends an attempt.
        self.emit(Instruction::Fork(if is_single_attempt {
            give_up
        } else {
            exhausted
        }));
        let attempt = self.here();
        if !is_single_attempt {
            self.scan(give_up);
        }
        self.failure = if is_single_attempt { give_up } else { retry };
        self.store_position(start, false);
        if self.has_pairs && !is_single_attempt {
            self.emit(Instruction::IfInsidePair(retry));
        }
        let site = Site {
            direction: Direction::Forward,
            next: Next::ANYTHING,
            is_last: true,
            is_conditional: false,
            is_repeated: false,
        };
        self.node(root, site)?;
        self.store_position(Register::end_of(0), false);
        self.emit(Instruction::Succeed);

        if !is_single_attempt {
            self.bind(exhausted);
            self.emit(Instruction::Fork(exhausted));
            self.bind(retry);
            self.emit(Instruction::Poll);
            self.emit(Instruction::LoadPosition(start));
            if let Some(set) = self.leading_run() {
                self.emit(Instruction::Span {
                    set,
                    min: 0,
                    max: UNBOUNDED,
                    otherwise: give_up,
                });
            }
            let count = facts.min_length.saturating_add(1);
            self.emit(Instruction::Require {
                count,
                direction: Direction::Forward,
                otherwise: give_up,
            });
            self.emit(Instruction::Advance(1));
            self.emit(Instruction::Jump(attempt));
        }
        self.bind(give_up);
        self.emit(Instruction::GiveUp);
        self.bind(BACKTRACK);
        self.emit(Instruction::Backtrack);
        Ok(())
    }

    /// The set of an unbounded run that the pattern starts with. A failed attempt has tried the
    /// rest of the pattern everywhere that a later start in the same run would, so those starts are
    /// skipped, which keeps `\w+@` linear.
    fn leading_run(&self) -> Option<SetId> {
        let mut id = self.tree.root;
        loop {
            id = match self.tree[id] {
                Node::Sequence(ref items) => *items.first()?,
                Node::Capture { body, .. } if !self.tree.has_back_references => body,
                Node::Repeat(Repeat {
                    body,
                    max: UNBOUNDED,
                    ..
                }) => return self.leading_text(&[body]).pop(),
                _ => return None,
            };
        }
    }

    /// Moves on to the next position at which a match could start.
    fn scan(&mut self, otherwise: Target) {
        let mut prefix = Prefix {
            units: Default::default(),
            visits: 0,
        };
        self.collect_prefix(self.tree.root, 1, 0, &mut prefix);
        let length = PREFIX_LENGTH.min(self.analysis[self.tree.root].min_length as usize);
        let prefix = &prefix.units[..length];

        let findable = prefix.iter().zip(0..).filter_map(|(&next, offset)| {
            let mut members = next.latin1_members().map(u16::from);
            let first = members.next()?;
            let units = [first, members.next().unwrap_or(first)];
            (!next.wide && members.next().is_none()).then(|| (total_frequency(next), offset, units))
        });
        if let Some((_, offset, units)) = findable.min() {
            return self.emit(Instruction::Find {
                offset,
                units,
                otherwise,
            });
        }

        // If a unit suits no offset in a window, as many starts as the window is wide are ruled out.
        let mut best = None;
        let mut best_gain = 0;
        for last in 0..length {
            let mut units = Next::default();
            for (&next, stride) in prefix[..=last].iter().rev().zip(1_u16..) {
                units = units | next;
                // Every stop costs an attempt, so a wide window must not let much more through.
                let gain = u32::from(stride) * COMMON.saturating_sub(total_frequency(units)).pow(2);
                if gain > best_gain {
                    (best, best_gain) = (Some((last as u16, stride, units)), gain);
                }
            }
        }
        if let Some((offset, stride, units)) = best {
            let set = self.sets.intern(units.to_set(self.encoding));
            self.emit(Instruction::Skip {
                offset,
                stride,
                set,
                otherwise,
            });
        }
    }

    /// Records what a node consumes when it starts at `offsets`, and returns where it can end.
    fn collect_prefix(
        &self,
        id: NodeId,
        offsets: Offsets,
        depth: u32,
        prefix: &mut Prefix,
    ) -> Offsets {
        prefix.visits += 1;
        if offsets == 0 || depth > PREFIX_MAX_DEPTH || prefix.visits > PREFIX_MAX_VISITS {
            return prefix.lose_track(offsets);
        }
        let mut visit = |child, offsets| self.collect_prefix(child, offsets, depth + 1, prefix);
        match self.tree[id] {
            Node::Unit(_) => {
                prefix.allow(offsets, self.analysis[id].first);
                offsets << 1
            }
            Node::CodePoint(_) => {
                prefix.allow(offsets, self.analysis[id].first);
                prefix.allow(
                    offsets << 1,
                    Next {
                        wide: true,
                        ..Next::default()
                    },
                );
                offsets << 1 | offsets << 2
            }
            Node::Sequence(ref items) => items
                .iter()
                .try_fold(offsets, |at, &item| {
                    Some(visit(item, at)).filter(|&at| at != 0)
                })
                .unwrap_or(0),
            Node::Alternatives(ref items) => items
                .iter()
                .fold(0, |ends, &item| ends | visit(item, offsets)),
            Node::Capture { body, .. } => visit(body, offsets),
            Node::Repeat(Repeat { body, min, max, .. }) => {
                // Further iterations reach no new offset in the prefix.
                let enough = PREFIX_LENGTH as u32;
                let mut ends = (0..min.min(enough)).fold(offsets, |at, _| visit(body, at));
                for _ in 0..(max - min).min(enough) {
                    ends |= visit(body, ends);
                }
                ends
            }
            Node::Look(_) | Node::Edge { .. } | Node::WordBoundary { .. } => offsets,
            Node::BackReference { .. } => prefix.lose_track(offsets),
        }
    }
}
