//! Moves, and moves that must seem to happen all at once.

use upshift_ir::Constant;
use upshift_masm::*;

use crate::Generator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    General(Register),
    Float(FloatRegister),
    /// At this offset from the frame pointer.
    Slot(i32),
    Constant(Constant),
}

/// The destination, and then the source.
pub type Move = (Place, Place);

/// Where a cycle is broken. It holds any 64 bits, and leaves the general scratch register free for
/// moves between slots.
const SPARE: Place = Place::Float(FLOAT_SCRATCH);

/// Orders moves with distinct destinations so that nothing is overwritten before it is read.
fn sequence(mut moves: Vec<Move>, mut emit: impl FnMut(Place, Place)) {
    moves.retain(|(to, from)| to != from);
    while !moves.is_empty() {
        let before = moves.len();
        let mut index = 0;
        while let Some(&(to, from)) = moves.get(index) {
            if moves.iter().any(|&(_, source)| source == to) {
                index += 1;
            } else {
                emit(to, from);
                moves.swap_remove(index);
            }
        }
        if moves.len() == before {
            // Only cycles are left. This one unwinds wholly before another is broken.
            emit(SPARE, moves[0].1);
            moves[0].1 = SPARE;
        }
    }
}

impl Generator<'_> {
    pub fn emit_moves(&mut self, moves: Vec<Move>) {
        sequence(moves, |to, from| self.emit_move(to, from));
    }

    pub fn emit_move(&mut self, to: Place, from: Place) {
        use Place::{Float, General, Slot};
        self.note_move(to, from);
        let masm = &mut self.masm;
        match (to, from) {
            (General(to), General(from)) => masm.mov(W64, to, from),
            (General(to), Float(from)) => masm.f64_to_bits(to, from),
            (General(to), Slot(from)) => masm.load(W64, to, FRAME_POINTER.at(from)),
            (General(to), Place::Constant(constant)) => self.load_constant(to, constant),
            (Float(to), General(from)) => masm.bits_to_f64(to, from),
            (Float(to), Float(from)) => masm.move_f64(to, from),
            (Float(to), Slot(from)) => masm.load_f64(to, FRAME_POINTER.at(from)),
            (Float(to), Place::Constant(Constant::Float64(bits))) => {
                masm.constant_f64(to, f64::from_bits(bits))
            }
            (Slot(to), General(from)) => masm.store(W64, FRAME_POINTER.at(to), from),
            (Slot(to), Float(from)) => masm.store_f64(FRAME_POINTER.at(to), from),
            (Slot(_) | Float(_), _) => {
                self.emit_move(General(SCRATCH), from);
                self.emit_move(to, General(SCRATCH));
            }
            (Place::Constant(_), _) => unreachable!("a move to a constant"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// Tries every way for six places to take their values from each other or from a constant.
    #[test]
    fn sequenced_moves_act_as_one() {
        let places = [
            Place::General(GENERAL[0]),
            Place::General(GENERAL[1]),
            Place::Float(FLOATS[0]),
            Place::Float(FLOATS[1]),
            Place::Slot(-8),
            Place::Slot(-16),
            Place::Constant(Constant::Int32(7)),
        ];
        for choice in 0..7usize.pow(6) {
            let source = |index: usize| places[choice / 7usize.pow(index as u32) % 7];
            let moves: Vec<Move> = (0..6).map(|index| (places[index], source(index))).collect();
            let mut contents: HashMap<Place, Place> = places.map(|place| (place, place)).into();
            sequence(moves.clone(), |to, from| {
                contents.insert(to, contents[&from]);
            });
            for (to, from) in &moves {
                assert_eq!(contents[to], *from, "in {moves:?}");
            }
        }
    }
}
