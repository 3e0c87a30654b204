//! Closing a scope: implicit declarations, hoisting, resolution and allocation.

use super::builder::Hoist;
use super::*;
use crate::{Error, Names};

/// What the parser knows of a function that its scope does not.
#[derive(Clone, Copy, Default)]
pub(crate) struct FunctionFacts {
    /// The name by which a function expression can refer to itself.
    pub own_name: Option<Name>,
    pub has_simple_parameters: bool,
    pub has_body_scope: bool,
    /// For a derived constructor, the point after which `super()` has certainly returned.
    pub this_initialized_at: Option<u32>,
}

impl ScopeBuilder {
    /// Closes a scope that is not a function's, nor the outermost of the parse.
    pub fn close(&mut self, names: &Names) {
        self.filter_hoists();
        let scope = &self.tables[self.current];
        if scope.kind == ScopeKind::Members && scope.contains_eval {
            for name in [Name::INSTANCE_HOME, Name::STATIC_HOME] {
                self.add(name, VariableKind::Implicit, Span::default());
            }
        }
        self.resolve(names, &FunctionFacts::default());
        self.allocate();
        self.pop();
    }

    pub fn close_function(&mut self, names: &Names, facts: &FunctionFacts) {
        self.filter_hoists();
        if let Some(id) = self.own(Name::ARGUMENTS)
            && self.tables[id].kind.is_var()
            && let Some(kind) = self.implicit_kind(Name::ARGUMENTS, facts)
        {
            self.tables[id].kind = kind;
            self.note_write(id);
        }
        if self.scope().contains_eval {
            let implicit = [
                Name::THIS,
                Name::NEW_TARGET,
                Name::ACTIVE_FUNCTION,
                Name::ARGUMENTS,
            ];
            for name in implicit.into_iter().chain(facts.own_name) {
                if self.own(name).is_none() {
                    self.declare_implicit(name, facts);
                }
            }
        }
        self.resolve(names, facts);
        if let Some(id) = self.own(Name::ARGUMENTS)
            && let VariableKind::Arguments {
                is_mapped: true, ..
            } = self.tables[id].kind
        {
            self.alias_parameters();
        }
        self.allocate();
        self.pop();
    }

    /// Closes a function's body scope. Gives each of its `var`s that has a parameter's name, with a
    /// reference to the parameter.
    pub fn close_body(&mut self, names: &Names) -> Vec<(VariableId, ReferenceId)> {
        self.filter_hoists();
        let body = self.current;
        let function = self.tables[body].parent;
        let is_arrow = self.is_in_arrow();
        let shadowing = self.tables.variables(body).filter(|&id| {
            let variable = &self.tables[id];
            variable.kind.is_var()
                && (variable.name == Name::ARGUMENTS && !is_arrow
                    || variable
                        .shadowed
                        .is_some_and(|id| Some(self.tables[id].scope) == function))
        });
        let shadowing: Vec<_> = shadowing.collect();
        let start = self.scope_start();
        self.close(names);
        let copy = |id| {
            self.note_write(id);
            (id, self.reference(self.tables[id].name, start))
        };
        shadowing.into_iter().map(copy).collect()
    }

    /// Closes the scope of a script, a module or `eval` code.
    pub fn close_top_level(&mut self, names: &Names) -> Result<(), Error> {
        self.filter_hoists_outside_eval(names);
        self.filter_hoists();
        let id = self.current;
        let Scope {
            kind, is_strict, ..
        } = self.tables[id];
        let mut next = self.tables[id].first_variable;
        while let Some(variable) = next {
            next = self.tables[variable].next;
            let leaks =
                kind == ScopeKind::Eval && !is_strict && self.tables[variable].kind.is_var();
            if kind == ScopeKind::Script || leaks {
                // Uses of it are resolved like uses of anything else out there.
                self.set_innermost(self.tables[variable].name, None);
                self.place_outside(variable, names)?;
            }
        }
        self.close(names);
        Ok(())
    }

