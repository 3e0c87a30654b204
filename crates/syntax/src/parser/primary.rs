//! Primary expressions, and the chains of property accesses and calls that follow them.

use super::functions::MAXIMUM_ARGUMENTS;
use super::*;
use crate::ast::*;
use crate::scope::ReferenceId;

impl<'a> Parser<'a, '_, '_> {
    #[inline]
    pub(super) fn left_hand_side(&mut self) -> Parse<Expr<'a>> {
        use TokenKind::*;
        let start = self.start();
        let primary = self.primary(true)?;
        if matches!(
            self.kind(),
            Dot | LeftParen | LeftBracket | QuestionDot | Backtick
        ) {
            self.chain(start, primary, true)
        } else {
            Ok(primary)
        }
    }

    /// The accesses, and unless this is the callee of `new` the calls, that follow `expression`.
    fn chain(&mut self, start: u32, mut expression: Expr<'a>, calls: bool) -> Parse<Expr<'a>> {
        let mut in_optional_chain = false;
        loop {
            let optional = self.at(TokenKind::QuestionDot);
            if optional {
                if !calls {
                    return Err(self.fail_here("Invalid optional chain from new expression"));
                }
                in_optional_chain = true;
                self.advance();
            }
            let mut position = self.start();
            let object = expression;
            let kind = match self.kind() {
                TokenKind::LeftParen if calls => {
                    if matches!(
                        object.kind,
                        ExpressionKind::Identifier(_)
                            | ExpressionKind::Member {
                                key: MemberKey::Named(_),
                                ..
                            }
                    ) {
                        position = object.position;
                    }
                    self.call(object, optional)?
                }
                TokenKind::LeftBracket => ExpressionKind::Member {
                    object,
                    key: self.computed_member()?,
                    optional,
                },
                TokenKind::Backtick if in_optional_chain => {
                    return Err(self.fail_here("Invalid tagged template on optional chain"));
                }
                TokenKind::Backtick => ExpressionKind::TaggedTemplate {
                    tag: object,
                    template: self.template(true)?,
                },
                _ if optional || self.eat(TokenKind::Dot) => {
                    position = self.start();
                    let key = match self.kind() {
                        TokenKind::PrivateName => MemberKey::Private(self.private_reference()),
                        _ => MemberKey::Named(self.identifier_name()?),
                    };
                    ExpressionKind::Member {
                        object,
                        key,
                        optional,
                    }
                }
                _ if in_optional_chain => {
                    return Ok(self.node(start, ExpressionKind::OptionalChain(expression)));
                }
                _ => return Ok(expression),
            };
            expression = self.node_at(start, position, kind);
        }
    }

    fn computed_member(&mut self) -> Parse<MemberKey<'a>> {
        self.advance();
        let key = self.enclosed_expression()?;
        self.expect(TokenKind::RightBracket)?;
        Ok(MemberKey::Computed(key))
    }

    pub(super) fn private_reference(&mut self) -> ReferenceId {
        let reference = self.scopes.reference(self.token().name, self.start());
        self.advance();
        reference
    }

    fn call(&mut self, callee: Expr<'a>, optional: bool) -> Parse<ExpressionKind<'a>> {
        let name = match callee.kind {
            ExpressionKind::Identifier(reference) => self.scopes.tables[reference].name,
            _ => Name::EMPTY,
        };
        let arguments = self.arguments(name == Name::ASYNC)?;
        let form = if optional {
            CallForm::Optional
        } else if name == Name::EVAL {
            self.scopes.note_direct_eval(self.context.is_strict);
            CallForm::MaybeDirectEval
        } else {
            CallForm::Plain
        };
        Ok(ExpressionKind::Call {
            callee,
            arguments,
            form,
        })
    }

    /// After `async`, arguments may turn out to be the parameters of an arrow function.
    fn arguments(&mut self, may_be_parameters: bool) -> Parse<&'a [Expr<'a>]> {
        self.expect(TokenKind::LeftParen)?;
        let outer = (
            std::mem::take(&mut self.context.forbids_in),
            self.cover_error.take(),
        );
        let mut arguments = self.list();
        while !self.at(TokenKind::RightParen) {
            if arguments.len() == MAXIMUM_ARGUMENTS {
                let message = "Too many arguments in function call (only 65534 allowed)";
                return Err(self.fail_here(message));
            }
            arguments.push(self.spread_or_element()?);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if !self.at(TokenKind::RightParen) && !self.at(TokenKind::Illegal) {
            let span = arguments
                .last()
                .map_or(self.token().span(), |last| last.span);
            return Err(self.fail(span, "missing ) after argument list"));
        }
        self.expect(TokenKind::RightParen)?;
        if !(may_be_parameters && self.at(TokenKind::Arrow)) {
            self.report_cover_error()?;
        }
        (self.context.forbids_in, self.cover_error) = outer;
        Ok(arguments.into_bump_slice())
    }

    /// An element of an argument list or an array literal. It may leave a cover error pending.
    #[inline]
    pub(super) fn spread_or_element(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        let is_spread = self.eat(TokenKind::Ellipsis);
        let element = self.assignment_cover()?;
        Ok(if is_spread {
            self.node(start, ExpressionKind::Spread(element))
        } else {
            element
        })
    }

    /// Records a use of the identifier that has just been read.
    #[inline]
    pub(super) fn identifier_reference(&mut self, token: Token) -> Parse<Expr<'a>> {
        if token.name.is_restricted() {
            self.check_restricted_reference(token)?;
        }
        let reference = self.scopes.reference(token.name, token.start);
        Ok(self.node(token.start, ExpressionKind::Identifier(reference)))
    }

    #[cold]
    fn check_restricted_reference(&mut self, token: Token) -> Parse<()> {
        self.check_identifier(token.name, token.span())?;
        if token.name == Name::ARGUMENTS && self.context.forbids_arguments {
            let message = "'arguments' is not allowed in class field initializer or static initialization block";
            return Err(self.fail(token.span(), message));
        }
        // Nothing else could make `await x` valid, so say what is wrong with it.
        let next = self.token();
        if token.name == Name::AWAIT
            && !next.after_newline
            && matches!(
                next.kind,
                TokenKind::Identifier
                    | TokenKind::New
                    | TokenKind::This
                    | TokenKind::Number
                    | TokenKind::String
            )
            && !next.is(Name::OF)
        {
            let message =
                "await is only valid in async functions and the top level bodies of modules";
            return Err(self.fail(token.span(), message));
        }
        Ok(())
    }

    /// `calls` is false for the callee of `new`, which cannot be `super()` or `import()`.
    fn primary(&mut self, calls: bool) -> Parse<Expr<'a>> {
        let token = self.token();
        let kind = match token.kind {
            TokenKind::Identifier => {
                if token.name == Name::ASYNC && self.at_async_function() {
                    return self.function_expression();
                }
                self.advance();
                return self.identifier_reference(token);
            }
            TokenKind::This => ExpressionKind::This(self.scopes.reference(Name::THIS, token.start)),
            TokenKind::Number | TokenKind::BigInt | TokenKind::String => return self.literal(),
            TokenKind::Null => ExpressionKind::Null,
            TokenKind::True => ExpressionKind::Boolean(true),
            TokenKind::False => ExpressionKind::Boolean(false),
            TokenKind::LeftParen => return self.parenthesized(),
            TokenKind::LeftBracket => return self.with_in(true, Self::array_literal),
            TokenKind::LeftBrace => return self.with_in(true, Self::object_literal),
            TokenKind::Function => return self.function_expression(),
            TokenKind::Class => return self.class_expression(),
            TokenKind::New => return self.new_expression(),
            TokenKind::Super => return self.super_expression(calls),
            TokenKind::Import => return self.import_expression(calls),
            TokenKind::Slash | TokenKind::SlashAssign => return self.regular_expression(),
            TokenKind::Backtick => {
                let template = self.template(false)?;
                return Ok(self.node(token.start, ExpressionKind::Template(template)));
            }
            TokenKind::Percent if self.session.options.allow_natives_syntax => {
                return self.native_call();
            }
            _ => return Err(self.unexpected()),
        };
        self.advance();
        Ok(self.node(token.start, kind))
    }

    /// An expression in parentheses, or a first reading of an arrow function's parameters.
    #[inline(never)]
    fn parenthesized(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        self.session.eager_position = self.start();
        let outer = (
            std::mem::take(&mut self.context.forbids_in),
            self.cover_error.take(),
        );
        let mut earlier = self.list();
        // The first token that only a parameter list could have.
        let mut parameters_only = None;
        let last = loop {
            if matches!(self.kind(), TokenKind::RightParen | TokenKind::Ellipsis) {
                parameters_only.get_or_insert(self.token());
            }
            if self.at(TokenKind::RightParen) {
                break self.node(start, ExpressionKind::Hole);
            }
            let element = self.spread_or_element()?;
            if !self.eat(TokenKind::Comma) {
                break element;
            }
            earlier.push(element);
        };
        let expression = if earlier.is_empty() {
            last
        } else {
            earlier.push(last);
            self.node(
                earlier[0].span.start,
                ExpressionKind::Sequence(earlier.into_bump_slice()),
            )
        };
        self.expect(TokenKind::RightParen)?;
        if !self.at(TokenKind::Arrow) {
            if let Some(token) = parameters_only {
                self.lexer.token = token;
                return Err(self.unexpected());
            }
            self.report_cover_error()?;
        }
        (self.context.forbids_in, self.cover_error) = outer;
        expression.parenthesized.set(true);
        Ok(expression)
    }

    #[inline(never)]
    fn new_expression(&mut self) -> Parse<Expr<'a>> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        if self.eat(TokenKind::Dot) {
            self.expect_word(Name::TARGET)?;
            if !self.context.allows_new_target {
                let message = "new.target expression is not allowed here";
                return Err(self.fail(self.span_from(start), message));
            }
            let reference = self.scopes.reference(Name::NEW_TARGET, start);
            return Ok(self.node(start, ExpressionKind::NewTarget(reference)));
        }
        let callee_start = self.start();
        let primary = self.primary(false)?;
        let callee = self.chain(callee_start, primary, false)?;
        let arguments = if self.at(TokenKind::LeftParen) {
            self.arguments(false)?
        } else {
            &[]
        };
        Ok(self.node(start, ExpressionKind::New { callee, arguments }))
    }

    #[inline(never)]
    fn super_expression(&mut self, calls: bool) -> Parse<Expr<'a>> {
        let span = self.token().span();
        self.advance();
        let mut position = span.start;
        let key = match self.kind() {
            TokenKind::LeftParen if calls && self.context.allows_super_call => {
                let arguments = self.arguments(false)?;
                let [this, new_target, active_function, fields] = [
                    Name::THIS,
                    Name::NEW_TARGET,
                    Name::ACTIVE_FUNCTION,
                    Name::FIELDS,
                ]
                .map(|name| self.scopes.reference(name, span.start));
                let call = SuperCall {
                    arguments,
                    this,
                    new_target,
                    active_function,
                    fields,
                };
                return Ok(self.node(
                    span.start,
                    ExpressionKind::SuperCall(self.arena.alloc(call)),
                ));
            }
            TokenKind::Dot if self.context.allows_super_property => {
                self.advance();
                position = self.start();
                if self.at(TokenKind::PrivateName) {
                    return Err(self.fail_here("Unexpected private field"));
                }
                MemberKey::Named(self.identifier_name()?)
            }
            TokenKind::LeftBracket if self.context.allows_super_property => {
                self.computed_member()?
            }
            _ => return Err(self.fail(span, "'super' keyword unexpected here")),
        };
        let [this, home] = [Name::THIS, Name::HOME].map(|it| self.scopes.reference(it, span.start));
        Ok(self.node_at(
            span.start,
            position,
            ExpressionKind::SuperMember { this, home, key },
        ))
    }

    #[inline(never)]
    fn import_expression(&mut self, calls: bool) -> Parse<Expr<'a>> {
        let span = self.token().span();
        self.advance();
        if self.eat(TokenKind::Dot) {
            self.expect_word(Name::META)?;
            if !self.session.in_module {
                let message = "Cannot use 'import.meta' outside a module";
                return Err(self.fail(self.span_from(span.start), message));
            }
            return Ok(self.node(span.start, ExpressionKind::ImportMeta));
        }
        if !self.at(TokenKind::LeftParen) && !self.session.in_module {
            return Err(self.fail(span, "Cannot use import statement outside a module"));
        }
        if !calls {
            return Err(self.fail(span, "Cannot use new with import"));
        }
        self.expect(TokenKind::LeftParen)?;
        let specifier = self.with_in(true, Self::assignment)?;
        let mut options = None;
        if self.eat(TokenKind::Comma) && !self.at(TokenKind::RightParen) {
            options = Some(self.with_in(true, Self::assignment)?);
            self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightParen)?;
        Ok(self.node(
            span.start,
            ExpressionKind::ImportCall { specifier, options },
        ))
    }

    #[inline(never)]
    fn native_call(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let name = self.identifier_name()?;
        let arguments = self.arguments(false)?;
        let is_spread = |argument: &&Expr| matches!(argument.kind, ExpressionKind::Spread(_));
        if let Some(spread) = arguments.iter().find(is_spread) {
            return Err(self.fail(
                spread.span,
                "Intrinsic calls do not support spread arguments",
            ));
        }
        Ok(self.node(start, ExpressionKind::NativeCall { name, arguments }))
    }
}
