//! Destructuring, and giving a value to any target that a declaration or pattern can have.

use super::iteration::Iterator;
use super::literals::EvaluatedKey;
use super::*;

/// What writing to an identifier in a pattern means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binds {
    /// It ends the variable's dead zone, and cannot fail.
    Initializing,
    Assigning,
}

impl Binds {
    pub fn of(declaration: Option<DeclarationKind>) -> Binds {
        match declaration {
            None | Some(DeclarationKind::Var) => Binds::Assigning,
            Some(_) => Binds::Initializing,
        }
    }
}

/// The target of an element of a pattern, and its default.
fn split_default(element: Expr<'_>) -> (Expr<'_>, Option<Expr<'_>>) {
    match element.kind {
        ExpressionKind::Assign { target, value } => (target, Some(value)),
        _ => (element, None),
    }
}

impl Generator<'_, '_> {
    /// Evaluates `target`, then lets `load` fetch its value, applies the default, and writes it.
    pub(super) fn bind_element(
        &mut self,
        target: Expr,
        default: Option<Expr>,
        binds: Binds,
        load: impl FnOnce(&mut Self),
    ) {
        let mark = self.code.mark();
        let place = (binds == Binds::Assigning && !target.is_pattern()).then(|| self.place(target));
        load(self);
        if let Some(default) = default {
            let done = self.code.label();
            self.code.jump_unless(Condition::Undefined, done);
            self.named_value(default, self.naming_after(target));
            self.code.bind(done);
        }
        self.code.at(target.position);
        match (place, target.kind) {
            (Some(place), _) => self.store_place(place),
            (None, ExpressionKind::Identifier(reference)) => {
                if let Some(variable) = self.scopes[reference].variable() {
                    self.initialize_variable(variable);
                }
            }
            _ => self.destructure(target, binds),
        }
        self.code.release(mark);
    }

    /// Whether `target` is a variable that can be written with no code run and nothing thrown.
    pub(super) fn is_plain_target(&self, target: Expr, binds: Binds) -> bool {
        let ExpressionKind::Identifier(id) = target.kind else {
            return false;
        };
        let reference = &self.scopes[id];
        binds == Binds::Initializing
            || self.own_variable(id).is_some_and(|variable| {
                !reference.is_dynamic
                    && !reference.needs_hole_check
                    && !self.scopes[variable].kind.is_immutable()
            })
    }

    /// Takes the value in the accumulator apart.
    pub(super) fn destructure(&mut self, pattern: Expr, binds: Binds) {
        if self.is_too_deep(pattern.position) {
            return;
        }
        self.code.at(pattern.position);
        self.with_temporaries(|this| match pattern.kind {
            ExpressionKind::Object { properties, .. } => this.object_pattern(properties, binds),
            ExpressionKind::Array { elements, .. } => {
                let is_plain = |element: &Expr| {
                    matches!(element.kind, ExpressionKind::Hole)
                        || this.is_plain_target(element, binds)
                };
                if elements.iter().all(is_plain) {
                    this.plain_array_pattern(elements, binds);
                } else {
                    this.array_pattern(elements, binds, pattern.position);
                }
            }
            _ => unreachable!("the parser checks targets"),
        });
    }

    fn object_pattern(&mut self, properties: &[Property], binds: Binds) {
        let object = self.code.spill();
        // Reading a property checks the object, and does so in time if nothing can run before it.
        let is_checked_by_read = matches!(
            properties.first(),
            Some(&Property::Value { key: PropertyKey::Named(_), value })
                if self.is_plain_target(split_default(value).0, binds)
        );
        if !is_checked_by_read {
            let guard = self.code.begin_guard(Condition::Nullish);
            if let Some(&Property::Value {
                key: PropertyKey::Named(name),
                value,
            }) = properties.first()
            {
                // The read throws the error that names the property.
                self.code.at(value.span.start);
                self.get(object, name);
            }
            self.throw_type_error("Cannot destructure a value that is null or undefined.");
            self.code.end_guard(guard);
        }
        let has_rest = matches!(properties.last(), Some(Property::Spread(_)));
        // For a rest property: its new object, the source, and the keys to leave out.
        let mut copying = self.code.list();
        if has_rest {
            self.code.append_copy(&mut copying, object);
            self.code.append_copy(&mut copying, object);
        }
        for property in properties {
            let (key, element) = match *property {
                Property::Value { key, value } => (key, value),
                Property::Prototype(value) => (PropertyKey::Named(Name::PROTO), value),
                Property::Spread(target) => {
                    self.bind_element(target, None, binds, |this| this.rest_object(copying));
                    continue;
                }
                Property::Method { .. } => unreachable!("the parser checks targets"),
            };
            let mark = self.code.mark();
            let mut key = self.evaluate_key(key);
            if has_rest {
                self.load_key(key);
                self.code.release(mark);
                let register = self.code.append(&mut copying);
                if let EvaluatedKey::Register(_) = key {
                    key = EvaluatedKey::Register(register);
                }
            }
            let (target, default) = split_default(element);
            self.bind_element(target, default, binds, |this| {
                this.code.at(target.span.start);
                match key {
                    EvaluatedKey::Name(name) => this.get(object, name),
                    EvaluatedKey::Register(key) => {
                        this.code.load(key);
                        this.get_keyed(object);
                    }
                }
            });
            if !has_rest {
                self.code.release(mark);
            }
        }
    }

