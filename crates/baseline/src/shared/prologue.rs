//! The start of the frame that the interpreter and baseline code share.

use crate::prelude::*;

/// The bytes from the frame pointer down to `frame::BYTECODE_ADDRESS`.
pub const FIXED_FRAME_SIZE: i32 = -frame::BYTECODE_ADDRESS;

impl<E: Environment> Emitter<E> {
    /// Builds the frame down to `frame::VECTOR`, with the vector in its register, and counts the call.
    pub fn push_fixed_frame(&mut self) {
        self.enter_frame();
        self.push(call::CALLEE);
        self.push(call::COUNT);
        self.push(call::NEW_TARGET);
        self.load_tagged(ARGUMENT_0, field(call::CALLEE, layout::Function::context));
        self.push(ARGUMENT_0);
        self.push(VECTOR);
        self.add_memory(W32, field(VECTOR, layout::FeedbackVector::calls), 1);
    }

    /// Checks the limit word for a frame that is to end at `bottom`, which survives calls into Rust.
    pub fn check_frame_fits(&mut self, bottom: Register) {
        let done = self.new_label();
        let tripped = self.slow_path(move |this| {
            this.sub(W64, ARGUMENT_1, STACK_POINTER, bottom);
            // The frame is incomplete, so its handlers must not catch: it passes for a stub's.
            let function = in_frame(frame::FUNCTION);
            this.load(W64, TEMPORARY_2, function);
            this.store(W64, function, frame::Marker::Stub as u32);
            this.call_stack_check();
            this.store(W64, function, TEMPORARY_2);
            this.jump(done);
        });
        self.branch(Below, W64, bottom, CAGE.at(cage::LIMIT_WORD), tripped);
        self.bind(done);
    }

    /// Pushes the accumulator in pairs until the stack pointer reaches `bottom`.
    pub fn fill_frame(&mut self, bottom: Register) {
        let done = self.new_label();
        self.branch(Equal, W64, STACK_POINTER, bottom, done);
        let again = self.here();
        self.push(ACCUMULATOR);
        self.push(ACCUMULATOR);
        self.branch(NotEqual, W64, STACK_POINTER, bottom, again);
        self.bind(done);
    }

    /// Reloads the vector and drops all that lies below the frame, whose size the vector tells.
    pub fn restore_frame_from_vector(&mut self) {
        self.load(W64, VECTOR, in_frame(frame::VECTOR));
        let size = field(VECTOR, layout::FeedbackVector::frame_size);
        self.load(W32, ARGUMENT_1, size);
        // Any other order would leave the frame below the stack pointer for a moment.
        self.sub(W64, ARGUMENT_0, FRAME_POINTER, ARGUMENT_1);
        self.mov(W64, STACK_POINTER, ARGUMENT_0);
    }

    /// Goes to the handler of the opcode at a distance from the program counter, in the table for
    /// operands of this width.
    pub fn dispatch(&mut self, distance: i32, width: Width) {
        self.load(W8, ARGUMENT_3, PROGRAM_COUNTER.at(distance));
        self.dispatch_loaded(distance, width);
    }

    /// The same, with the opcode in `ARGUMENT_3`.
    pub fn dispatch_loaded(&mut self, distance: i32, width: Width) {
        if distance != 0 {
            self.add(W64, PROGRAM_COUNTER, PROGRAM_COUNTER, distance);
        }
        let table = cage::DISPATCH_TABLES + 256 * 8 * width as i32;
        self.jump(CAGE.indexed(ARGUMENT_3, 8, table));
    }
}
