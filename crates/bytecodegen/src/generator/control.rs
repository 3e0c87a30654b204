//! Leaving statements early: `break`, `continue`, `return` and exceptions, and the `finally` blocks
//! and iterators that they must attend to on the way.

use upshift_bytecode::Output;

use super::*;
use crate::builder::{Tentative, TryStart};

/// A way of leaving the current statement. A return has its value in the accumulator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    /// To the target at this height of the control stack.
    Jump(usize),
    Return,
}

pub(super) struct Control {
    kind: ControlKind,
    context_depth: u32,
}

enum ControlKind {
    Target {
        jump: JumpKind,
        names: Vec<Name>,
        label: Label,
    },
    /// Stops every exit that passes it, at a label of its own.
    Cleanup { exits: Vec<(Exit, Label)> },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JumpKind {
    /// The end of a loop or a switch.
    Break,
    /// The end of another statement, which only a `break` with its label reaches.
    LabelledBreak,
    Continue,
}

/// A range of code whose exceptions are caught.
pub(super) struct Protected {
    start: TryStart,
    saved_context: Register,
    save: Tentative,
    contexts_created: u32,
}

/// Where the exceptions of a protected range go.
pub(super) struct Catcher {
    label: Label,
    saved_context: Option<Register>,
}

/// Why a `finally` block runs, as it is kept in its token register. Further numbers are exits.
const FELL_THROUGH: i32 = 0;
pub(super) const THREW: i32 = 1;
const FIRST_EXIT: i32 = 2;

impl Generator<'_, '_> {
    fn push_control(&mut self, kind: ControlKind) {
        self.controls.push(Control {
            kind,
            context_depth: self.context_depth(),
        });
    }

    /// Runs `generate` with a target for jumps at its end.
    pub(super) fn with_target(
        &mut self,
        jump: JumpKind,
        names: &[Name],
        generate: impl FnOnce(&mut Self, Label),
    ) {
        let label = self.code.label();
        self.push_control(ControlKind::Target {
            jump,
            names: names.to_vec(),
            label,
        });
        generate(self, label);
        self.controls.pop();
        self.code.bind(label);
    }

    /// Runs `generate`, and gives the exits from it. The caller binds each label, cleans up, and
    /// carries the exit on.
    pub(super) fn intercepting_exits(
        &mut self,
        generate: impl FnOnce(&mut Self),
    ) -> Vec<(Exit, Label)> {
        self.push_control(ControlKind::Cleanup { exits: Vec::new() });
        generate(self);
        match self.controls.pop() {
            Some(Control {
                kind: ControlKind::Cleanup { exits },
                ..
            }) => exits,
            _ => unreachable!("controls nest"),
        }
    }

    pub(super) fn break_or_continue(&mut self, is_continue: bool, name: Option<Name>) {
        let height = self
            .controls
            .iter()
            .rposition(|control| match (&control.kind, name) {
                (ControlKind::Target { jump, .. }, _)
                    if (*jump == JumpKind::Continue) != is_continue =>
                {
                    false
                }
                (ControlKind::Target { names, .. }, Some(name)) => names.contains(&name),
                (ControlKind::Target { jump, .. }, None) => *jump != JumpKind::LabelledBreak,
                (ControlKind::Cleanup { .. }, _) => false,
            });
        self.exit(Exit::Jump(
            height.expect("the parser checks that a jump has a target"),
        ));
    }

    pub(super) fn pop_contexts_to(&mut self, depth: u32) {
        for _ in depth..self.context_depth() {
            self.emit(I::PopContext {});
        }
    }

    pub(super) fn exit(&mut self, exit: Exit) {
        if !self.code.is_reachable() {
            return;
        }
        let floor = if let Exit::Jump(height) = exit {
            height
        } else {
            0
        };
        let mut destination = self.epilogue;
        for (height, control) in self.controls.iter_mut().enumerate().skip(floor).rev() {
            let label = match &mut control.kind {
                ControlKind::Target { label, .. } if exit == Exit::Jump(height) => *label,
                ControlKind::Target { .. } => continue,
                ControlKind::Cleanup { exits } => {
                    match exits.iter().find(|known| known.0 == exit) {
                        Some(&(_, label)) => label,
                        None => {
                            let label = self.code.label();
                            exits.push((exit, label));
                            label
                        }
                    }
                }
            };
            destination = Some((label, control.context_depth));
            break;
        }
        match destination {
            Some((label, depth)) => {
                self.pop_contexts_to(depth);
                self.code.jump(label);
            }
            None => self.emit(I::Return {}),
        }
    }

