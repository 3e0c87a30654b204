//! Statements other than loops.

use super::control::{Exit, JumpKind};
use super::functions::Naming;
use super::patterns::Binds;
use super::*;

/// A `switch` gets a jump table from this many cases on, if they are integers that lie close.
const FEWEST_TABLE_CASES: usize = 3;
const MOST_TABLE_ENTRIES_PER_CASE: usize = 12;

impl Generator<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    /// All the statements of the scope that has just been entered.
    pub(super) fn scope_statements(&mut self, statements: &[Statement]) {
        self.hoist_functions(statements);
        self.with_disposal(statements, |this| this.statements(statements));
    }

    fn block(&mut self, block: &Block) {
        self.in_scope(block.scope, |this| this.scope_statements(block.statements));
    }

    pub(super) fn statement(&mut self, statement: &Statement) {
        self.labelled_statement(statement, &[]);
    }

    fn labelled_statement(&mut self, statement: &Statement, names: &[Name]) {
        use StatementKind::*;
        if !self.code.is_reachable() || self.is_too_deep(statement.position) {
            return;
        }
        let mark = self.code.mark();
        self.code.at(statement.position);
        if matches!(
            statement.kind,
            If { .. }
                | While { .. }
                | DoWhile { .. }
                | For(_)
                | ForEach(_)
                | Switch(_)
                | Try(_)
                | With { .. }
        ) {
            self.reset_completion();
        }
        match statement.kind {
            Empty | Debugger => {}
            Expression(expression) => match self.completion {
                Some(completion) => {
                    self.value(expression);
                    self.code.store(completion);
                }
                None => self.effect(expression),
            },
            Declaration(declaration) => self.declaration(&declaration),
            Function {
                variable, hoisted, ..
            } => {
                if let Some(hoisted) = hoisted.and_then(|hoisted| self.scopes[hoisted].variable()) {
                    self.copy_to_hoisted(variable, hoisted);
                }
            }
            Block(block) => self.block(&block),
            If {
                test,
                consequent,
                alternate,
            } => self.if_statement(test, consequent, alternate),
            While { test, body } => self.while_loop(test, body, names, statement.position),
            DoWhile { body, test } => self.do_while_loop(body, test, names, statement.position),
            For(each) => self.for_loop(each, names, statement.position),
            ForEach(each) => self.for_each_loop(each, names, statement.position),
            Switch(switch) => self.switch_statement(switch),
            Labelled { label, body } => {
                let names = [names, &[label]].concat();
                self.with_target(JumpKind::LabelledBreak, &[label], |this, _| {
                    this.labelled_statement(body, &names);
                });
            }
            Break(name) => self.break_or_continue(false, name),
            Continue(name) => self.break_or_continue(true, name),
            Return(value) => self.return_statement(value),
            Throw(value) => {
                self.value(value);
                self.code.at(statement.position).emit(I::Throw {});
            }
            Try(statement) => self.try_statement(statement),
            With {
                object,
                scope,
                body,
            } => self.with_statement(object, scope, body),
        }
        self.code.release(mark);
    }

    fn reset_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.emit(I::LdaUndefined {});
            self.code.store(completion);
        }
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        let binds = Binds::of(Some(declaration.kind));
        for &Binding {
            target,
            initializer,
        } in declaration.bindings
        {
            self.bind_element(target, None, binds, |this| {
                match initializer {
                    Some(value) => this.named_value(value, this.naming_after(target)),
                    None => this.emit(I::LdaUndefined {}),
                }
                this.register_resource(declaration.kind, target.position);
            });
        }
    }

    /// The name that an anonymous function gets from being assigned to `target`.
    pub(super) fn naming_after<'a>(&self, target: Expr<'a>) -> Naming<'a> {
        match target.kind {
            ExpressionKind::Identifier(reference) if !target.parenthesized.get() => {
                Naming::Name(self.scopes[reference].name)
            }
            ExpressionKind::Member { .. } => Naming::AssignedTo(target),
            _ => Naming::None,
        }
    }

    fn if_statement<'a>(
        &mut self,
        mut test: Expr<'a>,
        mut consequent: &Statement<'a>,
        mut alternate: Option<&Statement<'a>>,
    ) {
        let done = self.code.label();
        // A chain of `else if` is a loop here, however long it is.
        loop {
            let otherwise = self.code.label();
            self.branch(test, false, otherwise);
            self.statement(consequent);
            if alternate.is_some() {
                self.code.jump(done);
            }
            self.code.bind(otherwise);
            match alternate {
                Some(&Statement {
                    kind:
                        StatementKind::If {
                            test: t,
                            consequent: c,
                            alternate: a,
                        },
                    ..
                }) => {
                    (test, consequent, alternate) = (t, c, a);
                }
                Some(last) => break self.statement(last),
                None => break,
            }
        }
        self.code.bind(done);
    }

    fn return_statement(&mut self, value: Option<Expr>) {
        match value {
            Some(value) => {
                self.value(value);
                if self.is_async_generator() {
                    self.await_value();
                }
            }
            None => self.emit(I::LdaUndefined {}),
        }
        self.exit(Exit::Return);
    }

    #[inline(never)]
    fn with_statement(&mut self, object: Expr, scope: ScopeId, body: &Statement) {
        self.value(object);
        self.emit(I::ToObject {});
        let object = self.code.spill();
        self.in_scope(scope, |this| {
            this.code.load(object);
            this.store_slot(scope, this.scopes[scope].extension_slot());
            this.statement(body);
        });
    }

    #[inline(never)]
    fn switch_statement(&mut self, switch: &Switch) {
        let mark = self.code.mark();
        let value = self.register(switch.discriminant);
        let declares_nothing = self.scopes.variables(switch.scope).next().is_none();
        self.in_scope(switch.scope, |this| {
            for case in switch.cases {
                this.hoist_functions(case.statements);
            }
            this.with_target(JumpKind::Break, &[], |this, end| {
                let labels: Vec<_> = switch.cases.iter().map(|_| this.code.label()).collect();
                let cases = switch.cases.iter().zip(labels.iter().copied());
                let tests: Vec<_> = cases
                    .clone()
                    .filter_map(|(case, label)| Some((case.test?, label)))
                    .collect();
                if let Some((first, table)) = this.jump_table(&tests) {
                    this.code.load(value);
                    if declares_nothing {
                        // Then a deferred copy of the value need never be made.
                        this.code.release(mark);
                    }
                    this.code.switch(first, &table);
                } else {
                    this.compare_cases(value, &tests);
                }
                let default = cases.clone().find(|(case, _)| case.test.is_none());
                this.code.jump(default.map_or(end, |(_, label)| label));
                for (case, label) in cases {
                    this.code.bind(label);
                    this.statements(case.statements);
                }
            });
        });
    }

    fn compare_cases(&mut self, left: Register, tests: &[(Expr, Label)]) {
        // All the comparisons see the same value.
        let slot = self.code.slot(SlotKind::Compare);
        for &(test, label) in tests {
            self.value(test);
            self.emit(I::TestStrictEqual { left, slot });
            self.code.jump_if(Condition::Truthy, label);
        }
    }

    fn jump_table(&self, tests: &[(Expr, Label)]) -> Option<(i32, Vec<Option<Label>>)> {
        let cases: Vec<_> = tests
            .iter()
            .map(|&(test, _)| folding::smi(test))
            .collect::<Option<_>>()?;
        let first = *cases.iter().min()?;
        let length = cases.iter().max()?.abs_diff(first) as usize + 1;
        if cases.len() < FEWEST_TABLE_CASES || length > cases.len() * MOST_TABLE_ENTRIES_PER_CASE {
            return None;
        }
        let mut table = vec![None; length];
        for (case, &(_, label)) in cases.iter().zip(tests) {
            table[case.abs_diff(first) as usize].get_or_insert(label);
        }
        Some((first, table))
    }

    #[inline(never)]
    fn try_statement(&mut self, statement: &Try) {
        let body = |this: &mut Self| match &statement.catch {
            Some(catch) => this.try_catch(
                |this| this.block(&statement.block),
                |this| this.catch(catch),
            ),
            None => this.block(&statement.block),
        };
        let Some(finally) = &statement.finally else {
            return body(self);
        };
        self.try_finally(body, |this, _, _| {
            // A `finally` block gives the statement its value only by leaving early.
            let saved = this
                .completion
                .map(|completion| (this.code.snapshot(completion), completion));
            this.reset_completion();
            this.block(finally);
            if let Some((saved, completion)) = saved {
                this.code.copy(saved, completion);
            }
        });
    }

    fn catch(&mut self, catch: &Catch) {
        let exception = catch.parameter.map(|target| (target, self.code.spill()));
        self.reset_completion();
        self.in_scope(catch.scope, |this| {
            if let Some((target, exception)) = exception {
                this.bind_element(target, None, Binds::Initializing, |this| {
                    this.code.load(exception)
                });
            }
            this.block(&catch.block);
        });
    }
}
