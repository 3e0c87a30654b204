//! Classes and their members.

use super::literals::{Modifiers, starts_property_key};
use super::*;
use crate::ast::*;
use crate::scope::{FunctionFacts, Redeclared, STATIC_BRAND_SLOT, VariableId, VariableKind};

impl<'a> Parser<'a, '_, '_> {
    #[inline(never)]
    pub(super) fn class_expression(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let name = self.class_name(false)?;
        self.class_tail(start, name)
    }

    pub(super) fn class_name(&mut self, is_required: bool) -> Parse<Option<(Name, Span)>> {
        if !is_required && matches!(self.kind(), TokenKind::LeftBrace | TokenKind::Extends) {
            return Ok(None);
        }
        let was_strict = std::mem::replace(&mut self.context.is_strict, true);
        let name = self.binding_name()?;
        self.context.is_strict = was_strict;
        Ok(Some(name))
    }

    /// Parses a class from after its name.
    pub(super) fn class_tail(&mut self, start: u32, name: Option<(Name, Span)>) -> Parse<Expr<'a>> {
        self.check_stack()?;
        let (outer, outer_cover_error) = (self.context, self.cover_error.take());
        self.context.is_strict = true;
        let scope = self.open_scope(ScopeKind::Block);
        let binding = name.map(|(name, span)| self.scopes.add(name, VariableKind::Const, span));
        let heritage = if self.eat(TokenKind::Extends) {
            Some(self.left_hand_side()?)
        } else {
            None
        };
        self.report_cover_error()?;

