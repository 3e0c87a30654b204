//! Calls of every kind: plain, method, `new`, `super`, `eval`, tagged templates and natives.

use std::sync::Arc;

use super::*;
use crate::EvalSite;

/// A function about to be called, and its `this` unless that is undefined.
#[derive(Clone, Copy)]
struct Callee {
    function: Register,
    receiver: Option<Register>,
}

fn has_spread(arguments: &[Expr]) -> bool {
    arguments
        .iter()
        .any(|argument| matches!(argument.kind, ExpressionKind::Spread(_)))
}

impl Generator<'_, '_> {
    /// Evaluates expressions into consecutive registers.
    pub(super) fn register_list(&mut self, expressions: &[Expr]) -> RegisterList {
        if let [only] = expressions {
            return RegisterList {
                first: self.register(only),
                count: 1,
            };
        }
        let mut list = self.code.list();
        self.append_all(&mut list, expressions);
        list
    }

    fn append_all(&mut self, list: &mut RegisterList, expressions: &[Expr]) {
        for expression in expressions {
            self.value(expression);
            self.code.append(list);
        }
    }

    /// The receiver is allocated last, so that the list of arguments can start with it.
    fn callee(&mut self, callee: Expr) -> Callee {
        match callee.kind {
            ExpressionKind::Member { .. } | ExpressionKind::SuperMember { .. } => {
                let function = self.code.allocate();
                let receiver = self.load_method(callee);
                self.code.store(function);
                Callee {
                    function,
                    receiver: Some(receiver),
                }
            }
            ExpressionKind::OptionalChain(chain)
                if matches!(chain.kind, ExpressionKind::Member { .. }) =>
            {
                let [function, receiver] = self.code.allocate_many();
                self.optional_chain(I::LdaUndefined {}, |this| {
                    let object = this.load_method(chain);
                    this.code.copy(object, receiver);
                });
                self.code.store(function);
                Callee {
                    function,
                    receiver: Some(receiver),
                }
            }
            ExpressionKind::Identifier(reference) if self.scopes[reference].is_dynamic => {
                let [function, receiver] = self.code.allocate_many();
                self.code.at(callee.position);
                self.with_temporaries(|this| {
                    let base = this.find_binding_object(reference, Some(receiver));
                    this.load_dynamic(reference, base, false);
                });
                self.code.store(function);
                Callee {
                    function,
                    receiver: Some(receiver),
                }
            }
            _ => Callee {
                function: self.register(callee),
                receiver: None,
            },
        }
    }

    /// Loads a property, and gives the register of the `this` that a call of it would have.
    fn load_method(&mut self, access: Expr) -> Register {
        match access.kind {
            ExpressionKind::Member {
                object,
                key,
                optional,
            } => {
                let receiver = self.register(object);
                self.member(access, receiver, object, key, optional);
                receiver
            }
            ExpressionKind::SuperMember { this, home, key } => {
                self.super_member(this, home, key, access.position)
            }
            _ => unreachable!("a property access"),
        }
    }

    pub(super) fn call(&mut self, callee: Expr, arguments: &[Expr], form: CallForm, position: u32) {
        let callee = self.callee(callee);
        match form {
            CallForm::Plain => {}
            CallForm::Optional => self.cut_short_if_nullish(callee.function),
            CallForm::MaybeDirectEval if arguments.is_empty() => {}
            CallForm::MaybeDirectEval => return self.eval_call(callee, arguments, position),
        }
        self.call_with(callee, arguments, position);
    }

    fn call_with(&mut self, target: Callee, arguments: &[Expr], position: u32) {
        if has_spread(arguments) {
            let receiver = self.receiver_register(target);
            self.array_literal(arguments);
            return self.call_with_array(target.function, receiver, position);
        }
        if arguments.len() > 2 {
            let mut list = self.argument_list(target);
            self.append_all(&mut list, arguments);
            return self.call_with_list(target, list, position);
        }
        let first = arguments.first().map(|argument| self.register(argument));
        let second = arguments.get(1).map(|argument| self.register(argument));
        let callee = target.function;
        self.code.at(position).emit_with(SlotKind::Call, |slot| {
            match (target.receiver, first, second) {
                (None, None, _) => I::Call0 { callee, slot },
                (None, Some(first), None) => I::Call1 {
                    callee,
                    first,
                    slot,
                },
                (None, Some(first), Some(second)) => I::Call2 {
                    callee,
                    first,
                    second,
                    slot,
                },
                (Some(receiver), None, _) => I::CallMethod0 {
                    callee,
                    receiver,
                    slot,
                },
                (Some(receiver), Some(first), None) => I::CallMethod1 {
                    callee,
                    receiver,
                    first,
                    slot,
                },
                (Some(receiver), Some(first), Some(second)) => I::CallMethod2 {
                    callee,
                    receiver,
                    first,
                    second,
                    slot,
                },
            }
        });
    }

