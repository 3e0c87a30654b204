//! Findings as text, in the manner of a compiler's diagnostics.

use upshift_runtime::Place;

use super::findings::{self, Finding};
use super::record::Recorder;
use crate::as_text;
use crate::sources::Sources;

const MOST_FINDINGS: usize = 4;
const MOST_CHARACTERS_BEFORE: usize = 56;

fn quote(lines: &mut Vec<String>, sources: &Sources, label: &str, place: &Place, note: &str) {
    lines.push(format!("{label:>10}: {}", sources.position(place)));
    if let Some([before, after]) = sources.original(place).and_then(|at| at.excerpt) {
        let before: Vec<char> = before.trim_start().chars().collect();
        let before = &before[before.len().saturating_sub(MOST_CHARACTERS_BEFORE)..];
        lines.push(format!(
            "{:>10}| {}{}",
            "",
            String::from_iter(before),
            after.trim_end()
        ));
        lines.push(
            format!("{:>10}| {}^ {note}", "", " ".repeat(before.len()))
                .trim_end()
                .into(),
        );
    }
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn render(lines: &mut Vec<String>, sources: &Sources, finding: &Finding) {
    lines.push(format!("slow[{}]: {}", finding.kind.name(), finding.title));
    quote(lines, sources, "site", &finding.site, "");
    for (label, text) in [("expected", &finding.expected), ("came", &finding.came)] {
        lines.extend(text.as_ref().map(|text| format!("{label:>10}: {text}")));
    }
    if let Some((origin, deed)) = &finding.origin {
        quote(lines, sources, "origin", origin, deed);
    }
    let losses = (finding.losses > 0)
        .then(|| counted(finding.losses as u64, "deoptimisation", "deoptimisations"));
    let runs = (finding.runs > 0).then(|| counted(finding.runs, "slow run", "slow runs"));
    let often: Vec<String> = losses.into_iter().chain(runs).collect();
    if !often.is_empty() {
        lines.push(format!(
            "{:>10}: {}; about {:.1} ms",
            "how often",
            often.join(" and "),
            finding.seconds * 1e3
        ));
    }
    lines.push(format!("{:>10}: {}", "fix", finding.fix));
    lines.push(String::new());
}

/// The findings that cost the most, or one line if there are none.
pub fn explain(recorder: &Recorder) -> String {
    let run_time = recorder.started.elapsed();
    let findings = findings::ranked(recorder);
    let (mut lines, sources) = (Vec::new(), Sources::default());
    findings
        .iter()
        .take(MOST_FINDINGS)
        .for_each(|finding| render(&mut lines, &sources, finding));
    let summary = match findings.len() {
        0 => "nothing slow to explain".into(),
        count @ ..=MOST_FINDINGS => counted(count as u64, "finding", "findings"),
        count => format!("the {MOST_FINDINGS} costliest of {count} findings"),
    };
    lines.push(format!(
        "upshift: {summary}, in a run of {} ms",
        run_time.as_millis()
    ));
    lines.iter().map(|line| as_text(line) + "\n").collect()
}
