//! Scopes, variables, and references to them.
//!
//! The analysis runs inside the parser. References wait in a list until a scope closes; those that
//! the scope declares are resolved, and the others move outwards, noting any function, `with` or
//! sloppy `eval` that they pass. By then every use of the scope's variables has been seen, so they
//! are allocated on the spot.

mod builder;
mod closing;
mod info;

use std::cell::OnceCell;
use std::ops::Index;
use std::sync::Arc;

pub(crate) use builder::{Redeclared, ScopeBuilder, ScopeMark};
pub(crate) use closing::FunctionFacts;
pub use info::{DescribedVariable, ScopeInfo};

use crate::ast::FunctionKind;
use crate::{Name, Span};

macro_rules! table_index {
    ($id:ident, $table:ident, $entry:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Scopes {
            type Output = $entry;

            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for Scopes {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$table[id.index()]
            }
        }
    };
}

table_index!(ScopeId, scopes, Scope);
table_index!(VariableId, variables, Variable);
table_index!(ReferenceId, references, Reference);

/// The result of scope analysis.
#[derive(Debug, Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    variables: Vec<Variable>,
    references: Vec<Reference>,
}

impl Scopes {
    /// About how many bytes they take.
    pub fn size(&self) -> usize {
        size_of_val(&*self.scopes) + size_of_val(&*self.variables) + size_of_val(&*self.references)
    }

    /// For each scope, by index: how many contexts there are from it outwards.
    pub fn context_depths(&self) -> Vec<u32> {
        let mut depths: Vec<u32> = Vec::with_capacity(self.scopes.len());
        for scope in &self.scopes {
            let outer = scope.parent.map_or(0, |parent| depths[parent.index()]);
            depths.push(outer + u32::from(scope.needs_context()));
        }
        depths
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// The variables that `scope` declares, in order.
    pub fn variables(&self, scope: ScopeId) -> impl Iterator<Item = VariableId> + use<'_> {
        std::iter::successors(self[scope].first_variable, |&variable| self[variable].next)
    }

    /// `scope` and those around it, innermost first.
    pub fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + use<'_> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    /// The global scope, which is the root of every chain.
    Global,
    Script,
    Module,
    Eval,
    /// Holds the parameters, and the body's variables unless those have a [`ScopeKind::Body`].
    Function(FunctionKind),
    Body,
    Block,
    Catch,
    /// The block after a catch parameter, which may not redeclare it.
    CatchBlock,
    With,
    /// Surrounds the methods of a class, or one method of an object literal.
    Members,
}

impl ScopeKind {
    /// Whether `var` declarations stop here.
    pub fn holds_vars(self) -> bool {
        use ScopeKind::*;
        matches!(self, Global | Script | Module | Eval | Function(_) | Body)
    }
}

/// What leaving a scope must do for its `using` declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disposal {
    None,
    Sync,
    Async,
}

/// The slots of a class's scope that hold its brands, when it has private methods or accessors.
pub const INSTANCE_BRAND_SLOT: u32 = 0;
pub const STATIC_BRAND_SLOT: u32 = 1;

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub is_strict: bool,
    /// Whether a sloppy direct `eval` may add variables to this scope.
    pub has_sloppy_eval: bool,
    /// Whether there is a direct `eval` in this scope or one inside it.
    pub contains_eval: bool,
    pub disposal: Disposal,
    /// How many context slots its variables take.
    pub slot_count: u32,
    /// How many of them, the first, start as the hole.
    pub hole_count: u32,
    /// Where the scope begins; for a function, the earliest point at which its closure can exist.
    start: u32,
    first_variable: Option<VariableId>,
    last_variable: Option<VariableId>,
    /// Set from the start for the scopes around the code being parsed, and on demand for others.
    info: OnceCell<Option<Arc<ScopeInfo>>>,
}

impl Scope {
    /// Whether names can be bound here at run time, by an object or by `eval`.
    pub fn has_extension(&self) -> bool {
        self.kind == ScopeKind::With || self.has_sloppy_eval
    }

    pub fn needs_context(&self) -> bool {
        self.slot_count > 0
    }

