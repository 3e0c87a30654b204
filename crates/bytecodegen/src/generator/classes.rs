//! Classes, their fields, and private members.
//!
//! A private field's name is a symbol in the class's context. Private methods and accessors are
//! kept in that context too, not on instances; an instance shows that it has them by a *brand*, one
//! private property for the whole class.

use upshift_bytecode as bytecode;
use upshift_syntax::scope::{INSTANCE_BRAND_SLOT, STATIC_BRAND_SLOT, Variable};

use super::functions::{Naming, synthetic_template};
use super::literals::EvaluatedKey;
use super::*;

fn brand_slot(is_static: bool) -> u32 {
    if is_static {
        STATIC_BRAND_SLOT
    } else {
        INSTANCE_BRAND_SLOT
    }
}

fn has_brand(class: &Class, statics: bool) -> bool {
    class.members.iter().any(|member| {
        matches!(*member, ClassMember::Method { key: PropertyKey::Private(_), is_static, .. } if is_static == statics)
    })
}

/// The slot of a private accessor's setter, which follows its getter's.
fn setter_slot(accessor: &Variable) -> u32 {
    let Location::Context(slot) = accessor.location else {
        unreachable!("private names live in contexts");
    };
    slot + 1
}

impl<'u> Generator<'_, 'u> {
    #[inline(never)]
    pub(super) fn class(&mut self, class: &Class, naming: Naming) {
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        let naming = class.name.map_or(naming, Naming::Name);
        let [constructor, parent] = self.code.allocate_many();
        self.in_scope(class.scope, |this| {
            match class.heritage {
                Some(heritage) => this.value(heritage),
                None => this.emit(I::LdaHole {}),
            }
            this.code.store(parent);
            this.in_scope(class.body_scope, |this| {
                this.class_body(class, naming, constructor)
            });
        });
        self.code.load(constructor);
        self.is_strict = was_strict;
    }

    /// The register after `constructor` holds the superclass.
    fn class_body(&mut self, class: &Class, naming: Naming, constructor: Register) {
        self.create_private_names(class);
        self.constructor_closure(class, naming);
        self.code.store(constructor);
        let arguments = RegisterList {
            first: constructor,
            count: 2,
        };
        let position = class
            .heritage
            .map_or(class.span.start, |heritage| heritage.position);
        self.code.at(position).emit(I::CallRuntime {
            function: RuntimeFunction::DefineClass,
            arguments,
        });
        let prototype = arguments.get(1);
        self.code.store(prototype);
        for member in class.members {
            self.with_temporaries(|this| this.class_member(member, constructor, prototype));
        }
        let scopes = self.scopes;
        for variable in scopes.variables(class.body_scope) {
            match scopes[variable].name {
                Name::INSTANCE_HOME => self.code.load(prototype),
                Name::STATIC_HOME => self.code.load(constructor),
                Name::CLASS_FIELDS => self.initializer_closure(class, false),
                _ => continue,
            }
            self.initialize_variable(variable);
        }
        if let Some(binding) = class.binding {
            self.code.load(constructor);
            self.initialize_variable(binding);
        }
        let initializes_class = |member: &ClassMember| match member {
            ClassMember::Field(field) => field.is_static,
            other => matches!(other, ClassMember::StaticBlock(_)),
        };
        if has_brand(class, true) || class.members.iter().any(initializes_class) {
            self.initializer_closure(class, true);
            self.code.at(class.span.start);
            self.call_accumulator(constructor, None);
        }
    }

    fn create_private_names(&mut self, class: &Class) {
        let scopes = self.scopes;
        for id in scopes.variables(class.body_scope) {
            if scopes[id].kind == VariableKind::PrivateField {
                self.call_runtime(
                    RuntimeFunction::CreatePrivateName,
                    &[Argument::Name(scopes[id].name)],
                );
                self.initialize_variable(id);
            }
        }
        for is_static in [false, true]
            .into_iter()
            .filter(|&is_static| has_brand(class, is_static))
        {
            let description = Argument::Name(class.name.unwrap_or(Name::CLASS));
            self.call_runtime(RuntimeFunction::CreatePrivateName, &[description]);
            self.store_slot(class.body_scope, brand_slot(is_static));
        }
    }

    fn constructor_closure(&mut self, class: &Class, naming: Naming) {
        let mut template = match class.constructor {
            Some(constructor) => self.template(constructor),
            None => self.default_constructor(class),
        };
        template.source = class.span.start..class.span.end;
        let fields = class
            .members
            .iter()
            .filter(|member| matches!(member, ClassMember::Field(it) if !it.is_static));
        template.expected_properties += fields.count() as u32 + u32::from(has_brand(class, false));
        if let Naming::Name(name) = naming {
            template.name = self.function_name(name);
        }
        self.create_closure(template);
        if let Naming::Computed(key) = naming {
            self.name_after_key(key);
        }
    }

    fn default_constructor(&mut self, class: &Class) -> bytecode::FunctionTemplate {
        let scopes = self.scopes;
        let fields = scopes
            .variables(class.body_scope)
            .find(|&id| scopes[id].name == Name::CLASS_FIELDS);
        let mut inner = Generator::new(self.unit, class.body_scope, true, class.span.start);
        inner.emit(I::ThrowIfNotConstructing {});
        let mut kind = bytecode::FunctionKind::BaseConstructor;
        if class.heritage.is_some() {
            kind = bytecode::FunctionKind::DerivedConstructor;
            inner.code.load(Register::CLOSURE);
            inner.emit(I::GetPrototype {});
            let parent = inner.code.spill();
            inner.emit(I::CreateRestArray { first: 0 });
            inner.construct_with_array(parent, Register::NEW_TARGET);
            inner.code.store(Register::THIS);
        }
        inner.initialize_instance(Register::THIS, fields);
        inner.code.load(Register::THIS);
        inner.emit(I::Return {});
        synthetic_template(kind, bytecode::FunctionBody::Compiled(inner.finish(0)))
    }

    /// Runs the class's instance initialiser, if it has one.
    pub(super) fn initialize_instance(&mut self, instance: Register, fields: Option<VariableId>) {
        if let Some(fields) = fields {
            self.load_variable(fields);
            self.call_accumulator(instance, None);
        }
    }

    fn class_member(&mut self, member: &ClassMember, constructor: Register, prototype: Register) {
        match *member {
            ClassMember::Method {
                key: PropertyKey::Private(id),
                kind,
                function,
                ..
            } => {
                let variable = &self.scopes[id];
                self.method_closure(function, kind, Some(variable.name));
                match kind {
                    MethodKind::Setter => self.store_slot(variable.scope, setter_slot(variable)),
                    _ => self.initialize_variable(id),
                }
            }
            ClassMember::Method {
                key,
                kind,
                is_static,
                function,
            } => {
                let key = self.evaluate_key(key);
                self.define_method(
                    if is_static { constructor } else { prototype },
                    key,
                    kind,
                    function,
                    false,
                );
            }
            ClassMember::Field(&Field {
                key,
                key_variable: Some(variable),
                ..
            }) => {
                let key = self.evaluate_key(key);
                self.load_key(key);
                self.initialize_variable(variable);
            }
            ClassMember::Field(_) | ClassMember::StaticBlock(_) => {}
        }
    }

    /// Creates the method that gives an instance, or the class itself, its brand and its fields.
    fn initializer_closure(&mut self, class: &Class, statics: bool) {
        let mut inner = Generator::new(self.unit, class.body_scope, true, class.span.start);
        if has_brand(class, statics) {
            inner.with_temporaries(|this| {
                this.load_slot(class.body_scope, brand_slot(statics), true);
                let brand = this.code.spill();
                this.emit(I::LdaTrue {});
                this.set_keyed(Register::THIS, brand, StoreMode::Define);
            });
        }
        for member in class.members {
            match member {
                ClassMember::Field(field) if field.is_static == statics => {
                    inner.with_temporaries(|this| this.initialize_field(field));
                }
                ClassMember::StaticBlock(block) if statics => {
                    inner.in_initializer(block.scope, |this| {
                        this.scope_statements(block.statements)
                    });
                }
                _ => {}
            }
        }
        inner.emit(I::LdaUndefined {});
        inner.emit(I::Return {});
        let body = bytecode::FunctionBody::Compiled(inner.finish(0));
        let mut template = synthetic_template(bytecode::FunctionKind::Method, body);
        template.inferred_name = if statics {
            "<static_initializer>"
        } else {
            "<instance_members_initializer>"
        }
        .into();
        template.source = class.span.start..class.span.end;
        self.create_closure(template);
    }

    fn in_initializer(&mut self, scope: ScopeId, generate: impl FnOnce(&mut Self)) {
        self.in_scope(scope, |this| {
            this.scopes
                .variables(scope)
                .for_each(|variable| this.bind_from_frame(variable));
            generate(this);
        });
    }

    fn initialize_field(&mut self, field: &Field) {
        let key = match field.key_variable {
            Some(variable) => {
                self.load_variable(variable);
                EvaluatedKey::Register(self.code.spill())
            }
            None => self.evaluate_key(field.key),
        };
        let naming = match field.key {
            PropertyKey::Private(variable) => Naming::Name(self.scopes[variable].name),
            _ => key.naming(),
        };
        match field.initializer {
            Some((scope, value)) => {
                self.in_initializer(scope, |this| this.named_value(value, naming))
            }
            None => self.emit(I::LdaUndefined {}),
        }
        self.code.at(field.position);
        self.define(Register::THIS, key);
    }

    fn private_variable(&self, name: ReferenceId) -> &'u Variable {
        &self.scopes[self.scopes[name]
            .variable()
            .expect("the parser checks private names")]
    }

    /// Loads the key whose presence on an object means that it has the private member.
    fn load_private_key(&mut self, name: ReferenceId) {
        let variable = self.private_variable(name);
        match variable.kind {
            VariableKind::PrivateMethod { is_static }
            | VariableKind::PrivateAccessor { is_static, .. } => {
                self.load_slot(variable.scope, brand_slot(is_static), true);
            }
            _ => self.load_static(name, false),
        }
    }

    pub(super) fn private_in(&mut self, name: ReferenceId, object: Expr, position: u32) {
        let object = self.register(object);
        self.load_private_key(name);
        self.code.at(position);
        self.test_has(object);
    }

    pub(super) fn get_private(&mut self, object: Register, name: ReferenceId) {
        let variable = self.private_variable(name);
        self.load_private_key(name);
        self.get_keyed(object);
        match variable.kind {
            VariableKind::PrivateMethod { .. } => self.load_static(name, false),
            VariableKind::PrivateAccessor {
                has_getter: true, ..
            } => {
                self.load_static(name, false);
                self.call_accumulator(object, None);
            }
            VariableKind::PrivateAccessor { .. } => {
                let name = self.unit.names.display(variable.name);
                self.throw_type_error(&format!("'{name}' was defined without a getter"));
            }
            _ => {}
        }
    }

    /// Assigns the accumulator, and preserves it.
    pub(super) fn set_private(&mut self, object: Register, name: ReferenceId) {
        let variable = self.private_variable(name);
        let mark = self.code.mark();
        let value = self.code.spill();
        self.load_private_key(name);
        if variable.kind == VariableKind::PrivateField {
            let key = self.code.spill();
            self.code.load(value);
            self.set_keyed(object, key, StoreMode::Strict);
            return self.code.release(mark);
        }
        self.get_keyed(object);
        let name = self.unit.names.display(variable.name);
        match variable.kind {
            VariableKind::PrivateAccessor {
                has_setter: true, ..
            } => {
                self.load_slot(variable.scope, setter_slot(variable), true);
                self.call_accumulator(object, Some(value));
                self.code.load(value);
            }
            VariableKind::PrivateAccessor { .. } => {
                self.throw_type_error(&format!("'{name}' was defined without a setter"));
            }
            _ => self.throw_type_error(&format!("Private method '{name}' is not writable")),
        }
        self.code.release(mark);
    }
}
