//! What the pre-parse of a function leaves behind.
//!
//! A summary says all that the enclosing code needs: where the function ends and which outer names
//! it uses. The summaries of a source lie in one array in source order, each followed by those of
//! the functions inside it, so a later parse steps through them with a cursor.

use std::ops::Range;
use std::sync::Arc;

use crate::ast::FunctionHeader;
use crate::{Name, Names, ScopeInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SummaryId(pub(crate) u32);

#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub header: FunctionHeader,
    pub name: Option<Name>,
    pub contains_eval: bool,
    pub free_names: Range<u32>,
    /// The first summary that is not of a function inside this one.
    pub next: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FreeName {
    pub name: Name,
    pub is_assigned: bool,
}

/// The summaries of one source.
#[derive(Debug, Default)]
pub struct Summaries {
    pub(crate) functions: Vec<Summary>,
    pub(crate) free_names: Vec<FreeName>,
    pub(crate) names: Arc<Names>,
    pub(crate) in_module: bool,
}

impl Summaries {
    /// About how many bytes they take, without the names.
    pub(crate) fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.functions) + size_of_val(&*self.free_names)
    }
}

/// All that is needed, beside the source, to parse a function on its first call.
#[derive(Clone)]
pub struct LazyFunction {
    pub summaries: Arc<Summaries>,
    pub id: SummaryId,
    /// The scopes around the function; `None` if only the global scope is.
    pub outer: Option<Arc<ScopeInfo>>,
}

impl LazyFunction {
    pub fn header(&self) -> &FunctionHeader {
        &self.summaries.functions[self.id.0 as usize].header
    }
}

impl std::fmt::Debug for LazyFunction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_tuple("LazyFunction")
            .field(&self.header().span)
            .finish()
    }
}
