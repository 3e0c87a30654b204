//! Copying a frame to and from its generator. The stubs make no frame, so they see their caller's.

use super::Stubs;
use crate::prelude::*;

const LOCALS: Register = ARGUMENT_1;
const GENERATOR: Register = ARGUMENT_3;
/// The address of the next item of `Generator::registers`.
const CURSOR: Register = ARGUMENT_4;
const VALUE: Register = ARGUMENT_5;

impl Emitter<Stubs> {
    /// Calls `copy` for each word of the frame that is saved, with `CURSOR` at its item.
    fn for_each_saved_word(&mut self, copy: impl Fn(&mut Self, Address)) {
        let (count, word) = (TEMPORARY_0, TEMPORARY_1);
        self.load(W64, GENERATOR, in_frame(frame::NEW_TARGET));
        self.load_tagged(CURSOR, field(GENERATOR, layout::Generator::registers));
        self.lea(W64, CURSOR, field(CURSOR, layout::FixedArray::SIZE));
        copy(self, in_frame(frame::CONTEXT));

        self.load(W64, count, in_frame(frame::FUNCTION));
        self.load(W32, count, field(count, layout::Function::site));
        self.load(
            W32,
            count,
            narrow_field(count, layout::ClosureSite::parameter_count),
        );
        self.add(W32, count, count, 1);
        for (first, count, step) in [(Local::THIS, count, 8), (Local::local(0), LOCALS, -8)] {
            self.lea(W64, word, in_frame(first.frame_offset()));
            self.count_down(count, 1, |this| {
                this.add(W64, CURSOR, CURSOR, layout::FixedArray::ITEM_SIZE);
                copy(this, word.at(0));
                this.add(W64, word, word, step);
            });
        }
    }

    pub(super) fn suspend_generator(&mut self) {
        let point = ARGUMENT_2;
        self.for_each_saved_word(|this, word| {
            this.load(W32, VALUE, word);
            this.store_with_barrier(CURSOR.at(0), VALUE, ARGUMENT_0);
        });
        self.add(W32, point, point, point);
        self.store(W32, field(GENERATOR, layout::Generator::point), point);
        self.ret();
    }

    pub(super) fn resume_generator(&mut self) {
        self.for_each_saved_word(|this, word| {
            this.load_tagged(VALUE, CURSOR.at(0));
            this.store(W64, word, VALUE);
        });
        let point = field(GENERATOR, layout::Generator::point);
        self.load(W32, ACCUMULATOR, point);
        self.store(W32, point, smi(layout::generator_state::RUNNING));
        self.ret();
    }
}