    /// Resolves what is left against the scopes around the parsed code.
    pub fn finish(mut self, names: &Names) -> Result<Scopes, Error> {
        while self.scope().kind != ScopeKind::Global {
            self.resolve(names, &FunctionFacts::default());
            self.pop();
        }
        for &id in &self.pending {
            let Reference { name, position, .. } = self.tables[id];
            if is_private(name, names) {
                let name = names.display(name);
                let span = Span::new(position, position + name.encode_utf16().count() as u32);
                let message =
                    format!("Private field '{name}' must be declared in an enclosing class");
                return Err(Error::syntax(span, message));
            }
        }
        Ok(self.tables)
    }

    /// Makes the current scope's variable `id` the module's cell `location`.
    pub fn place_in_cell(&mut self, id: VariableId, location: Location) {
        let variable = &mut self.tables[id];
        variable.location = location;
        variable.needs_hole = variable.kind.has_dead_zone();
    }

    /// Whether the current scope is an arrow function's, or that of its body.
    fn is_in_arrow(&self) -> bool {
        let mut kinds = self
            .tables
            .ancestors(self.current)
            .map(|id| self.tables[id].kind);
        kinds.find(|&kind| kind != ScopeKind::Body)
            == Some(ScopeKind::Function(FunctionKind::Arrow))
    }

    fn pop(&mut self) {
        let scope = &self.tables[self.current];
        let (parent, contains_eval) = (scope.parent, scope.contains_eval);
        let mut next = scope.first_variable;
        while let Some(id) = next {
            let Variable { name, shadowed, .. } = self.tables[id];
            if self.innermost(name) == Some(id) {
                self.set_innermost(name, shadowed);
            }
            next = self.tables[id].next;
        }
        if let (Some(open), Some(parent)) = (self.open.pop(), parent) {
            self.current = parent;
            self.var_scope = open.outer_var_scope;
            self.scope().contains_eval |= contains_eval;
        }
    }

    /// The kind of variable that the current scope provides for `name` without a declaration.
    fn implicit_kind(&self, name: Name, facts: &FunctionFacts) -> Option<VariableKind> {
        let scope = &self.tables[self.current];
        match (scope.kind, name) {
            (ScopeKind::Members, Name::INSTANCE_HOME | Name::STATIC_HOME) => {
                Some(VariableKind::Implicit)
            }
            (ScopeKind::Function(FunctionKind::Arrow), _) => None,
            (ScopeKind::Function(FunctionKind::Constructor { is_derived: true }), Name::THIS) => {
                Some(VariableKind::DerivedThis)
            }
            (ScopeKind::Function(_), Name::THIS) => Some(VariableKind::This),
            (ScopeKind::Function(_), Name::NEW_TARGET | Name::ACTIVE_FUNCTION) => {
                Some(VariableKind::Implicit)
            }
            (ScopeKind::Function(FunctionKind::Initializer { .. }), _) => None,
            (ScopeKind::Function(_), Name::ARGUMENTS) => Some(VariableKind::Arguments {
                is_mapped: facts.has_simple_parameters && !scope.is_strict,
                is_lexical: facts.has_body_scope,
            }),
            _ => (facts.own_name == Some(name)).then_some(VariableKind::OwnName),
        }
    }

    fn declare_implicit(&mut self, name: Name, facts: &FunctionFacts) -> Option<VariableId> {
        let kind = self.implicit_kind(name, facts)?;
        let id = self.add(name, kind, Span::default());
        self.tables[id].initialized.start = facts.this_initialized_at.unwrap_or(u32::MAX);
        Some(id)
    }

    /// Brings in a variable of the current scope, which was analysed by an earlier parse.
    fn import(&mut self, info: &ScopeInfo, name: Name, names: &Names) -> Option<VariableId> {
        let described = info.find(names.bytes(name))?;
        let id = self.add(name, described.kind, Span::default());
        let variable = &mut self.tables[id];
        variable.location = described.location;
        variable.initialized = described.initialized;
        variable.writes = if described.is_reassigned {
            MANY_WRITES
        } else {
            1
        };
        Some(id)
    }