    /// A list for the arguments, which starts with the receiver if there is one.
    fn argument_list(&mut self, callee: Callee) -> RegisterList {
        match callee.receiver {
            Some(receiver) => self.code.list_starting_with(receiver),
            None => self.code.list(),
        }
    }

    fn receiver_register(&mut self, callee: Callee) -> Register {
        callee.receiver.unwrap_or_else(|| {
            self.emit(I::LdaUndefined {});
            self.code.spill()
        })
    }

    fn call_with_list(&mut self, target: Callee, arguments: RegisterList, position: u32) {
        let callee = target.function;
        self.code
            .at(position)
            .emit_with(SlotKind::Call, |slot| match target.receiver {
                Some(_) => I::CallMethod {
                    callee,
                    arguments,
                    slot,
                },
                None => I::Call {
                    callee,
                    arguments,
                    slot,
                },
            });
    }

    fn call_with_array(&mut self, callee: Register, receiver: Register, position: u32) {
        self.code
            .at(position)
            .emit_with(SlotKind::Call, |slot| I::CallWithArray {
                callee,
                receiver,
                slot,
            });
    }

    /// If the callee is `eval`, the runtime swaps it for the compiled code, and that gets called.
    fn eval_call(&mut self, target: Callee, arguments: &[Expr], position: u32) {
        let resolve = |this: &mut Self, source: Register| {
            let outer = this.scopes.describe(this.scope, this.unit.names);
            this.load_constant(Constant::Scope(Arc::new(EvalSite {
                outer,
                is_strict: this.is_strict,
            })));
            let arguments = [target.function, source, this.code.spill()].map(Argument::Register);
            this.code.at(position);
            this.call_runtime(RuntimeFunction::ResolveEval, &arguments);
            this.code.spill()
        };
        if has_spread(arguments) {
            let receiver = self.receiver_register(target);
            self.array_literal(arguments);
            let array = self.code.spill();
            self.emit(I::LdaZero {});
            self.get_iterated_element(array);
            let present = self.code.label();
            self.code.jump_unless(Condition::Hole, present);
            self.emit(I::LdaUndefined {});
            self.code.bind(present);
            let source = self.code.spill();
            let function = resolve(self, source);
            self.code.load(array);
            self.call_with_array(function, receiver, position);
        } else {
            let mut list = self.argument_list(target);
            let source = list.get(list.count);
            self.append_all(&mut list, arguments);
            let function = resolve(self, source);
            self.call_with_list(Callee { function, ..target }, list, position);
        }
    }

    pub(super) fn tagged_template(&mut self, tag: Expr, template: &Template, position: u32) {
        let callee = self.callee(tag);
        let mut list = self.argument_list(callee);
        let pieces = template.texts.iter();
        let pieces = pieces.map(|text| {
            (
                text.cooked.map(|it| self.unit.text(it)),
                self.unit.text(text.raw),
            )
        });
        let strings = self.code.constant(Constant::Template(pieces.collect()));
        self.code
            .emit_with(SlotKind::Literal, |slot| I::GetTemplateObject {
                template: strings,
                slot,
            });
        self.code.append(&mut list);
        self.append_all(&mut list, template.substitutions);
        self.call_with_list(callee, list, position);
    }

    pub(super) fn new_expression(&mut self, callee: Expr, arguments: &[Expr], position: u32) {
        let callee = self.register(callee);
        self.construct(callee, callee, arguments, position);
    }

