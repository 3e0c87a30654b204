//! A recursive-descent parser that reports early errors as it goes.
//!
//! An arrow function's parameters are first read as an expression; on meeting `=>` the parser
//! rewinds and reads them again as what they are. That costs little, and saves moving scopes and
//! references from one function to another. Assignment patterns keep the nodes of the literals that
//! they were read as.

mod classes;
mod declarations;
mod expressions;
mod functions;
mod literals;
mod loops;
mod modules;
mod patterns;
mod primary;
mod program;
mod statements;

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;

use bumpalo::Bump;
pub use program::{Goal, Meter, Options, Parsed, RegExpValidator, parse};

use crate::ast::{Expr, Expression, ExpressionKind};
use crate::lexer::{LexError, Lexer, Spelling, Token, TokenKind};
use crate::scope::{ScopeBuilder, ScopeId, ScopeKind};
use crate::summary::Summaries;
use crate::{Error, Name, Span, stack_exhausted};

/// Parsing has failed, and the session holds the error. Having no size keeps results in registers.
struct Failed;

type Parse<T> = Result<T, Failed>;
type List<'a, T> = bumpalo::collections::Vec<'a, T>;

/// What the grammar allows at the current point.
#[derive(Clone, Copy, Default)]
struct Context {
    is_strict: bool,
    /// Whether `in` is not an operator here, in the head of a `for`.
    forbids_in: bool,
    allows_return: bool,
    allows_await: bool,
    reserves_await: bool,
    allows_yield: bool,
    in_parameters: bool,
    allows_new_target: bool,
    allows_super_property: bool,
    allows_super_call: bool,
    forbids_arguments: bool,
    in_loop: bool,
    in_switch: bool,
    /// Where this function's labels begin in the session's list.
    first_label: usize,
}

#[derive(Clone, Copy)]
struct Label {
    name: Name,
    /// Where the labelled statement begins.
    statement: u32,
    is_loop: bool,
}

/// The state of a parse that does not depend on an arena.
struct Session<'s> {
    options: Options<'s>,
    error: Option<Error>,
    in_module: bool,
    labels: Vec<Label>,
    /// The summaries that this parse makes.
    summaries: Summaries,
    /// The summaries of an earlier parse of this text, and the next one to come.
    earlier: Option<Arc<Summaries>>,
    cursor: u32,
    /// The starts of arrows that have functions among their parameters. Rewinding over these more
    /// than once would take time exponential in their nesting.
    arrows_with_functions: HashSet<u32>,
    scratch_arenas: Vec<Bump>,
    /// A function that begins here looks as if it will be called at once.
    eager_position: u32,
    /// For a dynamic function, where its parameter list must close.
    parameters_end: Option<u32>,
    /// For a source that is only a function's statements, its parameters.
    given_parameters: Option<Vec<Name>>,
    /// The names that the exported declaration being parsed has bound so far.
    exported: Option<Vec<(Name, Span)>>,
    /// What the arenas of the parsers around the running one hold.
    outer_arena_bytes: usize,
    is_stopped: bool,
}

struct Parser<'a, 'p, 's> {
    arena: &'a Bump,
    lexer: &'p mut Lexer<'s>,
    scopes: &'p mut ScopeBuilder,
    session: &'p mut Session<'s>,
    context: Context,
    /// Whether the tree will be thrown away, so that values need not be computed.
    is_preparsing: bool,
    stack_limit: usize,
    /// An error in an object literal that goes away if the literal turns out to be a pattern.
    cover_error: Option<LexError>,
    /// Facts about the function being parsed.
    has_await: bool,
    this_assignments: u32,
    /// Where an alternate starts, and then its `?`, which the conditional before it deals with.
    next_test: Option<u32>,
}

impl<'a> Parser<'a, '_, '_> {
    #[inline(always)]
    fn token(&self) -> Token {
        self.lexer.token
    }

    #[inline(always)]
    fn kind(&self) -> TokenKind {
        self.lexer.token.kind
    }

    #[inline(always)]
    fn start(&self) -> u32 {
        self.lexer.token.start
    }

    #[inline(always)]
    fn at(&self, kind: TokenKind) -> bool {
        self.kind() == kind
    }

    #[inline(always)]
    fn at_word(&self, name: Name) -> bool {
        self.lexer.token.is(name)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.lexer.advance();
        self.lexer.until_poll -= 1;
        if self.lexer.until_poll == 0 {
            self.poll();
        }
    }

    /// If the meter says stop, every token from here on reads as the end of the source.
    #[cold]
    fn poll(&mut self) {
        let bytes = self.session.outer_arena_bytes
            + self.arena.allocated_bytes()
            + self.scopes.tables.size()
            + self.session.summaries.size()
            + self.lexer.interner.names.size();
        let meter = self.session.options.meter;
        self.session.is_stopped |= meter.is_some_and(|meter| !meter.may_go_on(bytes));
        self.lexer.until_poll = Lexer::TOKENS_PER_POLL;
        if self.session.is_stopped {
            (self.lexer.token.kind, self.lexer.until_poll) = (TokenKind::End, 1);
        }
    }

