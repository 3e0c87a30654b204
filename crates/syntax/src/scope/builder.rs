//! Opening scopes, declaring variables and recording references.
//!
//! One array, indexed by name, gives the innermost variable of that name among the open scopes, and
//! each variable links to the one it shadows. Neither declaring nor resolving searches a scope.

use super::*;
use crate::summary::FreeName;

/// A declaration that clashes with an earlier one.
pub(crate) struct Redeclared;

/// A function in a block of sloppy code, which also gets a `var` unless that would be an error.
#[derive(Clone, Copy)]
pub(super) struct Hoist {
    pub function: VariableId,
    pub reference: ReferenceId,
}

/// Where the waiting lists stood when a scope opened.
#[derive(Clone, Copy)]
pub(super) struct OpenScope {
    pub pending: usize,
    pub hoists: usize,
    pub outer_var_scope: ScopeId,
}

/// A state to return to, forgetting the scopes that were opened and closed since.
#[derive(Clone, Copy)]
pub(crate) struct ScopeMark {
    scopes: usize,
    variables: usize,
    references: usize,
    pending: usize,
    contains_eval: bool,
    has_sloppy_eval: bool,
}

pub(crate) struct ScopeBuilder {
    pub tables: Scopes,
    pub current: ScopeId,
    pub var_scope: ScopeId,
    pub(super) open: Vec<OpenScope>,
    pub(super) pending: Vec<ReferenceId>,
    pub(super) hoists: Vec<Hoist>,
    innermost: Vec<Option<VariableId>>,
    /// By name: where in the list of free names it was last put.
    free_name_index: Vec<u32>,
}

impl ScopeBuilder {
    /// How many references in the current scope are not resolved yet.
    pub fn pending_count(&self) -> usize {
        self.pending.len() - self.open.last().map_or(0, |open| open.pending)
    }

    /// Forgets them, for a parse whose result will be dropped.
    pub fn abandon_pending(&mut self) {
        self.pending
            .truncate(self.pending.len() - self.pending_count());
    }

    /// A builder that is inside the scopes of `outer`.
    pub fn new(outer: Option<&Arc<ScopeInfo>>) -> ScopeBuilder {
        let mut builder = ScopeBuilder {
            tables: Scopes {
                scopes: Vec::with_capacity(16),
                variables: Vec::with_capacity(32),
                references: Vec::with_capacity(64),
            },
            current: ScopeId(0),
            var_scope: ScopeId(0),
            open: Vec::with_capacity(16),
            pending: Vec::with_capacity(64),
            hoists: Vec::new(),
            innermost: vec![None; 128],
            free_name_index: Vec::new(),
        };
        let global = builder.open(ScopeKind::Global, 0, false);
        builder.tables[global].parent = None;
        builder.tables[global].info = OnceCell::from(None);
        let chain: Vec<_> = outer.into_iter().flat_map(ScopeInfo::chain).collect();
        for info in chain.into_iter().rev() {
            let id = builder.open(info.kind, info.start, info.is_strict);
            let scope = &mut builder.tables[id];
            scope.has_sloppy_eval = info.has_sloppy_eval;
            scope.slot_count = info.slot_count;
            scope.info = OnceCell::from(Some(info.clone()));
        }
        builder
    }

    pub fn open(&mut self, kind: ScopeKind, start: u32, is_strict: bool) -> ScopeId {
        let id = ScopeId(self.tables.scopes.len() as u32);
        self.tables.scopes.push(Scope {
            kind,
            parent: Some(self.current),
            is_strict,
            has_sloppy_eval: false,
            contains_eval: false,
            disposal: Disposal::None,
            slot_count: 0,
            hole_count: 0,
            start,
            first_variable: None,
            last_variable: None,
            info: OnceCell::new(),
        });
        self.open.push(OpenScope {
            pending: self.pending.len(),
            hoists: self.hoists.len(),
            outer_var_scope: self.var_scope,
        });
        self.current = id;
        if kind.holds_vars() {
            self.var_scope = id;
        }
        id
    }

