//! The ways to compile an expression, and the kinds of expression that need no file of their own.

use super::functions::Naming;
use super::*;

impl Generator<'_, '_> {
    /// Leaves the expression's value in the accumulator.
    pub(super) fn value(&mut self, expression: Expr) {
        use ExpressionKind::*;
        let position = expression.position;
        if self.is_too_deep(position) {
            return;
        }
        let mark = self.code.mark();
        match expression.kind {
            Null => self.emit(I::LdaNull {}),
            Boolean(value) => self.load_boolean(value),
            Number(number) => self.load_number(number),
            BigInt(digits) => self.load_constant(self.bigint_constant(digits)),
            String(name) => self.load_name(name),
            RegExp { pattern, flags } => self.regular_expression(pattern, flags, position),
            Template(template) => self.template_string(template),
            TaggedTemplate { tag, template } => self.tagged_template(tag, template, position),
            Identifier(reference) | This(reference) | NewTarget(reference) => {
                self.code.at(position);
                self.load_reference(reference, false);
            }
            ImportMeta => self.call_runtime(RuntimeFunction::ImportMeta, &[]),
            ImportCall { specifier, options } => self.import_call(specifier, options, position),
            Array { elements, .. } => self.array_literal(elements),
            Object { properties, .. } => self.object_literal(properties),
            Hole => self.emit(I::LdaHole {}),
            Spread(_) => unreachable!("the list that it is in compiles a spread"),
            Function(function) => self.closure(function, Naming::None),
            Class(class) => self.class(class, Naming::None),
            Unary { operator, operand } => self.unary(expression, operator, operand),
            Update { .. } => self.update(expression, true),
            Binary { .. } => self.binary(expression),
            Logical { operator, .. } => self.logical(expression, operator),
            PrivateIn { name, object } => self.private_in(name, object, position),
            Conditional { .. } => self.conditional(expression, Self::value),
            Assign { target, value } => self.assign(target, value, position),
            CompoundAssign {
                operator,
                target,
                value,
            } => {
                self.compound_assign(operator, target, value, position);
            }
            LogicalAssign {
                operator,
                target,
                value,
            } => self.logical_assign(operator, target, value, position),
            Sequence(expressions) => {
                let last = self.all_but_last(expressions);
                self.value(last);
            }
            Member {
                object,
                key,
                optional,
            } => {
                let register = self.register(object);
                self.member(expression, register, object, key, optional);
            }
            SuperMember { this, home, key } => _ = self.super_member(this, home, key, position),
            Call {
                callee,
                arguments,
                form,
            } => self.call(callee, arguments, form, position),
            SuperCall(call) => self.super_call(call, position),
            New { callee, arguments } => self.new_expression(callee, arguments, position),
            OptionalChain(chain) => {
                self.optional_chain(I::LdaUndefined {}, |this| this.value(chain))
            }
            Yield(operand) => {
                match operand {
                    Some(operand) => self.value(operand),
                    None => self.emit(I::LdaUndefined {}),
                }
                self.code.at(position);
                self.yield_value();
            }
            YieldAll(operand) => {
                self.value(operand);
                self.code.at(position);
                self.yield_all(position);
            }
            Await(operand) => {
                self.value(operand);
                self.code.at(position);
                self.await_value();
            }
            NativeCall { name, arguments } => self.native_call(name, arguments, position),
        }
        self.code.release(mark);
    }

    /// As `value`, but an anonymous function or class is named.
    pub(super) fn named_value(&mut self, expression: Expr, naming: Naming) {
        match expression.kind {
            _ if self.is_too_deep(expression.position) => {}
            ExpressionKind::Function(function) => self.closure(function, naming),
            ExpressionKind::Class(class) => self.with_temporaries(|this| this.class(class, naming)),
            _ => self.value(expression),
        }
    }

    /// Gives a register that keeps the expression's value until the caller frees its temporaries.
    /// It may be a variable's own, so it must not be written.
    pub(super) fn register(&mut self, expression: Expr) -> Register {
        if let ExpressionKind::Identifier(reference) | ExpressionKind::This(reference) =
            expression.kind
            && let Some((register, may_change)) = self.plain_register(reference)
        {
            return if may_change {
                self.code.snapshot(register)
            } else {
                register
            };
        }
        self.value(expression);
        self.code.spill()
    }

    /// Evaluates an expression whose value nobody wants.
    pub(super) fn effect(&mut self, expression: Expr) {
        if self.is_too_deep(expression.position) {
            return;
        }
        match expression.kind {
            ExpressionKind::String(_) | ExpressionKind::Number(_) => {}
            ExpressionKind::Update { .. } => {
                self.with_temporaries(|this| this.update(expression, false))
            }
            ExpressionKind::Unary {
                operator: UnaryOperator::Not | UnaryOperator::Void,
                operand,
            } => {
                self.effect(operand);
            }
            ExpressionKind::Sequence(expressions) => {
                expressions.iter().for_each(|each| self.effect(each))
            }
            ExpressionKind::Conditional { .. } => self.conditional(expression, Self::effect),
            ExpressionKind::Logical {
                operator,
                left,
                right,
            } if operator != LogicalOperator::Coalesce => {
                let done = self.code.label();
                self.branch(left, operator == LogicalOperator::Or, done);
                self.effect(right);
                self.code.bind(done);
            }
            _ => self.value(expression),
        }
    }