    fn construct(
        &mut self,
        callee: Register,
        new_target: Register,
        arguments: &[Expr],
        position: u32,
    ) {
        if has_spread(arguments) {
            self.array_literal(arguments);
            self.code.at(position);
            return self.construct_with_array(callee, new_target);
        }
        let receiver = self.code.allocate();
        let mut list = RegisterList {
            first: receiver,
            count: 1,
        };
        self.append_all(&mut list, arguments);
        let slot = self.code.at(position).slot(SlotKind::Construct);
        self.emit(I::CreateReceiver {
            callee,
            new_target,
            slot,
        });
        self.code.store(receiver);
        self.emit(I::Construct {
            callee,
            new_target,
            arguments: list,
            slot,
        });
        self.emit(I::SelectConstructed { receiver });
    }

    /// Constructs with the array of arguments in the accumulator.
    pub(super) fn construct_with_array(&mut self, callee: Register, new_target: Register) {
        let array = self.code.spill();
        let slot = self.code.slot(SlotKind::Construct);
        self.emit(I::CreateReceiver {
            callee,
            new_target,
            slot,
        });
        let receiver = self.code.spill();
        self.code.load(array);
        self.emit(I::ConstructWithArray {
            callee,
            new_target,
            receiver,
            slot,
        });
        self.emit(I::SelectConstructed { receiver });
    }

    pub(super) fn super_call(&mut self, call: &SuperCall, position: u32) {
        self.with_temporaries(|this| {
            this.load_static(call.active_function, false);
            this.emit(I::GetPrototype {});
            let parent = this.code.spill();
            this.load_static(call.new_target, false);
            let new_target = this.code.spill();
            this.construct(parent, new_target, call.arguments, position);
        });
        let instance = self.code.spill();
        if let Some(this) = self.scopes[call.this].variable() {
            let unbound = self.code.label();
            self.load_variable(this);
            self.code.jump_if(Condition::Hole, unbound);
            self.throw_reference_error("Super constructor may only be called once");
            self.code.bind(unbound);
            self.code.load(instance);
            self.initialize_variable(this);
        }
        self.initialize_instance(instance, self.scopes[call.fields].variable());
        self.code.load(instance);
    }

    pub(super) fn native_call(&mut self, name: Name, arguments: &[Expr], position: u32) {
        let index = arguments
            .get(1)
            .and_then(|it| u32::try_from(folding::smi(it)?).ok());
        match (self.unit.names.bytes(name), arguments, index) {
            (b"LoadField", &[object, _], Some(index)) => {
                let object = self.register(object);
                self.emit(I::LoadField { object, index });
            }
            (b"StoreField", &[object, _, value], Some(index)) => {
                let object = self.register(object);
                self.value(value);
                self.emit(I::StoreField { object, index });
            }
            (b"HasInstanceType", &[value, _], Some(instance_type)) => {
                self.value(value);
                self.emit(I::TestInstanceType { instance_type });
            }
            (b"IsObject", &[value], _) => {
                let [is_object, done] = self.code.labels();
                self.value(value);
                self.code.jump_if_object(is_object);
                self.emit(I::LdaFalse {});
                self.code.jump(done);
                self.code.bind(is_object);
                self.emit(I::LdaTrue {});
                self.code.bind(done);
            }
            (b"Call", &[function, receiver, ref rest @ ..], _) => {
                let function = self.register(function);
                let receiver = Some(self.register(receiver));
                self.call_with(Callee { function, receiver }, rest, position);
            }
            (b"Resume", &[callee, generator], _) => {
                let (callee, new_target) = (self.register(callee), self.register(generator));
                let mut arguments = self.code.list();
                self.emit(I::LdaUndefined {});
                self.code.append(&mut arguments);
                let make = |slot| I::Construct {
                    callee,
                    new_target,
                    arguments,
                    slot,
                };
                self.code.at(position).emit_with(SlotKind::Construct, make);
            }
            (b"Define", &[object, key, value], _) => {
                let (object, key) = (self.register(object), self.register(key));
                self.value(value);
                self.code.at(position);
                self.set_keyed(object, key, StoreMode::Define);
            }
            _ => {
                let mut list = self.code.list();
                self.load_name(name);
                self.code.append(&mut list);
                self.append_all(&mut list, arguments);
                let function = RuntimeFunction::CallIntrinsic;
                self.code.at(position).emit(I::CallRuntime {
                    function,
                    arguments: list,
                });
            }
        }
    }
}