    pub fn scope(&mut self) -> &mut Scope {
        &mut self.tables[self.current]
    }

    pub fn scope_start(&self) -> u32 {
        self.tables[self.current].start
    }

    #[inline]
    pub(super) fn innermost(&self, name: Name) -> Option<VariableId> {
        *self.innermost.get(name.index())?
    }

    pub(super) fn set_innermost(&mut self, name: Name, variable: Option<VariableId>) {
        if name.index() >= self.innermost.len() {
            self.innermost.resize(name.index() * 2, None);
        }
        self.innermost[name.index()] = variable;
    }

    /// The variable of this name that the current scope itself declares.
    #[inline]
    pub fn own(&self, name: Name) -> Option<VariableId> {
        self.innermost(name)
            .filter(|&variable| self.tables[variable].scope == self.current)
    }

    /// Adds a variable to `scope` without making it visible.
    pub(super) fn create(
        &mut self,
        scope: ScopeId,
        name: Name,
        kind: VariableKind,
        span: Span,
    ) -> VariableId {
        let id = VariableId(self.tables.variables.len() as u32);
        self.tables.variables.push(Variable {
            name,
            kind,
            scope,
            location: Location::Unused,
            needs_hole: false,
            parameter_index: None,
            span,
            initialized: Span::new(u32::MAX, u32::MAX),
            writes: u8::from(!kind.is_var()),
            is_used: false,
            is_captured: false,
            last_var_position: None,
            next: None,
            shadowed: None,
        });
        match self.tables[scope].last_variable.replace(id) {
            Some(last) => self.tables[last].next = Some(id),
            None => self.tables[scope].first_variable = Some(id),
        }
        id
    }

    /// Declares a variable in the current scope, whatever is there already.
    pub fn add(&mut self, name: Name, kind: VariableKind, span: Span) -> VariableId {
        let id = self.create(self.current, name, kind, span);
        self.tables[id].shadowed = self.innermost(name);
        self.set_innermost(name, Some(id));
        id
    }

    /// Declares a variable that only the class's own synthetic code uses, from another function.
    pub fn add_captured(&mut self, name: Name, kind: VariableKind, span: Span) -> VariableId {
        let id = self.add(name, kind, span);
        self.tables[id].is_captured = true;
        id
    }

    /// Declares a context slot that has no name.
    pub fn add_hidden(&mut self) -> VariableId {
        let id = self.create(
            self.current,
            Name::HIDDEN,
            VariableKind::Implicit,
            Span::default(),
        );
        self.tables[id].is_captured = true;
        id
    }

    pub fn declare_lexical(
        &mut self,
        name: Name,
        kind: VariableKind,
        span: Span,
    ) -> Result<VariableId, Redeclared> {
        if let Some(id) = self.innermost(name) {
            let (earlier, scope) = (&self.tables[id], &self.tables[self.current]);
            if earlier.scope == self.current {
                let plain = VariableKind::LexicalFunction { is_plain: true };
                if kind == plain && earlier.kind == plain && !scope.is_strict {
                    self.tables[id].writes = MANY_WRITES;
                    return Ok(id);
                }
                return Err(Redeclared);
            }
            let shares_names = matches!(scope.kind, ScopeKind::Body | ScopeKind::CatchBlock);
            if shares_names && Some(earlier.scope) == scope.parent
                || !scope.kind.holds_vars() && earlier.last_var_position >= Some(scope.start)
            {
                return Err(Redeclared);
            }
        }
        Ok(self.add(name, kind, span))
    }

