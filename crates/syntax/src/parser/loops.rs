//! Loops, and the many forms of a `for` statement's head.

use super::*;
use crate::ast::*;
use crate::scope::ScopeMark;

impl<'a> Parser<'a, '_, '_> {
    fn loop_body(&mut self) -> Parse<Statement<'a>> {
        let was_in_loop = std::mem::replace(&mut self.context.in_loop, true);
        let body = self.substatement()?;
        self.context.in_loop = was_in_loop;
        Ok(body)
    }

    #[inline(never)]
    pub(super) fn while_statement(&mut self) -> Parse<StatementKind<'a>> {
        let test = self.keyword_and_condition()?;
        Ok(StatementKind::While {
            test,
            body: self.arena.alloc(self.loop_body()?),
        })
    }

    #[inline(never)]
    pub(super) fn do_while_statement(&mut self) -> Parse<StatementKind<'a>> {
        self.advance();
        let body = self.arena.alloc(self.loop_body()?);
        if !self.at(TokenKind::While) {
            return Err(self.unexpected());
        }
        let test = self.keyword_and_condition()?;
        self.eat(TokenKind::Semicolon);
        Ok(StatementKind::DoWhile { body, test })
    }

    pub(super) fn at_for_each_keyword(&self) -> bool {
        self.at(TokenKind::In) || self.at_word(Name::OF)
    }

    #[inline(never)]
    pub(super) fn for_statement(&mut self) -> Parse<StatementKind<'a>> {
        self.advance();
        let is_await = self.context.allows_await && self.eat_word(Name::AWAIT);
        self.has_await |= is_await;
        self.expect(TokenKind::LeftParen)?;
        let scope = self.open_scope(ScopeKind::Block);
        let mark = self.scopes.mark();
        let first = self.token();
        let statement = if let Some(kind) = self.declaration_kind(true) {
            let declaration = self.with_in(false, |parser| parser.declaration(kind, true))?;
            if !self.at_for_each_keyword() {
                let kind = StatementKind::Declaration(declaration);
                self.for_rest(
                    scope,
                    mark,
                    Some(Statement {
                        kind,
                        position: first.start,
                    }),
                    is_await,
                )?
            } else {
                let binding = self.for_each_binding(declaration, first.start)?;
                self.for_each_rest(scope, Some(kind), binding, is_await)?
            }
        } else if self.at(TokenKind::Semicolon) {
            self.for_rest(scope, mark, None, is_await)?
        } else {
            let mut head = self.with_in(false, Self::assignment_cover)?;
            if self.at_for_each_keyword() {
                self.for_each_target(head, first, is_await)?;
                self.for_each_rest(
                    scope,
                    None,
                    Binding {
                        target: head,
                        initializer: None,
                    },
                    is_await,
                )?
            } else {
                self.report_cover_error()?;
                if self.at(TokenKind::Comma) {
                    head = self.with_in(false, |parser| parser.sequence(head))?;
                }
                let kind = StatementKind::Expression(head);
                self.for_rest(
                    scope,
                    mark,
                    Some(Statement {
                        kind,
                        position: first.start,
                    }),
                    is_await,
                )?
            }
        };
        self.close_scope();
        Ok(statement)
    }

    fn for_each_binding(&mut self, declaration: Declaration<'a>, start: u32) -> Parse<Binding<'a>> {
        let is_in = self.at(TokenKind::In);
        let name = if is_in { "for-in" } else { "for-of" };
        let span = self.span_from(start);
        let binding = declaration.bindings[0];
        let is_var = declaration.kind == DeclarationKind::Var;
        let is_legacy = is_in && is_var && !self.context.is_strict && !binding.target.is_pattern();
        if binding.initializer.is_some() && !is_legacy {
            let message = format!("{name} loop variable declaration may not have an initializer.");
            return Err(self.fail(span, &message));
        }
        if is_in
            && matches!(
                declaration.kind,
                DeclarationKind::Using | DeclarationKind::AwaitUsing
            )
        {
            return Err(self.fail(span, "Invalid 'using' in for-in loop"));
        }
        if is_var {
            self.scopes.repeat_writes_in_scope();
        }
        Ok(binding)
    }

    fn for_each_target(&mut self, target: Expr<'a>, first: Token, is_await: bool) -> Parse<()> {
        if self.at_word(Name::OF) {
            if first.is(Name::LET) {
                return Err(self.fail(
                    target.span,
                    "The left-hand side of a for-of loop may not be 'let'.",
                ));
            }
            if first.is(Name::ASYNC) && target.span == first.span() && !is_await {
                let message = "The left-hand side of a for-of loop may not be 'async'.";
                return Err(self.fail(target.span, message));
            }
        }
        if target.is_pattern() {
            self.cover_error = None;
            self.assignment_pattern(target)
        } else {
            self.legacy_target(target, "Invalid left-hand side in for-loop")
        }
    }

    /// Parses from the `in` or `of`.
    fn for_each_rest(
        &mut self,
        scope: ScopeId,
        declaration: Option<DeclarationKind>,
        binding: Binding<'a>,
        is_await: bool,
    ) -> Parse<StatementKind<'a>> {
        let iteration = match (self.at(TokenKind::In), is_await) {
            (true, true) => return Err(self.unexpected()),
            (true, false) => Iteration::In,
            (false, false) => Iteration::Of,
            (false, true) => Iteration::AwaitOf,
        };
        self.advance();
        let mark = self.scopes.mark();
        let subject = if iteration == Iteration::In {
            self.expression()?
        } else {
            self.assignment()?
        };
        let subject_sees_scope = self.scopes.sees_current_scope(mark);
        self.scopes.initialize_from(None, self.start());
        self.expect(TokenKind::RightParen)?;
        let body = self.loop_body()?;
        let each = ForEach {
            iteration,
            scope,
            subject_sees_scope,
            declaration,
            binding,
            subject,
            body,
        };
        Ok(StatementKind::ForEach(self.arena.alloc(each)))
    }

    /// Parses from the first semicolon.
    fn for_rest(
        &mut self,
        scope: ScopeId,
        mark: ScopeMark,
        initializer: Option<Statement<'a>>,
        is_await: bool,
    ) -> Parse<StatementKind<'a>> {
        if is_await {
            return Err(self.unexpected());
        }
        let initializer_has_closures = self.scopes.captures_current_scope(mark);
        self.expect(TokenKind::Semicolon)?;
        let test = if self.at(TokenKind::Semicolon) {
            None
        } else {
            Some(self.expression()?)
        };
        self.expect(TokenKind::Semicolon)?;
        let update = if self.at(TokenKind::RightParen) {
            None
        } else {
            Some(self.expression()?)
        };
        self.expect(TokenKind::RightParen)?;
        let body = self.loop_body()?;
        let each = For {
            scope,
            initializer,
            initializer_has_closures,
            test,
            update,
            body,
        };
        Ok(StatementKind::For(self.arena.alloc(each)))
    }
}
