//! A verdict for continuous integration. It rests on no clock, so a predictable run repeats it.

use std::collections::BTreeSet;

use super::findings::{self, Finding, Kind};
use super::record::{Recorder, spot};
use crate::as_text;
use crate::sources::Sources;

#[derive(Clone, Debug, Default)]
pub struct Guard {
    kinds: Vec<Kind>,
    /// A function's name, or a part of a file's path. With none, everything counts.
    pub filters: Vec<String>,
}

impl Guard {
    /// Takes the names of kinds, between commas.
    pub fn forbid(&mut self, names: &str) -> Result<(), String> {
        for name in names.split(',') {
            let kind = Kind::ALL.into_iter().find(|kind| kind.name() == name);
            let known = || Kind::ALL.map(Kind::name).join(", ");
            self.kinds
                .push(kind.ok_or_else(|| format!("needs some of {}, not '{name}'", known()))?);
        }
        Ok(())
    }

    pub fn is_active(&self) -> bool {
        !self.kinds.is_empty()
    }

    fn forbids(&self, sources: &Sources, finding: &Finding) -> bool {
        let as_run = spot(&finding.site).unwrap_or_default().0;
        let is_in = |part: &str| {
            as_run.contains(part)
                || sources
                    .original(&finding.site)
                    .is_some_and(|at| at.file.contains(part))
        };
        let matches = |filter: &String| {
            finding.site.function == *filter || (filter.contains(['.', '/']) && is_in(filter))
        };
        self.kinds.contains(&finding.kind)
            && (finding.kind != Kind::Deopt || finding.had_settled)
            && (self.filters.is_empty() || self.filters.iter().any(matches))
    }

    /// A line for each site that breaks the rule.
    pub fn breaches(&self, recorder: &Recorder) -> String {
        let sources = Sources::default();
        let line = |finding: Finding| {
            format!(
                "{}: {}: {}",
                sources.position(&finding.site),
                finding.kind.name(),
                finding.title
            )
        };
        let lines: BTreeSet<String> = findings::all(recorder)
            .filter(|finding| self.forbids(&sources, finding))
            .map(line)
            .collect();
        lines.iter().map(|line| as_text(line) + "\n").collect()
    }
}