    /// The slot of the object that holds the names bound at run time.
    pub fn extension_slot(&self) -> u32 {
        self.slot_count - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Var,
    /// A function declared where `var` would be.
    TopLevelFunction,
    /// The variable that sloppy code gets for a function in a block (Annex B.3.2).
    HoistedFunction,
    /// A function in a block, or at the top of a module. Sloppy code may repeat plain ones.
    LexicalFunction {
        is_plain: bool,
    },
    Parameter,
    /// A parameter of a list with expressions in it, which could see it uninitialised.
    LexicalParameter,
    /// A catch parameter that is a plain identifier.
    CatchParameter,
    Let,
    Const,
    Import,
    NamespaceImport,
    /// The name of a function expression, as seen from inside it.
    OwnName,
    /// The `arguments` object. A mapped one aliases the parameters, which are then in the context.
    Arguments {
        is_mapped: bool,
        is_lexical: bool,
    },
    This,
    /// Uninitialised until `super()` returns.
    DerivedThis,
    /// `new.target`, the active function, a home object, a class's initialiser or a computed key.
    Implicit,
    /// Holds the private symbol.
    PrivateField,
    /// Holds the function.
    PrivateMethod {
        is_static: bool,
    },
    /// Holds the getter, and the slot after it the setter.
    PrivateAccessor {
        is_static: bool,
        has_getter: bool,
        has_setter: bool,
    },
}

impl VariableKind {
    /// Whether a `var` of the same name may not be declared in its scope or hoisted past it.
    pub fn is_lexical(self) -> bool {
        use VariableKind::*;
        matches!(
            self,
            LexicalFunction { .. }
                | LexicalParameter
                | Let
                | Const
                | Import
                | NamespaceImport
                | Arguments {
                    is_lexical: true,
                    ..
                }
        )
    }

    pub fn is_var(self) -> bool {
        use VariableKind::*;
        matches!(self, Var | TopLevelFunction | HoistedFunction)
    }

    pub fn is_immutable(self) -> bool {
        use VariableKind::*;
        matches!(self, Const | Import | NamespaceImport | OwnName)
    }

    pub fn has_dead_zone(self) -> bool {
        use VariableKind::*;
        matches!(self, Let | Const | LexicalParameter | Import | DerivedThis)
    }

    pub fn is_private(self) -> bool {
        use VariableKind::*;
        matches!(
            self,
            PrivateField | PrivateMethod { .. } | PrivateAccessor { .. }
        )
    }
}

/// Where a variable's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// Nothing refers to it.
    Unused,
    /// In the register of the argument with this index.
    Parameter(u32),
    /// In a register that the bytecode generator picks.
    Local,
    /// In this slot of its scope's context.
    Context(u32),
    /// In the cell of the module's import with this index.
    Import(u32),
    /// In the module's own cell with this index.
    Export(u32),
    /// In the global scope, by name.
    Global,
    /// A `var` of sloppy `eval` code: in the extension of its scope, by name.
    Extension,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    pub kind: VariableKind,
    /// The scope whose storage it uses. For a `var` of sloppy `eval` code, that is the caller's.
    pub scope: ScopeId,
    pub location: Location,
    /// Whether some use checks for the dead zone, so that the variable must start as the hole.
    pub needs_hole: bool,
    pub parameter_index: Option<u32>,
    /// Where it is first declared.
    pub span: Span,
    /// The part of the source in which it is certain to have been initialised.
    initialized: Span,
    /// How often one instance of it may be written: never, once, or more.
    writes: u8,
    is_used: bool,
    is_captured: bool,
    /// The position of the latest `var` of this name to be hoisted to or past this variable.
    last_var_position: Option<u32>,
    next: Option<VariableId>,
    shadowed: Option<VariableId>,
}

impl Variable {
    /// Whether it may change once it has been given a value. If not, a value in its slot other
    /// than the hole or `undefined` is there for good.
    pub fn is_reassigned(&self) -> bool {
        self.writes > 1 && !self.kind.is_immutable() || self.kind == VariableKind::Import
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Variable(VariableId),
    Global,
    /// An implicit binding that turned out not to exist.
    Absent,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Name,
    pub resolution: Resolution,
    /// Whether a `with` object or an `eval` on the way to the resolution may bind the name instead.
    pub is_dynamic: bool,
    /// Whether the variable may still be in its dead zone.
    pub needs_hole_check: bool,
    /// Whether it comes from a function inside the scope that it has got to.
    is_captured: bool,
    writes: u8,
    /// The earliest point at which it can run, in the terms of the scope that it has got to.
    position: u32,
}

impl Reference {
    pub fn variable(&self) -> Option<VariableId> {
        match self.resolution {
            Resolution::Variable(variable) => Some(variable),
            Resolution::Global | Resolution::Absent => None,
        }
    }
}

/// The count of writes that stands for "any number".
const MANY_WRITES: u8 = 2;
