//! Functions of every form, and the choice between parsing, pre-parsing and skipping one.

use super::patterns::Declare;
use super::*;
use crate::ast::*;
use crate::scope::{FunctionFacts, ReferenceId, VariableKind};
use crate::summary::{Summary, SummaryId};

/// What is known of a function on reaching its parameters.
#[derive(Clone, Copy)]
pub(super) struct FunctionStart {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub name: Option<(Name, Span)>,
    pub binds_own_name: bool,
    pub start: u32,
    pub created_at: u32,
}

impl FunctionStart {
    pub fn new(kind: FunctionKind, start: u32) -> FunctionStart {
        FunctionStart {
            kind,
            is_async: false,
            is_generator: false,
            name: None,
            binds_own_name: false,
            start,
            created_at: start,
        }
    }

    /// The header of the function before anything is known of its parameters and body.
    fn header(&self, parameters_start: u32) -> FunctionHeader {
        FunctionHeader {
            kind: self.kind,
            is_async: self.is_async,
            is_generator: self.is_generator,
            is_strict: false,
            binds_own_name: self.binds_own_name,
            span: Span::new(self.start, self.start),
            parameters_start,
            created_at: self.created_at,
            length: 0,
            parameter_count: 0,
            this_assignments: 0,
        }
    }
}

struct Parameters<'a> {
    list: &'a [Binding<'a>],
    rest: Option<Expr<'a>>,
    duplicate: Option<Span>,
}

impl Parameters<'_> {
    fn is_simple(&self) -> bool {
        let is_plain = |each: &Binding| each.initializer.is_none() && !each.target.is_pattern();
        self.rest.is_none() && self.list.iter().all(is_plain)
    }
}

/// The most parameters that a function, or arguments that a call, may have in its text.
pub(super) const MAXIMUM_ARGUMENTS: usize = 65_534;

impl Context {
    /// Sets what a function that is not an arrow decides for the arrows and evals inside it.
    pub(super) fn take_permissions_of(&mut self, kind: FunctionKind) {
        self.allows_new_target = true;
        self.allows_super_property = kind != FunctionKind::Normal;
        self.allows_super_call = kind == FunctionKind::Constructor { is_derived: true };
        self.forbids_arguments = matches!(kind, FunctionKind::Initializer { .. });
    }
}

impl<'a> Parser<'a, '_, '_> {
    /// The context at the start of a function inside the current code.
    pub(super) fn function_context(&self, kind: FunctionKind, is_async: bool) -> Context {
        let mut context = Context {
            forbids_in: false,
            allows_return: true,
            allows_await: is_async,
            reserves_await: is_async || self.session.in_module,
            allows_yield: false,
            in_parameters: false,
            in_loop: false,
            in_switch: false,
            first_label: self.session.labels.len(),
            ..self.context
        };
        if kind != FunctionKind::Arrow {
            context.take_permissions_of(kind);
        }
        context
    }

    pub(super) fn at_async_function(&mut self) -> bool {
        self.at_word(Name::ASYNC) && {
            let next = self.lexer.peek();
            next.kind == TokenKind::Function && !next.after_newline
        }
    }

    /// Reads `async`, `function` and `*`, as far as they are there.
    pub(super) fn function_keywords(&mut self) -> Parse<FunctionStart> {
        let mut start = FunctionStart::new(FunctionKind::Normal, self.start());
        start.is_async = self.eat_word(Name::ASYNC);
        self.expect(TokenKind::Function)?;
        start.is_generator = self.eat(TokenKind::Star);
        Ok(start)
    }