    #[inline(always)]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn eat_word(&mut self, name: Name) -> bool {
        let found = self.at_word(name);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, kind: TokenKind) -> Parse<()> {
        if self.eat(kind) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn expect_word(&mut self, name: Name) -> Parse<()> {
        if self.eat_word(name) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    /// Whether a statement may end here, with a semicolon or an inserted one.
    #[inline]
    fn at_statement_end(&self) -> bool {
        matches!(
            self.kind(),
            TokenKind::Semicolon | TokenKind::RightBrace | TokenKind::End
        ) || self.token().after_newline
    }

    #[inline]
    fn semicolon(&mut self) -> Parse<()> {
        if self.eat(TokenKind::Semicolon) || self.at_statement_end() {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.lexer.previous_end)
    }

    fn list<T>(&self) -> List<'a, T> {
        List::new_in(self.arena)
    }

    /// An expression that ends with the previous token.
    #[inline]
    fn node_at(&self, start: u32, position: u32, kind: ExpressionKind<'a>) -> Expr<'a> {
        let span = self.span_from(start);
        self.arena.alloc(Expression {
            kind,
            span,
            position,
            parenthesized: Cell::new(false),
        })
    }

    #[inline]
    fn node(&self, start: u32, kind: ExpressionKind<'a>) -> Expr<'a> {
        self.node_at(start, start, kind)
    }

    /// Parses with `in` as an operator, or not.
    #[inline(always)]
    fn with_in<T>(&mut self, allowed: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.forbids_in, !allowed);
        let result = parse(self);
        self.context.forbids_in = outer;
        result
    }

    fn open_scope(&mut self, kind: ScopeKind) -> ScopeId {
        self.scopes.open(kind, self.start(), self.context.is_strict)
    }

    fn close_scope(&mut self) {
        // This looks at every pending reference, and many scopes may end at one token.
        if self.scopes.pending_count() > Lexer::TOKENS_PER_POLL as usize {
            self.poll();
            if self.session.is_stopped {
                self.scopes.abandon_pending();
            }
        }
        self.scopes.close(&self.lexer.interner.names);
    }

    #[inline(always)]
    fn check_stack(&mut self) -> Parse<()> {
        if stack_exhausted(self.stack_limit) {
            Err(self.overflow())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn overflow(&mut self) -> Failed {
        self.fail_with(Error::stack_overflow(self.start()))
    }

    #[cold]
    fn fail_with(&mut self, error: Error) -> Failed {
        self.session.error = Some(error);
        Failed
    }

    #[cold]
    fn fail(&mut self, span: Span, message: &str) -> Failed {
        self.fail_with(Error::syntax(span, message))
    }

    #[cold]
    fn fail_here(&mut self, message: &str) -> Failed {
        self.fail(self.token().span(), message)
    }

    /// Fails with a message in which `%` stands for `name`.
    #[cold]
    fn fail_naming(&mut self, span: Span, message: &str, name: Name) -> Failed {
        let message = message.replace('%', &self.lexer.interner.names.display(name));
        self.fail(span, &message)
    }

    #[cold]
    fn unexpected(&mut self) -> Failed {
        let token = self.token();
        let message = match token.kind {
            TokenKind::Illegal => return self.fail(self.lexer.error.0, self.lexer.error.1),
            TokenKind::End => "Unexpected end of input",
            TokenKind::Number | TokenKind::BigInt => "Unexpected number",
            TokenKind::String => "Unexpected string",
            TokenKind::Backtick => "Unexpected template string",
            TokenKind::Enum => "Unexpected reserved word",
            TokenKind::Identifier | TokenKind::PrivateName => self
                .reserved_word_error(token.name)
                .unwrap_or("Unexpected identifier '%'"),
            _ => {
                let text = self.lexer.source.slice(token.span()).to_utf16();
                let text = String::from_utf16_lossy(&text);
                return self.fail_here(&format!("Unexpected token '{text}'"));
            }
        };
        self.fail_naming(token.span(), message, token.name)
    }

    /// Why `name` cannot be an identifier here, if it cannot.
    fn reserved_word_error(&self, name: Name) -> Option<&'static str> {
        if name.is_keyword() {
            Some("Keyword must not contain escaped characters")
        } else if name.is_reserved_in_strict_code() && self.context.is_strict {
            Some("Unexpected strict mode reserved word")
        } else if name == Name::YIELD && self.context.allows_yield {
            Some("Unexpected identifier 'yield'")
        } else if name == Name::AWAIT && self.context.reserves_await {
            Some("Unexpected reserved word")
        } else {
            None
        }
    }

    #[inline]
    fn check_identifier(&mut self, name: Name, span: Span) -> Parse<()> {
        if name.is_restricted()
            && let Some(message) = self.reserved_word_error(name)
        {
            return Err(self.fail(span, message));
        }
        Ok(())
    }

    /// Reads an identifier that is not reserved here.
    #[inline]
    fn identifier(&mut self) -> Parse<Name> {
        let token = self.token();
        if token.kind != TokenKind::Identifier {
            return Err(self.unexpected());
        }
        self.check_identifier(token.name, token.span())?;
        self.advance();
        Ok(token.name)
    }

    /// Reads any word, as after a dot.
    #[inline]
    fn identifier_name(&mut self) -> Parse<Name> {
        let token = self.token();
        if !token.kind.is_word() {
            return Err(self.unexpected());
        }
        self.advance();
        Ok(token.name)
    }

    /// Rejects the current literal if it has an octal form that strict code forbids.
    #[inline]
    fn check_spelling(&mut self) -> Parse<()> {
        if self.token().spelling != Spelling::Plain
            && self.context.is_strict
            && let Some(message) = self.token().spelling.strict_mode_error()
        {
            return Err(self.fail_here(message));
        }
        Ok(())
    }
}
