//! Whole functions: their prologues and epilogues, and the templates that closures are made from.

use std::sync::Arc;

use upshift_bytecode::{self as bytecode, Bytecode, FunctionTemplate, Text};
use upshift_syntax::LazyFunction;

use super::patterns::Binds;
use super::*;

/// Where an anonymous function or class gets its name.
#[derive(Clone, Copy)]
pub(super) enum Naming<'a> {
    None,
    Name(Name),
    /// From the property key in this register.
    Computed(Register),
    /// It has no name, but stack traces can call it after the property that it is assigned to.
    AssignedTo(Expr<'a>),
}

/// Compiles a script, a module or eval code.
pub(crate) fn top_level(
    unit: &mut Unit,
    block: &Block,
    kind: bytecode::FunctionKind,
    is_async: bool,
) -> Arc<FunctionTemplate> {
    let is_strict = unit.scopes[block.scope].is_strict;
    let mut generator = Generator::new(unit, block.scope, is_strict, 0);
    if kind == bytecode::FunctionKind::Module {
        generator.module_code(block, is_async);
    } else {
        generator.script_code(block);
    }
    let body = bytecode::FunctionBody::Compiled(generator.finish(0));
    let source = 0..unit.source_length;
    Arc::new(FunctionTemplate {
        is_async,
        is_strict,
        source,
        ..synthetic_template(kind, body)
    })
}

pub(crate) fn function(
    unit: &mut Unit,
    header: &FunctionHeader,
    body: &FunctionBody,
) -> Arc<Bytecode> {
    let mut generator = Generator::new(unit, body.scope, header.is_strict, header.parameters_start);
    if !generator.is_too_deep(header.span.start) {
        generator.function_code(header, body);
    }
    generator.finish(header.parameter_count)
}

/// The template of a strict function without a name, parameters or text of its own.
pub(super) fn synthetic_template(
    kind: bytecode::FunctionKind,
    body: bytecode::FunctionBody,
) -> FunctionTemplate {
    FunctionTemplate {
        name: Text::default(),
        inferred_name: Text::default(),
        kind,
        is_async: false,
        is_generator: false,
        is_strict: true,
        parameter_count: 0,
        length: 0,
        expected_properties: 0,
        source: 0..0,
        body,
    }
}

impl Generator<'_, '_> {
    pub(super) fn finish(mut self, parameter_count: u32) -> Arc<Bytecode> {
        self.finish_suspensions();
        if self.unit.overflowed_at.is_some() {
            self.code = Builder::new(0);
        }
        let bytecode = self.code.finish(parameter_count);
        self.unit.meter.inspect(|meter| meter.keep(bytecode.size()));
        Arc::new(bytecode)
    }

    fn script_code(&mut self, block: &Block) {
        let completion = self.code.allocate();
        self.completion = Some(completion);
        self.enter_scope(block.scope);
        self.declare_outer_variables();
        self.scope_statements(block.statements);
        self.code.load(completion);
        self.emit(I::Return {});
    }

    fn module_code(&mut self, block: &Block, is_async: bool) {
        self.begin_resumable(false);
        self.enter_scope(block.scope);
        self.hoist_functions(block.statements);
        self.initial_suspension();
        let body = |this: &mut Self| {
            this.with_disposal(block.statements, |this| this.statements(block.statements));
        };
        if is_async {
            self.settling_promise(body);
        } else {
            body(self);
            self.emit(I::LdaUndefined {});
            self.emit(I::Return {});
        }
    }

    fn function_code(&mut self, header: &FunctionHeader, body: &FunctionBody) {
        if header.is_async || header.is_generator {
            self.begin_resumable(header.is_async && header.is_generator);
        }
        if body.constructs.is_some() {
            self.emit(I::ThrowIfNotConstructing {});
        }
        self.enter_scope(body.scope);
        self.bind_implicit_variables(body);
        // This must read the arguments before any default replaces one.
        let rest = body.rest.map(|_| {
            self.emit(I::CreateRestArray {
                first: header.parameter_count,
            });
            self.code.spill()
        });
        let run = |this: &mut Self| this.parameters_and_statements(header, body, rest);
        match (header.kind, body.constructs) {
            _ if header.is_async && !header.is_generator => {
                self.create_generator();
                return self.settling_promise(run);
            }
            (FunctionKind::Constructor { is_derived: true }, Some((this, _))) => {
                return self.derived_constructor(this, body.statements, header.span.end - 1, run);
            }
            (_, Some((_, fields))) => {
                self.initialize_instance(Register::THIS, self.scopes[fields].variable());
            }
            _ => {}
        }
        run(self);
        self.emit(I::LdaUndefined {});
        self.emit(I::Return {});
    }

