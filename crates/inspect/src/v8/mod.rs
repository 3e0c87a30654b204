//! V8's formats, so that its users' habits and tools carry over. Tiers have V8's names here.

mod cpu_profile;
mod log;
mod summary;
mod trace;
mod turbolizer;

use upshift_runtime::{Place, Tier};

pub use cpu_profile::CpuProfile;
pub use log::{Log, Logged};
pub use summary::summarize;
pub use trace::{PerfMap, Tracer, Traces};
pub use turbolizer::Turbolizer;

/// A name, a prefix and `*`, or either after `-` for all the others.
#[derive(Clone, Default, PartialEq)]
pub struct Filter(pub Option<String>);

impl Filter {
    fn passes(&self, place: &Place) -> bool {
        self.0.as_deref().is_none_or(|filter| {
            let pattern = filter.strip_prefix('-');
            let text = pattern.unwrap_or(filter);
            let matches = text
                .strip_suffix('*')
                .map_or(place.function == text, |prefix| {
                    place.function.starts_with(prefix)
                });
            matches == pattern.is_none()
        })
    }
}

fn code_kind(tier: Tier) -> &'static str {
    ["INTERPRETED_FUNCTION", "BASELINE", "MAGLEV", "TURBOFAN_JS"][tier as usize]
}

/// What stands before a function's name in a profile.
fn marker(tier: Tier) -> &'static str {
    ["~", "^", "+", "*"][tier as usize]
}

/// `file:line:column`.
fn position(place: &Place) -> String {
    let located = place.source.as_ref();
    located.map_or_else(
        || "builtin".into(),
        |(name, at)| format!("{name}:{}:{}", at.line, at.column),
    )
}

/// The function's name, and the position where it starts.
fn full_name(place: &Place) -> String {
    match place.source.as_ref().zip(place.span.as_ref()) {
        Some(((name, _), span)) => {
            let start = span.function_start;
            format!("{} {name}:{}:{}", place.function, start.line, start.column)
        }
        None => format!("{} builtin:1:1", place.function),
    }
}

/// From the innermost place outwards.
fn inlined_position(place: &Place, inlined_at: &[Place]) -> String {
    let places = std::iter::once(place).chain(inlined_at.iter().rev());
    places
        .map(|place| format!("<{}>", position(place)))
        .collect::<Vec<_>>()
        .join(" inlined at ")
}
