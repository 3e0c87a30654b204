//! Declarations of variables, functions and classes.

use super::patterns::Declare;
use super::*;
use crate::ast::*;
use crate::scope::{Disposal, VariableKind};

impl<'a> Parser<'a, '_, '_> {
    /// The kind of the variable declaration that begins here, if one does.
    pub(super) fn declaration_kind(&mut self, in_for_head: bool) -> Option<DeclarationKind> {
        use TokenKind::*;
        let token = self.token();
        let is_name = |token: Token| token.kind == Identifier && !token.after_newline;
        match token.kind {
            Var => Some(DeclarationKind::Var),
            Const => Some(DeclarationKind::Const),
            Identifier if token.spelling == Spelling::Plain => match token.name {
                Name::LET => matches!(self.lexer.peek().kind, Identifier | LeftBracket | LeftBrace)
                    .then_some(DeclarationKind::Let),
                Name::USING => {
                    let declares = self.lexer.look_ahead(|lexer| {
                        lexer.advance();
                        // In `for (using of x)`, `using` is the loop's variable.
                        let is_of = in_for_head && lexer.token.is(Name::OF);
                        is_name(lexer.token) && (!is_of || lexer.peek().kind == Assign)
                    });
                    declares.then_some(DeclarationKind::Using)
                }
                Name::AWAIT if self.context.allows_await => {
                    let declares = self.lexer.look_ahead(|lexer| {
                        lexer.advance();
                        lexer.token.is(Name::USING) && is_name(lexer.token) && is_name(lexer.peek())
                    });
                    declares.then_some(DeclarationKind::AwaitUsing)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn variable_statement(&mut self, kind: DeclarationKind) -> Parse<StatementKind<'a>> {
        let declaration = self.declaration(kind, false)?;
        self.semicolon()?;
        Ok(StatementKind::Declaration(declaration))
    }

    /// In the head of a `for`, a first binding that `in` or `of` follows needs no initialiser, and
    /// is left uninitialised.
    pub(super) fn declaration(
        &mut self,
        kind: DeclarationKind,
        in_for_head: bool,
    ) -> Parse<Declaration<'a>> {
        let mut declare = match kind {
            DeclarationKind::Var => Declare::Var,
            DeclarationKind::Let => Declare::Lexical(VariableKind::Let),
            _ => Declare::Lexical(VariableKind::Const),
        };
        let is_using = matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing);
        if is_using {
            self.begin_using(kind)?;
        }
        self.advance();
        let first = self.start();
        let mut bindings = self.list();
        loop {
            let before = self.scopes.last_variable();
            if is_using && !self.at(TokenKind::Identifier) {
                return Err(self.unexpected());
            }
            let target = self.binding_target(&mut declare)?;
            let initializer = self.optional_initializer()?;
            if in_for_head && self.at_for_each_keyword() {
                if target.span.start != first {
                    let message = "Invalid left-hand side in for-loop: Must have a single binding.";
                    return Err(self.fail(self.span_from(first), message));
                }
                let bindings = self.arena.alloc([Binding {
                    target,
                    initializer,
                }]);
                return Ok(Declaration { kind, bindings });
            }
            if initializer.is_none() {
                let missing = match kind {
                    _ if target.is_pattern() => "Missing initializer in destructuring declaration",
                    DeclarationKind::Const => "Missing initializer in const declaration",
                    DeclarationKind::Using => "Missing initializer in using declaration",
                    DeclarationKind::AwaitUsing => "Missing initializer in await using declaration",
                    DeclarationKind::Let | DeclarationKind::Var => "",
                };
                if !missing.is_empty() {
                    return Err(self.fail(target.span, missing));
                }
            }
            if kind != DeclarationKind::Var {
                self.scopes.initialize_from(before, self.lexer.previous_end);
            }
            if kind == DeclarationKind::Var && initializer.is_none() {
                self.scopes.retract_reference();
            } else {
                bindings.push(Binding {
                    target,
                    initializer,
                });
            }
            if !self.eat(TokenKind::Comma) {
                return Ok(Declaration {
                    kind,
                    bindings: bindings.into_bump_slice(),
                });
            }
        }
    }

    fn begin_using(&mut self, kind: DeclarationKind) -> Parse<()> {
        if matches!(
            self.scopes.scope().kind,
            ScopeKind::Script | ScopeKind::Eval
        ) {
            return Err(
                self.fail_here("Using declaration is not allowed at the top level of a script")
            );
        }
        let mut disposal = Disposal::Sync;
        if kind == DeclarationKind::AwaitUsing {
            disposal = Disposal::Async;
            self.has_await = true;
            self.advance();
        }
        let scope = self.scopes.scope();
        scope.disposal = scope.disposal.max(disposal);
        Ok(())
    }

    /// `is_default_export` lets the function go without a name.
    pub(super) fn function_declaration(
        &mut self,
        is_default_export: bool,
    ) -> Parse<StatementKind<'a>> {
        let mut start = self.function_keywords()?;
        if !self.at(TokenKind::LeftParen) {
            start.name = Some(self.binding_name()?);
        } else if !is_default_export {
            return Err(self.fail_here("Function statements require a function name"));
        }
        let (name, span) = start
            .name
            .unwrap_or((Name::DEFAULT_EXPORT, self.token().span()));
        let scope_kind = self.scopes.scope().kind;
        let mut hoisted = None;
        let variable = if scope_kind.holds_vars() && scope_kind != ScopeKind::Module {
            let variable = self.declare_var(name, VariableKind::TopLevelFunction, span)?;
            self.scopes.note_write(variable);
            variable
        } else {
            let is_plain = !start.is_async && !start.is_generator;
            let variable =
                self.declare_lexical(name, VariableKind::LexicalFunction { is_plain }, span)?;
            if is_plain && !self.context.is_strict {
                hoisted = Some(self.scopes.request_hoist(variable));
            }
            variable
        };
        start.created_at = self.scopes.scope_start();
        Ok(StatementKind::Function {
            function: self.function(start)?,
            variable,
            hoisted,
        })
    }

    /// `is_default_export` lets the class go without a name.
    pub(super) fn class_declaration(
        &mut self,
        is_default_export: bool,
    ) -> Parse<StatementKind<'a>> {
        let keyword = self.token().span();
        self.advance();
        let name = self.class_name(!is_default_export)?;
        let (bound_name, span) = name.unwrap_or((Name::DEFAULT_EXPORT, keyword));
        self.declare_value(bound_name, span, |parser| {
            parser.class_tail(keyword.start, name)
        })
    }

    /// Declares `name` as by `let`, with the value that `parse` reads.
    pub(super) fn declare_value(
        &mut self,
        name: Name,
        span: Span,
        parse: impl FnOnce(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<StatementKind<'a>> {
        let before = self.scopes.last_variable();
        let target = self.bind(name, span, &mut Declare::Lexical(VariableKind::Let))?;
        let initializer = Some(parse(self)?);
        self.scopes.initialize_from(before, self.lexer.previous_end);
        let bindings = self.arena.alloc([Binding {
            target,
            initializer,
        }]);
        Ok(StatementKind::Declaration(Declaration {
            kind: DeclarationKind::Let,
            bindings,
        }))
    }
}