    /// Declares a `var`, or a function that acts as one, in the nearest scope that holds them.
    pub fn declare_var(
        &mut self,
        name: Name,
        kind: VariableKind,
        span: Span,
    ) -> Result<VariableId, Redeclared> {
        let mut inner = None;
        let mut next = self.innermost(name);
        while let Some(id) = next.filter(|&id| self.tables[id].scope >= self.var_scope) {
            let variable = &mut self.tables[id];
            if variable.kind.is_lexical() {
                return Err(Redeclared);
            }
            variable.last_var_position = Some(span.start);
            if variable.scope == self.var_scope {
                if kind == VariableKind::TopLevelFunction && variable.kind.is_var() {
                    variable.kind = kind;
                }
                return Ok(id);
            }
            (inner, next) = (next, variable.shadowed);
        }
        let id = self.create(self.var_scope, name, kind, span);
        self.tables[id].shadowed = next;
        self.tables[id].last_var_position = Some(span.start);
        match inner {
            Some(inner) => self.tables[inner].shadowed = Some(id),
            None => self.set_innermost(name, Some(id)),
        }
        Ok(id)
    }

    /// Notes a write that happens once for each instance of the variable.
    pub fn note_write(&mut self, variable: VariableId) {
        let writes = &mut self.tables[variable].writes;
        *writes = (*writes + 1).min(MANY_WRITES);
    }

    /// Asks for a `var` for a function in a block. The reference is absent if it gets none.
    pub fn request_hoist(&mut self, function: VariableId) -> ReferenceId {
        self.tables[function].is_used = true;
        let reference = self.new_reference(self.tables[function].name, 0, Resolution::Absent);
        self.hoists.push(Hoist {
            function,
            reference,
        });
        reference
    }

    /// The current scope's latest variable, to delimit those that a declaration goes on to add.
    pub fn last_variable(&self) -> Option<VariableId> {
        self.tables[self.current].last_variable
    }

    fn for_variables_after(&mut self, after: Option<VariableId>, change: impl Fn(&mut Variable)) {
        let mut next = match after {
            Some(variable) => self.tables[variable].next,
            None => self.tables[self.current].first_variable,
        };
        while let Some(id) = next {
            change(&mut self.tables[id]);
            next = self.tables[id].next;
        }
    }

    /// The variables declared after `after` are initialised when control reaches `position`.
    pub fn initialize_from(&mut self, after: Option<VariableId>, position: u32) {
        self.for_variables_after(after, |variable| variable.initialized.start = position);
    }

    /// Control may reach `position` without passing the declarations after `after`: a `case` ends.
    pub fn initialize_until(&mut self, after: Option<VariableId>, position: u32) {
        self.for_variables_after(after, |variable| variable.initialized.end = position);
    }

    pub fn make_parameters_lexical(&mut self) {
        self.for_variables_after(None, |variable| {
            variable.kind = VariableKind::LexicalParameter
        });
    }

    #[inline]
    fn new_reference(&mut self, name: Name, position: u32, resolution: Resolution) -> ReferenceId {
        let id = ReferenceId(self.tables.references.len() as u32);
        self.tables.references.push(Reference {
            name,
            resolution,
            is_dynamic: false,
            needs_hole_check: false,
            is_captured: false,
            writes: 0,
            position,
        });
        id
    }

    #[inline]
    pub fn reference(&mut self, name: Name, position: u32) -> ReferenceId {
        let id = self.new_reference(name, position, Resolution::Global);
        self.pending.push(id);
        id
    }

    /// The reference through which a declaration initialises its variable. It is not a use.
    pub fn initializing_reference(&mut self, variable: VariableId) -> ReferenceId {
        self.new_reference(
            self.tables[variable].name,
            0,
            Resolution::Variable(variable),
        )
    }

    /// Forgets the latest reference, whose identifier turned out to be something else.
    pub fn retract_reference(&mut self) {
        self.pending.pop();
        self.tables.references.pop();
    }

    pub fn mark_assigned(&mut self, reference: ReferenceId) {
        self.tables[reference].writes = MANY_WRITES;
    }

    /// The reference is written through at most once for each instance of its variable.
    pub fn mark_assigned_once(&mut self, reference: ReferenceId) {
        self.tables[reference].writes = 1;
    }

