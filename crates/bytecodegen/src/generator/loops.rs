//! Loops. Each has one header and one `JumpLoop`, which `continue` reaches by jumping forwards.

use super::control::{Exit, JumpKind};
use super::iteration::Iterator;
use super::patterns::Binds;
use super::*;

impl Generator<'_, '_> {
    /// Repeats what `body` emits, until that jumps out.
    pub(super) fn repeat(&mut self, position: u32, body: impl FnOnce(&mut Self)) {
        let entry = self.code.label();
        self.code.flush();
        self.code.bind(entry);
        let header = self.code.begin_loop();
        let dispatch = self.begin_loop_dispatch();
        self.loop_depth += 1;
        self.with_temporaries(body);
        self.loop_depth -= 1;
        self.code.at(position).jump_loop(header);
        self.end_loop_dispatch(dispatch, entry);
    }

    fn loop_body(&mut self, body: &Statement, names: &[Name]) {
        self.with_target(JumpKind::Continue, names, |this, _| this.statement(body));
    }

    pub(super) fn while_loop(
        &mut self,
        test: Expr,
        body: &Statement,
        names: &[Name],
        position: u32,
    ) {
        self.with_target(JumpKind::Break, &[], |this, end| {
            this.repeat(position, |this| {
                this.branch(test, false, end);
                this.loop_body(body, names);
            });
        });
    }

    pub(super) fn do_while_loop(
        &mut self,
        body: &Statement,
        test: Expr,
        names: &[Name],
        position: u32,
    ) {
        self.with_target(JumpKind::Break, &[], |this, end| {
            this.repeat(position, |this| {
                this.loop_body(body, names);
                this.branch(test, false, end);
            });
        });
    }

    #[inline(never)]
    pub(super) fn for_loop(&mut self, each: &For, names: &[Name], position: u32) {
        let scope = &self.scopes[each.scope];
        let copies_variables = scope.needs_context()
            && matches!(
                each.initializer.map(|statement| statement.kind),
                Some(StatementKind::Declaration(Declaration {
                    kind: DeclarationKind::Let,
                    ..
                }))
            );
        // Closures keep the variables of the turn that made them.
        let next_turn = |this: &mut Self| {
            if copies_variables {
                this.contexts_created += 1;
                this.emit(I::CloneContext {
                    slots: scope.slot_count,
                });
                this.code.store(Register::CONTEXT);
            }
        };
        let run = |this: &mut Self| {
            match each.initializer.map(|statement| statement.kind) {
                Some(StatementKind::Declaration(declaration)) => this.declaration(&declaration),
                Some(StatementKind::Expression(expression)) => this.effect(expression),
                _ => {}
            }
            if each.initializer_has_closures {
                next_turn(this);
            }
            this.with_target(JumpKind::Break, &[], |this, end| {
                this.repeat(position, |this| {
                    if let Some(test) = each.test {
                        this.branch(test, false, end);
                    }
                    this.loop_body(&each.body, names);
                    next_turn(this);
                    if let Some(update) = each.update {
                        this.effect(update);
                    }
                });
            });
        };
        self.in_scope(each.scope, |this| {
            this.with_disposal(each.initializer.as_slice(), run)
        });
    }

    #[inline(never)]
    pub(super) fn for_each_loop(&mut self, each: &ForEach, names: &[Name], position: u32) {
        if each.binding.initializer.is_some() {
            self.declaration(&Declaration {
                kind: DeclarationKind::Var,
                bindings: &[each.binding],
            });
        }
        if each.subject_sees_scope {
            self.in_scope(each.scope, |this| this.value(each.subject));
        } else {
            self.value(each.subject);
        }
        self.code.at(each.subject.position);
        self.with_target(JumpKind::Break, &[], |this, end| match each.iteration {
            Iteration::In => this.for_in(each, names, position, end),
            Iteration::Of | Iteration::AwaitOf => this.for_of(each, names, position, end),
        });
    }

    /// One turn of the loop, for the value in the accumulator.
    fn turn(&mut self, each: &ForEach, names: &[Name]) {
        let target = each.binding.target;
        let binds = Binds::of(each.declaration);
        let scopes = self.scopes;
        let is_quiet = !scopes[each.scope].needs_context()
            && scopes
                .variables(each.scope)
                .all(|variable| !scopes[variable].needs_hole)
            && !each.declaration.is_some_and(disposal::is_using)
            && (target.is_pattern() || self.is_plain_target(target, binds));
        // Unless nothing disturbs the accumulator on the way, the value waits in a register.
        let value = (!is_quiet).then(|| self.code.spill());
        self.with_target(JumpKind::Continue, names, |this, _| {
            this.in_scope(each.scope, |this| {
                this.with_resources(each.declaration.into_iter(), |this| {
                    this.bind_element(target, None, binds, |this| {
                        value.into_iter().for_each(|value| this.code.load(value));
                        if let Some(kind) = each.declaration {
                            this.register_resource(kind, target.position);
                        }
                    });
                    this.statement(&each.body);
                });
            });
        });
    }

    fn for_in(&mut self, each: &ForEach, names: &[Name], position: u32, end: Label) {
        let [object, keys, index] = self.code.allocate_many();
        self.code.jump_if(Condition::Nullish, end);
        self.emit(I::ToObject {});
        self.code.store(object);
        self.emit(I::ForInKeys {});
        self.code.store(keys);
        self.emit(I::LdaSmi { value: -1 });
        self.code.store(index);
        self.repeat(position, |this| {
            let deleted = this.code.label();
            this.advance_index(index);
            this.emit(I::ForInNext { object, keys });
            this.code.jump_if(Condition::Hole, end);
            this.code.jump_if(Condition::Undefined, deleted);
            this.turn(each, names);
            this.code.bind(deleted);
        });
    }

    fn for_of(&mut self, each: &ForEach, names: &[Name], position: u32, end: Label) {
        let iterator = match each.iteration {
            Iteration::AwaitOf => self.open_async_iterator(),
            _ => self.open_iterator_or_array(),
        };
        let mut leaving = None;
        // The handler comes after the loop, so this register must outlast it.
        let saved_context = self.code.allocate();
        self.repeat(position, |this| {
            this.code.at(each.binding.target.position);
            this.step(&iterator, end, true);
            let range = this.begin_protected_in(saved_context);
            let exits = this.intercepting_exits(|this| this.turn(each, names));
            leaving = Some((this.end_protected(range), exits));
        });
        let Some((catcher, exits)) = leaving else {
            return;
        };
        self.code.at(position);
        self.begin_handler(catcher);
        self.close_and_rethrow(&iterator);
        for (exit, label) in exits {
            self.code.bind(label);
            self.close_and_exit(&iterator, exit);
        }
    }

    fn close_and_exit(&mut self, iterator: &Iterator, exit: Exit) {
        self.with_temporaries(|this| {
            let value = (exit == Exit::Return).then(|| this.code.spill());
            this.close_iterator(iterator);
            value.into_iter().for_each(|value| this.code.load(value));
            this.exit(exit);
        });
    }
}