        let body_scope = self.open_scope(ScopeKind::Members);
        let body_start = self.start();
        self.expect(TokenKind::LeftBrace)?;
        let mut constructor = None;
        let mut members = self.list();
        while !self.eat(TokenKind::RightBrace) {
            if self.eat(TokenKind::Semicolon) {
                continue;
            }
            match self.class_member(heritage.is_some())? {
                ClassMember::Method { function, .. }
                    if matches!(function.header.kind, FunctionKind::Constructor { .. }) =>
                {
                    if constructor.replace(function).is_some() {
                        let message = "A class may only have one constructor";
                        return Err(self.fail(function.header.span, message));
                    }
                }
                member => members.push(member),
            }
        }
        if members.iter().any(ClassMember::initializes_instances) {
            self.scopes
                .add_captured(Name::CLASS_FIELDS, VariableKind::Implicit, Span::default());
        }
        self.close_scope();
        // Of the body, only computed keys can run before the class's name is bound.
        if !members.iter().any(ClassMember::has_computed_key) {
            self.scopes.initialize_from(None, body_start);
        }
        self.close_scope();
        (self.context, self.cover_error) = (outer, outer_cover_error);
        let class = self.arena.alloc(Class {
            name: name.map(|(name, _)| name),
            span: self.span_from(start),
            scope,
            binding,
            heritage,
            body_scope,
            constructor,
            members: members.into_bump_slice(),
        });
        Ok(self.node(start, ExpressionKind::Class(class)))
    }

    fn class_member(&mut self, is_derived: bool) -> Parse<ClassMember<'a>> {
        let is_static = self.at_word(Name::STATIC) && {
            let next = self.lexer.peek().kind;
            matches!(next, TokenKind::Star | TokenKind::LeftBrace) || starts_property_key(next)
        };
        if is_static {
            self.advance();
            if self.at(TokenKind::LeftBrace) {
                let (scope, statements) = self.initializer(true, true, Self::braced_statements)?;
                return Ok(ClassMember::StaticBlock(Block { scope, statements }));
            }
        }
        let modifiers = self.modifiers();
        let token = self.token();
        let key = if self.eat(TokenKind::PrivateName) {
            PropertyKey::Private(self.declare_private(token, &modifiers, is_static)?)
        } else {
            self.property_key()?
        };
        let name = if let PropertyKey::Named(name) = key {
            name
        } else {
            Name::EMPTY
        };
        if is_static && name == Name::PROTOTYPE {
            let message = "Classes may not have a static property named 'prototype'";
            return Err(self.fail(token.span(), message));
        }
        if !modifiers.any() && !self.at(TokenKind::LeftParen) {
            if name == Name::CONSTRUCTOR {
                let message = "Classes may not have a field named 'constructor'";
                return Err(self.fail(token.span(), message));
            }
            return self.field(key, token.start, is_static);
        }
        let kind = modifiers.kind;
        let mut function_kind = FunctionKind::Method { kind, is_static };
        if name == Name::CONSTRUCTOR && !is_static {
            if modifiers.any() {
                let message = match modifiers {
                    Modifiers {
                        is_generator: true, ..
                    } => "Class constructor may not be a generator",
                    Modifiers { is_async: true, .. } => {
                        "Class constructor may not be an async method"
                    }
                    _ => "Class constructor may not be an accessor",
                };
                return Err(self.fail(token.span(), message));
            }
            function_kind = FunctionKind::Constructor { is_derived };
        }
        let function = self.function(modifiers.function_start(function_kind))?;
        Ok(ClassMember::Method {
            key,
            kind,
            is_static,
            function,
        })
    }

    /// Declares the private name `token`, which has just been read.
    fn declare_private(
        &mut self,
        token: Token,
        modifiers: &Modifiers,
        is_static: bool,
    ) -> Parse<VariableId> {
        let (name, span) = (token.name, token.span());
        if name == Name::PRIVATE_CONSTRUCTOR {
            return Err(self.fail(span, "Classes may not have a field named '#constructor'"));
        }
        let accessor = |has_getter, has_setter| VariableKind::PrivateAccessor {
            is_static,
            has_getter,
            has_setter,
        };
        let (kind, partner) = match modifiers.kind {
            MethodKind::Getter => (accessor(true, false), Some(accessor(false, true))),
            MethodKind::Setter => (accessor(false, true), Some(accessor(true, false))),
            _ if self.at(TokenKind::LeftParen) => (VariableKind::PrivateMethod { is_static }, None),
            _ => (VariableKind::PrivateField, None),
        };
        if kind != VariableKind::PrivateField {
            self.scopes.scope().slot_count = STATIC_BRAND_SLOT + 1;
        }
        match self.scopes.own(name) {
            None => Ok(self.scopes.add_captured(name, kind, span)),
            Some(id) if Some(self.scopes.tables[id].kind) == partner => {
                self.scopes.tables[id].kind = accessor(true, true);
                Ok(id)
            }
            Some(_) => self.declared(Err(Redeclared), name, span),
        }
    }

    fn field(
        &mut self,
        key: PropertyKey<'a>,
        position: u32,
        is_static: bool,
    ) -> Parse<ClassMember<'a>> {
        let key_variable =
            matches!(key, PropertyKey::Computed(_)).then(|| self.scopes.add_hidden());
        let mut initializer = None;
        if self.eat(TokenKind::Assign) {
            initializer = Some(self.initializer(is_static, false, Self::assignment)?);
        }
        self.semicolon()?;
        let field = Field {
            key,
            position,
            is_static,
            key_variable,
            initializer,
        };
        Ok(ClassMember::Field(self.arena.alloc(field)))
    }

    /// Parses a field's initialiser or a static block, each of which has a method's scope.
    fn initializer<T>(
        &mut self,
        is_static: bool,
        is_block: bool,
        parse: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<(ScopeId, T)> {
        let kind = FunctionKind::Initializer { is_static };
        let outer = self.context;
        self.context = self.function_context(kind, false);
        self.context.allows_return = false;
        self.context.reserves_await |= is_block;
        let scope = self.open_scope(ScopeKind::Function(kind));
        let code = parse(self)?;
        self.scopes
            .close_function(&self.lexer.interner.names, &FunctionFacts::default());
        self.context = outer;
        Ok((scope, code))
    }
}

impl ClassMember<'_> {
    fn has_computed_key(&self) -> bool {
        matches!(
            self,
            ClassMember::Method {
                key: PropertyKey::Computed(_),
                ..
            } | ClassMember::Field(Field {
                key: PropertyKey::Computed(_),
                ..
            })
        )
    }

    /// Whether each instance gets something from this member: a field, or the class's brand.
    fn initializes_instances(&self) -> bool {
        match *self {
            ClassMember::Method { key, is_static, .. } => {
                !is_static && matches!(key, PropertyKey::Private(_))
            }
            ClassMember::Field(field) => !field.is_static,
            ClassMember::StaticBlock(_) => false,
        }
    }
}