    /// Gives `this`, `arguments` and the like their values, in the function scope just entered.
    fn bind_implicit_variables(&mut self, body: &FunctionBody) {
        let scopes = self.scopes;
        for id in scopes.variables(self.scope) {
            let variable = &scopes[id];
            match (variable.kind, variable.location) {
                (_, Location::Unused) => {}
                (VariableKind::Arguments { is_mapped, .. }, _) => {
                    self.create_arguments(body, is_mapped);
                    self.initialize_variable(id);
                }
                _ => self.bind_from_frame(id),
            }
        }
    }

    /// Initialises a variable whose value the caller put in the frame, if `id` is one.
    pub(super) fn bind_from_frame(&mut self, id: VariableId) {
        let variable = &self.scopes[id];
        self.code.load(match (variable.kind, variable.name) {
            (VariableKind::This, _) => Register::THIS,
            (VariableKind::OwnName, _) | (_, Name::ACTIVE_FUNCTION) => Register::CLOSURE,
            (_, Name::NEW_TARGET) => Register::NEW_TARGET,
            _ => return,
        });
        if variable.kind == VariableKind::This && !self.is_strict {
            self.emit(I::ConvertReceiver {});
        }
        self.initialize_variable(id);
    }

    fn create_arguments(&mut self, body: &FunctionBody, is_mapped: bool) {
        if !is_mapped {
            return self.emit(I::CreateUnmappedArguments {});
        }
        let mut slots = vec![None; body.parameters.len()];
        for variable in self.scopes.variables(self.scope).map(|id| &self.scopes[id]) {
            if let (Some(index), Location::Context(slot)) =
                (variable.parameter_index, variable.location)
            {
                slots[index as usize] = Some(slot);
            }
        }
        let map = self.code.constant(Constant::ParameterMap(slots.into()));
        self.emit(I::CreateMappedArguments { map });
    }

    fn parameters_and_statements(
        &mut self,
        header: &FunctionHeader,
        body: &FunctionBody,
        rest: Option<Register>,
    ) {
        for (index, parameter) in (0..).zip(body.parameters) {
            self.bind_parameter(index, parameter);
        }
        if let (Some(target), Some(array)) = (body.rest, rest) {
            self.bind_element(target, None, Binds::Initializing, |this| {
                this.code.load(array)
            });
        }
        if let Some(scope) = body.body_scope {
            self.enter_scope(scope);
            for &(variable, parameter) in body.shadowed_parameters {
                self.load_static(parameter, false);
                self.initialize_variable(variable);
            }
        }
        if header.is_generator {
            self.initial_suspension();
        }
        self.scope_statements(body.statements);
    }

    fn bind_parameter(&mut self, index: u32, parameter: &Binding) {
        let register = Register::parameter(index);
        if let ExpressionKind::Identifier(reference) = parameter.target.kind
            && let Some(variable) = self.scopes[reference].variable()
        {
            let variable = &self.scopes[variable];
            // Of two parameters with one name, the later counts.
            if variable.parameter_index != Some(index) {
                return;
            }
            if let Location::Parameter(_) = variable.location {
                if let Some(default) = parameter.initializer {
                    let done = self.code.label();
                    self.code.load(register);
                    self.code.jump_unless(Condition::Undefined, done);
                    self.named_value(default, Naming::Name(variable.name));
                    self.code.store(register);
                    self.code.bind(done);
                }
                return;
            }
        }
        let load = |this: &mut Self| this.code.load(register);
        self.bind_element(
            parameter.target,
            parameter.initializer,
            Binds::Initializing,
            load,
        );
    }

    /// A derived constructor gives the object that it returns, or its `this` for undefined.
    fn derived_constructor(
        &mut self,
        this: ReferenceId,
        statements: &[Statement],
        end: u32,
        run: impl FnOnce(&mut Self),
    ) {
        let always_calls_super = statements.iter().any(|statement| {
            matches!(statement.kind, StatementKind::Expression(it) if matches!(it.kind, ExpressionKind::SuperCall(_)))
        });
        let variable = self.scopes[this]
            .variable()
            .expect("a constructor has `this`");
        let [epilogue, use_this, bad_result, done] = self.code.labels();
        let (scope, depth) = (self.scope, self.context_depth());
        self.epilogue = Some((epilogue, depth));
        run(self);
        self.pop_contexts_to(depth);
        self.scope = scope;
        if always_calls_super {
            self.load_variable(variable);
            self.emit(I::Return {});
        }
        self.code.jump(use_this);
        self.code.bind(epilogue);
        self.code.jump_if_object(done);
        self.code.jump_if(Condition::Undefined, use_this);
        self.code.jump(bad_result);
        self.code.bind(use_this);
        self.load_variable(variable);
        self.code.jump_unless(Condition::Hole, done);
        self.emit(I::LdaUndefined {});
        self.code.bind(bad_result);
        self.code.at(end);
        self.throw_from_runtime(
            RuntimeFunction::ThrowBadConstructorResult,
            Argument::Accumulator,
        );
        self.code.bind(done);
        self.emit(I::Return {});
    }

