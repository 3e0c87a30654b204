//! Runs of single units: one bounds check for the run, and several units to a comparison.

use super::Compiler;
use crate::bytecode::{Instruction, Target};
use crate::tree::{Direction, Node, NodeId, SetId};

impl Compiler<'_> {
    /// The sets of the single units that `items` start with.
    pub(super) fn leading_text(&self, items: &[NodeId]) -> Vec<SetId> {
        let unit_set = |&item: &NodeId| match self.tree[item] {
            Node::Unit(set) => Some(set),
            _ => None,
        };
        items.iter().map_while(unit_set).collect()
    }

    pub(super) fn advance(&mut self, units: usize, direction: Direction) {
        match (units as i32, direction) {
            (0, _) => {}
            (units, Direction::Forward) => self.emit(Instruction::Advance(units)),
            (units, Direction::Backward) => self.emit(Instruction::Advance(-units)),
        }
    }

    /// Tests for the text, given in matching order, without moving.
    pub(super) fn test_text(&mut self, text: &[SetId], direction: Direction, otherwise: Target) {
        match *text {
            [] => return,
            [set] => return self.peek(direction, set, false, otherwise),
            _ => self.emit(Instruction::Require {
                count: text.len() as u32,
                direction,
                otherwise,
            }),
        }
        let mut text = text.to_vec();
        let mut start = 0;
        if direction == Direction::Backward {
            text.reverse();
            start = -(text.len() as i32);
        }
        let literals: Vec<_> = text.iter().map(|&set| self.as_literal(set)).collect();
        let unit_bits = 8 * usize::from(self.encoding.unit_size());
        let mut index = 0;
        while index < text.len() {
            let offset = start + index as i32;
            let run = literals[index..]
                .iter()
                .take(32 / unit_bits)
                .map_while(|&literal| literal);
            let Some(count) = run.clone().count().checked_ilog2().map(|log| 1 << log) else {
                self.emit(Instruction::InSet {
                    offset,
                    set: text[index],
                    otherwise,
                });
                index += 1;
                continue;
            };
            let (mut value, mut ignored) = (0, 0);
            for (place, (unit, bit)) in run.take(count).enumerate() {
                value |= unit << (place * unit_bits);
                ignored |= bit << (place * unit_bits);
            }
            self.emit(Instruction::Literal {
                offset,
                count: count as u8,
                value,
                ignored,
                otherwise,
            });
            index += count;
        }
    }

    /// A set of one unit, or of two that differ in one bit as most letters' cases do: the greater
    /// unit, and that bit.
    fn as_literal(&self, set: SetId) -> Option<(u32, u32)> {
        let [first, second] = self.sets[set].as_pair()?;
        ((first ^ second).count_ones() <= 1).then_some((second, first ^ second))
    }
}