    /// Resolves the waiting references that the current scope binds, and moves the others out.
    fn resolve(&mut self, names: &Names, facts: &FunctionFacts) {
        let scope = &self.tables[self.current];
        let (kind, start, has_extension) = (scope.kind, scope.start, scope.has_extension());
        let info = scope.info.get().cloned().flatten();
        let is_inert = matches!(
            kind,
            ScopeKind::Block | ScopeKind::Catch | ScopeKind::CatchBlock
        );
        if is_inert && scope.first_variable.is_none() && info.is_none() {
            return;
        }
        let first = self.open.last().map_or(0, |open| open.pending);
        let mut kept = first;
        for index in first..self.pending.len() {
            let id = self.pending[index];
            let name = self.tables[id].name;
            let variable = self.own(name).or_else(|| match &info {
                Some(info) => self.import(info, name, names),
                None if is_inert => None,
                None => self.declare_implicit(name, facts),
            });
            if let Some(variable) = variable {
                self.bind(id, variable, has_extension);
                continue;
            }
            let reference = &mut self.tables[id];
            if has_extension && is_identifier(name, names) {
                reference.is_dynamic = true;
            }
            match kind {
                ScopeKind::Members if name == Name::CLASS_FIELDS => {
                    reference.resolution = Resolution::Absent;
                    continue;
                }
                ScopeKind::Function(function) => {
                    reference.is_captured = true;
                    // A private name has no dead zone, and keeps its position for an error.
                    if !is_private(name, names) {
                        reference.position = start;
                    }
                    reference.name = name_outside(function, name);
                }
                ScopeKind::Eval => {
                    // Positions in the evaluated text say nothing about the code around it.
                    reference.is_captured = true;
                    reference.position = 0;
                }
                _ => {}
            }
            self.pending[kept] = id;
            kept += 1;
        }
        self.pending.truncate(kept);
    }

    fn bind(&mut self, reference: ReferenceId, id: VariableId, has_extension: bool) {
        let Scopes {
            references,
            variables,
            ..
        } = &mut self.tables;
        let (reference, variable) = (
            &mut references[reference.index()],
            &mut variables[id.index()],
        );
        reference.resolution = Resolution::Variable(id);
        // A function's own name lies outside its variables, so `eval` can shadow it.
        reference.is_dynamic |= has_extension && variable.kind == VariableKind::OwnName;
        variable.is_used = true;
        variable.is_captured |= reference.is_captured;
        // `eval` code can run many times over one instance of a variable.
        let writes = reference.writes << u8::from(reference.is_captured);
        variable.writes = (variable.writes + writes).min(MANY_WRITES);
        let Span { start, end } = variable.initialized;
        if variable.kind.has_dead_zone() && !(start..end).contains(&reference.position) {
            reference.needs_hole_check = true;
            variable.needs_hole = true;
        }
    }

    /// A mapped arguments object reads and writes the parameters through the context.
    fn alias_parameters(&mut self) {
        let mut next = self.scope().first_variable;
        while let Some(id) = next {
            let variable = &mut self.tables[id];
            if variable.parameter_index.is_some() {
                variable.is_captured = true;
                variable.writes = MANY_WRITES;
            }
            next = variable.next;
        }
    }

    fn allocate(&mut self) {
        let contains_eval = self.scope().contains_eval;
        // A new context starts with a run of holes, so the variables that need one come first.
        for holes in [true, false] {
            let Scope {
                first_variable: mut next,
                mut slot_count,
                ..
            } = *self.scope();
            while let Some(id) = next {
                let variable = &mut self.tables[id];
                next = variable.next;
                if contains_eval {
                    variable.expose_to_eval();
                }
                if variable.needs_hole == holes && variable.location == Location::Unused {
                    variable.allocate(&mut slot_count);
                }
            }
            let scope = self.scope();
            if holes {
                scope.hole_count = slot_count - scope.slot_count;
            }
            scope.slot_count = slot_count;
        }
        let scope = self.scope();
        scope.slot_count += u32::from(scope.has_extension());
    }

    /// Drops the requests for hoisting that the current scope blocks, and if it holds `var`s,
    /// grants the others.
    fn filter_hoists(&mut self) {
        let first = self.open.last().map_or(0, |open| open.hoists);
        if first == self.hoists.len() {
            return;
        }
        let Scope { kind, parent, .. } = *self.scope();
        for hoist in self.hoists.split_off(first) {
            let Variable { name, span, .. } = self.tables[hoist.function];
            let is_blocked = self.innermost(name).is_some_and(|id| {
                let other = &self.tables[id];
                let is_here = other.scope == self.current
                    || kind == ScopeKind::Body && Some(other.scope) == parent;
                is_here
                    && id != hoist.function
                    && (other.kind.is_lexical() || other.kind == VariableKind::Parameter)
            });
            let is_arguments = name == Name::ARGUMENTS
                && matches!(kind, ScopeKind::Function(_) | ScopeKind::Body)
                && !self.is_in_arrow();
            if is_blocked || is_arguments {
                continue;
            }
            if !kind.holds_vars() {
                self.hoists.push(hoist);
            } else if let Ok(id) = self.declare_var(name, VariableKind::HoistedFunction, span) {
                self.tables[id].writes = MANY_WRITES;
                self.tables[hoist.reference].resolution = Resolution::Variable(id);
            }
        }
    }