    pub(super) fn closure(&mut self, function: &Function, naming: Naming) {
        if !self.code.is_reachable() {
            return;
        }
        let mut template = self.template(function);
        match (function.name, naming) {
            (Some(name), _) | (None, Naming::Name(name)) => {
                template.name = self.function_name(name)
            }
            (None, Naming::AssignedTo(target)) => template.inferred_name = self.path_of(target),
            (None, Naming::None | Naming::Computed(_)) => {}
        }
        self.create_closure(template);
        if let (None, Naming::Computed(key)) = (function.name, naming) {
            self.name_after_key(key);
        }
    }

    pub(super) fn function_name(&mut self, name: Name) -> Text {
        self.unit.text(if name == Name::DEFAULT_EXPORT {
            Name::DEFAULT
        } else {
            name
        })
    }

    /// Names the function in the accumulator, and preserves it.
    pub(super) fn name_after_key(&mut self, key: Register) {
        self.with_temporaries(|this| {
            let function = this.code.spill();
            let arguments = [Argument::Register(function), Argument::Register(key)];
            this.call_runtime(RuntimeFunction::SetFunctionName, &arguments);
            this.code.load(function);
        });
    }

    /// `Point.add` for `Point.prototype.add`.
    fn path_of(&self, mut target: Expr) -> Text {
        const MOST_PARTS: usize = 6;
        let mut parts = Vec::new();
        while parts.len() < MOST_PARTS {
            match target.kind {
                ExpressionKind::Member {
                    object,
                    key: MemberKey::Named(name),
                    ..
                } => {
                    parts.push(name);
                    target = object;
                }
                ExpressionKind::Identifier(reference) => {
                    parts.push(self.scopes[reference].name);
                    break;
                }
                _ => break,
            }
        }
        let parts = parts
            .into_iter()
            .rev()
            .filter(|&name| name != Name::PROTOTYPE);
        let parts: Vec<_> = parts.map(|name| self.unit.names.bytes(name)).collect();
        crate::unit::text_of(&parts.join(&b'.'))
    }

    /// The template of a function, still without a name.
    pub(super) fn template(&mut self, function: &Function) -> FunctionTemplate {
        let header = &function.header;
        let body = match function.code {
            FunctionCode::Parsed(body) => {
                bytecode::FunctionBody::Compiled(self::function(self.unit, header, body))
            }
            FunctionCode::Lazy(id) => bytecode::FunctionBody::Lazy(Arc::new(LazyFunction {
                summaries: self.unit.summaries.clone(),
                id,
                outer: self.scopes.describe(self.scope, self.unit.names),
            })),
        };
        let kind = match header.kind {
            FunctionKind::Normal => bytecode::FunctionKind::Ordinary,
            FunctionKind::Arrow => bytecode::FunctionKind::Arrow,
            FunctionKind::Method { .. } | FunctionKind::Initializer { .. } => {
                bytecode::FunctionKind::Method
            }
            FunctionKind::Constructor { is_derived: false } => {
                bytecode::FunctionKind::BaseConstructor
            }
            FunctionKind::Constructor { is_derived: true } => {
                bytecode::FunctionKind::DerivedConstructor
            }
        };
        FunctionTemplate {
            is_async: header.is_async,
            is_generator: header.is_generator,
            is_strict: header.is_strict,
            parameter_count: header.parameter_count,
            length: header.length,
            expected_properties: header.this_assignments,
            source: header.span.start..header.span.end,
            ..synthetic_template(kind, body)
        }
    }

    pub(super) fn create_closure(&mut self, template: FunctionTemplate) {
        let function = self.code.constant(Constant::Function(Arc::new(template)));
        self.code
            .emit_with(SlotKind::Closure, |slot| I::CreateClosure {
                function,
                slot,
            });
    }
}
