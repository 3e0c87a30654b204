//! Descriptions of scopes that outlive a parse, for lazy functions and direct `eval`.

use std::sync::Arc;

use super::{Location, ScopeId, ScopeKind, Scopes, VariableKind};
use crate::{Names, Span, names};

/// A scope and, through `outer`, those around it. Scopes that neither have a context nor change how
/// names resolve are left out, as are variables that no inner function can reach.
#[derive(Debug)]
pub struct ScopeInfo {
    pub kind: ScopeKind,
    pub outer: Option<Arc<ScopeInfo>>,
    pub is_strict: bool,
    pub has_sloppy_eval: bool,
    pub slot_count: u32,
    pub(super) start: u32,
    /// Sorted by hash.
    variables: Box<[DescribedVariable]>,
    text: Box<[u8]>,
}

#[derive(Debug)]
pub struct DescribedVariable {
    pub kind: VariableKind,
    pub location: Location,
    pub is_reassigned: bool,
    pub(super) initialized: Span,
    hash: u32,
    text: Span,
}

impl ScopeInfo {
    pub fn variables(&self) -> &[DescribedVariable] {
        &self.variables
    }

    /// The name of one of this scope's variables, in CESU-8.
    pub fn name(&self, variable: &DescribedVariable) -> &[u8] {
        &self.text[variable.text.start as usize..variable.text.end as usize]
    }

    /// The variable whose name in CESU-8 is `name`.
    pub fn find(&self, name: &[u8]) -> Option<&DescribedVariable> {
        if self.variables.is_empty() {
            return None;
        }
        let hash = names::hash(name);
        let first = self
            .variables
            .partition_point(|variable| variable.hash < hash);
        let mut candidates = self.variables[first..]
            .iter()
            .take_while(|each| each.hash == hash);
        candidates.find(|variable| self.name(variable) == name)
    }

    /// This scope and those around it, innermost first.
    pub fn chain(self: &Arc<Self>) -> impl Iterator<Item = &Arc<ScopeInfo>> {
        std::iter::successors(Some(self), |info| info.outer.as_ref())
    }
}

impl Drop for ScopeInfo {
    /// Unlinks the chain in a loop: it is as long as the source is deep.
    fn drop(&mut self) {
        let mut outer = self.outer.take();
        while let Some(mut info) = outer.and_then(Arc::into_inner) {
            outer = info.outer.take();
        }
    }
}

impl Scopes {
    /// The chain that code inside `scope` is compiled against. Repeated calls share it.
    pub fn describe(&self, scope: ScopeId, names: &Names) -> Option<Arc<ScopeInfo>> {
        let mut missing = Vec::new();
        let mut chain = None;
        for id in self.ancestors(scope) {
            if let Some(info) = self[id].info.get() {
                chain = info.clone();
                break;
            }
            missing.push(id);
        }
        for id in missing.into_iter().rev() {
            let scope = &self[id];
            if scope.needs_context()
                || matches!(
                    scope.kind,
                    ScopeKind::Function(_)
                        | ScopeKind::Members
                        | ScopeKind::Eval
                        | ScopeKind::Module
                )
            {
                chain = Some(Arc::new(self.describe_one(id, names, chain)));
            }
            scope.info.get_or_init(|| chain.clone());
        }
        chain
    }

    fn describe_one(&self, id: ScopeId, names: &Names, outer: Option<Arc<ScopeInfo>>) -> ScopeInfo {
        let mut text = Vec::new();
        let mut variables = Vec::new();
        for variable in self.variables(id).map(|variable| &self[variable]) {
            let is_reachable = matches!(
                variable.location,
                Location::Context(_) | Location::Import(_) | Location::Export(_)
            );
            if is_reachable && variable.scope == id {
                let name = names.bytes(variable.name);
                let start = text.len() as u32;
                text.extend_from_slice(name);
                variables.push(DescribedVariable {
                    kind: variable.kind,
                    location: variable.location,
                    is_reassigned: variable.is_reassigned(),
                    initialized: variable.initialized,
                    hash: names::hash(name),
                    text: Span::new(start, text.len() as u32),
                });
            }
        }
        variables.sort_unstable_by_key(|variable| variable.hash);
        let scope = &self[id];
        ScopeInfo {
            kind: scope.kind,
            outer,
            is_strict: scope.is_strict,
            has_sloppy_eval: scope.has_sloppy_eval,
            slot_count: scope.slot_count,
            start: scope.start,
            variables: variables.into(),
            text: text.into(),
        }
    }
}
