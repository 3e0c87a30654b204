//! Binding patterns, and the check that an expression can be assigned to.

use super::*;
use crate::ast::*;
use crate::scope::{Redeclared, VariableId, VariableKind};

/// What the identifiers of a binding pattern declare.
#[derive(Clone, Copy)]
pub(super) enum Declare {
    Var,
    Lexical(VariableKind),
    /// A name in a catch parameter's pattern, which unlike a `let` may be called `let`.
    CatchPattern,
    Parameter {
        duplicate: Option<Span>,
    },
}

const STRICT_EVAL: &str = "Unexpected eval or arguments in strict mode";
const INVALID_TARGET: &str = "Invalid destructuring assignment target";
const REST_NOT_LAST: &str = "Rest element must be last element";

impl<'a> Parser<'a, '_, '_> {
    pub(super) fn check_binding_name(&mut self, name: Name, span: Span) -> Parse<()> {
        if self.context.is_strict && name.is_eval_or_arguments() {
            return Err(self.fail(span, STRICT_EVAL));
        }
        self.check_identifier(name, span)
    }

    pub(super) fn binding_name(&mut self) -> Parse<(Name, Span)> {
        let span = self.token().span();
        let name = self.identifier()?;
        self.check_binding_name(name, span)?;
        Ok((name, span))
    }

    /// Turns the result of declaring `name` into a parse result.
    pub(super) fn declared(
        &mut self,
        result: Result<VariableId, Redeclared>,
        name: Name,
        span: Span,
    ) -> Parse<VariableId> {
        if let Some(exported) = &mut self.session.exported
            && self.scopes.scope().kind == ScopeKind::Module
        {
            exported.push((name, span));
        }
        result.map_err(|clash| self.fail_with(clash.error(&self.lexer.interner.names, name, span)))
    }

    pub(super) fn declare_lexical(
        &mut self,
        name: Name,
        kind: VariableKind,
        span: Span,
    ) -> Parse<VariableId> {
        let result = self.scopes.declare_lexical(name, kind, span);
        self.declared(result, name, span)
    }

    pub(super) fn declare_var(
        &mut self,
        name: Name,
        kind: VariableKind,
        span: Span,
    ) -> Parse<VariableId> {
        let result = self.scopes.declare_var(name, kind, span);
        self.declared(result, name, span)
    }

