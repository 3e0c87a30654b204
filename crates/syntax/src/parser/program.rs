//! The entry point: each kind of source, and the context that it starts in.

use super::functions::FunctionStart;
use super::*;
use crate::ast::{Block, FunctionKind, Root, Statement, StatementKind};
use crate::scope::Scopes;
use crate::{LazyFunction, Names, ScopeInfo, Source};

/// Checks a regular expression literal, given its pattern and its flags, which are known to be
/// valid. The error is the whole message of the SyntaxError.
pub type RegExpValidator<'s> = &'s dyn Fn(Source<'_>, &str) -> Result<(), String>;

/// Lets whoever asked for a compilation count its memory, and stop it.
pub trait Meter {
    /// It is asked every so often, with about how much memory is in use. False stops the work.
    fn may_go_on(&self, working_bytes: usize) -> bool;
    /// It is told about how much memory each part of the result takes.
    fn keep(&self, bytes: usize);
}

#[derive(Clone, Copy, Default)]
pub struct Options<'s> {
    /// Recursion stops with an error when the stack grows below this address.
    pub stack_limit: usize,
    /// If it stops the work, the error is that for a full stack.
    pub meter: Option<&'s dyn Meter>,
    /// Accept `%Name(arguments)`.
    pub allow_natives_syntax: bool,
    /// Parse every function fully, leaving none lazy.
    pub eager: bool,
    /// Parse a script as if it began with `"use strict"`.
    pub use_strict: bool,
    pub validate_regexp: Option<RegExpValidator<'s>>,
}

/// What a source is to be parsed as.
#[derive(Clone, Copy)]
pub enum Goal<'g> {
    Script,
    Module,
    /// Indirect `eval` has no outer scopes and is not strict.
    Eval {
        outer: Option<&'g Arc<ScopeInfo>>,
        is_strict: bool,
    },
    /// The text `function anonymous(PARAMETERS\n) {\nBODY\n}`, or its async or generator form. The
    /// position of the closing parenthesis keeps either part from reaching into the other.
    DynamicFunction {
        parameters_end: u32,
    },
    /// The statements of a function that has these parameters.
    FunctionBody {
        parameters: &'g [&'g str],
    },
    /// A function of this source that was pre-parsed.
    Function(&'g LazyFunction),
}

pub struct Parsed<'a> {
    pub root: Root<'a>,
    pub scopes: Scopes,
    pub names: Arc<Names>,
    /// What the tree's lazy functions refer to.
    pub summaries: Arc<Summaries>,
}

/// Positions and table indices are 32 bits wide, and a name may take three bytes for each unit.
const MAXIMUM_SOURCE_LENGTH: usize = 1 << 30;

pub fn parse<'a, 's>(
    arena: &'a Bump,
    source: Source<'s>,
    goal: Goal<'_>,
    options: Options<'s>,
) -> Result<Parsed<'a>, Error> {
    if source.len() > MAXIMUM_SOURCE_LENGTH {
        return Err(Error::syntax(Span::default(), "Source text is too long"));
    }
    let (source, outer, earlier) = match goal {
        Goal::Function(function) => (
            source.slice(Span::new(0, function.header().span.end)),
            function.outer.as_ref(),
            Some(function.summaries.clone()),
        ),
        Goal::Eval { outer, .. } => (source, outer, None),
        _ => (source, None, None),
    };
    let in_module =
        matches!(goal, Goal::Module) || earlier.as_ref().is_some_and(|earlier| earlier.in_module);
    let mut lexer = Lexer::new(source, !in_module);
    let mut scopes = ScopeBuilder::new(outer);
    let mut session = Session {
        options,
        error: None,
        in_module,
        labels: Vec::new(),
        summaries: Summaries {
            in_module,
            ..Summaries::default()
        },
        earlier,
        cursor: 0,
        arrows_with_functions: HashSet::new(),
        scratch_arenas: Vec::new(),
        eager_position: u32::MAX,
        parameters_end: None,
        given_parameters: None,
        exported: None,
        outer_arena_bytes: 0,
        is_stopped: false,
    };
    let mut parser = Parser {
        arena,
        lexer: &mut lexer,
        scopes: &mut scopes,
        session: &mut session,
        context: Context::default(),
        is_preparsing: false,
        stack_limit: options.stack_limit,
        cover_error: None,
        has_await: false,
        this_assignments: 0,
        next_test: None,
    };
    let root = match goal {
        Goal::Script => {
            parser.context.is_strict = options.use_strict;
            parser.script(ScopeKind::Script)
        }
        Goal::Module => parser.module(),
        Goal::Eval { outer, is_strict } => {
            parser.context = eval_context(outer, is_strict);
            parser.script(ScopeKind::Eval)
        }
        Goal::DynamicFunction { parameters_end } => parser.dynamic_function(parameters_end),
        Goal::FunctionBody { parameters } => parser.function_body(parameters),
        Goal::Function(function) => parser.lazy_function(function),
    };
    if session.is_stopped {
        return Err(Error::stack_overflow(0));
    }
    let Ok(root) = root else {
        return Err(session
            .error
            .expect("a parse fails only by recording an error"));
    };
    let names = Arc::new(lexer.interner.names);
    let summaries = session.earlier.unwrap_or_else(|| {
        let mut summaries = session.summaries;
        summaries.functions.shrink_to_fit();
        summaries.free_names.shrink_to_fit();
        summaries.names = names.clone();
        options
            .meter
            .inspect(|meter| meter.keep(summaries.size() + names.size()));
        Arc::new(summaries)
    });
    match scopes.finish(&names) {
        Ok(scopes) => Ok(Parsed {
            root,
            scopes,
            names,
            summaries,
        }),
        // A summary does not say where an undeclared private name was used, but a full parse does.
        Err(_) if !options.eager => parse(
            arena,
            source,
            goal,
            Options {
                eager: true,
                ..options
            },
        ),
        Err(error) => Err(error),
    }
}

