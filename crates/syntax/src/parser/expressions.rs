//! Operators, from the comma down to the unary ones. Binary operators use precedence climbing, so
//! a long left-nested chain is a loop.

use super::*;
use crate::ast::*;
use crate::lexer::Infix;

impl<'a> Parser<'a, '_, '_> {
    #[inline]
    pub(super) fn expression(&mut self) -> Parse<Expr<'a>> {
        let first = self.assignment()?;
        if self.at(TokenKind::Comma) {
            self.sequence(first)
        } else {
            Ok(first)
        }
    }

    /// An expression between brackets of any kind, where `in` is always an operator.
    pub(super) fn enclosed_expression(&mut self) -> Parse<Expr<'a>> {
        self.with_in(true, Self::expression)
    }

    pub(super) fn sequence(&mut self, first: Expr<'a>) -> Parse<Expr<'a>> {
        let mut expressions = self.list();
        expressions.push(first);
        while self.eat(TokenKind::Comma) {
            expressions.push(self.assignment()?);
        }
        Ok(self.node(
            first.span.start,
            ExpressionKind::Sequence(expressions.into_bump_slice()),
        ))
    }

    /// An assignment expression that cannot become part of a pattern.
    #[inline]
    pub(super) fn assignment(&mut self) -> Parse<Expr<'a>> {
        if self.cover_error.is_some() {
            let outer = self.cover_error.take();
            let expression = self.assignment()?;
            self.cover_error = outer;
            return Ok(expression);
        }
        let expression = self.assignment_or_pattern()?;
        self.report_cover_error()?;
        Ok(expression)
    }

    #[inline]
    pub(super) fn report_cover_error(&mut self) -> Parse<()> {
        match self.cover_error {
            Some((span, message)) => Err(self.fail(span, message)),
            None => Ok(()),
        }
    }

    /// An assignment expression that may yet become part of a pattern, and so may leave a cover
    /// error pending.
    #[inline]
    pub(super) fn assignment_cover(&mut self) -> Parse<Expr<'a>> {
        let outer = self.cover_error.take();
        let expression = self.assignment_or_pattern()?;
        if self.cover_error.is_some() && !expression.is_pattern() {
            self.report_cover_error()?;
        }
        self.cover_error = outer.or(self.cover_error);
        Ok(expression)
    }

    /// No cover error may be pending on entry.
    fn assignment_or_pattern(&mut self) -> Parse<Expr<'a>> {
        let token = self.token();
        let left = match token.kind {
            TokenKind::LeftParen => return self.arrow_or_assignment(),
            TokenKind::Identifier => match token.name {
                Name::ASYNC => return self.arrow_or_assignment(),
                Name::YIELD if self.context.allows_yield => return self.yield_expression(),
                _ => {
                    let left = self.conditional()?;
                    if self.at(TokenKind::Arrow) && left.span == token.span() {
                        self.scopes.retract_reference();
                        self.lexer.token = token;
                        return self.arrow_function();
                    }
                    left
                }
            },
            _ => self.conditional()?,
        };
        self.assignment_from(left)
    }

    /// Parses what begins with a parenthesis or `async`, and rewinds if an arrow follows it.
    #[inline(never)]
    fn arrow_or_assignment(&mut self) -> Parse<Expr<'a>> {
        let token = self.token();
        if self.earlier_summary().is_some() || self.at_evident_arrow() {
            return self.arrow_function();
        }
        let mark = self.scopes.mark();
        let Session {
            cursor,
            eager_position,
            ..
        } = *self.session;
        let summaries = &self.session.summaries;
        let lengths = (summaries.functions.len(), summaries.free_names.len());
        let left = self.conditional()?;
        if !self.at(TokenKind::Arrow) {
            return self.assignment_from(left);
        }
        if self.session.summaries.functions.len() > lengths.0 || self.scopes.opened_since(mark) {
            self.session.arrows_with_functions.insert(token.start);
        }
        self.scopes.rewind(mark);
        self.session.summaries.functions.truncate(lengths.0);
        self.session.summaries.free_names.truncate(lengths.1);
        (self.session.cursor, self.session.eager_position) = (cursor, eager_position);
        self.cover_error = None;
        self.lexer.token = token;
        self.arrow_function()
    }

    fn at_evident_arrow(&mut self) -> bool {
        let known = &self.session.arrows_with_functions;
        if !known.is_empty() && known.contains(&self.start()) {
            return true;
        }
        self.at_word(Name::ASYNC)
            && self.lexer.look_ahead(|lexer| {
                lexer.advance();
                lexer.token.kind == TokenKind::Identifier
                    && !lexer.token.after_newline
                    && lexer.peek().kind == TokenKind::Arrow
            })
    }

    #[inline(always)]
    fn assignment_from(&mut self, left: Expr<'a>) -> Parse<Expr<'a>> {
        if self.kind().is_assignment() || self.at(TokenKind::Arrow) {
            self.assignment_to(left)
        } else {
            Ok(left)
        }
    }

    fn assignment_to(&mut self, target: Expr<'a>) -> Parse<Expr<'a>> {
        const INVALID: &str = "Invalid left-hand side in assignment";
        let token = self.token();
        let infix = token.kind.infix();
        match infix {
            _ if token.kind == TokenKind::Arrow => {
                return Err(self.fail(target.span, "Malformed arrow function parameter list"));
            }
            None if target.is_pattern() => {
                self.assignment_pattern(target)?;
                self.cover_error = None;
            }
            Some(Infix::Logical(_)) => self.simple_target(target, INVALID)?,
            _ => self.legacy_target(target, INVALID)?,
        }
        self.advance();
        let value = self.assignment()?;
        let kind = match infix {
            Some(Infix::Binary(operator)) => ExpressionKind::CompoundAssign {
                operator,
                target,
                value,
            },
            Some(Infix::Logical(operator)) => ExpressionKind::LogicalAssign {
                operator,
                target,
                value,
            },
            None => {
                if let ExpressionKind::Member {
                    object,
                    key: MemberKey::Named(_),
                    ..
                } = target.kind
                    && let ExpressionKind::This(_) = object.kind
                {
                    self.this_assignments += 1;
                }
                ExpressionKind::Assign { target, value }
            }
        };
        Ok(self.node_at(target.span.start, token.start, kind))
    }

    fn yield_expression(&mut self) -> Parse<Expr<'a>> {
        use TokenKind::*;
        self.check_stack()?;
        let start = self.start();
        if self.token().spelling != Spelling::Plain {
            return Err(self.fail_here("Keyword must not contain escaped characters"));
        }
        if self.context.in_parameters {
            return Err(self.fail_here("Yield expression not allowed in formal parameter"));
        }
        self.advance();
        let kind = if self.at_statement_end()
            || matches!(self.kind(), RightParen | RightBracket | Comma | Colon | In)
        {
            ExpressionKind::Yield(None)
        } else if self.eat(Star) {
            ExpressionKind::YieldAll(self.assignment()?)
        } else {
            ExpressionKind::Yield(Some(self.assignment()?))
        };
        Ok(self.node(start, kind))
    }

    #[inline(always)]
    fn conditional(&mut self) -> Parse<Expr<'a>> {
        let is_in_chain = self.next_test.take() == Some(self.start());
        let test = self.binary(0)?;
        match self.at(TokenKind::Question) {
            true if is_in_chain => self.next_test = Some(self.start()),
            true => return self.conditional_branches(test),
            false => {}
        }
        Ok(test)
    }

    /// A chain such as `a ? b : c ? d : e` is gathered in a loop, since generated code has long ones.
    fn conditional_branches(&mut self, mut test: Expr<'a>) -> Parse<Expr<'a>> {
        let mut arms = self.list();
        let mut alternate = loop {
            self.advance();
            arms.push((test, self.with_in(true, Self::assignment)?));
            self.expect(TokenKind::Colon)?;
            self.next_test = Some(self.start());
            test = self.assignment()?;
            // Only what `conditional` has stopped at is a test: an arrow function is not.
            if !self.at(TokenKind::Question) || self.next_test.take() != Some(self.start()) {
                break test;
            }
        };
        for &(test, consequent) in arms.iter().rev() {
            let kind = ExpressionKind::Conditional {
                test,
                consequent,
                alternate,
            };
            alternate = self.node(test.span.start, kind);
        }
        Ok(alternate)
    }

    /// An expression of the operators that bind more tightly than `floor`.
    #[inline(always)]
    fn binary(&mut self, floor: u8) -> Parse<Expr<'a>> {
        let left = match self.kind() {
            TokenKind::PrivateName => self.private_in(floor)?,
            _ => self.unary()?,
        };
        if self.kind().precedence() > floor {
            self.binary_chain(left, floor)
        } else {
            Ok(left)
        }
    }

    fn binary_chain(&mut self, mut left: Expr<'a>, floor: u8) -> Parse<Expr<'a>> {
        loop {
            let token = self.token();
            let precedence = token.kind.precedence();
            let is_forbidden = token.kind == TokenKind::In && self.context.forbids_in;
            let (true, Some(infix)) = (precedence > floor && !is_forbidden, token.kind.infix())
            else {
                return Ok(left);
            };
            let mut right_floor = precedence;
            match (token.kind, left.kind) {
                _ if left.parenthesized.get() => {}
                (TokenKind::Exponent, ExpressionKind::Unary { .. } | ExpressionKind::Await(_)) => {
                    let message = "Unary operator used immediately before exponentiation \
                        expression. Parenthesis must be used to disambiguate operator precedence";
                    return Err(self.fail(Span::new(left.span.start, token.end), message));
                }
                // `??` does not mix with `&&` and `||`.
                (_, ExpressionKind::Logical { operator, .. })
                    if (operator == LogicalOperator::Coalesce)
                        != (token.kind == TokenKind::Coalesce) =>
                {
                    return Err(self.unexpected());
                }
                _ => {}
            }
            match token.kind {
                TokenKind::Exponent => right_floor -= 1,
                TokenKind::Coalesce => right_floor = TokenKind::And.precedence(),
                _ => {}
            }
            self.advance();
            let right = self.binary(right_floor)?;
            let kind = match infix {
                Infix::Binary(operator) => ExpressionKind::Binary {
                    operator,
                    left,
                    right,
                },
                Infix::Logical(operator) => ExpressionKind::Logical {
                    operator,
                    left,
                    right,
                },
            };
            left = self.node_at(left.span.start, token.start, kind);
        }
    }

    fn private_in(&mut self, floor: u8) -> Parse<Expr<'a>> {
        let token = self.token();
        if floor >= TokenKind::RELATIONAL_PRECEDENCE
            || self.context.forbids_in
            || self.lexer.peek().kind != TokenKind::In
        {
            return Err(self.unexpected());
        }
        let name = self.private_reference();
        self.advance();
        let object = self.binary(TokenKind::RELATIONAL_PRECEDENCE)?;
        Ok(self.node(token.start, ExpressionKind::PrivateIn { name, object }))
    }

    fn unary(&mut self) -> Parse<Expr<'a>> {
        self.check_stack()?;
        let operator = match self.kind() {
            TokenKind::Not => UnaryOperator::Not,
            TokenKind::Minus => UnaryOperator::Negate,
            TokenKind::Plus => UnaryOperator::Plus,
            TokenKind::Tilde => UnaryOperator::BitNot,
            TokenKind::TypeOf => UnaryOperator::TypeOf,
            TokenKind::Void => UnaryOperator::Void,
            TokenKind::Delete => UnaryOperator::Delete,
            TokenKind::Increment | TokenKind::Decrement => return self.prefix_update(),
            _ if self.context.allows_await && self.at_word(Name::AWAIT) => {
                return self.await_expression();
            }
            _ => {
                let operand = self.left_hand_side()?;
                if matches!(self.kind(), TokenKind::Increment | TokenKind::Decrement)
                    && !self.token().after_newline
                {
                    return self.postfix_update(operand);
                }
                return Ok(operand);
            }
        };
        self.prefix_operation(operator)
    }

    #[inline(never)]
    fn prefix_operation(&mut self, operator: UnaryOperator) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        if operator == UnaryOperator::Not {
            self.session.eager_position = self.start();
        }
        let operand = self.unary()?;
        if operator == UnaryOperator::Delete {
            let inner = if let ExpressionKind::OptionalChain(it) = operand.kind {
                it
            } else {
                operand
            };
            match inner.kind {
                ExpressionKind::Identifier(_) if self.context.is_strict => {
                    let message = "Delete of an unqualified identifier in strict mode.";
                    return Err(self.fail(operand.span, message));
                }
                ExpressionKind::Member {
                    key: MemberKey::Private(_),
                    ..
                } => {
                    return Err(self.fail(operand.span, "Private fields can not be deleted"));
                }
                _ => {}
            }
        }
        Ok(self.node(start, ExpressionKind::Unary { operator, operand }))
    }

    #[inline(never)]
    fn prefix_update(&mut self) -> Parse<Expr<'a>> {
        let (start, increment) = (self.start(), self.at(TokenKind::Increment));
        self.advance();
        let target = self.unary()?;
        self.legacy_target(
            target,
            "Invalid left-hand side expression in prefix operation",
        )?;
        Ok(self.node(
            start,
            ExpressionKind::Update {
                increment,
                prefix: true,
                target,
            },
        ))
    }

    #[inline(never)]
    fn postfix_update(&mut self, target: Expr<'a>) -> Parse<Expr<'a>> {
        let increment = self.at(TokenKind::Increment);
        self.legacy_target(
            target,
            "Invalid left-hand side expression in postfix operation",
        )?;
        self.advance();
        Ok(self.node(
            target.span.start,
            ExpressionKind::Update {
                increment,
                prefix: false,
                target,
            },
        ))
    }

    #[inline(never)]
    fn await_expression(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        if self.context.in_parameters {
            return Err(self.fail_here("Illegal await-expression in formal parameters"));
        }
        self.has_await = true;
        self.advance();
        let operand = self.unary()?;
        Ok(self.node(start, ExpressionKind::Await(operand)))
    }
}