    fn filter_hoists_outside_eval(&mut self, names: &Names) {
        let mut hoists = std::mem::take(&mut self.hoists);
        hoists.retain(|&Hoist { function, .. }| {
            self.find_var_home(self.tables[function].name, names)
                .is_ok()
        });
        self.hoists = hoists;
    }

    /// Where a `var` of the current script or sloppy `eval` code lives.
    fn find_var_home(&self, name: Name, names: &Names) -> Result<(ScopeId, Location), Redeclared> {
        for id in self.tables.ancestors(self.current).skip(1) {
            let Some(Some(info)) = self.tables[id].info.get() else {
                break;
            };
            let found = info.find(names.bytes(name));
            let found = found.filter(|variable| variable.kind != VariableKind::OwnName);
            if found.is_some_and(|variable| variable.kind.is_lexical()) {
                return Err(Redeclared);
            }
            if info.has_sloppy_eval {
                return Ok((
                    id,
                    found.map_or(Location::Extension, |variable| variable.location),
                ));
            }
        }
        Ok((ScopeId(0), Location::Global))
    }

    fn place_outside(&mut self, id: VariableId, names: &Names) -> Result<(), Error> {
        let Variable { name, span, .. } = self.tables[id];
        let (scope, location) = self
            .find_var_home(name, names)
            .map_err(|clash| clash.error(names, name, span))?;
        let variable = &mut self.tables[id];
        (variable.scope, variable.location, variable.writes) = (scope, location, MANY_WRITES);
        Ok(())
    }
}

impl Redeclared {
    pub fn error(self, names: &Names, name: Name, span: Span) -> Error {
        let name = names.display(name);
        Error::syntax(
            span,
            format!("Identifier '{name}' has already been declared"),
        )
    }
}

fn is_private(name: Name, names: &Names) -> bool {
    names.bytes(name).starts_with(b"#")
}

fn is_identifier(name: Name, names: &Names) -> bool {
    name != Name::THIS
        && !(Name::NEW_TARGET..=Name::DEFAULT_EXPORT).contains(&name)
        && !is_private(name, names)
}

impl Variable {
    fn expose_to_eval(&mut self) {
        use VariableKind::*;
        self.is_captured = true;
        self.needs_hole |= self.kind.has_dead_zone();
        if !self.kind.is_private() && !matches!(self.kind, This | DerivedThis | Implicit) {
            self.writes = MANY_WRITES;
        }
    }

    fn allocate(&mut self, slot_count: &mut u32) {
        if self.is_captured {
            self.location = Location::Context(*slot_count);
            let is_pair = matches!(self.kind, VariableKind::PrivateAccessor { .. });
            *slot_count += 1 + u32::from(is_pair);
        } else if let Some(index) = self.parameter_index.filter(|_| !self.needs_hole) {
            self.location = Location::Parameter(index);
        } else if self.is_used {
            self.location = Location::Local;
        }
    }
}

/// `super` belongs to the nearest function that is not an arrow, but what it needs is kept in the
/// scope just outside that function. Renaming a reference as it leaves the function keeps classes
/// that it passed on the way, in their computed keys, from claiming it.
fn name_outside(function: FunctionKind, name: Name) -> Name {
    use FunctionKind::*;
    match (name, function) {
        (_, Arrow) => name,
        (
            Name::HOME,
            Method {
                is_static: true, ..
            }
            | Initializer { is_static: true },
        ) => Name::STATIC_HOME,
        (Name::HOME, _) => Name::INSTANCE_HOME,
        (Name::FIELDS, _) => Name::CLASS_FIELDS,
        _ => name,
    }
}