/// Direct `eval` code may use what the nearest function around it that is not an arrow may.
fn eval_context(outer: Option<&Arc<ScopeInfo>>, is_strict: bool) -> Context {
    let function = outer
        .into_iter()
        .flat_map(ScopeInfo::chain)
        .find_map(|info| match info.kind {
            ScopeKind::Function(kind) if kind != FunctionKind::Arrow => Some(kind),
            _ => None,
        });
    let mut context = Context {
        is_strict,
        ..Context::default()
    };
    if let Some(kind) = function {
        context.take_permissions_of(kind);
    }
    context
}

impl<'a> Parser<'a, '_, '_> {
    fn script(&mut self, kind: ScopeKind) -> Parse<Root<'a>> {
        let scope = self.open_scope(kind);
        self.lexer.start();
        let mut statements = self.list();
        self.directives(&mut statements, true)?;
        while !self.at(TokenKind::End) {
            statements.push(self.statement_list_item()?);
        }
        self.close_top_level()?;
        Ok(Root::Script(Block {
            scope,
            statements: statements.into_bump_slice(),
        }))
    }

    pub(super) fn close_top_level(&mut self) -> Parse<()> {
        let result = self.scopes.close_top_level(&self.lexer.interner.names);
        result.map_err(|error| self.fail_with(error))
    }

    fn dynamic_function(&mut self, parameters_end: u32) -> Parse<Root<'a>> {
        let scope = self.open_scope(ScopeKind::Eval);
        self.lexer.seek(0);
        let mut start = self.function_keywords()?;
        start.name = Some((self.identifier_name()?, Span::default()));
        self.session.parameters_end = Some(parameters_end);
        self.only_function(scope, start)
    }

    fn function_body(&mut self, parameters: &[&str]) -> Parse<Root<'a>> {
        let scope = self.open_scope(ScopeKind::Eval);
        let mut names = Vec::new();
        for parameter in parameters {
            let units: Vec<u16> = parameter.encode_utf16().collect();
            let mut lexer = Lexer::new(Source::Utf16(&units), false);
            lexer.seek(0);
            let token = lexer.token;
            if token.kind != TokenKind::Identifier
                || token.span() != Span::new(0, units.len() as u32)
            {
                let message = format!("{parameter:?} is not a name for a parameter");
                return Err(self.fail_with(Error::syntax(Span::default(), message)));
            }
            names.push(
                self.lexer
                    .interner
                    .import(&lexer.interner.names, token.name),
            );
        }
        self.session.given_parameters = Some(names);
        self.lexer.start();
        self.only_function(scope, FunctionStart::new(FunctionKind::Normal, 0))
    }

    /// Parses a source that is one function, from its parameters on.
    fn only_function(&mut self, scope: ScopeId, start: FunctionStart) -> Parse<Root<'a>> {
        self.session.eager_position = start.start;
        let function = self.function(start)?;
        if !self.at(TokenKind::End) {
            return Err(self.unexpected());
        }
        self.close_top_level()?;
        let kind = StatementKind::Expression(self.node(0, ExpressionKind::Function(function)));
        let statements = self.arena.alloc([Statement { kind, position: 0 }]);
        Ok(Root::Script(Block { scope, statements }))
    }

    fn lazy_function(&mut self, function: &LazyFunction) -> Parse<Root<'a>> {
        let summary = &function.summaries.functions[function.id.0 as usize];
        let header = summary.header;
        // The text has been checked, so an arrow can be allowed whatever it might inherit.
        self.context
            .take_permissions_of(FunctionKind::Constructor { is_derived: true });
        self.context.is_strict = header.is_strict;
        self.session.cursor = function.id.0 + 1;
        self.lexer.seek(header.parameters_start);
        let names = &function.summaries.names;
        let name = summary
            .name
            .map(|name| self.lexer.interner.import(names, name));
        let (header, body) = self.parameters_and_body(&FunctionStart {
            kind: header.kind,
            is_async: header.is_async,
            is_generator: header.is_generator,
            name: name.map(|name| (name, Span::default())),
            binds_own_name: header.binds_own_name,
            start: header.span.start,
            created_at: header.created_at,
        })?;
        Ok(Root::Function(header, body))
    }
}
