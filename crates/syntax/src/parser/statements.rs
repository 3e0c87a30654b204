//! Statements other than loops and declarations.

use super::patterns::Declare;
use super::*;
use crate::ast::*;
use crate::scope::{Disposal, VariableKind};

impl<'a> Parser<'a, '_, '_> {
    /// A statement or a declaration.
    pub(super) fn statement_list_item(&mut self) -> Parse<Statement<'a>> {
        let position = self.start();
        let kind = match self.kind() {
            TokenKind::Function => self.function_declaration(false)?,
            TokenKind::Class => self.class_declaration(false)?,
            _ if self.at_async_function() => self.function_declaration(false)?,
            _ => match self.declaration_kind(false) {
                Some(kind) => self.variable_statement(kind)?,
                None => self.statement_kind(true)?,
            },
        };
        Ok(Statement { kind, position })
    }

    /// The body of an `if`, a loop or a `with`.
    pub(super) fn substatement(&mut self) -> Parse<Statement<'a>> {
        let position = self.start();
        Ok(Statement {
            kind: self.statement_kind(false)?,
            position,
        })
    }

    /// `in_list` tells whether labels here may lead to a function declaration.
    fn statement_kind(&mut self, in_list: bool) -> Parse<StatementKind<'a>> {
        self.check_stack()?;
        match self.kind() {
            TokenKind::LeftBrace => Ok(StatementKind::Block(self.block(ScopeKind::Block)?)),
            TokenKind::Var => self.variable_statement(DeclarationKind::Var),
            TokenKind::If => self.if_statement(),
            TokenKind::For => self.for_statement(),
            TokenKind::While => self.while_statement(),
            TokenKind::Do => self.do_while_statement(),
            TokenKind::Switch => self.switch_statement(),
            TokenKind::Try => self.try_statement(),
            TokenKind::With => self.with_statement(),
            TokenKind::Return => self.return_statement(),
            TokenKind::Throw => self.throw_statement(),
            TokenKind::Break | TokenKind::Continue => self.jump_statement(),
            TokenKind::Semicolon => {
                self.advance();
                Ok(StatementKind::Empty)
            }
            TokenKind::Debugger => {
                self.advance();
                self.semicolon()?;
                Ok(StatementKind::Debugger)
            }
            TokenKind::Function => Err(self.misplaced_function()),
            TokenKind::Class => Err(self.unexpected()),
            _ => self.expression_or_labelled_statement(in_list),
        }
    }

    fn misplaced_function(&mut self) -> Failed {
        self.fail_here(if self.context.is_strict {
            "In strict mode code, functions can only be declared at top level or inside a block."
        } else {
            "In non-strict mode code, functions can only be declared at top level, inside a block, \
             or as the body of an if statement."
        })
    }

    fn expression_or_labelled_statement(&mut self, in_list: bool) -> Parse<StatementKind<'a>> {
        let token = self.token();
        // Where a declaration is allowed, it has been taken for one already.
        if token.kind == TokenKind::Identifier {
            if self.at_async_function() {
                let message =
                    "Async functions can only be declared at the top level or inside a block.";
                return Err(self.fail_here(message));
            }
            if token.is(Name::LET) {
                let next = self.lexer.peek();
                let is_binding = matches!(next.kind, TokenKind::Identifier | TokenKind::LeftBrace);
                if next.kind == TokenKind::LeftBracket || is_binding && !next.after_newline {
                    let message = "Lexical declaration cannot appear in a single-statement context";
                    return Err(self.fail_here(message));
                }
            }
        }
        let expression = self.expression()?;
        if self.at(TokenKind::Colon)
            && expression.span == token.span()
            && let ExpressionKind::Identifier(_) = expression.kind
        {
            self.scopes.retract_reference();
            return self.labelled_statement(token, in_list);
        }
        self.semicolon()?;
        Ok(StatementKind::Expression(expression))
    }

    fn find_label(&self, name: Name) -> Option<Label> {
        let labels = &self.session.labels[self.context.first_label..];
        labels.iter().find(|label| label.name == name).copied()
    }

    /// Parses from the colon after `label`.
    #[inline(never)]
    fn labelled_statement(&mut self, label: Token, in_list: bool) -> Parse<StatementKind<'a>> {
        if self.find_label(label.name).is_some() {
            return Err(self.fail_naming(
                label.span(),
                "Label '%' has already been declared",
                label.name,
            ));
        }
        self.advance();
        if self.at(TokenKind::Function) && in_list {
            return self.legacy_function_declaration();
        }
        let position = self.start();
        let is_loop = matches!(
            self.kind(),
            TokenKind::For | TokenKind::While | TokenKind::Do
        );
        // The labels just before this one are labels of the same statement.
        let labels = self.session.labels.iter_mut().rev();
        for earlier in labels.take_while(|earlier| earlier.statement == label.start) {
            (earlier.statement, earlier.is_loop) = (position, is_loop);
        }
        self.session.labels.push(Label {
            name: label.name,
            statement: position,
            is_loop,
        });
        let kind = self.statement_kind(in_list)?;
        self.session.labels.pop();
        // Nothing can jump to a function's label, and hoisting looks for functions in the list.
        if let StatementKind::Function { .. } = kind {
            return Ok(kind);
        }
        let body = self.arena.alloc(Statement { kind, position });
        Ok(StatementKind::Labelled {
            label: label.name,
            body,
        })
    }

    /// A function after a label or as a branch of an `if` (Annex B.3.1 and B.3.3).
    fn legacy_function_declaration(&mut self) -> Parse<StatementKind<'a>> {
        if self.context.is_strict {
            return Err(self.misplaced_function());
        }
        if self.lexer.peek().kind == TokenKind::Star {
            let message = "Generators can only be declared at the top level or inside a block.";
            return Err(self.fail_here(message));
        }
        self.function_declaration(false)
    }

    pub(super) fn braced_statements(&mut self) -> Parse<&'a [Statement<'a>]> {
        self.expect(TokenKind::LeftBrace)?;
        let mut statements = self.list();
        while !self.eat(TokenKind::RightBrace) {
            statements.push(self.statement_list_item()?);
        }
        Ok(statements.into_bump_slice())
    }

    fn block(&mut self, kind: ScopeKind) -> Parse<Block<'a>> {
        let scope = self.open_scope(kind);
        let statements = self.braced_statements()?;
        self.close_scope();
        Ok(Block { scope, statements })
    }

    /// Reads the current keyword and the expression in parentheses after it.
    pub(super) fn keyword_and_condition(&mut self) -> Parse<Expr<'a>> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let condition = self.expression()?;
        self.expect(TokenKind::RightParen)?;
        Ok(condition)
    }

    #[inline(never)]
    fn if_statement(&mut self) -> Parse<StatementKind<'a>> {
        let test = self.keyword_and_condition()?;
        let consequent = self.branch()?;
        let alternate = if self.eat(TokenKind::Else) {
            Some(self.branch()?)
        } else {
            None
        };
        Ok(StatementKind::If {
            test,
            consequent,
            alternate,
        })
    }

    fn branch(&mut self) -> Parse<&'a Statement<'a>> {
        if !self.at(TokenKind::Function) {
            return Ok(self.arena.alloc(self.substatement()?));
        }
        let position = self.start();
        let scope = self.open_scope(ScopeKind::Block);
        let kind = self.legacy_function_declaration()?;
        self.close_scope();
        let statements = self.arena.alloc([Statement { kind, position }]);
        Ok(self.arena.alloc(Statement {
            kind: StatementKind::Block(Block { scope, statements }),
            position,
        }))
    }

    #[inline(never)]
    fn switch_statement(&mut self) -> Parse<StatementKind<'a>> {
        let discriminant = self.keyword_and_condition()?;
        let scope = self.open_scope(ScopeKind::Block);
        self.expect(TokenKind::LeftBrace)?;
        let was_in_switch = std::mem::replace(&mut self.context.in_switch, true);
        let mut cases = self.list();
        let mut has_default = false;
        while !self.eat(TokenKind::RightBrace) {
            let test = if self.at(TokenKind::Default) {
                if std::mem::replace(&mut has_default, true) {
                    return Err(self.fail_here("More than one default clause in switch statement"));
                }
                self.advance();
                None
            } else {
                self.expect(TokenKind::Case)?;
                Some(self.expression()?)
            };
            self.expect(TokenKind::Colon)?;
            cases.push(Case {
                test,
                statements: self.case_statements()?,
            });
        }
        self.context.in_switch = was_in_switch;
        self.close_scope();
        let cases = cases.into_bump_slice();
        Ok(StatementKind::Switch(self.arena.alloc(Switch {
            discriminant,
            scope,
            cases,
        })))
    }

    fn case_statements(&mut self) -> Parse<&'a [Statement<'a>]> {
        let before = self.scopes.last_variable();
        let mut statements = self.list();
        while !matches!(
            self.kind(),
            TokenKind::Case | TokenKind::Default | TokenKind::RightBrace
        ) {
            let span = self.token().span();
            statements.push(self.statement_list_item()?);
            if self.scopes.scope().disposal != Disposal::None {
                return Err(self.fail(
                    span,
                    "Using declaration is not allowed directly in a case clause",
                ));
            }
        }
        self.scopes.initialize_until(before, self.start());
        Ok(statements.into_bump_slice())
    }

    #[inline(never)]
    fn try_statement(&mut self) -> Parse<StatementKind<'a>> {
        self.advance();
        let block = self.block(ScopeKind::Block)?;
        let catch = if self.eat(TokenKind::Catch) {
            Some(self.catch_clause()?)
        } else {
            None
        };
        let finally = if self.eat(TokenKind::Finally) {
            Some(self.block(ScopeKind::Block)?)
        } else {
            None
        };
        if catch.is_none() && finally.is_none() {
            return Err(self.fail_here("Missing catch or finally after try"));
        }
        Ok(StatementKind::Try(self.arena.alloc(Try {
            block,
            catch,
            finally,
        })))
    }

    fn catch_clause(&mut self) -> Parse<Catch<'a>> {
        let scope = self.open_scope(ScopeKind::Catch);
        let mut parameter = None;
        if self.eat(TokenKind::LeftParen) {
            let mut declare = match self.kind() {
                TokenKind::Identifier => Declare::Lexical(VariableKind::CatchParameter),
                _ => Declare::CatchPattern,
            };
            parameter = Some(self.binding_target(&mut declare)?);
            self.scopes.initialize_from(None, self.start());
            self.expect(TokenKind::RightParen)?;
        }
        let block = self.block(ScopeKind::CatchBlock)?;
        self.close_scope();
        Ok(Catch {
            scope,
            parameter,
            block,
        })
    }

    #[inline(never)]
    fn with_statement(&mut self) -> Parse<StatementKind<'a>> {
        if self.context.is_strict {
            return Err(self.fail_here("Strict mode code may not include a with statement"));
        }
        let object = self.keyword_and_condition()?;
        let scope = self.open_scope(ScopeKind::With);
        let body = self.arena.alloc(self.substatement()?);
        self.close_scope();
        Ok(StatementKind::With {
            object,
            scope,
            body,
        })
    }

    fn return_statement(&mut self) -> Parse<StatementKind<'a>> {
        if !self.context.allows_return {
            return Err(self.fail_here("Illegal return statement"));
        }
        self.advance();
        let value = if self.at_statement_end() {
            None
        } else {
            Some(self.expression()?)
        };
        self.semicolon()?;
        Ok(StatementKind::Return(value))
    }

    fn throw_statement(&mut self) -> Parse<StatementKind<'a>> {
        let keyword = self.token().span();
        self.advance();
        if self.token().after_newline {
            return Err(self.fail(keyword, "Illegal newline after throw"));
        }
        let value = self.expression()?;
        self.semicolon()?;
        Ok(StatementKind::Throw(value))
    }

    #[inline(never)]
    fn jump_statement(&mut self) -> Parse<StatementKind<'a>> {
        let keyword = self.token();
        let is_break = keyword.kind == TokenKind::Break;
        self.advance();
        let mut label = None;
        if !self.at_statement_end() {
            let span = self.token().span();
            let name = self.identifier()?;
            match self.find_label(name) {
                None => return Err(self.fail_naming(span, "Undefined label '%'", name)),
                Some(Label { is_loop: false, .. }) if !is_break => {
                    let message =
                        "Illegal continue statement: '%' does not denote an iteration statement";
                    return Err(self.fail_naming(span, message, name));
                }
                Some(_) => label = Some(name),
            }
        } else if is_break && !self.context.in_loop && !self.context.in_switch {
            return Err(self.fail(keyword.span(), "Illegal break statement"));
        } else if !is_break && !self.context.in_loop {
            let message = "Illegal continue statement: no surrounding iteration statement";
            return Err(self.fail(keyword.span(), message));
        }
        self.semicolon()?;
        Ok(if is_break {
            StatementKind::Break(label)
        } else {
            StatementKind::Continue(label)
        })
    }
}