    fn rest_object(&mut self, arguments: RegisterList) {
        self.object_literal(&[]);
        self.code.store(arguments.first);
        self.emit(I::CallRuntime {
            function: RuntimeFunction::CopyDataProperties,
            arguments,
        });
        self.code.load(arguments.first);
    }

    /// A pattern such as `[a, , b]`. Only the iterator can throw, so there is no handler, and
    /// arrays get straight-line code of their own.
    fn plain_array_pattern(&mut self, elements: &[Expr], binds: Binds) {
        let is_wanted = |element: Expr| !matches!(element.kind, ExpressionKind::Hole);
        let write = |this: &mut Self, element: Expr| {
            if is_wanted(element) {
                this.bind_element(element, None, binds, |_| {});
            }
        };
        let array = self.code.spill();
        let [is_array, done] = self.code.labels();
        self.code
            .emit_with(SlotKind::Branch, |slot| I::TestFastIterable { slot });
        self.code.jump_if(Condition::Truthy, is_array);

        self.code.load(array);
        let iterator = self.open_iterator();
        let exhausted: Vec<_> = elements.iter().map(|_| self.code.label()).collect();
        for (&element, &label) in elements.iter().zip(&exhausted) {
            self.step(&iterator, label, is_wanted(element));
            write(self, element);
        }
        self.close_iterator(&iterator);
        self.code.jump(done);
        for (&element, &label) in elements.iter().zip(&exhausted) {
            self.code.bind(label);
            self.emit(I::LdaUndefined {});
            write(self, element);
        }
        self.code.jump(done);

        self.code.bind(is_array);
        for (index, &element) in (0u32..)
            .zip(elements)
            .filter(|(_, element)| is_wanted(element))
        {
            let present = self.code.label();
            self.load_number(index.into());
            self.get_iterated_element(array);
            self.code.jump_unless(Condition::Hole, present);
            self.emit(I::LdaUndefined {});
            self.code.bind(present);
            write(self, element);
        }
        self.code.bind(done);
    }

    fn array_pattern(&mut self, elements: &[Expr], binds: Binds, position: u32) {
        let iterator = self.open_iterator_or_array();
        // True once the iterator is exhausted, and while it runs: one that throws is not closed.
        let is_done = self.code.allocate();
        self.set_flag(is_done, false);
        let range = self.begin_protected();
        // A `yield` in a default can be told to return.
        let exits = self.intercepting_exits(|this| {
            for &element in elements {
                match element.kind {
                    ExpressionKind::Hole => this.next_element(&iterator, is_done, false),
                    ExpressionKind::Spread(target) => {
                        this.bind_element(target, None, binds, |this| {
                            this.remaining_elements(&iterator, is_done, position);
                        })
                    }
                    _ => {
                        let (target, default) = split_default(element);
                        let load = |this: &mut Self| this.next_element(&iterator, is_done, true);
                        this.bind_element(target, default, binds, load);
                    }
                }
            }
        });
        let catcher = self.end_protected(range);
        let [close, rethrow] = self.code.labels();
        self.code.at(position).jump(close);

        self.begin_handler(catcher);
        let pending = self.code.allocate();
        self.code.store(pending);
        self.code.load(is_done);
        self.code.jump_if(Condition::Truthy, rethrow);
        self.code.load(pending);
        self.close_and_rethrow(&iterator);
        self.code.bind(rethrow);
        self.code.load(pending);
        self.emit(I::Rethrow {});

        for (exit, label) in exits {
            self.code.bind(label);
            self.code.store(pending);
            self.close_unless_done(&iterator, is_done);
            self.code.load(pending);
            self.exit(exit);
        }
        self.code.bind(close);
        self.close_unless_done(&iterator, is_done);
    }

    fn close_unless_done(&mut self, iterator: &Iterator, is_done: Register) {
        let after = self.code.label();
        self.code.load(is_done);
        self.code.jump_if(Condition::Truthy, after);
        self.close_iterator(iterator);
        self.code.bind(after);
    }

    fn set_flag(&mut self, flag: Register, value: bool) {
        self.load_boolean(value);
        self.code.store(flag);
    }

    fn next_element(&mut self, iterator: &Iterator, is_done: Register, wants_value: bool) {
        let [exhausted, done] = self.code.labels();
        self.code.load(is_done);
        self.code.jump_if(Condition::Truthy, exhausted);
        self.set_flag(is_done, true);
        self.step(iterator, exhausted, wants_value);
        self.with_temporaries(|this| {
            let value = this.code.spill();
            this.set_flag(is_done, false);
            this.code.load(value);
        });
        self.code.jump(done);
        self.code.bind(exhausted);
        self.emit(I::LdaUndefined {});
        self.code.bind(done);
    }

    fn remaining_elements(&mut self, iterator: &Iterator, is_done: Register, position: u32) {
        let done = self.code.label();
        self.array_literal(&[]);
        let array = self.code.spill();
        self.code.load(is_done);
        self.code.jump_if(Condition::Truthy, done);
        self.set_flag(is_done, true);
        self.repeat(position, |this| {
            this.step(iterator, done, true);
            this.emit(I::AppendElement { array });
        });
        self.code.bind(done);
        self.code.load(array);
    }
}