    pub(super) fn all_but_last<'a>(&mut self, expressions: &[Expr<'a>]) -> Expr<'a> {
        let (last, others) = expressions.split_last().expect("a sequence is not empty");
        others.iter().for_each(|each| self.effect(each));
        last
    }

    fn conditional(&mut self, mut expression: Expr, compile: fn(&mut Self, Expr)) {
        let done = self.code.label();
        while let ExpressionKind::Conditional {
            test,
            consequent,
            alternate,
        } = expression.kind
        {
            let otherwise = self.code.label();
            self.branch(test, false, otherwise);
            compile(self, consequent);
            self.code.jump(done);
            self.code.bind(otherwise);
            expression = alternate;
        }
        compile(self, expression);
        self.code.bind(done);
    }

    /// Compiles a chain, which gives what `short_result` loads if it is cut short.
    pub(super) fn optional_chain(&mut self, short_result: I, chain: impl FnOnce(&mut Self)) {
        let [cut_short, done] = self.code.labels();
        // Both ways out must agree on which moves have been made.
        self.code.flush();
        let outer = self.chain_exit.replace(cut_short);
        self.with_temporaries(chain);
        self.chain_exit = outer;
        self.code.jump(done);
        self.code.bind(cut_short);
        self.emit(short_result);
        self.code.bind(done);
    }

    /// The `?.` after the value in `register`.
    pub(super) fn cut_short_if_nullish(&mut self, register: Register) {
        if let Some(exit) = self.chain_exit {
            self.code.load(register);
            self.code.jump_leaving_temporaries(Condition::Nullish, exit);
        }
    }

    /// The name of a property access, if it has a constant one that is not an array index.
    pub(super) fn constant_name(&self, key: MemberKey) -> Option<Name> {
        match key {
            MemberKey::Named(name) => Some(name),
            MemberKey::Computed(&Expression {
                kind: ExpressionKind::String(name),
                ..
            }) => self.unit.array_index(name).is_none().then_some(name),
            _ => None,
        }
    }

    /// Loads of one property from one variable that never changes can share their feedback.
    pub(super) fn slot_sharing(&self, object: Expr) -> Option<SlotKey> {
        let (ExpressionKind::Identifier(reference) | ExpressionKind::This(reference)) = object.kind
        else {
            return None;
        };
        let variable = self.scopes[reference].variable()?;
        (!self.scopes[variable].is_reassigned()).then_some(SlotKey::Receiver(variable))
    }

    /// Loads the property `access`, whose object is in `register`.
    pub(super) fn member(
        &mut self,
        access: Expr,
        register: Register,
        object: Expr,
        key: MemberKey,
        optional: bool,
    ) {
        if optional {
            self.cut_short_if_nullish(register);
        }
        self.code.at(access.position);
        match (self.constant_name(key), key) {
            (Some(name), _) | (_, MemberKey::Named(name)) => {
                self.get_named(register, Key::Name(name), self.slot_sharing(object));
            }
            (_, MemberKey::Computed(key)) => {
                self.value(key);
                self.code.at(access.position);
                self.get_keyed(register);
            }
            (_, MemberKey::Private(name)) => self.get_private(register, name),
        }
    }

    /// Loads `super.key`, and gives the register that holds `this`.
    pub(super) fn super_member(
        &mut self,
        this: ReferenceId,
        home: ReferenceId,
        key: MemberKey,
        position: u32,
    ) -> Register {
        self.code.at(position);
        self.load_static(this, false);
        let receiver = self.code.spill();
        self.with_temporaries(|generator| match generator.constant_name(key) {
            Some(name) => {
                generator.load_static(home, false);
                generator.emit(I::GetPrototype {});
                let kind = SlotKind::LoadNamed {
                    name: generator.name_constant(name),
                };
                generator
                    .code
                    .emit_with(kind, |slot| I::GetNamedFromSuper { receiver, slot });
            }
            None => {
                let place = generator.super_place(receiver, home, key);
                generator.code.at(position);
                generator.load_place(place);
            }
        });
        receiver
    }

    fn template_string(&mut self, template: &Template) {
        let texts = template
            .texts
            .iter()
            .map(|text| text.cooked.unwrap_or(Name::EMPTY));
        if template.substitutions.is_empty() {
            return texts.into_iter().for_each(|text| self.load_name(text));
        }
        let left = self.code.allocate();
        let slot = self.code.slot(SlotKind::Arithmetic);
        let mut is_first = true;
        let mut append = |this: &mut Self, load: &dyn Fn(&mut Self)| {
            if std::mem::take(&mut is_first) {
                return load(this);
            }
            this.code.store(left);
            load(this);
            this.emit(I::Add { left, slot });
        };
        for (index, text) in texts.enumerate() {
            if text != Name::EMPTY {
                append(self, &|this| this.load_name(text));
            }
            if let Some(substitution) = template.substitutions.get(index) {
                append(self, &|this| {
                    this.value(substitution);
                    this.code.at(substitution.position).emit(I::ToString {});
                });
            }
        }
    }

    fn import_call(&mut self, specifier: Expr, options: Option<Expr>, position: u32) {
        let mut arguments = self.code.list();
        self.value(specifier);
        self.code.append(&mut arguments);
        match options {
            Some(options) => self.value(options),
            None => self.emit(I::LdaUndefined {}),
        }
        self.code.append(&mut arguments);
        self.code.at(position).emit(I::CallRuntime {
            function: RuntimeFunction::DynamicImport,
            arguments,
        });
    }
}
