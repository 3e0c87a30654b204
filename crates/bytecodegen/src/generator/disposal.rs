//! `using` and `await using`.
//!
//! A scope's resources are known from its text, so they need no list at run time: each has two
//! registers, and one `finally` disposes of those that were reached, last first.

use upshift_syntax::scope::Disposal;

use super::control::THREW;
use super::*;

#[derive(Clone, Copy)]
pub(super) struct Resource {
    value: Register,
    /// Undefined until the declaration has run, and null if its value was null or undefined.
    method: Register,
    is_async: bool,
}

pub(super) fn is_using(kind: DeclarationKind) -> bool {
    matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing)
}

impl Generator<'_, '_> {
    /// Runs `body`, then disposes of what `statements`, those of the current scope, declare.
    pub(super) fn with_disposal(&mut self, statements: &[Statement], body: impl FnOnce(&mut Self)) {
        let kinds = statements
            .iter()
            .flat_map(|statement| match statement.kind {
                StatementKind::Declaration(it) => std::iter::repeat_n(it.kind, it.bindings.len()),
                _ => std::iter::repeat_n(DeclarationKind::Var, 0),
            });
        self.with_resources(kinds, body);
    }

    /// `kinds` has an entry for each binding that the current scope declares, in order.
    pub(super) fn with_resources(
        &mut self,
        kinds: impl Iterator<Item = DeclarationKind>,
        body: impl FnOnce(&mut Self),
    ) {
        if self.scopes[self.scope].disposal == Disposal::None {
            return body(self);
        }
        self.emit(I::LdaUndefined {});
        let allocate = |kind| {
            let [value, method] = self.code.allocate_many();
            self.code.store(method);
            Resource {
                value,
                method,
                is_async: kind == DeclarationKind::AwaitUsing,
            }
        };
        let mut resources: Vec<_> = kinds.filter(|&kind| is_using(kind)).map(allocate).collect();
        resources.reverse();
        let outer = std::mem::replace(&mut self.resources, resources.clone());
        self.try_finally(body, |this, token, error| {
            this.dispose(&resources, token, error)
        });
        self.resources = outer;
    }

    /// If `kind` is a `using`, takes the accumulator for the next resource, and preserves it.
    pub(super) fn register_resource(&mut self, kind: DeclarationKind, position: u32) {
        let Some(Resource {
            value,
            method,
            is_async,
        }) = self.resources.pop_if(|_| is_using(kind))
        else {
            return;
        };
        let [absent, done] = self.code.labels();
        self.code.at(position).store(value);
        self.code.jump_if(Condition::Nullish, absent);
        let arguments = [Argument::Register(value), Argument::Boolean(is_async)];
        self.call_runtime(RuntimeFunction::GetDisposeMethod, &arguments);
        self.code.jump(done);
        self.code.bind(absent);
        self.emit(I::LdaNull {});
        self.code.bind(done);
        self.code.store(method);
        self.code.load(value);
    }

    /// DisposeResources. An `await using` of nothing still owes one `await`, unless another awaits.
    fn dispose(&mut self, resources: &[Resource], token: Register, error: Register) {
        let [needs_await, has_awaited] = self.code.allocate_many();
        let mut may_owe_await = false;
        self.emit(I::LdaFalse {});
        self.code.store(needs_await);
        self.code.store(has_awaited);
        for &Resource {
            value,
            method,
            is_async,
        } in resources
        {
            let [present, done] = self.code.labels();
            self.code.load(method);
            self.code.jump_unless(Condition::Nullish, present);
            if is_async {
                self.code.jump_if(Condition::Undefined, done);
                self.emit(I::LdaTrue {});
                self.code.store(needs_await);
            }
            self.code.jump(done);
            self.code.bind(present);
            if may_owe_await && !is_async {
                self.pay_owed_await(needs_await, has_awaited);
            }
            may_owe_await |= is_async;
            let call = |this: &mut Self| {
                this.code.load(method);
                this.call_accumulator(value, None);
                if is_async {
                    this.code.store(value);
                    this.emit(I::LdaTrue {});
                    this.code.store(has_awaited);
                    this.code.load(value);
                    this.await_value();
                }
            };
            self.try_catch(call, |this| this.record_disposal_error(token, error));
            self.code.bind(done);
        }
        if may_owe_await {
            self.pay_owed_await(needs_await, has_awaited);
        }
    }

    fn pay_owed_await(&mut self, needs_await: Register, has_awaited: Register) {
        let done = self.code.label();
        self.code.load(needs_await);
        self.code.jump_unless(Condition::Truthy, done);
        self.code.load(has_awaited);
        self.code.jump_if(Condition::Truthy, done);
        self.code.store(needs_await);
        self.emit(I::LdaUndefined {});
        self.await_value();
        self.code.bind(done);
    }

    /// Makes the exception in the accumulator the outcome, suppressing any earlier one.
    fn record_disposal_error(&mut self, token: Register, error: Register) {
        self.with_temporaries(|this| {
            let (latest, first) = (this.code.spill(), this.code.label());
            this.jump_unless_equal(token, THREW, first);
            let arguments = [Argument::Register(latest), Argument::Register(error)];
            this.call_runtime(RuntimeFunction::CreateSuppressedError, &arguments);
            this.code.store(latest);
            this.code.bind(first);
            this.code.copy(latest, error);
            this.emit(I::LdaSmi { value: THREW });
            this.code.store(token);
        });
    }
}