    /// Declares a name that has just been read, and gives the target that stands for it.
    pub(super) fn bind(
        &mut self,
        name: Name,
        span: Span,
        declare: &mut Declare,
    ) -> Parse<Expr<'a>> {
        let variable = match declare {
            Declare::Var => {
                self.declare_var(name, VariableKind::Var, span)?;
                // Its initialiser is an assignment, which a `with` or a catch parameter can take.
                let reference = self.scopes.reference(name, span.start);
                if self.context.in_loop {
                    self.scopes.mark_assigned(reference);
                } else {
                    self.scopes.mark_assigned_once(reference);
                }
                return Ok(self.node(span.start, ExpressionKind::Identifier(reference)));
            }
            Declare::Lexical(VariableKind::Let | VariableKind::Const) if name == Name::LET => {
                return Err(self.fail(span, "let is disallowed as a lexically bound name"));
            }
            Declare::Lexical(kind) => self.declare_lexical(name, *kind, span)?,
            Declare::CatchPattern => self.declare_lexical(name, VariableKind::Let, span)?,
            Declare::Parameter { duplicate } => match self.scopes.own(name) {
                Some(variable) => {
                    duplicate.get_or_insert(span);
                    variable
                }
                None => self.scopes.add(name, VariableKind::Parameter, span),
            },
        };
        let reference = self.scopes.initializing_reference(variable);
        Ok(self.node(span.start, ExpressionKind::Identifier(reference)))
    }

    pub(super) fn binding_target(&mut self, declare: &mut Declare) -> Parse<Expr<'a>> {
        match self.kind() {
            TokenKind::LeftBracket => self.array_binding(declare),
            TokenKind::LeftBrace => self.object_binding(declare),
            _ => {
                let (name, span) = self.binding_name()?;
                self.bind(name, span, declare)
            }
        }
    }

    pub(super) fn optional_initializer(&mut self) -> Parse<Option<Expr<'a>>> {
        if self.eat(TokenKind::Assign) {
            self.assignment().map(Some)
        } else {
            Ok(None)
        }
    }

    /// Adds to a target in a pattern the default that may follow it.
    pub(super) fn with_default(&mut self, target: Expr<'a>) -> Parse<Expr<'a>> {
        Ok(match self.with_in(true, Self::optional_initializer)? {
            Some(value) => self.node(target.span.start, ExpressionKind::Assign { target, value }),
            None => target,
        })
    }

    fn array_binding(&mut self, declare: &mut Declare) -> Parse<Expr<'a>> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        let mut elements = self.list();
        while !self.eat(TokenKind::RightBracket) {
            let element_start = self.start();
            if self.eat(TokenKind::Comma) {
                elements.push(self.node(element_start, ExpressionKind::Hole));
            } else if self.eat(TokenKind::Ellipsis) {
                let target = self.binding_target(declare)?;
                elements.push(self.node(element_start, ExpressionKind::Spread(target)));
                if !self.at(TokenKind::RightBracket) {
                    return Err(self.fail(self.span_from(element_start), REST_NOT_LAST));
                }
            } else {
                let target = self.binding_target(declare)?;
                elements.push(self.with_default(target)?);
                if !self.at(TokenKind::RightBracket) {
                    self.expect(TokenKind::Comma)?;
                }
            }
        }
        let elements = elements.into_bump_slice();
        Ok(self.node(
            start,
            ExpressionKind::Array {
                elements,
                trailing_comma: false,
            },
        ))
    }

    fn object_binding(&mut self, declare: &mut Declare) -> Parse<Expr<'a>> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        let mut properties = self.list();
        while !self.eat(TokenKind::RightBrace) {
            let token = self.token();
            if self.eat(TokenKind::Ellipsis) {
                let (name, span) = self.binding_name()?;
                properties.push(Property::Spread(self.bind(name, span, declare)?));
                if !self.at(TokenKind::RightBrace) {
                    return Err(self.fail(self.span_from(token.start), REST_NOT_LAST));
                }
                continue;
            }
            let key = self.property_key()?;
            let target = if self.eat(TokenKind::Colon) {
                self.binding_target(declare)?
            } else if token.kind == TokenKind::Identifier {
                self.check_binding_name(token.name, token.span())?;
                self.bind(token.name, token.span(), declare)?
            } else {
                return Err(self.unexpected());
            };
            properties.push(Property::Value {
                key,
                value: self.with_default(target)?,
            });
            if !self.at(TokenKind::RightBrace) {
                self.expect(TokenKind::Comma)?;
            }
        }
        let properties = properties.into_bump_slice();
        Ok(self.node(
            start,
            ExpressionKind::Object {
                properties,
                trailing_comma: false,
            },
        ))
    }

    /// Checks that `target` is a variable or a property, and notes the assignment.
    pub(super) fn simple_target(&mut self, target: Expr<'a>, message: &str) -> Parse<()> {
        match target.kind {
            ExpressionKind::Identifier(reference) => {
                let name = self.scopes.tables[reference].name;
                if self.context.is_strict && name.is_eval_or_arguments() {
                    return Err(self.fail(target.span, STRICT_EVAL));
                }
                self.scopes.mark_assigned(reference);
                Ok(())
            }
            ExpressionKind::Member { .. } | ExpressionKind::SuperMember { .. } => Ok(()),
            _ => Err(self.fail(target.span, message)),
        }
    }

    /// As `simple_target`, but sloppy code may also assign to a call, and fail when it runs.
    pub(super) fn legacy_target(&mut self, target: Expr<'a>, message: &str) -> Parse<()> {
        match target.kind {
            ExpressionKind::Call { .. } if !self.context.is_strict => Ok(()),
            _ => self.simple_target(target, message),
        }
    }

    /// Checks that an array or object literal is a valid assignment pattern.
    pub(super) fn assignment_pattern(&mut self, pattern: Expr<'a>) -> Parse<()> {
        self.check_stack()?;
        match pattern.kind {
            _ if !pattern.is_pattern() => self.simple_target(pattern, INVALID_TARGET)?,
            ExpressionKind::Array {
                elements,
                trailing_comma,
            } => {
                for (index, &element) in elements.iter().enumerate() {
                    match element.kind {
                        ExpressionKind::Hole => {}
                        ExpressionKind::Spread(_)
                            if index + 1 < elements.len() || trailing_comma =>
                        {
                            return Err(self.fail(element.span, REST_NOT_LAST));
                        }
                        ExpressionKind::Spread(target) => self.assignment_pattern(target)?,
                        _ => self.assignment_element(element)?,
                    }
                }
            }
            ExpressionKind::Object {
                properties,
                trailing_comma,
            } => {
                for (index, property) in properties.iter().enumerate() {
                    match *property {
                        Property::Value { value, .. } | Property::Prototype(value) => {
                            self.assignment_element(value)?;
                        }
                        Property::Spread(rest) if index + 1 < properties.len() || trailing_comma => {
                            return Err(self.fail(rest.span, REST_NOT_LAST));
                        }
                        Property::Spread(rest) => self.simple_target(
                            rest,
                            "`...` must be followed by an assignable reference in assignment contexts",
                        )?,
                        Property::Method { function, .. } => {
                            return Err(self.fail(function.header.span, INVALID_TARGET));
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn assignment_element(&mut self, element: Expr<'a>) -> Parse<()> {
        match element.kind {
            ExpressionKind::Assign { target, .. } if !element.parenthesized.get() => {
                // A nested pattern was checked on reaching its equals sign.
                if target.is_pattern() {
                    Ok(())
                } else {
                    self.simple_target(target, INVALID_TARGET)
                }
            }
            _ => self.assignment_pattern(element),
        }
    }
}
