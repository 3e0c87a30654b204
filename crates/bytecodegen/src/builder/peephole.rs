//! Clean-ups that need to see ahead. Only `JumpLoop` goes backwards, and the accumulator is dead
//! where it lands, so each is a single sweep.

use super::*;

fn target_of(instruction: &Instruction) -> Option<u32> {
    let mut found = None;
    if matches!(instruction.opcode().flow(), Flow::Branch | Flow::Jump) {
        instruction.for_each_operand(|operand| {
            if let Operand::Target(target) = operand {
                found = Some(target.0);
            }
        });
    }
    found
}

/// The jump to `target` that is taken just when `branch` is not.
fn inverse(branch: Instruction, target: Target) -> Option<Instruction> {
    Some(match branch {
        I::JumpIfTrue { .. } => I::JumpIfFalse { target },
        I::JumpIfFalse { .. } => I::JumpIfTrue { target },
        I::JumpIfTruthy { .. } => I::JumpIfFalsy { target },
        I::JumpIfFalsy { .. } => I::JumpIfTruthy { target },
        I::JumpIfUndefined { .. } => I::JumpIfNotUndefined { target },
        I::JumpIfNotUndefined { .. } => I::JumpIfUndefined { target },
        I::JumpIfNull { .. } => I::JumpIfNotNull { target },
        I::JumpIfNotNull { .. } => I::JumpIfNull { target },
        I::JumpIfNullish { .. } => I::JumpIfNotNullish { target },
        I::JumpIfNotNullish { .. } => I::JumpIfNullish { target },
        I::JumpIfHole { .. } => I::JumpIfNotHole { target },
        I::JumpIfNotHole { .. } => I::JumpIfHole { target },
        _ => return None,
    })
}

fn only_loads(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Ldar | LdaZero
            | LdaSmi
            | LdaUndefined
            | LdaNull
            | LdaTrue
            | LdaFalse
            | LdaHole
            | LdaConstant
            | LdaContextSlot
            | LdaImmutableContextSlot
            | LdaCurrentContextSlot
            | LdaImmutableCurrentContextSlot
    )
}

impl Builder {
    pub(super) fn run_peepholes(&mut self) {
        if self.labels.iter().any(|label| label.is_used) {
            self.thread_jumps();
        }
        let is_target = self.remove_unreachable_code();
        self.simplify_backwards(&is_target);
    }

    fn item_of(&self, label: u32) -> usize {
        self.labels[label as usize].item as usize
    }

    /// Sends a jump that lands on a jump straight to where that goes.
    fn thread_jumps(&mut self) {
        for index in (0..self.items.len()).rev() {
            let Item::Instruction(jump) = self.items[index] else {
                continue;
            };
            let Some(label) = target_of(&jump) else {
                continue;
            };
            let mut following = self.items[self.item_of(label)..].iter();
            self.items[index] =
                Item::Instruction(match following.find(|&&it| it != Item::Removed) {
                    Some(&Item::Instruction(I::Jump { target })) => {
                        jump.map_operands(|_| Operand::Target(target))
                    }
                    Some(Item::Instruction(I::Return {})) if jump.opcode() == Opcode::Jump => {
                        I::Return {}
                    }
                    _ => continue,
                });
        }
    }

    /// Gives, for each item, whether something jumps to it.
    fn remove_unreachable_code(&mut self) -> Vec<bool> {
        let mut is_target = vec![false; self.items.len() + 1];
        for handler in &self.handlers {
            is_target[self.item_of(handler.target)] = true;
        }
        let mut is_reachable = true;
        for index in 0..self.items.len() {
            is_reachable |= is_target[index];
            match self.items[index] {
                _ if !is_reachable => self.items[index] = Item::Removed,
                Item::Instruction(I::Switch { table }) => {
                    if let Constant::JumpTable(table) = &self.pool.constants[table.0 as usize] {
                        for &label in table.targets.iter().flatten() {
                            is_target[self.item_of(label)] = true;
                        }
                    }
                }
                Item::Instruction(instruction) => {
                    if let Some(label) = target_of(&instruction) {
                        is_target[self.item_of(label)] = true;
                    }
                    is_reachable = instruction.opcode().flow().falls_through();
                }
                Item::Removed | Item::LoopStart => {}
            }
        }
        is_target
    }

    /// Removes loads that nothing reads and jumps to the next instruction, turns a load and a store
    /// into a move, and a branch over a jump into the opposite branch.
    fn simplify_backwards(&mut self, is_target: &[bool]) {
        let end = self.items.len();
        // For each item: whether the accumulator is live before it, and the first item from it on
        // that has been kept.
        let mut live = vec![false; end + 1];
        let mut kept = vec![end; end + 1];
        // Whether a jump lands between this item and the next one that is kept, or on that.
        let mut is_entered = false;
        for index in (0..end).rev() {
            let next = kept[index + 1];
            let mut live_after = live[index + 1];
            if let Item::Instruction(instruction) = self.items[index] {
                let label = target_of(&instruction);
                let destination = label.map(|label| kept[self.item_of(label)]);
                let follower = self.items.get(next).filter(|_| !is_entered);
                match (instruction, follower) {
                    _ if destination == Some(next) => self.items[index] = Item::Removed,
                    _ if !live_after && only_loads(instruction.opcode()) => {
                        self.items[index] = Item::Removed;
                    }
                    (I::Ldar { source }, Some(&Item::Instruction(I::Star { destination })))
                        if !live[next + 1] =>
                    {
                        self.items[index] = Item::Removed;
                        self.items[next] = Item::Instruction(I::Mov {
                            source,
                            destination,
                        });
                        live_after = false;
                    }
                    (_, Some(&Item::Instruction(I::Jump { target })))
                        if destination == Some(kept[next + 1]) =>
                    {
                        if let Some(inverse) = inverse(instruction, target) {
                            self.items[index] = Item::Instruction(inverse);
                            self.items[next] = Item::Removed;
                        }
                    }
                    _ => {}
                }
            }
            live[index] = match self.items[index] {
                Item::Instruction(I::Jump { target }) => live[self.item_of(target.0)],
                Item::Instruction(instruction) => {
                    let (opcode, usage) =
                        (instruction.opcode(), instruction.opcode().accumulator());
                    usage.is_read()
                        || live_after && !usage.is_written() && opcode.flow() == Flow::Next
                }
                Item::Removed | Item::LoopStart => live_after,
            };
            let is_removed = self.items[index] == Item::Removed;
            kept[index] = if is_removed { next } else { index };
            is_entered = is_entered && is_removed || is_target[index];
        }
    }
}
