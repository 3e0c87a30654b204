//! Assignments and updates, and the places that they read and write.

use super::patterns::Binds;
use super::*;

/// A target whose object and key have been evaluated.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Variable(ReferenceId),
    /// A variable that the object in `base` shadows, unless that is undefined.
    Dynamic {
        reference: ReferenceId,
        base: Register,
    },
    Named {
        object: Register,
        name: Name,
        sharing: Option<SlotKey>,
    },
    Keyed {
        object: Register,
        key: Register,
    },
    Private {
        object: Register,
        name: ReferenceId,
    },
    Super {
        receiver: Register,
        start: Register,
        key: Register,
    },
    /// A call, which has already thrown.
    Invalid,
}

impl Generator<'_, '_> {
    /// Evaluates a target. Its registers last until the caller frees its temporaries.
    pub(super) fn place(&mut self, target: Expr) -> Place {
        match target.kind {
            ExpressionKind::Identifier(reference) if self.scopes[reference].is_dynamic => {
                Place::Dynamic {
                    reference,
                    base: self.find_binding_object(reference, None),
                }
            }
            ExpressionKind::Identifier(reference) => Place::Variable(reference),
            ExpressionKind::Member { object, key, .. } => {
                let sharing = self.slot_sharing(object);
                let object = self.register(object);
                match (self.constant_name(key), key) {
                    (Some(name), _) | (_, MemberKey::Named(name)) => Place::Named {
                        object,
                        name,
                        sharing,
                    },
                    (_, MemberKey::Computed(key)) => Place::Keyed {
                        object,
                        key: self.register(key),
                    },
                    (_, MemberKey::Private(name)) => Place::Private { object, name },
                }
            }
            ExpressionKind::SuperMember { this, home, key } => {
                self.code.at(target.position);
                self.load_static(this, false);
                let receiver = self.code.spill();
                self.super_place(receiver, home, key)
            }
            _ => {
                self.effect(target);
                self.throw_reference_error("Invalid left-hand side in assignment");
                Place::Invalid
            }
        }
    }

    pub(super) fn super_place(
        &mut self,
        receiver: Register,
        home: ReferenceId,
        key: MemberKey,
    ) -> Place {
        self.member_key(key);
        let key = self.code.spill();
        self.load_static(home, false);
        self.emit(I::GetPrototype {});
        Place::Super {
            receiver,
            start: self.code.spill(),
            key,
        }
    }

    /// Evaluates a target that is read and then written, and loads its value. A key is converted
    /// once for both, after the object has been checked.
    fn place_with_value(&mut self, target: Expr) -> Place {
        let mut place = self.place(target);
        self.code.at(target.position);
        let needs_conversion = matches!(
            target.kind,
            ExpressionKind::Member { key: MemberKey::Computed(key), .. }
            | ExpressionKind::SuperMember { key: MemberKey::Computed(key), .. }
                if !folding::is_primitive(key)
        );
        if let Place::Keyed { object, key }
        | Place::Super {
            start: object, key, ..
        } = &mut place
            && needs_conversion
        {
            self.code.load(*object);
            let guard = self.code.begin_guard(Condition::Nullish);
            self.code.load(*key);
            self.get_keyed(*object);
            self.emit(I::Throw {});
            self.code.end_guard(guard);
            self.code.load(*key);
            self.emit(I::ToPropertyKey {});
            *key = self.code.spill();
        }
        self.load_place(place);
        place
    }

    pub(super) fn load_place(&mut self, place: Place) {
        match place {
            Place::Variable(reference) => self.load_static(reference, false),
            Place::Dynamic { reference, base } => self.load_dynamic(reference, base, false),
            Place::Named {
                object,
                name,
                sharing,
            } => self.get_named(object, Key::Name(name), sharing),
            Place::Keyed { object, key } => {
                self.code.load(key);
                self.get_keyed(object);
            }
            Place::Private { object, name } => self.get_private(object, name),
            Place::Super {
                receiver,
                start,
                key,
            } => {
                let arguments = [receiver, start, key].map(Argument::Register);
                self.call_runtime(RuntimeFunction::GetFromSuper, &arguments);
            }
            Place::Invalid => {}
        }
    }

    /// Assigns the accumulator, and preserves it.
    pub(super) fn store_place(&mut self, place: Place) {
        let mode = self.assignment_mode();
        match place {
            Place::Variable(reference) => self.assign_static(reference),
            Place::Dynamic { reference, base } => self.assign_dynamic(reference, base),
            Place::Named {
                object,
                name,
                sharing,
            } => {
                let kind = SlotKind::StoreNamed {
                    name: self.name_constant(name),
                    mode,
                };
                let slot = self.code.shared_slot(kind, sharing);
                self.emit(I::SetNamed { object, slot });
            }
            Place::Keyed { object, key } => self.set_keyed(object, key, mode),
            Place::Private { object, name } => self.set_private(object, name),
            Place::Super {
                receiver,
                start,
                key,
            } => self.with_temporaries(|this| {
                let value = this.code.spill();
                let [receiver, start, key, stored] =
                    [receiver, start, key, value].map(Argument::Register);
                let arguments = [
                    receiver,
                    start,
                    key,
                    stored,
                    Argument::Boolean(this.is_strict),
                ];
                this.call_runtime(RuntimeFunction::SetOnSuper, &arguments);
                this.code.load(value);
            }),
            Place::Invalid => {}
        }
    }

    pub(super) fn assign(&mut self, target: Expr, value: Expr, position: u32) {
        if target.is_pattern() {
            self.value(value);
            let value = self.code.spill();
            self.destructure(target, Binds::Assigning);
            return self.code.load(value);
        }
        let place = self.place(target);
        self.named_value(value, self.naming_after(target));
        self.code.at(position);
        self.store_place(place);
    }

    pub(super) fn compound_assign(
        &mut self,
        operator: BinaryOperator,
        target: Expr,
        value: Expr,
        position: u32,
    ) {
        let place = self.place_with_value(target);
        self.operate_on_accumulator(operator, value, position);
        self.store_place(place);
    }

    pub(super) fn logical_assign(
        &mut self,
        operator: LogicalOperator,
        target: Expr,
        value: Expr,
        position: u32,
    ) {
        let done = self.code.label();
        let place = self.place_with_value(target);
        self.short_circuit(operator, done);
        self.named_value(value, self.naming_after(target));
        self.code.at(position);
        self.store_place(place);
        self.code.bind(done);
    }

    pub(super) fn update(&mut self, expression: Expr, wants_value: bool) {
        let ExpressionKind::Update {
            increment,
            prefix,
            target,
        } = expression.kind
        else {
            unreachable!("an update");
        };
        let place = self.place_with_value(target);
        let slot = self.code.at(expression.position).slot(SlotKind::Arithmetic);
        let old = (wants_value && !prefix).then(|| {
            self.emit(I::ToNumeric { slot });
            self.code.spill()
        });
        self.emit(if increment {
            I::Increment { slot }
        } else {
            I::Decrement { slot }
        });
        self.store_place(place);
        if let Some(old) = old {
            self.code.load(old);
        }
    }
}
