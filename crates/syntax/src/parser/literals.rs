//! Literals: primitives, regular expressions, templates, arrays and objects.

use super::functions::FunctionStart;
use super::*;
use crate::ast::*;

/// The words and the star that may come before the key of a method.
#[derive(Clone, Copy)]
pub(super) struct Modifiers {
    pub kind: MethodKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub start: u32,
}

impl Modifiers {
    pub fn any(&self) -> bool {
        self.kind != MethodKind::Method || self.is_async || self.is_generator
    }

    pub fn function_start(&self, kind: FunctionKind) -> FunctionStart {
        let Modifiers {
            is_async,
            is_generator,
            start,
            ..
        } = *self;
        FunctionStart {
            is_async,
            is_generator,
            ..FunctionStart::new(kind, start)
        }
    }
}

pub(super) fn starts_property_key(kind: TokenKind) -> bool {
    use TokenKind::*;
    kind.is_word() || matches!(kind, String | Number | BigInt | LeftBracket | PrivateName)
}

impl<'a> Parser<'a, '_, '_> {
    /// A number, a BigInt or a string.
    pub(super) fn literal(&mut self) -> Parse<Expr<'a>> {
        self.check_spelling()?;
        let start = self.start();
        let kind = match self.kind() {
            _ if self.is_preparsing => ExpressionKind::Null,
            TokenKind::Number => ExpressionKind::Number(self.lexer.number_value()),
            TokenKind::BigInt => ExpressionKind::BigInt(self.lexer.bigint_digits()),
            _ => ExpressionKind::String(self.lexer.string_value()),
        };
        self.advance();
        Ok(self.node(start, kind))
    }

    /// Reads a string whose value the grammar depends on.
    pub(super) fn string(&mut self) -> Parse<Name> {
        if !self.at(TokenKind::String) {
            return Err(self.unexpected());
        }
        self.check_spelling()?;
        let value = self.lexer.string_value();
        self.advance();
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn regular_expression(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        let (pattern, flags) = self
            .lexer
            .regular_expression()
            .map_err(|(span, message)| self.fail(span, message))?;
        let flags = self.lexer.raw_text(flags);
        // Text that has summaries was checked when they were made.
        if let (Some(validate), None) =
            (self.session.options.validate_regexp, &self.session.earlier)
        {
            let flags = self.lexer.interner.names.display(flags);
            validate(self.lexer.source.slice(pattern), &flags)
                .map_err(|message| self.fail_here(&message))?;
        }
        let pattern = if self.is_preparsing {
            Name::EMPTY
        } else {
            self.lexer.raw_text(pattern)
        };
        self.advance();
        Ok(self.node(start, ExpressionKind::RegExp { pattern, flags }))
    }

    #[inline(never)]
    pub(super) fn template(&mut self, is_tagged: bool) -> Parse<&'a Template<'a>> {
        let (mut texts, mut substitutions) = (self.list(), self.list());
        loop {
            let text = self.lexer.template_text(!self.is_preparsing);
            let text = text.map_err(|(span, message)| self.fail(span, message))?;
            if let (Err((span, message)), false) = (text.cooked, is_tagged) {
                return Err(self.fail(span, message));
            }
            texts.push(TemplateText {
                cooked: text.cooked.ok(),
                raw: text.raw,
            });
            if text.is_last {
                let (texts, substitutions) =
                    (texts.into_bump_slice(), substitutions.into_bump_slice());
                return Ok(self.arena.alloc(Template {
                    texts,
                    substitutions,
                }));
            }
            substitutions.push(self.enclosed_expression()?);
            if !self.at(TokenKind::RightBrace) {
                return Err(self.fail_here("Missing } in template expression"));
            }
        }
    }

    #[inline(never)]
    pub(super) fn array_literal(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let mut elements = self.list();
        let mut trailing_comma = false;
        while !self.at(TokenKind::RightBracket) {
            elements.push(match self.kind() {
                TokenKind::Comma => self.node(self.lexer.previous_end, ExpressionKind::Hole),
                _ => self.spread_or_element()?,
            });
            trailing_comma = self.eat(TokenKind::Comma);
            if !trailing_comma {
                break;
            }
        }
        self.expect(TokenKind::RightBracket)?;
        let elements = elements.into_bump_slice();
        Ok(self.node(
            start,
            ExpressionKind::Array {
                elements,
                trailing_comma,
            },
        ))
    }

    #[inline(never)]
    pub(super) fn object_literal(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let mut properties = self.list();
        let (mut trailing_comma, mut has_prototype) = (false, false);
        while !self.at(TokenKind::RightBrace) {
            let span = self.token().span();
            let property = self.property()?;
            if matches!(property, Property::Prototype(_))
                && std::mem::replace(&mut has_prototype, true)
            {
                let message = "Duplicate __proto__ fields are not allowed in object literals";
                self.cover_error.get_or_insert((span, message));
            }
            properties.push(property);
            trailing_comma = self.eat(TokenKind::Comma);
            if !trailing_comma {
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        let properties = properties.into_bump_slice();
        Ok(self.node(
            start,
            ExpressionKind::Object {
                properties,
                trailing_comma,
            },
        ))
    }

    fn property(&mut self) -> Parse<Property<'a>> {
        if self.eat(TokenKind::Ellipsis) {
            return Ok(Property::Spread(self.assignment_cover()?));
        }
        let modifiers = self.modifiers();
        let token = self.token();
        let key = self.property_key()?;
        if modifiers.any() || self.at(TokenKind::LeftParen) {
            let kind = modifiers.kind;
            let home_scope = self.open_scope(ScopeKind::Members);
            let start = modifiers.function_start(FunctionKind::Method {
                kind,
                is_static: false,
            });
            let function = self.function(start)?;
            self.close_scope();
            return Ok(Property::Method {
                key,
                kind,
                function,
                home_scope,
            });
        }
        if self.eat(TokenKind::Colon) {
            let value = self.assignment_cover()?;
            return Ok(match key {
                PropertyKey::Named(Name::PROTO) => Property::Prototype(value),
                _ => Property::Value { key, value },
            });
        }
        if token.kind != TokenKind::Identifier {
            return Err(self.unexpected());
        }
        let mut value = self.identifier_reference(token)?;
        if self.at(TokenKind::Assign) {
            let error = (
                self.token().span(),
                "Invalid shorthand property initializer",
            );
            self.cover_error.get_or_insert(error);
            value = self.with_default(value)?;
        }
        Ok(Property::Value { key, value })
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let token = self.token();
        let mut modifiers = Modifiers {
            kind: MethodKind::Method,
            is_async: false,
            is_generator: false,
            start: token.start,
        };
        if token.is(Name::GET) || token.is(Name::SET) {
            if starts_property_key(self.lexer.peek().kind) {
                self.advance();
                modifiers.kind = if token.name == Name::GET {
                    MethodKind::Getter
                } else {
                    MethodKind::Setter
                };
            }
            return modifiers;
        }
        if token.is(Name::ASYNC) {
            let next = self.lexer.peek();
            if !next.after_newline
                && (next.kind == TokenKind::Star || starts_property_key(next.kind))
            {
                self.advance();
                modifiers.is_async = true;
            }
        }
        modifiers.is_generator = self.eat(TokenKind::Star);
        modifiers
    }

    /// Any key but a private name.
    pub(super) fn property_key(&mut self) -> Parse<PropertyKey<'a>> {
        Ok(match self.kind() {
            TokenKind::String => PropertyKey::Named(self.string()?),
            TokenKind::Number | TokenKind::BigInt => PropertyKey::Numeric(self.literal()?),
            TokenKind::LeftBracket => {
                self.advance();
                let key = self.with_in(true, Self::assignment)?;
                self.expect(TokenKind::RightBracket)?;
                PropertyKey::Computed(key)
            }
            _ => PropertyKey::Named(self.identifier_name()?),
        })
    }
}