    /// Starts a protected range. It allocates a register, which must last until the handler.
    pub(super) fn begin_protected(&mut self) -> Protected {
        let saved_context = self.code.allocate();
        self.begin_protected_in(saved_context)
    }

    /// Starts a protected range, with a register to keep the context in. Preserves the accumulator.
    pub(super) fn begin_protected_in(&mut self, saved_context: Register) -> Protected {
        let save = I::Mov {
            source: Register::CONTEXT,
            destination: Output(saved_context),
        };
        let save = self.code.emit_tentatively(save);
        Protected {
            start: self.code.begin_try(),
            saved_context,
            save,
            contexts_created: self.contexts_created,
        }
    }

    pub(super) fn end_protected(&mut self, range: Protected) -> Catcher {
        let label = self.code.end_try(range.start);
        let may_change = self.contexts_created > range.contexts_created && self.code.is_used(label);
        if !may_change {
            self.code.retract(range.save);
        }
        Catcher {
            label,
            saved_context: may_change.then_some(range.saved_context),
        }
    }

    /// Starts the handler, with the exception in the accumulator. Control must not fall into it.
    pub(super) fn begin_handler(&mut self, catcher: Catcher) {
        self.code.bind(catcher.label);
        if let Some(saved) = catcher.saved_context {
            self.code.copy(saved, Register::CONTEXT);
        }
    }

    pub(super) fn try_catch(
        &mut self,
        body: impl FnOnce(&mut Self),
        handler: impl FnOnce(&mut Self),
    ) {
        let (done, mark) = (self.code.label(), self.code.mark());
        let range = self.begin_protected();
        body(self);
        let catcher = self.end_protected(range);
        self.code.jump(done);
        self.begin_handler(catcher);
        self.code.release(mark);
        handler(self);
        self.code.bind(done);
    }

    /// The finaliser is emitted once. It is given the registers that say why it runs, and with what
    /// exception or return value, and may change them.
    pub(super) fn try_finally(
        &mut self,
        body: impl FnOnce(&mut Self),
        finalizer: impl FnOnce(&mut Self, Register, Register),
    ) {
        let mark = self.code.mark();
        let [token, value] = self.code.allocate_many();
        let [entry, done] = self.code.labels();
        let range = self.begin_protected();
        let exits = self.intercepting_exits(body);
        let catcher = self.end_protected(range);
        let falls_through = self.code.is_reachable();
        let enter = |this: &mut Self, reason: i32| {
            this.load_number(reason.into());
            this.code.jump(entry);
        };
        enter(self, FELL_THROUGH);
        for (reason, &(exit, label)) in (FIRST_EXIT..).zip(&exits) {
            self.code.bind(label);
            if exit == Exit::Return {
                self.code.store(value);
            }
            enter(self, reason);
        }
        self.begin_handler(catcher);
        self.code.store(value);
        enter(self, THREW);
        self.code.bind(entry);
        self.code.store(token);

        finalizer(self, token, value);

        let onward: Vec<_> = exits.iter().map(|_| Some(self.code.label())).collect();
        self.code.load(token);
        if falls_through {
            self.code.jump_unless(Condition::Truthy, done);
        }
        if !onward.is_empty() {
            self.code.switch(FIRST_EXIT, &onward);
        }
        self.code.load(value);
        self.emit(I::Rethrow {});
        for (&(exit, _), label) in exits.iter().zip(onward.into_iter().flatten()) {
            self.code.bind(label);
            if exit == Exit::Return {
                self.code.load(value);
            }
            self.exit(exit);
        }
        self.code.bind(done);
        self.code.release(mark);
    }
}
