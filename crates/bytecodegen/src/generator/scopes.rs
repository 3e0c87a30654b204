//! Entering and leaving scopes, and the declarations that take effect on entry.

use upshift_syntax::scope::ScopeKind;

use super::functions::Naming;
use super::*;

impl Generator<'_, '_> {
    pub(super) fn context_depth(&self) -> u32 {
        self.unit.context_depths[self.scope.index()]
    }

    /// Runs `generate` inside a scope that is not a function's.
    pub(super) fn in_scope(&mut self, scope: ScopeId, generate: impl FnOnce(&mut Self)) {
        let (outer, mark) = (self.scope, self.code.mark());
        self.enter_scope(scope);
        generate(self);
        if self.scopes[scope].needs_context() {
            self.emit(I::PopContext {});
        }
        self.scope = outer;
        self.code.release(mark);
    }

    /// Creates the scope's context and gives its variables registers. Clobbers the accumulator.
    pub(super) fn enter_scope(&mut self, id: ScopeId) {
        let scopes = self.scopes;
        let scope = &scopes[id];
        self.scope = id;
        if scope.needs_context() {
            self.contexts_created += 1;
            self.emit(I::CreateContext {
                slots: scope.slot_count,
                holes: scope.hole_count,
            });
            self.code.store(Register::CONTEXT);
        }
        if scope.has_sloppy_eval {
            self.call_runtime(RuntimeFunction::CreateVariableObject, &[]);
            self.store_slot(id, scope.extension_slot());
        }
        let mut holds_hole = false;
        for variable in scopes.variables(id) {
            let register = match scopes[variable].location {
                Location::Parameter(index) => Register::parameter(index),
                Location::Local => match self.frame_register_for(variable) {
                    Some(register) => register,
                    None => self.allocate_variable(variable, &mut holds_hole),
                },
                _ => continue,
            };
            self.unit.registers[variable.index()] = Some(register);
        }
    }

    /// The fixed register that a variable can live in, since its value arrives there.
    fn frame_register_for(&self, variable: VariableId) -> Option<Register> {
        let variable = &self.scopes[variable];
        match (variable.kind, variable.name) {
            (VariableKind::This | VariableKind::DerivedThis, _) => Some(Register::THIS),
            (VariableKind::OwnName, _) | (_, Name::ACTIVE_FUNCTION) => Some(Register::CLOSURE),
            (_, Name::NEW_TARGET) if self.suspensions.is_none() => Some(Register::NEW_TARGET),
            _ => None,
        }
    }

    fn allocate_variable(&mut self, variable: VariableId, holds_hole: &mut bool) -> Register {
        let variable = &self.scopes[variable];
        let is_undefined = self.code.next_register_is_fresh() && self.loop_depth == 0;
        let register = self.code.allocate();
        if variable.needs_hole {
            if !std::mem::replace(holds_hole, true) {
                self.emit(I::LdaHole {});
            }
            self.code.store(register);
        } else if variable.kind.is_var() && !is_undefined {
            *holds_hole = false;
            self.emit(I::LdaUndefined {});
            self.code.store(register);
        }
        register
    }

    /// Creates the closures of the function declarations among `statements`.
    pub(super) fn hoist_functions(&mut self, statements: &[Statement]) {
        for statement in statements {
            if let StatementKind::Function {
                function, variable, ..
            } = statement.kind
                && self.scopes[variable].location != Location::Unused
            {
                self.closure(function, Naming::Name(self.scopes[variable].name));
                self.code.at(statement.position);
                self.initialize_variable(variable);
            }
        }
    }

    /// Declares the variables of a script or eval that live outside it.
    pub(super) fn declare_outer_variables(&mut self) {
        let scopes = self.scopes;
        let is_eval = scopes[self.scope].kind == ScopeKind::Eval;
        let mut lists: [Vec<Constant>; 4] = Default::default();
        let mut hoisted = Vec::new();
        for id in scopes.variables(self.scope) {
            let variable = &scopes[id];
            let list = match (variable.location, variable.kind) {
                (Location::Global, VariableKind::HoistedFunction) => {
                    hoisted.push(id);
                    continue;
                }
                (Location::Global, VariableKind::Var) => 0,
                (Location::Global, VariableKind::TopLevelFunction) => 1,
                (Location::Global, VariableKind::Let) => 2,
                (Location::Global, _) => 3,
                (Location::Extension, _) => {
                    self.declare_in_extension(id);
                    continue;
                }
                _ => continue,
            };
            lists[list].push(Constant::String(self.unit.text(variable.name)));
        }
        if lists.iter().any(|list| !list.is_empty()) {
            self.with_temporaries(|this| {
                let mut arguments = this.code.list();
                for names in lists {
                    this.constant_array(names.into());
                    this.code.append(&mut arguments);
                }
                this.load_boolean(is_eval);
                this.code.append(&mut arguments);
                this.emit(I::CallRuntime {
                    function: RuntimeFunction::DeclareGlobals,
                    arguments,
                });
            });
        }
        for id in hoisted {
            let arguments = [Argument::Name(scopes[id].name), Argument::Boolean(is_eval)];
            self.call_runtime(RuntimeFunction::DeclareHoistedGlobal, &arguments);
            // The variable needs no register for its value, so it keeps whether it was declared.
            let was_declared = self.code.allocate();
            self.code.store(was_declared);
            self.unit.registers[id.index()] = Some(was_declared);
        }
    }

    fn declare_in_extension(&mut self, id: VariableId) {
        let variable = &self.scopes[id];
        self.with_temporaries(|this| {
            let done = this.code.label();
            let object = this.extension_object(variable.scope);
            this.load_name(variable.name);
            this.test_has(object);
            this.code.jump_if(Condition::Truthy, done);
            this.emit(I::LdaUndefined {});
            this.set_named(object, variable.name, StoreMode::Define);
            this.code.bind(done);
        });
    }

    /// Copies a function in a block to its `var`, where its declaration stands (Annex B.3.2).
    pub(super) fn copy_to_hoisted(&mut self, function: VariableId, hoisted: VariableId) {
        let done = self.code.label();
        if self.scopes[hoisted].location == Location::Global
            && let Some(was_declared) = self.unit.registers[hoisted.index()]
        {
            self.code.load(was_declared);
            self.code.jump_unless(Condition::Truthy, done);
        }
        self.load_variable(function);
        self.initialize_variable(hoisted);
        self.code.bind(done);
    }
}
