//! The macro assembler together with what all generators need: slow paths that are put off until
//! the fast ones are done, and calls to stubs and into Rust.

use std::ops::{Deref, DerefMut};

use upshift_masm::Target;

use crate::prelude::*;

/// What kind of code is being generated.
pub trait Environment {
    /// Whether the code exists once for the whole process, so that its size hardly matters.
    const IS_SHARED: bool;

    fn stub(&self, stub: Stub) -> Target;

    /// Lets a stack walk know which bytecode is running, before a call.
    fn save_position(&self, _masm: &mut MacroAssembler) {}

    /// Notes that the code from here on belongs to the bytecode at this offset.
    fn mark_position(&mut self, _masm: &mut MacroAssembler, _offset: u32) {}
}

/// The bytecode being emitted.
#[derive(Clone, Copy)]
pub struct Position {
    pub offset: u32,
    /// Where its fast path ends.
    pub end: Label,
}

type Generator<E> = Box<dyn FnOnce(&mut Emitter<E>)>;

struct SlowPath<E> {
    start: Label,
    position: Position,
    generate: Generator<E>,
}

pub struct Emitter<E> {
    pub masm: MacroAssembler,
    pub environment: E,
    pub position: Position,
    slow_paths: Vec<SlowPath<E>>,
}

impl<E> Deref for Emitter<E> {
    type Target = MacroAssembler;

    fn deref(&self) -> &MacroAssembler {
        &self.masm
    }
}

impl<E> DerefMut for Emitter<E> {
    fn deref_mut(&mut self) -> &mut MacroAssembler {
        &mut self.masm
    }
}

impl<E: Environment> Emitter<E> {
    pub fn new(mut masm: MacroAssembler, environment: E) -> Self {
        let end = masm.new_label();
        Self {
            masm,
            environment,
            position: Position { offset: 0, end },
            slow_paths: Vec::new(),
        }
    }

    pub fn labels<const COUNT: usize>(&mut self) -> [Label; COUNT] {
        std::array::from_fn(|_| self.new_label())
    }

    /// The start of code that is emitted out of line. It must end in a jump or a return.
    pub fn slow_path(&mut self, generate: impl FnOnce(&mut Self) + 'static) -> Label {
        let start = self.new_label();
        self.slow_paths.push(SlowPath {
            start,
            position: self.position,
            generate: Box::new(generate),
        });
        start
    }

    pub fn emit_slow_paths(&mut self) {
        while !self.slow_paths.is_empty() {
            for path in std::mem::take(&mut self.slow_paths) {
                self.position = path.position;
                self.bind(path.start);
                self.environment
                    .mark_position(&mut self.masm, path.position.offset);
                (path.generate)(self);
            }
        }
    }

    pub fn call_stub(&mut self, stub: Stub) {
        self.environment.save_position(&mut self.masm);
        self.call_leaf_stub(stub);
    }

    /// For a stub that never reaches Rust or a script.
    pub fn call_leaf_stub(&mut self, stub: Stub) {
        let target = self.environment.stub(stub);
        self.call(target);
    }

    pub fn jump_to_stub(&mut self, stub: Stub) {
        let target = self.environment.stub(stub);
        self.jump(target);
    }

    pub fn call_entry(&mut self, entry: Entry) {
        self.load(W64, ARGUMENT_0, CAGE.at(entry.offset()));
        self.call_stub(Stub::CallRust);
    }

    /// Calls an entry that needs no exit frame, or whose frame the caller has made.
    pub fn call_directly(&mut self, entry: Entry) {
        self.lea(W64, ARGUMENT_0, CAGE.at(cage::ISOLATE));
        self.call_c(CAGE.at(entry.offset()));
    }

    /// Keeps registers on the stack round `body`, where the collector sees them and pins what they
    /// point to. The stack is aligned before and within.
    pub fn preserving(&mut self, registers: &[Register], body: impl FnOnce(&mut Self)) {
        let padding = registers.first().filter(|_| registers.len() % 2 == 1);
        let saved = registers.iter().chain(padding);
        for &register in saved.clone() {
            self.push(register);
        }
        body(self);
        for &register in saved.rev() {
            self.pop(register);
        }
    }

    /// Throws unless the bytes in `ARGUMENT_1` fit on the stack, and serves any interrupt.
    pub fn call_stack_check(&mut self) {
        self.call_entry(Entry::StackCheck);
    }
}
