//! Internal to Upshift: from source text to bytecode.
//!
//! The `generator` walks the syntax tree once and says what it wants done; the `builder` turns that
//! into tight code, dropping needless moves and dead code. What comes out is plain data, with the
//! inner functions that have not been needed yet left for [`compile_lazy`].

#![forbid(unsafe_code)]

mod builder;
mod generator;
mod module;
mod unit;

use std::sync::Arc;

use upshift_bytecode::{Bytecode, FunctionKind, FunctionTemplate, ModuleTemplate, Opaque};
use upshift_syntax::ast::Root;
use upshift_syntax::{Arena, Goal, LazyFunction, ScopeInfo, parse};
pub use upshift_syntax::{
    Error, ErrorKind, Meter, Options, RegExpValidator, Source, Span, wording,
};

use crate::unit::Unit;

/// What a `Constant::Scope` holds: the place of a direct eval.
struct EvalSite {
    outer: Option<Arc<ScopeInfo>>,
    is_strict: bool,
}

pub fn compile_script(source: Source, options: Options) -> Result<Arc<FunctionTemplate>, Error> {
    compile_top_level(source, Goal::Script, FunctionKind::Script, options)
}

/// `scope` is the `Constant::Scope` of a direct eval, and `None` for an indirect one.
pub fn compile_eval(
    source: Source,
    scope: Option<&Opaque>,
    options: Options,
) -> Result<Arc<FunctionTemplate>, Error> {
    let site = scope.map(|scope| {
        scope
            .downcast_ref::<EvalSite>()
            .expect("a `Constant::Scope`")
    });
    let goal = Goal::Eval {
        outer: site.and_then(|site| site.outer.as_ref()),
        is_strict: site.is_some_and(|site| site.is_strict),
    };
    compile_top_level(source, goal, FunctionKind::Eval, options)
}

/// Compiles `function anonymous(PARAMETERS\n) {\nBODY\n}`, or its async or generator form, to
/// indirect eval code that returns the function. `parameters_end` is the offset of the parenthesis
/// after `PARAMETERS`.
pub fn compile_dynamic_function(
    source: Source,
    parameters_end: u32,
    options: Options,
) -> Result<Arc<FunctionTemplate>, Error> {
    compile_top_level(
        source,
        Goal::DynamicFunction { parameters_end },
        FunctionKind::Eval,
        options,
    )
}

/// Compiles to indirect eval code that returns a function whose body is the whole source.
pub fn compile_function_body(
    source: Source,
    parameters: &[&str],
    options: Options,
) -> Result<Arc<FunctionTemplate>, Error> {
    let goal = Goal::FunctionBody { parameters };
    compile_top_level(source, goal, FunctionKind::Eval, options)
}

pub fn compile_module(source: Source, options: Options) -> Result<ModuleTemplate, Error> {
    with_unit(source, Goal::Module, options, |unit, root| {
        let Root::Module(block, interface) = root else {
            unreachable!("parsed as a module")
        };
        let is_async = interface.has_top_level_await;
        let function = generator::top_level(unit, block, FunctionKind::Module, is_async);
        module::template(unit, function, block.scope, interface)
    })
}

/// Compiles a `FunctionBody::Lazy`. `source` is the whole text that the function is part of. This
/// fails only for lack of stack.
pub fn compile_lazy(
    source: Source,
    lazy: &Opaque,
    options: Options,
) -> Result<Arc<Bytecode>, Error> {
    let function = lazy
        .downcast_ref::<LazyFunction>()
        .expect("a `FunctionBody::Lazy`");
    with_unit(source, Goal::Function(function), options, |unit, root| {
        let Root::Function(header, body) = root else {
            unreachable!("parsed as a function")
        };
        generator::function(unit, header, body)
    })
}

fn compile_top_level(
    source: Source,
    goal: Goal,
    kind: FunctionKind,
    options: Options,
) -> Result<Arc<FunctionTemplate>, Error> {
    with_unit(source, goal, options, |unit, root| {
        let Root::Script(block) = root else {
            unreachable!("parsed as a script")
        };
        generator::top_level(unit, block, kind, false)
    })
}

fn with_unit<T>(
    source: Source,
    goal: Goal,
    options: Options,
    generate: impl FnOnce(&mut Unit, &Root) -> T,
) -> Result<T, Error> {
    let arena = Arena::with_capacity(4096);
    let parsed = parse(&arena, source, goal, options)?;
    let mut unit = Unit::new(&parsed, source.len() as u32, options);
    unit.tree_bytes = arena.allocated_bytes() + parsed.scopes.size();
    let result = generate(&mut unit, &parsed.root);
    match unit.overflowed_at {
        Some(position) => Err(Error::stack_overflow(position)),
        None => Ok(result),
    }
}