    pub fn note_direct_eval(&mut self, is_strict: bool) {
        self.scope().contains_eval = true;
        let var_scope = &mut self.tables[self.var_scope];
        if !is_strict && matches!(var_scope.kind, ScopeKind::Function(_) | ScopeKind::Body) {
            var_scope.has_sloppy_eval = true;
        }
    }

    #[inline]
    pub fn mark(&self) -> ScopeMark {
        ScopeMark {
            scopes: self.tables.scopes.len(),
            variables: self.tables.variables.len(),
            references: self.tables.references.len(),
            pending: self.pending.len(),
            contains_eval: self.tables[self.current].contains_eval,
            has_sloppy_eval: self.tables[self.var_scope].has_sloppy_eval,
        }
    }

    /// Only expressions may have been parsed since `mark`: they declare nothing in open scopes.
    pub fn rewind(&mut self, mark: ScopeMark) {
        self.tables.scopes.truncate(mark.scopes);
        self.tables.variables.truncate(mark.variables);
        self.tables.references.truncate(mark.references);
        self.pending.truncate(mark.pending);
        self.scope().contains_eval = mark.contains_eval;
        self.tables[self.var_scope].has_sloppy_eval = mark.has_sloppy_eval;
    }

    pub fn opened_since(&self, mark: ScopeMark) -> bool {
        self.tables.scopes.len() > mark.scopes
    }

    /// Whether the code since `mark` uses any name from outside itself.
    pub fn has_references_since(&self, mark: ScopeMark) -> bool {
        self.pending.len() > mark.pending
    }

    /// Whether a closure made since `mark` may use a variable of the current scope.
    pub fn captures_current_scope(&self, mark: ScopeMark) -> bool {
        let mut references = self.pending[mark.pending..]
            .iter()
            .map(|&id| &self.tables[id]);
        self.tables[self.current].contains_eval
            || references.any(|each| each.is_captured && self.own(each.name).is_some())
    }

    /// Whether the code since `mark` depends on the current scope's storage: it uses one of its
    /// variables, or has a closure that counts contexts through it.
    pub fn sees_current_scope(&self, mark: ScopeMark) -> bool {
        let mut references = self.pending[mark.pending..]
            .iter()
            .map(|&id| &self.tables[id]);
        self.tables[self.current].contains_eval
            || self.opened_since(mark)
            || references.any(|each| each.is_captured || self.own(each.name).is_some())
    }

    /// The writes seen so far in the current scope turn out to be in a loop.
    pub fn repeat_writes_in_scope(&mut self) {
        let first = self.open.last().map_or(0, |open| open.pending);
        for &id in &self.pending[first..] {
            if self.tables[id].writes > 0 {
                self.tables[id].writes = MANY_WRITES;
            }
        }
    }

    /// Appends, once each, the names that the function parsed since `mark` leaves unresolved, and
    /// forgets the function.
    pub fn extract_free_names(&mut self, mark: ScopeMark, out: &mut Vec<FreeName>) {
        let first = out.len();
        for &id in &self.pending[mark.pending..] {
            let Reference { name, writes, .. } = self.tables[id];
            if name.index() >= self.free_name_index.len() {
                self.free_name_index.resize(name.index() * 2 + 1, 0);
            }
            let index = &mut self.free_name_index[name.index()];
            match out.get_mut(*index as usize) {
                Some(free) if *index as usize >= first && free.name == name => {
                    free.is_assigned |= writes > 0;
                }
                _ => {
                    *index = out.len() as u32;
                    out.push(FreeName {
                        name,
                        is_assigned: writes > 0,
                    });
                }
            }
        }
        self.rewind(mark);
    }

    /// Records a use by a function that was summarised, and whose closure exists from `created_at`.
    pub fn add_free_name(&mut self, name: Name, is_assigned: bool, created_at: u32) {
        let id = self.reference(name, created_at);
        let reference = &mut self.tables[id];
        reference.is_captured = true;
        reference.writes = if is_assigned { MANY_WRITES } else { 0 };
    }
}