    pub(super) fn function_expression(&mut self) -> Parse<Expr<'a>> {
        let mut start = self.function_keywords()?;
        if !self.at(TokenKind::LeftParen) {
            // The name is bound inside the function, and follows its rules.
            let outer = self.context;
            self.context.allows_yield = start.is_generator;
            self.context.reserves_await = start.is_async || self.session.in_module;
            start.name = Some(self.binding_name()?);
            start.binds_own_name = true;
            self.context = outer;
        }
        let function = self.function(start)?;
        Ok(self.node(start.start, ExpressionKind::Function(function)))
    }

    /// Parses an arrow function from its first token.
    pub(super) fn arrow_function(&mut self) -> Parse<Expr<'a>> {
        let mut start = FunctionStart::new(FunctionKind::Arrow, self.start());
        start.is_async = self.at_word(Name::ASYNC) && self.lexer.peek().kind != TokenKind::Arrow;
        let function = self.function(start)?;
        Ok(self.node(start.start, ExpressionKind::Function(function)))
    }

    /// The summary, from an earlier parse, of the function whose parameters begin here.
    #[inline]
    pub(super) fn earlier_summary(&self) -> Option<&Summary> {
        let summary = self
            .session
            .earlier
            .as_ref()?
            .functions
            .get(self.session.cursor as usize)?;
        (summary.header.parameters_start == self.start()).then_some(summary)
    }

    /// Parses a function from its parameters on, as little as is needed now.
    pub(super) fn function(&mut self, start: FunctionStart) -> Parse<&'a Function<'a>> {
        self.check_stack()?;
        let is_eager = self.session.options.eager
            || self.session.eager_position == start.start && !self.is_preparsing;
        let (header, code) = match self.earlier_summary().cloned() {
            Some(summary) if !is_eager => (summary.header, self.skip_function(&summary)),
            None if !is_eager => self.preparse_function(&start)?,
            summary => {
                self.session.cursor += u32::from(summary.is_some());
                let (header, body) = self.parameters_and_body(&start)?;
                (header, FunctionCode::Parsed(body))
            }
        };
        Ok(self.arena.alloc(Function {
            header,
            name: start.name.map(|(name, _)| name),
            code,
        }))
    }

    fn skip_function(&mut self, summary: &Summary) -> FunctionCode<'a> {
        let id = SummaryId(std::mem::replace(&mut self.session.cursor, summary.next));
        if let Some(earlier) = &self.session.earlier {
            let range = summary.free_names.start as usize..summary.free_names.end as usize;
            for free in &earlier.free_names[range] {
                let name = self.lexer.interner.import(&earlier.names, free.name);
                self.scopes
                    .add_free_name(name, free.is_assigned, summary.header.created_at);
            }
        }
        self.scopes.scope().contains_eval |= summary.contains_eval;
        self.lexer.seek(summary.header.span.end);
        FunctionCode::Lazy(id)
    }

    /// Checks a function in a scratch arena, and keeps its summary alone.
    fn preparse_function(
        &mut self,
        start: &FunctionStart,
    ) -> Parse<(FunctionHeader, FunctionCode<'a>)> {
        let index = self.session.summaries.functions.len();
        self.session.summaries.functions.push(Summary {
            header: start.header(self.start()),
            name: start.name.map(|(name, _)| name),
            contains_eval: false,
            free_names: 0..0,
            next: 0,
        });
        let mark = self.scopes.mark();
        let mut arena = self.session.scratch_arenas.pop().unwrap_or_default();
        self.session.outer_arena_bytes += self.arena.allocated_bytes();
        let mut preparser = Parser {
            arena: &arena,
            lexer: self.lexer,
            scopes: self.scopes,
            session: self.session,
            context: self.context,
            is_preparsing: true,
            stack_limit: self.stack_limit,
            cover_error: None,
            has_await: false,
            this_assignments: 0,
            next_test: None,
        };
        let parsed = preparser.parameters_and_body(start);
        self.session.outer_arena_bytes -= self.arena.allocated_bytes();
        let (header, body) = parsed?;
        let contains_eval = self.scopes.tables[body.scope].contains_eval;
        arena.reset();
        self.session.scratch_arenas.push(arena);

        let Summaries {
            functions,
            free_names,
            ..
        } = &mut self.session.summaries;
        let first = free_names.len();
        self.scopes.extract_free_names(mark, free_names);
        for free in &free_names[first..] {
            self.scopes
                .add_free_name(free.name, free.is_assigned, header.created_at);
        }
        self.scopes.scope().contains_eval |= contains_eval;
        functions[index] = Summary {
            header,
            name: functions[index].name,
            contains_eval,
            free_names: first as u32..free_names.len() as u32,
            next: functions.len() as u32,
        };
        Ok((header, FunctionCode::Lazy(SummaryId(index as u32))))
    }

    pub(super) fn parameters_and_body(
        &mut self,
        start: &FunctionStart,
    ) -> Parse<(FunctionHeader, &'a FunctionBody<'a>)> {
        let mut header = start.header(self.start());
        let outer = (
            self.context,
            self.has_await,
            std::mem::take(&mut self.this_assignments),
        );
        let kind = ScopeKind::Function(start.kind);
        let scope = self
            .scopes
            .open(kind, start.created_at, self.context.is_strict);
        let mut context = self.function_context(start.kind, start.is_async);
        context.allows_yield = start.is_generator;

        let mark = self.scopes.mark();
        self.context = Context {
            in_parameters: true,
            ..context
        };
        let given_parameters = self.session.given_parameters.take();
        let parameters = if let Some(names) = &given_parameters {
            self.given_parameters(names)?
        } else if start.kind == FunctionKind::Arrow {
            // An arrow's parameters see `yield` and `await` as the code around it does.
            self.context.allows_yield = outer.0.allows_yield;
            self.context.allows_await |= outer.0.allows_await;
            self.context.reserves_await |= outer.0.reserves_await;
            self.arrow_parameters(start.is_async)?
        } else {
            self.parameter_list()?
        };
        self.context = context;

        let mut facts = FunctionFacts {
            own_name: start
                .name
                .filter(|_| start.binds_own_name)
                .map(|(name, _)| name),
            has_simple_parameters: parameters.is_simple(),
            has_body_scope: self.scopes.has_references_since(mark),
            this_initialized_at: None,
        };
        let body_scope = facts.has_body_scope.then(|| {
            self.scopes.make_parameters_lexical();
            self.open_scope(ScopeKind::Body)
        });
        let statements = if start.kind == FunctionKind::Arrow && !self.at(TokenKind::LeftBrace) {
            self.context.forbids_in = outer.0.forbids_in;
            let position = self.start();
            let kind = StatementKind::Return(Some(self.assignment()?));
            self.arena.alloc([Statement { kind, position }])
        } else if given_parameters.is_some() {
            self.function_statements(&mut facts, TokenKind::End)?
        } else {
            self.expect(TokenKind::LeftBrace)?;
            self.function_statements(&mut facts, TokenKind::RightBrace)?
        };
        self.check_signature(start, &parameters, scope, outer.0.is_strict)?;

        let mut shadowed_parameters: &[_] = &[];
        if body_scope.is_some() {
            let copies = self.scopes.close_body(&self.lexer.interner.names);
            shadowed_parameters = self.arena.alloc_slice_copy(&copies);
        }
        let constructs = self.constructor_references(start.kind);
        self.scopes
            .close_function(&self.lexer.interner.names, &facts);

        header.is_strict = self.context.is_strict;
        header.span = self.span_from(start.start);
        header.parameter_count = parameters.list.len() as u32;
        header.length = parameters
            .list
            .iter()
            .take_while(|each| each.initializer.is_none())
            .count() as u32;
        header.this_assignments = self.this_assignments;
        (self.context, self.has_await, self.this_assignments) = outer;
        let body = self.arena.alloc(FunctionBody {
            scope,
            parameters: parameters.list,
            rest: parameters.rest,
            has_simple_parameters: facts.has_simple_parameters,
            body_scope,
            shadowed_parameters,
            statements,
            constructs,
        });
        Ok((header, body))
    }

    fn constructor_references(&mut self, kind: FunctionKind) -> Option<(ReferenceId, ReferenceId)> {
        // A `return` may come anywhere, so this use of `this` counts as coming first.
        matches!(kind, FunctionKind::Constructor { .. }).then(|| {
            (
                self.scopes.reference(Name::THIS, 0),
                self.scopes.reference(Name::FIELDS, 0),
            )
        })
    }

    fn function_statements(
        &mut self,
        facts: &mut FunctionFacts,
        end: TokenKind,
    ) -> Parse<&'a [Statement<'a>]> {
        let mut statements = self.list();
        self.directives(&mut statements, facts.has_simple_parameters)?;
        while !self.at(end) {
            let statement = self.statement_list_item()?;
            if let StatementKind::Expression(expression) = statement.kind
                && let ExpressionKind::SuperCall(_) = expression.kind
            {
                facts.this_initialized_at.get_or_insert(expression.span.end);
            }
            statements.push(statement);
        }
        self.advance();
        Ok(statements.into_bump_slice())
    }

    /// Parses the strings at the start of a body, and obeys `"use strict"`.
    pub(super) fn directives(
        &mut self,
        statements: &mut List<'a, Statement<'a>>,
        may_become_strict: bool,
    ) -> Parse<()> {
        let mut octal = None;
        while self.at(TokenKind::String) {
            let token = self.token();
            let is_use_strict = token.spelling == Spelling::Plain
                && token.end - token.start == 12
                && self.lexer.string_value() == Name::USE_STRICT;
            let statement = self.statement_list_item()?;
            statements.push(statement);
            if !matches!(statement.kind, StatementKind::Expression(it) if it.span == token.span()) {
                break;
            }
            octal = octal.or(token
                .spelling
                .strict_mode_error()
                .map(|error| (token.span(), error)));
            if is_use_strict {
                if !may_become_strict {
                    let message =
                        "Illegal 'use strict' directive in function with non-simple parameter list";
                    return Err(self.fail(token.span(), message));
                }
                if let Some((span, message)) = octal {
                    return Err(self.fail(span, message));
                }
                self.context.is_strict = true;
                self.scopes.scope().is_strict = true;
            }
        }
        Ok(())
    }

    /// The checks on a function's name and parameters that depend on its body.
    fn check_signature(
        &mut self,
        start: &FunctionStart,
        parameters: &Parameters<'a>,
        scope: ScopeId,
        was_strict: bool,
    ) -> Parse<()> {
        let is_strict = self.context.is_strict;
        if let Some(span) = parameters.duplicate
            && (is_strict || start.kind != FunctionKind::Normal || !parameters.is_simple())
        {
            return Err(self.fail(span, "Duplicate parameter name not allowed in this context"));
        }
        if is_strict && !was_strict {
            let tables = &self.scopes.tables;
            let variables = tables.variables(scope).map(|id| &tables[id]);
            let parameters = variables.filter(|variable| variable.kind == VariableKind::Parameter);
            let mut names = start
                .name
                .into_iter()
                .chain(parameters.map(|it| (it.name, it.span)));
            let forbidden = names
                .find(|(name, _)| name.is_eval_or_arguments() || name.is_reserved_in_strict_code());
            drop(names);
            if let Some((name, span)) = forbidden {
                self.check_binding_name(name, span)?;
            }
        }
        let FunctionKind::Method { kind, .. } = start.kind else {
            return Ok(());
        };
        let message = match (kind, parameters.list.len(), parameters.rest) {
            (MethodKind::Method, ..) | (MethodKind::Getter, 0, None) => return Ok(()),
            (MethodKind::Setter, 1, None) => return Ok(()),
            (MethodKind::Getter, ..) => "Getter must not have any formal parameters.",
            (MethodKind::Setter, 0, Some(_)) => {
                "Setter function argument must not be a rest parameter"
            }
            (MethodKind::Setter, ..) => "Setter must have exactly one formal parameter.",
        };
        Err(self.fail(self.span_from(start.start), message))
    }

    fn arrow_parameters(&mut self, is_async: bool) -> Parse<Parameters<'a>> {
        const MALFORMED: &str = "Malformed arrow function parameter list";
        let start = self.start();
        if is_async {
            self.advance();
            if self.token().after_newline {
                return Err(self.fail(self.span_from(start), MALFORMED));
            }
        }
        let parameters = if self.at(TokenKind::LeftParen) {
            self.parameter_list()?
        } else {
            let target = self.binding_target(&mut Declare::Parameter { duplicate: None })?;
            self.note_parameter_index(target, 0);
            let list = self.arena.alloc([Binding {
                target,
                initializer: None,
            }]);
            Parameters {
                list,
                rest: None,
                duplicate: None,
            }
        };
        if !self.at(TokenKind::Arrow) {
            return Err(self.fail(self.span_from(start), MALFORMED));
        }
        if self.token().after_newline {
            return Err(self.unexpected());
        }
        self.advance();
        Ok(parameters)
    }

    fn given_parameters(&mut self, names: &[Name]) -> Parse<Parameters<'a>> {
        let mut declare = Declare::Parameter { duplicate: None };
        let mut list = self.list();
        for &name in names {
            let before = self.scopes.last_variable();
            let target = self.bind(name, Span::default(), &mut declare)?;
            self.note_parameter_index(target, list.len() as u32);
            self.scopes.initialize_from(before, 0);
            list.push(Binding {
                target,
                initializer: None,
            });
        }
        Ok(Parameters {
            list: list.into_bump_slice(),
            rest: None,
            duplicate: None,
        })
    }

    fn parameter_list(&mut self) -> Parse<Parameters<'a>> {
        let required_end = self.session.parameters_end.take();
        self.expect(TokenKind::LeftParen)?;
        let mut declare = Declare::Parameter { duplicate: None };
        let mut list = self.list();
        let mut rest = None;
        while !self.at(TokenKind::RightParen) {
            let before = self.scopes.last_variable();
            if self.eat(TokenKind::Ellipsis) {
                rest = Some(self.binding_target(&mut declare)?);
                self.scopes.initialize_from(before, self.lexer.previous_end);
                match self.kind() {
                    TokenKind::RightParen => break,
                    TokenKind::Assign => {
                        let message = "Rest parameter may not have a default initializer";
                        return Err(self.fail_here(message));
                    }
                    _ => return Err(self.fail_here("Rest parameter must be last formal parameter")),
                }
            }
            if list.len() == MAXIMUM_ARGUMENTS {
                let message = "Too many parameters in function definition (only 65534 allowed)";
                return Err(self.fail_here(message));
            }
            let target = self.binding_target(&mut declare)?;
            self.note_parameter_index(target, list.len() as u32);
            list.push(Binding {
                target,
                initializer: self.optional_initializer()?,
            });
            self.scopes.initialize_from(before, self.lexer.previous_end);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if required_end.is_some_and(|end| end != self.start()) {
            return Err(self.fail_here("Arg string terminates parameters early"));
        }
        if !self.at(TokenKind::RightParen) && !self.at(TokenKind::Illegal) {
            return Err(self.fail_here("missing ) after formal parameters"));
        }
        self.expect(TokenKind::RightParen)?;
        let duplicate = if let Declare::Parameter { duplicate } = declare {
            duplicate
        } else {
            None
        };
        Ok(Parameters {
            list: list.into_bump_slice(),
            rest,
            duplicate,
        })
    }

    fn note_parameter_index(&mut self, target: Expr<'a>, index: u32) {
        if let ExpressionKind::Identifier(reference) = target.kind
            && let Some(variable) = self.scopes.tables[reference].variable()
        {
            self.scopes.tables[variable].parameter_index = Some(index);
        }
    }
}
