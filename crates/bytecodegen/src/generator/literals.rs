//! Array, object and regular expression literals.
//!
//! As much of a literal as can be goes into a template in the constant pool, so that the object is
//! made in one step with its final shape.

use std::sync::Arc;

use upshift_bytecode::ObjectTemplate;

use super::functions::Naming;
use super::*;

/// Templates nest no deeper, which bounds both the search for them and the runtime's recursion.
const MOST_TEMPLATE_DEPTH: u32 = 8;
/// Elements beyond these are appended one by one, to keep frames small.
const MOST_ELEMENTS_IN_REGISTERS: usize = 32;

/// A property key that has been evaluated.
#[derive(Clone, Copy)]
pub(super) enum EvaluatedKey {
    /// Not an array index.
    Name(Name),
    Register(Register),
}

impl EvaluatedKey {
    pub fn naming(self) -> Naming<'static> {
        match self {
            EvaluatedKey::Name(name) => Naming::Name(name),
            EvaluatedKey::Register(key) => Naming::Computed(key),
        }
    }
}

impl Generator<'_, '_> {
    pub(super) fn bigint_constant(&self, literal: Name) -> Constant {
        let text = self.unit.names.display(literal);
        let (radix, digits) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'o' | b'O', ..] => (8, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            _ => (10, &text[..]),
        };
        Constant::BigInt {
            digits: digits.into(),
            radix,
        }
    }

    pub(super) fn regular_expression(&mut self, pattern: Name, flags: Name, position: u32) {
        let (pattern, flags) = (self.name_constant(pattern), self.name_constant(flags));
        self.code
            .at(position)
            .emit_with(SlotKind::Literal, |slot| I::CreateRegExp {
                pattern,
                flags,
                slot,
            });
    }

    /// The expression as part of a template, if it can be one.
    fn template_value(&mut self, expression: Expr, depth: u32) -> Option<Constant> {
        Some(match expression.kind {
            ExpressionKind::Null => Constant::Null,
            ExpressionKind::Hole => Constant::Hole,
            ExpressionKind::String(name) => Constant::String(self.unit.text(name)),
            ExpressionKind::Array { elements, .. } => {
                Constant::Array(self.template_elements(elements, depth.checked_sub(1)?)?)
            }
            ExpressionKind::Object { properties, .. } => {
                let depth = depth.checked_sub(1)?;
                let names = self.template_names(properties);
                if names.len() < properties.len() {
                    return None;
                }
                let entries =
                    names
                        .into_iter()
                        .zip(properties)
                        .map(|(name, property)| match property {
                            Property::Value { value, .. } => {
                                let value = self.template_value(value, depth)?;
                                Some((self.unit.text(name), Some(value)))
                            }
                            _ => None,
                        });
                let properties = entries.collect::<Option<_>>()?;
                Constant::Object(Arc::new(ObjectTemplate {
                    properties,
                    further_properties: 0,
                }))
            }
            _ if self.is_undefined(expression) => Constant::Undefined,
            _ => match folding::boolean(expression) {
                Some(boolean) => Constant::Boolean(boolean),
                None => Constant::Number(folding::number(expression)?),
            },
        })
    }

    fn template_elements(&mut self, elements: &[Expr], depth: u32) -> Option<Arc<[Constant]>> {
        elements
            .iter()
            .map(|element| self.template_value(element, depth))
            .collect()
    }

    /// The names of the leading properties that a template can hold.
    fn template_names(&self, properties: &[Property]) -> Vec<Name> {
        let mut names = Vec::new();
        for property in properties.iter().take(ObjectTemplate::MOST_PROPERTIES) {
            let name = match *property {
                Property::Value {
                    key: PropertyKey::Named(name),
                    ..
                } => name,
                Property::Method {
                    key: PropertyKey::Named(name),
                    kind: MethodKind::Method,
                    home_scope,
                    ..
                } if !self.scopes[home_scope].needs_context() => name,
                _ => break,
            };
            if names.contains(&name) || self.unit.array_index(name).is_some() {
                break;
            }
            names.push(name);
        }
        names
    }

    pub(super) fn constant_array(&mut self, elements: Arc<[Constant]>) {
        let template = self.code.constant(Constant::Array(elements));
        self.code
            .emit_with(SlotKind::Literal, |slot| I::CreateConstantArray {
                template,
                slot,
            });
    }

    /// Also builds the argument list of a call with a spread.
    pub(super) fn array_literal(&mut self, elements: &[Expr]) {
        if !elements.is_empty()
            && let Some(constants) = self.template_elements(elements, MOST_TEMPLATE_DEPTH)
        {
            return self.constant_array(constants);
        }
        let is_plain = |element: &&Expr| {
            !matches!(
                element.kind,
                ExpressionKind::Hole | ExpressionKind::Spread(_)
            )
        };
        let leading = elements
            .iter()
            .take(MOST_ELEMENTS_IN_REGISTERS)
            .take_while(is_plain)
            .count();
        let (leading, others) = elements.split_at(leading);
        let mark = self.code.mark();
        let values = self.register_list(leading);
        self.code
            .emit_with(SlotKind::Literal, |slot| I::CreateArray { values, slot });
        self.code.release(mark);
        if others.is_empty() {
            return;
        }
        let array = self.code.spill();
        for element in others {
            if let ExpressionKind::Spread(iterable) = element.kind {
                self.value(iterable);
                self.code
                    .at(iterable.position)
                    .emit(I::AppendSpread { array });
            } else {
                self.value(element);
                self.emit(I::AppendElement { array });
            }
        }
        self.code.load(array);
        self.code.release(mark);
    }

    pub(super) fn object_literal(&mut self, properties: &[Property]) {
        let mark = self.code.mark();
        let created = if let Some(Property::Spread(source)) = properties.first() {
            self.value(source);
            self.code
                .at(source.position)
                .emit_with(SlotKind::Literal, |slot| I::CloneObject { slot });
            1
        } else {
            self.object_from_template(properties)
        };
        self.code.release(mark);
        if created < properties.len() {
            let object = self.code.spill();
            for property in &properties[created..] {
                self.with_temporaries(|this| this.define_property(object, property));
            }
            self.code.load(object);
            self.code.release(mark);
        }
    }

    /// Creates an object with the leading properties, and gives their number.
    fn object_from_template(&mut self, properties: &[Property]) -> usize {
        let names = self.template_names(properties);
        let mut values = self.code.list();
        let mut entries = Vec::with_capacity(names.len());
        for (&name, property) in names.iter().zip(properties) {
            let mut constant = None;
            match *property {
                Property::Value { value, .. } => {
                    constant = self.template_value(value, MOST_TEMPLATE_DEPTH);
                    if constant.is_none() {
                        self.named_value(value, Naming::Name(name));
                    }
                }
                Property::Method {
                    function,
                    home_scope,
                    ..
                } => {
                    self.in_scope(home_scope, |this| {
                        this.closure(function, Naming::Name(name))
                    });
                }
                _ => unreachable!("a template holds values and methods"),
            }
            if constant.is_none() {
                self.code.append(&mut values);
            }
            entries.push((self.unit.text(name), constant));
        }
        let further_properties = (properties.len() - names.len()) as u32;
        let template = ObjectTemplate {
            properties: entries.into(),
            further_properties,
        };
        let template = self.code.constant(Constant::Object(Arc::new(template)));
        self.code
            .emit_with(SlotKind::Literal, |slot| I::CreateObject {
                template,
                values,
                slot,
            });
        names.len()
    }

    fn define_property(&mut self, object: Register, property: &Property) {
        match *property {
            Property::Value { key, value } => {
                let key = self.evaluate_key(key);
                self.named_value(value, key.naming());
                self.define(object, key);
            }
            Property::Method {
                key,
                kind,
                function,
                home_scope,
            } => {
                let key = self.evaluate_key(key);
                self.in_scope(home_scope, |this| {
                    for variable in this.scopes.variables(home_scope) {
                        this.code.load(object);
                        this.initialize_variable(variable);
                    }
                    this.define_method(object, key, kind, function, true);
                });
            }
            Property::Prototype(value) => {
                self.apply_to_object(RuntimeFunction::SetLiteralPrototype, object, value);
            }
            Property::Spread(source) => {
                self.apply_to_object(RuntimeFunction::CopyDataProperties, object, source);
            }
        }
    }

    fn apply_to_object(&mut self, function: RuntimeFunction, object: Register, value: Expr) {
        let mut arguments = self.code.list();
        self.code.append_copy(&mut arguments, object);
        self.value(value);
        self.code.append(&mut arguments);
        self.code.at(value.position).emit(I::CallRuntime {
            function,
            arguments,
        });
    }

    /// Any register that it gives lasts until the caller frees its temporaries.
    pub(super) fn evaluate_key(&mut self, key: PropertyKey) -> EvaluatedKey {
        match key {
            PropertyKey::Named(name) => match self.unit.array_index(name) {
                Some(index) => self.load_number(index.into()),
                None => return EvaluatedKey::Name(name),
            },
            PropertyKey::Numeric(expression) | PropertyKey::Computed(expression) => {
                self.value(expression);
                if folding::smi(expression).is_none() {
                    self.code.at(expression.position).emit(I::ToPropertyKey {});
                }
            }
            PropertyKey::Private(variable) => self.load_variable(variable),
        }
        EvaluatedKey::Register(self.code.spill())
    }

    pub(super) fn load_key(&mut self, key: EvaluatedKey) {
        match key {
            EvaluatedKey::Name(name) => self.load_name(name),
            EvaluatedKey::Register(key) => self.code.load(key),
        }
    }

    /// Defines a data property with the value in the accumulator.
    pub(super) fn define(&mut self, object: Register, key: EvaluatedKey) {
        match key {
            EvaluatedKey::Name(name) => self.set_named(object, name, StoreMode::Define),
            EvaluatedKey::Register(key) => self.set_keyed(object, key, StoreMode::Define),
        }
    }

    /// Creates the closure of a method or accessor, named after `name` if that is known.
    pub(super) fn method_closure(
        &mut self,
        function: &Function,
        kind: MethodKind,
        name: Option<Name>,
    ) {
        let mut template = self.template(function);
        if let Some(name) = name {
            let prefixed = |prefix: &[u8]| {
                crate::unit::text_of(&[prefix, self.unit.names.bytes(name)].concat())
            };
            template.name = match kind {
                MethodKind::Getter => prefixed(b"get "),
                MethodKind::Setter => prefixed(b"set "),
                MethodKind::Method => self.unit.text(name),
            };
        }
        self.create_closure(template);
    }

    pub(super) fn define_method(
        &mut self,
        object: Register,
        key: EvaluatedKey,
        kind: MethodKind,
        method: &Function,
        is_enumerable: bool,
    ) {
        let name = if let EvaluatedKey::Name(name) = key {
            Some(name)
        } else {
            None
        };
        if name.is_some() && kind == MethodKind::Method && is_enumerable {
            self.method_closure(method, kind, name);
            return self.define(object, key);
        }
        let mut arguments = self.code.list();
        self.code.append_copy(&mut arguments, object);
        self.load_key(key);
        self.code.append(&mut arguments);
        self.method_closure(method, kind, name);
        self.code.append(&mut arguments);
        self.load_boolean(is_enumerable);
        self.code.append(&mut arguments);
        let function = match kind {
            MethodKind::Method => RuntimeFunction::DefineMethod,
            MethodKind::Getter => RuntimeFunction::DefineGetter,
            MethodKind::Setter => RuntimeFunction::DefineSetter,
        };
        self.code.at(method.header.span.start).emit(I::CallRuntime {
            function,
            arguments,
        });
    }
}
