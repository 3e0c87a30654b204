//! Runs bytecode: for regexps that are not hot, and wherever machine code is not allowed.

use crate::bytecode::{Instruction, Program, Register};
use crate::context::Entry;
use crate::subject::{Unit, code_point_at, match_again, pair_around};
use crate::tree::Direction;
use crate::{Context, MatchError, Scratch};

/// Marks an entry's action as a register to restore, not an instruction to resume at.
const RESTORE: u32 = 1 << 31;

#[inline]
fn push(scratch: &mut Scratch, height: &mut usize, entry: Entry) -> Result<(), MatchError> {
    if *height == scratch.stack.len() {
        scratch.grow_stack()?;
    }
    scratch.stack[*height] = entry;
    *height += 1;
    Ok(())
}

/// Returns whether there is a match, or `None` if that takes more than `patience` polls.
pub fn run<U: Unit>(
    program: &Program,
    subject: &[U],
    mut position: usize,
    mut patience: u64,
    context: &mut Context,
) -> Result<Option<bool>, MatchError> {
    let (mut next, mut height) = (0, 0);
    let holds = |set, unit: U| program.set(set).contains(unit.into());
    macro_rules! register {
        ($register:expr) => {
            context.scratch.registers[$register.0 as usize]
        };
    }
    macro_rules! jump_if {
        ($condition:expr, $target:expr) => {
            if $condition {
                next = $target.0 as usize;
            }
        };
    }
    macro_rules! move_or_jump {
        ($destination:expr, $target:expr) => {
            match $destination {
                Some(destination) => position = destination,
                None => next = $target.0 as usize,
            }
        };
    }
    macro_rules! poll {
        () => {{
            context.poll()?;
            patience -= 1;
            if patience == 0 {
                return Ok(None);
            }
        }};
    }
    loop {
        let instruction = &program.instructions[next];
        next += 1;
        match *instruction {
            Instruction::Jump(target) => next = target.0 as usize,
            Instruction::Fork(target) => push(
                context.scratch,
                &mut height,
                Entry {
                    action: target.0,
                    value: position as u32,
                },
            )?,
            Instruction::Backtrack => {
                poll!();
                loop {
                    height -= 1;
                    let Entry { action, value } = context.scratch.stack[height];
                    if action < RESTORE {
                        (next, position) = (action as usize, value as usize);
                        break;
                    }
                    register!(Register(action - RESTORE)) = value;
                }
            }
            Instruction::Poll => poll!(),
            Instruction::Succeed => return Ok(Some(true)),
            Instruction::GiveUp => return Ok(Some(false)),

            Instruction::Require {
                count,
                direction,
                otherwise,
            } => {
                let available = match direction {
                    Direction::Forward => subject.len() - position,
                    Direction::Backward => position,
                };
                jump_if!(available < count as usize, otherwise);
            }
            Instruction::Literal {
                offset,
                count,
                value,
                ignored,
                otherwise,
            } => {
                let units =
                    &subject[position.wrapping_add_signed(offset as isize)..][..count.into()];
                let packed = units.iter().rfold(0, |packed, &unit| {
                    packed << (8 * size_of::<U>()) | unit.into()
                });
                jump_if!(packed | ignored != value, otherwise);
            }
            Instruction::InSet {
                offset,
                set,
                otherwise,
            } => jump_if!(
                !holds(set, subject[position.wrapping_add_signed(offset as isize)]),
                otherwise
            ),
            Instruction::Peek {
                direction,
                set,
                at_edge,
                otherwise,
            } => {
                let unit =
                    subject.get(position.wrapping_sub((direction == Direction::Backward).into()));
                jump_if!(!unit.map_or(at_edge, |&unit| holds(set, unit)), otherwise);
            }
            Instruction::IfInsidePair(target) => {
                jump_if!(pair_around(subject, position).is_some(), target)
            }

            Instruction::Advance(distance) => {
                position = position.wrapping_add_signed(distance as isize)
            }
            Instruction::CodePoint {
                set,
                direction,
                otherwise,
            } => {
                let found = code_point_at(subject, position, direction)
                    .filter(|found| program.set(set).contains(found.0));
                move_or_jump!(found.map(|found| found.1), otherwise);
            }
            Instruction::Span {
                set,
                min,
                max,
                otherwise,
            } => {
                let set = program.set(set);
                let units = &subject[position..subject.len().min(position + max as usize)];
                let count = units
                    .iter()
                    .position(|&unit| !set.contains(unit.into()))
                    .unwrap_or(units.len());
                position += count;
                jump_if!(count < min as usize, otherwise);
            }
            Instruction::BackReference {
                group,
                direction,
                folding,
                otherwise,
            } => {
                let captured = [
                    register!(Register::start_of(group)),
                    register!(Register::end_of(group)),
                ];
                move_or_jump!(
                    match_again(subject, position, captured, direction, folding),
                    otherwise
                );
            }
            Instruction::Skip {
                offset,
                stride,
                set,
                otherwise,
            } => {
                let (set, offset) = (program.set(set), usize::from(offset));
                while subject
                    .get(position + offset)
                    .is_some_and(|&unit| !set.contains(unit.into()))
                {
                    position += usize::from(stride);
                }
                jump_if!(position + offset >= subject.len(), otherwise);
            }
            Instruction::Find {
                offset,
                units,
                otherwise,
            } => {
                let distance = subject
                    .get(position + usize::from(offset)..)
                    .and_then(|rest| U::find(rest, units));
                move_or_jump!(distance.map(|distance| position + distance), otherwise);
            }

            Instruction::Save(register) => {
                let entry = Entry {
                    action: RESTORE + register.0,
                    value: register!(register),
                };
                push(context.scratch, &mut height, entry)?;
            }
            Instruction::StorePosition { register, offset } => {
                register!(register) = offset.wrapping_add(position as u32)
            }
            Instruction::LoadPosition(register) => position = register!(register) as usize,
            Instruction::Store { register, value } => register!(register) = value,
            Instruction::Increment(register) => register!(register) += 1,
            Instruction::IfAt { register, target } => {
                jump_if!(register!(register) as usize == position, target)
            }
            Instruction::IfBelow {
                register,
                bound,
                target,
            } => jump_if!(register!(register) < bound, target),
            Instruction::MarkStack(register) => register!(register) = height as u32,
            Instruction::CutStack(register) => height = register!(register) as usize,
        }
    }
}
